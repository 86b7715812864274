"""Commands that move a fight along, in every system."""

import math
from typing import Annotated

from msgspec.structs import replace

from holodice.engine import turns
from holodice.engine.commands.actions import need_answers, need_totals
from holodice.engine.commands.base import Arg, Command
from holodice.engine.language.words import listed
from holodice.engine.play import Play
from holodice.engine.state.characters import Character
from holodice.engine.state.game import S_contra
from holodice.engine.state.seats import Viewer
from holodice.engine.views.story import Line, Working
from holodice.refusal import Refused


def need_fight(viewer: Viewer) -> None:
    if not viewer.state.round:
        raise Refused("No fight is on; the GM begins one with start.")


class MovingOn(Command[S_contra]):
    """A command that accepts every open roll first."""

    gm = True
    topic = "Fights"

    def check(self, viewer: Viewer[S_contra]) -> None:
        if viewer.state.rolls:
            need_answers(viewer)

    def do(self, play: Play[S_contra]) -> None:
        self.check(play)
        if play.state.rolls:
            if not play.clear_rolls():
                return
            self.check(play)  # Those rolls may have felled somebody.
        self.run(play)


class Start(MovingOn):
    """Begin a fight."""

    def check(self, viewer: Viewer) -> None:
        if viewer.state.round:
            raise Refused("A fight is already on; finish it with end, or go on with round.")
        super().check(viewer)

    def run(self, play: Play) -> None:
        turns.begin_fight(play)
        play.say("The fight begins.")
        play.say("Round 1", tone="heading", event="fight begins")


class Round(MovingOn):
    """Finish the round. It accepts every open roll, but not while somebody owes a defense or real dice."""

    def check(self, viewer: Viewer) -> None:
        if not (viewer.state.round or viewer.system.rounds.counts_rounds(viewer.state)):
            need_fight(viewer)
        super().check(viewer)

    def run(self, play: Play) -> None:
        turns.end_round(play)
        play.tell(_new_round)


def _new_round(viewer: Viewer) -> Line:
    return (
        Line(f"Round {viewer.state.round}", "heading")
        if viewer.state.round
        else Line("A round passes.", "quiet")
    )


class End(MovingOn):
    """Finish the fight. Nothing else does."""

    def check(self, viewer: Viewer) -> None:
        need_fight(viewer)
        super().check(viewer)

    def run(self, play: Play) -> None:
        play.say("The fight is over", tone="heading", event="fight ends")
        turns.end_fight(play)


class Next(Command):
    """Pass the turn. After the last one, the GM's next finishes the round."""

    topic = "Fights"

    def check(self, viewer: Viewer) -> None:
        need_fight(viewer)
        up = viewer.shared(turns.whose_turn)
        if not viewer.gm and not (up and viewer.controls(up)):
            raise Refused("It is not your turn to pass; wait for it, or ask the GM.")
        if viewer.gm and not turns.still_to_come(viewer):
            need_answers(viewer)
        need_totals(viewer)

    def run(self, play: Play) -> None:
        was = {viewer.gm: turns.whose_turn(viewer) for viewer in play.onlookers()}
        if up := was[play.gm]:
            play.move_on(up)
            turns.end_turn(play.state, play.system.rounds.turn_of(up))
        if play.gm and not turns.still_to_come(play):
            if play.clear_rolls() and not turns.still_to_come(play):
                Round().run(play)
            return
        turns.hand_on_turn(play)

        def wording(viewer: Viewer) -> Line | None:
            now = turns.whose_turn(viewer)
            if now is was[viewer.gm]:
                return None
            return Line(f"{now.name} is up." if now else "Everyone has had a turn.", "quiet")

        play.tell(wording)
        if up and not play.lines:  # A hidden NPC was ahead of them, so for the GM nobody new is up.
            play.whisper(f"{up.name} passes the turn.")


def _need_places(viewer: Viewer, characters: list[Character]) -> None:
    for vehicle in (c for c in characters if c.is_vehicle):
        if not any(c is vehicle for c in turns.acting_order(viewer)):
            raise Refused(f"{vehicle.name} has no turn of its own; move those aboard instead.")


class Order(Command):
    """Set the acting order: those named go first. With no names it goes back to the rules' own order."""

    gm = True
    topic = "Fights"
    needs_presence = True

    names: Annotated[list[Character], Arg("Who goes first, second and so on.", positional=True)] = []

    def check(self, viewer: Viewer) -> None:
        _need_places(viewer, self.names)

    def run(self, play: Play) -> None:
        order = [*self.names, *turns.acting_order(play)] if self.names else []
        _arrange(play, list(dict.fromkeys(character.id for character in order)))


class Move(Command):
    """Move one character in the acting order. The turn stays where it is, and nobody loses theirs."""

    gm = True
    topic = "Fights"
    needs_presence = True

    who: Annotated[Character, Arg("Who moves.")]
    place: Annotated[str, Arg("Where to: up, down, first or last.", ("up", "down", "first", "last"))]

    def check(self, viewer: Viewer) -> None:
        _need_places(viewer, [self.who])

    def run(self, play: Play) -> None:
        order = [character.id for character in turns.acting_order(play)]
        at = order.index(self.who.id)
        places = {"up": max(at - 1, 0), "down": at + 1, "first": 0, "last": len(order)}
        order.insert(places[self.place], order.pop(at))
        _arrange(play, order, self.who)


class Initiative(Command):
    """Roll for everyone, and put them in order, highest first.

    It is no action, and takes no traits or points.
    """

    gm = True
    topic = "Fights"

    def check(self, viewer: Viewer) -> None:
        if all(character.down for character in turns.acting_order(viewer)):
            raise Refused("Nobody is standing to roll for initiative; add a character, or mark them here.")

    def run(self, play: Play) -> None:
        state, rounds = play.state, play.system.rounds
        thrown: dict[int, tuple[Character, Working]] = {}
        placed = {character.id for character in turns.acting_order(play)}
        for character in (c for c in play.cast() if c.id in placed and not c.down):
            turn = rounds.turn_of(character)
            if turn not in thrown:
                thrown[turn] = character, rounds.initiative(play, character)
            elif thrown[turn][0].hidden and not character.hidden:
                thrown[turn] = character, thrown[turn][1]
        totals = {turn: working.total or 0 for turn, (_, working) in thrown.items()}
        state.arranged = []  # A tie goes by the rules' own order.
        order = sorted(turns.acting_order(play), key=lambda c: -totals.get(rounds.turn_of(c), -math.inf))
        state.arranged = [character.id for character in order]
        if not state.had_turn and not any(map(rounds.has_acted, order)):
            state.turn = state.turn_seen = 0
        play.tell(_initiative, sorted(thrown.values(), key=lambda pair: state.arranged.index(pair[0].id)))


def _initiative(viewer: Viewer, thrown: list[tuple[Character, Working]]) -> Line | None:
    rolls = [
        replace(working, who=c.name)
        if viewer.knows(c)
        else Working(c.name, working.what, total=working.total)
        for c, working in thrown
        if viewer.sees(c)
    ]
    return (
        Line(f"Initiative: {', '.join(f'{each.who} {each.total}' for each in rolls)}.", rolls=rolls)
        if rolls
        else None
    )


def _arrange(play: Play, order: list[int], mover: Character | None = None) -> None:
    was = {viewer.gm: turns.names_in_order(viewer) for viewer in play.onlookers()}
    play.state.arranged = order

    def wording(viewer: Viewer) -> Line | None:
        names = turns.names_in_order(viewer)
        if names == was[viewer.gm]:
            return None
        if not mover or mover.name not in names:
            return Line(f"The order is {listed(names)}.", "quiet")
        at = names.index(mover.name)
        place = "first" if at == 0 else "last" if mover.name == names[-1] else f"after {names[at - 1]}"
        return Line(f"{mover.name} now goes {place}.", "quiet")

    play.tell(wording)
