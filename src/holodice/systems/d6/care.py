"""The commands that treat wounds and move the clock."""

from fractions import Fraction
from typing import Annotated

from holodice.engine.commands import Arg, Command
from holodice.engine.talk import Said, speak
from holodice.engine.words import counted, listed, percent
from holodice.refusal import Refused, refuse
from holodice.systems.d6 import healing, odds, pools, wounds
from holodice.systems.d6.arguments import Actions, Actor, Modifier, Owner, Rolled, as_difficulty
from holodice.systems.d6.catalog import MEDPAC
from holodice.systems.d6.checks import FIRST_AID, STABILIZE, Treatment, aid_difficulty
from holodice.systems.d6.clock import DAY, UNITS, span
from holodice.systems.d6.game import D6Eye, D6Play
from holodice.systems.d6.sheet import DEAD, HEALTHY, WOUNDS, Sheet

LONGEST_WAIT = 3650 * DAY

Patient = Annotated[Sheet, Arg("Who is treated.")]


def past_care(sheet: Sheet, stun_counts: bool = False) -> str:
    if HEALTHY < sheet.wound < DEAD or (stun_counts and sheet.stun and sheet.wound == HEALTHY):
        return ""
    return f"{sheet.name} is {WOUNDS[sheet.wound]}, so there is nothing to heal; choose someone who is hurt."


def second_try(eye: D6Eye, patient: Sheet, medpac: bool) -> str:
    if eye.gm or medpac or not patient.tended:
        return ""
    return f"{patient.name} has had first aid without a medpac; find one, or ask the GM for a second try."


def runs_bacta(sheet: Sheet) -> bool:
    return sheet.skills.get("Medicine", 0) > 0 and not sheet.down


def treat(play: D6Play, medic: Sheet, patient: Sheet, stabilizing: bool, medpac: bool = True) -> Treatment:
    """The medpac is spent even on failure."""
    pack = medic.carried(MEDPAC) if medpac and not stabilizing else None
    if stabilizing:
        if not patient.dying:
            raise Refused(f"{patient.name} is not dying, so needs no stabilizing; use aid for a wound.")
        needed = STABILIZE
    else:
        refuse(past_care(patient, stun_counts=True) or second_try(play, patient, bool(pack)))
        needed = aid_difficulty(patient, medpac=bool(pack))
        if not pack:
            patient.tended = True
    if pack:
        medic.part_with(pack)
    return Treatment(
        who=medic.id,
        skill=FIRST_AID,
        difficulty=needed,
        patient=patient.id,
        stabilizing=stabilizing,
        medpac=bool(pack),
        wound=patient.wound,
    )


class Treating(Command, kw_only=True):
    topic = "Healing"
    shows = "odds"

    name: Actor
    target: Patient
    difficulty: Annotated[int | None, as_difficulty("In place of the usual one.")] = None
    actions: Actions = 0
    mod: Modifier = 0
    rolled: Rolled = None
    say: Said = ""

    def attempt(self, play: D6Play, stabilizing: bool, medpac: bool = False) -> None:
        refuse(pools.unable(self.name))
        play.move_on(self.name)
        roll = treat(play, self.name, self.target, stabilizing, medpac)
        roll.throw = pools.act(play, self.name, FIRST_AID, self.mod, self.actions).take(self.rolled)
        if self.difficulty is not None:
            roll.difficulty = self.difficulty
        speak(play, self.name, self.say)
        play.state.rolls.append(roll)


class Aid(Treating, kw_only=True):
    """First aid heals one level, or lifts a stun. It spends a medpac if there is one, and is +5 without."""

    medpac: Annotated[bool, Arg("Use one, if carried.")] = True

    def run(self, play: D6Play) -> None:
        self.attempt(play, stabilizing=False, medpac=self.medpac)


class Stabilize(Treating, kw_only=True):
    """Stop a dying character's death rolls: First aid against 15, with no medpac."""

    def run(self, play: D6Play) -> None:
        self.attempt(play, stabilizing=True)


class Bacta(Command):
    """Put someone in a bacta tank. After a rolled time they are fully healed."""

    topic = "Healing"

    name: Patient
    by: Annotated[Sheet | None, Arg("The operator, who needs a pip in Medicine.")] = None
    staff: Annotated[bool, Arg("The GM supplies the operator.", gm=True)] = False
    rolled: Rolled = None

    def run(self, play: D6Play) -> None:
        sheet, by = self.name, self.by
        if not play.controls(by or sheet):
            raise Refused("Only the operator's player or the GM can run the tank; ask one of them.")
        if play.state.round and not play.gm:
            raise Refused("A tank in mid-fight needs the GM; use stabilize or aid, or ask them.")
        refuse(past_care(sheet))
        if sheet.care == "bacta":
            raise Refused(f"{sheet.name} is already in a tank; let the time pass with wait.")
        if not self.staff and (not by or by is sheet):
            raise Refused("A tank needs someone else to run it; add by=NAME, or the GM can add staff=yes.")
        if by and not self.staff and not runs_bacta(by):
            raise Refused(pools.unable(by) or f"{by.name} has no pip in Medicine; find an operator who has.")
        roll = healing.soak(sheet)
        roll.throw.take(self.rolled)
        sheet.care, sheet.dying, sheet.due = "bacta", 0, play.state.clock
        play.state.rolls.append(roll)


class Rest(Command):
    """Begin natural healing: a Strength roll after 3, 14 or 30 days, by the wound."""

    topic = "Healing"

    name: Owner
    active: Annotated[bool, Arg("Keep working or adventuring, for -1D on the roll.")] = False

    def odds(self, play: D6Play) -> dict[str, Fraction]:
        self.run(play)
        return odds.odds(play, healing.recovery(play, self.name, self.active or self.name.strained))

    def run(self, play: D6Play) -> None:
        sheet = self.name
        refuse(past_care(sheet))
        if sheet.care != "rest":
            sheet.care = "rest"
            wounds.begin_period(play, sheet)
        sheet.active = self.active
        how = "stays active while healing" if self.active else "rests"
        play.say(f"{sheet.name} {how}. The roll is due in {span(sheet.due - play.state.clock)}.", sheet)


def cannot_wait(eye: D6Eye) -> str:
    if dying := [c.name for c in eye.state.characters.values() if c.dying and c.is_player]:
        return f"Time cannot be skipped with {listed(dying)} dying; stabilize them, or go on with round."
    return ""


class Wait(Command):
    """Move the clock. Every roll that falls due is made, in order."""

    gm = True
    topic = "Healing"

    amount: Annotated[int, Arg("How many.", low=1, high=LONGEST_WAIT)]
    unit: Annotated[str, Arg("Minutes, hours, days or weeks.", tuple(UNITS))]

    def run(self, play: D6Play) -> None:
        state, minutes = play.state, self.amount * UNITS[self.unit]
        if minutes > LONGEST_WAIT:
            raise Refused(f"One wait is {LONGEST_WAIT // DAY} days at most; take it in steps.")
        refuse(cannot_wait(play))
        play.clear_rolls()
        refuse(cannot_wait(play))  # An open hit may just have left somebody dying.
        play.say(f"Time passes: {span(minutes)}", tone="heading")
        healing.let_the_dying_go(play)
        for sheet in state.characters.values():
            sheet.stun = 0
        state.until = state.clock + minutes


class Survive(Command):
    """Ask how likely a dying character is to last some more rounds."""

    topic = "Healing"

    name: Annotated[Sheet, Arg("Who is dying.")]
    rounds: Annotated[int, Arg("How many more death rolls.", positional=True, low=1, high=100)] = 1

    def odds(self, play: D6Play) -> dict[str, Fraction]:
        if not self.name.dying:
            raise Refused(f"{self.name.name} is not dying, so makes no death rolls; choose someone who is.")
        chance = odds.survival(self.name, self.rounds)
        return {wounds.DIES: 1 - chance, wounds.SURVIVES: chance}

    def run(self, play: D6Play) -> None:
        chance, rounds = percent(self.odds(play)[wounds.SURVIVES]), counted(self.rounds, "more round")
        play.say(f"{self.name.name}'s chance of lasting {rounds} is {chance}.", self.name, tone="quiet")
