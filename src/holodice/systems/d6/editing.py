"""New D6 characters, and what `set` can change on them."""

from collections.abc import Mapping
from typing import Annotated

from holodice.engine import cast
from holodice.engine.commands import Arg
from holodice.engine.names import by_name, find
from holodice.engine.state import PLAYER
from holodice.engine.words import read_flag, read_number, read_text, write_flag
from holodice.refusal import Refused, refuse
from holodice.systems.d6 import creation, wounds
from holodice.systems.d6.catalog import WARES
from holodice.systems.d6.codes import DIE, MOST_DICE, code, read_change, read_code
from holodice.systems.d6.game import D6Play
from holodice.systems.d6.sheet import MORTAL, NPC, STARTING_CP, STARTING_CREDITS, WOUNDS, Sheet
from holodice.systems.data import read_table

STOCK = read_table("d6", "foes.toml")

# With the name and the species, these are the text's ten.
BACKGROUND = ("age", "sex", "height", "weight", "birthplanet", "homeplanet", "occupation", "look")
MOST = {"cp": 100_000, "credits": 10**12}
FORCE_CODES = ("Control", "Sense", "Alter")  # Setting one adds it, as a free-standing code (D8).
CONDITION = ("wound", "stunned", "stabilized", "draft")
FIELDS = {
    **by_name(("species", *BACKGROUND, *MOST, *CONDITION)),
    **{"race": "species", "length": "height", "character points": "cp"},
}
WOUND_NAMES = {**by_name(WOUNDS), "killed": "dead"}


def create(stock: str = "") -> Sheet:
    sheet = Sheet()
    if stock:
        foe = STOCK[stock]
        make_npc(sheet)
        sheet.about, sheet.species, sheet.cp = foe["about"], foe.get("species", "Human"), foe.get("cp", 0)
        for name, text in foe["codes"].items():
            creation.set_code(sheet, name, read_code(text))
        for name in foe.get("gear", ()):
            sheet.receive(WARES[name].item)
    return sheet


def make_npc(sheet: Sheet) -> None:
    sheet.kind, sheet.draft, sheet.cp, sheet.credits = NPC, False, 0, 0


def fields(sheet: Sheet) -> Mapping[str, str]:
    return {**by_name(FORCE_CODES), **sheet.spellings(), **FIELDS}


def read(sheet: Sheet, field: str) -> str:
    if field not in FIELDS:
        return code(sheet.code(field))
    if field in BACKGROUND:
        return sheet.background.get(field, "")
    if field == "wound":
        return WOUNDS[sheet.wound]
    flags = {
        "stunned": sheet.stun > 0,
        "stabilized": sheet.wound == MORTAL and not sheet.dying,
        "draft": sheet.draft,
    }
    return write_flag(flags[field]) if field in flags else str(getattr(sheet, field))


def write(play: D6Play, sheet: Sheet, changes: Mapping[str, str]) -> None:
    codes = {name: _code(sheet, name, text) for name, text in changes.items() if name not in FIELDS}
    if codes or "species" in changes:
        refuse(creation.closed(play, sheet))
    for field in (field for field in ("species", *BACKGROUND, *MOST, *CONDITION) if field in changes):
        text = changes[field]
        if field == "species":
            sheet.species = read_text(text, field, 60) or "Human"
        elif field in BACKGROUND:
            sheet.background[field] = read_text(text, field, 1000)
        elif field in MOST:
            play.gm_only(f"set {field}")
            _correct_balance(sheet, field, text)
        else:
            play.gm_only(f"set {field}")
            _correct_condition(play, sheet, field, text)
    for name in [name for name in codes if name not in sheet.spellings()]:
        creation.add_custom(sheet, name, "")
    creation.set_codes(play, sheet, codes)


def _code(sheet: Sheet, name: str, text: str) -> int:
    """A sign makes it a step from the present code."""
    pips = sheet.code(name) + read_change(text) if text.startswith(("+", "-")) else read_code(text)
    if not 0 <= pips <= MOST_DICE * DIE:
        raise Refused(f"{name} must stay between 0D and {MOST_DICE}D; give a smaller change.")
    return pips


def _correct_balance(sheet: Sheet, field: str, text: str) -> None:
    was = getattr(sheet, field)
    change = read_number(text, field, 0, MOST[field]) - was
    if field == "credits" and sheet.draft:
        # Before any shopping this is the starting sum; afterwards it could be a gift, or a correction.
        least, most = creation.CREDITS
        if was == sheet.purse or not least <= sheet.purse <= most:
            sheet.purse += change
    if change:
        sheet.book(field, change, "Set by the GM")


def _correct_condition(play: D6Play, sheet: Sheet, field: str, text: str) -> None:
    if field == "wound":
        if (wound := WOUNDS.index(find(text, WOUND_NAMES, "wound level"))) != sheet.wound:
            wounds.interrupt_treatment(sheet)
            wounds.become(play, sheet, wound, roll=False)
        return
    flag = read_flag(text, field)
    if field == "stunned":
        sheet.stun = wounds.STUN_ROUNDS if flag else 0
    elif field == "draft":
        sheet.draft = flag and sheet.is_player
    elif sheet.wound != MORTAL:
        raise Refused(
            f"{sheet.name} is not mortally wounded, so has no death rolls to stop; set wound first."
        )
    elif flag:
        sheet.dying = 0
    elif not sheet.dying:
        sheet.dying = 1


class Add(cast.Add, kw_only=True):
    """Add a character, with 2D everywhere: a player's, unless kind or like says otherwise."""

    kind: Annotated[str, Arg("An NPC starts with no points or credits.", (PLAYER, NPC))] = ""
    species: Annotated[str, Arg("Human, unless you say.")] = ""

    def shape(self, play: D6Play, sheet: Sheet) -> None:
        if self.kind == NPC and sheet.is_player:
            make_npc(sheet)
        elif self.kind == PLAYER:
            sheet.kind, sheet.draft, sheet.cp, sheet.credits = PLAYER, True, STARTING_CP, STARTING_CREDITS
        if self.species:
            write(play, sheet, {"species": self.species})
