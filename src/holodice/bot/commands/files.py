"""Characters in from an attachment, and sheets and recaps out as files."""

import asyncio
from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands

from holodice import exchange
from holodice.bot.commands.autocomplete import completer
from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import IMPORT, Address, place
from holodice.bot.drawing.messages import Button, Message, digest, embedded
from holodice.bot.interactions import uploads
from holodice.bot.interactions.context import Context, Interaction
from holodice.bot.interactions.reply import Reply, answering, private_answer
from holodice.engine.language.completion import matching
from holodice.engine.views.story import Post
from holodice.exchange.importing import PLACES
from holodice.exchange.logbook import SCOPES
from holodice.refusal import Refused

LONGEST_PREVIEW = 3  # A preview of more messages than this goes as a file.


def _choices(names: Iterable[str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=name, value=name) for name in names]


async def _fetch(reply: Reply, file: discord.Attachment) -> tuple[str, bytes]:
    if file.size > exchange.LARGEST_FILE:
        raise Refused(f"That file is over {exchange.LARGEST_FILE:,} bytes; import it in smaller parts.")
    return file.filename, await uploads.download(reply.interaction.client, file.url)


def _plan(
    context: Context, file: tuple[str, bytes], kind: str, into: str
) -> tuple[exchange.Import, exchange.Report]:
    batch = exchange.read(context.table.system.name, file[1], file[0])
    command = exchange.Import(batch, kind, context.seat.role == "gm", into)
    report = exchange.preview(context.table, command, context.seat)
    if report.refusal:
        raise Refused(report.refusal)
    return command, report


def _replaced(report: exchange.Report) -> list[str]:
    return [character.name for character in report.characters if character.replaces]


def _preview(context: Context, file: tuple[str, bytes], kind: str, into: str) -> list[Message]:
    _, report = _plan(context, file, kind, into)
    replaced = _replaced(report)
    at = Address(IMPORT, place(into, kind), key=digest(replaced), table=context.binding.table_tag)
    button = Button("Import", str(at), "primary")
    if replaced:
        button = Button(f"Import, and replace {len(replaced)} that are here", str(at), "danger")
    lines = markup.prose(report.heading, "-# ")
    for character in report.characters:
        title, *details = str(character).splitlines()
        lines += [f"**{markup.escape(title)}**", *markup.prose("\n".join(details))]
    messages = embedded(lines, "Nothing is imported yet", buttons=[button])
    if len(messages) > LONGEST_PREVIEW:
        summary = f"{len(report.characters)} characters. The file above says how each was read."
        messages = [
            Message(file=("preview.txt", str(report).encode())),
            *embedded([summary], buttons=[button]),
        ]
    messages[-1].file = file  # The button finds it here, even after a restart.
    return messages


@app_commands.command(name="import", description="Bring in characters from a file, after a preview.")
@app_commands.describe(
    file="Stat blocks, a roster, a Foundry actor or a character file.",
    kind="Players or NPCs, whatever the file says.",
    into="GM: Where they go.",
)
@app_commands.choices(kind=_choices(["player", "npc"]), into=_choices(PLACES))
@app_commands.guild_only
async def import_(
    interaction: Interaction, file: discord.Attachment, kind: str = "", into: str = PLACES[0]
) -> None:
    async with answering(interaction) as reply:
        context = await reply.find_table()
        fetched = await _fetch(reply, file)
        await reply.send(await reply.work(lambda: _preview(context, fetched, kind, into)))


async def confirm(reply: Reply, at: Address) -> None:
    context = await reply.find_table()
    assert reply.interaction.message
    file = await _fetch(reply, reply.interaction.message.attachments[0])
    into, kind = at.place.split("/")

    def job() -> Post:
        command, report = _plan(context, file, kind, into)
        if digest(_replaced(report)) != at.key:
            raise Refused("The table has changed since that preview; use /import again.")
        context.take_seat()
        return context.do(command)

    post = await asyncio.to_thread(job)
    await reply.show([Message("Imported. The GM can take it back with Undo, in /menu.")])
    await reply.report(context, post)


def _attached(file: exchange.File) -> list[Message]:
    return [Message(file=(file.name, file.data))]


@app_commands.command(description="A character as a file, to keep or to import at another table.")
@app_commands.describe(name="Whose.", format="A character file, if left out.")
@app_commands.autocomplete(
    name=completer(lambda context, typed: matching(typed, [c.name for c in context.viewer().own()])),
    format=completer(lambda context, typed: matching(typed, exchange.formats(context.table))),
)
@private_answer
def export(context: Context, name: str, format: str = "character") -> list[Message]:
    return _attached(exchange.sheet_file(context.table, name, format, context.seat))


@app_commands.command(description="What everyone saw, written up for a forum.")
@app_commands.describe(
    scope="How much of it. This evening, if left out.", event="A named event, in its place."
)
@app_commands.choices(scope=_choices(SCOPES))
@app_commands.autocomplete(
    event=completer(lambda context, typed: matching(typed, [e.title for e in context.now.state.events[::-1]]))
)
@private_answer
def recap(context: Context, scope: str = "evening", event: str = "") -> list[Message]:
    return _attached(exchange.recap(context.table, scope, event))


COMMANDS: list[app_commands.Command[Any, ..., None]] = [import_, export, recap]
