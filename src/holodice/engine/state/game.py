"""The saved, undoable part of a table. Each system extends it with its own sheets, rolls and rules."""

from collections.abc import Mapping, Sequence
from typing import Generic, cast

from msgspec import Struct
from typing_extensions import TypeVar

from holodice.engine.language.names import find, plain
from holodice.engine.state.adventure import CallTally, Evening, Handout, StoryCounter, StoryScene
from holodice.engine.state.characters import Character, Side
from holodice.engine.state.effects import Effect
from holodice.engine.state.rolls import Roll
from holodice.engine.state.rules import Rules

C_co = TypeVar("C_co", bound=Character, default=Character, covariant=True)
R_co = TypeVar("R_co", bound=Roll, default=Roll, covariant=True)

SHELVES = ("library", "encounters")


class Last(Struct, frozen=True):
    outcome: str
    total: int


class EarlierSheet(Struct, Generic[C_co]):
    """A sheet as it was before its owner threw something away."""

    what: str
    sheet: C_co


class State(Struct, Generic[C_co, R_co], kw_only=True, gc=False):
    characters: dict[int, C_co] = {}  # In the order added.
    rolls: list[R_co] = []
    rules: Rules = Rules()
    round: int = 0
    turn: int = 0  # See `Rounds.turn_of`. It is nobody's once the order has run out.
    turn_seen: int = 0  # The same for players, who pass over the hidden.
    had_turn: list[int] = []  # This round.
    arranged: list[int] = []  # The GM's order, if they have set one.
    last: Last | None = None
    last_seen: Last | None = None  # The same, leaving out secret rolls.
    earlier: dict[int, EarlierSheet[C_co]] = {}
    # Working copies share these two, NPCs and all, so a command replaces them and never changes them.
    library: Sequence[C_co] = []
    encounters: Mapping[str, Sequence[C_co]] = {}
    calls: dict[int, CallTally] = {}
    conditions: list[Effect] = []  # The GM's own latest, to be offered again.
    scenes: list[StoryScene] = []
    showing: str = ""  # A scene's title.
    counters: list[StoryCounter] = []
    handouts: list[Handout] = []
    events: list[Evening] = []

    def players(self) -> dict[str, C_co]:
        """The players' characters by name, here or away. They cannot be hidden, so all may know of them."""
        return {c.name: c for c in self.characters.values() if c.is_player}

    def player(self, name: str) -> C_co:
        return find(name, self.players(), "player's character")

    def standing(self, side: Side) -> list[C_co]:
        return [
            c
            for c in self.characters.values()
            if c.side is side and not (c.down or c.away or self.is_idle(c))
        ]

    def crew(self, vehicle: Character) -> list[C_co]:
        """Those aboard who are here. A vehicle in the library has no id, and so no crew."""
        id = vehicle.id
        return [c for c in self.characters.values() if c.aboard == id and not c.away] if id else []

    def is_idle(self, character: Character) -> bool:
        """Is this a vehicle with nobody to work it?"""
        return False

    def has_got_away(self, character: Character) -> bool:
        """Are they out of reach for the rest of the fight?"""
        return False

    def is_shut_in(self, character: Character) -> bool:
        """Does a vehicle keep them from being attacked?"""
        return False

    def set_encounter(self, name: str, npcs: Sequence[Character]) -> None:
        self.encounters = {**self.encounters, name: cast(Sequence[C_co], npcs)}

    def scene(self, title: str) -> StoryScene | None:
        return next((scene for scene in self.scenes if plain(scene.title) == plain(title)), None)

    def handout(self, title: str) -> Handout | None:
        return next((handout for handout in self.handouts if plain(handout.title) == plain(title)), None)

    def counter(self, label: str, scene: str = "") -> StoryCounter | None:
        """That scene's or, with none named, the table's own or else that of the scene which is showing."""
        named = {plain(each.scene): each for each in self.counters if plain(each.label) == plain(label)}
        return named.get(plain(scene)) or (None if scene else named.get(plain(self.showing)))

    def standing_counters(self) -> list[StoryCounter]:
        return [counter for counter in self.counters if counter.scene in ("", self.showing)]

    def attendance(self, evening: Evening) -> list[str]:
        """Until something has happened in the latest event, it is whoever is here."""
        here = {c.id: c.name for c in self.players().values() if not c.away}
        return list((evening.took_part or (here if evening is self.events[-1] else evening.present)).values())

    def in_public(self, roll: Roll) -> bool:
        """Can the players see this roll, or anyone who is in it?"""
        return not roll.secret and any(not self.characters[who].hidden for who in roll.party())


S = TypeVar("S", bound=State, default=State)
S_co = TypeVar("S_co", bound=State, default=State, covariant=True)
S_contra = TypeVar("S_contra", bound=State, default=State, contravariant=True)
