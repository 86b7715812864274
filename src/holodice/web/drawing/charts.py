"""The little arithmetic that charts need."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

MOST_COLUMNS = 60
SHADES = 8


class Column(NamedTuple):
    label: str
    chance: float
    at_least: float
    height: float


class Histogram(NamedTuple):
    columns: list[Column]
    low: str
    high: str
    mode: str


def histogram(chances: Mapping[Any, float]) -> Histogram:
    """Tails too thin to see are left off, and neighbours share a column when there are many."""
    labels, values = [str(label) for label in chances], list(chances.values())
    at_least = list(accumulate(reversed(values)))[::-1]
    peak = max(values)
    seen = [at for at, value in enumerate(values) if value >= peak / 500]
    width = -(-(seen[-1] - seen[0] + 1) // MOST_COLUMNS)
    spans = [(at, min(at + width, seen[-1] + 1)) for at in range(seen[0], seen[-1] + 1, width)]
    sums = [sum(values[start:end]) for start, end in spans]
    columns = [
        Column(
            " to ".join(dict.fromkeys([labels[start], labels[end - 1]])),
            total,
            at_least[start],
            round(100 * total / max(sums), 1),
        )
        for (start, end), total in zip(spans, sums, strict=True)
    ]
    return Histogram(columns, labels[seen[0]], labels[seen[-1]], labels[values.index(peak)])


def shade(at: int, count: int) -> int:
    """Which of the stylesheet's colours an outcome gets, from the worst to the best."""
    few = {1: (4,), 2: (1, 4), 3: (1, 3, 4), 4: (0, 1, 4, 5)}
    return few[count][at] if count in few else at * (SHADES - 1) // (count - 1)
