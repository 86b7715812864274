"""A table's state under D6."""

import re
from collections.abc import Mapping

from holodice.engine.language.names import bare, plain
from holodice.engine.play import Play
from holodice.engine.state.characters import Character
from holodice.engine.state.game import State
from holodice.engine.state.seats import Viewer
from holodice.systems.d6.rules.aiming import Target
from holodice.systems.d6.rules.attacks import DEFENDING, AttackRoll
from holodice.systems.d6.rules.chases import ChaseRoll
from holodice.systems.d6.rules.checks import AidRoll, CheckRoll, ContestRoll
from holodice.systems.d6.rules.clock import span
from holodice.systems.d6.rules.flying import JumpRoll, RepairRoll, ShieldsRoll
from holodice.systems.d6.rules.force import DarkSideRoll
from holodice.systems.d6.rules.healing import BactaRoll, HealingRoll
from holodice.systems.d6.rules.options import D6Rules
from holodice.systems.d6.rules.power_rolls import PowerRoll
from holodice.systems.d6.rules.powers import Power, listed_powers
from holodice.systems.d6.rules.rolls import D6Roll
from holodice.systems.d6.rules.sheet import HUMAN_LIMITS, OTHER_LIMITS, Sheet
from holodice.systems.d6.rules.throws import Throw
from holodice.systems.d6.rules.vehicles import carrier, stock_crew
from holodice.systems.d6.rules.wounds import DeathRoll, KnockoutRoll, UnconsciousRoll
from holodice.systems.d6.rules.wrecking import CountdownRoll, SystemRoll

AnyRoll = (
    CheckRoll
    | AidRoll
    | ContestRoll
    | AttackRoll
    | PowerRoll
    | UnconsciousRoll
    | KnockoutRoll
    | DeathRoll
    | BactaRoll
    | HealingRoll
    | DarkSideRoll
    | SystemRoll
    | CountdownRoll
    | ShieldsRoll
    | RepairRoll
    | JumpRoll
    | ChaseRoll
)


class Game(State[Sheet, AnyRoll], kw_only=True):
    rules: D6Rules = D6Rules()
    clock: int = 0
    until: int | None = None  # Where the clock is going, while an open roll holds it up.
    adventures: int = 0
    species: dict[str, dict[str, list[int]]] = {}  # The GM's limits for whole species.
    powers: list[Power] = []  # The GM's own.

    def is_idle(self, character: Character) -> bool:
        return (
            character.is_vehicle
            and not stock_crew(self.characters[character.id])
            and all(rider.down for rider in self.crew(character))
        )

    def has_got_away(self, character: Character) -> bool:
        craft = self.characters[character.aboard or character.id].craft
        return bool(craft and craft.jumped)

    def is_shut_in(self, character: Character) -> bool:
        """A wreck shelters nobody."""
        craft = carrier(self, self.characters[character.id]).craft if character.aboard else None
        return craft is not None and not craft.open

    def all_powers(self) -> Mapping[str, Power]:
        return {**listed_powers(), **{p.name: p for p in self.powers}} if self.powers else listed_powers()

    def powers_of(self, sheet: Sheet) -> list[Power]:
        """A sheet from another table may name one that this table lacks."""
        return list(filter(None, map(self.all_powers().get, sheet.powers)))

    def time_left(self, sheet: Sheet, kind: str) -> str:
        """On one of the effects that the clock ends."""
        effect = sheet.effect(kind)
        return span(effect.until - self.clock if effect and effect.until else 0)

    def limit(self, sheet: Sheet, attribute: str) -> tuple[int, int]:
        """The sheet's own limits, or else its species' (D5)."""
        usual = HUMAN_LIMITS if re.search(r"\bhumans?\b", plain(sheet.species)) else OTHER_LIMITS
        low, high = (
            sheet.limits.get(attribute) or self.species.get(bare(sheet.species), {}).get(attribute) or usual
        )
        return low, high


D6Viewer = Viewer[Game]
D6Play = Play[Game]


def open_throws(viewer: D6Viewer, sheet: Sheet, id: int = 0) -> list[tuple[D6Roll, Throw]]:
    """A character's throws that have not closed, oldest first. Only the GM has those from off stage."""
    rolls = viewer.rolls_of(sheet, id)
    return [(r, t) for r in rolls for t in r.pending() if r.keeper(t) == sheet.id and (t.who or viewer.gm)]


def attacks(viewer: D6Viewer, id: int = 0) -> list[AttackRoll]:
    return [roll for roll in viewer.rolls(id) if isinstance(roll, AttackRoll)]


def hits_on(viewer: D6Viewer, sheet: Sheet, id: int = 0) -> list[tuple[AttackRoll, Target]]:
    """The hits that wait for this character's defense, or for that of the vehicle that they fly.

    Those whose aim is final come first.
    """
    hits = sorted(
        (hit for hit in attacks(viewer, id) if sheet.id in hit.party()),
        key=lambda hit: hit.stage is not DEFENDING,
    )
    return [(hit, t) for hit in hits for t in hit.undecided(viewer.state) if sheet.id in (t.who, t.pilot)]


def checks_of(viewer: D6Viewer, sheet: Sheet, id: int = 0) -> list[CheckRoll]:
    theirs = (roll for roll in viewer.state.rolls if isinstance(roll, CheckRoll) and roll.who == sheet.id)
    return [roll for roll in theirs if id in (0, roll.id) and viewer.follows(roll)]


def living_players(viewer: D6Viewer) -> list[Sheet]:
    return [c for c in viewer.cast() if c.is_player and not c.dead]
