"""A whole table as one JSON file, and reading one back without trusting it."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from holodice import systems
from holodice.engine.journal import Entry, Head, Journal, Moment
from holodice.refusal import Refused
from holodice.store.audit import audit

FORMAT = 1
LARGEST = 256 * 2**20
BATCH = 500
EFFORT = 100  # Items that the audit may copy for each character of the file. Real tables need far fewer.


class _Label(Struct):
    """What every format, past or future, starts with."""

    holodice: Literal["table"]
    format: Annotated[int, Meta(ge=1)]
    system: str


class _File(_Label):
    name: str
    head: Head
    state: dict[str, Any]
    journal: list[Entry]


class Archive(NamedTuple):
    name: str
    now: Moment
    entries: list[Entry]


def write(name: str, journal: Journal, now: Moment) -> Iterator[bytes]:
    """Entries never change, so they are read in batches and play can go on meanwhile."""
    top = {"holodice": "table", "format": FORMAT, "name": name, "system": now.system.name}
    yield f'{json.dumps(top)[:-1]},\n"head": {_json(now.head)},\n'.encode()
    yield f'"state": {_json(now.plain)},\n"journal": ['.encode()
    for done in range(0, now.head.number, BATCH):
        count = min(BATCH, now.head.number - done)
        batch = journal.page(done + count + 1, count, public=False)
        yield (",\n" if done else "\n").encode() + ",\n".join(map(_json, batch)).encode()
    yield b"\n]}\n"


def _json(value: Any) -> str:
    # ASCII, so that a shell which re-encodes a redirect cannot spoil a name.
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"))


def read(file: BinaryIO) -> Archive:
    text = _text(file)
    try:
        label = msgspec.json.decode(text, type=_Label)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _unreadable() from error
    if label.format > FORMAT:
        raise Refused("That export is from a newer Holodice; upgrade Holodice, then restore it.")
    system = systems.load(label.system)
    try:
        found = msgspec.json.decode(text, type=_File)
        now = Moment(system, found.head, found.state)
        audit(now, found.journal, effort=EFFORT * len(text))
    except Exception as error:  # The audit runs a system's own code on a stranger's data.
        raise Refused(
            f"That export is damaged or edited ({str(error)[:120]}); export it again, or use another copy."
        ) from error
    return Archive(found.name, now, found.journal)


def _text(file: BinaryIO) -> str:
    data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise Refused(f"An export can be at most {LARGEST >> 20} MB; move a larger table with its database.")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError as error:
        raise _unreadable() from error


def _unreadable() -> Refused:
    return Refused(
        "That file is not a table's export, or is cut short; use a whole file from holodice export."
    )
