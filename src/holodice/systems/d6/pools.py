"""How many dice a character has for an action, a defense or resisting damage (D3, D4, D10, D15)."""

from typing import TYPE_CHECKING

from holodice.engine.words import counted
from holodice.refusal import Refused, refuse
from holodice.systems.d6.codes import DIE
from holodice.systems.d6.sheet import WOUNDED, WOUNDS, Sheet
from holodice.systems.d6.throws import Modifier, Throw

if TYPE_CHECKING:
    from holodice.systems.d6.game import D6Eye, D6Play

_NUMBERS = dict(enumerate(("two", "three", "four", "five", "six"), start=2))


def wild(eye: "D6Eye") -> bool:
    return eye.option("wild_die") == "yes"


def pool(eye: "D6Eye", sheet: Sheet, skill: str, count: int, mod: int = 0) -> Throw:
    """`count` is how many things the character does at once."""
    modifiers = []
    if (encumbrance := sheet.encumbrance()) and sheet.attribute_of(skill) == "Dexterity":
        modifiers.append(Modifier("armor", encumbrance))
    if sheet.wound == WOUNDED:
        modifiers.append(Modifier("wounded", -DIE))
    if sheet.stun:
        modifiers.append(Modifier("stunned", -DIE))
    if count > 1:
        modifiers.append(Modifier(f"{_NUMBERS.get(count, count)} actions", -DIE * (count - 1)))
    if mod:
        modifiers.append(Modifier("GM", mod))
    pips = sheet.code(skill)
    for modifier in modifiers:
        pips += modifier.pips
    return Throw(sheet.id, skill, pips, modifiers, True, wild(eye))


def action_pool(eye: "D6Eye", sheet: Sheet, skill: str, mod: int = 0, actions: int = 0) -> Throw:
    """For the character's next action."""
    count = max(sheet.declared or 0, sheet.taken + 1, actions) + len(sheet.defenses)
    return pool(eye, sheet, skill, count, mod)


def defense_pool(eye: "D6Eye", sheet: Sheet, skill: str, mod: int = 0) -> Throw:
    count = max(sheet.declared or 0, sheet.taken) + len(sheet.defenses)
    if skill not in sheet.defenses:
        count += 1
    return pool(eye, sheet, skill, count, mod)


def resistance_pool(eye: "D6Eye", sheet: Sheet, type: str) -> Throw:
    """No penalty touches it."""
    worn = []
    for item in sheet.gear:
        if item.worn and (protection := item.protection(type)):
            worn.append(Modifier(item.name, protection))
    if len(worn) > 1 and eye.option("armor") == "best":
        worn = [max(worn, key=lambda armor: armor.pips)]
    pips = sheet.attributes["Strength"]
    for armor in worn:
        pips += armor.pips
    return Throw(sheet.id, "resistance", pips, worn, True, wild(eye))


def unable(sheet: Sheet) -> str:
    if not sheet.down:
        return ""
    return f"{sheet.name} is {WOUNDS[sheet.wound]}, and can neither act nor defend; choose someone else."


def too_few(sheet: Sheet, throw: Throw) -> str:
    if throw.pips >= DIE:
        return ""
    return (
        f"{sheet.name}'s {throw.what} is under 1D ({throw.pool()}); do less at once, or try something else."
    )


def allowed(sheet: Sheet) -> int:
    return 1 if sheet.declared is None else sheet.declared


def overreach(eye: "D6Eye", sheet: Sheet, actions: int = 0) -> str:
    """After their first roll of a round, a player is held to what they declared."""
    if eye.gm or not sheet.held or max(sheet.taken + 1, actions) <= allowed(sheet):
        return ""
    return (
        f"{sheet.name} is held to {counted(allowed(sheet), 'action')} this round; only the GM can allow more."
    )


def late_defense(eye: "D6Eye", sheet: Sheet, skill: str) -> str:
    if eye.gm or not sheet.held or skill in sheet.defenses or eye.option("late_defense") == "yes":
        return ""
    return f"{sheet.name} rolled this round without declaring {skill}; only the GM can allow it now."


def act(
    play: "D6Play", sheet: Sheet, skill: str, mod: int = 0, actions: int = 0, called: bool = False
) -> Throw:
    """Spend one of the round's actions."""
    if sheet.down:
        raise Refused(unable(sheet))
    if sheet.held and not called:
        refuse(overreach(play, sheet, actions))
    throw = action_pool(play, sheet, skill, mod, actions)
    if throw.pips < DIE:
        raise Refused(too_few(sheet, throw))
    take_action(play, sheet, actions)
    return throw


def take_action(play: "D6Play", sheet: Sheet, actions: int = 0) -> None:
    if play.state.round:
        if actions and actions > allowed(sheet):
            sheet.declared = actions
        sheet.taken += 1
        sheet.held = sheet.engaged = True


def defend(play: "D6Play", sheet: Sheet, skill: str, mod: int = 0) -> Throw:
    throw = defense_pool(play, sheet, skill, mod)
    if play.state.round:
        if skill not in sheet.defenses:
            sheet.defenses.append(skill)
        sheet.held = sheet.engaged = True
    return throw
