"""Every stated limit, on a real process whose memory and processor time are capped."""

import io
import itertools
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from holodice import exchange
from holodice.store import Store, archive
from holodice.web import limits
from tests.hosting.clients import Served, browser, ok, raw, refusal, until

QUICK = 2.0  # Seconds of the server's processor time, which a busy machine does not stretch much.
COSTLY = "roll 60d100"
SMALL = {
    "PATIENCE": 1.0,
    "MOST_SOCKETS": 6,
    "MOST_SOCKETS_AT_A_TABLE": 3,
    "MOST_OPEN_TABLES": 0,
    "MOST_FORECASTS": 1,
    "LONGEST_FORECAST": 2.0,
}
numbers = itertools.count()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("limits") / "holodice.db") as store:
        yield store


@pytest.fixture(scope="module")
def served(store):
    with Served(store.place, "--open-to-all") as served:
        yield served
        assert served.process.poll() is None


@pytest.fixture(scope="module")
def small(store):
    with Served(store.place, "--open-to-all", limits=SMALL) as served:
        yield served


@pytest.fixture
def new(store):
    def new(system="stell", *lines):
        table = store.create(f"Table {next(numbers)}", system)
        for line in ("add Kira", *lines):
            table.do(line)
        return table

    return new


@contextmanager
def quickly(served):
    process = psutil.Process(served.process.pid)
    before = sum(process.cpu_times()[:2])
    yield
    assert sum(process.cpu_times()[:2]) - before < QUICK


def plays_on(sitter):
    screen = sitter.screen()
    for _ in range(10):
        ok(sitter.do(f"narrate Move-{(number := next(numbers))}."))
        screen.wait_for(f"Move-{number}.")
    screen.close()


TOO_MUCH = {
    "dice": ("stell", "roll 1001d6", "1000"),
    "many dice": ("stell", "roll 999999999999d6", "1000"),
    "sides": ("stell", "roll d10001", "10000"),
    "expression": ("stell", "roll " + "1+" * 300 + "1", "500"),
    "die code": ("d6", "set Kira Blasters=101D", "100"),
    "text": ("stell", "narrate " + "x" * 4001, "4000"),
    "line": ("stell", "narrate " + "x " * 20_000, "20000"),
    "name": ("stell", "add " + "x" * 61, "60"),
    "copies": ("stell", "add Droid kind=minion count=999999999", "200"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_a_command_past_a_limit_is_told_the_limit(served, new, sit, what):
    system, command, limit = TOO_MUCH[what]
    gm = sit(served, table := new(system))
    with quickly(served):
        assert ok(gm.page.post("preview", json={"command": command})).json()["refused"]
        assert limit in refusal(gm.do(command), 400).replace(",", "")
    assert table.journal.now().head.number == 1


def test_a_full_table_takes_nobody_more_and_still_plays(served, new, sit):
    table = new("d6", *["add Trooper kind=npc count=111"] * 9, "start")
    gm = sit(served, table)
    with quickly(served):
        assert "1000" in refusal(gm.do("add Straggler"), 400)
    sit(served, table, "Kira").screen().wait_for("Trooper 999")
    ok(gm.do("next"))


@pytest.mark.parametrize("dice", ["1000d10000", "1000d100kh500", "1000d6!", "200d100!", "1000d20"])
def test_odds_too_large_to_count_are_left_out_of_a_preview(served, new, sit, dice):
    kira = sit(served, new(), "Kira")
    with quickly(served):
        assert not ok(kira.page.post("preview", json={"command": f"roll {dice}"})).json()["refused"]


def test_uploads(served, store, new, sit):
    gm = sit(served, table := new("d6"))
    blank, swollen = io.BytesIO(exchange.template("d6", "xlsx").data), io.BytesIO()
    with zipfile.ZipFile(blank) as book, zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name) + b" " * 25_000_000 * name.endswith("sheet1.xml"))
    large = b"name\n" + b"x" * exchange.LARGEST_FILE
    files = [
        ("a.csv", large, 413, "5 MB"),
        ("a.csv", iter([large]), 413, "5 MB"),
        ("a.xlsx", swollen.getvalue(), 400, "unpacks"),
        ("a.csv", b"name\n" + b"".join(b"N%d\n" % n for n in range(1001)), 400, "1000"),
        ("a.csv", b"name\n" + b"x\n" * 2_000_000, 400, ""),
        ("a.json", b"[" * 1_000_000, 400, ""),
        ("a.txt", b"Dexterity 3D " * 300_000, 400, ""),
    ]
    for name, data, status, limit in files:
        with quickly(served):
            assert limit in refusal(gm.page.post(f"import?filename={name}&confirm=yes", content=data), status)
    assert table.journal.now().head.number == 1
    head = "POST /host/restore HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Holodice: 1\r\nCookie: holodice-host={}\r\n"
    for token, size, status in ((store.host_token(), archive.LARGEST + 1, b"413"), ("", 10**8, b"403")):
        with raw(served, f"{head.format(token)}Content-Length: {size}\r\n\r\n") as line:
            assert line.recv(100).split()[1] == status


def test_a_seat_that_floods_is_slowed_alone(served, new, sit):
    table = new("stell", "add Jace")
    kira = sit(served, table, "Kira")
    replies = (kira.do("roll d6") for _ in range(5000))
    done, last = next((n, reply) for n, reply in enumerate(replies) if reply.status_code != 200)
    assert "wait" in refusal(last, 429) and done >= limits.RATES["player"][0]
    assert table.journal.now().head.number == 2 + done
    ok(sit(served, table, "Jace").do("roll d6"))
    until(lambda: kira.do("roll d6").status_code == 200)


def test_a_socket_that_floods_is_closed(served, new, sit):
    screen = sit(served, new(), "Kira").screen()
    with suppress(ConnectionClosed):
        for _ in range(1000):
            screen.socket.send('{"look": {}}')
    assert screen.closing() == 4429


def test_heavy_previews_run_out_but_rolls_go_on(served, new, sit):
    kira = sit(served, new(), "Kira")
    replies = (kira.page.post("preview", json={"command": f"roll {n}d100"}) for n in range(200, 0, -1))
    assert "heavy" in refusal(next(reply for reply in replies if reply.status_code != 200), 429)
    ok(kira.do("roll d6"))


def test_joining_and_making_tables_have_a_rate(served, small, new):
    asked = {
        "/join": ({"token": new().seats.invite()}, limits.JOIN_RATE),
        "/tables": ({"system": "d6"}, limits.CREATE_RATE),
    }
    with browser(served) as client:
        for path, (form, (burst, _)) in asked.items():
            replies = (client.post(path, json=form | {"name": f"Name {n}"}) for n in range(400))
            done, last = next((n, reply) for n, reply in enumerate(replies) if reply.status_code != 200)
            assert refusal(last, 429) and done >= burst
    with browser(small) as client:
        assert "full" in refusal(client.post("/tables", json={"name": "One more", "system": "d6"}), 429)


def test_a_seat_has_so_many_screens(served, new, sit):
    watcher = sit(served, table := new(), table.seats.spectator())
    screens = [watcher.screen().wait_for("Kira") for _ in range(limits.MOST_SOCKETS_FOR_A_SEAT)]
    assert watcher.screen().closing() == 4429
    plays_on(sit(served, table))
    screens[0].close()
    watcher.screen().wait_for("Kira")


def test_a_table_and_a_server_have_so_many_screens(small, new, sit):
    watcher = sit(small, table := new(), table.seats.spectator())
    for _ in range(3):
        watcher.screen().wait_for("Kira")
    assert watcher.screen().closing() == 4429
    for gm in (sit(small, table), sit(small, new()), sit(small, new())):
        gm.screen().wait_for("Kira")
    assert gm.screen().closing() == 4429


def test_forecasts_are_few_and_cut_short(small, new, sit):
    endless = new("stell", "add Pal count=200", "set Kira max_hp=9000 hp=9000", "add Vorn kind=boss hp=9000")
    one, other = (sit(small, table).screen() for table in (endless, new("stell", "add Vorn kind=boss hp=1")))
    one.socket.send('{"forecast": {}}')
    one.wait_for("Fights played")
    other.socket.send('{"forecast": {}}')
    other.wait_for("Another forecast is running")
    while "Fights played" in one.next().get("regions", {}).get("forecast", "Fights played"):
        pass
    plays_on(sit(small, new()))


def test_a_client_that_stalls_is_let_go(small, new, sit):
    gm = sit(small, new())
    screen = gm.screen().wait_for("Kira")
    with (
        raw(small) as silent,
        raw(small, "GET / HTTP/1.1\r\nHost: 127") as half,
        gm.half_send("do", 50) as slow,
    ):
        assert slow.recv(100).split()[1] == b"408"
        for line in (silent, half):
            with suppress(ConnectionResetError):
                assert line.recv(100) == b""
    ok(gm.do("narrate A quiet screen stays"))
    screen.wait_for("A quiet screen stays")


def deaf(sitter):
    """A screen that stops reading."""
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    line.connect(("127.0.0.1", sitter.site.port))
    return sitter.screen(sock=line, max_queue=1, ping_interval=None)


def clog(gm):
    """More than the network's buffers hold."""
    watching = gm.screen()
    for command in ["undo", "redo"] * 20:
        watching.seen.clear()
        watching.wait_for(f"post-{ok(gm.do(command)).json()['post']['number']}")


def test_a_reader_that_stalls_is_let_go(small, new, sit):
    table = new("stell", *["add Droid kind=minion count=200"] * 3)
    line = deaf(sit(small, table)).socket.socket.getsockname()
    clog(sit(small, table))
    server = psutil.Process(small.process.pid)
    until(lambda: line not in [connection.raddr for connection in server.net_connections()])


def test_slow_and_flooding_clients_hold_up_nobody_else(served, new, sit):
    rowdy = new("stell", *["add Droid kind=minion count=200"] * 3)
    gm, stop = sit(served, rowdy), threading.Event()
    crowd = [sit(served, rowdy, rowdy.seats.add("player", f"Player {n}")) for n in range(25)]

    def flood(ask):
        answers = set()
        while not stop.is_set():
            answers.add(ask().status_code)
        return answers

    with ExitStack() as stack, ThreadPoolExecutor(50) as threads:
        slow = deaf(sit(served, rowdy))
        clog(gm)
        # More than the server has worker threads.
        for sitter in crowd * 2:
            stack.enter_context(sitter.half_send("import", 5_000_000)).sendall(b"x" * 4_900_000)
            stack.enter_context(raw(served, "GET / HT"))
        assert "2 files" in refusal(crowd[0].page.post("import", content="name\nX\n"), 429)
        stranger = stack.enter_context(browser(served))
        asks = [lambda s=s: s.page.post("preview", json={"command": COSTLY}) for s in crowd * 2][:45]
        asks += [lambda: stranger.post("/join", json={"token": "0"})] * 3
        floods = [threads.submit(flood, ask) for ask in asks]
        try:
            plays_on(sit(served, new()))
            plays_on(gm)
        finally:
            stop.set()
        assert set().union(*(flood.result() for flood in floods)) <= {200, 401, 429}
        ok(gm.do("narrate Caught up"))
        slow.wait_for("Caught up")


@pytest.mark.parametrize("what", ["commands", "previews", "strangers"])
def test_work_that_is_stuck_holds_up_only_its_own_queue(site, sit, monkeypatch, what):
    """More requests than there are worker threads, none of which ends until the others have played."""
    table, freed, arrived = site.table("stell"), threading.Event(), []
    gm, elsewhere = sit(site, table), sit(site, site.table("stell", name="Elsewhere"))
    plays_on(gm)
    plays_on(elsewhere)

    def sticking(function, when=lambda *_: True):
        def stuck(*arguments):
            if when(*arguments):
                freed.wait()
            return function(*arguments)

        return stuck

    def counting(*arguments):
        arrived.append(arguments)
        return received(*arguments)

    received = limits.received
    monkeypatch.setattr(limits, "received", counting)
    monkeypatch.setattr(site.store, "admit", sticking(site.store.admit, lambda token: token == "0"))
    monkeypatch.setattr(table, "preview", sticking(table.preview))
    table.dice = sticking(table.dice)
    asks = {
        "commands": lambda: gm.do("roll d6"),
        "previews": lambda: gm.page.post("preview", json={"command": "roll d6"}),
        "strangers": lambda: gm.page.post(f"{site.url}/join", json={"token": "0"}),
    }
    with ThreadPoolExecutor(60) as threads:
        waiting = [threads.submit(asks[what]) for _ in range(60)]
        try:
            until(lambda: len(arrived) == 60)
            if what == "commands":  # SQLite has one writer, which the stuck command is.
                ok(elsewhere.api.get("view"))
            else:
                plays_on(elsewhere)
                plays_on(gm)
            assert not any(request.done() for request in waiting)
        finally:
            freed.set()
    assert {request.result().status_code for request in waiting} == {401 if what == "strangers" else 200}
