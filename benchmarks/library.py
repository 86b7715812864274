"""A table in memory, and how its cost grows with the fight."""

import tracemalloc
from functools import partial

import holodice
from benchmarks.fights import ATTACKS, PLAYER, SIZES, staged
from benchmarks.measure import Row, compare, report


def _attack_and_undo(table: holodice.Table) -> None:
    table.do(ATTACKS[table.system.name])
    table.do("undo")


def run() -> list[Row]:
    rows = []
    for system in ATTACKS:
        for name, size in SIZES.items():
            table = staged(holodice.Table(system), size)
            tracemalloc.start()
            _attack_and_undo(table)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            jobs = {
                f"an attack and its undo (peak {peak / 1000:,.0f} kB)": partial(_attack_and_undo, table),
                "a player's view": partial(table.view, PLAYER),
                "an attack's odds": partial(table.odds, ATTACKS[system]),
            }
            rows += [compare(f"{system}, {name}: {job}", call) for job, call in jobs.items()]
    return rows


if __name__ == "__main__":
    report(run())
