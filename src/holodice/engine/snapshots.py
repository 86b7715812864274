"""A table's state after some entry, and how the next one is made from it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from holodice.engine.changes import Change, apply, between
from holodice.engine.state.characters import Character
from holodice.engine.state.game import SHELVES, State
from holodice.engine.state.seats import GM, SPECTATOR, Answer, Given, Seat, Viewer
from holodice.engine.system import System

Plain = dict[str, Any]
_SHARED = (*SHELVES, "rules")  # These are replaced, and never changed in place.

_encode = msgspec.json.Encoder().encode


class Head(Struct):
    """The counters that undo must not rewind."""

    number: int = 0
    seen: int = 0
    undo: int = 0
    redo: int = 0
    serials: dict[str, int] = {}
    stamps: dict[str, int] = {}


class Snapshot:
    """It is never changed: a command makes the next one, which shares whatever stayed the same.

    So a command costs little more for all the prepared NPCs and absent players that it leaves alone.
    """

    def __init__(self, system: System, head: Head, plain: Plain, state: State | None = None) -> None:
        self.system = system
        self.head = head
        self.plain = plain  # The state as JSON's own types.
        self.state: State = msgspec.convert(plain, system.state, str_keys=True) if state is None else state
        # At most one set of unchanged copies, each with the data that it was made from.
        self._spares: list[dict[str, tuple[Plain, Character]]] = []
        self._texts: dict[int, bytes] = {}  # The sheets as JSON, since `==` overlooks the order of keys.
        self._compared: tuple[State, Collection[int]] | None = None  # A copy, and whom it has changed.
        self.worked_out: dict[tuple[object, ...], Any] = {}  # See `Viewer.shared`.

    @classmethod
    def first(cls, system: System) -> "Snapshot":
        return cls(system, Head(), flatten(system.state()))

    def viewer(self, seat: Seat) -> Viewer:
        return _SnapshotViewer(self, seat)

    def copy(self) -> State:
        """A working copy of the state."""
        return self._state_of(self.plain, {})

    @contextmanager
    def borrowed(self) -> Iterator[State]:
        """A working copy that must not outlive the block, since the next one reuses its absent players."""
        saved = self.plain["characters"]
        spares = self._spares.pop() if self._spares else {}
        state = self._state_of(self.plain, {k: c for k, (of, c) in spares.items() if saved.get(k) is of})
        try:
            yield state
        finally:
            compared, self._compared = self._compared, None
            absent = {id: sheet for id, sheet in state.characters.items() if sheet.away}
            for id in compared[1] if compared and compared[0] is state else self._touched(absent):
                absent.pop(id, None)
            self._spares[:] = [{(key := str(id)): (saved[key], sheet) for id, sheet in absent.items()}]

    def only_read(self, state: State) -> None:
        """The borrower is done with that copy and has changed nothing, so its sheets need no comparing."""
        self._compared = state, ()

    def changes_to(self, state: State) -> list[Change]:
        """What a command has changed in its working copy. It must change no more after this."""
        was, saved = self.state.characters, self.plain["characters"]
        kept = [name for name in SHELVES if getattr(state, name) is getattr(self.state, name)]
        touched = self._touched(state.characters)
        self._compared = state, touched
        plain = flatten(replace(state, characters=touched, **dict.fromkeys(kept, ())))
        cast = (
            saved if [*state.characters] == [*was] else {k: saved.get(k) for k in map(str, state.characters)}
        )
        plain["characters"] = cast | plain["characters"]
        return between(self.plain, plain | {name: self.plain[name] for name in kept})

    def after(self, changes: list[Change], head: Head) -> "Snapshot":
        plain = apply(self.plain, changes)
        sheets = zip(self.plain["characters"].items(), self.state.characters.values(), strict=True)
        untouched = {key: sheet for (key, saved), sheet in sheets if plain["characters"].get(key) is saved}
        following = Snapshot(self.system, head, plain, self._state_of(plain, untouched))
        following._spares = self._spares
        following._texts = self._texts.copy()
        for key in self.plain["characters"].keys() - untouched.keys():
            following._texts.pop(int(key), None)
        return following

    def _touched(self, sheets: dict[int, Character]) -> dict[int, Character]:
        """Those that are not just as this snapshot has them."""
        texts = self._texts
        for id in self.state.characters.keys() - texts.keys():
            texts[id] = _encode(self.state.characters[id])
        return {id: sheet for id, sheet in sheets.items() if _encode(sheet) != texts.get(id)}

    def _state_of(self, plain: Plain, ready: dict[str, Character]) -> State:
        """`ready` has the characters that need not be made afresh."""
        kept = {name: getattr(self.state, name) for name in _SHARED if plain[name] is self.plain[name]}
        rest = {name: value for name, value in plain.items() if name not in kept}
        if ready:
            rest["characters"] = {
                key: sheet for key, sheet in plain["characters"].items() if key not in ready
            }
        state: State = msgspec.convert(rest, self.system.state, str_keys=True)
        if ready:
            made = iter(state.characters.values())
            state.characters = {int(key): ready.get(key) or next(made) for key in plain["characters"]}
        return replace(state, **kept)


class _SnapshotViewer(Viewer):
    """The state never changes, so what one seat's screen works out serves the others'."""

    def __init__(self, now: Snapshot, seat: Seat) -> None:
        super().__init__(now.system, now.state, seat, now.head.stamps)
        self._now = now

    def shared(self, work: Callable[[Any, *Given], Answer], *given: *Given) -> Answer:
        asked, known = (work, self.gm, given), self._now.worked_out
        if asked not in known:
            # It is worked out for nobody in particular, so nothing of one player's can reach another.
            known[asked] = work(self._now.viewer(GM if self.gm else SPECTATOR), *given)
        answer: Answer = known[asked]
        return answer

    def cast(self) -> list[Any]:
        return self.shared(Viewer.cast).copy()

    def party(self) -> list[Any]:
        return self.shared(Viewer.party).copy()


def flatten(state: State) -> Plain:
    plain: Plain = msgspec.to_builtins(state, str_keys=True)
    return plain
