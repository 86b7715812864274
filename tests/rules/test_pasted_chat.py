import pytest

import holodice
from tests.rules.runner import play

CHAT = """\
[20:14:03] [Ops] [Kira Sol]: Going for the droid on the left.
[20:14:09] [Random]: Kira Sol rolls (1-100): 57
[20:14:11] Ven'ra rolls on the floor laughing.
[20:14:15] [Ops] [Ven'ra]: [Random]: Ven'ra rolls (1-100): 100
[20:14:20] [Random]: Ven'ra rolls (1-100): 8
[20:14:31] [Random]: Jaïce Orrin rolls (1-20): 19
[20:14:40] Kira Sol rolls 88 on Worn Leggings.
"""


@pytest.fixture
def table():
    return play("""@table stell
        add "Kira Sol"
        add Ven'ra
        add "Jaïce Orrin"
        add Droid kind=minion hp=2
        start""")


def numbers(table, key):
    return [character[key] for character in table.view()["characters"].values()]


@pytest.mark.parametrize(
    "chat", [CHAT, CHAT.replace("\n", "\r\n"), "[Say] [Ven'ra]: a 6\" blade, x=1\n" + CHAT], ids=range(3)
)
def test_only_real_rolls_of_the_right_die_are_taken(table, chat):
    told = str(table.do(f"paste {chat}"))
    table.do("accept all")
    assert "Jaïce Orrin rolled 19: the wrong die (1-20)" in told
    assert numbers(table, "streak") == [1, -1, 0, 0]
    assert numbers(table, "hp") == [10, 10, 10, 1]


def test_a_preview_shows_the_matches_and_changes_nothing(table):
    table.do("volley")
    before = table.view()
    shown = table.preview(f"paste {CHAT}").result
    assert "Kira Sol rolled 57: a defense" in shown
    assert "Ven'ra rolled 8: a defense" in shown
    assert table.view() == before


def test_a_line_is_never_applied_twice(table):
    table.do(f"paste {CHAT}")
    table.do("volley")
    with pytest.raises(holodice.Refused, match="already dealt with"):
        table.do(f"paste {CHAT}")
    table.do(f"paste {CHAT}[20:15:00] [Random]: Kira Sol rolls (1-100): 20")
    assert numbers(table, "hp") == [9, 10, 10, 1]


def test_an_undone_paste_can_be_made_again(table):
    table.do(f"paste {CHAT}")
    table.do("undo")
    table.do(f"paste {CHAT}")
    assert numbers(table, "hp") == [10, 10, 10, 1]
