"""The store: every table in one database."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import platformdirs
from cachetools import LRUCache

from holodice import systems, upgrades
from holodice.engine.journal import read_entry
from holodice.engine.language.names import LONGEST_NAME, plain
from holodice.engine.language.words import brief, printable
from holodice.engine.snapshots import Snapshot
from holodice.refusal import Refused
from holodice.store import allowance, archive, migrations, pictures, snapshots, tokens, upgrading
from holodice.store.backups import Backups
from holodice.store.database import Database, Sql
from holodice.store.failures import NameTaken, NoSuchTable, Unavailable, failed
from holodice.store.journal import StoredJournal
from holodice.store.leases import Lease
from holodice.store.notes import Notes
from holodice.store.schema import ADD_ENTRY, entry_row
from holodice.store.seating import Seats
from holodice.store.sqlite import SQLite
from holodice.store.table_row import TableRow, Transaction, new_revision
from holodice.store.watching import Watcher
from holodice.table import Table

DAYS_TO_REVIVE = 30
MOST_CACHED = 512
DEFAULT_ADDRESS = "http://127.0.0.1:8138"

_NAMED = "SELECT id, name, system, format, deleted_at FROM holodice_tables WHERE folded = ?"
_LISTINGS = """
    SELECT name, system, played_at, deleted_at, room FROM holodice_tables WHERE {} ORDER BY played_at DESC
"""
_ADD = """
    INSERT INTO holodice_tables (name, folded, system, revision, played_at, format, room)
    VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
"""


class _Row(NamedTuple):
    id: int
    name: str
    system: str
    format: int
    deleted_at: float | None


class Listing(NamedTuple):
    name: str
    system: str
    played_at: float
    deleted_at: float | None
    room: int | None  # The bytes left for its history, if it has a size limit.


class StoredTable(Table):
    def __init__(self, table_row: TableRow, system: str) -> None:
        super().__init__(system, journal=StoredJournal(table_row, systems.load(system)))
        self.id = table_row.id  # Unlike its name, this never passes to a later table.
        self.name = table_row.name
        self.seats = Seats(table_row, self.journal.now)
        self.pictures = pictures.StoredPictures(table_row, self.journal.now)


class Store:
    """`url` is a file's path or a postgresql:// URL. Any thread may call any method."""

    def __init__(self, url: str | os.PathLike[str] | None = None) -> None:
        self._db = _connect(os.fspath(url or os.environ.get("HOLODICE_DB") or default_path()))
        try:
            migrations.prepare(self._db)
            if self._db.rows("SELECT id FROM holodice_tables WHERE deleted_at <= ?", _expiry()):
                with suppress(Unavailable):  # A full disk must not keep anyone from reading.
                    self._db.write(_purge_expired)
        except BaseException:
            self._db.close()
            raise
        self.place = self._db.place
        self.notes = Notes(self._db)
        self.backups = Backups(self._db) if isinstance(self._db, SQLite) else None
        self._served_at = ""
        self._watcher = Watcher(self._db)
        self._cache: LRUCache[tuple[int, str, str], StoredTable] = LRUCache(MOST_CACHED)
        self._caching = threading.Lock()

    def close(self) -> None:
        self._watcher.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ping(self) -> None:
        """Raises Unavailable unless the database answers, in a format that this release can write."""
        migrations.refuse_newer(self._db.rows("SELECT version FROM holodice_format")[0][0])

    def check(self) -> None:
        """Read the whole file for damage. Opening does that only for small ones."""
        self._db.check(whole=True)

    def watch(self, callback: Callable[[str], None]) -> Callable[[], None]:
        """Call back, from any thread, with the name of each table that changes. Returns how to stop."""
        self.check()  # Whoever watches is here to stay, and can afford it.
        return self._watcher.watch(callback)

    def lease(self, job: str) -> Lease:
        return Lease(self._db, job)

    # Tables

    def create(self, name: str, system: str, limited: bool = False) -> StoredTable:
        """A table that a stranger asks for should be `limited` in size."""
        room = allowance.HISTORY if limited else None
        return self.add(archive.Archive(name, Snapshot.first(systems.load(system)), []), room)

    def lift_limit(self, name: str) -> None:
        self._table_row(self._find(name)).write(lambda transaction: transaction.changed(room=None))

    def open(self, name: str) -> StoredTable:
        row = self._find(name)
        if row.deleted_at is not None:
            raise self._table_row(row).gone()
        return self._table(row)

    def tables(self, deleted: bool = False) -> list[Listing]:
        """The tables in play, or else the deleted ones; the latest played first."""
        if deleted:
            rows = self._db.rows(_LISTINGS.format("deleted_at > ?"), _expiry())
        else:
            rows = self._db.rows(_LISTINGS.format("deleted_at IS NULL"))
        return [Listing(*row) for row in rows]

    def taken_names(self) -> set[str]:
        """In their plain form. A deleted table keeps its name."""
        return {plain(listing.name) for listing in self.tables() + self.tables(deleted=True)}

    def delete(self, name: str) -> None:
        """It keeps its name, and can be revived with its seats and links, for DAYS_TO_REVIVE."""
        self._table_row(self._find(name)).write(
            lambda transaction: transaction.changed(deleted_at=time.time())
        )

    def revive(self, name: str) -> StoredTable:
        row = self._deleted(name)
        self._table_row(row).write(lambda transaction: transaction.changed(deleted_at=None), deleted=True)
        return self._table(row)

    def purge(self, name: str) -> None:
        """Remove a deleted table now, for good."""
        table_row = self._table_row(self._deleted(name))

        def erase(transaction: Transaction) -> None:
            transaction.sql.execute("DELETE FROM holodice_tables WHERE id = ?", table_row.id)
            transaction.changed()

        table_row.write(erase, deleted=True)

    def export(self, name: str) -> Iterator[bytes]:
        """The table as it is at this call, with its whole history and no seats or tokens."""
        table = self.open(name)
        return archive.write(table.name, table.journal, table.journal.now(), table.pictures.items())

    def restore(self, file: BinaryIO, name: str | None = None) -> StoredTable:
        """A new table from an export. It never takes the place of another."""
        found = archive.read(file)
        return self.add(found._replace(name=name or found.name))

    def add(
        self,
        found: archive.Archive,
        room: int | None = None,
        also: Callable[[Sql, int], None] | None = None,
    ) -> StoredTable:
        """A new table from an archive that has been audited. `also` gets its id, in the same transaction."""
        name, now, entries = _read_name(found.name), found.now, found.entries
        undone = {entry.origin: entry.is_undo for entry in map(read_entry, entries) if entry.origin}
        played_at = read_entry(entries[-1]).at if entries else time.time()
        revision = new_revision()
        row = (name, _folded(name), now.system.name, revision, played_at, upgrades.FORMAT, room)

        def insert_all(sql: Sql) -> _Row:
            _purge_expired(sql)
            added = sql.execute(_ADD, *row).rowcount
            made = _Row(*sql.rows(_NAMED, _folded(name))[0])
            if not added:
                raise _taken(made)
            snapshots.put(sql, made.id, now.head, now.plain)
            story = map(read_entry, entries)
            sql.execute_each(ADD_ENTRY, (entry_row(made.id, e, undone.get(e.number, False)) for e in story))
            pictures.keep(sql, made.id, found.pictures)
            if also:
                also(sql, made.id)
            self._db.signal(sql)
            self._watcher.expect(name, revision)
            return made

        self.ping()
        table = self._table(self._db.write(insert_all))
        self._watcher.announce(name)
        return table

    # Links

    def admit(self, token: str) -> tokens.Pass | None:
        return tokens.admit(self._db, token)

    def host_token(self) -> str:
        return self._db.write(tokens.issue)

    def revoke_hosts(self) -> None:
        self._db.write(tokens.withdraw)

    def url(self, token: str) -> str:
        # A browser sends the fragment to nobody, so the token stays out of logs and referrers.
        return f"{self.address}/join#{token}"

    @property
    def address(self) -> str:
        """Where players reach the server."""
        address = (
            self._served_at or os.environ.get("HOLODICE_URL") or self.notes.get("address") or DEFAULT_ADDRESS
        )
        return str(address).strip().rstrip("/")

    @address.setter
    def address(self, address: str) -> None:
        self._served_at = address
        self.notes.put("address", address)

    def _table_row(self, row: _Row) -> TableRow:
        return TableRow(self._db, self._watcher, row.id, row.name)

    def _table(self, row: _Row) -> StoredTable:
        if row.format < upgrades.FORMAT:
            self._table_row(row).write(
                lambda transaction: upgrading.upgrade(self._db, transaction.sql, row.id)
            )
        key = (row.id, row.name, row.system)
        with self._caching:
            if key not in self._cache:
                self._cache[key] = StoredTable(self._table_row(row), row.system)
            return self._cache[key]

    def _find(self, name: str) -> _Row:
        row = next(map(_Row._make, self._db.rows(_NAMED, _folded(name[: 4 * LONGEST_NAME]))), None)
        if not row or (row.deleted_at is not None and row.deleted_at <= _expiry()):
            # No suggestions: strangers can ask, and the names of tables are the host's business.
            raise NoSuchTable(f"There is no table {brief(_tidy(name))}; check the name, or make it first.")
        return row

    def _deleted(self, name: str) -> _Row:
        row = self._find(name)
        if row.deleted_at is None:
            raise Refused(f"The table {brief(row.name)} has not been deleted; open it as usual.")
        return row


def default_path() -> Path:
    return platformdirs.user_data_path("holodice", appauthor=False) / "holodice.db"


def _connect(url: str) -> Database:
    if url.startswith(("postgresql://", "postgres://")):
        try:
            from holodice.store.postgres import Postgres
        except ImportError as error:
            raise failed("PostgreSQL needs its driver", 'install "holodice[postgres]"') from error
        return Postgres(url)
    if "://" in url:
        raise failed("the database is named by an unknown kind of URL", "give a file's path or postgresql://")
    return SQLite(Path(url))


def _tidy(name: str) -> str:
    return " ".join(printable(name).split())


def _folded(name: str) -> str:
    return plain(_tidy(name))


def _read_name(text: str) -> str:
    """A table's name is also one segment of its URL."""
    name = _tidy(text)
    if not name.strip(". "):
        raise Refused("A table needs a name; type at least one letter.")
    if len(name) > LONGEST_NAME:
        raise Refused(f"That is too long for a table's name; keep it to {LONGEST_NAME} characters.")
    if any(mark in "/\\?#%" or mark < " " for mark in text.strip()):
        raise Refused("A table's name cannot hold / \\ ? # % or control characters; leave them out.")
    return name


def _taken(row: _Row) -> NameTaken:
    if row.deleted_at is None:
        return NameTaken(f"There is already a table {brief(row.name)}; choose another name.", row.name)
    return NameTaken(
        f"A deleted table still has the name {brief(row.name)}; choose another name, "
        "or have the host bring it back or delete it forever.",
        row.name,
    )


def _expiry() -> float:
    return time.time() - DAYS_TO_REVIVE * 24 * 3600


def _purge_expired(sql: Sql) -> None:
    sql.execute("DELETE FROM holodice_tables WHERE deleted_at <= ?", _expiry())
