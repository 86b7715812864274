"""Exact chances for totals that have no end.

An exploding d6 is a d5 plus a *run*: six for each six rolled before the first other face. The two are
independent, so any roll is a finite part with some runs added and some subtracted. A run is named by its
die's sides.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm, prod

from holodice.dice.counting import MAX_TOTALS, afford, combined

Runs = tuple[int, ...]


class Case:
    """Weights from `low` up, out of `ways`, with runs that are all added (`sign` 1) or all subtracted (-1).

    Only so many explosions can then lead to a given total, so the runs are unrolled as far as is asked.
    A roll may be split into several `cases`, which share the limit on work.
    """

    def __init__(self, low: int, weights: list[int], ways: int, runs: Runs, sign: int, cases: int) -> None:
        self._start = low if sign > 0 else low + len(weights) - 1
        self._weights = weights[::sign]
        self._ways = ways
        self._runs = runs
        self._sign = sign
        self._cases = cases
        self._unrolled = ([] if runs else list(accumulate(self._weights)), ways)

    def at_most(self, total: int) -> Fraction:
        """The chance of this case coming up, with `total` or less."""
        if self._sign > 0:
            return self._within(total - self._start)
        return Fraction(sum(self._weights), self._ways) - self._within(self._start - total - 1)

    def _within(self, distance: int) -> Fraction:
        running, ways = self._unrolled
        if distance < 0:
            return Fraction(0)
        if not self._runs:
            distance = min(distance, len(running) - 1)
        elif distance >= len(running):
            # Doubling spares a series of rising questions from starting again each time.
            length = max(distance + 1, min(2 * len(running), MAX_TOTALS))
            running, ways = self._unrolled = self._unroll(length)
        return Fraction(running[distance], ways)

    def _unroll(self, length: int) -> tuple[list[int], int]:
        depths = {sides: length // sides for sides in self._runs}
        bits = self._ways.bit_length() + sum(sides.bit_length() * depth for sides, depth in depths.items())
        afford(length, length * len(self._runs) * self._cases, bits)
        scale = prod(sides**depth for sides, depth in depths.items())  # Makes each division below exact.
        stops = scale * prod(sides - 1 for sides in self._runs)
        weights = [weight * stops for weight in self._weights[:length]]
        weights += [0] * (length - len(weights))
        for sides in self._runs:
            for total in range(sides, length):
                weights[total] += weights[total - sides] // sides
        return list(accumulate(weights)), self._ways * scale * prod(self._runs)


def split(low: int, weights: list[int], added: Runs, subtracted: Runs) -> list[Case]:
    """Split a roll into cases whose runs all go one way."""
    if not (added and subtracted):
        return [Case(low, weights, sum(weights), added + subtracted, -1 if subtracted else 1, 1)]
    cases = []
    outcomes = _races(added, subtracted)
    for (ups, downs), leads in outcomes.items():
        common = lcm(*(chance.denominator for chance in leads.values()))
        shifts = [int(leads.get(lead, 0) * common) for lead in range(min(leads), max(leads) + 1)]
        runs = added[:ups] + subtracted[:downs]
        shifted = combined(weights, shifts)
        cases.append(
            Case(low + min(leads), shifted, sum(weights) * common, runs, 1 if ups else -1, len(outcomes))
        )
    return cases


def afford_split(totals: int, added: Runs, subtracted: Runs) -> None:
    """Refuse a roll that `split` would take long over."""
    runs = len(added) + len(subtracted)
    turns = max((up + down) // gcd(up, down) for up in set(added) for down in set(subtracted))
    width = max(added) + max(subtracted)
    alike = len({*added, *subtracted}) == 1  # Then each case has just one lead.
    racing = len(added) * len(subtracted) * turns * (1 if alike else (runs - 2) * width + 1)
    shifting = runs * totals * (1 if alike else (runs - 1) * width)
    afford(totals, 50 * racing + shifting, runs * turns * width.bit_length())  # Fractions are slow.


def _races(added: Runs, subtracted: Runs) -> dict[tuple[int, int], dict[int, Fraction]]:
    """Race added runs against subtracted ones until one side has none left.

    Dice have no memory, so the run that outlasts another is as good as new. The answer gives, for each
    count of added and subtracted runs left, the chance of each lead built up so far.
    """
    left: dict[tuple[int, int], dict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    left[len(added), len(subtracted)][0] = Fraction(1)
    for ups in range(len(added), 0, -1):
        for downs in range(len(subtracted), 0, -1):
            leads = left.pop((ups, downs))
            for gain, chance in _race(added[ups - 1], subtracted[downs - 1]).items():
                following = left[(ups, downs - 1) if gain > 0 else (ups - 1, downs)]
                for lead, so_far in leads.items():
                    following[lead + gain] += so_far * chance
    return left


def _race(up: int, down: int) -> dict[int, Fraction]:
    """The chance of each lead when one of two runs stops.

    The subtracted run rolls while the lead is positive and the added one otherwise, so the lead tells which
    stopped. If neither does, the lead comes back to zero and the race repeats.
    """
    stops = {}
    lead, ways = 0, 1
    while lead not in stops:
        sides = down if lead > 0 else up
        ways *= sides
        stops[lead] = (sides - 1, ways)
        lead += -down if lead > 0 else up
    return {lead: Fraction(faces * (ways // so_far), ways - 1) for lead, (faces, so_far) in stops.items()}
