"""What the board shows: cards, open rolls, and each seat's offers."""

from typing import Any

from holodice.engine.offers import field, offer
from holodice.engine.prep import together
from holodice.engine.rounds import ALL
from holodice.engine.story import Tone
from holodice.engine.views import Card, Choice, Field, Meter, Offer, RollView, Style, Tag
from holodice.engine.words import counted
from holodice.systems.stell import gear, streaks, traits, wording
from holodice.systems.stell.actions import Attack, Call, Check, Defend, Heal, Rest, Rolling, Slice, Volley
from holodice.systems.stell.choices import Accept, Fate, Invoke
from holodice.systems.stell.due import Paste
from holodice.systems.stell.game import StellEye, foes
from holodice.systems.stell.outcomes import CRITS
from holodice.systems.stell.rolls import Side, StellRoll
from holodice.systems.stell.sheet import MINION, MOST_FATE, Sheet


def card(eye: StellEye, sheet: Sheet) -> Card:
    made = Card(sheet.name, sheet.kind, sheet.health, acted=sheet.acted)
    if not eye.knows(sheet):
        return made
    made.meters.append(Meter("hp", sheet.hp, sheet.max_hp, health=True))
    tags = made.tags
    if sheet.is_player:
        made.meters.append(Meter("fate", sheet.fate, MOST_FATE))
    if sheet.mod:
        tags.append(Tag(f"{sheet.mod:+}", hint="On all its rolls."))
    if sheet.streak:
        near = streaks.BY_STREAK.get(sheet.streak + (1 if sheet.streak > 0 else -1))
        hint = streaks.describe(sheet.streak) + (
            f'. One more offers "{streaks.GM_TRAITS[near].title}"' if near else ""
        )
        tone: Tone = "crit" if near else "good" if sheet.streak > 0 else "bad"
        tags.append(Tag(f"streak {sheet.streak:+}", tone, f"{hint}."))
    tags += [Tag(f"{name} locked", "quiet", traits.lock_reason(eye, sheet, name)) for name in sheet.locked]
    if sheet.penalties:
        tags.append(
            Tag(f"{traits.PENALTY * sheet.penalties} next", "bad", "Strain, on the next attack or defense.")
        )
    tags += [
        Tag(f"skips round {n}", "bad", "Strain: no action, but still a defense.") for n in sheet.forfeits
    ]
    return made


def numbers(eye: StellEye, sheet: Sheet) -> dict[str, Any]:
    if not eye.knows(sheet):
        return {}
    return {
        **{key: getattr(sheet, key) for key in ("hp", "max_hp", "fate", "streak", "mod")},
        **{key: list(getattr(sheet, key)) for key in ("gear", "abilities", "locked")},
        "traits": {trait.name: trait.kind for trait in sheet.traits},
    }


def _asks(eye: StellEye, sheet: Sheet, command: type[Rolling]) -> list[Field]:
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
        return _volley(eye) if not sheet.down else []
    # The open roll comes first: settling it could fell the roller, or the target.
    if state.cannot_act(sheet) or state.awaited(sheet) or _unsettled(eye, sheet):
        return []
    offers = []
    passing = {"pass": "yes"} if state.round else {}
    if eye.gm or not sheet.acted:
        enemies = foes(eye, sheet)
        others = [c for c in eye.cast() if c.is_player == sheet.is_player and c is not sheet and not c.down]
        if enemies + others and (state.round or eye.gm):
            friends = _targets(eye, [c for c in others if c.id != sheet.target], extra=bool(enemies))
            ask = [
                field(Attack, "target", choices=_targets(eye, enemies) + friends),
                *_asks(eye, sheet, Attack),
            ]
            ask.append(field(Attack, "against", "Defender's die", extra=True))
            style: Style = "primary" if enemies and state.round and not sheet.acted else ""
            offers.append(offer(eye, "Attack", Attack, sheet, with_=passing, ask=ask, style=style))
        if enemies:
            target = field(Attack, "target", choices=_targets(eye, enemies))
            offers += together(
                eye, sheet, target, lambda c: not state.cannot_act(c) and not _unsettled(eye, c)
            )
        if gear.can_heal(sheet):
            hurt = [c for c in [sheet, *others] if c.hp < c.max_hp]
            hurt += [c for c in eye.cast() if c.is_player and c.down and not state.round]
            if hurt:
                hurt.sort(key=lambda c: c.hp)
                ask = [field(Heal, "target", choices=_targets(eye, hurt)), *_asks(eye, sheet, Heal)]
                offers.append(offer(eye, "Heal", Heal, sheet, with_=passing, ask=ask, hint=Heal.help()))
        if gear.can_slice(sheet):
            ask = _asks(eye, sheet, Slice)
            offers.append(offer(eye, "Slice", Slice, sheet, with_=passing, ask=ask, hint=Slice.help()))
    offers.append(offer(eye, "Check", Check, sheet, ask=_asks(eye, sheet, Check), hint=Check.help()))
    if eye.gm and sheet.is_player:
        offers.append(offer(eye, "Defend", Defend, sheet, ask=_asks(eye, sheet, Defend), hint=Defend.help()))
        offers.append(
            offer(eye, "Call for a check", Call, sheet, ask=[field(Call, "mod", "Modifier", extra=True)])
        )
    return offers


def _unsettled(eye: StellEye, sheet: Sheet) -> bool:
    return any(roll.place and roll.side_of(sheet.id) for roll in eye.state.rolls)


def _volley(eye: StellEye) -> list[Offer]:
    state = eye.state
    if state.rolls or not state.round or not state.mob() or not state.standing_players():
        return []
    ready = not state.volleyed and all(c.acted or state.cannot_act(c) for c in state.standing_players())
    return [
        offer(
            eye, "Volley", Volley, with_={"pass": "yes"}, hint=Volley.help(), style="urgent" if ready else ""
        )
    ]


def offers(eye: StellEye) -> list[Offer]:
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
    if not eye.gm or not state.round or state.rolls:
        return []
    players = state.standing_players()
    npcs = [c for c in eye.cast() if not c.is_player]
    if npcs and all(c.down for c in npcs):
        return ["Every foe is out. End the fight, or bring in more."]
    if not players:
        return ["No player is standing. End the fight, and the fallen come round with 1 hp."]
    if state.mob() and not state.volleyed and all(c.acted or state.cannot_act(c) for c in players):
        return ["Every player has acted. The mob has yet to fire."]
    return []


def show_roll(eye: StellEye, roll: StellRoll) -> RollView:
    view = RollView(roll.id, wording.title(eye, roll), rolls=wording.workings(eye, roll))
    view.group = "Volley" * roll.volley
    if side := roll.undeclared():
        _await(eye, roll, eye.state.characters[side.who], view)
        return view
    state = eye.state
    view.standing, view.tone = f"So far: {wording.verdict(roll)}.", wording.tone(eye, roll)
    deciders = [state.characters[who] for who in roll.deciders(state)]
    view.waiting = [c.name for c in deciders] + ["GM"] * (roll.outcome() in CRITS)
    for each in roll.sides():
        _options(eye, roll, each, view)
    actor = state.characters[roll.actor.who]
    if eye.gm:
        view.offers += _rulings(eye, roll, actor)
    elif any(map(eye.controls, deciders)):
        whose = next(
            c for c in map(state.characters.__getitem__, roll.party()) if eye.sees(c) and c.is_player
        )
        view.offers.append(offer(eye, "Let it stand", Accept, whose, with_={"roll": roll.id}))
    return view


def _await(eye: StellEye, roll: StellRoll, sheet: Sheet, view: RollView) -> None:
    command = Check if roll.kind == "check" else Defend
    view.standing = f"Waiting for {sheet.name} to {'roll' if command is Check else 'defend'}."
    view.waiting = [sheet.name]
    # A character answers in order, so only the oldest can be answered now.
    first = next(r for r in eye.state.awaited(sheet) if (r.kind == "check") == (command is Check))
    if eye.controls(sheet) and first is roll:
        ask = _asks(eye, sheet, command)
        view.offers.append(offer(eye, command.__name__, command, sheet, ask=ask, style="urgent"))


def _options(eye: StellEye, roll: StellRoll, side: Side, view: RollView) -> None:
    sheet = eye.state.characters[side.who]
    live = eye.controls(sheet) and (eye.gm or sheet.id not in roll.waived)
    whose = f"{sheet.name}: " * bool(eye.gm and roll.defender)
    steps = roll.fate_steps(sheet, side)
    if steps and sheet.id not in roll.waived:
        view.alerts.append(
            f"{counted(steps[0][0], 'fate point')} of {sheet.name}'s would make it {steps[0][1]}."
        )
    for points, outcome in steps * live:
        view.offers.append(
            offer(eye, f"{whose}Spend {points} fate: {outcome}", Fate, sheet, points, style="urgent")
        )
    if not (name := roll.gm_trait(eye.state, side)):
        return
    trait = streaks.GM_TRAITS[name]
    ask = [field(Invoke, "rolled", "Die rolled in game")] * (trait.bonus is not None)
    who, label = sheet.name, f"{whose}{trait.label.capitalize()}"
    if name == streaks.HUMILITY:
        who = "another player"
        others = [
            c.name
            for c in eye.own()
            if c.is_player and c is not sheet and (eye.gm or c.id not in roll.waived)
        ]
        live = bool(others)
        ask = [field(Invoke, "by", "Invoked by", others, required=True), *ask]
    view.alerts.append(f'That is {streaks.describe(trait.streak)}: {who} may invoke "{trait.title}".')
    if live:
        view.offers.append(offer(eye, label, Invoke, name, sheet, ask=ask, hint=trait.title, style="urgent"))


def _rulings(eye: StellEye, roll: StellRoll, actor: Sheet) -> list[Offer]:
    outcome = roll.outcome()
    _, change = roll.stakes(outcome)
    by = {"roll": roll.id}
    label = f"Accept: {change:+} hp" if change and outcome in CRITS else "Accept"
    made = [offer(eye, label, Accept, actor, with_=by, style="primary")]
    if outcome in CRITS:
        label = "1 hp and a consequence" if change else "With a consequence"
        ask = [field(Accept, "consequence", "What happens", required=True)]
        made.append(offer(eye, label, Accept, actor, with_=by, ask=ask))
    return made
