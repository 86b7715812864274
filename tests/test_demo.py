"""Each demo plays to its end as its notes say, and a player meets nothing before its time."""

import json
import re

import msgspec
import pytest
from click.testing import CliRunner

import holodice
from holodice import demo
from holodice.cli.app import app
from holodice.dice import seeded_dice
from holodice.engine.state.characters import FOE
from holodice.pictures import images, keys
from holodice.store import Store
from holodice.systems.data import read_pictures, read_table

PLOTS = {
    "stell": {
        "players": ["Kira", "Jace", "Ven'ra"],
        "ally": "Moss",
        "check": ["call all", "accept all", "counter Flood +1", "call Ven'ra", "accept all"],
        "foes": ["Shock trooper 1", "Shock trooper 2", "Shock trooper 3"],
        "clock": "Cables",
        "rounds": 2,
        "close": "say Kira She plants a pear tree.",
    },
    "d6": {
        "players": ["Rook", "Sable", "Brakka"],
        "ally": "Wren",
        "check": ["call all Sneak moderate", "accept all", "counter Alarm +1"],
        "foes": ["Trooper 1", "Trooper 2", "Trooper 3", "Trooper 4"],
        "clock": "Signal",
        "rounds": 3,
        "close": "close 5",
    },
}
each_system = pytest.mark.parametrize("system", PLOTS)


def opened(system):
    table = holodice.Table(system, dice=seeded_dice(3))
    demo.set_up(table)
    return table


def state(table):
    return table.journal.now().state


def seen_by(table, seat):
    shown = [table.view(seat), table.scene(seat), table.log(seat, limit=1000), table.whispers(seat)]
    return json.dumps(msgspec.to_builtins(shown), ensure_ascii=False)


def standing_foes(table):
    return [c.name for c in state(table).characters.values() if c.side == FOE and not c.down]


def fight(table, fighters):
    """The party attacks until no foe stands."""
    table.do("reveal all")
    for _ in range(60):
        for name in fighters:
            if foes := standing_foes(table):
                table.do(f'attack {name} "{foes[0]}"')
                table.do("accept all")
        if not standing_foes(table):
            table.do("end")
            return
        table.do("round")
    raise AssertionError("The fight never ended.")


def assert_nothing_early(table, player):
    title = read_table(table.system.name, "adventure.toml")["title"]  # It may share a word with a counter.
    seen, now = seen_by(table, player).replace(title, ""), state(table)
    for scene in now.scenes:
        assert not any(line in seen for line in scene.notes.splitlines())
        assert (scene.text in seen) == (scene.title in seen) == scene.played
        assert (scene.picture in seen) == (scene.title == now.showing)
    for handout in now.handouts:
        assert (handout.picture in seen) == (handout.text in seen) == handout.for_all
    for counter in now.counters:
        assert now.scene(counter.scene).played or counter.label not in seen


@each_system
def test_a_demo_plays_to_its_end(system):
    table, plot = opened(system), PLOTS[system]
    (first, second, third), ally = plot["players"], plot["ally"]
    assert table.view()["round"] == 1
    assert table.scene(first).showing.title == state(table).scenes[0].title
    assert_nothing_early(table, first)
    fight(table, plot["players"])
    assert ally not in seen_by(table, first)

    table.do("scene")
    assert_nothing_early(table, first)
    table.do(f"reveal {ally}")
    table.do(f"set {ally} run_by={second}")
    table.do(f"say {ally} This way.", second)
    assert table.view(first)["characters"][ally]["side"] == "ally"
    for line in [*plot["check"], f"whisper {third} Look up.", f'handout "{state(table).handouts[0].title}"']:
        table.do(line)
    assert "Look up." in seen_by(table, third)
    assert "Look up." not in seen_by(table, first)
    assert_nothing_early(table, first)
    assert not any(foe in seen_by(table, first) for foe in plot["foes"])

    table.do("scene")
    assert standing_foes(table) == plot["foes"]
    assert_nothing_early(table, first)
    table.do("start")
    rounds = [" ".join(line.text for line in table.do("round").lines) for _ in range(plot["rounds"])]
    assert plot["clock"] in rounds[-1]
    (clock,) = table.scene(first).counters
    assert clock.value == clock.limit
    fight(table, [*plot["players"], ally])

    table.do("scene")
    table.do(plot["close"])
    assert_nothing_early(table, first)
    with pytest.raises(holodice.Refused, match="No prepared scene is left"):
        table.do("scene")


@each_system
def test_the_story_opens_with_the_title_and_the_first_scene(system):
    table = opened(system)
    title, scene, *rest = table.log()
    assert [line.text for line in title.lines] == [read_table(system, "adventure.toml")["title"]]
    assert scene.lines[0].text == state(table).scenes[0].title
    assert not any(line.tone == "quiet" for post in rest for line in post.lines)
    cast = len(state(table).characters)
    table.do("add Latecomer")
    assert len(state(table).characters) == cast + 1


@each_system
def test_every_picture_is_used_and_is_as_a_table_would_keep_it(system):
    table = opened(system)
    held, now = dict(table.pictures.items()), state(table)
    assert held.keys() == keys.named(table.journal.now().plain)
    assert all(each.picture in held for each in [*now.scenes, *now.handouts])
    assert all(player.portrait in held for player in now.players().values())
    assert all(map(images.is_rewritten, held.values()))
    assert held.keys().isdisjoint(dict(opened(system).pictures.items()))


@each_system
def test_the_notes_name_buttons_that_there_are(system):
    table, labels = opened(system), set()
    for _ in state(table).scenes:
        for step in ("end", "start") if table.view()["round"] else ("start", "end"):
            newest = table.sheet(list(table.view()["characters"])[-1])
            drawn = json.dumps(msgspec.to_builtins([table.scene(), newest]))
            labels |= {label.split(":")[0] for label in re.findall(r'"label": "(.*?)"', drawn)}
            table.do(step)
        if not state(table).scenes[-1].played:
            table.do("scene")
    notes = " ".join(scene.notes for scene in state(table).scenes)
    pressed = re.findall(r"\b(?:[Pp]ress|then) (?=([A-Z].*))", notes)
    assert len(pressed) > 8
    assert [words for words in pressed if not words.startswith(tuple(filter(None, labels)))] == []


@each_system
def test_both_fights_favor_the_players(system):
    table = opened(system)
    assert table.forecast(fights=20, seed=1, workers=1).win_rate >= 0.8
    fight(table, PLOTS[system]["players"])
    table.do("scene")
    table.do("scene")
    assert table.forecast(fights=20, seed=1, workers=1).win_rate >= 0.8


def test_a_stored_demo_keeps_its_pictures_through_an_export(tmp_path, monkeypatch):
    database, file = tmp_path / "demo.db", str(tmp_path / "demo.json")
    monkeypatch.setenv("HOLODICE_DB", str(database))
    for words in (
        ["new", "First", "--system", "d6", "--demo"],
        ["export", "First", "-o", file],
        ["restore", file, "--name", "Second"],
    ):
        assert CliRunner().invoke(app, words).exit_code == 0
    with Store(database) as store:
        table = store.open("Second")
        assert table.scene("Rook").showing.picture in dict(table.pictures.items())
        assert sorted(dict(table.pictures.items()).values()) == sorted(read_pictures("d6").values())
