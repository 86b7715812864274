"""What players put round their dice from habit: a command word, repeats, notes in brackets, adv and dis."""

import re

from holodice.dice.labels import SIGNS
from holodice.dice.sums import read_sum
from holodice.refusal import Refused

MAX_REPEATS = 100

# Dice Maiden puts a title in brackets before the dice, as in (Attack) 1d20.
_TITLE = r"(?:\((?! *(?:[-+(\d]|d(?![a-z])))([^()]*)\) *)?"
# A command word and a number of repeats, with a title after either.
_OPENING = re.compile(
    rf"(?ai)(?:[/!]r(?:oll)? +|[/!]?rr +(?=\d+ ))?{_TITLE}"
    rf"(?:(\d+)(?:x *| *# *(?=\d*d(?![a-z]))| +(?=\d+d|d6s|\([a-z]{{2}})))?{_TITLE}"
)
# Roll20 rolls what is between double brackets.
_INLINE = re.compile(r"\[\[ *([^][]*?) *\]\](?= [^-+*/]|#|$)")
_NOTE = re.compile(r" *(\[[^][]*\])")
_ADVANTAGE = re.compile(r"(?i)(?:^| )(adv|dis)(?![\w'’.]|-[a-z]{2})[,:]?")


def set_apart(text: str) -> tuple[str, int, list[str], str]:
    """The roll as plain notation, how many times it is made, the notes for its label, and any adv or dis."""
    _, first, typed_times, second, text = _OPENING.split(text, maxsplit=1)
    times = int(typed_times or 1)
    if not 1 <= times <= MAX_REPEATS:
        raise Refused(f"A roll can be repeated from 1 to {MAX_REPEATS} times; change the {times}.")
    notes = [title for title in (first, second) if title]
    if inline := _INLINE.match(text):
        text = inline[1] + text[inline.end() :]
    while (note := _NOTE.search(text)) and _is_sum(before := text[: note.start()]):
        notes.append(note[1])
        after = text[note.end() :]
        text = before + (" " + after if after[:1].isdigit() else after)
    # Avrae takes the word anywhere in the line.
    if word := _ADVANTAGE.search(text.partition("#")[0].partition(" !")[0]):
        text = text[: word.start()] + text[word.end() :]
    return text.strip(), times, notes, word[1].lower() if word else ""


def _is_sum(text: str) -> bool:
    """Whether the text is all notation, once the brackets that are open have been closed."""
    closed = text + ")" * (text.count("(") - text.count(")"))
    *_, rest = read_sum(closed.translate(SIGNS))
    return bool(closed) and not rest
