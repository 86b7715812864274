"""The acting order, whose turn it is (B1), and what the start and end of a round or a fight do."""

from collections import defaultdict, deque
from operator import attrgetter

from holodice.engine.play import Play
from holodice.engine.state.adventure import StoryCounter
from holodice.engine.state.characters import Character
from holodice.engine.state.game import State
from holodice.engine.state.seats import Viewer
from holodice.engine.views.story import Line

_HAS_EFFECTS = attrgetter("effects")


def acting_order(viewer: Viewer) -> list[Character]:
    """All who are here, hidden or not. A newcomer to the GM's order goes where the rules would put them."""
    natural = [character for character in viewer.system.rounds.order(viewer.state) if not character.away]
    if not viewer.state.arranged:
        return natural
    rank = {character.id: at for at, character in enumerate(natural)}
    placed = set(viewer.state.arranged)
    turn_of, everyone = viewer.system.rounds.turn_of, viewer.state.characters
    last_of_turn = {turn_of(everyone[who]): who for who in viewer.state.arranged if who in rank}
    joining: dict[int, list[Character]] = defaultdict(list)  # Reinforcements go with their mob.
    for character in (character for character in natural if character.id not in placed):
        joining[last_of_turn.get(turn_of(character), 0)].append(character)
    newcomers, order = deque(joining[0]), []
    for who in viewer.state.arranged:
        if who not in rank:  # They have left the table, or are away.
            continue
        while newcomers and rank[newcomers[0].id] < rank[who]:
            order.append(newcomers.popleft())
        order += [everyone[who], *joining[who]]
    return [*order, *newcomers]


def names_in_order(viewer: Viewer) -> list[str]:
    return [character.name for character in acting_order(viewer) if viewer.sees(character)]


def whose_turn(viewer: Viewer) -> Character | None:
    """While a hidden NPC has the turn, players see it with whoever is next."""
    turn = viewer.state.turn if viewer.gm else viewer.state.turn_seen
    sharing = (c for c in viewer.cast() if viewer.system.rounds.turn_of(c) == turn and not c.down)
    return min(sharing, key=lambda c: c.hidden, default=None) if turn else None


def still_to_come(viewer: Viewer) -> list[Character]:
    """Those in sight who have neither had a turn this round, nor have it now."""
    state, rounds = viewer.state, viewer.system.rounds
    done = {*state.had_turn, state.turn if viewer.gm else state.turn_seen}
    return [
        c
        for c in (acting_order(viewer) if state.round else ())
        if viewer.sees(c) and rounds.turn_of(c) not in done and rounds.takes_turn(state, c)
    ]


def end_turn(state: State, turn: int) -> None:
    if state.round and turn not in state.had_turn:
        state.had_turn.append(turn)
    if state.turn == turn:
        state.turn = 0
    if state.turn_seen == turn:
        state.turn_seen = 0


def end_spent_turn(play: Play) -> None:
    """Pass the turn if whoever has it has nothing left to do, so that acting out of turn skips nobody."""
    rounds = play.system.rounds
    for viewer in play.onlookers():
        if (up := whose_turn(viewer)) and not rounds.takes_turn(play.state, up):
            end_turn(play.state, rounds.turn_of(up))


def hand_on_turn(play: Play) -> None:
    """After any command: a turn that has ended, or whose holder has fallen or left, goes to the next."""
    state, turn_of = play.state, play.system.rounds.turn_of
    gm, public = play.onlookers()
    if not whose_turn(public):
        state.turn_seen = 0
        state.turn_seen = next(map(turn_of, still_to_come(public)), 0)
    if not (up := whose_turn(gm)):
        state.turn = 0
        first = next(iter(still_to_come(gm)), None)
        state.turn = turn_of(first) if first and first.hidden else state.turn_seen
    elif not up.hidden:  # They may just have been revealed.
        state.turn_seen = state.turn


def begin_fight(play: Play) -> None:
    _mark_those_in_sight(play.state)
    play.system.rounds.begin_fight(play)
    play.state.round = 1


def end_round(play: Play) -> None:
    state = play.state
    for character in filter(_HAS_EFFECTS, state.characters.values()):
        character.count_round(state.round > 0)
    play.system.rounds.end_round(play)
    for counter in state.standing_counters() if state.counters else ():
        if counter.move_to(counter.value + counter.step):
            play.tell(counter_ended, counter)
    state.turn, state.turn_seen, state.had_turn = 0, 0, []
    state.round += state.round > 0


def counter_ended(viewer: Viewer, counter: StoryCounter) -> Line | None:
    text = f"{counter.label} has reached {counter.value}" + (
        f" of {counter.limit}!" if counter.value else "!"
    )
    return Line(text, "crit") if viewer.gm or not counter.secret else None


def end_fight(play: Play) -> None:
    state = play.state
    state.round, state.turn, state.turn_seen, state.had_turn, state.arranged = 0, 0, 0, [], []
    _mark_those_in_sight(state)
    for character in state.characters.values():
        character.stop_counting_rounds()
        play.system.rounds.freshen(character)
    play.system.rounds.end_fight(play)


def _mark_those_in_sight(state: State) -> None:
    for character in state.characters.values():
        character.fought |= not (character.hidden or character.away)
