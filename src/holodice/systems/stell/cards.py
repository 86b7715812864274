"""A character at a glance."""

from typing import Any

from holodice.engine.views import Card, Meter, Tag
from holodice.systems.stell import streaks, traits
from holodice.systems.stell.game import StellEye
from holodice.systems.stell.sheet import MOST_FATE, Sheet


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
        tags.append(_streak(sheet.streak))
    tags += [Tag(f"{name} locked", "quiet", traits.lock_reason(eye, sheet, name)) for name in sheet.locked]
    if sheet.penalties:
        tags.append(
            Tag(f"{traits.PENALTY * sheet.penalties} next", "bad", "Strain, on the next attack or defense.")
        )
    tags += [
        Tag(f"skips round {n}", "bad", "Strain: no action, but still a defense.") for n in sheet.forfeits
    ]
    return made


def _streak(streak: int) -> Tag:
    tag = Tag(f"streak {streak:+}", "good" if streak > 0 else "bad", f"{streaks.describe(streak)}.")
    longer = streak + 1 if streak > 0 else streak - 1
    if near := streaks.BY_STREAK.get(longer):
        tag.tone = "crit"
        tag.hint += f' One more offers "{streaks.GM_TRAITS[near].title}".'
    return tag


def numbers(eye: StellEye, sheet: Sheet) -> dict[str, Any]:
    if not eye.knows(sheet):
        return {}
    return {
        **{key: getattr(sheet, key) for key in ("hp", "max_hp", "fate", "streak", "mod")},
        **{key: list(getattr(sheet, key)) for key in ("gear", "abilities", "locked")},
        "traits": {trait.name: trait.kind for trait in sheet.traits},
    }
