"""Dice rolled in the game: `kira 57`, and pasted chat, go to whatever that character is due to roll."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from holodice.engine.commands import Arg, Command
from holodice.engine.names import by_name, candidates, find, plain
from holodice.engine.parsing import LONGEST_PHRASE, parse
from holodice.engine.views import compose
from holodice.engine.words import quote
from holodice.refusal import Refused
from holodice.systems.stell.game import StellEye, StellPlay, foes
from holodice.systems.stell.outcomes import SIDES
from holodice.systems.stell.sheet import Sheet
from holodice.systems.stell.streaks import HUMILITY, INCOMPETENT
from holodice.systems.stell.traits import STRAINS

REROLL = "reroll"  # With another player's name, it is their Humility.
VERBS = ("attack", "defend", "check", "slice", "heal", REROLL)
REMEMBERED_LINES = 1000

# A player can type the same words into a channel, but then the line starts with that channel and a name.
_CHAT_ROLL = re.compile(
    r"(?:\[?[\d:. ]{4,12}(?:[AP]M)?\]?\s*)?(?P<tag>\[Random\]:?\s*)?(?P<name>[^\[\]:]{1,60}?) rolls:? ?"
    r"(?:\(?(?P<low>\d{1,9}) ?[-–] ?(?P<high>\d{1,9})\)?:? )?(?:an? )?(?P<die>\d{1,9})"
    r"(?: \((?:(?P<low2>\d{1,9}) ?[-–] ?)(?P<high2>\d{1,9})\))?(?:,? total:? -?\d{1,9})?[.!]?",
    re.IGNORECASE,
)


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
            meaning = find(" ".join(words[:size]), meanings, "trait or target")
        found.append(meaning)
        del words[:size]
    return found


class Paste(Command):
    """Take the rolls out of pasted game chat, for those who are due to roll. No line is ever used twice."""

    gm = True
    topic = "Rolls"
    shows = "result"

    chat: Annotated[str, Arg("Lines copied from the game.", rest=True)]

    def run(self, play: StellPlay) -> None:
        rolls, report = self.match(play)
        if not rolls:
            raise Refused(
                " ".join(["Nothing here can be used; paste the game's [Random] lines.", *report[:8]])
            )
        for text in report:
            play.whisper(text)
        del play.state.pasted[: -REMEMBERED_LINES if len(play.state.pasted) > 2 * REMEMBERED_LINES else 0]
        for sheet, die in rolls:
            play.move_on(sheet)
            # An earlier line may have felled them, or their last foe.
            if not sheet.down and (play.state.awaited(sheet) or foes(play, sheet)):
                parse(play, due(play, sheet, die, [])).run(play)
                play.settle()
            else:
                play.whisper(f"{sheet.name}'s {die} was no longer needed.")

    def match(self, play: StellPlay) -> tuple[list[tuple[Sheet, int]], list[str]]:
        seen = Counter(play.state.pasted)
        players = {c.name: c for c in play.cast() if c.is_player}
        owed = {c.id: _owed(play, c) for c in players.values()}
        rolls, report = [], []
        for line in (" ".join(line.split()) for line in self.chat.splitlines()):
            if not (found := _CHAT_ROLL.fullmatch(line)):
                continue
            name, die = found["name"].strip(), int(found["die"])
            die_size = (
                int(found["low"] or found["low2"] or 1),
                int(found["high"] or found["high2"] or SIDES),
            )
            sheet = _player(name, players)
            seen[line] -= 1
            if seen[line] >= 0:
                verdict = "already dealt with; if it is a new roll, type it in"
            elif not found["tag"]:
                verdict = "skipped, since without [Random] it could be an emote"
            elif die_size != (1, SIDES) or not 1 <= die <= SIDES:
                verdict = f"the wrong die ({die_size[0]}-{max(die_size[1], die)}), so they must roll again"
            elif not sheet:
                verdict = "skipped, since no player's character has that name"
            elif not owed[sheet.id]:
                verdict = "skipped, since no roll is due"
            else:
                verdict = owed[sheet.id].pop(0)
                rolls.append((sheet, die))
            play.state.pasted += [line] * (seen[line] < 0)
            report.append(f"{name} rolled {die}: {verdict}.")
        return rolls, report


def _owed(play: StellPlay, sheet: Sheet) -> list[str]:
    if awaited := play.state.awaited(sheet):
        return ["a check" if roll.kind == "check" else "a defense" for roll in awaited]
    can_attack = play.state.round and not sheet.acted and not play.state.cannot_act(sheet)
    return ["an attack"] if can_attack and foes(play, sheet) else []


def _player(name: str, players: dict[str, Sheet]) -> Sheet | None:
    """The game gives the full name, and the table may know only the first, or the other way about."""
    known = by_name(players)
    found = list(candidates(name, known, prefix=False)) or [
        known_as
        for known_as in players
        if plain(name.split()[0]) == plain(known_as) or plain(name) == plain(known_as.split()[0])
    ]
    return players[found[0]] if len(found) == 1 else None
