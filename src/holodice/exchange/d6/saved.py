"""A D6 sheet's part of a character file."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from holodice.engine.language.words import brief, listed, write_flag
from holodice.engine.state.characters import VEHICLE
from holodice.exchange.character_file import Misplaced, shaped
from holodice.exchange.d6.building import EARNED
from holodice.exchange.d6.record import D6Record, Skill
from holodice.exchange.d6.vocabulary import ATTRIBUTE_NAMES
from holodice.exchange.records import name_key
from holodice.refusal import Refused
from holodice.systems.d6.commands.shop import MOST_PRICE
from holodice.systems.d6.rules import sheets, vehicle_sheets
from holodice.systems.d6.rules.catalog import ATTRIBUTES, SKILLS, USUAL_DIFFICULTY, WARES, Item
from holodice.systems.d6.rules.codes import code, read_change, read_code, signed
from holodice.systems.d6.rules.craft import SCALES
from holodice.systems.d6.rules.outcomes import MORTAL
from holodice.systems.d6.rules.sheet import MOST_OF_A_KIND, Booking, Sheet

CODES = ("damage", "energy", "physical", "fire", "dexterity", "control")
VEHICLE_FIELDS = (*vehicle_sheets.NUMBERS, "damage")
Sum = Annotated[int, Meta(ge=-(10**15), le=10**15)]


class Custom(Struct, forbid_unknown_fields=True):
    name: str
    code: str
    attribute: str = ""
    specialization_of: str = ""


class Gear(Struct, forbid_unknown_fields=True):
    """A name from the equipment list brings the list's numbers, unless it is marked custom."""

    name: str
    custom: bool = False
    count: Annotated[int, Meta(ge=1, le=MOST_OF_A_KIND)] | None = None
    note: str | None = None
    paid: Annotated[int, Meta(ge=0, le=MOST_PRICE)] | None = None
    skill: str | None = None
    damage: str | None = None
    strength: bool | None = None
    type: Literal["energy", "physical", "fire"] | None = None
    difficulty: Annotated[int, Meta(ge=0, le=100 * USUAL_DIFFICULTY)] | None = None
    blast: bool | None = None
    fires: str | None = None
    stun: bool | None = None
    control: str | None = None
    ion: bool | None = None
    scale: str | None = None
    energy: str | None = None
    physical: str | None = None
    fire: str | None = None
    dexterity: str | None = None
    worn: bool = True


class Saved(Struct, forbid_unknown_fields=True):
    species: str | None = None
    cp: int | None = None
    credits: int | None = None
    wound: str | None = None
    stabilized: bool | None = None
    draft: bool | None = None
    fp: int | None = None
    fp_spent: int | None = None
    dsp: int | None = None
    sensitive: bool | None = None
    teacher: bool | None = None
    turned: bool | None = None
    powers: list[str] = []
    abilities: str = ""
    starting_credits: Sum | None = None
    background: dict[str, str] = {}
    attributes: dict[str, str] = {}
    skills: dict[str, str] = {}
    custom_skills: list[Custom] = []
    gear: list[Gear] = []
    limits: dict[str, list[str]] = {}
    bought: dict[str, str] = {}
    ledgers: dict[Literal["cp", "credits", "fp", "dsp"], list[tuple[str, Sum, Sum]]] = {}


class SavedVehicle(Struct, forbid_unknown_fields=True):
    vehicle: dict[str, str | int | bool]
    gear: list[Gear] = []


def write(sheet: Sheet) -> dict[str, Any]:
    if sheet.craft:
        numbers = {field: vehicle_sheets.read(sheet, field) for field in VEHICLE_FIELDS}
        # Those that follow from the scale go on doing so.
        numbers |= {"skill": sheet.craft.skill} | (
            {"hyperdrive": ""} if sheet.craft.hyperdrive is None else {}
        )
        return {"vehicle": {k: v for k, v in numbers.items() if v}, "gear": list(map(_written, sheet.gear))}
    return {
        **{
            key: getattr(sheet, key)
            for key in ("species", "cp", "credits", "draft", *EARNED, "powers", "abilities")
        },
        "wound": sheets.read(sheet, "wound"),
        "stabilized": not sheet.dying if sheet.wound == MORTAL else None,
        "starting_credits": sheet.purse,
        "background": sheet.background,
        "attributes": {name: code(pips) for name, pips in sheet.attributes.items()},
        "skills": {name: code(sheet.code(name)) for name in sheet.skills if name in SKILLS},
        "custom_skills": [
            {"name": name, "code": code(sheet.code(name))}
            | (
                {"specialization_of": sheet.specialties[name]}
                if name in sheet.specialties
                else {"attribute": attribute}
            )
            for name, attribute in sheet.custom.items()
        ],
        "gear": [_written(item) for item in sheet.gear],
        "limits": {name: [code(pips) for pips in bounds] for name, bounds in sheet.limits.items() if bounds},
        "bought": {name: signed(pips) for name, pips in sheet.bought.items()},
        "ledgers": {
            account: [list(msgspec.structs.astuple(booking)) for booking in ledger]
            for account, ledger in sheet.ledgers.items()
        },
    }


def _written(item: Item) -> dict[str, Any]:
    blank, listed = Item(""), WARES[item.name].item if item.name in WARES else None
    data = {k: v for k, v in msgspec.structs.asdict(item).items() if v != getattr(blank, k)}
    if listed and any(
        getattr(listed, k) != getattr(blank, k) for k in Item.__struct_fields__ if k not in data
    ):
        data["custom"] = True
    for key in data.keys() & CODES:
        data[key] = code(data[key]) if key in ("damage", "control") and data[key] >= 0 else signed(data[key])
    return data | ({"worn": item.worn} if item.is_armor else {})


def _vehicle(saved: SavedVehicle) -> D6Record:
    record = D6Record(kind=VEHICLE, gear=[_item(gear) for gear in saved.gear])
    for key, value in saved.vehicle.items():
        if key not in VEHICLE_FIELDS:
            raise Misplaced(key, f"a vehicle has no {brief(key)}; choose {listed(VEHICLE_FIELDS, 'or')}.")
        record.fields[key] = write_flag(value) if isinstance(value, bool) else str(value)
    return record


def read(data: dict[str, Any]) -> D6Record:
    if "vehicle" in data:
        return _vehicle(shaped(data, SavedVehicle))
    saved = shaped(data, Saved)
    record = D6Record(
        purse=saved.starting_credits,
        powers=saved.powers,
        abilities=[saved.abilities] if saved.abilities else [],
    )
    for key in ("species", "cp", "credits", "wound", "stabilized", "draft", *EARNED):
        if (value := getattr(saved, key)) is not None:
            record.fields[key] = write_flag(value) if isinstance(value, bool) else str(value)
    for key, text in saved.background.items():
        if key not in sheets.BACKGROUND:
            raise Misplaced(
                key, f"a background has no {brief(key)}; choose {listed(sheets.BACKGROUND, 'or')}."
            )
        record.fields[key] = text
    record.attributes = {_attribute(name): _pips(name, text) for name, text in saved.attributes.items()}
    record.skills = [
        Skill(name, _pips(name, text), None, name in SKILLS) for name, text in saved.skills.items()
    ]
    record.skills += [
        Skill(
            each.name,
            _pips("code", each.code),
            each.attribute and _attribute(each.attribute),
            True,
            under=each.specialization_of,
        )
        for each in saved.custom_skills
    ]
    record.gear = [_item(gear) for gear in saved.gear]
    record.limits = {
        _attribute(name): [_pips(name, b) for b in bounds] for name, bounds in saved.limits.items()
    }
    record.bought = {name: _pips(name, text) for name, text in saved.bought.items()}
    record.ledgers = {account: [Booking(*row) for row in rows] for account, rows in saved.ledgers.items()}
    return record


def _attribute(name: str) -> str:
    if name_key(name) not in ATTRIBUTE_NAMES:
        raise Misplaced(name, f"there is no attribute {brief(name)}; choose {listed(ATTRIBUTES, 'or')}.")
    return ATTRIBUTE_NAMES[name_key(name)]


def _pips(key: str, text: str, may_lower: bool = False) -> int:
    try:
        return read_change(text) if may_lower and text.startswith("-") else read_code(text)
    except Refused as refusal:
        raise Misplaced(key, str(refusal), text) from None


def _item(gear: Gear) -> Item:
    if gear.scale and gear.scale not in SCALES:
        choices = listed(list(SCALES), "or")
        raise Misplaced("scale", f"there is no scale {brief(gear.scale)}; choose {choices}.", gear.scale)
    given = {key: value for key, value in msgspec.structs.asdict(gear).items() if value is not None}
    base = WARES[gear.name].item if not given.pop("custom") and gear.name in WARES else Item("")
    for key in (key for key in CODES if key in given):
        # A small creature's bite is below its Strength, but no gun's damage is below nothing.
        may_lower = given.get("strength", base.strength) if key == "damage" else key != "control"
        given[key] = _pips(key, given[key], may_lower)
    item = msgspec.structs.replace(base, **given)
    item.worn &= item.is_armor
    return item
