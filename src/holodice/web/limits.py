"""How much one client may ask for. Each limit is well above real play."""

import time
from collections import OrderedDict

from holodice.refusal import Refused

LARGEST_BODY = 100_000
LARGEST_MESSAGE = 4096  # From a socket, which only says what it is looking at.

MOST_SOCKETS = 5000
MOST_SOCKETS_AT_A_TABLE = 600
MOST_SOCKETS_FOR_A_SEAT = 100
MOST_FORECASTS = 4  # At once, and one at each table.
MOST_OPEN_TABLES = 1000  # When anyone may make one.

# A burst, and then so many a second.
GM_RATE = (1000, 50.0)
PLAYER_RATE = (200, 20.0)
JOIN_RATE = (100, 0.5)
CREATE_RATE = (20, 0.02)
HEAVY = 10  # What an upload or a download counts as.

_MOST_KEYS = 50_000


class TooMuch(Refused):
    pass


class Throttle:
    """A token bucket for each key."""

    def __init__(self) -> None:
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, key: str, rate: tuple[int, float], cost: int = 1) -> None:
        burst, each_second = rate
        now = time.monotonic()
        tokens, then = self._buckets.pop(key, (burst, now))
        tokens = min(burst, tokens + (now - then) * each_second)
        allowed = tokens >= cost
        self._buckets[key] = (tokens - cost * allowed, now)
        if len(self._buckets) > _MOST_KEYS:
            self._buckets.popitem(last=False)
        if not allowed:
            raise TooMuch(
                "That is too many requests at once, so this one did nothing; wait a moment and try again."
            )
