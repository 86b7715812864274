"""The format version, and moving a database forward to it."""

from collections.abc import Callable
from contextlib import suppress

from holodice import upgrades
from holodice.refusal import Refused
from holodice.store import schema, upgrading
from holodice.store.database import Database, Sql
from holodice.store.failures import damaged, failed


def _to_format2(sql: Sql) -> None:
    sql.execute("ALTER TABLE holodice_tables ADD COLUMN format INTEGER DEFAULT 1 NOT NULL")
    sql.execute("ALTER TABLE holodice_tables ADD COLUMN room BIGINT")
    for column in ("whence", "site"):
        sql.execute(f"ALTER TABLE holodice_tokens ADD COLUMN {column} TEXT")
    sql.define(schema.ANSWERS + schema.PARTS + schema.PICTURES)


# What each format does to the schema, if anything. What it does to states is in `holodice.upgrades`.
_SCHEMAS = {2: _to_format2}
STEPS: list[Callable[[Sql], None]] = [
    _SCHEMAS.get(format, lambda sql: None) for format in range(2, upgrades.FORMAT + 1)
]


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
    version = db.run(version_of)
    db.check(whole=version != current())
    if version != current():
        db.write(lambda sql: _advance(db, sql))


def version_of(sql: Sql) -> int:
    if "holodice_format" not in sql.table_names():
        return 0
    version = sql.value("SELECT version FROM holodice_format")
    if not isinstance(version, int) or version < 1:
        raise damaged()
    refuse_newer(version)
    return version


def _advance(db: Database, sql: Sql) -> None:
    db.lock_schema(sql)
    version = version_of(sql)  # Another process may have got here first.
    if not version:
        sql.define(schema.WHOLE)
        sql.execute("INSERT INTO holodice_format (version) VALUES (?)", current())
    elif version < current():
        db.back_up(sql, f"format{version}")
        for step in STEPS[version - 1 :]:
            step(sql)
        for (table,) in sql.rows("SELECT id FROM holodice_tables"):
            with suppress(Refused):  # It is tried again, and the reason given, when somebody opens it.
                upgrading.upgrade(db, sql, table)
        sql.execute("UPDATE holodice_format SET version = ?", current())
