from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from holodice import Refused, odds, roll
from holodice.dice import Distribution, pool_odds


def enumerated(expression):
    """The distribution found by rolling the expression with every possible set of faces."""
    sides = [sides for sides, _, _ in roll(expression).dice]
    totals = Counter()
    for faces in product(*(range(1, each + 1) for each in sides)):
        totals[roll(expression, lambda _, waiting=iter(faces): next(waiting)).total] += 1  # noqa: B008
    return [(total, Fraction(ways, totals.total())) for total, ways in sorted(totals.items())]


def assert_matches_rolling(expression):
    found, expected = odds(expression), enumerated(expression)
    assert found.items() == expected
    assert found.left_out == 0
    assert found.mean == sum(total * chance for total, chance in expected)
    for n in range(expected[0][0] - 2, expected[-1][0] + 3):
        assert found.exactly(n) == dict(expected).get(n, 0)
        assert found.at_most(n) == sum(chance for total, chance in expected if total <= n)
        assert found.at_least(n) == sum(chance for total, chance in expected if total >= n)


@pytest.mark.parametrize(("count", "sides"), list(product(range(1, 5), range(1, 6))))
def test_every_small_pool_matches_rolling(count, sides):
    assert_matches_rolling(f"{count}d{sides}")
    for selector, number in product(["kh", "kl", "dh", "dl"], range(1, count)):
        assert_matches_rolling(f"{count}d{sides}{selector}{number}")


terms = st.tuples(
    st.sampled_from("+-"), st.sampled_from(["7", "d1", "d2", "D", "2d3", "2d4kh1", "2d3kl1", "3d2dl1"])
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(terms, max_size=3))
def test_sums_and_differences_match_rolling(terms):
    assert_matches_rolling("d3" + "".join(sign + term for sign, term in terms))


@pytest.mark.parametrize(
    "expression",
    [
        *(
            "(2d4+3)*2",
            "1d6*10+1d4*5",
            "7-2d3*3+1d4",
            "1d4*1d6-1d3",
            "(1d4-2)*(1d4-3)",
            "(1d6-4)/2",
            "2d6/2+1",
        ),
        *(
            "(1d6-4)//2",
            "20//1d4",
            "1d6//-1d3",
            "1d6*0+1",
            "1d20+5 adv",
            "1d20 dis",
            "3x 1d4+1",
            "2d6*100",
        ),
        *("(2d4-7)//3", "(2d4-7)/3", "(2d4kl1+5)//2//2", "1d6//2-2d3kh1", "1d4-2d4kl1//2*3", "3x 2d2kh1-1"),
        *("3d4mi2", "3d5mi2ma4kh2", "3d5ma3kl2", "3d5mi3dh1", "2d4mi4", "(2d4kh1*2+1d2)//1d2", "2d3 dis2"),
    ],
)
def test_arithmetic_and_limits_match_rolling(expression):
    assert_matches_rolling(expression)


def rerolled(sides, faces, depth):
    return d(sides).reroll(faces, depth=depth)


@pytest.mark.parametrize(
    ("expression", "die"),
    [
        ("4d6ro1", lambda: 4 @ rerolled(6, [1], 1)),
        ("30d6ro<3-2d8rr3rr8", lambda: 30 @ rerolled(6, [1, 2], 1) - 2 @ rerolled(8, [3, 8], "inf")),
        ("3d6rr1*2", lambda: (3 @ rerolled(6, [1], "inf")) * 2),
        ("3d8rr1rr8-2d6rr<3", lambda: 3 @ rerolled(8, [1, 8], "inf") - 2 @ rerolled(6, [1, 2], "inf")),
        ("4d6rr1kh3", lambda: rerolled(6, [1], "inf").highest(4, 3)),
        ("6d6rr3kh3", lambda: rerolled(6, [3], "inf").highest(6, 3)),
        ("7d8ro>6mi2kl4*3", lambda: rerolled(8, [7, 8], 1).clip(2, 8).lowest(7, 4) * 3),
        ("3d6!o-1d4xo>=3", lambda: 3 @ d(6).explode(depth=1) - d(4).explode([3, 4], depth=1)),
        ("2d6!o1", lambda: 2 @ d(6).explode([1], depth=1)),
        ("100D", lambda: 100 @ d(6)),
        ("31D+2-17D", lambda: 31 @ d(6) + 2 - 17 @ d(6)),
        ("d%+10-d%", lambda: d(100) + 10 - d(100)),
        ("9d4+7d8-3d20", lambda: 9 @ d(4) + 7 @ d(8) - 3 @ d(20)),
        ("20d6kh7", lambda: d(6).highest(20, 7)),
        ("12d10dh3-5d20kh2+2D", lambda: d(10).lowest(12, 9) - d(20).highest(5, 2) + 2 @ d(6)),
    ],
)
def test_large_pools_match_icepool(expression, die):
    die = die()
    assert odds(expression).items() == list(zip(die.outcomes(), die.probabilities(), strict=True))


@pytest.mark.parametrize("count", range(1, 28))
def test_odds_stay_exact_as_pools_outgrow_each_way_of_counting(count):
    """The formula gives way to a list, and the weights pass one, two, four and eight bytes."""
    pool, limited = count @ d(6), count @ d(6).clip(2, 6)
    dice = {
        f"{count}D": pool,
        f"{count}D//4": pool // 4,
        f"{count}d6mi2": limited,
        f"{count}d6mi2-3*d3": limited - 3 * d(3),
    }
    for expression, die in dice.items():
        for total in range(die.min_outcome() - 1, die.max_outcome() + 2):
            assert odds(expression).at_least(total) == die.probability(">=", total)


def exploding(sides):
    return d(sides).explode(depth=45)


@pytest.mark.parametrize(
    ("expression", "die"),
    [
        ("1d6!", lambda: exploding(6)),
        ("3d2!", lambda: 3 @ exploding(2)),
        ("4d6+1d6!", lambda: 4 @ d(6) + exploding(6)),
        ("3d6+1d6!-4D", lambda: 3 @ d(6) + exploding(6) - 4 @ d(6)),
        ("d6s4+2", lambda: 4 @ d(6) + exploding(6) + 2),
        ("d6s2*3-1", lambda: (2 @ d(6) + exploding(6)) * 3 - 1),
        ("1d6!*2+1d4!", lambda: exploding(6) * 2 + exploding(4)),
        ("2d6 ie5", lambda: 2 @ d(6).explode([5, 6], depth=20)),
        ("1d4e2+1d4!", lambda: d(4).explode([2], depth=45) + exploding(4)),
        ("2d4!+1d6!+3d4kh2", lambda: 2 @ exploding(4) + exploding(6) + d(4).highest(3, 2)),
    ],
)
def test_exploding_dice_are_exact_either_way_up(expression, die):
    found, die = odds(expression), die()  # icepool's cut-off lies beyond every total asked about.
    for n in range(-25, 70):
        assert found.at_least(n) == (-found).at_most(-n) == die.probability(">=", n)
        assert found.exactly(n) == (-found).exactly(-n) == die.probability(n)


def test_a_far_threshold_is_exact():
    assert odds("1d6!").at_least(200) == Fraction(1, 6) ** 33 * Fraction(5, 6)
    assert odds("1d6!").exactly(6000) == 0
    assert odds("1d6!").exactly(6001) == Fraction(1, 6) ** 1001


def test_exploding_against_exploding_is_exact():
    contest = odds("1d6!") - odds("1d6!")
    assert contest.exactly(0) == Fraction(5, 36) / (1 - Fraction(1, 36))
    assert contest.at_least(1) == contest.at_most(-1) == Fraction(3, 7)


@pytest.mark.parametrize(
    ("expression", "die"),
    [
        ("3D+1D!-2D-1D!", lambda: 3 @ d(6) + exploding(6) - 2 @ d(6) - exploding(6)),
        ("3d4!-2d4!", lambda: 3 @ exploding(4) - 2 @ exploding(4)),
        ("1d4!-1d6!", lambda: exploding(4) - exploding(6)),
        ("1d5!+1d3!-1d4!-1d7!+2", lambda: exploding(5) + exploding(3) - exploding(4) - exploding(7) + 2),
    ],
)
def test_exploding_against_exploding_is_the_limit_of_icepool(expression, die):
    found, die = odds(expression), die()
    for n in range(-40, 40):
        assert abs(found.at_least(n) - die.probability(">=", n)) < 1e-20
    assert abs(found.mean - die.mean()) < 1e-18


@pytest.mark.parametrize(
    "expression", ["1d6!", "1d2!", "4D-2d6!", "2d6!-1d4!", "1d100!", "100d6!", "d6s*10", "9-2d6ie5"]
)
def test_items_and_left_out_account_for_everything(expression):
    found = odds(expression)
    items = found.items()
    assert 0 < found.left_out < 1e-12
    assert sum(chance for _, chance in items) + found.left_out == 1
    assert items == sorted(items)
    assert abs(found.mean - sum(total * chance for total, chance in items)) < 1e-7
    assert all(0 < chance == found.exactly(total) for total, chance in items)


def test_arithmetic_matches_notation():
    assert (odds("3D") + odds("2d4kh1") - 2).items() == odds("3D+2d4kh1-2").items()
    assert (10 - odds("3d4kh2+1")).items() == odds("9-3d4kh2").items()
    assert sum([odds("D"), odds("2D"), odds("5")]).items() == odds("3D+5 with a label").items()
    assert isinstance(odds("D"), Distribution)
    with pytest.raises(TypeError):
        odds("D") + 0.5


def test_pool_odds():
    assert pool_odds(4, 2).items() == odds("4D+2").items()
    assert pool_odds(4, -1, wild=True).items() == odds("3D+1D!-1").items()
    assert pool_odds(1, wild=True).items() == odds("1D!").items()
    assert pool_odds(0, 2).items() == pool_odds(0, 2, wild=True).items() == [(2, 1)]
    with pytest.raises(Refused):
        pool_odds(-1)


@pytest.mark.parametrize(
    ("question", "limit"),
    [
        (lambda: odds("1000d100"), "20,000 different totals"),
        (lambda: odds("150d100") - odds("150d100"), "20,000 different totals"),
        (lambda: odds("1d6!").at_least(10**9), "20,000 different totals"),
        (lambda: odds("-1d6!").at_least(-(10**9)), "20,000 different totals"),
        (lambda: odds("1000d6kh999"), "10,000,000 steps"),
        (lambda: odds("500d20") + odds("500d19"), "10,000,000 steps"),
        (lambda: odds("500d6!-500d4!"), "10,000,000 steps"),
        (lambda: odds("1000d6!").at_least(15_000), "10,000,000 steps"),
        (lambda: odds("d1000*d1000"), "20,000 different totals"),
        (lambda: odds("d6*1000000+d6"), "20,000 different totals"),
        (lambda: odds("d10000//d10000"), "10,000,000 steps"),
        (lambda: odds("1000d20ro1"), "10,000,000 steps"),
        (lambda: odds("4d6!kh3"), "both explode and are kept"),
        (lambda: odds("d6s4/2"), "exploding dice that are divided"),
        (lambda: odds("1d6ie5-1d6!"), "against each other"),
        (lambda: pool_odds(10**9, wild=True), "2,000 dice"),
    ],
)
def test_a_question_too_large_names_the_limit(question, limit):
    with pytest.raises(Refused, match=limit):
        question()


def test_the_largest_pools_can_be_opposed():
    contest = odds("1000D") - odds("1000D")
    assert contest.at_least(1) == contest.at_most(-1) == (1 - contest.exactly(0)) / 2
    assert contest.at_least(10**9) == contest.at_most(-(10**9)) == 0
