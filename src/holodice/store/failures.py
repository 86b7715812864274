"""How the store says no."""

from holodice.refusal import Refused


class NoSuchTable(Refused):
    """The table was never made, or has been deleted."""


class NameTaken(Refused):
    """Another table, in play or deleted, has this name."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class Unavailable(Refused):
    """The database failed. The same request can be sent again."""


class Unconfirmed(Unavailable):
    """The database went away during a commit: the one refusal after which something may have changed."""

    def __init__(self) -> None:
        super().__init__(
            "The database went away before it confirmed that, so it may or may not have been saved; "
            "look at the table before you try again."
        )


def failed(cause: str, remedy: str) -> Unavailable:
    return Unavailable(f"That did not happen, because {cause}; {remedy}.")


def busy() -> Unavailable:
    return failed("the database is locked by something else", "try again in a moment")


def full() -> Unavailable:
    return failed("the database's disk is full", "free some space and try again")


def damaged() -> Unavailable:
    return failed("the database is damaged", "put a backup in its place")
