"""Playing: the table's page, commands and their previews, the log, and the HTTP API."""

from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlencode

from msgspec import Meta, Struct
from starlette.responses import Response

from holodice.engine.basis import Basis
from holodice.engine.language.names import find
from holodice.engine.language.words import read_number
from holodice.engine.views import pages
from holodice.engine.views.shapes import compose
from holodice.refusal import Refused
from holodice.store import Unavailable
from holodice.web.access import SEAT_COOKIE, SeatRequest, access_of, seated, set_cookie
from holodice.web.drawing import draw, marks, page, zipped_page
from holodice.web.panels import PANELS, Selection
from holodice.web.reach.visitors import visit_of
from holodice.web.rooms import LOG_PAGE
from holodice.web.screen import Screens

LONGEST_PAGE = 200


class CommandForm(Struct):
    """A command line, and the answers from its offer's form."""

    command: str
    answers: list[tuple[str, str]] = []
    stamp: int | None = None
    request: Annotated[str, Meta(max_length=200)] | None = None
    basis: Basis | None = None

    words: bool = False  # A preview says what would happen, and not only the odds.
    complete: bool = False

    @property
    def line(self) -> str:
        return compose(self.command, self.answers)


@seated()
def table_page(request: SeatRequest) -> Response:
    screens, seat = Screens(request.table), request.seat
    if seat.role != "spectator" and (visit := visit_of(request.http, request.table)):
        with suppress(Unavailable):  # A full disk must not keep anyone from reading.
            request.table.seats.recovery.visited(request.http.cookies[SEAT_COOKIE], visit)
    regions = screens.regions(seat, Selection())
    drawn = zipped_page(
        request.http,
        "table.html",
        name=request.table.name,
        seat=seat,
        regions=regions,
        drawn=urlencode(marks(regions)),
        host=seat.role == "gm" and access_of(request.http).is_host(request.http),
        panels=PANELS[seat.role],
        seen=screens.now.head.number if seat.role == "gm" else screens.now.head.seen,
    )
    # Each visit renews the cookie, so that a long campaign never outlives it.
    return set_cookie(
        request.http, drawn, SEAT_COOKIE, request.http.cookies[SEAT_COOKIE], f"/seat/{request.seat.key}/"
    )


@seated()
def view(request: SeatRequest) -> dict[str, Any]:
    return request.table.view(request.seat)


@seated("gm", "player")
def do(request: SeatRequest) -> dict[str, Any]:
    form, table, seat = request.read(CommandForm), request.table, request.seat
    post = table.do(form.line, seat, form.stamp, form.request or request.request_id, form.basis)
    reply = {"text": str(post), "post": post}
    with suppress(Refused):  # The command is saved, so nothing may now say that it failed.
        if seat.role == "player" and not table.viewer(seat).own() and (now := table.seats.get(seat.key)):
            reply["joined"] = next((character.name for character in table.viewer(now).own()), "")
    return reply


@seated("gm", "player", slow=True)
def preview(request: SeatRequest) -> dict[str, Any]:
    form = request.read(CommandForm)
    seen = request.table.preview(form.line, request.seat)
    chances = {outcome: float(chance) for outcome, chance in seen.odds.items()}
    if form.words and 1.0 in chances.values():
        chances = {}  # The words already say so.
    # The full command is worth showing only where it differs from what was typed.
    full = "" if seen.command.lower() == form.line.strip().lower() else seen.command
    return {
        "html": draw(
            "story.preview",
            seen.refusal,
            full,
            seen.result if form.words else "",
            chances,
            seen.defending,
            seen.rows,
            seen.offers if form.words else [],
        ),
        "refused": bool(seen.refusal),
        "completions": request.table.complete(form.command, request.seat) if form.complete else [],
    }


def _posts(request: SeatRequest, limit: int) -> list[Any]:
    before = read_number(request.query("before"), "before", 1, 10**9) if request.query("before") else None
    return request.table.log(request.seat, before, limit)


@seated()
def log(request: SeatRequest) -> list[Any]:
    return _posts(request, read_number(request.query("limit", str(LOG_PAGE)), "limit", 1, LONGEST_PAGE))


@seated()
def earlier(request: SeatRequest) -> dict[str, str]:
    player = request.seat.role == "player"
    posts = _posts(request, LOG_PAGE)
    return {"html": "".join(draw("story.post", post, post.private and player) for post in posts)}


@seated()
def printed(request: SeatRequest) -> Response:
    table, viewer = request.table, request.table.viewer(request.seat)
    character = find(request.query("name"), viewer.named(), "character")
    sections, card = pages.printed(viewer, character), table.system.views.card(viewer, character)
    return page("print.html", card=card, sections=sections, table=table.name, system=table.system.title)
