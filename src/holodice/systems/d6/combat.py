"""An attack, from the aim through defense and armor to the wound (D11 to D14)."""

from typing import TYPE_CHECKING

from msgspec import Struct

from holodice.engine.story import Tone
from holodice.engine.words import listed
from holodice.refusal import Refused
from holodice.systems.d6 import pools, wounds
from holodice.systems.d6.catalog import UNARMED, Item
from holodice.systems.d6.sheet import DEAD, MORTAL, WOUNDS, Sheet
from holodice.systems.d6.throws import D6Roll, Modifier, Throw, tone_for

if TYPE_CHECKING:
    from holodice.systems.d6.game import D6Eye, D6Play, Game

DODGE, BRAWLING_PARRY, MELEE_PARRY, NONE = "Dodge", "Brawling parry", "Melee parry", "none"
DEFENSES = (DODGE, MELEE_PARRY, BRAWLING_PARRY)
# The defenses against each reach, best first, with what each adds to the total that it must meet.
ANSWERS = {
    "ranged": {DODGE: 0},
    "armed": {MELEE_PARRY: 0, BRAWLING_PARRY: 10},
    "unarmed": {BRAWLING_PARRY: 0},
}
MISS, BLOCKED, HIT = "miss", "blocked", "hit"
AIM, DEFENSE, DAMAGE, RESISTANCE = range(4)


class Target(Struct):
    who: int
    answer: str = ""  # A defense skill or none, once it is chosen.
    defense: Throw | None = None
    resistance: Throw | None = None
    typed: int | None = None  # A resistance total given in advance.
    result: str = ""


def reach_of(weapon: Item) -> str:
    if weapon.is_melee:
        return "armed"
    return "unarmed" if weapon.skill == "Brawling" else "ranged"


def usable(sheet: Sheet, weapon: Item) -> bool:
    return bool(weapon.skill) and (not weapon.fires or sheet.carried(weapon.fires) is not None)


def equipped_for(sheet: Sheet, defense: str) -> bool:
    return defense != MELEE_PARRY or any(item.is_melee for item in sheet.gear)


def make_hit(play: "D6Play", sheet: Sheet, weapon: Item, aim: Throw, targets: list[Target]) -> "Hit":
    """Explosives are used up, hit or miss."""
    load = sheet.carried(weapon.fires) if weapon.fires else weapon
    if not load:
        raise Refused(f"{sheet.name} has no {weapon.fires} for the {weapon.name}; get one first.")
    damage = Throw(sheet.id, f"{load.type} damage", load.damage, wild=aim.wild)
    if load.strength:
        damage.pips += sheet.attributes["Strength"]
        damage.modifiers = [Modifier(load.name, load.damage)] if load.damage else []
    if load.blast:
        sheet.part_with(load)
    return Hit(
        aim=aim,
        weapon=weapon.name,
        reach=reach_of(weapon),
        type=load.type,
        blast=load.blast,
        difficulty=weapon.difficulty,
        damage=damage,
        targets=targets,
    )


class Hit(D6Roll, kw_only=True):
    """Damage from off stage has no aim, and starts at the damage stage."""

    aim: Throw | None = None
    weapon: str = ""
    reach: str = "ranged"
    type: str
    blast: bool = False
    difficulty: int = 0
    damage: Throw
    targets: list[Target]  # The one aimed at comes first.
    stage: int = AIM
    contested: bool = False  # Somebody may still defend, so every pip of the aim matters.

    def party(self) -> list[int]:
        return ([self.aim.who] if self.aim else []) + [target.who for target in self.targets]

    def in_order(self) -> list[Target]:
        """Several characters roll in the order in which they were added."""
        return sorted(self.targets, key=lambda target: target.who) if self.blast else self.targets

    def throws(self) -> list[Throw]:
        targets = self.in_order()
        damage = self.damage if self.stage >= DAMAGE else None
        stages = [self.aim, *(t.defense for t in targets), damage, *(t.resistance for t in targets)]
        return [throw for throw in stages if throw]

    # Defenses

    def objection(self, eye: "D6Eye", sheet: Sheet, skill: str, mod: int = 0) -> str:
        """Why this defense cannot answer this attack (D12)."""
        if skill not in ANSWERS[self.reach]:
            return f"{skill} does not answer this attack; use {listed([*ANSWERS[self.reach], NONE], 'or')}."
        if not equipped_for(sheet, skill):
            return f"{sheet.name} has no melee weapon to parry with; use {BRAWLING_PARRY} or {NONE}."
        return pools.unable(sheet) or pools.too_few(sheet, pools.defense_pool(eye, sheet, skill, mod))

    def defenses(self, eye: "D6Eye", sheet: Sheet) -> list[str]:
        return [skill for skill in ANSWERS[self.reach] if not self.objection(eye, sheet, skill)]

    def default(self, eye: "D6Eye", sheet: Sheet) -> str:
        return next((skill for skill in self.defenses(eye, sheet) if skill in sheet.defenses), NONE)

    def to_block(self, skill: str) -> int:
        return (self.aim.total if self.aim else 0) + ANSWERS[self.reach][skill]

    def undecided(self) -> list[Target]:
        """Those who must choose a defense, if the aim stands as it is."""
        if not (self.contested and self.aim and self.aim.thrown and self.aim.total >= self.difficulty):
            return []
        return [target for target in self.in_order() if not target.answer]

    def owing(self, state: "Game") -> list[int]:
        return [target.who for target in self.undecided() if not state.characters[target.who].down]

    def accept(self, play: "D6Play", who: int = 0) -> None:
        undecided = self.undecided() if self.stage == DEFENSE else []
        mine = [target for target in undecided if target.who == who]
        for_everyone = play.gm and not mine and all(throw.who != who for throw in self.pending())
        answering = undecided if for_everyone else mine
        if not mine:
            super().accept(play, who)
        for target in answering:
            target.answer = self.default(play, play.state.characters[target.who])

    def lose(self, play: "D6Play", who: int) -> None:
        others = [target for target in self.targets if target.who != who]
        if others and not (self.aim and self.aim.who == who):
            self.targets = others  # A blast goes on for the rest.
        else:
            super().lose(play, who)

    # The stages

    def outcome(self, throw: Throw, total: int) -> str:
        if throw is self.aim:
            if total < self.difficulty:
                return MISS
            return f"{HIT} with {total}" if self.contested else HIT
        if throw is self.damage:
            return str(total)
        if throw.what in DEFENSES:
            return BLOCKED if total >= self.to_block(throw.what) else HIT
        return wounds.hit_result(self.damage.total - total)

    def every_pip_counts(self, throw: Throw) -> bool:
        return throw is self.aim and self.contested and throw.total >= self.difficulty

    def advance(self, play: "D6Play") -> bool:
        targets = self.in_order()
        if self.stage == AIM and not self._aim(play):
            return False
        if self.stage == DEFENSE and not self._defend(play, targets):
            return False
        struck = []
        for target in targets:
            if not target.result:
                struck.append(target)
        if struck and not self._resist(play, struck):
            return False
        if play.telling:
            self.report(play, self._results, self._tone(play.state))
            first = self.targets[0]
            unseen = play.state.characters[first.who].hidden
            play.record(self, first.result, (self.aim or self.damage).total, secret=unseen)
        for target in struck:
            wounds.suffer(play, play.state.characters[target.who], target.result)
        return True

    def _may_defend(self, play: "D6Play", target: Target) -> bool:
        if target.answer == NONE:
            return False
        return bool(target.defense or self.defenses(play, play.state.characters[target.who]))

    def _aim(self, play: "D6Play") -> bool:
        assert self.aim
        self.contested = False
        for target in self.targets:
            if self._may_defend(play, target):
                self.contested = True
                break
        if not self.ready(play, self.aim):
            return False
        if self.aim.total >= self.difficulty:
            self.stage = DEFENSE
        else:
            for target in self.targets:
                target.result = MISS
        return True

    def _defend(self, play: "D6Play", targets: list[Target]) -> bool:
        done = True
        for target in targets:
            sheet = play.state.characters[target.who]
            if not self._may_defend(play, target):
                target.answer = NONE
            elif not target.answer:
                done = False
            elif not target.defense and not self.objection(play, sheet, target.answer):
                target.defense = pools.defend(play, sheet, target.answer)
            if not (defense := target.defense):
                continue
            if not self.ready(play, defense):
                done = False
            elif self.outcome(defense, defense.total) == BLOCKED:
                target.result = BLOCKED
        return done

    def _resist(self, play: "D6Play", struck: list[Target]) -> bool:
        if self.stage < DAMAGE:
            self.stage = DAMAGE
        if not self.ready(play, self.damage):
            return False
        self.stage = RESISTANCE
        done = True
        for target in struck:
            if not target.resistance:
                target.resistance = pools.resistance_pool(play, play.state.characters[target.who], self.type)
                if target.typed is not None:
                    target.resistance.typed = target.resistance.total = target.typed
                    target.resistance.thrown = True
            if not self.ready(play, target.resistance):
                done = False
        if not done:
            return False
        for target in struck:
            assert target.resistance
            target.result = wounds.hit_result(self.damage.total - target.resistance.total)
        return True

    # Telling

    def title(self, eye: "D6Eye") -> str:
        sheets = [eye.state.characters[target.who] for target in self.targets]
        names = listed([c.name for c in sheets if eye.sees(c)] or [eye.name(sheets[0])])
        if not self.aim:
            return f"{self.type.capitalize()} damage hits {names}"
        actor = eye.state.characters[self.aim.who]
        if not eye.sees(actor):
            return f"{eye.name(actor)} attacks {names}"
        means = "unarmed" if self.weapon == UNARMED.name else f"with the {self.weapon}"
        return f"{actor.name} attacks {names} {means}"

    def against(self, throw: Throw) -> str:
        if throw is self.aim:
            return f"needs {self.difficulty}"
        if throw.what in DEFENSES:
            return f"needs {self.to_block(throw.what)}"
        return "" if throw is self.damage else f"against {self.damage.total}"

    def shows(self, eye: "D6Eye", throw: Throw) -> bool:
        """A hidden bystander's rolls would give them away."""
        return throw is self.aim or throw is self.damage or eye.sees(eye.state.characters[throw.who])

    def _results(self, eye: "D6Eye") -> str:
        if self.targets[0].result == MISS:
            return "a miss."
        sheets = [(eye.state.characters[target.who], target) for target in self.targets]
        return (
            " ".join(_fate_of(sheet, target) for sheet, target in sheets if eye.sees(sheet))
            or "out of sight."
        )

    def _tone(self, state: "Game") -> Tone:
        target = next((t for t in self.targets if not state.characters[t.who].hidden), self.targets[0])
        if target.result in (MISS, BLOCKED, wounds.NO_EFFECT) or state.characters[target.who].hidden:
            return ""
        tone = tone_for(state, target.who, False)
        if wounds.LEVELS.get(target.result) in (MORTAL, DEAD):
            return "crit" if tone == "good" else "fumble"
        return tone


def _fate_of(sheet: Sheet, target: Target) -> str:
    if target.result == BLOCKED:
        return f"{sheet.name} {'dodges' if target.answer == DODGE else 'parries'}."
    if target.result == wounds.NO_EFFECT:
        return f"{sheet.name} is hit, to no effect."
    after = wounds.wound_after(sheet.wound, target.result)
    if after == wounds.LEVELS.get(target.result, after):
        return f"{sheet.name} is {target.result}."
    worse = "dies" if after == DEAD else f"is now {WOUNDS[after]}"
    return f"{sheet.name} is {target.result} again, and {worse}."
