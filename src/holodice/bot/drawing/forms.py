"""An offer's fields as a modal, and the modal's answers as a command line."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import discord
from msgspec import structs

from holodice.bot.drawing.messages import MenuItem, chunks, clip, digest, size
from holodice.bot.limits import CHOICE_TEXT, LONGEST_ANSWER, MODAL_LABEL, MOST_CHOICES, MOST_INPUTS, MOST_ROWS
from holodice.engine.language.words import brief, listed, split
from holodice.engine.views.shapes import Choice, Field, Offer, compose
from holodice.refusal import Refused

MORE = "more"  # The last input, when there are more fields than a modal holds.
REPEAT = " Repeat for more."  # This help suits a typed command, but not a select or a slash option.


class Upload(NamedTuple):
    """A file that came with a form. discord.py has no public way to make an Attachment of it."""

    url: str
    size: int


def needs_form(offer: Offer) -> bool:
    """An offer with only seldom-needed fields gets no form, since its slash command has them."""
    return any(field.required or not field.extra for field in offer.fields)


def long_list(offer: Offer) -> Field | None:
    """A choice too long for the modal's select, which is made from several selects beforehand."""
    lists = (field for field in offer.fields if field.type != "many" and field.required)
    return next((f for f in lists if MOST_CHOICES < len(f.choices) <= MOST_CHOICES * MOST_ROWS), None)


def narrowed(offer: Offer, picked: str) -> Offer:
    """`picked` is the digest of what was chosen from the long list, which keeps only the choices near it."""
    for field in offer.fields:
        for some in chunks(field.choices, MOST_CHOICES):
            if chosen := next((c for c in some if digest(field.name, c.value) == picked), None):
                short = structs.replace(field, choices=some, default=chosen.value)
                return structs.replace(offer, fields=[short if f is field else f for f in offer.fields])
    return offer


def modal(offer: Offer, address: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title=clip(offer.label, MODAL_LABEL), custom_id=address)
    fields = offer.fields
    if len(fields) > MOST_INPUTS:
        first = sorted(fields, key=lambda field: (not field.required, field.extra))[: MOST_INPUTS - 1]
        fields = [field for field in fields if field in first]
    for field in fields:
        about = f"Only with {listed(field.needs, 'or')}." if field.needs else field.hint
        if field.type == "picture":
            about = "PNG, JPEG or WebP." + " Leave this empty to keep the present one." * bool(field.default)
        form.add_item(_labelled(field.label, about.removesuffix(REPEAT), _input(field)))
    if left := [field.name for field in offer.fields if field not in fields]:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=MORE, required=False, placeholder=clip(f"{left[0]}=...", CHOICE_TEXT)
        )
        form.add_item(_labelled("More, as name=value", f"Any of {listed(left)}.", box))
    form.stop()  # Answers are routed by address, like clicks.
    return form


def hint(choice: Choice) -> str:
    """A select has no groups, so an unusual choice, such as a friend as a target, gets a warning."""
    return f"⚠️ Unusual choice. {choice.hint}" if choice.extra else choice.hint


def _labelled(label: str, about: str, component: discord.ui.Item[Any]) -> discord.ui.Label[Any]:
    return discord.ui.Label(
        text=clip(label, MODAL_LABEL), description=clip(about, CHOICE_TEXT) or None, component=component
    )


def _input(field: Field) -> discord.ui.Item[Any]:
    name = digest(field.name)
    required = field.required and not field.needs
    if field.type == "flag":
        return discord.ui.Checkbox(custom_id=name, default=field.default == "yes")
    if field.type == "picture":
        return discord.ui.FileUpload(custom_id=name, required=False, max_values=1)
    choices, default = field.choices, field.default
    fits = len(choices) <= MOST_CHOICES and all(size(c.value) <= CHOICE_TEXT for c in choices)
    if field.type in ("choice", "many") and choices and fits:
        items = [MenuItem(c.label or c.value, c.value, hint(c), c.value == default) for c in choices]
        return discord.ui.Select(
            custom_id=name,
            options=[item.option() for item in items],
            required=required,
            min_values=int(required),
            max_values=len(choices) if field.type == "many" else 1,
        )
    return discord.ui.TextInput(
        custom_id=name,
        style=discord.TextStyle.long if field.type == "long" else discord.TextStyle.short,
        default=default[:LONGEST_ANSWER] or None,
        placeholder=clip(", ".join(c.value for c in choices), CHOICE_TEXT) or None,
        required=required,
    )


def submitted(interaction: discord.Interaction[Any]) -> dict[str, Any]:
    """The values of a modal's inputs, by custom id. An upload with no file is left out."""
    data: dict[str, Any] = dict(interaction.data or {})
    values = {}
    for each in (label["component"] for label in data["components"]):
        if each["type"] != discord.ComponentType.file_upload.value:
            values[each["custom_id"]] = each.get("values", each.get("value"))
        elif each.get("values"):
            file = data["resolved"]["attachments"][each["values"][0]]
            values[each["custom_id"]] = Upload(file["url"], file["size"])
    return values


def split_list(text: str, known: Sequence[str]) -> list[str]:
    """Split at commas, unless the whole text is a known name that has one."""
    return [text] if text in known else [part.strip() for part in text.split(",") if part.strip()]


def command_line(offer: Offer, values: Mapping[str, Any], edits: bool = False) -> str:
    """With `edits` the form shows saved values, and only those that were changed are given."""
    answers: dict[str, list[str]] = {}
    for field in offer.fields:
        value = values.get(digest(field.name))
        if isinstance(value, bool):
            answers[field.name] = ["yes" if value else "no" if field.default else ""]
        elif isinstance(value, list):
            answers[field.name] = value or [field.default if field.required else ""]
        elif isinstance(value, str):
            known = [choice.value for choice in field.choices]
            answers[field.name] = split_list(value, known) if field.type == "many" else [value.strip()]
    if edits:
        given = ((field, ", ".join(answers.get(field.name, [field.default]))) for field in offer.fields)
        changed = [(field.name, value) for field, value in given if value != field.default]
        return compose(offer.command, changed) if changed else ""
    more = values.get(MORE) or ""
    words = list(split(more))
    # Loose words would run on into the answer before them, which may be posted.
    if words and "=" not in words[0].text:
        raise Refused(f"{brief(words[0].text)} does not belong under More; write each as name=value.")
    # A field that is typed under More takes the place of its default.
    typed = {word.text.partition("=")[0].lower() for word in words if "=" in word.text}
    answers |= {name: [] for name in typed if name not in answers}
    return f"{offer.filled(answers)} {more}".strip()
