"""Making and correcting characters."""

import re
from collections.abc import Mapping
from typing import Annotated, cast

from holodice.engine import cast as shared
from holodice.engine.accepting import anyone_or_all
from holodice.engine.commands import Arg, Command, Given
from holodice.engine.names import by_name, find
from holodice.engine.state import PLAYER
from holodice.engine.words import counted, read_flag, read_number, read_text, write_flag
from holodice.refusal import Refused
from holodice.systems.data import read_table
from holodice.systems.stell import gear, traits, wording
from holodice.systems.stell.actions import MOST_MOD, trait_names
from holodice.systems.stell.game import StellEye, StellPlay
from holodice.systems.stell.sheet import (
    ABILITIES,
    BOSS,
    MINION,
    MOST_FATE,
    MOST_HP,
    MOST_MINION_HP,
    PLAYER_HP,
    Sheet,
    TraitKind,
)

STOCK = read_table("stell", "foes.toml")

GM_FIELDS = ("max_hp", "hp", "fate", "streak", "mod", "penalties", "acted", "locked")
OWN_FIELDS = ("player", "abilities", "force", "ship")
ABILITY_NAMES = {
    **by_name(ABILITIES),
    "Force lightening": "Force lightning",
    "Masking": "Force masking",
    "Masking oneself in the Force": "Force masking",
    "Force shield": "Force shielding",
}

Owner = Annotated[Sheet, Arg("Whose.", own=True)]


def create(stock: str = "") -> Sheet:
    if not stock:
        return Sheet()
    foe = STOCK[stock]
    return Sheet(kind=foe["kind"], hp=foe["hp"], max_hp=foe["hp"], mod=foe.get("mod", 0), about=foe["about"])


def read(sheet: Sheet, field: str) -> str:
    value = getattr(sheet, field)
    if isinstance(value, bool):
        return write_flag(value)
    return ", ".join(value) if isinstance(value, list) else str(value)


def write(play: StellPlay, sheet: Sheet, fields: Mapping[str, str]) -> None:
    for field in (*GM_FIELDS, *OWN_FIELDS):
        if field in fields:
            if field in GM_FIELDS:
                play.gm_only(f"set {field}")
            setattr(sheet, field, _value(sheet, field, fields[field]))
            if field == "max_hp":
                sheet.hp = min(sheet.hp, sheet.max_hp)
            sheet.max_hp = max(sheet.hp, sheet.max_hp)


def _value(sheet: Sheet, field: str, text: str) -> object:
    if field in ("fate", "streak", "penalties") and not sheet.is_player:
        raise Refused(f"NPCs have no {field}; give {sheet.name} a flat modifier with mod=N.")
    if field == "mod" and sheet.is_player:
        raise Refused("Only NPCs carry a flat modifier; put mod=N on the player's roll instead.")
    most = MOST_MINION_HP if sheet.kind == MINION else MOST_HP
    limits = {
        "max_hp": (1, most),
        "hp": (0, most),
        "fate": (0, MOST_FATE),
        "streak": (-1000, 1000),
        "mod": (-MOST_MOD, MOST_MOD),
        "penalties": (0, 50),
    }
    if field in limits:
        return read_number(text, f"a {sheet.kind}'s {field}", *limits[field])
    if field == "abilities":
        return _several(text, ABILITY_NAMES, "ability")
    if field == "locked":
        return _several(text, by_name(trait.name for trait in sheet.traits), "trait")
    return read_text(text, field, 100) if field == "player" else read_flag(text, field)


def _several(text: str, known: Mapping[str, str], what: str) -> list[str]:
    parts = [part.strip() for part in re.split("[,;]", text) if part.strip().lower() not in ("", "none")]
    return list(dict.fromkeys(find(part, known, what) for part in parts))


def may_add(eye: StellEye, sheet: Sheet) -> bool:
    """A player cannot pick up a trait or a tool just as a fight calls for it. A latecomer can still build."""
    return eye.gm or not (eye.state.round and sheet.has_rolled)


def may_unlearn(eye: StellEye, sheet: Sheet) -> bool:
    return eye.gm or not sheet.has_rolled


def _need_leave(play: StellPlay, sheet: Sheet) -> None:
    if not may_add(play, sheet):
        raise Refused(f"{sheet.name} is in a fight; ask the GM, or wait until it ends.")


class Add(shared.Add, kw_only=True):
    """Add a character: a player's, unless kind or like says otherwise."""

    kind: Annotated[str, Arg("Minions never roll; bosses do.", (PLAYER, MINION, BOSS))] = ""
    hp: Annotated[int, Arg("Hit points. A minion has 1 or 2.", low=1, high=MOST_HP)] = 0
    mod: Annotated[int | None, Arg("An NPC's modifier on all its rolls.", low=-MOST_MOD, high=MOST_MOD)] = (
        None
    )

    def shape(self, play: StellPlay, sheet: Sheet) -> None:
        hp = self.hp
        if self.kind and self.kind != sheet.kind:
            if self.kind == BOSS and not hp:
                raise Refused("A boss needs hit points; add hp=N. A forecast can then tune them.")
            sheet.kind, sheet.mod = self.kind, 0
            hp = hp or (1 if self.kind == MINION else PLAYER_HP)
        if hp:
            write(play, sheet, {"max_hp": str(hp), "hp": str(hp)})
        if self.mod is not None:
            write(play, sheet, {"mod": str(self.mod)})


class Trait(Command):
    """Give a player's character a trait: up to three, and at most two of a kind."""

    topic = "Characters"

    name: Owner
    trait: Annotated[str, Arg("What to call it.")]
    kind: Annotated[str, Arg("+10; -10 for a fate point; or +20 at a cost.", tuple(traits.BONUS))]
    field: Annotated[str, Arg("A trait in one of these allows its advanced gear.", traits.FIELDS)] = ""

    def run(self, play: StellPlay) -> None:
        _need_leave(play, self.name)
        trait = traits.learn(self.name, self.trait, cast(TraitKind, self.kind), self.field)
        play.note(f"{self.name.name} has the {trait.kind} trait {trait.name}.", self.name)


class Carry(Command):
    """Add a piece of gear to your own sheet."""

    topic = "Characters"

    name: Owner
    item: Annotated[str, Arg("Healing or slicing gear, or anything else by name.", gear.KNOWN, free=True)]

    def run(self, play: StellPlay) -> None:
        _need_leave(play, self.name)
        item = gear.pick_up(self.name, self.item)
        play.note(f"{self.name.name} now carries: {item}.", self.name)


class Give(Carry):
    """Give a character a piece of gear."""

    gm = True


def _belongings(eye: StellEye, given: Given) -> list[str]:
    return [*given["name"].gear, *trait_names(eye, given)] if "name" in given else []


class Drop(Command):
    """Take a piece of gear or a trait off a sheet."""

    topic = "Characters"

    name: Owner
    what: Annotated[str, Arg("Which gear or trait.", _belongings, noun="gear or trait")]

    def run(self, play: StellPlay) -> None:
        sheet = self.name
        if self.what in sheet.gear:
            sheet.gear.remove(self.what)
        elif may_unlearn(play, sheet):
            sheet.traits = [trait for trait in sheet.traits if trait.name != self.what]
            sheet.locked = [name for name in sheet.locked if name != self.what]
            sheet.used = [name for name in sheet.used if name != self.what]
        else:
            raise Refused(f"{sheet.name} has already rolled with these traits; ask the GM to change them.")
        play.note(f"{sheet.name} no longer has {self.what}.", sheet)
        for item in [item for item in sheet.gear if not gear.may_carry(sheet, item)]:
            sheet.gear.remove(item)
            play.note(f"The {item} goes with it.", sheet)


class Award(Command):
    """Grant fate points. A player holds three at most."""

    gm = True
    topic = "Characters"

    name: Annotated[Sheet | str, Arg("To whom, or all.", anyone_or_all, noun="character")]
    points: Annotated[int, Arg("How many.", positional=True, low=1, high=MOST_FATE)] = 1

    def run(self, play: StellPlay) -> None:
        everyone = play.cast() if isinstance(self.name, str) else [self.name]
        if not (players := [sheet for sheet in everyone if sheet.is_player]):
            raise Refused(
                f"Only players hold fate points; choose one to give {counted(self.points, 'point')}."
            )
        for sheet in players:
            earned = min(self.points, MOST_FATE - sheet.fate)
            sheet.fate += earned
            play.say(wording.earned(sheet, earned).text)
