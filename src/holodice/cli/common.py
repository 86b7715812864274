"""What the commands share."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from holodice.cli.output import write
from holodice.engine.language.names import closest, plain
from holodice.engine.language.words import brief, printable, quote
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.store import Store, StoredTable

# For commands whose words may look like options, as -1D does.
FREE_WORDS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

seat_option = click.option("--seat", metavar="NAME", help="As this character's player, not as the GM.")


def open_store() -> "Store":
    """The user's store, which is closed when the command ends."""
    from holodice.store import Store  # It loads the whole engine, which --help does not need.

    context = click.get_current_context()
    if "holodice.store" not in context.meta:
        context.meta["holodice.store"] = context.with_resource(Store())
    store: Store = context.meta["holodice.store"]
    return store


def open_table(name: str) -> "StoredTable":
    """Whoever has the terminal is the host, so a miss can name the other tables."""
    from holodice.store import NoSuchTable

    store = open_store()
    try:
        return store.open(name)
    except NoSuchTable:
        if any(plain(listing.name) == plain(name) for listing in store.tables(deleted=True)):
            remedy = f"it was deleted, and holodice revive {quote(name)} brings it back."
        elif guess := closest(name, [listing.name for listing in store.tables()]):
            remedy = f"did you mean {quote(guess)}?"
        else:
            remedy = "list them with holodice tables, or make one with holodice new."
        raise Refused(f"There is no table {brief(name)}; {remedy}") from None


def command_line(words: Sequence[str]) -> str:
    """One table command from shell words, putting back the quotes that the shell took off."""
    return " ".join([*words[:1], *(word if word.split() == [word] else quote(word) for word in words[1:])])


def styled(text: str, **style: Any) -> str:
    """Users' text, with no escape codes but ours."""
    return click.style(printable(text), **style) if style else printable(text)


def say(text: str, **style: Any) -> None:
    write(styled(text, **style), click.echo)


def complain(text: str) -> None:
    click.echo(styled(text, fg="red"), err=True)


def glyph(fancy: str, simple: str) -> str:
    return fancy if (sys.stdout.encoding or "").lower().startswith("utf") else simple
