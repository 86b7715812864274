"""What one seat's screen shows, as regions of HTML drawn from that seat's view alone."""

from typing import NamedTuple

from holodice.engine.state.characters import PLAYER
from holodice.engine.state.seats import Seat, Viewer
from holodice.engine.views import scene
from holodice.engine.views.shapes import Offer, Scene
from holodice.engine.views.story import Post, for_chat
from holodice.store import StoredTable
from holodice.web import stage
from holodice.web.drawing import Drawings, draw
from holodice.web.panels import Selection, panel
from holodice.web.whispers import Whispers

FEW_CARDS, MANY_CARDS = 16, 22  # A small cast gets room, and a large one packs tight.


class Cast(NamedTuple):
    """While its shape stays the same, a screen needs only the cards that differ."""

    html: str
    shape: object
    cards: list[str]


class Screens:
    """Every screen of one table at one moment."""

    def __init__(
        self, table: StoredTable, whispers: Whispers | None = None, drawings: Drawings | None = None
    ) -> None:
        self.table = table
        self.whispers = whispers or Whispers(table)
        self.drawings = drawings or Drawings()
        self.now = table.journal.now()
        self._drawn: dict[tuple[Seat, Selection], dict[str, str]] = {}
        self._scenes: dict[bool, Scene] = {}
        self._casts: dict[str, Cast] = {}

    def regions(self, seat: Seat, look: Selection) -> dict[str, str]:
        if (seat, look) not in self._drawn:
            viewer = self.table.viewer(seat, self.now)
            view = self._scenes[viewer.gm] = scene.scene(viewer, self._scenes.get(viewer.gm))
            whispers = self.whispers.of(seat, self.now)
            regions = self._drawn[seat, look] = {
                "status": draw(
                    "board.status", view.round, view.turn, view.clock, _turn_is_down(view), view.event
                ),
                "scene": stage.scene_region(viewer, view),
                "handouts": stage.handouts_region(viewer, view, whispers),
                "whispers": "".join(draw("story.post", post, True) for post in whispers),
                "cast": self.cast(seat.role).html,
                "rolls": _rolls(self.drawings, view),
                "moves": self._moves(viewer, view, look),
                "drawer": self._drawer(viewer, view, whispers, look) if look.panel else "",
            }
            if viewer.gm:
                regions["rolls"] += draw("seats.requests", self.table.seats.recovery.waiting(check=False))
                history = self.table.history(seat, self.now)
                on_stage = stage.next_scene(viewer)
                offers = [offer for offer in view.offers if offer not in on_stage]
                regions["tools"] = self.drawings.draw("board.tools", offers, history, for_chat(view.party()))
                regions["menu"] = _menu(viewer, look.menu)
        return self._drawn[seat, look]

    def cast(self, role: str) -> Cast:
        """For a role whose regions have been drawn."""
        if role not in self._casts:
            self._casts[role] = _cast(self._scenes[role == "gm"], role)
        return self._casts[role]

    def _moves(self, viewer: Viewer, view: Scene, look: Selection) -> str:
        if viewer.gm:
            return _gm_moves(self.drawings, viewer, view, look.focus)
        if viewer.seat.role == "spectator":
            return ""
        if not view.actions:
            taken = {who for seat in self.table.seats.all(check=False) for who in seat.characters}
            free = [c.name for c in viewer.state.players().values() if c.id not in taken]
            return draw("board.seatless", free, view.offers)
        return _own_moves(self.drawings, view)

    def _drawer(self, viewer: Viewer, view: Scene, whispers: list[Post], look: Selection) -> str:
        if look.panel == "handouts" and not viewer.gm:
            return stage.received(view, whispers, look.name, look.tab)
        return panel(self.table, self.drawings, viewer, look)


def _cast(view: Scene, role: str) -> Cast:
    lineup = view.lineup()
    cards = [
        draw("vehicles.crewed", card, crew, view.turn, role)
        if crew
        else draw("board.card", card, card.name == view.turn, role)
        for card, crew in lineup
    ]
    away = sum(card.away for card in view.characters.values())
    size = "few" if len(cards) <= FEW_CARDS else "many" if len(cards) >= MANY_CARDS else ""
    html = (
        f'<ol class="cards {size}">{"".join(cards)}</ol>' if cards else draw("board.nobody", role, away > 0)
    )
    html += draw("board.away", away) if away and role == "gm" else ""
    return Cast(html, (away, [(card.name, bool(crew)) for card, crew in lineup]), cards)


def _menu(viewer: Viewer, name: str) -> str:
    character = viewer.named().get(name) if name else None
    return draw("menus.beside_card", name, scene.menus(viewer, character)) if character else ""


def _gm_moves(drawings: Drawings, viewer: Viewer, view: Scene, focus: str) -> str:
    named = viewer.named()
    if not (character := named.get(focus) or named.get(view.turn or "")):
        return draw("board.idle", "Pick a character to act for them." if view.lineup() else "")
    cue = "" if focus in named or _turn_is_down(view) else "Up now"
    actions = view.actions.get(character.name) or scene.actions(viewer, character)
    card = view.characters[character.name]
    # The conditions are many, so they are drawn only when their menu is opened.
    menus = viewer.system.views.menus(viewer, character) if scene.has_menus(viewer, character) else None
    return drawings.draw(
        "board.moves", card, actions, cue, True, True, menus, view.characters.get(card.aboard)
    )


def _turn_is_down(view: Scene) -> bool:
    return view.turn is not None and view.characters[view.turn].down


def _own_moves(drawings: Drawings, view: Scene) -> str:
    """A player's characters. The one who is up comes first, and carries the offers that are the seat's."""
    # A roll that waits for this player comes before anything else that they could do.
    lead = not any(roll.offers for roll in view.rolls)
    first, *rest = sorted(
        view.actions, key=lambda name: (name != view.turn, view.characters[name].kind != PLAYER)
    )
    cue = "Your turn" if first == view.turn and not _turn_is_down(view) else ""

    def moves(name: str, offers: list[Offer], cue: str = "") -> str:
        card = view.characters[name]
        return drawings.draw(
            "board.moves", card, offers, cue, False, lead, None, view.characters.get(card.aboard)
        )

    own = moves(first, view.actions[first] + view.offers, cue)
    return own + "".join(moves(name, view.actions[name]) for name in rest)


def _rolls(drawings: Drawings, view: Scene) -> str:
    """What this seat can answer comes first. Other people's parts in a volley shrink to one line."""
    if not (view.rolls or view.prompts):
        return ""
    own, others, groups = list[str](), list[str](), dict[str, list[str]]()
    for roll in sorted(view.rolls, key=lambda roll: not roll.rolls):
        bare = bool(roll.group and not roll.rolls)
        if roll.offers:
            own.append(drawings.draw("board.roll", roll, bare and view.role == "gm"))
        elif bare:
            groups.setdefault(roll.group, []).extend(roll.waiting)
        elif roll.own:
            own.append(drawings.draw("board.roll", roll, False))
        else:
            others.append(
                draw("board.glimpse", roll)
                if view.role == "player"
                else drawings.draw("board.roll", roll, False)
            )
    large = sum(bool(roll.rolls) for roll in view.rolls) if view.role == "gm" else 0
    heading = draw("board.heading", len(view.rolls) * (large > 1)) if view.rolls else ""
    advised = {view.characters[name].advice for name in view.actions if view.role == "player"}
    prompts = draw("board.prompts", [prompt for prompt in view.prompts if prompt not in advised])
    return "".join([heading, *own, prompts, *others, draw("board.groups", groups)])
