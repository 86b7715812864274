"""Cards and open rolls, as the board shows them."""

from typing import Any

from holodice import dice
from holodice.engine.offers import field, offer
from holodice.engine.rounds import Accept
from holodice.engine.views import Card, Meter, Offer, RollView, Tag
from holodice.engine.words import counted, listed, percent
from holodice.systems.d6 import odds, pools
from holodice.systems.d6.catalog import SKILLS
from holodice.systems.d6.checks import SUCCESS, Struggle, Trial
from holodice.systems.d6.clock import span
from holodice.systems.d6.codes import DIE, code
from holodice.systems.d6.combat import ANSWERS, BLOCKED, DAMAGE, DEFENSE, DODGE, MISS, NONE, Hit
from holodice.systems.d6.fighting import Catch, Defend, next_hit
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.rolling import Check, Cp, Judge, Mishap, Total, awaited
from holodice.systems.d6.sheet import DEAD, INCAPACITATED, MORTAL, WOUNDS, Sheet
from holodice.systems.d6.throws import D6Roll, Throw

MOST_POINT_OFFERS = 3
_GOALS = {SUCCESS: "to succeed", BLOCKED: "to block", "hit": "to hit"}


def card(eye: D6Eye, sheet: Sheet) -> Card:
    state = eye.state
    made = Card(sheet.name, sheet.kind, WOUNDS[sheet.wound], tags=condition(eye, sheet))
    made.meters.append(Meter("", DEAD - sheet.wound, DEAD, WOUNDS[sheet.wound], health=True))
    if not eye.knows(sheet):
        return made
    made.acted = sheet.taken >= max(pools.allowed(sheet), 1)
    if sheet.cp or sheet.is_player:
        made.meters.append(Meter("CP", sheet.cp))
    if state.round and not sheet.down and (sheet.declared is not None or sheet.taken > 1):
        actions = max(pools.allowed(sheet), sheet.taken)
        made.tags.append(Tag(f"{sheet.taken}/{counted(actions, 'action')}", hint="Taken, of those declared."))
    made.tags += [Tag(skill, hint="A defense kept ready this round, for -1D.") for skill in sheet.defenses]
    if sheet.draft:
        made.tags.append(
            Tag("draft", "quiet", "It can play, but has not been checked against the creation rules.")
        )
    return made


def condition(eye: D6Eye, sheet: Sheet) -> list[Tag]:
    clock = eye.state.clock
    tags = [Tag("stunned", "bad", "-1D until the end of the round after the hit.")] * bool(sheet.stun)
    if sheet.dying:
        chances = ", ".join(
            f"{percent(odds.survival(sheet, n))} to last {counted(n, 'round')}" for n in (1, 3, 5)
        )
        tags.append(Tag(f"dying, round {sheet.dying}", "fumble", f"2D under the count kills: {chances}."))
    elif sheet.wound == MORTAL:
        tags.append(Tag("stable", hint="Unconscious, with no more death rolls. Another wound still kills."))
    if sheet.wound == INCAPACITATED and sheet.wakes:
        tags.append(Tag(f"wakes in {span(sheet.wakes - clock)}", hint="Once awake, they still cannot act."))
    if sheet.care == "bacta":
        tags.append(Tag(f"bacta: {span(sheet.due - clock)} left", "good", "Then they are fully healed."))
    elif sheet.care:
        how = "active" if sheet.active else "resting"
        tags.append(
            Tag(f"{how}: roll in {span(sheet.due - clock)}", hint="A Strength roll, when the time is up.")
        )
    return tags


def numbers(eye: D6Eye, sheet: Sheet) -> dict[str, Any]:
    seen = {"wound": WOUNDS[sheet.wound], "stunned": sheet.stun > 0}
    if not eye.knows(sheet):
        return seen
    return seen | {
        **{key: getattr(sheet, key) for key in ("cp", "credits", "species", "draft")},
        "background": dict(sheet.background),
        "attributes": {name: code(pips) for name, pips in sheet.attributes.items()},
        "skills": {name: code(sheet.code(name)) for name in (*SKILLS, *sheet.custom)},
        "gear": [item.name for item in sheet.gear for _ in range(item.count)],
    }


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
    now, most = roll.outcome(throw, throw.total), roll.spendable(eye, throw)
    fewest = next(n for n in range(1, most + 1) if roll.outcome(throw, throw.total + 6 * n) != now)
    offers = []
    for points in range(fewest, min(most, fewest + MOST_POINT_OFFERS - 1) + 1):
        chances = odds.with_points(roll, throw, points)
        best = list(chances)[-1]
        if now[-1].isdigit():
            buys = _raises(eye, roll, throw, points)
        else:
            goal = "to hit" if now == MISS else _GOALS.get(best, f"to do better than {now}")
            buys = f"{percent(1 - chances.get(now, 0))} {goal}"
        ask = [field(Cp, "rolled", "Total of the extra dice")] * (eye.option("real_dice") != "no")
        hint = ", ".join(f"{outcome} {percent(chance)}" for outcome, chance in chances.items()) * (
            len(chances) < 7
        )
        offers.append(
            offer(eye, f"{counted(points, 'point')}: {buys}", Cp, sheet, points, ask=ask, hint=hint)
        )
        if (
            len(offers) == 2
            if now[-1].isdigit()
            else now not in chances and (len(chances) == 1 or now == MISS)
        ):
            break
    return offers


def _raises(eye: D6Eye, roll: D6Roll, throw: Throw, points: int) -> str:
    """What points buy where the total itself is somebody else's difficulty."""
    raised = dice.pool_odds(points, throw.total)
    if isinstance(roll, Struggle) and eye.knows(eye.state.characters[roll.second.who]):
        return f"{percent((raised - odds.spread(roll.second)).at_least(1))} to win"
    if isinstance(roll, Hit) and eye.knows(target := eye.state.characters[roll.targets[0].who]):
        for skill in roll.defenses(eye, target)[:1]:
            guard = odds.spread(pools.defense_pool(eye, target, skill)) - ANSWERS[roll.reach][skill]
            return f"{percent((raised - guard).at_least(1))} to beat {skill}"
    return f"raise it to {throw.total + points}-{throw.total + 6 * points}"


def _unthrown(eye: D6Eye, roll: D6Roll, throw: Throw, sheet: Sheet, view: RollView) -> str:
    view.waiting.append(_waits_for(sheet) if throw.who else "GM")
    if eye.gm or (throw.who and eye.controls(sheet)):
        if eye.types_dice() and awaited(eye, sheet) is throw:
            ask = [field(Total, "rolled", f"Total of {code(throw.pips)}", default="")]
            view.offers.append(offer(eye, f"Enter {throw.what}", Total, sheet, ask=ask, style="urgent"))
        view.offers.append(offer(eye, "Let the table roll", Accept, sheet, with_={"roll": roll.id}))
    pool = f" ({code(throw.pips)})" * eye.knows(sheet)
    return f"Waiting for {eye.name(sheet) if throw.who else 'the GM'} to roll {throw.what}{pool}."


def _defenses(eye: D6Eye, hit: Hit, view: RollView) -> list[str]:
    sheets = [eye.state.characters[target.who] for target in hit.undecided()]
    ripe = hit.stage == DEFENSE
    for sheet in sheets:
        view.waiting += [_waits_for(sheet)] * ripe
        # The GM's answer for an NPC also accepts the aim, which saves a click.
        if (
            eye.controls(sheet)
            and (ripe or (eye.gm and not sheet.is_player))
            and next_hit(eye, sheet)[0] is hit
        ):
            view.offers += _answers(eye, hit, sheet, view)
    if eye.gm and hit.blast and hit.stage < DAMAGE:
        inside = [target.who for target in hit.targets]
        latest = [r for r in eye.state.rolls if isinstance(r, Hit) and r.blast and r.stage < DAMAGE][-1]
        if latest is hit and (near := [c.name for c in eye.cast() if c.id not in inside and c.wound != DEAD]):
            view.offers.append(offer(eye, "Add to the blast", Catch, ask=[field(Catch, "name", "Who", near)]))
    names = [sheet.name for sheet in sheets if eye.sees(sheet)]
    return [f"A hit. Waiting for {listed(names)} to defend."] * bool(names and ripe)


def _answers(eye: D6Eye, hit: Hit, sheet: Sheet, view: RollView) -> list[Offer]:
    whose = f"{sheet.name}: " * (len(hit.targets) > 1)
    ask = [field(Defend, "rolled", "Total from real dice")] * (
        eye.option("player_dice") == "yes" and not eye.gm
    )
    offers = []
    for skill in hit.defenses(eye, sheet):
        if late := pools.late_defense(eye, sheet, skill):
            view.alerts.append(late)
            continue
        throw = pools.defense_pool(eye, sheet, skill)
        chance = percent(odds.spread(throw).at_least(hit.to_block(skill)))
        label = f"{whose}{skill} {code(throw.pips)}: {chance} to {'get clear' if skill == DODGE else 'block'}"
        hint = throw.pool() + (
            ". It costs your later rolls 1D." * (skill not in sheet.defenses and eye.state.round > 0)
        )
        offers.append(offer(eye, label, Defend, sheet, skill, ask=ask, hint=hint, style="urgent"))
    return [*offers, offer(eye, f"{whose}Take the hit", Defend, sheet, NONE)]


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
