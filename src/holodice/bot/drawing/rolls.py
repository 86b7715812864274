"""The open rolls, as both the public messages and the private panels need them."""

from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import Seat, Viewer
from holodice.engine.views.shapes import Offer, RollView


def open_rolls(viewer: Viewer) -> dict[int, RollView]:
    return {
        roll.id: viewer.system.views.roll(viewer, roll) for roll in viewer.state.rolls if viewer.follows(roll)
    }


def player_viewer(now: Snapshot, character: int) -> Viewer:
    """A player knows nothing that a spectator does not, so their offers can be drawn in public."""
    return now.viewer(Seat("player", characters=frozenset({character})))


def usual_ruling(viewer: Viewer, roll: int) -> Offer | None:
    """The GM's usual answer to a roll, if it takes one click."""
    views = (viewer.system.views.roll(viewer, each) for each in viewer.state.rolls if each.id == roll)
    usual = [offer for view in views for offer in view.offers if offer.style == "primary"]
    return usual[0] if len(usual) == 1 and not (usual[0].fields or usual[0].confirm) else None
