"""What is stored. Any change here, or to the shape of a saved state, needs a migration.

The words in braces are those that the two databases spell differently.
"""

from typing import NamedTuple

import msgspec

from holodice.engine.journal import Entry

FORMAT = "CREATE TABLE holodice_format (version INTEGER NOT NULL);"

# `revision` is drawn afresh at every change. A counter would repeat itself after a backup was put back.
# `format` is the shape of its state and entries. It falls behind the database's if it could not be upgraded.
# `room` is the bytes left for its history, if a stranger made it.
TABLES = """
CREATE TABLE holodice_tables (
    id {serial} NOT NULL PRIMARY KEY {never_reused},
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,
    system TEXT NOT NULL,
    revision BIGINT NOT NULL,
    played_at {real} NOT NULL,
    deleted_at {real},
    format INTEGER DEFAULT '1' NOT NULL,
    room BIGINT
);
CREATE INDEX ix_holodice_tables_deleted_at ON holodice_tables (deleted_at);
"""

# JSON is kept as bytes, because jsonb reorders keys and the order of characters is part of the state.
SNAPSHOTS = """
CREATE TABLE holodice_moments (
    table_id INTEGER NOT NULL PRIMARY KEY REFERENCES holodice_tables (id) ON DELETE CASCADE,
    head {bytes} NOT NULL,
    state {bytes} NOT NULL
);
"""

PARTS = """
CREATE TABLE holodice_parts (
    table_id INTEGER NOT NULL REFERENCES holodice_tables (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    body {bytes} NOT NULL,
    PRIMARY KEY (table_id, name)
);
"""

ENTRIES = """
CREATE TABLE holodice_entries (
    table_id INTEGER NOT NULL REFERENCES holodice_tables (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    undone BOOLEAN NOT NULL,
    request {bytes},
    body {bytes} NOT NULL,
    PRIMARY KEY (table_id, number)
);
CREATE INDEX holodice_entries_seen ON holodice_entries (table_id, seen);
CREATE UNIQUE INDEX holodice_entries_request ON holodice_entries (table_id, request);
"""

# Requests that left no entry: those that were refused, and those with nothing to do.
ANSWERS = """
CREATE TABLE holodice_answers (
    table_id INTEGER NOT NULL REFERENCES holodice_tables (id) ON DELETE CASCADE,
    asker TEXT NOT NULL,
    number BIGINT NOT NULL,
    request {bytes} NOT NULL,
    refusal TEXT,
    PRIMARY KEY (table_id, asker, number)
);
CREATE UNIQUE INDEX holodice_answers_request ON holodice_answers (table_id, request);
"""

# A picture's body comes last, so that SQLite lists them without reading through it.
PICTURES = """
CREATE TABLE holodice_pictures (
    table_id INTEGER NOT NULL REFERENCES holodice_tables (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    size INTEGER NOT NULL,
    player TEXT NOT NULL,
    added_at {real} NOT NULL,
    body {bytes} NOT NULL,
    PRIMARY KEY (table_id, key)
);
"""

SEATS = """
CREATE TABLE holodice_seats (
    id {serial} NOT NULL PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    table_id INTEGER NOT NULL REFERENCES holodice_tables (id) ON DELETE CASCADE,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    external TEXT
);
CREATE UNIQUE INDEX holodice_seats_external ON holodice_seats (table_id, external);
CREATE TABLE holodice_owners (
    table_id INTEGER NOT NULL REFERENCES holodice_tables (id) ON DELETE CASCADE,
    character INTEGER NOT NULL,
    seat TEXT NOT NULL REFERENCES holodice_seats (key) ON DELETE CASCADE,
    PRIMARY KEY (table_id, character)
);
CREATE INDEX ix_holodice_owners_seat ON holodice_owners (seat);
"""

# A seat's token names its seat and table, an invitation only the table, and the host's neither.
# `whence` and `site` are its latest visit through a tunnel.
TOKENS = """
CREATE TABLE holodice_tokens (
    id {serial} NOT NULL PRIMARY KEY,
    hash {bytes} NOT NULL UNIQUE,
    table_id INTEGER REFERENCES holodice_tables (id) ON DELETE CASCADE,
    seat TEXT REFERENCES holodice_seats (key) ON DELETE CASCADE,
    whence TEXT,
    site TEXT
);
CREATE INDEX ix_holodice_tokens_seat ON holodice_tokens (seat);
CREATE INDEX holodice_tokens_table ON holodice_tokens (table_id);
"""

NOTES = "CREATE TABLE holodice_notes (key TEXT NOT NULL PRIMARY KEY, value {bytes} NOT NULL);"

WHOLE = FORMAT + TABLES + NOTES + SNAPSHOTS + PARTS + ENTRIES + ANSWERS + PICTURES + SEATS + TOKENS

ADD_ENTRY = """
    INSERT INTO holodice_entries (table_id, number, seen, undone, request, body) VALUES (?, ?, ?, ?, ?, ?)
"""


class EntryRow(NamedTuple):
    table_id: int
    number: int
    seen: int
    undone: bool
    request: bytes | None
    body: bytes


def entry_row(table: int, entry: Entry, undone: bool = False, request: bytes | None = None) -> EntryRow:
    seen = -1 - entry.after if entry.private else entry.seen  # So one index finds both kinds.
    return EntryRow(table, entry.number, seen, undone, request, msgspec.json.encode(entry))
