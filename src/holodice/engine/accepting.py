"""Accepting open rolls: the GM settles them, and a player gives up only their own options."""

from typing import Annotated, Any

from holodice.engine.commands import Arg, Command, Given
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import Character, Roll
from holodice.engine.words import listed
from holodice.refusal import Refused

ALL = "all"


def anyone_or_all(eye: Eye[Any], given: Given) -> dict[str, Any]:
    return {**eye.named(), ALL: ALL}


class Accept(Command):
    """Settle the open roll, or one character's. From a player it waives only their own options.

    `accept all` settles everything, taking the default at each choice.
    """

    topic = "Rolls"

    name: Annotated[
        Character | str | None, Arg("Whose roll, or all.", anyone_or_all, positional=True, noun="character")
    ] = None
    roll: Annotated[int, Arg("The roll's id, if the character is in several.", low=-(2**40), high=2**40)] = 0

    def run(self, play: Play[Any]) -> None:
        if isinstance(self.name, str):
            play.gm_only("accept all")
            play.accept_all()
        elif not play.gm:
            self._waive(play, self.name)
        elif roll := self.chosen(play, play.state.rolls):
            roll.accept(play, self.name.id if self.name else 0)

    def chosen(self, play: Play[Any], rolls: list[Any]) -> Any:
        """Dice that lie on the table come before defenses that are still owed."""
        rolls = [roll for roll in rolls if self.roll in (0, roll.id)]
        if isinstance(self.name, Character):
            who = self.name.id
            rolls = [roll for roll in rolls if who in roll.party()]
            rolls.sort(key=lambda roll: (bool(roll.waits_for(play.state)), roll.party()[0] != who))
            return rolls[0] if rolls else None
        thrown = [roll for roll in rolls if not roll.waits_for(play.state)] or rolls
        if len(thrown) > 1:
            names = list(dict.fromkeys(play.state.characters[roll.party()[0]].name for roll in thrown))
            raise Refused(f"Several rolls are open; say whose ({listed(names, 'or')}), or accept all.")
        return thrown[0] if thrown else None

    def _waive(self, play: Play[Any], whose: Character | None) -> None:
        meant: list[Roll] = [roll for roll in play.state.rolls if self.roll in (0, roll.id)]
        theirs = [roll for roll in meant if whose is None or whose.id in roll.party()]
        if whose and not play.controls(whose):
            if theirs and not _let_stand(play, theirs):
                raise Refused(
                    f"You have no say in a roll of {whose.name}'s; their player or the GM accepts it."
                )
            return
        # A player can also have a say in a roll that their character is no party to.
        for rolls in (theirs, meant):
            if _let_stand(play, rolls) or _make_owed_roll(play, rolls):
                return


def _let_stand(play: Play[Any], rolls: list[Roll]) -> bool:
    """Give up this seat's options on the rolls. False if it had none."""
    names = []
    for character in play.own():
        waived = [roll for roll in rolls if roll.waive(play, character.id)]
        if waived:
            names.append(character.name)
    if names:
        play.say(f"{listed(names)} lets the roll stand.", tone="quiet")
    return bool(names)


def _make_owed_roll(play: Play[Any], rolls: list[Roll]) -> bool:
    """Take the default in the first roll that waits for this seat. False if none does."""
    for roll in rolls:
        for who in roll.waits_for(play.state):
            if play.controls(play.state.characters[who]):
                roll.accept(play, who)
                return True
    return False
