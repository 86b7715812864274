"""What a button means, packed into its custom id. Nothing is kept in memory, so it outlives a restart."""

from typing import NamedTuple

from holodice.bot.forms import asks
from holodice.bot.letters import Button, digest
from holodice.engine.views import Offer

# What to do.
SEE = "see"
ASK = "ask"
DO = "do"
CLAIM = "claim"
IMPORT = "import"
TUNE = "tune"

# Where: private panels, and the two kinds of public button.
HOME = "home"
ROLL = "roll"
SHEET = "sheet"
DESK = "desk"
PLAYER = "player"
RULING = "ruling"


class Address(NamedTuple):
    """It is only a name. What it finds is looked up among the offers of whoever pressed it."""

    action: str
    place: str = ""
    leaf: str = ""
    key: str = ""
    stamp: str = ""
    picked: str = ""
    table: str = ""

    def __str__(self) -> str:
        return ":".join(self)


def place(*steps: object) -> str:
    return "/".join(map(str, steps))


def key(offer: Offer, edits: bool = False) -> str:
    """The same for every seat that has this offer, though the GM's has more fields and another label."""
    return digest(offer.command, [field.name for field in offer.fields if field.required or edits])


def stamp(offer: Offer) -> str:
    return "" if offer.stamp is None else str(offer.stamp)


def button(offer: Offer, at: Address, whose: str = "", edits: bool = False) -> Button:
    address = at._replace(action=ASK if asks(offer) else DO, key=key(offer, edits), stamp=stamp(offer))
    label = offer.label if whose in offer.label else f"{whose}: {offer.label}"
    return Button(f"{label}…" if asks(offer) else label, str(address), offer.style)
