"""How a roll is told."""

from typing import TYPE_CHECKING

from holodice.engine.story import Die, Line, Mod, Tone, Working
from holodice.engine.words import counted
from holodice.systems.stell import outcomes, streaks
from holodice.systems.stell.sheet import MOST_FATE, Sheet

if TYPE_CHECKING:
    from holodice.systems.stell.game import StellEye
    from holodice.systems.stell.rolls import Side, StellRoll

_DOINGS = {
    "attack": "attacks",
    "defend": "defends against the mob",
    "check": "makes a check",
    "slice": "slices",
    "heal": "treats",
}
_NOUNS = {"attack": "attack", "defend": "defense", "check": "check", "slice": "slicing", "heal": "healing"}


def title(eye: "StellEye", roll: "StellRoll") -> str:
    actor, *target = (eye.name(eye.state.characters[who]) for who in roll.party())
    return " ".join([actor, _DOINGS[roll.kind], *target])


def verdict(roll: "StellRoll") -> str:
    against = f" against {roll.defender.total}" if roll.defender else ""
    return f"{roll.actor.total}{against}, {roll.outcome()}"


def tone(eye: "StellEye", roll: "StellRoll") -> Tone:
    """From the players' side."""
    outcome = roll.outcome()
    good = (outcome in outcomes.WINS) == eye.state.characters[roll.actor.who].is_player
    if outcome in outcomes.CRITS:
        return "crit" if good else "fumble"
    return "good" if good else "bad"


def workings(eye: "StellEye", roll: "StellRoll") -> list[Working]:
    return [_working(eye, roll, side) for side in roll.sides() if side.declared]


def _working(eye: "StellEye", roll: "StellRoll", side: "Side") -> Working:
    sheet = eye.state.characters[side.who]
    working = Working(eye.name(sheet), _NOUNS[roll.kind] if side is roll.actor else "defense")
    shown = not roll.undeclared()  # Neither die is seen until both sides have declared (S5).
    if shown:
        working.total = side.total
        if not roll.defender:
            working.target = f"needs {roll.bands.needed}"
        elif side is roll.defender:
            working.target = f"spread {abs(roll.actor.total - side.total)}"
    if eye.knows(sheet):
        working.mods = [Mod(modifier.label, f"{modifier.value:+}") for modifier in side.modifiers]
        if shown and side.replaced:
            working.dice.append(Die(outcomes.SIDES, side.replaced, "dropped"))
        if side.gm_trait == streaks.FATES:
            working.mods.insert(0, Mod("the fates smile", str(side.die)))
        elif shown:
            working.dice.append(Die(outcomes.SIDES, side.die, "typed" if side.typed else ""))
    return working


def settled(eye: "StellEye", roll: "StellRoll", who: int, change: int) -> Line | None:
    if not eye.follows(roll):
        return None
    parts = [f"{title(eye, roll)}: {verdict(roll)}."]
    if who and eye.sees(sheet := eye.state.characters[who]):
        parts.append(_hit_points(eye, sheet, change))
    if roll.consequence:
        parts.append(f"{roll.consequence}." if roll.consequence[-1].isalnum() else roll.consequence)
    if roll.defender:
        winner = eye.state.characters[roll.actor.who if roll.outcome() in outcomes.WINS else roll.target]
        parts.append(f"{winner.name if winner.is_player else 'The GM'} posts first.")
    return Line(" ".join(parts), tone(eye, roll), workings(eye, roll))


def _hit_points(eye: "StellEye", sheet: Sheet, change: int) -> str:
    if not eye.knows(sheet):
        if change < 0:
            return f"{sheet.name} takes {-change} damage and is {sheet.health}."
        return f"{sheet.name} is {sheet.health}."
    text = f"{sheet.name} takes {-change} damage" if change < 0 else f"{sheet.name} regains {change} hp"
    return f"{text} and is {sheet.health}." if sheet.down else f"{text} ({sheet.hp}/{sheet.max_hp})."


def lapsed(eye: "StellEye", roll: "StellRoll") -> Line | None:
    fallen = eye.state.characters[roll.party()[-1]]
    return Line(f"{fallen.name} is down, and no longer owes a roll.", "quiet") if eye.sees(fallen) else None


def earned(sheet: Sheet, points: int) -> Line:
    if not points:
        return Line(f"{sheet.name} already holds {MOST_FATE} fate points, the most allowed.", "quiet")
    return Line(f"{sheet.name} earns {counted(points, 'fate point')} ({sheet.fate} in hand).")
