"""Building offers from the commands' declarations."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from msgspec.structs import astuple

from holodice.engine.commands.actions import ALL
from holodice.engine.commands.base import Command, Param, stamp_key
from holodice.engine.language.permissions import permit, permit_characters
from holodice.engine.language.words import always_quote, quote, read_picture, write_flag
from holodice.engine.state.characters import Character
from holodice.engine.state.game import S
from holodice.engine.state.seats import Viewer
from holodice.engine.views.shapes import Choice, Field, FieldType, Offer, Style, compose
from holodice.refusal import Refused

MOST_DECLARED_FIELDS = 2000


def offer(
    viewer: Viewer[S],
    label: str,
    command: Command[S],
    ask: Sequence[Field] = (),
    hint: str = "",
    style: Style = "",
    confirm: str = "",
) -> Offer:
    """The command's values for the fields that are asked for are only samples, and are not sent.

    Fields that the seat may not give are left out.
    """
    params, asked = command.params(), {field.name for field in ask}
    fields = (
        list(ask) if viewer.gm else [f for f in ask if f.name not in params or params[f.name].open_to(viewer)]
    )
    stamp = None
    if viewer.stamps is not None and command.stamped:
        # Until the user has said who it is about, there is no knowing whose stamp applies.
        named = command.character_params()
        if not (named and named[0].positional and named[0].name in asked):
            stamp = viewer.stamps.get(stamp_key(command.subject(), viewer.gm), 0)
    return Offer(
        label, line_of(viewer, command, asked), fields, hint, style, command.shows, stamp, "", confirm
    )


def allowed(viewer: Viewer[S], command: Command[S]) -> bool:
    """Would the referee take this command from this seat?"""
    try:
        permit(viewer, type(command))
        for param in command.character_params():
            if isinstance(named := getattr(command, param.field), (Character, list)):
                permit_characters(viewer, type(command), param, named)
        command.check(viewer)
    except Refused:
        return False
    return True


def offered(
    viewer: Viewer[S],
    label: str,
    command: Command[S],
    ask: Sequence[Field] = (),
    hint: str = "",
    style: Style = "",
    confirm: str = "",
) -> list[Offer]:
    """The offer, if the command itself has nothing against it."""
    return [offer(viewer, label, command, ask, hint, style, confirm)] if allowed(viewer, command) else []


def line_of(viewer: Viewer[S], command: Command[S], leaving_out: Collection[str] = ()) -> str:
    """The line that would be read as this command."""
    placed: list[Character | str] = []
    pairs: list[tuple[str, str]] = []
    in_place = True
    for param, value in zip(command.params().values(), astuple(command), strict=True):
        if not param.positional and (value is param.default or value == []):
            continue
        if param.name in leaving_out or value is None or value == "":
            in_place = in_place and not param.positional
        elif param.arg.several and param.positional:
            if len(value) == 1:
                placed.append(value[0])
            elif value == (param.known(viewer, {}) or {}).get(ALL):
                placed.append(ALL)
            elif any("," in character.name for character in value):
                pairs += [(param.name, character.name) for character in value]
                in_place = False
            else:
                placed.append(",".join(character.name for character in value))
        elif isinstance(value, dict):
            pairs += value.items()
        elif param.positional and in_place and not param.many:
            placed.append(value if isinstance(value, Character) else _text(param, value))
        elif value != param.default:
            values = value if isinstance(value, list) else [value]
            pairs += [(param.name, _text(param, each)) for each in values]
    line = command.verb()
    for at, each in enumerate(placed, 1):
        line += " " + _word(viewer, each, at == len(placed))
    return compose(line, pairs) if pairs else line


def _text(param: Param, value: Character | str | int) -> str:
    if isinstance(value, bool):
        return write_flag(value)
    if isinstance(value, int):
        return param.arg.write(value)
    return value.name if isinstance(value, Character) else str(value)


def _word(viewer: Viewer, value: Character | str, is_last: bool) -> str:
    """A name that could run on into the next word is quoted (B2)."""
    if isinstance(value, str):
        return quote(value)
    return quote(value.name) if is_last or not viewer.starts_another(value) else always_quote(value.name)


def field(
    command: type[Command[S]],
    name: str,
    label: str = "",
    choices: Iterable[Choice | str] = (),
    default: str | int = "",
    extra: bool = False,
    required: bool = False,
    needs: Sequence[str] = (),
) -> Field:
    if not (choices or needs):
        return _declared_field(command, name, label, default, extra, required)
    listed = [choice if isinstance(choice, Choice) else Choice(choice) for choice in choices]
    return _field(command.params()[name], label, default, extra, required, listed, list(needs))


@lru_cache(MOST_DECLARED_FIELDS)
def _declared_field(
    command: type[Command], name: str, label: str, default: str | int, extra: bool, required: bool
) -> Field:
    """Most fields are the same on every screen."""
    return _field(command.params()[name], label, default, extra, required, [], [])


def _field(
    param: Param,
    label: str,
    default: str | int,
    extra: bool,
    required: bool,
    choices: list[Choice],
    needs: list[str],
) -> Field:
    arg, required, default = param.arg, required or param.required, str(default)
    if not choices and isinstance(arg.choices, tuple):
        choices = list(map(Choice, arg.choices))
    kind: FieldType = "text"
    if arg.read is read_picture:
        kind = "picture"
    elif choices and not arg.free:
        kind = "many" if arg.several or (param.many and not required) else "choice"
        if required and not default and kind == "choice":
            default = choices[0].value
    elif param.kind in ("number", "flag"):
        kind = param.kind
    hint = arg.help if arg.help.count(" ") > 4 else ""  # A few words of help would only repeat the label.
    return Field(
        param.name, label or param.name.capitalize(), kind, choices, default, required, hint, extra, needs
    )
