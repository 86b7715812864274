"""What happens when a button is pressed, or the form that it opened is sent."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec import structs

from holodice.bot.drawing import addresses, chances, forms, markup
from holodice.bot.drawing.addresses import DO, HOME, PLAYER, RULING, SEE, Address
from holodice.bot.drawing.messages import Button, Menu, MenuItem, Message, chunks, digest, embedded, plain
from holodice.bot.drawing.rolls import open_rolls, player_viewer, usual_ruling
from holodice.bot.interactions import uploads
from holodice.bot.interactions.context import Context, context_of
from holodice.bot.interactions.reply import Reply
from holodice.bot.limits import MOST_CHOICES, MOST_ROWS
from holodice.engine.state.seats import SPECTATOR, Viewer
from holodice.engine.views.shapes import Offer
from holodice.engine.views.story import Post
from holodice.refusal import Refused

STALE = "The table has moved on since that button was drawn; look again, then choose."


def show_panel(context: Context, at: Address) -> list[Message]:
    return context.panel(at.place, at.screen)


def ask_first(context: Context, at: Address) -> list[Message]:
    """The offer's question, with the button that really takes it."""
    offer, edits = _pressed(context, at)
    yes = addresses.button(structs.replace(offer, confirm="", style="danger"), at, edits=edits)
    no = Button("Cancel", str(at._replace(action=SEE)))
    return embedded(markup.prose(offer.confirm, "⚠️ "), buttons=[yes, no])


async def open_form(reply: Reply, at: Address) -> None:
    def job() -> Offer:
        context = context_of(reply.interaction, at)
        offer = forms.narrowed(_pressed(context, at)[0], at.picked)
        return chances.with_odds(offer, lambda line: context.table.odds(line, context.seat))

    offer = await reply.work_before_deferring(job)
    if not at.picked and (field := forms.long_list(offer)):
        items = [
            MenuItem(c.label or c.value, str(at._replace(picked=digest(field.name, c.value))), forms.hint(c))
            for c in field.choices
        ]
        menus = [Menu.spanning(some) for some in chunks(items, MOST_CHOICES)]
        rows: list[list[Button] | Menu] = [*menus, [Button("Back", str(at._replace(action=SEE)))]]
        await reply.show([Message(markup.escape(f"{offer.label}. {field.label}:"), rows=rows[:MOST_ROWS])])
    elif reply.response.is_done():  # A modal can only be the first answer.
        raise Refused("The table was too slow to open that form; press the button again.")
    else:
        await reply.response.send_modal(forms.modal(offer, str(at._replace(action=DO))))


async def take_offer(reply: Reply, at: Address, values: Mapping[str, Any] = {}) -> None:
    def job(context: Context, given: Mapping[str, Any]) -> tuple[Context, Post]:
        offer, edits = _pressed(context, at)
        with uploads.kept(context, given, portrait=digest("portrait")) as answers:
            line = forms.command_line(offer, answers, edits)
            return context, context.do(line, offer.stamp) if line else Post(0, "", 0, [])

    try:
        await reply.defer()
        given = await uploads.fetched(reply.interaction.client, values)
        context, post = await reply.at_table(partial(job, given=given))
    except Refused as refusal:
        notice = markup.prose(str(refusal), "⚠️ " if reply.on_panel else "")
        # Discord has thrown the form away, and with it what may have taken a while to write.
        for typed in values.values():
            if isinstance(typed, str) and " " in typed.strip():
                notice += ["-# You wrote:", *markup.prose(typed)]
        await (redraw(reply, at, notice) if reply.on_panel else reply.send(plain(notice)))
        return
    if reply.on_panel:
        if context.joined:
            await reply.show(await reply.at_table(Context.welcome))
        else:
            await redraw(reply, at, markup.post_lines(post.lines))
        await reply.post_to_channel(context)
    else:
        await reply.report(context, post)


async def redraw(reply: Reply, at: Address, notice: list[str]) -> None:
    """The panel as it now stands, under what has just happened."""
    try:
        (panel,) = await reply.at_table(lambda context: show_panel(context, at))
    except Refused:
        (panel,) = await reply.at_table(lambda context: context.panel(HOME))
    first, *rest = plain(notice) or [Message()]
    panel.content = first.content
    await reply.show([panel, *rest])


def _pressed(context: Context, at: Address) -> tuple[Offer, bool]:
    """The presser's own offer, if the button still stands for one, and whether it edits saved values."""
    kind, _, which = at.place.partition("/")
    if kind == RULING:
        return _gms_offer(context, int(which), at), False
    if kind == PLAYER:
        return _players_offer(context, int(which), at), False
    offer, edits = context.panels().find(at.place).offers_by_key().get(at.key, (None, False))
    if not offer or addresses.stamp(offer) != at.stamp:
        raise Refused(STALE)
    return offer, edits


def _gms_offer(context: Context, roll: int, at: Address) -> Offer:
    if not context.viewer().gm:
        raise Refused("That button is the GM's; press My options to see your own.")
    view = open_rolls(context.now.viewer(SPECTATOR)).get(roll)
    if digest(view) != at.key or not (offer := usual_ruling(context.viewer(), roll)):
        raise Refused(STALE)
    return offer


def _players_offer(context: Context, who: int, at: Address) -> Offer:
    def offered(viewer: Viewer) -> Offer | None:
        offers = (offer for view in open_rolls(viewer).values() for offer in view.offers)
        return next((offer for offer in offers if addresses.key(offer) == at.key), None)

    drawn = offered(player_viewer(context.now, who))
    if not drawn or addresses.stamp(drawn) != at.stamp:
        raise Refused(STALE)
    character = context.now.state.characters[who]
    if not context.viewer().controls(character):
        raise Refused(f"That button is for {character.name}'s player; press My options to see your own.")
    if not (offer := offered(context.viewer())):
        raise Refused(f"That choice is for {character.name}'s player; press My options to see your own.")
    return offer
