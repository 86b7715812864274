"""The bot replays a table's latest entries in one thread while commands run in others."""

import sys
from itertools import count

import holodice
from holodice.bot.posting.replay import replay
from holodice.engine import snapshots


def hit_points(snapshot):
    return [sheet.hp for sheet in snapshot.state.characters.values()]


def interrupted(job, step, meanwhile):
    """The job's result, and whether it got as far as that step, where another thread would take its turn."""
    steps, earlier = count(), sys.gettrace()

    def trace(frame, event, argument):
        if frame.f_code.co_filename != snapshots.__file__:
            return None
        if next(steps) == step:
            meanwhile()
        return trace

    sys.settrace(trace)
    try:
        return job(), next(steps) > step
    finally:
        sys.settrace(earlier)


def race(step):
    table = holodice.Table("stell")
    for line in ("add Kira", "add Jace", "add Rook", "away Rook", "set Kira hp=7"):
        table.do(line)
    now = table.journal.now()
    entries = [table.journal.entry(now.head.number)]
    ((_, before, after),), reached = interrupted(
        lambda: list(replay(entries, now)), step, lambda: table.do("set Jace hp=3")
    )
    assert (hit_points(before), hit_points(after)) == ([10, 10, 10], [7, 10, 10])
    assert hit_points(table.journal.now()) == [7, 3 if reached else 10, 10]
    return reached


def test_a_command_at_any_step_of_a_replay_disturbs_neither():
    last = next(step for step in count() if not race(step))
    assert last > 20
