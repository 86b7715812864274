"""A D6 sheet: the builder, the skills, the kit and the shop, advancement and background."""

from holodice.engine.cast import Set
from holodice.engine.offers import field, offer
from holodice.engine.views import Choice, Field, Offer, Page, Row, Section, Tag
from holodice.engine.words import counted
from holodice.systems.d6 import creation, editing, growth, pools, shop
from holodice.systems.d6.catalog import ABOUT, ATTRIBUTES, DAMAGE_TYPES, SKILLS, UNARMED, WARES, Item, Ware
from holodice.systems.d6.codes import DIE, amount, code, signed
from holodice.systems.d6.combat import usable
from holodice.systems.d6.creation import TEMPLATES, Limit, Ready, Skill, Template
from holodice.systems.d6.fighting import Attack
from holodice.systems.d6.game import D6Eye, foes
from holodice.systems.d6.growth import Improve
from holodice.systems.d6.offers import ALL_SKILLS, can_act
from holodice.systems.d6.rolling import Check
from holodice.systems.d6.sheet import MORTAL, WOUNDS, Sheet

FREE_CODES = "Other dice"
_LABELS = {"birthplanet": "Birth planet", "homeplanet": "Home planet"}


def pages(eye: D6Eye, sheet: Sheet) -> list[Page]:
    mine = eye.controls(sheet)
    made = [_skills(eye, sheet), _kit(eye, sheet)]
    if mine and sheet.is_player:
        made += [_shop(eye, sheet)] + [_advancement(eye, sheet)] * (not sheet.draft)
    made.append(_background(eye, sheet))
    if mine and not creation.closed(eye, sheet):
        made.insert(0 if sheet.draft else len(made), _builder(eye, sheet))
    return made


def printed(sheet: Sheet) -> list[Section]:
    """The sheet's own numbers, without this round's penalties."""
    values = {key: editing.read(sheet, key) for key in ("species", *editing.BACKGROUND)}
    sections = [Section("Background", [Row(_LABELS.get(k, k.capitalize()), v) for k, v in values.items()])]
    for title, names in by_attribute(sheet).items():
        rows = [Row(n, code(sheet.code(n)), faint=n not in sheet.skills) for n in names if n != title]
        sections.append(Section(f"{title} {code(sheet.code(title))}" if title in ATTRIBUTES else title, rows))
    kit = [Row(name, _amount(item), item.effect()) for name, item in sheet.kit().items()]
    return [*sections, Section("Kit", [*kit, Row("Credits", str(sheet.credits))])]


def _amount(item: Item) -> str:
    return "worn" * item.worn or f"x {item.count}" * (item.count > 1)


def by_attribute(sheet: Sheet) -> dict[str, list[str]]:
    """Each attribute, followed by its skills."""
    groups = {attribute: [attribute] for attribute in ATTRIBUTES}
    for name, attribute in (SKILLS | sheet.custom).items():
        groups.setdefault(attribute or FREE_CODES, []).append(name)
    return groups


def _row(sheet: Sheet, name: str) -> Row:
    plain = name in SKILLS and name not in sheet.skills
    return Row(name, code(sheet.code(name)), ABOUT.get(name, ""), faint=plain)


def _skills(eye: D6Eye, sheet: Sheet) -> Page:
    rolls = eye.controls(sheet) and can_act(eye, sheet)
    sections = []
    for title, names in by_attribute(sheet).items():
        rows = [_row(sheet, name) for name in names]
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


def _stepper(eye: D6Eye, sheet: Sheet, name: str) -> Row:
    row, step, now = _row(sheet, name), creation.step(eye), sheet.code(name)
    is_attribute = name in ATTRIBUTES
    low, high = sheet.limit(name) if is_attribute else (now - sheet.skills.get(name, 0), now + step)
    spare = creation.left(eye, sheet, "attributes" if is_attribute else "skills")
    if eye.gm and not sheet.draft:
        low, high, spare = 0 if is_attribute else low, now + step, step

    def stepping(label: str, pips: int) -> Offer:
        made = offer(eye, f"{label} {name}", Set, sheet, with_={name: signed(pips)})
        made.stamp = None  # Quick taps should all count.
        return made

    down = (now % step if is_attribute else (now - low) % step) or step
    row.steps, row.faint = True, False  # A row that folded away would slide another under the finger.
    row.less = stepping("Lower", -down) if now - down >= low else None
    row.more = stepping("Raise", step) if now + step <= high and spare >= step else None
    return row


def _builder(eye: D6Eye, sheet: Sheet) -> Page:
    groups = by_attribute(sheet)
    sections = [Section("Attributes", [_stepper(eye, sheet, name) for name in ATTRIBUTES])]
    for title, names in groups.items():
        rows = [_stepper(eye, sheet, name) for name in names if name not in ATTRIBUTES]
        sections.append(Section(f"{title} skills" if title in ATTRIBUTES else title, rows))
    custom = [field(Skill, "skill", "Name"), field(Skill, "attribute"), field(Skill, "code", "Total")]
    if eye.gm or creation.left(eye, sheet, "skills") >= DIE:
        sections.append(
            Section("House rules", offers=[offer(eye, "Add a custom skill", Skill, sheet, ask=custom)])
        )
    if eye.gm:
        sections += [_corrections(eye, sheet), _limits(eye, sheet)]
    if not sheet.draft:
        return Page("Edit", sections, searchable=True)
    starts = [
        Row(name, hint=template["about"], offers=[offer(eye, "Use", Template, sheet, name)])
        for name, template in TEMPLATES.items()
    ]
    for row in starts:
        row.faint = bool(sheet.skills)
    sections[0].text = "Each D is a die that you roll. To raise one with no dice left, lower another."
    sections[1].text = "A skill rolls its attribute's dice, and whatever you add here."
    how = "" if sheet.skills else "One tap makes a whole character that you can change. Or begin below."
    page = Page("Build", [Section("Start from a template", starts, how), *sections], searchable=True)
    for budget in creation.BUDGETS:
        pips = creation.left(eye, sheet, budget)
        text = f"{budget.capitalize()}: {amount(abs(pips))} {'over' if pips < 0 else 'left'}"
        page.banner.append(Tag(text, "bad" if pips < 0 else "" if pips else "good"))
    if faults := creation.faults(eye, sheet):
        page.banner += [
            Tag(fault, "bad") for fault in faults if not fault.startswith(tuple(creation.BUDGETS))
        ]
    else:
        page.offers.append(offer(eye, "Ready to play", Ready, sheet, hint=Ready.help(), style="primary"))
    return page


def _corrections(eye: D6Eye, sheet: Sheet) -> Section:
    ask = [
        Field("wound", "Wound", "choice", [Choice(wound) for wound in WOUNDS], WOUNDS[sheet.wound], True),
        Field("cp", "Character Points", "number", default=str(sheet.cp)),
        Field("credits", "Credits", "number", default=str(sheet.credits)),
    ]
    flags = ["stunned"] + ["stabilized"] * (sheet.wound == MORTAL) + ["draft"] * sheet.is_player
    ask += [Field(flag, flag.capitalize(), "flag", default=editing.read(sheet, flag)) for flag in flags]
    return Section("Corrections", form=offer(eye, "Save", Set, sheet, ask=ask))


def _limits(eye: D6Eye, sheet: Sheet) -> Section:
    ask = [Field(name, name, default="/".join(map(code, sheet.limit(name)))) for name in ATTRIBUTES]
    return Section(
        "Species limits", text="The least and the most.", form=offer(eye, "Save", Limit, sheet, ask=ask)
    )


def _ledger(sheet: Sheet, account: str, title: str) -> Section:
    bookings = reversed(sheet.ledgers.get(account, []))
    rows = [
        Row(b.what, f"{b.change:+}", f"Balance {b.balance}", faint=at > 7) for at, b in enumerate(bookings)
    ]
    return Section(title, rows, "" if rows else "Nothing yet.")


def _kit(eye: D6Eye, sheet: Sheet) -> Page:
    rows = [
        Row(
            name,
            _amount(item),
            item.effect(),
            offers=_uses(eye, sheet, name, item),
        )
        for name, item in sheet.kit().items()
    ]
    gear = Section("Carried", rows, "" if rows else "Nothing yet.")
    others = [c.name for c in eye.cast() if c is not sheet]
    if eye.controls(sheet) and sheet.credits:
        ask = [field(shop.Pay, "credits", default=1), *[field(shop.Pay, "to", choices=others)] * bool(others)]
        gear.offers.append(offer(eye, "Pay", shop.Pay, sheet, ask=[*ask, field(shop.Pay, "for", "Reason")]))
    if eye.gm:
        ask = [field(shop.Earn, "credits", default=100), field(shop.Earn, "for", "Reason")]
        gear.offers.append(offer(eye, "Grant credits", shop.Earn, sheet, ask=ask))
        ask = [field(shop.Give, "item", choices=list(WARES)), field(shop.Give, "count", "How many")]
        ask.append(field(shop.Give, "skill", choices=ALL_SKILLS, extra=True))
        house = ("damage", "type", "energy", "physical", "fire", "dexterity", "note", "custom")
        ask += [field(shop.Give, name, extra=True) for name in house]
        gear.offers.append(offer(eye, "Give an item", shop.Give, sheet, ask=ask, hint=shop.Give.help()))
    return Page("Kit", [gear, _ledger(sheet, "credits", "Credits")], [Tag(f"{sheet.credits} credits")])


def _uses(eye: D6Eye, sheet: Sheet, name: str, item: Item) -> list[Offer]:
    if not eye.controls(sheet):
        return []
    count = [field(shop.Drop, "count", "How many", default=1)] * (item.count > 1)
    offers = []
    if item.is_armor and not shop.shut(eye, sheet):
        offers.append(
            offer(eye, *(("Take off", shop.Stow) if item.worn else ("Wear", shop.Wear)), sheet, name)
        )
    if others := [c.name for c in eye.cast() if c is not sheet]:
        offers.append(
            offer(
                eye, "Hand over", shop.Hand, sheet, name, ask=[field(shop.Hand, "to", choices=others), *count]
            )
        )
    if sheet.draft and item.paid and not shop.shut(eye, sheet):
        offers.append(offer(eye, "Return", shop.Refund, sheet, name, ask=count))
    if eye.gm:
        offers.append(offer(eye, "Sell", shop.Sell, sheet, name, ask=[field(shop.Sell, "price"), *count]))
    return [*offers, offer(eye, "Drop", shop.Drop, sheet, name, ask=count, style="danger")]


def _shop(eye: D6Eye, sheet: Sheet) -> Page:
    shelves: dict[str, list[Row]] = {}
    for ware in WARES.values():
        shelves.setdefault(ware.shelf, []).extend(_wares(eye, sheet, ware))
    banner = [
        Tag(f"{sheet.credits} credits"),
        *[Tag("Shut during a fight", "bad")] * bool(shop.shut(eye, sheet)),
    ]
    return Page("Shop", [Section(shelf, rows) for shelf, rows in shelves.items()], banner, searchable=True)


def _price(credits: int | None) -> str:
    return "not sold" if credits is None else f"{credits} cr"


def _wares(eye: D6Eye, sheet: Sheet, ware: Ware) -> list[Row]:
    rows = []
    for grade in ware.prices:
        item, price = ware.graded(grade)
        graded = {"damage": signed(grade)} if len(ware.prices) > 1 else {}
        owned = sum(other.count for other in sheet.gear if (other.name, other.damage) == (item.name, grade))
        hint = ". ".join(filter(None, [item.effect(), f"You have {owned}" * bool(owned)]))
        row = Row(" ".join([item.name, *graded.values()]), _price(price), hint)
        if price is not None and price <= sheet.credits and not shop.shut(eye, sheet):
            row.offers.append(offer(eye, "Buy", shop.Buy, sheet, item.name, with_=graded))
        rows.append(row)
    return rows


def _advancement(eye: D6Eye, sheet: Sheet) -> Page:
    sections = []
    for title, names in by_attribute(sheet).items():
        rows = [_row(sheet, name) for name in names]
        for row in rows:
            pips = growth.next_step(eye, sheet, row.label)
            price, after = growth.cost(eye, sheet, row.label, pips), sheet.code(row.label) + pips
            row.hint = f"{code(after)} costs {counted(price, 'point')}."
            if row.label in ATTRIBUTES and after > sheet.limit(row.label)[1]:
                row.hint = "At the species' limit."
            if not growth.cannot_improve(eye, sheet, row.label, pips):
                row.offers.append(offer(eye, f"Buy {code(after)} for {price}", Improve, sheet, row.label))
        sections.append(Section(title, rows))
    ask = [field(Skill, "skill", "Name"), field(Skill, "attribute", required=True)]
    sections.append(Section("House rules", offers=[offer(eye, "Add a custom skill", Skill, sheet, ask=ask)]))
    banner = [
        Tag(counted(sheet.cp, "Character Point")),
        *[Tag("Not during a fight", "bad")] * bool(eye.state.round),
    ]
    return Page("Improve", [*sections, _ledger(sheet, "cp", "Points")], banner, searchable=True)


def _background(eye: D6Eye, sheet: Sheet) -> Page:
    values = {key: editing.read(sheet, key) for key in ("species", *editing.BACKGROUND)}
    fields = [Field(key, _LABELS.get(key, key.capitalize()), default=value) for key, value in values.items()]
    fixed = fields if not eye.controls(sheet) else fields[: bool(creation.closed(eye, sheet))]
    section = Section("Background", [Row(each.label, each.default) for each in fixed if each.default])
    if free := fields[len(fixed) :]:
        section.form = offer(eye, "Save", Set, sheet, ask=free)
    return Page("Bio", [section])
