"""Keeping every open screen current.

A change wakes its table's room, which draws each screen once. A client is sent only what differs from
what it last got, and holds only its latest drawing, so a slow one falls behind alone and costs no memory.
"""

import asyncio
import logging
from bisect import bisect_right
from collections import deque
from collections.abc import Mapping
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

import msgspec
from msgspec import Struct
from starlette.concurrency import run_in_threadpool

from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import SPECTATOR, Seat
from holodice.refusal import Refused
from holodice.store import NoSuchTable, StoredTable, Unavailable
from holodice.table import post as as_post
from holodice.web import limits
from holodice.web.drawing import Drawings, draw_afresh
from holodice.web.panels import Selection
from holodice.web.screen import Cast, Screens
from holodice.web.whispers import Whispers

LOG_PAGE = 40
RETRY = 1.0  # Seconds, while the database is away.
SEAT_GONE, SEAT_CHANGED, OUTDATED, TOO_MANY, TRY_AGAIN = 4401, 4409, 4426, 4429, 1013

log = logging.getLogger("holodice")


class Frame(NamedTuple):
    regions: Mapping[str, str]
    cast: Cast
    posts: tuple[tuple[int, str], ...]


class Update(Struct, omit_defaults=True):
    regions: dict[str, str] = {}
    cards: list[str] = []
    posts: list[str] | None = None
    reset: bool = False
    look: Selection | None = None
    renames: list[tuple[str, str]] = []


class Client:
    def __init__(self, seat: Seat, token: str) -> None:
        self.seat, self.token = seat, token
        self.look = Selection()
        self.renamed = False
        self.renames: list[tuple[str, str]] = []
        self.frame: Frame | None = None
        self.snapshot: Snapshot | None = None  # What the frame was drawn from.
        self.extras: dict[str, str] = {}  # Regions that are this screen's alone, such as a forecast.
        self.closing = 0
        self.stale = True
        self.beat = False
        self.ready = asyncio.Event()
        self._sent: dict[str, str] = {}
        self._cast: Cast | None = None
        self._last_post: int | None = None

    def show(self, region: str, html: str) -> None:
        self.extras[region] = html
        self.ready.set()

    def heartbeat(self) -> None:
        self.beat = True
        self.ready.set()

    def look_at(self, look: Selection) -> None:
        self.look, self.stale = look, True
        for region in ("drawer", "menu"):  # The page may have closed them since.
            self._sent.pop(region, None)

    def update(self) -> Update:
        update = Update(look=self.look if self.renamed else None)
        if self.frame:
            update.renames, self.renames = self.renames, []
            regions, cast, posts = self.frame
            update.regions = {name: html for name, html in regions.items() if self._sent.get(name) != html}
            if "cast" in update.regions and self._cast and self._cast.shape == cast.shape:
                del update.regions["cast"]
                update.cards = [
                    new for old, new in zip(self._cast.cards, cast.cards, strict=True) if old != new
                ]
            self._sent.update(regions)
            self._cast = cast
            last = self._last_post
            update.reset = last is None or bool(posts and posts[0][0] > last + 1)
            start = 0 if update.reset else bisect_right(posts, last or 0, key=itemgetter(0))
            new = [html for _, html in posts[start:]]
            update.posts = new if new or update.reset else None
            self._last_post = posts[-1][0] if posts else 0
        update.regions |= self.extras
        self.extras, self.renamed = {}, False
        return update


class Room:
    def __init__(self, table: StoredTable) -> None:
        self.table = table
        self.clients: set[Client] = set()
        self.changed = False
        self.wake = asyncio.Event()
        self._logs: dict[bool, deque[tuple[int, str]]] = {}
        self._whispers, self._drawings = Whispers(table), Drawings()
        self.task = asyncio.create_task(self._keep_current())

    async def _keep_current(self) -> None:
        while True:
            await self.wake.wait()
            self.wake.clear()
            changed, self.changed = self.changed, False
            clients = [client for client in self.clients if changed or client.stale]
            for client in clients:
                client.stale = False
            try:
                await run_in_threadpool(self._draw, clients)
            except NoSuchTable:
                for client in clients:
                    client.closing = SEAT_GONE
            except Exception as error:
                if not isinstance(error, Refused):
                    log.exception("A table could not be drawn")
                await asyncio.sleep(RETRY)
                self.changed = True
                self.wake.set()
                continue
            for client in clients:
                client.ready.set()

    def _draw(self, clients: list[Client]) -> None:
        screens = Screens(self.table, self._whispers, self._drawings)
        # Links are checked after the snapshot is taken, so nothing that follows a revocation is shown.
        seats = self.table.seats.admit((client.token for client in clients), check=False)
        logs: dict[bool, tuple[tuple[int, str], ...]] = {}
        renames = cache(partial(_renames, now=screens.now))
        for client in clients:
            seat = seats.get(client.token)
            if not seat or seat.role != client.seat.role:
                client.closing = SEAT_CHANGED if seat else SEAT_GONE
                continue
            gm, look = seat.role == "gm", client.look
            if (new := renames(client.snapshot, gm)).keys() & {look.focus, look.name, look.menu}:
                focus, name, menu = (new.get(old, old) for old in (look.focus, look.name, look.menu))
                client.look = msgspec.structs.replace(look, focus=focus, name=name, menu=menu)
                client.renamed = True
            if gm not in logs:
                logs[gm] = self._log(seat, screens.now)
            try:
                client.frame = Frame(screens.regions(seat, client.look), screens.cast(seat.role), logs[gm])
                client.snapshot, client.renames = screens.now, [*client.renames, *new.items()]
            except (Unavailable, NoSuchTable):
                raise
            except Exception:  # One screen's trouble must not freeze the others.
                log.exception("A screen could not be drawn")
                client.closing = TRY_AGAIN
        self._drawings.drop_unused()

    def _log(self, seat: Seat, now: Snapshot) -> tuple[tuple[int, str], ...]:
        gm = seat.role == "gm"
        drawn = self._logs.setdefault(gm, deque(maxlen=LOG_PAGE))
        latest = now.head.number if gm else now.head.seen
        if missing := latest - (drawn[-1][0] if drawn else 0):
            entries = self.table.journal.page(latest + 1, min(abs(missing), LOG_PAGE), public=not gm)
            posts = [as_post(entry, seat if gm else SPECTATOR) for entry in entries]
            # An undo strikes an earlier post through, and a newcomer must see it so.
            if missing < 0 or any(post.reverses for post in posts):
                drawn.clear()
                posts = self.table.log(seat if gm else SPECTATOR, latest + 1, LOG_PAGE)
            drawn.extend((post.number, draw_afresh("story.post", post)) for post in posts)
        return tuple(drawn)


def _renames(before: Snapshot | None, gm: bool, now: Snapshot) -> dict[str, str]:
    """The new names of those in sight, by their old ones, so that open sheets and half-made moves stay."""
    was = before.state.characters if before and before is not now else {}
    return {
        old.name: new.name
        for who, old in was.items()
        if (new := now.state.characters.get(who))
        and new.name != old.name
        and (gm or not (old.hidden or new.hidden))
    }


class Rooms:
    def __init__(self) -> None:
        # By name and then by id: a deleted table's room may still be emptying when another takes its name.
        self._rooms: dict[str, dict[int, Room]] = {}
        self._sockets = 0

    def changed(self, name: str) -> None:
        for room in self._rooms.get(name, {}).values():
            room.changed = True
            room.wake.set()

    def enter(self, table: StoredTable, client: Client) -> Room:
        room = self._rooms.get(table.name, {}).get(table.id)
        others = room.clients if room else set()
        if sum(other.seat.key == client.seat.key for other in others) >= limits.MOST_SOCKETS_FOR_A_SEAT:
            raise limits.TooMuch("This seat is open on too many screens; close some.")
        # A crowd of spectators must not shut the GM out.
        crowded = len(others) >= limits.MOST_SOCKETS_AT_A_TABLE and client.seat.role != "gm"
        if crowded or self._sockets >= limits.MOST_SOCKETS:
            raise limits.TooMuch("Too many screens are connected; this one will keep trying.")
        if not room:
            room = self._rooms.setdefault(table.name, {})[table.id] = Room(table)
        room.clients.add(client)
        self._sockets += 1
        room.wake.set()
        return room

    def leave(self, room: Room, client: Client) -> None:
        room.clients.remove(client)
        self._sockets -= 1
        if not room.clients:
            room.task.cancel()
            del self._rooms[room.table.name][room.table.id]
            if not self._rooms[room.table.name]:
                del self._rooms[room.table.name]
