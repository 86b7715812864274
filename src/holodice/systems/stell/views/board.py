"""Open rolls, as the board shows them, with each seat's choices."""

from msgspec.structs import replace

from holodice.engine.language.words import counted
from holodice.engine.state.effects import DEFENSE
from holodice.engine.views.offers import field, offer, offered
from holodice.engine.views.shapes import Offer, RollView
from holodice.systems.stell import wording
from holodice.systems.stell.commands.choices import Accept, Fate, Invoke, thrown_by
from holodice.systems.stell.commands.short_form import answer_to
from holodice.systems.stell.rules import streaks
from holodice.systems.stell.rules.game import StellViewer
from holodice.systems.stell.rules.outcomes import CRITS
from holodice.systems.stell.rules.rolls import StellRoll
from holodice.systems.stell.rules.sheet import Sheet
from holodice.systems.stell.rules.streaks import GmTrait
from holodice.systems.stell.rules.throws import Throw
from holodice.systems.stell.views.offers import roll_fields


def show_roll(viewer: StellViewer, roll: StellRoll) -> RollView:
    state = viewer.state
    view = RollView(roll.id, wording.title(viewer, roll), rolls=wording.workings(viewer, roll))
    if roll.volley:
        view.group = "Volley"
    elif roll.call and viewer.sees_several_in(state.calls[roll.call]):
        view.group = "Called rolls"
    if throw := roll.undeclared():
        sheet = state.characters[throw.who]
        view.standing = (
            f"Waiting for {viewer.name(sheet)} to {'defend' if throw.purpose is DEFENSE else 'roll'}."
        )
        view.waiting = [sheet.name if viewer.sees(sheet) else "GM"]
        if viewer.controls(sheet):
            command = answer_to(viewer, roll)
            ask = roll_fields(viewer, sheet, type(command))
            view.offers = offered(viewer, command.verb().capitalize(), command, ask, style="urgent")
        return view
    if not roll.place:
        view.standing = "Waiting for the others to defend."
        return view
    view.standing, view.tone = f"So far: {wording.verdict(roll)}.", wording.tone(viewer, roll)
    deciders = [state.characters[who] for who in roll.deciders(state)]
    view.waiting, view.deciding = [c.name for c in deciders] + ["GM"] * (roll.outcome() in CRITS), True
    for throw in roll.throws():
        _fate(viewer, roll, throw, view)
        _gm_trait(viewer, roll, throw, view)
    if viewer.gm:
        view.offers += _rulings(viewer, roll)
    elif any(map(viewer.controls, deciders)):
        party = [state.characters[who] for who in roll.party()]
        whose = min((c for c in party if viewer.sees(c)), key=lambda c: not viewer.controls(c))
        view.offers.append(offer(viewer, "Let it stand", Accept(whose, roll.id)))
    return view


def _whose(viewer: StellViewer, roll: StellRoll, sheet: Sheet) -> str:
    return f"{sheet.name}: " if roll.defender and (viewer.gm or len(viewer.own()) > 1) else ""


def _fate(viewer: StellViewer, roll: StellRoll, throw: Throw, view: RollView) -> None:
    sheet = viewer.state.characters[throw.who]
    steps, waived = roll.fate_steps(sheet, throw), sheet.id in roll.waived
    if steps and not waived:
        points, outcome = steps[0]
        view.alerts.append(f"{counted(points, 'fate point')} of {sheet.name}'s would change it to {outcome}.")
    which = roll.id if len(thrown_by(viewer, sheet)) > 1 else 0
    for points, outcome in steps if viewer.gm or not waived else ():
        label = f"{_whose(viewer, roll, sheet)}Spend {points} fate: {outcome}"
        view.offers += offered(viewer, label, Fate(sheet, points, which), style="" if viewer.gm else "urgent")


def _gm_trait(viewer: StellViewer, roll: StellRoll, throw: Throw, view: RollView) -> None:
    if not (trait := roll.gm_trait(viewer.state, throw)):
        return
    sheet, title, humbling = (
        viewer.state.characters[throw.who],
        wording.GM_TRAIT_TITLES[trait],
        trait is GmTrait.HUMILITY,
    )
    streak = wording.streak(streaks.streak_for(roll.rules, trait))
    view.alerts.append(
        f'That is {streak}: {"another player" if humbling else sheet.name} may invoke "{title}".'
    )
    invokers = [c for c in viewer.own() if c.is_player and not c.away and (c is not sheet) == humbling]
    if invokers := [c for c in invokers if viewer.gm or c.id not in roll.waived]:
        ask = []
        if humbling and len(invokers) > 1:
            ask.append(field(Invoke, "by", "Invoked by", [c.name for c in invokers], required=True))
        if trait is not GmTrait.FATES:
            ask.append(field(Invoke, "rolled", "Die rolled in game"))
        label = _whose(viewer, roll, sheet) + wording.gm_trait_label(roll.rules, trait)
        command = Invoke(str(trait), sheet, invokers[0] if humbling else None, roll=roll.id)
        view.offers += offered(viewer, label, command, ask, title, "urgent")


def _rulings(viewer: StellViewer, roll: StellRoll) -> list[Offer]:
    state, outcome = viewer.state, roll.outcome()
    accept = Accept(state.characters[roll.target if roll.sweep else roll.actor.who], roll.id)
    if outcome not in CRITS:
        return [offer(viewer, "Accept", accept, style="primary")]
    _, change = roll.stakes(state, outcome)
    _, lesser = replace(roll, consequence="any").stakes(state, outcome)
    ask = [field(Accept, "consequence", "What happens", required=True)]
    whom = state.characters[roll.consequence_for()].name
    ask += [
        field(Accept, "mod", f"As a condition on {whom}: modifier", extra=True),
        field(Accept, "blocks", "Forbids", extra=True),
    ]
    ask += [field(Accept, "rounds", extra=True), field(Accept, "rolls", extra=True)]
    return [
        offer(viewer, f"Accept: {change:+} hp" if change else "Accept", accept, style="primary"),
        offer(viewer, f"{abs(lesser)} hp and a consequence" if lesser else "With a consequence", accept, ask),
    ]
