"""The builder, which is also where the GM corrects a sheet."""

from holodice.engine.cast import Set
from holodice.engine.offers import field, offer
from holodice.engine.story import Tone
from holodice.engine.views import Choice, Field, Offer, Page, Row, Section, Tag
from holodice.systems.d6 import creation, editing
from holodice.systems.d6.catalog import ATTRIBUTES
from holodice.systems.d6.codes import DIE, amount, code, signed
from holodice.systems.d6.creation import TEMPLATES, Limit, Ready, Skill, Template
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.pages.rows import by_attribute, skill_row
from holodice.systems.d6.sheet import MORTAL, WOUNDS, Sheet


def builder_page(eye: D6Eye, sheet: Sheet) -> Page:
    groups = by_attribute(sheet)
    sections = [Section("Attributes", [_stepper(eye, sheet, name) for name in ATTRIBUTES])]
    for title, names in groups.items():
        rows = [_stepper(eye, sheet, name) for name in names if name not in ATTRIBUTES]
        sections.append(Section(f"{title} skills" if title in ATTRIBUTES else title, rows))
    custom = [field(Skill, "skill", "Name"), field(Skill, "attribute"), field(Skill, "code", "Total")]
    if eye.gm or creation.left(eye, sheet, "skills") >= DIE:
        sections.append(
            Section("House rules", offers=[offer(eye, "Add a custom skill", Skill, sheet, ask=custom)])
        )
    if eye.gm:
        sections += [_corrections(eye, sheet), _limits(eye, sheet)]
    if not sheet.draft:
        return Page("Edit", sections, searchable=True)
    starts = [
        Row(name, hint=template["about"], offers=[offer(eye, "Use", Template, sheet, name)])
        for name, template in TEMPLATES.items()
    ]
    for row in starts:
        row.faint = bool(sheet.skills)
    sections[0].text = "Each D is a die that you roll. To raise one with no dice left, lower another."
    sections[1].text = "A skill rolls its attribute's dice, and whatever you add here."
    how = "" if sheet.skills else "One tap makes a whole character that you can change. Or begin below."
    page = Page("Build", [Section("Start from a template", starts, how), *sections], searchable=True)
    for budget in creation.BUDGETS:
        pips = creation.left(eye, sheet, budget)
        text = f"{budget.capitalize()}: {amount(abs(pips))} {'over' if pips < 0 else 'left'}"
        tone: Tone = "bad" if pips < 0 else "good"
        page.banner.append(Tag(text, "" if pips > 0 else tone))
    if faults := creation.faults(eye, sheet):
        page.banner += [
            Tag(fault, "bad") for fault in faults if not fault.startswith(tuple(creation.BUDGETS))
        ]
    else:
        page.offers.append(offer(eye, "Ready to play", Ready, sheet, hint=Ready.help(), style="primary"))
    return page


def _stepper(eye: D6Eye, sheet: Sheet, name: str) -> Row:
    row, step, now = skill_row(sheet, name), creation.step(eye), sheet.code(name)
    is_attribute = name in ATTRIBUTES
    low, high = sheet.limit(name) if is_attribute else (now - sheet.skills.get(name, 0), now + step)
    spare = creation.left(eye, sheet, "attributes" if is_attribute else "skills")
    if eye.gm and not sheet.draft:
        low, high, spare = 0 if is_attribute else low, now + step, step

    def stepping(label: str, pips: int) -> Offer:
        made = offer(eye, f"{label} {name}", Set, sheet, with_={name: signed(pips)})
        made.stamp = None  # Quick taps should all count.
        return made

    down = (now % step if is_attribute else (now - low) % step) or step
    row.steps, row.faint = True, False  # A row that folded away would slide another under the finger.
    row.less = stepping("Lower", -down) if now - down >= low else None
    row.more = stepping("Raise", step) if now + step <= high and spare >= step else None
    return row


def _corrections(eye: D6Eye, sheet: Sheet) -> Section:
    ask = [
        Field("wound", "Wound", "choice", [Choice(wound) for wound in WOUNDS], WOUNDS[sheet.wound], True),
        Field("cp", "Character Points", "number", default=str(sheet.cp)),
        Field("credits", "Credits", "number", default=str(sheet.credits)),
    ]
    applies = {"stunned": True, "stabilized": sheet.wound == MORTAL, "draft": sheet.is_player}
    flags = [flag for flag in applies if applies[flag]]
    ask += [Field(flag, flag.capitalize(), "flag", default=editing.read(sheet, flag)) for flag in flags]
    return Section("Corrections", form=offer(eye, "Save", Set, sheet, ask=ask))


def _limits(eye: D6Eye, sheet: Sheet) -> Section:
    ask = [Field(name, name, default="/".join(map(code, sheet.limit(name)))) for name in ATTRIBUTES]
    return Section(
        "Species limits", text="The least and the most.", form=offer(eye, "Save", Limit, sheet, ask=ask)
    )
