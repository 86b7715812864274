from contextlib import suppress

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import holodice
from holodice import exchange
from holodice.engine.language.words import quote
from holodice.exchange.d6.vocabulary import LABELS
from holodice.systems.d6.rules.catalog import ATTRIBUTES, FORCE_SKILLS, SKILLS, WARES
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.outcomes import WOUNDS
from holodice.systems.d6.rules.powers import listed_powers
from holodice.systems.d6.rules.sheets import BACKGROUND
from holodice.systems.stell.rules.gear import KNOWN
from holodice.systems.stell.rules.sheet import ABILITIES
from tests.exchange.helpers import imported, sheets

seeded = settings(max_examples=80, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

# Words that a stat block could mistake for its own.
TRICKY = [
    *("Dexterity 3D", "all stats 2D", "Alien species", "Blaster", "Forgery", "blast vest", "Control", "Dex"),
    *("2 x", "x2", "(", ")", ",", ":", "**", "_", "«", "»", "<br>", "&amp;", "#", "-", "|", "\\", "\n", "  "),
    *(
        "5 credits",
        "Move: 10",
        "and",
        "+1D",
        "4D",
        "(A)",
        "STR+1D",
        "Ven'ra",
        "Jaïce",
        "not worn",
        "two",
        "of",
    ),
    *("Force-sensitive", "Control: telekinesis", "5D stun", "Blaster: rifle", "Knife", "(s)"),
    *("Ann", "Red", "kit", '"', ".", "holodice_character = 1", "Name,Gear"),
]
word = (
    st.sampled_from(TRICKY) | st.sampled_from(sorted(LABELS.kinds)).map(str.capitalize) | st.text(max_size=6)
)
text = st.lists(word, min_size=1, max_size=3).map(" ".join).map(quote)
codes = st.integers(0, 24).map(code)


def command(shape, *parts):
    pick = [st.sampled_from([quote(str(each)) for each in p]) if isinstance(p, list) else p for p in parts]
    return st.tuples(*pick).map(lambda values: shape.format(*values))


SHARED = command("set NAME {}={}", ["about", "notes"], text)
D6 = st.one_of(
    SHARED,
    command("set NAME {}={}", [*ATTRIBUTES], codes),
    command("set NAME {}=+{}", [*SKILLS], codes),
    command("set NAME {}={}", ["species", *BACKGROUND], text),
    command("set NAME {}={}", ["cp", "credits"], st.integers(0, 9999)),
    command("set NAME wound={} {}", [*WOUNDS], st.sampled_from(["", "stabilized=yes", "draft=no"])),
    command("skill NAME {} code={}", text, codes),
    command("skill NAME {} attribute={}", text, [*ATTRIBUTES]),
    command("{} NAME {} count={} note={}", ["buy", "give"], [*WARES], [1, 2], text | st.just('""')),
    command("give NAME {} custom=yes count={}", text, [1, 3]),
    command("give NAME {} damage={}{} skill={}", text | st.just("Knife"), ["", "STR+"], codes, [*SKILLS]),
    command("give NAME {} {}={}", text | st.just("Helmet"), ["energy", "physical", "fire", "damage"], codes),
    command("give NAME {} dexterity=-1D type={} blast={}", text, ["fire", "physical"], ["yes", "no"]),
    command("give NAME {} damage={} stun={}", text | st.just("Stunner"), codes, ["yes", "no"]),
    command("specialize NAME {} {}", [*SKILLS, "Tactics"], text),
    command("specialize NAME {} {} code={}", ["Blasters", "Melee parry"], [*WARES, "Rifle"], codes),
    command("set NAME {}={}", [*FORCE_SKILLS], codes),
    command("set NAME {}={}", ["fp", "dsp"], st.integers(0, 7)),
    command("set NAME {}=yes", ["sensitive", "teacher", "turned"]),
    command("set NAME abilities={}", text | st.just('"Claws: STR+1D damage. Force-sensitive."')),
    command("learn NAME {}", [*listed_powers()]),
    command("stow NAME {}", ["Helmet", "Stormtrooper armor"]),
    command("improve NAME {}", [*SKILLS]),
    command("limit NAME {}=1D/5D+1", [*ATTRIBUTES]),
)
STELL = st.one_of(
    SHARED,
    command("trait NAME {} {}", text, ["positive", "negative", "balanced"]),
    command("trait NAME {} positive field={}", text, ["healing", "slicing"]),
    command("give NAME {}", text | st.sampled_from(KNOWN).map(quote)),
    command("set NAME abilities={}", st.lists(st.sampled_from(ABILITIES)).map(",".join).map(quote)),
    command("set NAME {}={}", ["hp", "max_hp", "fate", "streak", "mod", "penalties"], st.integers(-3, 14)),
    command("detail NAME label={} text={}", text, text),
    command("set NAME {}=yes player={}", ["force", "ship"], text),
)


def built(system, kind, name, commands):
    table = holodice.Table(system)
    table.do(f"add Zed {kind}")
    for line in [*commands, f"rename NAME {name}"]:
        with suppress(holodice.Refused):
            table.do(line.replace("NAME", "Zed", 1))
    return table


def essence(sheet, *without):
    data = msgspec.json.decode(msgspec.json.encode(sheet))
    if "background" in data:
        data["background"] = {key: text for key, text in data["background"].items() if text}
    return {key: value for key, value in data.items() if key not in without}


def check(table, format, *without):
    (sheet,) = sheets(table).values()
    file = exchange.sheet_file(table, sheet.name, format)
    (again,) = sheets(imported(table.system.name, file.data)).values()
    assert essence(again, *without) == essence(sheet, *without), file.data.decode()


@pytest.mark.parametrize(("format", "without"), [("character", ()), ("statblock", ("ledgers",))])
@seeded
@given(kind=st.sampled_from(["", "kind=npc"]), name=text, commands=st.lists(D6, max_size=12))
def test_d6(format, without, kind, name, commands):
    check(built("d6", kind, name, commands), format, *without)


@seeded
@given(st.sampled_from(["", "kind=minion", "kind=boss hp=9"]), text, st.lists(STELL, max_size=10))
def test_stell(kind, name, commands):
    check(built("stell", kind, name, commands), "character")


@pytest.mark.parametrize(
    "line",
    [
        'skill NAME "A quote 5 credits" code=1D',
        'set NAME about="| x"',
        "set NAME species=of",
        'set NAME look="Tall\nand \\neat"',
    ],
)
def test_awkward_text_in_a_stat_block(line):
    check(built("d6", "", "Ann", [line]), "statblock")


@pytest.mark.parametrize("system", ["stell", "d6"])
def test_every_stock_foe(system):
    for foe in holodice.Table(system).system.sheets.stock:
        table = built(system, f"like={quote(foe)}", quote(foe), [])
        for format in exchange.formats(table):
            check(table, format)


def test_a_character_file_keeps_a_blow_below_strength_and_refuses_other_codes_below_nothing():
    table = imported("d6", "Rat\nDex 2D\nSpecial abilities:\nBite: STR-1D damage\nClaws: STR-1 damage")
    text = exchange.sheet_file(table, "Rat", "character").data.decode()
    assert [item.damage for item in sheets(imported("d6", text))["Rat"].gear] == [-3, -1]
    for old, new in (("strength = true", "strength = false"), ('Dexterity = "2D"', 'dexterity = "-2D"')):
        with pytest.raises(holodice.Refused, match="below nothing"):
            exchange.read("d6", text.replace(old, new))
