"""Which Discord servers may make tables. Anyone can add a public bot, so the host approves each one."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from holodice.engine.language.words import printable
from holodice.refusal import Refused
from holodice.store import Store

CHANNELS = "discord/channel/"  # Each is followed by a channel's id, and holds its binding.
MADE = "discord/made/"  # Each is followed by SERVER/TABLE, and holds the table's name.

_APPROVED = "discord/approved/"
_JOINED = "discord/joined"
_CARRIED_OVER = "discord/approvals-began"


class Server(NamedTuple):
    id: int
    name: str
    approved: bool
    joined: bool  # The bot was in it when it was last connected.


def read_id(text: str) -> int:
    if not re.fullmatch("[0-9]{17,20}", text.strip()):
        raise Refused("That is not a Discord server's ID; copy one from holodice bot --servers.")
    return int(text)


class Servers:
    """Its methods wait for the database, so the bot calls them in a thread."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._notes = store.notes

    def all(self) -> list[Server]:
        """Those that the bot is in or that are approved, in an order that approving does not change."""
        approved, joined = self._approved(), self._joined()
        found = [
            Server(each, name or f"Server {each}", each in approved, each in joined)
            for each, name in (approved | joined).items()
        ]
        return sorted(found)

    def is_approved(self, server: int) -> bool:
        return server in self._approved()

    def approve(self, server: int) -> None:
        self.carry_over()
        self._notes.put(f"{_APPROVED}{server}", self._joined().get(server, ""))

    def withdraw(self, server: int) -> None:
        """The tables that it has made play on."""
        self.carry_over()
        self._notes.delete(f"{_APPROVED}{server}")

    def record(self, joined: Mapping[int, str]) -> None:
        self._notes.put(_JOINED, {each: " ".join(printable(name).split()) for each, name in joined.items()})

    def carry_over(self) -> None:
        """Approve the servers that had a table before there were approvals.

        It happens only once, or a server could approve itself by binding a table.
        """
        if self._notes.get(_CARRIED_OVER):
            return
        alive = {listing.name for listing in self._store.tables()}
        bound = [note["guild"] for note in self._notes.scan(CHANNELS).values() if note["table"] in alive]
        made = [key.split("/")[2] for key, name in self._notes.scan(MADE).items() if name in alive]
        for server in {*map(int, bound), *map(int, made)}:
            self._notes.put(f"{_APPROVED}{server}", "")
        self._notes.put(_CARRIED_OVER, True)

    def _approved(self) -> dict[int, str]:
        self.carry_over()
        return {int(key.removeprefix(_APPROVED)): name for key, name in self._notes.scan(_APPROVED).items()}

    def _joined(self) -> dict[int, str]:
        return {int(each): name for each, name in (self._notes.get(_JOINED) or {}).items()}
