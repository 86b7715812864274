"""/table: making a table, and binding it to a channel."""

import secrets
import threading
from typing import Literal

import discord
from discord import app_commands

from holodice import systems
from holodice.bot import bindings
from holodice.bot.bindings import Binding
from holodice.bot.drawing.messages import Message, clip, plain
from holodice.bot.interactions.context import Context, Interaction, context_of, find_context
from holodice.bot.interactions.reply import Reply, answering, private_answer
from holodice.bot.servers import MADE
from holodice.bot.users import seat_as
from holodice.demo import set_up as set_up_demo
from holodice.engine.commands.options import opening_commands
from holodice.engine.language.completion import matching
from holodice.engine.language.names import find
from holodice.engine.language.words import listed
from holodice.refusal import Refused
from holodice.store import Pass, Store, StoredTable, allowance

TABLES_PER_SERVER = 20
TABLES_IN_ALL = 500
LONGEST_TITLE = 50

_making = threading.Lock()

group = app_commands.Group(name="table", description="Set up this channel's table.", guild_only=True)


def pass_from_link(store: Store, link: str) -> Pass | None:
    return store.admit(link.strip(" <>").rpartition("#")[2])


def _manages_channel(interaction: Interaction) -> bool:
    allowed = interaction.permissions
    return allowed.manage_channels or (
        isinstance(interaction.channel, discord.Thread) and allowed.manage_threads
    )


def _need_usable_channel(interaction: Interaction) -> None:
    if not _manages_channel(interaction):
        raise Refused("Setting up a table takes the Manage Channels permission; ask someone who has it.")
    if find_context(interaction):
        raise Refused("This channel has a table already; use another channel or thread, or /table unbind.")
    in_thread = isinstance(interaction.channel, discord.Thread)
    sending = "send_messages_in_threads" if in_thread else "send_messages"
    needed = ("view_channel", sending, "embed_links", "read_message_history")
    granted = interaction.app_permissions
    if lacking := [name.replace("_", " ").title() for name in needed if not getattr(granted, name)]:
        raise Refused(f"The bot could not post here; give it {listed(lacking)} in this channel.")


async def _need_thread_access(reply: Reply) -> None:
    """Permissions do not say whether the bot is a member of a private thread, so it tries to read there."""
    channel = reply.interaction.channel
    if isinstance(channel, discord.Thread) and channel.is_private():
        await reply.defer()
        try:
            await anext(aiter(channel.history(limit=1)), None)
        except discord.Forbidden:
            raise Refused(
                "The bot cannot read this private thread; mention it here to add it, and try again."
            ) from None


def _bind(interaction: Interaction, table: StoredTable, title: str = "") -> Binding:
    assert interaction.guild_id and interaction.channel_id
    seat_as(table, interaction.user, "gm")
    store = interaction.client.store
    return bindings.bind(store, table, interaction.guild_id, interaction.channel_id, interaction.id, title)


def _need_approval(interaction: Interaction) -> list[str]:
    """The host approves a server by making a table in it, and is told so."""
    assert interaction.guild_id
    servers = interaction.client.servers
    if servers.is_approved(interaction.guild_id):
        return []
    if not interaction.client.is_host(interaction.user):
        raise Refused(
            "This server may not make tables yet; ask whoever runs the bot to approve it on Holodice's "
            f"Hosting page, or with: holodice bot --approve {interaction.guild_id}"
        )
    servers.approve(interaction.guild_id)
    return ["-# The bot is yours, so this server is now approved: all with Manage Channels can make tables."]


def _make(store: Store, guild: int | None, title: str, system: str, limited: bool) -> StoredTable:
    with _making:
        alive = {listing.name for listing in store.tables()}
        made = [key for key, name in store.notes.scan(MADE).items() if name in alive]
        if sum(key.startswith(f"{MADE}{guild}/") for key in made) >= TABLES_PER_SERVER:
            raise Refused(
                f"This server has made {TABLES_PER_SERVER} tables; bind one of them with /table bind, "
                "or ask the bot's host to delete one."
            )
        if len(made) >= TABLES_IN_ALL:
            raise Refused("This bot has made all the tables that it may; ask its host to delete some.")
        # With a random ending no name is ever found taken, so trying names tells nothing of other tables.
        table = store.create(f"{title} {secrets.token_hex(3)}", system, limited)
        store.notes.put(f"{MADE}{guild}/{table.id}", table.name)
        return table


async def _systems(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    found = [systems.load(name) for name in systems.names()]
    return [
        app_commands.Choice(name=system.title, value=system.name)
        for system in found
        if matching(typed, [system.name, system.title])
    ]


@group.command(description="Make a table in this channel, with you as its GM.")
@app_commands.describe(
    name="What to call it.",
    system="The rules.",
    demo="Start with a short adventure to try.",
    edition="For D6: the short text, or West End Games' second edition, with its wild die and Force Points.",
)
@app_commands.autocomplete(system=_systems)
async def new(
    interaction: Interaction,
    name: str,
    system: str,
    demo: bool = False,
    edition: Literal["simple", "second"] | None = None,
) -> None:
    def job() -> tuple[StoredTable, list[str]]:
        _need_usable_channel(interaction)
        known = {key: each for each in systems.names() for key in (each, systems.load(each).title)}
        store, title = interaction.client.store, clip(name, LONGEST_TITLE)
        rules = find(system, known, "rule system")
        opening = opening_commands(systems.load(rules), edition or "")
        notes = _need_approval(interaction)
        if limited := not interaction.client.is_host(interaction.user):
            notes.append(f"-# It may hold {allowance.stated()}, unless the bot's host lifts that limit.")
        table = _make(store, interaction.guild_id, title, rules, limited)
        for line in opening:
            table.do(line)
        if demo:
            set_up_demo(table)
        _bind(interaction, table, title)
        return table, [*context_of(interaction).personal_link(), *notes]

    async with answering(interaction) as reply:
        await _need_thread_access(reply)
        table, link = await reply.work(job)
        await reply.send(plain(["You are the GM. /menu has your options, and /help the commands.", *link]))
        await interaction.client.relay.sync(table.name)


@group.command(description="Play a table that exists in this channel. It leaves any other channel.")
@app_commands.describe(link="The GM's link to the table. Nobody else sees what you type here.")
async def bind(interaction: Interaction, link: str) -> None:
    def job() -> Binding:
        _need_usable_channel(interaction)
        found = pass_from_link(interaction.client.store, link)
        if not (found and found.seat and found.seat.role == "gm"):
            raise Refused("That is not a GM's link to a table; get one with /link, or holodice link TABLE.")
        return _bind(interaction, interaction.client.store.open(found.table))

    async with answering(interaction) as reply:
        await _need_thread_access(reply)
        binding = await reply.work(job)
        await reply.say(f"{binding.title} now plays here, with you as its GM. Players use /join or /claim.")
        await interaction.client.relay.sync(binding.table)


@group.command(description="Stop playing in this channel. The table, its seats and its page are kept.")
@private_answer
def unbind(context: Context) -> list[Message]:
    if not _manages_channel(context.interaction):
        context.need_gm("unbind the table")
    link = context.personal_link() if context.seat.role == "gm" else []
    bindings.unbind(context.store, context.binding)
    return plain(["The table no longer plays here. /table bind, with a GM's link, brings it back.", *link])
