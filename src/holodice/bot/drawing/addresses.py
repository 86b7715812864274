"""What a button means, packed into its custom id. Nothing is kept in memory, so it outlives a restart."""

from typing import NamedTuple

from holodice.bot.drawing.forms import needs_form
from holodice.bot.drawing.messages import Button, MenuItem, digest
from holodice.engine.views.shapes import Offer

# These are the actions that a button can take.
SEE = "see"
CONFIRM = "confirm"
ASK = "ask"
DO = "do"
CLAIM = "claim"
IMPORT = "import"
TUNE = "tune"
TICK = "tick"
APPROVE = "approve"
REFUSE = "refuse"

# A button's place is a private panel, or one of two kinds of public button.
HOME = "home"
ROLL = "roll"
SHEET = "sheet"
DESK = "desk"
STORY = "story"
WHISPERS = "whispers"
MISSED = "missed"
PLAYER = "player"
RULING = "ruling"


class Address(NamedTuple):
    """An address grants nothing: it is looked up among the offers of whoever presses the button."""

    action: str
    place: str = ""
    screen: str = ""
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
    action = CONFIRM if offer.confirm else ASK if needs_form(offer) else DO
    address = at._replace(action=action, key=key(offer, edits), stamp=stamp(offer))
    label = offer.label if whose in offer.label else f"{whose}: {offer.label}"
    return Button(label if action == DO else f"{label}…", str(address), offer.style)


def link(at: Address, label: str, where: str, hint: str = "", chosen: bool = False) -> MenuItem:
    """A choice in a select, which leads to another place."""
    return MenuItem(label, str(at._replace(place=where)), hint, chosen)
