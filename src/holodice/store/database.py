"""Reading and writing, the same way on either database. What differs is in sqlite.py and postgres.py."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, TypeVar

from holodice.engine.language.words import printable
from holodice.store.failures import Unavailable, busy

T = TypeVar("T")

PATIENCE = 10.0  # Seconds to wait for a lock.


class Sql(ABC):
    """A connection. A statement has a ? for each of its values."""

    for_update: ClassVar[str]
    types: ClassVar[dict[str, str]]  # For the braces in the schema.

    def __init__(self, connection: Any) -> None:
        self.connection = connection

    def execute(self, statement: str, *values: Any) -> Any:
        """Returns the driver's cursor."""
        return self.connection.execute(self.spelled(statement), _storable(values))

    def execute_each(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.cursor().executemany(self.spelled(statement), map(_storable, rows))

    def rows(self, query: str, *values: Any) -> list[Any]:
        rows: list[Any] = self.execute(query, *values).fetchall()
        return rows

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def define(self, schema: str) -> None:
        for statement in schema.format_map(self.types).split(";")[:-1]:
            self.execute(statement)

    def spelled(self, statement: str) -> str:
        return statement

    def is_lost(self) -> bool:
        return False

    @abstractmethod
    def table_names(self) -> list[str]: ...


def _storable(values: Sequence[Any]) -> list[Any]:
    """The drivers refuse NUL and half characters, even in a look-up."""
    return [printable(value) if isinstance(value, str) else value for value in values]


def marks(values: Sequence[Any]) -> str:
    """For IN (...). The NULL matches nothing, and lets the list be empty."""
    return "?, " * len(values) + "NULL"


class Turn:
    """A lock that is not waited on for ever."""

    def __init__(self, lock: Any) -> None:
        self._lock = lock

    def __enter__(self) -> None:
        if not self._lock.acquire(timeout=PATIENCE):
            raise busy()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


class Database(ABC):
    """It keeps its idle connections. A pool that connects in the background would hide why it cannot."""

    place: str  # For messages: it holds no password.
    errors: type[Exception]  # The driver's.

    def __init__(self, reading: Turn) -> None:
        self._reading = reading
        self._idle: list[Sql] = []

    def rows(self, query: str, *values: Any) -> list[Any]:
        """One statement, so one consistent reading."""
        return self.run(lambda sql: sql.rows(query, *values))

    def run(self, work: Callable[[Sql], T]) -> T:
        with self._reading:
            return self._connected(work)

    def close(self) -> None:
        self._close_idle()

    def _close_idle(self) -> None:
        """Connections that are in use are closed as they come back."""
        idle, self._idle = self._idle, []
        while sql := _take(idle):
            sql.connection.close()

    def _connected(self, work: Callable[[Sql], T], again: bool = True) -> T:
        idle, sql = self._idle, None
        try:
            sql = _take(idle) or self.open()
            return work(sql)
        except self.errors as error:
            if not (again and sql and sql.is_lost()):
                raise self.explain(error) from error
        finally:
            if sql:
                self._put_back(sql, idle)
        # The database has restarted since that connection was last used. Nothing was committed.
        return self._connected(work, again=False)

    def _put_back(self, sql: Sql, idle: list[Sql]) -> None:
        try:
            sql.connection.rollback()
        except self.errors:
            self._close_idle()  # The others are likely to be as dead.
        if idle is self._idle:
            idle.append(sql)
        else:
            sql.connection.close()

    @abstractmethod
    def open(self) -> Sql: ...

    @abstractmethod
    def explain(self, error: Any) -> Unavailable: ...

    @abstractmethod
    def write(self, work: Callable[[Sql], T], command_at: int | None = None) -> T:
        """One transaction, committed before this returns. `work` may be rolled back and run again.

        `command_at` is a table's id, if the work is one command there.
        """

    @abstractmethod
    def signal(self, sql: Sql) -> None:
        """Have this transaction wake the watchers in other processes."""

    @abstractmethod
    def wait_for_changes(self, stop: threading.Event) -> Iterator[None]:
        """Yield at once, then whenever another store may have changed a table, until stopped."""

    @abstractmethod
    def check(self, whole: bool) -> None:
        """Refuse a database that is not fit to write to. Unless `whole`, this takes a bounded time."""

    @abstractmethod
    def lock_schema(self, sql: Sql) -> None: ...

    @abstractmethod
    def allow_pauses(self, sql: Sql) -> None:
        """This transaction may go quiet for minutes, while a long history is upgraded."""

    @abstractmethod
    def back_up(self, sql: Sql, label: str) -> None:
        """Copy everything, in a transaction that has yet to change anything."""


def _take(idle: list[Sql]) -> Sql | None:
    try:
        return idle.pop()
    except IndexError:
        return None
