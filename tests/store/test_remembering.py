"""What a store remembers between commands is never stale, whichever process makes the change."""

import pytest

from holodice.engine.state.seats import Seat
from holodice.store import NoSuchTable, Store, Unavailable, tokens
from holodice.store.database import Sql
from holodice.store.failures import full


@pytest.fixture
def table(store):
    table = store.create("T", "stell")
    table.do("add Kira")
    table.do("add Jace")
    return table


@pytest.fixture(params=["store", "elsewhere"])
def other(request, table):
    """Whoever makes the change."""
    return request.getfixturevalue(request.param)


def drawn(table, token):
    """What a redraw asks for."""
    now = table.journal.now()
    return {
        "seat": table.seats.admit([token], check=False).get(token),
        "seats": table.seats.all(check=False),
        "waiting": table.seats.recovery.waiting(check=False),
        "latest": table.journal.page(now.head.number + 1, 1, public=False),
        "public": table.journal.page(now.head.seen + 1, 1, public=True),
        "history": table.history(now=now),
    }


def seated(table):
    seat = table.seats.for_character("Kira")
    token = table.seats.link(seat.key)
    assert drawn(table, token)["seat"] == seat
    return seat, token


def test_a_redraw_after_this_processes_command_is_one_statement(table, before_each_statement):
    _, token = seated(table)
    table.do("set Kira hp=3")
    statements = []
    before_each_statement(lambda connection, statement, values: statements.append(statement))
    assert drawn(table, token)["latest"][0].command == "set Kira hp=3"
    assert len(statements) == 1


def recover(table, seat):
    table.seats.recovery.ask(table.seats.invite(), "ticket", seat.key)
    table.seats.recovery.answer(table.seats.recovery.waiting()[0].key, approve=True)


ENDINGS = {
    "revoked": lambda table, seat: table.seats.revoke(seat.key),
    "replaced": lambda table, seat: table.seats.relink(seat.key),
    "made way": lambda table, seat: [table.seats.link(seat.key) for _ in range(2)],
    "recovered": recover,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_that_has_ended_is_shown_nothing_later(table, other, ending, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_TOKENS", 2)
    seat, token = seated(table)
    ENDINGS[ending](other.open("T"), seat)
    table.seats.invite()  # This leaves the revision as it finds it.
    table.do("narrate The secret")
    assert drawn(table, token)["seat"] is None


def test_nor_if_it_ends_while_the_snapshot_is_being_read(table, elsewhere, before_each_statement):
    seat, token = seated(table)
    theirs = elsewhere.open("T")
    theirs.do("narrate Before")
    assert table.seats.admit([token]) == {token: seat}
    pending = [seat.key]

    @before_each_statement
    def revoke(connection, statement, values):
        if "holodice_moments" in statement and pending:
            theirs.seats.revoke(pending.pop())
            theirs.do("narrate The secret")

    shown = drawn(table, token)
    assert (shown["latest"][0].command, shown["seat"]) == ("narrate The secret", None)


def test_each_change_is_drawn_as_a_new_process_would(table, other, database):
    seat, token = seated(table)
    theirs, invite = other.open("T"), table.seats.invite()
    for change in (
        lambda: theirs.seats.change(seat.key, name="Sam"),
        lambda: theirs.seats.assign(1, None),
        lambda: theirs.do("join Ven", theirs.seats.get(seat.key)),
        lambda: theirs.seats.claim(2, seat.key),
        lambda: theirs.seats.join("Newcomer"),
        lambda: theirs.seats.recovery.ask(invite, "ticket", seat.key),
        theirs.seats.close_invites,
        lambda: theirs.do("add Spy kind=boss hp=5 hidden=yes"),
        lambda: theirs.do("undo"),
    ):
        before = drawn(table, token)
        change()
        with Store(database) as fresh:
            assert before != drawn(table, token) == drawn(fresh.open("T"), token)


def test_a_caller_who_has_taken_no_snapshot_gets_the_present(table, other):
    seat, token = seated(table)
    theirs = other.open("T").seats
    theirs.recovery.ask(theirs.invite(), "ticket", seat.key)
    assert len(table.seats.recovery.waiting()) == 1
    assert table.seats.all() == [seat]
    theirs.change(seat.key, name="Sam")
    assert table.seats.all() == [Seat("player", "Sam", seat.characters, seat.key)]
    assert table.seats.admit([token])
    other.delete("T")
    assert table.seats.admit([token]) == {}
    with pytest.raises(NoSuchTable):
        table.view()


def test_an_entry_that_was_not_committed_is_never_read(table, elsewhere, monkeypatch):
    _, token = seated(table)
    execute = Sql.execute

    def no_room(sql, statement, *values):
        if statement == "COMMIT":
            raise full()
        return execute(sql, statement, *values)

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(Sql, "execute", no_room)
        table.do("narrate Lost")
    assert table.journal.page(4, 1, public=False)[0].command == "add Jace"
    elsewhere.open("T").do("narrate Kept")
    assert table.journal.entry(3).command == drawn(table, token)["latest"][0].command == "narrate Kept"
