"""What one seat sees in private: its options, a sheet, the scene and its handouts, or the GM's desk."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from holodice.bot.drawing import markup, screens
from holodice.bot.drawing.addresses import (
    CLAIM,
    DESK,
    HOME,
    MISSED,
    ROLL,
    SEE,
    SHEET,
    STORY,
    WHISPERS,
    Address,
    link,
    place,
)
from holodice.bot.drawing.messages import MenuItem, Message, digest, picture_file
from holodice.bot.drawing.page_panels import add_page, tabbed
from holodice.bot.drawing.rolls import open_rolls
from holodice.bot.drawing.screens import Panel, PanelLine
from holodice.bot.limits import MOST_CHOICES, ROW
from holodice.engine.language.words import listed
from holodice.engine.state.seats import SPECTATOR, Viewer
from holodice.engine.views import pages
from holodice.engine.views.adventure import attendance_page
from holodice.engine.views.scene import scene
from holodice.engine.views.shapes import Offer, Page, Scene
from holodice.refusal import Refused
from holodice.table import Table

MISSED_AT_ONCE = 100
DUE = ("urgent", "primary")  # The styles of offers that the table is waiting for.


class Panels:
    """`history` is undo and redo. `claimable` is the characters that this user may claim, by name."""

    def __init__(
        self,
        table: Table,
        viewer: Viewer,
        table_tag: str,
        history: Sequence[Offer],
        claimable: Mapping[str, int] = {},
    ) -> None:
        self.table = table
        self.viewer = viewer
        self.at = Address(SEE, table=table_tag)
        self.history = history
        self.claimable = claimable

    def find(self, where: str) -> Panel:
        kind, *steps = where.split("/")
        if kind == ROLL and (view := open_rolls(self.viewer).get(int(steps[0]))):
            panel = Panel("Open roll", offers=view.offers, back=HOME)
            panel.add_text(markup.open_roll(view))
            if not view.offers:
                panel.add_text(["-# You have no say in this roll just now."])
            return panel
        if kind == SHEET:
            return self._sheet(int(steps[0]), steps[1:])
        if kind == DESK and self.viewer.gm:
            return self._desk(steps)
        if kind == STORY:
            return self._story(steps)
        if kind == WHISPERS:
            return self._whispers()
        if kind == MISSED:
            return self._missed(*map(int, steps))
        return self._home()

    def message(self, where: str, screen: int = 0) -> Message:
        panel = self.find(where)
        message = screens.draw(panel, self.at._replace(place=where), screen)
        message.file, message.thumbnail = picture_file(self.table.pictures.get, panel.picture), panel.portrait
        return message

    def _home(self) -> Panel:
        viewer, view = self.viewer, scene(self.viewer)
        panel = Panel("Your options", prompt="Open a roll or a sheet…" if view.rolls else "Open a sheet…")
        rolls = [roll for roll in view.rolls if roll.offers]
        for roll in rolls:
            first, *rest = markup.open_roll(roll)
            item = link(self.at, roll.title, place(ROLL, roll.id), roll.standing)
            panel.lines.append(PanelLine(first, item if len(rolls) > 1 else None))
            panel.add_text(rest)
        if len(rolls) == 1:
            panel.offers += rolls[0].offers
        self._add_moves(panel, view)
        panel.pinned += self.history
        advice = [] if viewer.gm else [view.characters[name].advice for name in view.actions]
        for prompt in dict.fromkeys([*view.prompts, *advice]):
            panel.add_text(markup.prose(prompt, "💡 "))
        panel.add_text([line for chase in view.chases for line in markup.chase(chase)])
        panel.lines += self._cast(view)
        if self.claimable:
            panel.prompt = "Play a character that is here…"
        for name, who in self.claimable.items():
            claim = self.at._replace(action=CLAIM, place=str(who))
            panel.lines.append(
                PanelLine(f"**{markup.escape(name)}** has no player.", MenuItem(name, str(claim)))
            )
        if view.showing or view.counters or view.handouts:
            panel.tabs.append(link(self.at, "Scene, counters and handouts", STORY))
        if self.table.whispers(viewer.seat, 1):
            panel.tabs.append(link(self.at, "Whispers", WHISPERS))
        for page in self.table.desk(viewer.seat):
            panel.tabs.append(link(self.at, page.title, place(DESK, digest(page.title))))
        if not panel.lines:
            panel.add_text(["There is no character for you here yet."])
        if panel.stations and panel.tabs:
            panel.prompt = "Open a sheet, or turn to…"
        return panel

    def _add_moves(self, panel: Panel, view: Scene) -> None:
        """Those that are due come first, since a screen has room for only a few."""
        moves, gm = [], self.viewer.gm
        for chase in view.chases:
            whose = f"{chase.quarry}: " if len(view.chases) > 1 else ""
            moves += [structs.replace(offer, label=whose + offer.label) for offer in chase.offers]
        for name, actions in view.actions.items():
            whose = f"{name}: " if gm or len(view.actions) > 1 else ""
            named = [structs.replace(offer, label=whose + offer.label) for offer in actions]
            if not (gm or panel.stations):
                panel.stations = [offer for offer in named if offer.group][:ROW]
            moves += [offer for offer in named if offer not in panel.stations]
        # A ruling that the table waits for leads, so that its answers are side by side on the first screen.
        is_pressing = any(offer.style == "urgent" for offer in view.offers)
        rulings = [offer for offer in view.offers if is_pressing and offer.style in DUE]
        moves += [offer for offer in view.offers if offer not in rulings]
        moves.sort(key=lambda offer: (offer.style not in DUE, bool(offer.group)))
        panel.offers = [*_with_distinct_labels(rulings), *panel.offers, *moves]

    def _cast(self, view: Scene) -> list[PanelLine]:
        """This seat's characters, each with the vehicle that they are in and the rest of its crew."""
        ids = {character.name: character.id for character in self.viewer.roster()}
        own = {character.name for character in self.viewer.own()}
        away = [] if self.viewer.gm else [card for card in view.characters.values() if card.away]
        drawn = [markup.with_crew(card, crew, view.turn) for card, crew in view.lineup()]
        drawn += [markup.with_crew(card, [], view.turn) for card in away]
        return [
            PanelLine(line, link(self.at, name, place(SHEET, ids[name])))
            for lines in drawn
            if own.intersection(lines)
            for name, line in lines.items()
        ]

    def _story(self, steps: Sequence[str]) -> Panel:
        view = scene(self.viewer)
        if handout := next((each for each in view.handouts if [digest(each.title)] == steps), None):
            panel = Panel(handout.title, picture=handout.picture, back=STORY)
            panel.add_text(markup.prose(handout.text, emotes=True))
            return panel
        panel = Panel("No scene is showing", back=HOME, prompt="Read a handout…")
        if view.showing:
            panel.title, panel.picture = view.showing.title, view.showing.picture
            panel.add_text(
                [*markup.prose(view.showing.text, emotes=True), *markup.prose(view.showing.notes, "🔒 ")]
            )
        panel.add_text(list(map(markup.counter, view.counters)))
        panel.offers += [offer for each in view.counters for offer in (each.less, each.more) if offer]
        for each in view.handouts:
            item = link(self.at, each.title, place(STORY, digest(each.title)))
            panel.lines.append(PanelLine(f"📄 {markup.escape(each.title)}", item))
        return panel

    def _whispers(self) -> Panel:
        panel = Panel("Whispers, latest first", back=HOME)
        for post in reversed(self.table.whispers(self.viewer.seat)):
            panel.add_text([] if post.reverses else markup.post_lines(post.lines, post.undone))
        return panel

    def _missed(self, first: int, last: int, start: int) -> Panel:
        """The public posts behind a digest, with their dice, from `start` on."""

        def end(start: int) -> int:
            return min(start + MISSED_AT_ONCE - 1, last)

        def title(start: int) -> str:
            return f"Posts {start - first + 1} to {end(start) - first + 1}"

        panel = Panel(f"{title(start)} of {last - first + 1}")
        for post in self.table.log(SPECTATOR, end(start) + 1, end(start) - start + 1):
            panel.add_text(markup.post_lines(post.lines, post.undone))
        starts = range(first, last + 1, MISSED_AT_ONCE)
        if len(starts) > 1:
            nearby = starts[max(0, starts.index(start) - MOST_CHOICES // 2) :][:MOST_CHOICES]
            panel.tabs = [
                link(self.at, title(each), place(MISSED, first, last, each), chosen=each == start)
                for each in nearby
            ]
        return panel

    def _desk(self, steps: Sequence[str]) -> Panel:
        attendance = attendance_page(self.viewer)
        if steps != [digest(attendance.title)]:
            tabs = self.table.desk(self.viewer.seat)
            return tabbed(self.at, Panel("Desk"), DESK, tabs, steps or [digest(tabs[0].title)])
        # Lists to tick take the place of a row for each player.
        (roster, *others), players = attendance.sections, self.viewer.state.players()
        panel = Panel(attendance.title, back=HOME)
        add_page(
            self.at, panel, structs.replace(attendance, sections=others), place(DESK, *steps), changes=True
        )
        panel.add_text(["-# Tick who is here."] if players else [])
        panel.ticks = [
            MenuItem(row.label, str(players[row.label].id), chosen=not players[row.label].away)
            for row in roster.rows
        ]
        return panel

    def _sheet(self, who: int, steps: Sequence[str]) -> Panel:
        character = next((c for c in self.viewer.roster() if c.id == who), None)
        if not character:
            raise Refused("That character is no longer at the table; choose another with /sheet.")
        view = pages.sheet(self.viewer, character)
        panel = Panel(character.name, picture=view.card.portrait, portrait=True)
        panel.add_text([markup.condition(view.card)])
        if view.card.aboard:
            panel.add_text([markup.escape(f"Aboard {view.card.aboard}, as {view.card.station}.")])
        front = Page("Actions", [], offers=view.actions)
        panel = tabbed(self.at, panel, place(SHEET, who), [front, *view.pages], steps)
        if view.menus and steps in ([], [digest(front.title)]):
            panel.prompt = f"{listed([menu.label for menu in view.menus], 'or').capitalize()}…"
            panel.menu = [
                structs.replace(offer, label=f"{'✓ ' * (offer.style == 'chosen')}{menu.label}: {offer.label}")
                for menu in sorted(view.menus, key=lambda menu: menu.folded)
                for offer in menu.offers
            ]
        return panel


def _with_distinct_labels(offers: Sequence[Offer]) -> list[Offer]:
    """A button shows no hint, so those that share a label get theirs in it."""
    labels = [offer.label for offer in offers]
    return [
        structs.replace(offer, label=f"{offer.label} ({offer.hint})")
        if labels.count(offer.label) > 1
        else offer
        for offer in offers
    ]
