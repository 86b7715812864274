"""A seat's view of the table, built up from what the seat may see."""

import typing
from typing import Any

import msgspec

from holodice.engine import turns
from holodice.engine.commands import conditions
from holodice.engine.commands.accepting import Accept
from holodice.engine.commands.actions import ALL, group_of
from holodice.engine.commands.attendance import Away, Here
from holodice.engine.commands.base import WHO
from holodice.engine.commands.cast import Add, Join
from holodice.engine.commands.conditions import USUAL_ROLLS, Clear, Condition, common_conditions
from holodice.engine.commands.editing import Reveal
from holodice.engine.commands.history import Takeback
from holodice.engine.commands.rounds import End, Initiative, Next, Round, Start
from holodice.engine.commands.talk import FreeRoll, Narrate, Say
from holodice.engine.language.words import counted, listed
from holodice.engine.state.characters import ALLY, FOE, Character
from holodice.engine.state.effects import Effect
from holodice.engine.state.rolls import Roll
from holodice.engine.state.seats import Viewer
from holodice.engine.views import adventure
from holodice.engine.views.offers import field, offer, offered
from holodice.engine.views.preparation import sweeping
from holodice.engine.views.shapes import Card, HandoutView, Menu, Offer, RollView, Scene, Style, Tag
from holodice.engine.views.story import Tone


def card(viewer: Viewer, character: Character) -> Card:
    made = viewer.system.views.card(viewer, character)
    made.side, made.down, made.hidden = str(character.side), character.down, character.hidden
    made.away, made.portrait = character.away, character.portrait
    for effect in (each for each in character.conditions() if viewer.gm or not each.secret):
        made.conditions.append(effect.label)
        made.tags.append(_condition_tag(viewer, effect))
    if character.aboard and viewer.sees(vehicle := viewer.state.characters[character.aboard]):
        made.aboard, made.station = vehicle.name, character.station
    if character.run_by:
        made.tags.append(Tag(f"run by {viewer.state.characters[character.run_by].name}", "quiet"))
    return made


def _condition_tag(viewer: Viewer, effect: Effect) -> Tag:
    count, unit = (effect.rounds, "round") if effect.rounds else (effect.rolls, "roll")
    left = counted(count, unit) if count else ""
    text = ", ".join(filter(None, [effect.label, left, "secret" * effect.secret]))
    tone: Tone = "bad" if effect.blocks or effect.mod < 0 else "good" if effect.mod else ""
    return Tag(text, tone, conditions.describe(viewer, effect))


def actions(viewer: Viewer, character: Character) -> list[Offer]:
    """For a character that this seat controls."""
    if character.away:
        return [
            offer(viewer, "Mark as here" if viewer.gm else "I am here", Here([character]), style="primary")
        ]
    offers = [offer(viewer, "Reveal", Reveal([character]), hint=Reveal.summary())] if character.hidden else []
    post = offer(viewer, "Post", Say(character, ""), [field(Say, "text", "In character")])
    offers += [*viewer.system.views.actions(viewer, character), *takeback(viewer, character), post]
    if viewer.gm and not character.is_player:
        group, ask = (
            group_of(character.name),
            [field(Add, "count", "How many", default=1), field(Add, "hidden")],
        )
        offers.append(
            offer(viewer, "Reinforce", Add(group, like=character.name), ask, "Unhurt copies join the table.")
        )
    return offers


def menus(viewer: Viewer, character: Character) -> list[Menu]:
    """What the GM can set on a character with a press or two."""
    if not has_menus(viewer, character):
        return []
    return [_conditions_menu(viewer, character), *viewer.system.views.menus(viewer, character)]


def has_menus(viewer: Viewer, character: Character) -> bool:
    return viewer.gm and not (character.away or character.finished)


def _conditions_menu(viewer: Viewer, character: Character) -> Menu:
    command = typing.cast(type[Condition], viewer.system.commands[Condition.verb()])
    held = {each.label for each in character.conditions()}
    offers = [
        offer(viewer, f"Clear {label}", Clear([character], label), style="chosen") for label in sorted(held)
    ]
    for each in (*viewer.state.conditions, *common_conditions(viewer, character)):
        on = [] if each.on == list(USUAL_ROLLS) else each.on
        again = command(
            [character], each.label, each.mod or None, on, each.blocks, each.rounds, each.rolls, each.secret
        )
        if each.label not in held and set(on) <= set(
            command.params()["on"].known(viewer, {WHO: [character]}) or ()
        ):
            offers += offered(viewer, each.label, again, hint=conditions.describe(viewer, each))
    ask = [
        field(command, "label", "Name"),
        field(command, "mod", "Modifier"),
        field(command, "on", "Only on", list(map(str, USUAL_ROLLS)), extra=True),
    ]
    ask += [
        field(command, "rounds"),
        field(command, "blocks", "Forbids"),
        field(command, "rolls", extra=True),
    ]
    offers.append(
        offer(
            viewer,
            "Another",
            command([character], ""),
            ask + [field(command, "secret")] * character.run_by_gm,
        )
    )
    return Menu("Condition", offers, folded=True)


def takeback(viewer: Viewer, character: Character) -> list[Offer]:
    earlier = viewer.state.earlier.get(character.id)
    return offered(viewer, f"Take back {earlier.what}", Takeback(character)) if earlier else []


def _cards(viewer: Viewer, rolls: list[Roll], views: list[RollView]) -> dict[str, Card]:
    cards = {c.id: card(viewer, c) for c in viewer.roster()}
    for roll, shown in zip(rolls, views, strict=True):
        owing, awaited = roll.owing(viewer.state), roll.waits_for(viewer.state)
        for who in cards.keys() & roll.party():
            # While an attacker is still deciding, there is nothing yet to defend against.
            if who in awaited and not (
                who in owing and shown.deciding and cards[who].name not in shown.waiting
            ):
                cards[who].waiting = "to defend" if who in owing else "to roll"
            elif cards[who].name in shown.waiting:
                cards[who].waiting = cards[who].waiting or "deciding"
    return {made.name: made for made in cards.values()}


def scene(viewer: Viewer, alike: Scene | None = None) -> Scene:
    """`alike` is the same snapshot's scene for another seat that sees the same: all do but the GM's."""
    state, views = viewer.state, viewer.system.views
    up, followed = viewer.shared(turns.whose_turn), viewer.rolls()
    rolls = [views.roll(viewer, roll) for roll in followed]
    for roll, shown in zip(followed, rolls, strict=True) if viewer.seat.role == "player" else ():
        shown.own = any(viewer.controls(state.characters[who]) for who in roll.party())
    acting = viewer.own()
    if viewer.gm:
        acting = [up] if up else []
    return Scene(
        system=viewer.system.name,
        role=viewer.seat.role,
        round=state.round,
        order=alike.order if alike else turns.names_in_order(viewer),
        turn=up.name if up else None,
        characters=alike.characters if alike else _cards(viewer, followed, rolls),
        rolls=rolls,
        waiting=list(dict.fromkeys(name for roll in rolls for name in roll.waiting)),
        last=state.last if viewer.gm else state.last_seen,
        prompts=alike.prompts if alike else _prompts(viewer),
        clock=views.clock(state),
        offers=_gm_offers(viewer) if viewer.gm else _player_offers(viewer, up),
        actions={c.name: actions(viewer, c) for c in acting},
        options=alike.options if alike else state.rules.as_text(),
        event=state.events[-1].title if state.events else "",
        showing=adventure.showing(viewer),
        counters=adventure.counters(viewer),
        handouts=[
            HandoutView(h.title, h.text, h.picture) for h in viewer.handouts() if h.for_all or h.holders
        ],
        chases=views.chases(viewer),
    )


def view(viewer: Viewer) -> dict[str, Any]:
    """The scene as JSON's own types, with each system's own numbers."""
    made: dict[str, Any] = msgspec.to_builtins(scene(viewer))
    for character in viewer.roster():
        made["characters"][character.name].update(viewer.system.views.numbers(viewer, character))
        if viewer.gm:
            made["characters"][character.name]["notes"] = character.notes
        if viewer.controls(character):
            made["characters"][character.name]["details"] = dict(character.details)
    return made


def _decided(viewer: Viewer) -> str:
    """For the GM, once one side has nobody left."""
    state = viewer.state
    if not viewer.gm or not state.round or state.rolls:
        return ""
    for side, who in ((ALLY, "The players have"), (FOE, "The last foe has")):
        has_fled = any(c.side is side and state.has_got_away(c) for c in viewer.cast())
        if has_fled and all(map(state.has_got_away, state.standing(side))):
            return f"{who} got away. End the fight when the story is ready."
    fallen = {c.side for c in viewer.cast() if c.down}
    if ALLY in fallen and not state.standing(ALLY):
        return "No player is standing. End the fight when the story is ready."
    foes = state.standing(FOE)
    if FOE not in fallen or not all(foe.hidden for foe in foes):
        return ""
    if foes:
        return f"Every foe in sight is down. Reveal {listed([foe.name for foe in foes])}, or end the fight."
    return "Every foe is down. End the fight, or bring in more."


def _nobody_to_fight(viewer: Viewer) -> list[str]:
    """An encounter that was prepared hidden arrives hidden, which is easy to forget."""
    foes = viewer.state.standing(FOE) if viewer.gm and viewer.state.round else []
    if foes and all(foe.hidden for foe in foes):
        return ["Every foe is hidden, so the players have no target. Reveal them when you are ready."]
    return []


def _prompts(viewer: Viewer) -> list[str]:
    decided = _decided(viewer)
    return [decided] if decided else [*_nobody_to_fight(viewer), *viewer.system.views.prompts(viewer)]


def _player_offers(viewer: Viewer, up: Character | None) -> list[Offer]:
    if viewer.seat.role == "spectator":
        return []
    if not viewer.own():
        return [offer(viewer, "Make a character", Join(""), [field(Join, "name")], style="primary")]
    style: Style = "primary" if up and viewer.system.rounds.has_acted(up) else ""
    leaving = [] if viewer.state.round else [c for c in viewer.own() if c.is_player and not c.away]
    return [
        *offered(viewer, "End my turn", Next(), style=style),
        _free_roll(viewer),
        *adventure.whisper(viewer),
        *(
            offered(viewer, "I am away", Away(leaving), hint="You take no part until you are back.")
            if leaving
            else []
        ),
    ]


def _free_roll(viewer: Viewer) -> Offer:
    ask = [field(FreeRoll, "dice", "Dice, such as 4D+2", default="2d6"), field(FreeRoll, "secret")]
    return offer(viewer, "Roll dice", FreeRoll(""), ask)


def _gm_offers(viewer: Viewer) -> list[Offer]:
    state, decided = viewer.state, bool(_decided(viewer))
    ways_on = offered(viewer, "Start fight", Start()) if state.characters else []
    # A defense that is owed is the next thing to do, though `next` may be typed.
    if turns.still_to_come(viewer) and not any(roll.owing(state) for roll in state.rolls):
        ways_on += offered(viewer, "Next turn", Next())
    ways_on += offered(viewer, "Next round", Round())
    own = viewer.system.views.offers(viewer)
    if ways_on and not decided and not any(each.style for each in own):
        ways_on[0].style = "primary"
    if state.rolls:
        hint = "Settles every open roll, and rolls for whoever has yet to."
        ways_on.append(offer(viewer, "Accept all", Accept(ALL), hint=hint))
    if len(unseen := [c for c in viewer.cast() if c.hidden and not c.down]) > 1:
        own.append(offer(viewer, "Reveal all", Reveal(unseen), hint=listed([c.name for c in unseen])))
    if not state.round:
        own += sweeping(viewer)
    story = [field(Narrate, "text", "What happens"), field(Narrate, "secret")]
    return [
        *ways_on,
        *own,
        *adventure.next_scene_offer(viewer),
        *(
            offered(viewer, "Initiative", Initiative(), hint=Initiative.summary())
            if state.round <= 1 and not state.had_turn
            else []
        ),
        *adventure.whisper(viewer),
        offer(viewer, "Narrate", Narrate(""), story),
        _free_roll(viewer),
        *offered(viewer, "End fight", End(), style="primary" if decided else ""),
    ]
