"""One throw of a pool, and what every D6 roll does with its throws: points, the wild die and real dice."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from holodice.dice import Dice
from holodice.engine.play import Play
from holodice.engine.state import Roll
from holodice.engine.story import Die, Line, Mod, Tone, Working
from holodice.refusal import Refused
from holodice.systems.d6.codes import DIE, code, signed

if TYPE_CHECKING:
    from holodice.systems.d6.game import D6Eye, D6Play, Game

MOST_EXPLOSIONS = 100


class Modifier(Struct, array_like=True):
    label: str
    pips: int


class Throw(Struct):
    who: int  # Nobody, for damage from off stage.
    what: str
    pips: int  # After the modifiers.
    modifiers: list[Modifier] = []
    points: bool = False  # Character Points may be spent on it (D7).
    wild: bool = False
    faces: list[int] = []
    typed: int | None = None
    bought: list[int] = []  # One number for each point; points typed together leave zeros.
    bought_typed: bool = False
    dropped: bool = False
    thrown: bool = False
    total: int = 0
    waived: bool = False
    closed: bool = False

    @property
    def dice(self) -> int:
        return max(self.pips, 0) // DIE

    @property
    def bonus(self) -> int:
        """A pool under 1D scores its leftover pips (D3)."""
        return max(self.pips, 0) % DIE

    def pool(self) -> str:
        """The pool with its reasons: 5D, -1D wounded."""
        base = code(self.pips - sum(modifier.pips for modifier in self.modifiers))
        return ", ".join([base, *(f"{signed(m.pips)} {m.label}" for m in self.modifiers)])

    def roll(self, dice: Dice) -> None:
        count, bonus = divmod(self.pips, DIE) if self.pips > 0 else (0, 0)
        faces = self.faces = []
        # Forecasts spend more time here than anywhere, and this beats a comprehension.
        for _ in range(count):
            faces.append(dice(6))
        if self.wild and count and faces[0] == 6:
            for _ in range(MOST_EXPLOSIONS):
                faces.append(dice(6))
                if faces[-1] != 6:
                    break
        self.total, self.thrown = sum(faces) + bonus, True

    def take(self, total: int | None) -> "Throw":
        """A total from real dice, pips included."""
        if total is not None:
            low, high = self.dice + self.bonus, 6 * self.dice + self.bonus
            if not (low <= total <= high or (self.wild and self.dice and total >= self.bonus)):
                raise Refused(f"{code(self.pips)} cannot come to {total}; give a total from {low} to {high}.")
            self.typed, self.total, self.thrown = total, total, True
        return self

    @property
    def wild_one(self) -> bool:
        return self.wild and self.faces[:1] == [1]

    @property
    def drop_cost(self) -> int:
        """The wild 1, and the highest of the other dice (D25)."""
        return 1 + max(self.faces[1:], default=0)

    def shown(self) -> list[Die]:
        dice = [Die(6, face, "exploded" if at >= self.dice else "") for at, face in enumerate(self.faces)]
        if self.wild and dice:
            dice[0].mark = "wild"
        if self.dropped:
            for die in [dice[0], *sorted(dice[1:], key=lambda die: die.face)[-1:]]:
                die.mark = "dropped"
        if not self.bought_typed:
            dice += [Die(6, face, "bought") for face in self.bought]
        return dice


class D6Roll(Roll, kw_only=True, tag_field="roll"):
    secret: bool = False

    def throws(self) -> list[Throw]:
        """Those that the roll has come to."""
        raise NotImplementedError

    def title(self, eye: "D6Eye") -> str:
        raise NotImplementedError

    def outcome(self, throw: Throw, total: int) -> str:
        """What this total would come to. Where every pip still matters, it is the total itself."""
        return str(total)

    def every_pip_counts(self, throw: Throw) -> bool:
        """Is the total as it stands still to be judged, or to be met by somebody else?"""
        return False

    def against(self, throw: Throw) -> str:
        return ""

    def pending(self) -> list[Throw]:
        return [throw for throw in self.throws() if not throw.closed]

    def called(self) -> list[int]:
        return [throw.who for throw in self.pending() if not throw.thrown and throw.who]

    def spendable(self, eye: "D6Eye", throw: Throw) -> int:
        if not throw.points or not (points := eye.state.characters[throw.who].cp):
            return 0
        cap = eye.option("cp_cap")
        return points if cap == "none" else max(min(points, int(cap) - len(throw.bought)), 0)

    def points_matter(self, eye: "D6Eye", throw: Throw) -> bool:
        if throw.waived or not (points := self.spendable(eye, throw)):
            return False
        return self.outcome(throw, throw.total + 6 * points) != self.outcome(throw, throw.total)

    def drop_matters(self, throw: Throw) -> bool:
        if not throw.wild_one or throw.dropped:
            return False
        return self.outcome(throw, throw.total - throw.drop_cost) != self.outcome(throw, throw.total)

    def ready(self, play: "D6Play", throw: Throw) -> bool:
        """Throw it, and close it unless somebody has a say."""
        if throw.closed:
            return True
        if not throw.thrown:
            if play.option("real_dice") != "no" and not self.secret and _by_hand(play, throw):
                return False
            throw.roll(play.dice)
        has_say = (throw.wild and self.drop_matters(throw)) or (
            throw.points and play.state.characters[throw.who].cp and self.points_matter(play, throw)
        )
        if has_say and not self.secret:
            return False
        throw.closed = True
        return True

    def accept(self, play: "D6Play", who: int = 0) -> None:
        pending = self.pending()
        accepted = [throw for throw in pending if throw.who == who]
        if play.gm and not accepted:
            accepted = pending
        for throw in accepted:
            if throw.thrown:
                throw.closed = True
            else:
                throw.roll(play.dice)

    def waive(self, play: "D6Play", who: int) -> bool:
        mine = [t for t in self.pending() if t.who == who and t.thrown and self.points_matter(play, t)]
        for throw in mine:
            throw.waived = True
        return bool(mine)

    def move_on(self, play: "D6Play", who: int) -> bool:
        mine = [throw for throw in self.pending() if throw.who == who and throw.thrown]
        for throw in mine:
            throw.closed = True
        return bool(mine)

    def begin(self, play: Play[Any]) -> None:
        """For a roll that follows from another, and so is thrown before anything else."""
        if not self.advance(play):
            play.state.rolls.append(self)

    # Telling

    def shows(self, eye: "D6Eye", throw: Throw) -> bool:
        return True

    def workings(self, eye: "D6Eye") -> list[Working]:
        return [
            self._working(eye, throw) for throw in self.throws() if throw.thrown and self.shows(eye, throw)
        ]

    def _working(self, eye: "D6Eye", throw: Throw) -> Working:
        sheet = eye.state.characters.get(throw.who)
        working = Working(
            eye.name(sheet) if sheet else "", throw.what, total=throw.total, target=self.against(throw)
        )
        if not sheet or eye.knows(sheet):
            working.pool, working.dice, working.typed = throw.pool(), throw.shown(), throw.typed
            if throw.bonus and throw.typed is None:
                working.mods.append(Mod("", f"+{throw.bonus}"))
            if throw.bought_typed:
                working.mods.append(Mod("points (typed)", f"+{sum(throw.bought)}"))
        return working

    def report(self, play: "D6Play", result: "str | Callable[[D6Eye], str]", tone: Tone = "") -> None:
        def wording(eye: "D6Eye") -> Line | None:
            if not eye.follows(self) or (self.secret and not eye.gm):
                return None
            told = result if isinstance(result, str) else result(eye)
            title = f"{self.title(eye)} in secret" if self.secret else self.title(eye)
            text = f"{title}: {told}"
            if eye.gm and any(throw.wild_one and not throw.dropped for throw in self.throws()):
                text += " The wild die shows a 1."
            return Line(text, tone, self.workings(eye))

        play.tell(wording)


def _by_hand(play: "D6Play", throw: Throw) -> bool:
    """At a table with real dice, is this throw one of those that wait for them?"""
    if not throw.dice:
        return False
    return play.option("real_dice") == "all" or (throw.who > 0 and play.state.characters[throw.who].is_player)


def tone_for(state: "Game", who: int, good: bool) -> Tone:
    """From the players' side."""
    return "good" if good == state.characters[who].is_player else "bad"
