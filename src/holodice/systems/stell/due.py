"""Dice rolled in the game: `kira 57` goes to whatever that character is due to roll."""

import re
from collections.abc import Sequence
from typing import Any

from holodice.engine.names import candidates, find, in_full
from holodice.engine.parsing import LONGEST_PHRASE
from holodice.engine.views import compose
from holodice.engine.words import quote
from holodice.refusal import Refused
from holodice.systems.stell.game import StellEye, foes
from holodice.systems.stell.sheet import Sheet
from holodice.systems.stell.streaks import HUMILITY, INCOMPETENT
from holodice.systems.stell.traits import STRAINS

REROLL = "reroll"  # With another player's name, it is their Humility.
VERBS = ("attack", "defend", "check", "slice", "heal", REROLL)


def due_verb(eye: StellEye, sheet: Sheet) -> str:
    if awaited := eye.state.awaited(sheet):
        return "check" if awaited[0].kind == "check" else "defend"
    return "attack" if eye.state.round else "check"


def due(eye: StellEye, sheet: Sheet, number: int, words: Sequence[str]) -> str:
    """The words after the number may be traits, a strain, a target, a modifier, `vs 40` or another verb."""
    found = _read_words(eye, sheet, list(words))
    named = dict(found)
    verb = named.get("verb") or ("attack" if "target" in named else due_verb(eye, sheet))
    if verb == REROLL:
        trait = HUMILITY if "target" in named else INCOMPETENT
        by = [("by", named["target"])] if "target" in named else []
        return compose(f"invoke {trait} {quote(sheet.name)}", [("rolled", str(number)), *by])
    names = [sheet.name]
    if verb in ("attack", "heal"):
        usual = foes(eye, sheet) if verb == "attack" else [sheet]
        if not usual and "target" not in named:
            raise Refused(f"{sheet.name} has nobody left to attack; add check to make it a check.")
        names.append(named.get("target") or usual[0].name)
    options = [("rolled", str(number)), *(pair for pair in found if pair[0] not in ("verb", "target"))]
    if eye.state.round and verb not in ("defend", "check"):
        options.append(("pass", "yes"))
    return compose(" ".join([verb, *map(quote, names)]), options)


def _read_words(eye: StellEye, sheet: Sheet, words: list[str]) -> list[tuple[str, str]]:
    meanings: dict[str, Any] = {name: ("target", name) for name in eye.named()}
    meanings |= {verb: ("verb", verb) for verb in VERBS} | {strain: ("strain", strain) for strain in STRAINS}
    meanings |= {trait.name: ("trait", trait.name) for trait in sheet.traits}
    found = []
    while words:
        key, equals, value = words[0].partition("=")
        if equals:
            size, meaning = 1, (key, value)
        elif re.fullmatch(r"[+-]\d+", key):
            size, meaning = 1, ("mod", key)
        elif key.lower() in ("vs", "against") and words[1:]:
            size, meaning = 2, ("against", words[1])
        else:
            sizes = range(min(len(words), LONGEST_PHRASE), 0, -1)
            size = next((n for n in sizes if candidates(" ".join(words[:n]), meanings)), 1)
            meaning = find(in_full(" ".join(words[:size]), meanings), meanings, "trait or target")
        found.append(meaning)
        del words[:size]
    return found
