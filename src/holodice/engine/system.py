"""What a rule set gives the engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic

from msgspec import Struct

from holodice.engine.commands import Command
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import S
from holodice.engine.views import Card, Offer, Page, RollView, Section
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.engine.tactics import Tactics


class Option(Struct):
    """A table option. The first choice is the default."""

    label: str
    help: str
    choices: tuple[str, ...] = ("no", "yes")

    @property
    def default(self) -> str:
        return self.choices[0]


SHARED_OPTIONS = {
    "player_dice": Option(
        "Players type their dice", "Trust players to enter dice that they rolled elsewhere."
    ),
    "npc_numbers": Option("Show NPC numbers", "Players see NPCs' health, dice and modifiers as numbers."),
}


class System(ABC, Generic[S]):
    """A rule set needs its state, its commands and a card. The other hooks have plain defaults."""

    name: str
    title: str
    blurb: str = ""
    state: type[S]
    stock: Mapping[str, str] = {}  # Ready-made foes: a line about each.
    demo: str = ""  # Commands that set up a table to try.

    def __init__(self, commands: Iterable[type[Command]], options: Mapping[str, Option] = {}) -> None:
        self.commands = {command.verb(): command for command in commands}
        self.options = {**options, **SHARED_OPTIONS}

    # Sheets

    @abstractmethod
    def create(self, play: Play[S], stock: str = "", /) -> Any:
        """A new player's character, or one of the stock foes."""

    def fields(self, character: Any, /) -> Mapping[str, str]:
        """What `set` can change, by each of its spellings."""
        return {}

    def read(self, character: Any, field: str, /) -> str:
        return str(getattr(character, field))

    def write(self, play: Play[S], character: Any, fields: Mapping[str, str], /) -> None:
        raise NotImplementedError

    # Rounds

    def order(self, state: S, /) -> list[Any]:
        """The acting order, unless the GM has set one."""
        return list(state.characters.values())

    def takes_turn(self, state: S, character: Any, /) -> bool:
        return not character.down

    def freshen(self, character: Any, /) -> None:
        """Forget whatever lasts only as long as a fight."""

    def put_away(self, character: Any, /) -> None:
        """Ready a copy for the library or an encounter, where no time passes."""
        self.freshen(character)

    def begin_fight(self, play: Play[S], /) -> None:
        for character in play.state.characters.values():
            self.freshen(character)

    def end_round(self, play: Play[S], /) -> None:
        """Runs before the count moves on."""

    def end_fight(self, play: Play[S], /) -> None:
        for character in play.state.characters.values():
            self.freshen(character)

    def counts_rounds(self, state: S, /) -> bool:
        return state.round > 0

    def idle(self, play: Play[S], /) -> bool:
        """No roll can go further. True if this gave the table more to do."""
        return False

    def due(self, eye: Eye[S], character: Any, number: int, words: Sequence[str], /) -> str:
        """The command that `NAME NUMBER WORDS...` stands for."""
        raise Refused("This table has no short form for a roll; type the command in full.")

    # Views

    @abstractmethod
    def card(self, eye: Eye[S], character: Any, /) -> Card: ...

    def numbers(self, eye: Eye[S], character: Any, /) -> dict[str, Any]:
        """This system's own keys for a character in `view()`."""
        return {}

    def actions(self, eye: Eye[S], character: Any, /) -> list[Offer]:
        """What a character that this seat controls can do now."""
        return []

    def pages(self, eye: Eye[S], character: Any, /) -> list[Page]:
        """The sheet, for a seat that may know its numbers."""
        return []

    def printed(self, character: Any, /) -> list[Section]:
        """The sheet, for paper."""
        return []

    def show_roll(self, eye: Eye[S], roll: Any, /) -> RollView:
        raise NotImplementedError

    def offers(self, eye: Eye[S], /) -> list[Offer]:
        """What the GM can do to the whole table."""
        return []

    def recruits(self, eye: Eye[S], /) -> list[Offer]:
        """The GM's forms for adding characters."""
        return []

    def prompts(self, eye: Eye[S], /) -> list[str]:
        return []

    def clock(self, state: S, /) -> str:
        return ""

    def tactics(self) -> "Mapping[str, Tactics]":
        """The ways that a forecast can play a fight, by name."""
        return {}

    def odds(self, eye: Eye[S], roll: Any, /) -> dict[str, Fraction]:
        """The chance of each outcome of a roll not yet thrown, from what this seat may know."""
        raise Refused("This table cannot work out odds; roll and see.")
