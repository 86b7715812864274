"""Looking into backups, and bringing one table back from one. Nothing that is there now is erased."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from holodice import systems, upgrades
from holodice.engine.commands.cast import numbered
from holodice.engine.journal import Step, read_entry
from holodice.engine.language.names import LONGEST_NAME, plain
from holodice.engine.language.words import brief
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import Seat
from holodice.engine.undoing import rewind
from holodice.pictures import keys
from holodice.refusal import Refused
from holodice.store import migrations, seating, snapshots
from holodice.store.archive import Archive
from holodice.store.audit import LAST_TIME, audit, check_entries, check_pictures
from holodice.store.backups import Backup, read_only
from holodice.store.database import Sql
from holodice.store.sqlite import SQLite
from holodice.store.tables import Store, StoredTable

HOST = Seat("gm", "Host")

# Every format has these columns.
_CONTENTS = """
    SELECT name, played_at, (SELECT max(number) FROM holodice_entries WHERE table_id = t.id)
    FROM holodice_tables AS t WHERE deleted_at IS NULL
"""
_TABLE = f"SELECT id, system, format, played_at, {snapshots.COLUMNS} FROM {snapshots.JOINED} WHERE name = ?"
_ENTRIES = "SELECT body FROM holodice_entries WHERE table_id = ? ORDER BY number"
# SQLite checks no types, so a damaged row can hold anything.
_Time = Annotated[float, msgspec.Meta(ge=0, lt=LAST_TIME)]
_Contents = list[tuple[str, _Time, int | None]]


class Version(NamedTuple):
    """A table as one backup has it."""

    backup: Backup
    played_at: float
    posts: int


class Catalog(NamedTuple):
    versions: dict[str, list[Version]]  # By table, the latest first. Copies with no play between count once.
    unreadable: list[Backup]


class _Found(NamedTuple):
    table: Archive
    played_at: float
    seats: list[tuple[Seat, str | None]]  # Each with who it is in another service.


def catalog(store: Store) -> Catalog:
    found, seen = Catalog({}, []), set()
    for backup in store.backups.all() if store.backups else ():
        try:
            with closing(read_only(backup.path)) as copy:
                rows = msgspec.convert(copy.execute(_CONTENTS).fetchall(), _Contents)
        except (OSError, sqlite3.Error, msgspec.ValidationError):
            found.unreadable.append(backup)
            continue
        for name, played_at, posts in sorted(rows, key=lambda row: -row[1]):
            if posts and (name, played_at) not in seen:
                seen.add((name, played_at))
                found.versions.setdefault(name, []).append(Version(backup, played_at, posts))
    return found


def go_back(store: Store, backup: str, name: str) -> StoredTable:
    """Put a table back as the backup has it. It keeps its seats, links and story, and can undo this."""
    table, (then, played_at, _) = store.open(name), _read(store, backup, name)

    def move(now: Snapshot) -> Step:
        text = f"The table is back as it stood on {when(played_at)}"
        if not (step := rewind(now, then.now, HOST.name, text)):
            raise Refused("The table stands just as it did then; choose an earlier backup.")
        return step

    if not _is_its_past(table, then):
        raise Refused(
            f"That backup is not from the past of today's {brief(table.name)}; "
            "bring it back as a separate table."
        )
    used = keys.named(then.now.plain)
    with table.pictures.adopting({key: body for key, body in then.pictures.items() if key in used}):
        table.journal.write(move, HOST, None)
    return table


def bring_back(store: Store, backup: str, name: str) -> StoredTable:
    """A new table, with the seats that it had. Links stay behind: one may have been ended for a reason."""
    found = _read(store, backup, name)
    taken = store.taken_names()
    if plain(name) in taken:
        day = time.strftime("%Y-%m-%d", time.localtime(found.played_at))
        name = f"{name[: LONGEST_NAME - 20].strip()} ({day})"
    if plain(name) in taken:
        name = numbered(name, 1, taken)[0]

    def seat_everyone(sql: Sql, table: int) -> None:
        for seat, external in found.seats:
            key = seating.insert(sql, table, seat.role, seat.name, external)
            seating.hand_over(sql, table, seat.characters, key)

    return store.add(found.table._replace(name=name), also=seat_everyone)


def when(at: float) -> str:
    moment = time.localtime(at)
    return time.strftime(f"%a {moment.tm_mday} %b %Y, %H:%M", moment)


def _is_its_past(table: StoredTable, then: Archive) -> bool:
    """A name can pass to another table. The exact time of an entry tells one history from another."""
    number = then.now.head.number
    if table.system.name != then.now.system.name or number > table.journal.now().head.number:
        return False
    return number > 0 and table.journal.entry(number).at == read_entry(then.entries[-1]).at


def _read(store: Store, backup: str, name: str) -> _Found:
    known = {each.path.name: each.path for each in store.backups.all()} if store.backups else {}
    if backup not in known:
        raise Refused("That backup is no longer kept; reload the page, and choose another.")
    try:
        with _opened(known[backup]) as db:
            found = db.run(lambda sql: _table_in(sql, name))
    except Exception as error:  # The audit runs a system's own code on whatever the file holds.
        raise Refused(
            "That backup is damaged or from a newer Holodice, or the disk is too full to open it; "
            "choose another."
        ) from error
    if not found:
        raise Refused(f"That backup has no table {brief(name)}; choose another.")
    return found


@contextmanager
def _opened(path: Path) -> Iterator[SQLite]:
    """An older format is upgraded in a scratch copy, so that the backup stays as it was."""
    with ExitStack() as stack:
        path.stat()  # Opening would make a file that has gone.
        db = stack.enter_context(closing(SQLite(path)))
        if db.run(migrations.version_of) < migrations.current():
            scratch = stack.enter_context(tempfile.TemporaryDirectory())
            db = stack.enter_context(closing(SQLite(Path(shutil.copy(path, scratch)))))
            migrations.prepare(db)
        yield db


def _table_in(sql: Sql, name: str) -> _Found | None:
    if not (rows := sql.rows(_TABLE, name)):
        return None
    table, system, format, played_at, *columns = rows[0]
    if format != upgrades.FORMAT:
        raise ValueError("It could not be upgraded.")
    now = Snapshot(systems.load(system), *snapshots.read(columns))
    bodies = [body for (body,) in sql.rows(_ENTRIES, table)]
    images = dict(sql.rows("SELECT key, body FROM holodice_pictures WHERE table_id = ?", table))
    check_entries(now.head, bodies)
    audit(now, bodies)
    check_pictures(images)
    externals = dict(sql.rows("SELECT key, external FROM holodice_seats WHERE table_id = ?", table))
    seats = [(seat, externals[seat.key]) for seat in seating.everyone(sql, table)]
    return _Found(Archive(name, now, bodies, images), msgspec.convert(played_at, _Time), seats)
