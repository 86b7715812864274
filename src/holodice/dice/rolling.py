"""Free rolls, and their working."""

from holodice.dice.notation import Notation, Pool, parse
from holodice.dice.sources import Dice, fair_dice
from holodice.refusal import Refused

MAX_EXPLOSIONS = 100


class Roll:
    """A roll that has been made. `str` gives its working: `4d6kh3+2 might: [5, (1), 3, 6] + 2 = 16`."""

    __slots__ = ("_notation", "_throws", "total")

    def __init__(self, notation: Notation, throws: list[list[int]], total: int) -> None:
        self._notation = notation
        self._throws = throws  # The faces of each pool.
        self.total = total

    @property
    def expression(self) -> str:
        """The notation, tidied and without its label."""
        return self._notation.expression

    @property
    def label(self) -> str:
        return self._notation.label

    @property
    def modifier(self) -> int:
        """The sum of the plain numbers."""
        return self._notation.modifier

    @property
    def faces(self) -> list[int]:
        """Every face in the order rolled, dropped ones too."""
        return [face for faces in self._throws for face in faces]

    @property
    def dice(self) -> list[tuple[int, int, str]]:
        """Each die's sides, face and mark: the first that fits of "dropped", "subtracted", "exploded", ""."""
        dice = []
        for pool, faces in zip(self._notation.pools, self._throws, strict=True):
            marks = [
                "subtracted" if pool.sign < 0 else "exploded" if pool.explodes and face == pool.sides else ""
                for face in faces
            ]
            for place in _dropped(pool, faces):
                marks[place] = "dropped"
            dice += [(pool.sides, face, mark) for face, mark in zip(faces, marks, strict=True)]
        return dice

    def __str__(self) -> str:
        notation = self._notation
        shown = self._throws if notation.plain else map(_show, notation.pools, self._throws)
        working = notation.working % tuple(shown)
        if notation.label:
            return f"{notation.expression} {notation.label}: {working} = {self.total}"
        return f"{notation.expression}: {working} = {self.total}"

    def __repr__(self) -> str:
        return f"<Roll {self}>"


def roll(expression: str, dice: Dice | None = None) -> Roll:
    """Roll notation such as `4D+2 blaster shot`, with the operating system's randomness by default."""
    notation = parse(expression)
    if not notation.pools:
        raise Refused(f"{notation.expression} has no dice to roll; write a roll like d100 or 4D+2.")
    dice = dice or fair_dice
    throws = []
    total = notation.modifier
    for pool in notation.pools:
        sides = pool.sides
        faces = []
        for _ in range(pool.count):  # Faster than a comprehension, for a handful of dice.
            faces.append(dice(sides))
        throws.append(faces)
        if pool.explodes:
            _explode(faces, sides, dice)
        elif pool.keep < pool.count:
            faces = sorted(faces, reverse=pool.highest)[: pool.keep]
        total += pool.sign * sum(faces)
    return Roll(notation, throws, total)


def _explode(faces: list[int], sides: int, dice: Dice) -> None:
    """Roll again for each highest face, after the pool's other dice."""
    latest = faces
    for _ in range(MAX_EXPLOSIONS + 1):
        if sides not in latest:
            return
        latest = [dice(sides) for _ in range(latest.count(sides))]
        faces += latest
    raise Refused(f"A die exploded more than {MAX_EXPLOSIONS} times in a row; check the dice and roll again.")


def _dropped(pool: Pool, faces: list[int]) -> list[int]:
    """The places of the dice that do not count. Of equal faces, the later ones go."""
    if pool.keep == pool.count:
        return []
    return sorted(range(pool.count), key=faces.__getitem__, reverse=pool.highest)[pool.keep :]


def _show(pool: Pool, faces: list[int]) -> str:
    if pool.keep < pool.count:
        shown = list(map(str, faces))
        for place in _dropped(pool, faces):
            shown[place] = f"({shown[place]})"
    elif len(faces) > pool.count:
        shown = [f"{face}!" if face == pool.sides else str(face) for face in faces]
    else:
        return str(faces)
    return f"[{', '.join(shown)}]"
