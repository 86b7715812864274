"""One command at work: the state that it may change, its dice, and the story that it tells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from holodice.dice import Dice, Streams
from holodice.engine.language.words import listed
from holodice.engine.state.adventure import CallTally
from holodice.engine.state.characters import Character
from holodice.engine.state.game import Last, S_co
from holodice.engine.state.rolls import Roll
from holodice.engine.state.seats import GM, SPECTATOR, Seat, Viewer
from holodice.engine.views.story import Event, Line, Tone
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.engine.system import System

MOST_ROLLS_EACH = 100
Facts = ParamSpec("Facts")


class NeedsDice(Exception):
    """A dry run has come to a die, and so can go no further."""


class Play(Viewer[S_co]):
    """Rules change `state` in place. It is a working copy, which a refusal discards."""

    def __init__(
        self,
        system: "System",
        state: S_co,
        seat: Seat,
        dice: Dice,
        serials: dict[str, int] | None = None,
        telling: bool = True,
        streams: Streams | None = None,
    ) -> None:
        super().__init__(system, state, seat)
        self.dice = dice
        self.streams = Streams(self._one_by_one) if streams is None else streams
        self.serials = {} if serials is None else serials
        self.telling = telling  # A forecast skips the wording.
        self.asking = True  # Otherwise every choice takes its default, and no roll waits for one.
        self.threw = False
        self.lines: list[Line] = []
        self.public: list[Line] = []
        self.audience: list[int] = []  # Characters whose seats get the private lines.
        self.private: list[Line] = []
        self.joined: list[int] = []  # New characters, which this seat is to own.

    def _one_by_one(self, sides: int) -> Iterator[int]:
        while True:
            self.threw = True
            yield self.dice(sides)

    def serial(self, counter: str) -> int:
        self.serials[counter] = self.serials.get(counter, 0) + 1
        return self.serials[counter]

    def onlookers(self) -> tuple[Viewer[S_co], Viewer[S_co]]:
        """The two that every event is worded for: the GM, and everyone else."""
        return Viewer(self.system, self.state, GM), Viewer(self.system, self.state, SPECTATOR)

    def tell(
        self,
        wording: Callable[Concatenate[Viewer[S_co], Facts], Line | None],
        /,
        *facts: Facts.args,
        **named: Facts.kwargs,
    ) -> None:
        """Rules give the facts, and `wording` makes each onlooker's line of them."""
        if not self.telling:
            return
        for viewer, lines in zip(self.onlookers(), (self.lines, self.public), strict=True):
            if line := wording(viewer, *facts, **named):
                lines.append(line)

    def say(self, text: str, *about: Character, tone: Tone = "", event: Event = "") -> None:
        """Tell those who can see all of these characters."""
        self.tell(lambda viewer: Line(text, tone, event=event) if all(map(viewer.sees, about)) else None)

    def note(self, text: str, *about: Character) -> None:
        """Tell those who may know these characters' numbers."""
        self.tell(lambda viewer: Line(text, "quiet") if all(map(viewer.knows, about)) else None)

    def whisper(self, text: str) -> None:
        self.tell(lambda viewer: Line(text, "quiet") if viewer.gm else None)

    def confide(self, line: Line, audience: Iterable[Character]) -> None:
        """Tell these characters' players and the GM, and nobody else (T12)."""
        self.audience = sorted({*self.audience, *(c.run_by or c.id for c in audience)})
        self.private.append(line)
        self.lines.append(line)

    def call_on(self, what: str, rolls: Sequence[Roll]) -> None:
        """Put called rolls on the table. Those of several characters end with a tally (T8)."""
        self.state.rolls += rolls
        if len(rolls) > 1:
            number = max(self.state.calls, default=0) + 1
            self.state.calls[number] = CallTally(what, [roll.party()[0] for roll in rolls])
            for roll in rolls:
                roll.call = number

    def count_success(self, roll: Roll) -> None:
        if roll.call:
            self.state.calls[roll.call].made.append(roll.party()[0])

    def tell_tallies(self) -> None:
        still_open = {roll.call for roll in self.state.rolls}
        for number in [number for number in self.state.calls if number not in still_open]:
            self.tell(_tally, self.state.calls.pop(number))

    def record(self, roll: Roll, outcome: str, total: int, unseen: bool = False) -> None:
        """Make this the latest settled action."""
        self.state.last = Last(str(roll.plainly(outcome)), total)
        if not unseen and self.state.in_public(roll):
            self.state.last_seen = self.state.last

    def advance(self, roll: Roll) -> bool:
        if not roll.advance(self):
            return False
        self.state.rolls = [other for other in self.state.rolls if other is not roll]
        return True

    def settle(self) -> None:
        """Take every roll as far as it can go. One that settles may free another."""
        while True:
            settled = [roll for roll in list(self.state.rolls) if self.advance(roll)]
            if not settled and not self.system.rounds.idle(self):
                return

    def move_on(self, character: Character) -> bool:
        """The GM accepts what the character has rolled; a player waives only their own options.

        False if there was nothing to give up.
        """
        rolls, moved = self.rolls_of(character), False
        if len(rolls) > MOST_ROLLS_EACH:
            raise Refused(f"{character.name} is in {MOST_ROLLS_EACH} open rolls; the GM must accept some.")
        with self.clearing_the_way():
            for roll in rolls:
                give_up = roll.move_on if self.gm else roll.waive
                # Letting one throw stand can lead to another, as a failed parry leads to resistance.
                while give_up(self, character.id):
                    moved = True
                    if self.advance(roll):
                        break
        return moved

    @contextmanager
    def clearing_the_way(self) -> Iterator[None]:
        """Mark what is told in this block as settling older rolls, so that no headline is taken from it."""
        lines, public = len(self.lines), len(self.public)
        yield
        for line in (*self.lines[lines:], *self.public[public:]):
            line.earlier = True

    def accept_all(self, throw_real_dice: bool = True) -> None:
        while self.state.rolls:
            roll = self.state.rolls[0]
            while not self.advance(roll):
                if not throw_real_dice and roll.real_dice(self.state):
                    return
                roll.accept(self)
            if not self.state.rolls:
                self.settle()

    def clear_rolls(self) -> bool:
        """Accept everything before the table moves on.

        False if that has come to real dice, which must wait.
        """
        with self.clearing_the_way():
            self.accept_all(throw_real_dice=False)
            self.tell_tallies()
        if self.state.rolls:
            self.whisper("The table cannot move on yet: enter the total, then give that command again.")
        return not self.state.rolls


def _tally(viewer: Viewer, call: CallTally) -> Line | None:
    asked = [c for c in viewer.roster() if c.id in call.asked and c.id not in call.excused]
    if not asked or not viewer.sees_several_in(call):
        return None
    made = [character.name for character in asked if character.id in call.made]
    names = f": {listed(made, most=60)}" if made else ""
    text = f"{call.what}: {len(made)} of {len(asked)} made it{names}."
    return Line(text, "good" if 2 * len(made) >= len(asked) else "bad")
