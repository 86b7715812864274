"""The page that is played from: every skill and weapon, with its pool."""

from holodice.engine.state.effects import ATTACK, CHECK, DAMAGE, RESISTANCE, Purpose
from holodice.engine.views.offers import allowed, offer, offered
from holodice.engine.views.shapes import Page, Row, Section
from holodice.systems.d6.commands.checks import Check
from holodice.systems.d6.commands.defending import Defend
from holodice.systems.d6.commands.fighting import Attack
from holodice.systems.d6.rules import pools
from holodice.systems.d6.rules.catalog import DAMAGE_TYPES, UNARMED
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.defenses import DEFENSES
from holodice.systems.d6.rules.game import D6Viewer, hits_on
from holodice.systems.d6.rules.pools import Situation
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.rules.throws import Throw
from holodice.systems.d6.views.fighting import is_free
from holodice.systems.d6.views.pages.rows import by_attribute, skill_row, special_abilities, weapon_effect


def skills_page(viewer: D6Viewer, sheet: Sheet) -> Page:
    sections, free = [], is_free(viewer, sheet)
    for title, names in by_attribute(sheet).items():
        rows = [skill_row(sheet, name) for name in names]
        for row in rows:
            throw = _pool(viewer, sheet, row.label)
            if throw.modifiers:
                row.value, row.hint = code(throw.pips), throw.pool()
            _make_rollable(viewer, sheet, row, row.label, free)
        sections.append(Section(title, rows))
    return Page(
        "Skills", [_weapons(viewer, sheet, free), *special_abilities(sheet), *sections], searchable=True
    )


def _pool(viewer: D6Viewer, sheet: Sheet, skill: str, purpose: Purpose = CHECK) -> Throw:
    return pools.pool(
        viewer.state.rules, Situation(sheet, purpose, skill, None, pools.action_count(sheet))
    ).seen_by(viewer)


def _make_rollable(viewer: D6Viewer, sheet: Sheet, row: Row, skill: str, free: bool) -> None:
    """While a hit waits, a tap on a defense answers it, and nothing else can be rolled."""
    if not viewer.controls(sheet):
        return
    if skill in DEFENSES and (hits := hits_on(viewer, sheet)):
        defend = Defend(sheet, skill, roll=hits[0][0].id)
        if (plan := defend.planned(viewer)) and (throw := plan[2]):
            row.value, row.hint, row.faint = code(throw.pips), f"{throw.pool()}. It answers the hit.", False
            row.roll = offer(viewer, f"Defend with {skill}", defend)
    elif free:
        row.roll = next(iter(offered(viewer, f"Roll {row.label}", Check(sheet, skill))), None)


def _weapons(viewer: D6Viewer, sheet: Sheet, free: bool) -> Section:
    """In a fight, a tap attacks the usual target. Otherwise it rolls the weapon's skill."""
    foe = next(iter(viewer.targets(sheet, sheet.target)), None) if viewer.state.round else None
    rows = []
    for name, item in {**sheet.kit(), "Unarmed": UNARMED}.items():
        if not item.skill:
            continue
        throw = _pool(viewer, sheet, skill := sheet.skill_for(item), ATTACK)
        hit = Situation(sheet, DAMAGE, "", None, pools.action_count(sheet), weapon=item)
        effect = (
            item.effect()
            if item.fires
            else weapon_effect(item, pools.pool(viewer.state.rules, hit).seen_by(viewer))
        )
        rows.append(row := Row(name, code(throw.pips), f"{skill} {throw.pool()}; {effect}"))
        if not foe:
            _make_rollable(viewer, sheet, row, skill, free)
        elif free and allowed(viewer, attack := Attack(sheet, foe, name)):
            row.roll = offer(viewer, f"Attack {foe.name}: {name}", attack)
            row.hint += f". Attacks {foe.name}."
    for damage_type in DAMAGE_TYPES[:2]:
        throw = pools.pool(
            viewer.state.rules, Situation(sheet, RESISTANCE, "", damage_type=damage_type)
        ).seen_by(viewer)
        rows.append(Row(f"Resist {damage_type}", code(throw.pips), f"Strength {throw.pool()}"))
    return Section("Fighting", rows)
