"""Exact chances for totals that have no end.

An exploding d6 is a d5 plus a *run*: six for each six rolled before the first other face. The two are
independent, so any roll is a finite part with some runs added and some subtracted. A run is given by its
die's sides and its steps, which are what each exploding face adds.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm, prod

from holodice.dice.counting import afford, combined
from holodice.refusal import Refused

Run = tuple[int, tuple[int, ...]]
Runs = tuple[Run, ...]


class Case:
    """Weights from `low` up, out of `ways`, with runs that are all added (`sign` 1) or all subtracted (-1).

    Only so many explosions can then lead to a given total, so the runs are unrolled as far as is asked.
    A roll may be split into several `cases`, which share the limit on work.
    """

    __slots__ = ("_cases", "_runs", "_sign", "_start", "_unrolled", "_ways", "_weights")

    def __init__(self, low: int, weights: list[int], ways: int, runs: Runs, sign: int, cases: int) -> None:
        self._start = low if sign > 0 else low + len(weights) - 1
        self._weights = weights[::sign]
        self._ways = ways
        self._runs = runs
        self._sign = sign
        self._cases = cases
        self._unrolled = ([] if runs else list(accumulate(self._weights)), ways)

    def at_most(self, total: int) -> tuple[int, int]:
        """The chance of this case coming up with `total` or less, as a numerator and a denominator."""
        if self._sign > 0:
            return self._nearest(total - self._start + 1)
        above, ways = self._nearest(self._start - total)
        return sum(self._weights) * (ways // self._ways) - above, ways

    def _nearest(self, totals: int) -> tuple[int, int]:
        """The chance of the first `totals` totals, going the way of the runs."""
        if totals <= 0:
            return 0, self._ways
        running, ways = self._unrolled
        if totals > len(running):
            if not self._runs:
                return running[-1], ways
            kinds = set(self._runs)
            bits = sum(totals // steps[0] * sides.bit_length() for sides, steps in kinds)
            work = totals * sum(len(steps) for _, steps in self._runs) * self._cases
            afford(totals, work, self._ways.bit_length() + bits)
            # Going further spares a series of rising questions from starting again each time.
            running, ways = self._unrolled = self._unroll(max(totals, len(running) * 3 // 2))
        return running[totals - 1], ways

    def _unroll(self, length: int) -> tuple[list[int], int]:
        """The running sums of the first `length` weights with the runs added, and the ways in all."""
        # Weights are scaled up first, so that every division below is exact.
        scale = prod(sides ** (length // steps[0]) for sides, steps in set(self._runs))
        stops = scale * prod(sides - len(steps) for sides, steps in self._runs)
        weights = [weight * stops for weight in self._weights[:length]]
        weights += [0] * (length - len(weights))
        for sides, steps in self._runs:
            for total in range(length - steps[0]):
                share = weights[total] // sides
                for step in steps:
                    if total + step < length:
                        weights[total + step] += share
        return list(accumulate(weights)), self._ways * scale * prod(sides for sides, _ in self._runs)


def split(low: int, weights: list[int], added: Runs, subtracted: Runs) -> list[Case]:
    """Split a roll into cases whose runs all go one way."""
    if not (added and subtracted):
        return [Case(low, weights, sum(weights), added + subtracted, -1 if subtracted else 1, 1)]
    cases = []
    outcomes = _races(_sides(added), _sides(subtracted))
    for (ups, downs), leads in outcomes.items():
        common = lcm(*(chance.denominator for chance in leads.values()))
        shifts = [int(leads.get(lead, 0) * common) for lead in range(min(leads), max(leads) + 1)]
        runs = added[:ups] + subtracted[:downs]
        shifted = combined(weights, shifts)
        cases.append(
            Case(low + min(leads), shifted, sum(weights) * common, runs, 1 if ups else -1, len(outcomes))
        )
    return cases


def _sides(runs: Runs) -> list[int]:
    """The die of each run, if all are simple enough to race."""
    if any(steps != (sides,) for sides, steps in runs):
        raise Refused(
            "Exact odds set exploding dice against each other only if they explode on their highest face "
            "alone, and are not multiplied apart; ask about one side at a time."
        )
    return [sides for sides, _ in runs]


def afford_split(totals: int, ups: Runs, downs: Runs) -> None:
    """Refuse a roll that `split` would take long over."""
    added, subtracted = _sides(ups), _sides(downs)
    runs = len(added) + len(subtracted)
    turns = max((up + down) // gcd(up, down) for up in set(added) for down in set(subtracted))
    width = max(added) + max(subtracted)
    alike = len({*added, *subtracted}) == 1  # Then each case has just one lead.
    racing = len(added) * len(subtracted) * turns * (1 if alike else (runs - 2) * width + 1)
    shifting = runs * totals * (1 if alike else (runs - 1) * width)
    unrolling = runs * totals * max(len(added), len(subtracted)) // 2  # It assumes a middling total.
    steps = 50 * racing + shifting + unrolling  # Racing counts for more, because it is done in fractions.
    afford(totals, steps, runs * turns * width.bit_length())


def _races(added: list[int], subtracted: list[int]) -> dict[tuple[int, int], dict[int, Fraction]]:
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
