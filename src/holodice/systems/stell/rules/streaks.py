"""Streaks, and the three GM traits that they unlock (S12 to S16)."""

from enum import StrEnum

from holodice.systems.stell.rules.options import StellRules

RESET = 0  # A roll's result in a streak is this, +1 for a success or -1 for a failure.


class GmTrait(StrEnum):
    INCOMPETENT = "incompetent"
    FATES = "fates"
    HUMILITY = "humility"


INCOMPETENT, FATES, HUMILITY = GmTrait


def streak_for(rules: StellRules, trait: GmTrait) -> int:
    """It is on offer on the roll that would bring the streak to this."""
    if trait is HUMILITY:
        return rules.humility_after
    return -rules.fates_after if trait is FATES else -rules.incompetent_after


def trait_at(rules: StellRules, streak: int) -> GmTrait | None:
    if not rules.gm_traits:
        return None
    for trait in (HUMILITY,) if streak > 0 else (INCOMPETENT, FATES):
        if streak_for(rules, trait) == streak:
            return trait
    return None


def reroll_bonus(rules: StellRules, trait: GmTrait) -> int:
    return rules.humility_penalty if trait is HUMILITY else rules.incompetent_bonus


def after(streak: int, *results: int) -> int:
    for result in results:
        streak = streak + result if streak * result > 0 else result
    return streak
