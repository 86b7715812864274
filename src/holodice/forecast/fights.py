"""Playing a batch of fights. It needs only plain data, so any process gives the same tally."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct, field

from holodice.dice import seeded_streams
from holodice.engine import turns
from holodice.engine.commands.rounds import Round, Start
from holodice.engine.state.characters import NEUTRAL
from holodice.engine.state.seats import GM, Viewer
from holodice.engine.system import System
from holodice.engine.tactics import Fight

MOST_ROUNDS = 100

_ROUND = Round()
_Counts: Callable[[], dict[int, int]] = partial(defaultdict, int)


class Batch(Struct):
    system: str
    tactics: str
    state: bytes  # As MessagePack, since decoding it is the quickest way to a fresh copy.
    seed: int
    number: int
    fights: int


class Tally(Struct):
    """Whole numbers, which add up to the same in any order."""

    fights: int = 0
    wins: int = 0
    unfinished: int = 0
    rounds: dict[int, int] = field(default_factory=_Counts)  # By length.
    falls: dict[int, int] = field(default_factory=_Counts)  # By character.
    dies: dict[int, int] = field(default_factory=_Counts)
    dying: dict[int, int] = field(default_factory=_Counts)

    def __add__(self, other: "Tally") -> "Tally":
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)
        sums: list[Any] = [a + b if isinstance(a, int) else dict(Counter(a) + Counter(b)) for a, b in pairs]
        return Tally(*sums)


def play_batch(system: System, batch: Batch, fight_type: type[Fight] = Fight) -> Tally:
    tactics = system.tactics()[batch.tactics]
    fresh = msgspec.msgpack.Decoder(system.state).decode
    seed = (batch.seed << 32) + batch.number
    dice, streams = seeded_streams(seed)
    _, picks = seeded_streams(~seed)
    first = Viewer(system, fresh(batch.state), GM)
    arranged = turns.acting_order(first) if tactics.keeps_gm_order else system.rounds.order(first.state)
    order = [c.id for c in arranged if not c.away and c.side is not NEUTRAL and tactics.has_own_turn(c)]
    opening = [
        c.id
        for c in map(first.state.characters.__getitem__, order)
        if system.rounds.turn_of(c) not in first.state.had_turn
    ]
    tally = Tally(batch.fights)
    copy = tactics.copier(first.state) or partial(fresh, batch.state)
    for _ in range(batch.fights):
        fight = fight_type(system, copy(), tactics, dice, streams, picks)
        tally.rounds[_play(fight, opening, order)] += 1
        if not fight.foes:
            tally.wins += 1
        elif fight.allies:
            tally.unfinished += 1
        for who in fight.fallen:
            character = fight.state.characters[who]
            tally.falls[who] += 1
            if character.dead:
                tally.dies[who] += 1
            elif tactics.is_dying(character):
                tally.dying[who] += 1
    return tally


def _play(fight: Fight, opening: list[int], order: list[int]) -> int:
    """Play one fight out. Returns its length in rounds, counting the one under way."""
    state = fight.state
    if state.rolls:
        fight.do()
    if not state.round:
        fight.do(Start())
    fight.muster()
    everyone = [state.characters[who] for who in order]
    acting = everyone if opening == order else [state.characters[who] for who in opening]
    for length in range(1, MOST_ROUNDS + 1):
        if fight.allies and fight.foes:
            fight.tactics.play_round(fight, acting)
        if not (fight.allies and fight.foes):
            return length
        fight.do(_ROUND)
        acting = everyone
    return MOST_ROUNDS
