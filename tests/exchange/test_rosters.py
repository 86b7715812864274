import csv
import io
import zipfile

import openpyxl
import pytest

import holodice
from holodice import exchange
from tests.exchange.helpers import fixture, imported, kit, look, sheets

ROSTERS = {"stell": "roster.csv", "d6": "d6-roster.csv"}


def written(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*tabs):
    book = openpyxl.Workbook()
    for rows in tabs:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([float(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def dressed(rows):
    blank = [""] * len(rows[0])
    return [["Guild roster", *blank[1:]], blank, *rows[:2], blank, *rows[2:], blank]


FORMS = {
    "utf-8 with a mark": lambda rows: written(rows, "utf-8-sig"),
    "windows-1252": lambda rows: written(rows, "cp1252", delimiter=";"),
    "unicode text": lambda rows: written(rows, "utf-16", delimiter="\t"),
    "old mac lines": lambda rows: written(rows, lineterminator="\r"),
    "separator hint": lambda rows: b"sep=;\r\n" + written(rows, delimiter=";", quoting=csv.QUOTE_ALL),
    "title and gaps": lambda rows: written(dressed(rows)),
    "margin": lambda rows: written([["", *row, ""] for row in rows]),
    "capitals": lambda rows: written([[f" {title.upper()} " for title in rows[0]], *rows[1:]]),
    "markdown": lambda rows: "\n".join(f"| {' | '.join(r)} |" for r in [rows[0], ["---"] * 3, *rows[1:]]),
    "code fence": lambda rows: b"```csv\n" + written(rows) + b"```\n",
    "footers": lambda rows: written([*rows, ["Total", *[""] * 6, "4"], [], ["Last updated: 3 May"]]),
    "sections": lambda rows: written([rows[0], ["Officers"], rows[1], [], ["-- Away --"], *rows[2:]]),
    "workbook": lambda rows: workbook([["Read me first"]], dressed(rows)),
    "two tabs": lambda rows: workbook(rows[:2], [rows[0], *rows[2:]]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("system", ROSTERS)
def test_a_saved_roster_reads_as_the_clean_one(system, form):
    clean = fixture(ROSTERS[system])
    saved = FORMS[form](list(csv.reader(io.StringIO(clean.decode()))))
    found, wanted = sheets(imported(system, saved)), sheets(imported(system, clean))
    for sheet in [*found.values(), *wanted.values()]:
        sheet.notes = sheet.notes.lower()
        sheet.details = {label.lower(): text.lower() for label, text in sheet.details.items()}
    assert found == wanted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Jaïce", "Hélène", "Zoë", "É", "Ven’ra", "Søren Åß", "Ñu – œ"])
def test_short_western_files(name, encoding):
    assert list(sheets(imported("stell", f"Name,Fate\n{name},1".encode(encoding)))) == [name]


@pytest.mark.parametrize(
    ("name", "windows"), [("Łukasz", "cp1250"), ("Jiří", "cp1250"), ("Иван", "cp1251"), ("José", "cp1252")]
)
def test_other_alphabets_with_and_without_a_byte_order_mark(name, windows):
    for encoding in (windows, "utf-8", "utf-16", "utf-16-le", "utf-16-be"):
        assert list(sheets(imported("stell", f"Name,Fate\r\n{name},1\r\n".encode(encoding)))) == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_long_file(encoding):
    text = "Name,Fate\n" + ("," * 99 + "\n") * 3000 + "Zoë,1\n"
    assert list(sheets(imported("stell", text.encode(encoding)))) == ["Zoë"]


def test_a_file_in_a_terminals_colors():
    assert list(sheets(imported("stell", b"\x1b[1mName,Fate\x1b[0m\nAnn,1"))) == ["Ann"]


def test_stell_roster():
    kira, venra, jaice = imported("stell", fixture("roster.csv")).view()["characters"].values()
    assert kira["traits"] == {"Duelist": "positive", "Slicing": "positive", "Reckless": "negative"}
    assert (kira["gear"], kira["fate"], kira["kind"]) == (["slicing spike", "datapad"], 1, "player")
    assert (venra["traits"]["Force storm"], venra["abilities"]) == ("balanced", ["Empathy"])
    assert (jaice["name"], jaice["fate"]) == ("Jaïce Orrin", 3)


def test_d6_roster():
    zoe, brukk = sheets(imported("d6", fixture("d6-roster.csv"))).values()
    assert [zoe.code(name) for name in ("Dexterity", "Blasters", "Dodge", "Juggling")] == [10, 15, 12, 12]
    assert (zoe.kind, zoe.cp, zoe.credits, zoe.details) == ("player", 7, 1250, {"Motto": "Never again"})
    assert kit(zoe) == ["Blaster pistol: 4D energy", "2 Medpac"]
    assert (brukk.species, brukk.code("Blasters"), brukk.cp) == ("Wookiee", 6, 0)


@pytest.mark.parametrize(
    "text",
    [
        "Character,Trait 1,Trait 1 type,Trait 2,Trait 2 type,Trait 3\nAnn,Aim,Positive,Rash,NEG,",
        "Name,Trait 1,Type,Trait 2,Type\nAnn,Aim,+10,Rash,-10",
        "Name,Trait 1 type,Trait 1,Trait 2 type,Trait 2\nAnn,Positive,Aim,Negative,Rash",
        "Name,Trait,Type,Trait,Type\nAnn,Aim,positive,Rash,negative",
        "Name,Trait #1,Trait #1 (type),Trait #2,Trait #2 (type)\nAnn,Aim,Positive (+10),Rash,−",
        'Name,Traits\nAnn,"Aim (positive), Rash (-)"',
        'Name,Traits\nAnn,"+Aim\n-Rash"',
        "Name,Positive trait 1,Positive trait 2,Negative (max 2)\nAnn,Aim,n/a,Rash",
        "Name,Positive (+10),Negative (-10),Balanced (+20)\nAnn,Aim,Rash,-",
        "What is your character's name?,Your character's positive traits,Negative trait(s)?\nAnn,Aim,Rash",
        "Timestamp,Name,Character name,Positive,Negative\n1/2/2024,Sam,Ann,Aim,Rash",
    ],
)
def test_ways_to_write_traits(text):
    assert imported("stell", text).view()["characters"]["Ann"]["traits"] == {
        "Aim": "positive",
        "Rash": "negative",
    }


@pytest.mark.parametrize("row", ["NEW RECRUITS,,FALSE", ",Jedi Council,", "Alpha Squad (3),,", "[Hutts],,"])
def test_a_section_title_is_reported_and_a_lone_name_is_kept(row):
    report = look(holodice.Table("stell"), f"Player,Name,Ship\nash,Ann,\n{row}\n,Bo,")
    assert [arrival.name for arrival in report.characters] == ["Ann", "Bo"]
    assert "Line 3 is taken as a title" in str(report) and "Line 4 has only a name" in str(report)


def test_a_code_in_the_column_beside_its_skill_or_weapon():
    text = (
        "Name,Dex,Skill 1,Skill 1 dice,Skill 2 name,Dice,Weapon,Damage\n"
        "Ann,3D,Blaster,5D,Dodge,4D,Slugthrower,3D+2\nBo,3D,Dodge,4D,,5D,,"
    )
    ann, bo = sheets(imported("d6", text)).values()
    assert (ann.code("Blasters"), ann.code("Dodge"), kit(ann)) == (15, 12, ["Slugthrower: 3D+2 physical"])
    assert (bo.code("Dodge"), bo.notes, bo.custom, ann.custom) == (12, "Dice: 5D", {}, {})


def test_slashes_in_cells():
    ann = sheets(imported("stell", "Name,Fate,Positive\nAnn,2/3,Aim / Slicing"))["Ann"]
    assert (ann.fate, [trait.name for trait in ann.traits]) == (2, ["Aim", "Slicing"])


def test_the_rest_of_a_stell_row():
    text = (
        "Name,Kind,HP,Mod,Positive,Abilities,Gear,Force user,Rank\n"
        'Ann,,7/10,,Medic (healing),"leap, Baking","advanced healing kit, 2 kolto shots",TRUE,Major\n'
        "Lord,boss,25,+10,,,,FALSE,\nGrunt,NPC,2,,,,,FALSE,\n,,,,,,,FALSE,"
    )
    ann, lord, grunt = sheets(imported("stell", text)).values()
    assert (ann.hp, ann.max_hp, ann.force, ann.abilities) == (7, 10, True, ["Force leap"])
    assert ann.gear == ["advanced healing kit", "kolto shot", "kolto shot"]
    assert (ann.details, ann.notes) == ({"Rank": "Major"}, "Ability: Baking")
    assert (lord.kind, lord.max_hp, lord.mod, grunt.kind, grunt.hp) == ("boss", 25, 10, "minion", 2)


@pytest.mark.parametrize(
    ("system", "text", "cause"),
    [
        ("stell", "Name,Fate\nAnn,1\nBob,4", "Line 3: 4 is out of range"),
        ("stell", "Name,Fate\nAnn,1.5", 'Line 2: "1.5" is not a whole number'),
        ("stell", "Name,Fate\nAnn,#REF!", "Line 2: Fate holds the error"),
        ("stell", 'Name,Positive\nAnn,"A, B, C"', "Line 2: Ann has 2 positive traits already"),
        ("stell", "Name,Trait 1\nAnn,Aim", 'Line 2: the trait "Aim" has no type'),
        ("stell", "Name,Gear\nAnn,rope,lamp", "Line 2: this row has more cells"),
        ("stell", 'Name,Gear\nAnn,"rope\nBob,lamp', "Line 2: a cell's double quotes"),
        ("stell", "Name,Gear\n,rope", "Line 2: this row has .* no name"),
        ("stell", "Name,Gear\n#N/A,rope", "Line 2: Name holds the error"),
        ("stell", "Name,Gear\nAnn,rope" + "\n," * 6000 + "\nBob,", "must end within 5000 rows"),
        ("stell", fixture("d6-roster.csv"), "import it at a d6 table"),
        ("d6", fixture("roster.csv"), "import it at a stell table"),
        ("d6", "Name,Dex\nAnn,3", 'Line 2: Dex: "3" could be dice or pips'),
        ("d6", workbook([["Name", "Dex"]])[:900], "not a workbook, or it is damaged"),
    ],
    ids=range(14),
)
def test_refusals(system, text, cause):
    with pytest.raises(holodice.Refused, match=cause):
        imported(system, text)


def test_a_workbook_that_unpacks_too_far():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 11_000_000)
    with pytest.raises(holodice.Refused, match="unpacks to over"):
        exchange.read("stell", data.getvalue())


@pytest.mark.parametrize("system", ROSTERS)
def test_a_template_can_be_filled_in(system):
    for format in ("csv", "xlsx"):
        with pytest.raises(holodice.Refused, match="a header and no characters"):
            exchange.read(system, exchange.template(system, format).data)
    rules = exchange.dialect.dialect(system)
    assert [title for title in rules.heading if not exchange.headers.columns_of(rules, [title])[0]] == []
    assert list(sheets(imported(system, exchange.template(system).data + b"Ann\r\n"))) == ["Ann"]


def test_an_amount_is_not_a_count_of_gear():
    roster = 'Name,Gear\nAnn,"50 ft rope, 3 days of food, 20 Credits, 2 flares"'
    gear = sheets(imported("stell", roster))["Ann"].gear
    assert gear == ["50 ft rope", "3 days of food", "20 Credits", "flares", "flares"]
    assert kit(sheets(imported("d6", roster))["Ann"]) == ["50 ft rope", "3 days of food", "2 Flares"]
