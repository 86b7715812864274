"""The commands that change a roll after its dice are seen."""

from typing import Annotated

from holodice.engine import accepting
from holodice.engine.commands import Arg, Command
from holodice.engine.parsing import check_own
from holodice.engine.words import counted
from holodice.refusal import Refused
from holodice.systems.stell import streaks
from holodice.systems.stell.actions import Rolled
from holodice.systems.stell.game import StellPlay
from holodice.systems.stell.outcomes import CRITS
from holodice.systems.stell.rolls import FATE_BONUS, Side, StellRoll
from holodice.systems.stell.sheet import MOST_FATE, MOST_HP, Sheet


def thrown_by(play: StellPlay, sheet: Sheet) -> list[tuple[StellRoll, Side]]:
    """A character's open rolls whose dice are down, the latest first."""
    rolls = sorted((roll for roll in play.state.rolls if roll.place), key=lambda roll: -roll.place)
    return [(roll, side) for roll in rolls if (side := roll.side_of(sheet.id))]


def spend_fate(roll: StellRoll, side: Side, sheet: Sheet, points: int) -> None:
    sheet.fate -= points
    side.add("fate", FATE_BONUS * points)
    roll.waived = []  # The others let a different result stand.


def invoke(roll: StellRoll, side: Side, sheet: Sheet, name: str) -> None:
    """The die is taken away. Unless the trait supplies one, the next advance rolls it."""
    bonus = streaks.GM_TRAITS[name].bonus
    side.gm_trait, side.replaced, side.die, side.typed = name, side.die, 0, False
    if bonus is None:
        side.die, side.modifiers, side.bonus = streaks.AUTOMATIC, [], 0
    else:
        side.add(name, bonus)
    if name == streaks.HUMILITY:
        side.earns += 1
    sheet.streak = 0
    roll.waived = []


class Fate(Command):
    """Spend fate points on your open roll, for +10 each."""

    topic = "Rolls"

    name: Annotated[Sheet, Arg("Whose roll.", own=True)]
    points: Annotated[int, Arg("How many.", positional=True, low=1, high=MOST_FATE)] = 1

    def run(self, play: StellPlay) -> None:
        sheet = self.name
        if self.points > sheet.fate:
            remedy = "spend fewer" if sheet.fate else "a negative trait earns one"
            raise Refused(f"{sheet.name} has {counted(sheet.fate, 'fate point')}; {remedy}.")
        if not (thrown := thrown_by(play, sheet)):
            raise Refused(
                f"{sheet.name} has no open roll; fate is spent after the die is seen, until it settles."
            )
        roll, side = next((pair for pair in thrown if pair[0].fate_steps(sheet, pair[1])), thrown[0])
        spend_fate(roll, side, sheet, self.points)
        play.say(f"{sheet.name} spends {counted(self.points, 'fate point')}.")


class Invoke(Command):
    """Use a GM trait: incompetent on a 4th failure, fates on a 6th, humility on another's 5th success."""

    topic = "Rolls"
    shows = "odds"

    trait: Annotated[str, Arg("Which GM trait.", tuple(streaks.GM_TRAITS), noun="GM trait")]
    name: Annotated[Sheet, Arg("Whose roll.")]
    by: Annotated[Sheet | None, Arg("The other player who invokes humility.", own=True)] = None
    rolled: Rolled = 0

    def run(self, play: StellPlay) -> None:
        sheet, trait = self.name, streaks.GM_TRAITS[self.trait]
        invoker = self.invoker(play)
        if self.rolled and trait.bonus is None:
            raise Refused(f"The fates give an automatic {streaks.AUTOMATIC}; leave out rolled.")
        for roll, side in thrown_by(play, sheet):
            if roll.gm_trait(play.state, side) == self.trait:
                invoke(roll, side, sheet, self.trait)
                if self.rolled:
                    side.die, side.typed = self.rolled, True
                on = "" if invoker is sheet else f" on {sheet.name}"
                play.say(f'{invoker.name} invokes "{trait.title}"{on}.')
                return
        raise Refused(
            f"That trait is only for the open roll that would make {streaks.describe(trait.streak)};"
            f" {sheet.name} has {streaks.describe(sheet.streak)} so far."
        )

    def invoker(self, play: StellPlay) -> Sheet:
        if self.trait != streaks.HUMILITY:
            if self.by and self.by is not self.name:
                raise Refused(f"Only {self.name.name} can invoke that on their roll; leave out by.")
            check_own(play, self.name)
            return self.name
        by = self.by
        if not by and not play.gm:
            by = next(iter(play.own()), None)
        if not by or by is self.name or not by.is_player:
            raise Refused("Humility must come from another player; name them with by=NAME.")
        return by


class Accept(accepting.Accept):
    """Settle the open roll, or one character's. From a player it waives only their own options.

    A damaging crit is 2 hp, or 1 hp and a consequence. `accept all` settles everything, taking the defaults.
    """

    consequence: Annotated[str, Arg("For a crit: what happens, in place of the extra point.", gm=True)] = ""
    hp: Annotated[int | None, Arg("For a crit: the GM's own figure.", gm=True, low=0, high=MOST_HP)] = None

    def run(self, play: StellPlay) -> None:
        if not self.consequence and self.hp is None:
            super().run(play)
            return
        crits = [roll for roll in play.state.rolls if roll.place and roll.outcome() in CRITS]
        if isinstance(self.name, str) or not (roll := self.chosen(play, crits)):
            raise Refused("That ruling is for one open crit; name a character who has one, or just accept.")
        if self.hp is not None and not roll.stakes(roll.outcome())[0]:
            raise Refused("This crit moves no hit points; give it a consequence instead.")
        roll.consequence, roll.hp, roll.accepted = self.consequence, self.hp, True
