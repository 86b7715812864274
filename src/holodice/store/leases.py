"""The right to do a job that only one process may do at a time. It lapses if its holder dies."""

import json
import secrets
import time

from holodice.store.database import Database

LEASE = 60.0  # Seconds for which a holder that has died keeps the others waiting.

_TAKE = """
    INSERT INTO holodice_notes (value, key) VALUES (?, ?)
    ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE holodice_notes.value < ?
"""
_RENEW = "UPDATE holodice_notes SET value = ? WHERE key = ? AND value = ?"
_RELEASE = "DELETE FROM holodice_notes WHERE key = ? AND value = ?"


def _value(until: float) -> bytes:
    """The time is padded, so that comparing two values as bytes compares their times."""
    return json.dumps(f"{until:020.3f} {secrets.token_hex(8)}").encode()


class Lease:
    def __init__(self, db: Database, name: str) -> None:
        self._db = db
        self._key = f"lease/{name}"
        self._held, self._until = b"", 0.0

    def take(self) -> bool:
        """False if another holder has it."""
        return self._extend(_TAKE, _value(time.time()))

    def renew(self) -> None:
        """Call this before each step of the job."""
        if time.time() > self._until - LEASE / 2 and not self._extend(_RENEW, self._held):
            raise TimeoutError("another process has taken over")

    def release(self) -> None:
        self._db.write(lambda sql: sql.execute(_RELEASE, self._key, self._held))

    def _extend(self, statement: str, compared: bytes) -> bool:
        value = _value(until := time.time() + LEASE)
        changed: bool = self._db.write(
            lambda sql: sql.execute(statement, value, self._key, compared).rowcount > 0
        )
        if changed:
            self._held, self._until = value, until
        return changed
