"""Free rolls, and odds as bars."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil

import click

from holodice import dice
from holodice.cli.common import FREE_WORDS, command_line, glyph, open_table, say, seat_option, styled
from holodice.cli.output import write
from holodice.dice.notation import parse
from holodice.refusal import Refused

BAR = 40
LONG_LIST = 40
MOST_ROWS = 100
TAIL = Fraction(1, 10_000)  # A long list gathers each end this unlikely into one row.


@click.command(context_settings=FREE_WORDS)
@click.argument("expression", nargs=-1, required=True)
def roll(expression: tuple[str, ...]) -> None:
    """Roll dice, such as 5D+2, d100 or 4d6kh3."""
    say(str(dice.roll(" ".join(expression))))


@click.command(context_settings=FREE_WORDS)
@click.argument("expression", nargs=-1, required=True)
@click.option("--at-least", type=int, metavar="N", help="Only the chance of this total or more.")
@click.option("--table", metavar="TABLE", help="Read EXPRESSION as a command at this table.")
@seat_option
def odds(expression: tuple[str, ...], at_least: int | None, table: str | None, seat: str | None) -> None:
    """Show the exact odds of a roll, or of a table's command.

    \b
    holodice odds 5D+2
    holodice odds --table Vault attack Kira Vorn
    """
    if table:
        if at_least is not None:
            raise click.UsageError("--at-least goes with dice, not with --table.")
        show_outcomes(open_table(table).odds(command_line(expression), seat))
        return
    if seat:
        raise click.UsageError("--seat needs --table.")
    text = " ".join(expression)
    try:
        spread = dice.odds(text)
    except Refused as refusal:
        if len(expression) > 1 and not any(map(str.isdigit, expression[0])):
            raise Refused(
                f"{refusal} For a table's command, use holodice odds --table TABLE COMMAND."
            ) from None
        raise
    notation = parse(text).expression
    if at_least is not None:
        say(f"{notation} is at least {at_least}: {_percent(spread.at_least(at_least))}")
        return
    rows = spread.items()
    say(f"{notation}: mean {float(spread.mean):.2f}", bold=True)
    _show_totals(rows, spread.left_out)


def show_outcomes(chances: Mapping[str, Fraction]) -> None:
    if all(outcome.removeprefix("-").isdecimal() for outcome in chances):
        _show_totals([(int(total), chance) for total, chance in chances.items()])
    else:
        _show_bars([(outcome, _percent(chance)) for outcome, chance in chances.items()], [*chances.values()])


def _show_totals(rows: Sequence[tuple[int, Fraction]], left_out: Fraction = Fraction()) -> None:
    cells, chances, below = [], [], Fraction()
    groups = _groups(rows)
    for group in groups:
        low, high = group[0][0], group[-1][0]
        chance = sum((chance for _, chance in group), Fraction())
        label = str(low) if low == high else f"{low} to {high}"
        if left_out and len(group) > 1 and group is groups[-1]:
            label = f"{low} up"
        cells.append((label, _percent(chance), _percent(1 - below)))
        chances.append(chance)
        below += chance
    _show_bars([("total", "chance", "at least"), *cells], [Fraction(), *chances])


def _groups(rows: Sequence[tuple[int, Fraction]]) -> list[Sequence[tuple[int, Fraction]]]:
    """Few enough rows to take in at a glance."""
    start, end = 0, len(rows)
    if len(rows) > LONG_LIST:
        start = sum(upto < TAIL for upto in accumulate(float(chance) for _, chance in rows))
        end -= sum(upto < TAIL for upto in accumulate(float(chance) for _, chance in reversed(rows)))
    size = ceil((end - start) / MOST_ROWS)
    middle = [rows[at : min(at + size, end)] for at in range(start, end, size)]
    return [group for group in (rows[:start], *middle, rows[end:]) if group]


def _show_bars(cells: Sequence[Sequence[str]], chances: Sequence[Fraction]) -> None:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    most = max(chances)
    for row, chance in zip(cells, chances, strict=True):
        whole, eighths = divmod(round(8 * BAR * chance / most), 8)
        bar = glyph("█", "#") * whole + glyph(" ▏▎▍▌▋▊▉"[eighths], "").strip()
        figures = styled("  ".join(map(str.rjust, row, widths)))
        write(f"{figures}  {styled(bar, fg='cyan')}" if bar else figures, click.echo)


def _percent(chance: Fraction) -> str:
    """Rounding never makes a thing look certain, or impossible."""
    if chance in (0, 1):
        return f"{float(chance):.0%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown := f"{float(chance):.2%}", shown)
