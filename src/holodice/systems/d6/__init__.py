"""A simplified West End Games D6."""

from collections.abc import Mapping

from holodice.engine.shared import SHARED_COMMANDS
from holodice.engine.system import Option, System
from holodice.engine.tactics import Tactics
from holodice.systems.d6 import (
    board,
    cards,
    care,
    creation,
    editing,
    fighting,
    growth,
    healing,
    odds,
    offers,
    pages,
    rolling,
    shop,
    wounds,
)
from holodice.systems.d6.clock import moment
from holodice.systems.d6.game import D6Play, Game
from holodice.systems.d6.sheet import Sheet
from holodice.systems.data import read_text

COMMANDS = (
    *SHARED_COMMANDS,
    *(editing.Add, creation.Template, creation.Skill, creation.Limit, creation.Ready),
    *(rolling.Check, rolling.Call, rolling.Judge, rolling.Contest, rolling.Cp, rolling.Mishap, rolling.Total),
    *(fighting.Declare, fighting.Attack, fighting.Defend, fighting.Catch, fighting.Damage),
    *(care.Aid, care.Stabilize, care.Bacta, care.Rest, care.Wait, care.Survive),
    *(
        shop.Buy,
        shop.Give,
        shop.Sell,
        shop.Refund,
        shop.Hand,
        shop.Drop,
        shop.Wear,
        shop.Stow,
        shop.Pay,
        shop.Earn,
    ),
    *(growth.Award, growth.Close, growth.Improve),
)
OPTIONS = {
    "attribute_dice": Option("Attribute dice", "18D suits lone heroes and hard adventures.", ("18", "16")),
    "skill_dice": Option("Skill dice", "The dice that a new character places on skills.", ("7", "12")),
    "whole_dice": Option("Whole dice only", "No pips at creation, and advancement buys a die at a time."),
    "attribute_cost": Option(
        "Attribute cost", "How many times a skill's price an attribute's pip costs.", ("3", "10")
    ),
    "cp_cap": Option(
        "Points on one roll", "The most Character Points that one roll can take.", ("none", *"12345")
    ),
    "armor": Option(
        "Several pieces of armor", "Only the best worn piece protects, or they add up.", ("best", "add")
    ),
    "wild_die": Option(
        "Wild die", "A pool's first die adds and rolls again on a 6, and warns the GM on a 1."
    ),
    "late_defense": Option(
        "Late defenses", "Players may add a defense after rolling, without asking the GM."
    ),
    "real_dice": Option(
        "Real dice", "Whose rolls wait for a total from the dice on your table.", ("no", "players", "all")
    ),
}


class D6(System[Game]):
    name = "d6"
    title = "Star Wars D6"
    blurb = "Pools of six-sided dice, with wounds, healing, a shop and advancement."
    state = Game
    stock = {name: foe["about"] for name, foe in editing.STOCK.items()}
    demo = read_text("d6", "demo.txt")

    fields = staticmethod(editing.fields)
    read = staticmethod(editing.read)
    write = staticmethod(editing.write)
    idle = staticmethod(healing.run_clock)
    due = staticmethod(rolling.due)
    odds = staticmethod(odds.odds)
    card = staticmethod(cards.card)
    numbers = staticmethod(cards.numbers)
    show_roll = staticmethod(board.show_roll)
    actions = staticmethod(offers.actions)
    recruits = staticmethod(offers.recruits)
    prompts = staticmethod(offers.prompts)
    offers = staticmethod(offers.table_offers)
    printed = staticmethod(pages.printed)
    pages = staticmethod(pages.pages)

    def create(self, play: D6Play, stock: str = "") -> Sheet:
        return editing.create(stock)

    def order(self, state: Game) -> list[Sheet]:
        """By Dexterity after armor, then Perception, then players first, then as added (D9)."""

        def speed(sheet: Sheet) -> tuple[int, int, bool]:
            return (
                sheet.attributes["Dexterity"] + sheet.encumbrance(),
                sheet.attributes["Perception"],
                sheet.is_player,
            )

        return sorted(state.characters.values(), key=speed, reverse=True)

    def tactics(self) -> Mapping[str, Tactics]:
        from holodice.systems.d6.tactics import TACTICS  # Only a forecast needs them.

        return TACTICS

    def freshen(self, sheet: Sheet) -> None:
        _new_round(sheet)
        sheet.engaged, sheet.target, sheet.stun = False, 0, 0

    def put_away(self, sheet: Sheet) -> None:
        """The wound stays. Whatever was counting down to a time on the clock does not."""
        self.freshen(sheet)
        sheet.care, sheet.due, sheet.wakes = "", 0, 0
        sheet.dying = min(sheet.dying, 1)

    def begin_fight(self, play: D6Play) -> None:
        for sheet in play.state.characters.values():
            sheet.stun = min(sheet.stun, 1)  # The shot that started it fell before round 1.

    def end_round(self, play: D6Play) -> None:
        for sheet in play.state.characters.values():
            _new_round(sheet)
            sheet.stun = max(sheet.stun - 1, 0)
            if sheet.dying:
                wounds.next_death_roll(sheet).begin(play)

    def counts_rounds(self, state: Game) -> bool:
        return state.round > 0 or any(sheet.dying for sheet in state.characters.values())

    def clock(self, state: Game) -> str:
        return moment(state.clock)


def _new_round(sheet: Sheet) -> None:
    sheet.declared, sheet.taken, sheet.defenses, sheet.held = None, 0, [], False


SYSTEM = D6(COMMANDS, OPTIONS)
