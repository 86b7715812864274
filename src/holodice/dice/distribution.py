"""The exact distribution of a roll."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from math import lcm

from holodice.dice import counting, explosions
from holodice.dice.notation import MAX_DICE, Pool
from holodice.refusal import Refused

NEGLIGIBLE = Fraction(1, 10**12)  # The most that `items` leaves out of an endless distribution.


class Distribution:
    """The chances of each total of some pools of dice and a modifier. Every chance is exact.

    Nothing is counted until the first question, so adding and subtracting distributions is cheap.
    """

    def __init__(self, pools: Sequence[Pool], modifier: int) -> None:
        self._pools = pools
        self._modifier = modifier
        self._plain: dict[int, int] = {}  # A subtracted d6 is a d6 less 7, so the sign only moves `_low`.
        self._kept: list[Pool] = []
        self._added: explosions.Runs = ()
        self._subtracted: explosions.Runs = ()
        self._low = self._high = modifier  # The finite part's range.
        self._dice = self._bits = 0
        for pool in pools:
            self._include(pool)
        self._afford()
        self._counted: list[int] = []
        self._cases: list[explosions.Case] = []

    def exactly(self, total: int) -> Fraction:
        return self.at_most(total) - self.at_most(total - 1)

    def at_least(self, total: int) -> Fraction:
        below, ways = self._at_most(total - 1)
        return Fraction(ways - below, ways)

    def at_most(self, total: int) -> Fraction:
        return Fraction(*self._at_most(total))

    @cached_property
    def mean(self) -> Fraction:
        weights = self._weights()
        mean = Fraction(sum(total * weight for total, weight in enumerate(weights, self._low)), sum(weights))
        for sign, runs in ((1, self._added), (-1, self._subtracted)):
            mean += sum(Fraction(sign * sides, sides - 1) for sides in runs)
        return mean

    def items(self) -> list[tuple[int, Fraction]]:
        """Each possible total and its chance, from the lowest up, short of `left_out` if dice explode."""
        if not (self._added or self._subtracted):
            weights = self._weights()
            ways = sum(weights)
            return [(total, Fraction(weight, ways)) for total, weight in enumerate(weights, self._low)]
        low, high = self._listed
        steps = pairwise(map(self.at_most, range(low - 1, high + 1)))
        return [(total, upto - below) for total, (below, upto) in enumerate(steps, low) if upto != below]

    @property
    def left_out(self) -> Fraction:
        """The chance of a total that `items` does not list: 0, or under a trillionth if dice explode."""
        low, high = self._listed
        return self.at_most(low - 1) + self.at_least(high + 1)

    def __add__(self, other: "Distribution | int") -> "Distribution":
        if isinstance(other, int):
            return Distribution(self._pools, self._modifier + other)
        if isinstance(other, Distribution):
            return Distribution([*self._pools, *other._pools], self._modifier + other._modifier)
        return NotImplemented

    __radd__ = __add__

    def __neg__(self) -> "Distribution":
        pools = [Pool(-p.sign, p.count, p.sides, p.keep, p.highest, p.explodes) for p in self._pools]
        return Distribution(pools, -self._modifier)

    def __sub__(self, other: "Distribution | int") -> "Distribution":
        return self + -other

    def __rsub__(self, other: int) -> "Distribution":
        return -self + other

    def __repr__(self) -> str:
        low = "-inf" if self._subtracted else self._low
        high = "inf" if self._added else self._high
        return f"<Distribution from {low} to {high}>"

    def _include(self, pool: Pool) -> None:
        sides = pool.sides
        if pool.explodes:
            if pool.sign > 0:
                self._added += (sides,) * pool.count
            else:
                self._subtracted += (sides,) * pool.count
            sides -= 1
        if pool.keep < pool.count:
            self._kept.append(pool)
        else:
            self._plain[sides] = self._plain.get(sides, 0) + pool.count
        self._low += pool.keep if pool.sign > 0 else -pool.keep * sides
        self._high += pool.keep * sides if pool.sign > 0 else -pool.keep
        self._dice += pool.count
        self._bits += pool.count * sides.bit_length()

    def _afford(self) -> None:
        """Estimate the work of counting, and refuse now if it is too much."""
        if self._dice > 2 * MAX_DICE:  # Any roll can be set against any other.
            raise Refused(f"Exact odds cover at most {2 * MAX_DICE:,} dice in all; ask about fewer.")
        totals = steps = self._high - self._low + 1
        if len(self._plain) > 1:
            steps += totals * (sum(self._plain.values()) - max(self._plain.values()))
        for pool in self._kept:
            size = pool.keep * pool.sides
            steps += size * (size // 4 + 50 + max(totals - size, 0))
        counting.afford(totals, steps, self._bits)
        if self._added and self._subtracted:
            explosions.afford_split(totals, self._added, self._subtracted)

    def _weights(self) -> list[int]:
        """The finite part: everything but the runs of exploding dice."""
        if self._counted:
            return self._counted
        weights = counting.mixed(self._plain)
        for pool in self._kept:
            kept = counting.highest(pool.count, pool.sides, pool.keep)
            # Keeping the lowest dice mirrors the weights, and so does subtracting them.
            weights = counting.combined(weights, kept if pool.highest == (pool.sign > 0) else kept[::-1])
        self._counted = weights
        return weights

    def _at_most(self, total: int) -> tuple[int, int]:
        """A numerator and a denominator: a Fraction takes as long to build as a small pool does to count."""
        if not self._cases:
            self._cases = explosions.split(self._low, self._weights(), self._added, self._subtracted)
        if len(self._cases) == 1:
            return self._cases[0].at_most(total)
        chances = [case.at_most(total) for case in self._cases]
        common = lcm(*(ways for _, ways in chances))
        return sum(count * (common // ways) for count, ways in chances), common

    @cached_property
    def _listed(self) -> tuple[int, int]:
        """The lowest and highest totals that `items` goes through."""
        low, high = self._low, self._high
        while self._subtracted and self.at_most(low - 1) >= NEGLIGIBLE / 2:
            low -= max(self._subtracted)
        while self._added and self.at_least(high + 1) >= NEGLIGIBLE / 2:
            high += max(self._added)
        return low, high


@lru_cache(maxsize=512)
def pool_odds(dice: int, bonus: int = 0, wild: bool = False) -> Distribution:
    """A pool of six-sided dice plus `bonus`. With `wild`, one of its dice, if it has any, explodes."""
    if dice < 0:
        raise Refused(f"A pool cannot have {dice} dice; use 0 or more.")
    if wild and dice:
        return Distribution([Pool(1, 1, 6, 1, explodes=True), Pool(1, dice - 1, 6, dice - 1)], bonus)
    return Distribution([Pool(1, dice, 6, dice)], bonus)
