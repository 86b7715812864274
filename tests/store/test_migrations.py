import os
import sqlite3
from contextlib import closing

import pytest

from holodice.store import Store, Unavailable, migrations


def query(url, statement):
    if url.startswith("postgresql://"):
        import psycopg

        connect = psycopg.connect
    else:
        connect = sqlite3.connect
    with closing(connect(url)) as connection:
        return connection.execute(statement).fetchall()


def shout(sql):
    sql.execute("ALTER TABLE holodice_tables ADD COLUMN motto TEXT")
    sql.execute("UPDATE holodice_tables SET name = upper(name)")


def stumble(sql):
    sql.execute("DELETE FROM no_such_table")


@pytest.fixture
def table(store):
    table = store.create("Vault", "stell")
    table.do("add Kira")
    return table


def test_an_old_database_is_backed_up_then_moved_forward_once(table, database, tmp_path, monkeypatch):
    old = migrations.current()
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, shout])
    Store(database).close()
    with Store(database) as store:
        assert store.open("vault").name == "VAULT"
        assert store.open("vault").do("undo").number == 2
    assert query(database, "SELECT version FROM holodice_format") == [(old + 1,)]
    if database.startswith("postgresql://"):
        backup, prefix = database, f"format{old}_"
    else:
        (file,) = tmp_path.glob(f"holodice.db.format{old}-*.backup")
        assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
        backup, prefix = str(file), ""
    assert query(backup, f"SELECT name FROM {prefix}holodice_tables") == [("Vault",)]
    assert query(backup, f"SELECT number FROM {prefix}holodice_entries") == [(1,)]


def test_a_migration_that_fails_changes_nothing(table, database, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(migrations, "STEPS", [*migrations.STEPS, shout, stumble])
        with pytest.raises(Unavailable):
            Store(database)
    assert query(database, "SELECT name FROM holodice_tables") == [("Vault",)]
    assert table.do("add Jace").number == 2


def test_an_older_release_stops_writing_once_a_newer_has_migrated(store, table, database, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(migrations, "STEPS", [*migrations.STEPS, shout])
        Store(database).close()
    for use in (
        lambda: table.do("add Jace"),
        lambda: store.create("U", "d6"),
        store.ping,
        lambda: Store(database),
    ):
        with pytest.raises(Unavailable, match="newer Holodice"):
            use()
