"""The Discord client: its commands, and the routing of clicks."""

import threading
from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands

from holodice import systems
from holodice.bot import addresses, files, forecasts, forms, hosting, looking, playing, slash, verbs
from holodice.bot.addresses import Address
from holodice.bot.relay import Relay
from holodice.bot.reply import answering, log
from holodice.bot.visits import Interaction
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

_PRESSES = {
    addresses.SEE: playing.see,
    addresses.ASK: playing.ask,
    addresses.DO: playing.do,
    addresses.CLAIM: looking.claim_button,
    addresses.TUNE: forecasts.apply,
    addresses.IMPORT: files.confirm,
}


class Tree(app_commands.CommandTree["Bot"]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """Commands answer for their own errors, so this one never reached its command."""
        log.warning("A command could not be read: %s", error)
        if interaction.type is discord.InteractionType.application_command:
            async with answering(interaction):
                raise Refused("Discord has an outdated form of that command; reload Discord, or use /do.")


class Bot(discord.AutoShardedClient):
    def __init__(self, store: Store, say: Callable[[str], None], shard_count: int | None = None) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot has no voice.
        options: dict[str, Any] = {"shard_count": shard_count, "max_messages": None}
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none(), **options
        )
        self.store = store
        self.say = say
        self.relay = Relay(self, store)
        self.forecasts: set[threading.Event] = set()
        self.tree = Tree(self, allowed_installs=app_commands.AppInstallationType(guild=True))
        self.tree.add_command(hosting.group)
        for command in (*looking.COMMANDS, *files.COMMANDS, forecasts.command):
            self.tree.add_command(command)
        slash.add_verbs(self.tree, verbs.merged(map(systems.load, systems.names())))

    async def setup_hook(self) -> None:
        await self.tree.sync()
        await self.relay.start()
        assert self.application_id
        invite = discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)
        self.say(f"Invite the Discord bot to your server: {invite}")

    async def on_ready(self) -> None:
        await self.relay.wake_all()

    async def close(self) -> None:
        for cancel in self.forecasts:
            cancel.set()
        await self.relay.stop()
        await super().close()

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        data: dict[str, Any] = dict(interaction.data or {})
        async with answering(interaction) as reply:
            at = Address(*data.get("values", [data["custom_id"]])[0].split(":"))
            if "components" in data:
                await playing.do(reply, at, forms.submitted(data["components"]))
            else:
                await _PRESSES[at.action](reply, at)
