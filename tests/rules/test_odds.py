"""The stated odds are those of playing every face."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.rules.runner import play

STELL = """@table stell
    add Kira
    trait Kira Duelist positive
    give Kira "kolto shot"
    add Droid kind=minion hp=2
    add Vorn kind=boss hp=20 mod=+5"""
D6 = """@table d6
    add Rook
    set Rook Dexterity=2D+2 Strength=1D+2 wound=wounded cp=0
    add Thug kind=npc
    set Thug Strength=1D"""


@pytest.mark.parametrize(
    ("setup", "command", "sides", "dice"),
    [
        (STELL, "attack Kira Droid trait=Duelist", 100, 1),
        (STELL, "defend Kira mod=-15", 100, 1),
        (STELL, "heal Kira Kira", 100, 1),
        (STELL, "attack Kira Vorn against=10", 100, 1),
        (D6, "check Rook Dodge 5", 6, 1),
        (D6, "aid Thug Rook mod=+1D", 6, 3),
        (D6, "damage Thug 1D+2 type=fire", 6, 2),
    ],
    ids=lambda value: str(value)[:24],
)
def test_odds_match_play(setup, command, sides, dice):
    table = play(setup)
    outcomes, left = Counter(), []
    table.dice = lambda sides: left.pop(0)
    for faces in product(range(1, sides + 1), repeat=dice):
        left.extend(faces)
        table.do(command)
        accepted = table.do("accept all").lines
        outcomes[table.view()["last"]["outcome"]] += Fraction(1, sides**dice)
        for _ in range(1 + bool(accepted)):
            table.do("undo")
    assert {outcome: chance for outcome, chance in table.odds(command).items() if chance} == outcomes
