"""The one way in: a snapshot, a seat, a command and dice give the next snapshot and its journal entry."""

import time
from collections.abc import Callable

from holodice.dice import Dice
from holodice.engine.aftermath import follow_up
from holodice.engine.commands.base import TABLE, Command, stamp_key
from holodice.engine.commands.history import Reversal
from holodice.engine.commands.talk import Talk
from holodice.engine.journal import Entry, Step, finish_entry
from holodice.engine.language.parsing import expand, parse
from holodice.engine.language.permissions import permit
from holodice.engine.play import Play
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.game import State
from holodice.engine.state.rolls import Roll
from holodice.engine.state.seats import Seat, Viewer
from holodice.engine.undoing import last_move, reverse
from holodice.engine.views.story import Line
from holodice.refusal import Refused

MOST_OPEN_ROLLS = 2000

Vet = Callable[[Command, int | None], int | None]


def step(
    now: Snapshot,
    past: Callable[[int], Entry],
    seat: Seat,
    order: str | Command,
    dice: Dice,
    stamp: int | None = None,
    vet: Vet | None = None,
) -> Step | None:
    """None if the command had nothing to do. `vet` may refuse the command, and gives the stamp to check."""
    with now.borrowed() as state:
        return _step(
            now, past, Play(now.system, state, seat, dice, dict(now.head.serials)), order, stamp, vet
        )


def _step(
    now: Snapshot,
    past: Callable[[int], Entry],
    play: Play,
    order: str | Command,
    stamp: int | None,
    vet: Vet | None,
) -> Step | None:
    seat = play.seat
    if isinstance(order, str):
        line = expand(play, order)
        command = parse(play, line)
    else:
        permit(play, type(order))
        line, command = order.verb(), order
    subject = command.subject()
    stamp = vet(command, stamp) if vet else stamp
    if stamp is not None and stamp != now.head.stamps.get(stamp_key(subject, play.gm), 0):
        raise Refused("The table has moved on since that button was drawn; look again, then choose.")
    entry = Entry(now.head.number + 1, time.time(), seat.name, line)
    if isinstance(command, Reversal):
        now.only_read(play.state)
        return reverse(now, past, entry, command)

    caution = command.caution(play)
    command.do(play)
    if len(play.state.rolls) > max(MOST_OPEN_ROLLS, len(now.state.rolls)):
        raise Refused(f"A table holds {MOST_OPEN_ROLLS:,} open rolls; the GM must accept some first.")
    play.settle()
    touched = _tell_open_rolls(play, now.state)
    follow_up(play, now.state)
    if caution:
        play.whisper(caution)
    entry.changes = now.changes_to(play.state)
    if not entry.changes and not play.lines:
        return None
    if subject != TABLE or stamp is not None:
        touched.add(subject)
    if _turn(play.state) != _turn(now.state):
        touched.add(TABLE)
    entry.touched, entry.joined, entry.undo = sorted(touched), play.joined, entry.number
    entry.audience, entry.private = play.audience, play.private
    if isinstance(command, Talk):
        entry.talk_after = last_move(now, past)
    lines = play.lines or [Line(f"{seat.name} used {command.verb()}.", "quiet")]
    head = finish_entry(now.head, entry, lines, play.public, play.serials)
    return now.after(entry.changes, head), entry


def _turn(state: State) -> tuple[int, int, int]:
    return state.round, state.turn, state.turn_seen


def _tell_open_rolls(play: Play, before: State) -> set[str]:
    """Number the new rolls, and tell of any whose dice have changed. Returns the characters concerned."""
    was = {roll.id: roll for roll in before.rolls}
    changed: list[Roll] = []
    for roll in play.state.rolls:
        if not roll.id:
            roll.id = play.serial("roll") if play.state.in_public(roll) else -play.serial("secret roll")
        old = was.pop(roll.id, None)
        if old != roll:
            changed.append(roll)
            play.tell(_news, roll, old, before)
    return {str(who) for roll in [*changed, *was.values()] for who in roll.party()}


def _news(viewer: Viewer, roll: Roll, old: Roll | None, before: State) -> Line | None:
    if not viewer.follows(roll):
        return None
    view = viewer.system.views.roll(viewer, roll)
    earlier = Viewer(viewer.system, before, viewer.seat)
    shown = viewer.system.views.roll(earlier, old) if old and earlier.follows(old) else None
    same = shown and (view.title, view.rolls, view.standing) == (shown.title, shown.rolls, shown.standing)
    if same or (view.group and not view.rolls):  # A volley or a call has been told of as a whole.
        return None
    return Line(" ".join([f"{view.title}.", view.standing, *view.alerts]).strip(), "", view.rolls, open=True)
