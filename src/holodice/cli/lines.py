"""Carrying out one typed line: a table command, or one of the terminal's own words."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from holodice.cli.app import COMMANDS
from holodice.cli.common import say
from holodice.cli.looking import look
from holodice.cli.telling import tell, tell_handouts, tell_log, tell_open
from holodice.engine.language.names import closest
from holodice.engine.language.parsing import NoSuchCommand
from holodice.engine.language.words import brief, read_number, split
from holodice.engine.views.story import Post
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.store import StoredTable

# The terminal's own words, beside the table's commands.
EXTRAS = {
    "show": "The board, or with a name that character's sheet.",
    "log": "The latest posts; log 50 for more.",
    "handouts": "The handouts that you have been given, in full.",
    "odds": "The odds of a command, without giving it.",
    "quit": "Leave. Every command is saved as it is given.",
}


def leaves(line: str) -> bool:
    return line.strip().lower() in ("quit", "exit")


def carry_out(table: "StoredTable", line: str, seat: str | None) -> Post | None:
    """Do what one line says. Returns its post, unless the table is unchanged."""
    verb, rest = extra(table, line)
    if verb == "show":
        look(table, " ".join(word.text for word in split(rest)), seat)
    elif verb == "log":
        tell_log(table.log(seat, limit=read_number(rest or "10", "log", 1, 10_000)))
    elif verb == "handouts":
        tell_handouts(table.scene(seat))
    elif verb == "odds":
        from holodice.cli.rolling import show_outcomes

        show_outcomes(table.odds(rest, seat))
    else:
        with _uninterrupted():
            try:
                post = table.do("help" if line.strip() == "?" else line, seat)
            except NoSuchCommand:
                _redirect(table, line.split()[0].lower())
                raise
            tell(post)
        if not (post.lines or post.number):
            say("There was nothing to do.", dim=True)
        return post if post.number or post.private else None
    return None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A first Ctrl+C waits for the end. In mid-write it could hide a saved roll, or leave a lock held."""
    pressed = False

    def hold(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, before)

    before = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def _redirect(table: "StoredTable", verb: str) -> None:
    """The table knows nothing of the terminal's words, so its own guess at them would mislead."""
    if verb == "holodice" or verb in COMMANDS:
        raise Refused(f"{verb} is not a table command; run it in your shell, as holodice --help shows.")
    if (guess := closest(verb, [*table.system.commands, *EXTRAS])) in EXTRAS:
        raise Refused(f"There is no command {brief(verb)}; did you mean {guess}?")


def extra(table: "StoredTable", line: str) -> tuple[str, str]:
    """The terminal's own word that the line starts with, if any, and the rest."""
    verb, rest, *_ = [*line.split(maxsplit=1), "", ""]
    ours = verb.lower() in EXTRAS.keys() - table.system.commands.keys()
    return (verb.lower(), rest) if ours else ("", line)


def remind(table: "StoredTable", seat: str | None) -> None:
    from holodice.store import Unavailable

    try:
        tell_open(table.scene(seat))
    except Unavailable:  # Its "that did not happen" would be untrue of the command just given.
        say("That was saved, but the database has stopped answering.", dim=True)
