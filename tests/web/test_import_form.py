"""An import is looked over and corrected before anybody arrives."""

import pytest
from playwright.sync_api import expect

from tests.exchange.helpers import kit, sheets
from tests.web.acting import button
from tests.web.serving import PHONE, photograph
from tests.web.test_screens import inspect  # noqa: F401

ROSTER = """Name;Dexterity;Strength;Skills;Gear;Trick
Hélène Voss;3;2D+1;Blaster 4D, dodge 3D+2;Blaster pistol, blast vest;Wrist dart 3D+1 when cornered
Dock <b>hand</b>;2D;3D;;;
Spare;2D;2D;;;
"""


@pytest.mark.parametrize("screen", [PHONE], ids=["phone"])
def test_the_gm_corrects_a_roster_and_imports_part_of_it(site, visit, inspect, tmp_path, screen):  # noqa: F811
    table = site.table("d6")
    gm = visit(site.link(table), screen)
    (tmp_path / "crew.csv").write_text(ROSTER, encoding="cp1252")
    button(gm, "Files").click()
    gm.get_by_label("Or choose a file").set_input_files(tmp_path / "crew.csv")
    button(gm, "Preview").click()
    first, footer = gm.locator("#entry-0"), gm.locator(".review footer")
    expect(gm.get_by_label("not Unicode")).to_have_value("Windows-1252")
    expect(first.locator("pre mark")).to_have_text("Trick: Wrist dart 3D+1 when cornered")
    expect(gm.locator("#entry-1 header b")).to_have_text("Dock <b>hand</b>")
    expect(footer).to_contain_text("could be dice or pips")
    inspect(gm, "import-form")

    dexterity = first.locator(".attributes").get_by_label("Dexterity")
    dexterity.fill("3D")
    expect(footer).to_have_text("Import 3 characters")
    expect(dexterity).to_be_focused()
    first.get_by_label("Make it").select_option("A weapon")
    unread = first.locator(".notunderstood")
    expect(unread.get_by_label("Damage")).to_have_value("3D+1")
    gm.get_by_role("checkbox", name="Spare").uncheck()
    expect(footer).to_have_text("Import 2 characters")
    unread.get_by_label("Name").fill("Wrist dart")
    gm.route("**/import?*", lambda route: route.abort(), times=1)
    gm.get_by_label("They are").select_option("npc")
    expect(footer).to_contain_text("Your corrections are kept")
    expect(first.locator("header small")).to_have_text("NPC")
    (tmp_path / "crew.csv").write_text(ROSTER + "\n", encoding="cp1252")
    button(gm, "Preview").click()
    expect(gm.locator("#toast")).to_contain_text("crew.csv has changed; choose it again")
    gm.get_by_label("Or choose a file").set_input_files(tmp_path / "crew.csv")
    gm.reload()
    gm.get_by_label("Or choose a file").set_input_files(tmp_path / "crew.csv")
    button(gm, "Preview").click()
    photograph(gm, "import-form-corrected")
    button(footer, "Import 2 characters").click()
    expect(gm.locator("#toast")).to_have_text("Imported 2 characters.")
    expect(gm.locator(".review")).to_have_count(0)
    cast = sheets(table)
    assert list(cast) == ["Hélène Voss", "Dock <b>hand</b>"]
    voss = cast["Hélène Voss"]
    assert (voss.code("Dexterity"), kit(voss)[-1], voss.notes) == (9, "Wrist dart: 3D+1 energy", "")


def test_a_player_is_taken_to_the_sheet_that_they_import(site):
    table = site.table("d6")
    client = site.client(site.token(table, table.seats.add("player", "Sam")))
    reply = client.post("import?confirm=yes", content=b"Name,Dex\nAnn,3D").json()
    assert reply["joined"] in sheets(table)


def test_an_imported_draft_shows_its_own_numbers_before_any_template(site):
    table = site.table("d6")
    client = site.client(site.token(table, table.seats.add("player", "Sam")))
    client.post("import?confirm=yes", content=b"Name,Dex,Blaster\nAnn,3D,4D")
    table.do("join Bob", table.seats.add("player", "Tam"))
    ann, bob = (
        [
            section.title
            for page in table.sheet(name).pages
            if page.title == "Build"
            for section in page.sections
        ]
        for name in ("Ann", "Bob")
    )
    assert bob[0] == "Start from a template" and bob[0] not in ann
    assert ann.index("Attributes") < ann.index("Start again from a template")
