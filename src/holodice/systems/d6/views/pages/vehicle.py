"""A vehicle's sheet, on screen and on paper."""

from collections.abc import Iterable

from msgspec.structs import replace

from holodice.engine.views.offers import offered
from holodice.engine.views.pages import saving
from holodice.engine.views.shapes import Choice, Field, Offer, Page, Row, Section, Tabs
from holodice.systems.d6.commands.boarding import Board, Leave
from holodice.systems.d6.commands.gear import Drop
from holodice.systems.d6.rules import vehicle_sheets, vehicles
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.craft import DAMAGE_LEVELS, PILOTING, SCALES, STATIONS
from holodice.systems.d6.rules.flying import JUMP, REPAIR, jump_penalty
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.views import stations
from holodice.systems.d6.wording.vehicles import loss

_LABELS = {
    "skill": "Piloting skill",
    "crew": "Stock crew",
    "open": "Open to attack",
    "raised": "Shields raised",
    "jumped": "Jumped away",
}
_NO_CREW = "Nobody is aboard."


def tabs(viewer: D6Viewer, vehicle: Sheet) -> Tabs:
    made: Tabs = {"Vehicle": lambda: _page(viewer, vehicle)}
    if viewer.gm:
        made["Edit"] = lambda: _corrections(viewer, vehicle)
    return made


def _page(viewer: D6Viewer, vehicle: Sheet) -> Page:
    weapons, crew = _weapons(viewer, vehicle), _crew(viewer, vehicle)
    crew.rows += _on_foot(viewer, vehicle)
    crew.offers += stations.seats(viewer, vehicle) if viewer.gm else []
    weapons.offers += stations.mounting(viewer, vehicle)
    sections = [*_damage(vehicle), _numbers(vehicle), weapons, crew, *_cargo(vehicle)]
    return Page("Vehicle", sections)


def printed(viewer: D6Viewer, vehicle: Sheet) -> list[Section]:
    sections = [_numbers(vehicle), _weapons(viewer, vehicle), *_damage(vehicle), _crew(viewer, vehicle)]
    return [
        Section(each.title, [Row(row.label, row.value, row.hint) for row in each.rows], each.text)
        for each in (*sections, *_cargo(vehicle))
    ]


def _numbers(vehicle: Sheet) -> Section:
    craft = vehicles.craft_of(vehicle)

    def row(label: str, now: str, built: str, hint: str) -> Row:
        return Row(label, now if now == built else f"{now} of {built}", hint)

    rows = [
        Row("Scale", craft.scale, "Open: those aboard can be attacked." * craft.open),
        Row("Hull", code(craft.hull), "It resists damage."),
        row(
            "Maneuver",
            code(vehicles.maneuver(vehicle)),
            code(craft.maneuver),
            f"It adds to {craft.piloting}.",
        ),
    ]
    if craft.shields:
        hint = f"Raised with {craft.shield_skill}, they add to the hull."
        rows.append(row("Shields", code(craft.shields_left), code(craft.shields), hint))
    if craft.speed:
        rows.append(
            row("Speed", f"{craft.speed_left:g}", str(craft.speed), "The faster gains 1D in a chase.")
        )
    if craft.has_hyperdrive and not vehicle.dead:
        rows.append(Row("Jump", str(JUMP + jump_penalty(craft)), "The usual difficulty, for Astrogation."))
    return Section("Numbers", rows)


def _weapons(viewer: D6Viewer, vehicle: Sheet) -> Section:
    craft = vehicles.craft_of(vehicle)
    rows = [
        Row(
            name,
            "out" if craft.is_out(name) else code(item.damage),
            f"{item.skill}; {item.effect()}",
            offers=offered(viewer, "Remove", Drop(vehicle, name), style="danger") if viewer.gm else [],
        )
        for name, item in vehicle.kit().items()
        if item.skill
    ]
    return Section("Weapons", rows, "" if rows else "It is unarmed.")


def _damage(vehicle: Sheet) -> list[Section]:
    craft = vehicles.craft_of(vehicle)
    if craft.damage not in REPAIR:
        return []
    rows = [Row(hit.level.capitalize(), loss(hit)) for hit in reversed(craft.hits)]
    text = (
        f"{craft.repair_skill} against {REPAIR[craft.damage]} takes back the latest hit, which is first here."
    )
    return [Section("Damage", rows, text)]


def _crew(viewer: D6Viewer, vehicle: Sheet) -> Section:
    crew = sorted(filter(viewer.sees, viewer.state.crew(vehicle)), key=lambda c: STATIONS.index(c.station))
    rows = [Row(c.name, c.station, c.health * c.down) for c in crew]
    for row, sheet in zip(rows, crew, strict=True):
        row.offers = _stations(viewer, sheet, vehicle) + offered(viewer, "Get out", Leave([sheet]))
    if stock := vehicles.stock_crew(vehicle):
        rows.append(Row("Stock crew", code(stock), "Its every skill, and its Dexterity."))
    return Section("Crew", rows, "" if rows else _NO_CREW)


def _on_foot(viewer: D6Viewer, vehicle: Sheet) -> list[Row]:
    """The players on its side go straight to a station, with one press each."""
    friends = [c for c in viewer.party() if c.side is vehicle.side and not c.aboard and viewer.controls(c)]
    rows = [Row(c.name, hint="Not aboard.", offers=_stations(viewer, c, vehicle)) for c in friends]
    return [row for row in rows if row.offers]


def _stations(viewer: D6Viewer, sheet: Sheet, vehicle: Sheet) -> list[Offer]:
    others = [station for station in STATIONS if station != sheet.station]
    return [each for s in others for each in offered(viewer, s.capitalize(), Board([sheet], vehicle, s))]


def _cargo(vehicle: Sheet) -> list[Section]:
    rows = [
        Row(name, f"x {item.count}" * (item.count > 1), item.note)
        for name, item in vehicle.kit().items()
        if not item.skill
    ]
    rows += [Row("Credits", str(vehicle.credits))] * bool(vehicle.credits)
    return [Section("Cargo", rows)] if rows else []


def _corrections(viewer: D6Viewer, vehicle: Sheet) -> Page:
    piloting = dict.fromkeys([vehicles.craft_of(vehicle).piloting, *PILOTING])
    choices: dict[str, Iterable[str]] = {"scale": SCALES, "skill": piloting, "damage": DAMAGE_LEVELS}
    flags = ("open", "hyperdrive", "raised", "ionized", "jumped")

    def one(key: str) -> Field:
        made = Field(key, _LABELS.get(key, key.capitalize()), default=vehicle_sheets.read(vehicle, key))
        if names := choices.get(key, ("no", "yes") if key in flags else ()):
            return replace(made, type="choice", choices=[Choice(str(name)) for name in names], required=True)
        return made

    return Page(
        "Edit",
        [
            Section(title, form=saving(viewer, vehicle, list(map(one, keys))))
            for title, keys in (("As built", vehicle_sheets.NUMBERS), ("As it stands", vehicle_sheets.STATE))
        ],
    )
