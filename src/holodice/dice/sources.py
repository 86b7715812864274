"""Where faces come from: the operating system in play, a seed in forecasts."""

import os
from collections.abc import Callable
from itertools import count

Dice = Callable[[int], int]
"""Takes a die's number of sides, and returns the face that came up."""

_BATCH = 512  # Bytes read at a time.


def dice_from(read: Callable[[int], bytes], rolled: dict[int, bytearray]) -> Dice:
    """Dice as fair as the bytes that `read(size)` gives. Faces wait in `rolled`, by number of sides."""

    def dice(sides: int) -> int:
        while True:
            try:
                return rolled[sides].pop()  # One atomic step, so no two threads get the same roll.
            except LookupError:
                if sides > 255:
                    return _large_face(read, sides)
                # Every face gets the same number of byte values, and the values left over are thrown away.
                faces = bytes(range(1, sides + 1)) * (256 // sides)
                spare = bytes(range(len(faces), 256))
                rolled[sides] = bytearray(read(_BATCH).translate(faces + spare, spare))

    return dice


def _large_face(read: Callable[[int], bytes], sides: int) -> int:
    size = (sides.bit_length() + 7) // 8
    while True:
        lap, face = divmod(int.from_bytes(read(size)), sides)
        if lap < 256**size // sides:  # The last lap is incomplete, and would favor low faces.
            return face + 1


def seeded_dice(seed: int) -> Dice:
    """Dice that fall the same way for the same seed, on every platform and version of Python."""
    from hashlib import shake_128  # Slow to import, and a free roll has no use for it.

    batches = count()
    return dice_from(lambda size: shake_128(b"%d %d" % (seed, next(batches))).digest(size), {})


_rolled: dict[int, bytearray] = {}
fair_dice: Dice = dice_from(os.urandom, _rolled)

if hasattr(os, "register_at_fork"):  # Windows does not fork.
    os.register_at_fork(after_in_child=_rolled.clear)
