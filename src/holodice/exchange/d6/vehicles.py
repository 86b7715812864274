"""A vehicle's stat block: a run of labelled entries, in which each weapon's follow its name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from holodice.engine.language.names import LONGEST_NAME
from holodice.engine.language.words import write_flag
from holodice.exchange.cells import NOTHING
from holodice.exchange.d6 import gear
from holodice.exchange.d6.claims import Claims
from holodice.exchange.d6.lines import Label, is_sentence
from holodice.exchange.d6.specialties import skill_called
from holodice.exchange.d6.tokens import Span
from holodice.exchange.d6.vehicle_entries import entries_of
from holodice.exchange.d6.vocabulary import CRAFT_LABELS, attribute_of, capital, is_a, skills_called
from holodice.systems.d6.rules.catalog import Item
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.craft import DAMAGE_LEVELS, PILOTING, SCALES, STARSHIPS, Craft

_WEAPONS_OWN = ("control", "damage", "detail", "note")
_SHARED = ("scale", "skill", "hands", "space", "speed")  # A weapon has these too.
_SCALED = re.compile(rf"\b({'|'.join(SCALES)})[ -]scale\b(?! :)")
_GUNS_AFTER_SPEED = re.compile(r"[,.](?=N?w+\(?D)")  # Space 8, 2 laser cannons (5D)
# A code with its blast or its aside, and more words: 5D (ionizing), 2 torpedo tubes.
_CODE_THEN_NAME = re.compile(r"D(?:/D)*(?:\([^()]*\)|w(?=[,;.)]))?[),;.|]*+(?=N?[wq])")
_SPEED = re.compile(r"\d{1,5}(?:,\d{3})?(?![\w,.])(?! k)")  # Not one in kmh.
_NONE = re.compile(r"(?:none|no|n / a|nil|0|[-–—]|)(?: [,;.(|].*)?")


def _scale(value: Span) -> str:
    return next((scale for scale in SCALES if re.match(rf"{scale}\b", value.words)), "")


def _skill(value: Span) -> str:
    """Without its specialization. Starship piloting could be either of two, so it is none."""
    names = (value[:size].text for size in range(min(len(value), 4), 0, -1))
    name = next((name for name in names if skill_called(name, ())), "")
    return "" if len(skills_called(name)) > 1 else skill_called(name, ())


@dataclass
class Weapon:
    title: Span
    whole: Span
    entries: dict[str, Label] = field(default_factory=dict)
    details: list[Span] = field(default_factory=list)

    def add(self, entry: Label) -> None:
        self.whole = self.whole.through(max(self.whole, entry.whole, key=lambda span: span.end))
        if entry.kind in ("control", "damage", "scale", "skill", "note") and entry.kind not in self.entries:
            self.entries[entry.kind] = entry
        elif entry.value.strip():
            self.details.append(_trimmed(entry.whole))

    def said(self, kind: str) -> Span:
        return self.entries[kind].value.strip() if kind in self.entries else self.title[:0]


class VehicleReader:
    def __init__(self, claims: Claims) -> None:
        self.claims, self.record, self.fields = claims, claims.record, claims.record.fields
        self.assume = self.record.assumed.append
        self.weapons: list[Weapon] = []
        self.weapon: Weapon | None = None  # The one being read.
        self.waiting: list[Span] = []  # Text that may yet turn out to name a weapon.
        self.crew: list[Span] = []
        self.seen: set[str] = set()
        self.columns: list[str] = []  # Of a table of weapons.

    def read(self, spans: list[Span]) -> None:
        for span in spans:
            for part in self._outside_tables(span):
                for entry in entries_of(part):
                    self._entry(entry)
        self._flush()
        self._crew()
        self._defaults()
        for weapon in self.weapons:
            self._mount(weapon)

    def _outside_tables(self, span: Span) -> Iterator[Span]:
        """Weapons may come a row each, under a row of labels."""
        rest = span
        for line in span.lines():
            cells = [cell.strip("|") for cell in line.strip("|").split(r"(?<=\|)")]
            kinds = [CRAFT_LABELS.kinds.get(cell.key, "detail") for cell in cells]
            if "damage" in kinds[1:] and not line.coded:
                self.columns = kinds
            elif not self.columns or (line.strip() and len(cells) != len(self.columns)):
                self.columns = []
                continue
            elif line.strip():
                self.weapons.append(weapon := Weapon(cells[0], line))
                for kind, cell in zip(self.columns[1:], cells[1:], strict=True):
                    weapon.add(Label(kind, cell[:0], cell))
            yield rest.before(line)
            rest = span.after(line)
        yield rest

    def _entry(self, entry: Label) -> None:
        kind, value = entry.kind, entry.value.strip(",;|")
        self.seen.add(kind)
        if kind in ("hands", "prose"):
            self.claims.allow_difficulties(value)
        armed = "weapons" in self.seen or "hull" in self.seen
        if kind in ("", "weapons"):
            self._text(value, armed)
        elif kind in _WEAPONS_OWN or (kind in _SHARED and armed and self._is_a_weapons(kind)):
            self._of_weapon(entry)
        elif kind in ("space", "speed") and (end := _GUNS_AFTER_SPEED.search(value.shape)):
            self._entry(entry._replace(value=value[: end.start()]))
            self._text(value[end.end() :], armed)
        else:
            self._flush()
            self.weapon = None
            if not self._figure(kind, value):
                self.claims.keep(entry.whole.strip(",;|-"), joining=kind == "sensors")

    def _is_a_weapons(self, kind: str) -> bool:
        named = self.waiting and is_a("ordnance", self.waiting[-1].words)
        return bool(named or self.weapon or (self.waiting and kind in self.fields))

    def _text(self, span: Span, armed: bool) -> None:
        """A short form gives the scale and the crew without labels, and a weapon's numbers in brackets."""
        for piece in span.split("[,;|]|[.](?=.)") if not armed or span.coded else [span]:
            if not armed and _scale(piece) and len(piece.strip()) < 3 and "scale" not in self.fields:
                self.fields["scale"] = _scale(piece)
            elif not armed and piece.shape.endswith("wD") and attribute_of(piece[:-1].text):
                self.crew.append(piece)
            elif armed and piece.coded and is_a("ordnance", gear.parted(piece)[0].words):
                self._in_short(piece)
            elif piece.strip() and piece.words not in NOTHING:
                self.waiting.append(piece)

    def _in_short(self, piece: Span) -> None:
        """Laser cannon (5D damage, 2D fire control)."""
        name, details = gear.parted(piece)
        self.waiting.append(name)
        weapon = self._begin(piece)
        for part in details.strip("()-.").split("[,;]"):
            kind = "damage" if "D" in part.shape else ""
            aimed = re.search(r"\b(control|fc|to hit)\b", part.words)
            weapon.add(Label("control" if aimed else kind, part[:0], part))

    def _begin(self, whole: Span) -> Weapon:
        """Its name is the last text above that sounds like a weapon's, or else just the last."""
        named = [
            at for at, text in enumerate(self.waiting) if is_a("ordnance", text.words) and len(text) < 25
        ]
        title = self.waiting.pop(named[-1] if named else -1) if self.waiting else whole[:0]
        self._flush()
        self.weapon = Weapon(title, title.through(whole))
        self.weapons.append(self.weapon)
        return self.weapon

    def _of_weapon(self, entry: Label) -> None:
        weapon, named = self.weapon, any(is_a("ordnance", text.words) for text in self.waiting[-3:])
        if (
            not weapon
            or entry.kind in weapon.entries
            or named
            or (self.waiting and "damage" in weapon.entries)
        ):
            weapon = self._begin(entry.whole)
        # On one line, the next weapon's name follows the last one's damage.
        code = _CODE_THEN_NAME.match(entry.value.shape) if entry.kind in ("damage", "control") else None
        if code and is_a("ordnance", entry.value[code.end() :].words):
            weapon.add(entry._replace(value=entry.value[: code.end()]))
            self._text(entry.value[code.end() :], armed=True)
        else:
            weapon.add(entry)

    def _flush(self) -> None:
        for text in self.waiting:
            self.claims.keep(text)
        self.waiting = []

    def _figure(self, kind: str, value: Span) -> bool:
        """Whether the sheet now holds all that it says."""
        if kind in ("hull", "maneuver", "shields") and kind not in self.fields:
            if value.shape[:1] in ("D", "S") and value.pips() >= 0:
                self.fields[kind] = code(self.claims.take(value))
                if ended := value.shape[1:2] in ",;|.x":
                    self._text(value[1:].strip(), armed=True)
                return ended
            return bool(_NONE.fullmatch(value.words))
        if kind == "crew":
            self.crew += value.split("[,;]|(?<=D)(?=w)")
            return value.coded or value.words in NOTHING
        if kind in ("about", "notes"):
            text = "\n".join(filter(None, [getattr(self.record, kind), self.claims.show(value)]))
            setattr(self.record, kind, text)
        elif kind == "gear":
            gear.read_gear(self.claims, value)
        elif kind in ("name", "craft") and not self.record.name and not value.coded:
            self.record.name = _fitting(value)
            return self.record.name == value.text
        return kind in ("about", "notes", "gear", "kind") or self._setting(kind, value)

    def _setting(self, kind: str, value: Span) -> bool:
        words, speed = value.words, _SPEED.match(value.words)
        key, text = {
            "scale": ("scale", _scale(value)),
            "skill": ("skill", _skill(value)),
            "space": ("speed", speed and speed[0].replace(",", "")),
            "speed": ("speed", "speed" not in self.fields and speed and speed[0].replace(",", "")),
            "cover": ("open", words and write_flag(not re.match("full|total|enclosed", words))),
            "hyperdrive": ("hyperdrive", write_flag(not _NONE.fullmatch(words))),
            "condition": ("damage", words in DAMAGE_LEVELS and words),
        }.get(kind, ("", ""))
        if not text or (key in self.fields and kind != "space"):
            return False
        self.fields[key] = text
        return words.strip(" .") in (text.lower(), "full", "open", "none")

    def _crew(self) -> None:
        """A stock crew has one code for everything, so it is their pilot's."""
        coded = [piece for piece in self.crew if "D" in piece.shape]
        pilots = [each for each in coded if _skill(each) in PILOTING or re.search("pilot|operat", each.words)]
        if chosen := next(iter(pilots or coded), None):
            self.fields["crew"] = code(self.claims.take(chosen.first("D")))
            if _skill(chosen) in PILOTING:
                self.fields.setdefault("skill", _skill(chosen))
            if len(coded) > 1:
                self.assume(f"A stock crew has one code for everything: {chosen.strip().text}.")
                self.claims.keep(self.crew[0].through(self.crew[-1]))

    def _defaults(self) -> None:
        """A full listing that names no hyperdrive has none."""
        if "hull" not in self.fields:
            self.assume(f"No code for the hull was understood, so it is {code(Craft().hull)}.")
        if "scale" not in self.fields:
            hints = " ".join([self.fields.get("skill", ""), self.record.name, *self.seen])
            fitting = (scale for scale in ("capital", "walker", "starfighter") if is_a(scale, hints))
            self.fields["scale"] = next(fitting, "speeder")
            self.assume(f"No scale that this table has is given, so it is {self.fields['scale']}.")
        if "hyperdrive" not in self.fields and "hold" in self.seen and self.fields["scale"] in STARSHIPS:
            self.fields["hyperdrive"] = "no"
            self.assume("No hyperdrive is listed, so it has none.")

    def _mount(self, weapon: Weapon) -> None:
        """A tractor beam's damage is only its pull, so it is left over, as is a gun of no known scale."""
        title, damage, scale = _trimmed(weapon.title), weapon.said("damage"), _scale(weapon.said("scale"))
        strange = "scale" in weapon.entries and not scale
        no_gun = "tractor" in title.words or is_sentence(title) or is_a("heading", title.until(":").words)
        if "D" not in damage.shape or no_gun or strange:
            self.claims.keep(weapon.whole)
            return
        counted = len(title) > 1 and (title.shape[0] == "N" or title[:1].words in gear.COUNTS)
        count = title[: 1 if counted else 0]
        name = title.after(count).until("[(,:]|-(?!N)").strip()
        item = Item(name.text if name.shape == "q" else capital(_fitting(name)) or "Weapon")
        item.damage, item.skill = self.claims.take(damage.first("D")), _skill(weapon.said("skill"))
        item.ion = bool(re.search(r"\bion(?:i[sz]\w+)?\b", f"{title.words} {damage.words}"))
        item.stun = bool(re.search(r"^\S+ \W*stun|stun only", damage.words))
        stated = re.search(r"\b(energy|physical|fire)\b", damage.words)
        item.type = stated[1] if stated else "physical" if is_a("warhead", title.words) else "energy"
        if (aim := weapon.said("control").first()) and aim.pips() >= 0:
            item.control = self.claims.take(aim)
        if not scale and (in_passing := _SCALED.search(weapon.whole.words)):
            scale = in_passing[1]
        if scale != self.fields["scale"] or name.shape == "q":
            item.scale = scale
        notes = [f"{count.text} mounted"] if count else []
        for part in filter(None, [_trimmed(title.after(name)), *weapon.details, weapon.said("note")]):
            if part.coded or len("; ".join([*notes, part.text])) > gear.LONGEST_NOTE:
                self.claims.keep(part)
            else:
                notes.append(part.text)
        for entry in weapon.entries.values():
            if len(entry.value.codes()) > 1 or (entry.kind == "skill" and not item.skill):
                self.claims.keep(_trimmed(entry.whole))
        item.note = "; ".join(notes)
        self.record.gear.append(item)


def _trimmed(span: Span) -> Span:
    """Without the punctuation and the brackets that only set it apart."""
    span = span.strip(",;:|-.x")
    opened = span.shape.count("(") - span.shape.count(")")
    if span.shape[:1] == "(" and (opened > 0 or span.shape[-1] == ")"):
        return span[1:].strip(")")
    return span.strip("()") if opened and span.shape[-1] in "()" else span


def _fitting(name: Span) -> str:
    """A long name loses its start, which is the maker's."""
    texts = (name[at:].text for at in range(max(len(name) - 20, 0), len(name)))
    return next((text for text in texts if len(text) <= LONGEST_NAME), "")
