"""Parsing, rolling and formatting, beside the d20 library.

Both tools get the same text. Holodice draws on the operating system's generator, and d20 on `random`.
"""

import subprocess
import sys
from functools import partial

import d20

import holodice
from benchmarks.measure import Row, compare, report

# The notation, and the way d20 spells it.
SHAPES = {
    "1d100": "1d100",
    "1d20": "1d20",
    "5d6": "5d6",
    "4d6kh3": "4d6kh3",
    "4d6+1d6!": "4d6+1d6e6",
    "2d8+1d6-1d4": "2d8+1d6-1d4",
    "30d6": "30d6",
    "d6s4": "4d6+1d6e6",
    "3d6 + 1d6 ie": "3d6 + 1d6e6",
    "2d20kh1": "2d20kh1",
    "2d6ro<3": "2d6ro<3",
    "8d6mi2": "8d6mi2",
    "(2d6+3)*2": "(2d6+3)*2",
    "3d6//2": "3d6//2",
    "1d20mi10": "1d20mi10",
    "1d10000": "1d10000",
}
ROLLS = 250  # Few enough for d20 to remember, so that it spends no time on making room.


def roll_all(roll, expressions: list[str]) -> None:
    for expression in expressions:
        str(roll(expression))


def side_by_side(name: str, shape: str, endings: list[str], roll=d20.roll, word: str = "") -> Row:
    """`word` follows the roll in Holodice, where d20 takes an argument."""
    return compare(
        name,
        partial(roll_all, holodice.roll, [shape + ending + word for ending in endings]),
        {"d20": partial(roll_all, roll, [SHAPES[shape] + ending for ending in endings])},
        target=10,
        rounds=25,
        per=len(endings),
        before=forget,
    )


def forget() -> None:
    holodice.dice.notation.parse.cache_clear()
    holodice.dice.sums.read_pool.cache_clear()
    d20.roll.__self__._parse_cache.clear()


def script(code: str) -> None:
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)


def run() -> list[Row]:
    repeated = ["+2"] * ROLLS
    new = [f"+{number}" for number in range(ROLLS)]
    labelled = [f"+{number} blaster shot" for number in range(ROLLS)]
    commented = partial(d20.roll, allow_comments=True)
    advantaged = partial(d20.roll, advantage=d20.AdvType.ADV)
    return [
        *(side_by_side(f"Roll {shape}+2, repeated", shape, repeated) for shape in SHAPES),
        side_by_side("Roll 1d20+2 adv, repeated", "1d20", repeated, advantaged, " adv"),
        *(side_by_side(f"Roll {shape}+N, new each time", shape, new) for shape in SHAPES),
        side_by_side("Roll 1d20+N adv, new each time", "1d20", new, advantaged, " adv"),
        side_by_side("Roll 5d6+N with a label, new each time", "5d6", labelled, commented),
        compare(
            "A one-line script that rolls 5d6+2",
            partial(script, "import holodice; print(holodice.roll('5d6+2'))"),
            {"d20": partial(script, "import d20; print(d20.roll('5d6+2'))")},
            target=2,
        ),
    ]


if __name__ == "__main__":
    report(run())
