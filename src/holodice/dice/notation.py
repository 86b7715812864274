"""Reading a whole roll as players type it: its sum, its label and any habits. Rolling and odds start here."""

import re
from functools import lru_cache

from holodice.dice.arithmetic import Terms, check_rounding, pools_of
from holodice.dice.labels import SIGNS, read_label
from holodice.dice.pools import Pool
from holodice.dice.reasons import signed_die, unreadable
from holodice.dice.sums import read_pool, read_sum
from holodice.refusal import Refused

MAX_LENGTH = 500
MAX_DICE = 1000

# Most rolls need neither pattern, so they are not compiled until one does.
_SIGNED_DIE = r"(?ai)\d+ +([-+])d(20\b|100\b|%)"  # Dice Maiden reads 3 +d20 as three rolls with advantage.
_UNSEEN = "[\\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"


class Notation:
    """A parsed roll. `working` is its arithmetic as typed, with a `%s` in the place of each pool.

    A repeated roll is the sum of its `times` rolls, each of which is `once`.
    """

    __slots__ = ("expression", "label", "modifier", "once", "terms", "times", "working")

    def __init__(self, expression: str, label: str, terms: Terms, modifier: int, working: str) -> None:
        self.expression = expression
        self.label = label
        self.terms = terms
        self.modifier = modifier
        self.working = working
        self.times = 1
        self.once: Notation | None = None


@lru_cache(maxsize=512)
def parse(text: str) -> Notation:
    if len(text) > MAX_LENGTH:
        raise Refused(f"A roll can be at most {MAX_LENGTH} characters long, with its label; shorten it.")
    text = (text if text.isprintable() else re.sub(_UNSEEN, " ", text)).strip()
    return _read_with_habits(text) if "[" in text else _read(text, "", True)


def _read(text: str, advantage: str, may_have_habits: bool) -> Notation:
    """Read a sum and its label. `advantage` is adv, dis or nothing."""
    plain = text if text.isascii() else text.translate(SIGNS)
    (terms, modifier), expression, working, dice, rest = read_sum(plain)
    label: str | None = ""
    if rest:
        lower = rest.lower()
        if may_have_habits and terms and lower in (" adv", " dis"):  # The commonest habit needs no search.
            advantage = lower[1:]
        elif may_have_habits and (not terms or "adv" in lower or "dis" in lower):
            return _read_with_habits(text)
        else:
            label = read_label(text[-len(rest) :])  # A label keeps its own dashes.
    if label is None or not expression:
        raise unreadable(rest, expression)
    if advantage:
        terms, expression = _with_advantage(terms, expression, advantage, dice)
        dice += 1
    if dice > MAX_DICE:
        raise _too_many()
    if " / " in working:
        check_rounding((terms, modifier), working.count(" / "))
    starts_with_dice = working[0] == "%"
    if not starts_with_dice and " " in plain and (signed := re.match(_SIGNED_DIE, plain)):
        raise signed_die(signed[1], "d" + signed[2])
    return Notation(expression, label, terms, modifier, working)


def _with_advantage(terms: Terms, expression: str, word: str, dice: int) -> tuple[Terms, str]:
    """Roll the first die twice, if it is a d20 or the only one."""
    factor, die = terms[0] if terms else (0, None)
    if not (isinstance(die, Pool) and die.plain and die.count == 1 and (dice == 1 or die.sides == 20)):
        raise unreadable(word, expression)
    pair = read_pool("2", die.written[2:], "kh1" if word == "adv" else "kl1")
    return ((factor, pair), *terms[1:]), expression.replace(die.written, pair.written, 1)


def _read_with_habits(text: str) -> Notation:
    """Read a roll that may have a command word, repeats, notes in brackets, or adv or dis in its label."""
    import holodice.dice.habits as habits  # Its patterns would slow the start of every `holodice roll`.

    text, times, notes, advantage = habits.set_apart(text)
    once = _read(text, advantage, False)
    if notes:
        for note in notes:
            if read_label(" " + note) is None:
                raise unreadable(note, once.expression)
        once.label = " ".join(" ".join([*notes, once.label]).split())
    if times == 1:
        return once
    if times * sum(pool.count for _, pool in pools_of(once.terms)) > MAX_DICE:
        raise _too_many()
    expression = f"{times}x {once.expression}"
    repeated = Notation(expression, once.label, once.terms * times, once.modifier * times, "")
    repeated.times, repeated.once, once.label = times, once, ""
    return repeated


def _too_many() -> Refused:
    return Refused(f"A roll can have at most {MAX_DICE:,} dice; use fewer.")
