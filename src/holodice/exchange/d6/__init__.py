"""D6 characters, from stat blocks, rosters, Foundry actors and character files."""

from collections.abc import Sequence

from holodice.engine.state import PLAYER
from holodice.exchange import markup
from holodice.exchange.d6 import arrival, foundry, printing, saved, statblock
from holodice.exchange.d6.arrival import D6Record, Skill
from holodice.exchange.d6.lingo import ATTRIBUTE_NAMES, CODE, LABELS, home_of
from holodice.exchange.dialect import Dialect
from holodice.exchange.records import at, gist
from holodice.exchange.roster import keep, number, set_field
from holodice.refusal import Refused
from holodice.systems.d6 import editing, shop
from holodice.systems.d6.catalog import ATTRIBUTES, SKILLS
from holodice.systems.d6.codes import code, read_code
from holodice.systems.d6.sheet import HEALTHY, NPC, Sheet

COLUMNS = {
    gist(word): label
    for word, label in LABELS.items()
    if label in (*editing.FIELDS, "skills", "free", "gear")
} | {"points": "cp"}


class D6(Dialect):
    kinds = {PLAYER: PLAYER, "pc": PLAYER, NPC: NPC}
    heading = (
        "Name",
        "Kind",
        "Species",
        *ATTRIBUTES,
        "Skills",
        "Gear",
        "Character Points",
        "Credits",
        "Description",
    )
    reads = "stat blocks (Dexterity 3D...), rosters with a Name column, Foundry actors and character files"
    printers = {"statblock": printing.statblock}

    build = staticmethod(arrival.build)
    to_file = staticmethod(saved.write)
    from_file = staticmethod(saved.read)
    from_json = staticmethod(foundry.read)
    from_text = staticmethod(statblock.read)

    def summary(self, sheet: Sheet) -> list[str]:
        trained = [name for name in SKILLS if name in sheet.skills] + list(sheet.custom)
        gear = [
            shop.several(item.count, item) + f" ({item.effect()})" * bool(item.effect())
            for item in sheet.gear
        ]
        standing = [sheet.species, f"{sheet.cp} Character Points", f"{sheet.credits} credits"]
        return [
            ", ".join(f"{name} {code(pips)}" for name, pips in sheet.attributes.items()),
            *["Skills: " + ", ".join(f"{name} {code(sheet.code(name))}" for name in trained)] * bool(trained),
            *["Gear: " + ", ".join(gear)] * bool(gear),
            ", ".join(standing + [editing.read(sheet, "wound")] * (sheet.wound != HEALTHY)),
        ]

    def columns(self, titles: Sequence[str]) -> list[str]:
        return [
            ATTRIBUTE_NAMES.get(word) or COLUMNS.get(word) or "skill" * (home_of(title) is not None)
            for title in titles
            for word in [gist(title).rstrip("0123456789")]
        ]

    def from_row(self, cells: Sequence[tuple[str, str, str]]) -> D6Record:
        reader = statblock.Reader(record := D6Record())
        for column, title, text in cells:
            if column == "occupation" and gist(text) in self.kinds:
                record.kind = text
                continue
            coded = CODE.fullmatch(" ".join(text.split()))
            if column in ATTRIBUTES or (column == "skill" and (coded or text[0].isdigit())):
                with at(title):
                    pips = read_code(text)
                if column == "skill":
                    record.skills += [Skill(title, pips)] * bool(pips)
                elif record.attributes.setdefault(column, pips) != pips:
                    raise Refused(f"{column} is given twice; keep one column for it.")
            elif column in ("skills", "free", "gear"):
                for line in markup.lines(text):
                    reader.lists.attribute = None
                    reader.labelled({"free": "special skills"}.get(column, column), line.text, line.text)
            elif column in editing.MOST:
                set_field(record, column, title, number(text))
            elif statblock.fits(column, text):
                set_field(record, column, title, text)
            elif coded and title:
                record.skills.append(Skill(title, read_code(text)))
            else:
                keep(record, title, text)
        return reader.finish()


DIALECT = D6()
