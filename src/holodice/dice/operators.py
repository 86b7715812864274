"""Reading a pool's operators, in the spellings of Avrae, Dice Maiden, Roll20 and Foundry."""

import re

from holodice.dice.pools import Pool
from holodice.dice.reasons import unreadable
from holodice.refusal import Refused

MAX_FACES = 100  # Pools are remembered, so each must be small.

_OPERATOR = re.compile(r" *([a-z]+|![!a-z]*?(?=[kd]|[^!a-z]|$))([<>=]*)([0-9]*)(.*)")

# Whether each spelling explodes, whether it acts only once, and what a number with no sign selects.
_AGAIN = {
    "!": (True, False, ""),
    "!!": (True, False, ""),
    "e": (True, False, ""),
    "x": (True, False, ""),
    "ie": (True, False, ">="),
    "!o": (True, True, ""),
    "xo": (True, True, ""),
    "ra": (True, True, ""),
    "r": (False, False, ""),
    "rr": (False, False, ""),
    "ir": (False, False, "<="),
    "irg": (False, False, ">="),
    "ro": (False, True, ""),
    "rg": (False, True, ">="),
}
# The tidy spelling, by whether it explodes and whether it acts only once.
_TIDY = {(True, False): "!", (True, True): "!o", (False, False): "rr", (False, True): "ro"}
# The tidy spellings of the other operators.
_KEEP = {"k": "kh", "kh": "kh", "kl": "kl", "d": "dl", "dl": "dl", "dh": "dh", "pl": "dl", "ph": "dh"}
_LIMIT = {"mi": "mi", "min": "mi", "ma": "ma", "max": "ma"}


def read_operators(pool: Pool, text: str) -> None:
    """Set the pool's operators from lower-case text, and add their tidy spelling to its own."""
    if "!!" in text and ("k" in text or "d" in text):
        raise unreadable(text, pool.written)
    while text:
        operator = _OPERATOR.match(text)
        word, sign, number, rest = operator.groups() if operator else ("", "", "", "")
        if word in _AGAIN and _has_one_meaning(pool, word, sign, number):
            written = _again(pool, word, sign, number)
        elif word in _KEEP and not sign and (number or word != "d"):
            written = _keep(pool, _KEEP[word], int(number or 1))
        elif word in _LIMIT and number and not sign:
            written = _limit(pool, _LIMIT[word], int(number))
        elif word in ("adv", "dis") and not sign and (number or pool.count == 1) and pool.plain:
            written = _extra_dice(pool, word, int(number or 1))
        else:
            raise unreadable(text, pool.written)
        pool.written += written
        pool.plain = False
        text = rest


def _has_one_meaning(pool: Pool, word: str, sign: str, number: str) -> bool:
    """Whether a way to explode or reroll is complete, and not one that rollers read differently."""
    if sign:
        return (
            sign in ("=", "<", ">", "<=", ">=")
            and bool(number)
            and not _AGAIN[word][2]
            and word + sign != "!="
        )
    if word == "ra":  # Avrae adds one die for the whole pool.
        return pool.count == 1 and bool(number)
    if number:
        return word != "x"
    return word not in ("e", "x", "ir", "rg", "irg")


def _again(pool: Pool, word: str, sign: str, typed: str) -> str:
    explodes, once, implied_sign = _AGAIN[word]
    if pool.keep or pool.limits or (pool.again and (pool.explodes, pool.once) != (explodes, once)):
        raise _out_of_order()
    tidy = _TIDY[explodes, once]
    number = int(typed) if typed else pool.sides if explodes else 1
    if sign in ("<", ">") and (word in ("r", "!", "!!", "!o") or (word, sign, number) == ("ro", "<", 2)):
        beyond = number + (1 if sign == ">" else -1)
        raise Refused(
            f"Roll20 counts the {number} in {word}{sign}{number}, and other rollers do not; "
            f"write {pool.written}{tidy}{sign}={number} or {pool.written}{tidy}{sign}={beyond}."
        )
    sign = sign or implied_sign
    low = 1 if "<" in sign else number + (sign == ">")
    high = pool.sides if ">" in sign else number - (sign == "<")
    if not 1 <= low <= high <= pool.sides:
        raise Refused(
            f"{word}{sign}{number} does not fit a d{pool.sides}; name faces from 1 to {pool.sides}."
        )
    if len(pool.again) + high - low >= MAX_FACES:
        raise Refused(f"At most {MAX_FACES} faces of a die can explode or be rerolled; name fewer.")
    faces = pool.again.union(range(low, high + 1))
    if len(faces) - len(pool.again) < high - low + 1:
        twice = min(pool.again.intersection(range(low, high + 1)))
        raise Refused(f"{pool.written} already rolls a {twice} again; name each face once.")
    pool.again, pool.explodes, pool.once = faces, explodes, once
    if not once and 10 * len(faces) > 9 * pool.sides:
        raise Refused(
            f"{pool.written} would be rolled again almost forever; let at least one face in ten end it."
        )
    if low < high:
        return f"{tidy}<={high}" if "<" in sign else f"{tidy}>={low}"
    return tidy if explodes and len(faces) == 1 and low == pool.sides else f"{tidy}{low}"


def _limit(pool: Pool, word: str, number: int) -> str:
    if pool.keep or pool.explodes:
        raise _out_of_order()
    least, most = pool.limits or (1, pool.sides)
    if not least <= number <= most:
        raise Refused(f"{word}{number} does not fit {pool.written}; name a face from {least} to {most}.")
    pool.limits = (number, most) if word == "mi" else (least, number)
    return f"{word}{number}"


def _keep(pool: Pool, word: str, number: int) -> str:
    if pool.keep:
        raise _out_of_order()
    keeps = word[0] == "k"
    if not 1 <= (number if keeps else pool.count - number) <= pool.count:
        raise Refused(
            f"{pool.written}{word}{number} must keep at least one die and no more than it rolls; "
            f"change the {number}, or put + before more dice."
        )
    pool.keep = number if keeps else -number
    pool.highest = word in ("kh", "dl")
    return f"{word}{number}"


def _extra_dice(pool: Pool, word: str, extra: int) -> str:
    """Dice Maiden's `adv2` rolls two more dice, and drops the worst two."""
    keep = pool.count
    pool.count += extra
    pool.written = str(pool.count) + pool.written.removeprefix(str(keep))
    return _keep(pool, "kh" if word == "adv" else "kl", keep)


def _out_of_order() -> Refused:
    return Refused(
        "Rollers disagree on that mix of operators. Dice can explode, or be rerolled and then limited, "
        "and after that be kept or dropped once; write 4d6!kh3 or 4d6ro1mi2kh3."
    )
