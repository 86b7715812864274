"""Sending, editing and deleting messages until one channel matches its table's journal."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

import discord
from msgspec import Struct

from holodice.bot.drawing import markup
from holodice.bot.drawing.messages import Message, digest, picture_file, plain
from holodice.bot.posting import post_groups, seat_requests, whispers
from holodice.bot.posting.post_groups import PostGroup, SentMessage
from holodice.bot.posting.progress import SavedProgress
from holodice.bot.posting.public_view import MOST_IN_DIGEST, PublicView
from holodice.bot.users import user_of
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import SPECTATOR
from holodice.store import StoredTable

MOST_BELOW_STATUS = 6  # The status moves down once this many messages are below it.
MOST_SEARCHED = 1000  # This many messages are searched for one whose sending went unconfirmed.
UNKNOWN_MESSAGE = 10008
SOMEONE_ELSES = 50005
MISSING_PERMISSIONS = 50013
THREAD_ARCHIVED = 50083
REFUSED_POST = "-# Discord would not show this post. It is in the log on the table's page."

Draft = tuple[PostGroup, list[Message]]


class Audience(Struct):
    """The table as it stands, and the Discord users who play at it."""

    now: Snapshot
    users: dict[int, int]  # The keys are characters' ids.
    names: dict[str, int]  # The keys are seats' names.

    @classmethod
    def of(cls, table: StoredTable) -> "Audience":
        made = cls(table.journal.now(), {}, {})
        for seat in table.seats.all():
            if seat.role == "player" and seat.characters and (user := user_of(table, seat)):
                made.users |= dict.fromkeys(seat.characters, user)
                made.names[seat.name] = user
        return made

    def digest(self) -> str:
        return digest(self.now.head.number, sorted(self.users.items()))


class Poster:
    """It may be used only while this process holds the table's lease."""

    def __init__(self, client: discord.Client, table: StoredTable, saved: SavedProgress) -> None:
        self.client = client
        self.table = table
        self.saved = saved
        self.channel = client.get_partial_messageable(saved.binding.channel, guild_id=saved.binding.guild)

    async def catch_up(self) -> bool:
        """False if a direct message has to be tried again."""
        progress = self.progress = await asyncio.to_thread(self.saved.read)
        told = dict(progress.seat_requests)
        await seat_requests.tell(self.client, self.saved.store, self.table, self.saved.binding, told)
        if told != progress.seat_requests:
            progress.seat_requests = told
            await self._save()
        courier = whispers.Courier(self.client, self.saved.store, self.table, self.saved.binding, self._save)
        await courier.send_all(progress.outbox)
        while (audience := await asyncio.to_thread(Audience.of, self.table)).digest() != progress.shown:
            waiting = len(progress.outbox)
            view, drafts, actor = await asyncio.to_thread(self._draft, audience)
            if len(progress.outbox) > waiting:  # They go first, since the channel may be shut to the bot.
                await courier.send_all(progress.outbox)
            moves = view.moves()
            # The user who has just acted is already watching, and needs no notification.
            unnotified = {user for move, user in moves.items() if move not in progress.notified} - {actor}
            fresh_roll = False
            for group, messages in drafts:
                to_notify = set() if group.sent else unnotified.intersection(view.waiting_users(group))
                fresh_roll |= group.open and not group.sent
                await self._draw(group.sent, messages, to_notify)
                unnotified -= to_notify
                group.drawn = True
            # A secret command must not stir the status, since that would give it away.
            may_move = progress.seen != audience.now.head.seen and not fresh_roll
            await self._status(view, unnotified, may_move)
            progress.notified, progress.shown = list(moves), audience.digest()
            progress.seen = audience.now.head.seen
            progress.groups = post_groups.without_old(progress.groups)
            await self._delete_old()
            await self._save()
        return not progress.outbox

    def _draft(self, audience: Audience) -> tuple[PublicView, list[Draft], int | None]:
        progress, table = self.progress, self.table
        last = audience.now.head.number
        entries = table.journal.page(last + 1, last - progress.entry, public=False)
        if not (progress.shown or progress.groups or any(entry.seen for entry in entries)):
            progress.groups = post_groups.present_scene(audience.now)
        post_groups.add_new_posts(progress.groups, entries, audience.now)
        progress.outbox += whispers.deliveries(table, entries, audience.now)
        progress.entry = last
        view = PublicView(audience.now, self.saved.binding.table_tag, audience.users)
        drafts = [(group, self._messages(view, group)) for group in progress.groups if not group.drawn]
        latest = table.log(SPECTATOR, audience.now.head.seen + 1, 1)
        return view, drafts, audience.names.get(latest[0].by) if latest else None

    def _messages(self, view: PublicView, group: PostGroup) -> list[Message]:
        if group.missed:
            first, last = group.missed
            latest = self.table.log(SPECTATOR, last + 1, min(last - first + 1, MOST_IN_DIGEST))
            return view.missed_posts(first, last, latest)
        posts = [self.table.log(SPECTATOR, part.number + 1, 1)[0] for part in group.parts]
        captioned = [*markup.prose(group.caption, "### "), *markup.prose(group.text, emotes=True)]
        messages = plain(captioned) or view.messages(group, posts)
        if not any(post.undone for post in posts):
            messages[-1].file = picture_file(self.table.pictures.get, group.picture)
        return messages

    async def _status(self, view: PublicView, unnotified: set[int], may_move: bool) -> None:
        progress = self.progress
        to_notify = unnotified.intersection(view.to_move())
        # An edit notifies nobody, so notifying a player takes a new message.
        if to_notify or (may_move and await self._is_buried()):
            progress.to_delete += [sent.id for sent in progress.status]
            progress.status = []
        opened = [group.sent[-1].id for group in progress.groups if group.open and group.sent]
        links = [self.channel.get_partial_message(message_id).jump_url for message_id in opened]
        await self._draw(progress.status, view.status(self.saved.binding.title, links), to_notify)

    async def _is_buried(self) -> bool:
        """People's own messages count too."""
        if not self.progress.status:
            return False
        below = self.channel.history(
            after=discord.Object(self.progress.status[-1].id), limit=MOST_BELOW_STATUS
        )
        return len([message async for message in below]) == MOST_BELOW_STATUS

    async def _draw(self, sent: list[SentMessage], messages: list[Message], to_notify: set[int]) -> None:
        for at, message in enumerate(messages):
            shows = digest(message)
            if at == len(sent):
                sent.append(SentMessage(await self._send(message, to_notify), shows))
                await self._save()
            elif sent[at].digest != shows:
                # A message that a moderator has deleted stays deleted, unless play needs its buttons.
                # One that an earlier bot sent, before the host changed the token, is replaced.
                failure = await self._edit(sent[at].id, message)
                if failure == SOMEONE_ELSES:
                    self.progress.to_delete.append(sent[at].id)
                if failure == SOMEONE_ELSES or (failure and message.rows):
                    sent[at] = SentMessage(await self._send(message, to_notify), shows)
                    await self._save()
                sent[at].digest = shows
        self.progress.to_delete += [each.id for each in sent[len(messages) :]]
        del sent[len(messages) :]

    async def _send(self, message: Message, to_notify: set[int]) -> int:
        progress = self.progress
        message_id = await self._unconfirmed() if progress.sending else None
        if not message_id or await self._edit(message_id, message):
            progress.sending = True
            await self._save()
            mentions = discord.AllowedMentions.none()
            mentions.users = [discord.Object(user) for user in to_notify if f"<@{user}>" in message.content]
            # For a few minutes Discord itself drops a message that repeats a nonce.
            nonce = digest(progress.binding, progress.newest)
            send = partial(self.channel.send, allowed_mentions=mentions, nonce=nonce, silent=message.silent)
            message_id = await self._deliver(
                message, lambda each: send(**each.arguments(), files=each.files())
            )
        progress.sending, progress.newest = False, message_id
        return message_id

    async def _unconfirmed(self) -> int | None:
        """The message that was on its way when the bot or its connection stopped, if it arrived."""
        newest = discord.Object(self.progress.newest)
        async for found in self.channel.history(after=newest, limit=MOST_SEARCHED):
            if found.author == self.client.user and not (found.webhook_id or found.interaction_metadata):
                return found.id
        return None

    async def _edit(self, message_id: int, message: Message) -> int:
        """Discord's error code if the message has been deleted or is not this bot's, and otherwise 0."""
        edit = self.channel.get_partial_message(message_id).edit
        try:
            await self._deliver(message, lambda each: edit(**each.arguments(), attachments=each.files()))
        except discord.HTTPException as error:
            if error.code not in (UNKNOWN_MESSAGE, SOMEONE_ELSES):
                raise
            return error.code
        return 0

    async def _deliver(self, message: Message, how: Callable[[Message], Awaitable[discord.Message]]) -> int:
        try:
            return (await how(message)).id
        except discord.HTTPException as error:
            if error.code == THREAD_ARCHIVED:
                thread = await self.client.fetch_channel(self.channel.id)
                assert isinstance(thread, discord.Thread)
                await thread.edit(archived=False)
            elif message.file and error.status in (403, 413):  # Attach Files is not a must.
                return await self._deliver(message.without_file(), how)
            elif error.status == 400:  # It would be refused for ever, and hold up all that follow.
                message = Message(REFUSED_POST, rows=message.rows)
            else:
                raise
        return (await how(message)).id

    async def _delete_old(self) -> None:
        while self.progress.to_delete:
            try:
                await self.channel.get_partial_message(self.progress.to_delete[-1]).delete()
            except discord.HTTPException as error:
                # Only an earlier bot's message takes a permission to delete.
                if error.status != 404 and error.code != MISSING_PERMISSIONS:
                    raise
            self.progress.to_delete.pop()

    async def _save(self) -> None:
        await asyncio.to_thread(self.saved.write, self.progress)
