"""The pages behind the board: a character's sheet, the GM's preparation and the table's options."""

from collections import Counter
from typing import Any

from holodice.engine.cast import Add, Remove, Rename, Reveal, Set, group_of
from holodice.engine.offers import field, offer
from holodice.engine.prep import Deploy, Discard, Keep, Prepare, Sweep
from holodice.engine.rounds import Move
from holodice.engine.scene import actions, card
from holodice.engine.seats import Eye
from holodice.engine.talk import Option
from holodice.engine.views import Choice, Field, Offer, Page, Row, Section, SheetView
from holodice.engine.words import listed
from holodice.refusal import Refused


def sheet(eye: Eye[Any], character: Any) -> SheetView:
    pages = eye.system.pages(eye, character) if eye.knows(character) else []
    if not eye.controls(character):
        if character.about and eye.knows(character):
            pages.append(Page("About", [Section("About", text=character.about)]))
        return SheetView(card(eye, character), [], pages)
    return SheetView(card(eye, character), actions(eye, character), [*pages, _manage(eye, character)])


def printed(eye: Eye[Any], character: Any) -> list[Section]:
    if not eye.knows(character):
        raise Refused(f"Only the GM knows {character.name}'s numbers; ask them.")
    sections = eye.system.printed(character)
    if character.about:
        sections.append(Section("About", text=character.about))
    return sections


def _manage(eye: Eye[Any], character: Any) -> Page:
    texts = [Field("about", "Description", "long", default=character.about)]
    offers = [offer(eye, "Rename", Rename, character, ask=[field(Rename, "to", "New name")])]
    if eye.gm:
        texts.append(
            Field("notes", "GM's notes", "long", default=character.notes, hint="Players never see these.")
        )
        offers += [offer(eye, f"Move {place}", Move, character, place) for place in ("up", "down")]
        if character.hidden:
            offers.append(offer(eye, "Reveal", Reveal, character))
        elif not character.is_player:
            offers.append(offer(eye, "Hide", Set, character, with_={"hidden": "yes"}))
        if not character.is_player and all(k.name != group_of(character.name) for k in eye.state.library):
            offers.append(offer(eye, "Keep in library", Keep, character))
        offers.append(offer(eye, "Remove", Remove, character, style="danger"))
    form = offer(eye, "Save", Set, character, ask=texts)
    return Page("Notes", [Section("At the table", offers=offers), Section("Notes", form=form)])


def preparation(eye: Eye[Any]) -> Page:
    """For the GM alone."""
    state = eye.state
    npcs = [c for c in eye.cast() if not c.is_player]
    tidy = [offer(eye, "Sweep away the fallen", Sweep)] if any(npc.down for npc in npcs) else []
    if npcs:
        ask = [
            field(Prepare, "encounter", "Name"),
            field(Prepare, "with", "Only these", [c.name for c in npcs]),
        ]
        tidy.append(offer(eye, "Save NPCs as an encounter", Prepare, ask=ask))
    encounters = [_encounter(eye, name, kept) for name, kept in state.encounters.items()]
    library = [
        Row(kept.name, kept.kind, kept.about, offers=[_copies(eye, kept.name), _discard(eye, kept.name)])
        for kept in state.library
    ]
    stock = [Row(name, hint=about, offers=[_copies(eye, name)]) for name, about in eye.system.stock.items()]
    recruits = eye.system.recruits(eye) or [offer(eye, "Add a character", Add, ask=[field(Add, "name")])]
    sections = [
        Section("Add to the table", offers=recruits),
        Section("Encounters", encounters, "" if encounters else _NO_ENCOUNTERS, tidy),
        Section("Library", library, "" if library else _NO_LIBRARY),
        Section("Stock foes", stock),
    ]
    return Page("Cast", sections, searchable=True)


_NO_LIBRARY = "On an NPC's sheet, press Notes and then Keep in library. You can add copies from here."
_NO_ENCOUNTERS = (
    "Add NPCs, hidden if players are watching, and save them as an encounter. One click deploys it."
)


def _encounter(eye: Eye[Any], name: str, npcs: list[Any]) -> Row:
    sizes = Counter(group_of(npc.name) for npc in npcs)
    offers = [
        offer(eye, "Deploy", Deploy, name, style="primary"),
        offer(eye, "Deploy hidden", Deploy, name, with_={"hidden": "yes"}),
        _discard(eye, name),
    ]
    return Row(name, hint=listed([f"{size} x {group}" for group, size in sizes.items()]), offers=offers)


def _discard(eye: Eye[Any], name: str) -> Offer:
    return offer(eye, "Discard", Discard, name, style="danger")


def _copies(eye: Eye[Any], name: str) -> Offer:
    ask = [field(Add, "count", "How many"), field(Add, "hidden")]
    return offer(eye, "Add", Add, name, with_={"like": name}, ask=ask)


def options(eye: Eye[Any]) -> Page:
    fields = [
        Field(key, o.label, "choice", [Choice(c) for c in o.choices], eye.option(key), True, o.help)
        for key, o in eye.system.options.items()
    ]
    return Page("Options", [Section("Table options", form=offer(eye, "Save", Option, ask=fields))])
