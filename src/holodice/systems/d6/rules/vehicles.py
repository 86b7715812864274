"""What a vehicle can do as it stands, and who does it (V2, V4, V5, V8)."""

from typing import TYPE_CHECKING

from holodice.engine.language.words import listed
from holodice.engine.state.effects import ACTION
from holodice.refusal import Refused
from holodice.systems.d6.rules.catalog import Item
from holodice.systems.d6.rules.codes import DIE
from holodice.systems.d6.rules.craft import CONTROLS_DEAD, GUNNER, IONIZED, PILOT, SCALES, Craft, Loss
from holodice.systems.d6.rules.sheet import Sheet

if TYPE_CHECKING:
    from holodice.systems.d6.rules.game import D6Viewer, Game


def craft_of(sheet: Sheet) -> Craft:
    if not sheet.craft:
        raise Refused(f"{sheet.name} is not a vehicle; name one, or add one with kind=vehicle.")
    return sheet.craft


def stock_crew(vehicle: Sheet) -> int:
    """Its code is the vehicle's every attribute, and so its every skill."""
    return vehicle.attributes["Dexterity"]


def scale_of(sheet: Sheet) -> int:
    return SCALES[sheet.craft.scale] if sheet.craft else 0


def weapon_scale(weapon: Item, vehicle: Sheet | None) -> int:
    return SCALES[weapon.scale] if weapon.scale else scale_of(vehicle) if vehicle else 0


def is_faster(vehicle: Sheet, rival: Sheet | None) -> bool:
    """Two whose speeds were never given are as fast as each other, until one is slowed."""
    own, other = craft_of(vehicle), rival.craft if rival else None
    if other and own.speed is None and other.speed is None:
        return own.share_of_speed > other.share_of_speed
    return own.speed_left > (other.speed_left if other else 0)


def ionizings(vehicle: Sheet) -> int:
    return [effect.kind for effect in vehicle.effects].count(IONIZED)


def ionized(vehicle: Sheet, pips: int) -> int:
    """What the ionizings take from this code, which never goes under 0D."""
    return min(pips, DIE * ionizings(vehicle)) if vehicle.effects else 0


def maneuver(vehicle: Sheet) -> int:
    left = craft_of(vehicle).maneuver_left
    return left - ionized(vehicle, left)


def are_raised(vehicle: Sheet) -> bool:
    raised = craft_of(vehicle).raised
    return stock_crew(vehicle) > 0 if raised is None else raised


def shields_up(vehicle: Sheet) -> int:
    """The pips that they add now."""
    return craft_of(vehicle).shields_left if are_raised(vehicle) else 0


def controls_dead(vehicle: Sheet) -> bool:
    if not vehicle.effects:
        return False
    dice = craft_of(vehicle).maneuver_left // DIE
    return vehicle.effect(CONTROLS_DEAD) is not None or 0 < dice <= ionizings(vehicle)


def working_weapons(vehicle: Sheet) -> list[Item]:
    out = craft_of(vehicle).weapons_out()
    return [item for item in vehicle.gear if item.skill and item.name not in out]


def need_controls(vehicle: Sheet, to: str = ACTION) -> None:
    if vehicle.dead:
        raise Refused(f"{vehicle.name} is destroyed; those aboard can only leave it.")
    if controls_dead(vehicle):
        raise Refused(f"{vehicle.name}'s controls are dead; wait for the ionizing to pass.")
    vehicle.need_unhindered(to)


def need_drives(vehicle: Sheet, to: str = ACTION) -> None:
    need_controls(vehicle, to)
    if craft_of(vehicle).has_lost(Loss.DRIVES):
        raise Refused(f"{vehicle.name}'s drives are dead; repair it first.")


def carrier(state: "Game", sheet: Sheet) -> Sheet:
    """What takes this character's place in a chase or at a range: their vehicle, or else themselves."""
    return vehicle if sheet.aboard and not (vehicle := state.characters[sheet.aboard]).dead else sheet


def at_station(state: "Game", vehicle: Sheet, station: str) -> list[Sheet]:
    """Those who are able."""
    return [c for c in state.crew(vehicle) if c.station == station and not c.down]


def pilot(state: "Game", vehicle: Sheet) -> Sheet | None:
    """Whoever is at the controls, or else the vehicle itself if it has a stock crew."""
    if flying := at_station(state, vehicle, PILOT):
        return flying[0]
    return vehicle if stock_crew(vehicle) else None


def flown_by(state: "Game", sheet: Sheet) -> Sheet | None:
    vehicle = carrier(state, sheet)
    return vehicle if vehicle.craft and pilot(state, vehicle) is sheet else None


def need_pilot(state: "Game", vehicle: Sheet) -> Sheet:
    if not (found := pilot(state, vehicle)):
        raise Refused(f"{vehicle.name} has no pilot; someone must take the controls, with board as=pilot.")
    return found


def piloting(pilot: Sheet, vehicle: Sheet) -> str:
    """A specialization that bears the vehicle's name counts, as it does for a weapon (E1)."""
    return pilot.best_for(craft_of(vehicle).piloting, vehicle.name)


def jolts_due(state: "Game", vehicle: Sheet) -> list[tuple[int, list[Sheet]]]:
    """The damage that the GM is offered, each with those who can still take it."""
    living = {c.id: c for c in state.characters.values() if not (c.dead or c.away)}
    due = [
        (jolt.damage, [living[who] for who in jolt.crew if who in living]) for jolt in craft_of(vehicle).jolts
    ]
    return [(damage, crew) for damage, crew in due if crew]


def guns_for(state: "Game", sheet: Sheet) -> Sheet | None:
    """The vehicle whose weapons this character can fire."""
    vehicle = carrier(state, sheet)
    return vehicle if vehicle.craft and (vehicle is sheet or sheet.station in (PILOT, GUNNER)) else None


def firing_scale(state: "Game", sheet: Sheet) -> int:
    return scale_of(guns_for(state, sheet) or sheet)


def is_inside(sheet: Sheet, vehicle: Sheet) -> bool:
    return vehicle.id in (sheet.id, sheet.aboard)


def firing_from(viewer: "D6Viewer", sheet: Sheet, target: Sheet, weapon: str) -> Sheet | None:
    """The vehicle whose weapon this attack is made with, if it is not with the attacker's own."""
    state = viewer.state
    vehicle, guns = carrier(state, sheet), guns_for(state, sheet)
    if not vehicle.craft:
        return None
    is_named = bool(weapon) and weapon in vehicle.kit()
    if vehicle is sheet and not (stock_crew(vehicle) or vehicle.dead):
        gunners = [c.name for c in state.crew(vehicle) if guns_for(state, c) and viewer.sees(c)]
        remedy = f"attack as {listed(gunners, 'or')}" if gunners else "board someone, or set crew=3D"
        raise Refused(f"{vehicle.name} has no stock crew; {remedy}.")
    if is_inside(target, vehicle):
        if vehicle is sheet or (is_named and weapon not in sheet.kit()):
            raise Refused(f"{vehicle.name}'s weapons point outward; choose a target outside it.")
        return None
    if guns and (is_named or (not weapon and working_weapons(vehicle))):
        return vehicle
    if is_named and weapon not in sheet.kit():
        raise Refused(f"{sheet.name} is not at the guns; change to the gunner's station first.")
    if vehicle is sheet or (guns and not weapon and not vehicle.craft.open):
        remedy = "repair it first" if any(item.skill for item in vehicle.gear) else "give it one first"
        raise Refused(f"{vehicle.name} has no working weapon; {remedy}.")
    if not (vehicle.craft.open or (weapon and viewer.gm)):  # The GM can allow a shot from a hatch.
        raise Refused(
            f"{sheet.name} is shut inside {vehicle.name}; use its weapons as a gunner, or leave it."
        )
    return None


def gun(vehicle: Sheet, name: str) -> Item:
    """That weapon, or else the first that works."""
    need_controls(vehicle)
    if name and craft_of(vehicle).is_out(name):
        raise Refused(f"{vehicle.name}'s {name} is out; fire another weapon, or repair it.")
    return vehicle.kit()[name] if name else working_weapons(vehicle)[0]


def need_in_reach(viewer: "D6Viewer", attacker: Sheet, target: Sheet) -> None:
    state = viewer.state
    theirs = carrier(state, target)
    if is_inside(attacker, theirs):
        return
    if state.is_shut_in(target):
        name = theirs.name if viewer.sees(theirs) else "something unseen"
        raise Refused(f"{target.name} is inside {name}, out of reach; attack the vehicle instead.")
    need_here(viewer, theirs)
    need_here(viewer, carrier(state, attacker))


def need_here(viewer: "D6Viewer", body: Sheet) -> None:
    if body.craft and body.craft.jumped:
        raise Refused(
            f"{viewer.name(body)} has jumped away; the GM can end the fight, or set jumped=no on it."
        )


def need_touch(viewer: "D6Viewer", sheet: Sheet, other: Sheet) -> None:
    """In a fight, a player does not reach through a hull."""
    state = viewer.state
    if viewer.gm or not state.round or sheet.aboard == other.aboard:
        return
    if inside := next((c for c in (sheet, other) if state.is_shut_in(c)), None):
        raise Refused(
            f"{inside.name} is inside {viewer.name(state.characters[inside.aboard])}, and cannot"
            f" {'reach ' + other.name if inside is sheet else 'be reached'}; leave or board it first."
        )
