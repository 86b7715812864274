"""Gear as stat blocks print it: 2 grenades, knife (STR+1D), blast vest (+1D physical, +1 energy)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from holodice.engine.language.names import LONGEST_NAME
from holodice.engine.language.words import read_number
from holodice.exchange.cells import NOTHING, UNIT, number
from holodice.exchange.d6.claims import Claims
from holodice.exchange.d6.item_numbers import Numbers, damage_in, resists
from holodice.exchange.d6.lines import is_sentence
from holodice.exchange.d6.record import D6Record
from holodice.exchange.d6.tokens import Span
from holodice.exchange.d6.vocabulary import KINDS, capital, is_a, shop_item_called
from holodice.exchange.records import name_key
from holodice.refusal import Refused
from holodice.systems.d6.rules.catalog import CLOSE_SKILLS, UNARMED, WARES, Item
from holodice.systems.d6.rules.sheet import MOST_KINDS, MOST_OF_A_KIND

LONGEST_NOTE = 200
COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}

_CREDITS = re.compile(r"(\d[\d,. ]{0,18}?) ?(?:(?:[a-z]+ ){1,2}?(?=cred))?(?:credits?|creds?|cr)\b(.*)")
_COUNT = re.compile(rf"(?:([0-9]{{1,4}})(?: ?[x×])?|({'|'.join(COUNTS)})) (?!{UNIT})")
_TIMES = re.compile(r" (?:[x×] ?([0-9]{1,4})|\( [x×]? ?([0-9]{1,4})x? \))$")
_CARRIES = re.compile(
    r"(?:(?:he|she|they|it|each) )?"
    r"(?:(?:is |are )?armed with|wear(?:s|ing)?|carr(?:y|ies|ying)|wields?) (?=\w)"
)
_MODEL = re.compile(r"(?:\w+ )?[a-z]+-?\d+[a-z]? (.+)")  # E-11 blaster rifle.
_PIECES = r"[,;|.]|(?<=\))(?=w[wN(,]|Nw)"  # A lost comma shows after a bracket: Knife (STR+1) blast vest.
_NUMBERS = re.compile("[DS]|AS|N[-/]")  # 4D, STR+1D, or a range of 3-10/30.
_DETAILS = re.compile(r"\((?!Nx?\)|w\)\()|[:|]|-(?!N)|[DS?]|A(?=S|w?$)")  # Not a count in brackets.
_ONLY_PROTECTION = re.compile(r"\(?[DS](/S)?(\(.*)?\)?")  # Shell: +1D/+2
_NEXT_ABILITY = re.compile(r"(?<=[,;.|wDS)])(?=(?P<name>w{1,3}?)(?:(?P<colon>:)|[(ADS]))")
_DEALS = r"(?:^|\b(?:do|does|deals?|inflicts?|causes?|causing|for|its) |\bstr\w* )"
_STATED_DAMAGE = re.compile(rf"{_DEALS}[^a-z]*(\d ?d\S* )?(\w+ )?(damage|dmg)")  # Does 4D stun damage
_ADDED_DAMAGE = re.compile(r"(adds? )?\+\S+ to (brawling )?damage")
# STR+1D, or 3D acid/round.
_BARE_DAMAGE = re.compile(r"(damage : )?(str\w*( [+-].*\d ?d?)?|\d+d\S*)( acid| stun)?( / .*(turn|round)s?)?")


class Parsed(NamedTuple):
    item: Item
    own: bool  # It has numbers of its own.
    ware: str | None
    remark: str  # For the preview.


def is_weapon(name: str) -> bool:
    return any(is_a(kind, name) for kind in ("gun", "close", "limb", "slugs", "thrown"))


def is_stunner(name: str) -> bool:
    return is_a("stunner", name)


def carried(span: Span) -> Span:
    """Without the words that only say so: They are armed with."""
    found = _CARRIES.match(span[:6].words)
    return span[found[0].count(" ") :] if found else span


def read_gear(claims: Claims, span: Span) -> None:
    for piece in map(carried, _pieces(span)):
        if piece.words not in NOTHING and not read_credits(claims, piece):
            carry(claims, piece, None if is_sentence(piece) else parse(piece))


def _pieces(span: Span) -> Iterator[Span]:
    pieces: list[Span] = []
    for piece in span.split(_PIECES):
        # An item's numbers may run on after a comma.
        more = _NUMBERS.match(piece.shape) or is_a("remark", piece[:1].words)
        if pieces and more and len(pieces[-1]) < 100 and (piece.coded or pieces[-1].shape[-1:] != ")"):
            pieces[-1] = pieces[-1].through(piece)
        else:
            pieces.append(piece[1:] if piece[:1].words in ("and", "or", "plus", "&", "-", "–") else piece)
    for piece in filter(None, pieces):
        first, _, second = piece.words.partition(" and ")
        two = second and (shop_item_called(first) or shop_item_called(second) or _CREDITS.match(second))
        suit = piece.coded and is_a("armor", first) and is_a("armor", second)  # Helmet and vest (+1D) is one.
        if two and not suit and "(" not in first:
            yield piece[: (size := first.count(" ") + 1)]
            piece = piece[size + 1 :]
        yield piece


def read_credits(claims: Claims, piece: Span) -> bool:
    purse, _, words = piece.words.rpartition(" with ")  # A pouch with 50 credits.
    found = _CREDITS.match(piece.words) or ("(" not in purse and _CREDITS.fullmatch(words))
    if piece.coded or not found:
        return False
    fields = claims.record.fields
    if held := "credits" not in fields and not re.search("owe|debt|worth|bounty|loan", found[2]):
        fields["credits"] = number(found[1].strip(",. "))
    if not held or purse or found[2].strip(" .") not in ("", "standard", "cash"):
        claims.keep(piece)
    return True


def carry(claims: Claims, piece: Span, parsed: Parsed | None) -> None:
    """A piece that is no item is kept as text, and so are details too long for a note."""
    record = claims.record
    if parsed and parsed.item.is_armor and any(_same_armor(parsed.item, item) for item in record.gear):
        parsed = None
    if not parsed or len(parsed.item.note) > LONGEST_NOTE or "?" in piece.shape:
        claims.keep(piece)
    else:
        claims.claim(piece.codes())
    if parsed:
        if len(record.gear) >= MOST_KINDS:
            raise Refused(f"a sheet holds {MOST_KINDS} kinds of gear; remove some.")
        if len(parsed.item.note) > LONGEST_NOTE:
            parsed.item.note = ""
        record.gear.append(parsed.item)
        record.assumed += filter(None, [parsed.remark])


def _same_armor(new: Item, old: Item) -> bool:
    """Books list armor, and then describe it under the same name. It is not worn twice."""
    return old.is_armor and not old.same_as(new) and name_key(old.name) == name_key(new.name)


def _counted(name: Span) -> tuple[Span, int]:
    if found := _COUNT.match(name.words):
        name = name[found[0].count(" ") :]
    elif found := _TIMES.search(name.words):
        name = name[: -found[0].count(" ")]
    else:
        return name, 1
    count = found[1] or found[2]
    return name, COUNTS.get(count) or read_number(count, "a count of gear", 1, MOST_OF_A_KIND)


def parted(piece: Span) -> tuple[Span, Span]:
    """An item's name, and its details."""
    found = _DETAILS.search(piece.shape, 1)
    if not found or (not piece.coded and (shop_item_called(piece.words) or _TIMES.search(piece.words))):
        return piece, piece[:0]
    at = found.start()
    if at > 1 and is_a("figure", piece[at - 1 : at].words):
        at -= 1
    name = piece[: at - 1 if piece[at - 1 : at].words in (",", "which", "that") else at]
    return name, piece[at:].strip(":|-.")


def parse(piece: Span) -> Parsed | None:
    """It claims nothing, so it may be tried on any text."""
    named, details = parted(piece)
    named, count = _counted(named)
    name, exact = named.text, named.shape == "q"
    if not named.first("wq") or named.coded or len(name) > LONGEST_NAME or is_a("heading", named.words):
        return None
    ware = None if exact else _ware(named.words, bool(details))
    item = replace(WARES[ware].item) if ware else Item(name) if exact else _unlisted(name, details)
    item.count, item.worn = count, True
    own = _fill(item, details, exact)
    item.worn &= item.is_armor
    return Parsed(item, own, ware, "" if exact else _remark(item, name, ware, own))


def _ware(name: str, detailed: bool) -> str | None:
    model = None if detailed else _MODEL.fullmatch(name)
    return shop_item_called(name) or (shop_item_called(model[1]) if model else None)


def _unlisted(name: str, details: Span) -> Item:
    """A stun grenade without numbers has a grenade's."""
    if is_stunner(name) and not details.coded:
        usual = shop_item_called(re.sub("baton|stick", "club", KINDS["stunner"].sub("", name.lower())))
        if usual and WARES[usual].item.skill:
            return replace(WARES[usual].item, name=capital(name))
    return Item(capital(name))


def _fill(item: Item, details: Span, exact: bool) -> bool:
    name = "" if exact else item.name
    weapon = bool(item.skill) or is_weapon(name)
    armor = item.is_armor or (not item.skill and is_a("armor", name))
    numbers = Numbers(item, armor, weapon and not armor, is_stunner(name), exact)
    numbers.close = item.strength or is_a("limb", name) or is_a("close", name)
    item.blast |= is_a("thrown", name) and details.coded
    numbers.read(details)
    if numbers.dealt and not item.skill and not exact:
        arm(item)
    item.skill, item.type = numbers.skill or item.skill, numbers.type() or item.type
    item.blast &= bool(item.skill) or exact
    if item.skill:
        item.stun |= numbers.stunner or bool(numbers.dealt and numbers.only_stuns(numbers.dealt))
    return bool(numbers.dealt or numbers.shields)


def _remark(item: Item, written: str, ware: str | None, own: bool) -> str:
    if not ware:
        return describe(item)
    renamed = name_key(written).removesuffix("s") != name_key(ware).removesuffix("s")
    if own:
        item.name = capital(written) if renamed else ware
        return ""
    said = [f"{capital(written)} is taken as {ware}."] if renamed else []
    if item.skill or item.is_armor:
        said.append(f"{ware} has the list's numbers: {item.effect()}.")
    return " ".join(said)


def describe(item: Item) -> str:
    numbers = replace(item, note="").effect()
    if not numbers:
        return f"{item.name} is kept as gear without numbers."
    return f"{item.name} is kept as custom gear: {numbers}{f', used with {item.skill}' * bool(item.skill)}."


def arm(item: Item, natural: bool = False) -> None:
    """Guess from its name how a weapon that is not on the list is used."""
    name = item.name
    if is_a("saber", name):
        model = WARES["Lightsaber"].item
        item.skill, item.type, item.difficulty = model.skill, model.type, model.difficulty
    elif is_a("limb", name) or (natural and not is_a("close", name) and not is_a("gun", name)):
        item.skill = UNARMED.skill
    elif item.strength or (is_a("close", name) and not is_a("gun", name)):
        item.skill = CLOSE_SKILLS[0]
    elif is_a("slugs", name):
        item.skill = "Missile weapons"
    elif is_a("thrown", name):
        item.skill, item.blast = "Grenades", True
    else:
        item.skill, item.type = "Blasters", "energy"


def suit_skills(record: D6Record) -> None:
    """A bowcaster is fired with Bowcaster, if that is among their skills."""
    trained = {name_key(re.split("[:(]", skill.name)[0]) for skill in record.skills}
    own = [skill for skill in ("Bowcaster", "Bows", "Firearms", "Archaic guns") if name_key(skill) in trained]
    for item in record.gear:
        if item.skill in ("Blasters", "Missile weapons") and item.name not in WARES:
            item.skill = next((skill for skill in own if is_a(skill, item.name)), item.skill)


def natural(ability: Span) -> Parsed | None:
    """A creature's claws or thick hide, as gear. Nothing, for any other ability."""
    named, details = parted(ability)
    plain = "w" in named.shape and len(named) <= 4 and not named.first("qDS?")
    if not details or not plain or is_a("heading", named.words):
        return None
    item, details, limb = Item(capital(named.text)), details.until(r"\."), is_a("limb", named.words)
    if is_a("armor", named.words) and (resists(details) or _ONLY_PROTECTION.fullmatch(details.shape)):
        Numbers(item, armor=True, close=limb).read(details)
    elif blow := _blow(details, limb or is_a("attack", named.words)):
        item.strength, item.damage = blow
        item.stun = len(details.codes()) == 1 and bool(re.search(r"\dd?\S* stun\b", details.words))
        arm(item, natural=True)
    item.note, item.worn = "", item.is_armor
    return Parsed(item, True, None, describe(item)) if item.skill or item.is_armor else None


def _blow(details: Span, limb: bool) -> tuple[bool, int] | None:
    """Damage that is stated outright, and not what a victim may suffer later."""
    part = next((part for part in details.strip("()").split("[,;]") if part[:1].words != "range"), details)
    words = re.split(r" (?:\(|then\b|(?:\+|plus) [a-z])", part.words)[0]
    if limb and _ADDED_DAMAGE.fullmatch(words):
        return True, part.first().pips()
    stated = _STATED_DAMAGE.search(words)
    if re.search(r"\b(if|when|while|extra|additional)\b", words[: stated.start() if stated else None]):
        return None
    bare = _BARE_DAMAGE.fullmatch(words) and (limb or "A" in part.shape or words.endswith(" stun"))
    return damage_in(part, limb) if stated or bare else None


def abilities_in(span: Span) -> Iterator[Span]:
    """A line may hold several: Horns: STR+1D damage Stomp: STR damage; or Bite 6D, claws STR+1D."""
    start = 0
    for found in _NEXT_ABILITY.finditer(span.top):
        at, name = found.start(), span.group(found, "name")
        before = span[at - 1 : at]
        if found["colon"]:
            capitalized = before.starts_lower or not span.page.cased
            capitalized &= not name.starts_lower and is_a(
                "attack", name.words if span.page.cased else name[:1].words
            )
            begins = before.shape != "w" or before.words in ("damage", "dmg") or capitalized
        else:
            begins = before.shape in ",;.|" and (is_a("limb", name.words) or is_a("armor", name.words))
        if begins and not name.words.startswith(("damage", "dmg", "max")):
            yield span[start:at].strip()
            start = at
    yield span[start:]
