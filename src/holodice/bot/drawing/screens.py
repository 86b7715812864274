"""A private panel, and how it is laid out in a message. A long panel has several screens."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from msgspec import Struct

from holodice.bot.drawing import addresses, markup
from holodice.bot.drawing.addresses import TICK, Address
from holodice.bot.drawing.messages import Button, Menu, MenuItem, Message, chunks, size
from holodice.bot.limits import DESCRIPTION, MOST_CHOICES, ROW
from holodice.engine.views.shapes import Offer

T = TypeVar("T")

LONGEST_SCREEN = DESCRIPTION // 2  # A longer one scrolls its buttons off a phone.
TICK_LISTS = 3  # On one screen, between a row of buttons and the row that turns the screens.


class PanelLine(Struct):
    text: str
    link: MenuItem | None = None
    inline: bool = False  # It shares a line with others like it.


class Panel(Struct):
    title: str
    lines: list[PanelLine] = []
    offers: list[Offer] = []
    edits: list[Offer] = []  # These forms show saved values.
    pinned: list[Offer] = []  # At most two, which are on every screen.
    stations: list[Offer] = []  # These have a row of their own, on every screen.
    menu: list[Offer] = []  # These are picked from a select.
    ticks: list[MenuItem] = []
    picture: str = ""
    portrait: bool = False  # The picture is shown small.
    tabs: list[MenuItem] = []
    back: str = ""
    prompt: str = "Open…"

    def add_text(self, lines: Sequence[str]) -> None:
        self.lines += map(PanelLine, lines)

    def buttons(self) -> list[tuple[Offer, bool]]:
        """Each offer that is spread over the screens, and whether it edits saved values."""
        return [(offer, False) for offer in self.offers] + [(offer, True) for offer in self.edits]

    def offers_by_key(self) -> dict[str, tuple[Offer, bool]]:
        every = self.buttons() + [(offer, False) for offer in (*self.pinned, *self.stations, *self.menu)]
        return {addresses.key(*each): each for each in every}


def draw(panel: Panel, here: Address, screen: int) -> Message:
    # A row of stations takes the place of the tabs' select, so the tabs join the lines' links.
    tabs, linked_tabs = ([], panel.tabs) if panel.stations else (panel.tabs, [])
    screens = _screens(panel.lines, MOST_CHOICES - len(linked_tabs))
    button_sets = chunks(panel.buttons(), 2 * ROW) or [[]]
    menus = chunks(panel.menu, MOST_CHOICES) or [[]]
    ticks = chunks(chunks(panel.ticks, MOST_CHOICES), TICK_LISTS) or [[]]
    count = max(len(screens), len(button_sets), len(menus), len(ticks))
    screen = min(screen, count - 1)
    here = here._replace(screen=str(screen))

    def on_screen(parts: Sequence[T]) -> T:
        return parts[min(screen, len(parts) - 1)]

    message = Message(title=markup.escape(panel.title), text=_text(on_screen(screens)))
    if count > 1:
        message.title += f" ({screen + 1} of {count})"
    buttons = [addresses.button(offer, here, edits=edits) for offer, edits in on_screen(button_sets)]
    message.rows += chunks(list({button.address: button for button in buttons}.values()), ROW)
    message.rows += chunks([addresses.button(offer, here) for offer in panel.stations], ROW)
    for at, some in enumerate(on_screen(ticks)):
        address = str(here._replace(action=TICK, key=str(at)))
        message.rows.append(Menu.spanning(some, address))
    picks = [(addresses.button(offer, here), offer.hint) for offer in on_screen(menus)]
    links = [MenuItem(pick.label, pick.address, hint) for pick, hint in picks]
    # There is room for only one select, and the lines' own links are also on their tab.
    if links := links or [*(line.link for line in on_screen(screens) if line.link), *linked_tabs]:
        message.rows.append(Menu(panel.prompt, list({link.value: link for link in links}.values())))
    if tabs:
        message.rows.append(Menu("Turn to…", tabs[:MOST_CHOICES]))
    turns = {"Previous": screen - 1, "Next": screen + 1, "Refresh": screen}
    moves = [Button("Back", str(here._replace(place=panel.back, screen="")))] if panel.back else []
    moves += [Button(k, str(here._replace(screen=str(to)))) for k, to in turns.items() if 0 <= to < count]
    message.rows.append([*moves, *(addresses.button(offer, here) for offer in panel.pinned)])
    return message


def _text(lines: Sequence[PanelLine]) -> str:
    runs = groupby(lines, lambda line: line.inline)
    return "\n".join((", " if inline else "\n").join(e.text for e in run) for inline, run in runs)


def _screens(lines: Sequence[PanelLine], most_links: int) -> list[list[PanelLine]]:
    screens: list[list[PanelLine]] = [[]]
    used = links = 0
    for line in lines:
        used, links = used + size(line.text) + 1, links + (1 if line.link else 0)
        if screens[-1] and (used > LONGEST_SCREEN or links > most_links):
            screens.append([])
            used, links = size(line.text) + 1, 1 if line.link else 0
        screens[-1].append(line)
    return screens
