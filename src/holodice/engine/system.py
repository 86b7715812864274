"""What a rule set gives the engine, in three small parts.

Only `create`, `card` and `roll` have no default.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic

from holodice.engine.play import Play
from holodice.engine.state.characters import C
from holodice.engine.state.effects import Effect
from holodice.engine.state.game import S
from holodice.engine.state.rolls import R
from holodice.engine.state.rules import EDITION, Rules, options
from holodice.engine.state.seats import Viewer
from holodice.engine.views.shapes import Card, ChaseView, Menu, Offer, RollView, Section, Tabs
from holodice.engine.views.story import Working
from holodice.refusal import Refused

if TYPE_CHECKING:
    from holodice.engine.commands.base import Command
    from holodice.engine.tactics import Tactics


class Sheets(Generic[S, C]):
    """Making and correcting characters."""

    stock: Mapping[str, str] = {}  # Ready-made foes: a line about each.
    craft: Mapping[str, str] = {}  # The same, for ready-made vehicles.

    def create(self, state: S, stock: str = "", /) -> C:
        """A new player's character, or one of the stock foes."""
        raise NotImplementedError

    def fields(self, character: C, /) -> Mapping[str, str]:
        """What `set` can change, by each of its spellings."""
        return {}

    def rare_fields(self, character: C, /) -> Mapping[str, str]:
        """More, which count only if typed in full, or if no other fits."""
        return {}

    def read(self, character: C, field: str, /) -> str:
        return str(getattr(character, field))

    def write(self, play: Play[S], character: C, fields: Mapping[str, str], /) -> None:
        raise NotImplementedError

    def restore(self, character: C, /) -> None:
        """Make a copy of an NPC unhurt."""

    def write_modifier(self, modifier: int, /) -> str:
        return f"{modifier:+}"

    def common_conditions(self, state: S, /) -> list[Effect]:
        """Those that a card offers, beside the ones that only forbid something."""
        return []

    def put_away(self, character: C, /) -> None:
        """Ready a copy for the library or an encounter, where no time passes."""


class Rounds(Generic[S, C]):
    """Turns, rounds and time. The engine counts effects down itself."""

    def order(self, state: S, /) -> list[C]:
        """The acting order, unless the GM has set one."""
        return list(state.characters.values())  # type: ignore[arg-type]

    def turn_of(self, character: C, /) -> int:
        """Characters who share this number share one turn."""
        return character.id

    def takes_turn(self, state: S, character: C, /) -> bool:
        return not character.down

    def has_acted(self, character: C, /) -> bool:
        """Have they used what this round allows them?"""
        return False

    def is_armed(self, character: C, /) -> bool:
        """Have they anything to attack with? Otherwise their group's attack passes over them."""
        return True

    def unlikely_targets(self, viewer: Viewer[S], /) -> Collection[int]:
        """Those whom nobody attacks by default, such as any that open rolls would put out."""
        return ()

    def initiative(self, play: Play[S], character: C, /) -> Working:
        """Throw the dice that decide this character's place in the order (T10)."""
        raise Refused("This table does not roll for initiative; set the order with order or move.")

    def freshen(self, character: C, /) -> None:
        """Forget whatever lasts only as long as a fight."""

    def begin_fight(self, play: Play[S], /) -> None:
        pass

    def end_round(self, play: Play[S], /) -> None:
        """Runs before the count moves on."""

    def end_fight(self, play: Play[S], /) -> None:
        pass

    def counts_rounds(self, state: S, /) -> bool:
        """Does a round mean anything, though no fight is on?"""
        return False

    def idle(self, play: Play[S], /) -> bool:
        """No roll can go further. True if this gave the table more to do."""
        return False


class Views(Generic[S, C, R]):
    """What each seat is shown."""

    def card(self, viewer: Viewer[S], character: C, /) -> Card:
        raise NotImplementedError

    def roll(self, viewer: Viewer[S], roll: R, /) -> RollView:
        raise NotImplementedError

    def numbers(self, viewer: Viewer[S], character: C, /) -> Mapping[str, object]:
        """This system's own keys for a character in `view()`."""
        return {}

    def actions(self, viewer: Viewer[S], character: C, /) -> list[Offer]:
        """What a character that this seat controls can do now, the likeliest first."""
        return []

    def menus(self, viewer: Viewer[S], character: C, /) -> list[Menu]:
        """The GM's one-press settings for a character."""
        return []

    def tabs(self, viewer: Viewer[S], character: C, /) -> Tabs:
        """The sheet, for a seat that may know its numbers."""
        return {}

    def printed(self, viewer: Viewer[S], character: C, /) -> list[Section]:
        """The sheet, for paper."""
        return []

    def offers(self, viewer: Viewer[S], /) -> list[Offer]:
        """What the GM can do to the whole table."""
        return []

    def recruits(self, viewer: Viewer[S], /) -> list[Offer]:
        """The GM's forms for adding characters."""
        return []

    def for_the_party(self, viewer: Viewer[S], craft: str, /) -> list[Offer]:
        """The GM's form for giving the players one of the stock craft."""
        return []

    def prompts(self, viewer: Viewer[S], /) -> list[str]:
        return []

    def chases(self, viewer: Viewer[S], /) -> list[ChaseView]:
        return []

    def clock(self, state: S, /) -> str:
        return ""


class System(Generic[S, C, R]):
    """A system is checked against its own types here. The engine then knows it by the base types alone."""

    def __init__(
        self,
        name: str,
        title: str,
        state: type[S],
        commands: "Iterable[type[Command[S]]]",
        sheets: Sheets[S, C],
        rounds: Rounds[S, C],
        views: Views[S, C, R],
        short_form: Callable[[Viewer[S], C, int, Sequence[str]], str] | None = None,
        tactics: "Callable[[], Mapping[str, Tactics[S, C, R]]]" = dict,
        blurb: str = "",
        demo: str = "",
    ) -> None:
        self.name, self.title, self.blurb, self.state = name, title, blurb, state
        self.sheets, self.rounds, self.views = sheets, rounds, views
        self.commands = {command.verb(): command for command in commands}
        self.rules: Rules = state().rules  # The texts' own.
        self.options = options(type(self.rules))
        self.edition = self.options.get(EDITION)
        self.short_form = short_form  # The command that `NAME NUMBER WORDS...` stands for.
        self.tactics = tactics  # The ways that a forecast can play a fight, by name.
        self.demo = demo  # Commands for the demo's cast and opening fight; `holodice.demo` adds the rest.
