"""Drawing pages and their parts, and what the templates may call."""

import gzip
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse

from holodice.engine.language.names import bare
from holodice.engine.language.words import counted, listed, percent
from holodice.engine.views.story import Post
from holodice.pictures import LARGEST_FILE
from holodice.web import assets
from holodice.web.drawing import charts, offers
from holodice.web.drawing.macros import Drawings, draw, draw_afresh, key, templates

__all__ = ["Drawings", "draw", "draw_afresh", "key", "marks", "page", "whisper_id", "zipped_page"]


def name_parts(name: str) -> tuple[str, str]:
    """The part of a name that may be cut short, and its last word or number."""
    tail = re.search(r"(?<=.)(\s\S{1,9}|\d+)$", name)
    return (name[: tail.start()], tail[0]) if tail else (name, "")


def marks(regions: Mapping[str, str]) -> dict[str, str]:
    """A page tells its socket which large regions it came with. The small ones set its scripts going."""
    large = {name: html for name, html in regions.items() if name in ("cast", "moves", "tools")}
    return {name: hashlib.blake2s(html.encode(), digest_size=6).hexdigest() for name, html in large.items()}


def whisper_id(post: Post) -> str:
    """A player's whisper has no number of its own, since a number would count other people's."""
    return key("whisper", repr(post.at), str(post))


def kinds_of(post: Post) -> list[str]:
    """The classes by which the story shows a post, or folds it away."""
    tones, is_open = {line.tone for line in post.lines}, all(line.open for line in post.lines)
    kinds = {
        "undone": post.undone,
        "whisper": post.private,
        "secret": post.secret and not post.private,
        "minor": tones <= {"quiet", "heading"},
        "chore": tones == {"quiet"} and not (is_open or post.reverses),
        "open": is_open,
    }
    return [kind for kind, holds in kinds.items() if holds]


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(values), status)


def zipped_page(request: Request, template: str, **values: Any) -> HTMLResponse:
    """Only for a page that holds no link's token: its size would help a listener to guess one."""
    drawn = page(template, **values)
    if not assets.takes_gzip(request):
        return drawn
    return HTMLResponse(gzip.compress(drawn.body, 4), headers={"content-encoding": "gzip"})


templates.filters.update(percent=percent, listed=listed, counted=counted, slug=bare, json=json.dumps)
templates.globals.update(static=assets.address, largest_picture=LARGEST_FILE)
for helper in (draw, key, kinds_of, name_parts, whisper_id, charts.histogram, charts.shade, *offers.HELPERS):
    templates.globals[helper.__name__] = helper
