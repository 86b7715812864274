"""A table's state under D6."""

from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import State
from holodice.systems.d6.checks import Struggle, Treatment, Trial
from holodice.systems.d6.combat import DAMAGE, Hit, Target
from holodice.systems.d6.healing import Recovery, Soak
from holodice.systems.d6.sheet import DEAD, Sheet
from holodice.systems.d6.throws import D6Roll, Throw
from holodice.systems.d6.wounds import Death, Unconscious

AnyRoll = Trial | Treatment | Struggle | Hit | Unconscious | Death | Soak | Recovery


class Game(State[Sheet, AnyRoll], kw_only=True):
    clock: int = 0
    until: int | None = None  # Where the clock is going, while an open roll holds it up.
    adventures: int = 0

    def pending(self, sheet: Sheet, thrown: bool) -> list[tuple[D6Roll, Throw]]:
        """A character's open throws, oldest first: those on the table, or those that wait for real dice."""
        return [(r, t) for r in self.rolls for t in r.pending() if t.who == sheet.id and t.thrown == thrown]

    def hits_on(self, sheet: Sheet) -> list[tuple[Hit, Target]]:
        hits = (roll for roll in self.rolls if isinstance(roll, Hit))
        return [(hit, target) for hit in hits for target in hit.undecided() if target.who == sheet.id]

    def open_blast(self) -> Hit | None:
        """The latest blast that can still catch somebody."""
        hits = (roll for roll in reversed(self.rolls) if isinstance(roll, Hit))
        return next((hit for hit in hits if hit.blast and hit.stage < DAMAGE), None)

    def calls_on(self, sheet: Sheet) -> list[Trial]:
        return [r for r in self.rolls if isinstance(r, Trial) and r.who == sheet.id and not r.throw]


D6Eye = Eye[Game]
D6Play = Play[Game]


def living_players(eye: D6Eye) -> list[Sheet]:
    return [c for c in eye.cast() if c.is_player and c.wound != DEAD]


def foes(eye: D6Eye, sheet: Sheet) -> list[Sheet]:
    """The living enemies in sight: the standing first, and of those the last one attacked."""
    living = (c for c in eye.enemies(sheet, sheet.target) if c.wound != DEAD)
    return sorted(living, key=lambda foe: (foe.down, foe.id != sheet.target))
