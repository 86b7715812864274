"""What a pool's operators make of the faces that came up."""

from collections.abc import Sequence
from functools import lru_cache

from holodice.dice.pools import MAX_AGAIN, Pool
from holodice.dice.sources import Dice
from holodice.refusal import Refused

Throw = list[int]
"""A pool's dice in the order rolled. Its sum is the pool's total, and it prints as `[5, (1), 6!, 1->2]`."""


class Marked(int):
    """A die that exploded, was dropped or was limited. As a number, it is what the die counts for."""

    face: int
    mark: str
    shown: str

    def __repr__(self) -> str:
        return self.shown


def apply_operators(pool: Pool, faces: list[int], dice: Dice) -> Throw:
    """Roll again, limit and drop, starting from the pool's first `faces`."""
    again = _roll_again(pool, faces, dice) if pool.again else ()
    throw = faces.copy()
    if pool.explodes:
        for place in again:
            throw[place] = _exploded(faces[place])
    elif pool.limits:
        least, most = pool.limits
        for place, face in enumerate(faces):
            if face < least:
                throw[place] = _limited(face, least)
            elif face > most:
                throw[place] = _limited(face, most)
    rerolled = () if pool.explodes else again
    for place in _not_kept(pool, faces, rerolled) if pool.keep else rerolled:
        die = throw[place]
        throw[place] = _dropped(die.face, die.shown) if type(die) is Marked else _dropped(die)
    return throw


def _roll_again(pool: Pool, faces: list[int], dice: Dice) -> list[int]:
    """Add the dice that `faces` bring, after the others. The answer is the places that brought one."""
    places = []
    again, end, rounds = pool.again, len(faces), 0
    for place, face in enumerate(faces):  # The loop goes on to the dice that it adds.
        if place == end:
            if pool.once:
                break
            end, rounds = len(faces), rounds + 1
            if rounds > MAX_AGAIN:
                raise Refused(
                    f"A die was rolled again more than {MAX_AGAIN} times in a row; "
                    "check the dice and roll again."
                )
        if face in again:
            places.append(place)
            faces.append(dice(pool.sides))
    return places


def _not_kept(pool: Pool, faces: list[int], rerolled: Sequence[int]) -> list[int]:
    """The places of the dice that do not count, rerolled ones too. Of equal faces, the later ones go."""
    keep, highest = pool.keep, pool.highest
    worst = place = len(faces) - 1
    if rerolled or not (keep == place or keep == -1):
        places = sorted({*range(len(faces))} - {*rerolled}) if rerolled else range(len(faces))
        return [*rerolled, *sorted(places, key=faces.__getitem__, reverse=highest)[keep:]]
    while place:  # Usually just one die goes, and it is quicker to look for it than to sort.
        place -= 1
        if faces[place] < faces[worst] if highest else faces[place] > faces[worst]:
            worst = place
    return [worst]


# Marked dice never change, so rolls share them.
@lru_cache(maxsize=256)
def _exploded(face: int) -> Marked:
    return _marked(face, face, "exploded", f"{face}!")


@lru_cache(maxsize=256)
def _limited(face: int, worth: int) -> Marked:
    return _marked(face, worth, "", f"{face}->{worth}")


@lru_cache(maxsize=256)
def _dropped(face: int, shown: str = "") -> Marked:
    return _marked(face, 0, "dropped", f"({shown or face})")


def _marked(face: int, worth: int, mark: str, shown: str) -> Marked:
    die = Marked(worth)
    die.face, die.mark, die.shown = face, mark, shown
    return die
