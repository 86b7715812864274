"""Building offers from the commands' declarations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from holodice.engine.commands import Command, subject_of
from holodice.engine.seats import Eye
from holodice.engine.state import Character
from holodice.engine.views import Choice, Field, Offer, Style, compose
from holodice.engine.words import quote


def offer(
    eye: Eye[Any],
    label: str,
    command: type[Command],
    *args: Character | str | int,
    with_: Mapping[str, Character | str | int] | None = None,
    ask: Sequence[Field] = (),
    hint: str = "",
    style: Style = "",
) -> Offer:
    """Fields that the seat may not give are left out."""
    line = " ".join([command.verb(), *(quote(_text(arg)) for arg in args)])
    line = compose(line, [(key, _text(value)) for key, value in (with_ or {}).items()])
    params = command.params()
    fields = [field for field in ask if field.name not in params or params[field.name].open_to(eye)]
    # Until the user has said who it is about, there is no knowing whose stamp applies.
    unknown = not args and any(f.name in params and params[f.name].kind == "character" for f in fields)
    key = stamp_key(subject_of(command, args), eye.gm)
    stamp = eye.stamps.get(key, 0) if eye.stamps is not None and command.stamped and not unknown else None
    return Offer(label, line, fields, hint, style, command.shows, stamp)


def stamp_key(subject: str, gm: bool) -> str:
    """Players' stamps do not count secret commands."""
    return f"gm {subject}" if gm else subject


def field(
    command: type[Command],
    name: str,
    label: str = "",
    choices: Iterable[Choice | str] = (),
    default: str | int = "",
    extra: bool = False,
    required: bool = False,
    needs: Sequence[str] = (),
) -> Field:
    param = command.params()[name]
    if not choices and isinstance(param.arg.choices, tuple):
        choices = param.arg.choices
    listed = [choice if isinstance(choice, Choice) else Choice(choice) for choice in choices]
    # A few words of help would only repeat the label.
    hint = param.arg.help if len(param.arg.help.split()) > 5 else ""
    made = Field(name, label or name.capitalize(), "text", listed, str(default), hint=hint)
    made.extra, made.required, made.needs = extra, required or param.required, list(needs)
    if listed and not param.arg.free:
        made.type = "many" if param.many and not made.required else "choice"
        if made.required and not made.default:
            made.default = listed[0].value
    elif param.kind in ("number", "flag"):
        made.type = param.kind
    return made


def _text(value: Character | str | int) -> str:
    return value.name if isinstance(value, Character) else str(value)
