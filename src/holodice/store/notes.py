"""Small JSON values that front ends want to keep, such as which channel plays at which table."""

import json
from typing import Any

from holodice.store.database import Database, Sql

_PUT = """
    INSERT INTO holodice_notes (key, value) VALUES (?, ?)
    ON CONFLICT (key) DO UPDATE SET value = excluded.value
"""
# Not LIKE, which ignores case on SQLite alone.
_SCAN = "SELECT key, value FROM holodice_notes WHERE substr(key, 1, ?) = ?"


def read(sql: Sql, key: str) -> Any:
    body = sql.value("SELECT value FROM holodice_notes WHERE key = ?", key)
    return None if body is None else json.loads(body)


def write(sql: Sql, key: str, value: Any) -> None:
    """For a note that must change in one transaction with something else."""
    sql.execute(_PUT, key, json.dumps(value).encode())


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, key: str) -> Any:
        """None if there is no such note."""
        return self._db.run(lambda sql: read(sql, key))

    def put(self, key: str, value: Any) -> None:
        self._db.write(lambda sql: write(sql, key, value))

    def delete(self, key: str) -> None:
        self._db.write(lambda sql: sql.execute("DELETE FROM holodice_notes WHERE key = ?", key))

    def scan(self, prefix: str) -> dict[str, Any]:
        """The notes whose keys start with the prefix, by whole key."""
        return {key: json.loads(value) for key, value in sorted(self._db.rows(_SCAN, len(prefix), prefix))}
