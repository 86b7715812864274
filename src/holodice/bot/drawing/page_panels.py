"""The engine's pages, such as a sheet's or the GM's desk, as panels. Each row opens a panel of its own."""

from collections.abc import Sequence

from msgspec import structs

from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import HOME, Address, link, place
from holodice.bot.drawing.messages import chunks, digest
from holodice.bot.drawing.screens import Panel, PanelLine
from holodice.bot.limits import MOST_INPUTS
from holodice.engine.language.words import listed
from holodice.engine.views.shapes import Offer, Page, Row, Section

CHOOSE_A_LINE = "Choose a line to roll or change…"


def tabbed(at: Address, panel: Panel, root: str, pages: Sequence[Page], steps: Sequence[str]) -> Panel:
    """One of several pages, or one row of it. Without a page named, the first two share a panel."""
    keyed = {digest(page.title): page for page in pages}
    name = steps[0] if steps and steps[0] in keyed else ""
    shown = [keyed[name]] if name else pages[:2]
    panel.back = HOME
    if len(pages) > 1:
        panel.tabs = [
            link(at, page.title, place(root, key), chosen=key == name) for key, page in keyed.items()
        ]
    for page in shown:
        where = place(root, digest(page.title))
        add_page(at, panel, page, where, changes=bool(name))
        if len(steps) > 1 and (opened := _opened(at, panel.title, page, where, steps[1])):
            return opened
    return panel


def _opened(at: Address, title: str, page: Page, where: str, key: str) -> Panel | None:
    """The folded section or the row that has this key."""
    for section in page.sections:
        home = place(where, _section_key(section)) if section.folded else where
        if section.folded and key == _section_key(section):
            panel = Panel(title, picture=section.picture, back=where, prompt=CHOOSE_A_LINE)
            _add_section(at, panel, section, where, changes=True)
            return panel
        if row := next((row for row in section.rows if key == digest(section.title, row.label)), None):
            panel = Panel(title, offers=_offers(row), picture=row.picture, back=home)
            panel.add_text([*_banner(page), *_row(row, in_full=True)])
            return panel
    return None


def add_page(at: Address, panel: Panel, page: Page, where: str, changes: bool) -> None:
    """Without `changes`, the sections' own buttons are left to the page's tab."""
    panel.add_text(_banner(page))
    panel.offers += page.offers
    panel.prompt = CHOOSE_A_LINE
    for section in page.sections:
        if section.folded:
            item = link(at, section.title, place(where, _section_key(section)), section.text)
            panel.lines.append(PanelLine(_row(Row(section.title, section.text))[0], item))
        else:
            _add_section(at, panel, section, where, changes)


def _add_section(at: Address, panel: Panel, section: Section, where: str, changes: bool) -> None:
    fields = section.form.fields if section.form else []
    saved = [
        f"{field.label}: {field.default}" for field in fields if field.default and field.type != "picture"
    ]
    if section.title and (section.rows or section.text or saved or section.folded):
        panel.add_text([f"### {markup.escape(section.title)}"])
    panel.add_text([line for text in (section.text, *saved) for line in markup.prose(text)])
    for row in sorted(section.rows, key=lambda row: row.faint):
        key = digest(section.title, row.label)
        item = link(at, f"{row.label} {row.value}", place(where, key), row.hint)
        first, *rest = _row(row)
        panel.lines.append(PanelLine(first, item if _offers(row) else None, row.faint))
        panel.add_text(rest)
    if changes:
        panel.offers += section.offers
        panel.edits += _edits(section.form) if section.form else []


def _section_key(section: Section) -> str:
    """A scene's heading changes with its place in the order, but its form's command does not."""
    return (
        digest(section.form.command, section.form.fields[0].name) if section.form else digest(section.title)
    )


def _edits(form: Offer) -> list[Offer]:
    """A form in parts that each fit a modal."""
    return [
        structs.replace(form, label=f"Edit {listed([field.label for field in some], most=3)}", fields=some)
        for some in chunks(form.fields, MOST_INPUTS)
    ]


def _banner(page: Page) -> list[str]:
    return markup.prose(" · ".join(tag.text for tag in page.banner), "💡 ")


def _offers(row: Row) -> list[Offer]:
    return [offer for offer in (row.roll, row.less, row.more, *row.offers) if offer]


def _row(row: Row, in_full: bool = False) -> list[str]:
    label = markup.escape(row.label)
    value, *rest = markup.prose(row.value) or [""]
    if row.faint and not in_full:
        return [f"{label} {value}".strip(), *rest]
    # A row with offers gives its hint in the select.
    hint = markup.prose(row.hint) if in_full or not _offers(row) else []
    first = f"**{label}** {value}".strip()
    if len(hint) == 1 and not rest:
        return [f"{first} · *{hint[0]}*"]
    return [first, *rest, *(f"-# {line}" for line in hint)]
