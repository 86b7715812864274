"""A PostgreSQL database, shared by any number of processes."""

import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import Identifier

from holodice.store import database
from holodice.store.database import Sql, Turn
from holodice.store.failures import Unavailable, Unconfirmed, busy, damaged, failed, full

T = TypeVar("T")

CHANNEL = "holodice"
MOST_CONNECTIONS = 15  # Besides the one that listens.
SCHEMA_LOCK = int.from_bytes(b"holodice")
# Without these, a host that vanishes holds a connection for hours. The URL can override them.
NETWORK = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
    "application_name": "holodice",
}


class _Sql(Sql):
    for_update = "FOR UPDATE"
    types = {"serial": "SERIAL", "never_reused": "", "real": "DOUBLE PRECISION", "bytes": "BYTEA"}

    def spelled(self, statement: str) -> str:
        return statement.replace("%", "%%").replace("?", "%s")

    def is_lost(self) -> bool:
        return bool(self.connection.closed)

    def table_names(self) -> list[str]:
        found = self.rows("SELECT relname FROM pg_class WHERE relkind = 'r' AND pg_table_is_visible(oid)")
        return [name for (name,) in found]


class Postgres(database.Database):
    errors = psycopg.Error

    def __init__(self, url: str) -> None:
        try:
            self._settings: dict[str, Any] = NETWORK | conninfo_to_dict(url) | {"client_encoding": "utf8"}
        except psycopg.Error:  # Its message may quote the password.
            raise failed(
                "the database URL cannot be read", "write it as postgresql://USER:PASSWORD@HOST/DATABASE"
            ) from None
        self.place = f"PostgreSQL database {self._settings.get('dbname', '')}".strip()
        super().__init__(Turn(threading.Semaphore(MOST_CONNECTIONS)))

    def write(self, work: Callable[[Sql], T], command_at: int | None = None) -> T:
        def transact(sql: Sql) -> T:
            # Writers queue on their table's row, and must then see what the one before them committed.
            sql.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            result = work(sql)
            try:
                sql.execute("COMMIT")
            except psycopg.Error as error:
                if sql.is_lost():
                    raise Unconfirmed from error
                raise
            return result

        return self.run(transact)

    def open(self) -> Sql:
        return _Sql(self._connect())

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(**self._settings, autocommit=True)
        # The second setting frees a table whose writer has frozen.
        connection.execute(
            f"SET lock_timeout = {database.PATIENCE * 1000:.0f};"
            "SET idle_in_transaction_session_timeout = '60s'"
        )
        return connection

    def explain(self, error: Any) -> Unavailable:
        match error.sqlstate or "08":
            case "55P03" | "40P01":
                return busy()
            case "53100":
                return full()
            case "XX001" | "XX002":
                return damaged()
            case state if state.startswith(("08", "57P")):
                # Players read this too, so the server's address stays in the chained error.
                return failed(
                    "the database cannot be reached or will not let Holodice in",
                    "try again in a moment, or check the server and HOLODICE_DB",
                )
        return failed(f"the database refused it ({error.diag.message_primary})", "see the database's log")

    def signal(self, sql: Sql) -> None:
        sql.execute(f"NOTIFY {CHANNEL}")

    def wait_for_changes(self, stop: threading.Event) -> Iterator[None]:
        try:
            with self._connect() as listener:
                listener.execute(f"LISTEN {CHANNEL}")
                yield  # NOTIFY has no replay: catch up on what was missed.
                while not stop.is_set():
                    if list(listener.notifies(timeout=0.25, stop_after=1)):
                        yield
        except psycopg.Error as error:
            raise self.explain(error) from error

    def check(self, whole: bool) -> None:
        """The server checks its own files, and other programs' tables may sit beside ours."""

    def lock_schema(self, sql: Sql) -> None:
        sql.execute(f"SELECT pg_advisory_xact_lock({SCHEMA_LOCK})")

    def allow_pauses(self, sql: Sql) -> None:
        sql.execute("SET LOCAL idle_in_transaction_session_timeout = 0")

    def back_up(self, sql: Sql, label: str) -> None:
        names = [name for name in sql.table_names() if name.startswith("holodice_")]
        sql.execute(f"LOCK TABLE holodice_tables, {', '.join(map(_quoted, names))} IN EXCLUSIVE MODE")
        for name in names:
            sql.execute(f"CREATE TABLE {_quoted(f'{label}_{name}')} AS TABLE {_quoted(name)}")


def _quoted(name: str) -> str:
    return Identifier(name).as_string()
