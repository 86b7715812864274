"""Open rolls, as the board shows them, with each seat's choices."""

from holodice.engine.offers import field, offer
from holodice.engine.views import Offer, RollView
from holodice.engine.words import counted
from holodice.systems.stell import streaks, wording
from holodice.systems.stell.actions import Check, Defend
from holodice.systems.stell.choices import Accept, Fate, Invoke
from holodice.systems.stell.game import StellEye
from holodice.systems.stell.offers import roll_fields
from holodice.systems.stell.outcomes import CRITS
from holodice.systems.stell.rolls import Side, StellRoll
from holodice.systems.stell.sheet import Sheet


def show_roll(eye: StellEye, roll: StellRoll) -> RollView:
    view = RollView(roll.id, wording.title(eye, roll), rolls=wording.workings(eye, roll))
    if roll.volley:
        view.group = "Volley"
    if side := roll.undeclared():
        _await(eye, roll, eye.state.characters[side.who], view)
        return view
    state = eye.state
    view.standing, view.tone = f"So far: {wording.verdict(roll)}.", wording.tone(eye, roll)
    deciders = [state.characters[who] for who in roll.deciders(state)]
    view.waiting = [c.name for c in deciders]
    if roll.outcome() in CRITS:
        view.waiting.append("GM")
    for each in roll.sides():
        _options(eye, roll, each, view)
    actor = state.characters[roll.actor.who]
    if eye.gm:
        view.offers += _rulings(eye, roll, actor)
    elif any(map(eye.controls, deciders)):
        party = (state.characters[who] for who in roll.party())
        whose = next(c for c in party if c.is_player)
        view.offers.append(offer(eye, "Let it stand", Accept, whose, with_={"roll": roll.id}))
    return view


def _await(eye: StellEye, roll: StellRoll, sheet: Sheet, view: RollView) -> None:
    command = Check if roll.kind == "check" else Defend
    view.standing = f"Waiting for {sheet.name} to {'roll' if command is Check else 'defend'}."
    view.waiting = [sheet.name]
    # A character answers in order, so only the oldest can be answered now.
    first = next(r for r in eye.state.awaited(sheet) if (r.kind == "check") == (command is Check))
    if eye.controls(sheet) and first is roll:
        ask = roll_fields(eye, sheet, command)
        view.offers.append(offer(eye, command.__name__, command, sheet, ask=ask, style="urgent"))


def _options(eye: StellEye, roll: StellRoll, side: Side, view: RollView) -> None:
    sheet = eye.state.characters[side.who]
    live = eye.controls(sheet) and (eye.gm or sheet.id not in roll.waived)
    whose = f"{sheet.name}: " if eye.gm and roll.defender else ""
    steps = roll.fate_steps(sheet, side)
    if steps and sheet.id not in roll.waived:
        points, outcome = steps[0]
        view.alerts.append(f"{counted(points, 'fate point')} of {sheet.name}'s would change it to {outcome}.")
    if live:
        for points, outcome in steps:
            label = f"{whose}Spend {points} fate: {outcome}"
            view.offers.append(offer(eye, label, Fate, sheet, points, style="urgent"))
    if not (name := roll.gm_trait(eye.state, side)):
        return
    trait = streaks.GM_TRAITS[name]
    ask = [] if trait.bonus is None else [field(Invoke, "rolled", "Die rolled in game")]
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
