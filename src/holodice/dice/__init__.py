"""Dice: where faces come from, free rolls, and exact odds.

The odds load on first use, because a free roll should not pay for importing fractions and typing.
"""

import sys

from holodice.dice.notation import parse
from holodice.dice.rolling import Roll, roll
from holodice.dice.sources import Dice, Streams, fair_dice, seeded_dice, seeded_streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holodice.dice.distribution import Distribution, pool_odds

__all__ = [
    "Dice",
    "Distribution",
    "Roll",
    "Streams",
    "fair_dice",
    "odds",
    "pool_odds",
    "roll",
    "seeded_dice",
    "seeded_streams",
]

_package = sys.modules[__name__]  # Asking it for an attribute goes through `__getattr__` only the first time.


def odds(expression: str) -> "Distribution":
    """The exact distribution of notation such as `5D+2`, `4d6kh3` or `4d6+1d6!`."""
    notation = parse(expression)
    return _package.Distribution(notation.terms, notation.modifier)  # type: ignore[no-any-return]


def __getattr__(name: str) -> object:
    if name in ("Distribution", "pool_odds"):
        from holodice.dice import distribution

        return globals().setdefault(name, getattr(distribution, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
