"""Giving a command from Discord, by slash command, button or form."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from holodice import dice
from holodice.bot import addresses, channel, forms, markup, verbs
from holodice.bot.addresses import DO, HOME, PLAYER, RULING, SEE, Address
from holodice.bot.letters import (
    MOST_CHOICES,
    MOST_ROWS,
    Button,
    Item,
    Letter,
    Menu,
    chunks,
    digest,
    embedded,
    plain,
)
from holodice.bot.reply import Reply
from holodice.bot.threads import open_rolls
from holodice.bot.visits import Visit, find_visit, visit_of
from holodice.engine.commands import Command
from holodice.engine.seats import SPECTATOR
from holodice.engine.story import Die, Line, Mod, Post, Working
from holodice.engine.views import Offer
from holodice.refusal import Refused

STALE = "The table has moved on since that button was drawn; look again, then choose."


class Pressed(Struct):
    visit: Visit
    offer: Offer
    edits: bool = False


async def give(reply: Reply, order: Callable[[Visit], str | Command], at: Address | None = None) -> None:
    """Carry out a command that came without a panel to redraw."""

    def job() -> tuple[Visit, Post]:
        visit = visit_of(reply.interaction, at)
        return visit, visit.do(order(visit))

    await report(reply, *await reply.work(job))


async def report(reply: Reply, visit: Visit, post: Post) -> None:
    """The channel gets the story. Whoever acted is told only what the channel is not."""
    posted = await reply.interaction.client.relay.sync(visit.table.name)
    lines = await asyncio.to_thread(visit.unseen, post) if posted else post.lines
    told = markup.told(lines)
    if not posted:
        told.append(
            "-# That counts, but the bot cannot post here just now. It will catch up once it can view "
            "the channel, send messages, embed links and read the history."
        )
    elif not post.lines:
        told.append("There was nothing to do.")
    await reply.send(plain(told))
    await reply.finish()


async def slash(reply: Reply, verb: str, given: Mapping[str, object]) -> None:
    await give(reply, lambda visit: verbs.command_line(visit.eye(), verb, given))


async def roll(reply: Reply, given: Mapping[str, object]) -> None:
    """Anyone can roll anywhere. At a table, a roll from a seat goes into the log."""
    visit = await reply.peek(lambda: find_visit(reply.interaction))
    if visit and visit.seated:
        await slash(reply, "roll", given)
        return
    rolled = dice.roll(str(given["dice"]))
    mods = [Mod("", f"{rolled.modifier:+}")] if rolled.modifier else []
    working = Working("", rolled.expression, "", [Die(*d) for d in rolled.dice], None, mods, rolled.total)
    label = f" for {rolled.label}" if rolled.label else ""
    line = Line(f"{reply.interaction.user.display_name} rolls {rolled.total}{label}.", rolls=[working])
    await reply.send(embedded(markup.told([line])), public=not given.get("secret"))


async def see(reply: Reply, at: Address) -> None:
    letter = await reply.work(
        lambda: visit_of(reply.interaction, at).panels().letter(at.place, int(at.leaf or 0))
    )
    await reply.show([letter])


async def ask(reply: Reply, at: Address) -> None:
    offer = (await reply.peek(lambda: _pressed(visit_of(reply.interaction, at), at))).offer
    if not at.picked and (field := forms.long_list(offer)):
        items = [
            Item(c.label or c.value, str(at._replace(picked=digest(field.name, c.value))), forms.hint(c))
            for c in field.choices
        ]
        menus = [Menu(f"{some[0].label} … {some[-1].label}", some) for some in chunks(items, MOST_CHOICES)]
        back = [Button("Back", str(at._replace(action=SEE)))]
        rows: list[list[Button] | Menu] = [*menus, back]
        await reply.show([Letter(markup.escape(f"{offer.label}. {field.label}:"), rows=rows[:MOST_ROWS])])
    elif reply.response.is_done():  # A modal can only be the first answer.
        raise Refused("The table was too slow to open that form; press the button again.")
    else:
        await reply.response.send_modal(forms.modal(offer, str(at._replace(action=DO)), at.picked))


async def do(reply: Reply, at: Address, values: Mapping[str, Any] = {}) -> None:
    def job() -> tuple[Visit, Post]:
        pressed = _pressed(visit_of(reply.interaction, at), at)
        line = forms.command_line(pressed.offer, values, pressed.edits)
        post = pressed.visit.do(line, pressed.offer.stamp) if line else Post(0, "", 0, [])
        return pressed.visit, post

    try:
        visit, post = await reply.work(job)
    except Refused as refusal:
        news = markup.prose(str(refusal), "⚠️ " if reply.on_panel else "")
        # Discord has thrown the form away, and with it what may have taken a while to write.
        for typed in values.values():
            if isinstance(typed, str) and " " in typed.strip():
                news += ["-# You wrote:", *markup.prose(typed)]
        await (_redraw(reply, at, news) if reply.on_panel else reply.send(plain(news)))
        return
    if reply.on_panel:
        await _redraw(reply, at, markup.told(post.lines))
        await reply.interaction.client.relay.sync(visit.table.name)
    else:
        await report(reply, visit, post)


async def _redraw(reply: Reply, at: Address, news: list[str]) -> None:
    """The panel as it now stands, under what has just happened."""

    def job() -> Letter:
        panels = visit_of(reply.interaction, at).panels()
        try:
            return panels.letter(at.place, int(at.leaf or 0))
        except Refused:
            return panels.letter(HOME)

    panel = await reply.work(job)
    first, *rest = plain(news) or [Letter()]
    panel.content = first.content
    await reply.show([panel, *rest])


def _pressed(visit: Visit, at: Address) -> Pressed:
    """The presser's own offer, if the button still stands for one."""
    kind, _, which = at.place.partition("/")
    if kind == RULING:
        return Pressed(visit, _ruling(visit, int(which), at))
    if kind == PLAYER:
        return Pressed(visit, _answer(visit, int(which), at))
    offer, edits = visit.panels().find(at.place).keyed().get(at.key, (None, False))
    if not offer or addresses.stamp(offer) != at.stamp:
        raise Refused(STALE)
    return Pressed(visit, offer, edits)


def _ruling(visit: Visit, roll: int, at: Address) -> Offer:
    if not visit.eye().gm:
        raise Refused("That button is the GM's; press My options to see your own.")
    view = open_rolls(visit.table.eye(SPECTATOR, visit.now)).get(roll)
    if digest(view) != at.key or not (offer := channel.ruling(visit.eye(), roll)):
        raise Refused(STALE)
    return offer


def _answer(visit: Visit, who: int, at: Address) -> Offer:
    def offered(eye: Any) -> Offer | None:
        offers = (offer for view in open_rolls(eye).values() for offer in view.offers)
        return next((offer for offer in offers if addresses.key(offer) == at.key), None)

    drawn = offered(channel.player_eye(visit.now, who))
    if not drawn or addresses.stamp(drawn) != at.stamp:
        raise Refused(STALE)
    character = visit.now.state.characters[who]
    if not visit.eye().controls(character):
        raise Refused(f"That button is for {character.name}'s player; press My options to see your own.")
    if not (offer := offered(visit.eye())):
        raise Refused(f"That choice is for {character.name}'s player; press My options to see your own.")
    return offer
