"""A character's sheet, and the GM's forms for adding characters."""

from holodice.engine.cast import Set
from holodice.engine.offers import field, offer
from holodice.engine.views import Choice, Field, Offer, Page, Row, Section
from holodice.systems.stell import building, gear, traits
from holodice.systems.stell.building import Add, Award, Carry, Drop, Trait
from holodice.systems.stell.game import StellEye
from holodice.systems.stell.outcomes import EQUIPMENT, MINIONS, SPREAD
from holodice.systems.stell.sheet import ABILITIES, BOSS, MINION, MOST_FATE, Sheet

_NUMBERS = {
    "hp": "Hit points",
    "max_hp": "Most hit points",
    "fate": "Fate",
    "streak": "Streak",
    "mod": "Modifier",
}


def pages(eye: StellEye, sheet: Sheet) -> list[Page]:
    sections = [_traits(eye, sheet), _gear(eye, sheet), _abilities(eye, sheet)] if sheet.is_player else []
    if eye.gm:
        sections.insert(0, _numbers(eye, sheet))
    if sheet.gear and not sheet.is_player:
        sections.append(_gear(eye, sheet))
    return [Page("Sheet", sections)] if sections else []


def printed(sheet: Sheet) -> list[Section]:
    own = [Row(t.name, f"{traits.BONUS[t.kind]:+}", traits.EFFECTS[t.kind]) for t in sheet.traits]
    skills = [Row(name) for name in (*sheet.conventional_skills(), *sheet.abilities)]
    sections = [Section("Traits", own), Section("Skills and abilities", skills if sheet.is_player else [])]
    sections.append(Section("Gear", [Row(item) for item in sheet.gear]))
    for title, bands in (
        ("Minions and checks", MINIONS),
        ("Healing and slicing", EQUIPMENT),
        ("Spread", SPREAD),
    ):
        rows = [Row(outcome.capitalize(), f"{lowest} or more", faint=True) for lowest, outcome in bands.rows]
        sections.append(Section(title, [*rows, Row(bands.worst.capitalize(), "less", faint=True)]))
    return [section for section in sections if section.rows]


def _numbers(eye: StellEye, sheet: Sheet) -> Section:
    keys = [key for key in _NUMBERS if key not in (("mod",) if sheet.is_player else ("fate", "streak"))]
    ask = [Field(key, _NUMBERS[key], "number", default=building.read(sheet, key)) for key in keys]
    offers = []
    if sheet.is_player and sheet.fate < MOST_FATE:
        offers.append(offer(eye, "Award a fate point", Award, sheet))
    return Section("Corrections", offers=offers, form=offer(eye, "Save", Set, sheet, ask=ask))


def _traits(eye: StellEye, sheet: Sheet) -> Section:
    section = Section("Traits")
    for trait in sheet.traits:
        hint = (
            ", ".join(filter(None, [trait.kind.capitalize(), trait.field]))
            + f". {traits.EFFECTS[trait.kind]}."
        )
        if trait.name in sheet.locked:
            hint += f" {traits.lock_reason(eye, sheet, trait.name)}"
        row = Row(trait.name, f"{traits.BONUS[trait.kind]:+}", hint)
        if eye.controls(sheet) and building.may_unlearn(eye, sheet):
            row.offers.append(offer(eye, "Drop", Drop, sheet, trait.name, style="danger"))
        section.rows.append(row)
    if (kinds := traits.open_kinds(sheet)) and eye.controls(sheet) and building.may_add(eye, sheet):
        section.text = "Choose up to three, at most two of a kind. A trait cannot be used two turns running."
        choices = [Choice(k, f"{k.capitalize()} {traits.BONUS[k]:+}", traits.EFFECTS[k]) for k in kinds]
        name = field(Trait, "trait", "Name")
        name.hint = "Your own words, such as Duelist, Bad knee or Battle trance."
        ask = [name, field(Trait, "kind", choices=choices), field(Trait, "field", "Field of expertise")]
        section.offers.append(offer(eye, "Add a trait", Trait, sheet, ask=ask, style="primary"))
    return section


def _gear(eye: StellEye, sheet: Sheet) -> Section:
    section = Section("Gear", [Row(item) for item in sheet.gear], "" if sheet.gear else "Nothing.")
    if eye.controls(sheet):
        for row in section.rows:
            row.offers.append(offer(eye, "Drop", Drop, sheet, row.label, style="danger"))
        if building.may_add(eye, sheet) and len(sheet.gear) < gear.MOST_GEAR:
            section.text = "Healing needs a kolto shot or bandage. Slicing needs both spike and datapad."
            missing = [item for item in gear.KNOWN if item not in sheet.gear and gear.may_carry(sheet, item)]
            section.offers = [offer(eye, f"+ {item}", Carry, sheet, item) for item in missing]
            section.offers.append(
                offer(eye, "Something else", Carry, sheet, ask=[Field("item", "Item", required=True)])
            )
    return section


def _abilities(eye: StellEye, sheet: Sheet) -> Section:
    rows = [Row(skill) for skill in sheet.conventional_skills()] + [Row(name) for name in sheet.abilities]
    section = Section(
        "Skills and abilities", rows, "These give no bonus. Take as many as age and rank suggest."
    )
    if eye.controls(sheet):
        ask = [
            Field("force", "Force user", "flag", default=building.read(sheet, "force")),
            Field("ship", "Has had a ship", "flag", default=building.read(sheet, "ship")),
            Field("player", "Played by", default=sheet.player),
        ]
        section.form = offer(eye, "Save", Set, sheet, ask=ask)
        for name in ABILITIES:
            has = name in sheet.abilities
            after = [other for other in ABILITIES if (other in sheet.abilities) != (other == name)]
            change = offer(
                eye, "Drop" if has else f"+ {name}", Set, sheet, with_={"abilities": ", ".join(after)}
            )
            place = next(row for row in rows if row.label == name) if has else section
            place.offers.append(change)
    return section


def recruits(eye: StellEye) -> list[Offer]:
    name, hidden = field(Add, "name"), field(Add, "hidden")
    minions = [
        name,
        field(Add, "count", "How many", default=4),
        field(Add, "hp", "Hit points", ["1", "2"], 1, required=True),
    ]
    boss = [name, field(Add, "hp", "Hit points", default=10, required=True), field(Add, "mod", "Modifier")]
    return [
        offer(eye, "Add a player", Add, ask=[name]),
        offer(eye, "Add minions", Add, with_={"kind": MINION}, ask=[*minions, hidden]),
        offer(eye, "Add a boss", Add, with_={"kind": BOSS}, ask=[*boss, hidden]),
    ]
