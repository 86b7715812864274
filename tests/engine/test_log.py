"""What the log tells, and what it gives to paste into game chat."""

import pytest

import holodice
from tests.rules.runner import play

FIGHT = "@table stell\nadd Kira\ntrait Kira Duelist positive\nadd Jace\nadd Vorn kind=boss hp=20\nstart\n"


def latest(script, seat=None):
    return str(play(script).log(seat)[-1])


@pytest.mark.parametrize("seat", [None, "Jace"])
def test_undo_and_redo_stay_visible(seat):
    table = play(FIGHT + "check Kira rolled=50\nundo")
    check, undo = table.log(seat)[-2:]
    assert check.undone
    assert undo.reverses == check.number
    assert str(undo).startswith("Undone: Kira")
    table.do("redo")
    check, _, redo = table.log(seat)[-3:]
    assert not check.undone
    assert str(redo).startswith("Redone: Kira")


def test_a_roll_shows_its_working():
    assert "[45] +10 Duelist -5 GM = 50" in latest(FIGHT + "@dice 45\ncheck Kira trait=Duelist mod=-5")
    told = latest("@table d6\nadd Rook\nset Rook Dodge=3D+1 wound=wounded\n@dice 4 5\ncheck Rook Dodge easy")
    assert "(3D+1, -1D wounded): [4, 5] +1 = 10 needs 10" in told


@pytest.mark.parametrize("seat", [None, "Jace"])
def test_typed_dice_are_marked(seat):
    assert "[50 typed]" in latest(FIGHT + "check Kira rolled=50", seat)
    assert "12 (typed)" in latest("@table d6\nadd Jace\ncheck Jace Dodge 5 rolled=12", seat)
    assert "typed" not in latest(FIGHT + "@dice 50\ncheck Kira", seat)


def test_a_correction_shows_both_values():
    assert "hp set to 4 (was 10)" in latest(FIGHT + "set Kira hp=4", "Jace")


@pytest.mark.parametrize(("against", "winner"), [(49, "Kira"), (50, "The GM")])
def test_the_winner_posts_first(against, winner):
    assert f"{winner} posts first" in latest(FIGHT + f"attack Kira Vorn rolled=50 against={against}")


@pytest.mark.parametrize("seat", [None, "Kira", "Jace"])
def test_neither_die_is_shown_until_both_sides_have_declared(seat):
    low, high = (play(FIGHT + f"@dice {die}\nattack Kira Jace") for die in (1, 100))
    assert low.view(seat) == high.view(seat)
    assert str(low.log(seat)[-1]) == str(high.log(seat)[-1])
    assert low.odds("defend Jace") == high.odds("defend Jace")


@pytest.mark.parametrize("text", ["word " * 700, "x" * 1000, "/quit " * 200])
def test_chat_lines_fit_the_game_and_are_never_its_commands(text):
    chat = play(FIGHT).do(f"narrate {text}").chat
    assert all(len(line) <= 255 and not line.startswith("/") for line in chat)
    assert "".join(chat).replace(" ", "").replace(".", "") == text.replace(" ", "")


def test_the_gm_gets_no_secret_to_paste():
    table = play(FIGHT)
    assert table.do("add Sniper kind=minion hidden=yes").chat == []
    assert table.do("set Vorn hp=19").chat == []


def test_a_caller_who_changes_a_post_or_a_scene_leaves_the_table_as_it_was():
    table = play(FIGHT)
    posts = [table.do("check Jace rolled=50"), *table.log(), *table.log("Kira")]
    story = [str(post) for post in table.log()]
    for post in posts:
        for line in post.lines:
            line.text = "Spoilt."
            for working in line.rolls:
                working.total = 0
        post.lines.clear()
    with pytest.raises(AttributeError):
        table.scene().last.total = 0
    assert [str(post) for post in table.log()] == story
    assert table.view()["last"]["total"] == 50


@pytest.mark.parametrize(
    ("label", "told"),
    [("luck", "for luck."), ("for luck", "for luck."), ("to hit!", "to hit!"), ("vs 15", "vs 15.")],
)
def test_a_free_rolls_label_reads_as_a_sentence(label, told):
    assert holodice.Table("stell").do(f"roll 2d1 {label}").lines[0].text == f"GM rolls 2 {told}"
