"""Spreadsheets as rows of text: CSV and its relatives, and Excel workbooks."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from holodice.engine.words import printable
from holodice.exchange.records import LARGEST_FILE, LARGEST_UNPACKED, MOST_COLUMNS, MOST_ROWS
from holodice.refusal import Refused

Row = tuple[str, list[str]]  # Where it is, and its cells.

SEPARATORS = {",": "CSV", ";": "CSV", "\t": "tab-separated text", "|": "a text table"}
MOST_SHEETS = 50


class Grid(NamedTuple):
    source: str
    rows: Iterator[Row]
    sheet: str = ""


def delimited(text: str) -> list[Grid]:
    """One reading for each separator. The header shows which is right."""
    return [Grid(source, _lines(text, mark)) for mark, source in SEPARATORS.items() if mark in text] or [
        Grid("CSV", _lines(text, ","))
    ]


def _lines(text: str, separator: str) -> Iterator[Row]:
    # Spaces around a quoted cell are common in files typed by hand.
    text = re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    plain = separator == "|" and '|"' not in text
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL,
    )
    line = 1
    try:
        for cells in reader:
            yield f"Line {line}", cells
            line = reader.line_num + 1
    except csv.Error:
        raise Refused(
            f"Line {line}: a cell's double quotes do not pair up, or it is far too long; mend that cell."
        ) from None


def workbook(data: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise Refused(
                    f"That workbook unpacks to over {LARGEST_UNPACKED // 10**6} MB; save the roster as CSV."
                )
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            if len(book.worksheets) > MOST_SHEETS:
                raise Refused(f"That workbook has over {MOST_SHEETS} sheets; save the roster as CSV.")
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refused:
        raise
    except Exception:  # openpyxl passes on whatever zip, XML or type error a damaged file causes.
        raise _unreadable() from None
    return [Grid("an Excel workbook", _cells(sheet, len(shown) > 1), sheet.title) for sheet in shown]


def _unreadable() -> Refused:
    return Refused("That is not an Excel workbook, or it is damaged; save the roster again as .xlsx or CSV.")


def _cells(sheet: Any, named: bool) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record the wrong size.
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    size = 0
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                some = [
                    (number, [_text(value) for value in values[: MOST_COLUMNS + 1]])
                    for number, values in islice(rows, MOST_ROWS // 100)
                ]
        except Exception:
            raise _unreadable() from None
        if not some:
            return
        for number, cells in some:
            # Cells share their text, so a small workbook can stand for a huge one.
            if (size := size + sum(map(len, cells))) > LARGEST_FILE:
                raise Refused(f"That sheet holds over {LARGEST_FILE // 10**6} MB of text; split it.")
            yield f"Sheet {printable(sheet.title)}, row {number}" if named else f"Row {number}", cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
