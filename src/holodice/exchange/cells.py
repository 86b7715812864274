"""One written value, such as a roster's cell: reading it, and putting it on a record."""

import re
import unicodedata

from holodice.engine.language.words import brief
from holodice.exchange.headers import DIE_CODE
from holodice.exchange.records import MOST_COLUMNS, Record
from holodice.refusal import Refused

FOR_THE_GM = re.compile(
    r"(?i)note|secre[tc]|comment|remark|privat|confiden|hidden|hide|spoil|classified|internal|password"
    r"|\b([gd]m(['’]?s)?|game ?masters?|(officers?|staff|admins?|mods?|leaders?) only|do(n['’]t| not)|plots?"
    r"|hooks?|twists?|true|truth|real|really|actual(ly)?|traitor|spy|mole|agenda|warnings?|strikes?|concerns?)\b"
)
NOTHING = {"", "-", "--", "–", "—", "n/a", "none", "(none)", "null"}
# A number before one of these is an amount, so 50 ft rope is one rope.
UNIT = r"(?:[cmk]?m|met(?:er|re)s?|ft|f(?:ee|oo)t|yards?|kg|kilos?|lbs?|lit(?:er|re)s?|days?|weeks?)\b"


def several(text: str) -> list[str]:
    """The things listed in one cell."""
    parts = re.findall(r"(?:\([^()]*+\)|[^,;\n|•])++", text)
    if len(parts) > MOST_COLUMNS:
        raise Refused(f"a cell can list {MOST_COLUMNS} things; remove some.")
    return [part for part in (p.strip() for p in parts) if part.lower() not in NOTHING]


def number(text: str) -> str:
    """A whole number as a spreadsheet may dress it: 1.0, 1 000, 1.000, 340 cr."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"[0-9](\.[0-9]{1,12})?E\+0[0-9]", text):
        text = f"{float(text):.2f}"
    found = re.fullmatch(
        r"'?[$€£₹]?\s?([+−-]?)(\d{1,3}(?:[,.'\s]\d{3})+|\d+)(?:[.,]0{1,2})?\s?(?:cr\.?|credits?|hp|[$€£])?",
        text[:40].strip().lower(),
    )
    return found[1] + re.sub(r"\D", "", found[2]) if found and len(text) < 40 else text


def set_field(record: Record, field: str, title: str, text: str) -> None:
    if record.fields.setdefault(field, text) != text:
        raise Refused(
            f"{title} is given twice, as {brief(record.fields[field])} and {brief(text)}; keep one."
        )


def is_private(title: str) -> bool:
    return bool(FOR_THE_GM.search(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", title[:200])))


def keep_column(record: Record, title: str, text: str) -> None:
    """A column that is not the system's own is a detail, unless it has dice or may not be for the player."""
    if not title or title in record.details or is_private(title) or DIE_CODE.search(text):
        keep(record, title, text)
    else:
        record.details[title] = text


def labelled(title: str, text: str) -> str:
    return f"{title}: {text}" if title else text


def keep(record: Record, title: str, text: str) -> None:
    record.rest.append(labelled(title, text))
