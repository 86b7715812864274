import json

import pytest
from click.testing import CliRunner

from holodice.cli import forecast as command
from holodice.cli.app import app
from holodice.store import Store

SCRIPT = ("add Kira", "add Droid kind=minion count=2", "prepare Patrol", 'add "[b]Vorn" kind=boss hp=3')


@pytest.fixture
def table():
    with Store() as store:
        table = store.create("vault", "stell")
        for line in SCRIPT:
            table.do(line)
        yield table


def run(*arguments):
    return CliRunner().invoke(app, ["forecast", "vault", "--tactics=plain", "--workers=1", *arguments])


def boss_hp(table):
    return table.view()["characters"]["[b]Vorn"]["hp"]


def test_the_report_has_bars(table):
    result = run("--seed=1")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "The players win" in result.stdout and "Tactics (plain)" in result.stdout
    assert any("[b]Vorn" in line and "█" * 25 in line for line in result.stdout.splitlines())


def test_json_has_the_librarys_figures(table):
    figures = json.loads(run("--seed=1", "--fights=300", "--encounter=Patrol", "--json").stdout)
    found = table.forecast(seed=1, fights=300, encounter="Patrol", tactics="plain", workers=1)
    assert (figures["win_rate"], figures["mean_rounds"]) == (found.win_rate, found.mean_rounds)
    assert [risk["name"] for risk in figures["characters"]] == ["Kira", "Droid 1", "Droid 2"]


def test_tuning_changes_the_table_only_with_apply(table):
    assert "--seed 5 --apply" in run("--win=50%", "--seed=5").stdout
    assert boss_hp(table) == 3
    figures = json.loads(run("--win=0.5", "--seed=5", "--apply", "--json").stdout)
    assert boss_hp(table) == figures["value"] == 10
    assert "already so" in run("--win=50", "--seed=5", "--apply").stdout
    table.do("undo")
    assert boss_hp(table) == 3


def test_ctrl_c_shows_what_there_is(table, monkeypatch):
    def interrupt(self, text):
        if text:
            raise KeyboardInterrupt

    monkeypatch.setattr(command._Progress, "show", interrupt)
    figures = json.loads(run("--json").stdout)
    assert (figures["cancelled"], figures["fights"]) == (True, 100)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--fights=2000000"], "1,000,000"),
        (["--encounter=Ambush"], "Patrol"),
        (["--apply"], "--win"),
        (["--win=150"], "between 0% and 100%"),
        (["--win=nan"], "between 0% and 100%"),
        (["--win=most"], "not a valid"),
        (["--win=50", "--rounds=4"], "one aim"),
        (["--win=50", "--fights=10"], "leave out --fights"),
    ],
)
def test_refusals(table, arguments, words):
    result = run(*arguments)
    assert result.exit_code and not result.stdout and words in result.stderr
