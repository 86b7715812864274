"""Exact odds of a roll, from the same bands and modifiers that settle it."""

from fractions import Fraction

from holodice import dice
from holodice.systems.stell.game import StellEye
from holodice.systems.stell.outcomes import SIDES
from holodice.systems.stell.rolls import Side, StellRoll, standing_modifiers


def odds(eye: StellEye, roll: StellRoll) -> dict[str, Fraction]:
    result = _total(eye, roll, roll.actor)
    if roll.defender:
        result -= _total(eye, roll, roll.defender)
    chances, better = {}, Fraction(0)
    for lowest, outcome in roll.bands.rows:
        chances[outcome] = result.at_least(lowest) - better
        better += chances[outcome]
    return {roll.bands.worst: 1 - better, **dict(reversed(chances.items()))}


def _total(eye: StellEye, roll: StellRoll, side: Side) -> dice.Distribution:
    """A die that is still face down is unknown, and so is an NPC's modifier to a player."""
    sheet = eye.state.characters[side.who]
    if roll.place and side.die:
        return dice.pool_odds(0, side.total)
    bonus = 0
    if eye.knows(sheet):
        bonus = side.bonus
        if not side.declared:
            bonus += sum(modifier.value for modifier in standing_modifiers(sheet, roll.kind != "check"))
    if side.typed and eye.controls(sheet):
        return dice.pool_odds(0, side.die + bonus)
    return dice.odds(f"d{SIDES}") + bonus
