"""Who is at the table, and what each of them may see."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, TypeVarTuple

from msgspec import Struct

from holodice.engine.language.names import bare, endings
from holodice.engine.state.adventure import CallTally, Handout, StoryCounter
from holodice.engine.state.characters import ENEMY, C, Character, Side
from holodice.engine.state.effects import Modifier
from holodice.engine.state.game import S_co
from holodice.engine.state.rolls import R, Roll
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.engine.state.game import State
    from holodice.engine.system import System

Role = Literal["gm", "player", "spectator"]
Given = TypeVarTuple("Given")
Answer = TypeVar("Answer")
UNSEEN = "Someone unseen"


class Seat(Struct, frozen=True):
    """Seats live outside the state, so undo never takes one away. Character ids are never reused."""

    role: Role
    name: str = ""
    characters: frozenset[int] = frozenset()
    key: str = ""  # The store's name for this seat, if it has one.


GM = Seat("gm", "GM")
SPECTATOR = Seat("spectator", "Spectator")


class Viewer(Generic[S_co]):
    """The table as one seat may see it. Views, offers, wording and refusals all ask it."""

    def __init__(
        self, system: "System", state: S_co, seat: Seat, stamps: Mapping[str, int] | None = None
    ) -> None:
        self.system = system
        self.state = state
        self.seat = seat
        self.gm = seat.role == "gm"
        self.stamps = stamps

    def shared(self, work: "Callable[[Any, *Given], Answer]", *given: *Given) -> Answer:
        """`work(viewer, *given)`, where the answer is the same for every seat that sees the same.

        It may be kept for those seats, so it must not be changed.
        """
        return work(self, *given)

    def sees(self, character: Character) -> bool:
        return self.gm or not character.hidden

    def follows(self, roll: Roll) -> bool:
        return self.gm or self.state.in_public(roll)

    def sees_several_in(self, call: CallTally) -> bool:
        """A call to one player and a hidden NPC must look like a call to one."""
        cast = self.state.characters
        in_sight = (who for who in call.asked if who not in cast or self.sees(cast[who]))
        return len(list(islice(in_sight, 2))) > 1

    def knows(self, character: Character) -> bool:
        """May this seat see the character's numbers?"""
        return self.gm or (not character.hidden and (character.open_sheet or self.state.rules.npc_numbers))

    def controls(self, character: Character) -> bool:
        mine = self.seat.characters
        return self.gm or (
            self.seat.role == "player" and (character.id if character.is_player else character.run_by) in mine
        )

    def crews(self, vehicle: Character) -> bool:
        """Is one of this seat's characters aboard?"""
        return any(map(self.controls, self.state.crew(vehicle)))

    def types_dice(self) -> bool:
        return self.gm or self.state.rules.player_dice

    def name(self, character: Character) -> str:
        return character.name if self.sees(character) else UNSEEN

    def gm_only(self, what: str) -> None:
        if not self.gm:
            raise Refused(f"Only the GM can {what}; ask them.")

    def need_control(self, character: Character) -> None:
        if not self.controls(character):
            raise Refused(f"{character.name} is not your character; their player or the GM can do that.")

    def cast(self: "Viewer[State[C, Roll]]") -> list[C]:
        """The characters who are here and in sight, in the order added."""
        return [c for c in self.state.characters.values() if not c.away and (self.gm or not c.hidden)]

    def roster(self: "Viewer[State[C, Roll]]") -> list[C]:
        """The same, with those who are away."""
        return [c for c in self.state.characters.values() if self.gm or not c.hidden]

    def party(self: "Viewer[State[C, Roll]]") -> list[C]:
        """The players' characters who are here."""
        return [c for c in self.cast() if c.is_player]

    def seen(self, character: Character, modifiers: Iterable[Modifier]) -> list[Modifier]:
        """Those of a character's modifiers that this seat may know of."""
        kinds = ["always"] * self.sees(character) + ["with the sheet"] * self.knows(character)
        return [modifier for modifier in modifiers if self.gm or modifier.shown in kinds]

    def counters(self) -> list[StoryCounter]:
        return [counter for counter in self.state.standing_counters() if self.gm or not counter.secret]

    def handouts(self) -> list[Handout]:
        mine = self.seat.characters
        return [
            each for each in self.state.handouts if self.gm or each.for_all or mine.intersection(each.holders)
        ]

    def pictures(self) -> set[str]:
        """The keys of the pictures that this seat may see."""
        state = self.state
        shelved = [*state.library, *chain(*state.encounters.values())] if self.gm else []
        scenes = [scene for scene in state.scenes if self.gm or scene.title == state.showing]
        return {
            *(c.portrait for c in (*self.roster(), *shelved)),
            *(each.picture for each in scenes),
            *(each.picture for each in self.handouts()),
        } - {""}

    def named(self: "Viewer[State[C, Roll]]") -> dict[str, C]:
        return {c.name: c for c in self.roster()}

    def starts_another(self, character: Character) -> bool:
        """Could this name be the beginning of some other name in sight?"""
        name, spellings = bare(character.name), self.shared(Viewer._spellings)
        at = bisect_left(spellings, name) + 1  # The name itself is the first that starts so.
        return at < len(spellings) and spellings[at].startswith(name)

    def _spellings(self) -> list[str]:
        return sorted(each for c in self.roster() for each in (bare(c.name), *endings(c.name)))

    def own(self: "Viewer[State[C, Roll]]") -> list[C]:
        mine, everyone = self.seat.characters, self.state.characters.values()
        return [c for c in everyone if (self.gm or c.id in mine or c.run_by in mine) and self.controls(c)]

    def rolls(self: "Viewer[State[Character, R]]", id: int = 0) -> list[R]:
        """The open rolls that this seat can see, oldest first, or only the one with that id."""
        return [roll for roll in self.state.rolls if id in (0, roll.id) and self.follows(roll)]

    def rolls_of(self: "Viewer[State[Character, R]]", character: Character, id: int = 0) -> list[R]:
        return [roll for roll in self.rolls(id) if character.id in roll.party()]

    def targets(self: "Viewer[State[C, Roll]]", attacker: Character, last_target: int) -> list[C]:
        """Whom they would attack, the default first (S19). Nobody aims at a hidden NPC by default.

        The last target comes first, unless it is a friend, or open rolls would already put it out.
        """
        return list(self.shared(Viewer._targets, attacker.side, attacker.aboard, last_target))

    def _targets(self: "Viewer[State[C, Roll]]", side: Side, aboard: int, last_target: int) -> list[C]:
        standing = [c for c in self.cast() if not c.down and (c.id == last_target or not c.hidden)]
        state = self.state
        standing = [c for c in standing if not state.has_got_away(c) or c.aboard == aboard != 0]
        standing = [c for c in standing if not state.is_shut_in(c) or c.aboard == aboard]
        foes = [c for c in standing if c.side is ENEMY.get(side) and not state.is_idle(c)]
        unlikely = self.system.rounds.unlikely_targets(self)
        return sorted(
            foes or [c for c in standing if c.id == last_target],
            key=lambda c: (c.id in unlikely, c.id != last_target),
        )
