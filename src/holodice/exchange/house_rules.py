"""A table's rules as a small TOML file, which holds only what differs from the texts."""

import re

import tomli_w

from holodice.engine.commands.options import SetOptions
from holodice.engine.language.names import closest
from holodice.engine.language.words import QUOTES, brief, printable, write_flag
from holodice.engine.state.rules import Option
from holodice.engine.system import System
from holodice.engine.views.offers import line_of
from holodice.engine.views.story import Post
from holodice.exchange import toml
from holodice.exchange.records import at
from holodice.exchange.writing import File
from holodice.refusal import Refused
from holodice.table import Table
from holodice.text import Decoded, decode, unfenced

FORMAT = 1
LARGEST = 50_000
NOT_RULES = "That is not a file of house rules; choose one that was saved from a table's options."


def save(table: Table) -> File:
    system, rules = table.system, table.viewer().state.rules
    parts = [
        "# House rules for a Holodice table. Any option that is not here has the texts' own value.\n"
        + tomli_w.dumps({"holodice_rules": FORMAT, "system": system.name})
    ]
    for key in rules.in_brief():
        option, value = system.options[key], getattr(rules, key)
        line = tomli_w.dumps({key: option.write(rules) if value is None else value})
        parts.append(f"# {option.setting.label}: {option.setting.help}\n{line}")
    return File(
        f"{system.name}-house-rules.toml", "application/toml; charset=utf-8", "\n".join(parts).encode()
    )


def load(table: Table, data: bytes | str) -> Post:
    """Make the file's rules the table's. One undo takes them back."""
    return table.do(command(table, data))


def command(table: Table, data: bytes | str) -> str:
    """The command line that would load the file."""
    text, system = _text(data), table.system
    entries = toml.read(text, "a file of house rules", 'system = "stell", die = 20 or gm_traits = false')
    _check_heading(system, entries.pop("holodice_rules", FORMAT), entries.pop("system", None))
    texts: dict[str, str] = {}
    for key, value in entries.items():
        with at(toml.line_with(text, key)):
            option = _option(system, key)
            if option.key in texts:
                raise Refused(f"{option.key} is given twice; keep one of them.")
            texts[option.key] = _as_typed(option, value)
            option.read(texts[option.key])
    rules = system.rules.changed(texts)
    if conflicts := rules.conflicts():
        raise Refused(f"In that file, {'; '.join(each.text(rules) for each in conflicts)}. Correct the file.")
    return line_of(table.viewer(), SetOptions(rules.in_brief(), reset=True))


def _text(data: bytes | str) -> str:
    found = len(data) <= LARGEST and (Decoded(data) if isinstance(data, str) else decode(data))
    if not found or not (text := found.text):
        raise Refused(NOT_RULES)
    # Rules travel through chat programs and word processors, which fence them and curl their quotes.
    text = re.sub(f"[{QUOTES}]", '"', printable("\n".join(text.splitlines())))
    text = unfenced(text).replace("−", "-")
    if toml.line_with(text, "holodice_character"):
        raise Refused("That file holds a character, not house rules; import it instead.")
    if not (toml.line_with(text, "holodice_rules") or toml.line_with(text, "system")):
        raise Refused(NOT_RULES)
    return text


def _check_heading(system: System, version: object, name: object) -> None:
    if version not in (FORMAT, str(FORMAT)):
        raise Refused(
            f"This Holodice reads holodice_rules = {FORMAT}; correct that line, or update Holodice."
        )
    if not (isinstance(name, str) and name.strip()):
        raise Refused(f'That file does not name its system; add the line system = "{system.name}".')
    if name.strip().lower() != system.name:
        raise Refused(
            f"Those rules are for the {brief(name)} system, and this table plays {system.name};"
            " load them at such a table."
        )


def _option(system: System, key: str) -> Option:
    """A file names an option in full, so that a slip cannot set another."""
    if option := system.options.get(key.lower()):
        return option
    guess = closest(key, list(system.options))
    remedy = f"did you mean {guess}?" if guess else "check its spelling, or take the line out."
    raise Refused(f"There is no option {brief(printable(key))}; {remedy}")


def _as_typed(option: Option, value: object) -> str:
    if isinstance(value, bool):
        return write_flag(value)
    if isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 10**15):
        return printable(str(value)).strip()
    raise Refused(f"{option.key} cannot take that value; give it one number, or one word in double quotes.")
