"""A D6 sheet, on screen and on paper."""

from holodice.engine.views.pages import renaming, saving
from holodice.engine.views.shapes import Field, Page, Row, Section, Tabs
from holodice.refusal import objection
from holodice.systems.d6.rules import creation, sheets
from holodice.systems.d6.rules.catalog import ATTRIBUTES
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.views.fighting import is_free
from holodice.systems.d6.views.pages import vehicle
from holodice.systems.d6.views.pages.advancement import advancement_page
from holodice.systems.d6.views.pages.builder import builder_page, builder_title
from holodice.systems.d6.views.pages.force import force_page, printed_force, uses_the_force
from holodice.systems.d6.views.pages.kit import kit_page, shop_page
from holodice.systems.d6.views.pages.rows import by_attribute, how_carried, special_abilities
from holodice.systems.d6.views.pages.skills import skills_page

_LABELS = {"birthplanet": "Birth planet", "homeplanet": "Home planet"}


def sheet_tabs(viewer: D6Viewer, sheet: Sheet) -> Tabs:
    if sheet.craft:
        return vehicle.tabs(viewer, sheet)
    mine = viewer.controls(sheet)
    made: Tabs = {"Skills": lambda: skills_page(viewer, sheet)}
    if uses_the_force(sheet):
        made["Force"] = lambda: force_page(viewer, sheet, is_free(viewer, sheet))
    made["Kit"] = lambda: kit_page(viewer, sheet)
    if mine and sheet.is_player:
        made["Shop"] = lambda: shop_page(viewer, sheet)
        if not sheet.draft:
            made["Improve"] = lambda: advancement_page(viewer, sheet)
    made["Bio"] = lambda: _background(viewer, sheet)
    if not mine or objection(creation.need_open, viewer, sheet):
        return made
    builder: Tabs = {builder_title(sheet): lambda: builder_page(viewer, sheet)}
    return builder | made if sheet.draft else made | builder


def printed(viewer: D6Viewer, sheet: Sheet) -> list[Section]:
    """The sheet's own numbers, without this round's penalties."""
    if sheet.craft:
        return vehicle.printed(viewer, sheet)
    values = {key: sheets.read(sheet, key) for key in ("species", *sheets.BACKGROUND)}
    sections = [Section("Background", [Row(_LABELS.get(k, k.capitalize()), v) for k, v in values.items()])]
    for title, names in by_attribute(sheet).items():
        rows = [_printed_skill(sheet, name) for name in names if name != title]
        sections.append(Section(f"{title} {code(sheet.code(title))}" if title in ATTRIBUTES else title, rows))
    kit = [Row(name, how_carried(item), item.effect()) for name, item in sheet.kit().items()]
    sections += [*printed_force(viewer, sheet), *special_abilities(sheet)]
    return [*sections, Section("Kit", [*kit, Row("Credits", str(sheet.credits))])]


def _printed_skill(sheet: Sheet, name: str) -> Row:
    label = f"{sheet.specialties[name]}: {name}" if name in sheet.specialties else name
    return Row(label, code(sheet.code(name)), faint=name not in sheet.skills)


def _background(viewer: D6Viewer, sheet: Sheet) -> Page:
    values = {key: sheets.read(sheet, key) for key in ("species", *sheets.BACKGROUND)}
    fields = [Field(key, _LABELS.get(key, key.capitalize()), default=value) for key, value in values.items()]
    if not viewer.controls(sheet):
        return Page("Bio", [Section("Background", [Row(f.label, f.default) for f in fields if f.default])])
    rows = [Row("Name", sheet.name, offers=[renaming(viewer, sheet)])]
    if objection(
        creation.need_open, viewer, sheet
    ):  # The species sets the limits, so it is fixed with the numbers.
        species = fields.pop(0)
        rows.append(Row(species.label, species.default))
    return Page("Bio", [Section("Background", rows, form=saving(viewer, sheet, fields))])
