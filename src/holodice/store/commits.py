"""Writing to SQLite. Commands that are waiting share one commit, so a slow disk grows no queue.

Each runs in its own thread, and is answered only once that commit is on disk. If anything in a shared
transaction fails, all of it is rolled back and the others run again, each alone. Nobody has seen their dice.
"""

import sqlite3
import threading
from collections.abc import Callable
from typing import TypeVar

from holodice.store.database import Sql, Turn
from holodice.store.failures import Unconfirmed

T = TypeVar("T")

LINGER = 0.05  # Seconds before a command looks whether the writer that it left the commit to has given up.


class _Batch:
    """An open transaction, and then how it ended."""

    def __init__(self, sql: Sql) -> None:
        self.sql = sql
        self.tables: set[int | None] = set()
        self.ended = threading.Event()
        self.committed = False
        self.failure: BaseException | None = None  # Of the commit itself.


class Writer:
    """The one connection that writes. It raises the driver's errors."""

    def __init__(self, open: Callable[[], Sql], reading: Turn) -> None:
        self._open, self._reading = open, reading
        self._lock = threading.Lock()
        self._turn = Turn(self._lock)
        self._waiting: set[int] = set()  # Threads.
        self._sql: Sql | None = None
        self._batch: _Batch | None = None

    def write(self, work: Callable[[Sql], T], table: int | None = None) -> T:
        """With a `table`, the work is a command at that table, and may share a commit with others'."""
        self._waiting.add(me := threading.get_ident())
        try:
            with self._turn:
                self._waiting.discard(me)
                batch, result = self._add(work, table)
        finally:
            self._waiting.discard(me)
        while not batch.ended.wait(LINGER):
            if self._lock.acquire(blocking=False):
                try:
                    self._commit()
                finally:
                    self._lock.release()
        if batch.committed:
            return result
        # This flush is the only step after the moment of commit.
        if getattr(batch.failure, "sqlite_errorname", "") == "SQLITE_IOERR_DIR_FSYNC":
            raise Unconfirmed from batch.failure
        if batch.failure and len(batch.tables) == 1:
            raise batch.failure
        return self.write(work)

    def outside_commits(self) -> object:
        """A value that changes whenever another process, or another store, commits."""
        with self._turn:
            sql = self._connection()
            return sql, sql.value("PRAGMA data_version")

    def close(self) -> None:
        with self._lock:
            self._commit()
            self._disconnect()

    def _add(self, work: Callable[[Sql], T], table: int | None) -> tuple[_Batch, T]:
        if self._batch and (table is None or table in self._batch.tables):
            self._commit()
        begun = self._batch
        batch = self._batch = begun or _Batch(self._connection())
        try:
            if not begun:
                batch.sql.execute("BEGIN IMMEDIATE")
            result = work(batch.sql)
        except BaseException:
            self._end(batch)
            raise
        batch.tables.add(table)
        if table is None or not self._waiting:
            self._commit()
        return batch, result

    def _commit(self) -> None:
        if not (batch := self._batch):
            return
        try:
            with self._reading:
                batch.sql.execute("COMMIT")
            batch.committed = True
        except Exception as error:
            batch.failure = error
        finally:
            self._end(batch)

    def _end(self, batch: _Batch) -> None:
        try:
            batch.sql.connection.rollback()
        except sqlite3.Error:
            self._disconnect()
        finally:
            self._batch = None
            batch.ended.set()

    def _connection(self) -> Sql:
        self._sql = self._sql or self._open()
        return self._sql

    def _disconnect(self) -> None:
        if self._sql:
            self._sql.connection.close()
        self._sql = None
