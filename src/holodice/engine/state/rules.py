"""A table's options as one typed value. Parsing, forms, help and the manual are made from its declaration."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, cached_property
from types import NoneType
from typing import Annotated, Literal, Self, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from holodice.engine.language.names import by_name, find
from holodice.engine.language.words import read_flag, read_number
from holodice.refusal import Refused


class Setting(Struct, frozen=True):
    """What an option means. `low` and `high` bound a number."""

    group: str
    label: str
    help: str
    low: int = 0
    high: int = 0


class Option(Struct, frozen=True):
    """A setting, with what its type allows."""

    key: str
    setting: Setting
    words: dict[str, bool | str | None]  # The values that are not numbers, as they are typed.

    @property
    def is_number(self) -> bool:
        return self.setting.low < self.setting.high

    def read(self, text: str) -> object:
        if "yes" in self.words:
            return read_flag(text, self.key)
        if self.is_number and not (self.words and text.isalpha()):
            return read_number(text, self.key, self.setting.low, self.setting.high)
        return self.words[find(text, by_name(self.words), f"{self.key} setting")]

    def write(self, rules: "Rules") -> str:
        value = getattr(rules, self.key)
        return str(value) if type(value) is int else next(k for k, v in self.words.items() if v == value)


class Conflict(Struct):
    """Options that cannot stand together."""

    keys: tuple[str, ...]
    pattern: str  # With a {} for each option and its value.

    def text(self, rules: "Rules", labels: bool = False) -> str:
        """A form knows the options by their labels, and a command by their keys."""
        known = options(type(rules))
        form = "“{label}” ({value})" if labels else "{key} {value}"
        return self.pattern.format(
            *(
                form.format(key=k, label=known[k].setting.label, value=known[k].write(rules))
                for k in self.keys
            )
        )


class Band(Struct, frozen=True):
    outcome: str
    span: str  # The results that earn it.
    ways: int  # How many of the dice's falls give it, with nothing added.


class Chart(Struct, frozen=True):
    """How one kind of roll is read, from the worst outcome to the best."""

    group: str
    caption: str
    keys: tuple[str, ...]  # The options that shape it.
    bands: tuple[Band, ...]

    @property
    def ways(self) -> int:
        return sum(band.ways for band in self.bands)

    def chance(self, band: Band) -> Fraction:
        return Fraction(band.ways, self.ways)


class Point(Struct):
    """One rule for the handout, with the table's numbers."""

    text: str
    keys: tuple[str, ...] = ()  # The options that it tells of.


GENERAL = "The table"
EDITION = "edition"  # The key of an option that sets others, and is chosen when a table is made.


class Rules(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """Only what differs from the texts is saved, so changing a default needs an upgrade."""

    player_dice: Annotated[
        bool,
        Setting(
            GENERAL, "Players type their dice", "Trust players to enter dice that they rolled elsewhere."
        ),
    ] = False
    npc_numbers: Annotated[
        bool,
        Setting(GENERAL, "Show NPC numbers", "Players see NPCs' health, dice and modifiers as numbers."),
    ] = False

    def conflicts(self) -> list[Conflict]:
        return []

    def charts(self) -> list[Chart]:
        """A chart means nothing while one of its options is in a conflict."""
        return []

    def explained(self) -> dict[str, list[Point]]:
        """The rules in brief, under headings. A chart goes under the heading that is its group."""
        dice = "Players may type in dice that they rolled elsewhere."
        numbers = "Players see NPCs' numbers."
        return {
            GENERAL: [
                Point(dice if self.player_dice else "Only the GM types in dice.", ("player_dice",)),
                Point(numbers if self.npc_numbers else "Only the GM sees NPCs' numbers.", ("npc_numbers",)),
            ]
        }

    def house_rules(self) -> list[str]:
        """The keys of the options that differ from the texts."""
        texts = type(self)()
        return [key for key in options(type(self)) if getattr(self, key) != getattr(texts, key)]

    def in_brief(self) -> dict[str, str]:
        """What turns the texts' rules into these, counting any option that was put back after an edition."""
        texts = self.as_text()
        differing = {key: texts[key] for key in self.house_rules()}
        implied = type(self)().changed(differing).as_text()
        return {key: text for key, text in texts.items() if key in differing or implied[key] != text}

    def as_text(self) -> dict[str, str]:
        return dict(self._texts)

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {key: option.write(self) for key, option in options(type(self)).items()}

    def changed(self, texts: Mapping[str, str]) -> Self:
        """Each value is checked alone. `check` judges them together."""
        known = options(type(self))
        return replace(self, **{key: known[key].read(text) for key, text in texts.items()})

    def check(self) -> None:
        if conflicts := self.changed(self.as_text()).conflicts():
            crossed = "; ".join(each.text(self) for each in conflicts)
            raise Refused(f"{crossed}. Set them together, in one command.")


@cache
def options(rules: type[Rules]) -> dict[str, Option]:
    """A system's own options come first."""
    found = {}
    hints = get_type_hints(rules, include_extras=True)
    for key in sorted(rules.__struct_fields__, key=lambda key: key in Rules.__struct_fields__):
        hint, setting = get_args(hints[key])
        words: dict[str, bool | str | None] = {}
        if hint is bool:
            words = {"no": False, "yes": True}
        for part in (hint, *get_args(hint)):
            if get_origin(part) is Literal:
                words |= {word: word for word in get_args(part)}
            elif part is NoneType:
                words["none"] = None
        found[key] = Option(key, setting, words)
    return found
