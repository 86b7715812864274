"""Answering one interaction: within Discord's three seconds, and in private unless it is meant for all."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord

from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import Address
from holodice.bot.drawing.messages import Message, plain
from holodice.bot.interactions.context import Context, Interaction, context_of
from holodice.bot.posting import seat_requests, whispers
from holodice.engine.commands.base import Command
from holodice.engine.views.story import Post
from holodice.refusal import Refused

T = TypeVar("T")
P = ParamSpec("P")

ANSWER_WITHIN = 1.5  # Seconds. The other half of Discord's three is for the network.
ALREADY_ANSWERED = 40060
TOO_LATE = 10062
NOT_POSTED = (
    "-# That counts, but the bot cannot post here just now. It will catch up once it can view the channel, "
    "send messages, embed links and read the history. In a private thread, mention the bot to let it in."
)

log = logging.getLogger(__name__)


class Reply:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.at: Address | None = None  # It is set if a button or a form was used.
        self.context: Context | None = None  # It is set once the channel's table has been found.
        self.response = interaction.response
        clicked = interaction.message
        self.on_panel = bool(clicked and clicked.flags.ephemeral)
        self.thinking = False  # Discord shows that the bot is thinking, until that is replaced or deleted.

    async def defer(self) -> None:
        """Acknowledge before acting. If two processes hear one interaction, only one gets past this."""
        if not self.response.is_done():
            thinking = self.interaction.message is None
            await self.response.defer(ephemeral=thinking, thinking=thinking)
            self.thinking = thinking

    async def work(self, job: Callable[[], T]) -> T:
        await self.defer()
        return await asyncio.to_thread(job)

    async def at_table(self, job: Callable[[Context], T]) -> T:
        def run() -> T:
            self.context = context_of(self.interaction, self.at)
            return job(self.context)

        return await self.work(run)

    async def find_table(self) -> Context:
        return await self.at_table(lambda context: context)

    async def work_before_deferring(self, job: Callable[[], T]) -> T:
        """Run a job that only reads, and defer only if it is slow, so that the answer can be a form."""
        task = asyncio.ensure_future(asyncio.to_thread(job))
        await asyncio.wait([task], timeout=ANSWER_WITHIN)
        if not task.done():
            await self.defer()
        return await task

    async def send(self, messages: Sequence[Message], public: bool = False) -> None:
        """Send these as new messages."""
        if public and self.thinking:
            await self.show([Message("Done.")])  # The first answer after a private deferral is private too.
        for message in messages:
            if self.thinking:
                await self._replace(message)
            else:
                send = (
                    self.interaction.followup.send if self.response.is_done() else self.response.send_message
                )
                await send(**message.arguments(), files=message.files(), ephemeral=not public)

    async def show(self, messages: Sequence[Message]) -> None:
        """Put these in place of the private message that was clicked, if there is one."""
        if messages and self.on_panel:
            await self.defer()
            await self._replace(messages[0])
            messages = messages[1:]
        await self.send(messages)

    async def say(self, text: str) -> None:
        await self.send(plain(markup.prose(text)))

    async def run_command(self, command_for: Callable[[Context], str | Command]) -> None:
        """Carry out a command that came without a panel to redraw."""
        context, post = await self.at_table(lambda context: (context, context.do(command_for(context))))
        await self.report(context, post)

    async def report(self, context: Context, post: Post) -> None:
        """Bring the channel up to date, and tell the sender in private whatever it does not show."""
        posted = await self.interaction.client.relay.sync(context.table.name)
        lines = await asyncio.to_thread(context.private_lines, post) if posted else post.lines
        answer = markup.post_lines(lines)
        if not posted:
            answer.append(NOT_POSTED)
        elif not post.lines:
            answer.append("There was nothing to do.")
        await self.send(plain(answer))
        if context.joined:
            await self.send(await self.at_table(Context.welcome))
        if self.thinking:  # There was nothing to add to what the channel shows.
            self.thinking = False
            await self.interaction.delete_original_response()

    async def post_to_channel(self, context: Context) -> None:
        """For a panel, which has shown the result already."""
        if not await self.interaction.client.relay.sync(context.table.name):
            await self.send(plain([NOT_POSTED]))

    async def show_undelivered(self) -> None:
        """Show the user whatever could not reach them by direct message."""
        if not (context := self.context):
            return
        waiting = whispers.Undelivered(context.store, context.binding, self.interaction.user.id)
        for delivery in await asyncio.to_thread(waiting.all):
            draw = partial(whispers.messages, context.table, context.binding.title, context.seat, delivery)
            await self.send(await asyncio.to_thread(draw))
            await asyncio.to_thread(waiting.remove, delivery)
        note = seat_requests.missed_note(context.binding, self.interaction.user.id)
        if context.seat.role == "gm" and await asyncio.to_thread(context.store.notes.get, note):
            await asyncio.to_thread(context.store.notes.delete, note)
            await self.send(await asyncio.to_thread(context.seat_requests))

    async def _replace(self, message: Message) -> None:
        await self.interaction.edit_original_response(**message.arguments(), attachments=message.files())
        self.thinking = False


@asynccontextmanager
async def answering(interaction: Interaction) -> AsyncIterator[Reply]:
    """Answer in private if the command is refused or fails, so that nobody is left waiting."""
    reply = Reply(interaction)
    try:
        try:
            yield reply
        except Refused as refusal:
            await reply.say(str(refusal))
        await reply.show_undelivered()
    except Exception as error:
        if isinstance(error, discord.HTTPException) and error.code in (ALREADY_ANSWERED, TOO_LATE):
            return
        log.exception("An interaction failed")
        with suppress(discord.HTTPException):
            await reply.say(
                "Something went wrong; check /status to see whether it counted before trying again."
            )


def private_answer(
    job: Callable[Concatenate[Context, P], Sequence[Message]],
) -> Callable[Concatenate[Interaction, P], Coroutine[Any, Any, None]]:
    """Make a slash command's callback from a blocking function that works at the channel's table."""

    @wraps(job)
    async def callback(interaction: Interaction, /, *args: P.args, **options: P.kwargs) -> None:
        async with answering(interaction) as reply:
            await reply.send(await reply.at_table(lambda context: job(context, *args, **options)))

    return discord.app_commands.guild_only(callback)
