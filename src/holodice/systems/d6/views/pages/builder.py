"""The builder, which is also where the GM corrects a sheet."""

from holodice.engine.commands.editing import Set
from holodice.engine.language.names import bare
from holodice.engine.language.words import listed
from holodice.engine.views.offers import field, offer, offered
from holodice.engine.views.pages import saving
from holodice.engine.views.shapes import Choice, Field, Offer, Page, Row, Section, Tag
from holodice.engine.views.story import Tone
from holodice.systems.d6.commands.building import AddSkill, Limit, PickSpecies, Ready, Template, is_built
from holodice.systems.d6.commands.learning import Specialize
from holodice.systems.d6.rules import creation, sheets, species
from holodice.systems.d6.rules.catalog import ATTRIBUTES, FORCE_SKILLS, SKILLS
from holodice.systems.d6.rules.codes import DIE, amount, code, signed
from holodice.systems.d6.rules.creation import TEMPLATES
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.outcomes import MORTAL, TWICE, levels
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.views.pages.force import learning, uses_the_force
from holodice.systems.d6.views.pages.rows import THE_FORCE, by_attribute, forgetting, skill_row


def builder_title(sheet: Sheet) -> str:
    return "Build" if sheet.draft else "Edit"


def builder_page(viewer: D6Viewer, sheet: Sheet) -> Page:
    attributes = Section("Attributes", [_stepper(viewer, sheet, name) for name in ATTRIBUTES])
    skills = [
        Section(
            f"{title} skills" if title in ATTRIBUTES else title,
            [_stepper(viewer, sheet, name) for name in names if name not in ATTRIBUTES],
        )
        for title, names in by_attribute(sheet).items()
        if title != THE_FORCE
    ]
    sections = [_species(viewer, sheet), attributes, _force(viewer, sheet), *learning(viewer, sheet), *skills]
    if more := _more_skills(viewer, sheet):
        sections.append(Section("More skills", text=_specialties(sheet), offers=more))
    if viewer.gm:
        sections += [_corrections(viewer, sheet), *_limits(viewer, sheet)]
    if not sheet.draft:
        return Page(builder_title(sheet), sections, searchable=True)
    question = (
        "A template takes the place of the dice and the shopping so far. Use it?" if is_built(sheet) else ""
    )
    starts = [
        Row(
            name,
            hint=template["about"],
            offers=offered(viewer, "Use", Template(sheet, name), confirm=question),
        )
        for name, template in TEMPLATES.items()
    ]
    # Somebody who has brought or chosen their numbers wants those first.
    if sheet.skills:
        sections.insert(
            sections.index(skills[0]), Section("Start again from a template", starts, folded=True)
        )
    else:
        how = "One tap makes a whole character that you can change. Or begin below."
        sections.insert(0, Section("Start from a template", starts, how))
    attributes.text = "Each D is a die that you roll. To raise one with no dice left, lower another."
    skills[0].text = "A skill rolls its attribute's dice, and whatever you add here."
    page = Page(builder_title(sheet), sections, searchable=True)
    for budget in creation.BUDGETS:
        pips = creation.to_place(viewer, sheet, budget)
        text = f"{budget.capitalize()}: {amount(abs(pips))} {'over' if pips < 0 else 'left'}"
        tone: Tone = "bad" if pips < 0 else "good"
        page.banner.append(Tag(text, "" if pips > 0 else tone))
    faults = creation.faults(viewer, sheet)
    page.banner += [
        Tag(fault.text, "bad") for fault in faults if fault.kind not in ("under budget", "over budget")
    ]
    page.offers += offered(
        viewer, "Ready to play", Ready(sheet), hint=Ready.help(viewer.state.rules), style="primary"
    )
    return page


def _species(viewer: D6Viewer, sheet: Sheet) -> Section:
    rows = []
    for name in species.SPECIES:
        kin = Sheet(species=name, limits=species.listed_limits(viewer.state, name))
        limits = ", ".join(f"{each[:3]} {_range(viewer, kin, each)}" for each in ATTRIBUTES)
        rows.append(row := Row(name, hint=limits))
        if bare(name) == bare(sheet.species) and (name == species.HUMAN or species.was_picked(sheet)):
            row.value = "chosen"
        else:
            row.offers = offered(viewer, "Choose", PickSpecies(sheet, name))
    hint = "For people to read. The GM applies them."
    ask = [Field("abilities", "Special abilities", "long", default=sheet.abilities, hint=hint)]
    return Section("Species and abilities", rows, sheet.species, form=saving(viewer, sheet, ask), folded=True)


def _range(viewer: D6Viewer, sheet: Sheet, attribute: str) -> str:
    return "/".join(map(code, viewer.state.limit(sheet, attribute)))


def _force(viewer: D6Viewer, sheet: Sheet) -> Section:
    rows = [_stepper(viewer, sheet, name) for name in FORCE_SKILLS]
    has = ", ".join(f"{row.label} {row.value}" for row in rows if sheet.code(row.label))
    hint = "Holds more than five Force Points."
    if sheet.draft and viewer.state.rules.edition == "second":
        hint = "Starts with a second Force Point, and can hold more than five."
    ask = [Field("sensitive", "Force-sensitive", "flag", default=sheets.read(sheet, "sensitive"), hint=hint)]
    text = has or "Paid for with attribute dice" * sheet.draft
    return Section(THE_FORCE, rows, text, form=saving(viewer, sheet, ask), folded=True)


def _specialties(sheet: Sheet) -> str:
    """They are listed under their skills, which may be far up the page."""
    names = [f"{name} {code(sheet.code(name))}" for name in sheet.specialties]
    return f"Specializations: {listed(names)}." if names else ""


def _more_skills(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    spare, offers = creation.left(viewer, sheet, "skills"), []
    if viewer.gm or spare >= DIE or len(sheet.specialties) % creation.SPECIALTIES_A_DIE:
        skills = [name for name, attribute in (SKILLS | sheet.custom).items() if attribute]
        skills.sort(key=lambda name: (name not in sheet.skills, name))
        ask = [field(Specialize, "skill", choices=skills), field(Specialize, "what", "In")]
        ask.append(field(Specialize, "code", "Total", extra=True))
        hint = Specialize.help(viewer.state.rules)
        offers += offered(viewer, "Add a specialization", Specialize(sheet, skills[0], ""), ask, hint)
    if viewer.gm or spare >= DIE:
        ask = [
            field(AddSkill, "skill", "Name"),
            field(AddSkill, "attribute"),
            field(AddSkill, "code", "Total"),
        ]
        offers.append(offer(viewer, "Add a custom skill", AddSkill(sheet, ""), ask))
    return offers


def _stepper(viewer: D6Viewer, sheet: Sheet, name: str) -> Row:
    row, step, now = skill_row(sheet, name), creation.step(viewer), sheet.code(name)
    is_attribute = name in ATTRIBUTES
    row.offers = [] if name in FORCE_SKILLS else forgetting(viewer, sheet, name)
    if name in sheet.specialties and sheet.draft:  # It follows its skill until the sheet is ready.
        return row
    up = DIE - now if name in FORCE_SKILLS and now < DIE else step
    low, high = (
        viewer.state.limit(sheet, name) if is_attribute else (now - sheet.skills.get(name, 0), now + up)
    )
    spare = creation.left(viewer, sheet, creation.budget_of(sheet, name))
    if viewer.gm and not sheet.draft:
        low, high, spare = 0 if is_attribute else low, now + up, up

    def stepping(label: str, pips: int) -> Offer:
        made = offer(viewer, f"{label} {name}", Set(sheet, {name: signed(pips)}))
        made.stamp = None  # Quick taps should all count.
        return made

    down = (now % step if is_attribute else (now - low) % step) or step
    if name in FORCE_SKILLS and 0 < now <= DIE:
        down = now
    row.steps, row.faint = True, False  # A row that folded away would slide another under the finger.
    row.less = stepping("Lower", -down) if now - down >= low else None
    row.more = stepping("Raise", up) if now + up <= high and spare >= up else None
    return row


def _corrections(viewer: D6Viewer, sheet: Sheet) -> Section:
    ask = [
        Field(
            "wound",
            "Wound",
            "choice",
            [
                Choice(str(wound))
                for wound in levels(viewer.state.rules.wounded_twice or sheet.wound is TWICE)
            ],
            str(sheet.wound),
            True,
        ),
        Field("cp", "Character Points", "number", default=str(sheet.cp)),
        Field("credits", "Credits", "number", default=str(sheet.credits)),
    ]
    ask.append(Field("fp", "Force Points", "number", default=str(sheet.fp)))
    if force := uses_the_force(sheet):
        ask.append(Field("dsp", "Dark Side Points", "number", default=str(sheet.dsp)))
    flags = {
        "stunned": "Stunned",
        "unconscious": "Unconscious",
        "stabilized": "Stabilized" * (sheet.wound == MORTAL),
        "teacher": "Has a teacher in the Force" * force,
        "turned": "Has turned to the dark side" * force,
        "draft": "Draft" * sheet.is_player,
    }
    ask += [
        Field(key, label, "flag", default=sheets.read(sheet, key)) for key, label in flags.items() if label
    ]
    return Section("Corrections", form=saving(viewer, sheet, ask))


def _limits(viewer: D6Viewer, sheet: Sheet) -> list[Section]:
    kin = Sheet(species=sheet.species, limits=species.usual_limits(viewer.state, sheet))
    return [
        Section(
            f"Limits for {whom}",
            text="The least and the most of each attribute",
            form=offer(
                viewer,
                "Save",
                Limit(sheet, {}, species=about is kin),
                [Field(name, name, default=_range(viewer, about, name)) for name in ATTRIBUTES],
            ),
            folded=True,
        )
        for whom, about in ((sheet.name, sheet), (f"every {sheet.species}", kin))
    ]
