"""Streaks, and the three GM traits that they unlock (S12 to S16)."""

from collections.abc import Iterable
from typing import NamedTuple

RESET = 0  # Beside +1 for a success and -1 for a failure.
AUTOMATIC = 110


class GmTrait(NamedTuple):
    title: str
    streak: int  # It is on offer on the roll that would bring the streak to this.
    bonus: int | None  # On a re-roll. None for the automatic roll.
    label: str


INCOMPETENT, FATES, HUMILITY = "incompetent", "fates", "humility"
GM_TRAITS = {
    INCOMPETENT: GmTrait("I can't be this incompetent", -4, 20, "re-roll at +20"),
    FATES: GmTrait("The fates finally smile upon me", -6, None, f"take an automatic {AUTOMATIC}"),
    HUMILITY: GmTrait("Time for some humility", 5, -40, "force a re-roll at -40"),
}
BY_STREAK = {trait.streak: name for name, trait in GM_TRAITS.items()}
ONE_SHORT = frozenset(streak - 1 if streak > 0 else streak + 1 for streak in BY_STREAK)


def after(streak: int, results: Iterable[int]) -> int:
    for result in results:
        streak = streak + result if streak * result > 0 else result
    return streak


def describe(streak: int) -> str:
    if not streak:
        return "no streak"
    one, many = ("success", "successes") if streak > 0 else ("failure", "failures")
    return f"1 {one}" if abs(streak) == 1 else f"{abs(streak)} {many} in a row"
