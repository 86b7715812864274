"""Undo and redo."""

from typing import Any

from holodice.engine.commands import JOURNAL, Command
from holodice.engine.play import Play


class Reversal(Command):
    gm = True
    watches = JOURNAL

    def run(self, play: Play[Any]) -> None:
        """There is no rule to run, since the referee reverses the journal's own changes."""


class Undo(Reversal):
    """Take back the last command. The log keeps both."""


class Redo(Reversal):
    """Bring back the command that was just undone, with the same dice."""
