"""What has been posted. It is saved around every message, so a restart neither repeats nor loses one."""

import msgspec
from msgspec import Struct

from holodice.bot.bindings import Binding
from holodice.bot.posting.post_groups import PostGroup, SentMessage
from holodice.bot.posting.seat_requests import Told
from holodice.bot.posting.whispers import Delivery
from holodice.store import Store

# The names that these fields have in users' databases.
_STORED_AS = {"groups": "threads", "to_delete": "litter", "notified": "called"}


class Progress(Struct, rename=_STORED_AS, omit_defaults=True):
    binding: str
    entry: int  # The journal's entries up to this one are in the groups.
    newest: int  # The id of the latest message that is known to have been sent.
    sending: bool = False  # A message may have arrived that is not recorded.
    groups: list[PostGroup] = []
    status: list[SentMessage] = []
    to_delete: list[int] = []
    notified: list[str] = []  # The players have been told that these moves are theirs.
    shown: str = ""  # This is the digest of the last snapshot that was fully posted.
    seen: int = 0  # The latest public post at that time.
    outbox: list[Delivery] = []
    seat_requests: Told = {}


class SavedProgress:
    """One table's progress in the store. Only the lease's holder may write it."""

    def __init__(self, store: Store, binding: Binding) -> None:
        self.store = store
        self.notes = store.notes
        self.binding = binding
        self._key = f"discord/ledger/{binding.table_id}"
        self.lease = store.lease(f"discord/posting/{binding.table_id}")

    def read(self) -> Progress:
        note = self.notes.get(self._key)
        if note and note["binding"] == self.binding.token:
            return msgspec.convert(note, Progress)
        return Progress(self.binding.token, self.binding.since, self.binding.after)

    def write(self, progress: Progress) -> None:
        self.lease.renew()
        self.notes.put(self._key, msgspec.to_builtins(progress))
