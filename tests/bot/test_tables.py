"""Making and binding tables, and taking seats."""

import re

import discord

from holodice.bot.commands import tables
from tests.bot.guild import labels, replies, text, told


def link_in(answer):
    return re.search(r"<(http\S+)>", answer)[1]


def link_to(store, table, seat):
    return store.url(table.seats.link(seat.key))


async def test_making_a_table_takes_a_permission_and_is_limited(guild, monkeypatch):
    monkeypatch.setattr(tables, "TABLES_PER_SERVER", 1)
    assert "Manage Channels" in await guild.slash(guild.ann, "table new", name="Vault", system="d6")
    assert "no rule system" in await guild.slash(guild.gm, "table new", name="Vault", system="chess")
    assert guild.store.tables() == []
    await guild.start("d6")
    assert "has a table already" in await guild.slash(guild.gm, "table new", name="Other", system="d6")
    first, guild.channel = guild.table.name, guild.server.create_text_channel("hangar")
    assert "has made 1 tables" in await guild.slash(guild.gm, "table new", name="Other", system="d6")
    guild.store.delete(first)
    assert "You are the GM" in await guild.slash(guild.gm, "table new", name="Other", system="d6")


async def test_a_channel_that_the_bot_cannot_post_in_is_refused(guild):
    closed = {guild.server.default_role: discord.PermissionOverwrite(embed_links=False)}
    guild.env.backend.get_guild(guild.server.id).members[guild.env.bot.user.id].role_ids.clear()
    guild.channel = guild.server.create_text_channel("quiet", overwrites=closed)
    assert "Embed Links" in await guild.slash(guild.gm, "table new", name="Vault", system="d6")


async def test_a_name_tells_nothing_of_another_table(guild):
    theirs = guild.store.create("Vault", "d6")
    await guild.start("stell")
    assert guild.table.id != theirs.id and theirs.seats.all() == []


async def test_binding_takes_the_gms_link(guild):
    store = guild.store
    table = store.create("Vault", "stell")
    table.do("add Kira")
    others = [table.seats.for_character("Kira"), table.seats.spectator()]
    wrong = ["Vault", store.url(table.seats.invite()), store.url(store.host_token())]
    for link in wrong + [link_to(store, table, seat) for seat in others]:
        assert "not a GM's link" in await guild.slash(guild.gm, "table bind", link=link)
    link = link_to(store, table, table.seats.gm())
    assert "Manage Channels" in await guild.slash(guild.ann, "table bind", link=link)
    assert "now plays here" in await guild.slash(guild.gm, "table bind", link=link)
    assert "Kira" in text(guild.status()) and link.partition("#")[2] not in guild.transcript()


async def test_a_table_moves_to_a_thread_and_leaves_its_channel(guild):
    await guild.start("stell", "add Kira", ann="Kira")
    link, first = link_in(await guild.slash(guild.gm, "link")), guild.channel
    await guild.env.bot.get_channel(first.id).create_thread(
        name="Fight", type=discord.ChannelType.public_thread
    )
    await guild.settle()
    (guild.channel,) = first.threads
    assert (await guild.slash(guild.gm, "table bind", link=link)).startswith("Vault now plays here")
    await guild.slash(guild.ann, "say", text="Over here.")
    assert guild.message("Kira: Over here.")
    guild.channel = first
    assert "Over here" not in guild.transcript()
    assert "no table in this channel" in await guild.slash(guild.ann, "menu")


async def test_a_private_thread_must_let_the_bot_in_first(guild):
    backend, bot = guild.env.backend, guild.env.bot
    parent = guild.channel
    await bot.get_channel(parent.id).create_thread(name="Plot", type=discord.ChannelType.private_thread)
    await guild.settle()
    (guild.channel,) = parent.threads
    backend.add_thread_member(guild.channel.id, guild.gm.id)
    # The simulator lets a bot read any thread, and Discord answers Missing Access.
    guild.env.inject_error("GET", f"/channels/{guild.channel.id}/messages", status=403, code=50001)
    assert "mention it" in await guild.slash(guild.gm, "table new", name="Vault", system="d6")
    assert guild.store.tables() == []
    assert "You are the GM" in await guild.slash(guild.gm, "table new", name="Vault", system="d6")


async def test_old_buttons_do_not_reach_the_channels_next_table(guild):
    await guild.start("stell")
    status = guild.status()
    assert "Only the GM" in await guild.slash(guild.ann, "table unbind")
    assert guild.store.admit(link_in(await guild.slash(guild.gm, "table unbind")).partition("#")[2])
    await guild.slash(guild.gm, "table new", name="Second", system="d6")
    assert "no longer plays here" in told(await guild.press(guild.gm, status, "My options"))


async def test_a_later_table_of_the_same_name_is_not_bound(guild):
    await guild.start("stell")
    name = guild.table.name
    guild.store.delete(name)
    guild.store.purge(name)
    guild.store.create(name, "stell").do("narrate Private.")
    await guild.settle()
    assert "Private" not in guild.transcript()
    assert "no table in this channel" in await guild.slash(guild.gm, "status")


async def test_a_newcomer_joins_or_claims_with_buttons(guild):
    await guild.start("stell", "add Jace")
    assert "no seat" in await guild.slash(guild.ann, "do", command="check Jace")
    (panel,) = replies(await guild.press(guild.ann, guild.status(), "My options"))
    await guild.press(guild.ann, panel, "Make a character", Name="Kira")
    await guild.pick(guild.bob, await guild.panel(guild.bob, "menu"), "Jace")
    roster = await guild.slash(guild.ann, "table seats")
    assert f"<@{guild.ann.id}>: Kira" in roster and f"<@{guild.bob.id}>: Jace" in roster
    assert "already plays" in await guild.slash(guild.member("Cy"), "claim", name="Jace")
    assert "You already play Kira" in await guild.slash(guild.ann, "claim", name="Jace")
    assert "not your character" in await guild.slash(guild.ann, "check", name="Jace")
    assert "Only the GM" in await guild.more(guild.ann, "undo")


async def test_nobody_takes_a_seat_under_a_name_that_reads_as_the_gms(guild):
    await guild.start("stell")
    await guild.slash(guild.member("G\u041c"), "join", name="Kira")
    assert guild.table.log()[-1].by.startswith("@")


async def test_a_player_from_the_page_brings_their_character(guild):
    await guild.start("stell", "add Kira")
    link = link_to(guild.store, guild.table, guild.table.seats.for_character("Kira"))
    assert "not a player's link" in await guild.slash(guild.bob, "claim", link="nonsense")
    await guild.slash(guild.ann, "claim", link=link)
    await guild.slash(guild.ann, "say", text="Hello.")
    assert guild.message("Kira: Hello.")


async def test_the_gm_hands_out_and_takes_away_seats(guild):
    await guild.start("stell", "add Kira", ann="Kira")
    token = link_in(await guild.slash(guild.ann, "link")).partition("#")[2]
    assert guild.store.admit(token).seat.name == "Ann"
    assert "Only the GM" in await guild.slash(guild.ann, "table seat", user=guild.ann, role="gm")
    assert "your own seat" in await guild.slash(guild.gm, "table unseat", user=guild.gm)
    await guild.slash(guild.gm, "table seat", user=guild.bob, character="Kira")
    assert "not your character" in await guild.slash(guild.ann, "check", name="Kira")
    await guild.slash(guild.gm, "table seat", user=guild.bob, role="spectator")
    assert "only watches" in await guild.slash(guild.bob, "join", name="Again")
    assert labels(await guild.panel(guild.bob, "menu")) == ["Refresh"]
    await guild.slash(guild.gm, "table unseat", user=guild.ann)
    assert guild.store.admit(token) is None
