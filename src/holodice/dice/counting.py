"""Counting the ways to roll each total, in whole numbers.

Weights are a list of those counts, from the lowest total up.
"""

import sys
from array import array
from itertools import accumulate
from math import comb
from operator import add, mul, sub

from holodice.refusal import Refused

MAX_TOTALS = 20_000
MAX_STEPS = 10_000_000

_ARRAY_TYPES = "BHIIQQQQ"  # The smallest type that holds a number of 1 to 8 bytes.


def afford(totals: int, steps: int, bits: int) -> None:
    """Refuse, before it starts, work on `totals` weights of `bits` bits that would take long."""
    if totals > MAX_TOTALS:
        raise too_many_totals()
    if steps * (1 + bits / 1000) > MAX_STEPS:  # Arithmetic on long numbers counts for more.
        raise Refused(
            f"Exact odds stop at {MAX_STEPS:,} steps of arithmetic; ask about fewer or smaller dice."
        )


def too_many_totals() -> Refused:
    return Refused(f"Exact odds cover at most {MAX_TOTALS:,} different totals; ask about a smaller roll.")


def summed(count: int, sides: int) -> list[int]:
    """The weights of `count` dice, each from three earlier ones.

    They are the coefficients of ((1 - x^sides) / (1 - x))^count, whose derivative gives the recurrence.
    """
    span = count * (sides - 1)
    if count == 1:
        return [1] * sides
    weights = [0] * sides + [1]
    weight, rising, falling = 1, sides + count * sides - 1, span + sides
    for k in range(span // 2):
        weight = ((k + count) * weight + (k - rising) * weights[k + 1] + (falling - k) * weights[k]) // (
            k + 1
        )
        weights.append(weight)
    return weights[sides:] + weights[sides + (span - 1) // 2 : sides - 1 : -1]


def mixed(dice: dict[int, int]) -> list[int]:
    """The weights of dice of any sizes, given as {sides: count}."""
    if not dice:
        return [1]
    most = max(dice, key=dice.__getitem__)  # The quick way can serve only one size.
    weights = summed(dice[most], most)
    for sides, count in dice.items():
        if sides != most:
            for _ in range(count):
                weights = with_die(weights, sides)
    return weights


def with_die(weights: list[int], sides: int) -> list[int]:
    """The weights after one more die: each is the sum of a window of the old ones."""
    running = list(accumulate(weights + [0] * (sides - 1)))
    return list(map(sub, running, [0] * sides + running))


def combined(first: list[int], second: list[int]) -> list[int]:
    """The weights of the sum of two independent rolls."""
    short, long = (first, second) if len(first) <= len(second) else (second, first)
    if short == [1]:
        return long
    size = _digit_size(sum(short) * sum(long))
    if size <= len(_ARRAY_TYPES):
        return _digits(_number(short, size) * _number(long, size), size, len(short) + len(long) - 1)
    # Longer digits would be mostly padding, where one roll is much the smaller.
    padded = [0] * (len(short) - 1) + long
    backward = short[::-1]
    return [sum(map(mul, backward, padded[start : start + len(short)])) for start in range(len(padded))]


def repeated(die: list[int], count: int) -> list[int]:
    """The weights of `count` dice that each have the weights `die`."""
    if count == 1:
        return die
    size = _digit_size(sum(die) ** count)
    return _digits(_number(die, size) ** count, size, count * (len(die) - 1) + 1)


def _digit_size(ways: int) -> int:
    """How many bytes hold any weight of a roll that has so many ways in all."""
    return ways.bit_length() // 8 + 1


def _number(weights: list[int], size: int) -> int:
    """Weights side by side, as the digits of one long number. Multiplying such numbers adds their rolls."""
    if size <= len(_ARRAY_TYPES):
        return int.from_bytes(array(_ARRAY_TYPES[size - 1], weights), sys.byteorder)
    return int.from_bytes(b"".join([weight.to_bytes(size) for weight in weights]))


def _digits(number: int, size: int, length: int) -> list[int]:
    """The `length` weights that are side by side in a long number."""
    if size <= len(_ARRAY_TYPES):
        weights = array(_ARRAY_TYPES[size - 1])
        weights.frombytes(number.to_bytes(weights.itemsize * length, sys.byteorder))
        return weights.tolist()
    digits = number.to_bytes(size * length)
    return [int.from_bytes(digits[start : start + size]) for start in range(0, len(digits), size)]


def highest(count: int, die: list[int], keep: int) -> list[int]:
    """The weights of the highest `keep` of `count` dice that each have the weights `die`.

    Rolls are grouped by the lowest face kept and by how many dice beat it. Those dice are then a pool of
    smaller dice, and the rest tie with that face or fall below it.
    """
    if keep == 1:
        upto = [ways**count for ways in accumulate(die)]
        return list(map(sub, upto, [0, *upto]))
    sides, fair = len(die), set(die) == {1}
    weights = [0] * (keep * (sides - 1) + 1)
    dropped = count - keep
    choices = [(comb(count - above - 1, dropped), comb(count, above)) for above in reversed(range(keep))]
    for face, reached in enumerate(accumulate(die), 1):
        group: list[int] = []
        # Ways for the other dice to show this face or less, no more than `dropped` less.
        tied = die[face - 1]
        rest = reached**dropped
        too_low = (reached - tied) ** (dropped + 1)
        for lows, highs in choices:
            rest = reached * rest - lows * too_low
            too_low *= tied
            if group and face < sides:
                group = [
                    highs * rest,
                    *(with_die(group, sides - face) if fair else combined(group, die[face:])),
                ]
            else:
                group = [highs * rest]
        start = keep * (face - 1)
        weights[start : start + len(group)] = map(add, weights[start : start + len(group)], group)
    return weights


def spread(weights: list[int], factor: int) -> list[int]:
    """The weights after each total is multiplied by `factor`, which is not 0."""
    wide = [0] * ((len(weights) - 1) * abs(factor) + 1)
    wide[::factor] = weights
    return wide
