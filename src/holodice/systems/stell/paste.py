"""Taking rolls out of pasted game chat."""

import re
from collections import Counter
from typing import Annotated

from holodice.engine.commands import Arg, Command
from holodice.engine.names import by_name, candidates, plain
from holodice.engine.parsing import parse
from holodice.refusal import Refused
from holodice.systems.stell.due import due
from holodice.systems.stell.game import StellPlay, foes
from holodice.systems.stell.outcomes import SIDES
from holodice.systems.stell.sheet import Sheet

REMEMBERED_LINES = 1000

# A player can type the same words into a channel, but then the line starts with that channel and a name.
_CHAT_ROLL = re.compile(
    r"(?:\[?[\d:. ]{4,12}(?:[AP]M)?\]?\s*)?(?P<tag>\[Random\]:?\s*)?(?P<name>[^\[\]:]{1,60}?) rolls:? ?"
    r"(?:\(?(?P<low>\d{1,9}) ?[-–] ?(?P<high>\d{1,9})\)?:? )?(?:an? )?(?P<die>\d{1,9})"
    r"(?: \((?:(?P<low2>\d{1,9}) ?[-–] ?)(?P<high2>\d{1,9})\))?(?:,? total:? -?\d{1,9})?[.!]?",
    re.IGNORECASE,
)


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
        if len(play.state.pasted) > 2 * REMEMBERED_LINES:
            del play.state.pasted[:-REMEMBERED_LINES]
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
        players = play.state.players()
        owed = {c.id: _owed(play, c) for c in players.values()}
        rolls, report = [], []
        for line in (" ".join(line.split()) for line in self.chat.splitlines()):
            if not (found := _CHAT_ROLL.fullmatch(line)):
                continue
            name, die = found["name"].strip(), int(found["die"])
            low = int(found["low"] or found["low2"] or 1)
            high = int(found["high"] or found["high2"] or SIDES)
            sheet = _player(name, players)
            seen[line] -= 1
            if seen[line] >= 0:
                verdict = "already dealt with; if it is a new roll, type it in"
            elif not found["tag"]:
                verdict = "skipped, since without [Random] it could be an emote"
            elif (low, high) != (1, SIDES) or not 1 <= die <= SIDES:
                verdict = f"the wrong die ({low}-{max(high, die)}), so they must roll again"
            elif not sheet:
                verdict = "skipped, since no player's character has that name"
            elif not owed[sheet.id]:
                verdict = "skipped, since no roll is due"
            else:
                verdict = owed[sheet.id].pop(0)
                rolls.append((sheet, die))
            if seen[line] < 0:
                play.state.pasted.append(line)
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
