"""A command is declared once, as a struct. Parsing, help, completion, forms and slash commands read that."""

import inspect
import re
import types
import typing
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from holodice.engine.language.names import by_name
from holodice.engine.state.characters import Character
from holodice.engine.state.game import S_contra
from holodice.engine.state.rolls import Odds
from holodice.engine.state.rules import Rules
from holodice.engine.state.seats import Viewer
from holodice.engine.views.shapes import PreviewRow

if TYPE_CHECKING:
    from holodice.engine.play import Play

Given = Mapping[str, Any]  # The fields read so far.
Choices = Iterable[str] | Callable[[Viewer, Given], Iterable[str]]
Kind = Literal["character", "number", "flag", "text", "fields"]

TABLE = "table"
JOURNAL = "journal"
WHO = "who"  # The field for whom a command is about. It is typed as `name`.


class Arg(Struct, frozen=True, eq=False):
    """What a command's field means. Fields without a default are positional."""

    help: str
    choices: Choices | None = None  # A mapping gives other spellings of its values.
    rare: Collection[str] = ()  # These choices count only if typed in full, or if no other fits.
    free: bool = False  # The choices are only suggestions.
    noun: str = ""  # What to call it in a refusal, if not by its name.
    positional: bool = False
    rest: bool = False  # It takes the rest of the line as typed.
    several: bool = False  # It takes names with commas, a group's name, or all.
    own: bool = False  # A player may name only their own character.
    crewed: bool = False  # Or the vehicle that their character is aboard.
    gm: bool = False
    dice: bool = False  # The GM's, unless the table trusts players with their own dice.
    low: int = -1_000_000
    high: int = 1_000_000
    read: Callable[[str], object] | None = None
    write: Callable[[int], str] = str  # The reverse of `read`, for an offer.
    private: bool = False  # Its text never reaches the players.
    implied: Callable[[Viewer, Given], object] | None = None  # Finds it, if a line names only the other one.
    keys: str = ""  # A pattern for the KEY=VALUE fields that may follow a `rest` field.


class Param(Struct, frozen=True):
    name: str  # As typed.
    field: str
    arg: Arg
    kind: Kind
    many: bool
    required: bool
    default: object
    positional: bool

    def open_to(self, viewer: Viewer) -> bool:
        if self.arg.dice:
            return viewer.types_dice()
        return viewer.gm or not self.arg.gm

    def known(self, viewer: Viewer, given: Given) -> Mapping[str, object] | None:
        """What it can be, by name."""
        choices = self.arg.choices
        if choices is not None:
            names = choices(viewer, given) if callable(choices) else choices
            return names if isinstance(names, Mapping) else by_name(names)
        return viewer.named() if self.kind == "character" else None

    def usage(self) -> str:
        if self.kind == "fields":
            text = f"{self.arg.noun.upper()}=VALUE..."
        elif self.positional:
            text = f"{self.name.upper()}..." if self.many and not self.arg.several else self.name.upper()
        elif isinstance(self.arg.choices, tuple) and not self.arg.free and len(self.arg.choices) < 5:
            text = f"{self.name}={'|'.join(self.arg.choices)}"
        else:
            holes = {"character": "NAME", "number": "N", "flag": "yes"}
            text = f"{self.name}={holes.get(self.kind, '...')}"
        return text if self.required and not self.arg.implied else f"[{text}]"


class Command(Struct, Generic[S_contra], gc=False):
    """The class's name is the verb, and its docstring is the help.

    After its first sentence, the help may quote the table's options, as in {success}.
    """

    word: ClassVar[str] = ""  # The verb, if it is not the class's name.
    gm: ClassVar[bool] = False
    topic: ClassVar[str] = "Table"
    shows: ClassVar[str] = ""  # See Offer.
    needs_presence: ClassVar[bool] = False  # Nobody that it names may be away (T1).
    for_people: ClassVar[bool] = False  # Nobody that it names may be a vehicle.
    for_the_away: ClassVar[bool] = False  # A name that could be several means the one who is away.
    takes_the_turn: ClassVar[bool] = False  # It is what a character does with their turn.
    stamped: ClassVar[bool] = True  # False if nothing that happens can make its button stale.
    watches: ClassVar[str] = TABLE  # What its button goes stale with, if it names no character.

    def check(self, viewer: Viewer[S_contra]) -> None:
        """Refuse if this cannot be done now. The referee, the offers and the forecast all ask."""

    def run(self, play: "Play[S_contra]") -> None:
        raise NotImplementedError

    def do(self, play: "Play[S_contra]") -> None:
        self.check(play)
        self.run(play)

    def caution(self, viewer: Viewer[S_contra]) -> str:
        """Why the GM may not mean this, though it is allowed."""
        return ""

    def odds(self, play: "Play[S_contra]") -> Odds | None:
        """For a command whose chances are not those of a roll that it sets up."""
        return None

    def rows(self, play: "Play[S_contra]") -> list[PreviewRow]:
        """For a command that does several things: a dry run of each."""
        return []

    @classmethod
    def rare_fields(cls, viewer: Viewer, given: Given) -> Mapping[str, str]:
        """More keys for its KEY=VALUE fields, which give way to the usual ones and are never suggested."""
        return {}

    def public_texts(self) -> Iterator[str]:
        """What the user has written that could reach the players."""
        if getattr(self, "secret", False):
            return
        for param in self.params().values():
            if not param.arg.private:
                value = getattr(self, param.field)
                texts = value.values() if isinstance(value, dict) else [value]
                yield from (text for text in texts if isinstance(text, str))

    @classmethod
    def recognizes(cls, line: str) -> bool:
        """Is a line with no verb meant for this command?"""
        return False

    @classmethod
    @cache
    def verb(cls) -> str:
        return cls.word or cls.__name__.lower()

    @classmethod
    def help(cls, rules: Rules) -> str:
        return _docstring(cls).replace("{", "{0.").format(rules)

    @classmethod
    @cache
    def summary(cls) -> str:
        """It holds no number, since Discord shows one summary to every table."""
        return re.split(r"(?<=\.) ", _docstring(cls))[0]

    @classmethod
    @cache
    def params(cls) -> dict[str, Param]:
        return _params(cls)

    @classmethod
    @cache
    def character_params(cls) -> list[Param]:
        return [param for param in cls.params().values() if param.kind == "character"]

    @classmethod
    def usage(cls, viewer: Viewer | None = None) -> str:
        params = [p for p in cls.params().values() if viewer is None or p.open_to(viewer)]
        params.sort(key=lambda p: (not p.positional, p.kind == "fields"))
        return " ".join([cls.verb(), *(p.usage() for p in params)])

    def character(self) -> Character | None:
        """The first character that it names."""
        who = getattr(self, WHO, None)
        for value in who if isinstance(who, list) and len(who) == 1 else astuple(self):
            if isinstance(value, Character):
                return value
        return None

    def subject(self) -> str:
        """What its button goes stale with."""
        return str(character.id) if (character := self.character()) else self.watches


@cache
def _docstring(command: type) -> str:
    return " ".join((inspect.getdoc(command) or "").split())


def _params(command: type[Struct]) -> dict[str, Param]:
    params = {}
    hints = typing.get_type_hints(command, include_extras=True)
    for field in msgspec.structs.fields(command):
        assert typing.get_origin(hints[field.name]) is Annotated, f"{field.name} needs an Arg"
        hint, *_, arg = typing.get_args(hints[field.name])
        if typing.get_origin(hint) in (types.UnionType, typing.Union):
            hint = typing.get_args(hint)[0]
        many = typing.get_origin(hint) is list
        kind = _kind(typing.get_args(hint)[0] if many else hint, arg)
        name = "name" if field.name == WHO else field.name.rstrip("_")  # `for_` is typed as `for`.
        positional = kind != "fields" and (field.required or arg.positional or arg.rest)
        params[name] = Param(name, field.name, arg, kind, many, field.required, field.default, positional)
    return params


def _kind(hint: type, arg: Arg) -> Kind:
    if typing.get_origin(hint) is dict:
        return "fields"
    if arg.read:
        return "text"
    if issubclass(hint, Character):
        return "character"
    if hint is bool:
        return "flag"
    return "number" if hint is int else "text"


def stamp_key(subject: str, gm: bool) -> str:
    """Players' stamps do not count secret commands."""
    return f"gm {subject}" if gm else subject
