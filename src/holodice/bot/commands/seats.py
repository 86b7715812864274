"""Who plays whom: /claim and /link for players, and the GM's part of /table."""

from typing import Any, Literal

import discord
from discord import app_commands

from holodice.bot.commands.autocomplete import completer
from holodice.bot.commands.tables import group, pass_from_link
from holodice.bot.drawing import markup
from holodice.bot.drawing.addresses import HOME, SHEET, Address, place
from holodice.bot.drawing.messages import Message, plain
from holodice.bot.interactions.context import Context, context_of
from holodice.bot.interactions.reply import private_answer
from holodice.bot.users import external_id, seat_as, user_of
from holodice.engine.language.completion import matching
from holodice.engine.language.words import listed
from holodice.refusal import Refused


def _claim_free(context: Context, character: int) -> list[Message]:
    if context.seat.role != "player":
        raise Refused("Only a player's seat can claim a character; the GM hands them out with /table seat.")
    if own := context.viewer().own():
        raise Refused(f"You already play {own[0].name}; ask the GM for a second character.")
    context.table.seats.claim(character, context.take_seat().key)
    return context_of(context.interaction).panel(place(SHEET, character))


def _claim_by_link(context: Context, link: str) -> list[Message]:
    """Whoever holds a seat's link may move its characters to their Discord seat."""
    found = pass_from_link(context.store, link)
    if not (found and found.table == context.table.name and found.seat and found.seat.role == "player"):
        raise Refused("That is not a player's link to this table; ask the GM to use /table seat.")
    seat = context.take_seat()
    for character in found.seat.characters & context.now.state.characters.keys():
        context.table.seats.assign(character, seat.key)
    (panel,) = context_of(context.interaction).panel(HOME)
    panel.content = "\n".join(["Use this link in place of the old one.", *context.personal_link()])
    return [panel]


def claim_button(context: Context, at: Address) -> list[Message]:
    return _claim_free(context, int(at.place))


@app_commands.command(description="Play a character who is at the table already.")
@app_commands.describe(name="One who has no player.", link="Your link, if you already play them on the page.")
@app_commands.autocomplete(name=completer(lambda context, typed: matching(typed, context.claimable())))
@private_answer
def claim(context: Context, name: str | None = None, link: str | None = None) -> list[Message]:
    if link:
        return _claim_by_link(context, link)
    return _claim_free(context, context.now.state.player(name).id) if name else context.panel(HOME)


@app_commands.command(description="Your private link to this table's live page.")
@private_answer
def link(context: Context) -> list[Message]:
    context.need_seat()
    return plain(context.personal_link())


def _need_someone_else(context: Context, user: discord.Member | discord.User) -> None:
    if user.id == context.interaction.user.id:
        raise Refused("You cannot give up your own seat; make someone else a GM, and ask them.")


@group.command(description="GM: Give someone a character, make them a GM, or let them only watch.")
@app_commands.describe(user="Who.", character="It moves from any other seat.", role="A player, if left out.")
@app_commands.autocomplete(
    character=completer(lambda context, typed: matching(typed, context.now.state.players()))
)
@private_answer
def seat(
    context: Context,
    user: discord.User,
    character: str | None = None,
    role: Literal["player", "gm", "spectator"] | None = None,
) -> list[Message]:
    context.need_gm("change seats")
    who = context.now.state.player(character).id if character else None
    if role and role != "gm":
        _need_someone_else(context, user)
    held = context.table.seats.by_external(external_id(user))
    given = seat_as(context.table, user, role or (held.role if held else "player"))
    if given.role == "spectator":
        for each in given.characters:
            context.table.seats.assign(each, None)
    elif who:
        context.table.seats.assign(who, given.key)
    return _seat_list(context)


@group.command(
    description="GM: Take away someone's seat. Their links stop working, and their characters stay."
)
@app_commands.describe(user="Who.")
@private_answer
def unseat(context: Context, user: discord.User) -> list[Message]:
    context.need_gm("change seats")
    _need_someone_else(context, user)
    if not (held := context.table.seats.by_external(external_id(user))):
        raise Refused(f"{user.display_name} has no seat here; /table seats lists those who do.")
    context.table.seats.revoke(held.key)
    return _seat_list(context)


@group.command(description="Who sits at this table, and whom they play.")
@private_answer
def seats(context: Context) -> list[Message]:
    return [*_seat_list(context), *context.seat_requests()]


def _seat_list(context: Context) -> list[Message]:
    lines = []
    for each in context.table.seats.all():
        user = user_of(context.table, each)
        who = f"<@{user}>" if user else f"{markup.escape(each.name)} (on the page)"
        played = [name for name, c in context.now.state.players().items() if c.id in each.characters]
        role = "GM" if each.role == "gm" else each.role
        lines.append(f"- {who}: {markup.escape(listed(played)) or role}")
    return plain(lines or ["Nobody has a seat yet."])


COMMANDS: list[app_commands.Command[Any, ..., None]] = [claim, link]
