"""Tallies: how many ways there are to roll each total.

A question about one total often needs no list of them all, so some tallies make theirs only when asked.
"""

from itertools import accumulate
from math import comb
from operator import sub

from holodice.dice import counting

FEW_DICE = 12  # With more, looking a total up in the list beats the formula.


class Tally:
    """The totals from `low` to `high`, which come up in `ways` ways in all.

    Each kind of tally gives its weights or its own `at_most`, and the other is worked out from that.
    """

    low: int
    high: int
    ways: int
    _weights: list[int] | None = None
    _running: list[int] | None = None

    def weights(self) -> list[int]:
        """The ways to roll each total, from the lowest up."""
        if self._weights is None:
            self._weights = self._count()
        return self._weights

    def at_most(self, total: int) -> int:
        """The ways to roll `total` or less."""
        if total < self.low:
            return 0
        if total >= self.high:
            return self.ways
        if self._running is None:
            self._running = list(accumulate(self.weights()))
        return self._running[total - self.low]

    def _count(self) -> list[int]:
        running = list(map(self.at_most, range(self.low, self.high + 1)))
        return list(map(sub, running, [0, *running]))


class Listed(Tally):
    """Weights that have been counted already."""

    def __init__(self, low: int, weights: list[int]) -> None:
        self.low = low
        self.high = low + len(weights) - 1
        self.ways = sum(weights)
        self._weights = weights


class FairDice(Tally):
    """The sum of dice of one size, whose faces are in a row and equally likely."""

    def __init__(self, low: int, count: int, sides: int) -> None:
        span = count * (sides - 1)
        if span >= counting.MAX_TOTALS:
            raise counting.too_many_totals()
        self.low = low
        self.high = low + span
        self.ways = sides**count
        self._dice = count
        self._sides = sides

    def at_most(self, total: int) -> int:
        count = self._dice
        if count > FEW_DICE or total >= self.high:
            return super().at_most(total)
        # This is inclusion and exclusion. The first term shares out the pips as if dice had no top face, and
        # the later ones, whose signs alternate, correct for the dice that would go over it.
        pips, sides = total - self.low, self._sides
        ways = over = 0
        while pips >= 0:
            ways = comb(count, over) * comb(pips + count, count) - ways
            over += 1
            pips -= sides
        return abs(ways)

    def _count(self) -> list[int]:
        return counting.summed(self._dice, self._sides)


class Quotient(Tally):
    """Another tally's totals, divided by a positive number and rounded down."""

    def __init__(self, dividend: Tally, divisor: int) -> None:
        self.low = dividend.low // divisor
        self.high = dividend.high // divisor
        self.ways = dividend.ways
        self._dividend = dividend
        self._divisor = divisor

    def at_most(self, total: int) -> int:
        return self._dividend.at_most((total + 1) * self._divisor - 1)


class OneKept(Tally):
    """The highest or the lowest of some fair dice."""

    def __init__(self, low: int, count: int, sides: int, highest: bool) -> None:
        self.low = low
        self.high = low + sides - 1
        self.ways = sides**count
        self._dice = count
        self._highest = highest

    def at_most(self, total: int) -> int:
        if not self.low <= total <= self.high:
            return super().at_most(total)
        if self._highest:
            return int((total - self.low + 1) ** self._dice)
        return int(self.ways - (self.high - total) ** self._dice)
