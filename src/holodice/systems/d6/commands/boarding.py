"""Getting in and out of a vehicle, and sparing those aboard (V2, V7)."""

from typing import Annotated

from holodice.engine.commands.actions import some_of
from holodice.engine.commands.base import Arg, Command, Given
from holodice.engine.language.words import listed
from holodice.refusal import Refused
from holodice.systems.d6.rules import pools, vehicles
from holodice.systems.d6.rules.chases import hand_over_chases
from holodice.systems.d6.rules.craft import OPERATOR, PASSENGER, PILOT, STATIONS
from holodice.systems.d6.rules.game import D6Play, D6Viewer, Game
from holodice.systems.d6.rules.sheet import Sheet


def vehicle_choices(viewer: D6Viewer, given: Given) -> dict[str, Sheet]:
    return {name: sheet for name, sheet in viewer.named().items() if sheet.craft}


Vehicle = Annotated[Sheet, Arg("Which vehicle.", vehicle_choices, noun="vehicle")]


class Board(Command[Game]):
    """Get into a vehicle, or change stations in it. It is no action.

    With no station named, it is the pilot's if nobody flies the vehicle, and otherwise a passenger's. When
    several board, their best pilot gets in first.
    """

    topic = "Vehicles"
    needs_presence = True

    who: Annotated[list[Sheet], some_of("Who gets in.", own=True)]
    vehicle: Vehicle
    as_: Annotated[str, Arg("Their station.", STATIONS, noun="station")] = ""

    def riders(self) -> list[Sheet]:
        """Of several, those who are aboard already stay as they are."""
        if len(self.who) == 1:
            return self.who
        outside = [sheet for sheet in self.who if sheet.aboard != self.vehicle.id]
        return sorted(outside, key=lambda c: (c.down, -c.code(vehicles.piloting(c, self.vehicle))))

    def check(self, viewer: D6Viewer) -> None:
        if not (riders := self.riders()):
            raise Refused(f"None of them is left to board {self.vehicle.name}; name one, to change stations.")
        if self.as_ == PILOT and len(riders) > 1:
            raise Refused(f"{self.vehicle.name} has one pilot; name them alone, or leave out as.")
        for sheet in riders:
            self._need_way_in(viewer, sheet)

    def _need_way_in(self, viewer: D6Viewer, sheet: Sheet) -> None:
        state, vehicle = viewer.state, self.vehicle
        if sheet.craft:
            raise Refused(f"{sheet.name} is a vehicle; name the person first, and then what they board.")
        vehicles.craft_of(vehicle)
        if vehicle.dead:
            raise Refused(f"{vehicle.name} is destroyed; choose another vehicle.")
        if vehicle.hidden and not sheet.run_by_gm:
            raise Refused(f"{vehicle.name} is hidden; reveal it before a player boards.")
        flying = [c for c in vehicles.at_station(state, vehicle, PILOT) if c is not sheet]
        if self.as_ == PILOT and flying:
            raise Refused(
                f"{viewer.name(flying[0])} is flying {vehicle.name}; they must take another station first."
            )
        if viewer.gm:
            return
        pools.need_able(sheet)
        if sheet.aboard != vehicle.id:
            _need_not_jumped(viewer, sheet)
            _need_not_jumped(viewer, vehicle)
            if vehicle.side is not sheet.side:
                viewer.gm_only(f"put {sheet.name} aboard a vehicle that is not on their side")

    def run(self, play: D6Play) -> None:
        for sheet in self.riders():
            self._seat(play, sheet)

    def _seat(self, play: D6Play, sheet: Sheet) -> None:
        state, vehicle = play.state, self.vehicle
        was_aboard = sheet.aboard == vehicle.id
        usual = sheet.station if was_aboard else PASSENGER
        station = self.as_ or (usual if sheet.down or vehicles.pilot(state, vehicle) else PILOT)
        if not vehicles.stock_crew(vehicle) and (
            station == PILOT or all(c.down for c in state.crew(vehicle))
        ):
            vehicle.side = sheet.side
        for other in state.characters.values() if station == PILOT else ():
            if other.aboard == vehicle.id and other.station == PILOT:  # They have fallen, or are away.
                other.station = PASSENGER
        if not was_aboard:  # They are now wherever it is.
            hand_over_chases(state, sheet, vehicle)
            sheet.range = sheet.cover = ""
        sheet.aboard, sheet.station = vehicle.id, station
        place = "the pilot" if station == PILOT else f"{'an' if station == OPERATOR else 'a'} {station}"
        news = f"is now {place} of" if was_aboard else "boards"
        play.say(f"{sheet.name} {news} {vehicle.name}{'' if was_aboard else f' as {place}'}.", sheet, vehicle)


def _need_not_jumped(viewer: D6Viewer, sheet: Sheet) -> None:
    if (craft := vehicles.carrier(viewer.state, sheet).craft) and craft.jumped:
        viewer.gm_only("move someone to or from a ship that has jumped away")


class Leave(Command[Game]):
    """Get out of a vehicle. It is no action. The GM can name the vehicle, to put everyone out of it."""

    topic = "Vehicles"

    who: Annotated[list[Sheet], some_of("Who gets out.", own=True)]

    def leavers(self, state: Game) -> list[Sheet]:
        named = {sheet.id for sheet in self.who}
        return [c for c in state.characters.values() if c.aboard and named & {c.id, c.aboard}]

    def check(self, viewer: D6Viewer) -> None:
        if not (leavers := self.leavers(viewer.state)):
            names = listed([sheet.name for sheet in self.who]) or "The party"
            if any(sheet.craft for sheet in self.who):
                raise Refused(f"Nobody is aboard {names}; name someone who is in a vehicle.")
            raise Refused(f"{names} can leave no vehicle, being in none; board one first.")
        for sheet in () if viewer.gm else leavers:
            viewer.need_control(sheet)
            pools.need_able(sheet)
            _need_not_jumped(viewer, sheet)

    def run(self, play: D6Play) -> None:
        for sheet in self.leavers(play.state):
            vehicle = play.state.characters[sheet.aboard]
            sheet.disembark()
            sheet.range = sheet.range or vehicle.range
            play.say(f"{sheet.name} leaves {vehicle.name}.", sheet, vehicle)


class Spare(Command[Game]):
    """Let those aboard a vehicle off the damage that its hits would do to them."""

    gm = True
    topic = "Vehicles"

    vehicle: Vehicle

    def check(self, viewer: D6Viewer) -> None:
        if not vehicles.jolts_due(viewer.state, self.vehicle):
            raise Refused(f"No damage is due to those aboard {self.vehicle.name}; there is nothing to spare.")

    def run(self, play: D6Play) -> None:
        vehicles.craft_of(self.vehicle).jolts = []
        play.whisper(f"Those aboard {self.vehicle.name} are spared.")
