"""Why text that is not notation here is refused, and what to write in its place."""

import re

from holodice.refusal import Refused

# The first pattern that fits the start of the text gives the reason.
_REASONS = [
    (r".*;", "several rolls in one line are not offered; make them one at a time, or repeat one with 3x 4D"),
    (
        r"(?:.* )?[a-z]{3,}=",
        "a free roll takes no options; add a modifier as in 4D+2, or use check for a difficulty or real dice",
    ),
    (
        r"e[0-9]*\b|explod",
        "Dice Maiden's e explodes once and Avrae's without end; write 4d6!o or 4d6!, with >=5 for more faces",
    ),
    (
        r"r[0-9]|reroll",
        "Dice Maiden's r2 rerolls 1 and 2 once, and Roll20's rerolls 2 without end; write 4d6ro<=2 or 4d6rr2",
    ),
    (r"x(?![a-z])|times\b", "x explodes in Foundry and multiplies elsewhere; write 2d6! or 2d6*2"),
    (r"!!?p", "penetrating dice are not offered; write 1d6! for dice that explode"),
    (r"!!", "compounding dice cannot be kept or dropped; 4d6!kh3 counts each explosion as a die of its own"),
    (r"![ a-z]*$", "a ! explodes the dice that it touches, and a label follows a space, as in 1d6! shot"),
    (r"f(?:\.[12])?(?![\w<>=])|fudge", "Fudge dice are not offered; 4d3-8 has the same odds as 4dF"),
    (
        r"[<>=≤≥]|!=|(?:t[ln]?|[fb]|c[sf]?|[ds]f|m[st]|even|odd)(?![a-z])",
        "counting successes, marking crits and comparing are not offered; roll the dice and read them",
    ),
    (
        r"[kpd][hl]?[<>=]|p[0-9]|km|keep|drop",
        "only the highest or the lowest dice are kept or dropped; write 4d6kh3 or 4d6dl1",
    ),
    (r"r[aor][hl]|ra[0-9<>]", "rerolls and explosions go by face, for every die; write 4d6ro1 or 4d6!o"),
    (r"(?:s[ad]?|ul|nr|p|m)(?![a-z])", "sorting and display flags are not offered; leave it out"),
    (r"(?:uo?|i)(?![a-z])", "unique and imploding dice are not offered; roll the extra dice yourself"),
    (
        r"(?:.*\W)?(?:adv|dis)(?:advantage|antage|adv)?(?![a-z])",
        "adv or dis goes once with a single plain die, as in 1d20+5 adv; for more dice, write 5d6kh4",
    ),
    (
        r"(?:gbs?|hs[nkh]|cd|cp[rd]|fitd|wwc?|wng|mn?m|ms[ad]|dheart|tdhc?|es+|ex|sw|sil|lf?|vtm|wfrp|aliens?|"
        r"plot|wit|conan)(?![a-z])",
        "Dice Maiden's codes for other games are not offered, but for d6s4; write the dice themselves",
    ),
    (
        r".*?(?:\[\[|[@?&%]\{)",
        "Roll20's inline rolls and lookups are not offered; make one roll, with its numbers",
    ),
    (r"\^|\*\*|%", "powers and remainders are not offered; use +, -, * and /"),
    (r"\.[0-9]", "numbers are whole; for half as much again, write 2d6*3/2"),
    (r"d[0-9%]", "write 4d6 for four dice, 4x d6 for four rolls, 2d6+d8 to add a die, or 4d6dl1 to drop one"),
    (r"\( *(?:[0-9]|d[0-9])", "the count and sides of dice are plain numbers, and * goes before a bracket"),
    (
        r"[-+*/ (]*(?:floor|ceil|round|abs|min|max|sqrt|pow|exp|log|sign|sin|cos|tan)\(",
        "functions are not offered; 2d6//2 rounds down",
    ),
    (r"[-+*/ (]*\{|, *[0-9d]", "groups of rolls are not offered; keep dice of one size with 2d20kh1"),
    (
        r"(?:[kd][hl]?|r[or]|ie|i?rg?|m[ia][nx]?|p[hl]|xo|!)(?![a-z])",
        "an operator touches its dice and its number, as in 4d6kh3+2, 4d6ro1 or 1d6!",
    ),
]
_OTHERWISE = "it is not notation here; join dice and numbers with +, - or *, as in 4D+2 or 4d6kh3-1"


def unreadable(rest: str, expression: str) -> Refused:
    """The refusal of text that follows `expression`, or that stands where a roll should begin."""
    rest = rest.strip()
    reason = next((reason for start, reason in _REASONS if re.match(start, rest, re.IGNORECASE)), _OTHERWISE)
    if expression:
        shown = rest if len(rest) <= 30 else rest[:30] + "..."
        return Refused(f'"{shown}" cannot follow {expression}: {reason}. If it is a label, put # before it.')
    if re.match(r"[-+( ]*(?:\{|[a-z]+\()", rest) and reason is not _OTHERWISE:
        return Refused(f"{reason[0].upper()}{reason[1:]}.")
    return Refused("A roll starts with its dice; write one like 4D+2, d100 or 4d6kh3.")


def signed_die(sign: str, die: str) -> Refused:
    return Refused(
        f"Dice Maiden reads {sign}{die} as {'' if sign == '+' else 'dis'}advantage, and other rollers do "
        f"not; write 2{die}kh1 to keep the higher, 2{die}kl1 the lower, or {sign}1{die} for one die."
    )
