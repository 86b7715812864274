"""What a hit does, and the rolls that follow from it (D14, D16 to D19)."""

from typing import TYPE_CHECKING

from holodice.engine.words import counted
from holodice.systems.d6.clock import DAY
from holodice.systems.d6.codes import DIE
from holodice.systems.d6.sheet import DEAD, HEALTHY, INCAPACITATED, MORTAL, WOUNDED, Sheet
from holodice.systems.d6.throws import D6Roll, Throw, tone_for

if TYPE_CHECKING:
    from holodice.systems.d6.game import D6Eye, D6Play

NO_EFFECT, STUNNED = "no effect", "stunned"
DIES, SURVIVES = "dies", "survives"
# The least by which damage must beat resistance, worst first.
HITS = ((16, "killed"), (13, "mortally wounded"), (9, "incapacitated"), (4, "wounded"), (0, STUNNED))
LEVELS = {"wounded": WOUNDED, "incapacitated": INCAPACITATED, "mortally wounded": MORTAL, "killed": DEAD}

STUN_ROUNDS = 2  # The rest of this one, and the next.
UNCONSCIOUS_DICE = 10
DEATH_DICE = 2
REST = {WOUNDED: 3 * DAY, INCAPACITATED: 14 * DAY, MORTAL: 30 * DAY}


def hit_result(margin: int) -> str:
    for least, result in HITS:
        if margin >= least:
            return result
    return NO_EFFECT


def wound_after(wound: int, result: str) -> int:
    """The hit's own level, or one worse than before, whichever is worse (D17)."""
    return min(max(LEVELS[result], wound + 1), DEAD) if result in LEVELS else wound


def suffer(play: "D6Play", sheet: Sheet, result: str) -> None:
    if result == NO_EFFECT or sheet.wound == DEAD:
        return
    if result == STUNNED:
        sheet.stun = STUN_ROUNDS
        if sheet.wound == HEALTHY:  # Otherwise the first aid was for the wound.
            sheet.tended = False
        return
    interrupt_treatment(sheet)
    become(play, sheet, wound_after(sheet.wound, result))


def interrupt_treatment(sheet: Sheet) -> None:
    """A new wound ends a stay in a tank, and allows first aid afresh."""
    sheet.tended = False
    if sheet.care == "bacta":
        sheet.care = ""


def become(play: "D6Play", sheet: Sheet, wound: int, stable: bool = False, roll: bool = True) -> None:
    sheet.wound, sheet.wakes = wound, 0
    sheet.dying = 1 if wound == MORTAL and not stable else 0
    if wound in (HEALTHY, DEAD):
        sheet.care, sheet.tended = "", False
        if wound == DEAD:
            sheet.stun = 0
    elif sheet.care == "rest":
        begin_period(play, sheet)
    if wound == INCAPACITATED and roll:
        Unconscious(throw=Throw(sheet.id, "minutes unconscious", UNCONSCIOUS_DICE * DIE)).begin(play)


def begin_period(play: "D6Play", sheet: Sheet) -> None:
    sheet.due, sheet.strained = play.state.clock + REST[sheet.wound], False


class Lone(D6Roll, kw_only=True):
    """A roll of one throw, which the rules demand."""

    throw: Throw

    def party(self) -> list[int]:
        return [self.throw.who]

    def throws(self) -> list[Throw]:
        return [self.throw]

    def applies(self, sheet: Sheet) -> bool:
        """Things can change while real dice are fetched, or a player thinks."""
        raise NotImplementedError

    def settle(self, play: "D6Play", sheet: Sheet) -> None:
        raise NotImplementedError

    def advance(self, play: "D6Play") -> bool:
        sheet = play.state.characters[self.throw.who]
        if self.applies(sheet):
            if not self.ready(play, self.throw):
                return False
            self.settle(play, sheet)
        return True

    def name(self, eye: "D6Eye") -> str:
        return eye.name(eye.state.characters[self.throw.who])


class Unconscious(Lone, kw_only=True):
    def title(self, eye: "D6Eye") -> str:
        return f"{self.name(eye)} is unconscious"

    def applies(self, sheet: Sheet) -> bool:
        return sheet.wound == INCAPACITATED

    def settle(self, play: "D6Play", sheet: Sheet) -> None:
        sheet.wakes = play.state.clock + self.throw.total
        if play.telling:
            self.report(play, f"{counted(self.throw.total, 'minute')}.", "quiet")


class Death(Lone, kw_only=True):
    rounds: int

    def title(self, eye: "D6Eye") -> str:
        return f"{self.name(eye)} fights for life (round {self.rounds})"

    def outcome(self, throw: Throw, total: int) -> str:
        return DIES if total < self.rounds else SURVIVES

    def against(self, throw: Throw) -> str:
        return f"needs {self.rounds}"

    def applies(self, sheet: Sheet) -> bool:
        return sheet.wound == MORTAL

    def settle(self, play: "D6Play", sheet: Sheet) -> None:
        dies = self.outcome(self.throw, self.throw.total) == DIES
        if play.telling:
            result = f"{self.throw.total}, and {'dies' if dies else 'holds on'}."
            self.report(play, result, tone_for(play.state, sheet.id, not dies))
        if dies:
            become(play, sheet, DEAD)


def death_roll(sheet: Sheet, ahead: int = 0) -> Death:
    return Death(throw=Throw(sheet.id, "death roll", DEATH_DICE * DIE), rounds=sheet.dying + ahead)


def next_death_roll(sheet: Sheet) -> Death:
    roll = death_roll(sheet)
    sheet.dying += 1
    return roll
