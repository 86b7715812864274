from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from holodice import Refused
from holodice.store import Pass, Store, seating, tokens


@pytest.fixture
def table(store):
    table = store.create("T", "stell")
    for line in ("add Kira", "add Jace", "add Droid kind=minion"):
        table.do(line)
    return table


def test_each_kind_of_token_admits_as_what_it_is(store, elsewhere, table):
    kira = table.seats.for_character("kira")
    first, second = table.seats.link(kira.key), table.seats.link(kira.key)
    invite, host = table.seats.invite(), store.host_token()
    assert elsewhere.admit(first) == elsewhere.admit(second) == Pass("seat", "T", kira)
    assert elsewhere.admit(invite) == Pass("invite", "T", None)
    assert elsewhere.admit(host) == Pass("host", "", None)
    table.seats.close_invites()
    assert [bool(elsewhere.admit(t)) for t in (first, invite, host)] == [True, False, True]
    invite = table.seats.invite()
    store.revoke_hosts()
    assert [bool(elsewhere.admit(t)) for t in (first, invite, host)] == [True, True, False]
    third = table.seats.relink(kira.key)
    assert [bool(elsewhere.admit(t)) for t in (first, second, third, invite)] == [False, False, True, True]


def test_tokens_are_not_in_the_file(tmp_path):
    with Store(tmp_path / "h.db") as store:
        seats = store.create("T", "d6").seats
        for token in (seats.link(seats.gm().key), seats.invite(), store.host_token()):
            assert len(token) == 32
            data = (tmp_path / "h.db").read_bytes()
            assert token.encode() not in data and bytes.fromhex(token) not in data


def test_only_a_holders_own_oldest_token_makes_way(store, table, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_TOKENS", 2)
    gm, watcher = table.seats.gm().key, table.seats.spectator().key
    makers = [
        lambda: table.seats.link(gm),
        lambda: table.seats.link(watcher),
        table.seats.invite,
        store.host_token,
    ]
    made = [make() for make in makers for _ in range(3)]
    assert [bool(store.admit(token)) for token in made] == [False, True, True] * 4


def test_a_pass_follows_changes_to_its_seat(store, elsewhere, table):
    seat = table.seats.add("spectator", " Sam \x1b", external="discord:1")
    token = table.seats.link(seat.key)
    seats = elsewhere.open("T").seats
    seats.change(seat.key, role="player")
    seats.claim(1, seat.key)
    seats.assign(2, seat.key)
    now = store.admit(token).seat
    assert (now.role, now.name, now.characters) == ("player", "Sam", {1, 2})
    assert table.seats.all() == [now] == [table.seats.by_external("discord:1")]
    assert table.seats.external(seat.key) == "discord:1"
    seats.assign(1, None)
    assert table.seats.get(seat.key).characters == {2}


def test_a_seat_revoked_a_moment_ago_cannot_act(store, elsewhere, table):
    seat = table.seats.for_character("Kira")
    token = table.seats.link(seat.key)
    elsewhere.open("T").seats.revoke(seat.key)
    with pytest.raises(Refused, match="seat has been removed"):
        table.do("check Kira", seat)
    assert store.admit(token) is None
    assert table.seats.for_character("Kira").key != seat.key


def test_a_seat_cannot_use_what_it_lost_a_moment_ago(table):
    helper, kira = table.seats.add("gm", "Helper"), table.seats.for_character("Kira")
    table.seats.change(helper.key, role="player")
    table.seats.assign(1, helper.key)
    for line, seat in (("undo", helper), ("check Kira", kira)):
        with pytest.raises(Refused, match="seat has just been changed"):
            table.do(line, seat)
    assert table.do("check Kira", table.seats.get(helper.key)).number


def test_another_tables_key_is_worth_nothing_here(store, table):
    other = store.create("U", "stell")
    theirs = other.seats.gm()
    for use in (
        lambda: table.do("undo", theirs),
        lambda: table.seats.link(theirs.key),
        lambda: table.seats.change(theirs.key, role="spectator"),
        lambda: table.seats.assign(1, theirs.key),
        lambda: table.seats.claim(1, theirs.key),
    ):
        with pytest.raises(Refused):
            use()
    table.seats.revoke(theirs.key)
    assert (table.seats.get(theirs.key), other.seats.all()) == (None, [theirs])


def test_a_new_character_is_its_makers_through_undo_and_redo(table):
    seat = table.seats.add("player", "Sam")
    table.do("join Zed", seat)
    table.do("undo")
    table.do("redo")
    assert table.seats.for_character("Zed").key == seat.key


def test_of_many_claims_at_once_one_wins(store, elsewhere, table):
    def claim(number):
        with suppress(Refused):
            return (store, elsewhere)[number % 2].open("T").seats.add("player", f"P{number}", [1])

    with ThreadPoolExecutor(8) as pool:
        winners = list(filter(None, pool.map(claim, range(8))))
        gms = set(pool.map(lambda s: s.open("T").seats.gm(), [store, elsewhere] * 4))
    assert len(winners) == len(gms) == 1
    assert table.seats.all() == [*winners, *gms]


def test_seats_that_cannot_be(table, monkeypatch):
    seat = table.seats.add("player", "Sam", [1], external="discord:1")
    for use in (
        lambda: table.seats.add("player", "Again", external="discord:1"),
        lambda: table.seats.add("host", "Sam"),
        lambda: table.seats.add("player", " "),
        lambda: table.seats.add("player", "x" * 61),
        lambda: table.seats.claim(10**30, seat.key),
        lambda: table.seats.for_character("Droid"),
    ):
        with pytest.raises(Refused):
            use()
    monkeypatch.setattr(seating, "MOST_SEATS", 1)
    with pytest.raises(Refused, match="at most 1 seats"):
        table.seats.add("player", "One more")
    assert table.seats.all() == [seat]
    assert table.seats.gm().role == "gm"


def test_the_hosts_seat_is_nobody_elses(table):
    seats = table.seats
    theirs = [seats.add("gm", "Sam", external="discord:1"), seats.add("gm", "GM", external="discord:2")]
    theirs.append(seats.add("gm", "Helper"))
    for lose in (seats.revoke, lambda key: seats.change(key, role="player")):
        own = seats.gm()
        assert (own.role, own.name) == ("gm", "GM") and own.key not in [seat.key for seat in theirs]
        assert seats.gm() == own
        lose(own.key)
        theirs.append(own)
    assert (seats.get(own.key).role, seats.get(own.key).name) == ("player", "Former GM")
    assert seats.gm().key != own.key
    assert [seat.name for seat in seats.all()].count("GM") == 1


def test_a_gm_who_was_demoted_by_the_first_release_stays_a_player(store, table):
    old, helper = table.seats.gm(), table.seats.add("gm", "Helper")
    token = table.seats.link(old.key)
    demote = "UPDATE holodice_seats SET role = 'player' WHERE key = ?"
    store._db.write(lambda sql: sql.execute(demote, old.key))
    own = table.seats.gm()
    assert (own.role, own.name) == ("gm", "GM") and own.key not in (old.key, helper.key)
    assert (store.admit(token).seat.role, store.admit(token).seat.name) == ("player", "Former GM")


def test_a_link_for_watching_is_not_promoted_with_a_person_who_watched(store, table):
    sam = table.seats.add("spectator", "Sam", external="discord:1")
    token = table.seats.link(table.seats.spectator().key)
    table.seats.change(sam.key, role="gm")
    assert store.admit(token).seat.role == "spectator"


def test_a_name_that_nobody_can_be_asked_about_is_made_distinct(table):
    given = ["Sam", "Sam", "S\u0430m\u2060", "GM\u3164", "\u2800", "x" * 60, "X" * 60, "Оля", "🎲"]
    names = [table.seats.add("player", n, external=f"discord:{at}").name for at, n in enumerate(given)]
    assert names == [
        *["Sam", "Sam (2)", "S\u0430m\u2060 (3)", "Player", "Player (2)"],
        *["x" * 60, "X" * 54 + " (2)", "Оля", "🎲"],
    ]
    kira = table.seats.add("player", "Kira")
    assert table.seats.for_character("Kira").name == "Kira (2)"
    for name, kept in (("KIRA", "KIRA"), ("sam", "sam (4)"), ("G\u039c", "Player (3)")):
        table.seats.change(kira.key, name=name)
        assert table.seats.get(kira.key).name == kept
