"""Commands that touch no sheet: free rolls, the story's own words, and table options."""

from fractions import Fraction
from typing import Annotated, Any

from holodice import dice
from holodice.engine.cast import Own
from holodice.engine.commands import Arg, Command
from holodice.engine.names import by_name, find
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.story import Die, Line, Mod, Working
from holodice.engine.words import read_flag, read_text, write_flag

Said = Annotated[str, Arg("A description of the attempt, for the log.")]


def speak(play: Play[Any], character: Any, text: str) -> None:
    if text := read_text(text, "one post"):
        play.tell(lambda eye: Line(f"{eye.name(character)}: {text}", "speech"))


class Roll(Command):
    """Roll any dice, such as 4D+2, d100 or 4d6kh3, with a label if you like."""

    topic = "Rolls"
    shows = "odds"
    stamped = False

    dice: Annotated[str, Arg("The dice, then a label.", rest=True)]
    secret: Annotated[bool, Arg("Only the GM sees it.", gm=True)] = False

    def odds(self, play: Play[Any]) -> dict[str, Fraction]:
        return {str(total): chance for total, chance in dice.odds(self.dice).items()}

    def run(self, play: Play[Any]) -> None:
        rolled = dice.roll(self.dice, play.dice)
        mods = [Mod("", f"{rolled.modifier:+}")] if rolled.modifier else []
        faces = [Die(*die) for die in rolled.dice]
        working = Working("", rolled.expression, dice=faces, mods=mods, total=rolled.total)
        text = f"{play.seat.name} rolls {rolled.total}" + (f" for {rolled.label}." if rolled.label else ".")
        play.tell(lambda eye: Line(text, rolls=[working]) if eye.gm or not self.secret else None)


class Say(Command):
    """Post in character: an attempt, or how it turned out."""

    topic = "Story"
    stamped = False

    name: Own
    text: Annotated[str, Arg("What they say or do.", rest=True)]

    def run(self, play: Play[Any]) -> None:
        speak(play, self.name, self.text)


class Narrate(Command):
    """Post as the GM."""

    gm = True
    topic = "Story"
    stamped = False

    text: Annotated[str, Arg("What happens.", rest=True)]
    secret: Annotated[bool, Arg("A note in the log that only the GM sees.")] = False

    def run(self, play: Play[Any]) -> None:
        line = Line(read_text(self.text, "one post"), "speech")
        play.tell(lambda eye: line if eye.gm or not self.secret else None)


def _options(eye: Eye[Any], given: object) -> list[str]:
    return list(eye.system.options)


class Option(Command):
    """Set a table option. The defaults are the rule texts' own."""

    gm = True

    options: Annotated[dict[str, str], Arg("Which option, as KEY=VALUE.", _options, noun="option")]

    def run(self, play: Play[Any]) -> None:
        for key, text in self.options.items():
            option = play.system.options[key]
            if "yes" in option.choices:
                value = write_flag(read_flag(text, key))
            else:
                value = find(text, by_name(option.choices), f"{key} setting", prefix=text.isalpha())
            play.state.options[key] = value
            play.say(f"Table option: {key} is {value}.", tone="quiet")
