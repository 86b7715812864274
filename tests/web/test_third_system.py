"""A rule set that the engine, the terminal and the page have never heard of plays through all three."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import holodice
from holodice import systems
from holodice.cli.app import app
from tests import tug
from tests.web.acting import button, card, join, make_character


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(systems, "_registered", {})
    systems.register(tug.SYSTEM)


def test_through_the_library():
    table = holodice.Table("tug", dice=lambda sides: 5)
    for line in ("add Ana", "add Bo", "start", "pull Ana"):
        table.do(line)
    with pytest.raises(holodice.Refused, match="not your character"):
        table.do("heave Ana", seat="Bo")
    table.do("heave Ana", seat="Ana")
    assert table.view()["last"] == {"outcome": "wins", "total": 10}
    table.do("undo")
    table.do("next")
    assert (table.view()["last"], table.view()["turn"]) == ({"outcome": "gains", "total": 5}, "Bo")


def test_through_the_terminal():
    def run(*arguments, script=None):
        result = CliRunner().invoke(app, arguments, input=script, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    run("new", "rope", "--system", "tug")
    gained = re.search(r"Ana gains (\d+)", run("play", "rope", script="add Ana\npull Ana\nheave Ana\n"))[1]
    assert f"{gained} m" in run("show", "rope")


def test_through_the_page(site, visit):
    table = site.table("tug", "add Bo")
    table.dice.script.append(4)
    gm = visit(site.link(table))
    phone = join(visit, site.store.url(table.seats.invite()), "Sam")
    make_character(phone, "Ana")
    button(phone, "Close").click()
    button(gm, "Start fight").click()
    button(phone, "Pull").click()
    expect(gm.locator("#rolls")).to_contain_text("Ana pulls")
    button(phone, "Heave").click()
    expect(card(gm, "Ana")).to_contain_text("8 m")
    for panel in ("Cast", "Seats", "Forecast", "Options", "Files", "Help"):
        button(gm.locator("#top"), panel).click()
        expect(gm.locator("#drawer h2")).to_have_text(panel)
        button(gm, "Close").click()


@pytest.mark.parametrize("package", ["engine", "forecast", "store", "web", "bot", "cli"])
def test_only_the_systems_and_the_file_formats_know_a_rule_set(package):
    for path in (Path(holodice.__file__).parent / package).rglob("*.py"):
        assert not re.search(
            r"systems\.(stell|d6)\b|[\"'](stell|d6)[\"']", path.read_text(encoding="utf-8")
        ), path
