"""The manual as pages of this server, so that a player's phone and an installed copy have it too."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from holodice.web.drawing import zipped_page

PACKAGE = Path(__file__).parents[1]
# A wheel carries the docs folder inside the package. A download has it beside src.
FOLDER = PACKAGE / "manual" if (PACKAGE / "manual").is_dir() else PACKAGE.parents[1] / "docs"
CONTENTS = {
    "To begin": ["players.md", "first-fight.md", "gm-page.md", "stell.md", "d6.md", "glossary.md"],
    "In play": ["adventures.md", "force.md", "vehicles.md", "odds.md", "importing.md", "discord.md"],
    "Rules and commands": ["rulings.md", "examples.md", "house-rules.md", "commands.md", "dice.md"],
}
THE_REST = "For hosts and programmers"


@cache
def _files() -> dict[str, Path]:
    paths = (path for path in sorted(FOLDER.rglob("*")) if path.suffix in (".md", ".png", ".webp"))
    return {path.relative_to(FOLDER).as_posix(): path for path in paths}


@cache
def _titles() -> dict[str, str]:
    texts = {name: path.read_text("utf-8") for name, path in _files().items() if path.suffix == ".md"}
    return {name: text.partition("\n")[0].removeprefix("# ") for name, text in texts.items()}


@cache
def _html(name: str) -> str:
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(_files()[name].read_text("utf-8"))
    met = Counter[str]()
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            anchor = _anchor(following.content)
            token.attrSet("id", f"{anchor}-{met[anchor]}" if met[anchor] else anchor)
            met[anchor] += 1
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # A wide one scrolls, by the keyboard too.
        token.attrs.pop("style", None)  # The page's policy forbids a column's own alignment.
        _unlink_source(token.children or [])
    return str(markdown.renderer.render(tokens, markdown.options, {})).replace("<pre>", '<pre tabindex="0">')


def _anchor(heading: str) -> str:
    """As GitHub makes it, since the manual's links are written for that."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _unlink_source(tokens: list[Token]) -> None:
    """Files outside the docs folder are not served, so a link to one is left as its words."""
    for token in tokens:
        if str(token.attrs.get("href")).startswith("../"):
            del token.attrs["href"]


def contents(request: Request) -> Response:
    rest = [name for name in _titles() if not any(name in names for names in CONTENTS.values())]
    parts = CONTENTS | {THE_REST: rest}
    return zipped_page(request, "manual.html", title="Contents", parts=parts, titles=_titles())


def chapter(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _files():
        raise HTTPException(404)
    if name not in _titles():
        return FileResponse(_files()[name], media_type=f"image/{_files()[name].suffix[1:]}")
    return zipped_page(request, "manual.html", title=_titles()[name], parts=None, html=_html(name))
