"""Commands that touch no sheet: free rolls, and the story's own words."""

from typing import Annotated

from holodice import dice
from holodice.engine.commands.actions import Own, speak
from holodice.engine.commands.attendance import player_choices
from holodice.engine.commands.base import Arg, Command, Given
from holodice.engine.language.words import listed, read_text
from holodice.engine.play import Play
from holodice.engine.state.characters import Character
from holodice.engine.state.rolls import Odds
from holodice.engine.state.seats import GM, Viewer
from holodice.engine.views.story import Die, Line, Mod, Working
from holodice.refusal import Refused

_JOINING_WORDS = ("for", "to", "vs", "vs.", "versus", "against")  # A label that starts so needs no "for".


class FreeRoll(Command):
    """Roll any dice, such as 4D+2, d100 or 4d6kh3, with a label if you like."""

    word = "roll"
    topic = "Rolls"
    shows = "odds"
    stamped = False

    dice: Annotated[str, Arg("The dice, then a label.", rest=True)]
    secret: Annotated[bool, Arg("Only the GM sees it.", gm=True)] = False

    def odds(self, play: Play) -> Odds:
        return {str(total): chance for total, chance in dice.odds(self.dice).items()}

    def run(self, play: Play) -> None:
        rolled = dice.roll(self.dice, play.dice)
        workings = [_working(each) for each in rolled.rolls]
        totals = listed([str(each.total) for each in rolled.rolls])
        text = f"{play.seat.name} rolls {totals}" + (f" ({rolled.total} in all)" if workings[1:] else "")
        if label := rolled.label:
            text += f" {label}" if label.split()[0].lower() in _JOINING_WORDS else f" for {label}"
        text += "" if text.endswith((".", "!", "?")) else "."
        play.tell(lambda viewer: Line(text, rolls=workings) if viewer.gm or not self.secret else None)


def _working(rolled: dice.Roll) -> Working:
    if arithmetic := rolled.arithmetic:
        mods = [Mod("", "giving " + arithmetic.replace("*", "×"))]
    else:
        mods = [Mod("", f"{rolled.modifier:+}")] if rolled.modifier else []
    faces = [Die(*die) for die in rolled.dice]
    return Working("", rolled.expression, dice=faces, mods=mods, total=rolled.total)


class Talk(Command):
    """Words that change nothing, which the Undo button passes over."""

    topic = "Story"
    stamped = False


class Say(Talk):
    """Post in character: an attempt, or how it turned out."""

    who: Own
    text: Annotated[str, Arg("What they say or do.", rest=True)]

    def run(self, play: Play) -> None:
        speak(play, self.who, self.text)


class Narrate(Talk):
    """Post as the GM."""

    gm = True

    text: Annotated[str, Arg("What happens.", rest=True)]
    secret: Annotated[bool, Arg("A note in the log that only the GM sees.")] = False

    def run(self, play: Play) -> None:
        line = Line(read_text(self.text, "one post"), "speech")
        play.tell(lambda viewer: line if viewer.gm or not self.secret else None)


def _listeners(viewer: Viewer, given: Given) -> dict[str, Character | str]:
    return {**viewer.state.players(), GM.name: GM.name}


class Whisper(Talk):
    """Say something that only its recipients and the GM can read.

    A player's `whisper gm` goes to the GM alone.
    """

    who: Annotated[
        Character | str, Arg("Whose player it is for, or gm.", _listeners, noun="player's character")
    ]
    text: Annotated[str, Arg("What to tell them.", rest=True, private=True)]
    also: Annotated[
        list[Character],
        Arg(
            "Others who hear it. Use commas for several.",
            player_choices,
            several=True,
            noun="player's character",
        ),
    ] = []

    def check(self, viewer: Viewer) -> None:
        if not (viewer.gm or viewer.own()):
            raise Refused("A whisper comes from a character; take or make one first.")

    def run(self, play: Play) -> None:
        listeners = [each for each in (self.who, *self.also) if isinstance(each, Character)]
        sender = [] if play.gm else [c for c in play.own() if c.is_player]
        names = listed(list(dict.fromkeys(c.name for c in listeners))) or "the GM"
        text = (
            f"{sender[0].name if sender else play.seat.name} whispers to {names}:"
            f" {read_text(self.text, 'one post')}"
        )
        play.confide(Line(text, "speech"), [*sender, *listeners])
