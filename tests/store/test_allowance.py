"""The size limit on a stranger's table."""

import io
import itertools

import pytest

from holodice import Refused
from holodice.pictures import collection
from holodice.store import allowance
from tests.store.painting import painted


@pytest.fixture(autouse=True)
def _small(monkeypatch):
    monkeypatch.setattr(allowance, "HISTORY", 20_000)


def fill(table):
    with pytest.raises(Refused, match=r"no room for that.*ask the host to lift"):
        for count in range(40):
            table.do(f"narrate {'word ' * 200}{count}")


def test_a_full_table_loses_nothing_and_goes_on_once_the_limit_is_lifted(store, elsewhere):
    table, own = store.create("Theirs", "stell", limited=True), store.create("Mine", "stell")
    first = table.do("add Kira", request="first")
    fill(table)
    before = table.view(), table.log()
    kept = store._db.rows("SELECT sum(length(body)) FROM holodice_entries")[0][0]
    assert 15_000 < kept <= 20_000
    for each in (table, elsewhere.open("Theirs")):
        with pytest.raises(Refused, match="no room"):
            each.do(f"set Kira notes={'x' * 4000}")
        assert (each.view(), each.log()) == before
    assert table.do("add Kira", request="first") == first
    for count in range(30):
        own.do(f"narrate {'word ' * 200}{count}")
    assert store.restore(io.BytesIO(b"".join(store.export("Theirs"))), "Copy").view() == before[0]
    store.delete("Theirs")
    fill(store.revive("Theirs"))
    elsewhere.lift_limit("Theirs")
    table.do(f"set Kira notes={'x' * 4000}")
    assert {listing.room for listing in store.tables()} == {None}


def test_refusals_cannot_fill_the_disk_either(store):
    table = store.create("Theirs", "stell", limited=True)
    for count in range(150):
        with pytest.raises(Refused):
            table.do("check Nobody", request=str(count))
    assert 0 < store._db.rows("SELECT count(*) FROM holodice_answers")[0][0] < 20_000 / allowance.ROW


def test_its_pictures_have_a_tenth_of_the_room_and_never_stop_a_roll(store, monkeypatch):
    monkeypatch.setattr(collection, "MOST_PICTURES", 20)
    table, own = store.create("Theirs", "stell", limited=True), store.create("Mine", "stell")
    for each, _ in [*itertools.product([table, own], range(2)), (own, 2)]:
        each.pictures.add(painted())
    with pytest.raises(Refused, match="holds 2 pictures and 10 MB"):
        table.pictures.add(painted())
    with pytest.raises(Refused, match="is full"):
        table.pictures.adopt(dict(own.pictures.items()))
    assert "of 10 MB" in str(table.pictures.usage()) and "of 100 MB" in str(own.pictures.usage())
    assert table.do("roll d6")
