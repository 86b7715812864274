"""From the terms of a roll to their tally, within the limits on work.

Of dice that explode without end, a tally holds only the last face of each. `explosions` adds the rest.
"""

from holodice.dice import counting
from holodice.dice.arithmetic import Product, Sum, Terms
from holodice.dice.pools import Pool
from holodice.dice.tallies import FairDice, Listed, OneKept, Quotient, Tally
from holodice.refusal import Refused


def of_pool(pool: Pool, plus: int = 0) -> Tally:
    """The tally of a pool, with `plus` added to every total."""
    count = pool.count
    if pool.plain:
        return FairDice(count + plus, count, pool.sides)
    if pool.keep == 1 and not (pool.again or pool.limits):
        return OneKept(1 + plus, count, pool.sides, pool.highest)
    least, sides = _fair_faces(pool)
    if sides:
        return FairDice(count * least + plus, count, sides)
    if pool.explodes and pool.keep:
        raise Refused(
            f"Exact odds do not cover {pool.written}, whose dice both explode and are kept or dropped; "
            "ask about one or the other."
        )
    least, die = _of_die(pool)
    sides = len(die)
    keep = pool.keep if pool.keep > 0 else count + pool.keep
    totals, bits = keep * (sides - 1) + 1, count * sum(die).bit_length()
    if keep == count:
        counting.afford(totals, int((totals * bits / 30) ** 1.6 / 40), 0)  # The steps of long multiplication.
        return Listed(least * count + plus, counting.repeated(die, count))
    steps = totals if keep == 1 else totals * (totals // 4 + 50) * (1 if set(die) == {1} else 1 + sides // 3)
    counting.afford(totals, steps, bits)
    way = 1 if pool.highest else -1  # Keeping the lowest dice mirrors the weights.
    return Listed(least * keep + plus, counting.highest(count, die[::way], keep)[::way])


def _fair_faces(pool: Pool) -> tuple[int, int]:
    """If each die ends on one of a row of equally likely faces, the first and their number. If not, 0s."""
    if pool.keep or pool.limits or pool.once:
        return 0, 0
    again, least, most = pool.again, 1, pool.sides
    while least in again:
        least += 1
    while most in again:
        most -= 1
    faces = most - least + 1
    return (least, faces) if faces + len(again) == pool.sides else (0, 0)


def _of_die(pool: Pool) -> tuple[int, list[int]]:
    """The least that one of the pool's dice counts for, and its weights from there up."""
    sides, again = pool.sides, pool.again
    die = [1] * sides
    for face in again:
        die[face - 1] = 0
    if pool.once and pool.explodes:
        # An exploding face goes on to the `sides` totals above it.
        following = [0, *counting.with_die([1 - stays for stays in die], sides)]
        die = [sides * stays + more for stays, more in zip(die + [0] * sides, following, strict=True)]
    elif pool.once:
        die = [sides * stays + len(again) for stays in die]
    if not pool.limits:
        return _trimmed(1, die)
    least, most = pool.limits
    die[most - 1 :] = [sum(die[most - 1 :])]
    die[:least] = [sum(die[:least])]
    return _trimmed(least, die)


def of_product(product: Product) -> Tally:
    left = _of_side(product.left)
    right_terms, divisor = product.right
    totals = product.high - product.low + 1
    if not right_terms and divisor > 0 and (product.symbol == "//" or not product.negative):
        if totals > counting.MAX_TOTALS:
            raise counting.too_many_totals()
        return Quotient(left, divisor)
    right = _of_side(product.right)
    lefts, rights = left.weights(), right.weights()
    counting.afford(totals, 4 * len(lefts) * len(rights), (left.ways * right.ways).bit_length())
    weights = [0] * totals
    apply, low = product.apply, product.low
    for right_total, right_ways in enumerate(rights, right.low):
        for left_total, left_ways in enumerate(lefts, left.low):
            weights[apply(left_total, right_total) - low] += left_ways * right_ways
    return Listed(*_trimmed(low, weights))


def _of_side(side: Sum) -> Tally:
    """The tally of one side of a product."""
    terms, number = side
    for factor, term in terms:
        if isinstance(term, Pool):
            if term.explodes and not term.once:
                raise Refused(
                    "Exact odds do not cover exploding dice that are divided, or multiplied by other dice; "
                    "ask about them before that step."
                )
            if factor == 1 and len(terms) == 1:
                return of_pool(term, number)
    return of_sum(terms, number)


def of_sum(terms: Terms, low: int) -> Tally:
    """The tally of a sum whose plain number is `low`."""
    fair: dict[int, int] = {}  # How many fair dice there are of each size.
    others = []
    totals, bits = 1, 0
    for factor, term in terms:
        if isinstance(term, Pool) and factor in (1, -1):
            least, sides = (1, term.sides) if term.plain else _fair_faces(term)
            if sides:
                fair[sides] = fair.get(sides, 0) + term.count
                # A subtracted d6 is a d6 less 7, so the sign only moves the lowest total.
                low += term.count * (least if factor > 0 else 1 - least - sides)
                totals += term.count * (sides - 1)
                bits += term.count * sides.bit_length()
                continue
        if factor:
            others.append((factor, term))
    if len(fair) == 1 and not others:
        [(sides, count)] = fair.items()
        return FairDice(low, count, sides)
    steps = totals * (1 + sum(fair.values()) - max(fair.values())) if len(fair) > 1 else totals
    counting.afford(totals, steps, bits)
    # All the work is estimated before the terms are combined.
    tallies: dict[Pool | Product, Tally] = {}  # A repeated roll has the same terms many times.
    for factor, term in others:
        if term not in tallies:
            tallies[term] = of_pool(term) if isinstance(term, Pool) else of_product(term)
        tally = tallies[term]
        size = (tally.high - tally.low) * abs(factor) + 1
        steps += size * totals
        totals += size - 1
        bits += tally.ways.bit_length()
        counting.afford(totals, steps * len(others), bits)
        low += factor * (tally.low if factor > 0 else tally.high)
    weights = counting.mixed(fair)
    for factor, term in dict.fromkeys(others):
        together = counting.repeated(tallies[term].weights(), others.count((factor, term)))
        weights = counting.combined(weights, counting.spread(together, factor))
    return Listed(low, weights)


def _trimmed(low: int, weights: list[int]) -> tuple[int, list[int]]:
    """Without the totals at either end that cannot come up."""
    start, end = 0, len(weights)
    while not weights[start]:
        start += 1
    while not weights[end - 1]:
        end -= 1
    return low + start, weights[start:end]
