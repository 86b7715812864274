"""A table's own row, which is the lock on everything else of that table."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from holodice.engine.language.words import brief
from holodice.engine.state.seats import Seat
from holodice.store import migrations
from holodice.store.database import Database, Sql, Turn
from holodice.store.failures import NoSuchTable, Unconfirmed
from holodice.store.watching import Watcher

T = TypeVar("T")

_LOCK = """
    SELECT revision, deleted_at, room, (SELECT version FROM holodice_format) FROM holodice_tables WHERE id = ?
"""


def new_revision() -> int:
    return secrets.randbits(62)


@dataclass
class Seating:
    """What has been read of a table's seats. It is good at these revisions."""

    revisions: tuple[int | None, ...]
    seats: list[Seat] | None = None
    by_token: dict[str, Seat] = field(default_factory=dict)
    nobody_waits: bool = False


class Transaction:
    """A transaction that has one table to itself."""

    def __init__(self, sql: Sql, revision: int, room: int | None) -> None:
        self.sql = sql
        self.revision = revision
        self.room = room
        self.changes: dict[str, float | None] = {}
        self.same_seating = True

    def changed(self, **columns: float | None) -> None:
        """Watchers must hear of this, and every process must read the table again."""
        self.same_seating = False
        self._revise(**columns)

    def played(self, at: float) -> None:
        """The same for an entry, which leaves what this process knows of the seats good."""
        self._revise(played_at=at)

    def _revise(self, **columns: float | None) -> None:
        self.revision = new_revision()
        self.changes |= {"revision": self.revision, **columns}


class _Writing(threading.local):
    sql: Sql | None = None


class TableRow:
    def __init__(self, db: Database, watcher: Watcher, id: int, name: str) -> None:
        self.db = db
        self.id = id
        self.name = name
        self._watcher = watcher
        self._writer = Turn(threading.Lock())  # A flood at one table waits here, and takes no connections.
        self._writing = _Writing()
        self._seating = Seating(())

    def revision(self) -> int | None:
        """It is None once the table has been erased."""
        rows = self.rows("SELECT revision FROM holodice_tables WHERE id = ?")
        return self.saw(rows[0][0] if rows else None)

    def saw(self, revision: int | None) -> int | None:
        """Whatever is known of the seats must be no older than anything that has been read."""
        if revision not in self._seating.revisions:
            self._seating = Seating((revision,))
        return revision

    def seating(self, check: bool) -> Seating:
        """Unless it is checked, it is only as fresh as the last snapshot that was taken.

        Add to it only what is read after this call, and never in mid-write.
        """
        if check:
            self.revision()
        return self._seating

    def rows(self, query: str, *values: Any) -> list[Any]:
        """The table's id is the first value.

        In mid-write this reads through the writer's connection. A second one each could drain the pool.
        """
        return (self._writing.sql or self.db).rows(query, self.id, *values)

    def write(self, work: Callable[[Transaction], T], deleted: bool = False, command: bool = False) -> T:
        def locked(sql: Sql) -> tuple[T, bool]:
            rows = sql.rows(_LOCK + sql.for_update, self.id)
            if not rows or (rows[0][1] is not None) != deleted:
                raise self.gone()
            revision, _, room, version = rows[0]
            migrations.refuse_newer(version)  # Another process may have upgraded the database.
            transaction = Transaction(sql, revision, room)
            self._writing.sql = sql
            try:
                result = work(transaction)
            finally:
                self._writing.sql = None
            if transaction.same_seating and revision in (seating := self._seating).revisions:
                seating.revisions = (revision, transaction.revision)
            if transaction.changes:
                columns, values = " = ?, ".join(transaction.changes), transaction.changes.values()
                sql.execute(f"UPDATE holodice_tables SET {columns} = ? WHERE id = ?", *values, self.id)
                self.db.signal(sql)
                self._watcher.expect(self.name, transaction.revision)
            return result, bool(transaction.changes)

        with self._writer:
            try:
                result, changed = self.db.write(locked, self.id if command else None)
            except Unconfirmed:
                self._watcher.forget(self.name)
                self._watcher.announce(self.name)
                raise
        if changed:
            self._watcher.announce(self.name)
        return result

    def gone(self) -> NoSuchTable:
        return NoSuchTable(f"The table {brief(self.name)} has been deleted; ask its host to revive it.")
