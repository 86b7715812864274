"""A character's sheet, on the screen and for paper."""

from collections.abc import Sequence
from functools import partial

from holodice.engine.commands.actions import group_of
from holodice.engine.commands.attendance import Away
from holodice.engine.commands.cast import SIDES, Remove
from holodice.engine.commands.editing import Detail, Rename, Reveal, Set
from holodice.engine.commands.prep import Keep
from holodice.engine.commands.rounds import Move
from holodice.engine.state.characters import Character
from holodice.engine.state.seats import GM, Viewer
from holodice.engine.views import scene
from holodice.engine.views.offers import field, offer, offered
from holodice.engine.views.shapes import Choice, Field, Offer, Page, Row, Section, SheetView, Tabs
from holodice.refusal import Refused


def sheet(viewer: Viewer, character: Character) -> SheetView:
    card, pages = scene.card(viewer, character), [page() for page in tabs(viewer, character).values()]
    if not viewer.controls(character):
        return SheetView(card, [], pages)
    return SheetView(card, scene.actions(viewer, character), pages, scene.menus(viewer, character))


def tabs(viewer: Viewer, character: Character) -> Tabs:
    made = viewer.system.views.tabs(viewer, character) if viewer.knows(character) else {}
    if viewer.controls(character):
        made["Notes"] = lambda: _manage(viewer, character)
    elif character.about and viewer.knows(character):
        made["About"] = lambda: Page("About", [Section("About", text=character.about)])

    def page(title: str) -> Page:
        shown = made[title]()
        assert shown.title == title
        if viewer.controls(character):
            shown.offers = [*scene.takeback(viewer, character), *shown.offers]
        return shown

    return {title: partial(page, title) for title in made}


def printed(viewer: Viewer, character: Character) -> list[Section]:
    if not viewer.knows(character):
        raise Refused(f"Only the GM knows {character.name}'s numbers; ask them.")
    sections = viewer.system.views.printed(viewer, character)
    if character.about:
        sections.append(Section("About", text=character.about))
    return sections


def renaming(viewer: Viewer, character: Character) -> Offer:
    return offer(viewer, "Rename", Rename(character, ""), [field(Rename, "to", "New name")])


def saving(viewer: Viewer, character: Character, fields: Sequence[Field]) -> Offer:
    """A form whose fields are set on the sheet."""
    return offer(viewer, "Save", Set(character, {}), fields)


def _manage(viewer: Viewer, character: Character) -> Page:
    texts = [
        Field("about", "Description", "long", default=character.about),
        Field("portrait", "Portrait", "picture", default=character.portrait),
    ]
    offers = [renaming(viewer, character)]
    if viewer.gm:
        texts.append(
            Field("notes", "GM's notes", "long", default=character.notes, hint="Players never see these.")
        )
        texts.insert(0, Field("side", "Side", "choice", list(map(Choice, SIDES)), str(character.side), True))
        if not (character.is_player or character.hidden) and (players := viewer.state.players()):
            runner = viewer.state.characters.get(character.run_by)
            texts.insert(
                1,
                Field(
                    "run_by",
                    "Run by",
                    "choice",
                    list(map(Choice, [GM.name, *players])),
                    runner.name if runner else GM.name,
                    True,
                ),
            )
        for place in ("up", "down"):
            offers += offered(viewer, f"Move {place}", Move(character, place))
        if character.is_player and not character.away:
            offers.append(offer(viewer, "Mark as away", Away([character])))
        if character.hidden:
            offers.append(offer(viewer, "Reveal", Reveal([character])))
        elif character.run_by_gm:
            offers.append(offer(viewer, "Hide", Set(character, {"hidden": "yes"})))
        if not character.is_player and all(k.name != group_of(character.name) for k in viewer.state.library):
            offers.append(offer(viewer, "Keep in library", Keep(character)))
        offers.append(offer(viewer, "Remove", Remove(character), style="danger"))
    form = saving(viewer, character, texts)
    sections = [Section("At the table", offers=offers), Section("Notes", form=form)]
    detail = offered(
        viewer,
        "Add a detail",
        Detail(character, ""),
        [field(Detail, "label"), field(Detail, "text", required=True)],
        Detail.summary(),
    )
    if character.details or (detail and character.is_player):
        rows = [
            Row(label, hint=text, offers=offered(viewer, "Remove", Detail(character, label)))
            for label, text in character.details.items()
        ]
        sections.insert(0 if rows else len(sections), Section("Details", rows, offers=detail))
    return Page("Notes", sections)
