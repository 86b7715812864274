"""Small JSON values that front ends want to keep, such as which channel plays at which table."""

import json
from typing import Any

from sqlalchemy import bindparam, delete, func, select

from holodice.store.database import Database
from holodice.store.schema import notes

_VALUE = select(notes.c.value).where(notes.c.key == bindparam("key"))


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, key: str) -> Any:
        """None if there is no such note."""
        rows = self._db.rows(_VALUE, key=key)
        return json.loads(rows[0].value) if rows else None

    def put(self, key: str, value: Any) -> None:
        body = json.dumps(value).encode()
        add = self._db.upsert(notes).values(key=key, value=body)
        self._db.write(
            lambda sql: sql.execute(add.on_conflict_do_update(index_elements=["key"], set_={"value": body}))
        )

    def delete(self, key: str) -> None:
        self._db.write(lambda sql: sql.execute(delete(notes).where(notes.c.key == key)))

    def scan(self, prefix: str) -> dict[str, Any]:
        """The notes whose keys start with the prefix, by whole key."""
        # Not LIKE, which ignores case on SQLite alone.
        rows = self._db.rows(select(notes).where(func.substr(notes.c.key, 1, len(prefix)) == prefix))
        return {key: json.loads(value) for key, value in sorted(map(tuple, rows))}
