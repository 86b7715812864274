"""Open rolls, as the board shows them, with each seat's choices."""

from itertools import islice

from holodice import dice
from holodice.engine.accepting import Accept
from holodice.engine.offers import field, offer
from holodice.engine.views import Offer, RollView, Style
from holodice.engine.words import counted, listed, percent
from holodice.systems.d6 import odds, pools
from holodice.systems.d6.checks import SUCCESS, Struggle, Trial
from holodice.systems.d6.codes import DIE, code
from holodice.systems.d6.combat import ANSWERS, BLOCKED, DEFENSE, DODGE, HIT, MISS, NONE, Hit
from holodice.systems.d6.fighting import Catch, Defend, next_hit
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.rolling import Check, Cp, Judge, Mishap, Total, awaited
from holodice.systems.d6.sheet import DEAD, Sheet
from holodice.systems.d6.throws import D6Roll, Throw

MOST_POINT_OFFERS = 3
MOST_RAISE_OFFERS = 2
MOST_HINTED_OUTCOMES = 6
_GOALS = {SUCCESS: "to succeed", BLOCKED: "to block", HIT: "to hit"}


def show_roll(eye: D6Eye, roll: D6Roll) -> RollView:
    view = RollView(roll.id, roll.title(eye), rolls=roll.workings(eye))
    standing = []
    for throw in roll.pending():
        sheet = eye.state.characters[throw.who or roll.party()[0]]
        if not roll.shows(eye, throw):
            view.waiting.append("GM")
        elif throw.thrown:
            standing.append(_thrown(eye, roll, throw, sheet, view))
        else:
            standing.append(_unthrown(eye, roll, throw, sheet, view))
    if isinstance(roll, Hit):
        standing += _defenses(eye, roll, view)
    if isinstance(roll, Trial):
        standing += _call(eye, roll, view)
    view.standing = " ".join(standing) or "Waiting for the GM."
    view.waiting = list(dict.fromkeys(view.waiting))
    return view


def _waits_for(sheet: Sheet) -> str:
    return sheet.name if sheet.is_player else "GM"


def _thrown(eye: D6Eye, roll: D6Roll, throw: Throw, sheet: Sheet, view: RollView) -> str:
    if roll.points_matter(eye, throw):
        view.waiting.append(_waits_for(sheet))
        if eye.controls(sheet):
            view.offers += _points(eye, roll, throw, sheet)
            if not eye.gm:
                view.offers.append(offer(eye, "Keep my points", Accept, sheet, with_={"roll": roll.id}))
    if roll.drop_matters(throw):
        view.waiting.append("GM")
        if eye.gm:
            view.alerts.append("The wild die shows a 1. You may drop it, and the highest die with it.")
            view.offers.append(offer(eye, f"Mishap: -{throw.drop_cost}", Mishap, sheet, hint=Mishap.help()))
    if eye.gm:
        label = f"Accept {sheet.name}'s" if len(roll.pending()) > 1 else "Accept"
        view.offers.append(offer(eye, label, Accept, sheet, with_={"roll": roll.id}, style="primary"))
    return f"So far: {roll.outcome(throw, throw.total)}."


def _points(eye: D6Eye, roll: D6Roll, throw: Throw, sheet: Sheet) -> list[Offer]:
    if next(t for _, t in eye.state.pending(sheet, thrown=True) if t.points) is not throw:
        return []  # Points go to the oldest open throw.
    now, spendable = roll.outcome(throw, throw.total), roll.spendable(eye, throw)
    raising = roll.every_pip_counts(throw)
    useful = (n for n in range(1, spendable + 1) if roll.outcome(throw, throw.total + 6 * n) != now)
    ask = []
    if eye.option("real_dice") != "no":
        ask.append(field(Cp, "rolled", "Total of the extra dice"))
    offers = []
    for points in islice(useful, MOST_RAISE_OFFERS if raising else MOST_POINT_OFFERS):
        chances = odds.with_points(roll, throw, points)
        buys = _raises(eye, roll, throw, points) if raising else _betters(now, chances)
        if not buys:
            break
        label = f"{counted(points, 'point')}: {buys}"
        offers.append(offer(eye, label, Cp, sheet, points, ask=ask, hint=_breakdown(chances)))
        certain = now not in chances and (len(chances) == 1 or now == MISS)
        if certain and not raising:
            break
    return offers


def _betters(now: str, chances: odds.Odds) -> str:
    """What points buy where they can change the outcome."""
    best = HIT if now == MISS else list(chances)[-1]
    if best in _GOALS:
        return f"{percent(1 - chances.get(now, 0))} {_GOALS[best]}"
    # A chart has several rows, so a surer step up is not all that more points buy.
    return ", ".join(
        f"{percent(chance)} {outcome}" for outcome, chance in reversed(chances.items()) if outcome != now
    )


def _breakdown(chances: odds.Odds) -> str:
    if len(chances) > MOST_HINTED_OUTCOMES:
        return ""
    return ", ".join(f"{outcome} {percent(chance)}" for outcome, chance in chances.items())


def _rival(eye: D6Eye, roll: D6Roll) -> tuple[str, dice.Distribution] | None:
    """The roll that will have to meet this total, if the seat may know its dice."""
    if isinstance(roll, Struggle) and eye.knows(eye.state.characters[roll.second.who]):
        return roll.second.what, odds.spread(roll.second)
    if isinstance(roll, Hit):
        target = eye.state.characters[roll.targets[0].who]
        if eye.knows(target) and (defenses := roll.defenses(eye, target)):
            skill = defenses[0]
            return skill, odds.spread(pools.defense_pool(eye, target, skill)) - ANSWERS[roll.reach][skill]
    return None


def _raises(eye: D6Eye, roll: D6Roll, throw: Throw, points: int) -> str:
    """What points buy where the total itself is somebody else's difficulty. Nothing, if it cannot be met."""
    if not (rival := _rival(eye, roll)):
        return f"raise it to {throw.total + points}-{throw.total + 6 * points}"
    skill, totals = rival
    if not totals.at_least(throw.total + points - 1):
        return ""
    return f"{percent((dice.pool_odds(points, throw.total) - totals).at_least(1))} to beat {skill}"


def _unthrown(eye: D6Eye, roll: D6Roll, throw: Throw, sheet: Sheet, view: RollView) -> str:
    view.waiting.append(_waits_for(sheet) if throw.who else "GM")
    if eye.gm or (throw.who and eye.controls(sheet)):
        if eye.types_dice() and awaited(eye, sheet) is throw:
            ask = [field(Total, "rolled", f"Total of {code(throw.pips)}")]
            view.offers.append(offer(eye, f"Enter {throw.what}", Total, sheet, ask=ask, style="urgent"))
        view.offers.append(offer(eye, "Let the table roll", Accept, sheet, with_={"roll": roll.id}))
    pool = f" ({code(throw.pips)})" if eye.knows(sheet) else ""
    return f"Waiting for {eye.name(sheet) if throw.who else 'the GM'} to roll {throw.what}{pool}."


def _defenses(eye: D6Eye, hit: Hit, view: RollView) -> list[str]:
    sheets = [eye.state.characters[target.who] for target in hit.undecided()]
    aim_is_final = hit.stage == DEFENSE
    for sheet in sheets:
        if aim_is_final:
            view.waiting.append(_waits_for(sheet))
        # The GM's answer for an NPC also accepts the aim, which saves a click.
        may_answer = aim_is_final or (eye.gm and not sheet.is_player)
        if may_answer and eye.controls(sheet) and next_hit(eye, sheet)[0] is hit:
            view.offers += _answers(eye, hit, sheet, view)
    if eye.gm and hit.blast and hit is eye.state.open_blast():
        inside = {target.who for target in hit.targets}
        if near := [c.name for c in eye.cast() if c.id not in inside and c.wound != DEAD]:
            view.offers.append(offer(eye, "Add to the blast", Catch, ask=[field(Catch, "name", "Who", near)]))
    names = [sheet.name for sheet in sheets if eye.sees(sheet)]
    return [f"A hit. Waiting for {listed(names)} to defend."] if names and aim_is_final else []


def _answers(eye: D6Eye, hit: Hit, sheet: Sheet, view: RollView) -> list[Offer]:
    in_sight = [target for target in hit.targets if eye.sees(eye.state.characters[target.who])]
    whose = f"{sheet.name}: " if len(in_sight) > 1 else ""
    ask = []
    if eye.types_dice() and not eye.gm:
        ask.append(field(Defend, "rolled", "Total from real dice"))
    offers = []
    for skill in hit.defenses(eye, sheet):
        if late := pools.late_defense(eye, sheet, skill):
            view.alerts.append(late)
            continue
        throw = pools.defense_pool(eye, sheet, skill)
        chance = odds.spread(throw).at_least(hit.to_block(skill))
        goal = "get clear" if skill == DODGE else "block"
        label = f"{whose}{skill} {code(throw.pips)}: {percent(chance)} to {goal}"
        hint = throw.pool()
        if eye.state.round and skill not in sheet.defenses:
            hint += ". It costs your later rolls 1D."
        style: Style = "urgent" if chance else ""
        offers.append(offer(eye, label, Defend, sheet, skill, ask=ask, hint=hint, style=style))
    style = "" if any(defense.style for defense in offers) else "urgent"
    return [*offers, offer(eye, f"{whose}Take the hit", Defend, sheet, NONE, style=style)]


def _call(eye: D6Eye, trial: Trial, view: RollView) -> list[str]:
    sheet = eye.state.characters[trial.who]
    if trial.throw:
        if eye.gm and trial.difficulty is None:
            ask = [field(Judge, "difficulty", default="moderate")]
            view.offers.append(offer(eye, "Set the difficulty", Judge, sheet, ask=ask))
        return []
    view.waiting.append(_waits_for(sheet))
    view.group = "Called checks"
    throw = pools.action_pool(eye, sheet, trial.skill, trial.mod)
    first = next(call for call in eye.state.calls_on(sheet) if call.skill == trial.skill)
    if eye.controls(sheet) and first is trial and not eye.state.pending(sheet, thrown=True):
        if throw.pips < DIE:
            view.offers.append(offer(eye, "Too few dice to try", Accept, sheet, with_={"roll": trial.id}))
        else:
            label = f"Roll {code(throw.pips)}: {percent(odds.odds(eye, trial)[SUCCESS])} to succeed"
            view.offers.append(
                offer(eye, label, Check, sheet, trial.skill, hint=throw.pool(), style="urgent")
            )
    return [f"Waiting for {sheet.name} to roll, against {trial.difficulty}."]
