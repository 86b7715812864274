"""A D6 character."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from holodice.engine.names import by_name, plain
from holodice.engine.state import Character
from holodice.refusal import Refused
from holodice.systems.d6.catalog import ATTRIBUTES, SKILLS, SPELLINGS, WARE_NAMES, Item
from holodice.systems.d6.codes import DIE, MOST_DICE

NPC = "npc"

WOUNDS = ("healthy", "wounded", "incapacitated", "mortally wounded", "dead")
HEALTHY, WOUNDED, INCAPACITATED, MORTAL, DEAD = range(5)

STARTING_CP = 5
STARTING_CREDITS = 1000
HUMAN_LIMITS = (2 * DIE, 4 * DIE)
OTHER_LIMITS = (DIE, MOST_DICE * DIE)

MOST_KINDS = 200
MOST_OF_A_KIND = 1000
LEDGER_LINES = 100


class Booking(Struct, array_like=True):
    what: str
    change: int
    balance: int


class Sheet(Character, kw_only=True):
    species: str = "Human"
    background: dict[str, str] = {}
    attributes: dict[str, int] = msgspec.field(default_factory=lambda: dict.fromkeys(ATTRIBUTES, 2 * DIE))
    skills: dict[str, int] = {}  # Pips above the attribute.
    custom: dict[str, str] = {}  # Each custom skill's attribute; none, for a free-standing code.
    limits: dict[str, list[int]] = {}
    gear: list[Item] = []
    cp: int = STARTING_CP
    credits: int = STARTING_CREDITS
    ledgers: dict[str, list[Booking]] = {}

    draft: bool = True
    purse: int = STARTING_CREDITS  # What the character began with.
    bought: dict[str, int] = {}  # Pips from Character Points, which creation does not count.

    wound: int = HEALTHY
    stun: int = 0  # Round ends until it lifts.
    dying: int = 0  # This round's count; 0 unless mortally wounded and not stabilized.
    wakes: int = 0  # On the clock.
    tended: bool = False  # First aid without a medpac has been tried on this injury.
    care: str = ""  # rest or bacta
    due: int = 0
    active: bool = False
    strained: bool = False  # Active for some of this period.

    declared: int | None = None
    taken: int = 0
    defenses: list[str] = []  # Declared or used, this round.
    held: bool = False  # Has rolled this round.
    engaged: bool = False  # Has rolled in this fight.
    target: int = 0

    @property
    def down(self) -> bool:
        return self.wound >= INCAPACITATED

    def attribute_of(self, name: str) -> str:
        return SKILLS.get(name) or self.custom.get(name, name)

    def code(self, name: str) -> int:
        """An attribute or a skill in pips, before penalties."""
        return self.attributes.get(self.attribute_of(name), 0) + self.skills.get(name, 0)

    def spellings(self) -> Mapping[str, str]:
        return {**SPELLINGS, **by_name(self.custom)} if self.custom else SPELLINGS

    def limit(self, attribute: str) -> tuple[int, int]:
        low, high = self.limits.get(attribute) or (HUMAN_LIMITS if self.is_human else OTHER_LIMITS)
        return low, high

    @property
    def is_human(self) -> bool:
        return plain(self.species) in ("human", "humans")

    def encumbrance(self) -> int:
        """What armor does to Dexterity."""
        return sum([item.dexterity for item in self.gear if item.worn])

    def kit(self) -> dict[str, Item]:
        """The gear by name. Different things of one name are numbered."""
        kit: dict[str, Item] = {}
        for item in self.gear:
            names = (item.name if n == 1 else f"{item.name} {n}" for n in range(1, len(self.gear) + 1))
            kit[next(name for name in names if name not in kit)] = item
        return kit

    def kit_names(self, weapons: bool = False) -> dict[str, str]:
        names = by_name([name for name, item in self.kit().items() if item.skill or not weapons])
        return {**names, **{alias: names[name] for alias, name in WARE_NAMES.items() if name in names}}

    def carried(self, name: str) -> Item | None:
        return next((item for item in self.gear if item.name == name), None)

    def receive(self, item: Item, count: int = 1, put_on: bool = True) -> None:
        stack = next((other for other in self.gear if other.same_as(item)), None)
        held = stack.count if stack else 0
        if held + count > MOST_OF_A_KIND or (not stack and len(self.gear) >= MOST_KINDS):
            raise Refused(
                f"A sheet holds {MOST_KINDS} kinds of gear and {MOST_OF_A_KIND} of each; drop some."
            )
        if not stack:
            self.gear.append(stack := msgspec.structs.replace(item, count=0, worn=False))
        stack.count += count
        if put_on:
            stack.worn = item.is_armor

    def part_with(self, item: Item, count: int = 1) -> None:
        if count > item.count:
            raise Refused(f"{self.name} has only {item.count} of the {item.name}; give a smaller count.")
        item.count -= count
        self.gear = [other for other in self.gear if other.count]

    def book(self, account: str, change: int, what: str) -> None:
        """Move `cp` or `credits`, and say why in its ledger."""
        balance = getattr(self, account) + change
        setattr(self, account, balance)
        ledger = self.ledgers.setdefault(account, [])
        ledger.append(Booking(what, change, balance))
        # The log keeps the whole story. The sheet stays small, so that an old table is as quick as a new one.
        if len(ledger) > 2 * LEDGER_LINES:
            carried = ledger[-LEDGER_LINES - 1].balance
            ledger[:-LEDGER_LINES] = [Booking("Brought forward", carried, carried)]
