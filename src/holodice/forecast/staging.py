"""Setting a fight up on a scratch copy of the table."""

from typing import Any

from holodice.dice import seeded_dice
from holodice.engine.cast import leave
from holodice.engine.journal import Moment
from holodice.engine.names import by_name, find
from holodice.engine.play import Play
from holodice.engine.prep import Deploy, fallen_npcs
from holodice.engine.rounds import End
from holodice.engine.seats import GM
from holodice.engine.system import System
from holodice.engine.tactics import Tactics
from holodice.refusal import Refused


def scratch(now: Moment) -> Play[Any]:
    return Play(now.system, now.copy(), GM, seeded_dice(0), dict(now.head.serials), telling=False)


def tactics_of(system: System[Any], name: str | None = None) -> tuple[str, Tactics]:
    """The named tactics, or else the first."""
    if not (known := system.tactics()):
        raise Refused(f"{system.title} has no tactics to forecast with; play the fight and see.")
    name = next(iter(known)) if name is None else find(name, by_name(known), "set of tactics called")
    return name, known[name]


def find_encounter(state: Any, name: str | None) -> str | None:
    return find(name, by_name(state.encounters), "prepared encounter") if name else None


def stage(play: Play[Any], tactics: Tactics, encounter: str | None) -> None:
    """Leave only what the fight needs, since every playing copies it."""
    state = play.state
    if encounter:
        state.rolls = []
        for npc in [c for c in play.cast() if not c.is_player]:
            leave(play, npc)
        if state.round:
            End().run(play)
        Deploy(encounter).run(play)
    for npc in fallen_npcs(play):
        leave(play, npc)

    standing = [c for c in play.cast() if not c.down]
    if not any(c.is_player for c in standing):
        raise Refused("No player's character is standing, so there is no fight to forecast; add or heal one.")
    if all(c.is_player for c in standing):
        raise Refused("No foe is standing, so there is no fight to forecast; add some, or name an encounter.")

    state.library, state.encounters = [], {}
    state.options = {key: play.option(key) for key in play.system.options}  # Spelled out, they read faster.
    for character in play.cast():
        character.about = character.notes = ""
    tactics.prepare(play)
