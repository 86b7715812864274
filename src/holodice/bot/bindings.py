"""Which channel plays at which table. A table has one channel, and a channel one table."""

import secrets

import msgspec
from msgspec import Struct

from holodice.bot.drawing.messages import digest
from holodice.bot.servers import CHANNELS
from holodice.store import NoSuchTable, Store, StoredTable

_TABLE = "discord/table/"


class Binding(Struct):
    guild: int
    channel: int
    table: str
    table_id: int  # A later table may have the same name, but never this id.
    title: str
    since: int  # Journal entries up to this one came before the binding, and are not posted.
    after: int  # Every message of this binding has a higher Discord id.
    token: str  # It tells this binding from earlier ones of the same table.

    @property
    def table_tag(self) -> str:
        """Each button carries this, since its channel may later be bound to another table."""
        return digest(self.table_id)


def bind(store: Store, table: StoredTable, guild: int, channel: int, after: int, title: str = "") -> Binding:
    if earlier := of_table(store, table):
        unbind(store, earlier)
    since = table.journal.now().head.number
    title = title or (earlier.title if earlier else table.name)
    binding = Binding(guild, channel, table.name, table.id, title, since, after, secrets.token_hex(8))
    store.notes.put(f"{_TABLE}{table.id}", channel)
    store.notes.put(f"{CHANNELS}{channel}", msgspec.to_builtins(binding))
    return binding


def unbind(store: Store, binding: Binding) -> None:
    store.notes.delete(f"{CHANNELS}{binding.channel}")
    store.notes.delete(f"{_TABLE}{binding.table_id}")


def of_channel(store: Store, channel: int) -> tuple[Binding, StoredTable] | None:
    if not (note := store.notes.get(f"{CHANNELS}{channel}")):
        return None
    binding = msgspec.convert(note, Binding)
    try:
        table = store.open(binding.table)
    except NoSuchTable:
        return None
    return (binding, table) if table.id == binding.table_id else None


def of_table(store: Store, table: StoredTable) -> Binding | None:
    channel = store.notes.get(f"{_TABLE}{table.id}")
    found = of_channel(store, channel) if channel else None
    return found[0] if found and found[0].table_id == table.id else None


def every(store: Store) -> list[Binding]:
    return [msgspec.convert(note, Binding) for note in store.notes.scan(CHANNELS).values()]
