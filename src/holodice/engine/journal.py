"""A table's past and present: the current state, and an append-only journal of changes and their story."""

import threading
from collections.abc import Callable
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from holodice.engine.changes import Change
from holodice.engine.seats import Seat
from holodice.engine.story import Line
from holodice.engine.system import System


class Entry(Struct, omit_defaults=True):
    number: int  # From 1, without gaps.
    at: float
    by: str
    command: str
    changes: list[Change] = []
    lines: list[Line] = []
    seen: int = 0  # Its number among the entries that players can see; 0 if it is secret.
    public: list[Line] | None = None  # None if players get the GM's wording.
    touched: list[str] = []  # The subjects whose buttons it makes stale.
    joined: list[int] = []  # New characters that belong to the seat that gave the command.
    origin: int = 0  # For an undo or a redo, the command's own entry...
    origin_seen: int = 0  # ...and its `seen`.
    is_undo: bool = False
    undo: int = 0  # After this entry: the entry that an undo would reverse...
    redo: int = 0  # ...and the entry that a redo would.

    @property
    def public_lines(self) -> list[Line]:
        return self.lines if self.public is None else self.public


class Head(Struct):
    """The counters that undo must not rewind."""

    number: int = 0
    seen: int = 0
    undo: int = 0
    redo: int = 0
    serials: dict[str, int] = {}
    stamps: dict[str, int] = {}


class Moment:
    """The table after some entry. It is never changed: a command makes the next one."""

    def __init__(self, system: System[Any], head: Head, plain: dict[str, Any], state: Any = None) -> None:
        self.system = system
        self.head = head
        self.plain = plain  # The state as JSON's own types.
        self.state = self.copy() if state is None else state

    @classmethod
    def first(cls, system: System[Any]) -> "Moment":
        return cls(system, Head(), flatten(system.state()))

    def copy(self) -> Any:
        """A working copy of the state."""
        return msgspec.convert(self.plain, self.system.state, str_keys=True)


def flatten(state: Any) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.to_builtins(state, str_keys=True)
    return plain


Step = tuple[Moment, Entry]
Move = Callable[[Moment], Step | None]


class Journal(Protocol):
    """Where a table is kept."""

    def now(self) -> Moment: ...

    def write(self, move: Move, seat: Seat, request: str | None) -> Entry | None:
        """Make the move on the latest moment, with other writers shut out, and keep the step it returns.

        A request that this seat has made before is not made again: it gets the entry that it got then.
        """

    def entry(self, number: int) -> Entry: ...

    def page(self, before: int | None, limit: int, public: bool) -> list[Entry]:
        """The last entries below `before`, oldest first. If public, go by `seen` and leave out secrets."""

    def undone(self, first: int, last: int) -> set[int]:
        """The entries in this range of numbers that stand undone."""


class Memory:
    """A journal that lasts as long as the program."""

    def __init__(self, system: System[Any]) -> None:
        self._now = Moment.first(system)
        self._entries: list[Entry] = []
        self._public: list[Entry] = []
        self._undone: set[int] = set()
        self._requests: dict[tuple[str, str], Entry] = {}
        self._lock = threading.Lock()

    def now(self) -> Moment:
        return self._now

    def write(self, move: Move, seat: Seat, request: str | None) -> Entry | None:
        with self._lock:
            if request and (seat.name, request) in self._requests:
                return self._requests[seat.name, request]
            if not (step := move(self._now)):
                return None
            self._now, entry = step
            self._entries.append(entry)
            if entry.seen:
                self._public.append(entry)
            if entry.origin:
                self._undone ^= {entry.origin}
            if request:
                self._requests[seat.name, request] = entry
            return entry

    def entry(self, number: int) -> Entry:
        return self._entries[number - 1]

    def page(self, before: int | None, limit: int, public: bool) -> list[Entry]:
        entries = self._public if public else self._entries
        end = len(entries) if before is None else max(min(before - 1, len(entries)), 0)
        return entries[max(end - limit, 0) : end]

    def undone(self, first: int, last: int) -> set[int]:
        return self._undone.intersection(range(first, last + 1))
