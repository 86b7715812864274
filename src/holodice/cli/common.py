"""What the commands share."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from holodice.store import Store, StoredTable


def open_store() -> "Store":
    """The user's store, which is closed when the command ends."""
    from holodice.store import Store  # SQLAlchemy is slow to import, and --help does not need it.

    context = click.get_current_context()
    if "holodice.store" not in context.meta:
        context.meta["holodice.store"] = context.with_resource(Store())
    store: Store = context.meta["holodice.store"]
    return store


def open_table(name: str) -> "StoredTable":
    return open_store().open(name)
