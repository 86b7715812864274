"""Trying a command on a scratch copy: what it would do, and its odds."""

from contextlib import suppress

from msgspec import Struct

from holodice.engine.commands.base import Command
from holodice.engine.commands.rounds import Round
from holodice.engine.language.parsing import expand, parse
from holodice.engine.play import NeedsDice, Play
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.characters import Character
from holodice.engine.state.game import State
from holodice.engine.state.rolls import Odds
from holodice.engine.state.seats import Seat
from holodice.engine.views.offers import offered
from holodice.engine.views.shapes import Offer, PreviewRow
from holodice.refusal import Refused


class Preview(Struct):
    command: str  # In full.
    result: str = ""  # What it would do, as far as that needs no dice.
    refusal: str = ""
    odds: Odds = {}
    defending: bool = False  # The odds run from the asker's best outcome to their worst.
    rows: list[PreviewRow] = []
    offers: list[Offer] = []  # What the GM may have meant to do first.


def _no_dice(sides: int) -> int:
    raise NeedsDice


def _scratch(now: Snapshot, seat: Seat) -> Play:
    play = Play(now.system, now.copy(), seat, _no_dice, dict(now.head.serials))
    for character in () if play.gm else play.state.characters.values():
        character.effects = [effect for effect in character.effects if not effect.secret]
    return play


def odds(now: Snapshot, seat: Seat, line: str) -> Odds:
    return _odds(now, seat, line, plainly=True)[0]


def _odds(now: Snapshot, seat: Seat, line: str, plainly: bool = False) -> tuple[Odds, bool]:
    """The chances, and whether the command's character is the one attacked.

    A command only sets a roll up, so its odds come from the same plan that play would use.
    """
    play = _scratch(now, seat)
    command = parse(play, line)
    try:
        if (own := command.odds(play)) is not None:
            return {str(outcome): chance for outcome, chance in own.items()}, False
        command.do(play)
    except NeedsDice:
        raise Refused(
            "That depends on dice that are still to be rolled; accept the open roll first."
        ) from None
    was = {roll.id: roll for roll in now.state.rolls}
    changed = [roll for roll in play.state.rolls if roll.id and roll != was[roll.id]]
    # Moving on also touches a character's older rolls, but the one that was waited for is the one meant.
    answered = [roll for roll in changed if was[roll.id].waits_for(now.state)]
    made = [roll for roll in play.state.rolls if not roll.id] or answered or changed
    if made and not made[0].id and len({roll.party()[0] for roll in made}) == 1:
        # An attack on several has the odds for the one who was aimed at.
        target = getattr(command, "target", None)
        aimed = (roll for roll in made if isinstance(target, Character) and target.id in roll.party())
        made = [next(aimed, made[0])]
    if len(made) > 1 and not made[0].id:
        raise Refused(f"{command.verb()} makes several rolls; ask for the odds of one character's.")
    if not made:
        raise Refused(f"{command.verb()} makes no roll here, so it has no odds; try an attack or a check.")
    chances: Odds = {}
    for outcome, chance in made[-1].odds(play).items():
        name = str(made[-1].plainly(outcome) if plainly else outcome)
        chances[name] = chances.get(name, 0) + chance
    asker = command.character()
    return chances, bool(asker and {asker.id, asker.aboard} & {*made[-1].attacked()})


def preview(now: Snapshot, seat: Seat, line: str) -> Preview:
    play, made = _scratch(now, seat), Preview(line)
    try:
        made.command = expand(play, line)
        command = parse(play, made.command)
        if command.shows == "result":
            other = _scratch(now, seat)
            made.rows = parse(other, made.command).rows(other)
        caution = command.caution(play)
        told = _dry_run(play, command, now.state) or [command.summary()]
    except Refused as refusal:
        made.refusal = str(refusal)
        return made
    made.result = "\n".join([caution, *told] if caution else told)
    if caution and now.state.round:
        made.offers = offered(now.viewer(seat), "Next round", Round())
    with suppress(Refused):
        made.odds, made.defending = _odds(now, seat, made.command)
    return made


def _dry_run(play: Play, command: Command, before: State) -> list[str]:
    """What the command would say, up to the first die that it needs."""
    settled = False
    with suppress(NeedsDice):
        command.do(play)
        # A player's dry run could probe an NPC's numbers with typed dice.
        if play.gm:
            play.settle()
            settled = True
    if not play.gm:
        return []
    views = [play.system.views.roll(play, roll) for roll in play.state.rolls if roll not in before.rolls]
    still_open = [f"{view.title}. {view.standing if settled else ''}" for view in views if not view.group]
    return [*(line.text for line in play.lines), *still_open]
