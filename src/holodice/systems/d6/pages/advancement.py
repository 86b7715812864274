"""What each next pip costs."""

from holodice.engine.offers import field, offer
from holodice.engine.views import Page, Section, Tag
from holodice.engine.words import counted
from holodice.systems.d6 import growth
from holodice.systems.d6.catalog import ATTRIBUTES
from holodice.systems.d6.codes import code
from holodice.systems.d6.creation import Skill
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.growth import Improve
from holodice.systems.d6.pages.rows import by_attribute, ledger, skill_row
from holodice.systems.d6.sheet import Sheet


def advancement_page(eye: D6Eye, sheet: Sheet) -> Page:
    sections = []
    for title, names in by_attribute(sheet).items():
        rows = [skill_row(sheet, name) for name in names]
        for row in rows:
            pips = growth.next_step(eye, sheet, row.label)
            price, after = growth.cost(eye, sheet, row.label, pips), sheet.code(row.label) + pips
            row.hint = f"{code(after)} costs {counted(price, 'point')}."
            if row.label in ATTRIBUTES and after > sheet.limit(row.label)[1]:
                row.hint = "At the species' limit."
            if not growth.cannot_improve(eye, sheet, row.label, pips):
                row.offers.append(offer(eye, f"Buy {code(after)} for {price}", Improve, sheet, row.label))
        sections.append(Section(title, rows))
    ask = [field(Skill, "skill", "Name"), field(Skill, "attribute", required=True)]
    sections.append(Section("House rules", offers=[offer(eye, "Add a custom skill", Skill, sheet, ask=ask)]))
    banner = [Tag(counted(sheet.cp, "Character Point"))]
    if eye.state.round:
        banner.append(Tag("Not during a fight", "bad"))
    return Page("Improve", [*sections, ledger(sheet, "cp", "Points")], banner, searchable=True)
