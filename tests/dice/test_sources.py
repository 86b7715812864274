import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import shake_128

import pytest

from holodice.dice import fair_dice, seeded_dice
from holodice.dice.sources import dice_from


class DryError(Exception):
    pass


def dice_reading(chunks):
    """Dice whose reads get these chunks, and then run dry."""
    chunks = iter(chunks)

    def read(size):
        if (chunk := next(chunks, None)) is None:
            raise DryError
        return chunk

    return dice_from(read, {})


def drain(dice, sides):
    faces = Counter()
    with pytest.raises(DryError):
        while True:
            faces[dice(sides)] += 1
    return faces


def test_every_face_gets_the_same_number_of_byte_values():
    for sides in range(1, 256):
        one_at_a_time = dice_reading(bytes([value]) for value in range(256))
        assert drain(one_at_a_time, sides) == dict.fromkeys(range(1, sides + 1), 256 // sides)


@pytest.mark.parametrize("sides", [256, 257, 1000, 10_000])
def test_every_face_of_a_large_die_gets_the_same_number_of_byte_pairs(sides):
    dice = dice_reading(value.to_bytes(2) for value in range(65536))
    assert drain(dice, sides) == dict.fromkeys(range(1, sides + 1), 65536 // sides)


def test_threads_neither_share_nor_lose_a_roll():
    dice = dice_reading([bytes(range(200)) * 500])
    with ThreadPoolExecutor(4) as threads:
        faces = sum(threads.map(drain, [dice] * 4, [200] * 4), Counter())
    assert faces == dict.fromkeys(range(1, 201), 500)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows does not fork")
def test_a_forked_child_does_not_repeat_its_parent():
    script = """
import os
from holodice.dice import fair_dice
fair_dice(100)
child = os.fork()
if child:
    os.waitpid(child, 0)
print([fair_dice(100) for _ in range(50)], flush=True)
"""
    child, parent = subprocess.check_output([sys.executable, "-c", script]).splitlines()
    assert child != parent


@pytest.mark.parametrize("sides", [1, 6, 100, 255, 256, 10_000])
def test_fair_dice_stay_on_the_die_across_refills(sides):
    assert all(1 <= fair_dice(sides) <= sides for _ in range(2000))


def test_a_seed_fixes_the_faces_by_a_published_hash():
    dice = seeded_dice(7)
    batches = [shake_128(name).digest(512) for name in (b"7 0", b"7 1")]
    expected = [byte % 6 + 1 for batch in batches for byte in reversed(batch) if byte < 252]
    assert [dice(6) for _ in expected] == expected


def test_different_seeds_differ_and_do_not_disturb_each_other():
    seeds = [0, 1, -1, 2**80]
    alone = [tuple(map(seeded_dice(seed), [6, 100, 1000] * 20)) for seed in seeds]
    sources = [seeded_dice(seed) for seed in seeds]
    in_turn = [[dice(sides) for dice in sources] for sides in [6, 100, 1000] * 20]
    assert list(zip(*in_turn, strict=True)) == alone
    assert len(set(alone)) == len(seeds)
