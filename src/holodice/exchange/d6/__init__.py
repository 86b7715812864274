"""D6 characters, from stat blocks, rosters, Foundry actors and character files."""

import re
from collections.abc import Sequence
from copy import deepcopy

from msgspec.structs import replace

from holodice.engine.language.words import brief, counted
from holodice.engine.state.characters import PLAYER, VEHICLE
from holodice.engine.state.effects import Effect
from holodice.exchange.cells import keep, keep_column, number, set_field
from holodice.exchange.d6 import building, foundry, people, printing, saved, statblock
from holodice.exchange.d6.record import D6Record, Skill, fitted
from holodice.exchange.d6.tokens import Page
from holodice.exchange.d6.vocabulary import ATTRIBUTE_NAMES, LABELS, attribute_of, capital
from holodice.exchange.dialect import Dialect
from holodice.exchange.records import at, name_key
from holodice.refusal import Refused
from holodice.systems.d6.commands.gear import several
from holodice.systems.d6.commands.learning import MOST_POWERS
from holodice.systems.d6.rules import sheets, vehicle_sheets
from holodice.systems.d6.rules.catalog import ATTRIBUTES, SKILLS, Item
from holodice.systems.d6.rules.codes import code, read_code
from holodice.systems.d6.rules.game import Game
from holodice.systems.d6.rules.outcomes import HEALTHY
from holodice.systems.d6.rules.powers import Power
from holodice.systems.d6.rules.sheet import NPC, Sheet

LISTS = ("skills", "free", "gear")
_HELD = (*sheets.FIELDS, *LISTS, "powers")
COLUMNS = {name_key(word): label for word, label in LABELS.kinds.items() if label in _HELD}
COLUMNS["points"] = "cp"
_NUMBERS = re.compile("(skill|weapon|armou?r)?(dice|(die|dice)?code|level|rating|value|damage|dmg|bonus)")


class D6(Dialect[Game, Sheet, D6Record]):
    kinds = {PLAYER: PLAYER, "pc": PLAYER, NPC: NPC, VEHICLE: VEHICLE}
    heading = (
        "Name",
        "Kind",
        "Species",
        *ATTRIBUTES,
        "Skills",
        "Force powers",
        "Special abilities",
        "Gear",
        "Character Points",
        "Force Points",
        "Credits",
        "Description",
    )
    reads = "stat blocks (Dexterity 3D...), rosters with a Name column, Foundry actors and character files"
    printers = {"statblock": printing.statblock}

    build = staticmethod(building.build)
    inherit = staticmethod(building.inherit)
    to_file = staticmethod(saved.write)
    from_file = staticmethod(saved.read)
    from_json = staticmethod(foundry.read)
    from_text = staticmethod(statblock.read)

    def summary(self, sheet: Sheet) -> list[str]:
        if sheet.is_vehicle:
            numbers = (f"{field} {vehicle_sheets.read(sheet, field)}" for field in vehicle_sheets.NUMBERS)
            return [capital(", ".join(numbers)), *map(_described, sheet.gear)]
        trained = [name for name in SKILLS if name in sheet.skills]
        trained += [name for name in sheet.custom if name not in sheet.specialties]
        lines = [", ".join(f"{name} {code(pips)}" for name, pips in sheet.attributes.items())]
        if trained:
            lines.append("Skills: " + ", ".join(f"{name} {code(sheet.code(name))}" for name in trained))
        if sheet.specialties:
            each = (f"{name} {code(sheet.code(name))} ({skill})" for name, skill in sheet.specialties.items())
            lines.append("Specializations: " + ", ".join(each))
        if sheet.powers:
            lines.append("Force powers: " + ", ".join(sheet.powers))
        if sheet.abilities:
            lines.append("Special abilities: " + "; ".join(map(brief, sheet.abilities.split("\n"))))
        if sheet.gear:
            lines.append("Gear: " + ", ".join(map(_described, sheet.gear)))
        standing = [sheet.species, counted(sheet.cp, "Character Point"), counted(sheet.credits, "credit")]
        standing += [
            counted(n, what) for n, what in ((sheet.fp, "Force Point"), (sheet.dsp, "Dark Side Point")) if n
        ]
        standing += ["Force-sensitive"] * sheet.sensitive + ["turned to the dark side"] * sheet.turned
        if sheet.wound != HEALTHY:
            standing.append(sheets.read(sheet, "wound"))
        return [*lines, ", ".join(standing)]

    def can_keep(self, sheet: Sheet, condition: Effect) -> bool:
        return not condition.grants or condition.label in sheet.powers

    def own_rules(self, source: Game, target: Game, cast: Sequence[Sheet]) -> dict[str, bool]:
        known, here = {name for sheet in cast for name in sheet.powers}, _own_powers(target)
        return {
            power.name: bool(other)
            for power in source.powers
            if power.name in known
            and not ((other := here.get(name_key(power.name))) and replace(other, name=power.name) == power)
        }

    def adopt_rules(self, source: Game, target: Game, names: Sequence[str], cast: Sequence[Sheet]) -> None:
        here = _own_powers(target)
        for power in (power for power in source.powers if power.name in names):
            spelled = here.get(name_key(power.name), power).name
            here[name_key(spelled)] = replace(deepcopy(power), name=spelled)
        if len(here) > MOST_POWERS:
            raise Refused(f"A table holds {MOST_POWERS} powers of its own; copy fewer Force users.")
        target.powers = list(here.values())
        for sheet in cast:
            sheet.powers = [here[key].name if (key := name_key(n)) in here else n for n in sheet.powers]

    def columns(self, titles: Sequence[str]) -> list[str]:
        columns: list[str] = []
        for title in titles:
            word = re.sub(r"\d+(name)?", "", name_key(title))
            if column := ATTRIBUTE_NAMES.get(word) or COLUMNS.get(word):
                columns.append(column)
            elif columns and columns[-1] in LISTS and _NUMBERS.fullmatch(word):
                columns.append(f"{columns[-1]} numbers")
            else:
                columns.append("" if attribute_of(title) is None else "skill")
        return columns

    def from_row(self, cells: Sequence[tuple[str, str, str]]) -> D6Record:
        record = D6Record()
        for column, title, text in _with_numbers(cells):
            if column == "occupation" and name_key(text) in self.kinds.keys() - {VEHICLE}:
                record.kind = text
            elif column in ATTRIBUTES or (column == "skill" and text[0].isdigit()):
                _read_code(record, column, title, text)
            elif column in (*LISTS, *people.SHOWN):
                people.read_cell(record, column, text)
            else:
                _read_field(record, column, title, text)
        return record


def _read_code(record: D6Record, column: str, title: str, text: str) -> None:
    with at(title):
        pips = read_code(text)
    if column == "skill":
        record.skills += [Skill(title, pips)] if pips else []
    elif record.attributes.setdefault(column, pips) != pips:
        raise Refused(f"{column} is given twice; keep one column for it.")


def _read_field(record: D6Record, column: str, title: str, text: str) -> None:
    if column in ("cp", "credits"):
        set_field(record, column, title, number(text))
    elif (fitting := fitted(column, text)) is not None:
        set_field(record, column, title, fitting)
    elif title and not column.endswith("numbers") and Page(text[:20]).shape == "D":
        record.skills.append(Skill(title, read_code(text)))
    else:
        (keep if column else keep_column)(record, title, text)


def _own_powers(state: Game) -> dict[str, Power]:
    return {name_key(power.name): power for power in state.powers}


def _described(item: Item) -> str:
    name, details = several(item.count, item), item.effect()
    if item.is_armor and not item.worn:
        details += ", not worn"
    return f"{name} ({details})" if details else name


def _with_numbers(cells: Sequence[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Skill 1 and Skill 1 dice, or Weapon and Damage, as one cell."""
    joined: list[tuple[str, str, str]] = []
    for column, title, text in cells:
        if joined and column == f"{joined[-1][0]} numbers" and "D" not in Page(joined[-1][2]).shape:
            column, title, name = joined.pop()
            text = f"{name} ({text})" if column == "gear" else f"{name} {text}"
        joined.append((column, title, text))
    return joined


DIALECT = D6()
