"""Nothing acknowledged is lost, nothing happens twice, and a failure says so. Every fault here is real."""

import io
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from holodice.store import Store, Unavailable
from tests.store.relay import Relay


def prepared(store):
    table = store.create("T", "stell")
    table.do("add Kira")
    return table


def notes(store):
    """What each command wrote. Restoring audits that the whole journal leads to the stored state."""
    copy = store.restore(io.BytesIO(b"".join(store.export("T"))), os.urandom(4).hex())
    return [post.command.partition("=")[2] for post in copy.log(limit=10**6)[1:]]


def writer(url, name, first, last, stdin=subprocess.DEVNULL):
    command = [sys.executable, Path(__file__).with_name("writer.py"), url, name, str(first), str(last)]
    return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True)


def test_writers_killed_at_random_moments(store, database):
    prepared(store)
    chance = random.Random(9)
    done = {"a": 0, "b": 0}
    for _ in range(3):
        # Each starts again from the first request that it had no answer to.
        running = {
            name: writer(database, name, first, 10**6, subprocess.PIPE) for name, first in done.items()
        }
        for process in running.values():
            assert process.stdout.readline()
        running["a"].stdin.close()
        for name, process in running.items():
            with process:
                lines = process.stdout.readline()
                running["b"].stdin.close()
                time.sleep(chance.uniform(0, 0.04))
                process.kill()
                done[name] = int((lines + process.stdout.read()).split("\n")[-2]) + 1
        kept = notes(store)
        for name, count in done.items():
            mine = [note for note in kept if note.startswith(name)]
            assert mine == [f"{name}{number}" for number in range(len(mine))]
            assert len(mine) in (count, count + 1)
    store.check()


def test_processes_and_threads_write_one_table_at_once(store, database):
    table = prepared(store)
    # Two of them send the very same requests, like a double click.
    processes = [writer(database, name, 0, 40) for name in "aab"]
    processes[0].stdout.readline()
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda number: table.do(f"set Kira notes=t{number}"), range(40)))
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    assert sorted(notes(store)) == sorted(f"{name}{number}" for name in "abt" for number in range(40))


def test_many_processes_may_be_first_to_open_a_database(database):
    def first(number):
        with Store(database) as store:
            store.create(f"T{number}", "d6")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(first, range(6)))
    with Store(database) as store:
        assert len(store.tables()) == 6


@contextmanager
def locked(url, how):
    if url.startswith("postgresql://"):
        import psycopg

        with psycopg.connect(url) as rival:
            rival.execute("SELECT * FROM holodice_tables FOR UPDATE" if how else "LOCK holodice_entries")
            yield
    else:
        with closing(sqlite3.connect(url, isolation_level=None)) as rival:
            # A reader lets the command start, and stops it only at its commit.
            rival.execute("BEGIN EXCLUSIVE" if how else "BEGIN")
            rival.execute("SELECT * FROM holodice_tables").fetchall()
            yield


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_locked_database(impatient, store, database, from_the_start):
    table = prepared(store)
    with locked(database, from_the_start), pytest.raises(Unavailable, match=r"did not happen.*locked"):
        table.do("set Kira notes=lost", request="1")
    assert table.view()["characters"]["Kira"]["notes"] == ""
    table.do("set Kira notes=kept", request="1")
    assert notes(store) == ["kept"]


def fill_up(table):
    """Play until the disk is full, and return what was acknowledged."""
    kept = []
    with pytest.raises(Unavailable, match=r"did not happen.*full"):
        for number in range(200):
            note = f"{number}" + "x" * 900
            table.do(f"set Kira notes={note}")
            kept.append(note)
    assert kept and table.view()["characters"]["Kira"]["notes"] == kept[-1]
    return kept


def test_the_system_refuses_to_grow_the_file(tmp_path):
    resource = pytest.importorskip("resource")
    script = (
        "import resource, sys; from holodice.store import Store\n"
        "from tests.store.test_faults import fill_up, notes, prepared\n"
        "store = Store(sys.argv[1]); table = prepared(store)\n"
        f"limits = resource.getrlimit({resource.RLIMIT_FSIZE})\n"
        f"resource.setrlimit({resource.RLIMIT_FSIZE}, (200_000, limits[1]))\n"
        "kept = fill_up(table)\n"
        f"resource.setrlimit({resource.RLIMIT_FSIZE}, limits)\n"
        "table.do('set Kira notes=more'); store.check()\n"
        "assert notes(store) == [*kept, 'more']"
    )
    # In its own process, since the limit would also stop pytest's own files.
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "h.db"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_sqlite_runs_out_of_pages(tmp_path, before_each_statement, monkeypatch):
    with Store(tmp_path / "h.db") as store:
        table = prepared(store)
        backup = b"".join(store.export("T"))
        before_each_statement(lambda connection, *_: connection.execute("PRAGMA max_page_count=50"))
        kept = fill_up(table)
        with pytest.raises(Unavailable, match="full"):
            store.restore(io.BytesIO(b"".join(store.export("T"))), "Copy")
        assert [t.name for t in store.tables()] == ["T"]
    monkeypatch.undo()
    with Store(tmp_path / "h.db") as store:
        assert notes(store) == kept
        assert store.restore(io.BytesIO(backup), "Copy").log()


def test_postgres_reports_a_full_disk_at_commit(postgres_url):
    """The server's own error, raised by a trigger: really filling its disk needs a mount."""
    import psycopg

    with Store(postgres_url) as store, psycopg.connect(postgres_url, autocommit=True) as admin:
        table = prepared(store)
        admin.execute(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
            "CREATE CONSTRAINT TRIGGER no_room AFTER INSERT ON holodice_entries INITIALLY DEFERRED "
            "FOR EACH ROW WHEN (NEW.number > 5) EXECUTE FUNCTION no_room()"
        )
        kept = fill_up(table)
        admin.execute("DROP FUNCTION no_room CASCADE")
        assert notes(store) == kept


def test_postgres_crashes_and_comes_back(postgres_url, postgres_cluster):
    with Store(postgres_url) as store:
        table = prepared(store)
        table.do("set Kira notes=before")
        postgres_cluster.stop()
        try:
            for use in (lambda: table.do("set Kira notes=lost"), table.view, store.ping):
                with pytest.raises(Unavailable, match=r"did not happen.*cannot be reached"):
                    use()
        finally:
            postgres_cluster.start()
        table.do("set Kira notes=after")
        postgres_cluster.stop()
        postgres_cluster.start()
        table.do("set Kira notes=unnoticed")
        assert notes(store) == ["before", "after", "unnoticed"]


@pytest.fixture
def relayed(postgres_url, postgres_cluster):
    name = postgres_url.partition("?")[0].rpartition("/")[2]
    with closing(Relay(postgres_cluster)) as relay, Store(postgres_cluster.url(name, relay.folder)) as store:
        yield relay, store, prepared(store)


@pytest.mark.parametrize("cut", ["before", "after"])
def test_a_commit_that_goes_unanswered_happens_once(relayed, cut):
    relay, store, table = relayed
    relay.cut = cut
    assert table.do("set Kira notes=once").number == 2
    assert relay.cut is None
    assert notes(store) == ["once"]


@pytest.mark.parametrize("cut", ["before", "after"])
def test_when_nobody_can_know_it_says_so(impatient, relayed, cut):
    relay, store, table = relayed
    relay.cut, relay.stay_down = cut, True
    with pytest.raises(Unavailable, match="may or may not have been saved"):
        table.do("set Kira notes=once", request="1")
    relay.down = False
    assert table.view()["characters"]["Kira"]["notes"] == ("once" if cut == "after" else "")
    table.do("set Kira notes=once", request="1")
    assert notes(store) == ["once"]


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE recipes (name)")


def newer(path):
    with closing(sqlite3.connect(path)) as other, other:
        other.execute("UPDATE holodice_format SET version = version + 1")


def scribbled(path):
    data = path.read_bytes()
    page = data.rindex(b'"command":"add Kira"') // 4096 * 4096
    path.write_bytes(data[:page] + b"\xff" * 4096 + data[page + 4096 :])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (foreign, "not a Holodice database"),
        (newer, "newer Holodice"),
        (scribbled, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
        (lambda path: path.write_bytes(b"\0" * 100 + path.read_bytes()[100:]), "damaged"),
        (lambda path: path.write_text("Dear diary"), "not a Holodice database"),
        (lambda path: path.write_text("\n"), "not a Holodice database"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_left_untouched(tmp_path, spoil, cause):
    path = tmp_path / "h.db"
    with Store(path) as store:
        prepared(store)
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(Unavailable, match=cause):
        Store(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_large_file_is_checked_before_a_server_starts_on_it(tmp_path, monkeypatch):
    monkeypatch.setattr("holodice.store.sqlite.ALWAYS_CHECKED", 0)
    with Store(tmp_path / "h.db") as store:
        prepared(store)
    scribbled(tmp_path / "h.db")
    with Store(tmp_path / "h.db") as store, pytest.raises(Unavailable, match="damaged"):
        store.watch(print)


def test_a_garbled_state_is_refused_and_other_tables_play_on(tmp_path):
    path = tmp_path / "h.db"
    with Store(path) as store:
        prepared(store)
        store.create("U", "stell")
    path.write_bytes(path.read_bytes().replace(b'"name":"Kira"', b'"name":[Kira]'))
    before = path.read_bytes()
    with Store(path) as store:
        with pytest.raises(Unavailable, match="damaged"):
            store.open("T").do("add Jace")
        assert path.read_bytes() == before
        assert store.open("U").do("add Jace").number == 1


def test_a_copy_of_the_file_is_a_whole_backup(tmp_path):
    with Store(tmp_path / "h.db") as store:
        prepared(store).do("set Kira notes=kept")
        shutil.copy(tmp_path / "h.db", tmp_path / "copy.db")
    with Store(tmp_path / "copy.db") as store:
        assert notes(store) == ["kept"]


def test_sqlite_asks_a_mac_to_flush_its_disk(tmp_path):
    with Store(tmp_path / "holodice.db") as store:
        assert store._db.write(lambda sql: sql.value("PRAGMA fullfsync")) == 1


def test_a_reader_waits_for_a_commit_without_asking_sqlite(tmp_path, before_each_statement):
    """SQLite would make it sleep, and on a slow disk that starves every table."""
    with Store(tmp_path / "holodice.db") as store, ThreadPoolExecutor() as pool:
        table, statements, reading = store.create("T", "stell"), [], []

        @before_each_statement
        def hold_the_commit(connection, statement, values):
            statements.append(statement)
            if statement == "COMMIT":
                reading.append(pool.submit(store.tables))
                wait(reading, 0.2)
                statements.append("committing")

        table.do("add Kira")
        assert len(reading[0].result()) == 1
        assert statements[statements.index("COMMIT") + 1] == "committing"
