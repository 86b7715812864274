"""The bot's token. It has a file of its own, so that no export or copy of the database can hold it."""

import hashlib
import os
import re
import tempfile
from pathlib import Path

from holodice.refusal import Refused
from holodice.store import Store
from holodice.store.tables import default_path

TOKEN_VARIABLE = "HOLODICE_DISCORD_TOKEN"
GET_A_TOKEN = (
    "press Reset Token on your application's Bot page, at https://discord.com/developers/applications"
)

_SHAPE = re.compile(r"[\w-]{1,200}(\.[\w-]{1,200}){2,}", re.ASCII)
_LONGEST = 1000
# A token gets copied with what stood around it: in a header, a settings file or a message.
_QUOTES = "\"'`“”„‘’<>;,"
_LABEL = re.compile(rf"(?:.*token\W*[=:])?[\s{_QUOTES}]*(?:Bot\s)?", re.IGNORECASE | re.DOTALL)


def unwrapped(text: str) -> str:
    """Without its label, quotes, spaces and invisible marks. A token has none of those."""
    label = _LABEL.match(text := "".join(c for c in text if c.isprintable() or c.isspace()))
    assert label
    return "".join(text[label.end() :].split()).strip(_QUOTES)


def from_variable() -> str:
    return unwrapped(os.environ.get(TOKEN_VARIABLE, ""))


def read_pasted(text: str) -> str:
    """The portal shows several long codes, and only one of them has dots."""
    if len(text) > _LONGEST or not _SHAPE.fullmatch(token := unwrapped(text)):
        raise Refused(
            "That is not a bot's token, which has two dots in it; copy the one on the Bot page, "
            "not the Application ID, Public Key or Client Secret."
        )
    return token


class SavedToken:
    """Each database has its own, in the user's own folder, wherever the database is. Its methods do I/O."""

    def __init__(self, store: Store) -> None:
        name = hashlib.sha256(os.fsencode(store.place)).hexdigest()[:16]
        self.path = default_path().parent / "discord-tokens" / name

    def read(self) -> str:
        try:
            return self.path.read_text("ascii", "replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except OSError as error:
            raise self._failed("read", error) from None

    def write(self, token: str) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Only its owner can read a temporary folder, and a failure leaves nothing in it behind.
            with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
                draft = Path(folder, "token")
                draft.touch(mode=0o600)
                draft.write_text(token, "ascii")
                draft.replace(self.path)
        except OSError as error:
            raise self._failed("saved", error) from None

    def forget(self) -> None:
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            raise self._failed("removed", error) from None

    def _failed(self, done: str, error: OSError) -> Refused:
        return Refused(
            f"The bot's token cannot be {done} ({error.strerror}); "
            f"give Holodice the use of {self.path.parent}, or put the token in {TOKEN_VARIABLE}."
        )
