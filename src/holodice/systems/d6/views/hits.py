"""What an open hit waits for: who is in its blast, their defenses, and powers that could answer it."""

from fractions import Fraction

from msgspec.structs import replace

from holodice.engine.commands.accepting import Accept
from holodice.engine.language.words import listed, percent
from holodice.engine.views.offers import allowed, field, offer
from holodice.engine.views.shapes import Offer, RollView, Style
from holodice.refusal import objection
from holodice.systems.d6.commands.defending import Defend
from holodice.systems.d6.commands.harm import Catch
from holodice.systems.d6.commands.powers import UsePower
from holodice.systems.d6.rules import pools
from holodice.systems.d6.rules.aiming import Target
from holodice.systems.d6.rules.attacks import CATCHING, DEFENDING, AttackRoll
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.defenses import DEFENSES, DODGE, EVADE, NONE
from holodice.systems.d6.rules.game import D6Viewer, attacks
from holodice.systems.d6.views.open_roll import OpenRoll


def show_blast(shown: OpenRoll) -> None:
    viewer, roll = shown.viewer, shown.roll
    hits = attacks(viewer, roll.id) if roll.id else []
    if any(hit.stage is CATCHING for hit in hits):
        shown.wait_for()
        shown.say("Waiting for the GM to say who is in the blast.")
        if viewer.gm:
            accept = Accept(viewer.state.characters[roll.party()[0]], roll.id)
            shown.add(None, [offer(viewer, "Nobody else is in the blast", accept, style="primary")])
    if any(hit.blast for hit in hits) and (
        near := [c for c in viewer.cast() if allowed(viewer, Catch([c], roll.id))]
    ):
        ask = [field(Catch, "name", "Who", [c.name for c in near])]
        shown.add(None, [offer(viewer, "Add to the blast", Catch(near[:1], roll.id), ask)])


def show_defenses(shown: OpenRoll, hit: AttackRoll) -> None:
    viewer, characters = shown.viewer, shown.viewer.state.characters
    awaited = []
    for target in hit.undecided(viewer.state):
        sheet = characters[target.defender]
        if hit.stage is DEFENDING:
            shown.wait_for(sheet)
            seen = sheet if viewer.sees(sheet) else characters[target.who]
            awaited += [seen.name] * viewer.sees(seen)
        # The GM's answer for an NPC also accepts the aim, which saves a click.
        if viewer.controls(sheet) and (hit.stage is DEFENDING or (sheet.run_by_gm and not hit.unconfirmed)):
            shown.add(characters[target.who], _answers(viewer, hit, target, shown.view))
    unanswered = (t for t in hit.targets if not t.defense and viewer.sees(characters[t.who]))
    if awaited:
        shown.say(f"A hit. Waiting for {listed(list(dict.fromkeys(awaited)))} to defend.")
    elif hit.stage is DEFENDING and any(hit.standing(viewer.state, t) for t in unanswered):
        shown.say("A hit. The defense that is being rolled against another will answer it.")


def _answers(viewer: D6Viewer, hit: AttackRoll, target: Target, view: RollView) -> list[Offer]:
    state = viewer.state
    sheet, defender = state.characters[target.who], state.characters[target.defender]
    offers = []
    commands = [
        Defend(sheet, skill, roll=hit.id) for skill in DEFENSES if (skill == EVADE) == sheet.is_vehicle
    ]
    for usual in sorted(commands, key=lambda command: -_chance(viewer, command)):
        all_out = [replace(usual, actions=0)] if usual.kept_actions(viewer, defender) else []
        if hit.rules.defense == "round":
            all_out = [replace(usual, full=True)]
        offers += [each for command in (usual, *all_out) for each in _defense_offer(viewer, command)]
        offers += _against_all(viewer, usual, hit)
    late = (objection(pools.need_defense_declared, viewer, defender, s) for s in hit.defenses(state, target))
    view.alerts += filter(None, late)
    style: Style = "" if any(defense.style for defense in offers) else "urgent"
    return [*offers, offer(viewer, "Take the hit", Defend(sheet, NONE, roll=hit.id), style=style)]


def _against_all(viewer: D6Viewer, usual: Defend, hit: AttackRoll) -> list[Offer]:
    """One press for a flight's hits, offered on the first of them."""
    if hit.rules.defense == "round" or hit.rules.real_dice != "no" or hit.stage is not DEFENDING:
        return []
    final = (each for each in attacks(viewer) if each.stage is DEFENDING and usual.who.id in each.party())
    if any(each.id < hit.id and replace(usual, roll=each.id).planned(viewer) for each in final):
        return []
    if not (others := usual.others(viewer, hit)) or not usual.planned(viewer):
        return []
    label = f"{usual.skill} against all {len(others) + 1}"
    return [offer(viewer, label, replace(usual, all=True), hint="Each hit gets a roll of its own.")]


def _chance(viewer: D6Viewer, command: Defend) -> Fraction:
    hit, _, throw = command.planned(viewer) or (None, None, None)
    return throw.totals().at_least(hit.to_block(throw)) if hit and throw else Fraction(0)


def _defense_offer(viewer: D6Viewer, command: Defend) -> list[Offer]:
    if not (plan := command.planned(viewer)):
        return []
    hit, _, throw = plan
    assert throw
    throw = throw.seen_by(viewer)
    chance = throw.totals().at_least(hit.to_block(throw))
    goal = "get clear" if throw.what in (DODGE, EVADE) else "block"
    how = ", full defense" if command.full else ", giving up my action" if command.actions == 0 else ""
    hint = "" if throw.pool() == code(throw.pips) else throw.pool()
    if viewer.state.round and not how and throw.what not in viewer.state.characters[throw.who].defenses:
        hint = f"{hint and f'{hint}. '}It costs your later rolls 1D."
    by_table = viewer.state.rules.real_dice == "no"
    ask = (
        [field(Defend, "rolled", "Total from real dice")]
        if by_table and viewer.types_dice() and not viewer.gm
        else []
    )
    label = f"{throw.what} {code(throw.pips)}{how}: {percent(chance)} to {goal}"
    return [offer(viewer, label, command, ask, hint, "urgent" if chance and not how else "")]


def show_reactions(shown: OpenRoll, hit: AttackRoll) -> None:
    """The powers that could answer a hit now."""
    viewer = shown.viewer
    for sheet in (viewer.state.characters[who] for who in hit.attacked()):
        for reaction in hit.reactions_on_offer(sheet.id):
            shown.view.deciding = True
            shown.wait_for(sheet)
            if viewer.knows(sheet):
                shown.say(f"{sheet.name} may try {reaction.power}, against {reaction.needs}.")
            if not viewer.controls(sheet):
                continue
            command = UsePower(sheet, reaction.power, roll=hit.id)
            if isinstance(plan := command.planned(viewer), tuple):
                chance = percent(plan[1].totals().at_least(reaction.needs))
                label = f"{reaction.power} {code(plan[1].pips)}: {chance} to succeed"
                costs_point = viewer.state.all_powers()[reaction.power].costs_point
                hint = f"Control {plan[1].pool()}." + " Success costs a Force Point." * costs_point
                shown.add(sheet, [offer(viewer, label, command, hint=hint, style="urgent")])
            shown.add(sheet, [offer(viewer, "Take the hit", Accept(sheet, hit.id))])
