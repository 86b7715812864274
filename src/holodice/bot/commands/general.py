"""The bot's own commands for whoever is at a table: a typed line, the menu, a sheet and help."""

import re
from typing import Any

from discord import app_commands

from holodice.bot.commands import layout, lines
from holodice.bot.commands.autocomplete import complete_line, completer
from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import HOME, SHEET, place
from holodice.bot.drawing.messages import Message, embedded
from holodice.bot.interactions.context import Context, Interaction, context_of, find_context
from holodice.bot.interactions.reply import answering, private_answer
from holodice.engine.language.completion import commands_for, matching
from holodice.engine.language.names import find
from holodice.refusal import Refused

GUIDE = [
    "**/roll** 4D+2 and **/odds** work anywhere.",
    "**/table new** starts a table in a channel or thread, and **/table bind** brings one from the page.",
    "**/join** makes your character, **/claim** takes one that is there, and **/import** reads a file.",
    "**/menu** has buttons for all that you can do now. **/sheet** and **/status** show how things stand.",
    "**/more** lists your other commands, and **/do** takes any as you would type it.",
    "**/link** opens the same table in your browser.",
    "**/forecast** tells the GM how a fight is likely to go, and **/recap** writes one up.",
]


@app_commands.command(
    description="Give any table command as you would type it, or a name and the number rolled."
)
@app_commands.describe(command="Such as: check Kira, or kira 57.")
@app_commands.autocomplete(command=complete_line)
@app_commands.guild_only
async def do(interaction: Interaction, command: str) -> None:
    async with answering(interaction) as reply:
        await reply.run_command(lambda context: command)


def _verbs(context: Context, typed: str) -> dict[str, str]:
    """This seat's commands at this table, with those that have no slash command of their own first."""
    commands = {command.verb(): command for command in commands_for(context.viewer())}
    found = matching(typed, sorted(commands, key=lambda verb: (verb in layout.EVERYDAY, verb)))
    return {verb: layout.describe(verb, {"": commands[verb].summary()}, 1, f"{verb} · ") for verb in found}


def _verb(picked: str) -> str:
    """Discord sends a suggestion's label in place of its value once the line has been edited."""
    return re.sub(r"^gm-\S+ +", "", picked.partition(" · ")[0].strip("/ "))


def _own_command(
    interaction: Interaction, typed: str
) -> app_commands.Command[Any, ..., Any] | app_commands.Group | None:
    """The slash command of this name, if it is the bot's and not the table's."""
    name = _verb(typed).lower()
    found = (each for each in interaction.client.tree.walk_commands() if each.qualified_name == name)
    return None if name in layout.EVERYDAY else next(found, None)


def _details(context: Context, typed: str) -> list[str]:
    viewer, verb = context.viewer(), _verb(context.interaction.namespace.command or "")
    return lines.line_suggestions(viewer, typed, lines.opening(viewer, verb, typed))


@app_commands.command(description="Every other command that you have at this table, from a list.")
@app_commands.describe(command="Which.", details="The rest of it. Your own character's name can be left out.")
@app_commands.autocomplete(command=completer(_verbs), details=completer(_details))
@app_commands.guild_only
async def more(interaction: Interaction, command: str, details: str = "") -> None:
    def line(context: Context) -> str:
        if own := _own_command(interaction, command):
            raise Refused(f"That has a slash command of its own; use /{own.qualified_name}.")
        verb, _, rest = _verb(command).partition(" ")
        rest = f"{rest} {details}".strip()
        return lines.opening(context.viewer(), verb, rest) + rest

    async with answering(interaction) as reply:
        await reply.run_command(line)


@app_commands.command(description="Buttons for all that you can do now.")
@private_answer
def menu(context: Context) -> list[Message]:
    return context.panel(HOME)


@app_commands.command(description="How everyone stands, as your seat sees it.")
@private_answer
def status(context: Context) -> list[Message]:
    view = context.table.scene(context.seat)
    rolls = [line for roll in view.rolls for line in markup.open_roll(roll)]
    return embedded(markup.board(view) + rolls, markup.heading(context.binding.title, view))


@app_commands.command(description="A character's sheet, with buttons to roll, build, shop and advance.")
@app_commands.describe(name="Whose. Yours, if left out.")
@app_commands.autocomplete(name=completer(lambda context, typed: matching(typed, context.viewer().named())))
@private_answer
def sheet(context: Context, name: str | None = None) -> list[Message]:
    viewer = context.viewer()
    meant = [find(name, viewer.named(), "character")] if name else lines.own_characters(viewer)
    return context.panel(place(SHEET, meant[0].id) if len(meant) == 1 else HOME)


@app_commands.command(name="help", description="How to play here, or the details of one command.")
@app_commands.describe(command="Which.")
@app_commands.autocomplete(command=completer(_verbs))
async def help_(interaction: Interaction, command: str | None = None) -> None:
    def job() -> list[Message]:
        if command and (own := _own_command(interaction, command)):
            parts = own.commands if isinstance(own, app_commands.Group) else own.parameters
            details = [f"**{part.name}** {part.description}" for part in parts]
            return embedded([f"`/{own.qualified_name}`", own.description, *details])
        if command:
            context = context_of(interaction)
            usage, *details = context.table.help(_verb(command), context.seat).splitlines()
            return embedded([f"`{usage}`", *map(markup.escape, details)])
        topics: dict[str, list[str]] = {}
        for each in commands_for(found.viewer()) if (found := find_context(interaction)) else ():
            topics.setdefault(each.topic, []).append("/" * (each.verb() in layout.EVERYDAY) + each.verb())
        listing = [f"**{topic}** {', '.join(names)}" for topic, names in topics.items()]
        return embedded([*GUIDE, "### At this table", *listing] if listing else GUIDE, "Holodice")

    async with answering(interaction) as reply:
        await reply.send(await reply.work(job))


COMMANDS: list[app_commands.Command[Any, ..., None]] = [do, more, menu, status, sheet, help_]
