"""The shape of a paste: its labels, its wrapped lines, and where each character begins."""

import re
from collections.abc import Iterable

from msgspec import Struct

from holodice.engine.names import bare
from holodice.exchange.d6.lingo import ATTRIBUTE, ATTRIBUTE_NAMES, CODE, DICE, home_of, pattern
from holodice.exchange.markup import Line, restored
from holodice.exchange.records import check_count

LABELS = {
    word: label
    for label, words in {
        "name": "name, character name, character",
        "kind": "kind",
        "occupation": "type, template, template type, character type, occupation, profession",
        "species": "species, race",
        "sex": "sex, gender",
        "age": "age",
        "height": "height",
        "weight": "weight",
        "homeplanet": "homeplanet, home planet, homeworld, home world",
        "birthplanet": "birthplanet, birth planet, birthplace",
        "look": "look, appearance, physical description",
        "cp": "character points, character point, char points, character pts, char pts, cp, cps, skill points",
        "credits": "credits, money, cash",
        "purse": "starting credits",
        "wound": "wound, wounds, wound level, wound status",
        "stabilized": "stabilized",
        "draft": "draft",
        "limits": "limits",
        "bought": "bought with points",
        "about": "about",
        "notes": "notes, gm notes, gm's notes",
        "skills": "skills, skill, stats, statistics, attributes, attributes and skills, attributes & skills,"
        " attributes/skills, game stats, specializations, specialisations, specialization",
        "free": "force skills, special skills",
        "gear": "equipment, gear, weapons, weapon, armor, armour, possessions, inventory, items, equipped with,"
        " weapons and armor, weapons & armor, weapons and equipment, carries",
        "abilities": "special abilities, special ability, abilities, special, attacks, attack, natural weapons",
        "prose": "capsule, background, personality, objectives, quote, a quote, description, history, biography,"
        " story factors, force powers, powers, game notes, connection with characters, source",
        "figure": "move, speed, force points, force point, fp, dark side points, dsp, fate points, size, scale,"
        " orneriness, force sensitive, force-sensitive, body points, cost",
    }.items()
    for word in words.split(", ")
}
FIGURES = ("cp", "credits", "figure")  # These need no colon before a number.


def _any(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


LABEL = pattern(
    rf"(?:({_any(LABELS)})(?:\??(?: ?[:=]| \||$| [–—-] )|\?)"
    rf"|({_any(word for word, label in LABELS.items() if label in FIGURES)})(?= \d))[ |]*+"
)
GAP = r"[ :=|(–—-]{0,4}"
RATED = pattern(rf"(?<![\w+])({ATTRIBUTE}){GAP}({DICE})")
DEFAULT = pattern(
    rf"\b(?:all|every)(?: other| remaining)?(?: (?:stats?|attributes?|others|else|skills|and|&|are|is|at|of))*+"
    rf":? ({DICE})(?:[, ]{{0,2}}(?:except|but|save)(?: for)?:?)?"
    rf"|(?:(?:stats|attributes|everything):? (?:is |are |at )?)?({CODE})"
    r"(?: in (?:everything|all \w+)| across the board| everywhere|(?=,? except))(?:,? except(?: for)?:?)?"
)
_CODE = pattern(CODE)
_CLOSED = pattern(rf"(?:{CODE}|[).!?\d])$")


class Block(Struct):
    title: Line | None
    lines: list[Line]
    start: int


def starts_afresh(text: str) -> bool:
    return bool(LABEL.match(text) or RATED.match(text)) or bare(text[:30]) in ATTRIBUTE_NAMES


def _is_name(line: Line) -> bool:
    text = line.text.removesuffix(":")
    head = re.split(r" [–—|-] |[(,:]", text, maxsplit=1)[0]
    if starts_afresh(text) or _CODE.search(text) or not 0 < len(head.split()) <= 8 or len(text) > 300:
        return False
    return line.heading or not (
        line.bullet or ": " in text or text.endswith(",") or (text[-1] in ".!?" and len(text.split()) > 4)
    )


def unwrap(lines: list[Line]) -> list[Line]:
    """Put back together the lines that a page's edge broke."""
    groups: list[list[Line]] = []
    depth, listing = 0, False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if groups and _continues(groups[-1][-1].text, line, following, depth > 0, listing):
            groups[-1].append(line)
        else:
            groups.append([line])
            depth, listing = 0, False
        depth = max(depth + line.text.count("(") - line.text.count(")"), 0)
        listing = listing or "," in re.sub(r"\([^()]*+\)", "", line.text)
    for first, *rest in groups:
        if rest:
            first.text = _joined([first, *rest])
    return [group[0] for group in groups]


def _joined(lines: list[Line]) -> str:
    if len(lines) == 2:  # A table with the attributes across the top.
        names, codes = re.findall(r"[^\s|]+", lines[0].text), _CODE.findall(lines[1].text)
        if len(names) == len(codes) > 1 and all(bare(name) in ATTRIBUTE_NAMES for name in names):
            return ", ".join(f"{name} {code}" for name, code in zip(names, codes, strict=True))
    text = "\n".join(line.text for line in lines)
    text = re.sub(r"(?<=[a-z]{2})(?<![Hh]old)-\n(?=[a-z])", "", text)
    return re.sub(r"(?<=\w[/-])\n", "", text).replace("\n", " ")


def _continues(before: str, line: Line, following: Line | None, in_brackets: bool, listing: bool) -> bool:
    text = line.text
    if _CODE.match(text) and not line.bullet and not _CLOSED.search(before[-12:]):
        return True
    if line.fresh or line.bullet or line.heading:
        return False
    if re.search(r"(?i)\b(character|force|dark side|dark|special)$", before[-12:]):
        return bool(re.match(r"(?i)points|side|skills|abilities", text))
    if starts_afresh(text):
        return in_brackets and text[0].islower()
    if in_brackets or re.search(r"(?i)(?:[,/&+]|\w-|\b(?:and|all|stats|are))$", before[-8:]):
        return True
    if re.match(r"\+ ?\d|\((?![AaSs]\))", text) or (text[0].isdigit() and LABEL.search(before[-20:])):
        return not _CODE.match(text) or before.endswith(":")
    if following and _is_name(line) and not text[0].islower():
        label = LABEL.match(following.text)
        if RATED.match(following.text) or (label and LABELS[(label[1] or label[2]).lower()] == "occupation"):
            return False
    if DEFAULT.search(text) and not text[0].islower():
        return False
    unfinished = not _CLOSED.search(before[-12:]) and not before.endswith(":")
    after_code = bool(_CODE.search(before)) and bool(_CODE.search(text))
    return unfinished and (listing or after_code or (text[0].islower() and len(before) > 30))


def stats_in(line: Line) -> tuple[int, set[str], bool] | None:
    """For a line that gives attributes: where they begin, which they are, and whether it has a default."""
    label = LABEL.match(line.text)
    if label and LABELS[(label[1] or label[2]).lower()] not in ("skills", "name", "occupation"):
        return None
    rated, default = list(RATED.finditer(line.text)), DEFAULT.search(line.text)
    if default and default[2] and rated and rated[0].start() < default.start():
        default = None
    if not default and not rated:
        return None
    start = min(found.start() for found in (*rated[:1], default) if found)
    lead = line.text[label.end() if label else 0 : start]
    if _CODE.search(lead):  # It runs on from a list of skills.
        start = 0
    elif lead and ((len(rated) < 2 and not default) or len(restored(lead)) > 200):
        return None
    return start, {ATTRIBUTE_NAMES[bare(found[1])] for found in rated}, bool(default)


def blocks(lines: list[Line]) -> list[Block]:
    """A new character begins where an attribute comes round again, or a name comes with new stats."""
    found: list[Block] = []
    between: list[Line] = []
    seen: set[str] = set()
    defaulted = False
    for line in lines:
        if not (stats := stats_in(line)):
            between.append(line)
            continue
        start, attributes, default = stats
        lead = line.text[:start].strip(" :.,;|(–—-")
        named = bool(lead) and not LABEL.match(line.text)
        place = _title(between)
        if (
            not found
            or attributes & seen
            or named
            or (defaulted and default)
            or ((defaulted or default) and place is not None)
        ):
            title = None
            if named and (place is None or not between[place].heading):
                title, place = Line(line.number, lead), len(between)
                line.text = line.text[start:]
            elif named:
                between.append(Line(line.number, lead))
                line.text = line.text[start:]
            if place is not None and place < len(between) and not LABEL.match(between[place].text):
                title = between.pop(place)
            if found:
                place = len(between) if place is None else place
                found[-1].lines += between[:place]
                between = between[place:]
            found.append(Block(title, [], (title or line).number))
            check_count(len(found))
            seen, defaulted = set(), False
        found[-1].lines += [*between, line]
        between = []
        seen, defaulted = seen | attributes, defaulted or default
    if found:
        found[-1].lines += between
    return found


def _title(lines: list[Line]) -> int | None:
    """Which of the lines above a character's stats names them."""
    firsts: list[int] = []
    run = False
    for place, line in enumerate(lines):
        label = LABEL.match(line.text)
        if label and LABELS[(label[1] or label[2]).lower()] == "name" and line.text[label.end() :]:
            return place
        if not _is_name(line) or home_of(line.text[:80]) is not None:
            run = False
            continue
        if run and not line.fresh and not line.heading:
            continue  # A second line says what they are.
        firsts.append(place)
        run = line.fresh or line.heading
    proper = [
        place
        for place in firsts
        if lines[place].heading or not any(word[0].islower() for word in lines[place].text.split()[:2])
    ]
    apart = [place for place in firsts if lines[place].fresh or lines[place].heading]
    return next(
        (each[-1] for each in ([p for p in proper if p in set(apart[-50:])], apart, firsts) if each), None
    )
