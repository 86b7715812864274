"""Slash commands made from the systems' own declarations."""

from collections.abc import Mapping, Sequence
from functools import partial
from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands

from holodice import systems
from holodice.bot.commands import layout, lines
from holodice.bot.commands.autocomplete import completer
from holodice.bot.commands.layout import CommandSpec
from holodice.bot.drawing import markup
from holodice.bot.drawing.messages import embedded
from holodice.bot.interactions import uploads
from holodice.bot.interactions.context import Context, Interaction, find_context
from holodice.bot.interactions.reply import Reply, answering
from holodice.bot.limits import MOST_COMMANDS
from holodice.engine.state.seats import Seat
from holodice.engine.views.shapes import compose
from holodice.engine.views.story import Post
from holodice.table import Table

# Whoever may set up a table sees the GM's groups. This only tidies the list: the seat decides who is a GM.
SEES_GM_GROUPS = discord.Permissions(manage_channels=True)


def _suggest(verb: str, option: str, context: Context, typed: str) -> list[str]:
    return lines.suggest(context.viewer(), verb, option, typed, vars(context.interaction.namespace))


async def _roll_without_seat(reply: Reply, given: Mapping[str, object]) -> None:
    """Anyone can roll anywhere. A scratch table does it, so the wording and the refusals are the engine's."""
    seat = Seat("player", reply.interaction.user.display_name)
    post = Table(systems.names()[0]).do(compose("roll", [("dice", str(given["dice"]))]), seat)
    await reply.send(embedded(markup.post_lines(post.lines)), public=not given.get("secret"))


def _carry_out(verb: str, given: Mapping[str, object], context: Context) -> tuple[Context, Post]:
    viewer = context.viewer()
    lines.declared(viewer, verb)  # Refuse before a picture is worked on.
    with uploads.kept(context, given) as values:
        return context, context.do(lines.command_line(viewer, verb, values))


def command(spec: CommandSpec) -> app_commands.Command[Any, ..., None]:
    # Options such as `for` and `pass` cannot be the names of Python parameters.
    options = {f"option{at}": option for at, option in enumerate(spec.options)}

    async def callback(interaction: Interaction, **values: object) -> None:
        given = {options[name].name: value for name, value in values.items() if value is not None}
        async with answering(interaction) as reply:
            if spec.name == "roll":
                found = await reply.work_before_deferring(lambda: find_context(interaction))
                if not (found and found.seated):
                    return await _roll_without_seat(reply, given)
            await reply.defer()
            job = partial(_carry_out, spec.name, await uploads.fetched(interaction.client, given))
            return await reply.report(*await reply.at_table(job))

    # discord.py reads a command's options from its signature.
    parameters = [Parameter("interaction", Parameter.POSITIONAL_OR_KEYWORD)]
    for name, option in options.items():
        default = Parameter.empty if option.required else None
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=option.type))
    callback.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    made = app_commands.Command[Any, ..., None](
        name=spec.name, description=spec.description, callback=callback
    )
    app_commands.rename(**{name: option.name for name, option in options.items()})(made)
    app_commands.describe(**{name: option.description for name, option in options.items()})(made)
    for name, option in options.items():
        if option.completes:
            made.autocomplete(name)(completer(partial(_suggest, spec.name, option.name)))
    if spec.name != "roll":
        app_commands.guild_only(made)
    return made


def add_commands(tree: app_commands.CommandTree[Any], made: Sequence[CommandSpec]) -> None:
    """A group that is past Discord's limit still works through /more and /do."""
    for spec in layout.everyday(made):
        tree.add_command(command(spec))
    for each in layout.gm_groups(made)[: MOST_COMMANDS - len(tree.get_commands())]:
        group = app_commands.Group(
            name=each.name, description=each.description, guild_only=True, default_permissions=SEES_GM_GROUPS
        )
        for spec in each.commands:
            group.add_command(command(spec))
        tree.add_command(group)
