"""The gear that slicing and healing need (S18)."""

from holodice.engine.names import by_name, candidates, find, read_name
from holodice.refusal import Refused
from holodice.systems.stell.sheet import Sheet
from holodice.systems.stell.traits import skilled_in

KOLTO = ("kolto shot", "kolto bandage")
SLICING = ("slicing spike", "datapad")
ADVANCED = {"advanced healing kit": "healing", "advanced slicing kit": "slicing"}
KNOWN = (*KOLTO, *SLICING, *ADVANCED)
MOST_GEAR = 100


def can_heal(sheet: Sheet) -> bool:
    return any(item in KOLTO or ADVANCED.get(item) == "healing" for item in sheet.gear)


def can_slice(sheet: Sheet) -> bool:
    return all(item in sheet.gear for item in SLICING) or "slicing" in map(ADVANCED.get, sheet.gear)


def may_carry(sheet: Sheet, item: str) -> bool:
    return item not in ADVANCED or skilled_in(sheet, ADVANCED[item])


def pick_up(sheet: Sheet, text: str) -> str:
    known = by_name(KNOWN)
    item = find(text, known, "item") if candidates(text, known) else read_name(text, "an item's name")
    if not may_carry(sheet, item):
        raise Refused(
            f"The {item} needs a positive or balanced trait in {ADVANCED[item]};"
            f" give {sheet.name} one with field={ADVANCED[item]}."
        )
    if len(sheet.gear) >= MOST_GEAR:
        raise Refused(f"{sheet.name} carries {MOST_GEAR} things, the most allowed; drop some first.")
    sheet.gear.append(item)
    return item
