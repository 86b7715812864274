"""Which posts share a message. An open roll gathers the commands that answer it, until it settles."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from holodice.engine import changes
from holodice.engine.journal import Entry, Journal, Moment
from holodice.engine.seats import GM, SPECTATOR, Eye
from holodice.engine.views import RollView

BATCH = 50  # Entries to take in at a time, when catching up.
KEPT = 100  # Settled threads that an undo can still strike through.


class Sent(Struct, array_like=True):
    id: int
    digest: str  # Of what it shows.


class Part(Struct, array_like=True):
    """One post in a thread."""

    number: int
    lasting: int  # Its lines after this many only say how an open roll stood at the time.


class Thread(Struct, omit_defaults=True):
    """The posts that are drawn as one message, or as several if they are long."""

    parts: list[Part]
    rolls: list[int] = []  # Every roll that has been open in it.
    sent: list[Sent] = []
    open: bool = False
    drawn: bool = False  # False while Discord is behind.


def open_rolls(eye: Eye[Any]) -> dict[int, RollView]:
    return {roll.id: eye.system.show_roll(eye, roll) for roll in eye.state.rolls if eye.follows(roll)}


def gather(threads: list[Thread], journal: Journal, now: Moment, since: int) -> int:
    """Add the public posts that came after entry `since`. Returns how far that got."""
    for entry, before, after in islice(_replay(journal, now, since), BATCH):
        if entry.seen:
            _place(threads, entry, before, after)
        since = entry.number
    live = open_rolls(Eye(now.system, now.state, SPECTATOR))
    if since == now.head.number and (older := _unheld(threads, live)):
        threads.append(Thread([], older))  # They were open before the channel was bound.
    for thread in threads:
        was, thread.open = thread.open, any(roll in live for roll in thread.rolls)
        if was or thread.open:
            thread.drawn = False
    return since


def _unheld(threads: list[Thread], rolls: Iterable[int]) -> list[int]:
    held = {roll for thread in threads for roll in thread.rolls}
    return [roll for roll in rolls if roll not in held]


def forget(threads: list[Thread]) -> list[Thread]:
    return [thread for thread in threads[:-KEPT] if thread.open or not thread.drawn] + threads[-KEPT:]


def _replay(journal: Journal, now: Moment, since: int) -> Iterator[tuple[Entry, Moment, Moment]]:
    """Each entry with the table on either side of it, so that catching up draws what keeping up would."""
    missed = now.head.number - since
    entries = journal.page(now.head.number + 1, missed, public=False) if missed > 0 else []
    plain = now.plain
    for entry in reversed(entries):
        plain = changes.apply(plain, changes.reverse(entry.changes))
    before = Moment(now.system, now.head, plain) if entries else now
    for entry in entries:
        after = Moment(now.system, now.head, changes.apply(before.plain, entry.changes))
        yield entry, before, after
        before = after


def _place(threads: list[Thread], entry: Entry, before: Moment, after: Moment) -> None:
    was, are = (open_rolls(Eye(moment.system, moment.state, SPECTATOR)) for moment in (before, after))
    lines = entry.public_lines
    part = Part(entry.seen, len(lines))
    while part.lasting and lines[part.lasting - 1].open:
        part.lasting -= 1
    new = _unheld(threads, are)
    changed = {roll for roll in was if was[roll] != are.get(roll)}
    touched = [thread for thread in threads if changed.intersection(thread.rolls)]
    for thread in threads:
        if thread in touched or any(each.number == entry.origin_seen for each in thread.parts):
            thread.drawn = False
    # Anything but an answer joins the roll only if that keeps the channel in order.
    if len(touched) == 1 and not entry.origin:
        (thread,) = touched
        if _answers(entry, before, changed) or (thread is threads[-1] and not new):
            thread.parts.append(part)
            thread.rolls = thread.rolls + new
            return
    threads.append(Thread([part], new))


def _answers(entry: Entry, before: Moment, rolls: set[int]) -> bool:
    """Did these rolls offer such a command?"""
    views = open_rolls(Eye(before.system, before.state, GM))
    verbs = {offer.command.split()[0] for roll in rolls for offer in views[roll].offers}
    return entry.command.split()[0].lower() in verbs
