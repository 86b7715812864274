"""A line of a paste, the label that it may start with, and the attributes that it gives."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from holodice.exchange.d6.tokens import Span
from holodice.exchange.d6.vocabulary import FIGURES, LABELS, Labels, attribute_called, attribute_of, is_a
from holodice.refusal import Refused

Test = TypeVar("Test", bound=Callable[..., object])
_MAY_STAND_ABOVE = ("craft", "occupation", "species")  # Without a colon, as in a wiki's box.

_LABEL_END = re.compile(r"[.x]?:|[|-]|\.?$")  # Move: 10, or Move - 10, or Move alone.
_RATED = re.compile(r"A(?:\(A\))?x?(?:[:|-]{0,3}(?:D|\(D\))|:?S(?=[:,;|.-]|$))")  # Dexterity (DEX): 3D
_CODES_FIRST = re.compile(r"(?:DA[,;|]?){3,}+")  # 3D Dexterity, 2D Knowledge, 4D Strength
_PROSE_AFTER = re.compile(r"ww(?![wAx/:(-]{0,8}D)")  # Words that lead to no code: Strength 4D when angry.
_TINY = re.compile(r"\+ ?[12]|[-–]\d+d.*")  # STR +1 is a tiny creature's, and DEX-3D has only a dash.
_ALL_STATS = r"ED(?=$|[,;.|X]|\w{1,3}D)"  # All stats are 2D
_CODE_FOR_ALL = r"(?:^|(?<=[:.,)-]))D(?:Y|(?=,?X:?(?:[wA/:]{1,6}D|$)))"  # 2D in everything; 2D except con 4D
_SKILL_LIST = re.compile(r"(?:[wx/:,;N]{1,12}+D)++[.,;]?")  # Dodge 4D, bows: longbow 5D.
_NAME = re.compile(r"[wqNAx/]{1,10}(?=$|[-|(,:.])")  # Up to ten words, before any punctuation.


class Rule(NamedTuple, Generic[Test]):
    name: str
    example: str
    verdict: str
    test: Test


class Label(NamedTuple):
    kind: str
    words: Span
    value: Span  # All that follows it.

    @property
    def whole(self) -> Span:
        return self.words.through(self.value)


@dataclass(slots=True)
class Line:
    span: Span
    fresh: bool = False  # It follows a blank line or a rule.
    heading: int = 0  # Its level.
    bullet: bool = False
    bold: bool = False
    follows: bool = False  # It was cut from the same line as the one before.
    label: Label | None = None
    role: str = ""
    attributes: set[str] = field(default_factory=set)  # Those that it gives, with "all" for a default.
    columns: list[str] = field(default_factory=list)  # The attributes across the top of its table.

    @property
    def kind(self) -> str:
        return self.label.kind if self.label else ""

    @property
    def closes(self) -> bool:
        """Is it of those that come after a block's attributes and skills?"""
        return self.kind in (*FIGURES, "gear", "abilities", "prose")

    def refusal(self, reason: str) -> Refused:
        number = self.span.page.source.count("\n", 0, self.span.place()[0]) + 1
        return Refused(f"Line {number}: {reason}")


def readings(span: Span, labels: Labels) -> Iterator[Label]:
    """Each label whose words begin this span, the longest first, with whatever punctuation follows."""
    lowers = span.page.lowers[span.start : min(span.start + 5, span.end)]
    for size in range(len(lowers), 0, -1) if lowers and lowers[0] in labels.starts else ():
        if kind := labels.kinds.get("".join(lowers[:size])):
            yield Label(kind, span[:size], span[size:])


def label_at(span: Span) -> Label | None:
    """A label has a colon or the like after it, unless what follows could be nothing but its value."""
    for label in readings(span, LABELS):
        kind, following, marks = label.kind, label.value[:1], span.page.marks
        if end := _LABEL_END.match(label.value.shape):
            return label._replace(value=label.value[end.end() :])
        if following.words == "?":
            return label._replace(value=label.value[1:])
        if (
            (kind in FIGURES and following.words[0].isdigit())
            or (kind == "powers" and following.shape == "(")
            or (kind in _MAY_STAND_ABOVE and span.start in marks and following.start in marks)
        ):
            return label
    return None


def label_of(span: Span) -> Label | None:
    """Also as a form or a list may put it, with the value first: 12 Character Points, Y Force Sensitive."""
    kinds = FIGURES if span.shape[:1] == "N" else ("sensitive",) if span[:1].words in ("y", "n") else ()
    if not kinds:
        return label_at(span)
    found = label_at(span[1:])
    return found._replace(value=span[:1]) if found and found.kind in kinds and not found.value else None


def rated(span: Span) -> list[Span]:
    """The attributes that have codes here. Local knowledge 4D is a skill, and prose only mentions them."""
    if _CODES_FIRST.fullmatch(span.shape):
        return list(span.split("[D,;|]"))
    return [span.group(each)[:1] for each in _RATED.finditer(span.shape) if _is_rated(span, each)]


def _is_rated(span: Span, found: re.Match[str]) -> bool:
    word, before = span.group(found)[:1], span.shape[: found.start()][-1:]
    if "D" not in found[0]:  # After Claws:, STR+1 is a blow.
        return before in ("", *",;|D") and bool(_TINY.fullmatch(span.group(found)[-1:].words))
    in_a_name = before == "w" and word.start not in span.page.marks
    if in_a_name and not (word.shouts or attribute_called(word.words) == "Dexterity"):
        return False
    return (word.shouts and len(word.text) > 3) or not _PROSE_AFTER.match(span.shape, found.end())


def default_in(span: Span) -> re.Match[str] | None:
    """Where it gives one code for all the attributes that it does not name."""
    return re.search(f"{_ALL_STATS}|{_CODE_FOR_ALL}", span.shape) if re.search("[EXY]", span.shape) else None


def known_skills(span: Span) -> set[str]:
    """Their keys, if this is a list of well-known skills and nothing else."""
    names = [name.strip() for name in span.split("D")] if _SKILL_LIST.fullmatch(span.shape) else []
    known = all(attribute_of(name.text) is not None for name in names if name)
    return {name.key for name in names if name and known}


def first_sentence(span: Span) -> Span:
    return span[: end + 1] if (end := span.top.find(".")) > 0 else span


def could_name(line: Line) -> bool:
    """Is it, or the sentence that it starts with, short and plain enough to be a name?"""
    span = first_sentence(line.span)
    head = _NAME.match(span.top)
    if not head or line.label or "D" in span.top or len(span) > 40 or span.shape[-1] == ",":
        return False
    name = span.group(head)
    if not name.first("wq") or name.words[0] in "<>→" or attribute_of(name.text) is not None:
        return False
    clause = len(name) > 3 and name[-1:].starts_lower and len(span) > 12
    wordy = span.shape[-1] == "." and (len(name) > 6 or clause or is_sentence(name))
    return bool(line.heading) or not wordy


def is_story(span: Span) -> bool:
    """It opens with a long sentence that is no entry: it has no colon, no brackets and no early code."""
    return bool(re.match(r"[wAN,x-]{8,}+(?:[DS]w*+)?\.", span.shape)) and is_a("phrase", span[:20].words)


def is_general(span: Span) -> bool:
    """It heads a part of a sheet or of a book, and names nobody."""
    return is_a("general", span.until("[-(:]").words)


def is_book_part(span: Span) -> bool:
    """Chapter 3 or Adversaries is no name at all, where Guard Statistics may have to do as one."""
    return is_a("book_part", span.until("[-|(,:.]").words)


def is_sentence(span: Span) -> bool:
    """Before any bracket or comma, it has a word that no name of a thing would."""
    return is_a("sentence", span.until("[(,]").words)
