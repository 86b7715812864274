"""Does a table from a file hold together? Each check raises ValueError with what it found."""

from collections.abc import Mapping, Sequence

import msgspec

from holodice.engine.commands.cast import MOST_CHARACTERS
from holodice.engine.journal import read_entry, take_back
from holodice.engine.snapshots import Head, Snapshot
from holodice.engine.state.seats import GM, SPECTATOR
from holodice.engine.views import scene
from holodice.pictures import collection, keys
from holodice.store import snapshots

LAST_SERIAL = 2**30  # A character's id must fit a database's integer, with room to add more.
LAST_TIME = 2**34  # Five centuries off, and within every platform's calendar.

Bodies = Sequence[bytes | msgspec.Raw]


def audit(now: Snapshot, entries: Bodies) -> None:
    """For a table in today's format, whose entries have been checked."""
    _require(now.plain.keys() >= {"characters", *snapshots.FIELDS}, "part of the table is missing")
    _check_history(now, entries)
    _check_cast(now)
    for rules in (now.state.rules, *(getattr(roll, "rules", now.state.rules) for roll in now.state.rolls)):
        rules.check()
    for seat in (GM, SPECTATOR):
        scene.view(now.viewer(seat))


def _require(sound: bool, fault: str) -> None:
    if not sound:
        raise ValueError(fault)


def check_entries(head: Head, entries: Bodies) -> None:
    """What holds in every format, and must before a history is walked."""
    seen = undo = redo = 0
    for number, entry in enumerate(map(read_entry, entries), 1):
        _require(entry.number == number, f"entry {number} is missing")
        public = bool(entry.public_lines)
        seen, undo, redo = seen + public, entry.undo, entry.redo
        _require(
            entry.seen == (seen if public else 0)
            and all(0 <= other <= number for other in (undo, redo, entry.origin + 1, entry.origin_seen))
            and entry.origin >= 0
            and 0 <= entry.after <= seen
            and 0 <= entry.at < LAST_TIME,
            f"entry {number} is out of step",
        )
        # A command changes each place once, so taking it back costs no more than giving it did.
        places = {tuple(change.path) for change in entry.changes}
        _require(len(places) == len(entry.changes), f"entry {number} is larger than any real table's")
    _require(
        (head.number, head.seen, head.undo, head.redo) == (len(entries), seen, undo, redo),
        "its last entries are missing",
    )


def check_pictures(pictures: Mapping[str, bytes]) -> None:
    listing = [collection.Listed(key, len(picture)) for key, picture in pictures.items()]
    _require(collection.fits(listing), "it has more pictures than a table holds")
    for key, picture in pictures.items():
        from holodice.pictures.images import is_rewritten  # Pillow is loaded only if there are any.

        _require(bool(keys.KEY.fullmatch(key)) and is_rewritten(picture), "a picture is not as it was saved")


def _check_history(now: Snapshot, entries: Bodies) -> None:
    """Take every change back, as undo would. That must fit at each step and end at an empty table."""
    tree = now.plain
    for body in reversed(entries):
        tree = take_back(tree, read_entry(body))
    _require(
        Snapshot(now.system, now.head, tree).state == now.system.state(),
        "its history does not match the table",
    )


def _check_cast(now: Snapshot) -> None:
    cast = now.state.characters
    serial = now.head.serials.get("character", 0)
    _require(len(cast) <= MOST_CHARACTERS and 0 <= serial < LAST_SERIAL, "it has too many characters")
    for key, character in cast.items():
        _require(0 < key == character.id <= serial, "its characters are misnumbered")
        # The rules for a new name may have tightened since this one was given, so only an empty
        # name and control characters are refused.
        _require(min(character.name, default="") >= " ", "a character has an impossible name")
    _require(len({c.name for c in cast.values()}) == len(cast), "two characters have one name")
