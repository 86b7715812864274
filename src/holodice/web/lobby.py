"""The first screen, the way in by a link, and the host's list of tables."""

from collections.abc import Callable
from functools import wraps
from typing import BinaryIO

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from holodice import systems
from holodice.engine.cast import numbered
from holodice.engine.names import plain
from holodice.engine.words import printable
from holodice.refusal import Refused
from holodice.store import Store, StoredTable, archive
from holodice.web import limits
from holodice.web.access import (
    HOST_COOKIE,
    Endpoint,
    Forbidden,
    Json,
    Stranger,
    door,
    read,
    remember,
    seat_them,
)
from holodice.web.drawing import page


class Form(Struct):
    token: str = ""
    name: str = ""
    system: str = ""
    demo: str = ""


async def _form(request: Request) -> Form:
    async with limits.received(request) as body:
        return read(body.read(), Form)


async def home(request: Request) -> Response:
    return await door(request).in_lobby(lambda: _home(request))


def _home(request: Request) -> Response:
    store, host = door(request).store, door(request).is_host(request)
    loaded = [systems.load(name) for name in systems.names()]
    return page(
        "home.html",
        host=host,
        creates=host or request.app.state.open_to_all,
        systems=loaded,
        titles={system.name: system.title for system in loaded},
        tables=store.tables() if host else [],
        deleted=store.tables(deleted=True) if host else [],
    )


async def health(request: Request) -> Response:
    await door(request).in_lobby(door(request).store.ping)
    return Json({"status": "ok"})


async def join_page(request: Request) -> Response:
    return page("join.html")


async def join(request: Request) -> Response:
    store, form = door(request).store, await _form(request)
    admitted = await door(request).in_lobby(lambda: store.admit(form.token))
    if not admitted:
        raise Stranger("It is incomplete, or no longer works; ask whoever sent it for a new one.")
    if admitted.kind == "host":
        return remember(request, Json({"go": "/"}), HOST_COOKIE, form.token, "/")
    if admitted.seat:
        return seat_them(request, admitted.seat, form.token)
    if not form.name:
        return Json({"table": admitted.table})
    door(request).throttle.spend(f"join {admitted.table}", limits.JOIN_RATE)
    async with door(request).turn(f"join {admitted.table}"):  # A double click must not seat anyone twice.
        return await run_in_threadpool(_take_a_seat, request, admitted.table, form.name)


def _take_a_seat(request: Request, table: str, name: str) -> Response:
    seats = door(request).store.open(table).seats
    # The log names seats, so nobody may pass for the GM, or for another player.
    if plain(" ".join(printable(name).split())) in ("gm", *(plain(seat.name) for seat in seats.all())):
        raise Refused("That name is taken; choose another or, if it is you, ask the GM for your own link.")
    seat = seats.add("player", name)
    return seat_them(request, seat, seats.link(seat.key))


def _as_gm(request: Request, table: StoredTable) -> Response:
    seat = table.seats.gm()
    return seat_them(request, seat, table.seats.link(seat.key))


async def _is_host(request: Request) -> bool:
    return await door(request).in_lobby(lambda: door(request).is_host(request))


async def create(request: Request) -> Response:
    store, form, host = door(request).store, await _form(request), await _is_host(request)
    if not host:
        if not request.app.state.open_to_all:
            raise Forbidden("Only the host can make a table here; ask them for one.")
        door(request).throttle.spend("create", limits.CREATE_RATE)
    async with door(request).turn("create"):
        return await run_in_threadpool(lambda: _as_gm(request, _new_table(store, form, host)))


def _new_table(store: Store, form: Form, host: bool) -> StoredTable:
    taken = {plain(listing.name) for listing in store.tables() + store.tables(deleted=True)}
    if not host and len(taken) >= limits.MOST_OPEN_TABLES:
        raise limits.TooMuch("This server is full; ask its host for a table.")
    system = systems.load(form.system)
    if not form.demo:
        return store.create(form.name, system.name)
    name = f"{system.title} demo"
    table = store.create(numbered(name, 1, taken)[0] if plain(name) in taken else name, system.name)
    for line in system.demo.splitlines():
        table.do(line)
    return table


Opener = Callable[[Request, BinaryIO], StoredTable]


def hosts_only(largest: int = limits.LARGEST_BODY) -> Callable[[Opener], Endpoint]:
    """A route that seats the host as the GM of some table."""

    async def check(request: Request) -> None:
        if not await _is_host(request):
            raise Forbidden("Only the host can do that; open the link that Holodice printed when it started.")

    def decorate(opener: Opener) -> Endpoint:
        @wraps(opener)
        async def endpoint(request: Request) -> Response:
            await check(request)
            async with limits.received(request, largest) as body, door(request).turn("host"):
                await check(request)  # The link may have been ended during a long upload.
                return await run_in_threadpool(lambda: _as_gm(request, opener(request, body)))

        return endpoint

    return decorate


@hosts_only()
def open_table(request: Request, body: BinaryIO) -> StoredTable:
    return door(request).store.open(read(body.read(), Form).name)


@hosts_only()
def revive(request: Request, body: BinaryIO) -> StoredTable:
    return door(request).store.revive(read(body.read(), Form).name)


@hosts_only(archive.LARGEST)
def restore(request: Request, body: BinaryIO) -> StoredTable:
    return door(request).store.restore(body, request.query_params.get("name"))
