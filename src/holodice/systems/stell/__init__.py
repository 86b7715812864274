"""Stell's d100 system, as guilds play it in the chat of The Old Republic."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from holodice.engine.commands.base import Command
from holodice.engine.commands.shared import SHARED_COMMANDS
from holodice.engine.system import System, Views
from holodice.systems.data import read_file
from holodice.systems.stell.commands import actions, building, choices, directing, paste
from holodice.systems.stell.commands.short_form import short_form
from holodice.systems.stell.rules.game import Game
from holodice.systems.stell.rules.rolls import StellRoll
from holodice.systems.stell.rules.rounds import StellRounds
from holodice.systems.stell.rules.sheet import Sheet
from holodice.systems.stell.rules.sheets import SHEETS
from holodice.systems.stell.views import board, cards, offers, pages

if TYPE_CHECKING:
    from holodice.engine.tactics import Tactics

COMMANDS: tuple[type[Command[Game]], ...] = (
    *SHARED_COMMANDS,
    *(building.Add, building.AddTrait, building.Give, building.Carry, building.Drop, building.Award),
    *(actions.Attack, actions.Defend, actions.Check, actions.Slice, actions.Heal, actions.Contest),
    *(directing.Call, directing.Volley, directing.Damage, directing.Rest),
    *(choices.Fate, choices.Invoke, choices.Accept, paste.Paste),
)


class StellViews(Views[Game, Sheet, StellRoll]):
    card = staticmethod(cards.card)
    numbers = staticmethod(cards.numbers)
    roll = staticmethod(board.show_roll)
    actions = staticmethod(offers.actions)
    prompts = staticmethod(offers.prompts)
    offers = staticmethod(offers.table_offers)
    recruits = staticmethod(pages.recruits)
    printed = staticmethod(pages.printed)
    tabs = staticmethod(pages.sheet_tabs)


def _tactics() -> Mapping[str, "Tactics[Game, Sheet, StellRoll]"]:
    from holodice.systems.stell.tactics import Plain, Sensible  # Only a forecast needs them.

    return {"default": Sensible(), "plain": Plain()}


SYSTEM = System(
    "stell",
    "Stell's d100",
    Game,
    COMMANDS,
    SHEETS,
    StellRounds(),
    StellViews(),
    short_form,
    _tactics,
    blurb="One roll of the game's own die, traits and fate points. Made for guild events in game chat.",
    demo=read_file("stell", "demo.txt"),
)
