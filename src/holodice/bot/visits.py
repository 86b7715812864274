"""From an interaction to the table in its channel and the seat of its user."""

from typing import TYPE_CHECKING, Any

import discord

from holodice.bot import bindings
from holodice.bot.addresses import Address
from holodice.bot.bindings import Binding
from holodice.bot.letters import clip, digest
from holodice.bot.panels import Panels
from holodice.engine.cast import Join
from holodice.engine.commands import Command
from holodice.engine.journal import Moment
from holodice.engine.names import LONGEST_NAME, plain
from holodice.engine.seats import GM, SPECTATOR, Eye, Role, Seat
from holodice.engine.story import Line, Post
from holodice.engine.words import printable
from holodice.refusal import Refused
from holodice.store import Store, StoredTable

if TYPE_CHECKING:
    from holodice.bot.client import Bot

    Interaction = discord.Interaction[Bot]
else:
    Interaction = discord.Interaction

User = discord.User | discord.Member

_DISCORD = "discord:"


def external(user: User) -> str:
    return f"{_DISCORD}{user.id}"


def user_of(table: StoredTable, seat: Seat) -> int | None:
    who = table.seats.external(seat.key)
    return int(who.removeprefix(_DISCORD)) if who.startswith(_DISCORD) else None


def seat_name(user: User) -> str:
    name = clip(printable(user.display_name), LONGEST_NAME)
    return name if plain(name) not in ("", plain(GM.name)) else f"@{user.name}"


def seat_as(table: StoredTable, user: User, role: Role) -> Seat:
    """The user's seat, made or changed to have this role."""
    if not (seat := table.seats.by_external(external(user))):
        return table.seats.add(role, seat_name(user), external=external(user))
    if seat.role != role:
        table.seats.change(seat.key, role=role)
    return Seat(role, seat.name, seat.characters, seat.key)


def mark(table: StoredTable) -> str:
    """Ties a button to its table, since a channel can be bound to another later."""
    return digest(table.id)


class Visit:
    """Whoever can use the channel may look on and take a player's seat. Its methods block."""

    def __init__(self, interaction: Interaction, binding: Binding, table: StoredTable) -> None:
        self.interaction = interaction
        self.store: Store = interaction.client.store
        self.binding = binding
        self.table: StoredTable = table
        self.mark = mark(table)
        user = interaction.user
        self.seat = table.seats.by_external(external(user)) or Seat("player", seat_name(user))
        self.now: Moment = table.journal.now()

    @property
    def seated(self) -> bool:
        return bool(self.seat.key)

    def eye(self) -> Eye[Any]:
        return self.table.eye(self.seat, self.now)

    def sit(self) -> Seat:
        if not self.seated:
            self.seat = seat_as(self.table, self.interaction.user, "player")
        return self.seat

    def need_seat(self) -> None:
        if not self.seated:
            raise Refused("You have no seat at this table; make a character with /join, or /claim one.")

    def need_gm(self, what: str) -> None:
        if self.seat.role != "gm":
            raise Refused(f"Only the GM can {what}; ask them.")

    def do(self, command: str | Command, stamp: int | None = None) -> Post:
        if isinstance(command, str) and command.lower().lstrip("/ ").split()[:1] == [Join.verb()]:
            self.sit()
        self.need_seat()
        return self.table.do(command, self.seat, stamp=stamp, request=str(self.interaction.id))

    def unseen(self, post: Post) -> list[Line]:
        """The lines of this seat's post that the channel does not get."""
        if not post.number:
            return post.lines
        if self.seat.role != "gm":
            return []
        seen = self.table.journal.entry(post.number).seen
        public = self.table.log(SPECTATOR, seen + 1, 1)[0].lines if seen else []
        return [line for line in post.lines if line not in public]

    def free(self) -> dict[str, int]:
        """The players' characters that have no seat, if this user may take one."""
        if self.seat.role != "player" or self.eye().own():
            return {}
        taken = {who for seat in self.table.seats.all() for who in seat.characters}
        return {c.name: c.id for c in self.eye().cast() if c.is_player and c.id not in taken}

    def panels(self) -> Panels:
        return Panels(self.eye(), self.mark, self.table.history(self.seat), self.free())


def find_visit(interaction: Interaction) -> Visit | None:
    found = bindings.of_channel(interaction.client.store, interaction.channel_id or 0)
    return Visit(interaction, *found) if found else None


def visit_of(interaction: Interaction, at: Address | None = None) -> Visit:
    if not (visit := find_visit(interaction)):
        raise Refused(
            "There is no table in this channel; whoever manages it can use /table new or /table bind."
        )
    if at and at.table != visit.mark:
        raise Refused("That button is from a table that no longer plays here; use /menu for this one.")
    return visit
