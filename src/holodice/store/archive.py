"""A whole table as one JSON file, and reading one back without trusting it."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import msgspec
from msgspec import Struct

from holodice import systems
from holodice.engine.journal import Entry, Head, Journal, Moment
from holodice.refusal import Refused

FORMAT = 1
LARGEST = 256 * 2**20
BATCH = 500


class _File(Struct):
    name: str
    system: str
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
    yield f'{json.dumps(top)[:-1]},\n"head": {_json(now.head)},\n"state": {_json(now.plain)},\n"journal": ['.encode()
    for done in range(0, now.head.number, BATCH):
        count = min(BATCH, now.head.number - done)
        batch = journal.page(done + count + 1, count, public=False)
        yield (",\n" if done else "\n").encode() + ",\n".join(map(_json, batch)).encode()
    yield b"\n]}\n"


def _json(value: Any) -> str:
    # ASCII, so that a shell which re-encodes a redirect cannot spoil a name.
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"))


def read(file: BinaryIO) -> Archive:
    data = file.read(LARGEST + 1)
    try:
        found = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=_File)
        now = Moment(systems.load(found.system), found.head, found.state)
    except (ValueError, msgspec.DecodeError) as error:
        raise Refused("That is not a table's export; choose a file made by holodice export.") from error
    return Archive(found.name, now, found.journal)
