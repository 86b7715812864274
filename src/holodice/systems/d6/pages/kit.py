"""What a character carries, and the shop."""

from holodice.engine.offers import field, offer
from holodice.engine.views import Offer, Page, Row, Section, Tag
from holodice.systems.d6 import shop
from holodice.systems.d6.catalog import WARES, Item, Ware
from holodice.systems.d6.codes import signed
from holodice.systems.d6.game import D6Eye
from holodice.systems.d6.offers import ALL_SKILLS
from holodice.systems.d6.pages.rows import how_carried, ledger
from holodice.systems.d6.sheet import Sheet


def kit_page(eye: D6Eye, sheet: Sheet) -> Page:
    rows = [
        Row(name, how_carried(item), item.effect(), offers=_uses(eye, sheet, name, item))
        for name, item in sheet.kit().items()
    ]
    gear = Section("Carried", rows, "" if rows else "Nothing yet.")
    others = [c.name for c in eye.cast() if c is not sheet]
    if eye.controls(sheet) and sheet.credits:
        ask = [field(shop.Pay, "credits", default=1)]
        if others:
            ask.append(field(shop.Pay, "to", choices=others))
        gear.offers.append(offer(eye, "Pay", shop.Pay, sheet, ask=[*ask, field(shop.Pay, "for", "Reason")]))
    if eye.gm:
        ask = [field(shop.Earn, "credits", default=100), field(shop.Earn, "for", "Reason")]
        gear.offers.append(offer(eye, "Grant credits", shop.Earn, sheet, ask=ask))
        ask = [field(shop.Give, "item", choices=list(WARES)), field(shop.Give, "count", "How many")]
        ask.append(field(shop.Give, "skill", choices=ALL_SKILLS, extra=True))
        house = ("damage", "type", "energy", "physical", "fire", "dexterity", "note", "custom")
        ask += [field(shop.Give, name, extra=True) for name in house]
        gear.offers.append(offer(eye, "Give an item", shop.Give, sheet, ask=ask, hint=shop.Give.help()))
    return Page("Kit", [gear, ledger(sheet, "credits", "Credits")], [Tag(f"{sheet.credits} credits")])


def _uses(eye: D6Eye, sheet: Sheet, name: str, item: Item) -> list[Offer]:
    if not eye.controls(sheet):
        return []
    count = [field(shop.Drop, "count", "How many", default=1)] if item.count > 1 else []
    offers = []
    if item.is_armor and not shop.shut(eye, sheet):
        label, command = ("Take off", shop.Stow) if item.worn else ("Wear", shop.Wear)
        offers.append(offer(eye, label, command, sheet, name))
    if others := [c.name for c in eye.cast() if c is not sheet]:
        ask = [field(shop.Hand, "to", choices=others), *count]
        offers.append(offer(eye, "Hand over", shop.Hand, sheet, name, ask=ask))
    if sheet.draft and item.paid and not shop.shut(eye, sheet):
        offers.append(offer(eye, "Return", shop.Refund, sheet, name, ask=count))
    if eye.gm:
        offers.append(offer(eye, "Sell", shop.Sell, sheet, name, ask=[field(shop.Sell, "price"), *count]))
    return [*offers, offer(eye, "Drop", shop.Drop, sheet, name, ask=count, style="danger")]


def shop_page(eye: D6Eye, sheet: Sheet) -> Page:
    shelves: dict[str, list[Row]] = {}
    for ware in WARES.values():
        shelves.setdefault(ware.shelf, []).extend(_wares(eye, sheet, ware))
    banner = [Tag(f"{sheet.credits} credits")]
    if shop.shut(eye, sheet):
        banner.append(Tag("Shut during a fight", "bad"))
    return Page("Shop", [Section(shelf, rows) for shelf, rows in shelves.items()], banner, searchable=True)


def _price(credits: int | None) -> str:
    return "not sold" if credits is None else f"{credits} cr"


def _wares(eye: D6Eye, sheet: Sheet, ware: Ware) -> list[Row]:
    rows = []
    for grade in ware.prices:
        item, price = ware.graded(grade)
        graded = {"damage": signed(grade)} if len(ware.prices) > 1 else {}
        owned = sum(other.count for other in sheet.gear if (other.name, other.damage) == (item.name, grade))
        hint = ". ".join(filter(None, [item.effect(), f"You have {owned}" if owned else ""]))
        row = Row(" ".join([item.name, *graded.values()]), _price(price), hint)
        if price is not None and price <= sheet.credits and not shop.shut(eye, sheet):
            row.offers.append(offer(eye, "Buy", shop.Buy, sheet, item.name, with_=graded))
        rows.append(row)
    return rows
