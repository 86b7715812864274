"""Each system's demo: a short adventure that opens in the middle of a fight."""

from itertools import takewhile
from string import Template

from msgspec.structs import replace

from holodice.engine import referee
from holodice.engine.journal import Step
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import GM
from holodice.engine.undoing import rewind
from holodice.pictures.keys import new_key
from holodice.systems.data import read_pictures, read_table
from holodice.table import Table


def set_up(table: Table) -> None:
    """Lay the adventure out on an empty table, with its first scene showing."""
    name, lines = table.system.name, table.system.demo.splitlines()
    if not lines:
        return
    # The files are already in the form that a table keeps, so they are not decoded and written again.
    pictures, adventure = read_pictures(name), read_table(name, "adventure.toml")
    keys = {title: new_key() for title in pictures}
    table.pictures.adopt({keys[title]: picture for title, picture in pictures.items()})
    cast = list(takewhile(lambda line: not line.startswith("narrate "), lines))
    scenes = [Template(command).substitute(keys) for command in adventure["commands"]]
    _prepare(table, adventure["title"], cast + scenes)
    for line in ["scene", *lines[len(cast) :]]:
        table.do(line)


def _prepare(table: Table, title: str, commands: list[str]) -> None:
    """They make one entry, which tells only the title, so that the story opens with its first scene."""

    def move(now: Snapshot) -> Step | None:
        ready = now
        for command in commands:
            if step := referee.step(ready, table.journal.entry, GM, command, table.dice):
                ready = step[0]
        # The ids that the commands gave out stay taken.
        head = replace(now.head, serials=ready.head.serials)
        return rewind(Snapshot(now.system, head, now.plain, now.state), ready, GM.name, title)

    table.journal.write(move, GM, None)
