"""From a record to a D6 sheet, by the system's own rules."""

import re

import msgspec

from holodice.engine.language.names import read_name
from holodice.engine.language.words import (
    LONGEST_TEXT,
    brief,
    listed,
    printable,
    read_number,
    read_text,
    write_flag,
)
from holodice.engine.state.characters import PLAYER, VEHICLE
from holodice.exchange.d6 import powers, specialties
from holodice.exchange.d6.gear import LONGEST_NOTE
from holodice.exchange.d6.record import MOST_SKILLS, D6Record, Skill
from holodice.exchange.d6.vocabulary import (
    attribute_of,
    capital,
    force_skill_called,
    shop_item_called,
    skills_called,
)
from holodice.exchange.records import name_key, tidy
from holodice.refusal import Refused
from holodice.systems.d6.commands import shop
from holodice.systems.d6.rules import creation, force, sheets, vehicle_sheets
from holodice.systems.d6.rules.catalog import ATTRIBUTES, FORCE_SKILLS, SKILLS, UNLISTED, WARES, Item
from holodice.systems.d6.rules.codes import DIE, MOST_DICE, code, signed
from holodice.systems.d6.rules.game import D6Play
from holodice.systems.d6.rules.outcomes import TWICE, WOUNDED
from holodice.systems.d6.rules.sheet import LEDGER_LINES, Booking, Sheet

MOST_POWERS = 300
# What a character has come by in play, by the words for it.
EARNED = {
    "fp": "Force Points",
    "fp_spent": "Force Points spent",
    "dsp": "Dark Side Points",
    "sensitive": "Force-sensitive",
    "teacher": "Has a teacher",
    "turned": "Turned to the dark side",
}
_PARTED = re.compile("[:(]| [–—-] ")


def inherit(old: Sheet, record: D6Record) -> None:
    """A file that is silent on the Force does not wipe out what play has brought."""
    if old.is_vehicle != (record.kind == VEHICLE):
        raise Refused(f"A vehicle and a person cannot replace each other; rename {old.name}.")
    if old.is_vehicle:
        return
    kept = {key: getattr(old, key) for key in EARNED if getattr(old, key) and key not in record.fields}
    record.fields |= {key: "yes" if value is True else str(value) for key, value in kept.items()}
    record.fields.setdefault("fp", "0")  # Nor does it hand out a new character's.
    if kept:
        facts = [f"{EARNED[key]} ({record.fields[key]})" for key in kept]
        record.assumed.append(f"The file does not say, so these stay as they were: {listed(facts)}.")


def build(play: D6Play, record: D6Record, kind: str) -> Sheet:
    if record.kind == VEHICLE:
        return _vehicle(play, record)
    if kind == VEHICLE:
        raise Refused(f"{record.name} has no hull, so cannot be a vehicle; choose player or npc.")
    sheet = sheets.create(play.state)
    sheet.name = record.name
    if kind != PLAYER:
        sheets.make_npc(sheet)
    _codes(sheet, record)
    fields = dict(record.fields)
    if "species" not in fields:
        record.assumed.append(f"No species is given, so they are {sheet.species}.")
    _powers(play, sheet, record, fields)
    if fields.get("wound", "").lower() == TWICE and not play.state.rules.wounded_twice:
        fields["wound"] = WOUNDED
        record.assumed.append("Nobody is wounded twice at this table, so they arrive wounded.")
    if not play.gm:
        _hold_to_creation(play, sheet, record, fields)
        return sheet
    _force_points(sheet, record, fields)
    if sheet.is_player:
        if missing := [f"{getattr(sheet, key)} {key}" for key in ("cp", "credits") if key not in fields]:
            record.assumed.append(f"They start with the usual {listed(missing)}.")
        if "draft" not in fields:
            left = [creation.left(play, sheet, budget) for budget in creation.BUDGETS]
            unfinished = min(left) >= 0 and max(left) > 0
            fields["draft"] = write_flag(unfinished)
            if unfinished:
                record.assumed.append("The sheet stays a draft, with dice to place.")
    for item in record.gear:
        _receive(sheet, record, item)
    purse = sheet.purse
    sheets.write(play, sheet, fields)
    sheet.purse = purse if record.purse is None else record.purse
    _history(sheet, record)
    return sheet


def _vehicle(play: D6Play, record: D6Record) -> Sheet:
    play.gm_only("import a vehicle")
    sheet = vehicle_sheets.create({})
    sheet.name = record.name
    vehicle_sheets.write(play, sheet, record.fields)
    for item in record.gear:
        item = _checked(sheet, record, item)
        if item.skill or item.damage:
            vehicle_sheets.mount(sheet, item, item.count)
        else:
            _receive(sheet, record, item)
    return sheet


def _powers(play: D6Play, sheet: Sheet, record: D6Record, fields: dict[str, str]) -> None:
    """Powers and special abilities, and what they say of being Force-sensitive."""
    if len(record.powers) > MOST_POWERS:
        raise Refused(f"{record.name} has over {MOST_POWERS} powers, the most allowed; remove some.")
    sheet.powers, lines = powers.sort_out(record.powers, play.state.all_powers(), record.assumed)
    for power in play.state.powers_of(sheet):
        if skills := force.lacking(sheet, power):
            record.assumed.append(f"{power.name} cannot be used until they have {listed(skills)}.")
    text = printable("\n".join([*record.abilities, *lines]))
    if len(text) > LONGEST_TEXT:  # The powers come first, so that none is cut.
        text = printable("\n".join([*lines, *record.abilities]))
        record.rest.append(f"More special abilities: {text[LONGEST_TEXT:]}")
    if text:
        fields["abilities"] = text[:LONGEST_TEXT]
    if "sensitive" not in fields and any(map(sheet.code, FORCE_SKILLS)):
        fields["sensitive"] = "yes"
        record.assumed.append("They have a Force skill, so they are taken to be Force-sensitive.")


def _force_points(sheet: Sheet, record: D6Record, fields: dict[str, str]) -> None:
    """Only the Force-sensitive hold more than five (F7)."""
    most, words = sheets.MOST["fp"], EARNED["fp"]
    sheet.fp_spent = read_number(fields.pop("fp_spent", "0"), EARNED["fp_spent"], 0, most)
    if (points := read_number(fields.get("fp", "0"), words, 0, most)) <= force.MOST_POINTS_INSENSITIVE:
        return
    if "sensitive" not in fields:
        fields["sensitive"] = "yes"
        record.assumed.append(f"With {points} {words}, they are taken to be Force-sensitive.")
    elif fields["sensitive"] == "no":
        fields["fp"] = str(force.MOST_POINTS_INSENSITIVE)
        record.assumed.append(
            f"They are not Force-sensitive, so they hold {fields['fp']} of {points} {words}."
        )
        record.rest.append(f"{words}: {points}")


def _codes(sheet: Sheet, record: D6Record) -> None:
    if len(record.skills) > MOST_SKILLS:
        raise Refused(f"{record.name} has over {MOST_SKILLS} skills, the most allowed; remove some.")
    sheet.attributes |= record.attributes
    if missing := [name for name in ATTRIBUTES if name not in record.attributes]:
        record.assumed.append(f"Not given, so set to {code(sheet.code(missing[0]))}: {listed(missing)}.")
    given: dict[str, Skill] = {}
    # A specialization waits until the skill that it may come under is on the sheet.
    for skill in sorted(record.skills, key=lambda skill: bool(skill.under or _PARTED.search(skill.name))):
        for name in _specialty(sheet, record, skill) or _names(sheet, record, skill):
            if skill.above:
                skill = _totalled(sheet, record, skill, name, given)
            if (other := given.setdefault(name, skill)).pips != skill.pips:
                lower, given[name] = sorted((other, skill), key=lambda each: each.pips)
                record.assumed.append(f"{name} is given twice; the higher code stands.")
                record.rest.append(f"{lower.name} {code(lower.pips)}")
    for name, skill in given.items():
        if skill.pips >= sheet.code(name):
            creation.set_code(sheet, name, skill.pips)
            continue
        floor = f"{sheet.attribute_of(name)} {code(sheet.code(name))}"
        record.assumed.append(f"{name} {code(skill.pips)} is below its attribute, so it rolls as {floor}.")
        record.rest.append(f"{skill.name} {code(skill.pips)}")
    custom = [
        f"{name} ({attribute or 'no attribute'})"
        for name, attribute in sheet.custom.items()
        if name not in (*FORCE_SKILLS, *sheet.specialties)
    ]
    if custom and not all(skill.exact for skill in record.skills):
        record.assumed.append(f"Kept as custom skills: {listed(custom, most=MOST_SKILLS)}.")


def _totalled(sheet: Sheet, record: D6Record, skill: Skill, name: str, given: dict[str, Skill]) -> Skill:
    """A bonus adds to what it is listed under. Below the last attribute may be a list for them all."""
    base, whose = sheet.code(name), "attribute"
    if (parent := sheet.specialties.get(name)) and skill.under:
        above = (each for key, each in given.items() if parent in (key, sheet.specialties.get(key)))
        base, whose = next((each.pips for each in above), base), "skill"
    elif skill.attribute in list(record.attributes)[:-1] and name not in FORCE_SKILLS:
        base = record.attributes[skill.attribute]
    record.assumed.append(f"{name} {signed(skill.pips)} is added to its {whose}'s {code(base)}.")
    return Skill(skill.name, min(base + skill.pips, MOST_DICE * DIE))


def _specialty(sheet: Sheet, record: D6Record, skill: Skill) -> tuple[str, ...]:
    """Its name on the sheet, if it is a specialization."""
    own = [name for name, attribute in sheet.custom.items() if attribute]
    if skill.advanced or force_skill_called(skill.name) or (skill.exact and not skill.under):
        return ()
    if skill.exact:
        exactly = skill.under in (*SKILLS, *UNLISTED, *sheet.custom)
        if not (parent := skill.under if exactly else specialties.skill_called(skill.under, own)):
            raise Refused(
                f"{brief(skill.name)} is under {brief(skill.under)}, which is no skill; name another."
            )
        names = [skill.name]
    elif found := specialties.recognized(tidy(skill.name), skill.under, own, record.gear):
        parent, names = found[0], [tidy(name) for name in found[1]]
    else:
        return ()
    if not skill.exact and skills_called(names[0]) and (ware := shop_item_called(names[0])):
        for item in record.gear:  # A gun that is called Blaster cannot lend that name to a code.
            item.name = ware if item.name == names[0] else item.name
        names[0] = ware
    taken = {name_key(name): name for name in (*sheet.spellings(), *FORCE_SKILLS)}
    for name in names:
        if sheet.specialties.get(same := taken.get(name_key(name), "")) == parent:
            return (same,)
        if not same:
            break
    sheet.specialties[name := creation.add_custom(sheet, name, "")] = parent
    if not skill.exact and name_key(name) != name_key(skill.name):
        record.assumed.append(f"{capital(skill.name)} is taken as {name}, a specialization of {parent}.")
    return (name,)


def _names(sheet: Sheet, record: D6Record, skill: Skill) -> tuple[str, ...]:
    """What the sheet calls a skill. One that it lacks is added as a custom skill."""
    if skill.exact and skill.name in SKILLS:
        return (skill.name,)
    name, known = skill.name, () if skill.exact else skills_called(skill.name)
    name = name if skill.exact else force_skill_called(name) or name
    if known and skill.advanced and skill.pips < sheet.code(known[0]):
        name, known = f"{known[0]} (advanced)", ()
    if known:
        if name_key(name).removesuffix("s") != name_key(known[0]).removesuffix("s"):
            record.assumed.append(f"{capital(name)} is taken as {listed(known)}.")
        return known
    if same := next((other for other in sheet.custom if name_key(other) == name_key(name)), None):
        return (same,)
    attribute = skill.attribute
    if not skill.exact:
        name, known_under = capital(tidy(name)), attribute_of(name)
        attribute = attribute if known_under is None else known_under
    if not attribute or skill.advanced or (skill.pips < sheet.attributes[attribute] and not skill.above):
        attribute = ""
    return (creation.add_custom(sheet, name, attribute),)


def _checked(sheet: Sheet, record: D6Record, item: Item) -> Item:
    item = msgspec.structs.replace(
        item,
        name=read_name(tidy(item.name), "an item's name"),
        note=read_text(item.note, "a note", LONGEST_NOTE),
    )
    if item.skill and item.skill not in (*ATTRIBUTES, *SKILLS, *UNLISTED, *sheet.custom):
        own = [name for name in (*sheet.custom, *UNLISTED) if name_key(name) == name_key(item.skill)]
        if not (found := own or skills_called(item.skill)):
            raise Refused(f"the {item.name} needs the skill {brief(item.skill)}; add it, or name another.")
        item.skill = found[0]
    if item.fires:
        item.fires = read_name(item.fires, "an item's name")
    return item


def _receive(sheet: Sheet, record: D6Record, item: Item) -> None:
    item = _checked(sheet, record, item)
    sheet.receive(item, item.count).worn = item.worn and item.is_armor


def _history(sheet: Sheet, record: D6Record) -> None:
    """What a character brings from another table."""
    for attribute, bounds in record.limits.items():
        sheet.limits[attribute] = creation.limits_of(bounds, f"The limit on {attribute}")
    for name, pips in record.bought.items():
        if name not in (*ATTRIBUTES, *SKILLS, *sheet.custom) or not 0 <= pips <= MOST_DICE * DIE:
            raise Refused(f"{brief(name)} cannot have been bought with points; remove that entry.")
        sheet.bought[name] = pips
    sheet.ledgers = {}
    for account in sheets.MOST:
        bookings = record.ledgers.get(account, [])[-2 * LEDGER_LINES :]
        if bookings:
            balance = getattr(sheet, account)
            sheet.ledgers[account] = [
                Booking(read_text(b.what, "a reason"), b.change, b.balance) for b in bookings
            ]
            setattr(sheet, account, bookings[-1].balance)
            if change := balance - bookings[-1].balance:
                sheet.book(account, change, "Changed in the file")


def _hold_to_creation(play: D6Play, sheet: Sheet, record: D6Record, fields: dict[str, str]) -> None:
    """A player's own import is a new draft: it pays for its gear, and starts with the usual points."""
    asked = {
        key: read_number(fields.pop(key), key, 0, most) for key, most in sheets.MOST.items() if key in fields
    }
    fields.pop("draft", None)
    fields.pop("fp_spent", None)
    dropped = [key for key in sheets.STATUS if fields.pop(key, "no") not in ("no", "healthy")]
    if record.limits:
        dropped.append("limits")
    sheets.write(play, sheet, fields)
    dropped += [
        f"{EARNED[key]} ({asked[key]})" for key in ("fp", "dsp") if asked.get(key, 0) > getattr(sheet, key)
    ]
    if dropped:
        record.assumed.append(f"Left out, since only the GM can set them: {listed(dropped)}.")
    over = [fault.text for fault in creation.faults(play, sheet) if fault.kind != "under budget"]
    over += [
        f"{name} {code(sheet.code(name))} is over 1D above {skill}"
        for name, skill in sheet.specialties.items()
        if sheet.code(name) > sheet.code(skill) + DIE
    ]
    if asked.get("cp", 0) > sheet.cp:
        over.append(f"{asked['cp']} Character Points are over the starting {sheet.cp}")
    basket = [(item, _on_sale(item)) for item in record.gear]
    if gifts := [item.name for item, ware in basket if not ware]:
        over.append(f"the shop does not sell {listed([brief(name) for name in gifts])} as written")
    cost = sum(ware[1] * item.count for item, ware in basket if ware)
    if (total := cost + asked.get("credits", 0)) > sheet.credits:
        over.append(f"gear and credits come to {total}, which is over the starting {sheet.credits}")
    if over:
        raise Refused(f"{record.name} is not a new character: {'; '.join(over)}. Ask the GM to import them.")
    for item, ware in basket:
        if ware:
            note = read_text(item.note, "a note", LONGEST_NOTE)
            shop.purchase(sheet, msgspec.structs.replace(ware[0], note=note), ware[1], item.count)
    record.assumed.append(
        f"As a new draft they have {sheet.cp} points, and {sheet.credits} credits after {cost} for gear."
    )


def _on_sale(item: Item) -> tuple[Item, int] | None:
    """The shop's own item with just these numbers, and its price."""
    ware = WARES.get(shop_item_called(item.name) or "")
    if ware and item.damage in ware.prices:
        sold, price = ware.graded(item.damage)
        if price is not None and sold.same_as(msgspec.structs.replace(item, name=sold.name, note="", paid=0)):
            return sold, price
    return None
