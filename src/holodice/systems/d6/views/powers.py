"""The offers to use a power, to drop one and to spend a Force Point."""

import math
from fractions import Fraction

from msgspec.structs import replace

from holodice.engine.commands.conditions import Clear
from holodice.engine.language.words import percent
from holodice.engine.views.offers import allowed, field, offer, offered
from holodice.engine.views.shapes import Choice, Field, Offer
from holodice.refusal import objection
from holodice.systems.d6.commands.force import SpendForce
from holodice.systems.d6.commands.powers import Deflect, UsePower
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.power_rolls import PowerRoll
from holodice.systems.d6.rules.powers import BONDS, DISTANCES, UNWILLING, USUAL_BOND, USUAL_DISTANCE, Power
from holodice.systems.d6.rules.sheet import Sheet

DARK_WARNING = "It earns a Dark Side Point, whether it works or not."


def power_label(power: Power) -> str:
    return power.name + " (dark side)" * power.dark


def spending(viewer: D6Viewer, sheet: Sheet, label: str = "Spend a Force Point") -> list[Offer]:
    if not sheet.fp:
        return []
    question = "Spend a Force Point? It comes back when the adventure closes, unless the GM rules it lost."
    return offered(viewer, label, SpendForce(sheet), hint=SpendForce.summary(), confirm=question)


def dropping(viewer: D6Viewer, sheet: Sheet, power: str, label: str = "") -> list[Offer]:
    return offered(viewer, label or f"Drop {power}", Clear([sheet], power))


def deflecting(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    targets = (
        [c for c in viewer.targets(sheet, sheet.target) if allowed(viewer, Deflect(sheet, c))]
        if sheet.bolt
        else []
    )
    if not targets:
        return []
    throw = Deflect(sheet, targets[0]).plan(viewer).throws()[0].seen_by(viewer)
    ask = [field(Deflect, "target", f"With Control {throw.pool()}, at", [c.name for c in targets])]
    label = f"Send the bolt back: Control {code(throw.pips)}"
    return [offer(viewer, label, Deflect(sheet, targets[0]), ask, "It is one more action.", "urgent")]


def in_a_fight(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    """The powers that bear on one, and those that are up. The rest are on the sheet."""
    offers = []
    for power in viewer.state.powers_of(sheet):
        if power.does not in ("tell", "heal", "trance"):
            offers += using(viewer, sheet, power, with_chance=True)
    return offers + [o for e in sheet.conditions() if e.upkeep for o in dropping(viewer, sheet, e.label)]


def lost_bolt(viewer: D6Viewer, sheet: Sheet) -> list[str]:
    """A button that is missing needs a reason."""
    foe = next(iter(viewer.targets(sheet, sheet.target)), None) if sheet.bolt else None
    why = foe and viewer.controls(sheet) and objection(Deflect(sheet, foe).plan, viewer)
    return [f"The bolt cannot be sent back: {why}"] if why else []


def likeliest_use(viewer: D6Viewer, sheet: Sheet, power: Power) -> tuple[UsePower, list[Sheet]]:
    """The likeliest use of a power, and everyone whom it could be used on."""
    command = UsePower(sheet, power.name, attribute="Dexterity" if power.does == "enhance" else "")
    if power.target == "none":
        return command, []
    others = [*viewer.targets(sheet, sheet.target), *viewer.cast()]
    targets = [c for c in {c.id: c for c in others}.values() if c is not sheet and not c.dead]
    if power.does == "stabilize":
        targets = [c for c in targets if c.dying]
    if power.target != "optional":
        command.target = next(iter(targets), None)
    return command, targets


def using(viewer: D6Viewer, sheet: Sheet, power: Power, with_chance: bool = False) -> list[Offer]:
    command, targets = likeliest_use(viewer, sheet, power)
    if power.answers_a_hit or not allowed(viewer, command):
        return []
    ask = []
    if targets:
        names = [c.name for c in targets]
        ask.append(field(UsePower, "target", "On", names, required=power.target != "optional"))
    if command.attribute:
        ask.append(field(UsePower, "attribute", required=True))
    ask += _ways(viewer, power, command)
    if power.target in ("optional", "needed"):
        far, usual = _scale(viewer, DISTANCES, USUAL_DISTANCE), USUAL_DISTANCE * power.bond
        ask.append(field(UsePower, "distance", "", far, usual, extra=not power.bond, required=power.bond))
    if power.bond:
        bonds = _scale(viewer, BONDS, USUAL_BOND)
        ask.append(field(UsePower, "bond", "Acquaintance", bonds, USUAL_BOND, required=True))
    ask += [field(UsePower, skill.lower(), f"{skill} difficulty", extra=True) for skill in power.rolls]
    warning = f"{power.name}? {DARK_WARNING}" if power.dark and sheet.is_player else ""
    label = power_label(power)
    # A form shows the chance of whatever is chosen in it.
    if (
        with_chance
        and all(each.extra for each in ask)
        and isinstance(roll := command.planned(viewer), PowerRoll)
    ):
        label += f": {chance_of(viewer, roll)}"
    return [offer(viewer, label, command, ask, power.about, "danger" if power.dark else "", warning)]


def _ways(viewer: D6Viewer, power: Power, command: UsePower) -> list[Field]:
    """For a player, whether a mind is willing follows from its side."""
    choices = [
        Choice(way, hint=f"{skill} {needs}")
        for skill, ways in power.rolls.items()
        for way, needs in ways.items()
        if way in power.ways() and (viewer.gm or (UNWILLING not in ways and _is_open(viewer, command, way)))
    ]
    groups = [ways for ways in power.rolls.values() if any(choice.value in ways for choice in choices)]
    is_one_choice = len(groups) == 1 and UNWILLING not in groups[0]
    if len(choices) < 2:
        return []
    ask = field(UsePower, "way", "How", choices, required=is_one_choice)
    return [replace(ask, hint="" if is_one_choice else "One for each skill, if not the usual.")]


def _is_open(viewer: D6Viewer, command: UsePower, way: str) -> bool:
    return allowed(viewer, UsePower(command.who, command.power, command.target, [way], command.attribute))


def _scale(viewer: D6Viewer, scale: dict[str, int], usual: str) -> list[Choice]:
    return [
        Choice(name, f"{name} +{more}") for name, more in scale.items() if viewer.gm or more >= scale[usual]
    ]


def chance_of(viewer: D6Viewer, roll: PowerRoll) -> str:
    """A player does not know what an NPC would resist with, and is told the chance of the other rolls."""
    known = [each for each in roll.attempts if not objection(each.chance, viewer)]
    chance = math.prod((each.chance(viewer) for each in known), start=Fraction(1))
    if len(known) == len(roll.attempts) or not chance:
        return percent(chance)
    return "resisted" if chance > 0.99 else f"up to {percent(chance)}"
