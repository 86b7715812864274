import os
import sys

import pytest

from holodice.store import Store


def test_an_evening_at_the_prompt_in_a_real_terminal():
    pexpect = pytest.importorskip("pexpect")
    with Store() as store:
        table = store.create("Vault", "stell")
        for line in table.system.demo.splitlines():
            table.do(line)
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        command = ["-m", "holodice", "play", "Vault"]
        with pexpect.spawn(sys.executable, command, env=env, dimensions=(50, 120), encoding="utf-8") as gm:

            def type_in(keys, reply):
                gm.expect_exact("\x1b[?2004h")  # The prompt has taken over the terminal.
                gm.send(keys)
                gm.expect(reply)

            gm.expect("Lord Vorn")
            type_in("help\r", "At this prompt")
            type_in("attak\r", "did you mean attack")
            type_in("roll 3d1\r", "GM rolls 3")
            type_in("", "Vault>")
            gm.send("\x1b[A")
            gm.expect("3d1")
            gm.send("\r")
            gm.expect("GM rolls 3")
            type_in("half a thought\x03", "Vault>")
            table.do("say Jace Cover me", "Jace")
            type_in("voll", "volley")  # In the menu.
            gm.send("\t\r")
            for told in ("Jace: Cover me", "The mob opens fire", "defend Kira"):
                gm.expect(told)
            type_in("\x04", pexpect.EOF)
        assert gm.exitstatus == 0
        assert [post.command for post in table.log(limit=4)] == [
            "roll 3d1",
            "roll 3d1",
            "say Jace Cover me",
            "volley",
        ]


def test_the_preview_under_the_line_gives_odds_and_changes_nothing():
    from prompt_toolkit.application import create_app_session
    from prompt_toolkit.document import Document
    from prompt_toolkit.input import DummyInput
    from prompt_toolkit.output import DummyOutput

    from holodice.cli.prompt import Prompt

    with Store() as store, create_app_session(DummyInput(), DummyOutput()):
        table = store.create("Vault", "stell")
        table.do("add Kira")
        prompt = Prompt(table, None)

        def under(line):
            return "".join(text for _, text in prompt.preview(line))

        def completed(line):
            return [
                line[: len(line) + c.start_position] + c.text
                for c in prompt.get_completions(Document(line), None)
            ]

        assert f"success {float(table.odds('check Kira')['success']):.0%}" in under("check Kira")
        assert "did you mean Kira" in under("check Kirra")
        assert "Kira 10 hp" in under("")
        assert completed("odds check K")[0] == "odds check Kira"
        assert completed("show k") == ["show Kira"]
        assert "quit" in completed("qu")
        assert len(table.log()) == 1
