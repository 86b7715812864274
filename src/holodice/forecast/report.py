"""What a forecast found."""

from math import sqrt

from msgspec import Struct

from holodice.engine.words import listed, percent
from holodice.forecast.fights import MOST_ROUNDS

Z = 1.959964  # 95% of a normal distribution lies within this many deviations.


class Risk(Struct):
    name: str
    player: bool
    falls: float  # Is out of the fight at some point.
    dies: float  # Is dead when it ends.
    dying: float = 0.0  # Is left dying when it ends.


class Forecast(Struct):
    fights: int  # Played so far.
    planned: int
    win_rate: float
    interval: tuple[float, float]  # 95%
    rounds: dict[int, float]  # The share of fights by length, counting the round under way.
    mean_rounds: float
    unfinished: float
    characters: list[Risk]
    tactics: str
    tactics_note: str
    seed: int
    cancelled: bool = False

    def headline(self) -> str:
        if not self.fights:
            return "The forecast was stopped before any fight was played."
        low, high = self.interval
        played = f"{self.fights:,}" + f" of {self.planned:,}" * (self.fights < self.planned)
        text = (
            f"The players win {percent(self.win_rate)} of {played} fight{'s' * (self.planned > 1)}"
            f" (likely {percent(low)} to {percent(high)})."
            f" A fight lasts {self.mean_rounds:.1f} rounds on average."
        )
        if self.unfinished:
            text += f" {percent(self.unfinished)} are unfinished after {MOST_ROUNDS} rounds."
        return text

    def __str__(self) -> str:
        lines = [self.headline()]
        for risk in self.characters if self.fights else ():
            if risk.player:
                fates = {"falls": risk.falls, "dies": risk.dies, "is left dying": risk.dying}
                told = [f"{fate} in {percent(chance)}" for fate, chance in fates.items() if chance]
                lines.append(f"{risk.name} {listed(told) or 'never falls'}.")
        return "\n".join([*lines, f"Tactics ({self.tactics}): {self.tactics_note}"])


def wilson(wins: int, fights: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest near 0% and 100%."""
    if not fights:
        return 0.0, 1.0
    middle = (wins + Z**2 / 2) / (fights + Z**2)
    reach = Z * sqrt(wins * (fights - wins) / fights + Z**2 / 4) / (fights + Z**2)
    return middle - reach if wins else 0.0, middle + reach if wins < fights else 1.0
