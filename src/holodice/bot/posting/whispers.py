"""Whispers and handouts for some go by direct message. The channel never learns of them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from itertools import dropwhile

import aiohttp
import discord
from msgspec import Struct

from holodice.bot.bindings import Binding
from holodice.bot.drawing import markup
from holodice.bot.drawing.messages import Message, digest, embedded, picture_file
from holodice.bot.posting.replay import new_picture, replay
from holodice.bot.users import external_id, user_of
from holodice.engine.journal import Entry
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import GM, Seat
from holodice.store import Store, StoredTable
from holodice.table import post

MOST_SEARCHED = 100

log = logging.getLogger(__name__)


class Delivery(Struct, omit_defaults=True):
    """One private entry, on its way to one user."""

    entry: int
    user: int
    picture: str = ""
    after: int | None = None  # Once it may have been sent: the last direct message before that.


def deliveries(table: StoredTable, entries: Sequence[Entry], now: Snapshot) -> list[Delivery]:
    """For those who may read each entry, but not for whoever sent it. The GMs count as one sender."""
    if not (entries := list(dropwhile(lambda entry: not entry.private, entries))):
        return []
    seats = table.seats.all()
    gms = {GM.name, *(seat.name for seat in seats if seat.role == "gm")}
    users = [(seat, user) for seat in seats if (user := user_of(table, seat))]
    return [
        Delivery(entry.number, user, new_picture(before, after, seat).picture)
        for entry, before, after in replay(entries, now)
        # An undo repeats the words, which the GM may have taken back before anyone had them.
        if entry.private and not entry.is_undo
        for seat, user in users
        if post(entry, seat).private and entry.by not in (gms if seat.role == "gm" else [seat.name])
    ]


def messages(table: StoredTable, title: str, seat: Seat | None, delivery: Delivery) -> list[Message]:
    """Nothing, if it has since been undone or the seat may no longer read it."""
    number = delivery.entry
    told = post(table.journal.entry(number), seat) if seat else None
    if not (told and told.private) or table.journal.undone(number, number):
        return []
    made = embedded(markup.post_lines(told.lines), f"In private, at {markup.escape(title)}")
    made[-1].file = picture_file(table.pictures.get, delivery.picture)
    return made


class Undelivered:
    """What Discord would not take to a user waits for their next command or press."""

    def __init__(self, store: Store, binding: Binding, user: int) -> None:
        self.notes = store.notes
        self.user = user
        self._prefix = f"discord/undelivered/{binding.table_id}/{user}/"

    def add(self, delivery: Delivery) -> None:
        self.notes.put(self._key(delivery), [delivery.entry, delivery.picture])

    def all(self) -> list[Delivery]:
        found = sorted(self.notes.scan(self._prefix).values())
        return [Delivery(entry, self.user, picture) for entry, picture in found]

    def remove(self, delivery: Delivery) -> None:
        self.notes.delete(self._key(delivery))

    def _key(self, delivery: Delivery) -> str:
        return f"{self._prefix}{delivery.entry}"


class Courier(Struct):
    """`save` records the outbox as it stands."""

    client: discord.Client
    store: Store
    table: StoredTable
    binding: Binding
    save: Callable[[], Awaitable[None]]

    async def send_all(self, outbox: list[Delivery]) -> None:
        """What fails for now stays in the outbox, and holds up only that user's later whispers."""
        held_up = set()
        for delivery in list(outbox):
            if delivery.user in held_up:
                continue
            try:
                await self._deliver(delivery)
            except (discord.HTTPException, aiohttp.ClientError, ConnectionError) as error:
                if getattr(error, "status", 0) not in (400, 403, 404, 413):
                    log.warning("Could not send a direct message for table %r: %s", self.table.name, error)
                    held_up.add(delivery.user)
                    continue
                await asyncio.to_thread(Undelivered(self.store, self.binding, delivery.user).add, delivery)
            outbox.remove(delivery)
            await self.save()

    def _draft(self, delivery: Delivery) -> list[Message]:
        seat = self.table.seats.by_external(external_id(discord.Object(delivery.user)))
        return messages(self.table, self.binding.title, seat, delivery)

    async def _deliver(self, delivery: Delivery) -> None:
        if not (drafted := await asyncio.to_thread(self._draft, delivery)):
            return
        channel = await self.client.create_dm(discord.Object(delivery.user))
        arrived = 0
        if delivery.after is None:
            delivery.after = max([found.id async for found in channel.history(limit=1)], default=channel.id)
            await self.save()
        else:
            texts = {message.description for message in drafted}
            async for found in channel.history(after=discord.Object(delivery.after), limit=MOST_SEARCHED):
                if found.author == self.client.user and texts & {each.description for each in found.embeds}:
                    arrived += 1
        for at, message in list(enumerate(drafted))[arrived:]:
            nonce = digest(self.binding.token, delivery.entry, delivery.user, at)
            await channel.send(**message.arguments(), files=message.files(), nonce=nonce)
