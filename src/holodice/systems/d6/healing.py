"""Healing that takes time: bacta, rest, and the clock that brings them due (D20, D22, D23)."""

from typing import TYPE_CHECKING

from holodice.systems.d6 import pools, wounds
from holodice.systems.d6.clock import DAY, HOUR, moment, span
from holodice.systems.d6.codes import DIE
from holodice.systems.d6.sheet import DEAD, HEALTHY, INCAPACITATED, MORTAL, WOUNDED, WOUNDS, Sheet
from holodice.systems.d6.throws import Modifier, Throw, tone_for
from holodice.systems.d6.wounds import Lone

if TYPE_CHECKING:
    from holodice.systems.d6.game import D6Eye, D6Play

# The least Strength total that keeps each wound from worsening, and the least that improves it.
CHARTS = {WOUNDED: (5, 7), INCAPACITATED: (7, 9), MORTAL: (7, 9)}
BACTA = {WOUNDED: (1, HOUR), INCAPACITATED: (4, HOUR), MORTAL: (1, DAY)}


class Soak(Lone, kw_only=True):
    """How long a bacta tank will take."""

    unit: int

    def title(self, eye: "D6Eye") -> str:
        return f"{self.name(eye)} goes into a bacta tank"

    def outcome(self, throw: Throw, total: int) -> str:
        return span(total * self.unit)

    def applies(self, sheet: Sheet) -> bool:
        return sheet.care == "bacta"

    def settle(self, play: "D6Play", sheet: Sheet) -> None:
        sheet.due = play.state.clock + self.throw.total * self.unit
        self.report(play, f"full health in {self.outcome(self.throw, self.throw.total)}.")


def soak(sheet: Sheet) -> Soak:
    dice, unit = BACTA[sheet.wound]
    return Soak(throw=Throw(sheet.id, "days" if unit == DAY else "hours", dice * DIE), unit=unit)


class Recovery(Lone, kw_only=True):
    """The Strength roll at the end of a period of rest."""

    wound: int

    def title(self, eye: "D6Eye") -> str:
        return f"{self.name(eye)} rolls to heal"

    def wound_after(self, total: int) -> int:
        holds, improves = CHARTS[self.wound]
        if total < holds:
            return self.wound + 1
        return self.wound - 1 if total >= improves else self.wound

    def outcome(self, throw: Throw, total: int) -> str:
        return WOUNDS[self.wound_after(total)]

    def against(self, throw: Throw) -> str:
        return "needs {} to hold, {} to improve".format(*CHARTS[self.wound])

    def applies(self, sheet: Sheet) -> bool:
        return sheet.wound == self.wound and sheet.care == "rest"

    def settle(self, play: "D6Play", sheet: Sheet) -> None:
        after = self.wound_after(self.throw.total)
        if after == self.wound:
            self.report(play, f"still {WOUNDS[after]}.")
            wounds.begin_period(play, sheet)
            return
        way = "worsens" if after > self.wound else "improves"
        change = "dies" if after == DEAD else f"{way} to {WOUNDS[after]}"
        self.report(play, f"{sheet.name} {change}.", tone_for(play.state, sheet.id, after < self.wound))
        sheet.tended = False
        wounds.become(play, sheet, after, stable=True)


def recovery(eye: "D6Eye", sheet: Sheet, active: bool) -> Recovery:
    throw = Throw(sheet.id, "Strength", sheet.attributes["Strength"], points=True, wild=pools.wild(eye))
    if active:
        throw.pips -= DIE
        throw.modifiers.append(Modifier("active", -DIE))
    return Recovery(throw=throw, wound=sheet.wound)


def let_the_dying_go(play: "D6Play") -> None:
    """Before time is skipped, dying NPCs play out their rolls."""
    while dying := [sheet for sheet in play.state.characters.values() if sheet.dying]:
        for sheet in dying:
            roll = wounds.next_death_roll(sheet)
            roll.throw.roll(play.dice)
            roll.advance(play)


def run_clock(play: "D6Play") -> bool:
    """Go on to the next thing that falls due. The clock stands still while a roll is open."""
    state = play.state
    if state.until is None or state.rolls:
        return False
    sheets = state.characters.values()
    if any(sheet.dying for sheet in sheets):
        state.until = None
        play.say(f"The clock stops at {moment(state.clock)}.", tone="quiet")
        return False
    wakings = [(c.wakes, False, c.id) for c in sheets if c.wakes]
    treatments = [(c.due, True, c.id) for c in sheets if c.care]
    soonest = min(wakings + treatments, default=None)
    if soonest and soonest[0] <= state.until:
        when, is_care, who = soonest
        _move_clock(play, when)
        _fall_due(play, state.characters[who], is_care)
    else:
        _move_clock(play, state.until)
        state.until = None
        play.say(f"It is now {moment(state.clock)}.", tone="quiet")
    return True


def _move_clock(play: "D6Play", to: int) -> None:
    if to <= play.state.clock:
        return
    play.state.clock = to
    for sheet in play.state.characters.values():
        if sheet.active and sheet.care == "rest":
            sheet.strained = True


def _fall_due(play: "D6Play", sheet: Sheet, is_care: bool) -> None:
    when = moment(play.state.clock)
    if not is_care:
        sheet.wakes = 0
        play.say(f"{when}: {sheet.name} comes round, but still cannot act.", sheet)
    elif sheet.care == "bacta":
        wounds.become(play, sheet, HEALTHY)
        play.say(f"{when}: {sheet.name} leaves the tank, fully healed.", sheet, tone="good")
    else:
        play.say(f"{when}: {sheet.name}'s rest has run its course.", sheet, tone="quiet")
        recovery(play, sheet, sheet.strained).begin(play)
