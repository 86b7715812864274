"""A roster: a header somewhere near the top, then one character a row."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from holodice.engine.names import bare
from holodice.engine.state import PLAYER
from holodice.engine.words import brief, printable
from holodice.exchange.dialect import KNOWN, Dialect, dialect
from holodice.exchange.grids import Grid, Row
from holodice.exchange.records import MOST_COLUMNS, MOST_ROWS, Batch, Record, at, check_count
from holodice.refusal import Refused

HEADER_WITHIN = 40
SHARED = {
    **dict.fromkeys(("name", "names", "character", "characters", "charactername", "charname"), "name"),
    **dict.fromkeys(("char", "toon", "toonname", "pc", "pcname", "npc", "npcname", "fullname"), "name"),
    **dict.fromkeys(("about", "description", "bio", "biography"), "about"),
    **dict.fromkeys(("notes", "note", "gmnotes", "gmsnotes", "comments"), "notes"),
    **dict.fromkeys(("kind", "type", "pcnpc", "charactertype"), "kind"),
}
NOTHING = {"", "-", "--", "–", "—", "n/a", "none", "(none)", "null"}
SPREADSHEET_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|ERROR!)")


def read(system: str, grids: Iterable[Grid]) -> Batch | None:
    """Every sheet of a workbook that has a header; of a text's readings, the one that fits best."""
    rules = dialect(system)
    found = [(grid, *header) for grid in grids if (header := _header(system, grid.rows))]
    if not found:
        return None
    best = max(found, key=lambda each: each[1])
    where, titles = best[2]
    if _score(other := max(KNOWN, key=lambda name: _score(name, titles)), titles) > best[1] + 2:
        raise Refused(f"{where}: these are the columns of the {other} system; import it at a {other} table.")
    records: list[Record] = []
    for grid, score, (where, titles) in found if best[0].sheet else [best]:
        if score > 1 or best[1] == 1:
            records += _records(rules, where, titles, grid.rows)
            check_count(len(records))
    if not records:
        raise Refused(f"{best[2][0]}: the roster has a header and no characters; add one on each row below.")
    return Batch(system, f"a roster, from {best[0].source}", records, PLAYER)


def _title(text: str) -> str:
    """Without a hint such as "(max 2)"."""
    return re.sub(r"\s?\((?!type\))[^()]*\)[\s:*]*$", "", " ".join(text[:100].lower().split()))


def columns_of(rules: Dialect, titles: list[str]) -> list[str]:
    titles = [_title(title) for title in titles]
    own = rules.columns(titles)
    columns = [column or SHARED.get(bare(title), "") for column, title in zip(own, titles, strict=True)]
    if columns.count("name") == 2:  # Beside a Character column, Name is the player's.
        columns = ["" if title == "name" else column for column, title in zip(columns, titles, strict=True)]
    return columns


def _header(system: str, rows: Iterator[Row]) -> tuple[int, Row] | None:
    """The header, and how many of its titles are known."""
    with suppress(Refused):  # Quotes need not pair up in a stat block.
        for place, (where, cells) in enumerate(islice(rows, HEADER_WITHIN)):
            titles = [printable(cell).strip() for cell in cells[: MOST_COLUMNS + 1]]
            if any(SHARED.get(bare(_title(title))) == "name" for title in titles):
                score = _score(system, titles)
                if score > 1 or (not place and len(titles) == 1 and titles[0].lower() == "name"):
                    return score, (where, titles)
    return None


def _score(system: str, titles: list[str]) -> int:
    return sum(map(bool, columns_of(dialect(system), titles)))


def _records(rules: Dialect, header: str, titles: list[str], rows: Iterator[Row]) -> list[Record]:
    if any(titles[MOST_COLUMNS:]):
        raise Refused(f"{header}: a roster can have {MOST_COLUMNS} columns; remove some.")
    columns = columns_of(rules, titles)
    records = []
    for count, (where, cells) in enumerate(rows):
        cells = [printable(cell).strip() for cell in cells]
        if cells == titles or not any(cell.strip("-: ") for cell in cells):
            continue
        with at(where):
            if count >= MOST_ROWS:
                raise Refused(f"a roster must end within {MOST_ROWS} rows; remove what is below it.")
            if any(cells[len(titles) :]):
                raise Refused("this row has more cells than the header; put a list in double quotes.")
            filled = [
                (column, title, cell)
                for column, title, cell in zip(columns, titles, cells, strict=False)
                if cell and (cell.lower() not in NOTHING or column.startswith(("name", "type")))
            ]
            # Unticked boxes and formulas run on below the last character.
            if any(cell.lower() not in ("false", "0") for column, _, cell in filled if column) or any(
                column == "name" for column, _, _ in filled
            ):
                records.append(_record(rules, filled))
                records[-1].where = where
        check_count(len(records))
    return records


def _record(rules: Dialect, cells: list[tuple[str, str, str]]) -> Record:
    shared: dict[str, str] = {}
    own, rest = [], []
    for column, title, text in cells:
        if column and SPREADSHEET_ERROR.fullmatch(text):
            raise Refused(f"{title} holds the error {text}; mend that cell.")
        if column == "kind" and bare(title) == "type" and bare(text) not in rules.kinds:
            column = ""
        if column in SHARED.values() and column not in shared:
            shared[column] = text
        elif column and column not in SHARED.values():
            own.append((column, title, text))
        else:
            rest.append((title, text))
    if "name" not in shared:
        raise Refused(f"this row has {brief(cells[0][2])} and no name; fill in the name, or clear the row.")
    record = rules.from_row(own + [("", title, text) for title, text in rest])
    for field, text in shared.items():
        setattr(record, field, text)
    return record


def several(text: str) -> list[str]:
    """The things listed in one cell."""
    parts = re.findall(r"(?:\([^()]*+\)|[^,;\n|•])++", text)
    return [part for part in (p.strip() for p in parts) if part.lower() not in NOTHING]


def number(text: str) -> str:
    """A whole number as a spreadsheet may dress it: 1.0, 1 000, 1.000, 340 cr."""
    found = re.fullmatch(
        r"'?[$€£₹]?\s?([+−-]?)(\d{1,3}(?:[,.'\s]\d{3})+|\d+)(?:[.,]0{1,2})?\s?(?:cr\.?|credits?|hp|[$€£])?",
        text[:40].strip().lower(),
    )
    return found[1] + re.sub(r"\D", "", found[2]) if found and len(text) < 40 else text


def set_field(record: Record, field: str, title: str, text: str) -> None:
    if record.fields.setdefault(field, text) != text:
        raise Refused(
            f"{title} is given twice, as {brief(record.fields[field])} and {brief(text)}; keep one."
        )


def keep(record: Record, title: str, text: str) -> None:
    record.rest.append(f"{title}: {text}" if title else text)
