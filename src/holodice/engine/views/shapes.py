"""What a front end draws. Nothing here names a rule, so one page serves every system."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from holodice.engine.language.words import quote
from holodice.engine.state.characters import PLAYER
from holodice.engine.state.game import Last
from holodice.engine.views.story import Tone, Working

Style = Literal["", "primary", "urgent", "danger", "chosen"]
FieldType = Literal["choice", "many", "number", "text", "long", "flag", "picture"]


class Choice(Struct, omit_defaults=True, frozen=True, gc=False):
    value: str
    label: str = ""
    hint: str = ""
    extra: bool = False  # Legal but seldom meant, like attacking a friend.


class Field(Struct, omit_defaults=True, frozen=True):
    """Something to fill in before an offer is taken."""

    name: str
    label: str
    type: FieldType = "text"
    choices: list[Choice] = []  # Suggestions, for a text field.
    default: str = ""
    required: bool = False
    hint: str = ""
    extra: bool = False  # Seldom needed.
    needs: list[str] = []  # It applies only if another field holds one of these values.


class Offer(Struct, omit_defaults=True):
    """A command that this seat may give now."""

    label: str
    command: str
    fields: list[Field] = []
    hint: str = ""
    style: Style = ""
    shows: str = ""  # What to preview before it is taken: its "odds", or its whole "result".
    stamp: int | None = None  # Pass it back with the command, and a stale button is refused.
    group: str = ""  # Offers that are one choice, such as a vehicle's stations, share this heading.
    confirm: str = ""  # A question to ask first, since taking it throws something away.

    def filled(self, answers: Mapping[str, Sequence[str]] | None = None) -> str:
        """The command line, with the defaults for whatever is not answered."""
        values = {f.name: (answers or {}).get(f.name, [f.default]) for f in self.fields}
        picked = {value for given in values.values() for value in given}
        wanted = [f.name for f in self.fields if not f.needs or picked.intersection(f.needs)]
        return compose(self.command, [(name, value) for name in wanted for value in values[name] if value])


def compose(command: str, answers: Sequence[tuple[str, str]]) -> str:
    return " ".join([command, *(f"{quote(name)}={quote(value)}" for name, value in answers)])


class Menu(Struct):
    """One-press offers under a heading. The one that already holds has the style `chosen`."""

    label: str
    offers: list[Offer]
    folded: bool = False  # It takes a press to open.


class Meter(Struct, omit_defaults=True):
    label: str
    value: int
    most: int = 0  # A plain number has no most.
    text: str = ""  # Stands for the number, if given.
    health: bool = False


class Tag(Struct, omit_defaults=True):
    text: str
    tone: Tone = ""
    hint: str = ""


class Card(Struct):
    """A character at a glance."""

    name: str
    kind: str
    health: str
    side: str = ""
    down: bool = False
    hidden: bool = False
    away: bool = False
    acted: bool = False
    waiting: str = ""  # What the table waits for from them.
    meters: list[Meter] = []
    tags: list[Tag] = []
    conditions: list[str] = []  # Their labels. Each has a tag too.
    portrait: str = ""  # A picture's key.
    aboard: str = ""  # The vehicle that carries them, which has a card of its own.
    station: str = ""
    advice: str = ""  # The next step, for whoever runs them, where it is not plain.
    outline: str = ""  # A vehicle's shape, which stands in for a portrait.


class Row(Struct, omit_defaults=True):
    label: str
    value: str = ""
    hint: str = ""
    roll: Offer | None = None  # What a tap on the row does.
    steps: bool = False  # It is a stepper, even while neither way is open.
    less: Offer | None = None
    more: Offer | None = None
    offers: list[Offer] = []
    picture: str = ""  # A picture's key.
    faint: bool = False  # Untrained or not owned: folded away unless searched for.


class Section(Struct, omit_defaults=True):
    title: str
    rows: list[Row] = []
    text: str = ""
    offers: list[Offer] = []
    form: Offer | None = None  # Fields that are saved one by one as they are typed.
    picture: str = ""
    folded: bool = False  # Only its title and its first offer show until it is opened.


class Page(Struct, omit_defaults=True):
    """One tab of a sheet."""

    title: str
    sections: list[Section]
    banner: list[Tag] = []  # Stays in sight, like the dice left to spend.
    offers: list[Offer] = []
    searchable: bool = False


Tabs = dict[str, Callable[[], Page]]  # By title. A screen shows one, so the rest are never worked out.


class SheetView(Struct):
    card: Card
    actions: list[Offer]
    pages: list[Page]
    menus: list[Menu] = []


class PreviewRow(Struct):
    """One of several things that a command would do, with the choices that the user has about it."""

    text: str
    result: str
    fields: list[Field] = []


class RollView(Struct):
    """An open roll."""

    id: int
    title: str
    standing: str = ""  # What happens if it is accepted now, or what it waits for.
    tone: Tone = ""
    rolls: list[Working] = []
    waiting: list[str] = []  # Characters' names, and "GM".
    alerts: list[str] = []  # Chances that people forget.
    offers: list[Offer] = []
    own: bool = False  # One of this player's characters is in it.
    deciding: bool = False  # Its dice are down, and those waited for have a choice.
    group: str = ""  # Rolls that came together, such as a volley's, share this heading.


class Showing(Struct):
    """The scene that the GM has put up."""

    title: str
    text: str
    picture: str
    notes: str = ""  # For the GM alone.


class CounterView(Struct):
    label: str
    value: int
    limit: int
    step: int
    secret: bool
    less: Offer | None = None
    more: Offer | None = None


class ChaseView(Struct):
    """The gap between two, as a place on a track that runs from caught to escaped."""

    hunter: str
    quarry: str
    track: list[str]
    at: int
    offers: list[Offer]

    def __str__(self) -> str:
        return f"{self.hunter} chases {self.quarry}: {self.track[self.at]}"


class HandoutView(Struct):
    title: str
    text: str
    picture: str


class Scene(Struct):
    """The whole table, for one seat."""

    system: str
    role: str
    round: int
    order: list[str]
    turn: str | None
    characters: dict[str, Card]
    rolls: list[RollView]
    waiting: list[str]
    last: Last | None
    prompts: list[str]  # What the table should do next.
    clock: str
    offers: list[Offer]  # For the table as a whole.
    actions: dict[str, list[Offer]]  # A player's own characters; for the GM, whoever has the turn.
    options: dict[str, str]
    event: str
    showing: Showing | None
    counters: list[CounterView]
    handouts: list[HandoutView]  # Those that this seat has been given.
    chases: list[ChaseView]

    def lineup(self) -> list[tuple[Card, list[Card]]]:
        """Who is here, each with those aboard. A vehicle stands where the first of its crew acts."""
        here = {name: self.characters[name] for name in (*self.order, *self.characters)}
        here = {name: card for name, card in here.items() if not card.away}
        crews: dict[str, list[Card]] = {}
        for card in here.values():
            if card.aboard in here:
                crews.setdefault(card.aboard, []).append(card)
            else:
                crews.setdefault(card.name, [])
        return [(here[name], crew) for name, crew in crews.items()]

    def party(self) -> list[str]:
        """The round, and each player's numbers, as records for game chat."""
        party = [
            f"{card.name} {', '.join(f'{m.text or m.value} {m.label}'.strip() for m in card.meters)}"
            for card in self.characters.values()
            if card.kind == PLAYER and not card.away
        ]
        heading = [f"Round {self.round}."] if self.round else []
        return [*heading, *(f"{record};" for record in party[:-1]), *party[-1:]]
