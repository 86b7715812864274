"""What the log is made of: sentences, and the working of the rolls behind them."""

import textwrap
from typing import Literal

from msgspec import Struct

Tone = Literal["", "good", "bad", "crit", "fumble", "speech", "heading", "quiet"]

CHAT_LIMIT = 255
CHAT_PREFIX = 15  # Room for a channel, such as "/ops " or "/emote ".


class Die(Struct, array_like=True):
    sides: int
    face: int
    mark: str = ""  # dropped, exploded, subtracted, wild, bought or typed


class Mod(Struct, array_like=True):
    label: str
    value: str

    def __str__(self) -> str:
        return f"{self.value} {self.label}".strip()


class Working(Struct, omit_defaults=True):
    """One side's roll. A seat that may not know the numbers gets the total alone."""

    who: str
    what: str
    pool: str = ""  # How the dice were arrived at: "5D, -1D wounded".
    dice: list[Die] = []
    typed: int | None = None  # A total from dice thrown elsewhere.
    mods: list[Mod] = []
    total: int | None = None  # None until the dice are shown.
    target: str = ""

    def sum(self) -> str:
        parts = [f"{self.typed} (typed)"] if self.typed is not None else []
        if self.dice:
            parts.append(f"[{', '.join(f'{d.face} {d.mark}'.strip() for d in self.dice)}]")
        parts += map(str, self.mods)
        if self.total is not None:
            parts.append(f"= {self.total}" if parts else str(self.total))
        return " ".join([*parts, self.target]).strip()

    def __str__(self) -> str:
        title = ", ".join(filter(None, (self.who, self.what))) + (f" ({self.pool})" if self.pool else "")
        return f"{title}: {self.sum() or 'not shown yet'}"


class Line(Struct, omit_defaults=True):
    text: str
    tone: Tone = ""
    rolls: list[Working] = []
    open: bool = False  # It tells of a roll that has not settled; a later line gives the result.

    def __str__(self) -> str:
        return "\n  ".join([self.text, *map(str, self.rolls)])


class Post(Struct):
    """One journal entry, as a seat may see it."""

    number: int  # Players count only the entries that they can see, so a gap betrays no secret.
    by: str
    at: float
    lines: list[Line]
    command: str = ""  # For the GM alone.
    secret: bool = False
    undone: bool = False
    reverses: int = 0  # For an undo or a redo, the post that it strikes out or restores.
    chat: list[str] = []  # What everyone may know of it, ready for game chat.

    def __str__(self) -> str:
        return "\n".join(map(str, self.lines))


def for_chat(text: str) -> list[str]:
    """Messages that fit game chat. None starts with a slash, which the game would run as a command."""
    parts = textwrap.wrap(" ".join(text.split()), CHAT_LIMIT - CHAT_PREFIX, break_on_hyphens=False)
    return [f".{part}" if part.startswith("/") else part for part in parts]
