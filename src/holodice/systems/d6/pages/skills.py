"""The page that is played from: every skill and weapon, with its pool."""

from holodice.engine.offers import offer
from holodice.engine.views import Page, Row, Section
from holodice.systems.d6 import pools
from holodice.systems.d6.catalog import DAMAGE_TYPES, UNARMED
from holodice.systems.d6.codes import DIE, code
from holodice.systems.d6.combat import usable
from holodice.systems.d6.fighting import Attack
from holodice.systems.d6.game import D6Eye, foes
from holodice.systems.d6.offers import can_act
from holodice.systems.d6.pages.rows import by_attribute, skill_row
from holodice.systems.d6.rolling import Check
from holodice.systems.d6.sheet import Sheet


def skills_page(eye: D6Eye, sheet: Sheet) -> Page:
    rolls = eye.controls(sheet) and can_act(eye, sheet)
    sections = []
    for title, names in by_attribute(sheet).items():
        rows = [skill_row(sheet, name) for name in names]
        for row in rows:
            throw = pools.action_pool(eye, sheet, row.label)
            if throw.modifiers:
                row.value, row.hint = code(throw.pips), throw.pool()
            if rolls and throw.pips >= DIE:
                row.roll = offer(eye, f"Roll {row.label}", Check, sheet, row.label)
        sections.append(Section(title, rows))
    return Page("Skills", [_weapons(eye, sheet, rolls), *sections], searchable=True)


def _weapons(eye: D6Eye, sheet: Sheet, rolls: bool) -> Section:
    """In a fight, a tap attacks the usual target. Otherwise it rolls the weapon's skill."""
    foe = next((c for c in foes(eye, sheet) if eye.state.round and not c.down), None)
    rows = []
    for name, item in {**sheet.kit(), "Unarmed": UNARMED}.items():
        if not item.skill:
            continue
        throw = pools.action_pool(eye, sheet, item.skill)
        rows.append(row := Row(name, code(throw.pips), f"{item.skill} {throw.pool()}; {item.effect()}"))
        if not (rolls and throw.pips >= DIE and usable(sheet, item)):
            continue
        if foe:
            row.roll = offer(eye, f"Attack {foe.name}: {name}", Attack, sheet, foe, with_={"weapon": name})
            row.hint += f". Attacks {foe.name}."
        else:
            row.roll = offer(eye, f"Roll {name}", Check, sheet, item.skill)
    for type in DAMAGE_TYPES[:2]:
        throw = pools.resistance_pool(eye, sheet, type)
        rows.append(Row(f"Resist {type}", code(throw.pips), f"Strength {throw.pool()}"))
    return Section("Fighting", rows)
