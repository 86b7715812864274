"""Drawing a template's macro, and not drawing it again for the same view."""

import hashlib
import threading
from contextlib import suppress
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

import msgspec
from cachetools import FIFOCache
from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.runtime import Macro

CACHE_BYTES = 16_000_000

templates = Environment(
    loader=PackageLoader("holodice.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)

_encode = msgspec.msgpack.Encoder().encode
# Each drawing, with the bytes that it and its key take. Reading reorders nothing, so it needs no lock.
_drawn = FIFOCache[bytes, tuple[str, int]](CACHE_BYTES, itemgetter(1))
_lock = threading.Lock()


@lru_cache(maxsize=20_000)
def key(*parts: str) -> str:
    """An element id that stays the same from one drawing to the next, whatever users have named things."""
    return "k" + hashlib.blake2s("\n".join(parts).encode(), digest_size=6).hexdigest()


@cache
def _macro(part: str) -> Macro:
    file, _, name = part.partition(".")
    macro: Macro = getattr(templates.get_template(f"{file}.html").module, name)
    return macro


def draw_afresh(part: str, *args: Any) -> str:
    """One macro, named as FILE.MACRO."""
    return str.strip(_macro(part)(*args))


def draw(part: str, *args: Any) -> str:
    """The same, for a small part that many seats or tables may have in common."""
    asked = _encode((part, args))
    try:
        return _drawn[asked][0]
    except KeyError:
        html = draw_afresh(part, *args)
    with _lock, suppress(ValueError):  # It may be larger than the whole cache.
        _drawn[asked] = (html, len(asked) + len(html))
    return html


class Drawings:
    """The large parts of one table's screens, which are kept for as long as they are in use."""

    def __init__(self) -> None:
        self._kept: dict[bytes, str] = {}
        self._used: dict[bytes, str] = {}

    def draw(self, part: str, *args: Any) -> str:
        asked = _encode((part, args))
        if asked not in self._used:
            self._used[asked] = self._kept.get(asked) or draw_afresh(part, *args)
        return self._used[asked]

    def drop_unused(self) -> None:
        self._kept, self._used = self._used, {}
