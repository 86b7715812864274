"""The offers to declare and to attack, on foot or from a vehicle."""

from holodice.engine import turns
from holodice.engine.commands.actions import need_totals
from holodice.engine.commands.groups import together
from holodice.engine.views.offers import allowed, field, offer, offered
from holodice.engine.views.shapes import Choice, Offer, Style
from holodice.refusal import objection
from holodice.systems.d6.commands.defending import Declare
from holodice.systems.d6.commands.fighting import Attack
from holodice.systems.d6.rules import vehicles
from holodice.systems.d6.rules.attacks import AttackRoll
from holodice.systems.d6.rules.catalog import UNARMED, Item
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.defenses import DEFENSES, EVADE, equipped_for
from holodice.systems.d6.rules.game import D6Viewer, attacks, hits_on, open_throws
from holodice.systems.d6.rules.ranges import FULL_COVER
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.views.forms import LEVELS, extras, people
from holodice.systems.d6.views.pages.rows import weapon_effect


def is_hit(viewer: D6Viewer, sheet: Sheet) -> bool:
    """A hit waits for a defense, or for a power that could answer it."""
    return bool(hits_on(viewer, sheet)) or any(hit.reactions_on_offer(sheet.id) for hit in attacks(viewer))


def is_free(viewer: D6Viewer, sheet: Sheet) -> bool:
    """An open throw or a waiting hit comes first: settling it could fell the character, or the target."""
    throwing = any(throw.who for _, throw in open_throws(viewer, sheet))
    return not (throwing or is_hit(viewer, sheet) or objection(need_totals, viewer, sheet))


def _guards(viewer: D6Viewer, sheet: Sheet) -> list[str]:
    """A pilot can evade. Nobody inside a vehicle has need of a defense of their own."""
    bodies = [vehicle] if (vehicle := vehicles.flown_by(viewer.state, sheet)) else []
    bodies += [] if viewer.state.is_shut_in(sheet) else [sheet]
    return [s for s in DEFENSES if s not in sheet.defenses and any(equipped_for(body, s) for body in bodies)]


def attacks_for(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    state, usual = viewer.state, viewer.targets(sheet, sheet.target)
    named = {sheet.id, *(foe.id for foe in usual)}
    others = [c for c in viewer.cast() if c.id not in named and not c.dead]
    if sheet.aboard or sheet.craft or any(c.aboard or c.craft for c in (*usual, *others)):
        usual, others = ([c for c in some if _in_reach(viewer, sheet, c)] for some in (usual, others))
        usual.sort(key=lambda c: _mismatch(viewer, sheet, c))
    targets = usual + sorted(others, key=lambda c: (c.side is sheet.side, c.hidden))
    if not targets or not (state.round or viewer.gm):
        return []
    guns = vehicles.guns_for(state, sheet)
    kit = {**(guns.kit() if guns else {}), **sheet.kit(), **({} if sheet.craft else {UNARMED.name: UNARMED})}
    weapons = {name: item for name, item in kit.items() if item.skill}
    rolls = {name: roll for name in weapons if (roll := Attack(sheet, targets[0], name).planned(viewer))}
    if state.is_shut_in(sheet) and targets[0].aboard != sheet.aboard:  # A shot from a hatch is only typed.
        rolls = {name: roll for name, roll in rolls.items() if roll.damage.vehicle}
    if not rolls:
        return []
    choices = [_weapon(viewer, name, weapons[name], roll) for name, roll in rolls.items()]
    ask = [
        field(Attack, "target", choices=people(targets, len(usual))),
        field(Attack, "weapon", choices=choices, required=True),
    ]
    if state.round and not sheet.held:
        if guards := _guards(viewer, sheet):
            ask.append(field(Attack, "guard", "Keep a defense ready (-1D each)", guards))
        ask.append(field(Attack, "actions", "Actions this round", extra=True))
    carried = {name: weapons[name] for name, roll in rolls.items() if not roll.damage.vehicle}
    if blasters := [name for name, item in carried.items() if item.is_blaster and not item.stun]:
        ask.append(field(Attack, "stun", "Set to stun", extra=True, needs=blasters))
    if blasts := [name for name, roll in rolls.items() if roll.blast]:
        ask.append(field(Attack, "also", "Also in the blast", people(targets), needs=blasts))
    ask += [field(Attack, "difficulty", choices=LEVELS, extra=True), *extras(viewer, Attack)]
    command = Attack(sheet, targets[0])
    is_due = (viewer.gm or viewer.shared(turns.whose_turn) is sheet) and not command.caution(viewer)
    offers = [
        offer(
            viewer,
            "Attack",
            command,
            ask,
            command.caution(viewer),
            "primary" if state.round and usual and is_due else "",
        )
    ]
    if usual:
        target = field(Attack, "target", choices=people(usual))
        offers += together(
            viewer, sheet, target, lambda c: is_free(viewer, c) and allowed(viewer, Attack(c, usual[0]))
        )
    return offers


def _weapon(viewer: D6Viewer, name: str, item: Item, roll: AttackRoll) -> Choice:
    """Its numbers hold for any target, so scale is left to the odds."""
    aim, damage = roll.throws()[0].seen_by(viewer), roll.damage.seen_by(viewer)
    if damage.vehicle or damage.scaled:
        kind = f"{'ion' if item.ion else 'damage'}{f', {item.scale} scale' * bool(item.scale)}"
        effect = f"{code(damage.pips - damage.scaled)} {kind}"
    else:
        effect = weapon_effect(item, damage)
    return Choice(name, f"{name[0].upper()}{name[1:]} {code(aim.pips - aim.scaled)}", effect)


def _mismatch(viewer: D6Viewer, sheet: Sheet, target: Sheet) -> tuple[bool, bool, int]:
    """After the last target, one's own size comes first: a cruiser does not aim at a rider by default."""
    own = vehicles.firing_scale(viewer.state, sheet)
    return target.cover == FULL_COVER, target.id != sheet.target, abs(vehicles.scale_of(target) - own)


def _in_reach(viewer: D6Viewer, sheet: Sheet, target: Sheet) -> bool:
    """From inside a vehicle, only what is outside it is offered, unless an enemy has come aboard."""
    if vehicles.is_inside(target, vehicles.carrier(viewer.state, sheet)):
        return not (target.craft or sheet.craft) and target.side is not sheet.side
    return not objection(vehicles.need_in_reach, viewer, sheet, target)


def declaration(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    """It comes first for a player, until they have declared or their turn has come later in the round.

    A pilot who rolls without it can no longer evade. The rest of a crew have no such need of it.
    """
    if sheet.held and not viewer.gm:
        return []
    # The GM may have rolled a chase for a player more than once before they declare.
    least = sheet.allowed if viewer.gm else max(sheet.allowed, sheet.taken)
    counts = [str(n) for n in range(max(least, 4) + 1) if allowed(viewer, Declare(sheet, n))]
    ask = [field(Declare, "actions", choices=counts, default=least, required=True)]
    if guards := _guards(viewer, sheet):
        usual = EVADE if sheet.aboard and EVADE in guards else ""
        ask.append(field(Declare, "defense", "Defenses kept ready", guards, usual))
    is_late = viewer.shared(turns.whose_turn) is sheet and any(c.held for c in viewer.cast() if not c.hidden)
    if viewer.state.is_shut_in(sheet) or EVADE in guards:
        is_late = viewer.shared(turns.whose_turn) is sheet and not guards
    style: Style = "primary" if sheet.declared is None and not (viewer.gm or is_late) else ""
    return offered(viewer, "Declare", Declare(sheet), ask, Declare.help(viewer.state.rules), style)
