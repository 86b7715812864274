"""Reading a TOML file that somebody may have edited by hand."""

import re
import tomllib
from typing import Any

from holodice.refusal import Refused

LONGEST = 500_000
MOST_DOTS = 3000  # tomllib's work grows with the square of a dotted key's length.


def read(text: str, what: str, example: str) -> dict[str, Any]:
    if len(text) > LONGEST or text.count(".") > MOST_DOTS:
        raise Refused(f"That is too long or too deeply nested for {what}; export it again.")
    try:
        return tomllib.loads(re.sub(r'(?m)^[^"\n]*+', lambda key: key[0].replace("\xa0", " "), text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = str(error).split(" (at ")[0] if isinstance(error, tomllib.TOMLDecodeError) else "Too much"
        number = line[1] if line else text.rstrip().count("\n") + 1
        raise Refused(f"Line {number}: {cause[:80]}; write it like {example}.") from None


def line_with(text: str, key: str, value: str = "") -> str:
    """Where the file gives this key, such as "Line 3". It is empty if the file does not."""
    for number, line in enumerate(text.split("\n"), 1):
        if key and line.split("=")[0].strip(" \t\xa0[]\"'") == key and value in line:
            return f"Line {number}"
    return ""
