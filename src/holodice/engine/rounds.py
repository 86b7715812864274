"""Commands that move a fight along, in every system."""

from typing import Annotated, Any, ClassVar

from holodice.engine.commands import JOURNAL, Arg, Command, Given
from holodice.engine.names import find
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import Character, Roll
from holodice.engine.story import Line
from holodice.engine.words import listed
from holodice.refusal import Refused

ALL = "all"


def acting_order(eye: Eye[Any]) -> list[Any]:
    """Everyone, the hidden included. A newcomer to the GM's order goes where the rules would put them."""
    natural = eye.system.order(eye.state)
    if not eye.state.arranged:
        return natural
    rank = {character.id: at for at, character in enumerate(natural)}
    order = [who for who in eye.state.arranged if who in rank]
    for who in sorted(rank.keys() - set(order), key=rank.__getitem__):
        order.insert(next((at for at, other in enumerate(order) if rank[other] > rank[who]), len(order)), who)
    return [eye.state.characters[who] for who in order]


def from_turn(eye: Eye[Any]) -> list[Any]:
    """Whoever has the turn, and those who come after."""
    order = acting_order(eye)
    return next((order[at:] for at, c in enumerate(order) if c.id == eye.state.turn), [])


def turn_in_sight(eye: Eye[Any]) -> Any:
    """While a hidden NPC has the turn, players see it with whoever is next."""
    coming = enumerate(from_turn(eye))
    return next(
        (c for at, c in coming if eye.sees(c) and (not at or eye.system.takes_turn(eye.state, c))), None
    )


def give_turn(play: Play[Any], coming: list[Any]) -> None:
    play.state.turn = next((c.id for c in coming if play.system.takes_turn(play.state, c)), 0)


def pass_turn(play: Play[Any]) -> None:
    was: dict[bool, Any] = {}
    play.tell(lambda eye: was.update({eye.gm: turn_in_sight(eye)}))
    give_turn(play, from_turn(play)[1:])

    def wording(eye: Eye[Any]) -> Line | None:
        now = turn_in_sight(eye)
        if now is was[eye.gm]:
            return None
        return Line(f"{now.name} is up." if now else "Everyone has had a turn.", "quiet")

    play.tell(wording)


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
        if play.gm and not any(play.system.takes_turn(play.state, c) for c in from_turn(play)[1:]):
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


def anyone_or_all(eye: Eye[Any], given: Given) -> dict[str, Any]:
    return {**eye.named(), ALL: ALL}


class Accept(Command):
    """Settle the open roll, or one character's. From a player it waives only their own options.

    `accept all` settles everything, taking the default at each choice.
    """

    topic = "Rolls"

    name: Annotated[
        Character | str | None, Arg("Whose roll, or all.", anyone_or_all, positional=True, noun="character")
    ] = None
    roll: Annotated[int, Arg("The roll's id, if the character is in several.", low=-(2**40), high=2**40)] = 0

    def run(self, play: Play[Any]) -> None:
        if isinstance(self.name, str):
            play.gm_only("accept all")
            play.accept_all()
        elif not play.gm:
            self._waive(play, self.name)
        elif roll := self.chosen(play, play.state.rolls):
            roll.accept(play, self.name.id if self.name else 0)

    def chosen(self, play: Play[Any], rolls: list[Any]) -> Any:
        """Dice that lie on the table come before defenses that are still owed."""
        rolls = [roll for roll in rolls if self.roll in (0, roll.id)]
        if isinstance(self.name, Character):
            who = self.name.id
            rolls = [roll for roll in rolls if who in roll.party()]
            rolls.sort(
                key=lambda roll: (bool(roll.owing(play.state) + roll.called()), roll.party()[0] != who)
            )
            return rolls[0] if rolls else None
        thrown = [roll for roll in rolls if not roll.owing(play.state) + roll.called()] or rolls
        if len(thrown) > 1:
            names = list(dict.fromkeys(play.state.characters[roll.party()[0]].name for roll in thrown))
            raise Refused(f"Several rolls are open; say whose ({listed(names, 'or')}), or accept all.")
        return thrown[0] if thrown else None

    def _waive(self, play: Play[Any], whose: Character | None) -> None:
        meant: list[Roll] = [roll for roll in play.state.rolls if self.roll in (0, roll.id)]
        rolls = [roll for roll in meant if whose is None or whose.id in roll.party()]
        mine = whose is None or play.controls(whose)
        for scope in (rolls, meant) if mine else (rolls,):
            if waivers := [c for c in play.own() if sum(roll.waive(play, c.id) for roll in scope)]:
                play.say(f"{listed([c.name for c in waivers])} lets the roll stand.", tone="quiet")
                return
            for roll in scope if mine else ():
                for who in roll.owing(play.state) + roll.called():
                    if play.controls(play.state.characters[who]):
                        roll.accept(play, who)
                        return
        if whose and rolls and not mine:
            raise Refused(f"You have no say in a roll of {whose.name}'s; their player or the GM accepts it.")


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
    PLACES: ClassVar[tuple[str, ...]] = ("up", "down", "first", "last")

    name: Annotated[Character, Arg("Who moves.")]
    place: Annotated[str, Arg("Where to: up, down, first or last.", PLACES)]

    def run(self, play: Play[Any]) -> None:
        order = [character.id for character in acting_order(play)]
        at = order.index(self.name.id)
        places = dict(zip(self.PLACES, (max(at - 1, 0), at + 1, 0, len(order)), strict=True))
        order.insert(find(self.place, places, "place"), order.pop(at))
        _arrange(play, order)


def _arrange(play: Play[Any], order: list[int]) -> None:
    was: dict[bool, list[str]] = {}

    def names(eye: Eye[Any]) -> list[str]:
        return [c.name for c in acting_order(eye) if eye.sees(c)]

    play.tell(lambda eye: was.update({eye.gm: names(eye)}))
    play.state.arranged = order
    play.tell(
        lambda eye: (
            Line(f"The order is {listed(names(eye))}.", "quiet") if names(eye) != was[eye.gm] else None
        )
    )


class Undo(Command):
    """Take back the last command. The log keeps both."""

    gm = True
    watches = JOURNAL


class Redo(Command):
    """Bring back the command that was just undone, with the same dice."""

    gm = True
    watches = JOURNAL
