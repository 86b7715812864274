"""The shape of a roll: a sum of pools and products, each with its factor, and a plain number."""

from operator import floordiv, mul

from holodice.dice.pools import Pool
from holodice.refusal import Refused

MAX_PRODUCT = 1_000_000_000_000


def _truncated(dividend: int, divisor: int) -> int:
    return dividend // divisor if dividend * divisor >= 0 else -(-dividend // divisor)


_OPERATIONS = {"*": mul, "//": floordiv, "/": _truncated}


class Product:
    """A division, or dice multiplied by dice. Multiplying by a plain number only changes factors."""

    __slots__ = ("apply", "high", "left", "low", "negative", "right", "symbol")

    def __init__(self, left: "Sum", symbol: str, right: "Sum") -> None:
        self.left = left
        self.symbol = symbol
        self.right = right
        self.apply = apply = _OPERATIONS[symbol]
        least, most = span(left)
        right_terms, number = right
        if not right_terms and number > 0:  # Dividing by a positive number keeps totals in their order.
            self.negative = least < 0  # Whether either side can be.
            self.low, self.high = apply(least, number), apply(most, number)
            return
        low, high = span(right)
        if symbol != "*" and low <= 0 <= high:
            raise Refused("That could divide by zero; divide by something that is never 0.")
        self.negative = least < 0 or low < 0
        corners = apply(least, low), apply(least, high), apply(most, low), apply(most, high)
        self.low, self.high = min(corners), max(corners)

    def span(self) -> tuple[int, int]:
        return self.low, self.high


Terms = tuple[tuple[int, Pool | Product], ...]
"""Pools and products in the order rolled, each with the factor that it is multiplied by."""
Sum = tuple[Terms, int]
"""Terms, and the plain number that is added to them."""


def scaled(part: Sum, factor: int) -> Sum:
    terms, number = part
    multiples = []
    for own, term in terms:  # Faster than a comprehension, for one or two.
        multiples.append((factor * own, term))
    return tuple(multiples), factor * number


def multiplied(left: Sum, symbol: str, right: Sum) -> Sum:
    """Multiply or divide, as `symbol` says."""
    if symbol != "*" or (left[0] and right[0]):
        product = Product(left, symbol, right)
        low, high = product.low, product.high
        result: Sum = (((1, product),), 0) if left[0] or right[0] else ((), low)
    else:
        result = scaled(right, left[1]) if right[0] else scaled(left, right[1])
        low, high = span(result)
    if high > MAX_PRODUCT or low < -MAX_PRODUCT:
        raise Refused(f"Multiplying could take that past {MAX_PRODUCT:,}; use smaller numbers.")
    return result


def span(part: Sum) -> tuple[int, int]:
    """Bounds on a sum's total."""
    terms, low = part
    high = low
    for factor, term in terms:
        least, most = term.span()
        if factor < 0:
            least, most = most, least
        low += factor * least
        high += factor * most
    return low, high


def pools_of(terms: Terms, sign: int = 1) -> list[tuple[int, Pool]]:
    """Every pool in the order rolled, with a number that is negative if it counts against the total."""
    pools = []
    for factor, term in terms:
        if isinstance(term, Product):
            pools += pools_of(term.left[0] + term.right[0], sign * factor)
        else:
            pools.append((sign * factor, term))
    return pools


def check_rounding(whole: Sum, divisions: int) -> None:
    """Some rollers drop the remainder of a / at once, and some at the end. Refuse where that matters."""
    terms, number = whole
    for factor, term in terms:
        if divisions == 1 and factor == 1 and isinstance(term, Product) and term.symbol == "/":
            alone = len(terms) == 1 and not number
            if alone or not (term.negative or span(whole)[0] < 0):
                return
    raise Refused(
        "Rollers disagree on when that / is rounded; write // to round down at once, "
        "or divide last, as in (2d6+3)/2."
    )
