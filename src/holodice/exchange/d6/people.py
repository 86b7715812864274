"""A person's or a creature's stat block, a line at a time. A label or an attribute opens a section."""

import re

from holodice.engine.language.words import brief, read_number
from holodice.exchange.cells import NOTHING, number
from holodice.exchange.d6 import gear, powers
from holodice.exchange.d6.claims import Claims
from holodice.exchange.d6.lines import Label, Line, is_general, is_sentence, is_story, label_of
from holodice.exchange.d6.record import D6Record, fitted
from holodice.exchange.d6.skill_lists import SkillLists, is_gear
from holodice.exchange.d6.tokens import ASIDE, Page, Span
from holodice.exchange.d6.vocabulary import FIGURES, shop_item_called
from holodice.refusal import Refused
from holodice.systems.d6.rules import sheets
from holodice.systems.d6.rules.catalog import ATTRIBUTES
from holodice.systems.d6.rules.sheet import NPC

SHOWN = ("abilities", "powers")  # The sections whose text the character's player sees.
_PRIVATE = re.compile(r"[^:.]{0,30}\b(secrets?|[gd]m|plot|hooks)\b[^:.]{0,30}:(?! str)")
_MISPRINT = re.compile(r"A[:|]?(?:N(?:$|[,;S])|\?|w$)")  # Dexterity 3+1, or Dexterity lD+1
_HISTORY = re.compile(r"(?:[wAq/]+(?:D/D|S),?)+")  # Strength 2D/4D, or Dodge +1D, as a sheet prints them.


def read_cell(record: D6Record, kind: str, text: str) -> None:
    """A roster's cell that holds a list, such as of skills or of gear."""
    claims, lines = Claims(record), list(Page(text).whole().lines())
    reader = PersonReader(claims)
    for span in lines:
        reader.lists.attribute = None
        reader.labelled(Label(kind, span[:0], span), span)
    reader.finish()
    gear.suit_skills(record)
    claims.settle(lines)
    record.rest += [leftover.text for leftover in record.leftovers]
    record.leftovers = []


class PersonReader:
    """`level` is that of the heading that names them, if one does."""

    def __init__(self, claims: Claims, level: int = 0) -> None:
        self.record, self.claims, self.level = claims.record, claims, level
        self.lists = SkillLists(self.claims)
        self.section = "head"
        self.texts: dict[str, list[str]] = {"about": [], "notes": []}
        self.filled = False  # The section has something in it.
        self.inline = False  # The gear began on its label's line, so Rank: Major below it is no item.

    def read(self, lines: list[Line]) -> None:
        for line in lines:
            try:
                self._line(line)
            except Refused as refusal:
                raise line.refusal(str(refusal)) from None
        self.finish()

    def _line(self, line: Line) -> None:
        span, self.section = line.span, self._section_for(line)
        if self.section == "foreign" or (self.section == "craft" and not line.label and not line.attributes):
            self.claims.keep(span)
        elif line.role == "stats":
            self._stats(line)
        elif line.label and not (self.section == "abilities" and _is_ability(line.label, span)):
            self.labelled(line.label, span)
        elif line.role == "sensitive":
            self.record.fields.setdefault("sensitive", "no" if "not" in span.words else "yes")
        elif line.role == "powers" and self.section != "prose":
            self.labelled(Label("powers", span[:0], span), span)
        elif line.role == "skills" and not (self.section == "gear" and shop_item_called(span[:-1].text)):
            self.lists.read(span)
        else:
            self._text(line)

    def _section_for(self, line: Line) -> str:
        """Where a section ends without a label. Text about something else is foreign, to the block's end."""
        span, section = line.span, self.section
        if section == "foreign" or line.role in ("variant", "limits"):
            return "foreign"
        if line.role == "craft":  # The shields below are their ship's, and no skill.
            return "craft"
        if line.role == "heading" and section != "head":
            if line.heading <= self.level and not is_general(span):
                return "foreign"
            if span.shape[0] == "A" or re.search("skill|stat|attrib", span.words):
                return "skills"
            more = not is_general(span) if section in SHOWN else section == "gear" and is_gear(span)
            return section if more else "prose"
        return self._after_a_gap(span) if line.fresh and not line.bullet and not line.label else section

    def _after_a_gap(self, span: Span) -> str:
        """A new paragraph may be the GM's, unless it looks like more of the list."""
        self.inline |= self.filled and self.section == "gear"
        if self.section in SHOWN:
            more = ":" in span.until(r"\.").top[:9] or span.coded or powers.names_one(span)
            ended = self.filled and (not more or is_story(span))
        else:
            ended = self.section in ("skills", "gear") and is_story(span)
        return "prose" if ended else self.section

    def _stats(self, line: Line) -> None:
        span = line.label.value if line.label else line.span
        self.section, self.filled, self.lists.armed = "skills", False, False
        if line.columns:
            for attribute, code in zip(line.columns, span.split(r"\||(?<=D)"), strict=True):
                if attribute not in self.record.attributes:
                    self.record.attributes[attribute] = self.claims.take(code)
        else:
            self.lists.read(span)
        if 1 < len(line.attributes) == span.shape.count("D"):  # The skills will come in one list.
            self.lists.attribute = None

    def _text(self, line: Line) -> None:
        span = line.span
        slip = self.section in ("head", "skills") and _MISPRINT.match(span.shape)
        if slip and re.fullmatch(r"\d.*|.d.*", (code := span[1:].strip(":|")[:1]).words):
            raise Refused(f"{span[:1].text} {brief(code.text)} is not a die code; write it like 3D or 3D+2.")
        if self.section == "skills":
            self.lists.read(span)
        elif self.section == "gear" and self._is_more_gear(span):
            self.filled = True
            gear.read_gear(self.claims, span)
        elif self.section not in SHOWN or _PRIVATE.match(span.words):
            self.claims.keep(span)
        elif self.section == "powers" and line.follows and span.coded:
            gear.read_gear(self.claims, span)  # In a short stat block, the gear follows without a label.
        elif self.section == "powers" and not gear.natural(span):
            self._powers(span)
        else:
            self._abilities(span)

    def _is_more_gear(self, span: Span) -> bool:
        return not is_sentence(span) and (not self.inline or any(map(is_gear, span.split("[,;.]"))))

    def _powers(self, span: Span) -> None:
        self.filled = self.filled or bool(span)
        self.record.powers += [self.claims.show(piece) for piece in powers.pieces(span)]

    def _abilities(self, span: Span) -> None:
        if span.strip().words in NOTHING:
            return
        self.filled = True
        self.record.abilities.append(self.claims.show(span))
        for ability in gear.abilities_in(span):
            if parsed := gear.natural(ability):
                gear.carry(self.claims, ability, parsed)

    def labelled(self, label: Label, whole: Span) -> None:
        kind, value = label.kind, label.value
        if kind in ("skills", "free"):
            self._skills(kind, value)
        elif kind == "gear":
            self.section, self.filled, self.inline = kind, bool(value), bool(value)
            unnamed = re.match("[DS]|AS", value.shape)  # In Armor: +1D, the label is the item's name.
            gear.read_gear(self.claims, whole if unnamed else value)
        elif kind in SHOWN:
            self._shown(kind, label, whole)
        elif kind in self.texts:
            self.section = "prose"
            self.texts[kind].append(self.claims.show(value))
        elif kind in FIGURES:
            self._figure(kind, value, whole)
        elif kind in ("limits", "bought") and _HISTORY.fullmatch(value.shape):
            self._history(kind, value)
        elif kind == "prose":
            self.section = kind
            self.claims.allow_difficulties(value)
            self.claims.keep(whole)
        elif value.strip() and not self._field(kind, value):
            self.claims.keep(whole)

    def _skills(self, kind: str, value: Span) -> None:
        if kind == "free":
            self.lists.attribute = ""
        elif len(self.record.attributes) == len(ATTRIBUTES):  # One list for them all.
            self.lists.attribute = None
        if kind == "skills" or self.section != "abilities" or not value:
            self.section = "skills"
        self.lists.armed = False
        self.lists.read(value)

    def _shown(self, kind: str, label: Label, whole: Span) -> None:
        self.section, self.filled, value = kind, False, label.value
        if aside := re.match(f"{ASIDE}(:|$)", value.top):  # Force Powers (she may have more):
            self.claims.keep(label.words.through(value.group(aside)).strip(":"))
            value = value[aside.end() :]
        if (inner := label_of(value)) and inner.kind in ("free", "powers") and kind == "abilities":
            self.labelled(inner, value)
        elif kind == "powers" or powers.is_group(value):
            self.section = "powers"
            self._powers(value)
        else:
            self._abilities(value)

    def _figure(self, kind: str, value: Span, whole: Span) -> None:
        stated, fields = value.until(r"\(").strip(".,;|"), self.record.fields
        kinds, figures = kind.split("_and_"), [number(each.text) for each in stated.split("/")]
        plain = len(kinds) == len(figures) and all(map(str.isdecimal, figures))
        if taken := plain and kind != "figure" and fields.keys().isdisjoint(kinds):
            fields.update(zip(kinds, figures, strict=True))
        if not taken or "(" in value.shape:
            self.claims.keep(whole.strip(".,;|"))
        if self.section != "head" and (self.section, kind) != ("gear", "credits"):
            self.section, self.lists.armed, self.lists.attribute = "skills", True, None

    def _history(self, kind: str, value: Span) -> None:
        for each in value.split(","):
            if kind == "bought":
                self.record.bought[each[:-1].text] = self.claims.take(each[-1:])
            elif each[:-3].text in ATTRIBUTES:
                self.record.limits[each[:-3].text] = list(map(self.claims.take, each[-3:].split("/")))

    def _field(self, kind: str, value: Span) -> bool:
        record, text = self.record, (value if kind == "look" else value.strip(".,;|")).text
        if kind == "kind" and text.lower() in ("player", NPC):
            record.kind = text
        elif kind == "purse":
            record.purse = read_number(number(text), "starting credits", 0, sheets.MOST["credits"])
        elif kind not in record.fields and not value.coded and (fitting := fitted(kind, text)) is not None:
            record.fields[kind] = fitting
        else:
            return False
        return True

    def finish(self) -> None:
        record = self.record
        if self.lists.default and len(record.attributes) < len(ATTRIBUTES):
            usual = dict.fromkeys(ATTRIBUTES, self.claims.take(self.lists.default))
            record.attributes = usual | record.attributes
        for key, texts in self.texts.items():
            setattr(record, key, "\n".join(texts) or getattr(record, key))


def _is_ability(label: Label, span: Span) -> bool:
    """Armor: +1D and Speed: can sprint are abilities, though they begin with a label."""
    wordy = label.kind == "figure" and label.value.shape[:1] == "w" and len(label.value) > 3
    return wordy or (label.words.words.startswith("armo") and bool(label.value))
