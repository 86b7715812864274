"""NPCs that are numbered under one name, acting as a group."""

from collections.abc import Callable
from itertools import takewhile
from typing import Annotated, Any

from holodice.engine.cast import group_of
from holodice.engine.commands import Arg, Command, Given
from holodice.engine.offers import offer
from holodice.engine.parsing import parse
from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.state import Character
from holodice.engine.turns import from_turn
from holodice.engine.views import Field, Offer
from holodice.engine.words import quote, split
from holodice.refusal import Refused


def groups(eye: Eye[Any], given: Given) -> list[str]:
    """The names under which standing NPCs are numbered."""
    names = (c.name for c in eye.own() if not c.is_player and not c.down)
    return [group_of(name) for name in names if group_of(name) != name]


def members(eye: Eye[Any], group: str) -> list[Any]:
    return [c for c in eye.cast() if group_of(c.name) == group and not c.is_player and not c.down]


def together(eye: Eye[Any], npc: Character, ask: Field, able: Callable[[Any], bool]) -> list[Offer]:
    """An offer for this NPC's whole group to attack, if all of them are able."""
    if npc.is_player or not (eye.gm and eye.state.round):
        return []
    group = group_of(npc.name)
    npcs = members(eye, group)
    if len(npcs) < 2 or not all(map(able, npcs)):
        return []
    return [offer(eye, f"All {len(npcs)} attack", Each, group, "attack", ask=[ask], hint=Each.help())]


class Each(Command):
    """Give one command for every standing NPC of a group: `each Trooper attack Rook`."""

    gm = True
    topic = "Fights"

    group: Annotated[str, Arg("The name that they share.", groups)]
    command: Annotated[str, Arg("The command, without the name of who does it.", rest=True)]

    def run(self, play: Play[Any]) -> None:
        verb = next(split(self.command))
        command = play.system.commands.get(verb.text.lower())
        first = next(iter(command.params().values()), None) if command else None
        if not first or first.kind != "character":
            raise Refused(f"A group cannot {verb.text[:20]}; give a command that starts with a character.")
        npcs = members(play, self.group)
        for npc in npcs:
            parse(play, f"{verb.text} {quote(npc.name)} {self.command[verb.end :]}").run(play)
        # The group has had its turn, so one `next` should pass them all.
        acted = {npc.id for npc in npcs}
        standing = (c.id for c in from_turn(play) if not c.down)
        for who in takewhile(lambda who: who in acted, standing):
            play.state.turn = who
