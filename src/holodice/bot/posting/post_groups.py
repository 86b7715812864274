"""Which posts share a message. An open roll gathers the commands that answer it, until it settles."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import Struct

from holodice.bot.drawing.rolls import open_rolls
from holodice.bot.posting.replay import new_picture, replay
from holodice.engine.journal import Entry
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import GM, SPECTATOR
from holodice.engine.views.adventure import showing
from holodice.engine.views.story import Line

KEPT = 100  # An undo can strike through this many of the latest groups.
MOST_CAUGHT_UP = 15  # More missed messages than this become one digest.
QUIET_SHOWN = 6  # A run of bookkeeping shows this many of its latest posts.
QUIET_FOR = 600  # Seconds, after which more bookkeeping gets a message of its own.


class SentMessage(Struct, array_like=True):
    id: int
    digest: str  # It changes with what the message shows.


class GroupedPost(Struct, array_like=True):
    number: int
    lasting: int  # Its lines after this many only say how an open roll stood at the time.


class PostGroup(Struct, omit_defaults=True):
    """The posts that are drawn as one message, or as several if they are long."""

    parts: list[GroupedPost]
    rolls: list[int] = []  # It includes those that have since settled.
    sent: list[SentMessage] = []
    open: bool = False
    drawn: bool = False  # It is false while Discord shows an older version.
    quiet_since: float = 0  # It is set if the group is a run of bookkeeping.
    left_out: int = 0  # This many of that run's posts are no longer shown.
    missed: list[int] = []  # For a digest, the first and last of the posts that it stands for.
    picture: str = ""  # The key of a scene's or a handout's.
    caption: str = ""  # For a scene or a picture that comes with no post...
    text: str = ""  # ...and its words.


def add_new_posts(groups: list[PostGroup], entries: Sequence[Entry], now: Snapshot) -> None:
    """Add what is public in these entries, which are the journal's latest."""
    public = [entry for entry in entries if entry.seen]
    unsent = list(takewhile(lambda group: not group.sent, reversed(groups)))
    owed = len(unsent) + _messages_for(public)
    if public and (owed > MOST_CAUGHT_UP or any(group.missed for group in unsent)):
        numbers = [n for group in unsent for n in (*group.missed, *(part.number for part in group.parts))]
        del groups[len(groups) - len(unsent) :]
        _redraw_reversed(groups, public)
        groups.append(PostGroup([], missed=[min(numbers, default=public[0].seen), public[-1].seen]))
        groups += present_scene(now)
    else:
        for entry, before, after in replay(entries, now):
            shown = new_picture(before, after, SPECTATOR)
            picture = "" if entry.origin else shown.picture
            if entry.seen:
                _add_post(groups, entry, before, after, picture)
            elif picture:  # The GM has changed the picture of what everyone can see already.
                groups.append(PostGroup([], picture=picture, caption=shown.title))
    live = open_rolls(now.viewer(SPECTATOR))
    if older := _ungrouped(groups, live):
        groups.append(PostGroup([], older))  # They opened before the channel was bound, or within a digest.
    for group in groups:
        was, group.open = group.open, any(roll in live for roll in group.rolls)
        if was or group.open:
            group.drawn = False


def present_scene(now: Snapshot) -> list[PostGroup]:
    """For a channel that has not been shown it: one that is newly bound, or has had only a digest."""
    scene = showing(now.viewer(SPECTATOR))
    return [PostGroup([], picture=scene.picture, caption=scene.title, text=scene.text)] if scene else []


def is_quiet(lines: Sequence[Line]) -> bool:
    """Is this only bookkeeping, such as a change to a sheet?"""
    return all(line.tone == "quiet" and not line.rolls for line in lines)


def _messages_for(entries: Iterable[Entry]) -> int:
    """At most this many, since a run of bookkeeping shares one."""
    count, quiet_since = 0, 0.0
    for entry in entries:
        if not is_quiet(entry.public_lines):
            count, quiet_since = count + 1, 0
        elif entry.at - quiet_since >= QUIET_FOR:
            count, quiet_since = count + 1, entry.at
    return count


def _redraw_reversed(groups: list[PostGroup], entries: Iterable[Entry]) -> None:
    reversed_posts = {entry.origin_seen for entry in entries}
    for group in groups:
        in_digest = group.missed and any(group.missed[0] <= n <= group.missed[1] for n in reversed_posts)
        if in_digest or any(part.number in reversed_posts for part in group.parts):
            group.drawn = False


def _ungrouped(groups: list[PostGroup], rolls: Iterable[int]) -> list[int]:
    held = {roll for group in groups for roll in group.rolls}
    return [roll for roll in rolls if roll not in held]


def without_old(groups: list[PostGroup]) -> list[PostGroup]:
    return [group for group in groups[:-KEPT] if group.open or not group.drawn] + groups[-KEPT:]


def _add_post(groups: list[PostGroup], entry: Entry, before: Snapshot, after: Snapshot, picture: str) -> None:
    was, are = (open_rolls(each.viewer(SPECTATOR)) for each in (before, after))
    lines = entry.public_lines
    part = GroupedPost(entry.seen, len(lines))
    while part.lasting and lines[part.lasting - 1].open:
        part.lasting -= 1
    new = _ungrouped(groups, are)
    changed = {roll for roll in was if was[roll] != are.get(roll)}
    touched = [group for group in groups if changed.intersection(group.rolls)]
    _redraw_reversed(groups, [entry])
    for group in touched:
        group.drawn = False
    # Anything but an answer joins the roll only if that keeps the channel in order.
    if len(touched) == 1 and not (entry.origin or picture):
        (group,) = touched
        if _answers(entry, before, changed) or (group is groups[-1] and not new):
            group.parts.append(part)
            group.rolls = group.rolls + new
            return
    if new or touched or picture or not is_quiet(lines):
        groups.append(PostGroup([part], new, picture=picture))
    elif groups and entry.at - groups[-1].quiet_since < QUIET_FOR:
        run = groups[-1]
        run.left_out += len(run.parts) == QUIET_SHOWN
        run.parts, run.drawn = [*run.parts, part][-QUIET_SHOWN:], False
    else:
        groups.append(PostGroup([part], quiet_since=entry.at))


def _answers(entry: Entry, before: Snapshot, rolls: set[int]) -> bool:
    """Did these rolls offer such a command?"""
    views = open_rolls(before.viewer(GM))
    verbs = {offer.command.split()[0] for roll in rolls for offer in views[roll].offers}
    return entry.command.split()[0].lower() in verbs
