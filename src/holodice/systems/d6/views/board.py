"""Open rolls, as the board shows them, with each seat's choices."""

from itertools import islice

from holodice.dice import Distribution
from holodice.engine.commands.accepting import Accept
from holodice.engine.language.words import counted, percent
from holodice.engine.state.rolls import Odds
from holodice.engine.views.offers import allowed, field, offer, offered
from holodice.engine.views.shapes import Offer, RollView
from holodice.systems.d6.commands.checks import Check, Judge
from holodice.systems.d6.commands.dice import Cp, Mishap, Total
from holodice.systems.d6.rules.attacks import AttackRoll
from holodice.systems.d6.rules.checks import CheckRoll, ContestRoll
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.outcomes import BLOCKED, MISS, Outcome
from holodice.systems.d6.rules.rolls import D6Roll
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.rules.throws import Throw, bought_odds
from holodice.systems.d6.rules.wounds import DEATH_ROLL
from holodice.systems.d6.views import hits
from holodice.systems.d6.views.open_roll import OpenRoll

MOST_POINT_OFFERS = 3
MOST_RAISE_OFFERS = 2
MOST_HINTED_OUTCOMES = 6
_GOALS: dict[str, str] = {Outcome.SUCCESS: "to succeed", BLOCKED: "to block", Outcome.HIT: "to hit"}


def show_roll(viewer: D6Viewer, roll: D6Roll) -> RollView:
    """Every roll shows its dice alike. A hit and a check can also wait for something other than dice."""
    shown = OpenRoll(viewer, roll)
    for throw in roll.pending():
        sheet = viewer.state.characters[roll.keeper(throw)]
        if not roll.shows(viewer, throw):
            shown.wait_for()
        elif throw.complete:
            _thrown(shown, throw, sheet)
        else:
            _unthrown(shown, throw, sheet)
    hits.show_blast(shown)
    match roll:
        case AttackRoll():
            hits.show_defenses(shown, roll)
            hits.show_reactions(shown, roll)
        case CheckRoll():
            _check(shown, roll)
    return shown.finished()


def _thrown(shown: OpenRoll, throw: Throw, sheet: Sheet) -> None:
    viewer, roll = shown.viewer, shown.roll
    shown.view.deciding = True
    if roll.points_matter(viewer.state, throw):
        shown.wait_for(sheet)
        if viewer.controls(sheet):
            shown.add(sheet, _points(viewer, roll, throw, sheet))
            if not viewer.gm:
                shown.add(sheet, [offer(viewer, "Keep my points", Accept(sheet, roll.id))])
    if roll.drop_matters(throw):
        shown.wait_for()
        if viewer.gm:
            shown.view.alerts.append("The wild die shows a 1. You may drop it, and the highest die with it.")
            label = f"Mishap: -{throw.drop_cost}"
            shown.add(sheet, [offer(viewer, label, Mishap(sheet, roll.id), hint=Mishap.summary())])
    if viewer.gm:
        shown.add(sheet, [offer(viewer, "Accept", Accept(sheet, roll.id), style="primary")])
    is_one_of_several = len(roll.pending()) > 1 or (isinstance(roll, ContestRoll) and throw is roll.second)
    whose = f" for {viewer.name(sheet)}" if is_one_of_several else ""
    shown.say(f"So far{whose}: {roll.outcome(throw, throw.total)}.")


def _points(viewer: D6Viewer, roll: D6Roll, throw: Throw, sheet: Sheet) -> list[Offer]:
    now, spendable = roll.outcome(throw, throw.total), roll.spendable(viewer.state, throw)
    raising = roll.every_pip_counts(throw)
    useful = (n for n in range(1, spendable + 1) if roll.outcome(throw, roll.best_with(throw, n)) != now)
    offers = []
    for points in islice(useful, MOST_RAISE_OFFERS if raising else MOST_POINT_OFFERS):
        totals = bought_odds(points, roll.rules.cp_cap == "book") + throw.total
        chances = roll.tally(throw, totals)
        buys = _raises(viewer, roll, throw, points, totals) if raising else _betters(now, chances)
        if not buys:
            break
        label = f"{counted(points, 'point')}: {buys}"
        hint = "" if raising or now == MISS or now not in chances else _breakdown(chances)
        offers += offered(viewer, label, Cp(sheet, points, roll=roll.id), hint=hint)
        certain = now not in chances and (len(chances) == 1 or now == MISS)
        if certain and not raising:
            break
    return offers


def _betters(now: str, chances: Odds) -> str:
    """What points buy where they can change the outcome."""
    best = Outcome.HIT if now == MISS else list(chances)[-1]
    if best in _GOALS:
        return f"{percent(1 - chances.get(now, 0))} {_GOALS[best]}"
    # A chart has several rows, so a surer step up is not all that more points buy.
    return ", ".join(
        f"{percent(chance)} {outcome}" for outcome, chance in reversed(chances.items()) if outcome != now
    )


def _breakdown(chances: Odds) -> str:
    """The label already says all there is of two outcomes."""
    if not 2 < len(chances) <= MOST_HINTED_OUTCOMES:
        return ""
    return ", ".join(f"{outcome} {percent(chance)}" for outcome, chance in chances.items())


def _raises(viewer: D6Viewer, roll: D6Roll, throw: Throw, points: int, raised: Distribution) -> str:
    """What points buy where the total itself is somebody else's difficulty. Nothing, if it cannot be met."""
    if not (rival := roll.rival(viewer)):
        return f"raise it to {throw.total + points}-{throw.total + 6 * points}" + " or more" * bool(
            raised.left_out
        )
    skill, totals = rival
    if not totals.at_least(throw.total + points - 1):
        return ""
    return f"{percent((raised - totals).at_least(1))} to beat {skill}"


def _unthrown(shown: OpenRoll, throw: Throw, sheet: Sheet) -> None:
    viewer, roll = shown.viewer, shown.roll
    is_theirs = throw.who and not roll.secret
    shown.wait_for(sheet if is_theirs else None)
    pool = code(throw.seen_by(viewer).to_throw)
    what = f"bought dice for {throw.what}" if throw.thrown else throw.what
    if viewer.gm or (is_theirs and viewer.controls(sheet)):
        if viewer.types_dice():
            dice = f"{sheet.name}'s {what}" if throw.who else what.capitalize()
            ask = [field(Total, "rolled", f"{dice}: total of {pool}")]
            shown.add(sheet, offered(viewer, "Enter", Total(sheet, 0, roll.id), ask, style="urgent"))
        else:
            shown.view.alerts.append(f"Roll {pool}, and tell the GM the total.")
        shown.add(sheet, [offer(viewer, "Let the table roll", Accept(sheet, roll.id))])
    who = viewer.name(sheet) if is_theirs else "the GM"
    article = "the " if throw.thrown or what == DEATH_ROLL else ""
    is_known = viewer.knows(sheet) and throw.is_known_to(viewer)
    shown.say(f"Waiting for {who} to roll {article}{what}{f' ({pool})' * is_known}.")


def _check(shown: OpenRoll, check: CheckRoll) -> None:
    viewer = shown.viewer
    sheet = viewer.state.characters[check.who]
    if check.difficulty is None:
        ask = [field(Judge, "difficulty", default="moderate")]
        shown.add(None, offered(viewer, "Set the difficulty", Judge(sheet, 0, check.id), ask))
    if not check.called():
        return
    shown.wait_for(sheet)
    shown.view.group = "Called checks"
    if allowed(viewer, command := Check(sheet, check.skill, roll=check.id)):
        _, throw = command.plan(viewer)
        label = f"Roll {code(throw.pips)}: {percent(check.odds(viewer)[Outcome.SUCCESS])} to succeed"
        hint = throw.pool() if throw.modifiers else ""
        shown.add(sheet, [offer(viewer, label, command, hint=hint, style="urgent")])
    elif viewer.controls(sheet):
        shown.add(sheet, [offer(viewer, "Too few dice to try", Accept(sheet, check.id))])
    shown.say(f"Waiting for {viewer.name(sheet)} to roll, against {check.difficulty}.")
