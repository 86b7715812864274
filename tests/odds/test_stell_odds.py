"""Stell's odds, against icepool with the rule text's own numbers, and against the engine's every outcome."""

import pytest
from icepool import d100

from tests.forecast.tables import table_of
from tests.odds.enumeration import enumerated, of_die, possible

CAST = (
    "add Kira; trait Kira Duelist positive; trait Kira Reckless negative; trait Kira Trance balanced;"
    'give Kira "kolto shot"; give Kira "slicing spike"; give Kira datapad;'
    "add Jace; set Jace hp=5; add Droid kind=minion; add Vorn kind=boss hp=9 mod=+15"
)


def minions(total):
    return (
        "crit fail" if total < 10 else "fail" if total <= 40 else "success" if total <= 90 else "crit success"
    )


def equipment(total):
    return "fail" if total < 50 else "success" if total < 90 else "crit success"


def opposed(spread):
    if spread > 0:
        return "crit hit" if spread >= 75 else "hit"
    return "crit defense" if spread <= -75 else "defended"


@pytest.mark.parametrize(
    ("before", "command", "bands", "bonus"),
    [
        ("start", "attack Kira Droid", minions, 0),
        ("start", "attack Kira Droid trait=Duelist trait=Trance strain=hp", minions, 30),
        ("set Kira fate=3", "check Kira trait=Reckless", minions, -10),
        ("start", "check Kira mod=200", minions, 200),
        ("start", "check Vorn", minions, 15),
        ("call Kira mod=-25", "check Kira trait=Duelist", minions, -15),
        ("set Kira penalties=2", "defend Kira", minions, -40),
        ("set Kira penalties=2", "check Kira", minions, 0),
        ("start; volley at=Kira", "defend Kira trait=Duelist", minions, 10),
        ("start", "slice Kira", equipment, 0),
        ("set Kira penalties=1", "heal Kira Jace trait=Duelist", equipment, 10),
        ("start", "heal Kira Jace mod=-60", equipment, -60),
    ],
)
def test_one_die(before, command, bands, bonus):
    table = table_of("stell", f"{CAST}; {before}")
    assert possible(table.odds(command)) == of_die((d100 + bonus).map(bands)) == enumerated(table, command)


@pytest.mark.parametrize(
    ("before", "command", "edge"),
    [
        ("start", "attack Kira Vorn", -15),
        ("start", "attack Kira Vorn trait=Duelist mod=5", 0),
        ("set Jace penalties=1", "attack Vorn Jace", 35),
        ("set Kira penalties=1", "attack Kira Jace", -20),
        ("start", "attack Vorn Kira mod=200", 215),
    ],
)
def test_a_spread_agrees_with_icepool(before, command, edge):
    table = table_of("stell", f"{CAST}; {before}")
    assert possible(table.odds(command)) == of_die((d100 + edge - d100).map(opposed))


def test_a_spread_agrees_with_all_ten_thousand_pairs_of_dice():
    table = table_of("stell", "add Kira; set Kira penalties=1; add Vorn kind=boss hp=9 mod=-15")
    assert possible(table.odds("attack Vorn Kira")) == enumerated(table, "attack Vorn Kira")


@pytest.mark.parametrize(
    ("command", "spread"),
    [("attack Kira Vorn rolled=95", 95 - d100 - 15), ("attack Kira Vorn against=3", d100 - 18)],
)
def test_a_typed_die_is_known(command, spread):
    table = table_of("stell", CAST)
    assert possible(table.odds(command)) == of_die(spread.map(opposed)) == enumerated(table, command)


def test_a_reroll_keeps_the_other_die():
    table = table_of("stell", f"{CAST}; set Kira streak=-3; attack Kira Vorn", [10, 60])
    command = "invoke incompetent Kira"
    assert (
        possible(table.odds(command)) == of_die((d100 + 20 - 75).map(opposed)) == enumerated(table, command)
    )


def test_a_free_roll():
    table = table_of("stell", "add Kira")
    assert table.odds("roll d100+5") == of_die((d100 + 5).map(str, star=False))


@pytest.mark.parametrize("seat", [None, "Kira"])
def test_a_face_down_die_is_not_given_away(seat):
    low, high = (table_of("stell", f"{CAST}; start; attack Vorn Kira", [face]) for face in (1, 100))
    assert low.odds("defend Kira", seat) == high.odds("defend Kira", seat)
    assert low.forecast(fights=200, seed=1, workers=1) == high.forecast(fights=200, seed=1, workers=1)


@pytest.mark.parametrize(
    ("secret", "command"),
    [
        ("set Vorn mod={}", "attack Kira Vorn"),
        ("set Vorn mod={}; attack Vorn Kira rolled=50", "defend Kira"),
        ("attack Vorn Kira rolled=50 mod={}", "defend Kira"),
        ("attack Vorn Kira rolled={}", "defend Kira trait=Duelist"),
    ],
)
def test_a_player_learns_nothing_of_an_npcs_numbers(secret, command):
    weak, strong = (table_of("stell", f"{CAST}; start; {secret.format(number)}") for number in (1, 90))
    assert weak.odds(command, "Kira") == strong.odds(command, "Kira")
    assert weak.odds(command) != strong.odds(command)


def test_a_table_can_show_npc_numbers():
    table = table_of("stell", f"{CAST}; option npc_numbers=yes")
    assert table.odds("attack Kira Vorn", "Kira") == table.odds("attack Kira Vorn")
