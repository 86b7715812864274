"""The commands for checks and contests, and for what can be done to dice once they are thrown."""

from collections.abc import Sequence
from typing import Annotated

from holodice.engine.accepting import anyone_or_all
from holodice.engine.commands import Arg, Command
from holodice.engine.talk import Said, speak
from holodice.engine.words import counted, listed, quote
from holodice.refusal import Refused, refuse
from holodice.systems.d6 import pools
from holodice.systems.d6.arguments import (
    Actions,
    Actor,
    Modifier,
    Owner,
    Rolled,
    Secret,
    Skill,
    as_difficulty,
    as_total,
    skills_of,
)
from holodice.systems.d6.checks import Struggle, Trial
from holodice.systems.d6.codes import DIE
from holodice.systems.d6.combat import NONE
from holodice.systems.d6.game import D6Eye, D6Play, foes
from holodice.systems.d6.sheet import Sheet
from holodice.systems.d6.throws import D6Roll, Throw

MOST_POINTS = 1000


def pay_points(eye: D6Eye, roll: D6Roll, throw: Throw, points: int) -> None:
    sheet = eye.state.characters[throw.who]
    if points > sheet.cp:
        remedy = "spend fewer" if sheet.cp else "the GM awards more after an adventure"
        raise Refused(f"{sheet.name} has {counted(sheet.cp, 'Character Point')}; {remedy}.")
    if points > roll.spendable(eye, throw):
        raise Refused(
            f"This table allows {eye.option('cp_cap')} points on one roll; spend fewer, or accept it."
        )
    sheet.book("cp", -points, f"Spent on {throw.what}")


def buy_dice(play: D6Play, roll: D6Roll, throw: Throw, points: int, typed: int | None = None) -> None:
    pay_points(play, roll, throw, points)
    if typed is None:
        faces = [play.dice(6) for _ in range(points)]
    else:
        faces = [0] * points  # The cap on points counts these.
        faces[0] = Throw(0, "", points * DIE).take(typed).total
        throw.bought_typed = True
    throw.bought += faces
    throw.total += sum(faces)


class Check(Command):
    """Roll a skill or an attribute. Meeting the difficulty succeeds.

    A player leaves the difficulty out: the GM has called for it, or judges the total afterwards.
    """

    topic = "Rolls"
    shows = "odds"

    name: Actor
    skill: Skill
    difficulty: Annotated[int | None, as_difficulty("A number, or very easy to heroic.", positional=True)] = (
        None
    )
    actions: Actions = 0
    mod: Modifier = 0
    secret: Secret = False
    cp: Annotated[int, Arg("Points committed to a secret roll.", gm=True, low=1, high=MOST_POINTS)] = 0
    rolled: Rolled = None
    say: Said = ""

    def run(self, play: D6Play) -> None:
        sheet = self.name
        refuse(pools.unable(sheet))
        if self.cp and not self.secret:
            raise Refused("Points are spent after the dice are seen; roll first, then use cp.")
        play.move_on(sheet)
        call = next((call for call in play.state.calls_on(sheet) if call.skill == self.skill), None)
        roll = call or Trial(who=sheet.id, skill=self.skill)
        roll.throw = pools.act(play, sheet, self.skill, roll.mod + self.mod, self.actions, bool(call))
        roll.throw.take(self.rolled)
        roll.secret, roll.committed = self.secret, self.cp
        if self.difficulty is not None:
            roll.difficulty = self.difficulty
        if self.cp:
            pay_points(play, roll, roll.throw, self.cp)
        speak(play, sheet, self.say)
        if not call:
            play.state.rolls.append(roll)


class Call(Command):
    """Call for a check, which the player then rolls."""

    gm = True
    topic = "Rolls"
    shows = "odds"

    name: Annotated[Sheet | str, Arg("Who is to roll, or all.", anyone_or_all, noun="character")]
    skill: Skill
    difficulty: Annotated[int, as_difficulty("A number, or very easy to heroic.")]
    mod: Modifier = 0

    def run(self, play: D6Play) -> None:
        if isinstance(self.name, str):
            asked = [c for c in play.cast() if c.is_player and not c.down]
        else:
            refuse(pools.unable(self.name))
            asked = [self.name]
        if not asked:
            raise Refused("No player is able to roll; add one, or heal them.")
        play.state.rolls += [
            Trial(who=c.id, skill=self.skill, difficulty=self.difficulty, mod=self.mod) for c in asked
        ]
        names = listed([c.name for c in asked])
        play.say(f"The GM calls for {self.skill} from {names}, against {self.difficulty}.", *asked)


class Judge(Command):
    """Set the difficulty of a check that is still open."""

    gm = True
    topic = "Rolls"

    name: Annotated[Sheet, Arg("Whose check.")]
    difficulty: Annotated[int, as_difficulty("A number, or very easy to heroic.")]

    def run(self, play: D6Play) -> None:
        trials = [roll for roll in play.state.rolls if isinstance(roll, Trial) and roll.who == self.name.id]
        if not trials:
            raise Refused(f"{self.name.name} has no open check; use call to ask for one.")
        trial = next((trial for trial in trials if trial.difficulty is None), trials[-1])
        trial.difficulty = self.difficulty


class Contest(Command):
    """Two characters roll against each other. The first total is the difficulty for the second."""

    gm = True
    topic = "Rolls"
    shows = "odds"

    name: Actor
    skill: Skill
    other: Annotated[Sheet, Arg("Who responds.")]
    response: Annotated[
        str, Arg("Their skill, if it differs.", skills_of("other"), positional=True, noun="skill")
    ] = ""
    secret: Secret = False
    rolled: Rolled = None
    against: Annotated[int | None, as_total("The responder's total from real dice.")] = None

    def run(self, play: D6Play) -> None:
        if self.other is self.name:
            raise Refused("A contest takes two; name somebody else to respond.")
        play.move_on(self.name)
        play.move_on(self.other)
        first = pools.act(play, self.name, self.skill).take(self.rolled)
        second = pools.act(play, self.other, self.response or self.skill).take(self.against)
        play.state.rolls.append(Struggle(first=first, second=second, secret=self.secret))


class Cp(Command):
    """Spend Character Points on your open roll, for one more die each."""

    topic = "Rolls"

    name: Owner
    points: Annotated[int, Arg("How many.", positional=True, low=1, high=MOST_POINTS)] = 1
    rolled: Annotated[int | None, as_total("The total of the extra dice, if they are real ones.")] = None

    def run(self, play: D6Play) -> None:
        sheet = self.name
        helped = [(roll, throw) for roll, throw in play.state.pending(sheet, thrown=True) if throw.points]
        if not helped:
            raise Refused(
                f"{sheet.name} has no open roll that points could help; they are spent after rolling."
            )
        roll, throw = helped[0]
        buy_dice(play, roll, throw, self.points, self.rolled)
        play.note(f"{sheet.name} spends {counted(self.points, 'Character Point')} ({sheet.cp} left).", sheet)


class Mishap(Command):
    """Drop a wild die that shows 1, and the highest die with it."""

    gm = True
    topic = "Rolls"

    name: Annotated[Sheet, Arg("Whose roll.")]

    def run(self, play: D6Play) -> None:
        throws = (throw for roll in play.rolls_of(self.name) for throw in roll.pending())
        throw = next((t for t in throws if t.who in (self.name.id, 0) and t.wild_one and not t.dropped), None)
        if not throw:
            raise Refused(f"No open roll of {self.name.name}'s shows a wild 1; accept it as it is.")
        throw.total -= throw.drop_cost
        throw.dropped, throw.waived = True, False
        play.note(f"A mishap costs {self.name.name} the wild die and the highest.", self.name)


class Total(Command):
    """Enter the total of real dice, for the roll that waits for them."""

    topic = "Rolls"

    name: Owner
    rolled: Annotated[int, as_total("The total, pips included.")]

    def run(self, play: D6Play) -> None:
        if not (throw := awaited(play, self.name)):
            raise Refused(f"No roll is waiting for {self.name.name}'s dice; add rolled=N to the next one.")
        throw.take(self.rolled)


def awaited(eye: D6Eye, sheet: Sheet) -> Throw | None:
    """Damage from off stage belongs to nobody, so the GM enters it under its victim's name."""
    owners = (sheet.id, 0) if eye.gm else (sheet.id,)
    throws = (throw for roll in eye.state.rolls if sheet.id in roll.party() for throw in roll.pending())
    return next((throw for throw in throws if throw.who in owners and not throw.thrown), None)


def due(eye: D6Eye, sheet: Sheet, number: int, words: Sequence[str]) -> str:
    """`rook 14` is the throw that waits, a defense, a called check or an attack, in that order."""
    name, options = quote(sheet.name), [quote(word) for word in words if "=" in word]
    said = [quote(word) for word in words if "=" not in word]
    if awaited(eye, sheet):
        return " ".join(["total", name, str(number), *said, *options])
    if hits := eye.state.hits_on(sheet):
        hit = hits[0][0]
        usual = [skill for skill in (hit.default(eye, sheet), *hit.defenses(eye, sheet)) if skill != NONE]
        start = ["defend", name, *(said or map(quote, usual[:1]))]
    elif calls := eye.state.calls_on(sheet):
        start = ["check", name, *(said or [quote(calls[0].skill)])]
    elif eye.state.round and (enemies := foes(eye, sheet)):
        start = ["attack", name, *(said or [quote(enemies[0].name)])]
    elif said:
        start = ["check", name, *said]
    else:
        raise Refused(f"{sheet.name} is not due to roll; add a skill, as in {name} {number} Search easy.")
    return " ".join([*start, f"rolled={number}", *options])
