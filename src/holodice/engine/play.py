"""One command at work: the state that it may change, its dice, and the story that it tells."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from holodice.dice import Dice
from holodice.engine.seats import GM, SPECTATOR, Eye, Seat
from holodice.engine.state import Character, Last, Roll, S
from holodice.engine.story import Line, Tone
from holodice.engine.words import listed
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.engine.system import System

MOST_ROLLS_EACH = 100


class Play(Eye[S]):
    """Rules change `state` in place. It is a working copy, which a refusal discards."""

    def __init__(
        self,
        system: "System[S]",
        state: S,
        seat: Seat,
        dice: Dice,
        serials: dict[str, int] | None = None,
        telling: bool = True,
    ) -> None:
        super().__init__(system, state, seat)
        self.dice = dice
        self.serials = {} if serials is None else serials
        self.telling = telling  # A forecast skips the wording.
        self.lines: list[Line] = []
        self.public: list[Line] = []
        self.joined: list[int] = []  # New characters, which this seat is to own.

    def serial(self, counter: str) -> int:
        self.serials[counter] = self.serials.get(counter, 0) + 1
        return self.serials[counter]

    def onlookers(self) -> tuple[Eye[S], Eye[S]]:
        """The two that every event is worded for: the GM, and everyone else."""
        return Eye(self.system, self.state, GM), Eye(self.system, self.state, SPECTATOR)

    def tell(self, wording: Callable[[Eye[S]], Line | None]) -> None:
        if not self.telling:
            return
        for eye, lines in zip(self.onlookers(), (self.lines, self.public), strict=True):
            if line := wording(eye):
                lines.append(line)

    def say(self, text: str, *about: Character, tone: Tone = "") -> None:
        """Tell those who can see all of these characters."""
        self.tell(lambda eye: Line(text, tone) if all(map(eye.sees, about)) else None)

    def note(self, text: str, *about: Character) -> None:
        """Tell those who may know these characters' numbers."""
        self.tell(lambda eye: Line(text, "quiet") if all(map(eye.knows, about)) else None)

    def whisper(self, text: str) -> None:
        self.tell(lambda eye: Line(text, "quiet") if eye.gm else None)

    def record(self, roll: Roll, outcome: str, total: int, secret: bool = False) -> None:
        """Make this the latest settled action."""
        self.state.last = Last(outcome, total)
        if not secret and self.state.in_public(roll):
            self.state.last_seen = self.state.last

    def gm_only(self, what: str) -> None:
        if not self.gm:
            raise Refused(f"Only the GM can {what}; ask them.")

    def rolls_of(self, character: Character) -> list[Any]:
        return [roll for roll in self.state.rolls if character.id in roll.party()]

    def advance(self, roll: Roll) -> bool:
        if not roll.advance(self):
            return False
        self.state.rolls = [other for other in self.state.rolls if other is not roll]
        return True

    def settle(self) -> None:
        """Take every roll as far as it can go. One that settles may free another."""
        while True:
            settled = [roll for roll in list(self.state.rolls) if self.advance(roll)]
            if not settled and not self.system.idle(self):
                return

    def move_on(self, character: Character) -> None:
        """The GM accepts what the character has rolled; a player waives only their own options."""
        rolls = self.rolls_of(character)
        if len(rolls) > MOST_ROLLS_EACH:
            raise Refused(f"{character.name} is in {MOST_ROLLS_EACH} open rolls; the GM must accept some.")
        for roll in rolls:
            give_up = roll.move_on if self.gm else roll.waive
            # Letting one throw stand can lead to another of theirs, as a failed parry leads to resistance.
            while give_up(self, character.id) and not self.advance(roll):
                pass

    def accept_all(self) -> None:
        while self.state.rolls:
            roll = self.state.rolls[0]
            while not self.advance(roll):
                roll.accept(self)
            if not self.state.rolls:
                self.settle()

    def owing(self) -> list[str]:
        owed = {who for roll in self.state.rolls for who in roll.owing(self.state)}
        return [c.name for c in self.state.characters.values() if c.id in owed]

    def clear_rolls(self) -> None:
        """Accept everything, but never make a defense for somebody by accident."""
        if names := self.owing():
            verb = "owes" if len(names) == 1 else "owe"
            raise Refused(f"{listed(names, most=40)} still {verb} a defense; defend first, or accept all.")
        self.accept_all()
