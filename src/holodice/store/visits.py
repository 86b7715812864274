"""Where each link was last used from, so that a GM can tell who is coming back after the address changes.

It is a hint and never a proof. It is kept with the link, and so ends when a leaked link is replaced.
"""

import hashlib

from msgspec import Struct

from holodice.store import tokens
from holodice.store.database import Sql
from holodice.store.table_row import TableRow


class Visit(Struct, frozen=True):
    whence: str  # A hash of the visitor's network and kind of browser.
    site: str  # The address of ours that they came to.


def visit(table: int, network: str, browser: str, site: str) -> Visit:
    return Visit(hashlib.sha256(ascii((table, network, browser)).encode()).hexdigest()[:32], site)


def note(table_row: TableRow, token: str, made: Visit) -> None:
    hashed = tokens.digest(token)
    before = table_row.db.rows("SELECT whence, site FROM holodice_tokens WHERE hash = ?", hashed)
    if (made.whence, made.site) not in before:
        table_row.write(lambda transaction: keep(transaction.sql, hashed, made))


def keep(sql: Sql, hashed: bytes, made: Visit) -> None:
    sql.execute(
        "UPDATE holodice_tokens SET whence = ?, site = ? WHERE hash = ?", made.whence, made.site, hashed
    )


def latest(sql: Sql, table: int) -> set[tuple[str, Visit]]:
    """Each with its seat's key."""
    known = "SELECT seat, whence, site FROM holodice_tokens WHERE table_id = ? AND whence IS NOT NULL"
    return {(seat, Visit(whence, site)) for seat, whence, site in sql.rows(known, table)}


def is_familiar(seat: str, made: Visit | None, known: set[tuple[str, Visit]]) -> bool:
    """That seat has come from there before, no other seat has, and it has yet to reach this address."""
    return (
        made is not None
        and {key for key, was in known if was.whence == made.whence} == {seat}
        and not any(key == seat and was.site == made.site for key, was in known)
    )
