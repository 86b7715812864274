"""How a forecast plays a fight. Tactics only choose: the system's own rolls decide what comes of it."""

from typing import TYPE_CHECKING, Any

from holodice.dice import Dice
from holodice.engine.play import Play
from holodice.engine.seats import GM, Eye
from holodice.engine.state import Character, S
from holodice.engine.turns import acting_order

if TYPE_CHECKING:
    from holodice.engine.system import System


class Fight(Play[S]):
    """One playing of a fight, in place and untold."""

    def __init__(self, system: "System[S]", state: S, dice: Dice, memo: dict[Any, Any]) -> None:
        super().__init__(system, state, GM, dice, telling=False)
        self.memo = memo  # What tactics have worked out, kept for other playings of the same fight.
        self.players: list[Any] = []  # Those standing, in the order added.
        self.foes: list[Any] = []
        self.fallen: set[int] = set()  # At any time, even if they got up again.

    def muster(self) -> None:
        """Call this whenever somebody falls or gets up."""
        self.players, self.foes = [], []
        for character in self.state.characters.values():
            if character.down:
                self.fallen.add(character.id)
            elif character.is_player:
                self.players.append(character)
            else:
                self.foes.append(character)

    def fell(self, character: Character) -> None:
        """A quicker `muster`, for one who was standing until now."""
        self.fallen.add(character.id)
        side = self.players if character.is_player else self.foes
        side.remove(character)

    def pick(self, characters: list[Any]) -> Any:
        """One of them, at random."""
        return characters[self.dice(len(characters)) - 1]


class Tactics:
    """One way to play a system's fights. It keeps nothing between calls."""

    note: str  # What they do, in a sentence or two.

    def prepare(self, play: Play[Any], /) -> None:
        """Change the scratch state once, before any fight is played from it. It must roll nothing."""

    def order(self, eye: Eye[Any], /) -> list[Any]:
        return acting_order(eye)

    def resolve(self, fight: Fight[Any], roll: Any, /) -> None:
        """Make every choice in a roll, until it settles."""
        while not roll.advance(fight):
            roll.accept(fight)

    def play_round(self, fight: Fight[Any], order: list[Any], /) -> None:
        """Let those in `order` do what they have left to do this round. Stop once a side has fallen."""
        raise NotImplementedError

    def is_dead(self, character: Any, /) -> bool:
        return False

    def is_dying(self, character: Any, /) -> bool:
        return False

    # What tuning may change

    def hit_points(self, character: Any, /) -> tuple[int, int] | None:
        """A boss's hit points, and the most that it could be given. None for anyone else."""
        return None

    def set_hit_points(self, character: Any, hit_points: int, /) -> None:
        raise NotImplementedError

    def restore(self, character: Any, /) -> None:
        """Make a copy of a foe unhurt."""
