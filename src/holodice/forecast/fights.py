"""Playing a batch of fights. It needs only plain data, so any process gives the same tally."""

from collections import Counter
from typing import Any

import msgspec
from msgspec import Struct

from holodice.dice import seeded_dice
from holodice.engine.system import System
from holodice.engine.tactics import Fight, Tactics
from holodice.engine.turns import from_turn

MOST_ROUNDS = 100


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
    rounds: dict[int, int] = {}  # By length.
    falls: dict[int, int] = {}  # By character.
    dies: dict[int, int] = {}
    dying: dict[int, int] = {}

    def __add__(self, other: "Tally") -> "Tally":
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)
        sums: list[Any] = [a + b if isinstance(a, int) else dict(Counter(a) + Counter(b)) for a, b in pairs]
        return Tally(*sums)


def play_batch(system: System[Any], batch: Batch) -> Tally:
    tactics = system.tactics()[batch.tactics]
    fresh = msgspec.msgpack.Decoder(system.state).decode
    dice = seeded_dice((batch.seed << 32) + batch.number)
    memo: dict[Any, Any] = {}

    first = Fight(system, fresh(batch.state), dice, memo)
    order = [character.id for character in tactics.order(first)]
    to_come = {character.id for character in from_turn(first)} if first.state.round else set(order)
    opening = [who for who in order if who in to_come]

    tally = Tally(batch.fights, rounds=Counter(), falls=Counter(), dies=Counter(), dying=Counter())
    for _ in range(batch.fights):
        fight = Fight(system, fresh(batch.state), dice, memo)
        tally.rounds[_play(fight, tactics, opening, order)] += 1
        if not fight.foes:
            tally.wins += 1
        elif fight.players:
            tally.unfinished += 1
        for who in fight.fallen:
            character = fight.state.characters[who]
            tally.falls[who] += 1
            if tactics.is_dead(character):
                tally.dies[who] += 1
            elif tactics.is_dying(character):
                tally.dying[who] += 1
    return tally


def _play(fight: Fight[Any], tactics: Tactics, opening: list[int], order: list[int]) -> int:
    """Play one fight out. Returns its length in rounds, counting the one under way."""
    state, system = fight.state, fight.system
    while state.rolls:
        tactics.resolve(fight, state.rolls[0])
        del state.rolls[0]
    if not state.round:
        system.begin_fight(fight)
        state.round = 1
    fight.muster()
    acting = [state.characters[who] for who in opening]
    everyone = [state.characters[who] for who in order]
    for length in range(1, MOST_ROUNDS + 1):
        if fight.players and fight.foes:
            tactics.play_round(fight, acting)
        if not (fight.players and fight.foes):
            return length
        system.end_round(fight)
        state.round += 1
        acting = everyone
    return MOST_ROUNDS
