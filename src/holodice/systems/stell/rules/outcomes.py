"""What a roll can come to, and the bands that it is read on (S2)."""

from bisect import bisect
from enum import StrEnum
from fractions import Fraction

from msgspec import Struct

from holodice.dice import Distribution
from holodice.engine.state.rolls import Odds


class Outcome(StrEnum):
    CRIT_FAIL = "crit fail"
    FAIL = "fail"
    SUCCESS = "success"
    CRIT_SUCCESS = "crit success"
    CRIT_DEFENSE = "crit defense"
    DEFENDED = "defended"
    HIT = "hit"
    CRIT_HIT = "crit hit"


CRITS = frozenset({Outcome.CRIT_FAIL, Outcome.CRIT_SUCCESS, Outcome.CRIT_DEFENSE, Outcome.CRIT_HIT})
WINS = frozenset({Outcome.SUCCESS, Outcome.CRIT_SUCCESS, Outcome.HIT, Outcome.CRIT_HIT})


class Bands(Struct, frozen=True):
    outcomes: tuple[Outcome, ...]  # The worst first.
    lines: tuple[int, ...] = ()  # The lowest result that earns each one after that.

    def outcome(self, result: int) -> Outcome:
        return self.outcomes[bisect(self.lines, result)]

    @property
    def worst(self) -> Outcome:
        return self.outcomes[0]

    @property
    def rows(self) -> list[tuple[int, Outcome]]:
        """Each line with its outcome, the best first."""
        return list(zip(self.lines, self.outcomes[1:], strict=True))[::-1]

    def odds(self, results: Distribution) -> Odds:
        reached = [Fraction(1), *map(results.at_least, self.lines), Fraction(0)]
        return {outcome: reached[at] - reached[at + 1] for at, outcome in enumerate(self.outcomes)}

    def needing(self, line: int) -> "Bands":
        """With the line of success moved. A crit success must meet it too (T7)."""
        bounds = {Outcome.CRIT_SUCCESS: max, Outcome.FAIL: min}
        lines = (bounds[each](lowest, line) if each in bounds else line for lowest, each in self.rows)
        return Bands(self.outcomes, tuple(sorted(lines)))

    @property
    def needed(self) -> int:
        return min(lowest for lowest, outcome in self.rows if outcome in WINS)


CONTEST_BANDS = Bands((Outcome.FAIL, Outcome.SUCCESS), (1,))  # A tie goes to the responder.
LOST_BANDS = Bands((Outcome.FAIL,))  # A defense against the mob that cannot be made.
