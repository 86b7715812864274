"""A character's sheet, and the GM's forms for adding characters."""

from msgspec.structs import replace

from holodice.engine.commands.editing import Set
from holodice.engine.language.words import counted, write_flag
from holodice.engine.state.characters import FOE
from holodice.engine.views.offers import field, offer, offered
from holodice.engine.views.pages import saving
from holodice.engine.views.shapes import Choice, Field, Offer, Page, Row, Section, Tabs
from holodice.systems.stell import wording
from holodice.systems.stell.commands.building import Add, AddTrait, Award, Carry, Drop
from holodice.systems.stell.rules import gear, traits
from holodice.systems.stell.rules.game import StellViewer
from holodice.systems.stell.rules.options import BANDS, EQUIPMENT, StellRules
from holodice.systems.stell.rules.sheet import ABILITIES, BOSS, MINION, Sheet, Trait
from holodice.systems.stell.rules.sheets import SHEETS

_NUMBERS = {
    "hp": "Hit points",
    "max_hp": "Most hit points",
    "fate": "Fate",
    "streak": "Streak",
    "mod": "Modifier",
}


def sheet_tabs(viewer: StellViewer, sheet: Sheet) -> Tabs:
    sections = [_numbers(viewer, sheet)] if viewer.gm else []
    if sheet.is_player:
        sections += [_traits(viewer, sheet), _gear(viewer, sheet), _abilities(viewer, sheet)]
    elif sheet.gear:
        sections.append(_gear(viewer, sheet))
    return {"Sheet": lambda: Page("Sheet", sections)} if sections else {}


def _trait_row(rules: StellRules, trait: Trait) -> Row:
    return Row(trait.name, f"{traits.bonus(rules, trait.kind):+}", wording.trait_cost(rules, trait.kind))


def printed(viewer: StellViewer, sheet: Sheet) -> list[Section]:
    rules = viewer.state.rules
    skills = [Row(name) for name in (*sheet.conventional_skills(), *sheet.abilities) if sheet.is_player]
    sections = [
        Section("Traits", [_trait_row(rules, trait) for trait in sheet.traits]),
        Section("Skills and abilities", skills),
        Section("Gear", [Row(item) for item in sheet.gear]),
    ]
    for title, bands in {
        BANDS: rules.minion_bands,
        EQUIPMENT: rules.equipment_bands,
        "Spread": rules.spread_bands,
    }.items():
        rows = [Row(outcome.capitalize(), f"{lowest} or more", faint=True) for lowest, outcome in bands.rows]
        sections.append(Section(title, [*rows, Row(bands.worst.capitalize(), "less", faint=True)]))
    return [section for section in sections if section.rows]


def _numbers(viewer: StellViewer, sheet: Sheet) -> Section:
    keys = [key for key in _NUMBERS if key not in (("mod",) if sheet.is_player else ("fate", "streak"))]
    ask = [Field(key, _NUMBERS[key], "number", default=SHEETS.read(sheet, key)) for key in keys]
    has_room = sheet.is_player and sheet.fate < viewer.state.rules.most_fate
    offers = [offer(viewer, "Award a fate point", Award(sheet))] if has_room else []
    return Section("Corrections", offers=offers, form=saving(viewer, sheet, ask))


def _traits(viewer: StellViewer, sheet: Sheet) -> Section:
    rules, locks, section = viewer.state.rules, traits.locks(sheet), Section("Traits")
    for trait in sheet.traits:
        row = _trait_row(rules, trait)
        row.hint = f"{', '.join(filter(None, [trait.kind.capitalize(), trait.field]))}. {row.hint}."
        if trait.name in locks:
            row.hint += f" {wording.lock_reason(viewer.state, sheet, locks[trait.name])}"
        row.offers = offered(viewer, "Drop", Drop(sheet, trait.name), style="danger")
        section.rows.append(row)
    if kinds := traits.open_kinds(rules, sheet):
        choices = [
            Choice(k, f"{k.capitalize()} {traits.bonus(rules, k):+}", wording.trait_cost(rules, k))
            for k in kinds
        ]
        about = "Your own words, such as Duelist, Bad knee or Battle trance."
        name = replace(field(AddTrait, "trait", "Name"), hint=about)
        ask = [name, field(AddTrait, "kind", choices=choices), field(AddTrait, "field", "Field of expertise")]
        section.offers = offered(viewer, "Add a trait", AddTrait(sheet, "", ""), ask, style="primary")
    if section.offers:
        section.text = f"Choose up to {rules.most_traits}, at most {rules.most_of_a_kind} of a kind."
        if rules.lock_turns:
            section.text += f" Once used, a trait is locked for {counted(rules.lock_turns, 'turn')}."
    return section


def _gear(viewer: StellViewer, sheet: Sheet) -> Section:
    rows = [
        Row(item, offers=offered(viewer, "Drop", Drop(sheet, item), style="danger")) for item in sheet.gear
    ]
    section = Section("Gear", rows, "" if rows else "Nothing.")
    for item in (item for item in gear.KNOWN if item not in sheet.gear):
        section.offers += offered(viewer, f"+ {item}", Carry(sheet, item))
    section.offers += offered(
        viewer, "Something else", Carry(sheet, "anything"), [Field("item", "Item", required=True)]
    )
    if section.offers:
        section.text = "Healing needs a kolto shot or bandage. Slicing needs both spike and datapad."
    return section


def _abilities(viewer: StellViewer, sheet: Sheet) -> Section:
    rows = [Row(skill) for skill in sheet.conventional_skills()] + [Row(name) for name in sheet.abilities]
    section = Section(
        "Skills and abilities", rows, "These give no bonus. Take as many as age and rank suggest."
    )
    if viewer.controls(sheet):
        ask = [
            Field("force", "Force user", "flag", default=write_flag(sheet.force)),
            Field("ship", "Has had a ship", "flag", default=write_flag(sheet.ship)),
            Field("player", "Played by", default=sheet.player),
        ]
        section.form = saving(viewer, sheet, ask)
        for name in ABILITIES:
            has = name in sheet.abilities
            after = [other for other in ABILITIES if (other in sheet.abilities) != (other == name)]
            place = next(row for row in rows if row.label == name) if has else section
            place.offers.append(
                offer(viewer, "Drop" if has else f"+ {name}", Set(sheet, {"abilities": ", ".join(after)}))
            )
    return section


def recruits(viewer: StellViewer) -> list[Offer]:
    name, hidden, most = field(Add, "name"), field(Add, "hidden"), viewer.state.rules.minion_hp
    side = field(Add, "side", default=FOE, required=True)
    sizes = [str(hp) for hp in range(1, most + 1)] if most <= 6 else []
    minions = [
        name,
        field(Add, "count", "How many", default=4),
        field(Add, "hp", "Hit points", sizes, 1, required=True),
    ]
    boss = [
        name,
        field(Add, "hp", "Hit points", default=viewer.state.rules.player_hp, required=True),
        field(Add, "mod", "Modifier"),
    ]
    return [
        offer(viewer, "Add a player", Add(""), [name]),
        offer(viewer, "Add minions", Add("", kind=MINION), [*minions, hidden, side]),
        offer(viewer, "Add a boss", Add("", kind=BOSS), [*boss, hidden, side]),
    ]
