"""Star Wars role-play under Stell's d100 system and a simplified D6."""

from holodice.dice import odds, roll
from holodice.refusal import Refused

TYPE_CHECKING = False  # Importing typing would slow `holodice roll` down.
if TYPE_CHECKING:
    from holodice.table import Table

__all__ = ["Refused", "Table", "odds", "roll"]


def __getattr__(name: str) -> object:
    # A free roll should not pay for loading the engine.
    if name == "Table":
        from holodice.table import Table

        return Table
    raise AttributeError(f"module 'holodice' has no attribute {name!r}")
