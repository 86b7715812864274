class Refused(Exception):
    """What was asked is mistyped, illegal or not this seat's. Nothing has changed.

    The message is one sentence for the user, with the cause and the remedy.
    """


def refuse(reason: str) -> None:
    """For rules that give their objection as text, so that offers can ask without raising."""
    if reason:
        raise Refused(reason)
