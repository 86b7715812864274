"""Where each character of a paste begins, and which line names them."""

from dataclasses import dataclass, field

from holodice.exchange.d6.layout import craft_keys
from holodice.exchange.d6.lines import Line, could_name, first_sentence, is_book_part, is_general
from holodice.exchange.d6.vocabulary import LISTS, WORDY
from holodice.exchange.records import check_count

# How surely a line names the stats below it.
UNLIKELY, PROSE, PLAIN, OPENING, ALONE, MARKED, ABOVE_TYPE, RUN_IN, LABELLED = range(1, 10)
_TYPES = ("occupation", "species")


@dataclass
class Block:
    """One character or vehicle."""

    vehicle: bool
    title: Line | None
    lines: list[Line]
    before: list[Line] = field(default_factory=list)  # What stands above the first character.

    def in_order(self) -> list[Line]:
        lines = [*self.before, *filter(None, [self.title]), *self.lines]
        return sorted(lines, key=lambda line: line.span.start)


def blocks_of(lines: list[Line]) -> list[Block]:
    """A new character begins where an attribute comes round again, or a name comes with new stats."""
    found: list[Block] = []
    between: list[Line] = []
    seen: set[str] = set()
    for line in lines:
        if not (keys := _keys(line)):
            between.append(line)
            continue
        vehicle, (rank, title) = line.role == "craft", _title(between, line, first=not found)
        if vehicle:  # Its model and its crew come before its hull.
            another = "hull" in seen and (keys != {"maneuver"} or line.follows)
        else:
            another = rank >= _rank_needed(keys, seen, between[:title])
        if not found or vehicle != found[-1].vehicle or keys & seen or another:
            found.append(_begin(found, between, vehicle, title))
            check_count(len(found))
            between, seen = [], set()
        found[-1].lines += [*between, line]
        between, seen = [], seen | keys
    if found:
        found[-1].lines += between
    return _without_scraps(found)


def _keys(line: Line) -> set[str]:
    """What it gives that a block gives only once."""
    return line.attributes if line.role == "stats" else craft_keys(line) if line.role == "craft" else set()


def _rank_needed(keys: set[str], seen: set[str], above: list[Line]) -> int:
    """How sure a name must be to make these stats another's, though none of them comes round again."""
    if "all" in keys | seen:
        return PLAIN
    return ALONE if "Dexterity" in keys or any(line.closes for line in above) else ABOVE_TYPE


def _without_scraps(found: list[Block]) -> list[Block]:
    """A stray attribute without a name, or a craft without a hull, is part of what stands above it."""
    kept: list[Block] = []
    stray: list[Line] = []
    for block in found:
        keys = set().union(*map(_keys, block.lines))
        if block.vehicle:
            whole = "hull" in keys and (len(keys) > 1 or block.title or not kept)
        else:
            whole = len(keys) > 2 or block.title or not kept or block.lines[0].kind in _TYPES
        if whole:
            block.before, stray = stray + block.before, []
            kept.append(block)
        else:
            (kept[-1].lines if kept else stray).extend(block.in_order())
    return kept


def _begin(found: list[Block], between: list[Line], vehicle: bool, title: int | None) -> Block:
    """Shares out the lines between the last block's stats and this one's."""
    start = _start(between, title) if found or title is not None else 0
    if found:
        found[-1].lines += between[:start]
    own = [line for place, line in enumerate(between[start:], start) if place != title]
    return Block(vehicle, None if title is None else between[title], own, [] if found else between[:start])


def _start(between: list[Line], title: int | None) -> int:
    """At the name, or else at the type. A form may put Player or the like above, in the same paragraph."""
    typed = (at for at, line in enumerate(between) if line.kind in _TYPES)
    top = next(typed, len(between)) if title is None else title
    for start in range(min(top, len(between) - 1), -1, -1):
        if start < top and between[start].kind in ("", *LISTS, *WORDY):
            break
        if between[start].fresh:
            return start
    return top


def _title(lines: list[Line], stats: Line, first: bool) -> tuple[int, int | None]:
    """Which of the lines above a character's stats names them: the likeliest, and of those the nearest."""
    best: tuple[int, int | None] = 0, None
    titled = False  # A line under a title only says what they are.
    for place, (line, below) in enumerate(zip(lines, [*lines[1:], stats], strict=False)):
        blank_name = line.kind == "name" and line.span.shape[-1] == ":"
        # What stands above other numbers is likely the last character's.
        stale = line.span.coded and not first and best[0] < (ABOVE_TYPE if stats.role == "craft" else ALONE)
        stale |= line.closes and not first and best[0] <= PLAIN
        if blank_name or stale or line.role in ("variant", "limits"):
            best = 0, None
        elif line.span.coded and line.role == "text" and stats.role != "craft" and best[0] == ABOVE_TYPE:
            best = OPENING, best[1]  # A weapon's entry also has a name, a type and a code.
        # The last plain line of a paragraph belongs with that paragraph.
        trailing = below.fresh and not (first or line.fresh or line.heading or line.bold or line.label)
        rank = 0 if trailing and not titled else _rank(line, below, titled)
        titled = rank >= OPENING or (titled and could_name(line))
        if rank >= max(best[0], UNLIKELY):
            best = rank, place
    return best


def _rank(line: Line, below: Line, titled: bool) -> int:
    if line.label:
        return LABELLED if line.kind == "name" and line.label.value else 0
    if line.role not in ("text", "heading") or not could_name(line) or (line.follows and below.fresh):
        return 0
    name = first_sentence(line.span)
    if is_general(name) or is_book_part(name) or (":" in name.top[:-1] and not line.heading):
        return UNLIKELY if line.fresh or line.heading else 0
    proper = not (name.starts_lower or name.until("[-(,:.|]")[-1:].starts_lower)
    form = below.kind == "cp" and below.span.shape[0] == "N"  # 15 Character Points, at the top of a form.
    if (form or below.kind in ("occupation", "craft")) and (proper or not titled):
        return ABOVE_TYPE
    if below.follows and (below.attributes or below.role == "craft") and not (line.follows and titled):
        return RUN_IN
    if line.heading > 1 or (line.bold and line.fresh):
        return MARKED
    if line.heading or line.fresh:
        whole, proper = len(name) == len(line.span), proper or bool(line.heading)
        return ALONE if whole and proper else OPENING if whole or proper else PROSE
    return 0 if titled else UNLIKELY if line.bullet else PLAIN
