"""holodice serve"""

import os
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from holodice.cli.common import open_store
from holodice.refusal import Refused

if TYPE_CHECKING:
    from collections.abc import Coroutine

    from holodice.store import Store


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8138, show_default=True, help="The port to use."
)
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--share", is_flag=True, help="Let other devices on the local network connect.")
@click.option("--url", envvar="HOLODICE_URL", help="The public address, behind a tunnel or a proxy.")
@click.option("--open-to-all", is_flag=True, help="Let anyone make a table. They still cannot list tables.")
@click.option("--new-host-link", is_flag=True, help="End every earlier host link.")
def serve(
    port: int, no_browser: bool, share: bool, url: str | None, open_to_all: bool, new_host_link: bool
) -> None:
    """Run the live table and open it in the browser."""
    import asyncio
    import socket
    import threading
    import webbrowser

    from holodice.web import server
    from holodice.web.app import create_app

    public = [_public_address(url)] if url else []
    listener = server.listen(port, share)
    port = listener.getsockname()[1]
    store = open_store()
    store.address = (
        public[0] if public else f"http://{server.network_address() if share else '127.0.0.1'}:{port}"
    )
    if share:
        public += [f"http://{socket.gethostname()}{suffix}:{port}" for suffix in ("", ".local")]
    if new_host_link:
        store.revoke_hosts()
    token = store.host_token()
    here = f"http://127.0.0.1:{port}/join#{token}"

    click.echo(f"Holodice is running. Leave this window open; Ctrl+C stops it.\n\nYour host link: {here}")
    if url:
        click.echo(f"From elsewhere: {store.url(token)}")
    click.echo("Keep it to yourself: it opens every table as the GM.\n")
    if share or url:
        click.echo(f"Invite links will lead to {store.address}")
    else:
        click.echo("Only this computer can connect. For phones on your network, add --share.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()
    web = server.server_for(create_app(store, public, open_to_all))
    with suppress(KeyboardInterrupt):
        asyncio.run(_with_bot(store, web.serve([listener])))


def _public_address(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and not parts.path.strip("/"):
            return f"{parts.scheme}://{parts.netloc}"
    raise Refused("That is not a site's address; give --url like https://dice.example.org, with no path.")


async def _with_bot(store: "Store", serving: "Coroutine[None, None, None]") -> None:
    """The bot runs too if it has a token. If it cannot, the page carries on."""
    import asyncio

    from holodice import bot

    async def run_bot(token: str) -> None:
        try:
            await bot.run(store, token, click.echo)
        except Refused as refusal:
            click.echo(f"The Discord bot has stopped: {refusal}", err=True)

    token = os.environ.get(bot.TOKEN_VARIABLE, "").strip()
    running = asyncio.create_task(run_bot(token)) if token else None
    try:
        await serving
    finally:
        if running:
            running.cancel()
