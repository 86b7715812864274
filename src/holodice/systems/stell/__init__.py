"""Stell's d100 system, as guilds play it in the chat of The Old Republic."""

from collections.abc import Mapping

from holodice.engine.names import by_name
from holodice.engine.shared import SHARED_COMMANDS
from holodice.engine.system import Option, System
from holodice.engine.tactics import Tactics
from holodice.engine.words import listed
from holodice.systems.data import read_text
from holodice.systems.stell import (
    actions,
    board,
    building,
    cards,
    choices,
    due,
    odds,
    offers,
    pages,
    paste,
    traits,
)
from holodice.systems.stell.game import Game, StellPlay
from holodice.systems.stell.sheet import MINION, Sheet

COMMANDS = (
    *SHARED_COMMANDS,
    *(building.Add, building.Trait, building.Give, building.Carry, building.Drop, building.Award),
    *(actions.Attack, actions.Defend, actions.Check, actions.Slice, actions.Heal, actions.Call),
    *(actions.Volley, actions.Rest, choices.Fate, choices.Invoke, choices.Accept, paste.Paste),
)
OPTIONS = {
    "cooldown": Option(
        "A trait's lock lasts a",
        "In a fight, a used trait is locked for the next round, or only for the next roll.",
        ("round", "roll"),
    ),
}


class Stell(System[Game]):
    name = "stell"
    title = "Stell's d100"
    blurb = "One roll of 1 to 100, traits and fate points. Made for guild events in game chat."
    state = Game
    stock = {
        name: f"{foe['kind'].capitalize()}, {foe['hp']} hp. {foe['about']}"
        for name, foe in building.STOCK.items()
    }
    demo = read_text("stell", "demo.txt")

    read = staticmethod(building.read)
    write = staticmethod(building.write)
    due = staticmethod(due.due)
    odds = staticmethod(odds.odds)
    card = staticmethod(cards.card)
    numbers = staticmethod(cards.numbers)
    show_roll = staticmethod(board.show_roll)
    actions = staticmethod(offers.actions)
    prompts = staticmethod(offers.prompts)
    offers = staticmethod(offers.table_offers)
    recruits = staticmethod(pages.recruits)
    printed = staticmethod(pages.printed)
    pages = staticmethod(pages.pages)

    def create(self, play: StellPlay, stock: str = "") -> Sheet:
        return building.create(stock)

    def fields(self, sheet: Sheet) -> Mapping[str, str]:
        return by_name((*building.GM_FIELDS, *building.OWN_FIELDS))

    def order(self, state: Game) -> list[Sheet]:
        return sorted(state.characters.values(), key=lambda sheet: not sheet.is_player)

    def takes_turn(self, state: Game, sheet: Sheet) -> bool:
        if sheet.kind != MINION:
            return not sheet.acted and not state.cannot_act(sheet)
        # The mob has one turn, for its volley.
        return not (state.volleyed or sheet.down) and state.leads_mob(sheet)

    def tactics(self) -> Mapping[str, Tactics]:
        from holodice.systems.stell.tactics import TACTICS  # Only a forecast needs them.

        return TACTICS

    def freshen(self, sheet: Sheet) -> None:
        sheet.used, sheet.locked, sheet.forfeits = [], [], []
        sheet.acted, sheet.target = False, 0

    def end_round(self, play: StellPlay) -> None:
        state = play.state
        state.volleyed = False
        by_rounds = traits.by_rounds(play)
        for sheet in state.characters.values():
            sheet.acted = False
            if by_rounds and (sheet.used or sheet.locked):
                sheet.locked, sheet.used = sheet.used, []
            if state.round in sheet.forfeits:
                sheet.forfeits.remove(state.round)

    def end_fight(self, play: StellPlay) -> None:
        super().end_fight(play)
        play.state.volleyed = False
        if fallen := [c for c in play.state.characters.values() if c.is_player and c.down]:
            for sheet in fallen:
                sheet.hp = 1
            play.say(f"Back on their feet with 1 hp: {listed([c.name for c in fallen])}.")


SYSTEM = Stell(COMMANDS, OPTIONS)
