import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from holodice.cli.app import COMMANDS, app
from holodice.store import Store
from holodice.store.database import Sql

DOCS = Path(__file__).parents[2] / "docs"


def run(*words, input=None, status=0):
    result = CliRunner().invoke(app, list(map(str, words)), input=input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def process(*words, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-m", "holodice", *words], env=os.environ | (env or {}), **options)


def cast(table="T"):
    return json.loads(run("show", table, "--json"))["characters"]


@pytest.fixture
def empty():
    run("new", "T", "--system", "stell")


@pytest.fixture
def demo():
    run("new", "T", "--system", "stell", "--demo")


def test_every_command_has_help():
    listing = run("--help")
    for name in COMMANDS:
        assert f"\n  {name} " in listing
        assert "Usage:" in run(name, "--help")
    assert re.fullmatch(r"\S+ \d+\.\d+\S+\n", run("--version"))
    assert "did you mean show?" in run("shwo", status=2)


def test_a_free_roll_loads_nothing_heavy():
    script = "import sys; from holodice.cli import main; main(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, "roll", "3d1", "-1", "luck"], capture_output=True, text=True
    )
    said, modules = done.stdout.splitlines()
    assert said + "\n" == "3d1-1 luck: [1, 1, 1] - 1 = 2\n" == run("roll", "3d1", "-1", "luck")
    assert not {"click", "rich", "sqlite3", "msgspec", "fractions"}.intersection(modules.split())


@pytest.mark.parametrize("words", [["roll", "0d6"], ["do", "Nowhere", "next"], ["odds", "999d9999"]])
def test_a_refusal_is_one_line_on_standard_error(words):
    done = process(*words, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_odds_of_dice():
    assert re.search(r"^ +7 +16\.67% +58\.33% +█{40}$", run("odds", "2d6"), re.M)
    assert run("odds", "2d6", "--at-least", "11") == "2d6 is at least 11: 8.33%\n"
    assert run("odds", "30d6", "--at-least", "31").endswith(": >99.99%\n")
    for wide in ("200d6", "d10000", "1d6!-1d6!"):
        rows = re.findall(r"^ *-?\d+(?: to -?\d+| up)? +(<?)([\d.]+)%", run("odds", wide), re.M)
        assert len(rows) <= 102
        assert sum(float(chance) for tiny, chance in rows if not tiny) == pytest.approx(100, abs=0.2)


def test_odds_of_a_command_change_nothing(demo):
    before = run("export", "T")
    with Store() as store:
        chance = store.open("T").odds("check Kira")["success"]
    assert re.search(rf"^ +success +{float(chance):.2%}", run("odds", "--table", "T", "check", "Kira"), re.M)
    assert "--table TABLE" in run("odds", "T", "check Kira", status=1)
    assert run("export", "T") == before


def test_a_command_is_one_argument_or_shell_words(empty):
    run("do", "T", 'add "Lord Vorn" kind=boss hp=6')
    run("do", "T", "add", "Darth Ven'ra", "kind=boss", "hp=2", "mod=-10")
    run("do", "T", "set", "Lord Vorn", 'notes=Says "kneel" a lot', "hp=5")
    assert list(cast()) == ["Lord Vorn", "Darth Ven'ra"]
    assert (cast()["Lord Vorn"]["notes"], cast()["Lord Vorn"]["hp"]) == ('Says "kneel" a lot', 5)
    assert "rolls 1" in run("do", "T", "roll", "2d1", "-1")
    assert "attack" in run("do", "T", "help")


def test_open_rolls_say_what_to_type(demo):
    assert "  defend Ven'ra " in run("do", "T", "volley")


SCRIPT = "# Scène one\n\nadd Zoë\n  # indented\nset Zoë notes=“Déjà vu… 5€”  \n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_editors_save_it(empty, tmp_path, encoding, newline):
    (tmp_path / "scene.txt").write_bytes(SCRIPT.replace("\n", newline).encode(encoding))
    run("play", "T", tmp_path / "scene.txt")
    assert {name: sheet["notes"] for name, sheet in cast().items()} == {"Zoë": "Déjà vu… 5€"}


@pytest.mark.parametrize("name", ["Zoë", "Åsa", "Иван", "银河", "Ven’ra", "Jørn Æ", "Ü Åsa", "× €"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_one_short_piped_line(empty, name, encoding):
    run("play", "T", input=f"add {name}".encode(encoding))
    assert list(cast()) == [name]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b" \r\n# To do\r\n"])
def test_a_file_with_no_commands_says_so(empty, tmp_path, content):
    (tmp_path / "scene.txt").write_bytes(content)
    assert "has no commands" in run("play", "T", tmp_path / "scene.txt", status=1)


def test_a_file_stops_at_its_first_refusal(empty):
    refusal = run("play", "T", input="add Kira\n\n# next\nattak Kira\nadd Jace\n", status=1)
    assert refusal.startswith("Line 4: ") and "lines above it were played" in refusal
    assert list(cast()) == ["Kira"]
    assert run("play", "T", input="") == ""
    assert "not plain text" in run("play", "T", input=b"PK\3\4\0\0\x90\x81", status=1)
    assert "10/10 hp" in run("play", "T", input="show\nquit\nadd Jace")
    assert list(cast()) == ["Kira"]


@pytest.mark.parametrize(
    ("system", "name", "fact"), [("stell", "Kira", "Duelist"), ("d6", "Rook", "Blasters")]
)
def test_the_board_and_a_sheet(system, name, fact):
    run("new", "T", "--system", system, "--demo")
    board = run("show", "T")
    assert all(who in board for who in cast()) and re.search(rf"▶ +{name}", board)
    assert "hidden" in board and "hidden" not in run("show", "T", "--seat", name)
    assert fact in run("show", "T", name.lower())
    assert "Notes" in run("show", "T", name, "--page", "notes")
    with Store() as store:
        assert json.loads(run("show", "T", "--json")) == store.open("T").view()


def test_the_log(demo):
    run("play", "T", input="roll d1 secret=yes\nnarrate Oops\nundo")
    log = run("log", "T", "-n", "3")
    assert log.count("\n#") == 2 and "(secret)" in log and "(undone)" in log
    assert "rolls 1" not in run("log", "T", "--seat", "Kira")


def test_text_is_never_markup_or_an_escape(tmp_path):
    run("new", "[red]T", "--system", "stell")
    run("do", "[red]T", "add [bold]:star:[/x]")
    run("do", "[red]T", "narrate PLACE")
    assert "[bold]:star:[/x]" in run("show", "[red]T") and "[red]T" in run("tables")
    (tmp_path / "x.json").write_text(run("export", "[red]T").replace("PLACE", r"a\u001b]0;b\u0007\u009b2J"))
    run("restore", tmp_path / "x.json", "--name", "U")
    assert "a]0;b2J" in run("log", "U")
    assert "\x1b" not in run("show", "\x1b]0;x", status=1)


def test_a_legacy_code_page(demo):
    for words in (["do", "T", "add 银河"], ["show", "T"], ["odds", "2d6"], ["roll", "d6", "银河"]):
        done = process(*words, env={"PYTHONIOENCODING": "cp1252"})
        assert (done.returncode, done.stderr) == (0, b"")
    assert (
        "银河"
        in json.loads(process("show", "T", "--json", env={"PYTHONIOENCODING": "cp437"}).stdout)["characters"]
    )


def test_a_reader_who_has_left_does_not_stop_the_play(empty):
    reading, writing = os.pipe()
    os.close(reading)
    for words, status in ((["play", "T"], 0), (["roll", "d6"], 0), (["show", "T"], 0), (["export", "T"], 1)):
        done = process(*words, input=b"add Kira\nadd Jace", stdout=writing)
        assert (done.returncode, done.stderr) == (status, b"")
    os.close(writing)
    assert list(cast()) == ["Kira", "Jace"]


def test_links(demo):
    def link(*words):
        made = json.loads(run("link", "T", "--json", *words))
        assert made["url"] == f"http://127.0.0.1:8138/join#{made['token']}"
        return made["token"]

    lost, kira, watch, invite = link(), link("--seat", "kira"), link("--watch"), link("--invite")
    with Store() as store:
        assert [store.admit(t).seat.role for t in (lost, kira, watch)] == ["gm", "player", "spectator"]
        assert store.admit(invite).kind == "invite"
        assert store.admit(link("--replace")).seat.role == "gm"
        assert [bool(store.admit(t)) for t in (lost, kira, watch, invite)] == [False, True, True, True]
    run("link", "T", "--seat", "", status=1)
    run("link", "T", "--seat", "Kira", "--watch", status=2)


def test_export_and_restore(demo, tmp_path, database, monkeypatch):
    before, file = cast(), tmp_path / "t.json"
    run("export", "T", "-o", file)
    assert file.read_text() == run("export", "T")
    assert "there already" in run("export", "T", "-o", file, status=1)
    assert "could not be finished" in run("export", "T", "-o", tmp_path / "no" / "t.json", status=1)
    assert re.search("already a table.*--name.*delete T --forever", run("restore", file, status=1))
    run("delete", "T", "--forever", "--yes")
    run("restore", file)
    assert cast() == before
    assert "restore it instead" in run("import", "T", file, status=1)
    monkeypatch.setenv("HOLODICE_DB", database)
    run("restore", file)
    run("restore", "-", "--name", "U", input=file.read_bytes())
    assert cast() == cast("U") == before


def test_a_newcomer_is_told_what_is_missing(empty):
    assert re.search("--system (stell|d6) or --system", run("new", "U", status=2))
    assert run("do", "T") == run("do", "T", "?") == run("do", "T", "help")
    assert "did you mean show?" in run("do", "T", "shw", status=1)
    assert "did you mean attack?" in run("do", "T", "atack", status=1)
    assert "in your shell" in run("do", "T", "import roster.csv", status=1)


def test_delete_asks_and_can_be_reversed(demo):
    before = cast()
    for answer in ("n\n", "\n", ""):
        run("delete", "T", input=answer, status=1)
    run("delete", "t", input="y\n")
    assert "holodice revive T" in run("show", "T", status=1)
    assert "stell" in run("tables", "--deleted") and "stell" not in run("tables")
    run("revive", "T")
    assert cast() == before
    run("delete", "T", "--yes")
    run("delete", "T", "--yes", "--forever")
    run("revive", "T", status=1)
    run("new", "T", "--system", "d6")


def test_with_no_command_it_serves_with_the_defaults(monkeypatch):
    from holodice.cli.serve import serve

    calls = []
    monkeypatch.setattr(serve, "callback", lambda **options: calls.append(options))
    run()
    run("serve")
    assert len(calls) == 2 and calls[0] == calls[1]


def test_the_manual_names_every_command_and_its_examples_run():
    manual = (DOCS / "terminal.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if not re.search(rf"`(holodice )?{name}\b", manual)] == []
    first, quoting, script = (
        text for kind, text in re.findall(r"```(\w*)\n(.*?)```", manual, re.S) if not kind
    )
    for line in (first + quoting).splitlines():
        run(*shlex.split(line)[1:])
    assert cast("Vault")["Lord Vorn"]["hp"] == 4
    run("new", "T", "--system", "stell")
    run("play", "T", input=script)
    assert list(cast()) == ["Kira", "Lord Vorn"]


def test_the_storage_pages_example_runs(capsys):
    exec(re.findall(r"```python\n(.*?)```", (DOCS / "storage.md").read_text(encoding="utf-8"), re.S)[0])
    with Store() as store:
        assert store.admit(capsys.readouterr().out.strip().partition("#")[2]).seat.name == "Kira"


def test_a_table_is_made_in_an_edition(empty):
    assert "no edition" in run("new", "U", "--system", "d6", "--edition", "third", status=1)
    run("new", "U", "--system", "d6", "--edition", "second")
    assert "already so" in run("do", "U", "option wounded_twice=yes")


@pytest.mark.parametrize(("presses", "saved"), [(1, ["narrate First"]), (2, [])])
def test_ctrl_c_in_mid_command_stops_a_file_and_hides_nothing_that_was_saved(
    empty, monkeypatch, presses, saved
):
    execute = Sql.execute

    def interrupted(sql, statement, *values):
        for _ in range(presses * (statement == "COMMIT")):
            signal.raise_signal(signal.SIGINT)
        return execute(sql, statement, *values)

    monkeypatch.setattr(Sql, "execute", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        result = CliRunner().invoke(app, ["play", "T"], input="narrate First\nnarrate Second\n")
    finally:
        signal.signal(signal.SIGINT, before)
    assert (result.exit_code, "First" in result.stdout) == (1, bool(saved))
    with Store() as store:
        assert [post.command for post in store.open("T").log()] == saved
