"""The format version, and moving a database forward to it."""

from collections.abc import Callable

from sqlalchemy import Connection, insert, inspect, select, update

from holodice.store import schema
from holodice.store.database import Database
from holodice.store.failures import damaged, failed

# The first step takes format 1 to format 2, and so on. Only ever append.
STEPS: list[Callable[[Connection], None]] = []


def current() -> int:
    return len(STEPS) + 1


def refuse_newer(version: int) -> None:
    if version > current():
        raise failed(
            f"the database is from a newer Holodice (format {version}; this one reads up to {current()})",
            "upgrade Holodice",
        )


def prepare(db: Database) -> None:
    """Make a new database, or bring an old one forward. One that is up to date is only read."""
    version = db.run(_version)
    db.check(whole=version != current())
    if version != current():
        db.write(lambda sql: _advance(db, sql))


def _version(sql: Connection) -> int:
    if not inspect(sql).has_table(schema.formats.name):
        return 0
    version = sql.scalar(select(schema.formats.c.version))
    if not isinstance(version, int) or version < 1:
        raise damaged()
    refuse_newer(version)
    return version


def _advance(db: Database, sql: Connection) -> None:
    db.lock_schema(sql)
    version = _version(sql)  # Another process may have got here first.
    if not version:
        schema.metadata.create_all(sql, checkfirst=False)
        sql.execute(insert(schema.formats).values(version=current()))
    elif version < current():
        db.back_up(sql, f"format{version}")
        for step in STEPS[version - 1 :]:
            step(sql)
        sql.execute(update(schema.formats).values(version=current()))
