"""Offers, as forms.

From one character or one moment to the next, a form seldom differs in more than its id, its command and
its stamp. So offers.html leaves those as blanks, one drawing serves every table, and they are filled in here.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from markupsafe import Markup, escape
from msgspec.structs import replace

from holodice.engine.views.shapes import Choice, Field, Menu, Offer, Row
from holodice.web.drawing.macros import draw, key

MOST_CHIPS = 6
MOST_CHIP_LETTERS = 64  # About two rows on a phone.
# No user's text can be taken for a blank, because its angle brackets are escaped.
ID, COMMAND, STAMP = "<id>", "<command>", "<stamp>"

Explaining = Literal["on request", "beneath", "elsewhere"]


def _filled(macro: str, offer: Offer, id: str, *args: Any) -> str:
    blank = draw(macro, replace(offer, command="", stamp=None), *args)
    stamp = "" if offer.stamp is None else f' data-stamp="{offer.stamp}"'
    return blank.replace(ID, id).replace(STAMP, stamp, 1).replace(COMMAND, escape(offer.command), 1)


def offer_as(macro: str, offer: Offer, scope: str, *args: Any) -> Markup:
    """One offer, drawn by the macro FILE.MACRO."""
    return Markup(_filled(macro, offer, key(scope, offer.command), *args))


def tick(row: Row) -> Markup:
    """Its id comes from the name, since a press changes the command."""
    assert row.roll
    return Markup(_filled("season.ticked", row.roll, key("tick", row.label), row.label))


def offers(
    items: Sequence[Offer],
    scope: str,
    lead: bool = False,
    terse: bool = False,
    explain: Explaining = "on request",
    then: str = "",
) -> Markup:
    """A row of offers. `scope` keeps their ids apart, so that half-typed text stays with its own form.

    With `lead`, the first offer that matters comes first and stands open, ready for one click.
    `explain` says how a touch screen gets the hints, and `then` is more markup for the same row.
    """
    if not items:
        return Markup()
    first = next((offer for offer in items if offer.style in ("primary", "urgent")), None) if lead else None
    boxes = [offer for offer in items if offer.style == "urgent" and _asks_one_number(offer)] if lead else []
    leading = [first, *(box for box in boxes if box is not first)] if first else []
    row = []
    for offer in (*leading, *(offer for offer in items if offer not in leading)):
        # A crit's Accept and its form for a consequence have the same command.
        id = key(scope, offer.command, "form" if offer.fields else "button")
        if not offer.fields:
            row.append(_filled("offers.button", offer, id, "", "", explain == "beneath"))
        elif offer in boxes and not terse:
            row.append(_filled("offers.box", offer, id))
        elif offer is first:
            row.append(_filled("offers.form", offer, id, terse))
        else:
            row.append(_filled("offers.folded", offer, id))
    row += [escape(then), hints(items, scope) if explain == "on request" else ""]
    return Markup("\n".join([f'<div class="offers{" led" if first else ""}">', *row, "</div>"]))


def hints(items: Sequence[Offer], scope: str) -> Markup:
    """A touch screen has no tooltips. An offer with fields shows its hint when it is unfolded."""
    hinted = [(offer.label, offer.hint) for offer in items if offer.hint and not offer.fields]
    return Markup(draw("offers.hints", hinted).replace(ID, key(scope, "hints")) if hinted else "")


def presses(menu: Menu, scope: str) -> Markup:
    """An id made from the label keeps the keyboard's place when a press changes the command."""
    return Markup(
        "\n".join(
            _filled("offers.folded", offer, key(scope, offer.command))
            if offer.fields
            else _filled("menus.press", offer, key(scope, menu.label, offer.label), not menu.folded)
            for offer in menu.offers
        )
    )


def controls(fields: Iterable[Field], saved: bool = False) -> Markup:
    return Markup("\n".join([draw("offers.control", field, saved) for field in fields]))


def options(field: Field) -> Markup:
    """Each is drawn by itself, since a hit changes only one in a list of targets."""
    return Markup("\n".join([draw("offers.option", c, c.value == field.default) for c in field.choices]))


def chips(field: Field, extra: bool) -> Markup:
    """Its likely choices, or else the rest."""
    kind = "checkbox" if field.type == "many" else "radio"
    choices = [choice for choice in field.choices if choice.extra == extra]
    return Markup(
        "\n".join([draw("offers.chip", c, c.value == field.default, field.name, kind) for c in choices])
    )


def _asks_one_number(offer: Offer) -> bool:
    return [(field.type, field.required) for field in offer.fields] == [("number", True)]


def fit_as_chips(choices: Sequence[Choice]) -> bool:
    """Whether the likely choices can all be shown without pushing the form's button out of sight."""
    widths = [max(len(c.label or c.value), len(c.hint)) for c in choices if not c.extra]
    return len(widths) <= MOST_CHIPS and sum(widths) <= MOST_CHIP_LETTERS


HELPERS = (chips, controls, fit_as_chips, hints, offer_as, offers, options, presses, tick)
