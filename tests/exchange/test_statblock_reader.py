"""The reader's tables of rules, and what holds for every text."""

import itertools
import os
import random
import re
from contextlib import suppress

import pytest

import holodice
from holodice.exchange.d6 import layout, statblock, wrapping
from holodice.exchange.d6.tokens import Page
from holodice.systems.d6.rules.catalog import WARES
from holodice.systems.d6.rules.codes import DIE
from tests.exchange.helpers import LAYOUTS, VEHICLES, fixture, imported, kit, sheets

RUNS = int(os.environ.get("FUZZ_RUNS", 300))
TEXTS = {name: case["text"] for name, case in LAYOUTS.items()} | {"jedi": fixture("jedi.txt").decode()}
TEXTS |= {f"vehicle-{name}": case["text"] for name, case in VEHICLES.items()}
DICE = re.compile(r"(?<![\w.'’&])(?<![\w]-)(\d+)D(?![\w'’&-]|\.\d)", re.IGNORECASE)


@pytest.mark.parametrize("rule", layout.RULES, ids=lambda rule: rule.name)
def test_a_rule_gives_its_example_a_role(rule):
    (line,) = layout.labelled(Page(f"Dex 1D/4D\n\n{rule.example}"))[1:]
    assert next(each for each in layout.RULES if each.test(line)) is rule


@pytest.mark.parametrize("rule", wrapping.RULES, ids=lambda rule: rule.name)
def test_a_rule_decides_its_examples_line_break(rule):
    above, line, *below = wrapping.physical_lines(Page(rule.example))
    seam = wrapping.Seam(above)
    seam.line, seam.below = line, next(iter(below), None)
    assert wrapping.deciding(seam) is rule


def test_a_weapon_is_used_with_the_skill_of_its_name():
    (sheet,) = sheets(imported("d6", "Gruun\nDEX 2D, bowcaster 6D\nEquipment: bowcaster (4D)")).values()
    assert sheet.code(sheet.gear[0].skill) == 6 * DIE


def numbers(data):
    """What the sheets hold, whatever its letter case."""
    return str(
        [
            (
                sheet.name,
                sheet.attributes,
                sheet.skills,
                kit(sheet),
                sheet.powers,
                sheet.craft,
                sheet.cp,
                sheet.fp,
                sheet.credits,
            )
            for sheet in sheets(imported("d6", data)).values()
        ]
    ).lower()


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_saved_another_way_reads_the_same(name):
    text, wanted = TEXTS[name], numbers(TEXTS[name])
    assert numbers(text.replace("\n", " \r\n").encode("utf-16")) == wanted
    assert numbers(text.replace(" ", "\xa0").replace("\n", "\r").encode("utf-8-sig")) == wanted
    if name != "no-line-ends":  # There, only its capitals show where a name begins.
        assert numbers(text.upper()) == numbers(text.lower()) == wanted


def shuffled(chance):
    """A text with parts moved, dropped and borrowed, in which no two codes have the same dice."""
    words, other = (re.findall(r"[^\s,;:()]+|.", chance.choice(list(TEXTS.values())), re.S) for _ in range(2))
    for _ in range(chance.choice((0, 1, 3, 10))):
        at, start = chance.randrange(len(words) + 1), chance.randrange(len(other))
        words[at : at + chance.choice((0, 1, 4))] = other[start : start + chance.choice((0, 1, 3, 12))]
    dice = itertools.count(11)
    return DICE.sub(lambda _: f"{next(dice)}D", "".join(words))


def dice_on(record):
    """Those of its numbers, and those in the text that the sheet shows or that is left over."""
    pips = [*record.attributes.values(), *(skill.pips for skill in record.skills)]
    for item in record.gear:
        pips += [item.damage, item.control, item.energy, item.physical, item.fire or 0, item.dexterity]
    texts = [record.name, record.about, record.notes, *record.abilities, *record.powers]
    texts += [*record.fields.values(), *(item.note for item in record.gear)]
    texts += [leftover.text for leftover in record.leftovers]
    return {abs(each) // DIE for each in pips}, set(map(int, re.findall(r"(?i)(\d+)D", " ".join(texts))))


@pytest.mark.parametrize("seed", range(2))
def test_no_code_vanishes_and_none_is_invented(seed):
    chance, read = random.Random(seed), 0
    usual = {0, 1, *(ware.item.damage // DIE for ware in WARES.values()), 2}
    for _ in range(RUNS):
        text = shuffled(chance)
        with suppress(holodice.Refused):
            if not (batch := statblock.read(text)):
                continue
            records = batch.records
            numeric, shown = (set().union(*each) for each in zip(*map(dice_on, records), strict=True))
            assert set(map(int, DICE.findall(text))) <= numeric | shown, text
            in_pips = {int(pips) // DIE for pips in re.findall(r"[-+] ?(\d+)", text)}
            assert numeric <= set(map(int, re.findall(r"(?i)(\d+) ?D", text))) | in_pips | usual, text
            for record in records:
                for leftover in record.leftovers:
                    assert set(DICE.findall(leftover.text)) <= set(
                        re.findall(r"(?i)(\d+)D", record.source[leftover.start : leftover.end])
                    ), text
            read += 1
    assert read > RUNS * 0.8


def test_blocks_side_by_side_are_refused():
    text = "Ann    Bel\nDEX 3D    DEX 2D\nKNO 2D    KNO 4D\nCon 4D    Value 5D\nSTR 3D    STR 1D"
    with pytest.raises(holodice.Refused, match="Line 2: two stat blocks stand side by side"):
        statblock.read(text)


def test_a_tab_may_stand_beside_a_literal():
    (record,) = statblock.read("Ann\nDex 3D\nEquipment: «Old rope»\tcomlink").records
    assert [item.name for item in record.gear] == ["Old rope", "Comlink"]


def test_a_life_story_is_left_over_only_for_dice():
    story = "Personality: Proud, so bribes are at +5."
    (record,) = statblock.read(f"Ann\nDex 3D\n{story}\nCapsule: She has +1D at cards.").records
    assert record.rest == [story]
    assert [leftover.text for leftover in record.leftovers] == ["Capsule: She has +1D at cards."]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("## Encounter Two\n\nBex Tal\nDex 3D", ["Bex Tal"]),
        ("# Chapter 3: The Docks\n\nType: Guard\nDex 3D", ["Guard"]),
        ("Appendix B\n\nCraft: Reed Hauler\nHull: 4D", ["Reed Hauler"]),
        ("## Adversaries\n\nDex 3D", ["Unnamed"]),
        ("Name: Act One\nDex 3D", ["Act One"]),
        ("Act I\nType: Spy\nDex 3D\n\nAct II\nType: Spy\nDex 2D", ["Spy (Act I)", "Spy (Act II)"]),
    ],
)
def test_a_part_of_a_book_names_nobody(text, names):
    assert list(sheets(imported("d6", text))) == names
