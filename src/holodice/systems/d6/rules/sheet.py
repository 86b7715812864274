"""A D6 character."""

import itertools
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from holodice.engine.language.names import bare, by_name
from holodice.engine.state.characters import Character
from holodice.refusal import Refused
from holodice.systems.d6.rules.catalog import (
    ATTRIBUTES,
    SKILLS,
    SPELLINGS,
    UNARMED,
    UNLISTED,
    WARE_NAMES,
    Item,
)
from holodice.systems.d6.rules.codes import DIE
from holodice.systems.d6.rules.craft import Craft
from holodice.systems.d6.rules.outcomes import (
    DEAD,
    FALLEN,
    HEALTHY,
    KNOCKOUT,
    NO_EFFECT,
    STUNNED,
    Outcome,
    Wound,
)
from holodice.systems.d6.rules.throws import Throw

NPC = "npc"


# The kinds of effect.
STUN, UNCONSCIOUS, IN_BACTA, RESTING, ACTIVE = "stunned", "unconscious", "bacta", "rest", "active"
KNOCKED_OUT, HASTENED, BARRED = "knocked out", "hastened", "barred"
FORCE_POINT, POINTS_SPENT = "Force Point", "points spent"
# What a power that is up can grant.
SABER, NUMB, STEADY, FOCUS = "saber", "numb", "steady", "focus"

STARTING_CP = 5
STARTING_CREDITS = 1000
HUMAN_LIMITS = (2 * DIE, 4 * DIE)
OTHER_LIMITS = (DIE, 6 * DIE)

MOST_KINDS = 200
MOST_OF_A_KIND = 1000
LEDGER_LINES = 100


class Booking(Struct, array_like=True):
    what: str
    change: int
    balance: int


class Chase(Struct):
    """The quarry keeps it, and the gap is the quarry's range (V10)."""

    hunter: int
    skills: list[str]  # The hunter's and the quarry's, for those on foot.
    round: int = 0  # Of the latest contest.
    result: str = ""


class Sheet(Character, kw_only=True):
    """A vehicle has one too. It is dead once it is destroyed, and otherwise never wounded."""

    craft: Craft | None = None
    species: str = "Human"
    background: dict[str, str] = {}
    attributes: dict[str, int] = msgspec.field(default_factory=lambda: dict.fromkeys(ATTRIBUTES, 2 * DIE))
    skills: dict[str, int] = {}  # Pips above the attribute.
    custom: dict[str, str] = {}  # Each custom skill's attribute; none, for a free-standing code.
    specialties: dict[str, str] = {}  # The skill of each free-standing code that is a specialization.
    limits: dict[str, list[int]] = {}
    gear: list[Item] = []
    cp: int = STARTING_CP
    credits: int = STARTING_CREDITS
    ledgers: dict[str, list[Booking]] = {}

    powers: list[str] = []
    abilities: str = ""  # Special ones, such as a species'. They are for people to read.
    sensitive: bool = False
    teacher: bool = False
    fp: int = 0
    fp_spent: int = 0  # In this adventure.
    dsp: int = 0
    turned: bool = False

    draft: bool = True
    purse: int = STARTING_CREDITS  # What the character began with.
    bought: dict[str, int] = {}  # Pips from Character Points, which creation does not count.

    wound: Wound = HEALTHY
    dying: int = 0  # This round's count; 0 unless mortally wounded and not stabilized.
    tended: bool = False  # First aid without a medpac has been tried on this injury.
    active: bool = False  # Keeps working while healing.

    declared: int | None = None
    taken: int = 0
    defenses: list[str] = []  # Declared or used, this round.
    held: bool = False  # Has rolled this round.
    engaged: bool = False  # Has rolled in this fight.
    full_defense: bool = False  # This round.
    standing: list[Throw] = []  # The defenses that stand for this round (E6).
    bolt: Item | None = None  # One that has just been parried, and can be sent on.
    stuns: int = 0  # In this fight, where they add up (E5).
    target: int = 0
    range: str = ""  # From the other side. It and cover last for the fight (T9).
    cover: str = ""
    chase: Chase | None = None

    @property
    def down(self) -> bool:
        down = self.wound in FALLEN
        for effect in self.effects:
            if effect.kind == KNOCKED_OUT:
                return True
            if effect.grants == NUMB:
                down = False
        return down

    @property
    def dead(self) -> bool:
        return self.wound is DEAD

    @property
    def finished(self) -> bool:
        return self.dead

    @property
    def in_danger(self) -> bool:
        return self.dying > 0

    @property
    def health(self) -> str:
        return str(self.craft.damage if self.craft else self.wound)

    @property
    def allowed(self) -> int:
        """The actions that they are held to this round."""
        return 1 if self.declared is None else self.declared

    def steadied(self, result: Outcome) -> Outcome:
        """What a hit comes to. With Resist stun up, a stun is nothing and a knock-out is only a stun."""
        if result in (STUNNED, KNOCKOUT) and self.granted(STEADY):
            return NO_EFFECT if result is STUNNED else STUNNED
        return result

    def need_unhindered(self, to: str) -> None:
        if effect := self.blocked(to):
            raise Refused(f"{self.name} has no {to} ({effect.label}); clear that, or wait until it ends.")

    def keeps_up(self, power: str) -> bool:
        return any(effect.upkeep and effect.label == power for effect in self.effects)

    def drop_powers(self) -> None:
        self.effects = [effect for effect in self.effects if not effect.upkeep]

    def attribute_of(self, name: str) -> str:
        return SKILLS[name] if name in SKILLS else self.custom.get(name, UNLISTED.get(name, name))

    def lineage(self, name: str) -> tuple[str, ...]:
        """A skill or a specialization, and all that it comes under."""
        skill = self.specialties.get(name, name)
        return name, skill, self.attribute_of(skill)

    def skill_for(self, weapon: Item) -> str:
        """The best of the weapon's own skill and any code that bears its name (E1)."""
        return self.best_for(weapon.skill, weapon.name)

    def best_for(self, skill: str, thing: str) -> str:
        if not self.custom:
            return skill
        return max((skill, *(name for name in self.custom if bare(name) == bare(thing))), key=self.code)

    def code(self, name: str) -> int:
        """An attribute or a skill in pips, before penalties."""
        attribute = SKILLS[name] if name in SKILLS else self.attribute_of(name)
        return self.attributes.get(attribute, 0) + self.skills.get(name, 0)

    def spellings(self) -> Mapping[str, str]:
        return {**SPELLINGS, **by_name(self.custom)} if self.custom else SPELLINGS

    def encumbrance(self) -> int:
        """What armor does to Dexterity."""
        pips = 0
        for item in self.gear:
            if item.worn:
                pips += item.dexterity
        return pips

    def kit(self) -> dict[str, Item]:
        """The gear by name. Different things of one name are numbered."""
        kit: dict[str, Item] = {}
        for item in self.gear:
            name, number = item.name, 1
            while name in kit:
                number += 1
                name = f"{item.name} {number}"
            kit[name] = item
        return kit

    def kit_names(self, weapons: bool = False) -> dict[str, str]:
        names = by_name([name for name, item in self.kit().items() if item.skill or not weapons])
        return {**names, **{alias: names[name] for alias, name in WARE_NAMES.items() if name in names}}

    def carried(self, name: str) -> Item | None:
        for item in self.gear:
            if item.name == name:
                return item
        return None

    def first_weapon(self) -> Item:
        for item in self.gear:
            if item.skill and (not item.fires or self.carried(item.fires)):
                return item
        return UNARMED

    def receive(self, item: Item, count: int = 1, put_on: bool = True) -> Item:
        if self.craft and item.skill:
            return self._mount(item, count)
        # Only a draft can return what it bought, so only there does the price set two things apart.
        stack = next(
            (
                other
                for other in self.gear
                if other.same_as(item) and (other.paid == item.paid or not self.draft)
            ),
            None,
        )
        held = stack.count if stack else 0
        if held + count > MOST_OF_A_KIND or (not stack and len(self.gear) >= MOST_KINDS):
            raise Refused(
                f"A sheet holds {MOST_KINDS} kinds of gear and {MOST_OF_A_KIND} of each; drop some."
            )
        if not stack:
            self.gear.append(stack := msgspec.structs.replace(item, count=0, worn=False))
        stack.count += count
        stack.paid = min(stack.paid, item.paid)
        if put_on:
            stack.worn = item.is_armor
        return stack

    def _mount(self, weapon: Item, count: int) -> Item:
        """Each of a vehicle's weapons has a name of its own, since a hit can put one out."""
        if len(self.gear) + count > MOST_KINDS:
            raise Refused(f"A vehicle holds {MOST_KINDS} weapons; drop some.")
        taken = {bare(item.name) for item in self.gear}
        names = (weapon.name if n == 1 else f"{weapon.name} {n}" for n in itertools.count(1))
        for name in itertools.islice((name for name in names if bare(name) not in taken), count):
            self.gear.append(msgspec.structs.replace(weapon, name=name, count=1))
        return self.gear[-1]

    def part_with(self, item: Item, count: int = 1) -> None:
        if count > item.count:
            raise Refused(f"{self.name} has only {item.count} of the {item.name}; give a smaller count.")
        item.count -= count
        for hit in self.craft.hits if self.craft else ():  # A new weapon of that name will work.
            hit.weapons = [name for name in hit.weapons if name != item.name]
        self.gear = [other for other in self.gear if other.count]

    def book(self, account: str, change: int, what: str) -> None:
        """Move `cp`, `credits`, `fp` or `dsp`, and say why in its ledger."""
        balance = getattr(self, account) + change
        setattr(self, account, balance)
        ledger = self.ledgers.setdefault(account, [])
        ledger.append(Booking(what, change, balance))
        # The log keeps the whole story. The sheet stays small, so that an old table is as quick as a new one.
        if len(ledger) > 2 * LEDGER_LINES:
            carried = ledger[-LEDGER_LINES - 1].balance
            ledger[:-LEDGER_LINES] = [Booking("Brought forward", carried, carried)]
