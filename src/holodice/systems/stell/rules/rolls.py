"""A roll under Stell's system: who may still change it, and what it does when it settles."""

from collections.abc import Sequence
from enum import StrEnum
from operator import attrgetter
from typing import TYPE_CHECKING

from holodice import dice
from holodice.dice import Distribution, pool_odds
from holodice.engine.state.effects import ATTACK, DEFENSE
from holodice.engine.state.rolls import Odds, Roll
from holodice.systems.stell import wording
from holodice.systems.stell.rules import streaks, sweeps, traits
from holodice.systems.stell.rules.options import StellRules
from holodice.systems.stell.rules.outcomes import CONTEST_BANDS, CRITS, LOST_BANDS, WINS, Bands, Outcome
from holodice.systems.stell.rules.sheet import MINION, Sheet, Trait
from holodice.systems.stell.rules.streaks import HUMILITY, GmTrait
from holodice.systems.stell.rules.throws import Situation, Throw, declare, use_up

if TYPE_CHECKING:
    from holodice.systems.stell.rules.game import Game, StellPlay, StellViewer


class Kind(StrEnum):
    ATTACK = "attack"
    DEFEND = "defend"  # Against the mob.
    CHECK = "check"
    SLICE = "slice"
    HEAL = "heal"
    CONTEST = "contest"


ATTACKING, DEFENDING, CHECKING, SLICING, HEALING, CONTESTING = Kind
_HARMLESS = frozenset({CHECKING, SLICING, CONTESTING})
_PLACE = attrgetter("place")


class StellRoll(Roll["Game"], kw_only=True):
    kind: Kind
    rules: StellRules  # As they stood when the actor declared.
    actor: Throw
    target: int = 0
    defender: Throw | None = None  # Only an opposed attack or a contest has one.
    volley: bool = False
    mod: int = 0  # The GM's, on a roll that has been called for.
    needs: int | None = None  # The GM's own line of success.
    sweep: int = 0  # Rolls with the same number are one attack on several (T6).
    hit_before: bool = False  # One of those has settled as a hit.
    asked: bool = True
    place: int = 0  # Its place among the open rolls, once all its dice are down.
    waived: list[int] = []
    accepted: bool = False
    consequence: str = ""
    hp: int | None = None  # The GM's own figure for a crit.

    def party(self) -> list[int]:
        return [self.actor.who, self.target] if self.target else [self.actor.who]

    def attacked(self) -> list[int]:
        return [self.target] if self.defender else []

    def throws(self) -> tuple[Throw, ...]:
        return (self.actor, self.defender) if self.defender else (self.actor,)

    def throw_of(self, who: int) -> Throw | None:
        return next((throw for throw in self.throws() if throw.who == who), None)

    def undeclared(self) -> Throw | None:
        last = self.defender or self.actor
        return None if last.declared else last

    def owing(self, state: "Game") -> list[int]:
        throw = self.undeclared()
        return [throw.who] if throw and throw.purpose is DEFENSE else []

    def called(self) -> list[int]:
        throw = self.undeclared()
        return [throw.who] if throw and throw.purpose is not DEFENSE else []

    # Answering

    def rules_for(self, state: "Game") -> StellRules:
        return self.rules if self.actor.declared else state.rules

    def answer(
        self, state: "Game", using: Sequence[Trait] = (), strains: Sequence[str] = (), mod: int = 0
    ) -> Throw:
        """The throw that this roll waits for, with these choices. It changes nothing."""
        waiting, sheets = self.defender or self.actor, state.characters
        other = sheets[self.actor.who] if self.defender else sheets.get(self.target)
        situation = Situation(
            sheets[waiting.who], waiting.purpose, other, using, strains, self.mod + mod, self.asked
        )
        throw = declare(state, self.rules_for(state), situation)
        return throw.take(self.rules, waiting.die) if waiting.die else throw

    def fill(self, state: "Game", throw: Throw) -> Throw:
        if self.defender:
            self.defender = throw
        else:
            self.actor, self.rules = throw, state.rules
        use_up(state, self.rules, throw)
        return throw

    # Reading the dice

    def bands(self, rules: StellRules) -> Bands:
        if self.defender:
            return rules.spread_bands if self.kind is ATTACKING else CONTEST_BANDS
        if self.actor.lost:
            return LOST_BANDS
        bands = rules.equipment_bands if self.kind is SLICING or self.kind is HEALING else rules.minion_bands
        return bands if self.needs is None else bands.needing(self.needs)

    def outcome(self, extra: int = 0) -> Outcome:
        """As it stands, or with something added in the actor's favor."""
        result = self.actor.die + self.actor.bonus + extra
        if self.defender:
            result -= self.defender.die + self.defender.bonus
        return self.bands(self.rules).outcome(result)

    def odds(self, viewer: "StellViewer") -> Odds:
        result = self._totals(viewer, self.actor)
        if self.defender:
            result -= self._totals(viewer, self.defender)
        return self.bands(self.rules_for(viewer.state)).odds(result)

    def _totals(self, viewer: "StellViewer", throw: Throw) -> Distribution:
        """A die that is still face down is unknown, and so is an NPC's modifier to a player."""
        sheet = viewer.state.characters[throw.who]
        if self.place and (throw.die or throw.lost):
            return pool_odds(0, throw.total)
        declared = throw if throw.declared else self.answer(viewer.state)
        if declared.lost and (viewer.gm or sheet.blocked(DEFENSE, openly=True)):
            return pool_odds(0, 0)
        bonus = sum(modifier.value for modifier in viewer.seen(sheet, declared.modifiers))
        if throw.typed and viewer.controls(sheet):
            return pool_odds(0, throw.die + bonus)
        return dice.odds(f"d{self.rules_for(viewer.state).die}") + bonus

    def streak_result(self, state: "Game", throw: Throw, outcome: Outcome) -> int:
        if throw.gm_trait:
            return streaks.RESET
        if (
            self.sweep
            and throw is self.actor
            and (self.hit_before or any(r.outcome() in WINS for r in sweeps.others(state, self)))
        ):
            return 1
        return 1 if (outcome in WINS) == (throw is self.actor) else -1

    def earlier(self, state: "Game", who: int) -> list[tuple["StellRoll", Throw]]:
        """This character's open rolls that come before this one in their streak."""
        rolls = sorted((roll for roll in state.rolls if 0 < roll.place < self.place), key=_PLACE)
        return [(roll, throw) for roll in rolls if (throw := roll.throw_of(who)) and throw.counts]

    # Who has a say

    def gm_trait(self, state: "Game", throw: Throw) -> GmTrait | None:
        """The GM trait on offer for this throw (S13)."""
        if not (self.rules.gm_traits and throw.counts) or throw.gm_trait:
            return None
        streak = state.characters[throw.who].streak
        for roll, before in self.earlier(state, throw.who) if self.place > 1 else ():
            streak = streaks.after(streak, roll.streak_result(state, before, roll.outcome()), *before.later)
        return streaks.trait_at(
            self.rules, streaks.after(streak, self.streak_result(state, throw, self.outcome()))
        )

    def with_fate(self, throw: Throw, points: int) -> Outcome:
        """What it would come to, with these points spent on this throw."""
        bonus = 0 if throw.lost else self.rules.fate_bonus * points
        return self.outcome(bonus if throw is self.actor else -bonus)

    def fate_helps(self, sheet: Sheet, throw: Throw) -> bool:
        return sheet.fate > 0 and self.with_fate(throw, sheet.fate) is not self.outcome()

    def fate_steps(self, sheet: Sheet, throw: Throw) -> list[tuple[int, Outcome]]:
        """Each number of fate points that would buy a better outcome than one fewer."""
        steps, before = [], self.outcome()
        for points in range(1, sheet.fate + 1):
            if (outcome := self.with_fate(throw, points)) is not before:
                steps.append((points, outcome))
                before = outcome
        return steps

    def deciders(self, state: "Game") -> list[int]:
        """The characters with an option that they have not waived."""
        found: list[int] = []
        for throw in self.throws():
            sheet, trait = state.characters[throw.who], self.gm_trait(state, throw)
            if trait is HUMILITY:
                found += [c.id for c in state.players().values() if c is not sheet and not c.away]
                trait = None
            if trait or self.fate_helps(sheet, throw):
                found.append(throw.who)
        return found and [who for who in dict.fromkeys(found) if who not in self.waived]

    def concerned(self, state: "Game") -> list[int]:
        return self.party() + (self.deciders(state) if self.place else [])

    def waive(self, play: "StellPlay", who: int) -> bool:
        if not self.place or who not in self.deciders(play.state):
            return False
        self.waived.append(who)
        return True

    def accept(self, play: "StellPlay", who: int = 0) -> None:
        is_whole = self.sweep and play.gm and who in (0, self.actor.who)
        for roll in [self, *sweeps.others(play.state, self)] if is_whole else [self]:
            if roll.undeclared():
                roll.fill(play.state, roll.answer(play.state))
            roll.accepted = play.gm

    def lose(self, play: "StellPlay", who: int) -> None:
        if not self.sweep:
            super().lose(play, who)
        elif self.place:  # The other targets keep their say.
            self.accepted = True
            play.advance(self)
        else:
            sweeps.hand_over(play.state, self)
            play.state.rolls = [roll for roll in play.state.rolls if roll is not self]

    def move_on(self, play: "StellPlay", who: int) -> bool:
        self.accepted = bool(self.place and self.throw_of(who))
        return self.accepted

    # Settling

    def advance(self, play: "StellPlay") -> bool:
        state, actor = play.state, self.actor
        if actor.declared and not (actor.die or actor.lost):
            actor.die = next(play.streams[self.rules.die])
            if self.sweep:
                sweeps.share_die(state, self)
        if not (last := self.defender or actor).declared:
            sheet = state.characters[last.who]
            if sheet.hp <= 0:
                return self._lapse(play)
            if play.asking and self._waits_on(state, sheet, last):
                return False
            last = self.fill(state, self.answer(state))
        if self.sweep and not sweeps.throw_defenses(play, self):
            return False
        if not (last.die or last.lost):
            last.die = next(play.streams[self.rules.die])
        if last.purpose is ATTACK and state.characters[self.target].hp <= 0:
            self._move_to_next_minion(state)
        outcome = self.outcome()
        if play.asking and self._stays_open(state, outcome):
            return False
        self._settle(play, outcome)
        return True

    def _stays_open(self, state: "Game", outcome: Outcome) -> bool:
        """Its dice are down. It waits for the GM's ruling on a crit, and for anyone who could change it."""
        if not self.place:
            self.place = 1 + max(map(_PLACE, state.rolls))
        if self.kind is ATTACKING and state.characters[self.target].hp <= 0 and outcome not in CRITS:
            self.accepted = True  # Nothing that anyone could spend would matter now.
        if self.accepted:
            return False
        if outcome in CRITS or self.deciders(state):
            return True
        return self.sweep > 0 and any(roll.deciders(state) for roll in sweeps.others(state, self))

    def _waits_on(self, state: "Game", sheet: Sheet, throw: Throw) -> bool:
        """A forbidden defense needs no answer, and the table rolls an NPC's part in a volley last."""
        if throw.purpose is DEFENSE and sheet.blocked(DEFENSE):
            return False
        return not (self.volley and sheet.run_by_gm) or any(
            roll.volley and roll.undeclared() and not state.characters[roll.actor.who].run_by_gm
            for roll in state.rolls
        )

    def _lapse(self, play: "StellPlay") -> bool:
        fallen = play.state.characters[(self.defender or self.actor).who]
        if len(play.state.awaited(fallen)) == 1:  # It is told once, however many rolls were owed.
            play.tell(wording.lapsed, self)
        if self.sweep:
            sweeps.hand_over(play.state, self)
        self._pay(play, self.actor)
        return True

    def _move_to_next_minion(self, state: "Game") -> None:
        """With none left, there is nothing more to decide (S19)."""
        fallen = state.characters[self.target]
        taken = {roll.target for roll in sweeps.others(state, self)}
        others = [
            c for c in state.mob(fallen.side) if fallen.kind == MINION and not c.hidden and c.id not in taken
        ]
        if minion := min(others, key=lambda c: c.id < fallen.id, default=None):
            self.target = state.characters[self.actor.who].target = minion.id
        else:
            self.accepted = True

    def consequence_for(self) -> int:
        """Whom a crit's consequence falls on: the target of a win, or else whoever made the roll."""
        return (self.target if self.outcome() in WINS else 0) or self.actor.who

    def stakes(self, state: "Game", outcome: Outcome) -> tuple[Sheet | None, int]:
        """Whose hit points this outcome moves, and by how much as they now stand (S3, S6, S8)."""
        if self.kind in _HARMLESS or (outcome in WINS) == (self.kind is DEFENDING):
            return None, 0
        sheet, rules = state.characters[self.target or self.actor.who], self.rules
        in_full = outcome in CRITS and not self.consequence
        if self.kind is not HEALING:
            damage = rules.crit_damage if in_full else rules.damage
            damage = damage if self.hp is None else self.hp
            return sheet, -(damage if damage < sheet.hp else sheet.hp)
        healing = rules.crit_healing if in_full else rules.healing
        room = 0 if sheet.down and state.round else max(sheet.max_hp - sheet.hp, 0)
        return sheet, min(healing if self.hp is None else self.hp, room)

    def _settle(self, play: "StellPlay", outcome: Outcome) -> None:
        state = play.state
        sheet, change = self.stakes(state, outcome)
        if sheet:
            sheet.hp += change
        if play.telling:
            play.tell(wording.settled, self, sheet, change)
            play.record(self, outcome, self.actor.total)
            if outcome in WINS:
                play.count_success(self)
        if self.sweep:
            sweeps.hand_over(state, self, outcome in WINS)
        if play.asking or self.id:  # Otherwise no trait was chosen, and a streak would offer nothing.
            for throw in self.throws():
                if play.asking and throw.counts:
                    self._move_streak(state, throw, self.streak_result(state, throw, outcome))
                if throw.earns or throw.strains:
                    self._pay(play, throw)

    def _move_streak(self, state: "Game", throw: Throw, result: int) -> None:
        """A streak follows the order in which the dice fell, so an earlier open roll takes it over."""
        if self.place > 1 and (earlier := self.earlier(state, throw.who)):
            _, before = earlier[-1]
            before.later = [*before.later, result, *throw.later]
        else:
            sheet = state.characters[throw.who]
            sheet.streak = streaks.after(sheet.streak, result, *throw.later)

    def _pay(self, play: "StellPlay", throw: Throw) -> None:
        sheet = play.state.characters[throw.who]
        if throw.earns:
            earn_fate(play, sheet, throw.earns)
        for strain in throw.strains:
            traits.pay_strain(play, self.rules, sheet, strain)


def earn_fate(play: "StellPlay", sheet: Sheet, points: int) -> None:
    """Points past the table's limit are lost (S17)."""
    earned = max(min(points, play.state.rules.most_fate - sheet.fate), 0)
    sheet.fate += earned
    play.tell(wording.earned, sheet, earned)
