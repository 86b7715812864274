"""Files that come attached to a slash command or a form."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import discord

from holodice.bot.drawing.forms import Upload
from holodice.bot.interactions.context import Context
from holodice.pictures import LARGEST_FILE
from holodice.pictures.collection import megabytes
from holodice.refusal import Refused


async def download(client: discord.Client, url: str) -> bytes:
    try:
        return await client.http.get_from_cdn(url)
    except discord.HTTPException:
        raise Refused("Discord no longer has that file; attach it again.") from None


async def fetched(client: discord.Client, values: Mapping[str, Any]) -> dict[str, Any]:
    """The same values, with each picture's bytes in its place."""
    files = {name: value for name, value in values.items() if isinstance(value, discord.Attachment | Upload)}
    if any(file.size > LARGEST_FILE for file in files.values()):
        raise Refused(f"A picture can be at most {megabytes(LARGEST_FILE)}; save it smaller, as a JPEG.")
    return {**values, **{name: await download(client, file.url) for name, file in files.items()}}


@contextmanager
def kept(context: Context, values: Mapping[str, Any], portrait: str = "") -> Iterator[dict[str, Any]]:
    """The same values, with each picture's key in its place. A picture that ends up unused is not kept.

    `portrait` is the name of the value, if any, that holds a portrait.
    """
    pictures, keys = context.table.pictures, {}
    try:
        for name, value in values.items():
            if isinstance(value, bytes):
                context.need_seat()
                keys[name] = pictures.add(value, name == portrait, context.seat)
        yield {**values, **keys}
    finally:
        if keys:
            pictures.remove_unused(keys.values())
