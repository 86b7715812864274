"""How a forecast's tactics work a vehicle."""

from holodice.engine.tactics import Fight
from holodice.systems.d6.commands.boarding import Board
from holodice.systems.d6.commands.crewing import Repair, Shields
from holodice.systems.d6.commands.harm import Damage
from holodice.systems.d6.rules import vehicles
from holodice.systems.d6.rules.craft import GUNNER, OPERATOR, PILOT
from holodice.systems.d6.rules.game import Game
from holodice.systems.d6.rules.sheet import Sheet

D6Fight = Fight[Game, Sheet]


def goes_on(fight: D6Fight) -> bool:
    """Those aboard take the damage that the GM is offered for them. False once a side has nobody left."""
    for vehicle in fight.vehicles:
        if (craft := vehicles.craft_of(vehicle)).jolts:
            due, craft.jolts = vehicles.jolts_due(fight.state, vehicle), []
            for damage, crew in due:
                fight.do(Damage(crew, damage))
    fight.muster()
    return bool(fight.allies and fight.foes)


def goes_on_after(fight: D6Fight, target: Sheet) -> bool:
    """The same after an attack. Most of them fell nobody, and shake up no crew."""
    return goes_on(fight) if target.down or (target.craft and target.craft.jolts) else True


def fill_empty_seats(fight: D6Fight) -> None:
    """The best pilot left takes the controls, and a gunner only if there is nobody else."""
    state = fight.state
    for vehicle in fight.vehicles:
        if not (vehicle.dead or vehicles.pilot(state, vehicle)):
            able, skill = [c for c in state.crew(vehicle) if not c.down], vehicles.craft_of(vehicle).piloting
            if best := max(able, key=lambda c: (c.station != GUNNER, c.code(skill)), default=None):
                fight.do(Board([best], vehicle, PILOT))
                fight.muster()  # A boarder brings the vehicle over to their side.


def chores(fight: D6Fight, sheet: Sheet) -> list[Shields | Repair]:
    """What this member of a crew would do sooner than fire, the most pressing first."""
    vehicle = vehicles.carrier(fight.state, sheet)
    if not (craft := vehicle.craft):
        return []
    repair = Repair(who=sheet)
    if craft.doom or not vehicles.working_weapons(vehicle):
        return [repair]
    if vehicle is sheet or sheet.station == GUNNER:
        return []
    if sheet.station == PILOT:
        return [] if vehicles.at_station(fight.state, vehicle, OPERATOR) else [Shields(who=sheet)]
    return [Shields(who=sheet), repair] if sheet.station == OPERATOR else [repair]


def best_gun(fight: D6Fight, sheet: Sheet, target: Sheet) -> str:
    """The working weapon nearest to the target's scale. An ion gun ends no fight, so it comes last."""
    if not (vehicle := vehicles.guns_for(fight.state, sheet)) or vehicles.is_inside(target, vehicle):
        return ""
    guns, scale = vehicles.working_weapons(vehicle), vehicles.scale_of(target)
    best = min(
        guns, key=lambda gun: (gun.ion, abs(vehicles.weapon_scale(gun, vehicle) - scale)), default=None
    )
    return best.name if best else ""


def within_reach(fight: D6Fight, sheet: Sheet) -> list[Sheet]:
    """Boarders and those whom they have come for fight each other first, where nobody outside can join in."""
    enemies = fight.enemies(sheet)
    inside = [c for c in enemies if c.aboard and fight.state.is_shut_in(c)]
    outside = [c for c in enemies if c not in inside] if inside else enemies
    return [c for c in inside if c.aboard == sheet.aboard] or outside or enemies


def likely_targets(fight: D6Fight, sheet: Sheet) -> list[Sheet]:
    """The enemies who are nearest to the attacker's own scale."""
    own = vehicles.firing_scale(fight.state, sheet)
    gaps = [(abs(vehicles.scale_of(enemy) - own), enemy) for enemy in within_reach(fight, sheet)]
    least = min(gap for gap, _ in gaps)
    return [enemy for gap, enemy in gaps if gap == least]
