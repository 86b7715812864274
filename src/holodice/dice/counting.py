"""Counting the ways to roll each total, in whole numbers.

Weights are a list of those counts, from the lowest total up.
"""

from itertools import accumulate
from math import comb
from operator import add, mul, sub

from holodice.refusal import Refused

MAX_TOTALS = 20_000
MAX_STEPS = 10_000_000


def afford(totals: int, steps: int, bits: int) -> None:
    """Refuse, before it starts, work on `totals` weights of `bits` bits that would take long."""
    if totals > MAX_TOTALS:
        raise Refused(f"Exact odds cover at most {MAX_TOTALS:,} different totals; ask about a smaller roll.")
    if steps * (1 + bits / 1000) > MAX_STEPS:  # Arithmetic on long numbers counts for more.
        raise Refused(
            f"Exact odds stop at {MAX_STEPS:,} steps of arithmetic; ask about fewer or smaller dice."
        )


def summed(count: int, sides: int) -> list[int]:
    """The weights of `count` dice, each from three earlier ones.

    They are the coefficients of ((1 - x^sides) / (1 - x))^count, whose derivative gives the recurrence.
    """
    span = count * (sides - 1)
    weights = [0] * sides + [1]
    weight = 1
    for k in range(span // 2):
        weight = (
            (k + count) * weight
            + (k + 1 - sides - count * sides) * weights[k + 1]
            + (span + sides - k) * weights[k]
        ) // (k + 1)
        weights.append(weight)
    half = weights[sides:]
    return half + half[: (span + 1) // 2][::-1]


def mixed(dice: dict[int, int]) -> list[int]:
    """The weights of dice of any sizes, given as {sides: count}."""
    weights: list[int] = []
    for sides in sorted(dice, key=dice.__getitem__, reverse=True) if len(dice) > 1 else dice:
        if weights:
            for _ in range(dice[sides]):
                weights = with_die(weights, sides)
        else:
            weights = summed(dice[sides], sides)  # The quick way can serve one size: the most numerous.
    return weights or [1]


def with_die(weights: list[int], sides: int) -> list[int]:
    """The weights after one more die: each is the sum of a window of the old ones."""
    running = list(accumulate(weights + [0] * (sides - 1)))
    return list(map(sub, running, [0] * sides + running))


def combined(first: list[int], second: list[int]) -> list[int]:
    """The weights of the sum of two independent rolls."""
    short, long = sorted((first, second), key=len)
    padded = [0] * (len(short) - 1) + long
    backward = short[::-1]
    return [sum(map(mul, backward, padded[start : start + len(short)])) for start in range(len(padded))]


def highest(count: int, sides: int, keep: int) -> list[int]:
    """The weights of the highest `keep` of `count` dice.

    Rolls are grouped by the lowest face kept and by how many dice beat it. Those dice are then a plain
    pool of smaller dice, and the rest tie with that face or fall below it.
    """
    weights = [0] * (keep * (sides - 1) + 1)
    dropped = count - keep
    for face in range(1, sides + 1):
        group: list[int] = []
        # Ways for the other dice to show this face or less, no more than `dropped` less.
        rest = face**dropped
        too_low = (face - 1) ** (dropped + 1)
        for above in reversed(range(keep)):
            rest = face * rest - comb(count - above - 1, dropped) * too_low
            better = with_die(group, sides - face) if group and face < sides else []
            group = [comb(count, above) * rest, *better]
        start = keep * (face - 1)
        weights[start : start + len(group)] = map(add, weights[start : start + len(group)], group)
    return weights
