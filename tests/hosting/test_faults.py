"""Real processes that are killed, share a database, and lose it."""

import random
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from holodice.store import Store
from tests.hosting.clients import HOLODICE, WAIT, Served, browser, ok, refusal, until
from tests.web.serving import Site


@pytest.fixture
def store(database):
    with Store(database) as store:
        yield store


def laid(store, *lines, system="stell"):
    table = store.create("Friday night", system)
    for line in lines:
        table.do(line)
    return table


def commands(table):
    return Counter(post.command for post in table.log(limit=10**6))


def test_an_open_roll_outlives_a_kill(database, store, sit):
    table = laid(store, "add Kira", "set Kira fate=3", "add Droid kind=minion", "start")
    with Served(database) as served:
        gm, kira = sit(served, table), sit(served, table, "Kira")
        ok(gm.do("check Kira rolled=38"))
        assert table.scene().rolls
        before = [kira.api.get("view").json(), kira.screen().next()]
        served.kill()
        served.start()
        assert [kira.api.get("view").json(), kira.screen().next()] == before
        ok(kira.do("fate Kira"))
        ok(gm.do("accept all"))
        view = kira.api.get("view").json()
        assert (view["last"]["outcome"], view["characters"]["Kira"]["fate"]) == ("success", 2)


def test_no_command_is_lost_or_doubled_across_kills_under_load(database, store, sit):
    table, chance = laid(store, "add Kira", "set Kira credits=0", system="d6"), random.Random(1)
    stop, answers, broken = threading.Event(), {}, []

    def write(gm, writer):
        number = 0
        while not stop.is_set():
            order = {"command": f"earn Kira 1 for={writer}-{number}", "request": f"{writer}-{number}"}
            deadline = time.monotonic() + WAIT
            while order["command"] not in answers:
                try:
                    answers[order["command"]] = ok(gm.api.post("do", json=order)).json()["post"]["number"]
                except httpx.TransportError as error:
                    broken.append(type(error))
                    assert time.monotonic() < deadline
                    time.sleep(0.05)
            number += 1

    with Served(database) as served, ThreadPoolExecutor(4) as threads:
        writers = [threads.submit(write, sit(served, table), writer) for writer in "abcd"]
        try:
            for _ in range(4):
                enough = len(answers) + chance.randint(5, 30)
                until(lambda: len(answers) >= enough)  # noqa: B023 - called at once
                time.sleep(chance.random() / 50)
                served.kill()
                served.start()
        finally:
            stop.set()
        for writer in writers:
            writer.result()
    assert set(broken) - {httpx.ConnectError}, "No request was cut off in flight"
    assert {post.command: post.number for post in table.log(limit=10**6)[2:]} == answers
    assert table.view()["characters"]["Kira"]["credits"] == len(answers)


def test_a_double_click_acts_once(database, sit):
    with Site(database) as site, ThreadPoolExecutor(4) as clicks:
        table = site.table("stell", "add Kira", "add Jace", "add Rook", "start")
        gm = sit(site, table)
        offer = next(offer for offer in table.scene().offers if offer.command == "next")
        replies = clicks.map(lambda n: gm.do("next", stamp=offer.stamp, request=str(n)), range(4))
        assert sorted(reply.status_code for reply in replies) == [200, 400, 400, 400]
        key = {"idempotency-key": "once"}
        replies = clicks.map(
            lambda _: gm.api.post("do", json={"command": "roll d100"}, headers=key), range(4)
        )
        assert len({ok(reply).text for reply in replies}) == 1
        assert (commands(table)["next"], commands(table)["roll d100"]) == (1, 1)
        # Another seat's id is its own, and does not fetch the GM's answer.
        ok(gm.do("narrate Trapdoor secret=yes", request="same"))
        assert "Trapdoor" not in ok(sit(site, table, "Kira").do("roll d6", request="same")).text


def test_the_page_and_the_terminal_write_at_once(database, store, sit, monkeypatch):
    monkeypatch.setenv("HOLODICE_DB", database)
    table = laid(store, "add Kira")
    with Served(database) as served:
        gm, screen = sit(served, table), sit(served, table, "Kira").screen().wait_for("Kira")
        said = [f"Terminal-{number}." for number in range(3)]
        terminals = [subprocess.Popen([*HOLODICE, "do", table.name, "narrate", text]) for text in said]
        while any(terminal.poll() is None for terminal in terminals):
            said.append(f"Page-{len(said)}.")
            ok(gm.do(f"narrate {said[-1]}"))
            screen.wait_for(said[-1])
            time.sleep(0.03)
        assert [terminal.returncode for terminal in terminals] == [0, 0, 0]
        for text in said:
            screen.wait_for(text)
    assert commands(table) == Counter(["add Kira", *(f"narrate {text}" for text in said)])


def test_two_servers_on_one_postgresql_play_one_fight(postgres_url, sit):
    with Store(postgres_url) as store, Served(postgres_url) as one, Served(postgres_url) as other:
        table = laid(store, "add Kira", "add Jace", "add Droid kind=minion count=3", "start")
        gms = [sit(served, table) for served in (one, other)]
        players = {"Kira": sit(one, table, "Kira"), "Jace": sit(other, table, "Jace")}
        screens = [sitter.screen().wait_for("Droid") for sitter in (*gms, *players.values())]

        def play(sitter, command):
            if number := ok(sitter.do(command)).json()["post"]["number"]:
                for screen in screens:
                    screen.wait_for(f"post-{number}")

        def standing():
            return [
                name for name, card in table.scene().characters.items() if "Droid" in name and not card.down
            ]

        for round_ in range(200):
            for (name, sitter), gm in zip(players.items(), reversed(gms), strict=True):
                if standing():
                    play(gm, f"set {name} hp=3")
                    play(sitter, f'attack {name} "{standing()[0]}"')
                    play(gm, "accept all")
            if not standing():
                break
            play(gms[round_ % 2], "round")
        play(gms[0], "end")
        assert not standing() and gms[0].api.get("view").json() == gms[1].api.get("view").json()
        assert len({ok(gm.do("roll d100", request="retried")).text for gm in gms}) == 1
        ok(gms[0].page.post("revoke", json={"seat": players["Jace"].seat.key}))
        assert screens[-1].closing() == 4401


def test_a_database_that_goes_away_gives_503_and_recovers(postgres_cluster, postgres_url, sit):
    with Store(postgres_url) as store, Served(postgres_url) as served, browser(served) as monitor:
        table = laid(store, "add Kira")
        gm, newcomer = sit(served, table), sit(served, table, "Kira")
        screen = gm.screen().wait_for("Kira")
        postgres_cluster.stop()
        try:
            for reply in (gm.do("narrate Lost"), newcomer.api.get("view"), monitor.get("/health")):
                told = refusal(reply, 503)
                assert "did not happen" in told and str(postgres_cluster.folder) not in told
            assert newcomer.screen().closing() == 1013  # Not 4401, at which the page would forget its seat.
            screen.socket.send('{"look": {"panel": "seats"}}')
        finally:
            postgres_cluster.start()
        assert ok(monitor.get("/health")).json() == {"status": "ok"}
        screen.wait_for("Invite link")
        table.do("narrate Elsewhere")
        screen.wait_for("Elsewhere")
        ok(gm.do("narrate Back"))
        screen.wait_for("Back")
        assert "narrate Lost" not in commands(table)


def test_a_locked_file_gives_503_and_recovers(tmp_path, sit, monkeypatch):
    monkeypatch.setattr("holodice.store.database.PATIENCE", 0.2)
    with Site(tmp_path / "holodice.db") as site, closing(sqlite3.connect(site.store.place)) as other:
        gm = sit(site, table := site.table("stell"))
        other.execute("BEGIN EXCLUSIVE")
        assert "did not happen" in refusal(gm.do("add Kira", request="1"), 503)
        other.rollback()
        ok(gm.do("add Kira", request="1"))
        assert commands(table) == {"add Kira": 1}
