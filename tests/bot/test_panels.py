"""Every offer that the engine makes can be reached, in a message or modal that Discord would take."""

import random

import pytest
from cachetools import cached
from simcord.components import validate_components, validate_modal

import holodice
from holodice.bot import limits
from holodice.bot.drawing import addresses, forms, messages
from holodice.bot.drawing.addresses import ASK, CONFIRM, DO, HOME, SEE, Address
from holodice.bot.drawing.panels import Panels
from holodice.engine.views import pages
from holodice.engine.views.shapes import Field, Offer
from tests import random_play


def crawl(panels):
    """The commands of all the buttons that can be reached from the first panel."""
    commands, seen, left = set(), set(), [(HOME, 0)]
    while left:
        if (here := left.pop()) in seen:
            continue
        seen.add(here)
        letter, offers = panels.message(*here), panels.find(here[0]).offers_by_key()
        assert messages.size(letter.text) <= limits.DESCRIPTION
        validate_components(letter.arguments()["view"].to_components())
        for row in (row for row in letter.rows if not getattr(row, "address", "")):  # Ticks are not offers.
            found = (
                [i.value for i in row.items] if isinstance(row, messages.Menu) else [b.address for b in row]
            )
            assert all(len(address) <= 100 for address in found) and len(set(found)) == len(found)
            for at in (Address(*address.split(":")) for address in found):
                if at.action == SEE:
                    left.append((at.place, int(at.screen or 0)))
                    continue
                offer, _ = offers[at.key]
                commands.add(offer.command)
                assert at.stamp == addresses.stamp(offer)
                if at.action in (ASK, CONFIRM) and offer.fields:
                    modal = forms.modal(offer, str(at._replace(action=DO))).to_dict()
                    validate_modal(modal)
                    assert "Repeat for more" not in str(modal)
    return commands


@pytest.mark.parametrize("system", ["stell", "d6"])
@pytest.mark.parametrize("fighting", [True, False])
def test_every_offer_has_a_button(system, fighting, monkeypatch):
    table, chance = random_play.demo_table(system, 5), random.Random(5)
    for _ in range(12):
        seat, offer = random_play.next_move(table, chance)
        table.do(random_play.fill(offer, chance), seat)
    player = random_play.players(table)[0]
    if not fighting:
        table.do("accept all")
        table.do("end" if table.scene().round else "accept")
    # One player and one NPC stand for the rest, whose sheets are built alike.
    cast = table.scene().characters
    kept = [player, next(name for name, card in cast.items() if card.kind != "player")]
    for name in cast.keys() - kept:
        table.do(f'remove "{name}"')
    # The table now stands still, so each sheet is built once and not for every one of its panels.
    sheet = cached({}, lambda viewer, character: (viewer.gm, character.id))(pages.sheet)
    monkeypatch.setattr(pages, "sheet", sheet)
    monkeypatch.setattr(table, "desk", cached({})(table.desk))
    for seat, names in ((None, kept), (player, [player])):
        reached = crawl(Panels(table, table.viewer(seat), messages.digest(1), table.history(seat)))
        for name in names:
            offers = random_play.board_offers(table, seat, name) + random_play.sheet_offers(table, seat, name)
            offers += [offer for menu in table.sheet(name, seat).menus for offer in menu.offers]
            assert {offer.command for offer in offers if offer.label != "Save"} <= reached


def test_a_friend_among_the_targets_is_marked():
    table = holodice.Table("stell")
    for line in ("add Kira", "add Ven", "add Droid kind=minion hp=1", "start"):
        table.do(line)
    offer = next(o for o in table.scene("Kira").actions["Kira"] if o.command.startswith("attack"))
    options = forms.modal(offer, "id").to_dict()["components"][0]["component"]["options"]
    assert {o["value"]: "Unusual" in o["description"] for o in options} == {"Droid": False, "Ven": True}


def test_only_the_field_that_is_named_under_more_loses_its_default():
    offer = Offer("Attack", "attack", [Field(name, name, default="2") for name in ("mod", "damage_mod")])
    assert forms.command_line(offer, {forms.MORE: "Damage_mod=5"}) == "attack mod=2 Damage_mod=5"
    assert forms.command_line(offer, {forms.MORE: 'say="my mod=1"'}).startswith("attack mod=2 damage_mod=2")
