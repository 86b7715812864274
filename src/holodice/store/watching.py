"""Telling front ends that a table has changed, whichever process changed it."""

import logging
import threading
from collections.abc import Callable

from holodice.store.database import Database
from holodice.store.failures import Unavailable

RETRY = 0.25

log = logging.getLogger(__name__)


class Watcher:
    """One thread, started by the first watch, compares the tables' revisions whenever it is woken."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._callbacks: dict[object, Callable[[str], None]] = {}
        self._known: dict[str, int] = {}
        self._own: dict[str, int] = {}  # Revisions that this process has announced already.
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def watch(self, callback: Callable[[str], None]) -> Callable[[], None]:
        key = object()
        with self._lock:
            if not self._thread:
                self._known = self._revisions()
                self._thread = threading.Thread(target=self._follow, name="holodice-watcher", daemon=True)
                self._thread.start()
            self._callbacks[key] = callback

        def stop() -> None:
            self._callbacks.pop(key, None)

        return stop

    def expect(self, name: str, revision: int) -> None:
        """This process is about to commit that revision, and will announce it itself."""
        if self._thread:
            self._own[name] = revision

    def forget(self, name: str) -> None:
        """The commit failed, or may have."""
        self._own.pop(name, None)

    def announce(self, name: str) -> None:
        for callback in list(self._callbacks.values()):
            try:
                callback(name)
            except Exception:  # The change is saved, so a listener's fault must not look like its failure.
                log.exception("A watcher of table %r failed", name)

    def close(self) -> None:
        self._stop.set()
        self._callbacks.clear()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()

    def _revisions(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT name, revision FROM holodice_tables"))

    def _follow(self) -> None:
        while not self._stop.is_set():
            try:
                for _ in self._db.wait_for_changes(self._stop):
                    self._catch_up()
            except Unavailable:
                self._stop.wait(RETRY)

    def _catch_up(self) -> None:
        own = [*self._own]  # On SQLite its own commits do not wake it, so it may never have read these.
        before, self._known = self._known, self._revisions()
        for name in {*before, *own} - self._known.keys():
            self.forget(name)
            self.announce(name)
        for name, revision in self._known.items() - before.items():
            if revision != self._own.get(name):
                self.announce(name)
