"""The three outcome tables (S2). Each lists the lowest result that earns an outcome, best first."""

from typing import NamedTuple

SIDES = 100

CRIT_FAIL, FAIL, SUCCESS, CRIT_SUCCESS = "crit fail", "fail", "success", "crit success"
CRIT_DEFENSE, DEFENDED, HIT, CRIT_HIT = "crit defense", "defended", "hit", "crit hit"

CRITS = frozenset({CRIT_FAIL, CRIT_SUCCESS, CRIT_DEFENSE, CRIT_HIT})
WINS = frozenset({SUCCESS, CRIT_SUCCESS, HIT, CRIT_HIT})


class Bands(NamedTuple):
    rows: tuple[tuple[int, str], ...]
    worst: str

    def outcome(self, result: int) -> str:
        for lowest, outcome in self.rows:
            if result >= lowest:
                return outcome
        return self.worst

    @property
    def needed(self) -> int:
        return min(lowest for lowest, outcome in self.rows if outcome in WINS)


MINIONS = Bands(((91, CRIT_SUCCESS), (41, SUCCESS), (10, FAIL)), CRIT_FAIL)
EQUIPMENT = Bands(((90, CRIT_SUCCESS), (50, SUCCESS)), FAIL)
SPREAD = Bands(((75, CRIT_HIT), (1, HIT), (-74, DEFENDED)), CRIT_DEFENSE)  # Attacker minus defender.
