"""A worker process: one batch in on each line, one tally out. It ends when its parent's pipe closes."""

import os
import sys

import msgspec

from holodice import systems
from holodice.forecast.fights import Batch, play_batch


def serve() -> None:
    try:
        for line in sys.stdin.buffer:
            batch = msgspec.json.decode(line, type=Batch)
            tally = play_batch(systems.load(batch.system), batch)
            sys.stdout.buffer.write(msgspec.json.encode(tally) + b"\n")
            sys.stdout.buffer.flush()
    except (OSError, msgspec.DecodeError):
        os._exit(0)  # The parent has gone, perhaps mid-line. A tidy exit would complain of the pipe.


if __name__ == "__main__":
    serve()
