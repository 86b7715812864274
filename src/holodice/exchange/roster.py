"""A roster: a header, and then one character in each row, or in each column."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from holodice.engine.language.words import brief, listed, printable
from holodice.engine.state.characters import PLAYER
from holodice.exchange import headers
from holodice.exchange.cells import NOTHING, is_private, labelled
from holodice.exchange.dialect import KNOWN, Dialect, dialect
from holodice.exchange.headers import SHARED, Header, columns_of, score
from holodice.exchange.records import (
    MOST_COLUMNS,
    MOST_ROWS,
    Batch,
    Leftover,
    Record,
    at,
    check_count,
    name_key,
)
from holodice.exchange.spreadsheets import ABOVE, Grid
from holodice.refusal import Refused, objection

Cell = tuple[str, str, str]  # Its column, its title and its text.

MOST_REMARKS = 20
OF_THINGS = ("cost", "price", "damage", "range")
SPREADSHEET_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!|CALC!|ERROR!)")
UNFILLED = ("", "false", "0")  # Rules, unticked boxes and formulas run on through rows with no character.
# What a guild calls a part of its roster. Any other name alone on its row is a character's.
SECTION = re.compile(
    r"(?i)^[-=~_\[<–—]|^(team|squad|group|division) |^(imperial|republic|empire|jedi|sith|rebel)s?$"
    r"|\b(officers|members|recruits|initiates|veterans|leaders(hip)?|founders"
    r"|(guild|jedi) ?masters|knights|padawans"
    r"|apprentices|acolytes|lords|captains|commanders|players|characters|n?pcs|mains|alts|guests|reserves"
    r"|allies|enemies|villains|heroes|minions|bosses|others|(in)?active|retired|deceased|on leave|hiatus"
    r"|council|command|crew|party|team|squad(ron)?|division|faction|side|staff|roster)( \([^()]*\))?$"
)


def read(system: str, grids: list[Grid]) -> Batch | None:
    """Every sheet of a workbook that has a header; of a text's readings, the one that fits best."""
    found = [header for grid in grids if (header := headers.find(system, grid))]
    if not found:
        return None
    best, named = max(found, key=lambda header: header.score), sum(bool(grid.sheet) for grid in grids) > 1
    where, other = best.grid.where(best.place, named), max(KNOWN, key=lambda name: score(name, best.titles))
    if score(other, best.titles) > best.score + 2:
        raise Refused(f"{where}: these are the columns of the {other} system; import it at a {other} table.")
    used = [header for header in found if header.score > 1 and header.grid.sheet] or [best]
    lists = [header for header in used if _is_price_list(system, header)]
    if len(lists) == len(used):
        lists = []
    used = [header for header in used if header not in lists]
    records: list[Record] = []
    for header in used:
        records += _records(dialect(system), header, named)
        check_count(len(records))
    if not records:
        raise Refused(
            f"{where}: the roster has a header and no characters; add one in each {best.grid.unit}."
        )
    records[-1].assumed += [
        f"Sheet {h.grid.sheet} is taken as a list of things, and left out." for h in lists
    ]
    source = f"a roster{' with a character in each column' * best.grid.sideways}, from {best.grid.source}"
    if sheets := listed([header.grid.sheet for header in used]):
        source += f" ({sheets})"
    return Batch(system, source, records, PLAYER)


def _is_price_list(system: str, header: Header) -> bool:
    """A workbook often has a sheet of weapons or gear beside its characters, with a Name column too."""
    columns = columns_of(dialect(system), header.titles)
    own = [
        title
        for title, column in zip(header.titles, columns, strict=True)
        if column not in ("", *SHARED.values())
    ]
    return any(name_key(title) in OF_THINGS for title in header.titles) and all(
        name_key(title) in ("skill", "weight", "type", *OF_THINGS) for title in own
    )


def _entries(header: Header, columns: list[str]) -> Iterator[tuple[int, list[Cell], str]]:
    """Each row's place, cells and stray text. A name merged over several rows has the cells of them all."""
    titles, above = header.titles, [""] * len(header.titles)
    name = columns.index("name") if "name" in columns else 0
    entry: tuple[int, list[Cell], str] | None = None
    for place, raw in header.below:
        texts = [printable(cell).strip() for cell in raw[: len(titles)]]
        if entry and raw[name : name + 1] == [ABOVE]:
            # A column that is paired with another by its number is paired within this row.
            own = [re.sub(r"(?<= )\d+$", rf"\g<0>.{place}", column) for column in columns]
            entry[1].extend(_filled(own, titles, texts))
            continue
        if entry:
            yield entry
        above = [old if cell == ABOVE else text for cell, text, old in zip(raw, texts, above, strict=False)]
        above += [""] * (len(titles) - len(above))
        cells = [] if texts == titles else _filled(columns, titles, above)
        entry = place, cells, printable(" ".join(raw[len(titles) :])).strip()
    if entry:
        yield entry


def _filled(columns: list[str], titles: list[str], texts: list[str]) -> list[Cell]:
    return [
        (column, title, text)
        for column, title, text in zip(columns, titles, texts, strict=False)
        if text and (text.lower() not in NOTHING or column.startswith(("name", "type")))
    ]


def _records(rules: Dialect, header: Header, named: bool) -> list[Record]:
    grid, unit = header.grid, header.grid.unit
    if any(header.titles[MOST_COLUMNS:]):
        raise Refused(
            f"{grid.where(header.place, named)}: a roster can have {MOST_COLUMNS} columns; remove some."
        )
    records: list[Record] = []
    remarks = []
    for count, (place, cells, stray) in enumerate(_entries(header, columns_of(rules, header.titles))):
        written = [(column, cell) for column, _, cell in cells if cell.strip("-: ").lower() not in UNFILLED]
        if not written:
            continue
        where = grid.where(place, named)
        with at(where):
            if count >= MOST_ROWS:
                raise Refused(f"a roster must end within {MOST_ROWS} rows; remove what is below it.")
            if len(cells) > MOST_COLUMNS:
                raise Refused(f"a character can have {MOST_COLUMNS} cells; remove some.")
            if _is_remark(written):
                remarks.append(
                    f"{where} is taken as a title or a remark, and left out: {brief(written[0][1])}."
                )
                continue
            record = _record(rules, cells, unit)
        record.where = where
        if stray:
            record.source += f"\n{stray}"
            said = "this row has more cells than the header; put a list in double quotes."
            record.faults = {"stray": said} | record.faults
        if len(written) == 1 and len(header.titles) > 1:
            record.assumed.append(f"{where} has only a name; if that is a title, leave it out.")
        records.append(record)
        check_count(len(records))
    if len(remarks) > MOST_REMARKS:
        remarks[MOST_REMARKS:] = [f"{len(remarks) - MOST_REMARKS} more are left out."]
    if records:
        records[-1].assumed += remarks
    return records


def _is_remark(written: list[tuple[str, str]]) -> bool:
    """A section's title, a total, a footnote, or a row with nothing in the columns that matter."""
    column, text = written[0]
    if not any(column for column, _ in written) or re.fullmatch(r"(?i)(grand |sub)?totals?:?", text):
        return True
    if len(written) > 1 or SPREADSHEET_ERROR.fullmatch(text):
        return False
    wordy = len(text.split()) > 6 or re.search(r"^[#*]|:( |$)|(?i:^(last )?updated\b)", text)
    section = column in ("name", "kind", "player") and SECTION.search(text[:100])
    return bool(section or (wordy and column == "name"))


def _record(rules: Dialect, cells: list[Cell], unit: str) -> Record:
    """A cell that cannot be read becomes a fault, so that the other characters can still be looked over."""
    shared: dict[str, str] = {}
    own, rest, faults = [], [], {}
    for column, title, text in cells:
        if column == "kind" and name_key(title) == "type" and name_key(text) not in rules.kinds:
            column = ""
        if column and SPREADSHEET_ERROR.fullmatch(text):
            faults[column] = f"{title} holds the error {text}; mend that cell."
        elif column in SHARED.values() and column not in shared:
            shared[column] = text
        elif column and column not in SHARED.values():
            own.append((column, title, text))
        else:
            rest.append(("", title, text))
    if "name" not in shared:
        said = f"this {unit} has {brief(cells[0][2])} and no name; fill in the name, or clear the {unit}."
        faults.setdefault("name", said)
    record = _from_row(rules, own + rest, faults)
    for field, text in shared.items():
        setattr(record, field, text)
    record.faults = faults | record.faults
    _write_source(record, cells)
    return record


def _from_row(rules: Dialect, cells: list[Cell], faults: dict[str, str]) -> Record:
    """Without the cells that are refused."""
    with suppress(Refused):
        return rules.from_row(cells)
    good = []
    for cell in cells:
        if refusal := objection(rules.from_row, [cell]):
            faults.setdefault(cell[0] or cell[1], refusal)
        else:
            good.append(cell)
    return rules.from_row(good)  # Cells that disagree with each other still stop the whole file.


def _write_source(record: Record, cells: list[Cell]) -> None:
    """Write the row out as the record's source. What has no place, unless it is private, is a leftover."""
    lines = [labelled(title, text) for _, title, text in cells]
    private = {labelled(title, text) for _, title, text in cells if is_private(title)}
    unread = [leftover.text for leftover in record.leftovers] + [t for t in record.rest if t not in private]
    record.rest, record.source = [text for text in record.rest if text in private], "\n".join(lines)
    starts = dict(zip(lines, accumulate((len(line) + 1 for line in lines), initial=0), strict=False))
    found = []
    for text in unread:
        # One thing out of a cell's list has been given a label of its own.
        part = text if text in starts or text in record.source else text.partition(": ")[2]
        start = starts[part] if part in starts else record.source.find(part)
        found.append(Leftover(text, start, start + len(part)) if start >= 0 else Leftover(text, 0, 0))
    record.leftovers = sorted(found, key=lambda leftover: leftover.start)
