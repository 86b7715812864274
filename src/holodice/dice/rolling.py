"""Free rolls, and their working."""

from holodice.dice.arithmetic import Terms, pools_of
from holodice.dice.notation import Notation, parse
from holodice.dice.pools import Pool
from holodice.dice.sources import Dice, fair_dice
from holodice.dice.throws import Marked, Throw, apply_operators
from holodice.refusal import Refused


class Roll:
    """A roll that has been made. `str` gives its working: `4d6kh3+2 might: [5, (1), 3, 6] + 2 = 16`."""

    __slots__ = ("_notation", "_throws", "total")

    # `roll` sets these itself, because a call to `__init__` would be a tenth of its time.
    _notation: Notation
    _throws: list[Throw]
    total: int

    @property
    def expression(self) -> str:
        """The notation, tidied and without its label."""
        return self._notation.expression

    @property
    def label(self) -> str:
        return self._notation.label

    @property
    def modifier(self) -> int:
        """What the plain numbers add."""
        return self._notation.modifier

    @property
    def rolls(self) -> list["Roll"]:
        """Each roll of a repeated one, or else this one alone."""
        return [self]

    @property
    def faces(self) -> list[int]:
        """Every face in the order rolled, dropped ones too."""
        return [face for _, face, _ in self.dice]

    @property
    def dice(self) -> list[tuple[int, int, str]]:
        """Each die's sides, face and mark: the first that fits of "dropped", "subtracted", "exploded", ""."""
        dice = []
        for (sign, pool), throw in zip(pools_of(self._notation.terms), self._throws, strict=True):
            for die in throw:
                face, mark = (die.face, die.mark) if isinstance(die, Marked) else (die, "")
                dice.append((pool.sides, face, "subtracted" if sign < 0 and mark != "dropped" else mark))
        return dice

    @property
    def arithmetic(self) -> str:
        """The sum with each pool's value, such as `(7 + 3) * 2`, if adding up the faces would not give it."""
        notation = self._notation
        limited = any(pool.limits for _, pool in pools_of(notation.terms))
        if notation.once or not (limited or "*" in notation.working or "/" in notation.working):
            return ""
        return notation.working % tuple(map(sum, self._throws))

    def __str__(self) -> str:
        notation = self._notation
        working = notation.working % tuple(self._throws)
        if notation.label:
            return f"{notation.expression} {notation.label}: {working} = {self.total}"
        return f"{notation.expression}: {working} = {self.total}"

    def __repr__(self) -> str:
        return f"<Roll {self}>"


class Repeated(Roll):
    """The same roll made several times. Its total is their sum."""

    __slots__ = ("_rolls",)

    def __init__(self, notation: Notation, once: Notation, dice: Dice) -> None:
        self._notation = notation
        self._rolls = [Roll() for _ in range(notation.times)]
        for each in self._rolls:
            each._notation, each._throws = once, []
            each.total = _total(once.terms, once.modifier, dice, each._throws)
        self._throws = [throw for each in self._rolls for throw in each._throws]
        self.total = sum(each.total for each in self._rolls)

    @property
    def rolls(self) -> list[Roll]:
        return list(self._rolls)

    def __str__(self) -> str:
        title = f"{self.expression} {self.label}".rstrip()
        lines = [f"  {each._notation.working % tuple(each._throws)} = {each.total}" for each in self._rolls]
        return "\n".join([f"{title}: {self.total} in all", *lines])


def roll(expression: str, dice: Dice | None = None) -> Roll:
    """Roll notation such as `4D+2 blaster shot`, with the operating system's randomness by default."""
    notation = parse(expression)
    if not notation.terms:
        raise Refused(f"{notation.expression} has no dice to roll; write a roll like d100 or 4D+2.")
    if notation.once:
        return Repeated(notation, notation.once, dice or fair_dice)
    rolled = Roll()
    rolled._notation = notation
    rolled._throws = []
    rolled.total = _total(notation.terms, notation.modifier, dice or fair_dice, rolled._throws)
    return rolled


def _total(terms: Terms, total: int, dice: Dice, throws: list[Throw]) -> int:
    """Roll the terms from left to right, adding each pool's throw to `throws`."""
    for factor, term in terms:
        if not isinstance(term, Pool):
            (lefts, left), (rights, right) = term.left, term.right
            left = _total(lefts, left, dice, throws)
            total += factor * term.apply(left, _total(rights, right, dice, throws) if rights else right)
            continue
        sides, more = term.sides, term.count - 1
        value = dice(sides)
        throw = [value]
        while more:  # Faster than a comprehension and a sum, for a handful of dice.
            more -= 1
            throw.append(face := dice(sides))
            value += face
        # Operators that only roll dice again have nothing to do unless one of their faces came up.
        if not term.plain and (term.keep or term.limits or not term.again.isdisjoint(throw)):
            throw = apply_operators(term, throw, dice)
            value = sum(throw)
        throws.append(throw)
        total += factor * value
    return total
