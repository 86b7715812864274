"""The library's front door. The page, the bot and the terminal come in by it too."""

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec

from holodice import systems
from holodice.dice import Dice, fair_dice
from holodice.engine import referee
from holodice.engine.basis import Basis
from holodice.engine.commands.base import Command
from holodice.engine.journal import PRIVATE, Entry, Journal, MemoryJournal, Step
from holodice.engine.language import completion
from holodice.engine.language.names import find
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import GM, Seat, Viewer
from holodice.engine.system import System
from holodice.engine.undoing import reversals
from holodice.engine.views import pages, preview, scene
from holodice.engine.views.adventure import attendance_page, scenes_page
from holodice.engine.views.options import table_options
from holodice.engine.views.preparation import preparation
from holodice.engine.views.shapes import Offer, Page, Scene, SheetView
from holodice.engine.views.story import Line, Post, for_chat
from holodice.pictures import MemoryPictures, Pictures

if TYPE_CHECKING:
    from holodice.forecast import Forecast

Who = Seat | str | None
MOST_PRIVATE = 2000  # Whispers that are looked through for one page of a seat's log.


class Table:
    """One game. `seat` is the name of a player's character; without it you are the GM.

    `dice` scripts the table: it takes a number of sides and returns one face.
    """

    def __init__(self, system: str, dice: Dice | None = None, journal: Journal | None = None) -> None:
        self.system: System = systems.load(system)
        self.dice = dice or fair_dice
        self.journal = journal or MemoryJournal(self.system)
        self.pictures: Pictures = MemoryPictures(self.journal.now)

    def do(
        self,
        command: str | Command,
        seat: Who = None,
        stamp: int | None = None,
        request: str | None = None,
        basis: Basis | None = None,
    ) -> Post:
        """Give one command, and get its story. A refusal changes nothing.

        `stamp` is the offer's, for a button. A `request` id that is sent again is not carried out again.
        With a `basis`, a command that the table has overtaken on its way is refused.
        """
        who = self.seat(seat)
        words = command.lower().split() if isinstance(command, str) else []
        if words and words[0] == "help":
            return Post(0, who.name, 0, [Line(self.help(" ".join(words[1:]), who))])

        def move(now: Snapshot) -> Step | None:
            vet = partial(basis.check, self.journal, now, who) if basis else None
            if step := referee.step(now, self.journal.entry, who, command, self.dice, stamp, vet):
                self.pictures.check(now, step[1])
            return step

        entry = self.journal.write(move, who, request)
        return post(entry, who) if entry else Post(0, who.name, 0, [])

    def view(self, seat: Who = None) -> dict[str, Any]:
        """What the seat may see, ready for json.dumps."""
        now = self.journal.now()
        return scene.view(Viewer(self.system, now.state, self.seat(seat, now)))

    def log(self, seat: Who = None, before: int | None = None, limit: int = 50) -> list[Post]:
        """The latest posts numbered below `before`, oldest first."""
        who = self.seat(seat)
        entries = self.journal.page(before, limit, public=who.role != "gm")
        if entries and who.role == "player":
            entries += self._private(who, entries[0].seen, entries[-1].seen)
        return self._posts(sorted(entries, key=lambda entry: entry.number), who)

    def whispers(self, seat: Who = None, limit: int = 50) -> list[Post]:
        """The latest whispers, and handouts for some, that this seat has sent or been sent."""
        who = self.seat(seat)
        return self._posts(self._private(who, 0, self.journal.now().head.seen)[-limit:], who)

    def _private(self, seat: Seat, first: int, last: int) -> list[Entry]:
        found = (
            self.journal.private(first, last, MOST_PRIVATE)
            if PRIVATE in self.journal.now().head.serials
            else []
        )
        return [entry for entry in found if _may_read(entry, seat)]

    def _posts(self, entries: list[Entry], seat: Seat) -> list[Post]:
        undone = self.journal.undone(entries[0].number, entries[-1].number) if entries else set()
        return [post(entry, seat, entry.number in undone) for entry in entries]

    def odds(self, command: str, seat: Who = None) -> dict[str, Fraction]:
        """The chance of each outcome as the dice fall, before anything is spent."""
        return preview.odds(self.journal.now(), self.seat(seat), command)

    def forecast(self, **question: Any) -> "Forecast":
        """Play the fight many times over, changing nothing. See `holodice.forecast.forecast`."""
        from holodice.forecast import forecast

        return forecast(self.journal.now(), **question)

    # For front ends: the same view as typed structs, with stamps on the offers.

    def scene(self, seat: Who = None) -> Scene:
        return scene.scene(self.viewer(seat))

    def sheet(self, name: str, seat: Who = None) -> SheetView:
        viewer = self.viewer(seat)
        return pages.sheet(viewer, find(name, viewer.named(), "character"))

    def desk(self, seat: Who = None) -> list[Page]:
        """The GM's preparation and the table's options."""
        viewer = self.viewer(seat)
        return (
            [preparation(viewer), table_options(viewer), scenes_page(viewer), attendance_page(viewer)]
            if viewer.gm
            else []
        )

    def history(self, seat: Who = None, now: Snapshot | None = None) -> list[Offer]:
        """Undo and redo, where there is something to reverse."""
        now = now or self.journal.now()
        viewer = self.viewer(seat, now)
        return reversals(viewer, now, self.journal.entry) if viewer.gm else []

    def preview(self, command: str, seat: Who = None) -> preview.Preview:
        return preview.preview(self.journal.now(), self.seat(seat), command)

    def complete(self, line: str, seat: Who = None) -> list[completion.Completion]:
        return completion.complete(self.viewer(seat), line)

    def help(self, verb: str = "", seat: Who = None) -> str:
        return completion.explain(self.viewer(seat), verb)

    def viewer(self, seat: Who = None, now: Snapshot | None = None) -> Viewer:
        now = now or self.journal.now()
        return now.viewer(self.seat(seat, now))

    def seat(self, seat: Who, now: Snapshot | None = None) -> Seat:
        if not isinstance(seat, str):
            return seat or GM
        character = (now or self.journal.now()).state.player(seat)
        return Seat("player", character.name, frozenset({character.id}))


def _may_read(entry: Entry, seat: Seat) -> bool:
    return seat.role == "gm" or (seat.role == "player" and not seat.characters.isdisjoint(entry.audience))


def post(entry: Entry, seat: Seat, undone: bool = False) -> Post:
    """An entry as this seat may see it."""
    public = entry.public_lines
    chat = for_chat(f"{line.text}." if line.tone == "heading" else line.text for line in public)
    made = Post(entry.seen, entry.by, entry.at, public, undone=undone, reverses=entry.origin_seen, chat=chat)
    if entry.private and _may_read(entry, seat):
        made.number, made.lines, made.private = entry.after, entry.private, True
    if seat.role == "gm":
        made.number, made.reverses = entry.number, entry.origin
        made.lines, made.command, made.secret = entry.lines, entry.command, not public
    # A caller who changes their post must not change the journal.
    made.lines = msgspec.convert(msgspec.to_builtins(made.lines), list[Line])
    return made
