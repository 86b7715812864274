"""What goes beyond the texts, at a small table and a large one, with what each interface then draws."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import Row, compare, report
from holodice.dice import seeded_dice
from holodice.store import Store, StoredTable
from holodice.web.panels import Selection
from holodice.web.screen import Screens

SIZES = (4, 40)  # Of each side.
FIGHTS = 20
CREW = [
    'add Ship "like=Tramp freighter" side=ally crew=none',
    'board "Hero {n}" Ship as=gunner',
    'board "Hero 1" Ship as=pilot',
    'add Foe "like=Patrol fighter" count={size}',
]
JEDI = [
    'set "Hero {n}" Control=6D Sense=5D Alter=5D',
    'give "Hero {n}" Lightsaber',
    *(f'learn "Hero {{n}}" {power}' for power in ("Lightsaber", "Injure", "Absorb")),
    'add Foe "like=Dark adept" count={size}',
]
MOB = ["add Foe kind=minion count={size}", 'condition "Hero {n}" Shaken mod=-10', "plan Docks text=Rain"]
FEATURES = {
    "a flight attacks": ("d6", CREW, "each Foe attack Ship"),
    "a gunner fires": ("d6", CREW, 'attack "Hero 2" "Foe 1"'),
    "a chase": ("d6", CREW, 'chase "Foe 1" Ship'),
    "a Force power": ("d6", JEDI, 'power "Hero 1" Injure "Foe 1"'),
    "damage to everyone": ("d6", JEDI, "damage all 4D type=energy"),
    "a call on everyone": ("stell", MOB, "call all"),
    "a new scene": ("stell", MOB, "scene Docks"),
}


def staged(table: StoredTable, setup: list[str], size: int) -> StoredTable:
    table.dice = seeded_dice(size)
    table.do(f"add Hero count={size}")
    for line in [*setup, "start"]:
        for n in range(1, size + 1) if "{n}" in line else (0,):
            table.do(line.format(n=n, size=size))
    return table


def and_undo(table: StoredTable, line: str) -> None:
    table.do(line)
    table.do("undo")


def on_screens(table: StoredTable, line: str, seats: list) -> None:
    table.do(line)
    screens = Screens(table)
    for seat in seats:
        screens.regions(seat, Selection())
    table.do("undo")


def run() -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "holodice.db")) as store:
        for name, (system, setup, line) in FEATURES.items():
            for size in SIZES:
                table = staged(store.create(f"{name} {size}", system), setup, size)
                seats = [
                    table.seats.gm(),
                    *map(table.seats.for_character, table.journal.now().state.players()),
                ]
                jobs = {
                    "saved and undone": partial(and_undo, table, line),
                    "and drawn for every seat": partial(on_screens, table, line, seats),
                    "previewed": partial(table.preview, line),
                }
                rows += [
                    compare(f"{name}, {size} a side: {job}", call, rounds=5) for job, call in jobs.items()
                ]
                if line.startswith(("each", "power")):
                    forecast = partial(table.forecast, fights=FIGHTS, seed=1, workers=1)
                    rows.append(compare(f"{name}, {size} a side: one fight", forecast, rounds=2, per=FIGHTS))
    return rows


if __name__ == "__main__":
    report(run())
