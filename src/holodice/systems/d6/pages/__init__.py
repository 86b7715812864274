"""A D6 sheet, on screen and on paper."""

from holodice.engine.cast import Rename, Set
from holodice.engine.offers import field, offer
from holodice.engine.story import Tone as Tone
from holodice.engine.views import Choice as Choice
from holodice.engine.views import Field, Page, Row, Section
from holodice.engine.views import Offer as Offer
from holodice.engine.views import Tag as Tag
from holodice.engine.words import counted as counted
from holodice.systems.d6 import creation, editing
from holodice.systems.d6 import growth as growth
from holodice.systems.d6 import pools as pools
from holodice.systems.d6 import shop as shop
from holodice.systems.d6.catalog import ABOUT as ABOUT
from holodice.systems.d6.catalog import ATTRIBUTES
from holodice.systems.d6.catalog import DAMAGE_TYPES as DAMAGE_TYPES
from holodice.systems.d6.catalog import SKILLS as SKILLS
from holodice.systems.d6.catalog import UNARMED as UNARMED
from holodice.systems.d6.catalog import WARES as WARES
from holodice.systems.d6.catalog import Item as Item
from holodice.systems.d6.catalog import Ware as Ware
from holodice.systems.d6.codes import DIE as DIE
from holodice.systems.d6.codes import amount as amount
from holodice.systems.d6.codes import code
from holodice.systems.d6.codes import signed as signed
from holodice.systems.d6.combat import usable as usable
from holodice.systems.d6.creation import TEMPLATES as TEMPLATES
from holodice.systems.d6.creation import Limit as Limit
from holodice.systems.d6.creation import Ready as Ready
from holodice.systems.d6.creation import Skill as Skill
from holodice.systems.d6.creation import Template as Template
from holodice.systems.d6.fighting import Attack as Attack
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.game import foes as foes
from holodice.systems.d6.growth import Improve as Improve
from holodice.systems.d6.offers import ALL_SKILLS as ALL_SKILLS
from holodice.systems.d6.offers import can_act as can_act
from holodice.systems.d6.pages.advancement import advancement_page
from holodice.systems.d6.pages.builder import builder_page
from holodice.systems.d6.pages.kit import kit_page, shop_page
from holodice.systems.d6.pages.rows import by_attribute, how_carried
from holodice.systems.d6.pages.rows import ledger as ledger
from holodice.systems.d6.pages.rows import skill_row as skill_row
from holodice.systems.d6.pages.skills import skills_page
from holodice.systems.d6.rolling import Check as Check
from holodice.systems.d6.sheet import MORTAL as MORTAL
from holodice.systems.d6.sheet import WOUNDS as WOUNDS
from holodice.systems.d6.sheet import Sheet

_LABELS = {"birthplanet": "Birth planet", "homeplanet": "Home planet"}


def pages(eye: D6Eye, sheet: Sheet) -> list[Page]:
    mine = eye.controls(sheet)
    made = [skills_page(eye, sheet), kit_page(eye, sheet)]
    if mine and sheet.is_player:
        made.append(shop_page(eye, sheet))
        if not sheet.draft:
            made.append(advancement_page(eye, sheet))
    made.append(_background(eye, sheet))
    if mine and not creation.closed(eye, sheet):
        made.insert(0 if sheet.draft else len(made), builder_page(eye, sheet))
    return made


def printed(sheet: Sheet) -> list[Section]:
    """The sheet's own numbers, without this round's penalties."""
    values = {key: editing.read(sheet, key) for key in ("species", *editing.BACKGROUND)}
    sections = [Section("Background", [Row(_LABELS.get(k, k.capitalize()), v) for k, v in values.items()])]
    for title, names in by_attribute(sheet).items():
        rows = [Row(n, code(sheet.code(n)), faint=n not in sheet.skills) for n in names if n != title]
        sections.append(Section(f"{title} {code(sheet.code(title))}" if title in ATTRIBUTES else title, rows))
    kit = [Row(name, how_carried(item), item.effect()) for name, item in sheet.kit().items()]
    return [*sections, Section("Kit", [*kit, Row("Credits", str(sheet.credits))])]


def _background(eye: D6Eye, sheet: Sheet) -> Page:
    values = {key: editing.read(sheet, key) for key in ("species", *editing.BACKGROUND)}
    fields = [Field(key, _LABELS.get(key, key.capitalize()), default=value) for key, value in values.items()]
    if not eye.controls(sheet):
        return Page("Bio", [Section("Background", [Row(f.label, f.default) for f in fields if f.default])])
    rename = offer(eye, "Rename", Rename, sheet, ask=[field(Rename, "to", "New name")])
    rows = [Row("Name", sheet.name, offers=[rename])]
    if creation.closed(eye, sheet):  # The species sets the limits, so it is fixed with the numbers.
        species = fields.pop(0)
        rows.append(Row(species.label, species.default))
    return Page("Bio", [Section("Background", rows, form=offer(eye, "Save", Set, sheet, ask=fields))])
