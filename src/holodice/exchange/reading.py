"""Telling what kind of file this is, by its content."""

import re
from pathlib import PureWindowsPath
from typing import Any

import msgspec

from holodice.engine.commands.cast import numbered
from holodice.engine.language.names import LONGEST_NAME, plain
from holodice.engine.language.words import brief, listed, printable
from holodice.exchange import character_file, roster, spreadsheets, workbooks
from holodice.exchange.dialect import KNOWN, dialect
from holodice.exchange.records import LARGEST_FILE, MOST_LINES, UNNAMED, Batch, check_count
from holodice.refusal import Refused
from holodice.text import ALPHABETS, Decoded, decode, unfenced

OTHER_FILES = {
    b"%PDF": "This is a PDF; copy the text out of it, and paste that.",
    b"{\\rtf": "This is a rich text file; copy the text out of it, and paste that.",
    b"\x89PNG": "This is a picture; paste the character as text.",
    b"\xff\xd8\xff": "This is a picture; paste the character as text.",
}


def read(system: str, data: bytes | str, filename: str = "", encoding: str = "") -> Batch:
    """The characters in a file or a paste.

    `filename` only names a character that has no name. `encoding` overrules the guess at a Windows alphabet.
    """
    rules = dialect(system)
    if len(data) > LARGEST_FILE:
        raise Refused(f"That is over {LARGEST_FILE // 10**6} MB, the most that can be imported; split it.")
    if isinstance(data, bytes) and data.startswith(workbooks.MARKS):
        batch, encoding = roster.read(system, workbooks.read(data)), ""
    else:
        text, encoding = Decoded(data) if isinstance(data, str) else _decode(data, encoding)
        batch = _from_text(system, _tidy(text))
    if not batch:
        raise Refused(f"No character was found in that; this table reads {rules.reads}.")
    check_count(len(batch.records))
    batch.encoding = encoding
    _name_unnamed(batch, printable(PureWindowsPath(filename).stem)[: LONGEST_NAME - 5].strip("- "))
    return batch


def _decode(data: bytes, encoding: str) -> Decoded:
    if encoding and encoding not in ALPHABETS:
        raise Refused(f"Text cannot be read as {brief(encoding)}; choose {listed(list(ALPHABETS), 'or')}.")
    for mark, refusal in OTHER_FILES.items():
        if data.startswith(mark):
            raise Refused(refusal)
    if (text := decode(data, encoding)) is None:
        raise Refused("That file is not text that can be read; save it as UTF-8 text, CSV or .xlsx.")
    return text


def _tidy(text: str) -> str:
    text = printable(re.sub("\r\n?|[\v\f]", "\n", re.sub(r"\x1b\[[0-9;]*+m", "", text)))
    text = unfenced(text)
    if not text.strip():
        raise Refused("That is empty; choose a file with a character in it, or paste one.")
    if text.count("\n") > MOST_LINES:
        raise Refused(f"That has over {MOST_LINES} lines, the most that can be imported; split it.")
    return text


def _from_text(system: str, text: str) -> Batch | None:
    if character_file.is_one(text):
        return character_file.read(system, text)
    document = _json(text) if re.match(r'\s*+(\[\s*+)?\{\s*+["}]', text) else None
    if isinstance(document, dict) and document.get("holodice") == "table":
        raise Refused("That is a whole table's export; restore it instead, which makes a table of it.")
    if document is None and (batch := roster.read(system, spreadsheets.delimited(text))):
        return batch
    for name in sorted(KNOWN, key=lambda name: name != system):
        if batch := dialect(name).from_text(text) if document is None else dialect(name).from_json(document):
            if name != system:
                raise Refused(f"That is written for the {name} system; import it at a {name} table.")
            return batch
    return None


def _json(text: str) -> Any:
    """One document or, as in a compendium, one on each line."""
    try:
        if re.match(r"\s*+\{[^\n]*\}\s*\n\{", text):
            return msgspec.json.Decoder().decode_lines(text)
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"byte (\d+)", str(error))
        line = text.rstrip().encode()[: int(byte[1]) if byte else None].count(b"\n") + 1
        raise Refused(f"Line {line}: this JSON is broken or cut short; export the file again.") from None


def _name_unnamed(batch: Batch, stem: str) -> None:
    nameless = [record for record in batch.records if not record.name and "name" not in record.faults]
    name, taken = stem or "Unnamed", {plain(record.name) for record in batch.records}
    names = [name] if len(batch.records) == 1 else numbered(name, len(nameless), taken)
    for record, name in zip(nameless, names, strict=False):
        record.name = name
        record.assumed.append(f"{UNNAMED}, so they are called {name}.")
