"""Whispers reach those whom they are for, once, and nothing secret shows to anyone else."""

import re

import discord
import pytest

from holodice.bot import bindings
from holodice.bot.posting.poster import MOST_BELOW_STATUS
from holodice.bot.posting.relay import RETRY
from tests.bot.guild import choices, everything, replies, text
from tests.bot.test_evening import BLUE, shows
from tests.store.painting import painted

CANNOT_MESSAGE = 50007


def direct(user):
    return user.user.dm_channel.history()


def heard(user):
    return [message.embeds[0].description for message in direct(user)]


def shut(guild, user, status=403, times=None):
    path = f"/channels/{user.user.dm_channel.id}/messages"
    guild.env.inject_error("POST", path, status=status, code=CANNOT_MESSAGE, times=times)


@pytest.fixture
async def party(guild):
    await guild.start("stell", "add Kira", "add Jace", ann="Kira", bob="Jace")
    return guild


async def test_a_whisper_reaches_its_recipients_and_the_gms_from_any_interface(party):
    gm, ann, bob = party.gm, party.ann, party.bob
    assert "I palm it" in await party.slash(ann, "whisper", name="gm", text="I palm it")
    await party.slash(gm, "whisper", name="Jace", text="A glint")
    await party.elsewhere("whisper Kira Trust me", seat="Jace")
    await party.restart("whisper Kira While off", "whisper Jace Mistaken", "undo")
    await party.restart()
    await party.slash(gm, "handout", title="Note", to="Kira", picture=("n.png", painted("blue")))
    assert heard(gm) == ["💬 Kira whispers to the GM: I palm it", "💬 Jace whispers to Kira: Trust me"]
    assert [each.rpartition(": ")[2] for each in heard(ann)[:2]] == ["Trust me", "While off"]
    assert len(heard(ann)) == 3 and await shows(direct(ann)[-1], BLUE)
    assert "A glint" in heard(bob)[0] and not re.search("palm|off|Mistaken|Note", str(heard(bob)))
    assert not re.search("whisper|Note", party.transcript())
    panel = await party.panel(ann, "menu")
    await party.pick(ann, panel, "Whispers")
    assert "I palm it" in text(panel) and "While off" in text(panel) and "glint" not in text(panel)


async def test_someone_with_closed_direct_messages_gets_it_at_their_next_press(party):
    shut(party, party.ann)
    await party.elsewhere("whisper Kira Look up also=Jace")
    await party.restart()
    assert "Look up" in heard(party.bob)[0] and heard(party.ann) == []
    first = replies(await party.press(party.ann, party.status(), "My options"))
    assert "Look up" in text(first[-1]) and first[-1].ephemeral
    assert "Look up" not in await party.slash(party.ann, "status")


async def test_a_whisper_whose_sending_went_unconfirmed_arrives_once(party, monkeypatch):
    send = discord.DMChannel.send

    async def and_lose_the_answer(self, **message):
        await send(self, **message | {"nonce": None})  # Discord remembers one for only a few minutes.
        raise ConnectionResetError

    await party.elsewhere("whisper Kira Again")
    with monkeypatch.context() as patch:
        patch.setattr(discord.DMChannel, "send", and_lose_the_answer)
        await party.elsewhere("whisper Kira Again", "narrate Meanwhile.")
    assert party.message("Meanwhile.")
    await party.restart("whisper Kira Last")
    assert [each.rpartition(": ")[2] for each in heard(party.ann)] == ["Again", "Again", "Last"]
    # A redo is told in small print, which an embed writes another way.
    with monkeypatch.context() as patch:
        patch.setattr(discord.DMChannel, "send", and_lose_the_answer)
        await party.elsewhere("undo", "redo")
    await party.restart()
    assert len([each for each in heard(party.ann) if "Redone" in each]) == 1


async def test_a_whisper_is_tried_again_and_does_not_wait_for_the_channel(party):
    party.env.inject_error("*", f"/channels/{party.channel.id}/*", status=403, code=50013, times=None)
    shut(party, party.ann, status=503)
    await party.elsewhere("narrate Held up.", "whisper Kira Soon also=Jace")
    assert len(heard(party.bob)) == 1 and heard(party.ann) == []
    party.env.backend.faults.pop()
    await party.env.advance_time(RETRY * 8)
    assert len(heard(party.ann)) == len(heard(party.bob)) == 1


async def keep_secrets(guild):
    gm, picture = guild.gm, ("a.png", painted("blue"))
    await guild.slash(gm, "condition", name="Vorn", label="Poisoned", mod="-2", rounds=1, secret=True)
    await guild.slash(gm, "counter", label="Doom", value="1", step=-1, secret=True)
    await guild.slash(gm, "plan", title="Ambush", text="They wait.", picture=picture)
    await guild.slash(gm, "handout", title="Orders", text="Betray them.", to="Kira", picture=picture)
    await guild.slash(gm, "whisper", name="Kira", text="Now.")
    await guild.slash(guild.ann, "whisper", name="gm", text="Not yet.")
    await guild.elsewhere("whisper Kira Oops", "undo")
    assert len(heard(guild.ann)) >= 2 and heard(gm)


async def outsiders_view(guild):
    """All that Bob can see or ask for, without the ids that differ from one channel to another."""
    bob, seen = guild.bob, []
    for message in guild.public():
        seen += [everything(message), *[await file.read() for file in message.attachments]]
    for command, options in (("menu", {}), ("status", {}), ("sheet", {})):
        seen.append(everything(await guild.panel(bob, command, **options)))
    panel = await guild.panel(bob, "menu")
    await guild.pick(bob, panel, "Scene, counters")
    seen += [everything(panel), *[await file.read() for file in panel.attachments], list(choices(panel))]
    seen.append(await (await guild.panel(bob, "recap", scope="all")).attachments[0].read())
    seen.append(await guild.slash(bob, "odds", of="attack Jace Vorn"))
    for typed in ("", "scene ", "clear Vorn ", "counter ", "handout ", "whisper ", "discard "):
        seen.append(await guild.suggest(bob, "do", "command", typed))
    here = f"/channels/{guild.channel.id}/"
    seen.append([each.method for each in guild.env.http_requests if each.path.startswith(here)])
    tag = bindings.of_table(guild.store, guild.table).table_tag
    return [re.sub(rf"{tag}|channels/[\d/]+", "", str(each)) for each in seen]


@pytest.mark.parametrize(("system", "foe"), [("stell", "kind=boss hp=9"), ("d6", "kind=npc")])
async def test_twin_tables_that_differ_only_in_secrets_look_alike_to_an_outsider(guild, system, foe):
    views = []
    for has_secrets in (True, False):
        guild.channel = guild.server.create_text_channel("twin")
        await guild.start(system, "add Kira", "add Jace", f"add Vorn {foe}", "start", ann="Kira", bob="Jace")
        await guild.slash(guild.gm, "plan", title="Docks", picture=("a.png", painted()))
        await guild.elsewhere("scene Docks", "counter Alarm 2")
        for _ in range(MOST_BELOW_STATUS):
            await guild.bob.send(guild.channel, "chatter")
        if has_secrets:
            await keep_secrets(guild)
        views.append(await outsiders_view(guild))
        await guild.restart("round")
        views[-1] += [text(message) for message in guild.public()]
    assert views[0] == views[1] and heard(guild.bob) == []
