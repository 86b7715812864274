"""A refusal names the cause and the remedy. Stale buttons, repeats and oversized input do no harm."""

import pytest

import holodice
from tests.rules.runner import play

SETUP = {
    "stell": "add Kira\nadd Kiran\ntrait Kira Duelist positive\nadd Droid kind=minion hp=2\nstart",
    "d6": "add Rook\nadd Thug kind=npc",
}


def table_for(system, more=""):
    return play(f"@table {system}\n{SETUP[system]}\n{more}")


@pytest.mark.parametrize(
    ("system", "line", "words"),
    [
        ("stell", "", "help"),
        ("stell", "atack Kira Droid", "did you mean attack?"),
        ("stell", "attack Kira Driod", "did you mean Droid?"),
        ("stell", "attack Ki Droid", "Kira or Kiran"),
        ("stell", "attack Kira", "needs its target"),
        ("stell", "attack Kira Droid trat=Duelist", "did you mean trait=?"),
        ("stell", "attack Kira Droid rolled=lots", "1 to 100"),
        ("stell", "check Kira mod=1 mod=2", "given twice"),
        ("stell", 'add "Kira Sol', "never closed"),
        ("stell", "fate Kira", "0 fate points"),
        ("stell", "heal Kira Kiran", "kolto"),
        ("stell", "start", "end"),
        ("stell", "redo", "undo"),
        ("d6", "check Rook Dodeg 10", "did you mean Dodge?"),
        ("d6", "check Rook Dodge 10 actions=3", "under 1D"),
        ("d6", 'buy Rook "Thermal detonator"', "2000 credits, and Rook has 1000"),
        ("d6", "improve Rook Strength", "costs 6, and Rook has 5"),
        ("d6", "ready Rook", "6D under the 18D"),
        ("d6", "round", "start"),
        # Limits
        ("stell", "narrate " + "x" * 20_000, "20,000 characters"),
        ("stell", "narrate " + "x" * 4001, "4000 characters"),
        ("stell", "order" + " Kira" * 500, "400 words"),
        ("stell", "add " + "x" * 61, "60 characters"),
        ("stell", "add Mook kind=minion count=201", "1 to 200"),
        ("d6", "wait 9999 days", "3650 days"),
        ("d6", "damage Thug 99999D", "D"),
        ("d6", "give Rook Medpac count=1001", "1 to 1000"),
    ],
    ids=lambda value: value[:40],
)
def test_a_refusal_says_why_and_what_to_do(system, line, words):
    table = table_for(system)
    before = table.view(), table.log()
    with pytest.raises(holodice.Refused) as refusal:
        table.do(line)
    assert words in str(refusal.value)
    assert "; " in str(refusal.value)
    assert len(str(refusal.value)) < 300
    assert (table.view(), table.log()) == before


def test_a_table_holds_a_thousand_characters():
    table = play("@table stell\n" + "add Mook kind=minion count=200\n" * 5)
    with pytest.raises(holodice.Refused, match="1000 characters"):
        table.do("add Kira")


def test_an_npc_has_no_seat():
    with pytest.raises(holodice.Refused, match="Droid"):
        table_for("stell").view("Droid")


@pytest.fixture
def volley():
    """Kira and Kiran have both failed a defense, and have fate to spend."""
    return table_for("stell", "award all 3\nvolley\ndefend Kira rolled=15\ndefend Kiran rolled=15")


def fate_button(table, seat):
    offers = [offer for roll in table.scene(seat).rolls for offer in roll.offers]
    return next(offer for offer in offers if offer.command.startswith("fate"))


def test_a_button_goes_stale_when_its_roll_changes_and_others_stay_good(volley):
    hers, his = fate_button(volley, "Kira"), fate_button(volley, "Kiran")
    volley.do("fate Kira", "Kira", stamp=hers.stamp)
    with pytest.raises(holodice.Refused, match="moved on"):
        volley.do("fate Kira", "Kira", stamp=hers.stamp)
    volley.do(his.filled(), "Kiran", stamp=his.stamp)
    assert volley.view()["characters"]["Kira"]["fate"] == 2


def test_a_button_from_before_an_undo_is_stale(volley):
    button = fate_button(volley, "Kira")
    volley.do("fate Kira")
    volley.do("undo")
    with pytest.raises(holodice.Refused, match="moved on"):
        volley.do(button.filled(), "Kira", stamp=button.stamp)


def test_a_double_click_on_undo_undoes_once(volley):
    [button] = volley.history()
    volley.do(button.command, stamp=button.stamp)
    with pytest.raises(holodice.Refused, match="moved on"):
        volley.do(button.command, stamp=button.stamp)


def test_a_repeated_request_is_carried_out_once_for_each_seat(volley):
    first = volley.do("fate Kira", "Kira", request="a")
    assert volley.do("fate Kira", "Kira", request="a") == first
    volley.do("fate Kiran", "Kiran", request="a")
    assert [volley.view()["characters"][name]["fate"] for name in ("Kira", "Kiran")] == [2, 2]
