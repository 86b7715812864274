"""What one seat sees in private: its options, a sheet, the GM's desk. Any length, in leaves."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct, structs

from holodice.bot import addresses, markup
from holodice.bot.addresses import CLAIM, DESK, HOME, ROLL, SEE, SHEET, Address, place
from holodice.bot.forms import MOST_INPUTS
from holodice.bot.letters import (
    DESCRIPTION,
    MOST_CHOICES,
    ROW,
    Button,
    Item,
    Letter,
    Menu,
    chunks,
    digest,
    size,
)
from holodice.bot.threads import open_rolls
from holodice.engine import desk
from holodice.engine.scene import card, scene
from holodice.engine.seats import Eye
from holodice.engine.views import Offer, Page, Row
from holodice.engine.words import listed
from holodice.refusal import Refused

LONGEST_LEAF = DESCRIPTION // 2  # A longer one scrolls its buttons off a phone.


class Entry(Struct):
    text: str
    link: Item | None = None
    runs_on: bool = False  # It shares a line with others like it.


class Panel(Struct):
    title: str
    entries: list[Entry] = []
    offers: list[Offer] = []
    edits: list[Offer] = []  # Forms that show saved values.
    tabs: list[Item] = []
    back: str = ""
    prompt: str = "Open…"

    def say(self, lines: Sequence[str]) -> None:
        self.entries += map(Entry, lines)

    def keyed(self) -> dict[str, tuple[Offer, bool]]:
        """Each offer by its key, and whether it edits."""
        every = [*((offer, False) for offer in self.offers), *((offer, True) for offer in self.edits)]
        return {addresses.key(*each): each for each in every}


class Panels:
    """`history` is undo and redo. `free` is the characters that this user may claim, by name."""

    def __init__(
        self, eye: Eye[Any], mark: str, history: Sequence[Offer], free: Mapping[str, int] = {}
    ) -> None:
        self.eye = eye
        self.at = Address(SEE, table=mark)
        self.history = history
        self.free = free

    def find(self, where: str) -> Panel:
        kind, *steps = where.split("/")
        if kind == ROLL and (view := open_rolls(self.eye).get(int(steps[0]))):
            panel = Panel("Open roll", offers=view.offers, back=HOME)
            panel.say(markup.open_roll(view))
            if not view.offers:
                panel.say(["-# You have no say in this roll just now."])
            return panel
        if kind == SHEET:
            return self._sheet(int(steps[0]), steps[1:])
        if kind == DESK and self.eye.gm:
            pages = [desk.preparation(self.eye), desk.options(self.eye)]
            return self._book(Panel("Desk"), DESK, pages, steps or [digest(pages[0].title)])
        return self._home()

    def letter(self, where: str, leaf: int = 0) -> Letter:
        panel = self.find(where)
        here = self.at._replace(place=where)
        leaves = _leaves(panel.entries)
        trays = chunks(list(panel.keyed().values()), 2 * ROW) or [[]]
        count = max(len(leaves), len(trays))
        leaf = min(leaf, count - 1)
        entries, tray = leaves[min(leaf, len(leaves) - 1)], trays[min(leaf, len(trays) - 1)]
        buttons = [addresses.button(o, here._replace(leaf=str(leaf)), edits=edits) for o, edits in tray]
        letter = Letter(title=markup.escape(panel.title), text=_text(entries))
        if count > 1:
            letter.title += f" ({leaf + 1} of {count})"
        letter.rows += chunks(buttons, ROW)
        links = list({entry.link.value: entry.link for entry in entries if entry.link}.values())
        if links:
            letter.rows.append(Menu(panel.prompt, links))
        if panel.tabs:
            letter.rows.append(Menu("Turn to…", panel.tabs[:MOST_CHOICES]))
        turns = {"Previous": leaf - 1, "Next": leaf + 1, "Refresh": leaf}
        moves = [Button("Back", str(self.at._replace(place=panel.back)))] if panel.back else []
        moves += [Button(k, str(here._replace(leaf=str(to)))) for k, to in turns.items() if 0 <= to < count]
        letter.rows.append(moves)
        return letter

    def _link(self, label: str, where: str, hint: str = "", chosen: bool = False) -> Item:
        return Item(label, str(self.at._replace(place=where)), hint, chosen)

    def _home(self) -> Panel:
        eye, view = self.eye, scene(self.eye)
        panel = Panel("Your options", prompt="Open a roll or a sheet…" if view.rolls else "Open a sheet…")
        rolls = [roll for roll in view.rolls if roll.offers]
        for roll in rolls:
            first, *rest = markup.open_roll(roll)
            link = self._link(roll.title, place(ROLL, roll.id), roll.standing)
            panel.entries.append(Entry(first, link if len(rolls) > 1 else None))
            panel.say(rest)
        if len(rolls) == 1:
            panel.offers += rolls[0].offers
        for name, actions in view.actions.items():
            whose = f"{name}: " if eye.gm or len(view.actions) > 1 else ""
            panel.offers += [structs.replace(offer, label=whose + offer.label) for offer in actions]
        panel.offers += [*view.offers, *self.history]
        for prompt in view.prompts:
            panel.say(markup.prose(prompt, "💡 "))
        cast = {character.name: character for character in eye.own()}
        for name in (name for name in dict.fromkeys([*view.order, *cast]) if name in cast):
            line = markup.character(view.characters[name], name == view.turn)
            panel.entries.append(Entry(line, self._link(name, place(SHEET, cast[name].id))))
        if self.free:
            panel.prompt = "Play a character that is here…"
        for name, who in self.free.items():
            claim = self.at._replace(action=CLAIM, place=str(who))
            panel.entries.append(Entry(f"**{markup.escape(name)}** has no player.", Item(name, str(claim))))
        if eye.gm:
            panel.tabs = [
                self._link(page.title, place(DESK, digest(page.title)))
                for page in (desk.preparation(eye), desk.options(eye))
            ]
        if not panel.entries:
            panel.say(["There is no character for you here yet."])
        return panel

    def _sheet(self, who: int, steps: Sequence[str]) -> Panel:
        character = next((c for c in self.eye.cast() if c.id == who), None)
        if not character:
            raise Refused("That character is no longer at the table; choose another with /sheet.")
        view = desk.sheet(self.eye, character)
        panel = Panel(character.name, [Entry(markup.glance(card(self.eye, character)))])
        front = Page("Actions", [], offers=view.actions)
        return self._book(panel, place(SHEET, who), [front, *view.pages], steps)

    def _book(self, panel: Panel, root: str, pages: Sequence[Page], steps: Sequence[str]) -> Panel:
        """One of several pages, or one row of it. Without a page named, the first two share a panel."""
        keyed = {digest(page.title): page for page in pages}
        name = steps[0] if steps and steps[0] in keyed else ""
        shown = [keyed[name]] if name else pages[:2]
        panel.back = HOME
        if len(pages) > 1:
            panel.tabs = [
                self._link(page.title, place(root, key), chosen=key == name) for key, page in keyed.items()
            ]
        for page in shown:
            rows = self._page(panel, page, place(root, digest(page.title)), changes=bool(name))
            if len(steps) > 1 and (row := rows.get(steps[1])):
                opened = Panel(panel.title, offers=_offers(row), back=place(root, name))
                opened.say([*_banner(page), *_row(row, in_full=True)])
                return opened
        return panel

    def _page(self, panel: Panel, page: Page, where: str, changes: bool) -> dict[str, Row]:
        """Without `changes`, the sections' own buttons are left to the page's tab."""
        rows = {}
        panel.say(_banner(page))
        panel.offers += page.offers
        panel.prompt = "Choose a line to roll or change…"
        for section in page.sections:
            fields = section.form.fields if section.form else []
            saved = [f"{field.label}: {field.default}" for field in fields if field.default]
            if section.title and (section.rows or section.text or saved):
                panel.say([f"### {markup.escape(section.title)}"])
            panel.say([line for text in (section.text, *saved) for line in markup.prose(text)])
            for row in sorted(section.rows, key=lambda row: row.faint):
                key = digest(section.title, row.label)
                rows[key] = row
                link = self._link(f"{row.label} {row.value}", place(where, key), row.hint)
                first, *rest = _row(row)
                panel.entries.append(Entry(first, link if _offers(row) else None, row.faint))
                panel.say(rest)
            if changes:
                panel.offers += section.offers
                panel.edits += _edits(section.form) if section.form else []
        return rows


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


def _text(entries: Sequence[Entry]) -> str:
    runs = groupby(entries, lambda entry: entry.runs_on)
    return "\n".join((", " if runs_on else "\n").join(e.text for e in run) for runs_on, run in runs)


def _leaves(entries: Sequence[Entry]) -> list[list[Entry]]:
    leaves: list[list[Entry]] = [[]]
    used = links = 0
    for entry in entries:
        used, links = used + size(entry.text) + 1, links + (1 if entry.link else 0)
        if leaves[-1] and (used > LONGEST_LEAF or links > MOST_CHOICES):
            leaves.append([])
            used, links = size(entry.text) + 1, 1 if entry.link else 0
        leaves[-1].append(entry)
    return leaves
