"""Traits: their limits (S9), their lock (S10) and their strain (S11)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from holodice.engine.language.names import plain, read_name
from holodice.engine.language.words import counted, listed
from holodice.engine.state.effects import ACTION, ATTACK, DEFENSE, Effect
from holodice.refusal import Refused
from holodice.systems.stell import wording
from holodice.systems.stell.rules.options import StellRules
from holodice.systems.stell.rules.sheet import Sheet, Trait, TraitKind

if TYPE_CHECKING:
    from holodice.systems.stell.rules.game import Game, StellPlay

KINDS: tuple[TraitKind, ...] = ("positive", "negative", "balanced")
FIELDS = ("healing", "slicing")
STRAINS = ("hp", "turn", "penalty")
MOST_FORFEITS = 50

# The kinds of effect.
LOCK, FORFEIT, STRAIN = "lock", "forfeit", "strain"


def bonus(rules: StellRules, kind: TraitKind) -> int:
    return rules.positive if kind == "positive" else rules.negative if kind == "negative" else rules.balanced


def open_kinds(rules: StellRules, sheet: Sheet) -> list[TraitKind]:
    if len(sheet.traits) >= rules.most_traits:
        return []
    return [
        kind for kind in KINDS if sum(trait.kind == kind for trait in sheet.traits) < rules.most_of_a_kind
    ]


def new_trait(rules: StellRules, sheet: Sheet, name: str, kind: TraitKind, field: str = "") -> Trait:
    """The trait, if the sheet has room for it."""
    name = read_name(name, "a trait's name")
    if not sheet.is_player:
        raise Refused(f"Only players have traits; give {sheet.name} a flat modifier with set mod=N.")
    if any(plain(trait.name) == plain(name) for trait in sheet.traits):
        raise Refused(f"{sheet.name} already has {name}; choose another name, or drop it first.")
    if not rules.most_traits:
        raise Refused("Characters take no traits at this table; the GM can change the option most_traits.")
    if not (kinds := open_kinds(rules, sheet)):
        raise Refused(
            f"{sheet.name} has {counted(len(sheet.traits), 'trait')}, the most allowed; drop one first."
        )
    if kind not in kinds:
        held = counted(rules.most_of_a_kind, f"{kind} trait")
        raise Refused(f"{sheet.name} has {held} already; choose {listed(kinds, 'or')}.")
    return Trait(name, kind, field or (plain(name) if plain(name) in FIELDS else ""))


def skilled_in(sheet: Sheet, field: str) -> bool:
    return any(trait.field == field and trait.kind != "negative" for trait in sheet.traits)


def locks(sheet: Sheet) -> dict[str, Effect]:
    """By trait. One that was used this round is free until the round ends."""
    return {effect.label: effect for effect in sheet.effects if effect.kind == LOCK and not effect.delay}


def free_traits(sheet: Sheet) -> list[Trait]:
    locked = locks(sheet)
    return [trait for trait in sheet.traits if trait.name not in locked]


def lock(state: "Game", rules: StellRules, sheet: Sheet, name: str, at_once: bool = False) -> None:
    """A turn is a round in a fight, and otherwise each roll that counts."""
    turns = max(rules.lock_turns, at_once)
    if turns and state.round and rules.cooldown == "round":
        sheet.affect(Effect(LOCK, name, delay=0 if at_once else 1, rounds=turns))
    elif turns:
        sheet.affect(Effect(LOCK, name, turns=turns))


def open_strains(state: "Game") -> list[str]:
    return [strain for strain in STRAINS if strain != "turn" or state.round]


def strains_for(state: "Game", sheet: Sheet, traits: Sequence[Trait], strains: Sequence[str]) -> list[str]:
    """What using these traits will cost. One named strain serves for all the balanced ones."""
    locked = locks(sheet)
    for at, trait in enumerate(traits):
        if trait.name in locked:
            raise Refused(wording.lock_reason(state, sheet, locked[trait.name]))
        if trait in traits[:at]:
            raise Refused(f"{trait.name} counts once on a roll; name it once.")
    balanced = [trait.name for trait in traits if trait.kind == "balanced"]
    if balanced and not strains:
        ways = listed([f"strain={strain}" for strain in open_strains(state)], "or")
        raise Refused(f"{balanced[0]} is balanced, so it has a cost; add {ways}.")
    if len(strains) > len(balanced):
        raise Refused(f"This roll uses {counted(len(balanced), 'balanced trait')}; give one strain for each.")
    if "turn" in strains and not state.round:
        raise Refused("There is no turn to lose outside a fight; choose strain=hp or strain=penalty.")
    if "turn" in strains and sum(effect.kind == FORFEIT for effect in sheet.effects) >= MOST_FORFEITS:
        raise Refused(
            f"{sheet.name} has lost {MOST_FORFEITS} turns already; choose strain=hp or strain=penalty."
        )
    return list(strains) if len(strains) == len(balanced) else [strains[0]] * len(balanced)


def strain_penalty(rules: StellRules) -> Effect:
    return Effect(STRAIN, mod=rules.strain_penalty, on=[ATTACK, DEFENSE], rolls=1)


def pay_strain(play: "StellPlay", rules: StellRules, sheet: Sheet, strain: str) -> None:
    if strain == "hp":
        lost = min(rules.strain_hp, sheet.hp)
        sheet.hp -= lost
        play.tell(wording.lost_hp, sheet, lost)
    elif strain == "turn":
        delay = max(
            [1, *(effect.delay + effect.rounds for effect in sheet.effects if effect.kind == FORFEIT)]
        )
        sheet.effects.append(Effect(FORFEIT, STRAIN, blocks=[ACTION], delay=delay, rounds=rules.strain_turns))
        play.tell(wording.lost_turn, sheet, sheet.effects[-1])
    else:
        sheet.effects.append(strain_penalty(rules))
        play.tell(wording.strained, sheet)
