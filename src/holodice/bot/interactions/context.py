"""From an interaction to the table in its channel and the seat of its user."""

import discord

from holodice.bot import bindings
from holodice.bot.bindings import Binding
from holodice.bot.client import Client
from holodice.bot.drawing.addresses import HOME, SHEET, Address, place
from holodice.bot.drawing.messages import Message
from holodice.bot.drawing.panels import Panels
from holodice.bot.posting import seat_requests
from holodice.bot.posting.post_groups import is_quiet
from holodice.bot.users import external_id, seat_as, seat_name
from holodice.engine.commands.base import Command
from holodice.engine.commands.cast import Join
from holodice.engine.state.seats import SPECTATOR, Seat, Viewer
from holodice.engine.views.story import Line, Post
from holodice.refusal import Refused
from holodice.store import StoredTable

Interaction = discord.Interaction[Client]

NEXT_STEP = (
    "Next, fill in your sheet with the buttons and tabs below. /sheet brings it back, /link opens it in your "
    "browser, and /menu has your moves once play begins."
)


class Context:
    """One user at one table. Anyone in the channel may watch, or take a player's seat.

    Its methods wait for the database, so they are called in a thread.
    """

    def __init__(self, interaction: Interaction, binding: Binding, table: StoredTable) -> None:
        self.interaction = interaction
        self.store = interaction.client.store
        self.binding = binding
        self.table = table
        user = interaction.user
        self.seat = table.seats.by_external(external_id(user)) or Seat("player", seat_name(user))
        self.now = table.journal.now()
        self.joined = False  # The user has just made their character.

    @property
    def seated(self) -> bool:
        return bool(self.seat.key)

    def viewer(self) -> Viewer:
        return self.table.viewer(self.seat, self.now)

    def take_seat(self) -> Seat:
        if not self.seated:
            self.seat = seat_as(self.table, self.interaction.user, "player")
        return self.seat

    def need_seat(self) -> None:
        if not self.seated:
            raise Refused("You have no seat at this table; make a character with /join, or /claim one.")

    def need_gm(self, what: str) -> None:
        if self.seat.role != "gm":
            raise Refused(f"Only the GM can {what}; ask them.")

    def do(self, command: str | Command, stamp: int | None = None, step: str = "") -> Post:
        """`step` tells apart several commands that come of one interaction."""
        joining = isinstance(command, str) and command.lower().lstrip("/ ").split()[:1] == [Join.verb()]
        if joining:
            self.take_seat()
        self.need_seat()
        post = self.table.do(command, self.seat, stamp=stamp, request=f"{self.interaction.id}{step}")
        self.joined = joining and self.seat.role == "player"
        return post

    def welcome(self) -> list[Message]:
        """A newcomer's sheet, with what to do next."""
        own = self.viewer().own()
        (panel,) = self.panel(place(SHEET, own[-1].id) if own else HOME)
        panel.content = NEXT_STEP
        return [panel]

    def private_lines(self, post: Post) -> list[Line]:
        """The lines of this seat's post that the channel does not get."""
        # Bookkeeping may only be added to an older message, out of sight.
        if not post.number or post.private or is_quiet(post.lines):
            return post.lines
        if self.seat.role != "gm":
            return []
        seen = self.table.journal.entry(post.number).seen
        public = self.table.log(SPECTATOR, seen + 1, 1)[0].lines if seen else []
        return [line for line in post.lines if line not in public]

    def claimable(self) -> dict[str, int]:
        """The players' characters that have no seat, if this user may take one."""
        if self.seat.role != "player" or self.viewer().own():
            return {}
        taken = {who for seat in self.table.seats.all() for who in seat.characters}
        return {c.name: c.id for c in self.viewer().roster() if c.is_player and c.id not in taken}

    def seat_requests(self) -> list[Message]:
        waiting = self.table.seats.recovery.waiting() if self.seat.role == "gm" else []
        return seat_requests.messages(self.binding, waiting)

    def personal_link(self) -> list[str]:
        url = self.store.url(self.table.seats.link(self.seat.key))
        lines = [f"Your own link to the table's page: <{url}>"]
        lines.append("-# Whoever has it plays as you, so keep it private.")
        if url.startswith(("http://127.0.0.1", "http://localhost")):
            lines.append("-# It opens only on the host's computer, until they share the table.")
        return lines

    def panel(self, place: str, screen: str = "") -> list[Message]:
        return [self.panels().message(place, int(screen or 0))]

    def panels(self) -> Panels:
        return Panels(
            self.table, self.viewer(), self.binding.table_tag, self.table.history(self.seat), self.claimable()
        )


def find_context(interaction: Interaction) -> Context | None:
    found = bindings.of_channel(interaction.client.store, interaction.channel_id or 0)
    return Context(interaction, *found) if found else None


def context_of(interaction: Interaction, at: Address | None = None) -> Context:
    if not (context := find_context(interaction)):
        raise Refused(
            "There is no table in this channel; whoever manages it can use /table new or /table bind."
        )
    if at and at.table != context.binding.table_tag:
        raise Refused("That button is from a table that no longer plays here; use /menu for this one.")
    return context
