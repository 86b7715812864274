"""One open roll's view, while its parts are being gathered."""

from collections.abc import Iterable

from msgspec.structs import replace

from holodice.engine.views.shapes import Offer, RollView
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.rolls import D6Roll
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.wording.rolls import roll_title, workings


class OpenRoll:
    def __init__(self, viewer: D6Viewer, roll: D6Roll) -> None:
        self.viewer, self.roll = viewer, roll
        self.view = RollView(roll.id, roll_title(viewer, roll), rolls=workings(viewer, roll))
        self._standing: list[str] = []
        self._offers: list[tuple[Sheet | None, Offer]] = []

    def say(self, sentence: str) -> None:
        self._standing.append(sentence)

    def wait_for(self, sheet: Sheet | None = None) -> None:
        """For whoever runs this character, or else for the GM."""
        name = sheet.name if sheet and not sheet.run_by_gm else "GM"
        if name not in self.view.waiting:
            self.view.waiting.append(name)

    def add(self, whose: Sheet | None, offers: Iterable[Offer]) -> None:
        """Choices to make for one character, or else about the whole roll."""
        self._offers += [(whose, offer) for offer in offers]

    def finished(self) -> RollView:
        named = bool(self._offers) and self._needs_names()
        self.view.standing = " ".join(self._standing) or "Waiting for the GM."
        self.view.offers = [
            replace(offer, label=f"{whose.name}: {offer.label}") if named and whose else offer
            for whose, offer in self._offers
        ]
        return self.view

    def _needs_names(self) -> bool:
        """Each button says whom it is for if they are for different characters, and all through a blast."""
        viewer = self.viewer
        if len({whose.id for whose, _ in self._offers if whose}) > 1:
            return True
        in_sight = [who for who in self.roll.attacked() if viewer.sees(viewer.state.characters[who])]
        return len(in_sight) > 1 and (viewer.gm or len(viewer.own()) > 1)
