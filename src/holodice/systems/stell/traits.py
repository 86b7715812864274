"""Traits: their limits (S9), their lock (S10) and their strain (S11)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from holodice.engine.names import plain, read_name
from holodice.engine.seats import Eye
from holodice.engine.words import counted, listed
from holodice.refusal import Refused
from holodice.systems.stell.sheet import Sheet, Trait, TraitKind

if TYPE_CHECKING:
    from holodice.systems.stell.game import StellPlay

BONUS: dict[TraitKind, int] = {"positive": 10, "negative": -10, "balanced": 20}
EFFECTS = {"positive": "No cost", "negative": "Earns a fate point", "balanced": "Costs strain"}
MOST_TRAITS = 3
MOST_OF_A_KIND = 2
FIELDS = ("healing", "slicing")

PENALTY = -20
MOST_FORFEITS = 50
STRAINS = {
    "hp": "lose 1 hp",
    "turn": "lose the next action",
    "penalty": f"{PENALTY} on the next attack or defense",
}


def open_kinds(sheet: Sheet) -> list[TraitKind]:
    if len(sheet.traits) >= MOST_TRAITS:
        return []
    return [kind for kind in BONUS if sum(trait.kind == kind for trait in sheet.traits) < MOST_OF_A_KIND]


def learn(sheet: Sheet, name: str, kind: TraitKind, field: str = "") -> Trait:
    name = read_name(name, "a trait's name")
    if not sheet.is_player:
        raise Refused(f"Only players have traits; give {sheet.name} a flat modifier with set mod=N.")
    if any(plain(trait.name) == plain(name) for trait in sheet.traits):
        raise Refused(f"{sheet.name} already has {name}; choose another name, or drop it first.")
    if not (kinds := open_kinds(sheet)):
        raise Refused(f"{sheet.name} has {MOST_TRAITS} traits, the most allowed; drop one first.")
    if kind not in kinds:
        raise Refused(
            f"{sheet.name} has {MOST_OF_A_KIND} {kind} traits already; choose {listed(kinds, 'or')}."
        )
    if not field and plain(name) in FIELDS:
        field = plain(name)
    sheet.traits.append(Trait(name, kind, field))
    return sheet.traits[-1]


def skilled_in(sheet: Sheet, field: str) -> bool:
    return any(trait.field == field and trait.kind != "negative" for trait in sheet.traits)


def by_rounds(eye: Eye[Any]) -> bool:
    """Is a turn a round, or else each roll?"""
    return eye.state.round > 0 and eye.option("cooldown") == "round"


def lock_reason(eye: Eye[Any], sheet: Sheet, name: str) -> str:
    if by_rounds(eye):
        return f"{name} was used last round; it is free again in round {eye.state.round + 1}."
    return (
        f"{name} was used on {sheet.name}'s last roll; it is free again after a roll that the GM calls for."
    )


def open_strains(eye: Eye[Any]) -> list[str]:
    return [strain for strain in STRAINS if strain != "turn" or eye.state.round]


def check_use(eye: Eye[Any], sheet: Sheet, traits: Sequence[Trait], strains: Sequence[str]) -> list[str]:
    """The strain that each balanced trait will cost. One named strain serves for them all."""
    named, balanced = [], []
    for trait in traits:
        if trait.name in sheet.locked:
            raise Refused(lock_reason(eye, sheet, trait.name))
        if trait.name in named:
            raise Refused(f"{trait.name} counts once on a roll; name it once.")
        named.append(trait.name)
        if trait.kind == "balanced":
            balanced.append(trait.name)
    if not (balanced or strains):
        return []
    if balanced and not strains:
        ways = listed([f"strain={strain}" for strain in open_strains(eye)], "or")
        raise Refused(f"{balanced[0]} is balanced, so it has a cost; add {ways}.")
    if len(strains) > len(balanced):
        raise Refused(f"This roll uses {counted(len(balanced), 'balanced trait')}; give one strain for each.")
    if "turn" in strains and not eye.state.round:
        raise Refused("There is no turn to lose outside a fight; choose strain=hp or strain=penalty.")
    if "turn" in strains and len(sheet.forfeits) >= MOST_FORFEITS:
        raise Refused(
            f"{sheet.name} has lost {MOST_FORFEITS} turns already; choose strain=hp or strain=penalty."
        )
    return list(strains) if len(strains) == len(balanced) else [strains[0]] * len(balanced)


def lock(play: "StellPlay", sheet: Sheet, traits: Sequence[Trait], called: bool) -> None:
    if by_rounds(play):
        for trait in traits:
            if trait.name not in sheet.used:
                sheet.used.append(trait.name)
    else:
        names = [trait.name for trait in traits]
        sheet.locked = names if called else sheet.locked + names
        sheet.used = []


def pay(play: "StellPlay", sheet: Sheet, strain: str) -> None:
    if strain == "hp":
        sheet.hp = max(sheet.hp - 1, 0)
        fallen = " and is incapacitated" if sheet.down else f" ({sheet.hp} left)"
        play.say(f"{sheet.name} loses 1 hp to the strain{fallen}.", tone="bad")
    elif strain == "turn":
        lost = max([play.state.round, *sheet.forfeits]) + 1
        sheet.forfeits.append(lost)
        play.say(f"The strain costs {sheet.name} the action of round {lost}.")
    else:
        sheet.penalties += 1
        play.say(f"{sheet.name} is at {PENALTY * sheet.penalties} on the next attack or defense.")
