"""Foundry's characters, NPCs and creatures."""

import re

from holodice.engine.language.names import LONGEST_NAME
from holodice.engine.language.words import brief
from holodice.engine.state.characters import PLAYER
from holodice.exchange.d6.foundry import equipment
from holodice.exchange.d6.foundry.documents import Actor, Document, within
from holodice.exchange.d6.record import Skill, fitted
from holodice.exchange.d6.vocabulary import ATTRIBUTE_NAMES, skills_called
from holodice.systems.d6.rules.codes import code, signed
from holodice.systems.d6.rules.craft import SCALE_NAMES
from holodice.systems.d6.rules.outcomes import TWICE
from holodice.systems.d6.rules.sheet import NPC

KINDS = {"character": PLAYER, "npc": NPC, "creature": NPC}
TEXTS = {"species": "species", "chartype": "occupation", "gender": "sex", "age": "age"}
TEXTS |= {"height": "height", "weight": "weight"}
POINTS = {"characterpoints": "cp", "credits": "credits", "fatepoints": "fp"}
FIGURES = {
    "move": "Move",
    "funds.score": "Funds, in pips",
    "stuns": "Stuns taken",
    **{f"custom{n}": f"Custom field {n}" for n in (2, 3, 4)},
}
MODIFIERS = {
    "ranged.mod": "Ranged attacks",
    "melee.mod": "Melee attacks",
    "brawl.mod": "Brawling attacks",
    "strengthdamage.mod": "Strength damage",
    "dodge.mod": "Dodging",
    "parry.mod": "Parrying",
    "block.mod": "Blocking",
    "initiative.mod": "Initiative",
    "roll_mod": "Every roll",
}
SKILLS = ("skill", "specialization")
ABILITIES = ("specialability", "advantage", "disadvantage")
# The system's own names for two of the Force skills, which a Star Wars world only relabels.
METAPHYSICS = {"channel": "Control", "transform": "Alter"}
# What wounds.value counts along. A world can choose other scales, but an actor's file does not say.
NPC_WOUNDS = ("healthy", "wounded", "severely wounded", "incapacitated", "mortally wounded", "dead")
PLAYER_WOUNDS = ("healthy", "stunned", *NPC_WOUNDS[1:])


def read(actor: Actor) -> None:
    document = actor.document
    actor.record.kind = KINDS[document.type]
    _attributes(actor)
    for item in (item for item in document.items if item.type in SKILLS):
        _skill(actor, item)
    _details(actor)
    _force(actor)
    _wound(actor)
    _modifiers(actor)
    for item in (item for item in document.items if item.name and item.type not in SKILLS):
        _item(actor, item)
    for key in ("description", "personality", "background"):
        if text := document.text(key):
            actor.kept(f"{key.capitalize()}: {text}")


def _attributes(actor: Actor) -> None:
    for key in actor.document.get("attributes"):
        pips = within(actor.document.pips(f"attributes.{key}"))
        if attribute := ATTRIBUTE_NAMES.get(key):
            actor.record.attributes[attribute] = pips
            actor.shown(f"{attribute} {code(pips)}")
            if not pips:
                actor.assume(f"{attribute} is 0D in Foundry, and stays so.")
        elif pips and key == "met":  # The Force skills include it.
            actor.kept(f"Metaphysics {code(pips)}")
        elif pips:
            actor.unread(f"{'Orneriness' if key == 'orn' else key[:20]} {code(pips)}")


def _item(actor: Actor, item: Document) -> None:
    if item.type in equipment.TYPES:
        equipment.carry(actor, item)
        return
    if item.type == "manifestation":
        actor.record.powers.append(item.name)
        actor.shown(f"Power: {item.name}")
    elif item.type in ABILITIES:
        actor.record.abilities.append(": ".join(filter(None, (item.name, item.text("description")))))
        actor.shown(actor.record.abilities[-1])
    else:
        actor.kept(f"{item.name} ({item.type})")
    for change in item.changes():
        actor.unread(str(change))


def _details(actor: Actor) -> None:
    document, fields = actor.document, actor.record.fields
    for key, field in TEXTS.items():
        if text := document.text(key):
            fields |= {field: text} if fitted(field, text) else {}
            (actor.shown if field in fields else actor.kept)(f"{field.capitalize()}: {text}")
    for key, field in POINTS.items():
        if document.get(key):
            fields[field] = str(document.number(f"{key}.value", 10**12))
            actor.shown(f"{key.replace('points', ' points').title()}: {fields[field]}")
    for path, label in FIGURES.items():
        if (text := document.text(path)).strip("0"):
            actor.kept(f"{label}: {text}")


def _force(actor: Actor) -> None:
    if actor.document.get("metaphysicsextranormal.value") is True:
        actor.record.fields["sensitive"] = "yes"
    if (custom := actor.document.text("custom1")).isdecimal() and len(custom) < 3:
        actor.record.fields["dsp"] = custom
        actor.shown(f"Custom field: {custom}")
        if int(custom):
            actor.assume(f"The first custom field, {custom}, is taken as Dark Side Points.")
    elif custom:
        actor.kept(f"Custom field: {custom}")


def _wound(actor: Actor) -> None:
    now, most = (actor.document.text(f"wounds.body_points.{key}") for key in ("current", "max"))
    if most.strip("0"):
        actor.unread(f"Body points: {now or 0} of {most}")
    if not (step := actor.document.text("wounds")).strip("0"):
        return
    actor.shown(f"Wound level: {step}")
    scale = PLAYER_WOUNDS if actor.record.kind == PLAYER else NPC_WOUNDS
    if not (level := {str(place): level for place, level in enumerate(scale)}.get(step)):
        actor.assume(f"Wound level {brief(step)} is off Foundry's usual scale; set the wound here.")
        return
    # A stun belongs to its fight.
    here = {"stunned": "healthy", "severely wounded": str(TWICE)}.get(level, level)
    actor.record.fields["wound"] = here
    actor.assume(f"At Foundry's default deadliness they are {level}, which is read as {here}.")


def _modifiers(actor: Actor) -> None:
    document = actor.document
    for path, label in MODIFIERS.items():
        if pips := document.number(path):
            actor.unread(f"{label}: {signed(pips)}")
    shields = {"physical": document.number("pr.mod"), "energy": document.number("er.mod")}
    if parts := [f"{signed(pips)} {type}" for type, pips in shields.items() if pips]:
        actor.unread(f"Resistance: {', '.join(parts)}")
    if scale := document.number("scale.score"):
        actor.unread(f"Scale: {SCALE_NAMES.get(scale, scale)}")
    if document.get("use_wild_die") is False:
        actor.unread("Rolls no wild die")
    for change in document.changes():
        actor.unread(str(change))


def _skill(actor: Actor, item: Document) -> None:
    document, key, pips = actor.document, item.text("attribute").lower(), item.pips()
    advanced = item.get("isAdvancedSkill") is True or "(A)" in item.name
    name = re.sub(r"\(A\)", "", item.name).strip()
    if not name or (not pips and key in ATTRIBUTE_NAMES):
        return  # Player sheets list every skill, trained or not.
    total = within(pips + (0 if advanced else document.pips(f"attributes.{key}")))
    if not total and key == "met":
        return
    actor.shown(f"{item.name} {code(total)}")
    if under := item.text("skill") if item.type == "specialization" else "":
        name = _weapon_using(document, name) or name
    elif key == "met":
        name = METAPHYSICS.get(name.lower(), name)
    actor.record.skills.append(
        Skill(name, total, ATTRIBUTE_NAMES.get(key, ""), advanced=advanced, under=under)
    )


def _weapon_using(actor: Document, specialization: str) -> str:
    """Here a specialization is found by its weapon's name."""
    weapons = (item for item in actor.items if item.type == "weapon")
    names = (item.name for item in weapons if item.get("stats.specialization") == specialization)
    return next((name for name in names if 0 < len(name) <= LONGEST_NAME and not skills_called(name)), "")
