"""The web application: its routes, and how a refusal is answered."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from holodice.refusal import Refused
from holodice.store import NoSuchTable, Store, Unavailable
from holodice.web import (
    assets,
    copying,
    files,
    forecasts,
    joining,
    limits,
    lobby,
    manual,
    options,
    pictures,
    play,
    seating,
    sockets,
)
from holodice.web.access import Access, Forbidden, Json, Unauthorized
from holodice.web.drawing import page
from holodice.web.guard import Guard
from holodice.web.host import page as host_page
from holodice.web.host import reach as host_reach
from holodice.web.reach.choice import Reach
from holodice.web.reach.tunnel import CHECK_PATH
from holodice.web.rooms import Rooms

STATUSES = {
    Unauthorized: 401,
    Forbidden: 403,
    NoSuchTable: 404,
    limits.TooSlow: 408,
    limits.TooLarge: 413,
    limits.TooMuch: 429,
    Unavailable: 503,
}
ADVICE = {401: {"www-authenticate": "Bearer"}, 408: {"connection": "close"}}
HTTP_ERRORS = {
    404: "There is nothing at this address; check the link.",
    405: "That address does not take this kind of request; see the HTTP reference.",
}


def _routes() -> list[BaseRoute]:
    seat, api = "/seat/{seat}", "/api/tables/{table}"
    gets = {
        "/": lobby.home,
        "/health": lobby.health,
        CHECK_PATH: host_reach.check,
        "/join": joining.join_page,
        "/manual/": manual.contents,
        "/manual/{name:path}": manual.chapter,
        "/static/{version}/{name:path}": assets.serve,
        **host_page.GETS,
        f"{api}/view": play.view,
        f"{api}/log": play.log,
        f"{seat}/": play.table_page,
        f"{seat}/log": play.earlier,
        f"{seat}/print": play.printed,
        f"{seat}/download/{{what}}": files.download,
        f"{seat}/rules": options.handout,
        f"{seat}/rules.toml": options.download,
        f"{seat}/export": files.export,
        f"{seat}/copy": copying.targets,
        **{f"{at}/pictures": pictures.usage for at in (api, seat)},
        **{f"{at}/pictures/{{key}}": pictures.picture for at in (api, seat)},
    }
    posts = {
        "/join": joining.join,
        "/join/ask": joining.ask,
        "/tables": lobby.create,
        "/host/open": lobby.open_table,
        "/host/revive": lobby.revive,
        "/host/purge": lobby.purge,
        "/host/restore": files.restore,
        **host_page.POSTS,
        f"{api}/do": play.do,
        f"{seat}/do": play.do,
        f"{seat}/preview": play.preview,
        f"{seat}/tune": forecasts.tune,
        f"{seat}/rules/check": options.check,
        f"{seat}/rules/read": options.read,
        f"{seat}/import": files.import_,
        f"{seat}/delete": files.delete,
        f"{seat}/copy": copying.copy,
        f"{seat}/invite": seating.invite,
        f"{seat}/close-invites": seating.close_invites,
        f"{seat}/watch": seating.watch,
        f"{seat}/link": seating.link,
        f"{seat}/role": seating.role,
        f"{seat}/revoke": seating.revoke,
        f"{seat}/assign": seating.assign,
        f"{seat}/claim": seating.claim,
        f"{seat}/answer": seating.answer,
        f"{seat}/welcome-back": seating.welcome_back,
        **{f"{at}/pictures": pictures.upload for at in (api, seat)},
        **{f"{at}/remove-unused-pictures": pictures.remove_unused for at in (api, seat)},
    }
    return [
        *(Route(path, to, methods=["POST"]) for path, to in posts.items()),
        *(Route(path, to) for path, to in gets.items()),
        WebSocketRoute(f"{seat}/live", sockets.live),
    ]


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, headers = error.status_code, error.headers
        message = HTTP_ERRORS.get(status, error.detail)
    else:
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 400)
        message, headers = str(error), ADVICE.get(status)
    browsing = request.method == "GET" and "text/html" in request.headers.get("accept", "")
    if browsing and not request.scope["path"].startswith("/api/"):
        return page("message.html", status, message=message)
    return Json({"error": message}, status, headers)


async def _broke(request: Request, error: Exception) -> Response:
    message = "Something broke inside Holodice; look at the table before you try again, and tell the host."
    return Json({"error": message}, 500)


def create_app(store: Store, url: str = "", open_to_all: bool = False, shared: bool = False) -> Starlette:
    """`url` leads here by the host's own proxy. If open to all, anyone may make a table."""
    rooms, reach = Rooms(), Reach(store, url, shared)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def changed(name: str) -> None:
            loop.call_soon_threadsafe(rooms.changed, name)

        stop = store.watch(changed)
        try:
            yield
        finally:
            stop()
            await reach.stop()

    app = Starlette(
        routes=_routes(),
        middleware=[Middleware(Guard, reach.addresses)],
        exception_handlers={
            Refused: _refused,
            HTTPException: _refused,
            ClientDisconnect: _refused,
            500: _broke,
        },
        lifespan=lifespan,
    )
    app.state.access, app.state.rooms, app.state.forecasts = Access(store), rooms, forecasts.Forecasts()
    app.state.open_to_all, app.state.reach = open_to_all, reach
    return app
