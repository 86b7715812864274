"""A character at a glance."""

from typing import Any

from holodice.engine.views import Card, Meter, Tag
from holodice.engine.words import counted, percent
from holodice.systems.d6 import odds, pools
from holodice.systems.d6.catalog import SKILLS
from holodice.systems.d6.clock import span
from holodice.systems.d6.codes import code
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.sheet import DEAD, INCAPACITATED, MORTAL, WOUNDS, Sheet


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
    tags = []
    if sheet.stun:
        tags.append(Tag("stunned", "bad", "-1D until the end of the round after the hit."))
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
