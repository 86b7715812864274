"""The command line."""

import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A legacy Windows code page lacks most letters; a "?" is better than a crash after the command is saved.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    from holodice.cli.app import app

    app(prog_name="holodice")
