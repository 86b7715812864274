"""A D6 sheet, on screen and on paper."""

from holodice.engine.cast import Rename, Set
from holodice.engine.offers import field, offer
from holodice.engine.views import Field, Page, Row, Section
from holodice.systems.d6 import creation, editing
from holodice.systems.d6.catalog import ATTRIBUTES
from holodice.systems.d6.codes import code
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.pages.advancement import advancement_page
from holodice.systems.d6.pages.builder import builder_page
from holodice.systems.d6.pages.kit import kit_page, shop_page
from holodice.systems.d6.pages.rows import by_attribute, how_carried
from holodice.systems.d6.pages.skills import skills_page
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
