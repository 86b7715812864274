"""Who is at the table, and what each of them may see."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal

from msgspec import Struct

from holodice.engine.state import Character, Roll, S

if TYPE_CHECKING:
    from holodice.engine.system import System

Role = Literal["gm", "player", "spectator"]
UNSEEN = "Someone unseen"


class Seat(Struct, frozen=True):
    """Seats live outside the state, so undo never takes one away. Character ids are never reused."""

    role: Role
    name: str = ""
    characters: frozenset[int] = frozenset()
    key: str = ""  # The store's name for this seat, if it has one.


GM = Seat("gm", "GM")
SPECTATOR = Seat("spectator", "Spectator")


class Eye(Generic[S]):
    """The table as one seat may see it. Views, offers, wording and refusals all ask it."""

    def __init__(
        self, system: "System[S]", state: S, seat: Seat, stamps: Mapping[str, int] | None = None
    ) -> None:
        self.system = system
        self.state = state
        self.seat = seat
        self.gm = seat.role == "gm"
        self.stamps = stamps

    def option(self, key: str) -> str:
        return self.state.options.get(key) or self.system.options[key].default

    def sees(self, character: Character) -> bool:
        return self.gm or not character.hidden

    def follows(self, roll: Roll) -> bool:
        return self.gm or self.state.in_public(roll)

    def knows(self, character: Character) -> bool:
        """May this seat see the character's numbers?"""
        if self.gm or character.is_player:
            return True
        return not character.hidden and self.option("npc_numbers") == "yes"

    def controls(self, character: Character) -> bool:
        return self.gm or (
            character.id in self.seat.characters and self.seat.role == "player" and character.is_player
        )

    def types_dice(self) -> bool:
        return self.gm or self.option("player_dice") == "yes"

    def name(self, character: Character) -> str:
        return character.name if self.sees(character) else UNSEEN

    def cast(self) -> list[Any]:
        """The characters in sight, in the order added."""
        return [c for c in self.state.characters.values() if self.gm or not c.hidden]

    def named(self) -> dict[str, Any]:
        return {c.name: c for c in self.cast()}

    def enemies(self, character: Character, last_target: int) -> list[Any]:
        """The other side, and whoever was last attacked. Nobody aims at a hidden NPC by default."""
        return [
            c
            for c in self.cast()
            if c.id == last_target or (c.is_player != character.is_player and not c.hidden)
        ]

    def own(self) -> list[Any]:
        return [c for c in self.state.characters.values() if self.controls(c)]
