"""The journal in SQL. The present is stored beside the entries, so nothing is ever replayed."""

import hashlib
import secrets
import time
from typing import Any, NamedTuple

import msgspec

from holodice.engine.journal import Entry, Move, Step, read_entry
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import Seat
from holodice.engine.system import System
from holodice.refusal import Refused
from holodice.store import allowance, answers, seating, snapshots
from holodice.store.failures import NoSuchTable, Unavailable, Unconfirmed, damaged
from holodice.store.schema import ADD_ENTRY, EntryRow, entry_row
from holodice.store.table_row import TableRow, Transaction

LAST_NUMBER = 2**31 - 1
SETTLING = 5.0  # Seconds to spend finding out what became of an unconfirmed commit.

_PRESENT = f"SELECT revision, {snapshots.COLUMNS} FROM {snapshots.JOINED} WHERE id = ? AND deleted_at IS NULL"
_BODIES = "SELECT body FROM holodice_entries WHERE table_id = ? AND "
_UNDONE = "SELECT number FROM holodice_entries WHERE table_id = ? AND undone AND number BETWEEN ? AND ?"
_MARK = "UPDATE holodice_entries SET undone = ? WHERE table_id = ? AND number = ?"


class _Cached(NamedTuple):
    revision: int
    snapshot: Snapshot
    entry: Entry | None = None  # The latest, if this process wrote it.


class StoredJournal:
    def __init__(self, table_row: TableRow, system: System) -> None:
        self._table_row = table_row
        self._system = system
        self._cached = _Cached(-1, Snapshot.first(system))
        # If its commit fails, no row ever has its revision, and it is never handed out.
        self._written: _Cached | None = None

    def now(self) -> Snapshot:
        return self._at(self._table_row.revision())

    def write(self, move: Move, seat: Seat, request: str | None) -> Entry | None:
        # Every command gets an id, so that one whose commit goes unconfirmed can safely be sent again.
        asked = ascii((seat.key or seat.name, request or secrets.token_hex()))
        digest = hashlib.sha256(asked.encode()).digest()[:16]

        def attempt() -> Entry | None:
            answer = self._table_row.write(
                lambda transaction: self._answer(transaction, move, seat, digest, bool(request)), command=True
            )
            if isinstance(answer, Refused):
                raise answer
            return answer

        try:
            return attempt()
        except Unconfirmed:
            deadline = time.monotonic() + SETTLING
            while time.monotonic() < deadline:
                try:
                    return attempt()
                except Unavailable:
                    time.sleep(0.1)
            raise

    def entry(self, number: int) -> Entry:
        if (latest := self._cached.entry) and latest.number == number:
            return latest
        found = self._entries("number = ?", number)
        if not found:
            self.now()  # It refuses if the whole table has gone.
            raise damaged()
        return found[0]

    def page(self, before: int | None, limit: int, public: bool) -> list[Entry]:
        before = LAST_NUMBER if before is None else before
        before, limit = (max(0, min(number, LAST_NUMBER)) for number in (before, limit))
        by = "seen" if public else "number"
        if limit == 1 and (latest := self._cached.entry) and getattr(latest, by) == before - 1 > 0:
            return [latest]
        return self._entries(f"{by} > 0 AND {by} < ? ORDER BY {by} DESC LIMIT ?", before, limit)[::-1]

    def private(self, first: int, last: int, limit: int) -> list[Entry]:
        latest = "seen BETWEEN ? AND ? ORDER BY number DESC LIMIT ?"
        return self._entries(latest, -1 - last, -1 - first, limit)[::-1]

    def undone(self, first: int, last: int) -> set[int]:
        return {number for (number,) in self._table_row.rows(_UNDONE, first, last)}

    def _answer(
        self, transaction: Transaction, move: Move, seat: Seat, request: bytes, may_repeat: bool
    ) -> Entry | Refused | None:
        """A refusal is returned and not raised, so that the record of it is committed."""
        sql, table = transaction.sql, self._table_row.id
        current = seating.seated(sql, table, seat.key) if seat.key else seat
        if answered := self._entries("request = ?", request):
            return answered[0]
        if may_repeat and (given := answers.find(sql, table, request)):
            return given[0]
        now = self._at(transaction.revision)
        outcome = self._try(now, move, seat, current)
        if isinstance(outcome, tuple):
            row = entry_row(table, outcome[1], request=request)
            if allowance.spend(transaction, table, len(row.body)):
                return self._keep(transaction, now, outcome, seat, row)
            outcome = allowance.full()
        if may_repeat and allowance.spend(transaction, table, len(str(outcome).encode(errors="replace"))):
            answers.keep(sql, table, seat.key or seat.name, request, outcome)
        return outcome

    def _try(self, now: Snapshot, move: Move, seat: Seat, current: Seat) -> Step | Refused | None:
        if current.role not in ("gm", seat.role) or seat.characters - current.characters:
            return Refused("Your seat has just been changed; look again, then choose.")
        try:
            return move(now)
        except (Unavailable, NoSuchTable):  # These are no answer, so the request may be made again.
            raise
        except Refused as refusal:
            return refusal

    def _keep(
        self, transaction: Transaction, before: Snapshot, step: Step, seat: Seat, row: EntryRow
    ) -> Entry:
        sql, table = transaction.sql, self._table_row.id
        snapshot, entry = step
        sql.execute(ADD_ENTRY, *row)
        snapshots.save(sql, table, before, snapshot)
        if entry.origin:
            sql.execute(_MARK, entry.is_undo, table, entry.origin)
        if entry.joined and seat.key and seat.role == "player":
            seating.hand_over(sql, table, entry.joined, seat.key)
            transaction.changed()
        transaction.played(entry.at)
        self._written = _Cached(transaction.revision, snapshot, entry)
        return entry

    def _at(self, revision: int | None) -> Snapshot:
        """The table at a revision that has just been read, or later."""
        known = self._written
        if not known or known.revision != revision:
            known = self._cached
        if known.revision != revision:
            known = self._present()
        self._cached = known
        return known.snapshot

    def _present(self) -> _Cached:
        rows = self._table_row.rows(_PRESENT)
        if not rows:
            raise self._table_row.gone()
        revision, *columns = rows[0]
        self._table_row.saw(revision)
        try:
            snapshot = Snapshot(self._system, *snapshots.read(columns))
        except (ValueError, TypeError, LookupError, msgspec.DecodeError) as error:
            raise damaged() from error
        return _Cached(revision, snapshot)

    def _entries(self, where: str, *values: Any) -> list[Entry]:
        rows = self._table_row.rows(_BODIES + where, *values)
        try:
            return [read_entry(body) for (body,) in rows]
        except (ValueError, TypeError, msgspec.DecodeError) as error:
            raise damaged() from error
