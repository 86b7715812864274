"""Telling a label from notation, so that nothing which a roller would count is passed over as words."""

import re
from functools import cache

# Other rollers' operators and game codes, which may take a number.
_OPERATORS = (
    "e|ie|i|r|ro|rr|ra|ir|rg|irg|k|kh|kl|km|d|dh|dl|ph|pl|x|xo|u|uo|adv|dis|disadv|advantage|disadvantage|"
    "t|tl|tn|f|b|cs|cf|df|sf|ms|mt|ds|s|sa|sd|ul|nr|p|m|"
    "gb|gbs|hsn|hsk|hsh|cd|cpr|cpd|fitd|ww|wwc|wng|mm|mnm|msa|msd|dheart|tdh|tdhc"
)
# These are operators only with their number.
_NUMBERED = "mi|ma|min|max|ex|ess|esss|sw|sil|lf|vtm|wfrp|aliens|shadowrun|dn"
# These are operators when they stand alone, but may begin a label of more words.
_ALONE = "c|l|ea|even|odd|alien|plot|wit|fudge|conan|times|plus|minus|explode|exploding"
# A label of plain words that has none of these needs no closer look.
_DOUBTFUL = frozenset(f"{_OPERATORS}|{_ALONE}|keep|drop|reroll".split("|"))

# The start of a number, a bracket or dice.
_TERM = r"(?: [\d(] | d [\d%] | d \b )"
# I shoot, X wing, R2-D2, C3PO and DL-44 begin like operators, and are not.
_NAME = r"(?-i: I \s [^\W\d]{2} | \w \s [Ww]ing | R\d-D\d | C3PO | K2SO | (?! e- ) [A-Za-z]{1,2} - \d\w )"
# Text that opens like more notation is not a label.
_OPENING = rf"""(?ix)
    [(\[{{]? \s* (?! {_NAME} ) (?:
        [-+*/\\^%!=<>≤≥.,;)}}] | d %                             # 2d6 ^ 2
      | \d (?! \d* (?:st|nd|rd|th) \b )                          # 4D 2, but not 4D 2nd shot
      | (?: (?: {_OPERATORS} ) (?: \d | (?! [\w'’] | \. \w ) ) | (?: {_NUMBERED} ) [<>=]* \d )
        (?! \d* - (?! {_TERM} ) \w )                             # 4d6 e6, but not 4D E-web or T3-M4
      | (?: {_ALONE} ) \s* (?: $ | [!;<>=] | [tf]? \d | d \d | on \s \d | [-+*/] \s* {_TERM} )
      | (?: keep | drop | reroll ) \s+ (?: the \s+ )? (?: \d | (?: high | low ) (?:est)? \b | ones \b )
      | c [ ,] | with \s+ (?:dis)?advantage \b
    )
"""
# Nor is text with notation further in.
_INSIDE = r"""(?ix)
    [+;*] \s* (?: \(? d? \d | d % | d $ )                        # 4D blaster +2
    | [a-z] = [-+]? \d                                           # 4D mod=2
    | \[\[ | [@?&%] \{                                           # Roll20's second rolls and lookups
    | [ (\[,:/] (?:
        [-/] \s* (?: \(? d? \d | d % | d $ )
      | (?: (?: adv | dis | disadv | ie ) \d* | (?: k[hlm] | d[hl] | r[gor] | irg? | m[ia] ) \d+ )
        (?! [\w'’] | - [a-z] )
      | (?-i: [ekrt] ) \d+ $ | (?: with | w/ ) \s* (?:dis)?advantage $  # 4d6 fire k3
    )
"""

# Phones and word processors swap the plain signs for these.
_LOOKALIKES = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2796\ufe63\uff0d",
    "+": "\u2795\ufe62\uff0b",
    "*": "×\u2217\u22c5\u2715\u2716\uff0a",
    "/": "÷\u2044\u2215\u2797\uff0f",
}
SIGNS = {ord(other): sign for sign, others in _LOOKALIKES.items() for other in others}


def read_label(rest: str) -> str | None:
    """The label that follows the notation. Without a #, none if it might be meant as part of the roll."""
    words = rest.split()
    label = " ".join(words)
    if rest[0] == " " and "".join(words).isalpha() and _DOUBTFUL.isdisjoint(rest.lower().split()):
        return label
    if label[:1] == "#":
        return label[1:].lstrip()
    if rest[0] != " ":
        return None
    if label[:2] == "! " or (label[:1] == "!" and label[1:3].isalpha() and len(words[0]) > 2):
        label = label[1:].lstrip()  # Dice Maiden puts a ! before a comment.
    unmarked = label.partition("#")[0].rstrip()
    opening, inside = _patterns()
    if not unmarked.isascii():
        unmarked = unmarked.translate(SIGNS)
    return None if opening.match(unmarked) or inside.search(" " + unmarked) else label


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Most rolls need neither, so they are compiled when they are first needed."""
    return re.compile(_OPENING), re.compile(_INSIDE)
