import textwrap

import pytest

import holodice
from holodice import exchange
from holodice.engine.state.seats import Seat
from holodice.exchange.d6 import statblock
from holodice.systems.d6.rules import vehicle_sheets
from tests.exchange.helpers import VEHICLES, bring, imported, kit, look, sheets

BOOK = VEHICLES["book"]["text"]


def figures(text):
    return {
        name: {
            "numbers": ", ".join(vehicle_sheets.read(sheet, field) for field in vehicle_sheets.NUMBERS),
            "guns": kit(sheet),
        }
        for name, sheet in sheets(imported("d6", text)).items()
    }


@pytest.mark.parametrize("layout", VEHICLES)
def test_layout(layout):
    wanted = dict(VEHICLES[layout])
    assert figures(wanted.pop("text")) == wanted


@pytest.mark.parametrize("layout", ["book", "short-form"])
def test_the_width_of_the_page_changes_no_number(layout):
    text = VEHICLES[layout]["text"]
    for width in range(34, 90, 5):
        wrapped = "\n".join(textwrap.fill(line, width) for line in text.split("\n"))
        assert figures(wrapped) == figures(text), wrapped


def test_what_a_vehicle_has_no_rule_for_is_left_over():
    fighter, frigate = exchange.read("d6", BOOK).records
    assert "Sensors: Passive: 25/0D Scan: 50/1D" in fighter.leftovers[-1].text
    assert "starship gunnery 4D" in fighter.leftovers[0].text
    assert frigate.leftovers[-1].text.startswith("2 Tractor Beam Projectors")
    assert fighter.gear[0].note.startswith("Four mounted; fire-linked; Fire Arc: Front; Space Range: 1-3/12")


def test_people_and_vehicles_share_a_paste():
    pilot = "Dela Voss\nDEXTERITY 3D\nShip: the Kestrel (hull 4D, shields 1D)\nForce Points: 2\n\n"
    table = imported("d6", f"{pilot}{BOOK}\nOrn\nDex 2D, Per 3D, Str 2D")
    assert [sheet.kind for sheet in sheets(table).values()] == ["npc", "vehicle", "vehicle", "npc"]
    assert sheets(table)["Dela Voss"].fp == 2
    table.do('attack "Kestrel Mark II" "Bulwark Frigate" weapon="Light Ion Cannons"')
    assert table.journal.now().state.rolls


def printed_again(table, name):
    text = exchange.sheet_file(table, name, "statblock").data
    old, new = sheets(table)[name], sheets(imported("d6", text))[name]
    for field in (*vehicle_sheets.NUMBERS, "damage"):
        assert vehicle_sheets.read(new, field) == vehicle_sheets.read(old, field), text
    assert (new.about, new.notes) == (old.about, old.notes), text
    assert sorted(map(repr, new.gear)) == sorted(map(repr, old.gear)), text


@pytest.mark.parametrize("layout", VEHICLES)
def test_an_imported_vehicle_prints_as_it_reads(layout):
    table = imported("d6", VEHICLES[layout]["text"])
    for name in sheets(table):
        printed_again(table, name)


@pytest.mark.parametrize("model", vehicle_sheets.STOCK)
def test_a_stock_vehicle_prints_as_it_reads(model):
    table = holodice.Table("d6")
    table.do(f'add "Hull: 9D" like="{model}"')
    table.do('give "Hull: 9D" "2 Tractor guns (old)" damage=3D ion=yes scale=speeder')
    table.do('give "Hull: 9D" medpac count=2')
    table.do('set "Hull: 9D" damage="heavily damaged"')
    printed_again(table, "Hull: 9D")


def test_only_the_gm_imports_a_vehicle():
    report = look(holodice.Table("d6"), VEHICLES["tables"]["text"], Seat("player", "New"))
    assert "import a vehicle" in report.refusal


def test_a_vehicle_and_a_person_stay_what_they_are():
    table = imported("d6", "Patrol boat\nDex 3D")
    assert "cannot replace each other" in look(table, VEHICLES["tables"]["text"], replace=True).refusal
    assert "cannot be a vehicle" in look(table, "Ann\nDex 3D", kind="vehicle").refusal
    bring(table, VEHICLES["markdown"]["text"], kind="npc")
    assert sheets(table)["The Rusty Mynock"].is_vehicle


def test_wiki_text_that_a_narrow_page_broke():
    text = (
        "Craft: Reed Hauler<br\n/>Scale: Starfighter<br />Skill: Space\nTransports: Reed<br\n/>"
        "Crew: 2, skeleton: 1/+10<br />Cargo Capacity: 9 tons<br\n/>Hull: 4D\n\n"
        "Note: It was built without a\nhyperdrive, so it never leaves home."
    )
    (record,) = statblock.read(text).records
    assert (record.name, record.leftovers) == ("Reed Hauler", [])
    assert record.fields.items() >= {"skill": "Space transports", "hull": "4D", "hyperdrive": "no"}.items()


@pytest.mark.parametrize(
    ("line", "left_over"),
    [
        ("Crew: 2, skeleton: 1 / +10", False),
        ("Crew: 900, gunners: 20, skeleton: 1,350/\n+10", False),
        ("Crew: 4\nSkeleton: 1 (+8)", False),
        ("Personality: Its brain is surly, +5 to the difficulty.", False),
        ("Personality: Its brain is keen, +1D to astrogation.", True),
    ],
)
def test_a_difficulty_among_plain_figures_is_only_a_note(line, left_over):
    (record,) = statblock.read(f"Craft: Reed Hauler\nScale: Starfighter\n{line}\nHull: 4D").records
    kept = [leftover.text for leftover in record.leftovers] if left_over else record.rest
    assert kept[-1].endswith(line[-3:]) and bool(record.leftovers) == left_over
    assert record.fields["hull"] == "4D"
