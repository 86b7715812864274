"""Rolls against a difficulty or against each other, first aid among them (D1, D20, D21)."""

from typing import TYPE_CHECKING

from holodice.refusal import Refused
from holodice.systems.d6 import pools, wounds
from holodice.systems.d6.codes import DIFFICULTIES
from holodice.systems.d6.sheet import DEAD, HEALTHY, INCAPACITATED, MORTAL, WOUNDED, WOUNDS, Sheet
from holodice.systems.d6.throws import D6Roll, Throw, tone_for

if TYPE_CHECKING:
    from holodice.systems.d6.game import D6Eye, D6Play

FAIL, SUCCESS, UNJUDGED = "fail", "success", "rolled"

FIRST_AID = "First aid"
AID = {
    HEALTHY: DIFFICULTIES["very easy"],  # A stun.
    WOUNDED: DIFFICULTIES["easy"],
    INCAPACITATED: DIFFICULTIES["moderate"],
    MORTAL: DIFFICULTIES["difficult"],
}
WITHOUT_MEDPAC = 5
STABILIZE = DIFFICULTIES["moderate"]


def aid_difficulty(patient: Sheet, medpac: bool) -> int:
    return AID[patient.wound] if medpac else AID[patient.wound] + WITHOUT_MEDPAC


def judge(total: int, difficulty: int) -> str:
    return SUCCESS if total >= difficulty else FAIL


class Trial(D6Roll, kw_only=True):
    """A check. One that the GM has called for has no throw until the player makes it."""

    who: int
    skill: str
    difficulty: int | None = None  # A player's own check has none, until the GM judges it.
    mod: int = 0
    throw: Throw | None = None
    committed: int = 0  # Points spent before a secret roll.
    lapsed: bool = False

    def party(self) -> list[int]:
        return [self.who]

    def throws(self) -> list[Throw]:
        return [self.throw] if self.throw else []

    def called(self) -> list[int]:
        return super().called() if self.throw else [self.who]

    def outcome(self, throw: Throw, total: int) -> str:
        return str(total) if self.difficulty is None else judge(total, self.difficulty)

    def every_pip_counts(self, throw: Throw) -> bool:
        return self.difficulty is None

    def against(self, throw: Throw) -> str:
        return "" if self.difficulty is None else f"needs {self.difficulty}"

    def title(self, eye: "D6Eye") -> str:
        return f"{eye.name(eye.state.characters[self.who])} rolls {self.skill}"

    def accept(self, play: "D6Play", who: int = 0) -> None:
        if self.throw:
            super().accept(play, who)
            return
        try:
            self.throw = pools.act(play, play.state.characters[self.who], self.skill, self.mod, called=True)
        except Refused:
            self.lapsed = True

    def advance(self, play: "D6Play") -> bool:
        sheet = play.state.characters[self.who]
        if not (throw := self.throw):
            if self.lapsed or sheet.down:
                play.say(f"{sheet.name} cannot attempt {self.skill}.", sheet, tone="quiet")
            return self.lapsed or sheet.down
        if not self.ready(play, throw):
            return False
        if self.committed:
            throw.bought = [play.dice(6) for _ in range(self.committed)]
            throw.total += sum(throw.bought)
        outcome = UNJUDGED if self.difficulty is None else judge(throw.total, self.difficulty)
        if play.telling:
            play.record(self, outcome, throw.total, self.secret)
        self.settle(play, throw.total, outcome)
        return True

    def settle(self, play: "D6Play", total: int, outcome: str) -> None:
        if outcome == UNJUDGED:
            self.report(play, f"{total}.")
        else:
            tone = tone_for(play.state, self.who, outcome == SUCCESS)
            self.report(play, f"{total} against {self.difficulty}, {outcome}.", tone)


class Treatment(Trial, kw_only=True):
    patient: int
    stabilizing: bool = False
    medpac: bool = False
    wound: int = HEALTHY  # The one that the difficulty is for.

    def party(self) -> list[int]:
        return [self.who, self.patient]

    def title(self, eye: "D6Eye") -> str:
        medic, patient = (eye.name(eye.state.characters[who]) for who in self.party())
        if self.stabilizing:
            return f"{medic} tries to stabilize {patient}"
        return f"{medic} treats {patient} {'with' if self.medpac else 'without'} a medpac"

    def advance(self, play: "D6Play") -> bool:
        wound = play.state.characters[self.patient].wound
        if not self.stabilizing and wound in AID and self.difficulty is not None:
            self.difficulty += AID[wound] - AID[self.wound]  # It can change while the roll is open.
            self.wound = wound
        return super().advance(play)

    def settle(self, play: "D6Play", total: int, outcome: str) -> None:
        patient = play.state.characters[self.patient]
        works = outcome == SUCCESS and patient.wound != DEAD
        if play.telling:

            def wording(eye: "D6Eye") -> str:
                result = f"{total} against {self.difficulty}, {outcome}."
                if works and eye.sees(patient):
                    result += f" {patient.name} is {self.effect(patient)}."
                return result

            self.report(play, wording, tone_for(play.state, self.who, works))
        if not works:
            return
        if self.stabilizing:
            patient.dying = 0
        elif patient.wound == HEALTHY:
            patient.stun, patient.tended = 0, False
        else:
            wounds.become(play, patient, patient.wound - 1)

    def effect(self, patient: Sheet) -> str:
        if self.stabilizing:
            return "stable"
        return "no longer stunned" if patient.wound == HEALTHY else f"now {WOUNDS[patient.wound - 1]}"


class Struggle(D6Roll, kw_only=True):
    """A contest: the first total is the responder's difficulty."""

    first: Throw
    second: Throw

    def party(self) -> list[int]:
        return [self.first.who, self.second.who]

    def throws(self) -> list[Throw]:
        return [self.first, self.second] if self.first.closed else [self.first]

    def outcome(self, throw: Throw, total: int) -> str:
        return str(total) if throw is self.first else judge(total, self.first.total)

    def every_pip_counts(self, throw: Throw) -> bool:
        return throw is self.first

    def against(self, throw: Throw) -> str:
        return f"needs {self.first.total}" if throw is self.second else ""

    def title(self, eye: "D6Eye") -> str:
        one, other = (eye.name(eye.state.characters[who]) for who in self.party())
        return f"{one}'s {self.first.what} against {other}'s {self.second.what}"

    def advance(self, play: "D6Play") -> bool:
        if not (self.ready(play, self.first) and self.ready(play, self.second)):
            return False
        answered = judge(self.second.total, self.first.total) == SUCCESS
        winner = play.state.characters[(self.second if answered else self.first).who]
        totals = f"{self.first.total} against {self.second.total}."
        self.report(
            play, lambda eye: f"{totals} {eye.name(winner)} wins.", tone_for(play.state, winner.id, True)
        )
        play.record(self, FAIL if answered else SUCCESS, self.first.total, self.secret)
        return True
