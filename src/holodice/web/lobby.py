"""The first screen, the way in by a link, and the host's list of tables."""

from collections.abc import Awaitable, Callable
from functools import wraps
from io import BytesIO

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from holodice import systems
from holodice.engine.cast import numbered
from holodice.engine.names import plain
from holodice.refusal import Refused
from holodice.store import Store, StoredTable
from holodice.web import limits
from holodice.web.access import HOST_COOKIE, Forbidden, Json, Stranger, door, read, remember, seat_them
from holodice.web.drawing import page


class Form(Struct):
    token: str = ""
    name: str = ""
    system: str = ""
    demo: str = ""


def home(request: Request) -> Response:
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


def health(request: Request) -> Response:
    door(request).store.ping()
    return Json({"status": "ok"})


def join_page(request: Request) -> Response:
    return page("join.html")


async def join(request: Request) -> Response:
    store, form = door(request).store, read(await request.body(), Form)
    admitted = await run_in_threadpool(store.admit, form.token)
    if not admitted:
        raise Stranger("It is incomplete, or no longer works; ask whoever sent it for a new one.")
    if admitted.kind == "host":
        return remember(request, Json({"go": "/"}), HOST_COOKIE, form.token, "/")
    if admitted.seat:
        return seat_them(request, admitted.seat, form.token)
    if not form.name:
        return Json({"table": admitted.table})
    door(request).throttle.spend(f"join {admitted.table}", limits.JOIN_RATE)
    return await run_in_threadpool(_take_a_seat, request, admitted.table, form.name)


def _take_a_seat(request: Request, table: str, name: str) -> Response:
    seats = door(request).store.open(table).seats
    # The log names seats, so nobody may pass for the GM, or for another player.
    if plain(" ".join(name.split())) in ("gm", *(plain(seat.name) for seat in seats.all())):
        raise Refused("That name is taken; choose another or, if it is you, ask the GM for your own link.")
    seat = seats.add("player", name)
    return seat_them(request, seat, seats.link(seat.key))


def _as_gm(request: Request, table: StoredTable) -> Response:
    seat = table.seats.gm()
    return seat_them(request, seat, table.seats.link(seat.key))


async def create(request: Request) -> Response:
    store, host = door(request).store, await run_in_threadpool(door(request).is_host, request)
    if not host:
        if not request.app.state.open_to_all:
            raise Forbidden("Only the host can make a table here; ask them for one.")
        door(request).throttle.spend("create", limits.CREATE_RATE)
    form = read(await request.body(), Form)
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


def hosts_only(handler: Callable[[Request, bytes], Response]) -> Callable[[Request], Awaitable[Response]]:
    @wraps(handler)
    async def endpoint(request: Request) -> Response:
        if not await run_in_threadpool(door(request).is_host, request):
            raise Forbidden("Only the host can do that; open the link that Holodice printed when it started.")
        return await run_in_threadpool(handler, request, await request.body())

    return endpoint


@hosts_only
def open_table(request: Request, body: bytes) -> Response:
    return _as_gm(request, door(request).store.open(read(body, Form).name))


@hosts_only
def revive(request: Request, body: bytes) -> Response:
    return _as_gm(request, door(request).store.revive(read(body, Form).name))


@hosts_only
def restore(request: Request, body: bytes) -> Response:
    return _as_gm(request, door(request).store.restore(BytesIO(body), request.query_params.get("name")))
