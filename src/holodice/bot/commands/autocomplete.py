"""Suggestions for a slash command's option, as it is typed."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import Any

from discord import app_commands

from holodice.bot.commands import lines
from holodice.bot.drawing.messages import size
from holodice.bot.interactions.context import Context, Interaction, context_of
from holodice.bot.interactions.reply import ANSWER_WITHIN
from holodice.bot.limits import CHOICE_TEXT, MOST_CHOICES
from holodice.refusal import Refused

Choices = list[app_commands.Choice[str]]
Completer = Callable[[Interaction, str], Coroutine[Any, Any, Choices]]


def completer(suggest: Callable[[Context, str], Iterable[str]]) -> Completer:
    """Autocomplete cannot be deferred or refused, so a slow or refused one suggests nothing.

    A mapping gives a label for each value.
    """

    def choices(interaction: Interaction, typed: str) -> Choices:
        found = suggest(context_of(interaction), typed)
        labels = found if isinstance(found, Mapping) else {}
        fitting = [value for value in found if 0 < size(value) <= CHOICE_TEXT][:MOST_CHOICES]
        return [app_commands.Choice(name=labels.get(value, value), value=value) for value in fitting]

    async def complete(interaction: Interaction, typed: str) -> Choices:
        try:
            return await asyncio.wait_for(asyncio.to_thread(choices, interaction, typed), ANSWER_WITHIN)
        except (Refused, TimeoutError):
            return []

    return complete


complete_line = completer(lambda context, typed: lines.line_suggestions(context.viewer(), typed))
