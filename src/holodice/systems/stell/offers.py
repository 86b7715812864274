"""What a character, and the GM, can do now."""

from holodice.engine.accepting import ALL
from holodice.engine.groups import together
from holodice.engine.offers import field, offer
from holodice.engine.views import Choice, Field, Offer, Style
from holodice.systems.stell import gear, traits
from holodice.systems.stell.actions import Attack, Call, Check, Defend, Heal, Rest, Rolling, Slice, Volley
from holodice.systems.stell.game import Game, StellEye, foes
from holodice.systems.stell.paste import Paste
from holodice.systems.stell.sheet import MINION, Sheet


def roll_fields(eye: StellEye, sheet: Sheet, command: type[Rolling]) -> list[Field]:
    free = [trait for trait in sheet.traits if trait.name not in sheet.locked]
    asks = []
    if free:
        choices = [Choice(t.name, f"{t.name} {traits.BONUS[t.kind]:+}", traits.EFFECTS[t.kind]) for t in free]
        asks.append(field(command, "trait", "Traits", choices))
    if balanced := [trait.name for trait in free if trait.kind == "balanced"]:
        costs = [Choice(strain, traits.STRAINS[strain].capitalize()) for strain in traits.open_strains(eye)]
        asks.append(field(command, "strain", "Strain", costs, required=True, needs=balanced))
    return [
        *asks,
        field(command, "rolled", "Die rolled in game"),
        field(command, "say", "Describe it", extra=eye.gm),
        field(command, "mod", "Modifier", extra=True),
    ]


def _targets(eye: StellEye, sheets: list[Sheet], extra: bool = False) -> list[Choice]:
    return [Choice(c.name, hint=f"{c.hp} hp" if eye.knows(c) else c.health, extra=extra) for c in sheets]


def actions(eye: StellEye, sheet: Sheet) -> list[Offer]:
    state = eye.state
    if sheet.kind == MINION:
        return [] if sheet.down else _volley(eye)
    # The open roll comes first: settling it could fell the roller, or the target.
    if state.cannot_act(sheet) or state.awaited(sheet) or _unsettled(eye, sheet):
        return []
    made = []
    if eye.gm or not sheet.acted:
        made += _attack(eye, sheet) + _equipment(eye, sheet)
    made.append(offer(eye, "Check", Check, sheet, ask=roll_fields(eye, sheet, Check), hint=Check.help()))
    if eye.gm and sheet.is_player:
        ask = roll_fields(eye, sheet, Defend)
        made.append(offer(eye, "Defend", Defend, sheet, ask=ask, hint=Defend.help()))
        ask = [field(Call, "mod", "Modifier", extra=True)]
        made.append(offer(eye, "Call for a check", Call, sheet, ask=ask))
    return made


def _friends(eye: StellEye, sheet: Sheet) -> list[Sheet]:
    return [c for c in eye.cast() if c.is_player == sheet.is_player and c is not sheet and not c.down]


def _passing(eye: StellEye) -> dict[str, str]:
    """In a fight, the button for an action passes the turn too."""
    return {"pass": "yes"} if eye.state.round else {}


def _attack(eye: StellEye, sheet: Sheet) -> list[Offer]:
    state, enemies = eye.state, foes(eye, sheet)
    listed = {sheet.id, *(foe.id for foe in enemies)}
    others = [c for c in eye.cast() if c.id not in listed and not c.down]
    if not (enemies or others) or not (state.round or eye.gm):
        return []
    targets = _targets(eye, enemies) + _targets(eye, others, extra=bool(enemies))
    ask = [field(Attack, "target", choices=targets), *roll_fields(eye, sheet, Attack)]
    ask.append(field(Attack, "against", "Defender's die", extra=True))
    style: Style = "primary" if enemies and state.round and not sheet.acted else ""
    made = [offer(eye, "Attack", Attack, sheet, with_=_passing(eye), ask=ask, style=style)]
    if enemies:
        target = field(Attack, "target", choices=_targets(eye, enemies))
        made += together(eye, sheet, target, lambda c: not state.cannot_act(c) and not _unsettled(eye, c))
    return made


def _equipment(eye: StellEye, sheet: Sheet) -> list[Offer]:
    made = []
    if gear.can_heal(sheet) and (hurt := _patients(eye, sheet)):
        ask = [field(Heal, "target", choices=_targets(eye, hurt)), *roll_fields(eye, sheet, Heal)]
        made.append(offer(eye, "Heal", Heal, sheet, with_=_passing(eye), ask=ask, hint=Heal.help()))
    if gear.can_slice(sheet):
        ask = roll_fields(eye, sheet, Slice)
        made.append(offer(eye, "Slice", Slice, sheet, with_=_passing(eye), ask=ask, hint=Slice.help()))
    return made


def _patients(eye: StellEye, healer: Sheet) -> list[Sheet]:
    hurt = [c for c in [healer, *_friends(eye, healer)] if c.hp < c.max_hp]
    if not eye.state.round:
        hurt += [c for c in eye.cast() if c.is_player and c.down]
    return sorted(hurt, key=lambda c: c.hp)


def _unsettled(eye: StellEye, sheet: Sheet) -> bool:
    return any(roll.place and roll.side_of(sheet.id) for roll in eye.state.rolls)


def _mob_is_due(state: Game) -> bool:
    return not state.volleyed and all(c.acted or state.cannot_act(c) for c in state.standing_players())


def _volley(eye: StellEye) -> list[Offer]:
    state = eye.state
    if state.rolls or not state.round or not state.mob() or not state.standing_players():
        return []
    style: Style = "urgent" if _mob_is_due(state) else ""
    return [offer(eye, "Volley", Volley, with_=_passing(eye), hint=Volley.help(), style=style)]


def table_offers(eye: StellEye) -> list[Offer]:
    state = eye.state
    made = _volley(eye)
    if any(not state.cannot_act(c) for c in state.standing_players()) and not state.rolls:
        made.append(offer(eye, "Everyone checks", Call, ALL, hint=Call.help()))
    if not state.round and not state.rolls and any(c.is_player and c.hp < c.max_hp for c in eye.cast()):
        made.append(offer(eye, "Rest", Rest, hint=Rest.help()))
    if state.round or state.rolls:
        chat = field(Paste, "chat", "Game chat")
        chat.type = "long"
        made.append(offer(eye, "Paste chat", Paste, ask=[chat], hint=Paste.help()))
    return made


def prompts(eye: StellEye) -> list[str]:
    state = eye.state
    if eye.gm and state.round and not state.rolls and state.mob() and _mob_is_due(state):
        return ["Every player has acted. The mob has yet to fire."]
    return []
