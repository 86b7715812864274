"""Data written by earlier releases must open whole, and play on. docs/storage.md says how it is recorded."""

import io
import json
import re
import shutil
import sqlite3
from contextlib import closing
from fnmatch import fnmatchcase
from functools import cache

import pytest
from msgspec import Struct, structs

from holodice import upgrades
from holodice.dice import seeded_dice
from holodice.engine.changes import same
from holodice.engine.snapshots import flatten
from holodice.store import Store
from tests.store.frozen import showing
from tests.store.frozen.showing import FROZEN

# Recorded facts that a later release has changed on purpose, as patterns such as "*/tags/stunned".
# Give the reason beside each.
CHANGED = [
    "*/printed/Other dice",  # Control is printed under The Force. Its code is still compared, in `numbers`.
]


@cache
def recorded(folder):
    return json.loads(showing.thawed(FROZEN / folder / "games/facts.json.xz"))


FOLDERS = sorted(path.name for path in FROZEN.glob("format*"))
GAMES = [(folder, game) for folder in FOLDERS for game in recorded(folder)]
every_game = pytest.mark.parametrize(("folder", "game"), GAMES)


def differences(then, now, path=""):
    """Where what was recorded is no longer so. Keys that have been added since do not count."""
    if any(fnmatchcase(path, pattern) for pattern in CHANGED):
        return []
    if isinstance(then, dict) and isinstance(now, dict):
        return [d for key in then for d in differences(then[key], now.get(key, "(gone)"), f"{path}/{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [
            d
            for at, pair in enumerate(zip(then, now, strict=True))
            for d in differences(*pair, f"{path}/{at}")
        ]
    return [] if same(then, now) else [f"{path}: {then!r} is now {now!r}"]


def check(table, facts):
    def as_a_command_would_save_it():
        now = table.journal.now()
        assert same(now.plain, flatten(now.state))
        return now.plain

    assert differences(facts["now"], showing.facts(table), "now") == []
    assert differences(facts["log"], showing.log(table), "log") == []
    present = as_a_command_would_save_it()
    for depth in range(1, facts["undos"] + 1):
        table.do("undo")
        as_a_command_would_save_it()
        if then := facts["undone"].get(str(depth)):
            assert differences(then, showing.facts(table), f"undone/{depth}") == []
    assert (table.journal.now().head.undo, table.view()["characters"]) == (0, {})
    for _ in range(facts["undos"]):
        table.do("redo")
    assert same(table.journal.now().plain, present)
    assert differences(facts["settled"], showing.settled(table), "settled") == []


def copy_to_postgres(file, url):
    """With the file's own schema, in PostgreSQL's words."""
    import psycopg

    words = {"BLOB": "BYTEA", "DOUBLE": "DOUBLE PRECISION", "AUTOINCREMENT": "", "id INTEGER": "id SERIAL"}
    ours = "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY rowid"
    with closing(sqlite3.connect(file)) as source, psycopg.connect(url) as target:
        for kind, name, definition in source.execute(ours).fetchall():
            target.execute(re.sub(rf"\b({'|'.join(words)})\b", lambda found: words[found[0]], definition))
            if kind == "table":
                with target.cursor().copy(f"COPY {name} FROM STDIN") as copy:
                    for row in source.execute(f"SELECT * FROM {name}"):
                        copy.write_row(row)
                if re.search(r"\bid INTEGER", definition):
                    target.execute(f"SELECT setval('{name}_id_seq', max(id)) FROM {name}")


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_frozen_database(folder, database, tmp_path):
    (tmp_path / "holodice.db").write_bytes(showing.thawed(FROZEN / folder / "games/holodice.sqlite.xz"))
    if database.startswith("postgresql:"):
        copy_to_postgres(tmp_path / "holodice.db", database)
    with Store(database) as store, Store(tmp_path / "other.db") as other:
        for game, facts in recorded(folder).items():
            table = store.open(game)
            for name, token in facts["tokens"].items():
                assert [own.name for own in table.viewer(store.admit(token).seat).own()] == [name]
            # It comes to the same as its export, which the next test takes all the way back.
            copy = other.restore(io.BytesIO(showing.exports(FROZEN / folder)[game]))
            assert b"".join(store.export(game)) == b"".join(other.export(game))
            assert table.log(limit=999) == copy.log(limit=999)
            table.do("undo")
            assert differences(facts["undone"]["1"], showing.facts(table), "undone/1") == []


@every_game
def test_a_frozen_export(folder, game, home):
    table = home.restore(io.BytesIO(showing.exports(FROZEN / folder)[game]))
    check(table, recorded(folder)[game])
    copy = home.restore(io.BytesIO(b"".join(home.export(game))), "Copy")
    assert copy.view() == table.view()


@every_game
def test_frozen_character_files(folder, game):
    for file in recorded(folder)[game]["files"]:
        assert differences(file["imported"], showing.imported(game.split("-")[0], file["text"]), "file") == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_seats_whole_view(folder, home):
    """If offers or wording have changed on purpose: python -m tests.store.frozen.freeze views"""
    for game, data in showing.exports(FROZEN / folder).items():
        expected = json.loads((FROZEN / "views" / f"{folder}-{game}.json").read_text())
        assert showing.views(home.restore(io.BytesIO(data))) == expected, game


def unread(tree, loaded, path=""):
    """The saved fields that today's classes have no place for, and so would pass over in silence."""
    if isinstance(loaded, Struct) and isinstance(tree, dict):
        fields = {field.encode_name: getattr(loaded, field.name) for field in structs.fields(loaded)}
        for key, value in tree.items():
            if key in fields:
                yield from unread(value, fields[key], f"{path}/{key}")
            elif key != loaded.__struct_config__.tag_field:
                yield f"{path}/{key}"
    elif isinstance(loaded, dict):
        for (key, value), each in zip(tree.items(), loaded.values(), strict=True):
            yield from unread(value, each, f"{path}/{key}")
    elif isinstance(loaded, list):
        for value, each in zip(tree, loaded, strict=True):
            yield from unread(value, each, path)


@every_game
def test_the_upgrades_account_for_every_field_and_leave_their_input_alone(folder, game, home):
    data = showing.exports(FROZEN / folder)[game]
    file = json.loads(data)
    tree = file["state"]
    for step in upgrades.formats.STEPS[file["format"] - 1 :]:
        given, text = tree, json.dumps(tree)
        tree = step.state(file["system"], given)
        assert json.dumps(given) == text
    assert list(unread(tree, home.restore(io.BytesIO(data)).journal.now().state)) == []


def test_every_earlier_format_is_frozen():
    assert set(FOLDERS) >= {f"format{number}" for number in range(1, upgrades.FORMAT)}


@pytest.mark.parametrize("system", ["stell", "d6"])
@pytest.mark.parametrize("source", ["database", "export"])
def test_the_first_frozen_tables_play_on(source, system, tmp_path):
    facts = json.loads((FROZEN / "format1/facts.json").read_text())[system]
    if source == "database":
        shutil.copy(FROZEN / "format1/holodice.sqlite", tmp_path)
    with Store(tmp_path / "holodice.sqlite") as store:
        if source == "database":
            table = store.open(system)
            assert [own.name for own in table.viewer(store.admit(facts["token"]).seat).own()] == [
                facts["player"]
            ]
        else:
            table = store.restore(io.BytesIO((FROZEN / f"format1/{system}.json").read_bytes()))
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


def test_points_committed_to_a_secret_roll_that_waits_for_real_dice_are_kept():
    old = json.loads(showing.exports(FROZEN / "format1")["d6-wounds"])["state"]
    at = next(at for at, roll in enumerate(old["rolls"]) if roll["roll"] == "Trial" and roll["throw"])
    old["rolls"][at] |= {"secret": True, "committed": 2}
    assert upgrades.formats.STEPS[0].state("d6", old)["rolls"][at]["throw"]["extra"] == 2
