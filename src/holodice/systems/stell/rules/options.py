"""Every number of Stell's text, as a table option."""

from functools import cached_property, lru_cache
from itertools import pairwise, starmap
from typing import Annotated, Literal

from msgspec.structs import asdict

from holodice import dice
from holodice.engine.state.rules import Band, Chart, Conflict, Point, Rules, Setting
from holodice.systems.stell.rules import handout
from holodice.systems.stell.rules.outcomes import Bands, Outcome

MOST_SIDES = 1000
MOST_MOD = 1000
MOST_HP = 10_000
MOST_POINTS = 20

BANDS, EQUIPMENT, DUELS = "Minions and checks", "Healing and slicing", "Bosses and duels"
HEALTH, TRAITS, STRAIN, FATE, GM_TRAITS = "Hit points", "Traits", "Locks and strain", "Fate", "GM traits"


def _line(group: str, label: str, help: str) -> Setting:
    """One past the die is a line that only a bonus can reach."""
    return Setting(group, label, help, 1, MOST_SIDES + 1)


def _bonus(group: str, label: str, help: str) -> Setting:
    return Setting(group, label, help, 0, MOST_MOD)


def _penalty(group: str, label: str, help: str) -> Setting:
    return Setting(group, label, help, -MOST_MOD, 0)


class StellRules(Rules, frozen=True, kw_only=True):
    die: Annotated[int, Setting(BANDS, "The die", "How many sides it has.", 2, MOST_SIDES)] = 100
    crit_fail: Annotated[
        int, Setting(BANDS, "Crit fail up to", "The highest total that is a crit fail.", 0, MOST_SIDES)
    ] = 9
    success: Annotated[int, _line(BANDS, "Success from", "The lowest total that succeeds.")] = 41
    crit: Annotated[int, _line(BANDS, "Crit from", "The lowest total that is a crit success.")] = 91

    equipment_success: Annotated[
        int, _line(EQUIPMENT, "Equipment works from", "The lowest total that heals or slices.")
    ] = 50
    equipment_crit: Annotated[
        int, _line(EQUIPMENT, "Equipment crit from", "The lowest total that is a crit with equipment.")
    ] = 90
    healing: Annotated[
        int, Setting(EQUIPMENT, "Healing", "Hit points that a success restores.", 0, MOST_HP)
    ] = 1
    crit_healing: Annotated[
        int, Setting(EQUIPMENT, "Crit healing", "Hit points that a crit restores.", 0, MOST_HP)
    ] = 2

    crit_spread: Annotated[
        int,
        Setting(
            DUELS, "Crit spread", "The gap between two totals that makes a crit, either way.", 2, MOST_SIDES
        ),
    ] = 75

    damage: Annotated[int, Setting(HEALTH, "Damage", "Hit points that a hit costs.", 1, MOST_HP)] = 1
    crit_damage: Annotated[
        int,
        Setting(HEALTH, "Crit damage", "Hit points that a crit costs, without a consequence.", 1, MOST_HP),
    ] = 2
    player_hp: Annotated[
        int, Setting(HEALTH, "A player starts with", "Hit points for new players' characters.", 1, MOST_HP)
    ] = 10
    minion_hp: Annotated[
        int,
        Setting(
            HEALTH, "A minion has at most", "The most hit points that a minion can be given.", 1, MOST_HP
        ),
    ] = 2
    revive_hp: Annotated[
        int, Setting(HEALTH, "The fallen come round with", "Hit points when the fight ends.", 0, MOST_HP)
    ] = 1

    positive: Annotated[int, _bonus(TRAITS, "Positive trait", "What it adds to a roll.")] = 10
    negative: Annotated[int, _penalty(TRAITS, "Negative trait", "What it takes from a roll.")] = -10
    balanced: Annotated[
        int, _bonus(TRAITS, "Balanced trait", "What it adds to a roll, at a cost in strain.")
    ] = 20
    most_traits: Annotated[
        int, Setting(TRAITS, "Traits each", "The most that a character can have.", 0, 20)
    ] = 3
    most_of_a_kind: Annotated[
        int, Setting(TRAITS, "Traits of one kind", "The most that can be of the same kind.", 1, 20)
    ] = 2
    lock_turns: Annotated[
        int, Setting(STRAIN, "Turns locked", "How long a used trait must then wait.", 0, 20)
    ] = 1
    cooldown: Annotated[
        Literal["round", "roll"],
        Setting(STRAIN, "A turn is a", "In a fight, a used trait's lock counts rounds, or only rolls."),
    ] = "round"
    strain_hp: Annotated[
        int, Setting(STRAIN, "Strain in hit points", "What the hp strain costs.", 1, MOST_HP)
    ] = 1
    strain_turns: Annotated[
        int, Setting(STRAIN, "Strain in turns", "Actions that the turn strain costs.", 1, 20)
    ] = 1
    strain_penalty: Annotated[
        int, _penalty(STRAIN, "Strain as a penalty", "On the next attack or defense.")
    ] = -20

    fate_bonus: Annotated[int, _bonus(FATE, "A point adds", "What each fate point adds to a roll.")] = 10
    most_fate: Annotated[
        int, Setting(FATE, "Most points", "The most that a player can hold.", 0, MOST_POINTS)
    ] = 3
    negative_fate: Annotated[
        int, Setting(FATE, "Points for a negative trait", "What using one earns.", 0, MOST_POINTS)
    ] = 1

    gm_traits: Annotated[
        bool, Setting(GM_TRAITS, "Use the GM traits", "Streaks of failures or successes bring re-rolls.")
    ] = True
    incompetent_after: Annotated[
        int, Setting(GM_TRAITS, "Incompetent after", "Failures in a row that offer a re-roll.", 1, 100)
    ] = 4
    incompetent_bonus: Annotated[int, _bonus(GM_TRAITS, "Incompetent adds", "The bonus on that re-roll.")] = (
        20
    )
    fates_after: Annotated[
        int,
        Setting(
            GM_TRAITS, "The fates smile after", "Failures in a row that offer an automatic roll.", 1, 100
        ),
    ] = 6
    fates_roll: Annotated[
        int, Setting(GM_TRAITS, "The fates give", "The automatic roll.", 1, 2 * MOST_SIDES)
    ] = 110
    humility_after: Annotated[
        int,
        Setting(
            GM_TRAITS, "Humility after", "Successes in a row that let another player force a re-roll.", 1, 100
        ),
    ] = 5
    humility_penalty: Annotated[
        int, _penalty(GM_TRAITS, "Humility takes", "The penalty on that re-roll.")
    ] = -40
    humility_fate: Annotated[
        int, Setting(GM_TRAITS, "Points for humility", "Fate that the humbled player earns.", 0, MOST_POINTS)
    ] = 1

    @cached_property
    def minion_bands(self) -> Bands:
        outcomes = (Outcome.CRIT_FAIL, Outcome.FAIL, Outcome.SUCCESS, Outcome.CRIT_SUCCESS)
        return Bands(outcomes, (self.crit_fail + 1, self.success, self.crit))

    @cached_property
    def equipment_bands(self) -> Bands:
        outcomes = (Outcome.FAIL, Outcome.SUCCESS, Outcome.CRIT_SUCCESS)
        return Bands(outcomes, (self.equipment_success, self.equipment_crit))

    @cached_property
    def spread_bands(self) -> Bands:
        """They read the attacker's total minus the defender's."""
        outcomes = (Outcome.CRIT_DEFENSE, Outcome.DEFENDED, Outcome.HIT, Outcome.CRIT_HIT)
        return Bands(outcomes, (1 - self.crit_spread, 1, self.crit_spread))

    def conflicts(self) -> list[Conflict]:
        numbers = asdict(self)
        found = [
            Conflict((low, high), "{} must be under {}" if gap else "{} must be no more than {}")
            for low, high, gap in _IN_ORDER
            if numbers[low] + gap > numbers[high]
        ]
        found += [
            Conflict((line, "die"), "{} is out of reach of {}")
            for line, past in _ON_THE_DIE.items()
            if numbers[line] > self.die + past
        ]
        return found

    def charts(self) -> list[Chart]:
        total, gap = f"One d{self.die}", f"The attacker's d{self.die} minus the defender's"
        equipment = ("die", "equipment_success", "equipment_crit")
        return [
            Chart(BANDS, total, ("die", "crit_fail", "success", "crit"), _drawn(self.minion_bands, self.die)),
            Chart(EQUIPMENT, total, equipment, _drawn(self.equipment_bands, self.die)),
            Chart(DUELS, gap, ("die", "crit_spread"), _drawn(self.spread_bands, self.die, opposed=True)),
        ]

    def explained(self) -> dict[str, list[Point]]:
        return {
            BANDS: handout.rolling(self),
            EQUIPMENT: handout.equipment(self),
            DUELS: handout.duels(self),
            HEALTH: handout.health(self),
            TRAITS: handout.traits(self),
            STRAIN: handout.strain(self),
            FATE: handout.fate(self),
            GM_TRAITS: handout.gm_traits(self),
            **super().explained(),
        }


@lru_cache(maxsize=256)
def _drawn(bands: Bands, sides: int, opposed: bool = False) -> tuple[Band, ...]:
    die = dice.odds(f"d{sides}")
    chances, falls = (bands.odds(die - die), sides**2) if opposed else (bands.odds(die), sides)
    starts = bands.lines
    spans = [f"{starts[0] - 1} or less", *starmap(_span, pairwise(starts)), f"{starts[-1]} or more"]
    return tuple(
        Band(str(outcome), span, int(chance * falls))
        for (outcome, chance), span in zip(chances.items(), spans, strict=True)
    )


def _span(start: int, following: int) -> str:
    return {0: "never", 1: str(start)}.get(following - start, f"{start} to {following - 1}")


# Each pair, with the least gap between them.
_IN_ORDER = (
    ("crit_fail", "success", 1),
    ("success", "crit", 1),
    ("equipment_success", "equipment_crit", 1),
    ("damage", "crit_damage", 0),
    ("healing", "crit_healing", 0),
    ("incompetent_after", "fates_after", 1),
)
_ON_THE_DIE = {"success": 0, "crit": 1, "equipment_success": 0, "equipment_crit": 1, "crit_spread": 0}
