"""Commands that move a fight along, in every system."""

from typing import Annotated, Any

from holodice.engine.commands import Arg, Command
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import Character
from holodice.engine.story import Line
from holodice.engine.turns import (
    acting_order,
    give_turn,
    names_in_order,
    pass_turn,
    turn_in_sight,
    turns_remain,
)
from holodice.engine.words import listed
from holodice.refusal import Refused


def need_fight(play: Play[Any]) -> None:
    if not play.state.round:
        raise Refused("No fight is on; the GM begins one with start.")


def _begin_round(play: Play[Any]) -> None:
    play.state.round += 1
    give_turn(play, acting_order(play))
    play.say(f"Round {play.state.round}", tone="heading")


class Start(Command):
    """Begin a fight."""

    gm = True
    topic = "Fights"

    def run(self, play: Play[Any]) -> None:
        if play.state.round:
            raise Refused("A fight is already on; finish it with end, or go on with round.")
        play.clear_rolls()
        play.system.begin_fight(play)
        play.say("The fight begins.")
        _begin_round(play)


class Next(Command):
    """Pass the turn. After the last one, the GM's next finishes the round."""

    topic = "Fights"

    def run(self, play: Play[Any]) -> None:
        need_fight(play)
        current = turn_in_sight(play)
        if not play.gm and not (current and play.controls(current)):
            raise Refused("It is not your turn to pass; wait for it, or ask the GM.")
        if current:
            play.state.turn = current.id
            play.move_on(current)
        if play.gm and not turns_remain(play):
            Round().run(play)
        else:
            pass_turn(play)


class Round(Command):
    """Finish the round. It accepts every open roll, but not while somebody owes a defense."""

    gm = True
    topic = "Fights"

    def run(self, play: Play[Any]) -> None:
        if not play.system.counts_rounds(play.state):
            need_fight(play)
        play.clear_rolls()
        play.system.end_round(play)
        play.settle()
        if play.state.round:
            _begin_round(play)
        else:
            play.say("A round passes.", tone="quiet")


class End(Command):
    """Finish the fight. Nothing else does."""

    gm = True
    topic = "Fights"

    def run(self, play: Play[Any]) -> None:
        need_fight(play)
        play.clear_rolls()
        play.say("The fight is over", tone="heading")
        play.state.round = play.state.turn = 0
        play.state.arranged = []
        play.system.end_fight(play)


class Order(Command):
    """Set the acting order: those named go first. With no names it goes back to the rules' own order."""

    gm = True
    topic = "Fights"

    names: Annotated[list[Character], Arg("Who goes first, second and so on.", positional=True)] = []

    def run(self, play: Play[Any]) -> None:
        order = [*self.names, *acting_order(play)] if self.names else []
        _arrange(play, list(dict.fromkeys(character.id for character in order)))


class Move(Command):
    """Move one character in the acting order. The turn stays where it is."""

    gm = True
    topic = "Fights"

    name: Annotated[Character, Arg("Who moves.")]
    place: Annotated[str, Arg("Where to: up, down, first or last.", ("up", "down", "first", "last"))]

    def run(self, play: Play[Any]) -> None:
        order = [character.id for character in acting_order(play)]
        at = order.index(self.name.id)
        places = {"up": max(at - 1, 0), "down": at + 1, "first": 0, "last": len(order)}
        order.insert(places[self.place], order.pop(at))
        _arrange(play, order)


def _arrange(play: Play[Any], order: list[int]) -> None:
    was = {eye.gm: names_in_order(eye) for eye in play.onlookers()}
    play.state.arranged = order

    def wording(eye: Eye[Any]) -> Line | None:
        names = names_in_order(eye)
        return None if names == was[eye.gm] else Line(f"The order is {listed(names)}.", "quiet")

    play.tell(wording)
