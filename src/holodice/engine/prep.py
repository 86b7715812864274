"""The GM's preparation: an NPC library and encounters that outlive a fight."""

import copy
from typing import Annotated, Any

from holodice.engine.cast import (
    MOST_CHARACTERS,
    announce,
    enter,
    group_of,
    leave,
    next_names,
    taken_names,
    withdraw_from_rolls,
)
from holodice.engine.commands import Arg, Command, Given
from holodice.engine.names import plain, read_name
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import Character
from holodice.engine.words import counted, listed
from holodice.refusal import Refused


def need_shelf_room(play: Play[Any], count: int) -> None:
    if len(play.state.library) + sum(map(len, play.state.encounters.values())) + count > MOST_CHARACTERS:
        raise Refused(f"The library and encounters hold {MOST_CHARACTERS} NPCs in all; discard some first.")


def _shelved(play: Play[Any], character: Character) -> Any:
    if character.is_player:
        raise Refused(f"{character.name} is a player's character; only NPCs are kept for later.")
    need_shelf_room(play, 1)
    kept = copy.deepcopy(character)
    kept.id = 0
    play.system.put_away(kept)
    return kept


def shelve(play: Play[Any], character: Character, name: str) -> None:
    """Put a copy in the library."""
    if any(plain(other.name) == plain(name) for other in play.state.library):
        raise Refused(
            f"The library already has {name}; discard it first, or keep this one under another name."
        )
    kept = _shelved(play, character)
    kept.name = read_name(name)
    play.state.library.append(kept)


def _encounters(eye: Eye[Any], given: Given) -> list[str]:
    return list(eye.state.encounters) if eye.gm else []


def _kept(eye: Eye[Any], given: Given) -> list[str]:
    return [*eye.state.encounters, *(kept.name for kept in eye.state.library)] if eye.gm else []


class Keep(Command):
    """Copy an NPC into the library. `add NAME like=...` brings copies back."""

    gm = True
    topic = "Preparation"

    name: Annotated[Character, Arg("Which NPC.")]
    as_: Annotated[str, Arg("Its name in the library.")] = ""

    def run(self, play: Play[Any]) -> None:
        name = self.as_ or group_of(self.name.name)
        shelve(play, self.name, name)
        play.whisper(f"{name} is in the library.")


class Prepare(Command):
    """Move NPCs off the table into an encounter for later: those named, or else all of them."""

    gm = True
    topic = "Preparation"

    encounter: Annotated[
        str, Arg("A name for it. An encounter that exists is added to.", _encounters, free=True)
    ]
    with_: Annotated[list[Character], Arg("An NPC to put in it. Repeat for more.")] = []

    def run(self, play: Play[Any]) -> None:
        name = read_name(self.encounter)
        name = next((other for other in play.state.encounters if plain(other) == plain(name)), name)
        npcs = list({c.id: c for c in self.with_}.values()) or [c for c in play.cast() if not c.is_player]
        if not npcs:
            raise Refused("There is no NPC at the table to put in an encounter; add some first.")
        for npc in npcs:
            withdraw_from_rolls(play, npc)  # Dice that are down count before the copy is made.
            play.state.encounters.setdefault(name, []).append(_shelved(play, npc))
        dismiss(play, npcs)
        play.whisper(f"{name} is prepared, with {counted(len(play.state.encounters[name]), 'NPC')}.")


class Deploy(Command):
    """Bring a prepared encounter's NPCs to the table. The encounter is kept, to be used again."""

    gm = True
    topic = "Preparation"

    encounter: Annotated[str, Arg("Which encounter.", _encounters)]
    hidden: Annotated[bool, Arg("Keep them from the players until revealed.")] = False

    def run(self, play: Play[Any]) -> None:
        npcs = copy.deepcopy(play.state.encounters[self.encounter])
        for npc in npcs:
            npc.hidden = self.hidden
            clash = plain(npc.name) in taken_names(play)
            enter(play, npc, next_names(play, group_of(npc.name), 1, npc.hidden)[0] if clash else npc.name)
        announce(play, npcs)


class Discard(Command):
    """Delete a prepared encounter, or an NPC in the library."""

    gm = True
    topic = "Preparation"

    name: Annotated[str, Arg("Which one.", _kept, noun="encounter or library NPC")]

    def run(self, play: Play[Any]) -> None:
        if play.state.encounters.pop(self.name, None) is None:
            play.state.library = [kept for kept in play.state.library if kept.name != self.name]
        play.whisper(f"{self.name} is discarded.")


class Sweep(Command):
    """Take every fallen NPC off the table, except any that an open roll still concerns."""

    gm = True
    topic = "Preparation"

    def run(self, play: Play[Any]) -> None:
        dismiss(play, fallen_npcs(play))


def fallen_npcs(play: Play[Any]) -> list[Any]:
    """Those that no open roll concerns."""
    return [c for c in play.cast() if c.down and not c.is_player and not play.rolls_of(c)]


def dismiss(play: Play[Any], npcs: list[Any]) -> None:
    for hidden in (False, True):
        if gone := [npc for npc in npcs if npc.hidden == hidden]:
            verb = "leaves" if len(gone) == 1 else "leave"
            play.say(f"{listed([npc.name for npc in gone])} {verb} the table.", *gone, tone="quiet")
    # Whoever has the turn leaves last, so that it is passed on only once.
    for npc in sorted(npcs, key=lambda npc: npc.id == play.state.turn):
        leave(play, npc)
