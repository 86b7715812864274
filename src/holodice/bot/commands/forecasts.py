"""/forecast: how the fight is likely to go, and tuning it. For the GM alone, since it counts hidden foes."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from discord import app_commands

from holodice import forecast
from holodice.bot.commands.autocomplete import completer
from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import TUNE, Address
from holodice.bot.drawing.messages import Button, Message, digest, embedded
from holodice.bot.interactions.context import Context, Interaction
from holodice.bot.interactions.reply import Reply, answering
from holodice.engine.commands.base import Command
from holodice.engine.language.completion import matching
from holodice.engine.language.names import by_name, find
from holodice.refusal import Refused

MOST_AT_ONCE = 2
LONGEST = 120.0  # Seconds, after which the answer is what has been found so far.


def _encounters(context: Context) -> list[str]:
    return list(context.now.state.encounters) if context.viewer().gm else []


def _knobs(context: Context, typed: str) -> list[str]:
    context.need_gm("tune a fight")
    knobs = forecast.knobs(context.now, context.interaction.namespace.encounter)
    return matching(typed, [knob.name for knob in knobs])


def _stamp(context: Context) -> str:
    return str(context.now.head.number)


def _tuned(context: Context, encounter: str | None, **question: Any) -> list[Message]:
    found = forecast.tune(context.now, encounter=encounter, isolated=True, **question)
    key, tag = digest(found.knob, encounter), context.binding.table_tag
    at = Address(TUNE, str(found.value), key=key, stamp=_stamp(context), table=tag)
    lines = [*markup.prose(found.summary, "💡 "), *markup.prose(str(found.forecast))]
    return embedded(lines, "Tuning", buttons=[Button("Apply it", str(at), "primary")])


def _forecast(context: Context, encounter: str | None, **question: Any) -> list[Message]:
    found = forecast.forecast(context.now, encounter=encounter, isolated=True, **question)
    return embedded(markup.prose(str(found)), "Forecast")


@app_commands.command(
    name="forecast", description="GM: How the fight is likely to go. Give an aim to tune it."
)
@app_commands.describe(
    encounter="A prepared encounter, in place of the foes at the table.",
    tactics="How both sides play.",
    win="Tune until the players win this percentage of fights.",
    rounds="Tune until a fight lasts this many rounds.",
    change="What tuning may change.",
)
@app_commands.autocomplete(
    encounter=completer(lambda context, typed: matching(typed, _encounters(context))),
    tactics=completer(lambda context, typed: matching(typed, context.table.system.tactics())),
    change=completer(_knobs),
)
@app_commands.guild_only
async def command(
    interaction: Interaction,
    encounter: str | None = None,
    tactics: str = "default",
    win: app_commands.Range[int, 1, 99] | None = None,
    rounds: int | None = None,
    change: str | None = None,
) -> None:
    async with answering(interaction) as reply:
        context = await reply.find_table()
        context.need_gm("run a forecast")
        encounter = encounter and find(encounter, by_name(_encounters(context)), "encounter")
        job: Callable[..., list[Message]] = _forecast
        if win is not None or rounds is not None or change:
            job = partial(_tuned, win=win and win / 100, rounds=rounds, knob=change)
        running = interaction.client.forecasts
        if len(running) >= MOST_AT_ONCE:
            raise Refused("Other forecasts are running; try again in a minute.")
        cancel = threading.Event()
        timer = asyncio.get_running_loop().call_later(LONGEST, cancel.set)
        running.add(cancel)
        try:
            answer = await reply.work(partial(job, context, encounter, tactics=tactics, cancel=cancel))
        finally:
            cancel.set()
            timer.cancel()
            running.discard(cancel)
        await reply.send(answer)


async def apply(reply: Reply, at: Address) -> None:
    def adjustment(context: Context) -> Command:
        context.need_gm("tune a fight")
        for encounter in [None, *_encounters(context)] if at.stamp == _stamp(context) else ():
            for knob in forecast.knobs(context.now, encounter):
                if digest(knob.name, encounter) == at.key:
                    return forecast.adjustment(knob.name, int(at.place), encounter)
        raise Refused("The table has moved on since that was tuned; run /forecast again.")

    await reply.run_command(adjustment)
