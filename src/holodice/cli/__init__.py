"""The command line."""

import sys

from holodice.cli.output import write
from holodice.dice import roll
from holodice.refusal import Refused


def main() -> None:
    if hasattr(sys.stdout, "reconfigure"):
        # A legacy Windows code page lacks most letters, and by now the command may have been saved.
        sys.stdout.reconfigure(errors="replace")
    if not _rolled(sys.argv[1:]):
        from holodice.cli.app import app

        # On Windows click would expand the ?, * and % in what a character says.
        app(prog_name="holodice", windows_expand_args=False)


def _rolled(words: list[str]) -> bool:
    """A plain free roll skips click, which takes longer to import than Python does to start."""
    if words[:1] != ["roll"] or any(word.startswith(("--", "-h")) for word in words):
        return False
    try:
        write(str(roll(" ".join(words[1:]))))
    except Refused:
        return False  # The full command explains it.
    return True
