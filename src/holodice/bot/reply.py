"""Answering one interaction: within Discord's three seconds, and in private unless it is meant for all."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import discord

from holodice.bot import markup
from holodice.bot.letters import Letter, plain
from holodice.refusal import Refused

T = TypeVar("T")

PATIENCE = 1.5  # Seconds. The other half of Discord's three is for the network.
ALREADY_ANSWERED = 40060
TOO_LATE = 10062

log = logging.getLogger("holodice.bot")


def _files(letter: Letter) -> list[discord.File]:
    return [discord.File(io.BytesIO(letter.file[1]), letter.file[0])] if letter.file else []


class Reply:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self.response = interaction.response
        message = interaction.message
        self.on_panel = bool(message and message.flags.ephemeral)
        self.thinking = False  # Discord shows that the bot is thinking, until that is replaced or deleted.

    async def hold(self) -> None:
        """Acknowledge before acting. If two processes hear one interaction, only one gets past this."""
        if not self.response.is_done():
            thinking = self.interaction.message is None
            await self.response.defer(ephemeral=thinking, thinking=thinking)
            self.thinking = thinking

    async def work(self, job: Callable[[], T]) -> T:
        await self.hold()
        return await asyncio.to_thread(job)

    async def peek(self, job: Callable[[], T]) -> T:
        """For a job that only reads and decides what kind of answer it is. A slow one is acknowledged."""
        task = asyncio.ensure_future(asyncio.to_thread(job))
        await asyncio.wait([task], timeout=PATIENCE)
        if not task.done():
            await self.hold()
        return await task

    async def send(self, letters: Sequence[Letter], public: bool = False) -> None:
        """New messages."""
        if public and self.thinking:
            await self.show([Letter("Done.")])  # Whatever replaces private thinking is private too.
        for letter in letters:
            if self.thinking:
                await self._replace(letter)
            else:
                send = (
                    self.interaction.followup.send if self.response.is_done() else self.response.send_message
                )
                await send(**letter.parts(), files=_files(letter), ephemeral=not public)

    async def show(self, letters: Sequence[Letter]) -> None:
        """In place of the private message that was clicked, if there is one."""
        if letters and self.on_panel:
            await self.hold()
            await self._replace(letters[0])
            letters = letters[1:]
        await self.send(letters)

    async def say(self, text: str) -> None:
        await self.send(plain(markup.prose(text)))

    async def finish(self) -> None:
        """There is nothing to add to what the channel shows."""
        if self.thinking:
            self.thinking = False
            await self.interaction.delete_original_response()

    async def _replace(self, letter: Letter) -> None:
        await self.interaction.edit_original_response(**letter.parts(), attachments=_files(letter))
        self.thinking = False


@asynccontextmanager
async def answering(interaction: discord.Interaction[Any]) -> AsyncIterator[Reply]:
    """Nobody is left without an answer, whatever goes wrong."""
    reply = Reply(interaction)
    try:
        try:
            yield reply
        except Refused as refusal:
            await reply.say(str(refusal))
    except Exception as error:
        if isinstance(error, discord.HTTPException) and error.code in (ALREADY_ANSWERED, TOO_LATE):
            return
        log.exception("An interaction failed")
        with suppress(discord.HTTPException):
            await reply.say(
                "Something went wrong; check /status to see whether it counted before trying again."
            )
