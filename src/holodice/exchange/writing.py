"""Sheets and blank rosters as files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import msgspec
from msgspec import Struct

from holodice.engine.language.names import find
from holodice.engine.language.words import brief, listed
from holodice.exchange import character_file
from holodice.exchange.dialect import KNOWN, dialect
from holodice.refusal import Refused
from holodice.table import Table, Who

FORMATS = {"character": "Character file", "statblock": "Stat block"}
CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class File(Struct):
    name: str  # ASCII, and safe in a header or on any disk.
    media_type: str
    data: bytes


def formats(table: Table) -> dict[str, str]:
    """The formats that this table's sheets come in, with their labels."""
    if table.system.name not in KNOWN:
        return {}
    return {format: FORMATS[format] for format in ("character", *dialect(table.system.name).printers)}


def sheet_file(table: Table, name: str, format: str, seat: Who = None) -> File:
    rules, viewer = dialect(table.system.name), table.viewer(seat)
    if format not in formats(table):
        choices = listed(list(formats(table)), "or")
        raise Refused(f"This table's sheets do not come as {brief(format)}; choose {choices}.")
    sheet = find(name, viewer.named(), "character")
    if not viewer.knows(sheet):
        raise Refused(f"Only the GM can see {sheet.name}'s numbers; ask them.")
    if not viewer.gm:
        sheet = msgspec.structs.replace(
            sheet, notes="", details=sheet.details if viewer.controls(sheet) else {}
        )
    if format == "character":
        text = character_file.write(table.system.name, sheet)
        return File(f"{_stem(sheet.name)}.toml", "application/toml; charset=utf-8", text.encode())
    text = rules.printers[format](sheet)
    return File(f"{_stem(sheet.name)}.txt", "text/plain; charset=utf-8", text.encode())


def ascii_words(name: str) -> list[str]:
    letters = normalize("NFKD", name.lower()).encode("ascii", "ignore").decode().replace("'", "")
    return re.findall("[a-z0-9]+", letters)


def _stem(name: str) -> str:
    # The suffix also keeps a character called Con from being a Windows device.
    return "-".join([*ascii_words(name), "sheet"])


def template(system: str, format: str = "csv") -> File:
    """A blank roster."""
    heading = dialect(system).heading
    if format == "csv":
        return File(f"{system}-roster.csv", CSV, spreadsheet([heading]))
    if format != "xlsx":
        raise Refused(f"A roster does not come as {brief(format)}; choose csv or xlsx.")
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    sheet.append(list(heading))
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.coordinate[:-1]].width = max(len(str(cell.value)) + 4, 16)
    book.save(data := io.BytesIO())
    return File(f"{system}-roster.xlsx", XLSX, data.getvalue())


def spreadsheet(rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """CSV with the mark that makes Excel read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_no_formula(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _no_formula(text: str) -> str:
    """No formula can start a cell, even where Excel splits cells at semicolons."""
    return re.sub(r'(^|;)(?=[ "]*+[=+@＝＋－＠-])', r"\1'", " ".join(text.split()))
