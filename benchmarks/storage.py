"""A table of 100,000 entries beside one of 100, each in its own database.

The peer is the young table, so a ratio of 0.83 is a cost of 1.2x. With a postgresql:// URL as the argument,
both tables go into that scratch database instead, and are removed afterwards.
"""

import io
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import holodice
from benchmarks.measure import Row, compare, report
from holodice.store import Store, archive

OLD, YOUNG = 100_000, 100
REPEATS = 20


def history(entries: int) -> io.BytesIO:
    """The same party however long the history, so that only the journal differs."""
    table = holodice.Table("stell")
    for line in table.system.demo.splitlines():
        table.do(line)
    lines = ["roll 5D+2 blaster", "set Kira hp=9", "roll d100 secret=yes", "set Kira hp=10"]
    for number in range(table.journal.now().head.number, entries):
        table.do(lines[number % len(lines)])
    return io.BytesIO(b"".join(archive.write("History", table.journal, table.journal.now())))


class Bench:
    def __init__(self, store: Store, entries: int) -> None:
        self.store = store
        self.name = f"Benchmark {entries}"
        self.table = store.restore(history(entries), self.name)

    def open(self) -> None:
        self.store._cache.clear()
        self.store.open(self.name).view()

    def command(self) -> None:
        self.table.do("roll 5D+2")

    def undo(self) -> None:
        self.table.do("undo")

    def log(self) -> None:
        self.table.log("Kira")

    def remove(self) -> None:
        self.store.delete(self.name)
        self.store.purge(self.name)


def repeat(job) -> None:
    for _ in range(REPEATS):
        job()


def run(url: str | None = None) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        benches = []
        for entries in (OLD, YOUNG):
            benches.append(Bench(stack.enter_context(Store(url or Path(folder, f"{entries}.db"))), entries))
            stack.callback(benches[-1].remove)
        old, young = benches
        jobs = {
            "Open a table": Bench.open,
            "Read the log": Bench.log,
            "A command": Bench.command,
            "An undo": Bench.undo,
        }
        return [
            compare(
                f"{name} at {OLD:,} entries",
                partial(repeat, partial(job, old)),
                {f"at {YOUNG}": partial(repeat, partial(job, young))},
                target=0.83,
                per=REPEATS,
            )
            for name, job in jobs.items()
        ]


if __name__ == "__main__":
    report(run(*sys.argv[1:2]))
