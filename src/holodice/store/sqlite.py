"""One private file. It keeps the rollback journal: WAL can corrupt in the SQLite that many Pythons link."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from holodice.store import database
from holodice.store.commits import Writer
from holodice.store.database import Sql, Turn
from holodice.store.failures import Unavailable, busy, damaged, failed, full

T = TypeVar("T")

POLL = 0.02
ALWAYS_CHECKED = 16 * 2**20  # Bytes. Reading a larger file through would slow every `holodice do`.


def connect(path: Path, script: str) -> sqlite3.Connection:
    """`script` should read the schema, so that damage there is found now."""
    connection = sqlite3.connect(
        path, timeout=database.PATIENCE, isolation_level=None, check_same_thread=False
    )
    try:
        connection.executescript(script)
    except sqlite3.Error:
        connection.close()
        raise
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damage, which Python cannot read.
        connection.close()
        malformed = sqlite3.DatabaseError("malformed database schema")
        malformed.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise malformed from error
    return connection


class _Sql(Sql):
    for_update = ""  # A writer already has the whole file.
    types = {"serial": "INTEGER", "never_reused": "AUTOINCREMENT", "real": "DOUBLE", "bytes": "BLOB"}

    def table_names(self) -> list[str]:
        found = self.rows("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
        return [name for (name,) in found]


class SQLite(database.Database):
    errors = sqlite3.Error

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.place = str(self.path)
        self.backup_folder = Path(f"{self.place}.backups")
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Never open a file that exists: on POSIX, closing it would drop this process's locks on it.
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise self._unusable(error.strerror) from error
        # Readers and commits shut each other out. SQLite's own way to wait is to sleep, for up to 100 ms at
        # a time, and on a slow disk readers then keep waking into the next commit.
        super().__init__(Turn(threading.RLock()))
        self._writer = Writer(self.open, self._reading)

    def connect(self) -> sqlite3.Connection:
        # EXTRA also flushes the journal's removal, without which a power cut can undo the last commit.
        # On macOS only fullfsync makes the disk write out its own cache. Other systems ignore it.
        # A spill would shut readers out before the commit, and one of them may have the turn that it needs.
        safely = "PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; PRAGMA foreign_keys=ON"
        return connect(self.path, f"{safely}; PRAGMA cache_spill=OFF")

    def open(self) -> Sql:
        return _Sql(self.connect())

    def write(self, work: Callable[[Sql], T], command_at: int | None = None) -> T:
        try:
            return self._writer.write(work, command_at)
        except sqlite3.Error as error:
            raise self.explain(error) from error

    def close(self) -> None:
        self._writer.close()
        super().close()

    def explain(self, error: Any) -> Unavailable:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return busy()
            case sqlite3.SQLITE_FULL:
                return full()
            case sqlite3.SQLITE_IOERR:
                return failed("the disk failed or is full", "check the disk and try again")
            case sqlite3.SQLITE_CORRUPT:
                return self._damaged()
            case sqlite3.SQLITE_NOTADB:
                return self._foreign()
        return failed(f"the database failed ({error})", "check that its file and folder can be written to")

    def _unusable(self, reason: object) -> Unavailable:
        return failed(f"{self.place} cannot be made ({reason})", "set HOLODICE_DB to a file you can write")

    def _damaged(self) -> Unavailable:
        if not any(self.backup_folder.glob("*.db")):
            return damaged()
        return failed(
            "the database is damaged",
            f"stop Holodice, rename the file {self.place}, start again, and bring your tables back from a "
            "backup under Hosting",
        )

    def _foreign(self) -> Unavailable:
        if any(self.backup_folder.glob("*.db")):
            return self._damaged()
        return failed(
            f"{self.path.name} is damaged or is not a Holodice database",
            "put a backup in its place, or set HOLODICE_DB to another file",
        )

    def signal(self, sql: Sql) -> None:
        """The commit itself moves `data_version`."""

    def wait_for_changes(self, stop: threading.Event) -> Iterator[None]:
        last = None
        while not stop.is_set():
            try:
                commits = self._writer.outside_commits()
            except sqlite3.Error as error:
                raise self.explain(error) from error
            if commits != last:
                last = commits
                yield
            stop.wait(POLL)

    def check(self, whole: bool) -> None:
        names = self.run(lambda sql: sql.table_names())
        size = self.path.stat().st_size
        if (names and "holodice_format" not in names) or size == 1:  # SQLite takes one byte for none.
            raise self._foreign()
        if (whole or size <= ALWAYS_CHECKED) and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise self._damaged()

    def lock_schema(self, sql: Sql) -> None:
        """A writer already has the whole file."""

    def allow_pauses(self, sql: Sql) -> None:
        """SQLite sets no limit."""

    def back_up(self, sql: Sql, label: str) -> None:
        copy = self.path.with_name(f"{self.path.name}.{label}-{time.strftime('%Y%m%d-%H%M%S')}.backup")
        try:
            copy.touch(mode=0o600)
        except OSError as error:
            raise failed(f"no backup could be made ({error.strerror})", "check the disk") from error
        # A connection that is writing cannot be copied from, but its lock keeps the file still for another.
        try:
            with closing(self.connect()) as source, closing(sqlite3.connect(copy)) as target:
                target.execute("PRAGMA fullfsync=ON")
                source.backup(target)
        except sqlite3.Error:
            copy.unlink()
            raise
