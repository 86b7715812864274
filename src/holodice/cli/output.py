"""Writing to a reader who may have left. `holodice roll` loads this, so it imports next to nothing."""

import errno
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def write(text: str, echo: "Callable[[str], object]" = print) -> None:
    """A closed pipe, as after `| head`, must not stop a file of commands halfway."""
    try:
        echo(text)
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports the second.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
