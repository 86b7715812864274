"""The Force page: points, what is up, and each power with its chance."""

from holodice.engine.views.offers import field, offer, offered
from holodice.engine.views.shapes import Offer, Page, Row, Section, Tag
from holodice.refusal import objection
from holodice.systems.d6.commands.force import DarkSide
from holodice.systems.d6.commands.learning import Learn, NewPower, Unlearn
from holodice.systems.d6.rules import force
from holodice.systems.d6.rules.catalog import FORCE_SKILLS
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.game import D6Viewer
from holodice.systems.d6.rules.power_rolls import Attempt, PowerRoll
from holodice.systems.d6.rules.powers import Power
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.views.pages.rows import ledger
from holodice.systems.d6.views.powers import (
    DARK_WARNING,
    chance_of,
    dropping,
    likeliest_use,
    power_label,
    spending,
    using,
)


def uses_the_force(sheet: Sheet) -> bool:
    points = sheet.fp or sheet.fp_spent or sheet.dsp
    return bool(points or sheet.powers or sheet.sensitive or any(map(sheet.code, FORCE_SKILLS)))


def force_page(viewer: D6Viewer, sheet: Sheet, free: bool) -> Page:
    mine = viewer.controls(sheet)
    banner = [Tag(f"{skill} {code(sheet.code(skill))}") for skill in FORCE_SKILLS if sheet.code(skill)]
    points = [
        Row("Force Points", str(sheet.fp), _spent(sheet), offers=spending(viewer, sheet, "Spend one")),
        Row("Dark Side Points", str(sheet.dsp), offers=offered(viewer, "Add one", DarkSide(sheet))),
    ]
    sections = [Section("Points", points)]
    if powers := viewer.state.powers_of(sheet):
        rows = [_power_row(viewer, sheet, each, mine and free) for each in powers]
        sections.append(
            Section("Powers", rows, "Each figure is the chance of success." + " Press it to try." * mine)
        )
    if up := [effect for effect in sheet.conditions() if effect.upkeep]:
        hint = "Actions and defenses pay this from the round after it goes up. A new stun or wound drops it."
        rows = [Row(e.label, f"-{e.upkeep}D", offers=dropping(viewer, sheet, e.label, "Drop")) for e in up]
        sections.insert(0, Section("Kept up", rows, hint))
    sections += learning(viewer, sheet)
    if viewer.gm:
        sections.append(Section("House rules", offers=[_inventing(viewer)]))
    accounts = {"fp": "Force Point ledger", "dsp": "Dark side ledger"}
    sections += [
        ledger(sheet, account, title) for account, title in accounts.items() if account in sheet.ledgers
    ]
    return Page("Force", sections, banner)


def printed_force(viewer: D6Viewer, sheet: Sheet) -> list[Section]:
    if not uses_the_force(sheet):
        return []
    rows = [
        Row("Force-sensitive", "yes" if sheet.sensitive else "no"),
        Row("Force Points", str(sheet.fp)),
        Row("Dark Side Points", str(sheet.dsp)),
        *(Row(power_label(p), "kept up" * p.up, _difficulties(p)) for p in viewer.state.powers_of(sheet)),
    ]
    return [Section("Force Points and powers", rows)]


def _inventing(viewer: D6Viewer) -> Offer:
    ask = [field(NewPower, "name")]
    ask += [field(NewPower, skill.lower(), f"{skill} difficulty") for skill in FORCE_SKILLS]
    ask += [field(NewPower, "about", "Description"), field(NewPower, "up", "Kept up")]
    ask.append(field(NewPower, "dark", "Dark side"))
    labels = {"does": "Result", "bonus": "", "on": "The bonus is on", "rounds": "", "target": "Has a target"}
    ask += [field(NewPower, key, label, extra=True) for key, label in (labels | {"bond": ""}).items()]
    return offer(viewer, "Invent a power", NewPower(""), ask, NewPower.summary())


def _spent(sheet: Sheet) -> str:
    return f"{sheet.fp_spent} spent in this adventure." if sheet.fp_spent else ""


def _difficulties(power: Power) -> str:
    """Control 5 to 15, Sense 5 or resisted."""
    parts = []
    for skill, ways in power.rolls.items():
        first, *others = ways.values()
        joint = " to " if len(others) > 1 else " or "
        parts.append(f"{skill} {joint.join(map(str, [first, *others[-1:]]))}")
    return ", ".join(parts)


def _about(power: Power) -> str:
    upkeep = f" Keeping it up costs your actions {len(power.rolls)}D." * power.up
    return f"{power.about}{upkeep}{f' {DARK_WARNING}' * power.dark}".strip()


def _power_row(viewer: D6Viewer, sheet: Sheet, power: Power, usable: bool) -> Row:
    row = Row(power_label(power), hint=f"{_difficulties(power)}. {_about(power)}")
    command, _ = likeliest_use(viewer, sheet, power)
    if power.answers_a_hit:
        row.value = "when hit"
    elif isinstance(roll := command.planned(viewer), PowerRoll):
        row.value = chance_of(viewer, roll)
        rolls = ", then ".join(_attempt(viewer, roll, attempt) for attempt in roll.attempts)
        row.hint = f"{rolls}. {_about(power)}"
    elif sheet.keeps_up(power.name):
        row.value = "up"
    elif power.does == "stabilize" and not command.target:
        row.hint += " Nobody is dying now."
    elif why := objection(command.plan, viewer):
        row.hint = f"{_difficulties(power)}. Not now: {why}"
    if usable:
        row.roll = next(iter(using(viewer, sheet, power)), None)
    return row


def _attempt(viewer: D6Viewer, roll: PowerRoll, attempt: Attempt) -> str:
    needs = str(attempt.base)
    if attempt.resistance:
        needs = f"{viewer.name(viewer.state.characters[roll.target])}'s roll" + f" +{needs}" * bool(
            attempt.base
        )
    reasons = f" ({attempt.reasons})" if attempt.reasons and not attempt.resistance else ""
    return f"{attempt.throw.what} {code(attempt.throw.seen_by(viewer).pips)} against {needs}{reasons}"


def learning(viewer: D6Viewer, sheet: Sheet) -> list[Section]:
    """A power keeps its place in the list when it is learned, so that no other slides under the finger."""
    if not (viewer.controls(sheet) and (sheet.powers or any(map(sheet.code, FORCE_SKILLS)))):
        return []
    rows = []
    for name, power in viewer.state.all_powers().items():
        row = Row(power_label(power), hint=f"{_difficulties(power)}. {_about(power)}")
        if name in sheet.powers:
            row.offers = offered(viewer, "Remove", Unlearn(sheet, name), style="danger")
            row.value = "" if row.offers else "known"
        else:
            row.offers = offered(viewer, "Learn", Learn(sheet, name))
        if row.offers or not force.lacking(sheet, power):
            rows.append(row)
    room = f"{len(sheet.powers)} known, and room for {max(force.room_for_powers(sheet), 0)} more"
    return [Section("Learn powers", rows, room, folded=True)] if any(row.offers for row in rows) else []
