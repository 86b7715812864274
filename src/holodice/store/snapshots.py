"""A table's present, in SQL. What seldom changes is kept in parts, so that a command need not rewrite it."""

from collections.abc import Sequence
from operator import is_

import msgspec

from holodice.engine.snapshots import Head, Plain, Snapshot
from holodice.engine.state.game import SHELVES
from holodice.store.database import Sql

FIELDS = (*SHELVES, "scenes", "handouts")
ABSENT = "absent"  # The sheets of those who are away.
PARTS = (*FIELDS, ABSENT)

# A query selects these from JOINED for `read`. One statement gives one consistent reading.
COLUMNS = "head, state, " + ", ".join(
    f"(SELECT body FROM holodice_parts WHERE table_id = t.id AND name = '{name}')" for name in PARTS
)
JOINED = "holodice_tables AS t LEFT JOIN holodice_moments ON table_id = t.id"

_SAVE = "UPDATE holodice_moments SET head = ?, state = ? WHERE table_id = ?"
_SAVE_PART = "UPDATE holodice_parts SET body = ? WHERE table_id = ? AND name = ?"


def read(columns: Sequence[bytes]) -> tuple[Head, Plain]:
    """Format 1 has no parts."""
    head, row, *bodies = columns
    found = {name: msgspec.json.decode(body) for name, body in zip(PARTS, bodies, strict=True) if body}
    state = msgspec.json.decode(row)
    state["characters"] |= found.pop(ABSENT, {})
    state |= found
    return msgspec.json.decode(head, type=Head), state


def put(sql: Sql, table: int, head: Head, plain: Plain) -> None:
    """Write it whole."""
    apart = _parts(plain)
    sql.execute("DELETE FROM holodice_moments WHERE table_id = ?", table)
    sql.execute("DELETE FROM holodice_parts WHERE table_id = ?", table)
    row = _row(head, plain, apart)
    sql.execute("INSERT INTO holodice_moments (table_id, head, state) VALUES (?, ?, ?)", table, *row)
    rows = [(table, name, msgspec.json.encode(value)) for name, value in apart.items()]
    sql.execute_each("INSERT INTO holodice_parts (table_id, name, body) VALUES (?, ?, ?)", rows)


def save(sql: Sql, table: int, before: Snapshot, now: Snapshot) -> None:
    """`before` is the one that is stored. A part that `now` shares with it has not changed."""
    was, apart = _parts(before.plain), _parts(now.plain)
    sql.execute(_SAVE, *_row(now.head, now.plain, apart), table)
    if was[ABSENT].keys() == apart[ABSENT].keys() and all(
        map(is_, was[ABSENT].values(), apart[ABSENT].values())
    ):
        del apart[ABSENT]
    for name, value in apart.items():
        if value is not was[name]:
            sql.execute(_SAVE_PART, msgspec.json.encode(value), table, name)


def _parts(plain: Plain) -> Plain:
    absent = {id: sheet for id, sheet in plain["characters"].items() if sheet.get("away")}
    return {name: plain[name] for name in FIELDS} | {ABSENT: absent}


def _row(head: Head, plain: Plain, apart: Plain) -> tuple[bytes, bytes]:
    """A null keeps the place of each part, since the order of characters is part of the state."""
    cast = plain["characters"] | dict.fromkeys(apart[ABSENT])
    state = plain | dict.fromkeys(FIELDS) | {"characters": cast}
    return msgspec.json.encode(head), msgspec.json.encode(state)
