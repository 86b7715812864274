"""What a vehicle has beyond a sheet: its numbers, and the hits that take from them (V1, V5 to V7)."""

from enum import StrEnum
from operator import attrgetter

from msgspec import Struct

from holodice.systems.d6.rules.codes import DIE

SCALES = {"character": 0, "speeder": 2 * DIE, "walker": 4 * DIE, "starfighter": 6 * DIE, "capital": 12 * DIE}
SCALE_NAMES = {pips: name for name, pips in SCALES.items()}
STARSHIPS = ("starfighter", "capital")
PILOT, GUNNER, OPERATOR, PASSENGER = STATIONS = ("pilot", "gunner", "operator", "passenger")

# The kinds of effect. A vehicle can be ionized several times over.
IONIZED, CONTROLS_DEAD = "ionized", "controls dead"

# Each piloting skill, with the repair skill for what it flies (V9).
PILOTING = {
    "Repulsorlift operation": "Repulsorlift repair",
    "Swoop operation": "Repulsorlift repair",
    "Ground vehicle operation": "Ground vehicle repair",
    "Hover vehicle operation": "Hover vehicle repair",
    "Walker operation": "Walker repair",
    "Starfighter piloting": "Starfighter repair",
    "Space transports": "Space transports repair",
    "Capital ship piloting": "Capital starship repair",
}
_USUAL_PILOTING = {
    "walker": "Walker operation",
    "starfighter": "Starfighter piloting",
    "capital": "Capital ship piloting",
}
_USUAL_GUNNERY = {"starfighter": "Starship gunnery", "capital": "Capital ship gunnery"}


class DamageLevel(StrEnum):
    """From best to worst. The names are what is saved."""

    SOUND = "sound"
    LIGHT = "lightly damaged"
    HEAVY = "heavily damaged"
    SEVERE = "severely damaged"
    DESTROYED = "destroyed"


DAMAGE_LEVELS = tuple(DamageLevel)
SOUND, LIGHT, HEAVY, SEVERE, DESTROYED = DAMAGE_LEVELS


class Loss(StrEnum):
    """What a hit can take."""

    NOTHING = "nothing"  # As when the GM sets the damage.
    UNROLLED = "unrolled"  # Its die is still in the hand.
    MANEUVER = "maneuver"
    WEAPONS = "weapons"
    JUMPS = "jumps"
    SHIELDS = "shields"
    SPEED = "speed"
    DRIVES = "drives"
    HYPERDRIVE = "hyperdrive"
    BLOWS_UP = "blows up"
    BREAKS_UP = "breaks up"
    EVERYTHING = "everything"


DOOMS = (Loss.BLOWS_UP, Loss.BREAKS_UP)
_LOSS = attrgetter("loss")


class Hit(Struct, omit_defaults=True):
    """One that a repair can take back."""

    level: DamageLevel  # The vehicle's damage after this hit.
    loss: Loss = Loss.NOTHING
    amount: int = 0  # In pips, points of difficulty, quarters of the speed, or rounds left.
    weapons: list[str] = []


class Jolt(Struct):
    """Damage that the GM is offered, for those who were aboard at a hit."""

    damage: int
    crew: list[int]


class Craft(Struct, kw_only=True):
    """Its codes are as built. The sheet's attributes hold the stock crew, and its gear the weapons."""

    scale: str = "speeder"
    hull: int = 2 * DIE
    maneuver: int = 0
    shields: int = 0
    speed: int | None = None  # One that was never given still has a speed to lose.
    skill: str = ""  # Otherwise the usual one for its scale.
    open: bool = False
    hyperdrive: bool | None = None  # Otherwise every starship has one.
    hits: list[Hit] = []
    jolts: list[Jolt] = []

    raised: bool | None = None  # Otherwise only a stock crew's are. These three last for the fight.
    blown: int = 0  # Pips of the shields.
    jumped: bool = False

    @property
    def damage(self) -> DamageLevel:
        return self.hits[-1].level if self.hits else SOUND

    @property
    def piloting(self) -> str:
        return self.skill or _USUAL_PILOTING.get(self.scale, "Repulsorlift operation")

    @property
    def shield_skill(self) -> str:
        return "Capital ship shields" if self.scale == "capital" else "Starship shields"

    @property
    def repair_skill(self) -> str:
        return PILOTING.get(self.piloting, "Technical")

    @property
    def has_hyperdrive(self) -> bool:
        return self.scale in STARSHIPS if self.hyperdrive is None else self.hyperdrive

    def lost(self, loss: Loss) -> int:
        return sum([hit.amount for hit in self.hits if hit.loss is loss]) if self.hits else 0

    def has_lost(self, loss: Loss) -> bool:
        return loss in map(_LOSS, self.hits)

    def is_out(self, weapon: str) -> bool:
        return weapon in self.weapons_out()

    def weapons_out(self) -> list[str]:
        return [name for hit in self.hits for name in hit.weapons] if self.hits else []

    @property
    def maneuver_left(self) -> int:
        """Before any ionizing."""
        return max(self.maneuver - self.lost(Loss.MANEUVER), 0)

    @property
    def shields_left(self) -> int:
        return max(self.shields - self.lost(Loss.SHIELDS) - self.blown, 0)

    @property
    def share_of_speed(self) -> float:
        return 0 if self.has_lost(Loss.DRIVES) else max(4 - self.lost(Loss.SPEED), 0) / 4

    @property
    def speed_left(self) -> float:
        return (self.speed or 0) * self.share_of_speed

    @property
    def doom(self) -> Hit | None:
        """The hit that is counting down to its end."""
        for hit in self.hits:
            if hit.loss in DOOMS and self.damage is not DESTROYED:
                return hit
        return None

    def calm_down(self) -> None:
        """The fight is over."""
        self.raised, self.blown, self.jumped = None, 0, False


def usual_gunnery(scale: str) -> str:
    return _USUAL_GUNNERY.get(scale, "Vehicle blasters")


def level_after(damage: DamageLevel, hit: DamageLevel) -> DamageLevel:
    """Light damage can repeat. Anything on heavy is at least severe, and anything on severe destroys."""
    at = DAMAGE_LEVELS.index(damage) + (damage in (HEAVY, SEVERE))
    return DAMAGE_LEVELS[max(at, DAMAGE_LEVELS.index(hit))]
