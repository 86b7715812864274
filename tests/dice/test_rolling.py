import random
import subprocess
import sys

import pytest

from holodice import Refused, roll
from holodice.dice import seeded_dice


def scripted(expression, faces):
    waiting = iter(faces)
    result = roll(expression, lambda sides: next(waiting))
    assert list(waiting) == []
    return result


@pytest.mark.parametrize(
    ("typed", "faces", "working"),
    [
        ("4D+2", [3, 5, 1, 6], "4D+2: [3, 5, 1, 6] + 2 = 17"),
        (" 4d6 + 2 ", [3, 5, 1, 6], "4d6+2: [3, 5, 1, 6] + 2 = 17"),
        ("3d+5", [1, 1, 1], "3D+5: [1, 1, 1] + 5 = 8"),
        ("D", [4], "1D: [4] = 4"),
        ("d%", [100], "1d100: [100] = 100"),
        ("D100-10", [7], "1d100-10: [7] - 10 = -3"),
        ("+d4", [2], "1d4: [2] = 2"),
        ("-d4+10", [2], "-1d4+10: -[2] + 10 = 8"),
        ("-3+2d4-D", [1, 2, 6], "-3+2d4-1D: -3 + [1, 2] - [6] = -6"),
        ("2D\u00a0\u2212\u202f1", [1, 2], "2D-1: [1, 2] - 1 = 2"),
        ("\ufeff2D \u2013 1\u200b\r\n", [1, 2], "2D-1: [1, 2] - 1 = 2"),
        ("4d6kh3", [5, 1, 3, 6], "4d6kh3: [5, (1), 3, 6] = 14"),
        ("4D6K3", [5, 1, 3, 6], "4d6kh3: [5, (1), 3, 6] = 14"),
        ("4d6kl2", [5, 1, 3, 6], "4d6kl2: [(5), 1, 3, (6)] = 4"),
        ("4d6dh1", [5, 1, 3, 6], "4d6dh1: [5, 1, 3, (6)] = 9"),
        ("4Ddl", [2, 2, 2, 6], "4Ddl1: [2, 2, (2), 6] = 10"),
        ("2d20kh+1", [4, 17], "2d20kh1+1: [(4), 17] + 1 = 18"),
        ("2d6kh2", [4, 1], "2d6kh2: [4, 1] = 5"),
        ("1d6!", [6, 6, 2], "1d6!: [6!, 6!, 2] = 14"),
        ("3d6!", [6, 1, 6, 2, 6, 3], "3d6!: [6!, 1, 6!, 2, 6!, 3] = 24"),
        ("1d6+1d6!", [6, 5], "1d6+1d6!: [6] + [5] = 11"),
        ("3d6 + 1d6 ie", [6, 2, 3, 6, 4], "3d6+1d6!: [6, 2, 3] + [6!, 4] = 21"),
        ("d6s4+2", [6, 2, 3, 4, 6, 1], "4d6+1d6!+2: [6, 2, 3, 4] + [6!, 1] + 2 = 24"),
        ("D6S2 shot", [6, 5, 1], "2d6+1d6! shot: [6, 5] + [1] = 12"),
        ("d6s", [6, 1], "1d6!: [6!, 1] = 7"),
        ("20-d6s1*2", [3, 4], "20-(1d6+1d6!)*2: 20 - ([3] + [4]) * 2 = 6"),
        ("2d6 ie5", [5, 4, 6, 1], "2d6!>=5: [5!, 4, 6!, 1] = 16"),
        ("2d6!o", [6, 4, 6], "2d6!o: [6!, 4, 6] = 16"),
        ("3d6!dl1", [6, 2, 3, 1], "3d6!dl1: [6!, 2, 3, (1)] = 11"),
        ("1d20+5 adv", [4, 17], "2d20kh1+5: [(4), 17] + 5 = 22"),
        ("d100 sneak DIS past", [4, 17], "2d100kl1 sneak past: [4, (17)] = 4"),
        ("2d6ro1", [1, 4, 1], "2d6ro1: [(1), 4, 1] = 5"),
        ("2d6rr<3", [1, 4, 2, 3], "2d6rr<=2: [(1), 4, (2), 3] = 7"),
        ("3d6ro1kh2", [1, 4, 3, 2], "3d6ro1kh2: [(1), 4, 3, (2)] = 7"),
        ("3d6mi2ma5", [1, 4, 6], "3d6mi2ma5: [1->2, 4, 6->5] = 11"),
        ("1d6 + -1", [1], "1d6+-1: [1] + -1 = 0"),
        ("(2d6 + 3) × 2", [3, 4], "(2d6+3)*2: ([3, 4] + 3) * 2 = 20"),
        ("1+1d4*1d6-2", [3, 4], "1+1d4*1d6-2: 1 + [3] * [4] - 2 = 11"),
        ("(1d4-4)/2", [1], "(1d4-4)/2: ([1] - 4) / 2 = -1"),
        ("(1d4-4)//2", [1], "(1d4-4)//2: ([1] - 4) // 2 = -2"),
        ("1d6[fire] + 1d4 [cold] hit", [3, 4], "1d6+1d4 [fire] [cold] hit: [3] + [4] = 7"),
        ("2D # 100%s {sure}", [1, 2], "2D 100%s {sure}: [1, 2] = 3"),
    ],
)
def test_working(typed, faces, working):
    result = scripted(typed, faces)
    assert str(result) == working
    assert result.faces == faces
    assert result.total == int(working.split()[-1])


def test_the_parts_of_a_roll():
    result = scripted("2d8kh1 + 1d6! - 2d4kl1 + 5 - 2 long shot", [3, 8, 6, 1, 4, 2])
    assert (result.expression, result.label) == ("2d8kh1+1d6!-2d4kl1+5-2", "long shot")
    assert (result.modifier, result.total) == (3, 16)
    assert result.dice == [
        (8, 3, "dropped"),
        (8, 8, ""),
        (6, 6, "exploded"),
        (6, 1, ""),
        (4, 4, "dropped"),
        (4, 2, "subtracted"),
    ]


@pytest.mark.parametrize("notation", ["4D", "4D+2", "2d6", "4d6kh3", "1d6!"])
@pytest.mark.parametrize(
    "label",
    [
        *("blaster shot", "damage", "dodge", "Dexterity", "kick", "khyber crystal", "keep watch"),
        *("drop the bomb", "DL-44", "DH-17 pistol", "DLT-19", "K-2SO", "D'Qar landing", "X-wing"),
        *(
            "for damage",
            "Perception",
            "I shoot",
            "alien species",
            "plot course",
            "max range",
            "E-11",
            "E-web",
        ),
        *("T3-M4", "T-65", "C-3PO", "fix R2", "vs 15", "hit/miss", "disarm", "dis-arm", "advance", "[fire]"),
        *("seize the advantage", "even odds", "X wing", "initiative", "roll d6s", "e.g. this", "I'm in"),
        *("2nd shot", "at trooper 2", "R2-D2", "shot #2", "(dodge)", '"run!"', "évasion", "🎲"),
    ],
)
def test_labels(notation, label):
    result = roll(f"{notation} {label}")
    assert (result.expression, result.label) == (notation, label)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("1d100+10 # sneak", "sneak"),
        ("1d100+10#sneak", "sneak"),
        ("1d100+10 # 2 shots, +1d6", "2 shots, +1d6"),
        ("1d100+10 #", ""),
        ("1d100+10 two\n  lines", "two lines"),
        ("1d100+10 # \x1b[31mred\x00\u202e\ud800", "[31mred"),
    ],
)
def test_marked_and_untidy_labels(typed, label):
    result = roll(typed)
    assert (result.expression, result.label) == ("1d100+10", label)


@pytest.mark.parametrize(
    "typed",
    [
        *("", "  ", "dodge", "# dodge", "+", "100", "2+3", "dd6", "2d6d6"),
        *("2d6+", "2d6 +", "2d6 -", "4D+dodge", "4D + dodge", "4D+2x", "4D+1.5"),
        *("2d6x", "2d6 x", "2d6 x2", "2d6 x 2", "2d6²", "2d6 >= 7"),
        *("4D 2", "4D 2 shots", "4 d6", "4d 6", "2d6 d8", "2d6 1d8", "2d6 D", "2d6 (+2)", "d1,000", "4D ２"),
        *("4d6 dl", "4d6 kh 3", "4d6kh 3", "1d6 !", "1d6!>4"),
        *("4d6 keep highest 3", "4d6 drop the lowest", "2d6 plus 3", "4D blaster +2", "1d6 fire + 1d4 cold"),
        *("4D aim -1D", "d0", "0d6", "0D+2", "1d1!", "4d6kh5", "4d6kh0", "4d6dl4", "4d6kh3!"),
    ],
)
def test_typos_are_refused_before_any_die_is_rolled(typed):
    with pytest.raises(Refused):
        roll(typed, lambda sides: pytest.fail("rolled"))


@pytest.mark.parametrize(
    ("largest", "too_large", "limit"),
    [
        ("1000d6", "1001d6", "1,000"),
        ("500d6-500d6", "500d6-501d6", "1,000"),
        ("d10000", "d10001", "10,000"),
        ("D+1000000", "D+1000001", "1,000,000"),
        ("D #" + "a" * 497, "D #" + "a" * 498, "500"),
        ("100x 10d6", "100x 11d6", "1,000"),
        ("100x d6", "101x d6", "100 times"),
        ("d6s999", "d6s1000", "1,000"),
        ("999d6 adv1", "999d6 adv2", "1,000"),
        ("(" * 10 + "D" + ")" * 10, "(" * 11 + "D" + ")" * 11, "10 deep"),
        ("D", "(" * 499 + "D", "10 deep"),
        ("d10000*d10000*d10000", "d10000*d10000*d10000*d2", "1,000,000,000,000"),
        ("D*1000000", "D" + "*999999" * 70, "1,000,000,000,000"),
        ("d10rr<9", "d10rr<=10", "forever"),
        ("d100!>=20", "d100!>=2", "forever"),
        ("D", "9" * 400 + "d6", "1,000"),
    ],
)
def test_limits(largest, too_large, limit):
    assert roll(largest).faces
    with pytest.raises(Refused, match=limit):
        roll(too_large)


def test_explosions_end():
    assert scripted("1d6!", [6] * 100 + [1]).total == 601
    with pytest.raises(Refused, match="100 times"):
        roll("1000d6!", lambda sides: sides)
    with pytest.raises(Refused, match="100 times"):
        roll("1d6rr1", lambda sides: 1)


def test_a_repeated_roll_has_each_roll_and_their_sum():
    result = scripted("2 2d6 k1 + 1 guards", [3, 5, 2, 1])
    assert str(result) == "2x 2d6kh1+1 guards: 9 in all\n  [(3), 5] + 1 = 6\n  [2, (1)] + 1 = 3"
    assert (result.total, result.faces, result.modifier) == (9, [3, 5, 2, 1], 2)
    assert [str(each) for each in result.rolls] == [
        "2d6kh1+1: [(3), 5] + 1 = 6",
        "2d6kh1+1: [2, (1)] + 1 = 3",
    ]


PIECES = [
    *"dD+-!%#0126   x\u2212()*/<=>[]e",
    *("kh", "dl", "4D", "2d6", "+3D", "1d20", "ie", "ro", "mi", "adv", "d6s", "+2", "*2", "//2", "(1d4+1)"),
]


def test_any_text_is_refused_or_adds_up():
    chance, rolled = random.Random(1), 0
    signs = {"": 1, "exploded": 1, "subtracted": -1, "dropped": 0}
    for _ in range(8000):
        text = chance.choice(["", "2d6", "d20", "(3D"]) + "".join(
            chance.choices(PIECES, k=chance.randrange(6))
        )
        try:
            result = roll(text, seeded_dice(1))
        except Refused:
            continue
        rolled += 1
        for each in result.rolls:
            if not each.arithmetic:
                assert each.total == each.modifier + sum(signs[mark] * face for _, face, mark in each.dice), (
                    text
                )
        assert str(roll(f"{result.expression} # {result.label}", seeded_dice(1))) == str(result), text
    assert rolled > 1000


@pytest.mark.parametrize(
    "text", ["*3d6", "/2d6", "//2+d6", "(*2d6)", "2d6)", "(2d6))*2", "(2d6)(3)", "(-)+d6"]
)
def test_a_sign_or_bracket_with_nothing_to_join_is_refused(text):
    with pytest.raises(Refused, match=r"starts with its dice|cannot follow"):
        roll(text)


def test_marked_dice_are_handed_out_as_plain_numbers():
    faces = iter([1, 2, 1, 6, 3])
    rolled = roll("3d6mi3kh2+1d6!", lambda _: next(faces))
    assert str(rolled) == "3d6mi3kh2+1d6!: [1->3, 2->3, (1->3)] + [6!, 3] = 15"
    assert repr((rolled.faces, rolled.total)) == "([1, 2, 1, 6, 3], 15)"


def test_a_roll_loads_nothing_heavy():
    script = (
        "import sys; before = set(sys.modules); import holodice; str(holodice.roll('5D+2 shot'));"
        "print(*set(sys.modules) - before)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "holodice.dice.rolling" in loaded
    assert not loaded & {"fractions", "typing", "dataclasses", "random", "hashlib", "msgspec"}
