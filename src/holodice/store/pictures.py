"""A table's pictures in SQL. They change only under the table's lock."""

import time
from collections.abc import Callable, Mapping

from holodice.engine.snapshots import Snapshot
from holodice.pictures.collection import Edit, Listed, Pictures
from holodice.store import allowance
from holodice.store.database import Sql
from holodice.store.table_row import TableRow, Transaction

_BODY = "SELECT body FROM holodice_pictures WHERE table_id = ? AND key = ?"
_LISTING = "SELECT key, size, player FROM holodice_pictures WHERE table_id = ? ORDER BY added_at"
_ADD = "INSERT INTO holodice_pictures (table_id, key, size, player, added_at, body) VALUES (?, ?, ?, ?, ?, ?)"
_REMOVE = "DELETE FROM holodice_pictures WHERE table_id = ? AND key = ?"


def keep(sql: Sql, table: int, new: Mapping[str, bytes], player: str = "") -> None:
    for key, body in new.items():
        sql.execute(_ADD, table, key, len(body), player, time.time(), body)


class StoredPictures(Pictures):
    def __init__(self, table_row: TableRow, now: Callable[[], Snapshot]) -> None:
        super().__init__(now)
        self._table_row = table_row

    def get(self, key: str) -> bytes | None:
        return next((body for (body,) in self._table_row.rows(_BODY, key)), None)

    def listing(self) -> list[Listed]:
        return [Listed(*row) for row in self._table_row.rows(_LISTING)]

    def _share(self) -> float:
        return allowance.PICTURES if allowance.is_limited(self._table_row) else 1

    def _edit(self, plan: Callable[[list[Listed]], Edit]) -> Edit:
        def work(transaction: Transaction) -> Edit:
            edit = plan(self.listing())
            for key in edit.remove:
                transaction.sql.execute(_REMOVE, self._table_row.id, key)
            keep(transaction.sql, self._table_row.id, edit.add, edit.player)
            if edit.add or edit.remove:
                transaction.changed()
            return edit

        return self._table_row.write(work)
