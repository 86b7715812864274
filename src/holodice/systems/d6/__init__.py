"""A simplified West End Games D6."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from holodice.engine.commands.base import Command
from holodice.engine.commands.shared import SHARED_COMMANDS
from holodice.engine.system import System, Views
from holodice.systems.d6.commands import (
    boarding,
    building,
    care,
    chasing,
    checks,
    crewing,
    defending,
    dice,
    fighting,
    force,
    gear,
    growth,
    harm,
    learning,
    powers,
    shop,
)
from holodice.systems.d6.commands.short_form import short_form
from holodice.systems.d6.rules.clock import day_and_time
from holodice.systems.d6.rules.game import AnyRoll, Game
from holodice.systems.d6.rules.rounds import D6Rounds
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.rules.sheets import D6Sheets
from holodice.systems.d6.views import board, cards, chases, offers, stations
from holodice.systems.d6.views.pages.sheet import printed, sheet_tabs
from holodice.systems.data import read_file

if TYPE_CHECKING:
    from holodice.engine.tactics import Tactics

COMMANDS: tuple[type[Command[Game]], ...] = (
    *SHARED_COMMANDS,
    *(building.Add, building.Template, building.AddSkill, building.Forget, building.Limit, building.Ready),
    building.PickSpecies,
    *(checks.Check, checks.Call, checks.Judge, checks.Contest, dice.Cp, dice.Mishap, dice.Total),
    *(defending.Declare, fighting.Attack, defending.Defend, harm.Catch, harm.Damage, harm.D6Condition),
    *(care.Aid, care.Stabilize, care.Bacta, care.Rest, care.Wait, care.Survive),
    *(shop.Buy, gear.Give, shop.Sell, shop.Refund, gear.Hand, gear.Drop),
    *(gear.Wear, gear.Stow, shop.Pay, shop.Earn),
    *(growth.Award, growth.Close, growth.Improve, learning.Specialize),
    *(powers.UsePower, powers.Deflect, force.SpendForce, force.DarkSide),
    *(learning.Learn, learning.Unlearn, learning.NewPower),
    *(boarding.Board, boarding.Leave, crewing.Shields, crewing.Repair, crewing.Jump, boarding.Spare),
    *(chasing.GiveChase, chasing.Abandon),
)


class D6Views(Views[Game, Sheet, AnyRoll]):
    card = staticmethod(cards.card)
    numbers = staticmethod(cards.numbers)
    roll = staticmethod(board.show_roll)
    actions = staticmethod(offers.actions)
    menus = staticmethod(offers.menus)
    recruits = staticmethod(offers.recruits)
    prompts = staticmethod(offers.prompts)
    offers = staticmethod(offers.table_offers)
    for_the_party = staticmethod(stations.for_the_party)
    chases = staticmethod(chases.tracks)
    printed = staticmethod(printed)
    tabs = staticmethod(sheet_tabs)

    def clock(self, state: Game) -> str:
        return day_and_time(state.clock)


def _tactics() -> Mapping[str, "Tactics[Game, Sheet, AnyRoll]"]:
    from holodice.systems.d6.tactics.basic import Plain
    from holodice.systems.d6.tactics.force import WithTheForce  # Only a forecast needs them.

    return {"default": WithTheForce(), "plain": Plain()}


SYSTEM = System(
    "d6",
    "Star Wars D6",
    Game,
    COMMANDS,
    D6Sheets(),
    D6Rounds(),
    D6Views(),
    short_form,
    _tactics,
    blurb="Pools of six-sided dice, with wounds, healing, a shop and advancement.",
    demo=read_file("d6", "demo.txt"),
)
