"""The commands that change a roll after its dice are seen."""

import typing
from typing import Annotated

from holodice.engine.commands import accepting
from holodice.engine.commands.actions import WhichRoll
from holodice.engine.commands.base import Arg, Command
from holodice.engine.commands.conditions import Blocks, ForRolls, ForRounds, On, condition, put_on, ready_made
from holodice.engine.language.words import counted
from holodice.engine.play import Play
from holodice.engine.state.effects import Modifier
from holodice.engine.state.rolls import R
from holodice.refusal import Refused
from holodice.systems.stell import wording
from holodice.systems.stell.commands.actions import Rolled, remember_die
from holodice.systems.stell.rules import streaks, sweeps
from holodice.systems.stell.rules.game import Game, StellPlay, StellViewer
from holodice.systems.stell.rules.options import MOST_HP, MOST_MOD, MOST_POINTS
from holodice.systems.stell.rules.outcomes import CRITS
from holodice.systems.stell.rules.rolls import StellRoll
from holodice.systems.stell.rules.sheet import Sheet
from holodice.systems.stell.rules.streaks import GmTrait
from holodice.systems.stell.rules.throws import Throw


def thrown_by(viewer: StellViewer, sheet: Sheet, id: int = 0) -> list[tuple[StellRoll, Throw]]:
    """A character's open rolls whose dice are down, the latest first."""
    rolls = sorted((roll for roll in viewer.rolls(id) if roll.place), key=lambda roll: -roll.place)
    return [(roll, throw) for roll in rolls if (throw := roll.throw_of(sheet.id))]


class Fate(Command[Game]):
    """Spend fate points on your open roll. Each adds {fate_bonus}."""

    topic = "Rolls"

    who: Annotated[Sheet, Arg("Whose roll.", own=True)]
    points: Annotated[int, Arg("How many.", positional=True, low=1, high=MOST_POINTS)] = 1
    roll: WhichRoll = 0

    def check(self, viewer: StellViewer) -> None:
        sheet = self.who
        if self.points > sheet.fate:
            remedy = "spend fewer" if sheet.fate else "a negative trait earns one"
            raise Refused(f"{sheet.name} has {counted(sheet.fate, 'fate point')}; {remedy}.")
        if not thrown_by(viewer, sheet, self.roll):
            raise Refused(
                f"{sheet.name} has no such open roll; fate is spent after the die is seen, until it settles."
            )

    def run(self, play: StellPlay) -> None:
        sheet, thrown = self.who, thrown_by(play, self.who, self.roll)
        roll, throw = next((pair for pair in thrown if pair[0].fate_helps(sheet, pair[1])), thrown[0])
        sheet.fate -= self.points
        throw.add(Modifier("fate", roll.rules.fate_bonus * self.points))
        if throw is roll.actor:
            sweeps.share_die(play.state, roll)
        roll.waived = []  # The others let a different result stand.
        play.say(f"{sheet.name} spends {counted(self.points, 'fate point')}.")


class Invoke(Command[Game]):
    """Use a GM trait on the open roll that would complete a streak.

    It is incompetent at {incompetent_after} failures in a row, fates at {fates_after}, and humility at
    another player's {humility_after} successes.
    """

    topic = "Rolls"
    shows = "odds"
    needs_presence = True

    trait: Annotated[str, Arg("Which GM trait.", tuple(map(str, GmTrait)), noun="GM trait")]
    who: Annotated[Sheet, Arg("Whose roll.")]
    by: Annotated[Sheet | None, Arg("The other player who invokes humility.", own=True)] = None
    rolled: Rolled = 0
    roll: WhichRoll = 0

    def invoker(self, viewer: StellViewer) -> Sheet:
        if self.trait != GmTrait.HUMILITY:
            if self.by and self.by is not self.who:
                raise Refused(f"Only {self.who.name} can invoke that on their roll; leave out by.")
            viewer.need_control(self.who)
            return self.who
        by = self.by or (
            None if viewer.gm else next((c for c in viewer.own() if c.is_player and not c.away), None)
        )
        if not by or by is self.who or not by.is_player:
            raise Refused("Humility must come from another player; name them with by=NAME.")
        return by

    def open_roll(self, viewer: StellViewer) -> tuple[StellRoll, Throw]:
        sheet, rules = self.who, viewer.state.rules
        for roll, throw in thrown_by(viewer, sheet, self.roll):
            if roll.gm_trait(viewer.state, throw) == self.trait:
                return roll, throw
        if not rules.gm_traits:
            raise Refused(
                "This table does not use the GM traits; the GM can switch them on with option gm_traits=yes."
            )
        needed = wording.streak(streaks.streak_for(rules, GmTrait(self.trait)))
        raise Refused(
            f"That trait is only for the open roll that would make {needed};"
            f" {sheet.name} has {wording.streak(sheet.streak)} so far."
        )

    def check(self, viewer: StellViewer) -> None:
        self.invoker(viewer)
        roll, _ = self.open_roll(viewer)
        if self.rolled and self.trait == GmTrait.FATES:
            raise Refused(f"The fates give an automatic {roll.rules.fates_roll}; leave out rolled.")

    def run(self, play: StellPlay) -> None:
        """The die is taken away. Unless the trait supplies one, the next advance rolls it."""
        sheet, trait, invoker = self.who, GmTrait(self.trait), self.invoker(play)
        roll, throw = self.open_roll(play)
        throw.gm_trait, throw.replaced, throw.die, throw.typed = trait, throw.die, 0, False
        if trait is GmTrait.FATES:
            throw.die, throw.modifiers, throw.bonus = roll.rules.fates_roll, (), 0
        else:
            throw.take(roll.rules, self.rolled).add(
                Modifier(str(trait), streaks.reroll_bonus(roll.rules, trait))
            )
        if trait is GmTrait.HUMILITY:
            throw.earns += roll.rules.humility_fate
        sheet.streak, roll.waived = 0, []
        if throw is roll.actor:
            sweeps.share_die(play.state, roll)
        remember_die(play.state, sheet, self.rolled)
        on = "" if invoker is sheet else f" on {sheet.name}"
        play.say(f'{invoker.name} invokes "{wording.GM_TRAIT_TITLES[trait]}"{on}.')


class Accept(accepting.Accept):
    """Settle the open roll, or one character's. From a player it waives only their own options.

    A damaging crit is {crit_damage} hp, or {damage} hp and a consequence. `accept all` settles everything,
    taking the defaults.
    """

    consequence: Annotated[str, Arg("For a crit: what happens, in place of the extra damage.", gm=True)] = ""
    hp: Annotated[int | None, Arg("For a crit: the GM's own figure.", gm=True, low=0, high=MOST_HP)] = None
    condition: Annotated[str, Arg("For a crit: a condition as the consequence.", gm=True)] = ""
    mod: Annotated[
        int | None, Arg("What that condition adds to rolls.", gm=True, low=-MOST_MOD, high=MOST_MOD)
    ] = None
    on: On = []
    blocks: Blocks = []
    rounds: ForRounds = 0
    rolls: ForRolls = 0
    whom: Annotated[
        Sheet | None, Arg("Who gets that condition, if not the one whom the crit concerns.", gm=True)
    ] = None

    def chosen(self, play: Play, rolls: list[R]) -> R | None:
        """With nobody named, an attack on several is one roll."""
        numbers = {roll.sweep for roll in rolls if isinstance(roll, StellRoll)}
        is_one = len(numbers) == 1 and 0 not in numbers and not (self.who or self.roll)
        return rolls[0] if is_one else super().chosen(play, rolls)

    def run(self, play: Play) -> None:
        has_terms = bool(self.mod or self.on or self.blocks or self.rounds or self.rolls)
        is_condition = bool(self.condition) or has_terms
        if not (self.consequence or is_condition) and self.hp is None:
            super().run(play)
            return
        state = typing.cast(Game, play.state)
        crits = [roll for roll in state.rolls if roll.place and roll.outcome() in CRITS]
        if isinstance(self.who, str) or not (roll := self.chosen(play, crits)):
            raise Refused("That ruling is for one open crit; name a character who has one, or just accept.")
        if self.hp is not None and not roll.stakes(state, roll.outcome())[0]:
            raise Refused("This crit moves no hit points; give it a consequence instead.")
        roll.consequence, roll.hp, roll.accepted = self.consequence or self.condition, self.hp, True
        if is_condition:  # T5
            effect = condition(
                self.condition or self.consequence,
                self.mod or 0,
                self.on,
                self.blocks,
                self.rounds,
                self.rolls,
            )
            whom = self.whom or state.characters[roll.consequence_for()]
            play.advance(roll)
            if self.mod is None and not has_terms:
                effect = ready_made(play, whom, effect.label) or effect
            put_on(play, [whom], effect)
