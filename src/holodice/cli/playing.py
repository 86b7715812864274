"""Giving commands: one, a file of them, or at a prompt."""

import io
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from holodice.cli.common import FREE_WORDS, command_line, open_table, seat_option
from holodice.cli.lines import carry_out, leaves, remind
from holodice.engine.language.words import printable
from holodice.refusal import Refused
from holodice.text import decode

LARGEST_FILE = 16 * 2**20


@click.command(context_settings=FREE_WORDS)
@click.argument("table")
@click.argument("command", nargs=-1)
@seat_option
def do(table: str, command: tuple[str, ...], seat: str | None) -> None:
    """Give one table command, as the GM. With no COMMAND, list them."""
    game = open_table(table)
    if carry_out(game, command_line(command or ["help"]), seat):
        remind(game, seat)


@click.command()
@click.argument("table")
@click.argument("file", type=click.File("rb"), required=False)
@seat_option
def play(table: str, file: BinaryIO | None, seat: str | None) -> None:
    """Play at a prompt, or play a FILE of commands, one a line."""
    game = open_table(table)
    game.seat(seat)
    if not file and sys.stdin.isatty():
        from holodice.cli.prompt import converse

        converse(game, seat)
        return
    kept, number = "", 0
    for number, line in _commands(file or sys.stdin.buffer):
        if leaves(line):
            break
        try:
            if carry_out(game, line, seat):
                kept = " The lines above it were played, and it stopped there."
        except Refused as refusal:
            raise Refused(f"Line {number}: {refusal}{kept}") from refusal
    if file and not number:
        raise Refused("That file has no commands; write one on each line, and save it.")
    remind(game, seat)


def _commands(file: BinaryIO) -> Iterator[tuple[int, str]]:
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise Refused(f"A file of commands can be at most {LARGEST_FILE >> 20} MB; split it.")
    if (found := decode(data)) is None or "\0" in found.text:
        raise Refused("That file is not plain text; save it as UTF-8, one command a line.")
    for number, line in enumerate(io.StringIO(found.text, newline=None), 1):
        if (command := printable(line).strip()) and not command.startswith("#"):
            yield number, command
