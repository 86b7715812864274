"""What was said to requests that left no entry, so that one sent again cannot act on a later situation."""

from holodice.engine import journal
from holodice.refusal import Refused
from holodice.store.database import Sql

_FIND = "SELECT refusal FROM holodice_answers WHERE table_id = ? AND request = ?"
_LATEST = "SELECT max(number) FROM holodice_answers WHERE table_id = ? AND asker = ?"
_KEEP = "INSERT INTO holodice_answers (table_id, asker, number, request, refusal) VALUES (?, ?, ?, ?, ?)"
_FORGET = "DELETE FROM holodice_answers WHERE table_id = ? AND asker = ? AND number <= ?"


def find(sql: Sql, table: int, request: bytes) -> list[Refused | None]:
    """Its one answer, which is None if there was nothing to do. A new request has none."""
    return [None if text is None else Refused(text) for (text,) in sql.rows(_FIND, table, request)]


def keep(sql: Sql, table: int, asker: str, request: bytes, refusal: Refused | None) -> None:
    number = (sql.value(_LATEST, table, asker) or 0) + 1
    sql.execute(_KEEP, table, asker, number, request, refusal and str(refusal))
    sql.execute(_FORGET, table, asker, number - journal.MOST_ANSWERS)
