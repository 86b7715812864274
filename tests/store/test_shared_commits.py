"""On SQLite, commands that wait together share a commit. Each still gets the answer that it would alone."""

import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from holodice.refusal import Refused
from holodice.store import Store, Unavailable
from holodice.store.database import Sql

NAMES = "ABC"


def lay(store):
    tables = [store.create(name, "stell") for name in NAMES]
    for table in tables:
        table.do("add Kira")
    return tables


@pytest.fixture
def tables(home):
    return lay(home)


@pytest.fixture
def commits(tables, before_each_statement):
    found = []
    before_each_statement(lambda _, statement, values: found.extend([1] * (statement == "COMMIT")))
    return found


def together(store, *jobs):
    """Queue them at the writer in this order, as a slow commit would. Gives each answer, or its error."""
    writer = store._db._writer
    with ThreadPoolExecutor(len(jobs)) as pool:
        with writer._turn:
            answers = []
            for job in jobs:
                answers.append(pool.submit(job))
                while len(writer._waiting) < len(answers):
                    time.sleep(0.001)
                time.sleep(0.01)
        return [answer.exception() or answer.result() for answer in answers]


def doing(table, line="narrate Hello", request=None):
    return lambda: table.do(line, request=request).number


def on_disk(path):
    """How many entries each table has."""
    with Store(path) as store:
        store.check()
        return [len(store.open(name).log()) for name in NAMES]


def test_none_is_answered_before_their_one_commit(home, tables, commits):
    def command(table):
        return lambda: (table.do("narrate Hello").number, on_disk(home.place))

    assert together(home, *map(command, tables)) == [(2, [2, 2, 2])] * 3
    assert len(commits) == 1


def test_a_refusal_is_remembered_in_the_same_commit(home, tables, commits):
    first, refusal, last = together(
        home, doing(tables[0]), doing(tables[1], "check Ven", "1"), doing(tables[2])
    )
    assert (first, type(refusal), last, len(commits)) == (2, Refused, 2, 1)
    tables[1].do("add Ven")
    with pytest.raises(Refused, match="Ven"):
        tables[1].do("check Ven", request="1")


@pytest.mark.parametrize("place", range(3))
def test_one_that_breaks_halfway_takes_no_other_with_it(home, tables, place, before_each_statement):
    @before_each_statement
    def stumble(connection, statement, values):
        if statement.startswith("UPDATE holodice_moments") and values[-1] == tables[place].id:
            raise ZeroDivisionError

    answers = together(home, *map(doing, tables))
    assert isinstance(answers.pop(place), ZeroDivisionError) and answers == [2, 2]
    expected = [1 if each == place else 2 for each in range(3)]
    assert on_disk(home.place) == [table.journal.now().head.number for table in tables] == expected


def test_the_disk_has_room_for_all_but_one(tmp_path):
    """The commit itself fails, since that is when the file grows."""
    resource = pytest.importorskip("resource")
    script = f"""
        size = os.path.getsize(store.place)
        resource.setrlimit({resource.RLIMIT_FSIZE}, (size, size))
        big = doing(tables[1], "set Kira notes=" + "x" * 3900)
        print(*together(store, doing(tables[0]), big, doing(tables[2])), sep="|")
    """
    first, refusal, last = play(tmp_path, script).stdout.strip().split("|")
    assert (first, last) == ("2", "2") and "did not happen" in refusal and "full" in refusal
    assert on_disk(tmp_path / "h.db") == [2, 1, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL.")
@pytest.mark.parametrize("committed", [False, True])
def test_killed_at_their_commit(tmp_path, committed):
    script = f"""
        execute = Sql.execute
        def die(sql, statement, *values):
            if statement != "COMMIT":
                return execute(sql, statement, *values)
            if {committed}:
                execute(sql, statement)
            time.sleep(0.2)
            os.kill(os.getpid(), signal.SIGKILL)
        Sql.execute = die
        together(store, *(lambda t=t: print(t.do("narrate Hello"), flush=True) for t in tables))
    """
    done = play(tmp_path, script)
    assert (done.returncode, done.stdout) == (-signal.SIGKILL, "")
    assert on_disk(tmp_path / "h.db") == [1 + committed] * 3


def play(folder, script):
    start = """if True:
        import os, resource, sys
        from tests.store.test_shared_commits import *
        store = Store(sys.argv[1])
        tables = lay(store)
    """
    command = [sys.executable, "-c", start + script, folder / "h.db"]
    return subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)


def test_a_commit_that_goes_unconfirmed_happens_once(home, tables, monkeypatch):
    execute, faults = Sql.execute, [sqlite3.OperationalError("disk I/O error")]
    faults[0].sqlite_errorname = "SQLITE_IOERR_DIR_FSYNC"

    def unflushed(sql, statement, *values):
        cursor = execute(sql, statement, *values)
        if statement == "COMMIT" and faults:
            raise faults.pop()
        return cursor

    monkeypatch.setattr(Sql, "execute", unflushed)
    assert together(home, *map(doing, tables)) == on_disk(home.place) == [2, 2, 2]
    assert not faults


def test_a_reader_holds_up_their_commit(impatient, home, tables):
    with closing(sqlite3.connect(home.place, isolation_level=None)) as rival:
        rival.execute("BEGIN")
        rival.execute("SELECT * FROM holodice_tables").fetchall()
        answers = together(home, *map(doing, tables))
    assert all(isinstance(answer, Unavailable) and "locked" in str(answer) for answer in answers)
    assert on_disk(home.place) == [1, 1, 1]


def test_other_work_has_a_commit_of_its_own(home, tables, commits):
    answers = together(home, doing(tables[0]), lambda: home.create("A", "d6"), lambda: home.delete("B"))
    assert (answers[0], "already" in str(answers[1]), answers[2], len(commits)) == (2, True, None, 2)


def test_a_command_commits_itself_if_the_next_writer_gives_up(home, tables):
    home._db._writer._waiting.add(threading.get_ident() + 1)
    assert tables[0].do("narrate Hello").number == 2
    assert on_disk(home.place) == [2, 1, 1]
