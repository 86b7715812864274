"""The exact distribution of a roll."""

from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from math import gcd, lcm

from holodice.dice import explosions, weighing
from holodice.dice.arithmetic import Terms, scaled
from holodice.dice.notation import MAX_DICE
from holodice.dice.pools import Pool
from holodice.dice.sums import read_pool
from holodice.refusal import Refused

MOST_DICE = 2 * MAX_DICE  # Any roll can be set against any other.
NEGLIGIBLE = Fraction(1, 10**12)  # The most that `items` leaves out of an endless distribution.


class Distribution:
    """The chances of each total of some terms and a modifier. Every chance is exact.

    A total is the modifier and some number of strides, so `2d6*1000` is no more work than `2d6`. That number
    comes from a tally, plus and minus the runs of any exploding dice (see `explosions`).
    """

    _cases: list[explosions.Case] | None = None

    def __init__(self, terms: Terms, modifier: int) -> None:
        self._terms = terms
        self._modifier = modifier
        self._added: explosions.Runs = ()
        self._subtracted: explosions.Runs = ()
        # Most questions are about one term, which needs no combining.
        if len(terms) == 1 and terms[0][0] > 0:
            self._stride, term = terms[0]
            if isinstance(term, Pool):
                self._tally = weighing.of_pool(term)
                if term.explodes:
                    self._add_runs(1, term)
            else:
                self._tally = weighing.of_product(term)
        else:
            self._combine(terms)

    def exactly(self, total: int) -> Fraction:
        return self.at_most(total) - self.at_most(total - 1)

    def at_least(self, total: int) -> Fraction:
        below, ways = self._at_most(total - 1)
        return Fraction(ways - below, ways)

    def at_most(self, total: int) -> Fraction:
        return Fraction(*self._at_most(total))

    @cached_property
    def mean(self) -> Fraction:
        tally = self._tally
        mean = Fraction(
            sum(total * ways for total, ways in enumerate(tally.weights(), tally.low)), tally.ways
        )
        for sign, runs in ((1, self._added), (-1, self._subtracted)):
            mean += sum(Fraction(sign * sum(steps), sides - len(steps)) for sides, steps in runs)
        return self._modifier + self._stride * mean

    def items(self) -> list[tuple[int, Fraction]]:
        """Each possible total and its chance, from the lowest up, short of `left_out` if dice explode."""
        low, high = self._listed
        totals = range(low, high + 1, self._stride)
        if not (self._added or self._subtracted):
            weights, ways = self._tally.weights(), self._tally.ways
            return [(total, Fraction(n, ways)) for total, n in zip(totals, weights, strict=True) if n]
        steps = zip(totals, pairwise(map(self.at_most, [low - 1, *totals])), strict=True)
        return [(total, upto - below) for total, (below, upto) in steps if upto != below]

    @property
    def left_out(self) -> Fraction:
        """The chance of a total that `items` does not list: 0, or under a trillionth if dice explode."""
        low, high = self._listed
        return self.at_most(low - 1) + self.at_least(high + 1)

    def __add__(self, other: "Distribution | int") -> "Distribution":
        if isinstance(other, int):
            return Distribution(self._terms, self._modifier + other)
        if isinstance(other, Distribution):
            return Distribution(self._terms + other._terms, self._modifier + other._modifier)
        return NotImplemented

    __radd__ = __add__

    def __neg__(self) -> "Distribution":
        return Distribution(*scaled((self._terms, self._modifier), -1))

    def __sub__(self, other: "Distribution | int") -> "Distribution":
        if not isinstance(other, Distribution):
            return self + -other
        terms, modifier = scaled((other._terms, other._modifier), -1)
        return Distribution(self._terms + terms, self._modifier + modifier)

    def __rsub__(self, other: int) -> "Distribution":
        return -self + other

    def __repr__(self) -> str:
        low, high = self._finite_range()
        return (
            f"<Distribution from {'-inf' if self._subtracted else low} to {'inf' if self._added else high}>"
        )

    def _combine(self, terms: Terms) -> None:
        stride = dice = 0
        for factor, term in terms:
            stride = gcd(stride, factor)
            dice += term.count if isinstance(term, Pool) else 1
        if dice > MOST_DICE:
            raise _too_many()
        if stride > 1:
            terms = tuple((factor // stride, term) for factor, term in terms)
        self._stride = stride or 1
        self._tally = weighing.of_sum(terms, 0)
        for factor, term in terms:
            if factor and isinstance(term, Pool) and term.explodes:
                self._add_runs(factor, term)
        if self._added and self._subtracted:
            explosions.afford_split(len(self._tally.weights()), self._added, self._subtracted)

    def _add_runs(self, factor: int, pool: Pool) -> None:
        if pool.once:  # Its totals have an end, so they are all in the tally.
            return
        runs = ((pool.sides, tuple(abs(factor) * face for face in sorted(pool.again))),) * pool.count
        if factor > 0:
            self._added += runs
        else:
            self._subtracted += runs

    def _at_most(self, total: int) -> tuple[int, int]:
        """The chance as a numerator and a denominator, which are much quicker to make than a Fraction."""
        strides = (total - self._modifier) // self._stride
        if not (self._added or self._subtracted):
            return self._tally.at_most(strides), self._tally.ways
        if not self._cases:
            self._cases = explosions.split(
                self._tally.low, self._tally.weights(), self._added, self._subtracted
            )
        if len(self._cases) == 1:
            return self._cases[0].at_most(strides)
        chances = [case.at_most(strides) for case in self._cases]
        common = lcm(*(ways for _, ways in chances))
        return sum(count * (common // ways) for count, ways in chances), common

    def _finite_range(self) -> tuple[int, int]:
        return (
            self._modifier + self._stride * self._tally.low,
            self._modifier + self._stride * self._tally.high,
        )

    @cached_property
    def _listed(self) -> tuple[int, int]:
        """The lowest and highest totals that `items` goes through."""
        low, high = self._finite_range()
        while self._subtracted and self.at_most(low - 1) >= NEGLIGIBLE / 2:
            low -= self._stride * max(steps[-1] for _, steps in self._subtracted)
        while self._added and self.at_least(high + 1) >= NEGLIGIBLE / 2:
            high += self._stride * max(steps[-1] for _, steps in self._added)
        return low, high


@lru_cache(maxsize=512)
def pool_odds(dice: int, bonus: int = 0, wild: bool = False) -> Distribution:
    """A pool of six-sided dice plus `bonus`. With `wild`, one of its dice, if it has any, explodes."""
    if dice < 0:
        raise Refused(f"A pool cannot have {dice} dice; use 0 or more.")
    if dice > MOST_DICE:
        raise _too_many()
    if wild and dice:
        return Distribution(((1, read_pool("1", "6", "!")), (1, Pool(dice - 1, 6))), bonus)
    return Distribution(((1, Pool(dice, 6)),), bonus)


def _too_many() -> Refused:
    return Refused(f"Exact odds cover at most {MOST_DICE:,} dice in all; ask about fewer.")
