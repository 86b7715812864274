"""A user's file as text."""

from math import inf

ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]  # What Notepad, PowerShell and Excel write.


def decode(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # A few accented letters are too little to guess from, so the first encoding that fits is taken.
    fits = from_bytes(data, steps=1, threshold=inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: ENCODINGS.index(fit.encoding), default=None)
    return None if best is None else str(best)
