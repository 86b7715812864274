"""The first half of an attack: its aim, its targets, and the defenses that they can make (D12, E6, V3)."""

from collections.abc import Collection, Sequence
from operator import attrgetter, indexOf
from typing import TYPE_CHECKING

from msgspec import Struct

from holodice.engine.state.effects import DEFENSE
from holodice.refusal import objection
from holodice.systems.d6.rules import defenses, pools, vehicles
from holodice.systems.d6.rules.defenses import ANSWERS, DEFENSES, EVADE, NONE
from holodice.systems.d6.rules.outcomes import Outcome
from holodice.systems.d6.rules.pools import Situation
from holodice.systems.d6.rules.powers import ABSORB, REDUCE
from holodice.systems.d6.rules.reactions import Reaction
from holodice.systems.d6.rules.rolls import D6Roll
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.rules.throws import Throw

if TYPE_CHECKING:
    from holodice.systems.d6.rules.game import Game

_WHO = attrgetter("who")


class Target(Struct, gc=False, omit_defaults=True):
    who: int
    answer: str = ""  # A defense skill or none, once it is chosen.
    defense: Throw | None = None
    resistance: Throw | None = None
    typed: int | None = None  # A resistance total given in advance.
    result: Outcome | None = None
    reactions: Sequence[Reaction] = ()
    pilot: int = 0  # Who answers for a vehicle, if its stock crew does not.
    chart: str = "wounds"  # A key of `CHARTS`, on which its resistance is read.

    @property
    def defender(self) -> int:
        return self.pilot or self.who

    def reaction(self, does: str) -> Reaction | None:
        for reaction in self.reactions:
            if reaction.does == does:
                return reaction
        return None

    def saved_by(self, does: str) -> Reaction | None:
        reaction = self.reaction(does)
        return reaction if reaction and reaction.worked else None

    def against_damage(self) -> list[Throw | None]:
        """One power comes before its resistance, and one after."""
        throws = {each.does: each.throw for each in self.reactions}
        return [throws.get(ABSORB), self.resistance, throws.get(REDUCE)]

    def find_pilot(self, state: "Game") -> None:
        """Seats can change while a hit waits, until the dice for its defense are chosen."""
        if (vehicle := state.characters[self.who]).craft and not self.defense:
            pilot = vehicles.pilot(state, vehicle)
            self.pilot = pilot.id if pilot and pilot is not vehicle else 0

    def lose_pilot(self) -> None:
        """Dice that are down still count, as the vehicle's."""
        self.pilot = 0
        if self.defense and self.defense.thrown:
            self.defense.who, self.defense.extra, self.defense.closed = self.who, 0, True
        elif self.defense:
            self.defense, self.answer = None, ""


class AimedRoll(D6Roll, kw_only=True):
    aim: Throw | None = None
    reach: str = "ranged"
    blast: bool = False
    scale: int | None = 0  # Its weapon's, in pips. Damage from off stage may be of each target's own.
    difficulty: int = 0
    targets: list[Target]  # The one aimed at comes first.
    contested: bool = False  # Somebody may still defend, so every pip of the aim matters.

    def attacked(self) -> list[int]:
        return [target.who for target in self.targets]

    def target(self, who: int) -> Target:
        return self.targets[indexOf(map(_WHO, self.targets), who)]

    def in_order(self) -> list[Target]:
        """Several characters roll in the order in which they were added."""
        return sorted(self.targets, key=_WHO) if len(self.targets) > 1 else self.targets

    def attacker(self, state: "Game") -> Sheet | None:
        return state.characters[self.aim.who] if self.aim else None

    def larger_than(self, sheet: Sheet) -> int:
        return 0 if self.scale is None else self.scale - vehicles.scale_of(sheet)

    def defense(
        self, state: "Game", target: Target, skill: str, mod: int = 0, as_if: Sheet | None = None
    ) -> Throw:
        """The pool for this defense, if it can answer this attack.

        `as_if` is the defender as a declaration would leave them.
        """
        body, sheet = state.characters[target.who], as_if or state.characters[target.defender]
        defenses.need_answer(body, skill, self.reach, self.blast)
        count = pools.standing_count(sheet) + (skill not in sheet.defenses)
        situation = Situation(sheet, DEFENSE, skill, self.attacker(state), count, mod)
        if self.scale:
            situation.larger = self.larger_than(body)
        if body.craft:
            vehicles.need_drives(body, DEFENSE)
            vehicles.need_pilot(state, body)
            situation.skill, situation.vehicle = vehicles.piloting(sheet, body), body
        throw = pools.attempt(self.rules, situation)
        throw.full = sheet.full_defense
        if body.craft:
            throw.what, throw.skill = EVADE, throw.what
        return throw

    def defenses(self, state: "Game", target: Target) -> list[str]:
        skills = defenses.answers(state.characters[target.who], self.reach, self.blast)
        return [skill for skill in skills if not objection(self.defense, state, target, skill)]

    def _first_possible(self, state: "Game", target: Target, among: Collection[str]) -> str:
        for skill in defenses.answers(state.characters[target.who], self.reach, self.blast):
            if skill in among and not objection(self.defense, state, target, skill):
                return skill
        return NONE

    def default(self, state: "Game", target: Target) -> str:
        return self._first_possible(state, target, state.characters[target.defender].defenses)

    def handicap(self, defense: Throw) -> int:
        """What a defense must make beyond the attack's total (D12, E6)."""
        more = ANSWERS[self.reach][defense.what]
        return more + 1 - self.difficulty * defense.full if self.rules.defense == "round" else more

    def to_block(self, defense: Throw) -> int:
        return (self.aim.total if self.aim else 0) + self.handicap(defense)

    def standing(self, state: "Game", target: Target) -> Throw | None:
        """The defense that the target has rolled this round, or is rolling against another hit (E6).

        One that a difference in scale has helped stands only where the same help is due.
        """
        if self.rules.defense != "round" or not state.round:
            return None
        sheet = state.characters[target.who]
        if objection(pools.need_able, state.characters[target.defender], DEFENSE) or (
            sheet.craft and objection(vehicles.need_drives, sheet, DEFENSE)
        ):
            return None
        hits = (roll for roll in state.rolls if isinstance(roll, AimedRoll) and roll is not self)
        rolling = (t.defense for hit in hits for t in hit.targets if t.defense and t.who == target.who)
        usable, help = defenses.answers(sheet, self.reach, self.blast), max(self.larger_than(sheet), 0)
        found = (
            throw
            for throw in (*sheet.standing, *rolling)
            if throw.what in usable and target.answer in ("", throw.what) and throw.scaled == help
            if throw.who == target.defender
        )
        return max(found, key=lambda throw: throw.total - self.handicap(throw), default=None)

    def undecided(self, state: "Game") -> list[Target]:
        """Those who must choose a defense, if the aim stands as it is."""
        if not (self.contested and self.aim and self.aim.complete and self.aim.total >= self.difficulty):
            return []
        return [
            t
            for t in self.in_order()
            if not t.answer and self.may_defend(state, t) and not self.standing(state, t)
        ]

    def may_defend(self, state: "Game", target: Target) -> bool:
        return target.answer != NONE and bool(
            target.defense
            or self.standing(state, target)
            or self._first_possible(state, target, DEFENSES) != NONE
        )

    def owing(self, state: "Game") -> list[int]:
        return [target.defender for target in self.undecided(state)]
