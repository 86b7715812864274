"""/forecast: how the fight is likely to go, and tuning it. For the GM alone, since it counts hidden foes."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from discord import app_commands

from holodice import forecast
from holodice.bot import markup, playing
from holodice.bot.addresses import TUNE, Address
from holodice.bot.letters import Button, Letter, digest, embedded
from holodice.bot.reply import Reply, answering
from holodice.bot.slash import completer
from holodice.bot.visits import Interaction, Visit, visit_of
from holodice.engine.commands import Command
from holodice.engine.completion import matching
from holodice.engine.names import by_name, find
from holodice.refusal import Refused

MOST_AT_ONCE = 2
LONGEST = 120.0  # Seconds, after which the answer is what has been found so far.


def _encounters(visit: Visit) -> list[str]:
    return list(visit.now.state.encounters) if visit.eye().gm else []


def _knobs(visit: Visit, typed: str) -> list[str]:
    visit.need_gm("tune a fight")
    knobs = forecast.knobs(visit.now, visit.interaction.namespace.encounter)
    return matching(typed, [knob.name for knob in knobs])


def _stamp(visit: Visit) -> str:
    return str(visit.now.head.number)


def _tuned(visit: Visit, encounter: str | None, **question: Any) -> list[Letter]:
    found = forecast.tune(visit.now, encounter=encounter, **question)
    at = Address(TUNE, str(found.value), "", digest(found.knob, encounter), _stamp(visit), table=visit.mark)
    lines = [*markup.prose(found.summary, "💡 "), *markup.prose(str(found.forecast))]
    return embedded(lines, "Tuning", buttons=[Button("Apply it", str(at), "primary")])


def _forecast(visit: Visit, encounter: str | None, **question: Any) -> list[Letter]:
    return embedded(
        markup.prose(str(forecast.forecast(visit.now, encounter=encounter, **question))), "Forecast"
    )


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
    encounter=completer(lambda visit, typed: matching(typed, _encounters(visit))),
    tactics=completer(lambda visit, typed: matching(typed, visit.table.system.tactics())),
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
        visit = await reply.work(lambda: visit_of(interaction))
        visit.need_gm("run a forecast")
        encounter = encounter and find(encounter, by_name(_encounters(visit)), "encounter")
        job: Callable[..., list[Letter]] = _forecast
        if win is not None or rounds is not None or change:
            job = partial(_tuned, win=win and win / 100, rounds=rounds, knob=change)
        running = interaction.client.forecasts
        if len(running) >= MOST_AT_ONCE:
            raise Refused("Other forecasts are running; try again in a minute.")
        cancel = threading.Event()
        timer = asyncio.get_running_loop().call_later(LONGEST, cancel.set)
        running.add(cancel)
        try:
            letters = await reply.work(
                lambda: job(visit, encounter, tactics=tactics, cancel=cancel, isolated=True)
            )
        finally:
            cancel.set()
            timer.cancel()
            running.discard(cancel)
        await reply.send(letters)


async def apply(reply: Reply, at: Address) -> None:
    def order(visit: Visit) -> Command:
        visit.need_gm("tune a fight")
        for encounter in [None, *_encounters(visit)] if at.stamp == _stamp(visit) else ():
            for knob in forecast.knobs(visit.now, encounter):
                if digest(knob.name, encounter) == at.key:
                    return forecast.adjustment(knob.name, int(at.place), encounter)
        raise Refused("The table has moved on since that was tuned; run /forecast again.")

    await playing.give(reply, order, at)
