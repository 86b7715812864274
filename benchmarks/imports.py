"""How long an import takes, and how that grows with ten times the input, fair or hostile."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import holodice
from benchmarks.measure import Row, compare, report
from holodice import exchange

BLOCK = """Guard {number}
Type: Dock guard
DEXTERITY 3D
Blaster 4D+1, blaster: carbine 5D, dodge 4D,
melee parry 3D+2
KNOWLEDGE 2D
Alien species 3D, streetwise 4D
MECHANICAL 2D
PERCEPTION 3D
Search 4D, investigation 3D+2
STRENGTH 3D
TECHNICAL 2D
Character Points: 2
Move: 10
Equipment: Blaster carbine (5D), blast vest (+1D physical, +1 energy), comlink, 40 credits

"""
START = "Ann\nDEXTERITY 3D\n"
MOST_GROWTH = 25  # For ten times the input. Quadratic work would show as 100.


def blocks(count: int) -> str:
    return "".join(BLOCK.format(number=number) for number in range(count))


def roster(count: int) -> str:
    return "Name,Positive traits,Gear\n" + "".join(f'P{n},"Aim, Luck",datapad\n' for n in range(count))


def one_line(before: str, piece: str) -> Callable[[int], str]:
    """At the larger size it is just under the longest line allowed."""
    return lambda size: before + piece * (size * 38 // len(piece))


# Each makes its input at a size of 50 or 500.
INPUTS: dict[str, tuple[str, Callable[[int], str]]] = {
    "stat blocks": ("d6", blocks),
    "roster rows": ("stell", roster),
    "one line of words": ("d6", one_line(START, "word ")),
    "one line of codes": ("d6", one_line(START, "3D ")),
    "one line of attributes": ("d6", one_line(START, "Dex 3D ")),
    "one line of labels": ("d6", one_line(START, "Move: 1 ")),
    "open brackets": ("d6", one_line(START, "a (")),
    "nested brackets": ("d6", lambda size: START + "Dodge 4D (" * 3 * size + ")" * 3 * size),
    "markup": ("d6", one_line(START, "[[*<b _")),
    "open quotes": ("d6", one_line(START, "«")),
    "one piece of gear": ("d6", one_line(START + "Gear: gun (", "+1 and ")),
    "one wrapped line": ("d6", lambda size: START + "and so on,\n" * 20 * size),
    "names without stats": ("d6", lambda size: "Ann\n\n" * 20 * size + START),
    "one cell": ("stell", one_line("Name,Rank\nAnn,", '" ')),
    "nested JSON": ("d6", one_line("", '{"a":')),
    "nested TOML": ("d6", one_line("holodice_character = 1\na = ", "[")),
}


def bring(system: str, text: str) -> None:
    holodice.Table(system).do(exchange.Import(exchange.read(system, text)))


def attempt(system: str, text: str) -> None:
    with suppress(holodice.Refused):
        bring(system, text)


def growth() -> dict[str, tuple[Row, float]]:
    """Each input's time at the larger size, and how many times that of the smaller it is."""
    found = {}
    for name, (system, make) in INPUTS.items():
        small, large = (
            compare(f"Import {name}", partial(attempt, system, make(size)), rounds=3) for size in (50, 500)
        )
        found[name] = large, large.seconds / small.seconds
    return found


def run() -> list[Row]:
    return [
        compare("Import one stat block", partial(bring, "d6", blocks(1))),
        compare("Import 500 stat blocks", partial(bring, "d6", blocks(500)), rounds=3),
        compare("Import a roster of 500", partial(bring, "stell", roster(500)), rounds=3),
    ]


if __name__ == "__main__":
    report(run())
    print()
    grown = growth()
    report(
        Row(f"{row.name}: x{times:.1f} for ten times the input", row.seconds) for row, times in grown.values()
    )
    if steep := [name for name, (_, times) in grown.items() if times > MOST_GROWTH]:
        raise SystemExit(f"These grow faster than their input: {', '.join(steep)}")
