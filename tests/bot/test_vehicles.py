"""A crew flies and is chased, with the buttons that Discord shows them."""

from fractions import Fraction

import pytest

import holodice
from holodice.bot.drawing import chances, markup, messages
from holodice.bot.drawing.panels import Panels
from holodice.engine.language.words import percent
from holodice.engine.state.seats import SPECTATOR
from tests.bot.guild import choices, controls, inputs, labels, text, told
from tests.bot.test_limits import check_sizes
from tests.bot.test_panels import crawl

CAST = (
    "add Rook",
    'set Rook cp=0 "Space transports=5D" Astrogation=5D "Space transports repair=5D"',
    "add Sable",
    'set Sable cp=0 "Starship gunnery=6D" "Starship shields=4D"',
    'add Lark like="Tramp freighter" side=ally crew=none',
    'add Fighter like="Patrol fighter" count=2',
)


@pytest.fixture
async def hangar(guild):
    await guild.start("d6", *CAST, ann="Rook", bob="Sable")
    guild.table.dice = lambda sides: 3
    return guild


def board(guild):
    return guild.status().embeds[0].description.splitlines()


def line(guild, name):
    (found,) = [each for each in board(guild) if f"**{name}**" in each or f"~~{name}~~" in each]
    return found


async def press_own(guild, user, label, **answers):
    panel = await guild.panel(user, "menu")
    assert any(label in each for each in labels(panel)), "it belongs on the first screen"
    await guild.press(user, panel, label, **answers)
    assert "⚠️" not in (panel.content or "")
    return panel


async def test_a_dogfight_from_boarding_to_a_jump(hangar):
    gm, ann, bob = hangar.gm, hangar.ann, hangar.bob
    assert line(hangar, "Lark") == "🚀 **Lark** ▰▰▰▰ sound · ally"
    await press_own(hangar, ann, "Board Lark")
    await hangar.more(bob, "board", "Lark as=operator")
    at = board(hangar).index(line(hangar, "Lark"))
    crew = [each.split(" · ")[0] for each in board(hangar)[at + 1 : at + 3]]
    assert crew == ["├ **Rook** pilot", "└ **Sable** operator"]

    await hangar.slash(gm, "start")
    panel = await press_own(hangar, bob, "Raise shields")
    assert "shields up" in line(hangar, "Lark") and "shields up 1D+2" in text(panel)
    await hangar.slash(gm, "round")
    panel = await press_own(hangar, bob, "Gunner")
    assert "**Sable** gunner" in text(panel) and "Jump to hyperspace…" not in labels(panel)
    await hangar.press(bob, panel, "Attack", Target=["Fighter 1"], Weapon=["Top turret"])
    await hangar.slash(gm, "accept", name="all")
    assert "heavily damaged · Laser cannons out" in line(hangar, "Fighter 1")

    await hangar.slash(gm, "attack", name="Fighter 2", target="Lark", rolled=24)
    shot = hangar.message("Waiting for Rook to defend")
    assert hangar.pings()[-1] == ann.id
    assert "Rook's player" in told(await hangar.press(bob, shot, "Take the hit"))
    left = hangar.script(6, 6, 6, 4, *[3] * 6, 2)
    await hangar.press(ann, shot, "Take the hit")
    assert not left and "lightly damaged" in line(hangar, "Lark") and "Top turret out" in line(hangar, "Lark")
    hangar.table.dice = lambda sides: 3
    await press_own(hangar, gm, "1D damage to those aboard Lark")
    await hangar.slash(gm, "accept", name="all")

    await hangar.slash(gm, "round")
    await press_own(hangar, ann, "Repair Lark")
    assert "sound" in line(hangar, "Lark") and "Top turret" not in line(hangar, "Lark")
    await hangar.slash(gm, "round")
    await press_own(hangar, ann, "Jump to hyperspace")
    assert "jumped away" in line(hangar, "Lark")
    await hangar.pick(ann, panel := await hangar.panel(ann, "menu"), "Lark")
    assert "**Hull** 4D+1" in text(panel)


async def form_of(guild, user, label):
    panel = await guild.panel(user, "menu")
    (button,) = [each for each in controls(panel) if each.get("label") == label]
    return await user.click(panel, custom_id=button["custom_id"])


async def test_a_form_has_the_odds_that_its_seat_may_know(hangar, monkeypatch):
    monkeypatch.setattr(chances, "LONGEST_WORK", 60)
    await hangar.elsewhere(
        "board Rook Lark", "board Sable Lark as=gunner", 'set "Fighter 2" range=long', "start"
    )
    form = await form_of(hangar, hangar.bob, "Attack…")
    near, far = (option["description"] for option in inputs(form)["Target"]["options"])
    odds = hangar.table.odds('attack Sable "Fighter 2"', "Sable")
    assert near != far == f"sound · {percent(odds['miss'])} miss, {percent(odds['hit'])} hit"
    assert "with Top turret" in form.modal["components"][0]["description"]
    assert all("% hit" in option["description"] for option in inputs(form)["Weapon"]["options"])
    form = await form_of(hangar, hangar.ann, "Raise shields…")
    assert any("% success" in each.get("description", "") for each in form.modal["components"])

    monkeypatch.setattr(chances, "LONGEST_WORK", 0)
    form = await form_of(hangar, hangar.bob, "Attack…")
    assert [option["description"] for option in inputs(form)["Target"]["options"]] == ["sound"] * 2


def test_odds_that_are_too_long_for_a_hint_lose_their_least_likely():
    odds = {letter * 30: Fraction(tenths, 10) for letter, tenths in zip("abcd", (3, 1, 4, 2), strict=True)}
    assert chances.in_brief("sound", odds) == f"sound · 30% {'a' * 30}, 40% {'c' * 30}, …"


def test_the_damage_to_each_crew_is_beside_the_button_that_spares_them():
    table = holodice.Table("d6")
    table.dice = lambda sides: 3
    kite = 'add Kite like="Tramp freighter" side=ally crew=none'
    hits = ("damage Lark 6D", "accept all", "damage Kite 6D", "accept all")
    for command in (*CAST, kite, "board Rook Lark", "board Sable Kite", "set Rook cp=9", "start", *hits):
        table.do(command)
    table.do("check Rook Dodge difficulty=9")
    first = Panels(table, table.viewer(None), messages.digest(1), []).message("home").rows[0]
    assert [button.label.removeprefix("1D ") for button in first[:4]] == [
        *("damage to those aboard Lark", "Spare them (Lark)"),
        *("damage to those aboard Kite", "Spare them (Kite)"),
    ]


async def test_each_shot_at_one_pilot_has_its_own_numbered_buttons(hangar):
    await hangar.elsewhere("board Rook Lark", "set Lark hull=9D", "start")
    await press_own(hangar, hangar.gm, "All 2 attack", Target=["Lark"])
    shots = hangar.message("(2) **Fighter 2 attacks Lark")
    assert len(set(labels(shots))) == len(labels(shots))
    await hangar.press(hangar.ann, shots, "(2) Rook: Take the hit")
    assert [roll.title for roll in hangar.table.scene().rolls] == [
        "Fighter 1 attacks Lark with the Laser cannons"
    ]


async def test_a_chase_moves_along_its_track(hangar):
    gm, ann = hangar.gm, hangar.ann
    await hangar.elsewhere("board Rook Lark", "set Lark range=medium", "start")
    assert "💡 Sable is on foot. Board Lark" in text(await hangar.panel(hangar.bob, "menu"))
    await hangar.slash(gm, "chase", name="Fighter 1", quarry="Lark", rolled=7)
    assert board(hangar)[:2] == ["🏁 Fighter 1 chases Lark: **long**", "caught ○─○─○─○─●─○ escaped"]
    assert "Roll the chase" not in labels(await hangar.panel(ann, "menu"))
    await hangar.slash(gm, "round")
    assert "Roll the chase" not in labels(await hangar.panel(hangar.bob, "menu"))
    await hangar.elsewhere("declare Rook actions=1")
    hangar.script(*[1] * 6, *[6] * 6)
    panel = await press_own(hangar, ann, "Roll the chase")
    assert "**escaped**\ncaught ○─○─○─○─○─● escaped" in text(panel)
    await press_own(hangar, gm, "Clear")
    assert "chases" not in text(hangar.status())


async def test_the_largest_crew_fits_and_keeps_its_stations_in_reach(hangar):
    hands = [f"Hand {number} {'x' * 30}" for number in range(30)]
    seating = [each for name in hands for each in (f'add "{name}"', f'board "{name}" Lark as=gunner')]
    await hangar.elsewhere("board Rook Lark", *seating, "counter Fuel 3", "start", 'chase "Fighter 1" Lark')
    panel, listed = await hangar.panel(hangar.ann, "menu"), set()
    while True:
        check_sizes(panel)
        assert {"Pilot", "Gunner", "Operator", "Passenger"} <= {*labels(panel)}
        listed.update(choices(panel))
        if "Next" not in labels(panel):
            break
        await hangar.ann.click(panel, label="Next")
    assert listed >= {"Lark", *hands, "Scene, counters and handouts"}


def test_every_station_and_chase_has_its_buttons():
    table = holodice.Table("d6")
    table.dice = lambda sides: 3
    play = ("board Rook Lark", "start", 'chase "Fighter 1" Lark', "damage Lark 6D", "accept all", "round")
    for command in (*CAST, *play, "remove Sable", 'remove "Fighter 2"'):
        table.do(command)
    for seat in (None, "Rook"):
        view = table.scene(seat)
        offers = [*view.chases[0].offers, *view.offers, *table.sheet("Lark", seat).actions]
        offers += [offer for actions in view.actions.values() for offer in actions]
        reached = crawl(Panels(table, table.viewer(seat), messages.digest(1), table.history(seat)))
        assert {offer.command for offer in offers} <= reached


def test_the_board_keeps_a_hidden_vehicle_and_a_hidden_crew_secret():
    table = holodice.Table("d6")
    for command in (
        "add Shuttle like=Landspeeder crew=none",
        "add Spy kind=npc hidden=yes",
        "board Spy Shuttle",
        "add Tank like=Landspeeder crew=none hidden=yes",
        "add *Guard* kind=npc",
        "board *Guard* Tank",
    ):
        table.do(command)
    assert sorted(markup.board(table.scene(SPECTATOR))) == [
        r"**\*Guard\*** ▰▰▰▰ healthy",
        "🚀 **Shuttle** ▰▰▰▰ sound",
    ]
    assert "└ **Spy** pilot" in "\n".join(markup.board(table.scene()))


async def test_the_gms_slash_commands_board_several_and_find_the_hunter(hangar):
    await hangar.slash(hangar.gm, "board", name="Rook, Sable", vehicle="Lark")
    await hangar.slash(hangar.gm, "chase", quarry="Fighter 1")
    assert [hangar.table.view()["characters"][name]["aboard"] for name in ("Rook", "Sable")] == ["Lark"] * 2
    assert "Lark chases Fighter 1" in str(hangar.table.log()[-1])
