"""The bot on a simulated Discord: from a slash command until its answer and the channel's posts are done."""

import asyncio
import statistics
import tempfile
from pathlib import Path
from time import perf_counter

import simcord

from benchmarks.fights import ATTACKS, SIZES, staged
from benchmarks.measure import Row, report
from holodice.store import Store
from tests.bot.guild import Guild, new_bot


async def _time(store: Store, system: str, size: int) -> float:
    async with simcord.run(new_bot(store)) as env:
        guild = Guild(env, store)
        await guild.start(system)
        staged(guild.table, size)
        await guild.settle()
        times = []
        for line in [ATTACKS[system], "undo"] * 8:
            start = perf_counter()
            await guild.slash(guild.gm, "do", command=line)
            await guild.settle()
            times.append(perf_counter() - start)
        await env.bot.relay.stop()
    return statistics.median(times)


def run() -> list[Row]:
    rows = []
    for system in ATTACKS:
        for name, size in list(SIZES.items())[:2]:
            with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "holodice.db") as store:
                rows.append(
                    Row(f"{system}, {name}: a command, median", asyncio.run(_time(store, system, size)))
                )
    return rows


if __name__ == "__main__":
    report(run())
