"""Stat blocks as books, wikis and forums print them.

The text becomes tokens once (`tokens`). Broken lines are joined (`wrapping`), and each line is given a
role (`layout`) and a character (`blocks`). Here each block is named, and handed to the reader of `people`
or of `vehicles`. `claims` accounts for every die code.
"""

import re
from collections import Counter
from collections.abc import Iterator

from holodice.engine.language.names import LONGEST_NAME
from holodice.engine.state.characters import VEHICLE
from holodice.exchange.d6 import gear, layout
from holodice.exchange.d6.blocks import Block, blocks_of
from holodice.exchange.d6.claims import Claims
from holodice.exchange.d6.lines import first_sentence, is_book_part
from holodice.exchange.d6.people import PersonReader
from holodice.exchange.d6.record import D6Record
from holodice.exchange.d6.tokens import Page, Span
from holodice.exchange.d6.vehicles import VehicleReader
from holodice.exchange.records import LONGEST_LINE, LONGEST_PASTE, Batch, at, name_key
from holodice.refusal import Refused
from holodice.systems.d6.rules.sheet import NPC

# What a title may have before the name: C.4 -, 2.1 or Ship:.
_PREFIX = re.compile(r"(?:(?:[a-z]|[ivx]+)?\.?\d+(?:\.\d+)* [.–—:)-]|\d+\.\d+|(?:ship|vehicle|creature) :) ")
_LIMITS = "these are a species' limits, not a character; give each attribute one die code."


def read(text: str) -> Batch | None:
    if len(text) > LONGEST_PASTE:
        raise Refused(f"Stat blocks can run to {LONGEST_PASTE:,} characters at a time; split them up.")
    if long := re.search(rf"(?m)^.{{{LONGEST_LINE + 1}}}", text):
        number = text.count("\n", 0, long.start()) + 1
        raise Refused(f"Line {number}: it is over {LONGEST_LINE} characters long; break it up.")
    lines = layout.labelled(Page(text))
    if len(doubled := [line for line in lines if layout.rates_twice(line)]) > 2:
        raise doubled[0].refusal("two stat blocks stand side by side; copy one column at a time.")
    if not (blocks := blocks_of(lines)):
        if limits := next((line for line in lines if line.role == "limits"), None):
            raise limits.refusal(_LIMITS)
        return None
    records = list(_records(text, blocks))
    _tell_apart(records, blocks)
    return Batch("d6", "a stat block" if len(records) == 1 else "stat blocks", [*records], NPC)


def _records(text: str, blocks: list[Block]) -> Iterator[D6Record]:
    """Each has the text up to where the next one's begins."""
    firsts = [min(line.span.place()[0] for line in (block.title, block.lines[0]) if line) for block in blocks]
    starts = [0, *(_with_markup(text, first) for first in firsts[1:]), len(text)]
    line, counted = 1, 0
    for block, first, start, end in zip(blocks, firsts, starts, starts[1:], strict=False):
        line, counted = line + text.count("\n", counted, first), first
        record = D6Record(where=f"Line {line}", source=text[start:end].rstrip())
        _read_block(record, block, start)
        yield record


def _read_block(record: D6Record, block: Block, offset: int) -> None:
    claims = Claims(record)
    for line in block.before:
        claims.keep(line.span)
    if (title := block.title) and is_book_part(title.span):
        claims.keep(title.span)
    elif title:
        _read_title(claims, title.label.value if title.label else title.span)
    if block.vehicle:
        record.kind = VEHICLE
        with at(record.where):
            VehicleReader(claims).read(_runs(block))
    else:
        PersonReader(claims, title.heading if title else 0).read(block.lines)
    fields, beast = record.fields, "Knowledge" not in record.attributes
    called = fields.get("species" if beast and "species" in fields else "occupation", "")
    record.name = record.name or called[:LONGEST_NAME]
    gear.suit_skills(record)
    claims.settle([line.span for line in block.in_order()], offset)


def _read_title(claims: Claims, whole: Span) -> None:
    """B.2 - Bex Tal - Rodian tracker; Teek Sarro (freighter mate); Mud Skarn. A burrowing pest."""
    while prefix := _PREFIX.match(whole.words):
        whole = whole[prefix[0].count(" ") :]
    name = first_sentence(whole).until(r"[-|(,:.]")
    if len(name.text) > LONGEST_NAME or name.coded:
        name = whole[:0]
    claims.record.name = name.text
    claims.keep(whole.after(name).strip(",;:|-.").unbracketed())


def _tell_apart(records: list[D6Record], blocks: list[Block]) -> None:
    """Guard (veteran) and Guard (recruit) keep their whole titles. One named by type gets its heading."""
    counts = Counter(name_key(record.name) for record in records)
    for record, block in zip(records, blocks, strict=True):
        title = first_sentence(block.title.span).strip().text if block.title else ""
        whole = title[title.index(record.name) :] if record.name in title else f"{record.name} ({title})"
        if record.name and title and counts[name_key(record.name)] > 1 and len(whole) <= LONGEST_NAME:
            record.name = whole


def _with_markup(text: str, place: int) -> int:
    """The start of a line, if only markup stands before this place in it."""
    start = text.rfind("\n", max(place - 20, 0), place) + 1
    return start if start and re.fullmatch(r"(?:\W|_|\w[.\]>])*", text[start:place]) else place


def _runs(block: Block) -> list[Span]:
    """A block's tokens above its title and below it."""
    split = block.title.span.start if block.title else -1
    above = [line.span for line in block.lines if line.span.start < split]
    below = [line.span for line in block.lines if line.span.start > split]
    return [side[0].through(side[-1]) for side in (above, below) if side]
