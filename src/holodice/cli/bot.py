"""The Discord bot, on its own."""

import os
from contextlib import suppress

import click

from holodice.bot import TOKEN_VARIABLE, run
from holodice.cli.common import open_store


@click.command()
def bot() -> None:
    """Run the Discord bot, with the token in HOLODICE_DISCORD_TOKEN."""
    import asyncio  # It is slow to import, and --help does not need it.

    with suppress(KeyboardInterrupt):
        asyncio.run(run(open_store(), os.environ.get(TOKEN_VARIABLE, ""), click.echo))
