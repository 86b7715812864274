"""Who sits at a table, and which characters are theirs. None of it is undone by `undo`."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, get_args

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from holodice.engine.journal import Moment
from holodice.engine.names import LONGEST_NAME
from holodice.engine.seats import GM, SPECTATOR, Role, Seat
from holodice.engine.words import listed, read_text
from holodice.refusal import Refused
from holodice.store import tokens
from holodice.store.home import Home, Visit
from holodice.store.schema import owners, seats

MOST_SEATS = 500
SPARE_GM_SEATS = 10

_ALL = (
    select(seats.c.key, seats.c.role, seats.c.name, owners.c.character)
    .outerjoin(owners, owners.c.seat == seats.c.key)
    .where(seats.c.table_id == bindparam("table"))
    .order_by(seats.c.id)
)
_BY_KEY = _ALL.where(seats.c.key == bindparam("key"))
_BY_EXTERNAL = _ALL.where(seats.c.external == bindparam("external"))
_EXTERNAL = select(seats.c.external).where(
    seats.c.table_id == bindparam("table"), seats.c.key == bindparam("key")
)


class Seats:
    def __init__(self, home: Home, now: Callable[[], Moment]) -> None:
        self._home = home
        self._table = home.id
        self._now = now

    def all(self) -> list[Seat]:
        """In the order in which they sat down."""
        return _gather(self._home.db.rows(_ALL, table=self._table))

    def get(self, key: str) -> Seat | None:
        return next(iter(_gather(self._home.db.rows(_BY_KEY, table=self._table, key=key))), None)

    def by_external(self, external: str) -> Seat | None:
        rows = self._home.db.rows(_BY_EXTERNAL, table=self._table, external=external)
        return next(iter(_gather(rows)), None)

    def external(self, key: str) -> str:
        """Who the seat is in another service, such as "discord:USER_ID"."""
        rows = self._home.db.rows(_EXTERNAL, table=self._table, key=key)
        return (rows[0].external or "") if rows else ""

    def add(self, role: Role, name: str, characters: Iterable[int] = (), external: str = "") -> Seat:
        """A new seat. If any of the characters has a seat already, it is refused and no seat is made."""
        wanted = self._present(characters)
        return self._home.write(lambda visit: self._add(visit, role, name, wanted, external))

    def assign(self, character_id: int, key: str | None) -> None:
        """Move a character to this seat, or to none."""
        if key:
            self._present([character_id])

        def move(visit: Visit) -> None:
            theirs = (owners.c.table_id == self._table) & (owners.c.character == character_id)
            visit.sql.execute(delete(owners).where(theirs))
            if key:
                seated(visit.sql, self._table, key)
                hand_over(visit.sql, self._table, [character_id], key)
            visit.changed()

        self._home.write(move)

    def claim(self, character_id: int, key: str) -> None:
        """Take a character that no other seat has."""
        wanted = self._present([character_id])

        def take(visit: Visit) -> None:
            if character_id not in seated(visit.sql, self._table, key).characters:
                self._claim(visit, wanted, key)

        self._home.write(take)

    def change(self, key: str, role: Role | None = None, name: str | None = None) -> None:
        def alter(visit: Visit) -> None:
            seat = seated(visit.sql, self._table, key)
            values = _described(role or seat.role, seat.name if name is None else name)
            visit.sql.execute(update(seats).where(seats.c.key == key).values(values))
            visit.changed()

        self._home.write(alter)

    def revoke(self, key: str) -> None:
        """Remove the seat. Its links stop working, and its characters are free to claim."""

        def remove(visit: Visit) -> None:
            visit.sql.execute(delete(seats).where(seats.c.table_id == self._table, seats.c.key == key))
            visit.changed()

        self._home.write(remove)

    def for_character(self, name: str) -> Seat:
        """The seat that owns a player's character, made if there is none."""
        character = self._now().state.player(name)
        return self._first(
            lambda seat: character.id in seat.characters, Seat("player", character.name), [character.id]
        )

    def gm(self) -> Seat:
        return self._first(lambda seat: seat.role == "gm", GM)

    def spectator(self) -> Seat:
        return self._first(lambda seat: seat.role == "spectator", SPECTATOR)

    def link(self, key: str) -> str:
        """A new token for the seat. Its earlier ones keep working."""
        return self._home.write(
            lambda visit: tokens.issue(visit.sql, self._table, seated(visit.sql, self._table, key).key)
        )

    def relink(self, key: str) -> str:
        """A new token for the seat, in place of all its earlier ones."""

        def replace(visit: Visit) -> str:
            seated(visit.sql, self._table, key)
            tokens.withdraw(visit.sql, self._table, key)
            visit.changed()
            return tokens.issue(visit.sql, self._table, key)

        return self._home.write(replace)

    def admit(self, shown: Iterable[str]) -> dict[str, Seat]:
        """The seat of each of these tokens that has one here."""
        passes = tokens.admit_all(self._home.db, self._table, shown)
        return {token: admitted.seat for token, admitted in passes.items() if admitted.seat}

    def invite(self) -> str:
        """A new token with which anyone may take a seat."""
        return self._home.write(lambda visit: tokens.issue(visit.sql, self._table))

    def close_invites(self) -> None:
        def close(visit: Visit) -> None:
            tokens.withdraw(visit.sql, self._table)
            visit.changed()

        self._home.write(close)

    def _first(self, fits: Callable[[Seat], bool], like: Seat, characters: Collection[int] = ()) -> Seat:
        def find_or_add(visit: Visit) -> Seat:
            everyone = _gather(visit.sql.execute(_ALL, {"table": self._table}).all())
            return next(filter(fits, everyone), None) or self._add(visit, like.role, like.name, characters)

        return next(filter(fits, self.all()), None) or self._home.write(find_or_add)

    def _add(
        self, visit: Visit, role: Role, name: str, characters: Collection[int], external: str = ""
    ) -> Seat:
        sql, key = visit.sql, secrets.token_hex(8)
        taken = sql.execute(select(func.count()).where(seats.c.table_id == self._table)).scalar_one()
        # A leaked invitation must not shut the GM out of their own table.
        if taken >= (MOST_SEATS + SPARE_GM_SEATS if role == "gm" else MOST_SEATS):
            raise Refused(f"A table has at most {MOST_SEATS} seats; ask the GM to remove one.")
        if external and sql.execute(_BY_EXTERNAL, {"table": self._table, "external": external}).first():
            raise Refused("That person has a seat at this table already; use that one.")
        row = {"key": key, "table_id": self._table, "external": external or None}
        sql.execute(insert(seats), row | _described(role, name))
        self._claim(visit, characters, key)
        return seated(sql, self._table, key)

    def _claim(self, visit: Visit, characters: Collection[int], key: str) -> None:
        theirs = select(owners).where(owners.c.table_id == self._table, owners.c.character.in_(characters))
        if visit.sql.execute(theirs).first():
            raise Refused("Somebody already plays that character; choose another, or ask the GM to move it.")
        hand_over(visit.sql, self._table, characters, key)
        visit.changed()

    def _present(self, characters: Iterable[int]) -> set[int]:
        wanted = set(characters)
        if wanted - self._now().state.characters.keys():
            raise Refused("That character is not at the table; choose another.")
        return wanted


def seated(sql: Connection, table: int, key: str) -> Seat:
    found = _gather(sql.execute(_BY_KEY, {"table": table, "key": key}).all())
    if not found:
        raise Refused("That seat has been removed from the table; ask the GM for a new link.")
    return found[0]


def hand_over(sql: Connection, table: int, characters: Collection[int], key: str) -> None:
    if characters:
        sql.execute(insert(owners), [{"table_id": table, "character": c, "seat": key} for c in characters])


def _described(role: Role, name: str) -> dict[str, Any]:
    if role not in get_args(Role):
        raise Refused(f"A seat cannot have that role; choose {listed(get_args(Role), 'or')}.")
    name = read_text(" ".join(name.split()), "a seat's name", LONGEST_NAME)
    if not name:
        raise Refused("A seat needs a name; type at least one letter.")
    return {"role": role, "name": name}


def _gather(rows: Sequence[Any]) -> list[Seat]:
    owned: defaultdict[tuple[Role, str, str], set[int]] = defaultdict(set)
    for key, role, name, character in rows:
        owned[role, name, key].update([character] if character else [])
    return [Seat(role, name, frozenset(ids), key) for (role, name, key), ids in owned.items()]
