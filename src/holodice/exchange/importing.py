"""The command that brings a file's characters to the table, and its dry run."""

import copy

from msgspec import Struct

from holodice.engine.commands.base import Command
from holodice.engine.commands.cast import announce, enter, need_room
from holodice.engine.commands.editing import MOST_DETAILS
from holodice.engine.commands.prep import shelve
from holodice.engine.language.names import LONGEST_NAME, plain, read_name
from holodice.engine.language.permissions import permit
from holodice.engine.language.words import LONGEST_TEXT, brief, counted, listed, printable, read_text
from holodice.engine.play import Play
from holodice.engine.state.characters import PLAYER, Character
from holodice.engine.state.effects import CONDITION
from holodice.exchange.dialect import KNOWN, dialect
from holodice.exchange.records import Batch, Record, at, name_key, tidy
from holodice.refusal import Refused
from holodice.table import Table, Who

REPLACE_THEM = "choose to replace"  # The terminal names its own flag in place of this.
PLACES = ("table", "hidden", "library")
PROSE = 300  # Characters on a line.
TITLES = {"about": "the description", "notes": "the GM's notes"}


class Imported(Struct):
    name: str
    kind: str
    summary: list[str]
    assumed: list[str]
    replaces: bool = False
    leftovers: list[str] = []
    unread: str = ""  # Where those are kept.

    def __str__(self) -> str:
        what = f"{self.kind}, in place of the one here" if self.replaces else self.kind
        lines = [f"{self.name} ({what})", *self.summary, *(f"- {line}" for line in self.assumed)]
        if self.leftovers:
            lines += [f"- {self.unread}:", *(f"  ? {text}" for text in self.leftovers)]
        return "\n  ".join(lines)


class Report(Struct):
    source: str
    characters: list[Imported] = []
    refusal: str = ""
    encoding: str = ""
    faults: dict[int, str] = {}  # Why a character is not among those, by their place in the batch.

    @property
    def heading(self) -> str:
        guess = f" The text is not Unicode, and is taken as {self.encoding}, so check any accents."
        return f"Read as: {self.source}.{guess if self.encoding else ''}"

    def __str__(self) -> str:
        parts = [self.heading, *map(str, self.characters), self.refusal]
        return "\n\n".join(filter(None, parts))


class Import(Command):
    """Bring in a file's characters: all of them, or none."""

    topic = "Characters"

    batch: Batch
    kind: str = ""  # Players or NPCs, whatever the file says.
    replace: bool = False
    into: str = "table"

    def run(self, play: Play) -> None:
        self.bring(play, Report(self.batch.source))

    def _prepare(self, play: Play, report: Report) -> list[tuple[str, Character, Character | None]]:
        """Each sheet, with where it is in the file and whom it replaces. A fault does not hide the rest."""
        here = play.state.library if self.into == "library" else play.roster()
        present = {plain(character.name): character for character in here if play.gm}
        places: dict[str, str] = {}
        arrivals = []
        for place, record in enumerate(copy.deepcopy(self.batch.records)):
            try:
                old = present.get(plain(_name(record, places)))
                sheet = self._sheet(play, record, old)
            except Refused as refusal:
                report.faults[place] = str(refusal)
                continue
            report.characters.append(
                Imported(
                    record.name,
                    sheet.kind,
                    dialect(self.batch.system).summary(sheet),
                    [printable(line) for line in dict.fromkeys(record.assumed)],
                    old is not None,
                    [printable(leftover.text) for leftover in record.leftovers],
                    f"Not understood, so only kept in {TITLES[_field_for_the_rest(play)]}",
                )
            )
            arrivals.append((record.where, sheet, old))
        return arrivals

    def bring(self, play: Play, report: Report) -> None:
        """`report` holds what was worked out, even if it ends in a refusal."""
        self._check(play)
        arrivals = self._prepare(play, report)
        if report.faults:
            first = min(report.faults)
            with at(self.batch.records[first].where):
                raise Refused(report.faults[first])
        if not self.replace and (clashes := [old.name for _, _, old in arrivals if old]):
            place = "in the library" if self.into == "library" else "at this table"
            verb = "is" if len(clashes) == 1 else "are"
            raise Refused(f"{listed(clashes)} {verb} already {place}; {REPLACE_THEM}, or rename them.")
        for where, sheet, old in arrivals:
            with at(where):
                self._place(play, sheet, old)
        if self.into == "library":
            play.whisper(f"Imported into the library: {listed([sheet.name for _, sheet, _ in arrivals])}.")
        else:
            announce(play, [sheet for _, sheet, old in arrivals if not old])

    def _check(self, play: Play) -> None:
        if self.batch.system != play.system.name:
            raise Refused(f"That was read for the {self.batch.system} system; read it again for this table.")
        if self.into not in PLACES:
            raise Refused(f"Nothing can be imported into {brief(self.into)}; choose {listed(PLACES, 'or')}.")
        if not self.batch.records:
            raise Refused("Nobody is ticked; tick those who are to be imported.")
        if play.gm:
            return
        if self.into != "table" or self.replace:
            play.gm_only("replace a character, hide one or keep one in the library")
        need_room(play)
        if (count := len(self.batch.records)) > 1:
            raise Refused(f"That holds {count} characters; bring only your own, or ask the GM to import it.")

    def _kind(self, play: Play, record: Record, old: Character | None) -> str:
        kinds = dialect(self.batch.system).kinds
        for word in filter(None, (self.kind, record.kind)):
            if name_key(word) not in kinds:
                choices = listed(list(dict.fromkeys(kinds.values())), "or")
                raise Refused(f"{brief(word)} is not a kind of character; choose {choices}.")
        asked, stated = kinds.get(name_key(self.kind)), kinds.get(name_key(record.kind))
        if not play.gm:
            if asked not in (None, PLAYER):
                play.gm_only("import an NPC")
            return PLAYER
        if asked == "npc" and stated and stated != PLAYER:
            return stated
        if kind := asked or stated:
            return kind
        kind = old.kind if old else self.batch.kind if self.into == "table" else "npc"
        taken = "a player's character" if kind == PLAYER else "an NPC"
        record.assumed.insert(0, f"Taken as {taken}, since the file does not say.")
        return kind

    def _sheet(self, play: Play, record: Record, old: Character | None) -> Character:
        if old:
            dialect(self.batch.system).inherit(old, record)
        sheet = dialect(self.batch.system).build(play, record, self._kind(play, record, old))
        # A new sheet for a hidden NPC must not reveal them.
        sheet.hidden = self.into == "hidden" or bool(old and old.hidden and not sheet.is_player)
        if old:
            sheet.portrait = old.portrait
            sheet.side = old.side if old.is_player == sheet.is_player else sheet.side
        if sheet.is_player and self.into != "table":
            raise Refused(f"{sheet.name} is a player's character; import them to the table, or as an NPC.")
        if record.notes and not play.gm:
            record.assumed.append("The GM's notes are left out, since only the GM can write them.")
        sheet.details = _details(record, old)
        self._write_texts(play, sheet, record, old)
        return sheet

    def _write_texts(self, play: Play, sheet: Character, record: Record, old: Character | None) -> None:
        texts = {"about": [record.about], "notes": [record.notes] if play.gm else []}
        rest = _field_for_the_rest(play)
        texts[rest] += [leftover.text for leftover in record.leftovers]
        if record.rest:
            # If some must be cut, let it be the end of a life story, not the Move.
            crowded = sum(len(line) + 1 for line in [*texts[rest], *record.rest]) > LONGEST_TEXT
            texts[rest] += sorted(record.rest, key=lambda line: len(line) > PROSE) if crowded else record.rest
            kept = listed([brief(line) for line in record.rest], most=6)
            record.assumed.append(f"Kept in {TITLES[rest]}: {kept}.")
        if old and old.notes:
            known = set(old.notes.split("\n"))
            lines = "\n".join(texts["notes"]).split("\n")
            texts["notes"] = [old.notes, *(line for line in lines if line not in known)]
            record.assumed.append("The GM's notes on the old sheet are kept.")
        for field, parts in texts.items():
            text = printable("\n".join(filter(None, parts))).strip()
            if (over := len(text) - LONGEST_TEXT) > 0:
                record.assumed.append(
                    f"There is no room in {TITLES[field]} for the last {counted(over, 'character')},"
                    f" from {brief(text[LONGEST_TEXT:])}."
                )
            setattr(sheet, field, read_text(text[:LONGEST_TEXT], TITLES[field]))

    def _place(self, play: Play, sheet: Character, old: Character | None) -> None:
        if self.into == "library":
            if old:
                play.state.library = [kept for kept in play.state.library if kept is not old]
            shelve(play, sheet, sheet.name)
        elif not old:
            enter(play, sheet, sheet.name)
        else:
            take_place_of(play, old, sheet)


def _field_for_the_rest(play: Play) -> str:
    """Where text goes that has no place of its own."""
    return "notes" if play.gm else "about"


def take_place_of(play: Play, old: Character, sheet: Character) -> None:
    """The new sheet keeps the old one's seat, station, turn, attendance and conditions."""
    if play.rolls_of(old):
        raise Refused(f"{old.name} has a roll open; settle it before replacing their sheet.")
    if sheet.is_vehicle != old.is_vehicle:
        raise Refused(f"A vehicle and a person cannot replace each other; rename {old.name}.")
    if sheet.hidden and any(c.aboard == old.id and not c.run_by_gm for c in play.roster()):
        raise Refused(f"A player's character is aboard {old.name}; have them leave before you hide it.")
    sheet.id = old.id
    if sheet.is_player == old.is_player:
        sheet.away, sheet.aboard, sheet.station = old.away, old.aboard, old.station
        if not sheet.hidden:  # Only the GM can run a hidden NPC.
            sheet.run_by, sheet.run_by_gm, sheet.open_sheet = old.run_by, old.run_by_gm, old.open_sheet
        name = play.system.name
        kept = [e for e in old.conditions() if name not in KNOWN or dialect(name).can_keep(sheet, e)]
        sheet.effects = [*(e for e in sheet.effects if e.kind != CONDITION), *kept]
    elif any(npc.run_by == old.id for npc in play.roster()):
        raise Refused(f"{old.name} runs an NPC; hand that back to the GM before making them one.")
    play.state.characters[old.id] = sheet
    play.say(f"{sheet.name} has a new sheet.", sheet, tone="quiet")


def _details(record: Record, old: Character | None) -> dict[str, str]:
    """The old sheet's, and then the file's. One that does not fit is kept as text."""
    details, added = dict(old.details if old else {}), []
    for title, text in record.details.items():
        label, text = " ".join(tidy(printable(title)).split()).rstrip(":"), printable(text).strip()
        if not 0 < len(label) <= LONGEST_NAME or len(text) > LONGEST_TEXT:
            record.rest.append(f"{title}: {text}")
            continue
        label = next((other for other in details if plain(other) == plain(label)), label)
        if label in added or (label not in details and len(details) >= MOST_DETAILS):
            record.rest.append(f"{title}: {text}")
        elif text:
            details[label] = text
            added.append(label)
    if added:
        kept = listed([brief(f"{label}: {details[label]}") for label in added], most=MOST_DETAILS)
        record.assumed.append(f"Kept as details, which their own player can read: {kept}.")
    return details


def _name(record: Record, places: dict[str, str]) -> str:
    """`places` holds where the file has each name so far."""
    if record.faults:
        raise Refused(next(iter(record.faults.values())))
    name = read_name(tidy(record.name))
    if plain(name) in places:
        first = places[plain(name)] or "another"
        raise Refused(
            f"{name} is in the file twice (see {first[0].lower()}{first[1:]}); rename or remove one."
        )
    places[plain(name)] = record.where
    if name != " ".join(record.name.split()):
        record.assumed.append(f"{record.name} is written {name}.")
    record.name = name
    return name


def dry_run(table: Table, seat: Who) -> Play:
    now = table.journal.now()
    return Play(now.system, now.copy(), table.seat(seat, now), table.dice, dict(now.head.serials), False)


def preview(table: Table, command: Import, seat: Who = None) -> Report:
    """What the import would do. Nothing changes."""
    play, report = dry_run(table, seat), Report(command.batch.source, encoding=command.batch.encoding)
    try:
        permit(play, Import)
        command.bring(play, report)
    except Refused as refusal:
        report.refusal = str(refusal)
    return report
