"""The difference between two states. Undo applies it backwards, so no rule needs an inverse."""

from typing import Any

from msgspec import Struct


class Change(Struct, array_like=True):
    """A new value at a path or, with `at`, a new run of items in the list or dict there."""

    path: list[str | int]
    old: Any
    new: Any
    at: int | None = None


def between(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> list[Change]:
    if old == new:
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        return _in_dict(old, new, path)
    if not (isinstance(old, list) and isinstance(new, list)):
        return [Change(list(path), old, new)]
    if len(old) == len(new):
        return [c for at, pair in enumerate(zip(old, new, strict=True)) for c in between(*pair, (*path, at))]
    start, gone, come = _middle(old, new)
    return [Change(list(path), gone, come, start)]


def _in_dict(old: dict[str, Any], new: dict[str, Any], path: tuple[str | int, ...]) -> list[Change]:
    start, gone, come = _middle(list(old), list(new))
    moved = set(gone)
    changes = [
        change
        for key, value in old.items()
        if key not in moved and value != new[key]
        for change in between(value, new[key], (*path, key))
    ]
    if gone or come:
        changes.append(Change(list(path), {k: old[k] for k in gone}, {k: new[k] for k in come}, start))
    return changes


def _middle(old: list[Any], new: list[Any]) -> tuple[int, list[Any], list[Any]]:
    """Where two lists part, and what each holds until they meet again."""
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    end = next((at for at in range(shortest - start) if old[-1 - at] != new[-1 - at]), shortest - start)
    return start, old[start : len(old) - end], new[start : len(new) - end]


def reverse(changes: list[Change]) -> list[Change]:
    return [Change(change.path, change.new, change.old, change.at) for change in reversed(changes)]


def apply(tree: Any, changes: list[Change]) -> Any:
    """A changed copy, which shares whatever stayed the same."""
    for change in changes:
        tree = _apply(tree, change, 0)
    return tree


def _apply(tree: Any, change: Change, depth: int) -> Any:
    if depth < len(change.path):
        key = change.path[depth]
        copy = tree.copy()
        copy[key] = _apply(tree[key], change, depth + 1)
        return copy
    if change.at is None:
        return change.new
    end = change.at + len(change.old)
    if isinstance(tree, list):
        return tree[: change.at] + change.new + tree[end:]
    items = list(tree.items())
    return dict([*items[: change.at], *change.new.items(), *items[end:]])
