"""A user's file as text."""

import re
from typing import NamedTuple

# What Notepad, PowerShell and Excel write in Europe and the Americas.
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
ALPHABETS = {"Windows-1252": "Western", "Windows-1250": "Central European", "Windows-1251": "Cyrillic"}
# A close call goes to Western text. Left to itself, chardet reads "Hélène" as the Slovak "Hélčne".
WEIGHTS: dict[str | None, float] = {"Windows-1252": 1.5}


class Decoded(NamedTuple):
    text: str
    encoding: str = ""  # One of `ALPHABETS`, unless the text was Unicode.


def decode(data: bytes, alphabet: str = "") -> Decoded | None:
    """None if the bytes are not text. `alphabet` is the user's word on a file that is not Unicode."""
    import chardet  # It is slow to load, and most commands read no file.

    encodings = ["ascii", *UNICODE, *([alphabet] if alphabet else ALPHABETS)]
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=encodings
    )
    # chardet names no encoding for text with many control characters, such as a terminal's colors.
    encoding = (
        max(guesses, key=lambda g: g["confidence"] * WEIGHTS.get(g["encoding"], 1))["encoding"] or "utf-8"
    )
    try:
        return Decoded(data.decode(encoding), encoding if encoding in ALPHABETS else "")
    except UnicodeError:
        return None


def unfenced(text: str) -> str:
    """Chat programs wrap a paste in a code fence. Its lines are left blank, to keep the line numbers."""
    return re.sub(r"(?m)^ *+```\w*+ *+$", "", text)
