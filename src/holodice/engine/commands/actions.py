"""The one path for a command that makes or answers a roll."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Generic

from typing_extensions import TypeVar

from holodice.engine.commands.base import Arg, Command, Given
from holodice.engine.language.names import plain
from holodice.engine.language.words import listed, read_text
from holodice.engine.play import Play
from holodice.engine.state.characters import Character
from holodice.engine.state.game import S_contra
from holodice.engine.state.seats import Viewer
from holodice.engine.views.story import Line
from holodice.refusal import Refused

P = TypeVar("P", default=object)
ALL = "all"

Own = Annotated[Character, Arg("Whose.", own=True)]
Said = Annotated[str, Arg("A description of the attempt, for the log.")]
WhichRoll = Annotated[int, Arg("The roll's id, if the character is in several.", low=-(2**40), high=2**40)]


def group_of(name: str) -> str:
    """Trooper 3 is one of the Troopers."""
    return re.sub(r" \d+$", "", name)


def by_group(viewer: Viewer, characters: Iterable[Character]) -> dict[str, list[Character]]:
    """Those who are numbered under one name, unless that is somebody's own name too."""
    groups: dict[str, list[Character]] = defaultdict(list)
    for character in characters:
        groups[group_of(character.name)].append(character)
    named = {plain(name) for name in viewer.named()}
    return {name: group for name, group in groups.items() if len(group) > 1 and plain(name) not in named}


def people(viewer: Viewer, given: Given) -> dict[str, Character | list[Character]]:
    """Everyone by name and, for the GM, what is left of each group and all the players who are here."""
    groups = {
        name: left
        for name, group in by_group(viewer, viewer.roster() if viewer.gm else ()).items()
        if (left := [c for c in group if not (c.finished or c.away)])
    }
    return {**viewer.named(), **groups, ALL: viewer.party()}


def some_of(help: str, own: bool = False) -> Arg:
    return Arg(f"{help} Use commas for several, or a group's name, or all.", people, several=True, own=own)


class Action(Command[S_contra], Generic[S_contra, P]):
    """Play, offers, odds and forecasts all go through `plan`, so a rule written there reaches them all."""

    topic = "Rolls"
    shows = "odds"
    needs_presence = True
    is_answer: ClassVar[bool] = False  # If moving on fells the character, it is no longer needed.

    def plan(self, viewer: Viewer[S_contra]) -> P:
        """Work out the dice, or refuse. It changes nothing."""
        raise NotImplementedError

    def planned(self, viewer: Viewer[S_contra]) -> P | None:
        """The plan, unless it is refused."""
        try:
            return self.plan(viewer)
        except Refused:
            return None

    def carry_out(self, play: Play[S_contra], plan: P) -> None:
        """Pay what it costs, and put the roll on the table."""
        raise NotImplementedError

    def movers(self, viewer: Viewer[S_contra]) -> Sequence[Character]:
        """Those who move on from their open rolls by doing this."""
        raise NotImplementedError

    def check(self, viewer: Viewer[S_contra]) -> None:
        for character in self.movers(viewer):
            need_totals(viewer, character)
        self.plan(viewer)

    def do(self, play: Play[S_contra]) -> None:
        if not (play.state.rolls and (movers := self.movers(play))):
            self.carry_out(play, self.plan(play))
            return
        for character in movers:
            need_totals(play, character)
        plan = self.plan(play)
        moved = [play.move_on(character) for character in movers]
        try:
            plan = self.plan(play) if any(moved) else plan
        except Refused as refusal:
            # Moving on has changed things. Dice that it threw must stand, so the command cannot be refused.
            if not (play.threw or self.is_answer):
                raise
            play.say(f"{movers[0].name} goes no further. {refusal}", movers[0], tone="quiet")
        else:
            self.carry_out(play, plan)


def need_totals(viewer: Viewer, character: Character | None = None) -> None:
    """Refuse while real dice are awaited (D27): for this character, or else for anyone."""
    state = viewer.state
    rolls = [roll for roll in viewer.rolls() if not (character and roll.called())]
    awaited = {who for roll in rolls for who in roll.real_dice(state)}
    if character:
        awaited &= {character.id}
    if awaited:
        names = [c.name for c in viewer.cast() if c.id in awaited] or ["the GM"]
        raise Refused(
            f"The table is waiting for real dice for {listed(names, most=40)};"
            " enter the total first, or accept to let the table roll."
        )


def need_answers(viewer: Viewer) -> None:
    """Moving on accepts every open roll, but never makes a defense or throws real dice for somebody."""
    owed = {who for roll in viewer.rolls() for who in roll.owing(viewer.state)}
    if names := [c.name for c in viewer.cast() if c.id in owed]:
        verb = "owes" if len(names) == 1 else "owe"
        raise Refused(f"{listed(names, most=40)} still {verb} a defense; defend first, or accept all.")
    need_totals(viewer)


def second_action(viewer: Viewer, character: Character) -> str:
    """The caution for a GM who may have forgotten to finish the round."""
    if not (viewer.gm and viewer.state.round and viewer.system.rounds.has_acted(character)):
        return ""
    return (
        f"{character.name} has already acted this round, so this is an extra action."
        f" For the next round, give round first."
    )


def speak(play: Play, character: Character, text: str, secret: bool = False) -> None:
    if text := read_text(text, "one post"):
        play.tell(
            lambda viewer: (
                Line(f"{viewer.name(character)}: {text}", "speech") if viewer.gm or not secret else None
            )
        )


def calling(viewer: Viewer, what: str, asked: Sequence[Character], terms: str) -> Line | None:
    names = [character.name for character in asked if viewer.sees(character)]
    return Line(f"The GM calls for {what} from {listed(names)}{terms}.") if names else None
