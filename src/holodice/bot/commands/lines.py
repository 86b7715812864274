"""From a slash command's options to a command line, and what to suggest for them."""

from collections.abc import Mapping

from holodice.bot.drawing.forms import split_list
from holodice.engine.commands.base import Command
from holodice.engine.language import completion
from holodice.engine.language.names import plain
from holodice.engine.language.parsing import command_for
from holodice.engine.language.words import quote, write_flag
from holodice.engine.state.characters import Character
from holodice.engine.state.seats import Viewer
from holodice.engine.views.shapes import compose
from holodice.refusal import Refused


def declared(viewer: Viewer, verb: str) -> type[Command]:
    if verb not in viewer.system.commands:
        raise Refused(
            f"This table plays {viewer.system.title}, which has no {verb}; /help lists its commands."
        )
    return command_for(viewer, verb)


def command_line(viewer: Viewer, verb: str, given: Mapping[str, object]) -> str:
    command = declared(viewer, verb)
    params = command.params()
    if stray := next((name for name in given if name not in params), None):
        raise Refused(
            f"This table plays {viewer.system.title}, where /{verb} has no {stray}; "
            f"leave it out, and use {command.usage(viewer)}"
        )
    answers = _answers(viewer, command, given)
    if any(param.kind == "fields" for param in params.values()):
        return _with_fields(command, answers)
    values = {name: [text] for name, text in answers.items()}
    for name in (name for name in answers if params[name].many):
        values[name] = split_list(answers[name], completion.suggestions(viewer, command, name, answers))
    return compose(verb, [(name, value) for name in values for value in values[name]])


def _with_fields(command: type[Command], answers: Mapping[str, str]) -> str:
    """FIELD=VALUE is passed on as typed. It goes before any other pair, whose value would run on into it."""
    given = [(param, answers[name]) for name, param in command.params().items() if name in answers]
    words = [quote(text) for param, text in given if param.positional]
    words += [text for param, text in given if param.kind == "fields"]
    pairs = [(param.name, text) for param, text in given if not param.positional and param.kind != "fields"]
    return compose(" ".join([command.verb(), *words]), pairs)


def own_characters(viewer: Viewer) -> list[Character]:
    """Whom a command with no name could mean. An NPC that a player has been handed must be named."""
    return [character for character in viewer.own() if character.is_player]


def _answers(viewer: Viewer, command: type[Command], given: Mapping[str, object]) -> dict[str, str]:
    """What was given, as text. A player with one character need not name them."""
    answers = {k: write_flag(v) if isinstance(v, bool) else str(v) for k, v in given.items() if v is not None}
    own = [] if viewer.gm else own_characters(viewer)
    for param in command.params().values():
        if param.arg.own and param.required and len(own) == 1 and not answers.get(param.name):
            answers[param.name] = own[0].name
    return answers


def opening(viewer: Viewer, verb: str, details: str) -> str:
    """What goes before the details that were typed: the verb, and a player's only character."""
    command = declared(viewer, verb.strip("/ ").lower())
    first = next((param for param in command.params().values() if param.positional), None)
    name = _answers(viewer, command, {}).get(first.name) if first else None
    typed = plain(details.replace('"', ""))
    # A name alone is the target, if the command needs one.
    typed += " " * (sum(param.required for param in command.params().values()) == 1)
    if name and not any(typed.startswith(f"{plain(own.name)} ") for own in viewer.own()):
        return f"{command.verb()} {quote(name)} "
    return f"{command.verb()} "


def suggest(viewer: Viewer, verb: str, name: str, typed: str, given: Mapping[str, object]) -> list[str]:
    """Whole values for one option, from what has been typed into it and into the others."""
    command = declared(viewer, verb)
    if not (param := command.params().get(name)):
        return []
    answers = _answers(viewer, command, given)
    if param.kind == "fields":
        start = _with_fields(command, {k: v for k, v in answers.items() if k != name})
        keys = completion.suggestions(viewer, command, name, answers)
        matches = [f"{key}=" for key in completion.matching(typed, keys)]
        return matches or line_suggestions(viewer, typed, f"{start} ")
    done, comma, last = typed.rpartition(",") if param.many else ("", "", typed)
    values = completion.suggestions(viewer, command, name, answers)
    return [f"{done}{comma} {value}".strip() for value in completion.matching(last.strip(), values)]


def line_suggestions(viewer: Viewer, typed: str, start: str = "") -> list[str]:
    """Ways to go on with a typed command line. What was typed comes first, so that Enter keeps it."""
    line = start + typed
    found = [(line[: each.start] + each.text)[len(start) :] for each in completion.complete(viewer, line)]
    return list(dict.fromkeys(filter(None, [typed.strip(), *found])))
