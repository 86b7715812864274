"""Telling the GMs, by direct message, that somebody on the page asks for a lost seat."""

import asyncio
import time
from collections.abc import Iterable

import aiohttp
import discord

from holodice.bot.bindings import Binding
from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import APPROVE, REFUSE, Address
from holodice.bot.drawing.messages import Button, Message, digest, embedded
from holodice.bot.users import user_of
from holodice.store import Store, StoredTable
from holodice.store.recovery import MINUTES_TO_ANSWER, MOST_WAITING, Waiting

Told = dict[str, float]  # When each "USER/REQUEST" was sent.


def messages(binding: Binding, requests: Iterable[Waiting]) -> list[Message]:
    """The buttons name the table's channel, since a direct message is not in it."""
    made = []
    for request in requests:
        at = Address(APPROVE, str(binding.channel), key=request.key, table=binding.table_tag)
        lines = [
            f"Somebody on the page asks for **{markup.escape(request.name)}**'s seat, "
            f"with the code **{request.code}**.",
            "Anyone with the invite can ask, so approve only the code that your player tells you. "
            "Approving ends that seat's old links.",
        ]
        buttons = [
            Button(f"Approve {request.code}", str(at), "urgent"),
            Button("Refuse", str(at._replace(action=REFUSE))),
        ]
        made += embedded(lines, f"A lost seat, at {markup.escape(binding.title)}", buttons=buttons)
    return made


def untold(table: StoredTable, told: Told) -> list[tuple[int, Waiting]]:
    """Each GM's Discord user, with each request that they have yet to be sent."""
    if not (waiting := table.seats.recovery.waiting()):
        return []
    gms = [user for seat in table.seats.all() if seat.role == "gm" and (user := user_of(table, seat))]
    return [(user, request) for user in gms for request in waiting if f"{user}/{request.key}" not in told]


def missed_note(binding: Binding, user: int) -> str:
    """This note is set for a GM who got no direct message, and is to be told at their next command."""
    return f"discord/seat-requests/{binding.table_id}/{user}"


async def tell(
    client: discord.Client, store: Store, table: StoredTable, binding: Binding, told: Told
) -> None:
    for old in [key for key, at in told.items() if at < time.time() - 60 * MINUTES_TO_ANSWER]:
        del told[old]
    for user, request in await asyncio.to_thread(untold, table, told):
        # Whoever keeps asking and withdrawing must not be able to flood a GM with messages.
        flooded = sum(key.startswith(f"{user}/") for key in told) >= MOST_WAITING
        if flooded or not await _send(client, user, *messages(binding, [request])):
            await asyncio.to_thread(store.notes.put, missed_note(binding, user), True)
        told[f"{user}/{request.key}"] = time.time()


async def _send(client: discord.Client, user: int, message: Message) -> bool:
    try:
        channel = await client.create_dm(discord.Object(user))
        await channel.send(**message.arguments(), nonce=digest(user, message))
    except (discord.HTTPException, aiohttp.ClientError, ConnectionError):
        return False
    return True
