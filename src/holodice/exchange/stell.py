"""Characters under Stell's system, from rosters and character files."""

import re
from collections.abc import Sequence
from typing import Any, cast

import msgspec
from msgspec import Struct

from holodice.engine.language.names import LONGEST_NAME, by_name, candidates, plain
from holodice.engine.language.words import brief, listed, write_flag
from holodice.engine.state.characters import PLAYER
from holodice.exchange.cells import UNIT, keep, keep_column, number, set_field, several
from holodice.exchange.character_file import shaped
from holodice.exchange.dialect import Dialect
from holodice.exchange.records import Record, name_key, tidy
from holodice.refusal import Refused
from holodice.systems.stell.rules import gear, sheets, traits
from holodice.systems.stell.rules.game import Game, StellPlay
from holodice.systems.stell.rules.sheet import BOSS, MINION, Sheet, Trait, TraitKind
from holodice.systems.stell.rules.sheets import SHEETS

NUMBERS = ("max_hp", "hp", "fate", "streak", "mod", "penalties")


def _spellings(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


TRAIT_KINDS = _spellings(
    positive="positive pos plus good + +10 10",
    negative="negative neg minus bad - -10",
    balanced="balanced bal balance +/- ± +20 20",
)
TRAIT_TITLES = ("trait", "traits", "traitname")
COLUMNS = _spellings(
    player="player playername playedby owner discord discordname handle legacy legacyname",
    abilities="abilities ability specialabilities specialability powers forcepowers forceabilities",
    gear="gear equipment items item inventory kit",
    fate="fate fatepoints fatepoint fp",
    hp="hp hitpoints health currenthp",
    max_hp="maxhp hpmax maximumhp maxhitpoints maxhealth",
    streak="streak",
    mod="mod modifier",
    force="force forceuser forcesensitive",
    ship="ship hasship ownsship shipowner ownsaship",
)
ABILITY_NAMES = {
    spelling: ability
    for name, ability in sheets.ABILITY_NAMES.items()
    for spelling in (name, name.removeprefix("Force "))
}
TICKS = _spellings(yes="x 1 ✓ ✔ wahr vrai", no="0 falsch faux")
# 2 medpacs, 2x medpac or medpac (x2).
_COUNTED = re.compile(rf"(?i)(\d\d?) ?[x×]? (?!{UNIT}|cr(?:ed(?:it)?s?)?$)(.+)|(.+?) \(?[x×] ?(\d\d?)\)?")


class StellRecord(Record, kw_only=True):
    traits: list[Trait] = []
    abilities: list[str] = []
    gear: list[str] = []


class Saved(Struct, forbid_unknown_fields=True):
    """The system's part of a character file."""

    player: str | None = None
    hp: int | None = None
    max_hp: int | None = None
    fate: int | None = None
    streak: int | None = None
    mod: int | None = None
    penalties: int | None = None
    force: bool | None = None
    ship: bool | None = None
    abilities: list[str] = []
    gear: list[str] = []
    traits: list[Trait] = []


class Stell(Dialect[Game, Sheet, StellRecord]):
    kinds = {PLAYER: PLAYER, "pc": PLAYER, MINION: MINION, "mob": MINION, BOSS: BOSS, "npc": "npc"}
    heading = (
        *("Name", "Player", "Positive traits", "Negative traits", "Balanced traits"),
        *("Abilities", "Gear", "Fate", "Force user", "Ship", "Description"),
    )
    reads = "character files, and rosters with a header such as Name, Positive traits, Gear"

    def build(self, play: StellPlay, record: StellRecord, kind: str) -> Sheet:
        fields = dict(record.fields)
        rules, sheet = play.state.rules, SHEETS.create(play.state)
        sheet.name = record.name
        sheet.set_kind(_npc_kind(record, rules.minion_hp) if kind == "npc" else kind)
        if not play.gm:
            _hold_to_creation(record, fields, sheet)
        for field in ("mod",) if sheet.is_player else ("fate", "streak", "penalties"):
            if (text := fields.pop(field, "0")).strip("+0"):
                keep(record, field.capitalize(), text)
        _hit_points(sheet, fields)
        SHEETS.write(play, sheet, fields)
        for trait in record.traits:
            if trait.field not in ("", *traits.FIELDS):
                raise Refused(f"{brief(trait.field)} is not a field; choose {listed(traits.FIELDS, 'or')}.")
            if sheet.is_player:
                sheet.traits.append(traits.new_trait(rules, sheet, tidy(trait.name), trait.kind, trait.field))
            else:
                keep(record, f"{trait.kind.capitalize()} trait", trait.name)
        for text in record.abilities:
            if not (found := _abilities_called(text)):
                keep(record, "Ability", text)
            elif (ability := _renamed(record, text, *found)) not in sheet.abilities:
                sheet.abilities.append(ability)
        for text in record.gear:
            if len(text) > LONGEST_NAME or len(candidates(text, by_name(gear.KNOWN))) > 1:
                record.assumed.append(f"{brief(text)} is too long or too vague to be one piece of gear.")
                keep(record, "Gear", text)
            else:
                sheet.gear.append(_renamed(record, text, gear.new_item(sheet, tidy(text))))
        return sheet

    def summary(self, sheet: Sheet) -> list[str]:
        numbers = [f"{sheet.hp} of {sheet.max_hp} hp"]
        numbers += [f"{sheet.fate} fate"] if sheet.is_player else [f"modifier {sheet.mod:+}"]
        if sheet.streak:
            numbers.append(f"streak {sheet.streak:+}")
        flags = {"Force user": sheet.force, "has a ship": sheet.ship}
        lists = {
            "Traits": [f"{trait.name} ({trait.kind})" for trait in sheet.traits],
            "Abilities": sheet.abilities + [word for word, held in flags.items() if held],
            "Gear": sheet.gear,
            "Player": [sheet.player] if sheet.player else [],
        }
        return [", ".join(numbers), *(f"{title}: {', '.join(each)}" for title, each in lists.items() if each)]

    def columns(self, titles: Sequence[str]) -> list[str]:
        """A trait's type and field go with the trait of their number, or else the one to their left."""
        columns: list[str] = []
        parts = [(re.sub(r"\d", "", name_key(title)), "".join(re.findall(r"\d", title))) for title in titles]
        slots = {
            digits: place for place, (word, digits) in enumerate(parts) if digits and word in TRAIT_TITLES
        }
        for place, (word, digits) in enumerate(parts):
            if found := re.fullmatch("(?:traits?)?(pos|neg|bal)(?:itives?|atives?|anced)?(?:traits?)?", word):
                columns.append(TRAIT_KINDS[found[1]])
            elif word in TRAIT_TITLES:
                slots[""] = slots[digits] = place
                columns.append(f"trait {place}")
            elif (found := re.fullmatch("(?:trait)?(type|kind|field)(?:oftrait)?", word)) and digits in slots:
                column = f"{'field' if found[1] == 'field' else 'type'} {slots[digits]}"
                beside = digits or "trait" in word or place - slots[""] <= 2
                columns.append(column if beside and column not in columns else "")
            else:
                columns.append(COLUMNS.get(word, ""))
        return columns

    def from_row(self, cells: Sequence[tuple[str, str, str]]) -> StellRecord:
        record = StellRecord()
        slots = {column: text for column, _, text in cells}
        for column, title, text in cells:
            what, _, slot = column.partition(" ")
            text = text if what == "trait" else re.sub(r"(?m)^- ", "", text)  # A list with bullets.
            if column in traits.KINDS:
                for each in several(text.replace(" / ", ",")):
                    _add_trait(record, each, column)
            elif what == "trait":
                kind, field = slots.get(f"type {slot}", ""), slots.get(f"field {slot}", "")
                for each in [text] if kind else several(text):
                    _add_trait(record, each, kind, field)
            elif what in ("type", "field"):
                continue
            elif column == "abilities":
                for each in several(text):
                    if _abilities_called(each):
                        record.abilities.append(each)
                    else:
                        keep(record, "Ability", each)
            elif column == "gear":
                record.gear += [item for each in several(text) for item in _copies(each)]
            else:
                _read_field(record, column, title, text)
        return record

    def to_file(self, sheet: Sheet) -> dict[str, Any]:
        data = {key: msgspec.to_builtins(getattr(sheet, key, None)) for key in Saved.__struct_fields__}
        data["penalties"] = int(SHEETS.read(sheet, "penalties"))
        data["traits"] = [{key: value for key, value in each.items() if value} for each in data["traits"]]
        return {key: value for key, value in data.items() if value or key in ("hp", "fate")}

    def from_file(self, data: dict[str, Any]) -> StellRecord:
        saved = shaped(data, Saved)
        fields = {
            key: write_flag(value) if isinstance(value, bool) else str(value)
            for key, value in msgspec.structs.asdict(saved).items()
            if isinstance(value, str | int)
        }
        return StellRecord(fields=fields, traits=saved.traits, abilities=saved.abilities, gear=saved.gear)


def _read_field(record: StellRecord, column: str, title: str, text: str) -> None:
    if column in NUMBERS and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        record.faults[column] = f"the spreadsheet made a date of {title}, {text}; write one number."
    elif column == "hp" and "/" in text:
        for field, part in zip(("hp", "max_hp"), text.split("/", 1), strict=True):
            set_field(record, field, title, number(part))
    elif column == "fate":  # It may be written as on the board: 2/3.
        set_field(record, column, title, number(re.sub(r" ?/ ?\d$", "", text)))
    elif column in ("force", "ship"):
        _flag(record, column, title, text)
    elif column in COLUMNS.values():
        set_field(record, column, title, number(text) if column in NUMBERS else text)
    else:
        keep_column(record, title, text)


def _abilities_called(text: str) -> list[str]:
    """The one that it names, or none."""
    found = list(candidates(text, ABILITY_NAMES, prefix=False).values())
    return found if len(found) == 1 else []


def _npc_kind(record: StellRecord, minion_hp: int) -> str:
    hp = record.fields.get("max_hp") or record.fields.get("hp") or "1"
    kind = MINION if hp in map(str, range(minion_hp + 1)) else BOSS
    record.assumed.append(f"With {hp[:10]} hp, they are taken as a {kind}.")
    return kind


def _hit_points(sheet: Sheet, fields: dict[str, str]) -> None:
    if "max_hp" in fields:
        fields.setdefault("hp", fields["max_hp"])
    elif "hp" in fields:
        # A player's lower figure is a wound; any other is all that they have.
        if fields["hp"] not in map(str, range(sheet.max_hp if sheet.is_player else 0)):
            fields["max_hp"] = fields["hp"]
    elif sheet.kind == BOSS:
        raise Refused(f"{sheet.name} is a boss, so needs hit points; add an HP column.")
    elif sheet.kind == MINION:
        fields["max_hp"] = "1"


def _hold_to_creation(record: StellRecord, fields: dict[str, str], fresh: Sheet) -> None:
    """A player's own import starts as a new character does."""
    over = []
    for field in NUMBERS:
        start = int(SHEETS.read(fresh, field))
        text = fields.pop(field, str(start))
        if re.fullmatch(r"\+?\d{1,15}", text) and int(text) > start and field != "penalties":
            over.append(f"{field} {int(text)} is over the starting {start}")
        elif text != str(start):
            record.assumed.append(f"A new character's {field} is {start}, so {brief(text)} is left out.")
    if over:
        raise Refused(f"{record.name} is not a new character: {'; '.join(over)}. Ask the GM to import them.")


def _renamed(record: Record, text: str, name: str) -> str:
    if plain(text) != plain(name):
        record.assumed.append(f"{text} is taken as {name}.")
    return name


def _flag(record: Record, field: str, title: str, text: str) -> None:
    word = TICKS.get(text.lower(), text.lower())
    if word not in ("yes", "y", "true", "no", "n", "false"):  # The ship's name, say.
        keep_column(record, title, text)
        record.assumed.append(f"{title} {brief(text)} is taken as yes.")
        word = "yes"
    set_field(record, field, title, word)


def _add_trait(record: StellRecord, text: str, kind: str, field: str = "") -> None:
    """Its kind and its field may follow in brackets: Field medic (positive, healing)."""
    name = text
    if found := re.fullmatch(r"([^(:]+)(?:\(([^()]*)\)|:(.*))", text):
        words = set((found[2] or found[3] or "").lower().replace("−", "-").replace(",", " ").split())
        if words <= {*TRAIT_KINDS, *traits.FIELDS}:
            name = found[1].strip()
            kind = kind or min(words & set(TRAIT_KINDS), default="")
            field = field or min(words & set(traits.FIELDS), default="")
    if not kind and (found := re.fullmatch(r"(\+/-|[+±−-]) ?(\w.*)", name)):
        kind, name = found[1], found[2]
    word = re.sub(r"(?<=[a-z])[ (].*", "", kind.lower().replace("−", "-"))
    if word not in TRAIT_KINDS:
        said = f"has the type {brief(kind)}" if kind else "has no type"
        fault = f"the trait {brief(name)} {said}; mark it {listed(list(traits.KINDS), 'or')}."
        record.faults[f"trait.{len(record.traits)}.kind"] = fault
    record.traits.append(Trait(name, cast(TraitKind, TRAIT_KINDS.get(word, "")), field.lower()))


def _copies(text: str) -> list[str]:
    found = _COUNTED.fullmatch(text[:100])
    name, count = (found[2] or found[3], int(found[1] or found[4])) if found else (text, 1)
    if name.lower().endswith("s") and name[:-1].lower() in gear.KNOWN:
        name = name[:-1]
    return [name] * count


DIALECT = Stell()
