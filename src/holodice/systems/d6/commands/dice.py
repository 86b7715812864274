"""What can be done to dice once a roll is open: points, a mishap, and totals from real dice."""

from typing import Annotated

from holodice.engine.commands.actions import WhichRoll
from holodice.engine.commands.base import Arg, Command
from holodice.engine.language.words import counted
from holodice.engine.state.effects import Effect
from holodice.refusal import Refused
from holodice.systems.d6.commands.arguments import Owner, as_total
from holodice.systems.d6.rules.game import D6Play, D6Viewer, Game, open_throws
from holodice.systems.d6.rules.rolls import D6Roll
from holodice.systems.d6.rules.sheet import FORCE_POINT, POINTS_SPENT, Sheet
from holodice.systems.d6.rules.throws import TAKE_POINTS, Throw

MOST_POINTS = 1000


def need_points(state: Game, roll: D6Roll, throw: Throw, points: int) -> None:
    sheet = state.characters[throw.who]
    if points > sheet.cp:
        remedy = "spend fewer" if sheet.cp else "the GM awards more after an adventure"
        raise Refused(f"{sheet.name} has {counted(sheet.cp, 'Character Point')}; {remedy}.")
    if throw.doubled or sheet.effect(FORCE_POINT):
        raise Refused(
            f"{sheet.name} has spent a Force Point, which rules Character Points out; accept the roll."
        )
    if points > roll.spendable(state, throw):
        raise Refused(
            f"This table allows {counted(roll.cap(sheet, throw) or 0, 'point')} on one roll; spend fewer,"
            " or accept it."
        )


def buy_dice(state: Game, roll: D6Roll, throw: Throw, points: int) -> None:
    sheet, throw.explosive = state.characters[throw.who], roll.rules.cp_cap == "book"
    if state.round and not roll.secret:
        sheet.affect(Effect(POINTS_SPENT, rounds=1))
    sheet.book("cp", -points, f"Spent on {throw.what}")
    throw.extra += points


class Cp(Command[Game]):
    """Spend Character Points on your open roll, for one more die each."""

    topic = "Rolls"

    who: Owner
    points: Annotated[int, Arg("How many.", positional=True, low=1, high=MOST_POINTS)] = 1
    rolled: Annotated[int | None, as_total("The total of the extra dice, if they are real ones.")] = None
    roll: WhichRoll = 0

    def helped(self, viewer: D6Viewer) -> tuple[D6Roll, Throw]:
        """The oldest throw that points could change or, failing that, the oldest that takes them."""
        found = [
            (r, t)
            for r, t in open_throws(viewer, self.who, self.roll)
            if t.complete and t.purpose in TAKE_POINTS
        ]
        if not found:
            raise Refused(
                f"{self.who.name} has no open roll that points could help; they are spent after rolling."
            )
        if len(found) == 1:
            return found[0]
        return min(found, key=lambda pair: not pair[0].points_matter(viewer.state, pair[1]))

    def check(self, viewer: D6Viewer) -> None:
        if viewer.state.rules.cp_cap == 0 and not open_throws(viewer, self.who):
            raise Refused("This table spends no points on rolls; the GM can change the option cp_cap.")
        need_points(viewer.state, *self.helped(viewer), self.points)

    def run(self, play: D6Play) -> None:
        sheet, (roll, throw) = self.who, self.helped(play)
        buy_dice(play.state, roll, throw, self.points)
        throw.take(self.rolled)
        play.note(f"{sheet.name} spends {counted(self.points, 'Character Point')} ({sheet.cp} left).", sheet)


class Mishap(Command[Game]):
    """Drop a wild die that shows 1, and the highest die with it."""

    gm = True
    topic = "Rolls"

    who: Annotated[Sheet, Arg("Whose roll.")]
    roll: WhichRoll = 0

    def run(self, play: D6Play) -> None:
        if not (throw := next((t for _, t in open_throws(play, self.who, self.roll) if t.wild_one), None)):
            raise Refused(f"No open roll of {self.who.name}'s shows a wild 1; accept it as it is.")
        throw.total -= throw.drop_cost
        throw.dropped, throw.waived = True, False
        play.note(f"A mishap costs {self.who.name} the wild die and the highest.", self.who)


class Total(Command[Game]):
    """Enter the total of real dice, for the roll that waits for them."""

    topic = "Rolls"

    who: Owner
    rolled: Annotated[int, as_total("The total, pips included.")]
    roll: WhichRoll = 0

    def awaited(self, viewer: D6Viewer) -> Throw:
        if throw := next((t for _, t in open_throws(viewer, self.who, self.roll) if not t.complete), None):
            return throw
        raise Refused(f"No roll is waiting for {self.who.name}'s dice; add rolled=N to the next one.")

    def check(self, viewer: D6Viewer) -> None:
        self.awaited(viewer)

    def run(self, play: D6Play) -> None:
        throw = self.awaited(play).take(self.rolled)
        play.whisper(f"Entered for {self.who.name}: {throw.what} {self.rolled}.")
