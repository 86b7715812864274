"""Which slash commands there are. Discord has one list for every channel, whichever system is played there.

It also shows each subcommand as a row of its own. So players get a few verbs and /more, and the GM's groups,
which hold every verb by its topic, are hidden from them.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import product

import discord
from msgspec import Struct, structs

from holodice.bot.drawing.forms import REPEAT
from holodice.bot.drawing.messages import size
from holodice.bot.limits import CHOICE_TEXT, COMMAND_NAME, COMMAND_SIZE, MOST_OPTIONS
from holodice.engine.commands.base import Command, Param
from holodice.engine.language.words import read_picture
from holodice.engine.system import System

EVERYDAY = ("attack", "check", "defend", "join", "roll", "say", "set", "whisper")

# Of the options that are the GM's, an everyday command keeps only these.
_OFTEN_GIVEN = ("difficulty", "mod", "rolled", "secret")
_FOR_BUTTONS = ("roll", "pass", "post")
_TYPES: dict[str, type] = {"number": int, "flag": bool}
_SENTENCE_END = re.compile(r"(?<=[.?]) ")
_AFTERTHOUGHT = re.compile(r"[:;] |, (?:such as|or|with|which|for|unless|until|except|if)\b")
# A clause that ends so is waiting for the rest: it has a joining word, an aside, or a bracket left open.
_UNFINISHED = re.compile(r"\b(?:and|or|but|as|of)(?:,[^,]*)?$|\([^)]*$|^[^`]*`[^`]*$", re.IGNORECASE)


class OptionSpec(Struct):
    name: str
    description: str
    type: type
    required: bool
    completes: bool
    everyday: bool


class CommandSpec(Struct):
    name: str
    description: str
    topic: str
    options: list[OptionSpec]


class GroupSpec(Struct):
    name: str
    description: str
    commands: list[CommandSpec]


def merged(systems: Iterable[System]) -> list[CommandSpec]:
    """One command for each verb, with the options of every system that has it."""
    systems = list(systems)
    found: dict[str, dict[str, type[Command]]] = {}
    for system in systems:
        for verb, command in system.commands.items():
            found.setdefault(verb, {})[system.name.capitalize()] = command
    return [_command(verb, commands, len(systems)) for verb, commands in found.items()]


def everyday(commands: Iterable[CommandSpec]) -> list[CommandSpec]:
    return [
        structs.replace(command, options=[option for option in command.options if option.everyday])
        for command in commands
        if command.name in EVERYDAY
    ]


def gm_groups(commands: Iterable[CommandSpec]) -> list[GroupSpec]:
    """A group for each topic. One that outgrows Discord's limits goes on in another."""
    topics: dict[str, list[GroupSpec]] = {}
    for command in commands:
        name = "-".join(["gm", *re.findall("[a-z0-9]+", command.topic.lower())])[: COMMAND_NAME - 4]
        groups = topics.setdefault(name, [])
        if not (groups and _has_room(groups[-1], command)):
            number = f"-{len(groups) + 1}" if groups else ""
            groups.append(GroupSpec(name + number, f"For the GM: {command.topic[:COMMAND_NAME]}.", []))
        groups[-1].commands.append(command)
    return [group for groups in topics.values() for group in groups]


def _has_room(group: GroupSpec, command: CommandSpec) -> bool:
    commands = [*group.commands, command]
    parts: list[GroupSpec | CommandSpec | OptionSpec] = [group, *commands]
    parts += [option for each in commands for option in each.options]
    return len(commands) <= MOST_OPTIONS and sum(size(p.name + p.description) for p in parts) <= COMMAND_SIZE


def _command(name: str, commands: Mapping[str, type[Command]], systems: int) -> CommandSpec:
    found: dict[str, dict[str, Param]] = {}
    for title, command in commands.items():
        for param in command.params().values():
            if param.required or param.name not in _FOR_BUTTONS:
                found.setdefault(param.name, {})[title] = param
    options = sorted(
        (_option(name, params, len(commands)) for params in found.values()),
        key=lambda o: (
            not o.required,
            not any(p.positional and not p.arg.own for p in found[o.name].values()),
        ),
    )
    description = describe(name, {title: command.summary() for title, command in commands.items()}, systems)
    return CommandSpec(name, description, next(iter(commands.values())).topic, options[:MOST_OPTIONS])


def _option(verb: str, params: Mapping[str, Param], systems: int) -> OptionSpec:
    every = list(params.values())
    types = set(map(_type, every))
    kind = types.pop() if len(types) == 1 else str
    helps = {title: _help(param) for title, param in params.items()}
    return OptionSpec(
        every[0].name,
        describe(verb, helps, systems, "GM: " if all(p.arg.gm for p in every) else ""),
        kind,
        required=len(every) == systems
        and all(p.required and not (p.arg.own or p.arg.implied) for p in every),
        completes=kind is str and any(p.kind == "character" or p.arg.choices is not None for p in every),
        everyday=any(p.positional or p.name in _OFTEN_GIVEN or not (p.arg.gm or p.arg.dice) for p in every),
    )


def _type(param: Param) -> type:
    if param.arg.read is read_picture:
        return discord.Attachment
    return str if param.many else _TYPES.get(param.kind, str)


def _help(param: Param) -> str:
    if param.arg.read is read_picture:
        return "A PNG, JPEG or WebP file."
    if param.arg.own and param.required:
        return "Which character. Yours, if left out."
    if param.many and not param.arg.several:
        return f"{param.arg.help.removesuffix(REPEAT)} For several, use commas."
    return param.arg.help


def describe(verb: str, texts: Mapping[str, str], systems: int, prefix: str = "") -> str:
    """The fullest wording that fits. It names each text's system, unless one wording is true of all."""
    each = [_shortenings(text) for text in texts.values()]
    choices = (
        set.intersection(*each) if len(each) == systems else (),
        [" ".join(map("{}: {}".format, texts, picked)) for picked in product(*each)],
        set.union(*each),  # Where there is no room for every system's, one speaks for all.
    )
    for wordings in choices:
        if fitting := [prefix + text for text in wordings if size(prefix + text) <= CHOICE_TEXT]:
            return max(sorted(fitting), key=len)
    return f"{prefix}See /help {verb}."


def _shortenings(text: str) -> set[str]:
    """The text, its first sentence, and that sentence without its afterthoughts."""
    sentence = _SENTENCE_END.split(text)[0]
    clauses = [sentence[: cut.start()] for cut in _AFTERTHOUGHT.finditer(sentence)]
    return {text, sentence, *(f"{clause}." for clause in clauses if not _UNFINISHED.search(clause))}
