"""Which defense answers which attack (D12, F9, V3)."""

from operator import attrgetter

from holodice.engine.language.words import listed
from holodice.refusal import Refused
from holodice.systems.d6.rules.catalog import LIGHT_SABER
from holodice.systems.d6.rules.sheet import SABER, Sheet

DODGE, BRAWLING_PARRY, MELEE_PARRY, NONE = "Dodge", "Brawling parry", "Melee parry", "none"
EVADE = "Evade"  # A vehicle's only defense, which its pilot makes.
DEFENSES = (DODGE, MELEE_PARRY, BRAWLING_PARRY, LIGHT_SABER, EVADE)

# The defenses against each reach, with what each adds to the total that it must meet.
ANSWERS = {
    "ranged": {DODGE: 0, LIGHT_SABER: 0, EVADE: 0},
    "armed": {MELEE_PARRY: 0, LIGHT_SABER: 0, BRAWLING_PARRY: 10, EVADE: 0},
    "unarmed": {BRAWLING_PARRY: 0, LIGHT_SABER: 0, EVADE: 0},
}
_SKILL = attrgetter("skill")


def equipped_for(sheet: Sheet, defense: str) -> bool:
    if sheet.craft or defense == EVADE:
        return sheet.craft is not None and defense == EVADE
    if defense == LIGHT_SABER:
        return LIGHT_SABER in map(_SKILL, sheet.gear)
    return defense != MELEE_PARRY or any(item.is_melee for item in sheet.gear)


def can_answer(sheet: Sheet, defense: str, reach: str, blast: bool) -> bool:
    """Have they the means for it? A blade stops a shot only with Lightsaber combat up."""
    if defense == LIGHT_SABER and reach == "ranged" and (blast or not sheet.granted(SABER)):
        return False
    return defense in ANSWERS[reach] and equipped_for(sheet, defense)


def answers(sheet: Sheet, reach: str, blast: bool) -> list[str]:
    return [each for each in ANSWERS[reach] if can_answer(sheet, each, reach, blast)]


def need_answer(sheet: Sheet, skill: str, reach: str, blast: bool) -> None:
    if not can_answer(sheet, skill, reach, blast):
        cause = f"{skill} does not answer this attack"
        if sheet.craft or skill == EVADE:
            cause = "A vehicle can only evade" if sheet.craft else "Only a vehicle evades"
        elif skill in ANSWERS[reach] and not equipped_for(sheet, skill):
            cause = (
                f"{sheet.name} has no {'lightsaber' if skill == LIGHT_SABER else 'melee weapon'} to parry"
                " with"
            )
        elif skill in ANSWERS[reach] and not blast:
            cause += " unless Lightsaber combat is up"
        raise Refused(f"{cause}; use {listed([*answers(sheet, reach, blast), NONE], 'or')}.")
