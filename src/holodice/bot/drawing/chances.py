"""The odds in a form. A modal cannot change as it is filled in, so each choice carries its own."""

import time
from collections.abc import Callable, Mapping
from fractions import Fraction

from msgspec import structs

from holodice.bot.drawing.messages import size
from holodice.bot.limits import CHOICE_TEXT, MOST_CHOICES
from holodice.engine.language.words import listed, percent
from holodice.engine.views.shapes import Field, Offer
from holodice.refusal import Refused

LONGEST_WORK = 0.5  # Seconds. A form must open within Discord's three, with its odds or without.
AS_IT_STANDS = "As it stands"

Odds = Mapping[str, Fraction]


def with_odds(offer: Offer, odds_of: Callable[[str], Odds]) -> Offer:
    """The same offer, with the chances in the hints of its choices, or else in that of its first field."""
    if offer.shows != "odds":
        return offer
    deadline = time.monotonic() + LONGEST_WORK

    def hint(before: str, **answers: list[str]) -> str:
        try:
            return in_brief(before, odds_of(offer.filled(answers))) if time.monotonic() < deadline else before
        except Refused:
            return before

    def with_hints(field: Field) -> Field:
        if field.type != "choice" or field.extra or len(field.choices) > MOST_CHOICES:
            return field
        choices = [
            each if each.extra else structs.replace(each, hint=hint(each.hint, **{field.name: [each.value]}))
            for each in field.choices
        ]
        if choices == field.choices:
            return field
        assumed = [f.default for f in offer.fields if f is not field and f.default and f.type != "flag"]
        about = f"with {listed(assumed)}, and " * bool(assumed)
        return structs.replace(field, choices=choices, hint=f"Chances are {about}before any other change.")

    fields = list(map(with_hints, offer.fields))
    if fields == offer.fields and (chances := hint(AS_IT_STANDS)) != AS_IT_STANDS:
        first = min(fields, key=lambda field: field.extra)
        fields[fields.index(first)] = structs.replace(first, hint=chances)
    return structs.replace(offer, fields=fields)


def in_brief(before: str, odds: Odds) -> str:
    """As many of the likeliest outcomes as fit a hint. Bare totals are too many, and /odds has them."""
    shown = {outcome: chance for outcome, chance in odds.items() if chance and not outcome[-1].isdigit()}
    more = ""
    while shown:
        text = ", ".join(f"{percent(chance)} {outcome}" for outcome, chance in shown.items()) + more
        if size(text := " · ".join(filter(None, [before, text]))) <= CHOICE_TEXT:
            return text
        del shown[min(shown, key=shown.__getitem__)]
        more = ", …"
    return before
