"""The size limit on a table that a stranger made, so that nobody but the host can fill the disk."""

from holodice.pictures.collection import MOST_BYTES, megabytes
from holodice.refusal import Refused
from holodice.store.table_row import TableRow, Transaction

HISTORY = 20 * 2**20  # Bytes.
PICTURES = 0.1  # Of what any other table holds. They are counted apart, so that they never stop a roll.
ROW = 150  # About what a database adds to each row, with its indexes.


def stated() -> str:
    return f"{megabytes(HISTORY)} of history and {megabytes(int(MOST_BYTES * PICTURES))} of pictures"


def is_limited(table_row: TableRow) -> bool:
    return any(
        room is not None for (room,) in table_row.rows("SELECT room FROM holodice_tables WHERE id = ?")
    )


def spend(transaction: Transaction, table: int, size: int) -> bool:
    """Count a row against the table's limit, if it has one. False, and nothing spent, if it does not fit."""
    if transaction.room is None:
        return True
    if size + ROW > transaction.room:
        return False
    transaction.room -= size + ROW
    transaction.sql.execute("UPDATE holodice_tables SET room = ? WHERE id = ?", transaction.room, table)
    return True


def full() -> Refused:
    return Refused(
        f"This table has no room for that, since it may hold {stated()}; ask the host to lift its limit, "
        "or export it and carry on with a Holodice of your own."
    )
