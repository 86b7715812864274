"""What has been posted. It is saved around every message, so a restart neither repeats nor loses one."""

import secrets
import time

import msgspec
from msgspec import Struct

from holodice.bot.bindings import Binding
from holodice.bot.threads import Sent, Thread
from holodice.store import Store

LEASE = 60.0  # Seconds for which a process that dies in mid-post keeps the others waiting.


class Ledger(Struct):
    binding: str
    entry: int  # The journal has been taken in up to here.
    newest: int  # The id of the latest message that is known to have been sent.
    sending: bool = False  # A message may have arrived that is not recorded.
    threads: list[Thread] = []
    status: list[Sent] = []
    buried: int = 0  # Messages sent since the status.
    litter: list[int] = []  # Messages to delete.
    called: list[str] = []  # The moves that their players have been told of.
    shown: str = ""  # A digest of the moment and the seats that are fully drawn.


class Book:
    """One table's ledger, and the right to write in it. Its methods block."""

    def __init__(self, store: Store, binding: Binding) -> None:
        self.notes = store.notes
        self.binding = binding
        self._key = f"discord/ledger/{binding.table_id}"
        self._claims = f"discord/claim/{binding.table_id}/"
        self._claim = self._claims + secrets.token_hex(8)
        self._until = 0.0

    def read(self) -> Ledger:
        note = self.notes.get(self._key)
        if note and note["binding"] == self.binding.token:
            return msgspec.convert(note, Ledger)
        return Ledger(self.binding.token, self.binding.since, self.binding.after)

    def take(self) -> bool:
        """Each process writes its claim and then looks for another's, so two can never both find none."""
        self._renew()
        others = {key: until for key, until in self.notes.scan(self._claims).items() if key != self._claim}
        for key, until in others.items():
            if until > time.time():
                self.release()
                return False
            self.notes.delete(key)
        return True

    def release(self) -> None:
        self.notes.delete(self._claim)

    def write(self, ledger: Ledger) -> None:
        if time.time() > self._until - LEASE / 2:
            if not self.notes.get(self._claim):
                raise TimeoutError("another process has taken over the posting")
            self._renew()
        self.notes.put(self._key, msgspec.to_builtins(ledger))

    def _renew(self) -> None:
        self._until = time.time() + LEASE
        self.notes.put(self._claim, self._until)
