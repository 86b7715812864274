"""Force Points, the dark side, and what a character must have to try a power (F1, F2, F6 to F8)."""

from typing import TYPE_CHECKING

from holodice.engine.language.words import listed
from holodice.engine.state.effects import ACTION, ATTACK, CHECK, DEFENSE, LUCK, RECOVERY, RESISTANCE, Effect
from holodice.refusal import Refused
from holodice.systems.d6.rules import pools
from holodice.systems.d6.rules.catalog import FORCE_SKILLS
from holodice.systems.d6.rules.codes import DIE
from holodice.systems.d6.rules.outcomes import Outcome
from holodice.systems.d6.rules.powers import Power
from holodice.systems.d6.rules.rolls import SingleRoll
from holodice.systems.d6.rules.sheet import BARRED, FORCE_POINT, KNOCKED_OUT, Sheet
from holodice.systems.d6.rules.throws import Throw
from holodice.systems.d6.wording.force import DarkSideWords

if TYPE_CHECKING:
    from holodice.systems.d6.rules.game import D6Play, Game

MOST_POINTS_INSENSITIVE = 5
FIRST_DIE_COST = 10


def room_for_powers(sheet: Sheet) -> int:
    """How many more the character may learn: one for each pip in the three skills."""
    return sum(map(sheet.code, FORCE_SKILLS)) - len(sheet.powers)


def lacking(sheet: Sheet, power: Power) -> list[str]:
    return [skill for skill in power.rolls if sheet.code(skill) < DIE]


def need_skills(sheet: Sheet, power: Power) -> None:
    if skills := lacking(sheet, power):
        raise Refused(
            f"{power.name} needs {listed(skills)}, which {sheet.name} lacks; gain a die in that first."
        )


def need_trained(sheet: Sheet, skill: str) -> None:
    """No bonus lets a Force skill be rolled from 0D (F1)."""
    if skill in FORCE_SKILLS and sheet.code(skill) < DIE:
        raise Refused(f"{sheet.name} has no die in {skill}, so cannot roll it; gain one first.")


def need_ready(state: "Game", sheet: Sheet, power: Power) -> None:
    """Refuse unless the character could try this power now."""
    need_skills(sheet, power)
    if not power.by_wound or sheet.dead or sheet.effect(KNOCKED_OUT):
        pools.need_able(sheet, DEFENSE if power.answers_a_hit else ACTION)
    else:
        sheet.need_unhindered(ACTION)
    if power.costs_point and not sheet.fp:
        raise Refused(f"{power.name} costs a Force Point, and {sheet.name} has none; try something else.")
    for effect in sheet.effects:
        if effect.kind == BARRED and effect.label == power.name:
            when = "can be tried once a day" if power.once == "day" else "has failed in this fight"
            raise Refused(f"{power.name} {when}; {sheet.name} must try something else.")
    if power.up and sheet.keeps_up(power.name):
        raise Refused(f"{sheet.name} already has {power.name} up; drop it with clear.")


def give_up_point(sheet: Sheet, what: str) -> None:
    """The GM says what becomes of it when the adventure closes (F7)."""
    sheet.book("fp", -1, what)
    sheet.fp_spent += 1


def call_on_the_force(state: "Game", sheet: Sheet) -> None:
    give_up_point(sheet, "Spent")
    if state.round:
        sheet.affect(Effect(FORCE_POINT, rounds=1))
    else:
        sheet.affect(Effect(FORCE_POINT, on=[ATTACK, DEFENSE, CHECK, RESISTANCE, RECOVERY], rolls=1))


def regain_points(sheet: Sheet, points: int, what: str) -> int:
    """Returns how many the character can hold of them."""
    if not sheet.sensitive:
        points = max(min(points, MOST_POINTS_INSENSITIVE - sheet.fp), 0)
    if points:
        sheet.book("fp", points, what)
    return points


class DarkSideRoll(SingleRoll, kw_only=True, tag="dark side"):
    words = DarkSideWords()

    points: int

    def outcome(self, throw: Throw, total: int) -> Outcome:
        return Outcome.TURNS if total < self.points else Outcome.HOLDS

    def applies(self, sheet: Sheet) -> bool:
        return not sheet.dead

    def take_effect(self, play: "D6Play", sheet: Sheet) -> None:
        if self.outcome(self.throw, self.throw.total) is Outcome.TURNS and not sheet.turned:
            sheet.turned = True
            play.whisper(f"{sheet.name} has turned to the dark side. What follows is for you to decide.")


def darken(play: "D6Play", sheet: Sheet, why: str) -> DarkSideRoll:
    """Gain a Dark Side Point. The roll that it calls for has yet to be thrown."""
    sheet.book("dsp", 1, why)
    throw = Throw(sheet.id, LUCK, "dark side die", DIE)
    return DarkSideRoll(rules=play.state.rules, throw=throw, points=sheet.dsp)
