"""A command is declared once, as a struct. Parsing, help, completion, forms and slash commands read that."""

import inspect
import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Struct

from holodice.engine.names import by_name
from holodice.engine.seats import Eye
from holodice.engine.state import Character

if TYPE_CHECKING:
    from fractions import Fraction

    from holodice.engine.play import Play

Given = Mapping[str, Any]
Choices = Iterable[str] | Callable[[Eye[Any], Given], Iterable[str]]
Kind = Literal["character", "number", "flag", "text", "fields"]

TABLE = "table"
JOURNAL = "journal"


class Arg(Struct, frozen=True, eq=False):
    """What a command's field means. Fields without a default are positional."""

    help: str
    choices: Choices | None = None  # A mapping gives other spellings of its values.
    free: bool = False  # The choices are only suggestions.
    noun: str = ""  # What to call it in a refusal, if not by its name.
    positional: bool = False
    rest: bool = False  # It takes the rest of the line as typed.
    own: bool = False  # A player may name only their own character.
    gm: bool = False
    dice: bool = False  # The GM's, unless the table trusts players with their own dice.
    low: int = -1_000_000
    high: int = 1_000_000
    read: Callable[[str], Any] | None = None


class Param(Struct, frozen=True):
    name: str  # As typed.
    field: str
    arg: Arg
    kind: Kind
    many: bool
    required: bool

    @property
    def positional(self) -> bool:
        return self.kind != "fields" and (self.required or self.arg.positional or self.arg.rest)

    def open_to(self, eye: Eye[Any]) -> bool:
        if self.arg.dice:
            return eye.types_dice()
        return eye.gm or not self.arg.gm

    def known(self, eye: Eye[Any], given: Given) -> Mapping[str, Any] | None:
        """What it can be, by name."""
        choices = self.arg.choices
        if choices is not None:
            names = choices(eye, given) if callable(choices) else choices
            return names if isinstance(names, Mapping) else by_name(names)
        return eye.named() if self.kind == "character" else None

    def usage(self) -> str:
        if self.kind == "fields":
            text = f"{self.arg.noun.upper()}=VALUE..."
        elif self.positional:
            text = f"{self.name.upper()}..." if self.many else self.name.upper()
        elif isinstance(self.arg.choices, tuple) and not self.arg.free and len(self.arg.choices) < 5:
            text = f"{self.name}={'|'.join(self.arg.choices)}"
        else:
            holes = {"character": "NAME", "number": "N", "flag": "yes"}
            text = f"{self.name}={holes.get(self.kind, '...')}"
        return text if self.required else f"[{text}]"


class Command(Struct):
    """The class's name is the verb, and its docstring is the help."""

    gm: ClassVar[bool] = False
    topic: ClassVar[str] = "Table"
    shows: ClassVar[str] = ""  # See Offer.
    stamped: ClassVar[bool] = True  # False if nothing that happens can make its button stale.
    watches: ClassVar[str] = TABLE  # What its button goes stale with, if it names no character.

    def run(self, play: "Play[Any]") -> None:
        raise NotImplementedError

    def odds(self, play: "Play[Any]") -> "dict[str, Fraction] | None":
        """For a command whose chances are not those of a roll that it sets up."""
        return None

    @classmethod
    def verb(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def help(cls) -> str:
        return " ".join((inspect.getdoc(cls) or "").split())

    @classmethod
    def summary(cls) -> str:
        return re.split(r"(?<=\.) ", cls.help())[0]

    @classmethod
    def params(cls) -> dict[str, Param]:
        return _params(cls)

    @classmethod
    def usage(cls, eye: Eye[Any] | None = None) -> str:
        params = [p for p in cls.params().values() if eye is None or p.open_to(eye)]
        params.sort(key=lambda p: (not p.positional, p.kind == "fields"))
        return " ".join([cls.verb(), *(p.usage() for p in params)])

    def subject(self) -> str:
        return subject_of(type(self), msgspec.structs.astuple(self))


def subject_of(command: type[Command], values: Iterable[object]) -> str:
    """What a button is about: the first character that it names."""
    return next((str(v.id) for v in values if isinstance(v, Character)), command.watches)


@cache
def _params(command: type[Command]) -> dict[str, Param]:
    params = {}
    hints = typing.get_type_hints(command, include_extras=True)
    for field in msgspec.structs.fields(command):
        assert typing.get_origin(hints[field.name]) is Annotated, f"{field.name} needs an Arg"
        hint, *_, arg = typing.get_args(hints[field.name])
        if typing.get_origin(hint) in (types.UnionType, typing.Union):
            hint = typing.get_args(hint)[0]
        many = typing.get_origin(hint) is list
        kind = _kind(typing.get_args(hint)[0] if many else hint, arg)
        name = field.name.rstrip("_")  # `for_` is typed as `for`.
        params[name] = Param(name, field.name, arg, kind, many, field.required)
    return params


def _kind(hint: Any, arg: Arg) -> Kind:
    if typing.get_origin(hint) is dict:
        return "fields"
    if arg.read:
        return "text"
    if issubclass(hint, Character):
        return "character"
    if hint is bool:
        return "flag"
    return "number" if hint is int else "text"
