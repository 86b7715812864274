"""Who sits at a table, and which characters are theirs. None of it is undone by `undo`."""

import itertools
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, get_args

from holodice.engine.language.lookalikes import alike
from holodice.engine.language.names import LONGEST_NAME
from holodice.engine.language.words import listed, read_text
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import GM, SPECTATOR, Role, Seat
from holodice.refusal import Refused
from holodice.store import notes, tokens
from holodice.store.database import Sql
from holodice.store.recovery import Recovery
from holodice.store.table_row import TableRow, Transaction

MOST_SEATS = 500
SPARE_GM_SEATS = 10
FORMER_GM = "Former GM"
NAMELESS: dict[Role, str] = {"gm": "Co-GM", "player": "Player", "spectator": SPECTATOR.name}

_SEATS = """
    SELECT s.key, s.role, s.name, o.character
    FROM holodice_seats AS s LEFT JOIN holodice_owners AS o ON o.seat = s.key
    WHERE s.table_id = ? {} ORDER BY s.id
"""
_ALL = _SEATS.format("")
_BY_KEY = _SEATS.format("AND s.key = ?")
_BY_EXTERNAL = _SEATS.format("AND s.external = ?")
_NOT_EXTERNAL = _SEATS.format("AND s.external IS NULL")
_EXTERNAL = "SELECT external FROM holodice_seats WHERE table_id = ? AND key = ?"
_ADD = "INSERT INTO holodice_seats (table_id, key, role, name, external) VALUES (?, ?, ?, ?, ?)"
_ALTER = "UPDATE holodice_seats SET role = ?, name = ? WHERE key = ?"
_REMOVE = "DELETE FROM holodice_seats WHERE table_id = ? AND key = ?"
_OWN = "INSERT INTO holodice_owners (table_id, character, seat) VALUES (?, ?, ?)"
_DISOWN = "DELETE FROM holodice_owners WHERE table_id = ? AND character = ?"


class Seats:
    def __init__(self, table_row: TableRow, now: Callable[[], Snapshot]) -> None:
        self._table_row = table_row
        self._table = table_row.id
        self._now = now
        self._endings = f"links-ended/{table_row.id}"
        self.recovery = Recovery(table_row, self._everyone)

    def all(self, check: bool = True) -> list[Seat]:
        """In the order in which they sat down. `check` is as for `admit`."""
        known = self._table_row.seating(check)
        if known.seats is None:
            known.seats = _gather(self._table_row.db.rows(_ALL, self._table))
        return [*known.seats]

    def get(self, key: str) -> Seat | None:
        return next(iter(_gather(self._table_row.rows(_BY_KEY, key))), None)

    def by_external(self, external: str) -> Seat | None:
        return next(iter(_gather(self._table_row.rows(_BY_EXTERNAL, external))), None)

    def external(self, key: str) -> str:
        """Who the seat is in another service, such as "discord:USER_ID"."""
        rows = self._table_row.rows(_EXTERNAL, key)
        return (rows[0][0] or "") if rows else ""

    def add(self, role: Role, name: str, characters: Iterable[int] = (), external: str = "") -> Seat:
        """A new seat, whose name is changed if it could pass for another's or the GM's.

        If any of the characters has a seat already, it is refused and no seat is made.
        """
        wanted = self._present(characters)
        return self._table_row.write(lambda transaction: self._add(transaction, role, name, wanted, external))

    def join(self, name: str) -> Seat:
        """A new player's seat for somebody who is choosing a name, and so can be asked for another."""
        name = _read_name(name)
        if alike(name, ""):
            raise _no_name()
        if alike(name, GM.name):
            raise Refused("That name is taken by the GM; choose another.")

        def sit(transaction: Transaction) -> Seat:
            if _taken(name, self._everyone(transaction.sql)):
                raise Refused(
                    "That name is taken, or looks like one that is; choose another or, if you have played "
                    "here before, pick your name from the list."
                )
            return self._add(transaction, "player", name, ())

        return self._table_row.write(sit)

    def assign(self, character_id: int, key: str | None) -> None:
        """Move a character to this seat, or to none."""
        if key:
            self._present([character_id])

        def move(transaction: Transaction) -> None:
            transaction.sql.execute(_DISOWN, self._table, character_id)
            if key:
                seated(transaction.sql, self._table, key)
                hand_over(transaction.sql, self._table, [character_id], key)
            transaction.changed()

        self._table_row.write(move)

    def claim(self, character_id: int, key: str) -> None:
        """Take a character that no other seat has."""
        wanted = self._present([character_id])

        def take(transaction: Transaction) -> None:
            if character_id not in seated(transaction.sql, self._table, key).characters:
                self._claim(transaction, wanted, key)

        self._table_row.write(take)

    def change(self, key: str, role: Role | None = None, name: str | None = None) -> None:
        """The log names seats, so the seat called GM gives up that name along with the role."""

        def alter(transaction: Transaction) -> None:
            seat = seated(transaction.sql, self._table, key)
            new_role, new_name = role or seat.role, None if name == seat.name else name
            if new_name is None and seat.name == GM.name and new_role != "gm":
                new_name = FORMER_GM
            self._alter(transaction, seat, new_role, new_name)

        self._table_row.write(alter)

    def revoke(self, key: str) -> None:
        """Remove the seat. Its links stop working, and its characters are free to claim."""

        def remove(transaction: Transaction) -> None:
            transaction.sql.execute(_REMOVE, self._table, key)
            self._end_links(transaction)

        self._table_row.write(remove)

    def for_character(self, name: str) -> Seat:
        """The seat that owns a player's character, made if there is none."""
        character = self._now().state.player(name)
        return self._first(
            _ALL,
            lambda seat: character.id in seat.characters,
            lambda transaction: self._add(transaction, "player", character.name, [character.id]),
        )

    def gm(self) -> Seat:
        """The host's own seat, and never a co-GM's. If it has been revoked or demoted, a new one is made.

        A demoted seat is not promoted again, since its links may be in a player's hands by now.
        """

        def make(transaction: Transaction) -> Seat:
            for seat in self._everyone(transaction.sql):
                if alike(seat.name, GM.name):  # Only a seat saved by release 0.1 can be.
                    self._alter(
                        transaction, seat, seat.role, FORMER_GM if seat.name == GM.name else seat.name
                    )
            return self._add(transaction, "gm", GM.name, ())

        return self._first(_NOT_EXTERNAL, lambda seat: (seat.role, seat.name) == ("gm", GM.name), make)

    def spectator(self) -> Seat:
        """The seat that all who watch share. A person's own would take its links along if promoted."""
        return self._first(
            _NOT_EXTERNAL,
            lambda seat: seat.role == "spectator",
            lambda transaction: self._add(transaction, "spectator", SPECTATOR.name, ()),
        )

    def link(self, key: str) -> str:
        """A new token for the seat. Its earlier ones keep working."""

        def issue(transaction: Transaction) -> str:
            seated(transaction.sql, self._table, key)
            return self._issue(transaction, key)

        return self._table_row.write(issue)

    def relink(self, key: str) -> str:
        """A new token for the seat, in place of all its earlier ones."""

        def replace(transaction: Transaction) -> str:
            seated(transaction.sql, self._table, key)
            tokens.withdraw(transaction.sql, self._table, key)
            transaction.changed()
            return tokens.issue(transaction.sql, self._table, key)

        return self._table_row.write(replace)

    def admit(self, shown: Iterable[str], check: bool = True) -> dict[str, Seat]:
        """The seat of each of these tokens that has one here.

        Without `check`, the answer may date from the last `journal.now()`. That is enough to draw it.
        """
        known, shown = self._table_row.seating(check).by_token, set(shown)
        if new := shown.difference(known):
            passes = tokens.admit_all(self._table_row.db, self._table, new)
            known |= {token: admitted.seat for token, admitted in passes.items() if admitted.seat}
        return {token: known[token] for token in shown if token in known}

    def recognize(self, hashes: Sequence[bytes]) -> list[Seat]:
        """The seats that the tokens with these hashes would open."""
        passes = tokens.recognize(self._table_row.db, self._table, hashes)
        return [seat for hashed in hashes if hashed in passes and (seat := passes[hashed].seat)]

    def invite(self) -> str:
        """A new token with which anyone may take a seat."""
        return self._table_row.write(self._issue)

    def close_invites(self) -> None:
        def close(transaction: Transaction) -> None:
            tokens.withdraw(transaction.sql, self._table)
            self._end_links(transaction)

        self._table_row.write(close)

    def endings(self) -> int:
        """How often invites were closed or a seat revoked. A link on show may not outlast the next time."""
        return int(self._table_row.db.run(lambda sql: notes.read(sql, self._endings)) or 0)

    def _issue(self, transaction: Transaction, key: str | None = None) -> str:
        if tokens.is_full(transaction.sql, self._table, key):
            transaction.changed()
        return tokens.issue(transaction.sql, self._table, key)

    def _end_links(self, transaction: Transaction) -> None:
        notes.write(transaction.sql, self._endings, (notes.read(transaction.sql, self._endings) or 0) + 1)
        transaction.changed()

    def _everyone(self, sql: Sql, query: str = _ALL) -> list[Seat]:
        return everyone(sql, self._table, query)

    def _first(self, among: str, fits: Callable[[Seat], bool], make: Callable[[Transaction], Seat]) -> Seat:
        def find(sql: Sql) -> Seat | None:
            return next(filter(fits, self._everyone(sql, among)), None)

        return self._table_row.db.run(find) or self._table_row.write(
            lambda transaction: find(transaction.sql) or make(transaction)
        )

    def _alter(self, transaction: Transaction, seat: Seat, role: Role, name: str | None) -> None:
        others = [other for other in self._everyone(transaction.sql) if other.key != seat.key]
        role = _read_role(role)
        name = seat.name if name is None else _distinct(_read_name(name), role, others)
        transaction.sql.execute(_ALTER, role, name, seat.key)
        transaction.changed()

    def _add(
        self, transaction: Transaction, role: Role, name: str, characters: Collection[int], external: str = ""
    ) -> Seat:
        sql = transaction.sql
        role, name, others = _read_role(role), _read_name(name), self._everyone(sql)
        # A leaked invitation must not shut the GM out of their own table.
        if len(others) >= (MOST_SEATS + SPARE_GM_SEATS if role == "gm" else MOST_SEATS):
            raise Refused(f"A table has at most {MOST_SEATS} seats; ask the GM to remove one.")
        if external and sql.rows(_BY_EXTERNAL, self._table, external):
            raise Refused("That person has a seat at this table already; use that one.")
        hosts = (role, name, external) == ("gm", GM.name, "") and not _taken(name, others)
        key = insert(sql, self._table, role, name if hosts else _distinct(name, role, others), external)
        self._claim(transaction, characters, key)
        return seated(sql, self._table, key)

    def _claim(self, transaction: Transaction, characters: Collection[int], key: str) -> None:
        if any(seat.characters.intersection(characters) for seat in self._everyone(transaction.sql)):
            raise Refused("Somebody already plays that character; choose another, or ask the GM to move it.")
        hand_over(transaction.sql, self._table, characters, key)
        transaction.changed()

    def _present(self, characters: Iterable[int]) -> set[int]:
        wanted = set(characters)
        if wanted - self._now().state.characters.keys():
            raise Refused("That character is not at the table; choose another.")
        return wanted


def insert(sql: Sql, table: int, role: Role, name: str, external: str | None) -> str:
    """Returns the new seat's key."""
    sql.execute(_ADD, table, key := secrets.token_hex(8), role, name, external or None)
    return key


def everyone(sql: Sql, table: int, query: str = _ALL) -> list[Seat]:
    return _gather(sql.rows(query, table))


def seated(sql: Sql, table: int, key: str) -> Seat:
    found = _gather(sql.rows(_BY_KEY, table, key))
    if not found:
        raise Refused("That seat has been removed from the table; ask the GM for a new link.")
    return found[0]


def hand_over(sql: Sql, table: int, characters: Collection[int], key: str) -> None:
    if characters:
        sql.execute_each(_OWN, [(table, character, key) for character in characters])


def _read_role(role: Role) -> Role:
    if role not in get_args(Role):
        raise Refused(f"A seat cannot have that role; choose {listed(get_args(Role), 'or')}.")
    return role


def _read_name(text: str) -> str:
    if not (name := read_text(" ".join(text.split()), "a seat's name", LONGEST_NAME)):
        raise _no_name()
    return name


def _no_name() -> Refused:
    return Refused("A seat needs a name; type at least one letter.")


def _taken(name: str, others: Iterable[Seat]) -> bool:
    return any(alike(name, seat.name) for seat in others)


def _distinct(name: str, role: Role, others: Collection[Seat]) -> str:
    """The name, or the nearest to it that passes for nobody else: Sam, then Sam (2)."""
    if alike(name, "") or alike(name, GM.name):
        name = NAMELESS[role]
    numbered = (f"{name[: LONGEST_NAME - 6]} ({number})" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if not _taken(each, others))


def _gather(rows: Sequence[Any]) -> list[Seat]:
    owned: defaultdict[tuple[Role, str, str], set[int]] = defaultdict(set)
    for key, role, name, character in rows:
        owned[role, name, key].update([character] if character else [])
    return [Seat(role, name, frozenset(ids), key) for (role, name, key), ids in owned.items()]
