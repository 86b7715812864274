"""The stylesheets, scripts and icons, served so that a slow link asks for little, and asks only once."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

FOLDER = Path(__file__).with_name("static")
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
KEPT = "public, max-age=31536000, immutable"
COMMENT_LINE = re.compile(r"^ *(//.*|/\*[^*]*\*/)$", re.MULTILINE)
STYLE_IMPORT = re.compile(r'^@import "(.+)";$', re.MULTILINE)
MODULE_IMPORT = re.compile(r'^import (?:(\{[\w, ]+\}) from )?"\./(\w+)\.js";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|function|async function) (\w+))", re.MULTILINE)


@cache
def _files() -> dict[str, str]:
    paths = sorted(path for path in FOLDER.rglob("*") if path.suffix in TYPES)
    return {path.relative_to(FOLDER).as_posix(): path.read_text("utf-8") for path in paths}


@cache
def version() -> str:
    return hashlib.blake2s(repr(_files()).encode(), digest_size=6).hexdigest()


def address(name: str) -> str:
    """It changes whenever any of the files does, so a browser may keep them for good."""
    return f"/static/{version()}/{name}"


def _styles(name: str) -> str:
    """A stylesheet comes with those that it imports in their places."""
    return STYLE_IMPORT.sub(lambda found: _styles(found[1]), _files()[name])


def _script(name: str) -> str:
    """A module comes with all that it imports, since a browser fetches only six files in a round trip.

    Each imported module becomes a function that runs once, in the browser's own order, and returns its
    exports. So modules may import only by name, never in a circle, and export only functions and constants.
    """
    linked: dict[str, str] = {}

    def link(found: re.Match[str]) -> str:
        names, module = found.groups()
        if module not in linked:
            source = MODULE_IMPORT.sub(link, _files()[f"{module}.js"])
            exports, body = ", ".join(EXPORT.findall(source)), EXPORT.sub("", source)
            linked[module] = f"const ${module} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return f"const {names} = ${module};" if names else ""

    entry = MODULE_IMPORT.sub(link, _files()[name])
    return "".join([*linked.values(), entry])


@cache
def _body(name: str, zipped: bool) -> bytes:
    text = _script(name) if name.endswith(".js") else _styles(name)
    body = COMMENT_LINE.sub("", text).encode()  # They are a sixth of what a phone would fetch.
    return gzip.compress(body) if zipped else body


def takes_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


async def serve(request: Request) -> Response:
    asked, name = request.path_params["version"], request.path_params["name"]
    if name not in _files():
        raise HTTPException(404)
    # A page from before an upgrade gets today's file, which must not be kept under yesterday's address.
    headers = {"cache-control": KEPT if asked == version() else "no-store", "vary": "accept-encoding"}
    if zipped := takes_gzip(request):
        headers["content-encoding"] = "gzip"
    return Response(_body(name, zipped), headers=headers, media_type=TYPES[Path(name).suffix])
