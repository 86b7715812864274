"""The rule sets, by name. Each is loaded when a table first needs it."""

from importlib import import_module
from typing import Any

from holodice.engine.names import by_name, find
from holodice.engine.system import System

_BUILT_IN = ("stell", "d6")
_registered: dict[str, System[Any]] = {}


def register(system: System[Any]) -> None:
    """Add a rule set of your own."""
    _registered[system.name] = system


def names() -> list[str]:
    return [*_BUILT_IN, *_registered]


def load(name: str) -> System[Any]:
    name = find(name, by_name(names()), "rule system", prefix=False)
    system: System[Any] = _registered.get(name) or import_module(f"holodice.systems.{name}").SYSTEM
    return system
