"""The secrets in links. Only their hashes are kept."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from holodice.engine.state.seats import Seat
from holodice.store.database import Database, Sql, marks

MOST_TOKENS = 200  # For each seat, each table's invitation, and the host. The oldest makes way.

_PASSES = """
    SELECT k.hash, t.name, s.key, s.role, s.name, o.character
    FROM holodice_tokens AS k
    LEFT JOIN holodice_tables AS t ON t.id = k.table_id
    LEFT JOIN holodice_seats AS s ON s.key = k.seat
    LEFT JOIN holodice_owners AS o ON o.seat = k.seat
    WHERE t.deleted_at IS NULL
"""
_BEARER = f"{_PASSES} AND k.hash = ?"
_REMOVE = "DELETE FROM holodice_tokens WHERE hash = ?"


class Pass(NamedTuple):
    """What a token lets its bearer do. The host's names no table."""

    kind: Literal["seat", "invite", "host"]
    table: str
    seat: Seat | None


def issue(sql: Sql, table: int | None = None, seat: str | None = None) -> str:
    # Hex, since chat programs drop a link's trailing "-" or "_", and a leading "-" reads as an option.
    token = secrets.token_hex(16)
    accept(sql, digest(token), table, seat)
    return token


def accept(sql: Sql, hashed: bytes, table: int | None, seat: str | None) -> None:
    sql.execute("INSERT INTO holodice_tokens (hash, table_id, seat) VALUES (?, ?, ?)", hashed, table, seat)
    sql.execute_each(_REMOVE, [(old,) for old in _held(sql, table, seat)[:-MOST_TOKENS]])


def is_full(sql: Sql, table: int, seat: str | None) -> bool:
    """Would a new token end an old one?"""
    return len(_held(sql, table, seat)) >= MOST_TOKENS


def works(sql: Sql, hashed: bytes) -> bool:
    return bool(sql.rows(_BEARER, hashed))


def invites(sql: Sql, table: int) -> set[bytes]:
    """The hashes of the table's open invitations."""
    return set(_held(sql, table, None))


def withdraw(sql: Sql, table: int | None = None, seat: str | None = None) -> None:
    sql.execute_each(_REMOVE, [(hashed,) for hashed in _held(sql, table, seat)])


def admit(db: Database, token: str) -> Pass | None:
    rows = db.rows(_BEARER, digest(token))
    return _pass(rows) if rows else None


def admit_all(db: Database, table: int, shown: Iterable[str]) -> dict[str, Pass]:
    """The same for all of one table's viewers, in one query. A token that fails is left out."""
    by_hash = {digest(token): token for token in shown}
    return {by_hash[hashed]: found for hashed, found in recognize(db, table, by_hash).items()}


def recognize(db: Database, table: int, hashes: Iterable[bytes]) -> dict[bytes, Pass]:
    """What these tokens would let their bearers do. A hash alone must never let anyone in."""
    found, wanted = defaultdict(list), list(hashes)
    for row in db.rows(f"{_PASSES} AND k.table_id = ? AND k.hash IN ({marks(wanted)})", table, *wanted):
        found[row[0]].append(row)
    return {hashed: _pass(rows) for hashed, rows in found.items()}


def _pass(rows: Sequence[Any]) -> Pass:
    """One token's rows: there is one for each character of its seat."""
    _, table, key, role, name, _ = rows[0]
    if key is None:
        return Pass("invite", table, None) if table else Pass("host", "", None)
    return Pass("seat", table, Seat(role, name, frozenset(row[-1] for row in rows if row[-1]), key))


def _held(sql: Sql, table: int | None, seat: str | None) -> list[bytes]:
    """The hashes of a seat's tokens, a table's invitations or the host's tokens, the oldest first."""
    if seat is not None:
        whose, given = "table_id = ? AND seat = ?", [table, seat]
    elif table is not None:
        whose, given = "table_id = ? AND seat IS NULL", [table]
    else:
        whose, given = "table_id IS NULL", []
    return [row[0] for row in sql.rows(f"SELECT hash FROM holodice_tokens WHERE {whose} ORDER BY id", *given)]


def digest(token: str) -> bytes:
    # 128 random bits cannot be guessed, so they need neither salt nor a slow hash.
    return hashlib.sha256(token.encode(errors="replace")).digest()
