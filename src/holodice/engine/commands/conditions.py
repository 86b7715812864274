"""Conditions: labels on a character that change their rolls, or forbid something, for a while (T3, T4)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec.structs import replace

from holodice.engine.commands.actions import ALL, some_of
from holodice.engine.commands.base import WHO, Arg, Command, Given
from holodice.engine.language.names import plain, read_name
from holodice.engine.language.words import counted, listed
from holodice.engine.play import Play
from holodice.engine.state.characters import Character
from holodice.engine.state.effects import ACTION, ATTACK, CHECK, CONDITION, DEFENSE, Effect
from holodice.engine.state.seats import Viewer
from holodice.engine.views.story import Line
from holodice.refusal import Refused

MOST_CONDITIONS = 30  # On one character.
REMEMBERED = 8
USUAL_ROLLS = (ATTACK, DEFENSE, CHECK)

On = Annotated[
    list[str],
    Arg("The rolls that it touches, if not all. Repeat for more.", tuple(map(str, USUAL_ROLLS)), gm=True),
]
Blocks = Annotated[list[str], Arg("What it forbids. Repeat for both.", (ACTION, str(DEFENSE)), gm=True)]
ForRounds = Annotated[int, Arg("How many rounds it lasts, counting this one.", gm=True, low=1, high=1000)]
ForRolls = Annotated[int, Arg("How many of those rolls it lasts for.", gm=True, low=1, high=1000)]


def condition(
    label: str,
    mod: int = 0,
    on: Iterable[str] = (),
    blocks: Iterable[str] = (),
    rounds: int = 0,
    rolls: int = 0,
) -> Effect:
    label = read_name(label, "a condition's label")
    return Effect(
        CONDITION,
        label,
        mod,
        list(map(str, dict.fromkeys(on) or USUAL_ROLLS)),
        list(dict.fromkeys(blocks)),
        rounds=rounds,
        rolls=rolls,
    )


def describe(viewer: Viewer, effect: Effect) -> str:
    """What a condition does, and for how long."""
    parts = []
    if effect.mod:
        on = "" if effect.on == list(USUAL_ROLLS) else f" on {listed(effect.on)}"
        parts.append(viewer.system.sheets.write_modifier(effect.mod) + on)
    if effect.upkeep:
        parts.append(f"kept up as {counted(effect.upkeep, 'action')} a round")
    if effect.blocks:
        parts.append(f"no {listed(effect.blocks, 'or')}")
    if counts := [counted(n, unit) for n, unit in ((effect.rounds, "round"), (effect.rolls, "roll")) if n]:
        parts.append(f"for {listed(counts, 'or')}")
    return ", ".join(parts)


def put_on(play: Play, characters: Sequence[Character], effect: Effect) -> None:
    """The same label again replaces it."""
    for character in characters:
        others = [each for each in character.effects if not _is_called(each, effect.label)]
        if len(character.conditions()) >= MOST_CONDITIONS and len(others) == len(character.effects):
            raise Refused(
                f"{character.name} has {MOST_CONDITIONS} conditions, the most allowed; clear some first."
            )
        character.effects = [*others, replace(effect, on=[*effect.on], blocks=[*effect.blocks])]

    def wording(viewer: Viewer) -> Line | None:
        names, what = [c.name for c in characters if viewer.sees(c)], describe(viewer, effect)
        text = (
            f"{listed(names)}: {effect.label}"
            + (f" ({what})" if what else "")
            + (", in secret." if effect.secret else ".")
        )
        return Line(text) if names and (viewer.gm or not effect.secret) else None

    play.tell(wording)


def _is_called(effect: Effect, label: str) -> bool:
    return effect.kind == CONDITION and plain(effect.label) == plain(label)


class Condition(Command):
    """Put a condition on characters: a label with a modifier, a lost action or defense, and a length.

    With no rolls named it touches attacks, defenses and checks. With no length it lasts until it is cleared.
    A common label alone, such as Pinned, is that ready-made condition.
    """

    gm = True
    topic = "Conditions"

    who: Annotated[list[Character], some_of("Who has it.")]
    label: Annotated[str, Arg("What to call it.")]
    mod: Annotated[int | None, Arg("Added to the rolls that it touches.", low=-1000, high=1000)] = None
    on: On = []
    blocks: Blocks = []
    rounds: ForRounds = 0
    rolls: ForRolls = 0
    secret: Annotated[bool, Arg("Only the GM knows of it. For NPCs alone.")] = False

    def check(self, viewer: Viewer) -> None:
        if not self.who:
            raise Refused("No player is here; name somebody, or mark them here.")
        if self.secret and (known := [c.name for c in self.who if not c.run_by_gm]):
            raise Refused(
                f"A secret condition goes only on the GM's NPCs; leave out secret, or {listed(known)}."
            )

    def effect_on(self, viewer: Viewer, character: Character) -> Effect:
        effect = condition(self.label, self.mod or 0, self.on, self.blocks, self.rounds, self.rolls)
        if self.mod is None and not (self.on or self.blocks or self.rounds or self.rolls):
            effect = ready_made(viewer, character, effect.label) or effect
        effect.secret = self.secret
        return effect

    def run(self, play: Play) -> None:
        by_rounds: dict[int, list[Character]] = defaultdict(list)  # A lost turn is longer for some.
        for character in self.who:
            by_rounds[self.effect_on(play, character).rounds].append(character)
        for characters in by_rounds.values():
            put_on(play, characters, effect := self.effect_on(play, characters[0]))
        if not ready_made(play, self.who[0], effect.label):
            others = [each for each in play.state.conditions if not _is_called(each, effect.label)]
            play.state.conditions = [effect, *others][:REMEMBERED]


def common_conditions(viewer: Viewer, character: Character) -> list[Effect]:
    """The ready-made ones. For somebody who has had this round's turn, a lost turn is the next round's."""
    state, rounds = viewer.state, viewer.system.rounds
    has_gone = state.round and (rounds.has_acted(character) or rounds.turn_of(character) in state.had_turn)
    return [
        *viewer.system.sheets.common_conditions(state),
        condition("Loses a turn", blocks=[ACTION], rounds=2 if has_gone else 1),
        condition("Pinned", blocks=[ACTION]),
        condition("Helpless", blocks=[ACTION, str(DEFENSE)]),
    ]


def ready_made(viewer: Viewer, character: Character, label: str) -> Effect | None:
    return next((each for each in common_conditions(viewer, character) if _is_called(each, label)), None)


def _labels(viewer: Viewer, given: Given) -> list[str]:
    held = (each for character in given.get(WHO, ()) for each in character.conditions())
    return [each.label for each in held if viewer.gm or not each.secret] + [ALL]


class Clear(Command):
    """Take a condition off characters, or all of their conditions. A player can drop what they keep up."""

    topic = "Conditions"

    who: Annotated[list[Character], some_of("Who has it.", own=True)]
    label: Annotated[str, Arg("Which condition, or all.", _labels, noun="condition")]

    def check(self, viewer: Viewer) -> None:
        meant = (each for c in self.who for each in c.conditions() if self.label in (ALL, each.label))
        if not all(each.upkeep for each in meant):
            viewer.gm_only("clear that")

    def run(self, play: Play) -> None:
        for character in self.who:
            labels = [each.label for each in character.conditions()] if self.label == ALL else [self.label]
            character.effects = [
                each for each in character.effects if not any(_is_called(each, label) for label in labels)
            ]
