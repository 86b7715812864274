"""Bringing one channel up to date with its table's journal."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress

import discord
from msgspec import Struct

from holodice.bot import threads
from holodice.bot.channel import Channel
from holodice.bot.ledger import Book, Ledger
from holodice.bot.letters import Letter, digest
from holodice.bot.threads import Sent, Thread
from holodice.bot.visits import mark, user_of
from holodice.engine.journal import Moment
from holodice.engine.seats import SPECTATOR
from holodice.store import StoredTable

BURIED = 6  # The status moves down once this many messages are below it.
SEARCHED = 1000  # Messages to look through for one whose sending went unconfirmed.
UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083
REFUSED_POST = "-# Discord would not show this post. It is in the log on the table's page."


class Present(Struct):
    """The table, and who plays whom."""

    now: Moment
    users: dict[int, int]  # By character.
    names: dict[str, int]  # By seat.

    @classmethod
    def of(cls, table: StoredTable) -> "Present":
        made = cls(table.journal.now(), {}, {})
        for seat in table.seats.all():
            if seat.role == "player" and seat.characters and (user := user_of(table, seat)):
                made.users |= dict.fromkeys(seat.characters, user)
                made.names[seat.name] = user
        return made

    def digest(self) -> str:
        return digest(self.now.head.number, sorted(self.users.items()))


class Scribe:
    """Works only while it holds the book."""

    def __init__(self, client: discord.Client, table: StoredTable, book: Book, ledger: Ledger) -> None:
        self.client = client
        self.table = table
        self.book = book
        self.ledger = ledger
        self.channel = client.get_partial_messageable(book.binding.channel, guild_id=book.binding.guild)

    async def catch_up(self) -> None:
        ledger = self.ledger
        while (present := await asyncio.to_thread(Present.of, self.table)).digest() != ledger.shown:
            view, drafts, actor = await asyncio.to_thread(self._draft, present)
            current = ledger.entry == present.now.head.number
            moves = view.moves() if current else {}
            # Whoever has just acted is looking already.
            uncalled = {user for move, user in moves.items() if move not in ledger.called} - {actor}
            fresh_roll = False
            for thread, letters in drafts:
                calling = set() if thread.sent else uncalled.intersection(view.awaited(thread))
                fresh_roll |= thread.open and not thread.sent
                await self._draw(thread.sent, letters, calling)
                uncalled -= calling
                thread.drawn = True
            if current:
                await self._status(view, uncalled, fresh_roll)
                ledger.called, ledger.shown = list(moves), present.digest()
            ledger.threads = threads.forget(ledger.threads)
            await self._tidy()
            await self._save()

    def _draft(self, present: Present) -> tuple[Channel, list[tuple[Thread, list[Letter]]], int | None]:
        ledger, table = self.ledger, self.table
        ledger.entry = threads.gather(ledger.threads, table.journal, present.now, ledger.entry)
        view = Channel(present.now, mark(table), present.users)
        drafts = [
            (thread, view.thread(thread, [table.log(SPECTATOR, p.number + 1, 1)[0] for p in thread.parts]))
            for thread in ledger.threads
            if not thread.drawn
        ]
        latest = table.log(SPECTATOR, present.now.head.seen + 1, 1)
        return view, drafts, present.names.get(latest[0].by) if latest else None

    async def _status(self, view: Channel, uncalled: set[int], fresh_roll: bool) -> None:
        ledger = self.ledger
        calling = uncalled.intersection(view.up())
        # An edit notifies nobody, so calling a player takes a new message.
        if calling or (ledger.buried >= BURIED and not fresh_roll):
            ledger.litter += [sent.id for sent in ledger.status]
            ledger.status = []
        opened = [thread.sent[-1].id for thread in ledger.threads if thread.open and thread.sent]
        links = [self.channel.get_partial_message(message).jump_url for message in opened]
        moving = not ledger.status
        await self._draw(ledger.status, view.status(self.book.binding.title, links), calling)
        if moving:
            ledger.buried = 0

    async def _draw(self, sent: list[Sent], letters: Sequence[Letter], calling: Collection[int]) -> None:
        for at, letter in enumerate(letters):
            shows = digest(letter)
            if at == len(sent):
                sent.append(Sent(await self._send(letter, calling), shows))
                await self._save()
            elif sent[at].digest != shows:
                # A message that a moderator has deleted stays deleted, unless play needs its buttons.
                if not await self._edit(sent[at].id, letter) and letter.rows:
                    sent[at] = Sent(await self._send(letter, calling), shows)
                    await self._save()
                sent[at].digest = shows
        self.ledger.litter += [each.id for each in sent[len(letters) :]]
        del sent[len(letters) :]

    async def _send(self, letter: Letter, calling: Collection[int]) -> int:
        ledger = self.ledger
        message = await self._unconfirmed() if ledger.sending else None
        if not (message and await self._edit(message, letter)):
            ledger.sending = True
            await self._save()
            mentions = discord.AllowedMentions.none()
            mentions.users = [discord.Object(user) for user in calling if f"<@{user}>" in letter.content]
            # For a few minutes Discord itself drops a message that repeats a nonce.
            nonce = digest(ledger.binding, ledger.newest)
            message = await self._deliver(
                letter, lambda it: self.channel.send(**it.parts(), allowed_mentions=mentions, nonce=nonce)
            )
        ledger.sending, ledger.newest = False, message
        ledger.buried += 1
        return message

    async def _unconfirmed(self) -> int | None:
        """The message that was on its way when the bot or its connection stopped, if it arrived."""
        async for message in self.channel.history(after=discord.Object(self.ledger.newest), limit=SEARCHED):
            if message.author == self.client.user and not (
                message.webhook_id or message.interaction_metadata
            ):
                return message.id
        return None

    async def _edit(self, message: int, letter: Letter) -> bool:
        """False if the message has been deleted."""
        try:
            await self._deliver(
                letter, lambda it: self.channel.get_partial_message(message).edit(**it.parts())
            )
        except discord.NotFound as error:
            if error.code != UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _deliver(self, letter: Letter, how: Callable[[Letter], Awaitable[discord.Message]]) -> int:
        try:
            return (await how(letter)).id
        except discord.HTTPException as error:
            if error.code == THREAD_ARCHIVED:
                thread = await self.client.fetch_channel(self.channel.id)
                assert isinstance(thread, discord.Thread)
                await thread.edit(archived=False)
            elif error.status == 400:  # It would be refused for ever, and hold up all that follow.
                letter = Letter(REFUSED_POST, rows=letter.rows)
            else:
                raise
        return (await how(letter)).id

    async def _tidy(self) -> None:
        while self.ledger.litter:
            with suppress(discord.NotFound):
                await self.channel.get_partial_message(self.ledger.litter[-1]).delete()
            self.ledger.litter.pop()

    async def _save(self) -> None:
        await asyncio.to_thread(self.book.write, self.ledger)
