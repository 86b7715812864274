"""Who is asking. A token is the only proof: where a request comes from proves nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from holodice.engine.names import plain
from holodice.engine.seats import Seat
from holodice.engine.words import printable
from holodice.refusal import Refused
from holodice.store import Store, StoredTable
from holodice.web import limits

T = TypeVar("T")

SEAT_COOKIE, HOST_COOKIE = "holodice-seat", "holodice-host"
COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers keep one.


class Stranger(Refused):
    pass


class Forbidden(Refused):
    pass


class Visitor(NamedTuple):
    table: StoredTable
    seat: Seat
    token: str


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return msgspec.json.encode(content)


class Door:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.throttle = limits.Throttle()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def visitor(self, connection: HTTPConnection) -> Visitor:
        """The API takes a bearer token. A page has a cookie that is sent to its own seat's path alone."""
        params = connection.path_params
        if "table" in params:
            scheme, _, token = connection.headers.get("authorization", "").partition(" ")
            token = token.strip() * (scheme.lower() == "bearer")
        else:
            token = connection.cookies.get(SEAT_COOKIE, "")
        admitted = self.store.admit(token)
        if not admitted or not admitted.seat or params.get("seat", admitted.seat.key) != admitted.seat.key:
            raise Stranger(
                "This needs a seat's link, and yours is missing or no longer works; ask the GM for one."
            )
        if not _same_name(params.get("table", admitted.table), admitted.table):
            raise Forbidden("That link is for another table; ask this table's GM for one.")
        return Visitor(self.store.open(admitted.table), admitted.seat, token)

    def is_host(self, request: Request) -> bool:
        admitted = self.store.admit(request.cookies.get(HOST_COOKIE, ""))
        return bool(admitted and admitted.kind == "host")

    def charge(self, seat: Seat, cost: int = 1) -> None:
        self.throttle.spend(seat.key, limits.GM_RATE if seat.role == "gm" else limits.PLAYER_RATE, cost)

    async def in_turn(self, table: StoredTable, job: Callable[[], T]) -> T:
        """A table has one worker thread at a time, so a busy one cannot take them all."""
        async with self._turns.setdefault(table.id, asyncio.Lock()):
            return await run_in_threadpool(job)


def _same_name(typed: str, name: str) -> bool:
    return plain(printable(typed)).split() == plain(name).split()


def door(connection: HTTPConnection) -> Door:
    found: Door = connection.app.state.door
    return found


class Call(NamedTuple):
    """A seat's request, with its body read."""

    request: Request
    table: StoredTable
    seat: Seat
    body: bytes

    @property
    def store(self) -> Store:
        return door(self.request).store

    def query(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, default)

    def read(self, shape: type[T]) -> T:
        return read(self.body, shape)


def read(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refused(f"The request's JSON is not as expected ({str(error)[:100]}); correct it.") from None


Handler = Callable[[Call], Any]


def seated(*roles: str, cost: int = 1) -> Callable[[Handler], Callable[[Request], Awaitable[Response]]]:
    """A route for these roles, or else for any seat. The handler runs in a worker thread."""

    def decorate(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        @wraps(handler)
        async def endpoint(request: Request) -> Response:
            table, seat, _ = await run_in_threadpool(door(request).visitor, request)
            if roles and seat.role not in roles:
                raise Forbidden("This seat cannot do that; ask the GM.")
            door(request).charge(seat, cost)
            call = Call(request, table, seat, await request.body())
            reply = await door(request).in_turn(table, lambda: handler(call))
            return reply if isinstance(reply, Response) else Json(reply)

        return endpoint

    return decorate


def remember(request: Request, response: Response, name: str, token: str, path: str) -> Response:
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, token, COOKIE_AGE, path=path, secure=secure, httponly=True, samesite="lax")
    return response


def seat_them(request: Request, seat: Seat, token: str) -> Response:
    """Each seat has its own path and cookie, so one browser can hold the GM's screen and the TV's."""
    path = f"/seat/{seat.key}/"
    return remember(request, Json({"go": path}), SEAT_COOKIE, token, path)
