"""The creation rules (D5), and the commands that build a character by them."""

import re
from collections import Counter
from typing import Annotated

from holodice.engine.commands import Arg, Command
from holodice.engine.names import bare, read_name
from holodice.engine.words import brief, listed
from holodice.refusal import Refused, refuse
from holodice.systems.d6.arguments import Owner
from holodice.systems.d6.catalog import ATTRIBUTES, WARES
from holodice.systems.d6.codes import DIE, amount, code, read_code
from holodice.systems.d6.game import D6Eye, D6Play
from holodice.systems.d6.sheet import OTHER_LIMITS, Sheet
from holodice.systems.d6.shop import purchase, take_back
from holodice.systems.data import read_table

TEMPLATES = read_table("d6", "templates.toml")
CREDITS = (500, 3000)
MOST_CUSTOM = 100
BUDGETS = {"attributes": "attribute_dice", "skills": "skill_dice"}


def left(eye: D6Eye, sheet: Sheet, budget: str) -> int:
    """The pips still to place on `attributes` or `skills`."""
    pips: dict[str, int] = getattr(sheet, budget)
    placed = sum(pips.values()) - sum(sheet.bought.get(name, 0) for name in pips)
    return int(eye.option(BUDGETS[budget])) * DIE - placed


def step(eye: D6Eye) -> int:
    return DIE if eye.option("whole_dice") == "yes" else 1


def out_of_limits(sheet: Sheet, attribute: str, pips: int) -> str:
    low, high = sheet.limit(attribute)
    if low <= pips <= high:
        return ""
    side, bound = ("under", low) if pips < low else ("over", high)
    return f"{attribute} {code(pips)} is {side} the {sheet.species} limit of {code(bound)}"


def faults(eye: D6Eye, sheet: Sheet) -> list[str]:
    """Exactly what keeps a draft from being ready."""
    found = []
    for budget, option in BUDGETS.items():
        if pips := left(eye, sheet, budget):
            side = "under" if pips > 0 else "over"
            found.append(f"{budget} are {amount(abs(pips))} {side} the {eye.option(option)}D")
    found += filter(None, (out_of_limits(sheet, name, pips) for name, pips in sheet.attributes.items()))
    if uneven := [name for name, pips in (sheet.attributes | sheet.skills).items() if pips % step(eye)]:
        found.append(f"this table uses whole dice, which {listed(uneven)} must be")
    if not CREDITS[0] <= sheet.purse <= CREDITS[1]:
        found.append(f"starting credits of {sheet.purse} are outside {CREDITS[0]} to {CREDITS[1]}")
    return found


def closed(eye: D6Eye, sheet: Sheet) -> str:
    """Why this seat cannot move the sheet's numbers about."""
    if eye.gm:
        return ""
    if not sheet.draft:
        return f"{sheet.name} is ready, so the numbers are fixed; use improve, or ask the GM."
    if sheet.engaged:
        return f"{sheet.name} is in a fight; finish the sheet when it ends, or ask the GM."
    return ""


def set_code(sheet: Sheet, name: str, pips: int) -> None:
    """Skills are given as totals, and follow their attribute afterwards."""
    if name in sheet.attributes:
        sheet.attributes[name] = pips
        return
    base = sheet.code(name) - sheet.skills.get(name, 0)
    if pips < base:
        attribute = sheet.attribute_of(name)
        raise Refused(f"{name} cannot be under its attribute, {attribute} {code(base)}; give it as a total.")
    sheet.skills[name] = pips - base
    if pips == base:
        del sheet.skills[name]


def set_codes(play: D6Play, sheet: Sheet, codes: dict[str, int]) -> None:
    """An owner cannot go over a budget or a limit, but can always work back toward one."""
    before = {budget: left(play, sheet, budget) for budget in BUDGETS}
    for name, pips in sorted(codes.items(), key=lambda pair: pair[0] not in ATTRIBUTES):
        if not play.gm and name in ATTRIBUTES and (fault := out_of_limits(sheet, name, pips)):
            low, was = sheet.limit(name)[0], sheet.attributes[name]
            further_out = pips < was if pips < low else pips > was
            if further_out:
                raise Refused(f"{fault}; stay within the limit.")
        set_code(sheet, name, pips)
    if play.gm:
        return
    for budget, was in before.items():
        if (now := left(play, sheet, budget)) < min(was, 0):
            raise Refused(f"That puts {budget} {amount(-now)} over the budget; lower another first.")


def add_custom(sheet: Sheet, name: str, attribute: str) -> str:
    name = read_name(name, "a skill's name")
    if taken := next((other for other in sheet.spellings() if bare(other) == bare(name)), None):
        raise Refused(f"{sheet.name} already has {taken}; change it with set, or choose another name.")
    if len(sheet.custom) >= MOST_CUSTOM:
        raise Refused(f"A sheet holds {MOST_CUSTOM} custom skills; that is the most allowed.")
    sheet.custom[name] = attribute
    return name


class Ready(Command):
    """Check a draft against the creation rules, and close it. From then on it grows by points."""

    topic = "Characters"

    name: Owner

    def run(self, play: D6Play) -> None:
        sheet = self.name
        if not sheet.draft:
            raise Refused(
                f"{sheet.name} is not a draft; the GM can reopen a player's sheet with set draft=yes."
            )
        if found := faults(play, sheet):
            raise Refused(f"{sheet.name} is not ready: {'; '.join(found)}. Change that, then try again.")
        sheet.draft = False
        play.say(f"{sheet.name} is ready to play.", tone="good")


class Template(Command):
    """Start a draft from a ready-made character, kit included. Everything can be changed afterwards."""

    topic = "Characters"

    name: Owner
    template: Annotated[str, Arg("Which one.", tuple(TEMPLATES))]

    def run(self, play: D6Play) -> None:
        sheet, template = self.name, TEMPLATES[self.template]
        refuse(closed(play, sheet))
        if not sheet.draft:
            raise Refused(f"{sheet.name} is not a draft; a template is only for a new player's character.")
        attributes = dict(zip(ATTRIBUTES, template["attributes"], strict=True))
        if play.option("attribute_dice") == "16":
            for name in template["trim"]:
                attributes[name] -= 1
        skills = Counter(template["skills"])
        if play.option("skill_dice") == "12":
            skills.update(template["more"])
        sheet.attributes = {name: dice * DIE for name, dice in attributes.items()}
        sheet.skills = {name: dice * DIE for name, dice in skills.items()}
        for name, pips in sheet.bought.items():
            set_code(sheet, name, sheet.code(name) + pips)
        if sheet.background.get("occupation", "") in ("", *TEMPLATES):
            sheet.background["occupation"] = self.template
        for item in [item for item in sheet.gear if item.paid]:
            take_back(sheet, item, item.count)
        for name in template["kit"]:
            item, price = WARES[name].graded(None)
            if price is not None and price <= sheet.credits:
                purchase(sheet, item, price)
        play.note(f"{sheet.name} starts from the {self.template} template.", sheet)


class Skill(Command):
    """Add a custom skill. Without an attribute it is a free-standing die code, such as Control or Sense."""

    topic = "Characters"

    name: Owner
    skill: Annotated[str, Arg("What to call it.")]
    attribute: Annotated[str, Arg("The attribute that it follows.", ATTRIBUTES)] = ""
    code: Annotated[int | None, Arg("Its total, such as 3D+1.", read=read_code)] = None

    def run(self, play: D6Play) -> None:
        sheet = self.name
        name = add_custom(sheet, self.skill, self.attribute)
        if self.code is not None or not self.attribute:
            refuse(closed(play, sheet))
            set_codes(play, sheet, {name: DIE if self.code is None else self.code})
        play.note(f"{sheet.name} has {name} {code(sheet.code(name))}.", sheet)


class Limit(Command):
    """Set a species' limits on a sheet, such as Strength=2D/5D. Humans have 2D to 4D by default."""

    gm = True
    topic = "Characters"

    name: Owner
    limits: Annotated[
        dict[str, str], Arg("Each as LEAST/MOST, or nothing to clear it.", ATTRIBUTES, noun="attribute")
    ]

    def run(self, play: D6Play) -> None:
        sheet = self.name
        for attribute, text in self.limits.items():
            bounds = [read_code(part) for part in re.split(r"/|-|–|\.\.| to ", text) if text]
            if text and (len(bounds) != 2 or not OTHER_LIMITS[0] <= bounds[0] <= bounds[1]):
                raise Refused(f"{brief(text)} is not a range of 1D or more; write it like 2D/4D+1.")
            sheet.limits[attribute] = bounds
            low, high = sheet.limit(attribute)
            play.note(f"{sheet.name}'s {attribute} is limited to {code(low)}/{code(high)}.", sheet)
