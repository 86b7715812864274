"""A D6 character as a file gives it."""

import re

from msgspec import Struct

from holodice.exchange.cells import number
from holodice.exchange.d6.vocabulary import yes_or_no
from holodice.exchange.records import Record
from holodice.systems.d6.rules import sheets
from holodice.systems.d6.rules.catalog import Item
from holodice.systems.d6.rules.outcomes import TWICE
from holodice.systems.d6.rules.sheet import Booking

MOST_SKILLS = 300
_TWICE = re.compile(r"(?i)(?:twice|severely) wounded|wounded ?\(?(?:twice|[x×] ?2|2x?|ii)\)?")


class Skill(Struct):
    name: str
    pips: int  # The total.
    attribute: str | None = None  # Where the file lists it; "" if it stands alone.
    exact: bool = False  # Not to be looked up among other editions' names.
    advanced: bool = False
    above: bool = False  # Written as a bonus to the attribute, not as a total.
    under: str = ""  # The skill that the file makes it a specialization of.


class D6Record(Record, kw_only=True):
    attributes: dict[str, int] = {}
    skills: list[Skill] = []
    gear: list[Item] = []
    powers: list[str] = []  # As written.
    abilities: list[str] = []
    limits: dict[str, list[int]] = {}
    bought: dict[str, int] = {}
    purse: int | None = None
    ledgers: dict[str, list[Booking]] = {}


def fitted(field: str, text: str) -> str | None:
    """As `set` would take it, if at all. Other editions have wound levels that this one lacks."""
    if field == "wound":
        return str(TWICE) if _TWICE.fullmatch(text) else text if text.lower() in sheets.WOUND_NAMES else None
    if field in ("draft", "stabilized", "sensitive", "teacher", "turned"):
        return yes_or_no(text)
    if field in ("fp", "fp_spent", "dsp"):
        return number(text) if number(text).isdecimal() else None
    return text if field in sheets.FIELDS and len(text) <= (60 if field == "species" else 1000) else None
