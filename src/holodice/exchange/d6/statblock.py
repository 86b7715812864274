"""Stat blocks as books, wikis and forums print them."""

import re

from holodice.engine.names import LONGEST_NAME, bare
from holodice.engine.words import brief, read_number
from holodice.exchange import markup
from holodice.exchange.d6 import kit, layout
from holodice.exchange.d6.arrival import D6Record, Skill
from holodice.exchange.d6.layout import DEFAULT, FIGURES, GAP, LABEL, LABELS, RATED
from holodice.exchange.d6.lingo import (
    ATTRIBUTE,
    ATTRIBUTE_NAMES,
    CODE,
    DICE,
    home_of,
    pattern,
    skills_called,
    ware_called,
)
from holodice.exchange.markup import Line, is_literal, restored, top_level
from holodice.exchange.records import Batch, at
from holodice.exchange.roster import number
from holodice.refusal import Refused
from holodice.systems.d6 import editing
from holodice.systems.d6.catalog import ATTRIBUTES
from holodice.systems.d6.codes import read_change, read_code
from holodice.systems.d6.sheet import NPC

_CODE = pattern(CODE)
_RANGE = pattern(rf"{ATTRIBUTE}{GAP}{DICE} ?(?:/|[–-]|to) ?{DICE}")
_NO_CODE = pattern(rf"({ATTRIBUTE})[ :=]{{1,3}}(?!{DICE})(\d\S{{0,8}}|\Sd(?:\+\d)?)(?=$|[,;]| [a-z]{{3}})")
_NEXT_LABEL = rf"(?:(?<=[\d).,;|d]) |(?<=[a-z]) (?=(?-i:[A-Z])\w+:))(?={LABEL.pattern}.)"
_ENTRY = pattern(
    rf"([^()]*?(?:\([^()]*+\)[^()]*?)??)[ :=|–—-]*+(?:({CODE})|\(({DICE})\))\*?(?: ?\((?![as]\))([^()]*+)\))?"
)
_MARK = pattern(r"\((a|s|adv|spec)\.?\) ?|^(s|spec):? ")
_UNDER = pattern(rf"({ATTRIBUTE})(?: skills)?(?: ?:|$| [–—-] )(?! ?{DICE}) ?")
_ATTACK = pattern(
    rf"([\w ]{{1,30}})[:(] ?(?:[\w ]{{0,40}} )?(str(?:ength)? ?\+ ?(?:{DICE}|\d)|{DICE}(?= damage))"
)
_FIGURE = pattern(r"(\d[\d,]*+(?:[. ]\d{3}\b)*+)(?: ?(?:credits|cr)\b)?[.,;| ]*+(?![\d/(–+-])")


def read(text: str) -> Batch | None:
    records = []
    for block in layout.blocks(layout.unwrap(list(markup.lines(text)))):
        reader = Reader(D6Record(where=f"Line {block.start}"))
        if block.title:
            reader.title(block.title.text)
        for line in block.lines:
            with at(f"Line {line.number}"):
                reader.line(line)
        records.append(reader.finish())
        if len(records) > 1 and not records[-1].name and len(records[-1].attributes) < 3:
            again = next(iter(records[-1].attributes), "an attribute")
            raise Refused(f"Line {block.start}: {again} is given twice; remove one, or put a name above it.")
    if not records:
        return None
    return Batch("d6", "a stat block" if len(records) == 1 else "stat blocks", list(records), NPC)


class Reader:
    """Reads one character, a line at a time. A label or an attribute opens a section."""

    def __init__(self, record: D6Record) -> None:
        self.record = record
        self.section = "head"
        self.attribute: str | None = None  # The one that the skills being read stand under.
        self.default: int | None = None
        self.texts: dict[str, list[str]] = {"about": [], "notes": []}
        self.filled = False  # The section has something in it.

    def title(self, text: str) -> None:
        """Bex Tal - Rodian tracker; Teek Sarro (freighter mate)."""
        name, *tag = re.split(r" [–—|-] |—| ?\(|, |: ", text.rstrip(":. "), maxsplit=1)
        if len(restored(name)) > LONGEST_NAME or not name:
            self.record.rest.append(text)
            return
        self.record.name = restored(name)
        if tag and (words := tag[0].removesuffix(")") if "(" not in tag[0] else tag[0]):
            self.record.rest.append(words)

    def line(self, line: Line) -> None:
        if _RANGE.match(line.text):
            raise Refused("these are a species' limits, not a character; give each attribute one die code.")
        if self.section != "prose" and (found := _NO_CODE.match(line.text)):
            raise Refused(f"{found[1]} {brief(found[2])} is not a die code; write it like 3D or 3D+2.")
        if stats := layout.stats_in(line):
            self.section = "skills"
        elif line.fresh and self.section == "gear" and self.filled and not line.bullet:
            self.section = "skills"
        elif line.heading and not LABEL.match(line.text) and not _CODE.search(line.text):
            self.section = "skills" if _UNDER.match(line.text) else "prose"
        label = LABEL.match(line.text)
        wordy = label and LABELS[(label[1] or label[2]).lower()] in ("prose", "about", "notes", "look")
        whole = wordy or (not label and self.section == "prose")
        for statement in [line.text] if whole else top_level(line.text, _NEXT_LABEL):
            self.statement(statement)
        if stats and len(stats[1]) > 1 and len(stats[1]) == len(_CODE.findall(line.text)):
            self.attribute = None

    def statement(self, text: str) -> None:
        if found := LABEL.match(text):
            self.labelled(found[1] or found[2], text[found.end() :], text)
        elif self.section == "gear":
            self.filled = True
            kit.read_gear(self.record, text)
        elif self.section == "skills" or (_CODE.search(text) and self._all_skills(text)):
            self.skills(text)
        else:
            self.record.rest.append(text)
            if self.section == "abilities":
                self._attack(text)

    def _all_skills(self, text: str) -> bool:
        names = re.split(rf"(?i){CODE}", text)
        return not names[-1].strip(". ") and all(
            home_of(n.strip(" ,;:")[:80]) is not None for n in names[:-1]
        )

    def _attack(self, text: str) -> None:
        """A creature's claws are its weapon."""
        if (found := _ATTACK.match(text)) and (
            item := kit.read_item(f"{found[1]} ({found[2]})", self.record.assumed)
        ):
            self.record.gear.append(item)

    def labelled(self, word: str, value: str, whole: str) -> None:
        record, label = self.record, LABELS[word.lower()]
        if label in ("skills", "free"):
            self.section, self.attribute = "skills", "" if label == "free" else self._sole_attribute()
            self.skills(value)
        elif label == "gear":
            self.section, self.filled = label, bool(value)
            unnamed = re.match(rf"(?i)[+-]\d|{DICE}|str ?\+", value)
            kit.read_gear(record, f"{word} ({value.rstrip('.')})" if unnamed else value)
        elif label in ("abilities", "prose"):
            self.section = label
            record.rest.append(whole)
            if label == "abilities":
                for each in top_level(value, r"[,;]|\. "):
                    self._attack(each)
        elif label in self.texts:
            self.section = "prose"
            self.texts[label].append(restored(value))
        elif label in FIGURES:
            self._figure(label, value, whole)
        elif value.strip(".,; "):
            self._field(label, value if label == "look" else value.strip(".,;| "), whole)

    def _sole_attribute(self) -> str | None:
        """Skills: may head each attribute's own list, or one list for them all."""
        return (
            self.attribute if len(self.record.attributes) < len(ATTRIBUTES) and self.default is None else None
        )

    def _figure(self, label: str, value: str, whole: str) -> None:
        """In a short stat block, the gear follows the last figure without a label."""
        figure, *after = re.split(r"(?<=[\d)])[.;,] (?=\D|\d++ [a-z]{4})", value, maxsplit=1)
        found = _FIGURE.fullmatch(figure)
        if label != "figure" and found and label not in self.record.fields:
            self.record.fields[label] = number(found[1].rstrip(","))
        else:
            self.record.rest.append(whole[: len(whole) - len(value) + len(figure)].rstrip(".,;| "))
        if self.section != "head":
            self.section, self.attribute = "skills", None
        for text in after:
            self.skills(text, armed=True)

    def _field(self, label: str, value: str, whole: str) -> None:
        record, text = self.record, restored(value)
        if label == "name" and not record.name:
            self.title(value)
        elif label == "kind" and text.lower() in ("player", NPC):
            record.kind = text
        elif label == "purse":
            record.purse = read_number(number(text), "starting credits", 0, editing.MOST["credits"])
        elif label in ("limits", "bought"):
            for each in top_level(value, ","):
                name, _, codes = each.rpartition(" ")
                if label == "bought":
                    record.bought[restored(name)] = read_change(codes)
                elif name in ATTRIBUTES:
                    record.limits[name] = [read_code(bound) for bound in codes.split("/")]
                else:
                    record.rest.append(f"Limits: {each}")
        elif label not in record.fields and fits(label, text):
            record.fields[label] = text
        else:
            record.rest.append(whole)

    def skills(self, text: str, armed: bool = False) -> None:
        """A list of attributes and skills. Gear may be among them, and so may prose."""
        if (found := DEFAULT.search(text)) and not RATED.search(text, 0, found.end() if found[2] else 0):
            self.default, self.attribute = read_code(found[1] or found[2]), None
            text = f"{text[: found.start()]}, {text[found.end() :]}"
        for sentence in top_level(text, r"(?<=[\dd)])(?<![a-z]d)\. "):
            pieces = top_level(sentence, r"[;•·]|,(?!\d{3}\b)")
            left = [piece for piece in pieces if not self._piece(piece.strip(". "), armed)]
            if any(map(kit.is_gear, left)):
                kit.read_gear(self.record, ", ".join(left))
            elif left:
                self.record.rest.append(sentence if left == pieces else ", ".join(left))

    def _piece(self, text: str, armed: bool) -> bool:
        """False if it is no skill."""
        text = re.sub(r"(?i)^(?:and|&) ", "", text)
        if under := _UNDER.match(text):
            self.attribute, text = ATTRIBUTE_NAMES[bare(under[1])], text[under.end() :]
        entries, end = [], 0
        while len(text) - end and (entry := _ENTRY.match(text, end, end + 1500)):
            name = re.sub(r"(?i)^(?:and|&|skills?:) ", "", entry[1].strip(" :=|/)–—-"))
            known = bare(name) in ATTRIBUTE_NAMES or home_of(_MARK.sub("", name)[:80]) is not None
            if entry[3] and (not known or (ware_called(name) and (armed or not self.attribute))):
                break
            tail = text[entry.end() : entry.end() + 40].strip(" .|)")
            if not known and (not _is_skill(name) or (tail and not _CODE.search(tail))):
                break
            entries.append((name, entry))
            end = entry.end()
        for name, entry in entries:
            self._entry(name, read_code(entry[2] or entry[3]), entry[4], entry[0])
        if entries and (tail := text[end:].strip(" .|)*–—-:")):
            if tail.startswith("("):  # Brackets within brackets.
                self.skills(tail[1:] + ")" * (tail.count("(") > tail.count(")") + 1))
            else:
                self.record.rest.append(text)
        return bool(entries) or not text

    def _entry(self, name: str, pips: int, aside: str | None, whole: str) -> None:
        record = self.record
        if attribute := ATTRIBUTE_NAMES.get(bare(re.sub(r"\(.*", "", name))):
            if record.attributes.setdefault(attribute, pips) != pips:
                raise Refused(
                    f"{attribute} is given twice; remove one, or put each character on its own line."
                )
            self.attribute = attribute if self.default is None else None
            parent: str | None = attribute
        else:
            mark = _MARK.search(name)
            name = _MARK.sub("", name).strip()
            advanced = bool(mark and mark[0].lower().startswith("(a"))
            if mark and not advanced and ":" not in name and skills_called(name):
                name += " (specialization)"
            record.skills.append(Skill(restored(name), pips, self.attribute, is_literal(name), advanced))
            parent = home_of(name) or self.attribute
        if aside:
            outer, self.attribute = self.attribute, parent
            if not all([self._inner(piece) for piece in top_level(aside, "[,;]")]):
                record.rest.append(whole.strip(" |–—-"))
            self.attribute = outer

    def _inner(self, text: str) -> bool:
        """In brackets come an attribute's skills or a skill's specializations, or else a remark."""
        remark = re.search(r"(?i)\b(with|without|in|when|to|if|reduced|armou?r|max|vs)\b(?! repair)", text)
        return not remark and not RATED.match(text) and self._piece(text, False)

    def finish(self) -> D6Record:
        record = self.record
        if self.default is not None:
            record.attributes = dict.fromkeys(ATTRIBUTES, self.default) | record.attributes
        record.about, record.notes = ("\n".join(self.texts[key]) for key in ("about", "notes"))
        record.rest = [restored(text) for text in record.rest]
        return record


def _is_skill(name: str) -> bool:
    prose = re.search(
        r"(?i)\b(is|are|has|have|gets?|gains?|does|adds?|takes?|by|at|damage|dice)\b|\bof$", name
    )
    sized = len(name.split()) <= 7 and len(restored(name)) <= LONGEST_NAME
    return sized and not prose and (is_literal(name) or any(letter.isalpha() for letter in name))


def fits(field: str, text: str) -> bool:
    """Would `set` take this? Other editions have wound levels that this one lacks."""
    if field == "wound":
        return text.lower() in editing.WOUND_NAMES
    if field in ("draft", "stabilized"):
        return text.lower() in ("yes", "no")
    return field in editing.FIELDS and len(text) <= (60 if field == "species" else 1000)
