"""The account of one character's tokens: each die code is claimed for the sheet, or else left over."""

from collections.abc import Iterable

from holodice.exchange.cells import NOTHING
from holodice.exchange.d6.record import D6Record
from holodice.exchange.d6.tokens import Span
from holodice.exchange.records import Leftover


class Claims:
    def __init__(self, record: D6Record) -> None:
        self.record = record
        self._claimed: set[int] = set()
        self._kept: list[Span] = []
        self._joinable: Span | None = None

    def claim(self, tokens: Iterable[int]) -> None:
        self._claimed.update(tokens)

    def take(self, code: Span) -> int:
        """The pips of a code that is going on the sheet."""
        self._claimed.add(code.start)
        return code.pips()

    def show(self, span: Span) -> str:
        """Text that is going on the sheet as it stands, codes and all."""
        if span.coded:
            self.claim(span.codes())
        return span.text

    def allow_difficulties(self, span: Span) -> None:
        """In a life story or a crew's size, a +10 without dice is only a number, and is no leftover."""
        self.claim(at for at in span.codes() if "d" not in span.page.lowers[at])

    def keep(self, span: Span, joining: bool = False) -> None:
        """Text that has no place on the sheet. `joining` makes one leftover of a short run of such lines."""
        last = self._kept[-1] if self._kept else None
        if joining and last and last is self._joinable and len(last) < 60 and span.start - last.end < 3:
            span = self._kept.pop().through(span)
        if span.strip() and span.words not in NOTHING:
            self._kept.append(span.strip(",;|"))
            self._joinable = self._kept[-1] if joining else None

    def settle(self, lines: Iterable[Span], offset: int = 0) -> None:
        """Kept text goes to the notes. With a code in it, it is a leftover, as is any unclaimed code."""
        shown = {at for span in self._kept if span.coded for at in span.codes()} | self._claimed
        pieces = (piece for line in lines if line.coded for piece in _unclaimed(line, shown))
        left: list[Span] = []
        for span in sorted([*self._kept, *pieces], key=lambda span: span.start):
            if self._claimed.issuperset(span.codes()):
                self.record.rest.append(span.text)
            elif left and span.start < left[-1].end:
                left[-1] = left[-1].through(max(span, left[-1], key=lambda span: span.end))
            else:
                left.append(span)
        for span in left:
            start, end = span.place()
            self.record.leftovers.append(Leftover(span.text, start - offset, end - offset))


def _unclaimed(line: Span, shown: set[int]) -> list[Span]:
    if shown.issuperset(line.codes()):
        return []
    return [piece for piece in line.split("[,;|.]") if not shown.issuperset(piece.codes())]
