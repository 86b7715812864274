"""Exact odds, from the same pools and tables that settle a roll."""

import math
from collections.abc import Callable
from fractions import Fraction

from holodice import dice
from holodice.refusal import Refused
from holodice.systems.d6 import pools, wounds
from holodice.systems.d6.checks import FAIL, SUCCESS, Struggle, Trial
from holodice.systems.d6.combat import ANSWERS, BLOCKED, HIT, MISS, NONE, Hit, Target
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.healing import CHARTS, Recovery
from holodice.systems.d6.sheet import Sheet
from holodice.systems.d6.throws import D6Roll, Throw

Odds = dict[str, Fraction]


def spread(throw: Throw) -> dice.Distribution:
    if throw.thrown:
        return dice.pool_odds(0, throw.total)
    return dice.pool_odds(throw.dice, throw.bonus, throw.wild and throw.dice > 0)


def tally(totals: dice.Distribution, outcome: Callable[[int], str]) -> Odds:
    chances: Odds = {}
    for total, chance in totals.items():
        chances[outcome(total)] = chances.get(outcome(total), Fraction(0)) + chance
    return chances


def _known(eye: D6Eye, throw: Throw) -> dice.Distribution:
    """A total on the table is there for all to see. An NPC's pool is not."""
    if not throw.thrown and not eye.knows(eye.state.characters[throw.who]):
        raise Refused("Those odds rest on numbers that only the GM knows; ask them.")
    return spread(throw)


def odds(eye: D6Eye, roll: D6Roll) -> Odds:
    if isinstance(roll, Hit):
        return _hit(eye, roll)
    if isinstance(roll, Struggle):
        answered = (_known(eye, roll.second) - _known(eye, roll.first)).at_least(0)
        return {FAIL: answered, SUCCESS: 1 - answered}
    if isinstance(roll, Trial):
        sheet = eye.state.characters[roll.who]
        throw = roll.throw or pools.action_pool(eye, sheet, roll.skill, roll.mod)
        totals = _known(eye, throw) + dice.pool_odds(roll.committed)
        if roll.difficulty is None:
            return tally(totals, str)
        return {FAIL: totals.at_most(roll.difficulty - 1), SUCCESS: totals.at_least(roll.difficulty)}
    throw = roll.throws()[0]
    totals = _known(eye, throw)
    if not isinstance(roll, Recovery):
        return tally(totals, lambda total: roll.outcome(throw, total))
    holds, improves = CHARTS[roll.wound]
    worse, better = totals.at_most(holds - 1), totals.at_least(improves)
    rows = {holds - 1: worse, holds: 1 - worse - better, improves: better}
    return {roll.outcome(throw, total): chance for total, chance in rows.items()}


def _hit(eye: D6Eye, hit: Hit) -> Odds:
    """For the one aimed at or, in a blast, the asker's own character or the one who is defending now."""
    targets = [t for t in hit.targets if t.who in eye.seat.characters] or hit.targets
    target = next((t for t in targets if t.defense and not t.defense.closed), targets[0])
    if not hit.aim:
        return _harm(eye, hit, target)
    aim = _known(eye, hit.aim)
    miss = aim.at_most(hit.difficulty - 1)
    if not eye.knows(eye.state.characters[target.who]):
        return {MISS: miss, HIT: 1 - miss}
    blocked = _blocked(eye, hit, target, aim) if miss < 1 else Fraction(0)
    lands = 1 - miss - blocked
    if not eye.knows(eye.state.characters[hit.aim.who]):
        return {MISS: miss, BLOCKED: blocked, HIT: lands} if miss else {BLOCKED: blocked, HIT: lands}
    harm = {result: lands * chance for result, chance in _harm(eye, hit, target).items()}
    return {MISS: miss, BLOCKED: blocked, **harm}


def _blocked(eye: D6Eye, hit: Hit, target: Target, aim: dice.Distribution) -> Fraction:
    """The chance that the aim is good enough, and the defense meets it."""
    sheet = eye.state.characters[target.who]
    skill = target.answer or hit.default(eye, sheet)
    if skill == NONE:
        return Fraction(0)
    guard = spread(target.defense or pools.defense_pool(eye, sheet, skill)) - ANSWERS[hit.reach][skill]
    # Taking the misses away leaves only finite sums, so exploding dice stay exact.
    misses = sum(aim.exactly(total) * guard.at_least(total) for total in range(hit.difficulty))
    return (guard - aim).at_least(0) - misses


def _harm(eye: D6Eye, hit: Hit, target: Target) -> Odds:
    """What the hit does if it lands, mildest first."""
    sheet = eye.state.characters[target.who]
    resistance = target.resistance or pools.resistance_pool(eye, sheet, hit.type).take(target.typed)
    margin = spread(hit.damage) - spread(resistance)
    worse, results = Fraction(0), {}
    for least, result in wounds.HITS:
        results[result] = margin.at_least(least) - worse
        worse += results[result]
    return {wounds.NO_EFFECT: 1 - worse, **dict(reversed(results.items()))}


def with_points(roll: D6Roll, throw: Throw, points: int) -> Odds:
    """What an open throw would come to with more dice."""
    return tally(dice.pool_odds(points, throw.total), lambda total: roll.outcome(throw, total))


def survival(sheet: Sheet, rounds: int) -> Fraction:
    rolls = (wounds.death_roll(sheet, ahead) for ahead in range(rounds))
    return math.prod((spread(roll.throw).at_least(roll.rounds) for roll in rolls), start=Fraction(1))
