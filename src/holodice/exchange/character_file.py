"""Holodice's own character file: TOML, for moving a character between tables or editing one by hand."""

import re
from typing import Any, TypeVar

import msgspec
import tomli_w
from msgspec import Struct

from holodice import upgrades
from holodice.engine.language.words import brief, printable
from holodice.engine.state.characters import Character
from holodice.exchange import toml
from holodice.exchange.dialect import dialect
from holodice.exchange.records import Batch, at, name_key
from holodice.refusal import Refused

T = TypeVar("T")

_TYPES = {"str": "text in double quotes", "int": "a whole number", "bool": "true or false", "array": "a list"}


class Head(Struct):
    holodice_character: int
    system: str
    name: str
    kind: str = ""
    about: str = ""
    notes: str = ""
    details: dict[str, str] = {}


def is_one(text: str) -> bool:
    return bool(re.search(r"^[^\S\n]*+holodice_(character|rules)[^\S\n]*+=", text, re.MULTILINE))


def read(system: str, text: str) -> Batch:
    data = toml.read(text, "a character file", 'name = "Kira" or fate = 1')
    if "holodice_rules" in data:
        raise Refused("That file holds house rules; load it under Options, or with holodice rules --load.")
    if isinstance(version := data.get("holodice_character"), int):
        if not 1 <= version <= (latest := upgrades.character_file_format()):
            raise Refused(
                f"This Holodice reads up to version {latest} of the character file; update Holodice."
            )
        data = upgrades.character_file(system, version, data)
    try:
        head = shaped({key: data.pop(key) for key in Head.__struct_fields__ if key in data}, Head)
        if name_key(head.system) != system:
            raise Refused(
                f"That character is for the {brief(head.system)} system; import them at such a table."
            )
        record = dialect(system).from_file(data)
    except Misplaced as fault:
        with at(toml.line_with(text, fault.key, fault.value)):
            raise
    record.name, record.about, record.notes = head.name, head.about, head.notes
    record.kind = record.kind or head.kind
    record.details, record.source = head.details, text
    return Batch(system, "a Holodice character file", [record], "player")


class Misplaced(Refused):
    """A fault in the value of one key, whose line can then be looked up."""

    def __init__(self, key: str, message: str, value: str = "") -> None:
        super().__init__(printable(message))
        self.key, self.value = key, value


def shaped(data: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at ")
        words, key = re.findall("`([^`]*)`", cause) or [""], (re.findall(r"\.(\w+)", path) or [""])[-1]
        if "unknown field" in cause:
            raise Misplaced(words[0], f"a character has no {brief(words[0])}; check its spelling.") from None
        if "missing required" in cause:
            raise Misplaced(key, f"{words[0]} is missing; add a line for it.") from None
        wanted = _TYPES.get(words[0].split(" ")[0]) if ", got" in cause else None
        remedy = f"give it {wanted}" if wanted else "compare it with an exported file"
        raise Misplaced(key, f"{key} cannot take that value; {remedy}.") from None


def write(system: str, sheet: Character) -> str:
    head = Head(upgrades.character_file_format(), system, sheet.name, sheet.kind, sheet.about, sheet.notes)
    head.details = sheet.details
    data = {**msgspec.structs.asdict(head), **dialect(system).to_file(sheet)}
    kept = {key: value for key, value in data.items() if value not in ("", None, {}, [])}
    return f"# A Holodice character. Change it in any text editor, then import it.\n{tomli_w.dumps(kept)}"
