"""An attack, from the aim through defense and armor to the wound (D11 to D14, D26, V3)."""

from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holodice.dice import Distribution
from holodice.engine.state.effects import ATTACK, DAMAGE, DEFENSE, RESISTANCE
from holodice.engine.state.rolls import Odds
from holodice.refusal import Refused
from holodice.systems.d6.rules import attack_odds, pools, reactions, vehicles, wounds, wrecking
from holodice.systems.d6.rules.aiming import AimedRoll, Target
from holodice.systems.d6.rules.catalog import LIGHT_SABER, Item
from holodice.systems.d6.rules.craft import SCALE_NAMES
from holodice.systems.d6.rules.defenses import NONE
from holodice.systems.d6.rules.outcomes import (
    BLOCKED,
    DEAD,
    MISS,
    Outcome,
    hit_result,
    judge,
)
from holodice.systems.d6.rules.pools import Situation
from holodice.systems.d6.rules.powers import ABSORB, REDUCE, USUAL
from holodice.systems.d6.rules.reactions import Reaction
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.rules.throws import Throw
from holodice.systems.d6.wording.attacks import AttackWords
from holodice.systems.d6.wording.rolls import lapsed_line

if TYPE_CHECKING:
    from holodice.systems.d6.rules.game import D6Play, D6Viewer, Game


class Stage(StrEnum):
    AIM = "aim"
    BLAST = "blast"  # The GM says who is in it.
    DEFENSE = "defense"
    DAMAGE = "damage"


AIMING, CATCHING, DEFENDING, DAMAGING = Stage


class AttackRoll(AimedRoll, kw_only=True, tag="attack"):
    """Damage from off stage has no aim, and starts at the damage stage."""

    words = AttackWords()

    weapon: str = ""
    type: str
    stun: bool = False
    ion: bool = False
    armor: bool = True  # False if the target's armor and shields do not count.
    foregone: bool = False  # Its damage and resistance are a power's totals, which have been shown already.
    unconfirmed: bool = False  # It is a player's blast, and the GM has yet to say who is in it.
    reasons: str = ""  # For the difficulty: range and cover.
    damage: Throw
    stage: Stage = AIMING

    def party(self) -> list[int]:
        pilots = [target.pilot for target in self.targets if target.pilot]
        return ([self.damage.who] if self.damage.who else []) + self.attacked() + pilots

    def throws(self) -> list[Throw]:
        targets = self.in_order()
        stages = [self.aim]
        for target in targets:
            stages.append(target.defense)
        if self.stage is DAMAGING:
            stages.append(self.damage)
        for target in targets:
            stages += target.against_damage() if target.reactions else (target.resistance,)
        return list(filter(None, stages))

    def shows(self, viewer: "D6Viewer", throw: Throw) -> bool:
        """A hidden bystander's rolls would give them away."""
        if self.foregone and throw.purpose is not DEFENSE:
            return False
        return throw is self.aim or throw is self.damage or viewer.sees(throw.seen_as(viewer))

    def resistance(self, state: "Game", target: Target) -> Throw:
        sheets, aim = state.characters, self.aim
        sheet, stopped = sheets[target.who], self.type if self.armor else ""
        situation = Situation(sheet, RESISTANCE, "", sheets[aim.who] if aim else None, damage_type=stopped)
        if sheet.craft:
            situation.larger, situation.damage_type = self.larger_than(sheet), "" if self.ion else stopped
        return pools.pool(self.rules, situation)

    def chart(self, sheet: Sheet) -> str:
        """Which chart a hit on this target is read on. An ion weapon only stuns the living."""
        if not sheet.craft:
            return "stun" if self.stun or self.ion else "wounds"
        if self.stun or self.ion:
            return "ion" if self.ion else "proof"
        return "shields" if vehicles.shields_up(sheet) else "hull"

    def reactions_on_offer(self, who: int = 0) -> list[Reaction]:
        return [each for t in self.targets if who in (0, t.who) for each in t.reactions if each.on_offer]

    def reaction_of(self, throw: Throw) -> Reaction | None:
        return next((each for t in self.targets for each in t.reactions if each.throw is throw), None)

    def waive(self, play: "D6Play", who: int) -> bool:
        for reaction in (declined := self.reactions_on_offer(who)):
            reaction.declined = True
        return bool(declined) or super().waive(play, who)

    def move_on(self, play: "D6Play", who: int) -> bool:
        return (bool(self.reactions_on_offer(who)) and self.waive(play, who)) or super().move_on(play, who)

    def accept(self, play: "D6Play", who: int = 0) -> None:
        if self.stage is CATCHING:
            self.unconfirmed = not play.gm
            return
        if offered := self.reactions_on_offer(who) or (
            self.reactions_on_offer() * (play.gm and not self.pending())
        ):
            for reaction in offered:
                reaction.declined = True
            return
        for target in self.targets if self.stage is DEFENDING and play.gm else ():
            if not target.defense and (rolling := self.standing(play.state, target)) and not rolling.closed:
                rolling.closed = rolling.complete
                rolling.roll(play)
        undecided = self.undecided(play.state) if self.stage is DEFENDING else []
        mine = [target for target in undecided if who in (target.who, target.pilot)]
        for_everyone = play.gm and not mine and all(throw.who != who for throw in self.pending())
        if not mine:
            super().accept(play, who)
        for target in undecided if for_everyone else mine:
            target.answer = self.default(play.state, target)

    def goes_on_without(self, who: int) -> bool:
        """Somebody who has already rolled to resist has been hit."""
        return any(t.who == who and t.resistance and t.resistance.complete for t in self.targets)

    def lose(self, play: "D6Play", who: int) -> None:
        others = [target for target in self.targets if target.who != who]
        if flown := [target for target in self.targets if target.pilot == who]:
            flown[0].lose_pilot()
        elif others and self.damage.who != who:
            self.targets = others  # A blast goes on for the rest.
        else:
            super().lose(play, who)

    # The stages

    def outcome(self, throw: Throw, total: int) -> str:
        if throw.purpose is ATTACK:
            if total < self.difficulty:
                return MISS
            return f"{Outcome.HIT} with {total}" if self.contested else Outcome.HIT
        if throw.purpose is DEFENSE:
            if reaction := self.reaction_of(throw):
                return judge(total, reaction.needs)
            return BLOCKED if total >= self.to_block(throw) else Outcome.HIT
        if throw.purpose is DAMAGE:
            return str(total)
        return hit_result(self.damage.total - total, self.target(throw.who).chart)

    def every_pip_counts(self, throw: Throw) -> bool:
        return throw is self.aim and self.contested and throw.total >= self.difficulty

    def advance(self, play: "D6Play") -> bool:
        if play.asking or self.id:  # Otherwise it has never had to wait.
            if self._lapses(play.state):
                play.tell(lapsed_line, self)
                return True
            for target in self.targets if play.asking else ():
                target.find_pilot(play.state)
        targets = self.in_order() if self.blast or not self.aim else self.targets
        if self.stage is AIMING and self.aim and not self._aim(play, self.aim):
            return False
        if self.stage is CATCHING:
            if self.unconfirmed:
                return False
            self.stage = DEFENDING
        if self.stage is DEFENDING and not self._defend(play, targets):
            return False
        if self.stage is DAMAGING and not self._resist(play, targets):
            return False
        self._settle(play, targets)
        return True

    def _settle(self, play: "D6Play", targets: list[Target]) -> None:
        sheets = play.state.characters
        if play.telling:
            self.report(play)
            first = self.targets[0]
            play.record(self, first.result or MISS, (self.aim or self.damage).total, sheets[first.who].hidden)
        if self.damage.modifiers and self.damage.closed and self.aim:
            for who in {self.aim.who, self.aim.vehicle} & sheets.keys():
                sheets[who].count_roll(DAMAGE)
        for target in targets:
            sheet = sheets[target.who]
            if target.reactions and target.saved_by(REDUCE):
                wounds.escape_with_a_wound(play, sheet)
            elif target.resistance and target.result:
                if sheet.craft:
                    wrecking.suffer(play, sheet, target.result, self.damage.total - target.resistance.total)
                else:
                    wounds.suffer(play, sheet, target.result)

    def _lapses(self, state: "Game") -> bool:
        """The dead drop out of it, and the fallen throw no aim that was still in the hand."""
        sheets = state.characters
        for target in self.targets:
            if sheets[target.who].wound is DEAD:
                if not (living := [each for each in self.targets if not sheets[each.who].dead]):
                    return True
                self.targets = living
        if not self.aim or self.aim.thrown:
            return False
        vehicle = sheets.get(self.aim.vehicle)
        return sheets[self.aim.who].down or (vehicle is not None and vehicle.dead)

    def _aim(self, play: "D6Play", aim: Throw) -> bool:
        self.contested = self.unconfirmed
        for target in self.targets:
            if target.answer != NONE and self.may_defend(play.state, target):
                self.contested = True
        if not (self.ready(play, aim) if play.asking else aim.roll(play)):
            return False
        if aim.total >= self.difficulty:
            self.stage = CATCHING if self.contested else DAMAGING
        else:
            for target in self.targets:
                target.result = MISS
        return True

    def _defend(self, play: "D6Play", targets: list[Target]) -> bool:
        state, done = play.state, True
        for target in targets:
            if not target.defense and target.answer != NONE and not self._take_answer(play, target):
                done = False
            if not (defense := target.defense):
                continue
            if not self.ready(play, defense):
                done = False
            elif not target.result:
                self._stand(state, target, defense)
        if done and not all(target.result for target in self.targets):
            self.stage = DAMAGING
        return done

    def _take_answer(self, play: "D6Play", target: Target) -> bool:
        """Give the target the defense that stands, or the one that they chose. False while that must wait."""
        state = play.state
        if standing := self.standing(state, target):
            if standing.closed:
                target.answer, target.defense = standing.what, replace(standing)
            return standing.closed
        if target.answer:
            with suppress(Refused):  # The defense that was named in advance may have become impossible.
                target.defense = self.defense(state, target, target.answer)
                pools.use_up(play, target.defense)
        if not self.may_defend(state, target):
            target.answer = NONE
        return bool(target.answer)

    def _stand(self, state: "Game", target: Target, defense: Throw) -> None:
        sheet = state.characters[target.who]
        if (
            self.rules.defense == "round"
            and state.round
            and all(
                (t.who, t.what, t.scaled) != (defense.who, defense.what, defense.scaled)
                for t in sheet.standing
            )
        ):
            sheet.standing = [*sheet.standing, replace(defense)]
        if self.outcome(defense, defense.total) is BLOCKED:
            target.result = BLOCKED
            if defense.what == LIGHT_SABER and self.reach == "ranged":
                sheet.bolt = self._bolt()

    def _bolt(self) -> Item:
        damage, scale = self.damage.pips - self.damage.scaled, SCALE_NAMES[self.scale] if self.scale else ""
        return Item(
            "bolt", skill="Control", damage=damage, type=self.type, stun=self.stun, ion=self.ion, scale=scale
        )

    def _react(self, play: "D6Play", target: Target, does: str, way: str, more: int = 0) -> bool:
        """Offer a power that answers the hit. True once there is nothing to wait for."""
        if not (reaction := target.reaction(does)):
            reaction = reactions.offer(play.state, play.state.characters[target.who], does, way, more)
            target.reactions = [*target.reactions, reaction]
        if not reaction.throw:
            return reaction.declined or not play.asking
        if not reaction.throw.closed and not self.ready(play, reaction.throw):
            return False
        reaction.settle(play.state.characters[target.who])
        return True

    def _resist(self, play: "D6Play", targets: list[Target]) -> bool:
        asking, damage = play.asking, self.damage
        if not (self.ready(play, damage) if asking else damage.roll(play)):
            return False
        done = True
        for target in targets:
            if target.result is BLOCKED:
                continue
            sheet, resistance = play.state.characters[target.who], target.resistance
            if not (done or play.telling) and resistance and resistance.complete and not resistance.closed:
                continue  # A forecast chooses for one at a time, so the rest need no weighing yet.
            if not resistance:
                if sheet.powers and self.type == "energy":
                    if not self._react(play, target, ABSORB, USUAL, self.damage.total):
                        done = False
                        continue
                    if target.saved_by(ABSORB):
                        target.result = BLOCKED
                        continue
                resistance = target.resistance = self.resistance(play.state, target)
                if sheet.effects:
                    sheet.count_roll(RESISTANCE)
                if target.typed is not None:
                    resistance.typed = resistance.total = target.typed
                    resistance.thrown = True
            if sheet.craft or self.stun or self.ion:
                target.chart = self.chart(sheet)
            if self.ready(play, resistance) if asking else resistance.roll(play):
                target.result = hit_result(damage.total - resistance.total, target.chart)
                if sheet.powers and not self._react(play, target, REDUCE, target.result):
                    done = False
            else:
                done = False
        return done

    # Odds

    def rival(self, viewer: "D6Viewer") -> tuple[str, Distribution] | None:
        target = self.targets[0]
        if not (attack_odds.knows(viewer, target) and (skills := self.defenses(viewer.state, target))):
            return None
        best = self.defense(viewer.state, target, skills[0])
        return best.what, best.seen_by(viewer).totals() - self.handicap(best)

    def odds(self, viewer: "D6Viewer") -> Odds:
        return attack_odds.of_attack(self, viewer)
