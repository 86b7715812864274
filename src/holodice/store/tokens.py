"""The secrets in links. Only their hashes are kept."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select

from holodice.engine.seats import Seat
from holodice.store.database import Database
from holodice.store.schema import owners, seats, tables, tokens

MOST_TOKENS = 200  # For each seat, each table's invitation, and the host. The oldest makes way.

_BEARER = (
    select(tables.c.name.label("table"), seats.c.key, seats.c.role, seats.c.name, owners.c.character)
    .select_from(tokens)
    .outerjoin(tables, tables.c.id == tokens.c.table_id)
    .outerjoin(seats, seats.c.key == tokens.c.seat)
    .outerjoin(owners, owners.c.seat == tokens.c.seat)
    .where(tokens.c.hash == bindparam("hash"), tables.c.deleted_at.is_(None))
)


class Pass(NamedTuple):
    """What a token lets its bearer do. The host's names no table."""

    kind: Literal["seat", "invite", "host"]
    table: str
    seat: Seat | None


def issue(sql: Connection, table: int | None = None, seat: str | None = None) -> str:
    # Hex, since chat programs drop a link's trailing "-" or "_", and a leading "-" reads as an option.
    token = secrets.token_hex(16)
    sql.execute(insert(tokens).values(hash=_hash(token), table_id=table, seat=seat))
    oldest = select(tokens.c.id).where(_held(table, seat)).order_by(tokens.c.id.desc()).offset(MOST_TOKENS)
    sql.execute(delete(tokens).where(tokens.c.id.in_(oldest)))
    return token


def withdraw(sql: Connection, table: int | None = None, seat: str | None = None) -> None:
    sql.execute(delete(tokens).where(_held(table, seat)))


def admit(db: Database, token: str) -> Pass | None:
    rows = db.rows(_BEARER, hash=_hash(token))
    if not rows:
        return None
    table, key, role, name, _ = rows[0]
    if key is None:
        return Pass("invite", table, None) if table else Pass("host", "", None)
    return Pass("seat", table, Seat(role, name, frozenset(r.character for r in rows if r.character), key))


def _held(table: int | None, seat: str | None) -> ColumnElement[bool]:
    return (tokens.c.table_id == table) & (tokens.c.seat == seat)


def _hash(token: str) -> bytes:
    # 128 random bits cannot be guessed, so they need neither salt nor a slow hash.
    return hashlib.sha256(token.encode(errors="replace")).digest()
