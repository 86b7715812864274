"""A table's state under Stell's system, and what each character may do in it."""

from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import State
from holodice.systems.stell.rolls import StellRoll
from holodice.systems.stell.sheet import MINION, Sheet


class Game(State[Sheet, StellRoll], kw_only=True):
    volleyed: bool = False  # This round.
    pasted: list[str] = []  # Lines of game chat that have been dealt with.

    def mob(self) -> list[Sheet]:
        return [c for c in self.characters.values() if c.kind == MINION and c.hp > 0]

    def leads_mob(self, minion: Sheet) -> bool:
        """The first standing minion in sight leads or, with none in sight, the first hidden one."""
        mob = (c for c in self.characters.values() if c.kind == MINION and c.hp > 0)
        if minion.hidden:
            return next(mob) is minion and all(c.hidden for c in mob)
        return next(c for c in mob if not c.hidden) is minion

    def standing_players(self) -> list[Sheet]:
        return [c for c in self.characters.values() if c.is_player and c.hp > 0]

    def awaited(self, sheet: Sheet) -> list[StellRoll]:
        """The defenses and called checks that wait for this character: attacks first, then the oldest."""
        rolls = (roll for roll in self.rolls if (side := roll.undeclared()) and side.who == sheet.id)
        return sorted(rolls, key=lambda roll: roll.kind != "attack")

    def cannot_roll(self, sheet: Sheet) -> str:
        if sheet.kind == MINION:
            return "Minions never roll; use volley, or have a player defend."
        if sheet.down:
            remedy = (
                "they are back when the fight ends" if self.round and sheet.is_player else "heal them first"
            )
            return f"{sheet.name} is {sheet.health}; {remedy}."
        return ""

    def cannot_act(self, sheet: Sheet) -> str:
        if self.round in sheet.forfeits and not sheet.down:
            return f"{sheet.name} lost this round's action to strain; they can only defend until it is over."
        return self.cannot_roll(sheet)


StellEye = Eye[Game]
StellPlay = Play[Game]


def foes(eye: StellEye, sheet: Sheet) -> list[Sheet]:
    """The standing enemies in sight, the last one attacked first."""
    standing = (c for c in eye.enemies(sheet, sheet.target) if not c.down)
    return sorted(standing, key=lambda foe: foe.id != sheet.target)
