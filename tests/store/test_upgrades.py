"""The way from one format to the next, shown with a made-up format and with damaged tables."""

import io
import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from holodice import Refused, Table, exchange, upgrades
from holodice.cli.tables import delete
from holodice.engine.changes import same
from holodice.store import Store, Unavailable, archive, migrations
from holodice.upgrades import formats
from tests.store.frozen import showing
from tests.store.frozen.showing import FROZEN
from tests.store.reshuffling import reshuffle
from tests.store.test_frozen import copy_to_postgres, differences, recorded

FIRST = FROZEN / "format1"


def undo_all(table):
    """Each state on the way back to the empty table."""
    states = [table.journal.now().plain]
    while table.journal.now().head.undo:
        table.do("undo")
        states.append(table.journal.now().plain)
    assert states[-1]["characters"] == {}
    return states


def restored(store, file, name="Copy"):
    return store.restore(io.BytesIO(json.dumps(file).encode()), name)


def exported(table):
    return b"".join(archive.write("T", table.journal, table.journal.now()))


@pytest.fixture
def next_format(monkeypatch):
    """Call it to install a format that signs every sheet's notes, and muddles its fields' order."""
    seen = []

    def character(system, tree):
        seen.append(tree)
        return dict(reversed((tree | {"notes": tree["notes"] + "!"}).items()))

    def state(system, tree, character):
        sheets = {key: character(system, sheet) for key, sheet in tree["characters"].items()}
        return {key: value for key, value in tree.items() if value != 0} | {"characters": sheets}

    def character_file(system, tree):
        return tree | {"about": "From an old file"}

    def install():
        step = SimpleNamespace(character=character, state=state, character_file=character_file)
        monkeypatch.setattr(formats, "STEPS", [*formats.STEPS, step])
        monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, lambda sql: None])
        for module in (archive, upgrades):
            monkeypatch.setattr(module, "FORMAT", module.FORMAT + 1)
        return seen

    return install


def test_a_new_format_reaches_every_past_state(store, database, home, next_format):
    reshuffle(store.create("T", "d6"), 1, 25).do("narrate Once", request="once")
    data, states = b"".join(store.export("T")), undo_all(reshuffle(Table("d6"), 1, 25))
    next_format()
    expected = [
        state | {"characters": {k: c | {"notes": c["notes"] + "!"} for k, c in state["characters"].items()}}
        for state in [states[0], *states]
    ]
    with Store(database) as later:
        assert later.open("T").do("narrate Twice", request="once").lines[0].text.endswith("Once")
        for table in (later.open("T"), home.restore(io.BytesIO(data))):
            assert same(undo_all(table), expected)
        home.restore(io.BytesIO(b"".join(later.export("T"))), "Again")


def test_whispers_are_still_found_after_an_upgrade(tmp_path, next_format):
    with Store(tmp_path / "old.db") as store:
        store.create("T", "stell").do("add Kira")
        store.open("T").do("whisper Kira Psst")
    next_format()
    with Store(tmp_path / "old.db") as store:
        for table in (store.open("T"), store.restore(io.BytesIO(b"".join(store.export("T"))), "Copy")):
            assert "Psst" in str(table.log("Kira")[-1])


def test_a_new_format_reaches_character_files(next_format):
    table = Table("stell")
    table.do("add Kira")
    old = exchange.sheet_file(table, "Kira", "character").data
    next_format()
    new = exchange.sheet_file(table, "Kira", "character").data
    assert [exchange.read("stell", file).records[0].about for file in (old, new)] == ["From an old file", ""]


def test_a_sheet_is_upgraded_only_when_it_has_changed(next_format):
    table = Table("stell")
    table.do("add Droid kind=minion count=60")
    for number in range(100):
        table.do(f'set "Droid {number % 60 + 1}" notes={number}')
    data, seen = exported(table), next_format()
    archive.read(io.BytesIO(data))
    assert len(seen) == 60 + 100


def test_formats_do_not_lean_on_the_rules():
    for step in formats.STEPS:
        sources = [
            getattr(value, "__module__", getattr(value, "__name__", "")) for value in vars(step).values()
        ]
        assert not [name for name in sources if name.startswith("holodice") and ".upgrades" not in name]


@pytest.mark.parametrize("game", range(6))
def test_a_history_that_format_1_spoiled_is_mended(home, game):
    """Random games in which that release's undo deleted the wrong field. It refused each export."""
    spoiled = json.loads(showing.thawed(FIRST / "spoiled.json.xz"))[game]
    table = restored(home, spoiled["export"])
    assert differences(spoiled["now"], showing.facts(table), "now") == []
    assert len(undo_all(table)) == spoiled["undos"] + 1
    home.restore(io.BytesIO(exported(table)))


def test_undo_gives_back_what_format_1_deleted(home):
    table = home.restore(io.BytesIO(showing.exports(FIRST)["d6-reimported-undone"]))
    backgrounds = []
    for _ in range(4):
        table.do("undo")
        backgrounds.append(table.view()["characters"]["Rook"]["background"])
    assert backgrounds[1:] == [{"age": "30"}, {"occupation": "Pilot"}, {"occupation": "Gunslinger"}]


@pytest.mark.parametrize(
    ("game", "edit"),
    [
        ("d6-wounds", {"wound": 4}),
        ("d6-reimported", {"background": {"age": "31", "occupation": "Pilot", "height": "tall"}}),
        ("d6-reimported-undone", {"credits": 10**6}),
        ("d6-reimported-undone", {"skills": {"Blasters": 30}}),
    ],
)
def test_mending_does_not_excuse_an_edit(home, game, edit):
    file = json.loads(showing.exports(FIRST)[game])
    file["state"]["characters"]["1"] |= edit
    with pytest.raises(Refused, match=r"damaged or edited \(entry \d+ does not match"):
        restored(home, file)


@pytest.fixture
def damaged(database, tmp_path):
    """A format 1 database in which four tables have come to harm."""
    (tmp_path / "holodice.db").write_bytes(showing.thawed(FIRST / "games/holodice.sqlite.xz"))
    of = "table_id = (SELECT id FROM holodice_tables WHERE name = '{}')".format
    with closing(sqlite3.connect(tmp_path / "holodice.db")) as sql:
        sql.executescript(f"""
            UPDATE holodice_moments SET state = x'7b00' WHERE {of("stell-fight")};
            UPDATE holodice_entries SET body = x'ff' WHERE {of("stell-volley")} AND number = 3;
            DELETE FROM holodice_entries WHERE {of("d6-wounds")} AND number = 3;
            UPDATE holodice_tables SET system = 'homebrew' WHERE name = 'stell-crits';
        """)
    if database.startswith("postgresql:"):
        copy_to_postgres(tmp_path / "holodice.db", database)
    return database


def test_one_damaged_table_does_not_hold_up_the_others(damaged, home, caplog):
    with Store(damaged) as store:
        assert len(undo_all(store.open("d6-healing"))) == recorded("format1")["d6-healing"]["undos"] + 1
        with pytest.raises(Unavailable, match=r"stell-fight.* is damaged"):
            store.open("stell-fight")
        with pytest.raises(Refused, match="no rule system"):
            store.open("stell-crits")
        for name in ("stell-volley", "d6-wounds"):
            table, facts = store.open(name), recorded("format1")[name]
            assert f"The history of {name} is damaged" in caplog.text
            assert differences(facts["now"], showing.facts(table), "now") == []
            lost = [
                p.number
                for p, old in zip(table.log(limit=999), facts["log"]["gm"], strict=True)
                if p.command != old["command"]
            ]
            assert lost == [3]
            table.do("add Newcomer")
            table.do("undo")
            with pytest.raises(Refused, match="nothing to undo"):
                table.do("undo")
            assert home.restore(io.BytesIO(exported(table)), name).view() == table.view()


def test_a_table_that_was_left_behind_is_upgraded_when_it_can_be(damaged):
    Store(damaged).close()
    with Store(damaged) as store:
        store._db.write(
            lambda sql: sql.execute("UPDATE holodice_tables SET system = 'stell' WHERE system = 'homebrew'")
        )
        facts = recorded("format1")["stell-crits"]
        assert differences(facts["now"], showing.facts(store.open("stell-crits")), "now") == []
        assert len(undo_all(store.open("stell-crits"))) == facts["undos"] + 1


def test_a_table_that_cannot_be_opened_can_be_deleted(damaged, monkeypatch):
    monkeypatch.setenv("HOLODICE_DB", damaged)
    assert "for good" in CliRunner().invoke(delete, ["stell-fight", "--forever", "--yes"]).output
