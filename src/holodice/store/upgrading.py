"""Bringing one stored table up to today's format."""

import logging

import msgspec

from holodice import systems, upgrades
from holodice.engine.journal import read_entry
from holodice.engine.language.words import brief
from holodice.store import snapshots
from holodice.store.audit import check_entries
from holodice.store.database import Database, Sql
from holodice.store.failures import failed
from holodice.store.schema import ADD_ENTRY, EntryRow, entry_row

_TABLE = f"SELECT name, system, format, {snapshots.COLUMNS} FROM {snapshots.JOINED} WHERE id = ?"
_ENTRIES = "SELECT table_id, number, seen, undone, request, body FROM holodice_entries WHERE table_id = ?"
_REMOVE = "DELETE FROM holodice_entries WHERE table_id = ? AND number = ?"

log = logging.getLogger(__name__)


def upgrade(db: Database, sql: Sql, table: int) -> None:
    """The caller has locked the table. If this refuses, it has written nothing."""
    name, system_name, format, *columns = sql.rows(_TABLE, table)[0]
    if format >= upgrades.FORMAT:
        return
    system = systems.load(system_name)
    db.allow_pauses(sql)
    kept = {each.number: each for each in map(EntryRow._make, sql.rows(_ENTRIES, table))}
    try:
        head, state = snapshots.read(columns)
        bodies = [
            kept[number].body if number in kept else b""
            for number in range(1, max(kept, default=min(head.number, 1)) + 1)
        ]
        old = upgrades.Saved(head, state, bodies)
        try:
            check_entries(head, bodies)
            new = upgrades.table(system, format, old)
        except Exception as error:
            new = upgrades.present_only(system, format, old)
            log.warning("The history of %s is damaged (%r), so undo starts from here.", name, error)
    except Exception as error:  # A damaged state can fail in any way.
        raise failed(
            f"the table {brief(name)} is damaged and cannot be upgraded", "restore it from an export"
        ) from error

    stale = [number for number, body in enumerate(new.entries, 1) if body != bodies[number - 1]]
    sql.execute_each(_REMOVE, ((table, number) for number in stale))
    sql.execute_each(ADD_ENTRY, (_row(table, new.entries[number - 1], kept.get(number)) for number in stale))
    snapshots.put(sql, table, new.head, new.state)
    sql.execute("UPDATE holodice_tables SET format = ? WHERE id = ?", upgrades.FORMAT, table)


def _row(table: int, body: bytes | msgspec.Raw, old: EntryRow | None) -> EntryRow:
    marks = (bool(old.undone), old.request) if old else (False, None)
    return entry_row(table, read_entry(body), *marks)._replace(body=bytes(body))
