"""Giving a seat back to somebody who has an invite, once a GM agrees.

Anyone may ask for a player's seat. A co-GM's is only for a familiar visitor, and always needs its code.

Whoever asks holds a secret ticket. Approval makes that ticket the seat's only token, so nothing is left to
hand over, and it can be ended like any other link.
"""

import secrets
import time
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from holodice.engine.state.seats import GM, Seat
from holodice.refusal import Refused
from holodice.store import notes, tokens, visits
from holodice.store.database import Sql
from holodice.store.table_row import TableRow, Transaction

T = TypeVar("T")

MINUTES_TO_ANSWER = 15
MOST_WAITING = 8
MOST_FAMILIAR = 50  # These wait in addition, since a new address brings everyone at once.
MOST_KEPT = 90  # Closed requests are kept for a while, so that their pages can say what happened.

Outcome = Literal["waiting", "approved", "refused", "outrun", "lapsed", "seat changed", "invite closed"]


class RecoveryRequest(Struct):
    key: str
    seat: str
    code: str  # Both screens show it, so that the GM can tell who is asking.
    ticket: bytes  # Only hashes are kept.
    invite: bytes
    until: float
    outcome: Outcome = "waiting"
    visit: visits.Visit | None = None
    role: str = "player"  # The seat's, when it was asked for.


class Waiting(NamedTuple):
    """What a GM is shown of a request."""

    key: str
    name: str
    code: str
    familiar: bool = False  # It comes from where that seat did before the address changed.


def _title(seat: Seat) -> str:
    return f"co-GM {seat.name}" if seat.role == "gm" else seat.name


class Recovery:
    """A table's requests are one note, which changes only under the table's lock."""

    def __init__(self, table_row: TableRow, seats: Callable[[Sql], list[Seat]]) -> None:
        self._table_row = table_row
        self._seats = seats
        self._note = f"seat-requests/{table_row.id}"

    def waiting(self, check: bool = True) -> list[Waiting]:
        """`check` is as for `Seats.admit`."""

        def look(sql: Sql) -> list[Waiting]:
            asked = [request for request in self._read(sql) if request.outcome == "waiting"]
            names = {seat.key: _title(seat) for seat in self._seats(sql)} if asked else {}
            familiar = self._familiar(sql, asked)
            return [Waiting(r.key, names[r.seat], r.code, r in familiar) for r in asked if r.seat in names]

        # Requests lapse with the clock, so only the lack of any can be remembered.
        if (known := self._table_row.seating(check)).nobody_waits:
            return []
        waiting = self._table_row.db.run(look)
        known.nobody_waits = not waiting
        return waiting

    def on_offer(self, visit: visits.Visit | None) -> list[Seat]:
        return self._table_row.db.run(lambda sql: self._on_offer(sql, visit))

    def find(self, ticket: str) -> RecoveryRequest | None:
        return next(
            (r for r in self._table_row.db.run(self._read) if r.ticket == tokens.digest(ticket)), None
        )

    def visited(self, token: str, visit: visits.Visit) -> None:
        visits.note(self._table_row, token, visit)

    def ask(self, invite: str, ticket: str, seat: str, visit: visits.Visit | None = None) -> None:
        """It takes the place of the ticket's earlier request. Asking twice for one seat keeps the code."""
        mine = tokens.digest(ticket)

        def add(sql: Sql, requests: list[RecoveryRequest]) -> None:
            roles = {each.key: each.role for each in self._on_offer(sql, visit)}
            if seat not in roles:
                raise Refused("That is not a player's seat at this table; choose a name from the list.")
            if any((r.ticket, r.seat, r.outcome) == (mine, seat, "waiting") for r in requests):
                return
            if tokens.works(sql, mine):  # An earlier request has just been approved.
                return
            codes = {request.code for request in requests}
            requests[:] = [request for request in requests if request.ticket != mine]
            while (code := str(1000 + secrets.randbelow(9000))) in codes:
                pass
            until = time.time() + 60 * MINUTES_TO_ANSWER
            key, invited = secrets.token_hex(8), tokens.digest(invite)
            new = RecoveryRequest(key, seat, code, mine, invited, until, visit=visit, role=roles[seat])
            requests.append(new)
            waiting = [request for request in requests if request.outcome == "waiting"]
            familiar = self._familiar(sql, waiting)
            crowded = new not in familiar and len(waiting) - len(familiar) > MOST_WAITING
            if crowded or len(waiting) > MOST_WAITING + MOST_FAMILIAR:
                raise Refused(
                    f"{len(waiting) - 1} people are waiting already; ask the GM to answer them first."
                )
            if len(requests) > MOST_KEPT:
                requests.remove(next(request for request in requests if request.outcome != "waiting"))

        self._change(add)

    def cancel(self, ticket: str) -> None:
        def drop(sql: Sql, requests: list[RecoveryRequest]) -> None:
            requests[:] = [request for request in requests if request.ticket != tokens.digest(ticket)]

        self._change(drop)

    def answer(self, key: str, approve: bool) -> Outcome:
        """How the request stands afterwards. One that has closed in the meantime stays as it is."""

        def settle(sql: Sql, requests: list[RecoveryRequest]) -> Outcome:
            if not (asked := next((request for request in requests if request.key == key), None)):
                return "lapsed"
            if asked.outcome == "waiting" and approve:
                self._approve(sql, asked, requests)
            elif asked.outcome == "waiting":
                asked.outcome = "refused"
            return asked.outcome

        return self._change(settle)

    def approve_familiar(self, keys: Collection[str]) -> int:
        """Of the requests that the GM was shown, those that are familiar still. Returns how many."""

        def settle(sql: Sql, requests: list[RecoveryRequest]) -> int:
            familiar = self._familiar(sql, [request for request in requests if request.outcome == "waiting"])
            chosen = [request for request in familiar if request.key in keys]
            for asked in chosen:
                self._approve(sql, asked, requests)
            return len(chosen)

        return self._change(settle)

    def _approve(self, sql: Sql, asked: RecoveryRequest, requests: list[RecoveryRequest]) -> None:
        tokens.withdraw(sql, self._table_row.id, asked.seat)
        tokens.accept(sql, asked.ticket, self._table_row.id, asked.seat)
        if asked.visit:  # Or a housemate's seat would seem to be the only one that comes from there.
            visits.keep(sql, asked.ticket, asked.visit)
        for request in requests:
            if (request.seat, request.outcome) == (asked.seat, "waiting"):
                request.outcome = "approved" if request is asked else "outrun"

    def _familiar(self, sql: Sql, waiting: list[RecoveryRequest]) -> list[RecoveryRequest]:
        """Two for one seat cannot both be right, so neither counts."""
        known = visits.latest(sql, self._table_row.id) if any(r.visit for r in waiting) else set()
        likely = [r for r in waiting if r.role == "player" and visits.is_familiar(r.seat, r.visit, known)]
        return [r for r in likely if sum(other.seat == r.seat for other in likely) == 1]

    def _on_offer(self, sql: Sql, visit: visits.Visit | None) -> list[Seat]:
        """Never the seat called GM, which is the host's."""
        known = visits.latest(sql, self._table_row.id) if visit else set()
        return [
            seat
            for seat in self._seats(sql)
            if seat.role == "player"
            or (seat.role == "gm" and seat.name != GM.name and visits.is_familiar(seat.key, visit, known))
        ]

    def _read(self, sql: Sql) -> list[RecoveryRequest]:
        """The requests as they stand now, whatever has become of their seats and invites."""
        requests = msgspec.convert(notes.read(sql, self._note) or [], list[RecoveryRequest])
        if waiting := [request for request in requests if request.outcome == "waiting"]:
            roles = {seat.key: seat.role for seat in self._seats(sql)}
            invites = tokens.invites(sql, self._table_row.id)
            for request in waiting:
                if roles.get(request.seat) != request.role:
                    request.outcome = "seat changed"
                elif request.invite not in invites:
                    request.outcome = "invite closed"
                elif request.until <= time.time():
                    request.outcome = "lapsed"
        return requests

    def _change(self, change: Callable[[Sql, list[RecoveryRequest]], T]) -> T:
        def work(transaction: Transaction) -> T:
            requests = self._read(transaction.sql)
            result = change(transaction.sql, requests)
            notes.write(transaction.sql, self._note, msgspec.to_builtins(requests))
            transaction.changed()
            return result

        return self._table_row.write(work)
