"""The one place where a pool is built (D3, D4, D15), and the count of a round's actions (D10)."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec import Struct

from holodice.engine.language.words import counted
from holodice.engine.state.effects import (
    ACTION,
    ATTACK,
    CHECK,
    DAMAGE,
    DEFENSE,
    RECOVERY,
    RESISTANCE,
    Effect,
    Modifier,
    Purpose,
)
from holodice.refusal import Refused
from holodice.systems.d6.rules import vehicles
from holodice.systems.d6.rules.catalog import DAMAGE_TYPES, LIGHT_SABER, Item
from holodice.systems.d6.rules.codes import DIE
from holodice.systems.d6.rules.options import D6Rules
from holodice.systems.d6.rules.outcomes import FALLEN, WALKING_WOUNDED
from holodice.systems.d6.rules.sheet import (
    ACTIVE,
    FOCUS,
    FORCE_POINT,
    IN_BACTA,
    KNOCKED_OUT,
    NUMB,
    RESTING,
    SABER,
    STUN,
    Sheet,
)
from holodice.systems.d6.rules.throws import Throw, scale_modifier

if TYPE_CHECKING:
    from holodice.systems.d6.rules.game import D6Play, D6Viewer

SKILLED = frozenset({ATTACK, DEFENSE, CHECK})
DOUBLED = SKILLED | {DAMAGE, RESISTANCE, RECOVERY}
MUSCLE = "close damage"  # A condition on this touches the damage that comes from Strength.
_DAMAGE_LABELS = {type: f"{type} damage" for type in DAMAGE_TYPES}
_NUMBERS = dict(enumerate(("two", "three", "four", "five", "six"), start=2))


class Situation(Struct, gc=False):
    """All that could bear on a pool."""

    sheet: Sheet
    purpose: Purpose
    skill: str = "Strength"
    opponent: Sheet | None = None
    count: int = 1  # How many things the character does at once.
    mod: int = 0  # The GM's.
    weapon: Item | None = None  # For damage, what does it.
    damage_type: str = "physical"  # None at all, for damage that armor and shields do not stop.
    vehicle: Sheet | None = None  # The one that is fired or steered.
    steers: bool = True  # Otherwise the roll only works its shields or its hyperdrive.
    control: int = 0  # The weapon's fire control.
    larger: int = 0  # By how many pips of scale the attack's weapon is larger than its target.


def pool(rules: D6Rules, situation: Situation) -> Throw:  # noqa: C901
    """It is one function because a forecast calls it for every throw, where more calls cost time."""
    sheet, purpose, what = situation.sheet, situation.purpose, situation.skill
    modifiers = []
    if purpose is RESISTANCE and sheet.craft:
        what, pips = "hull", sheet.craft.hull
        if situation.damage_type and (shields := vehicles.shields_up(sheet)):
            modifiers.append(Modifier("shields", shields))
    elif purpose is RESISTANCE:
        what, pips = "resistance", sheet.attributes["Strength"]
        for item in sheet.gear:
            if item.worn and situation.damage_type and (protection := item.protection(situation.damage_type)):
                modifiers.append(Modifier(item.name, protection))
        if modifiers and rules.armor == "best":
            modifiers = [max(modifiers, key=lambda armor: armor.value)]
    elif weapon := situation.weapon:
        what, pips = _DAMAGE_LABELS[weapon.type], weapon.damage
        if weapon.strength:
            pips = sheet.attributes["Strength"]
            modifiers += [Modifier(weapon.name, weapon.damage)] * bool(weapon.damage)
    else:
        pips = sheet.code(what)
        if purpose in SKILLED:
            for item in sheet.gear:
                if item.dexterity and item.worn and "Dexterity" in sheet.lineage(what):
                    modifiers = [Modifier("armor", sheet.encumbrance())]
            if sheet.wound in WALKING_WOUNDED and not sheet.granted(NUMB):
                modifiers.append(Modifier(str(sheet.wound), -DIE * WALKING_WOUNDED[sheet.wound]))
            if (count := situation.count) > 1:
                modifiers.append(Modifier(_actions(sheet, count), -DIE * (count - 1)))
    if situation.mod:
        modifiers.append(Modifier("GM", situation.mod))
    throw = Throw(sheet.id, purpose, what, pips, modifiers, rules.wild_die)
    if situation.vehicle or situation.larger or situation.control:
        modifiers += _from_vehicles(situation, throw)
    if sheet.effects:
        modifiers += _from_effects(situation, throw)
    if modifiers:
        for modifier in modifiers:
            throw.pips += modifier.value
    return throw


def _actions(sheet: Sheet, count: int) -> str:
    kept_up = upkeep(sheet) if sheet.effects else 0
    return f"{_NUMBERS.get(count, count)} actions" + (f" ({kept_up} kept up)" if kept_up else "")


def _from_vehicles(situation: Situation, throw: Throw) -> list[Modifier]:
    """Fire control, maneuver, speed and scale (V3, V5, V10). A Force Point doubles none of them."""
    vehicle, purpose = situation.vehicle, situation.purpose
    found, system = [Modifier("fire control", situation.control)], situation.control
    if vehicle:
        throw.vehicle = vehicle.id
        if situation.weapon:
            system = situation.weapon.damage
        elif purpose is not ATTACK and situation.steers:
            system = vehicles.craft_of(vehicle).maneuver_left
            found.append(Modifier("maneuver", system))
        found.append(Modifier("ionized", -vehicles.ionized(vehicle, system), "always"))
        if purpose is CHECK and situation.steers and vehicles.is_faster(vehicle, situation.opponent):
            found.append(Modifier("faster", DIE, "always"))
        if vehicle.id != situation.sheet.id:
            found += vehicle.modifiers(purpose, _names(situation.sheet, purpose, throw.what))
    helped = situation.larger if purpose in (DAMAGE, DEFENSE) else -situation.larger
    return [modifier for modifier in (*found, scale_modifier(max(helped, 0))) if modifier.value]


def _from_effects(situation: Situation, throw: Throw) -> list[Modifier]:
    """Conditions, powers and a Force Point. The throw still has its bare code."""
    sheet, purpose, weapon = situation.sheet, situation.purpose, situation.weapon
    names = (MUSCLE,) if weapon and weapon.strength else _names(sheet, purpose, throw.what)
    found = sheet.modifiers(purpose, names)
    for effect in sheet.effects:
        if effect.grants or effect.kind == FORCE_POINT:
            break
    else:
        return found
    own = 0 if weapon and not weapon.strength else throw.pips
    if sheet.granted(NUMB):
        found = [modifier for modifier in found if modifier.label != STUN]
    if (focus := sheet.granted(FOCUS)) and situation.count > 1 + min(sheet.taken, 1) + upkeep(sheet):
        found = [modifier for modifier in found if modifier.label != focus.label]  # They do something else.
    throw.doubled = purpose in DOUBLED and sheet.effect(FORCE_POINT) is not None
    if sheet.granted(SABER) and LIGHT_SABER in (sheet.lineage(weapon.skill) if weapon else names):
        skill = "Control" if weapon else "Sense"
        found.append(Modifier(skill, sheet.code(skill)))
        own += sheet.code(skill)
        if weapon and (penalty := min(DIE * (situation.count - 1), sheet.code(skill) * (1 + throw.doubled))):
            found.append(Modifier(_actions(sheet, situation.count), -penalty))
    return [Modifier(FORCE_POINT, own), *found] if throw.doubled and own else found


def _names(sheet: Sheet, purpose: Purpose, skill: str) -> tuple[str, ...]:
    """A condition on a skill or its attribute touches only the rolls that use it as one."""
    return sheet.lineage(skill) if purpose in SKILLED else ()


def resisting(rules: D6Rules, sheet: Sheet, user: Sheet) -> Throw:
    """Against a power: Control or Perception, whichever is higher, with no penalty (F3)."""
    throw = pool(rules, Situation(sheet, CHECK, max(("Perception", "Control"), key=sheet.code), user))
    if throw.modifiers:
        throw.pips -= sum(modifier.value for modifier in throw.modifiers if modifier.value < 0)
        throw.modifiers = [modifier for modifier in throw.modifiers if modifier.value > 0]
    return throw


def attempt(rules: D6Rules, situation: Situation) -> Throw:
    """The pool for an action or a defense, if the character is able to try it."""
    sheet = situation.sheet
    if sheet.wound in FALLEN or sheet.effects or sheet.craft:
        need_able(sheet, DEFENSE if situation.purpose is DEFENSE else ACTION)
    throw = pool(rules, situation)
    if throw.pips < DIE:
        need_a_die(sheet, throw)
    return throw


def need_a_die(sheet: Sheet, throw: Throw) -> None:
    if throw.pips < DIE:
        raise Refused(
            f"{sheet.name}'s {throw.what} is under 1D ({throw.pool()}); do less at once,"
            " or try something else."
        )


def need_able(sheet: Sheet, to: str = ACTION) -> None:
    if sheet.down:
        how = "unconscious" if sheet.effect(KNOCKED_OUT) else sheet.health
        raise Refused(f"{sheet.name} is {how}, and can neither act nor defend; choose someone else.")
    if sheet.craft and not vehicles.stock_crew(sheet):
        raise Refused(f"{sheet.name} has no stock crew; name someone aboard, or set crew=3D on it.")
    sheet.need_unhindered(to)


def upkeep(sheet: Sheet) -> int:
    """What the powers that are up add to the round's count (F4)."""
    count = 0
    for effect in sheet.effects:
        if effect.paying:
            count += effect.upkeep
    return count


def action_count(sheet: Sheet, actions: int = 0, guards: Collection[str] = ()) -> int:
    """For the character's next action, with any more that they declare as they take it."""
    defenses = {*sheet.defenses, *guards} if guards else sheet.defenses
    count = sheet.taken + 1
    if sheet.declared or actions:
        count = max(count, sheet.declared or 0, actions)
    return count + len(defenses) + (upkeep(sheet) if sheet.effects else 0)


def standing_count(sheet: Sheet, actions: int = 0) -> int:
    """For a roll that is no action."""
    return max(sheet.declared or 0, sheet.taken, actions) + len(sheet.defenses) + upkeep(sheet)


def is_undeclared(viewer: "D6Viewer", sheet: Sheet) -> bool:
    """Is this a player who has neither declared nor acted in this round of a fight?"""
    return viewer.state.round > 0 and not viewer.gm and sheet.declared is None and not sheet.taken


def need_action_left(viewer: "D6Viewer", sheet: Sheet, actions: int = 0) -> None:
    """After their first roll of a round, a player is held to what they declared."""
    if sheet.held and not viewer.gm and max(sheet.taken + 1, actions) > sheet.allowed:
        raise Refused(
            f"{sheet.name} is held to {counted(sheet.allowed, 'action')} this round;"
            " only the GM can allow more."
        )
    # A chase that the GM rolled has used an action, but leaves the player free to declare.
    if not viewer.gm and sheet.taken and sheet.taken >= max(sheet.allowed, actions):
        raise Refused(f"{sheet.name} has acted in this round; declare another action first.")


def need_defense_declared(viewer: "D6Viewer", sheet: Sheet, skill: str) -> None:
    if sheet.full_defense and not (viewer.gm or skill in sheet.defenses):
        raise Refused(
            f"{sheet.name}'s full defense is all that they do this round; only the GM can allow more."
        )
    if sheet.held and not (viewer.gm or skill in sheet.defenses or viewer.state.rules.late_defense):
        raise Refused(
            f"{sheet.name} rolled this round without declaring {skill}; only the GM can allow it now."
        )


def use_up(play: "D6Play", throw: Throw, actions: int = 0) -> None:
    """Spend the action or the defense that this pool is for.

    Naming more actions than were declared declares them.
    """
    sheet = play.state.characters[throw.who]
    if play.state.round:
        if throw.purpose is not DEFENSE:
            sheet.taken += 1
        elif throw.what not in sheet.defenses:
            sheet.defenses.append(throw.what)
        if actions and actions > sheet.allowed:
            sheet.declared = actions
        sheet.held = sheet.engaged = True
    if throw.vehicle and throw.vehicle != sheet.id:
        names = _names(sheet, throw.purpose, throw.skill or throw.what)
        play.state.characters[throw.vehicle].count_roll(throw.purpose, names)
    if sheet.effects:
        sheet.count_roll(throw.purpose, _names(sheet, throw.purpose, throw.skill or throw.what))
        if sheet.effect(IN_BACTA):  # D22
            sheet.lift(IN_BACTA)
            play.say(f"{sheet.name} has left the bacta tank, unhealed.", sheet)
        if play.state.round and throw.purpose is not DEFENSE:
            mark_active(sheet)


def mark_active(sheet: Sheet) -> None:
    """Only the wounded can work or fight while they heal, which costs this period's roll a die (D23)."""
    if sheet.wound in WALKING_WOUNDED and sheet.effect(RESTING):
        sheet.affect(Effect(ACTIVE, mod=-DIE, on=[RECOVERY]))
