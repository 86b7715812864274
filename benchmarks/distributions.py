"""Exact odds from a cold start, beside icepool and dyce.

Each tool goes from nothing to one exact fraction, and the three fractions must agree. Holodice also parses
its notation. Every cache is emptied before every timing.
"""

import functools
import gc
from fractions import Fraction

import icepool
from dyce import H, P
from icepool import d
from icepool.evaluator.multiset_evaluator_base import MultisetEvaluatorBase

from benchmarks.measure import Job, Row, compare, report
from holodice import odds


def icepool_at_least(die: icepool.Die, total: int) -> Fraction:
    return die.probability(">=", total)


def dyce_at_least(histogram: H, total: int) -> Fraction:
    return Fraction(sum(ways for outcome, ways in histogram.items() if outcome >= total), histogram.total)


# The question, its threshold, and the distribution in Holodice, icepool and dyce.
QUESTIONS = [
    ("3D", 10, lambda: odds("3D"), lambda: 3 @ d(6), lambda: 3 @ H(6)),
    ("5D+2", 20, lambda: odds("5D+2"), lambda: 5 @ d(6) + 2, lambda: 5 @ H(6) + 2),
    ("12D", 45, lambda: odds("12D"), lambda: 12 @ d(6), lambda: 12 @ H(6)),
    (
        "4d6kh3",
        15,
        lambda: odds("4d6kh3"),
        lambda: d(6).highest(4, 3),
        lambda: (4 @ P(6)).at(slice(-3, None)),
    ),
    (
        "6D+1 against 4D+2",
        1,
        lambda: odds("6D+1") - odds("4D+2"),
        lambda: (6 @ d(6) + 1) - (4 @ d(6) + 2),
        lambda: (6 @ H(6) + 1) - (4 @ H(6) + 2),
    ),
    (
        "d100+10 against d100",
        1,
        lambda: odds("d100+10") - odds("d100"),
        lambda: d(100) + 10 - d(100),
        lambda: H(100) + 10 - H(100),
    ),
    (
        "2d20kh1+5",
        15,
        lambda: odds("2d20kh1+5"),
        lambda: d(20).highest(2) + 5,
        lambda: (2 @ P(20)).at(-1) + 5,
    ),
    (
        "4d6rr1",
        15,
        lambda: odds("4d6rr1"),
        lambda: 4 @ d(6).reroll([1], depth="inf"),
        lambda: 4 @ H(range(2, 7)),
    ),
    ("(2d6+3)*2", 20, lambda: odds("(2d6+3)*2"), lambda: (2 @ d(6) + 3) * 2, lambda: (2 @ H(6) + 3) * 2),
    ("3d6//2", 5, lambda: odds("3d6//2"), lambda: (3 @ d(6)) // 2, lambda: (3 @ H(6)) // 2),
    ("d20", 11, lambda: odds("d20"), lambda: d(20), lambda: H(20)),
    ("d6*d6", 12, lambda: odds("d6*d6"), lambda: d(6) * d(6), lambda: H(6) * H(6)),
    (
        "1d20mi10",
        15,
        lambda: odds("1d20mi10"),
        lambda: d(20).clip(10),
        lambda: H(20).apply(lambda face: max(face, 10)),
    ),
    ("100D", 360, lambda: odds("100D"), lambda: 100 @ d(6), lambda: 100 @ H(6)),
    (
        "100D against 100D",
        1,
        lambda: odds("100D") - odds("100D"),
        lambda: 100 @ d(6) - 100 @ d(6),
        lambda: 100 @ H(6) - 100 @ H(6),
    ),
]


def forgetter() -> Job:
    """A job that empties what the three tools remember between questions."""
    alive = gc.get_objects()
    cached = [
        function
        for function in alive
        if type(function) is functools._lru_cache_wrapper
        and function.__module__.partition(".")[0] in ("holodice", "icepool", "dyce")
    ]
    evaluators = [evaluator for evaluator in alive if MultisetEvaluatorBase in type(evaluator).__mro__]

    def forget() -> None:
        for function in cached:
            function.cache_clear()
        for evaluator in evaluators:
            vars(evaluator).pop("_cache", None)
        icepool.math.comb_row_cache.clear()

    return forget


def side_by_side(name: str, total: int, ours, in_icepool, in_dyce) -> Row:
    def answer() -> Fraction:
        return ours().at_least(total)

    peers = {
        "icepool": lambda: icepool_at_least(in_icepool(), total),
        "dyce": lambda: dyce_at_least(in_dyce(), total),
    }
    if any(peer() != answer() for peer in peers.values()):
        raise AssertionError(f"The tools disagree about {name}.")
    rounds = 5 if "100D" in name else 100
    return compare(f"Odds of {name}", answer, peers, target=5, rounds=rounds, before=forgetter())


def run() -> list[Row]:
    return [side_by_side(*question) for question in QUESTIONS]


if __name__ == "__main__":
    report(run())
