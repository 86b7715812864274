"""The acting order, and whose turn it is."""

from collections import deque
from typing import Any

from holodice.engine.play import Play
from holodice.engine.seats import Eye
from holodice.engine.story import Line


def acting_order(eye: Eye[Any]) -> list[Any]:
    """Everyone, the hidden included. A newcomer to the GM's order goes where the rules would put them."""
    natural = eye.system.order(eye.state)
    if not eye.state.arranged:
        return natural
    rank = {character.id: at for at, character in enumerate(natural)}
    placed = set(eye.state.arranged)
    newcomers = deque(character for character in natural if character.id not in placed)
    order = []
    for who in eye.state.arranged:
        if who not in rank:  # They have left the table.
            continue
        while newcomers and rank[newcomers[0].id] < rank[who]:
            order.append(newcomers.popleft())
        order.append(eye.state.characters[who])
    return [*order, *newcomers]


def names_in_order(eye: Eye[Any]) -> list[str]:
    return [character.name for character in acting_order(eye) if eye.sees(character)]


def from_turn(eye: Eye[Any]) -> list[Any]:
    """Whoever has the turn, and those who come after."""
    order = acting_order(eye)
    return next((order[at:] for at, c in enumerate(order) if c.id == eye.state.turn), [])


def turn_in_sight(eye: Eye[Any]) -> Any:
    """While a hidden NPC has the turn, players see it with whoever is next."""
    for character in from_turn(eye):
        if eye.sees(character) and (
            character.id == eye.state.turn or eye.system.takes_turn(eye.state, character)
        ):
            return character
    return None


def turns_remain(eye: Eye[Any]) -> bool:
    """Is anyone still to act this round, after whoever has the turn?"""
    return any(eye.system.takes_turn(eye.state, character) for character in from_turn(eye)[1:])


def give_turn(play: Play[Any], coming: list[Any]) -> None:
    play.state.turn = next((c.id for c in coming if play.system.takes_turn(play.state, c)), 0)


def skip_the_fallen(play: Play[Any]) -> None:
    """An NPC can be felled just as the turn comes to it."""
    holder = play.state.characters.get(play.state.turn)
    if holder and holder.down and not holder.is_player:
        give_turn(play, from_turn(play))


def pass_turn(play: Play[Any]) -> None:
    was = {eye.gm: turn_in_sight(eye) for eye in play.onlookers()}
    give_turn(play, from_turn(play)[1:])

    def wording(eye: Eye[Any]) -> Line | None:
        now = turn_in_sight(eye)
        if now is was[eye.gm]:
            return None
        return Line(f"{now.name} is up." if now else "Everyone has had a turn.", "quiet")

    play.tell(wording)
