"""The saved, undoable part of a table. Each system extends these with its own sheets and rolls."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct

from holodice.engine.names import find

if TYPE_CHECKING:
    from holodice.engine.play import Play

PLAYER = "player"


class Character(Struct, kw_only=True):
    id: int = 0
    name: str = ""
    kind: str = PLAYER
    hidden: bool = False
    about: str = ""
    notes: str = ""  # The GM's alone.

    @property
    def is_player(self) -> bool:
        return self.kind == PLAYER

    @property
    def down(self) -> bool:
        """Out of the fight."""
        return False


class Roll(Struct, kw_only=True):
    """A roll as saved data. A command adds one with its dice not yet thrown; `advance` does the rest."""

    id: int = 0

    def party(self) -> list[int]:
        """The characters in it, the actor first."""
        raise NotImplementedError

    def advance(self, play: "Play[Any]") -> bool:
        """Go on until somebody has a say. True when the roll has settled and taken effect."""
        raise NotImplementedError

    def accept(self, play: "Play[Any]", who: int = 0) -> None:
        """Take the default where the roll waits: for one character's part if they have one, else for all."""
        raise NotImplementedError

    def waive(self, play: "Play[Any]", who: int) -> bool:
        """Give up one character's options on dice already thrown. False if there were none."""
        return False

    def move_on(self, play: "Play[Any]", who: int) -> bool:
        """The GM goes on to this character's next action: accept what they have thrown here, if anything."""
        self.accept(play, who)
        return True

    def lose(self, play: "Play[Any]", who: int) -> None:
        """A character leaves. Dice that are down count first; a roll that still waits is dropped."""
        if self.waits_for(play.state):
            play.state.rolls = [roll for roll in play.state.rolls if roll is not self]
            play.whisper("A roll that was still waiting is dropped.")
            return
        while not play.advance(self):
            self.accept(play)

    def owing(self, state: Any) -> list[int]:
        """The characters who have yet to defend."""
        return []

    def called(self) -> list[int]:
        """The characters whom the GM has asked for this roll, until they make it."""
        return []

    def waits_for(self, state: Any) -> list[int]:
        """The characters who have yet to roll, for either reason."""
        return self.owing(state) + self.called()


class Last(Struct):
    outcome: str
    total: int


C = TypeVar("C", bound=Character)
R = TypeVar("R", bound=Roll)


class State(Struct, Generic[C, R], kw_only=True):
    characters: dict[int, C] = {}  # In the order added.
    rolls: list[R] = []
    round: int = 0
    turn: int = 0  # Whose turn it is; nobody's once the order has run out.
    arranged: list[int] = []  # The GM's order, if they have set one.
    options: dict[str, str] = {}
    last: Last | None = None
    last_seen: Last | None = None  # The same, leaving out secret rolls.
    library: list[C] = []
    encounters: dict[str, list[C]] = {}

    def players(self) -> dict[str, C]:
        """The players' characters by name. They cannot be hidden, so every seat may know of them."""
        return {c.name: c for c in self.characters.values() if c.is_player}

    def player(self, name: str) -> C:
        return find(name, self.players(), "player's character")

    def in_public(self, roll: Roll) -> bool:
        """Can the players see anyone who is in this roll?"""
        return any(not self.characters[who].hidden for who in roll.party())


S = TypeVar("S", bound=State[Any, Any])
