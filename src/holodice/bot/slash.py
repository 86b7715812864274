"""Slash commands made from the systems' own declarations."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from discord import app_commands

from holodice.bot import playing, verbs
from holodice.bot.letters import CHOICE_TEXT, MOST_CHOICES, size
from holodice.bot.reply import PATIENCE, answering
from holodice.bot.verbs import Verb
from holodice.bot.visits import Interaction, Visit, visit_of
from holodice.refusal import Refused

MOST_COMMANDS = 100

Choices = list[app_commands.Choice[str]]
Completer = Callable[[Interaction, str], Coroutine[Any, Any, Choices]]


def completer(suggest: Callable[[Visit, str], Iterable[str]]) -> Completer:
    """Autocomplete cannot be deferred or refused, so a slow or refused one suggests nothing."""

    async def complete(interaction: Interaction, typed: str) -> Choices:
        job = asyncio.to_thread(lambda: list(suggest(visit_of(interaction), typed)))
        try:
            found = await asyncio.wait_for(job, PATIENCE)
        except (Refused, TimeoutError):
            return []
        fitting = [value for value in found if 0 < size(value) <= CHOICE_TEXT]
        return [app_commands.Choice(name=value, value=value) for value in fitting[:MOST_CHOICES]]

    return complete


def _completer(verb: str, option: str) -> Completer:
    return completer(
        lambda visit, typed: verbs.suggest(
            visit.eye(), verb, option, typed, vars(visit.interaction.namespace)
        )
    )


def command(verb: Verb) -> app_commands.Command[Any, ..., None]:
    # Options such as `for` and `pass` cannot be the names of Python parameters.
    options = {f"option{at}": option for at, option in enumerate(verb.options)}

    async def callback(interaction: Interaction, **values: object) -> None:
        given = {options[name].name: value for name, value in values.items() if value is not None}
        async with answering(interaction) as reply:
            await (
                playing.roll(reply, given) if verb.name == "roll" else playing.slash(reply, verb.name, given)
            )

    # discord.py reads a command's options from its signature.
    parameter = inspect.Parameter
    callback.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            parameter("interaction", parameter.POSITIONAL_OR_KEYWORD),
            *(
                parameter(
                    name,
                    parameter.KEYWORD_ONLY,
                    default=parameter.empty if option.required else None,
                    annotation=option.type,
                )
                for name, option in options.items()
            ),
        ]
    )
    made = app_commands.Command[Any, ..., None](
        name=verb.name, description=verb.description, callback=callback
    )
    app_commands.rename(**{name: option.name for name, option in options.items()})(made)
    app_commands.describe(**{name: option.description for name, option in options.items()})(made)
    for name, option in options.items():
        if option.completes:
            made.autocomplete(name)(_completer(verb.name, option.name))
    if verb.name != "roll":
        app_commands.guild_only(made)
    return made


def add_verbs(tree: app_commands.CommandTree[Any], made: Iterable[Verb]) -> None:
    """After the bot's own commands. A verb that finds its name or the list taken still works through /do."""
    for verb in made:
        if len(tree.get_commands()) < MOST_COMMANDS and not tree.get_command(verb.name):
            tree.add_command(command(verb))
