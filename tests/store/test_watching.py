import queue

import pytest

from holodice.store import Store


def test_this_process_is_told_at_once_and_a_bad_listener_harms_nobody(store):
    table = store.create("T", "stell")
    heard = []
    store.watch(lambda name: 1 / 0)
    stop = store.watch(lambda name: heard.append(list(store.open(name).view()["characters"])))
    assert table.do("add Kira").number == 1
    assert heard == [["Kira"]]
    stop()
    table.do("add Jace")
    assert heard == [["Kira"]]


def test_each_kind_of_change_elsewhere_is_heard(store, elsewhere):
    table = elsewhere.create("T", "stell")
    elsewhere.create("Quiet", "stell")
    seat = table.seats.gm()
    heard = queue.Queue()
    store.watch(heard.put)
    for change in (
        lambda: table.do("add Kira"),
        lambda: table.seats.revoke(seat.key),
        lambda: elsewhere.delete("T"),
        lambda: elsewhere.revive("T"),
    ):
        change()
        assert heard.get(timeout=20) == "T"
    elsewhere.notes.put("nothing", "to do with a table")
    with pytest.raises(queue.Empty):
        heard.get(timeout=0.2)


@pytest.mark.parametrize("where", ["store", "elsewhere"])
@pytest.mark.parametrize("change", ["picture added", "picture removed", "invite replaced", "purged"])
def test_so_is_each_that_leaves_no_post(store, where, change, request, monkeypatch):
    monkeypatch.setattr("holodice.store.tokens.MOST_TOKENS", 1)
    other = request.getfixturevalue(where)
    table = other.create("T", "stell")
    table.pictures.adopt({"old": b"picture"})
    table.seats.invite()
    if change == "purged":
        other.delete("T")
    heard = queue.Queue()
    store.watch(heard.put)
    other.create("First", "stell")
    assert heard.get(timeout=20) == "First"
    {
        "picture added": lambda: table.pictures.adopt({"new": b"picture"}),
        "picture removed": table.pictures.remove_unused,
        "invite replaced": table.seats.invite,
        "purged": lambda: other.purge("T"),
    }[change]()
    assert heard.get(timeout=5) == "T"


def test_a_table_made_here_and_erased_elsewhere_is_heard(store, elsewhere, monkeypatch):
    """The watcher has never read its row."""
    monkeypatch.setattr("holodice.store.sqlite.POLL", 0.3)
    heard = queue.Queue()
    store.watch(heard.put)
    elsewhere.create("First", "stell")
    assert heard.get(timeout=20) == "First"
    store.create("T", "stell")
    assert heard.get(timeout=20) == "T"
    elsewhere.delete("T")
    elsewhere.purge("T")
    assert heard.get(timeout=20) == "T"


def test_a_move_made_while_the_listener_was_cut_off_is_heard(postgres_url, postgres_cluster, monkeypatch):
    monkeypatch.setattr("holodice.store.watching.RETRY", 2)
    with Store(postgres_url) as store, Store(postgres_url) as elsewhere:
        table = elsewhere.create("T", "stell")
        heard = queue.Queue()
        store.watch(heard.put)
        postgres_cluster.stop()
        postgres_cluster.start()
        for line in ("add Kira", "add Jace"):
            table.do(line)
            assert heard.get(timeout=20) == "T"
