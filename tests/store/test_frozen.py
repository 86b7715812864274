"""Data written by earlier releases must open, and play on."""

import json
import shutil
from pathlib import Path

import pytest

from holodice.dice import seeded_dice
from holodice.store import Store, migrations

FROZEN = Path(__file__).with_name("frozen")
pytestmark = [
    pytest.mark.parametrize("folder", [f"format{n + 1}" for n in range(migrations.current())]),
    pytest.mark.parametrize("system", ["stell", "d6"]),
]


def facts_of(folder, system):
    return json.loads((FROZEN / folder / "facts.json").read_text())[system]


def play_on(table, facts):
    view = table.view()
    assert (view["order"], len(view["rolls"])) == (facts["order"], facts["open"])
    assert [post.lines[0].text for post in table.log(limit=999)] == facts["log"]
    assert "Für die Republik" in str(table.do("redo"))
    table.dice = seeded_dice(1)
    table.do("accept all")
    table.do("round")
    assert (table.view()["round"], table.view()["rolls"]) == (2, [])
    while table.journal.now().head.undo:
        table.do("undo")
    assert table.view()["characters"] == {}


def test_a_frozen_database(folder, system, tmp_path):
    facts = facts_of(folder, system)
    with Store(shutil.copy(FROZEN / folder / "holodice.sqlite", tmp_path)) as store:
        table = store.open(system)
        assert [own.name for own in table.eye(store.admit(facts["token"]).seat).own()] == [facts["player"]]
        play_on(table, facts)


def test_a_frozen_export(folder, system, store):
    with (FROZEN / folder / f"{system}.json").open("rb") as file:
        play_on(store.restore(file), facts_of(folder, system))
