"""Reading the arithmetic of a roll: dice and numbers, with signs and brackets."""

import re
from collections.abc import Iterator
from functools import lru_cache

from holodice.dice.arithmetic import Sum, Terms, multiplied, scaled
from holodice.dice.pools import Pool
from holodice.dice.reasons import signed_die, unreadable
from holodice.refusal import Refused

MAX_SIDES = 10_000
MAX_NUMBER = 1_000_000
MAX_DEPTH = 10

# Whatever touches the dice is taken for operators. After a space, only those that no label begins with are.
_TOUCHING = r"[a-z!][\w!<>=]*"
_SPACED = r" +(?:(?:ie|kh|kl)(?![\w'’])|d[123]\b|(?:ie|irg?|r[gor]|k[hl]?|d[hl]|adv|dis)[<>=]*\d[\w<>=]*)"
_OPERATORS = rf"(?:{_TOUCHING}|)(?:(?= )(?:{_SPACED})*+|)"  # Empty branches are quicker to skip than ? and *.
_TOKENS = re.compile(
    r"(?ai)(?:(?<![^(])|(?<=[^(]) *+([-+*]|//?))"  # A joiner, except at the start of a sum,
    r"([-+ ]*+)"  # and any signs, come before
    r"(?:(\d++)(?!d)"  # a number,
    rf"|(?!d[a-z])(\d*+)d(?!ie)(\d++|%|)({_OPERATORS})(?= *+([*/]?))"  # dice, with any * or / that is next,
    r"|(\()(?= *(?:[-+(\d]|d(?![a-z]))))"  # or an opening bracket.
    r"|(?=(.+))(?: *\)|.+)"  # Anything else ends the sum, but reading goes on after a closing bracket.
)

Tokens = Iterator[tuple[str, ...]]
Part = tuple[Sum, str, str, int]
"""Something to add or multiply, its tidy text, its working, and how many dice it has."""
Reading = tuple[Sum, str, str, int, str]
"""The same four for a whole sum, and the text that follows it."""


def read_sum(text: str) -> Reading:
    return _sum(iter(_TOKENS.findall(text)), 0)


@lru_cache(maxsize=512)
def read_pool(typed_count: str, typed_sides: str, operators: str) -> Pool:
    count = int(typed_count) if typed_count else 1
    sides = 100 if typed_sides == "%" else int(typed_sides) if typed_sides else 6
    pool = Pool(count, sides, f"{count}d{sides}" if typed_sides else f"{count}D")
    if not count:
        raise Refused(f"{pool.written} has no dice; roll at least one.")
    if not 1 <= sides <= MAX_SIDES:
        raise Refused(f"A die has from 1 to {MAX_SIDES:,} sides; change the number after the d.")
    if operators:
        import holodice.dice.operators as reader  # A plain `holodice roll` starts sooner without it.

        reader.read_operators(pool, operators.lower())
    return pool


def _sum(tokens: Tokens, depth: int) -> Reading:
    """Read up to the end of the notation, or of the bracket that is open."""
    terms: Terms = ()
    modifier = dice = 0
    latest: Sum = ((), 0)  # It stays apart from the earlier terms, because a * or / may yet follow it.
    subtracted = False
    expression = working = rest = ""
    for joiner, signs, digits, count, sides, operators, next_joiner, bracket, rest in tokens:
        if digits:
            number = int(digits)
            if number > MAX_NUMBER:
                raise Refused(f"A number in a roll can be at most {MAX_NUMBER:,}; use a smaller one.")
            part: Sum = ((), number)
            written = shown = digits.lstrip("0") or "0"
        elif rest:
            break
        elif bracket:
            part, written, shown, more_dice = _bracket(tokens, depth + 1)
            dice += more_dice
        elif not count and sides == "6" and operators[:1] in ("s", "S"):
            needs_brackets = joiner not in ("", "+") or "-" in signs or next_joiner != ""
            part, written, shown, more_dice = _wild_pool(operators[1:], needs_brackets)
            dice += more_dice
        elif not count and sides in ("20", "100", "%") and signs[-1:] in ("+", "-"):
            raise signed_die(signs[-1], "d" + sides)
        else:
            pool = read_pool(count, sides, operators)
            part, written, shown = (((1, pool),), 0), pool.written, "%s"
            dice += pool.count
        if signs and signs.count("-") % 2:
            part, written, shown = scaled(part, -1), "-" + written, "-" + shown
        if not joiner:
            latest, expression, working = part, written, shown
            continue
        if joiner in "+-":
            more, number = scaled(latest, -1) if subtracted else latest
            terms += more
            modifier += number
            latest, subtracted = part, joiner == "-"
        else:
            latest = multiplied(latest, joiner, part)
        expression = f"{expression}{joiner}{written}"
        working = f"{working} {joiner} {shown}"
    more, number = scaled(latest, -1) if subtracted else latest
    return (terms + more, modifier + number), expression, working, dice, rest


def _bracket(tokens: Tokens, depth: int) -> Part:
    if depth > MAX_DEPTH:
        raise Refused(f"Brackets can be at most {MAX_DEPTH} deep; use fewer.")
    part, written, shown, dice, rest = _sum(tokens, depth)
    if not rest:
        raise Refused("A bracket is never closed; add a ).")
    if not (written and rest.lstrip().startswith(")")):
        raise unreadable(rest, "(" + written)
    return part, f"({written})", f"({shown})", dice


def _wild_pool(typed: str, bracketed: bool) -> Part:
    """Dice Maiden's `d6s4` is four dice and a wild die. `typed` is what follows the s."""
    if typed and not typed.isdecimal():
        raise unreadable(typed.lstrip("0123456789"), "d6s")
    wild = (1, read_pool("1", "6", "!"))
    if not int(typed or 0):
        return ((wild,), 0), "1d6!", "%s", 1
    others = read_pool(typed, "6", "")
    written, shown = f"{others.written}+1d6!", "%s + %s"
    if bracketed:
        written, shown = f"({written})", f"({shown})"
    return (((1, others), wild), 0), written, shown, others.count + 1
