"""Reading dice notation as players type it. Rolling and odds both start here."""

import re
from functools import lru_cache

from holodice.refusal import Refused

MAX_LENGTH = 500
MAX_DICE = 1000
MAX_SIDES = 10_000
MAX_NUMBER = 1_000_000

_MINUS = "\\-\u2010-\u2015\u2212"  # Phones and word processors swap the hyphen for these.
_TERM = re.compile(
    r"\s*([+"
    + _MINUS
    + r"]?)\s*(?:([0-9]*)[dD]([0-9]+|%|)(?:(!)|([kK][hHlL]?|[dD][hHlL])([0-9]*))?|([0-9]+))"
)

# Most rolls have no label, so the patterns below are compiled only when they are first needed.
_UNSEEN = "[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
_MORE_NOTATION = rf"""(?ix)
    ^ [(\[]? \s* (?:
        [+{_MINUS}\uff0b*/\\×÷^%!=<>≤≥.,)]                       # 2d6 * 2
      | \d (?! \d* (?:st|nd|rd|th) \b )                          # 4D 2, but not 4D 2nd shot
      | d [\d%] | d (?! [\w'’] )                                 # 2d6 d8, but not 4D dodge
      | k \d+ \b | [kd][hl] \d* \b (?! [{_MINUS}] \d\d )         # 4d6 kh3, but not 5D DL-44
      | (?: x | times | plus | minus ) \s* (?: d? \d | $ )       # 2d6 x 2, but not 4D X-wing
      | (?: keep | drop ) \s+ (?: the \s+ )? (?: \d | (?:high|low)(?:est)? \b )
    )
    | (?: \+ | \s [{_MINUS}] ) \s* (?: d? \d | d% | d$ )         # 4D blaster +2
"""


class Pool:
    """Dice of one size that are added (`sign` 1) or subtracted (-1) together."""

    __slots__ = ("count", "explodes", "highest", "keep", "sides", "sign")

    def __init__(
        self, sign: int, count: int, sides: int, keep: int, highest: bool = True, explodes: bool = False
    ) -> None:
        self.sign = sign
        self.count = count
        self.sides = sides
        self.keep = keep  # How many of the dice count: the highest ones, or else the lowest.
        self.highest = highest
        self.explodes = explodes


class Notation:
    """A parsed roll. `working` is its sum as typed, with a `%s` in the place of each pool."""

    __slots__ = ("expression", "label", "modifier", "plain", "pools", "working")

    def __init__(
        self, expression: str, label: str, pools: list[Pool], modifier: int, working: str, plain: bool
    ) -> None:
        self.expression = expression
        self.label = label
        self.pools = pools
        self.modifier = modifier
        self.working = working
        self.plain = plain  # No die explodes or is dropped.


@lru_cache(maxsize=512)
def parse(text: str) -> Notation:
    if len(text) > MAX_LENGTH:
        raise Refused(f"A roll can be at most {MAX_LENGTH} characters long, with its label; shorten it.")
    if not text.isprintable():
        text = re.sub(_UNSEEN, " ", text)

    pools = []
    expression = working = ""
    modifier = dice = end = 0
    plain = True
    while end < len(text) and (term := _TERM.match(text, end)):
        typed_sign, count, sides, explodes, selector, selected, number = term.groups()
        if end and not typed_sign:
            break
        end = term.end()
        sign, symbol = (1, "+") if typed_sign in "+" else (-1, "-")
        if number:
            value = int(number)
            if value > MAX_NUMBER:
                raise Refused(f"A number in a roll can be at most {MAX_NUMBER:,}; use a smaller one.")
            modifier += sign * value
            expression += f"{symbol}{value}"
            working += f" {symbol} {value}"
        else:
            pool, tidy = _pool(sign, count, sides, explodes, selector, selected)
            pools.append(pool)
            dice += pool.count
            plain = plain and not (explodes or selector)
            expression += symbol + tidy
            working += f" {symbol} %s"

    if not expression:
        raise Refused("A roll starts with its dice; write one like 4D+2, d100 or 4d6kh3.")
    if dice > MAX_DICE:
        raise Refused(f"A roll can have at most {MAX_DICE:,} dice; use fewer.")
    working = working[3:] if expression[0] == "+" else "-" + working[3:]
    expression = expression.removeprefix("+")
    label = _label(text[end:], expression) if end < len(text) else ""
    return Notation(expression, label, pools, modifier, working, plain)


def _pool(
    sign: int, typed_count: str, typed_sides: str, explodes: str | None, selector: str | None, selected: str
) -> tuple[Pool, str]:
    """The pool that one term describes, and the tidy way to write it."""
    count = keep = int(typed_count or 1)
    sides = 100 if typed_sides == "%" else int(typed_sides or 6)
    tidy = f"{count}d{sides}" if typed_sides else f"{count}D"
    if not count:
        raise Refused(f"{tidy} has no dice; roll at least one.")
    if not 1 <= sides <= MAX_SIDES:
        raise Refused(f"A die has from 1 to {MAX_SIDES:,} sides; change the number after the d.")
    if explodes:
        if sides == 1:
            raise Refused("A one-sided die would explode forever; give it more sides or remove the !.")
        return Pool(sign, count, sides, keep, True, True), tidy + "!"
    if not selector:
        return Pool(sign, count, sides, keep), tidy

    selector = selector.lower().ljust(2, "h")
    number = int(selected or 1)
    keep = number if selector[0] == "k" else count - number
    tidy += f"{selector}{number}"
    if not 1 <= keep <= count:
        raise Refused(f"{tidy} must keep at least one die and no more than it rolls; change the {number}.")
    return Pool(sign, count, sides, keep, selector in ("kh", "dl")), tidy


def _label(rest: str, expression: str) -> str:
    """What follows the notation. Without a #, anything that might be meant as part of the roll is refused."""
    label = " ".join(rest.split())
    if label.startswith("#"):
        return label[1:].lstrip()
    if rest[0].isspace() and not re.search(_MORE_NOTATION, label.partition("#")[0].rstrip()):
        return label
    if re.match(r"(?i)!|k[hl\d]|d[hl]", rest):
        raise Refused("Dice can either explode or be kept or dropped, once; write 4d6! or 4d6kh3.")
    shown = label if len(label) <= 30 else label[:30] + "..."
    raise Refused(
        f'"{shown}" cannot follow {expression}; join dice and numbers with + or -, as in 4D+2 or 4d6kh3-1, '
        "or put # before a label."
    )
