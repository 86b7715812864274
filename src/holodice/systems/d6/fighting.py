"""The commands of a D6 fight."""

from collections.abc import Mapping
from typing import Annotated

from holodice.engine.commands import Arg, Command, Given
from holodice.engine.names import by_name
from holodice.engine.rounds import need_fight
from holodice.engine.talk import Said, speak
from holodice.engine.words import counted, listed
from holodice.refusal import Refused, refuse
from holodice.systems.d6 import pools
from holodice.systems.d6.arguments import (
    MOST_ACTIONS,
    Actions,
    Actor,
    Modifier,
    Rolled,
    as_difficulty,
    as_total,
)
from holodice.systems.d6.catalog import DAMAGE_TYPES, UNARMED, Item
from holodice.systems.d6.codes import read_code
from holodice.systems.d6.combat import DAMAGE, DEFENSE, DEFENSES, NONE, Hit, Target, make_hit, usable
from holodice.systems.d6.game import D6Eye, D6Play
from holodice.systems.d6.sheet import DEAD, Sheet
from holodice.systems.d6.throws import Throw

ANSWERS = (*DEFENSES, NONE)


def first_weapon(sheet: Sheet) -> Item:
    return next((item for item in sheet.gear if usable(sheet, item)), UNARMED)


def _weapons(eye: D6Eye, given: Given) -> Mapping[str, str]:
    return {**(given["name"].kit_names(weapons=True) if "name" in given else {}), **by_name([UNARMED.name])}


def _alive(sheet: Sheet) -> Sheet:
    if sheet.wound == DEAD:
        raise Refused(f"{sheet.name} is dead; choose another target.")
    return sheet


def add_defenses(play: D6Play, sheet: Sheet, skills: list[str]) -> None:
    for skill in skills:
        if skill not in sheet.defenses:
            refuse(pools.late_defense(play, sheet, skill))
            sheet.defenses.append(skill)


def next_hit(eye: D6Eye, sheet: Sheet) -> tuple[Hit, Target]:
    """The one that a defense would answer: the oldest whose aim is final, if any is."""
    if not (hits := eye.state.hits_on(sheet)):
        raise Refused(f"No hit is waiting for {sheet.name}'s defense; wait for an attack to land.")
    return next((pair for pair in hits if pair[0].stage == DEFENSE), hits[0])


class Declare(Command):
    """Say how many actions you will take this round, and which defenses you keep ready.

    Each one past the first costs every roll 1D. A player may add to it until their first roll of the round.
    """

    topic = "Fights"

    name: Actor
    actions: Annotated[int | None, Arg("Not counting defenses.", low=0, high=MOST_ACTIONS)] = None
    defense: Annotated[list[str], Arg("A defense to keep ready. Repeat for more.", ANSWERS)] = []

    def run(self, play: D6Play) -> None:
        sheet = self.name
        need_fight(play)
        refuse(pools.unable(sheet))
        actions = pools.allowed(sheet) if self.actions is None else self.actions
        if not play.gm and (actions < (sheet.declared or 0) or (NONE in self.defense and sheet.defenses)):
            raise Refused(f"{sheet.name} can only add to a declaration; ask the GM to take something back.")
        if actions > pools.allowed(sheet):
            refuse(pools.overreach(play, sheet, actions))
        if NONE in self.defense:
            sheet.defenses = []
        add_defenses(play, sheet, [skill for skill in self.defense if skill != NONE])
        sheet.declared = actions
        play.say(f"{sheet.name} declares {listed([counted(actions, 'action'), *sheet.defenses])}.", sheet)


class Attack(Command):
    """Attack with a weapon. A hit waits for the target's defense, then damage meets Strength and armor."""

    topic = "Fights"
    shows = "odds"

    name: Actor
    target: Annotated[Sheet, Arg("Who is attacked.")]
    weapon: Annotated[str, Arg("The first weapon carried, unless you say.", _weapons)] = ""
    difficulty: Annotated[
        int | None, as_difficulty("To hit: 10, or 20 with a lightsaber, unless you say.")
    ] = None
    defense: Annotated[str, Arg("The target's answer, given by the GM.", ANSWERS, gm=True)] = ""
    also: Annotated[list[Sheet], Arg("Someone else in the blast. Repeat for more.", gm=True)] = []
    actions: Actions = 0
    guard: Annotated[list[str], Arg("Declare a defense as well, for -1D. Repeat for more.", DEFENSES)] = []
    mod: Modifier = 0
    rolled: Rolled = None
    damage: Annotated[int | None, as_total("The damage total from real dice.")] = None
    resist: Annotated[int | None, as_total("The target's resistance total from real dice.", gm=True)] = None
    say: Said = ""

    def run(self, play: D6Play) -> None:
        sheet = self.name
        if self.target is sheet:
            raise Refused(f"{sheet.name} cannot attack themselves; choose another target.")
        refuse(pools.unable(sheet))
        play.move_on(sheet)
        if self.guard:
            need_fight(play)
            add_defenses(play, sheet, self.guard)
        weapon = sheet.kit().get(self.weapon, UNARMED) if self.weapon else first_weapon(sheet)
        aim = pools.act(play, sheet, weapon.skill, self.mod, self.actions).take(self.rolled)
        victims = {victim.id: _alive(victim) for victim in (self.target, *self.also)}
        hit = make_hit(play, sheet, weapon, aim, [Target(who, self.defense) for who in victims])
        if len(victims) > 1 and not hit.blast:
            raise Refused(
                f"Only an explosive catches several targets; attack {self.also[0].name} separately."
            )
        if self.defense not in ("", NONE):
            refuse(hit.objection(play, self.target, self.defense))
        if self.difficulty is not None:
            hit.difficulty = self.difficulty
        hit.damage.take(self.damage)
        hit.targets[0].typed = pools.resistance_pool(play, self.target, hit.type).take(self.resist).typed
        sheet.target = self.target.id
        speak(play, sheet, self.say)
        play.state.rolls.append(hit)


class Defend(Command):
    """Answer the hit that is waiting: Dodge a shot, parry a blow, or take it with none."""

    topic = "Fights"

    name: Actor
    skill: Annotated[
        str, Arg("The declared defense, unless you say.", ANSWERS, positional=True, noun="defense")
    ] = ""
    mod: Modifier = 0
    rolled: Rolled = None

    def run(self, play: D6Play) -> None:
        sheet = self.name
        hit, target = next_hit(play, sheet)
        assert hit.aim
        if hit.stage != DEFENSE and not play.gm:
            raise Refused("The attack roll is not final yet; defend once the attacker has settled it.")
        skill = self.skill or hit.default(play, sheet)
        if skill != NONE:
            refuse(hit.objection(play, sheet, skill, self.mod) or pools.late_defense(play, sheet, skill))
            target.defense = pools.defend(play, sheet, skill, self.mod).take(self.rolled)
        elif self.rolled is not None or self.mod:
            raise Refused("Without a defense there is nothing to roll; name a defense skill.")
        target.answer = skill
        hit.aim.closed = True


class Catch(Command):
    """Add someone to a blast whose damage has not been rolled yet."""

    gm = True
    topic = "Fights"

    name: Annotated[Sheet, Arg("Who is caught in it.")]

    def run(self, play: D6Play) -> None:
        if not (blast := play.state.open_blast()):
            raise Refused("No blast is waiting; use damage for one that has already gone off.")
        if any(target.who == self.name.id for target in blast.targets):
            raise Refused(f"{self.name.name} is already in the blast; choose someone else.")
        blast.targets.append(Target(_alive(self.name).id))
        blast.contested = True
        play.say(f"{self.name.name} is in the blast too.", self.name)


class Damage(Command):
    """Hurt someone with no attack roll: a fall, a fire, a shot from off stage."""

    gm = True
    topic = "Fights"
    shows = "odds"

    name: Annotated[Sheet, Arg("Who is hurt.")]
    code: Annotated[int, Arg("The damage, such as 4D.", read=read_code)]
    type: Annotated[str, Arg("Which armor counts. Physical, unless you say.", DAMAGE_TYPES)] = "physical"
    rolled: Rolled = None
    resist: Annotated[int | None, as_total("The resistance total from real dice.")] = None

    def run(self, play: D6Play) -> None:
        damage = Throw(0, f"{self.type} damage", self.code, wild=pools.wild(play)).take(self.rolled)
        typed = pools.resistance_pool(play, _alive(self.name), self.type).take(self.resist).typed
        target = Target(self.name.id, NONE, typed=typed)
        play.state.rolls.append(Hit(type=self.type, damage=damage, targets=[target], stage=DAMAGE))
