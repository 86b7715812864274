"""A pool: dice of one size, and the operators that act on them."""

MAX_AGAIN = 100

_NO_FACES: frozenset[int] = frozenset()


class Pool:
    """Dice that are rolled again, then held within limits, then kept or dropped.

    Its operators are set while it is read. After that, it never changes.
    """

    __slots__ = (
        "again",
        "count",
        "explodes",
        "highest",
        "keep",
        "limits",
        "once",
        "plain",
        "sides",
        "written",
    )

    def __init__(self, count: int, sides: int, written: str = "") -> None:
        self.count = count
        self.sides = sides
        self.written = written
        self.plain = True  # It has no operator, so every face counts as it fell.
        self.again = _NO_FACES  # The faces that bring another die.
        self.explodes = False  # Such a face counts as well as the new die. Otherwise it is rerolled.
        self.once = False  # The new die brings no other.
        self.limits: tuple[int, int] | None = None  # The least and the most that a die counts for.
        self.keep = 0  # How many dice count, or if negative, how many do not. With 0, all count.
        self.highest = True  # Whether it is the highest dice that count.

    def span(self) -> tuple[int, int]:
        """Bounds on the pool's total."""
        if self.keep > 0:
            return self.keep, self.keep * self.sides
        most_dice = self.count
        if self.explodes:
            most_dice *= 2 if self.once else MAX_AGAIN + 1
        return self.count + self.keep, (most_dice + self.keep) * self.sides
