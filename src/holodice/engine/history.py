"""Undo and redo. They have no rule to run, since the referee reverses the journal's own changes."""

from holodice.engine.commands import JOURNAL, Command


class Undo(Command):
    """Take back the last command. The log keeps both."""

    gm = True
    watches = JOURNAL


class Redo(Command):
    """Bring back the command that was just undone, with the same dice."""

    gm = True
    watches = JOURNAL
