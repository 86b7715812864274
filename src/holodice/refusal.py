class Refused(Exception):
    """What was asked is mistyped, illegal or not this seat's. Nothing has changed.

    The message is one sentence for the user, with the cause and the remedy.
    """
