"""How a forecast plays a fight. Tactics only choose commands, which run as they do at the table."""

import typing
from collections.abc import Callable, Iterable
from itertools import count
from typing import TYPE_CHECKING, Any, Generic

from holodice.dice import Dice, Streams
from holodice.engine.commands.base import Command
from holodice.engine.play import Play
from holodice.engine.state.characters import ALLY, FOE, NEUTRAL, VEHICLE, C
from holodice.engine.state.game import S, S_co
from holodice.engine.state.rolls import R, Roll
from holodice.engine.state.seats import GM
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.engine.system import System

_ROLL_IDS = count(2**40)  # Past any that a table has given out.


class Fight(Play[S_co], Generic[S_co, C]):
    """One playing of a fight, in place and untold."""

    def __init__(
        self,
        system: "System",
        state: S_co,
        tactics: "Tactics[Any, C, Any]",
        dice: Dice,
        streams: Streams,
        picks: Streams,
    ) -> None:
        super().__init__(system, state, GM, dice, telling=False, streams=streams)
        self.tactics, self.asking = tactics, tactics.makes_choices
        self.picks = picks  # Choices have their own dice, so that the rolls match a table's.
        self.allies: list[C] = []  # Those standing, in the order added.
        self.foes: list[C] = []
        self.sheltered: list[C] = []  # Those standing inside a vehicle, who are on neither list.
        self.vehicles: list[C] = []
        self.fallen: set[int] = set()  # At any time, even if they got up again.

    def do(self, command: Command[S_co] | None = None) -> bool:
        """Give a command, if there is one, and make every choice in the open rolls.

        False if it is refused.
        """
        try:
            if command is not None:
                command.do(self)
        except Refused:
            return False
        rolls = self.state.rolls
        while rolls:
            roll = rolls[0]
            if roll.advance(self):
                del rolls[0]
            else:
                roll.id = roll.id or next(_ROLL_IDS)  # So that an answer can name it, as at a table.
                self.tactics.choose(self, roll)
        return True

    def answer(self, command: Command[S_co]) -> None:
        """Make a choice in the roll that is open."""
        command.do(self)

    def accept(self, roll: Roll, who: int = 0) -> None:
        roll.accept(self, who)

    def muster(self) -> None:
        """Call this whenever somebody may have got up."""
        self.allies.clear()
        self.foes.clear()
        self.sheltered, self.vehicles = [], []
        state = self.state
        cast = typing.cast("Iterable[C]", state.characters.values())
        crews = {(c.aboard, c.side) for c in cast if c.aboard and not c.away}
        for character in cast:
            if character.kind == VEHICLE:
                self.vehicles.append(character)
                if not character.down and (state.is_idle(character) or state.has_got_away(character)):
                    continue
            if character.down:
                self.fallen.add(character.id)
            elif (
                (vehicle := character.aboard)
                and state.is_shut_in(character)
                and not {(vehicle, ALLY), (vehicle, FOE)} <= crews  # Otherwise there is a fight inside.
            ):
                self.sheltered.append(character)
            elif character.side is not NEUTRAL and not character.away:
                (self.allies if character.side is ALLY else self.foes).append(character)

    def enemies(self, character: C) -> list[C]:
        return self.foes if character.side is ALLY else self.allies

    def fell(self, character: C) -> bool:
        """Call this for one who was standing until now. True if they were the last of their side."""
        self.fallen.add(character.id)
        side = self.allies if character.side is ALLY else self.foes
        side.remove(character)
        return not side

    def pick(self, characters: list[C]) -> C:
        """One of them, at random."""
        return characters[next(self.picks[len(characters)]) - 1]


class Tactics(Generic[S, C, R]):
    """One way to play a system's fights. Each batch of fights has its own copy."""

    note: str  # What they do, in a sentence or two.
    keeps_gm_order = True
    makes_choices = True

    def prepare(self, play: Play[S], /) -> None:
        """Change the scratch state once, before any fight is played from it. It must roll nothing."""

    def copier(self, state: S, /) -> Callable[[], S] | None:
        """A quicker way to a fresh copy of this state for each fight than decoding it, if there is one."""
        return None

    def has_own_turn(self, character: C, /) -> bool:
        """Otherwise they are left out of the order that `play_round` is given."""
        return True

    def choose(self, fight: Fight[S, C], roll: R, /) -> None:
        """Make one choice in a roll that waits."""
        fight.accept(roll)

    def play_round(self, fight: Fight[S, C], order: list[C], /) -> None:
        """Let those in `order` do what they have left to do this round. Stop once a side has fallen."""
        raise NotImplementedError

    def is_dying(self, character: C, /) -> bool:
        return False

    # What tuning may change

    def hit_points(self, character: C, /) -> tuple[int, int] | None:
        """A boss's hit points, and the most that it could be given. None for anyone else."""
        return None

    def set_hit_points(self, character: C, hit_points: int, /) -> None:
        raise NotImplementedError
