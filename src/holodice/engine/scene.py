"""A seat's view of the table, built up from what the seat may see."""

from typing import Any

import msgspec

from holodice.engine import talk
from holodice.engine.accepting import ALL, Accept
from holodice.engine.cast import Join, Reveal
from holodice.engine.offers import field, offer
from holodice.engine.rounds import End, Next, Round, Start
from holodice.engine.seats import Eye
from holodice.engine.state import Roll
from holodice.engine.talk import Narrate, Say
from holodice.engine.turns import names_in_order, turn_in_sight, turns_remain
from holodice.engine.views import Card, Offer, RollView, Scene, Style
from holodice.engine.words import listed


def card(eye: Eye[Any], character: Any) -> Card:
    made = eye.system.card(eye, character)
    made.down, made.hidden = character.down, character.hidden
    return made


def actions(eye: Eye[Any], character: Any) -> list[Offer]:
    """For a character that this seat controls."""
    post = offer(eye, "Post", Say, character, ask=[field(Say, "text", "In character")])
    offers = [*eye.system.actions(eye, character), post]
    if character.hidden:
        offers.insert(0, offer(eye, "Reveal", Reveal, character, hint=Reveal.help()))
    return offers


def _cards(eye: Eye[Any], rolls: list[Roll], views: list[RollView]) -> dict[str, Card]:
    cards = {c.id: card(eye, c) for c in eye.cast()}
    for roll, shown in zip(rolls, views, strict=True):
        owing, called = roll.owing(eye.state), roll.called()
        for who in cards.keys() & roll.party():
            if who in owing or who in called:
                cards[who].waiting = "to defend" if who in owing else "to roll"
            elif cards[who].name in shown.waiting:
                cards[who].waiting = cards[who].waiting or "deciding"
    return {made.name: made for made in cards.values()}


def scene(eye: Eye[Any], alike: Scene | None = None) -> Scene:
    """`alike` is this moment's scene for another seat of the same role, which has the same cards."""
    state, system = eye.state, eye.system
    turn = turn_in_sight(eye)
    followed = [roll for roll in state.rolls if eye.follows(roll)]
    rolls = [system.show_roll(eye, roll) for roll in followed]
    acting = eye.own()
    if eye.gm:
        acting = [turn] if turn else []
    return Scene(
        system=system.name,
        role=eye.seat.role,
        round=state.round,
        order=alike.order if alike else names_in_order(eye),
        turn=turn.name if turn else None,
        characters=alike.characters if alike else _cards(eye, followed, rolls),
        rolls=rolls,
        waiting=list(dict.fromkeys(name for roll in rolls for name in roll.waiting)),
        last=state.last if eye.gm else state.last_seen,
        prompts=alike.prompts if alike else _prompts(eye),
        clock=system.clock(state),
        offers=_gm_offers(eye) if eye.gm else _player_offers(eye, turn),
        actions={c.name: actions(eye, c) for c in acting},
        options={key: eye.option(key) for key in system.options},
    )


def view(eye: Eye[Any]) -> dict[str, Any]:
    """The scene as JSON's own types, with each system's own numbers."""
    made: dict[str, Any] = msgspec.to_builtins(scene(eye))
    for character in eye.cast():
        made["characters"][character.name].update(eye.system.numbers(eye, character))
        if eye.gm:
            made["characters"][character.name]["notes"] = character.notes
    return made


def _decided(eye: Eye[Any]) -> str:
    """For the GM, once one side has nobody left."""
    if not eye.gm or not eye.state.round or eye.state.rolls:
        return ""
    players = [c for c in eye.cast() if c.is_player]
    npcs = [c for c in eye.cast() if not c.is_player]
    if players and all(c.down for c in players):
        return "No player is standing. End the fight when the story is ready."
    if not any(c.down for c in npcs) or any(not (c.down or c.hidden) for c in npcs):
        return ""
    if hidden := [c.name for c in npcs if not c.down]:
        return f"Every foe in sight is down. Reveal {listed(hidden)}, or end the fight."
    return "Every foe is down. End the fight, or bring in more."


def _prompts(eye: Eye[Any]) -> list[str]:
    decided = _decided(eye)
    return [decided] if decided else eye.system.prompts(eye)


def _player_offers(eye: Eye[Any], turn: Any) -> list[Offer]:
    if eye.seat.role == "spectator":
        return []
    if not eye.own():
        return [offer(eye, "Make a character", Join, ask=[field(Join, "name")], style="primary")]
    if not (turn and eye.controls(turn)):
        return [_free_roll(eye)]
    return [
        offer(eye, "End my turn", Next, style="primary" if card(eye, turn).acted else ""),
        _free_roll(eye),
    ]


def _free_roll(eye: Eye[Any]) -> Offer:
    ask = [field(talk.Roll, "dice", "Dice, such as 4D+2 or d100", default="2d6"), field(talk.Roll, "secret")]
    return offer(eye, "Roll dice", talk.Roll, ask=ask)


def _gm_offers(eye: Eye[Any]) -> list[Offer]:
    state = eye.state
    # The fight cannot move on from a defense that is still owed.
    defense_owed = any(roll.owing(state) for roll in state.rolls)
    decided = bool(_decided(eye))
    offers = [] if defense_owed else _ways_on(eye, "" if decided else "primary")
    if state.rolls:
        hint = "Settles every open roll, and rolls plain defenses for whoever owes one."
        offers.append(offer(eye, "Accept all", Accept, ALL, hint=hint))
    story = [field(Narrate, "text", "What happens"), field(Narrate, "secret")]
    offers += [*eye.system.offers(eye), offer(eye, "Narrate", Narrate, ask=story), _free_roll(eye)]
    if state.round and not defense_owed:
        offers.append(offer(eye, "End fight", End, style="primary" if decided else ""))
    return offers


def _ways_on(eye: Eye[Any], style: Style) -> list[Offer]:
    state = eye.state
    if turns_remain(eye):
        return [offer(eye, "Next turn", Next, style=style), offer(eye, "Next round", Round)]
    if state.round:
        return [offer(eye, "Next round", Round, style=style)]
    offers = []
    if state.characters:
        offers.append(offer(eye, "Start fight", Start, style="primary"))
    if not state.rolls and eye.system.counts_rounds(state):
        offers.append(offer(eye, "Next round", Round))
    return offers
