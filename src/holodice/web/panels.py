"""What a screen has open, and the panel that its drawer then shows."""

from collections.abc import Callable

from msgspec import Struct

from holodice import exchange
from holodice.engine.language import completion
from holodice.engine.state.seats import Viewer
from holodice.engine.views import adventure, pages, scene
from holodice.engine.views.options import option_groups
from holodice.engine.views.preparation import preparation
from holodice.store import StoredTable
from holodice.web.drawing import Drawings

PANELS = {
    "gm": {
        "cast": "Cast",
        "scenes": "Scenes",
        "attendance": "Attendance",
        "seats": "Seats",
        "forecast": "Forecast",
        "options": "Options",
        "files": "Files",
        "help": "Help",
    },
    "player": {"seats": "My seat"},
    "spectator": {},
}


class Selection(Struct, frozen=True):
    """What a screen has open."""

    focus: str = ""  # The character whose actions the GM has picked, if not the one who is up.
    panel: str = ""
    name: str = ""
    tab: str = ""
    menu: str = ""  # The character whose card has its menu open.


def panel(table: StoredTable, drawings: Drawings, viewer: Viewer, look: Selection) -> str:
    """Nothing, if this seat has no such panel."""
    draw, state = drawings.draw, viewer.state
    panels: dict[str, Callable[[], str]] = {
        "sheet": lambda: _sheet(table, drawings, viewer, look),
        "seats": lambda: draw("seats.my_seat", [event.title for event in reversed(state.events)]),
        "files": lambda: _files(table, drawings, viewer),
    }
    if viewer.gm:
        panels |= {
            "seats": lambda: _seats(table, drawings, viewer),
            "cast": lambda: draw("sheet.desk", preparation(viewer)),
            "scenes": lambda: draw("sheet.desk", adventure.scenes_page(viewer)),
            "handouts": lambda: draw("sheet.desk", adventure.handouts_page(viewer)),
            "attendance": lambda: draw("season.attendance", adventure.attendance_page(viewer)),
            "options": lambda: draw("options.editor", option_groups(state.rules)),
            "forecast": lambda: draw("panels.forecast_form", [*state.encounters], [*viewer.system.tactics()]),
            "help": lambda: draw("panels.help", _topics(viewer)),
        }
    return panels[look.panel]() if look.panel in panels and viewer.seat.role != "spectator" else ""


def _sheet(table: StoredTable, drawings: Drawings, viewer: Viewer, look: Selection) -> str:
    if not (character := viewer.named().get(look.name)):
        return drawings.draw("sheet.gone")
    tabs = pages.tabs(viewer, character)
    tab = tabs.get(look.tab) or next(iter(tabs.values()), None)
    card, shown = scene.card(viewer, character), tab() if tab else None
    return drawings.draw("sheet.sheet", card, [*tabs], shown, exchange.formats(table))


def _files(table: StoredTable, drawings: Drawings, viewer: Viewer) -> str:
    used = table.pictures.usage() if viewer.gm else None
    pictures = (str(used), used.unused) if used and used.pictures else None
    imports = bool(exchange.formats(table))
    return drawings.draw("panels.files", viewer.gm, table.name, imports, exchange.PARTS, pictures)


def _seats(table: StoredTable, drawings: Drawings, viewer: Viewer) -> str:
    seats = table.seats.all(check=False)
    owner = {who: seat.key for seat in seats for who in seat.characters}
    owners = {name: owner.get(c.id, "") for name, c in viewer.state.players().items()}
    return drawings.draw("seats.seats", viewer.seat.key, seats, owners, table.seats.endings())


def _topics(viewer: Viewer) -> dict[str, list[tuple[str, str]]]:
    topics: dict[str, list[tuple[str, str]]] = {}
    for command in completion.commands_for(viewer):
        topics.setdefault(command.topic, []).append(
            (command.usage(viewer), command.help(viewer.state.rules).replace("`", ""))
        )
    return topics
