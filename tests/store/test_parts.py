"""What a command leaves alone is shared in memory, and not written again."""

import random

import pytest

import holodice
from holodice import exchange
from holodice.dice import seeded_dice
from holodice.engine.snapshots import Snapshot, flatten
from holodice.forecast.knobs import adjustment
from holodice.store import Store

PREPARED = [
    *["add Kira", "add Jace", "add Ven", "away Jace,Ven", "add Vorn kind=boss hp=9", "keep Vorn"],
    *["add Droid kind=minion count=3", "prepare Vault with=Droid,Vorn", "plan Docks text=Rain", "draft Map"],
]
CHANGES = [
    *["set Jace hp=3", "set Jace hp=9", "here Jace", "away Jace", "away Kira", "here all", "rest", "undo"],
    *["redo", "deploy Vault", "prepare Vault", "prepare Annex", "discard Annex", "add Vorn like=Vorn"],
    *["keep Vorn as=Twin", "discard Twin", "plan Docks text=Sun", "scene Docks", "handout Map", "remove Ven"],
    *["condition Jace Slow rounds=1", "start", "round", "end", "set Ven hp=1 fate=banana", "add Ven"],
    *[adjustment(knob, value, "Vault") for knob in ("Vorn hp", "Droid count") for value in (2, 5)],
]
D6_PREPARED = [
    *["add Kira", "add Jace", "template Jace Medic", "add Ven", "set Ven wound=wounded", "away Jace,Ven"],
    *['add Vorn like="Dock guard"', "keep Vorn", "add Droid like=Vorn count=3", "prepare Vault with=Droid"],
]
D6_CHANGES = [
    *["wait 4 days", "close 3", "rest Ven", "accept all", "give Jace Medpac", "drop Jace Medpac", "undo"],
    *["takeback Jace", "condition Jace,Ven Slow rounds=2", "start", "round", "end", "here all", "redo"],
    *["away Jace,Ven", "set Jace name=Jay", "set Jay name=Jace", "remove Ven", "add Ven", "deploy Vault"],
    *["add Vorn like=Vorn", "prepare Vault", *(adjustment("Droid count", n, "Vault") for n in (2, 5))],
]


def prepared(store, system, lines):
    table = store.create("Guild", system)
    table.dice = seeded_dice(0)
    for line in lines:
        table.do(line)
    return table


@pytest.fixture
def table(store):
    return prepared(store, "stell", PREPARED)


@pytest.mark.parametrize(
    ("system", "lines", "changes"), [("stell", PREPARED, CHANGES), ("d6", D6_PREPARED, D6_CHANGES)]
)
def test_no_command_changes_an_earlier_snapshot_and_each_is_saved_whole(
    store, database, system, lines, changes
):
    table, chance, seen = prepared(store, system, lines), random.Random(0), []
    with Store(database) as other:
        for order in chance.choices(changes, k=120):
            seen.append((now := table.journal.now(), flatten(now.state)))
            try:
                table.do(order)
            except holodice.Refused:
                assert table.journal.now().head == now.head
            live, stored = table.journal.now(), other.open("Guild").journal.now()
            with live.borrowed() as copy:
                assert (
                    copy == live.state == stored.state == Snapshot(live.system, live.head, live.plain).state
                )
            assert list(live.state.characters) == list(stored.state.characters)
    assert all(flatten(now.state) == plain == now.plain for now, plain in seen)


def test_a_refused_change_to_an_absent_player_is_forgotten(table):
    with table.journal.now().borrowed() as copy:
        copy.player("Jace").hp = 1
    table.do("set Kira hp=5")
    assert table.view()["characters"]["Jace"]["hp"] == 10


@pytest.mark.parametrize("whereabouts", ["here", "away"])
def test_a_sheet_that_is_only_reordered_has_changed(whereabouts):
    table = holodice.Table("d6")

    def bring(skills):
        batch = exchange.read("d6", f"Kira: all stats 2D except {skills}")
        table.do(exchange.Import(batch, kind="player", replace=True))

    def order():
        return list(table.journal.now().state.player("Kira").skills)

    bring("dodge 4D, search 3D")
    table.do(f"{whereabouts} Kira")
    with table.journal.now().borrowed() as copy:
        kira = copy.player("Kira")
        kira.skills = dict(reversed(kira.skills.items()))
    table.do("set Kira cp=1")
    assert order() == ["Dodge", "Search"]
    table.do("undo")
    bring("search 3D, dodge 4D")
    assert order() == ["Search", "Dodge"]
    table.do("undo")
    assert order() == ["Dodge", "Search"]


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("set Kira hp=3", []),
        ("deploy Vault", []),
        ("set Jace hp=3", ["absent"]),
        ("discard Vault", ["encounters"]),
        ("plan Docks text=Sun", ["scenes"]),
    ],
)
def test_only_the_parts_that_changed_are_written(table, line, parts, before_each_statement):
    written = []

    @before_each_statement
    def note(connection, statement, values):
        written.extend(values[-1:] if statement.startswith("UPDATE holodice_parts") else [])

    table.do(line)
    table.do("undo")
    assert written == parts * 2
