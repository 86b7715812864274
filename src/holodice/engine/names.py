"""Finding what a typed name means: exactly first, then by unique prefix."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import TypeVar

from holodice.engine.words import QUOTES, brief, listed, read_text
from holodice.refusal import Refused

T = TypeVar("T")

LONGEST_NAME = 60


def read_name(text: str, what: str = "a name") -> str:
    name = read_text(" ".join(text.split()), what, LONGEST_NAME)
    if not name:
        raise Refused(f"{what.capitalize()} cannot be empty; type at least one letter.")
    if any(mark in name for mark in QUOTES + "="):
        raise Refused(f"{what.capitalize()} cannot hold double quotes or =; use an apostrophe or a dash.")
    return name


@lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """A name without case. Phones type a curly apostrophe."""
    return name.casefold().replace("’", "'").replace("‘", "'")


@lru_cache(maxsize=8192)
def bare(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if c.isalnum())


def by_name(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def candidates(text: str, known: Mapping[str, T], prefix: bool = True) -> dict[str, T]:
    """The best matches, one name for each thing."""
    if text in known:
        return {text: known[text]}
    if len(text) > 2 * LONGEST_NAME:
        return {}
    tests: list[Callable[[str, str], bool]] = [str.__eq__, str.startswith] if prefix else [str.__eq__]
    for test, fold in product(tests, (plain, bare)):
        wanted = fold(text)
        found: dict[object, tuple[str, T]] = {}
        for name, thing in known.items():
            if wanted and test(fold(name), wanted):
                found.setdefault(thing if isinstance(thing, str) else id(thing), (name, thing))
        if found:
            return dict(found.values())
    return {}


def in_full(text: str, known: Mapping[str, object]) -> str:
    """In a hurry, `vorn` will do for Lord Vorn, if it starts no name and only one has such a word."""
    wanted = bare(text)
    if len(wanted) < 3 or candidates(text, known):
        return text
    found = [name for name in known if any(bare(word).startswith(wanted) for word in name.split())]
    return found[0] if len(found) == 1 else text


def closest(text: str, names: Iterable[str], cutoff: int = 70) -> str | None:
    from rapidfuzz import fuzz, process  # Only a mistake pays for this import.

    known = list(names)
    # A slip in the whole name is likelier than a part of a longer one, such as "pistol".
    for scorer in (fuzz.ratio, fuzz.WRatio):
        if best := process.extractOne(text[:120], known, scorer=scorer, processor=plain, score_cutoff=cutoff):
            return best[0]
    return None


def find(text: str, known: Mapping[str, T], what: str, prefix: bool = True) -> T:
    found = candidates(text, known, prefix)
    if len(found) == 1:
        return next(iter(found.values()))
    if found:
        raise Refused(f"{brief(text)} could be {listed(list(found), 'or')}; type more of it.")
    if guess := closest(text, known):
        remedy = f"did you mean {guess}?"
    elif known:
        remedy = f"choose {listed(list(known), 'or')}."
    else:
        remedy = "there is none yet, so add one first."
    raise Refused(f"There is no {what} {brief(text)}; {remedy}")
