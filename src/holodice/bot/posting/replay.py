"""The table on either side of each new entry, so that catching up draws what keeping up would."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from holodice.engine import changes
from holodice.engine.journal import Entry
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import Seat, Viewer
from holodice.engine.views.adventure import showing


class Captioned(NamedTuple):
    picture: str = ""
    title: str = ""


def replay(entries: Sequence[Entry], now: Snapshot) -> Iterator[tuple[Entry, Snapshot, Snapshot]]:
    """The entries must be the journal's latest."""
    back = changes.reverse([change for entry in entries for change in entry.changes])
    before = now.after(back, now.head) if entries else now
    for entry in entries:
        after = before.after(entry.changes, now.head)
        yield entry, before, after
        before = after


def new_picture(before: Snapshot, after: Snapshot, seat: Seat) -> Captioned:
    """The scene or handout whose picture has just come into this seat's sight. It is blank if none has."""
    was, are = (_in_sight(each.viewer(seat)) for each in (before, after))
    return next((are[key] for key in are if key and key not in was), Captioned())


def _in_sight(viewer: Viewer) -> dict[str, Captioned]:
    found = {each.picture: Captioned(each.picture, each.title) for each in viewer.handouts()}
    if scene := showing(viewer):
        found[scene.picture] = Captioned(scene.picture, scene.title)
    return found
