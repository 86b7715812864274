"""The whole bot: it registers the slash commands, and sends each click to its handler."""

import asyncio
from collections.abc import Callable
from typing import Any

import aiohttp
import discord
from discord import app_commands

from holodice import systems
from holodice.bot.client import Client
from holodice.bot.commands import files, forecasts, general, generated, layout, odds, seats, tables
from holodice.bot.drawing import forms
from holodice.bot.drawing.addresses import (
    APPROVE,
    ASK,
    CLAIM,
    CONFIRM,
    DO,
    IMPORT,
    REFUSE,
    SEE,
    TICK,
    TUNE,
    Address,
)
from holodice.bot.drawing.messages import MENU
from holodice.bot.interactions import attendance, buttons, lost_seats
from holodice.bot.interactions.context import Interaction
from holodice.bot.interactions.reply import answering, log
from holodice.bot.status import Status
from holodice.engine.language.words import brief
from holodice.refusal import Refused
from holodice.store import Store

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)

NO_COMMANDS = (
    "Discord sends the bot's commands elsewhere; in its portal, clear Interactions Endpoint URL under "
    "General Information."
)
NO_INVITE = "The invite link will fail; in Discord's portal, turn off Requires OAuth2 Code Grant under Bot."

# These buttons only replace the message that they are on. The others answer for themselves.
_REDRAWS = {SEE: buttons.show_panel, CONFIRM: buttons.ask_first, CLAIM: seats.claim_button}
_HANDLERS = {
    ASK: buttons.open_form,
    DO: buttons.take_offer,
    TUNE: forecasts.apply,
    IMPORT: files.confirm,
    APPROVE: lost_seats.answer,
    REFUSE: lost_seats.answer,
}


class Tree(app_commands.CommandTree[Client]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """Commands answer for their own errors, so this one never reached its command."""
        log.warning("A command could not be read: %s", error)
        if interaction.type is discord.InteractionType.application_command:
            async with answering(interaction):
                raise Refused("Discord has an outdated form of that command; reload Discord, or use /do.")


class Bot(Client):
    def __init__(
        self,
        store: Store,
        say: Callable[[str], None],
        shard_count: int | None = None,
        report: Callable[[Status], None] = lambda status: None,
        connector: aiohttp.BaseConnector | None = None,
    ) -> None:
        super().__init__(store, shard_count, connector)
        self.say = say
        self.report = report
        self._reported: set[int] = set()  # The host has been told that these servers are not approved.
        self._recording = asyncio.Lock()
        self.tree = Tree(self, allowed_installs=app_commands.AppInstallationType(guild=True))
        self.tree.add_command(tables.group)
        for command in (*general.COMMANDS, *seats.COMMANDS, odds.command, *files.COMMANDS, forecasts.command):
            self.tree.add_command(command)
        generated.add_commands(self.tree, layout.merged(map(systems.load, systems.names())))

    async def setup_hook(self) -> None:
        await asyncio.to_thread(self.servers.carry_over)
        await self.tree.sync()
        await self.relay.start()
        status = self._connected()
        for line in (f"Invite the Discord bot to your server: {status.invite}", *status.warnings):
            self.say(line)

    def _connected(self) -> Status:
        assert self.application and self.user
        warnings = {
            NO_COMMANDS: self.application.interactions_endpoint_url,
            NO_INVITE: self.application.bot_require_code_grant,
        }
        invite = discord.utils.oauth_url(self.application.id, permissions=PERMISSIONS)
        return Status("connected", "", self.user.name, invite, tuple(filter(warnings.get, warnings)))

    async def on_connect(self) -> None:
        self.report(self._connected())

    async def on_resumed(self) -> None:
        self.report(self._connected())

    async def on_disconnect(self) -> None:
        self.report(Status("waiting", "The connection to Discord was lost."))

    async def on_ready(self) -> None:
        await self._record_servers()
        await self.relay.wake_all()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._record_servers()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self.is_ready():  # While the bot starts, each server becomes available in turn.
            await self._record_servers()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._record_servers()

    async def on_guild_update(self, before: discord.Guild, after: discord.Guild) -> None:
        if before.name != after.name:
            await self._record_servers()

    async def _record_servers(self) -> None:
        async with self._recording:
            await asyncio.to_thread(self.servers.record, {each.id: each.name or "" for each in self.guilds})
            for server in await asyncio.to_thread(self.servers.all):
                if not (server.approved or server.id in self._reported):
                    self._reported.add(server.id)
                    self.say(
                        f"The bot is in the Discord server {brief(server.name)}. To let it make tables, "
                        f"approve it on the Hosting page, or run: holodice bot --approve {server.id}"
                    )

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        data: dict[str, Any] = dict(interaction.data or {})
        async with answering(interaction) as reply:
            is_pick = data["custom_id"].startswith(MENU)
            at = reply.at = Address(*(data["values"][0] if is_pick else data["custom_id"]).split(":"))
            if "components" in data:
                await buttons.take_offer(reply, at, forms.submitted(interaction))
            elif at.action == TICK:
                await attendance.tick(reply, at, data.get("values", ()))
            elif draw := _REDRAWS.get(at.action):
                await reply.show(await reply.at_table(lambda context: draw(context, at)))
            else:
                await _HANDLERS[at.action](reply, at)
