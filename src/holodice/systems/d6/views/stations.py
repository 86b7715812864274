"""What those aboard a vehicle can do at their stations."""

from msgspec.structs import replace

from holodice.engine import turns
from holodice.engine.state.characters import ALLY, ENEMY, FOE, VEHICLE
from holodice.engine.views.offers import allowed, field, offer, offered
from holodice.engine.views.shapes import Offer, Style
from holodice.systems.d6.commands.boarding import Board, Leave, Spare
from holodice.systems.d6.commands.building import Add
from holodice.systems.d6.commands.crewing import Jump, Repair, Shields
from holodice.systems.d6.commands.gear import Give
from holodice.systems.d6.commands.harm import Damage
from holodice.systems.d6.rules import vehicles
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.craft import GUNNER, OPERATOR, PASSENGER, PILOT, PILOTING, STATIONS
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.views.chases import chase_offer
from holodice.systems.d6.views.forms import LEVELS, extras, people

STATION = "Station"
_STOCK_CREW = "Its every skill, such as 4D, so that it acts by itself. Leave it empty if people will board."
MOST_BOARDED = 3  # Vehicles that each have a button. More share a form.


def work(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    """The rolls of this character's station, beside its guns. Anyone repairs."""
    state, offers = viewer.state, []
    vehicle = vehicles.carrier(state, sheet)
    is_flying = vehicles.flown_by(state, sheet) is not None
    is_operating = bool(sheet.aboard) and sheet.station == OPERATOR
    if is_operating or (is_flying and not vehicles.at_station(state, vehicle, OPERATOR)):
        offers += _roll(viewer, "Raise shields", Shields(who=sheet))
    if is_flying or not vehicle.craft:
        offers += chase_offer(viewer, sheet)
    if is_flying or is_operating:
        offers += _roll(viewer, "Jump to hyperspace", Jump(who=sheet))
    for other in (c for c in viewer.cast() if c.craft and c.craft.hits):
        if other is vehicle or (other.side is sheet.side and not vehicle.craft and not sheet.run_by_gm):
            style: Style = "urgent" if vehicles.craft_of(other).doom else ""
            offers += _roll(viewer, f"Repair {other.name}", Repair(who=sheet, vehicle=other), style)
    return offers


def in_order(viewer: D6Viewer, sheet: Sheet, attacks: list[Offer], rolls: list[Offer]) -> list[Offer]:
    """A station's own job comes first, and stands open on its turn. A pilot leaves the guns to a gunner."""
    state, vehicle = viewer.state, vehicles.carrier(viewer.state, sheet)
    has_gunner = bool(vehicles.at_station(state, vehicle, GUNNER))
    if attacks and not (sheet.station == OPERATOR or (sheet.station == PILOT and has_gunner)):
        return attacks + rolls
    is_due = viewer.shared(turns.whose_turn) is sheet and not viewer.system.rounds.has_acted(sheet)
    jobs = [each for each in rolls if each.command.startswith((Shields.verb(), Repair.verb()))]
    if is_due and jobs and not any(each.style for each in rolls):
        jobs[0].style = "primary"
    return rolls + [replace(each, style="") for each in attacks]


def _roll(viewer: D6Viewer, label: str, command: Shields | Repair | Jump, style: Style = "") -> list[Offer]:
    if not (roll := command.planned(viewer)):
        return []
    kind, throw = type(command), roll.throws()[0].seen_by(viewer)
    ask = [field(kind, "difficulty", choices=LEVELS, extra=True), *extras(viewer, kind)]
    if viewer.state.round and not command.who.held:
        ask.insert(0, field(kind, "actions", "Actions this round", extra=True))
    hint = f"{roll.skill} {throw.pool()}, against {roll.difficulty}."
    return [offer(viewer, label, command, ask, hint, style)]


def seats(viewer: D6Viewer, sheet: Sheet) -> list[Offer]:
    """Changing stations, getting in and getting out: one press each."""
    state = viewer.state
    if sheet.craft:
        return _crewing(viewer, sheet)
    if not sheet.aboard:
        near = [c for c in viewer.cast() if c.craft and allowed(viewer, Board([sheet], c))]
        theirs = [c for c in near if c.side is sheet.side and not vehicles.stock_crew(c)]
        if 0 < len(theirs) <= MOST_BOARDED:
            ship = _left_behind_by(viewer, sheet)
            return [
                offer(
                    viewer,
                    f"Board {c.name}",
                    _boarding(viewer, sheet, c),
                    style="urgent" if c is ship else "",
                )
                for c in theirs
            ]
        ask = [field(Board, "vehicle", choices=people(theirs + [c for c in near if c not in theirs]))]
        return (
            [offer(viewer, "Board", Board([sheet], near[0]), [*ask, field(Board, "as", STATION)])]
            if near
            else []
        )
    vehicle, offers = state.characters[sheet.aboard], []
    for station in STATIONS if viewer.sees(vehicle) else ():
        is_needed = station == PILOT and not (vehicles.pilot(state, vehicle) or sheet.down)
        style: Style = "chosen" if station == sheet.station else "urgent" if is_needed else ""
        offers += offered(viewer, station.capitalize(), Board([sheet], vehicle, station), style=style)
    for each in offers:
        each.group = f"{STATION} on {viewer.name(vehicle)}"
    is_lost = vehicle.dead or vehicles.craft_of(vehicle).doom
    label = "Leave the wreck" if vehicle.dead else "Bail out" if is_lost else "Get out"
    return offers + offered(viewer, label, Leave([sheet]), style="urgent" if vehicle.dead else "")


def _boarding(viewer: D6Viewer, sheet: Sheet, vehicle: Sheet) -> Board:
    """Once it has a pilot, idle guns are a better place than a passenger's seat."""
    state = viewer.state
    is_idle = vehicles.working_weapons(vehicle) and not vehicles.at_station(state, vehicle, GUNNER)
    if is_idle and vehicles.pilot(state, vehicle) and not sheet.down:
        return Board([sheet], vehicle, GUNNER)
    return Board([sheet], vehicle)


def _crewing(viewer: D6Viewer, vehicle: Sheet) -> list[Offer]:
    """The GM seats people from the vehicle's side too."""
    outside = [c for c in viewer.cast() if c.aboard != vehicle.id and allowed(viewer, Board([c], vehicle))]
    outside.sort(key=lambda c: (c.side is not vehicle.side, not c.is_player))
    offers = []
    if outside and viewer.gm:
        who = field(Board, "name", "Who", people(outside), outside[0].name)
        ask = [replace(who, type="choice", hint=""), field(Board, "as", STATION)]
        offers.append(offer(viewer, "Put someone aboard", Board([outside[0]], vehicle), ask))
    return offers + offered(viewer, "Everyone out", Leave([vehicle]))


def mounting(viewer: D6Viewer, vehicle: Sheet) -> list[Offer]:
    ask = [field(Give, "item", "Name"), field(Give, "damage", default="5D", required=True)]
    ask += [field(Give, "control", "Fire control"), field(Give, "ion"), field(Give, "scale", extra=True)]
    return [offer(viewer, "Mount a weapon", Give(vehicle, ""), ask)] * (viewer.gm and not vehicle.dead)


def jolts(viewer: D6Viewer) -> list[Offer]:
    """For the GM: the damage that a hit may do to those aboard (V7)."""
    offers = []
    for vehicle in (c for c in viewer.cast() if c.craft and c.craft.jolts):
        if due := vehicles.jolts_due(viewer.state, vehicle):
            damage, crew = max(due, key=lambda jolt: jolt[0])
            more = f" (1 of {len(due)})" * (len(due) > 1)
            label = f"{code(damage)} damage to those aboard {vehicle.name}{more}"
            offers += offered(viewer, label, Damage(crew, damage), style="urgent")
            offers.append(offer(viewer, "Spare them", Spare(vehicle), hint=vehicle.name, style="primary"))
    return offers


def prompts(viewer: D6Viewer) -> list[str]:
    return [text for c in viewer.cast() if c.craft and (text := _trouble(viewer, c))]


def _trouble(viewer: D6Viewer, vehicle: Sheet) -> str:
    """What keeps a vehicle from its usual work, and the way on."""
    state, craft, name = viewer.state, vehicles.craft_of(vehicle), vehicle.name
    crew = [c for c in state.crew(vehicle) if viewer.sees(c) and not c.dead]
    if vehicle.dead:
        return f"{name} is a wreck. Those aboard can leave it, or be carried out." * bool(crew)
    if craft.doom:
        return f"{name} is about to be lost. A repair saves it." + " Or bail out." * bool(crew)
    if craft.jumped:
        return f"{name} has jumped away." + " End the fight, or go on without it." * viewer.gm
    if not (state.round and any(not c.down for c in crew)):
        return ""
    if not vehicles.pilot(state, vehicle):
        return f"Nobody is flying {name}. Someone aboard can take the pilot's station."
    if vehicles.controls_dead(vehicle):
        return f"{name}'s controls are dead. Until the ionizing passes, its crew can only make repairs."
    return ""


def advice(viewer: D6Viewer, sheet: Sheet) -> str:
    """For someone whose station gives them nothing to do, or who has none."""
    state = viewer.state
    if sheet.down or sheet.away or sheet.craft:
        return ""
    if not sheet.aboard:
        ship = _left_behind_by(viewer, sheet)
        return f"{sheet.name} is on foot. Board {ship.name} to take a station." if ship else ""
    if not viewer.sees(vehicle := state.characters[sheet.aboard]):
        return ""
    if (trouble := _trouble(viewer, vehicle)) or not state.round:
        return trouble
    if sheet.station == GUNNER and not vehicles.working_weapons(vehicle):
        if any(item.skill for item in vehicle.gear):
            return "Every weapon is out. Each repair takes back the latest hit."
        return f"{vehicle.name} is unarmed. Take another station."
    if sheet.station == PASSENGER and state.is_shut_in(sheet):
        return "A passenger can make repairs. For anything more, take a station."
    return ""


def _left_behind_by(viewer: D6Viewer, sheet: Sheet) -> Sheet | None:
    """The vehicle that holds their friends, while there is nobody on foot to fight."""
    state, enemy = viewer.state, ENEMY.get(sheet.side)
    if not (state.round and sheet.is_player):
        return None
    cast = state.characters.values()
    if any(c.side is enemy and not (c.craft or c.aboard or c.hidden or c.away or c.down) for c in cast):
        return None
    friends = (c for c in cast if c.aboard and c.is_player and c.side is sheet.side and not c.away)
    ships = (state.characters[c.aboard] for c in friends)
    in_reach = (c for c in ships if not (c.dead or c.hidden or vehicles.craft_of(c).jumped))
    return next((c for c in in_reach if c.side is sheet.side and not vehicles.craft_of(c).doom), None)


def recruit(viewer: D6Viewer) -> Offer:
    ask = [
        field(Add, "name"),
        field(Add, "scale", default="starfighter", required=True),
        field(Add, "hull", default="4D", required=True),
        field(Add, "maneuver"),
        field(Add, "shields"),
        replace(field(Add, "crew", "Stock crew"), hint=_STOCK_CREW),
        field(Add, "side", default=FOE, required=True),
        field(Add, "speed", extra=True),
        field(Add, "skill", choices=PILOTING, extra=True),
        field(Add, "open", extra=True),
        field(Add, "count", "How many", extra=True),
        field(Add, "hidden", extra=True),
    ]
    return offer(viewer, "Add a vehicle", Add("", kind=VEHICLE), ask)


def for_the_party(viewer: D6Viewer, craft: str) -> list[Offer]:
    command = Add(craft, like=craft, side=str(ALLY), crew="none")
    ask = [field(Add, "name", default=craft)]
    return [offer(viewer, "For the party", command, ask, "It comes empty, for the players to crew.")]
