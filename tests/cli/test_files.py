import json

import pytest
from click.testing import CliRunner

from holodice.cli.app import app
from tests.exchange.helpers import FILES


def run(*words, input=None, fails=False):
    result = CliRunner().invoke(app, list(map(str, words)), input=input, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.stderr if fails else result.stdout


def cast(table):
    return json.loads(run("show", table, "--json"))["characters"]


@pytest.fixture(autouse=True)
def tables(_own_database):
    run("new", "dock", "--system", "d6")
    run("new", "guild", "--system", "stell")


def test_import_says_what_it_assumed_and_one_undo_takes_it_back():
    assert "Alien species is taken as Xenology" in run("import", "dock", FILES / "book.txt")
    assert cast("dock")["Orla Venn"]["skills"]["Blasters"] == "4D+1"
    run("do", "dock", "undo")
    assert cast("dock") == {}


def test_a_preview_changes_nothing():
    assert "Jaïce Orrin (player)" in run("import", "guild", FILES / "roster.csv", "--preview")
    assert cast("guild") == {}


def test_standard_input_and_options():
    run("import", "dock", "-", "--into", "hidden", input="Dex 3D")
    assert cast("dock")["Unnamed"]["hidden"]
    assert "add --replace" in run("import", "dock", "-", input="Dex 4D", fails=True)
    run("import", "dock", "-", "--replace", "--kind", "player", input="Dex 4D")
    assert (cast("dock")["Unnamed"]["kind"], cast("dock")["Unnamed"]["attributes"]["Dexterity"]) == (
        "player",
        "4D",
    )


def test_a_wrong_file_is_refused():
    assert "Line 2: these are a species' limits" in run(
        "import", "dock", FILES / "species-table.txt", fails=True
    )


@pytest.mark.parametrize("format", ["character", "statblock"])
def test_a_sheet_moves_between_tables(format, tmp_path):
    run("import", "dock", FILES / "book.txt")
    run("new", "other", "--system", "d6")
    run("sheet", "dock", "orla", "--format", format, "-o", tmp_path / "orla")
    run("import", "other", tmp_path / "orla")
    assert cast("other") == cast("dock")
    assert "choose another name" in run("sheet", "dock", "orla", "-o", tmp_path / "orla", fails=True)


def test_recap_and_rolls():
    for line in ("add Ann", "check Ann rolled=77", "accept all"):
        run("do", "guild", line)
    assert run("recap", "guild").startswith("# The evening\n\nAnn joins the table.")
    assert ",77," in run("recap", "guild", "--rolls")


def test_template(tmp_path, monkeypatch):
    run("import", "guild", "-", input=run("template", "stell") + "Ann,,Aim")
    assert cast("guild")["Ann"]["traits"] == {"Aim": "positive"}
    monkeypatch.chdir(tmp_path)
    run("template", "d6", "--format", "xlsx")
    assert "no characters" in run("import", "dock", "d6-roster.xlsx", fails=True)
