"""Force powers as books list them: Control and Sense: Lightsaber combat, projective telepathy."""

import re
from collections.abc import Iterable, Iterator, Mapping

from holodice.engine.language.words import brief, listed
from holodice.exchange.cells import NOTHING
from holodice.exchange.d6.lines import is_sentence
from holodice.exchange.d6.tokens import Span
from holodice.exchange.d6.vocabulary import POWER_NAMES, capital
from holodice.exchange.records import name_key

OTHERS = "Other Force powers"

_SKILL = "(?:control|sense|alter)"
_SKILLS = rf"{_SKILL}(?: (?:, and|and|[,&/+]) {_SKILL}){{0,2}}(?: powers?)?"
_GROUP = re.compile(rf"{_SKILLS}(?: [:–—-](?= |$)|$)|\( {_SKILLS} \)(?! :)")
_EXPLAINED = re.compile(r"([^:,;(]{1,60}?)(?: ?(\()|:| [–—-] )")


def group_at(span: Span) -> int:
    """How many tokens the heading that it starts with takes, such as Control and Sense:."""
    found = _GROUP.match(span[:9].words)
    return found[0].count(" ") + 1 if found else 0


def is_group(span: Span) -> bool:
    return bool(group_at(span)) and names_one(span)


def names_one(span: Span) -> bool:
    """Is a well-known power among them?"""
    return any(_meant(piece.text, POWER_NAMES) for piece in pieces(span))


def pieces(span: Span) -> Iterator[Span]:
    """The powers in a line. One that comes with an explanation stays whole."""
    for part in _groups(span):
        explained = re.match(r"[wA/]{1,8}[:-]", part.top) or is_sentence(part)
        for piece in [part] if explained else part.split("[,;|.]"):
            piece = piece[1:] if piece[:1].words in ("and", "&") else piece
            if piece.words not in NOTHING:
                yield piece


def _groups(span: Span) -> Iterator[Span]:
    start = at = 0
    while at < len(span):
        # The last word of Danger sense does not begin a heading.
        size = 0 if at and span[at - 1 : at + 1].key in POWER_NAMES else group_at(span[at : at + 9])
        if size and (not at or span.shape[at + size - 1] in ":-)"):
            yield span[start:at].strip()
            start = at = at + size
        else:
            at += 1
    yield span[start:].strip()


def _meant(piece: str, known: Mapping[str, str]) -> str | None:
    head = _EXPLAINED.match(piece)
    return known.get(name_key(piece)) or (known.get(name_key(head[1])) if head else None)


def _one_by_one(written: list[str], known: Mapping[str, str]) -> Iterator[str]:
    for whole in written:
        halves = [] if _meant(whole, known) else re.split("(?i) and | & ", whole, maxsplit=1)
        yield from halves if any(name_key(half) in known for half in halves) else [whole]


def sort_out(written: list[str], offered: Iterable[str], assumed: list[str]) -> tuple[list[str], list[str]]:
    """The table's powers among those written, and the lines that keep all the rest in the player's sight."""
    known = POWER_NAMES | {name_key(name): name for name in offered}
    powers, lacking, lines = [], [], []
    for piece in _one_by_one(written, known):
        power, head = _meant(piece, known), _EXPLAINED.match(piece)
        powers += [power] if power else []
        if power and name_key(piece) in known:
            if name_key(piece) != name_key(power):
                assumed.append(f"{capital(piece)} is taken as {power}.")
        elif power or len(piece.split()) > 6 or (head and not head[2]):
            lines.append(piece)
        else:
            lacking.append(capital(piece))
    if lines:
        assumed.append(f"Kept under special abilities: {listed(list(map(brief, lines)), most=len(lines))}.")
    if lacking := list(dict.fromkeys(lacking)):
        lines.insert(0, f"{OTHERS}: {', '.join(lacking)}")
        assumed.append(
            f"This table has no rules for {listed(lacking, 'or', most=len(lacking))}: kept under special"
            " abilities. The GM can add a power with invent."
        )
    return list(dict.fromkeys(powers)), lines
