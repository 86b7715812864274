"""An adventure and a season in the browser: scenes, pictures, secrets, conditions, attendance and copies."""

import re
import zlib

import pytest
from playwright.sync_api import expect

from holodice import pictures
from tests.store.painting import opened, painted
from tests.web.acting import button, card, caught_up, character, form_of, offer, row, tab, until
from tests.web.measuring import SMALL_PHONE, TV, in_sight
from tests.web.serving import PHONE, photograph
from tests.web.test_fights import GUILD, MORE
from tests.web.test_screens import inspect  # noqa: F401

PARTY = ["add Kira", "add Jace"]
SIDES = {"Guard": "Foe", "Droid": "Ally", "Clerk": "Neutral"}


def choose(scope, data, name="photo.png"):
    scope.locator("[type=file]").first.set_input_files(
        {"name": name, "mimeType": "image/png", "buffer": data}
    )


def shows_picture(locator):
    expect(locator).to_be_visible()
    locator.evaluate("image => image.decode()")


def panel(page, name):
    page.locator(f'#top [data-panel="{name}"]').click()
    return page.locator("#drawer")


def listening(page):
    """Everything that the page is sent from now on, starting with a fresh load."""
    sent = []

    def hear(frame):
        sent.append(frame if isinstance(frame, str) else zlib.decompress(frame).decode())

    page.on("websocket", lambda socket: socket.on("framereceived", hear))
    sent.append(page.reload().text())
    page.wait_for_selector("body[data-live]")
    return sent


def test_a_scene_is_prepared_and_shown_and_no_secret_reaches_another_seat(site, visit):
    table = site.table("stell", *PARTY, "add Vorn kind=boss hp=5")
    later, clue = (table.pictures.add(painted(color)) for color in ("blue", "green"))
    gm, kira = visit(site.link(table)), visit(site.link(table, "Kira"), PHONE)
    jace, tv = visit(site.link(table, "Jace"), PHONE), visit(site.link(table, table.seats.spectator()), TV)
    sent = [listening(jace), listening(tv)]
    for page in (gm, jace, tv):
        expect(page.locator("#stage")).to_be_hidden()

    desk = panel(gm, "scenes")
    desk.get_by_text("Prepare a scene").first.click()
    form = form_of(desk, "Prepare a scene")
    for name, text in {"title": "The dock", "text": "Rain falls.", "notes": "Quillon lies."}.items():
        form.locator(f'[name="{name}"]').fill(text)
    choose(form, painted("red", (64, 32)))
    shows_picture(form.locator("img"))
    button(form, "Prepare a scene").click()
    expect(desk.locator(".folded h3")).to_have_text(["1. The dock"])
    for line in (
        f'plan "Xanadu vault" text="Zither music." picture={later}',
        'counter Fuse 3 scene="Xanadu vault"',
        "counter Treachery 2 secret=yes",
        "counter Alarm 0 of=4",
        "condition Vorn Poisoned mod=-5 secret=yes",
        f'draft Ledger text="Yttrium prices." picture={clue}',
    ):
        table.do(line)
    button(gm.locator("#stage"), re.compile("Next scene: The dock")).click()
    for page in (jace, tv):
        expect(page.locator("#stage")).to_contain_text("Rain falls.")
        shows_picture(page.locator("#stage img"))
    expect(gm.locator("#stage")).to_contain_text("Quillon lies.")
    button(gm.locator("#stage"), "Raise Alarm").click(click_count=2)
    expect(tv.locator(".counter")).to_have_text(re.compile(r"Alarm\s+2/4"))

    offer(row(desk, "Ledger"), "Give to some")  # With nobody ticked, it must not go to all.
    giving = form_of(desk, "Give to some")
    giving.get_by_label("Kira").check()
    button(giving, "Give to some").click()
    button(kira, "New: Ledger").click()
    expect(kira.locator("#drawer")).to_contain_text("Yttrium prices.")
    shows_picture(kira.locator("#drawer img"))
    button(kira.locator("#drawer"), "Close").click()
    table.do("whisper Kira Wampas ahead")
    expect(button(kira, "New whisper")).to_be_visible()
    offer(kira.locator("#moves"), "Whisper", text="Understood, boss")
    expect(gm.locator("#toast")).to_contain_text("Understood, boss")
    table.do("handout Poster text=Wanted.")
    expect(tv.locator("#held-up")).to_contain_text("Wanted.")
    told = ["Rain falls.", "Yttrium", "Wampas ahead", "Understood, boss", "Wanted."]
    for _ in ("live", "reloaded"):
        expect(kira.locator("#posts .told.speech")).to_have_text([re.compile(text) for text in told])
        expect(button(kira, "New: Poster")).to_be_visible()
        expect(button(kira, "New: Ledger")).to_be_hidden()
        kira.reload()

    secrets = ["Quillon", "Xanadu", "Zither", "Fuse", "Treachery", "Poisoned", "Ledger", "Yttrium"]
    secrets += ["Wampas", "Understood", later, clue]
    button(jace, "New: Poster").click()
    expect(jace.locator("#drawer")).to_contain_text("Wanted.")
    for page, frames in zip((jace, tv), sent, strict=True):
        caught_up(page, table)
        everything = " ".join([*frames, page.content(), page.evaluate("fetch('log').then(r => r.text())")])
        assert "Rain falls." in everything
        assert [secret for secret in secrets if secret in everything] == []
    assert all(secret in gm.content() for secret in secrets)


def test_a_whisper_keeps_its_place_in_a_long_story_and_follows_an_undo(site, visit):
    chatter = [f"say Jace Line {at}" for at in range(45)]
    table = site.table("stell", *PARTY, "whisper Kira Early", *chatter, "whisper Kira Late")
    kira = visit(site.link(table, "Kira"))
    whispers = kira.locator("#posts .whisper .told")
    expect(whispers).to_have_text([re.compile("Late")])
    button(kira, "Earlier").click()
    expect(whispers).to_have_text([re.compile("Early"), re.compile("Late")])
    expect(kira.locator(".whisper + .post").first).to_contain_text("Line 0")
    for line in ("handout Map text=North to=Kira", "undo"):
        table.do(line)
    expect(kira.locator("#posts .whisper.undone")).to_contain_text("North")


def test_a_portrait_is_refused_clearly_and_outlasts_an_outage_and_a_closed_sheet(
    site, relay, visit, tmp_path
):
    table = site.table("stell", *PARTY)
    table.do("detail Kira Rank text=Captain")
    kira = visit(relay.link(table, "Kira"), PHONE)
    button(kira, "Sheet").click()
    sheet = tab(kira, "Notes")
    expect(row(sheet, "Rank")).to_contain_text("Captain")
    choose(sheet, b"GIF89a")
    expect(sheet.get_by_role("status")).to_contain_text("That is a GIF")
    (huge := tmp_path / "huge.png").write_bytes(bytes(pictures.LARGEST_FILE + 1))
    sheet.locator("[type=file]").set_input_files(huge)
    expect(sheet.get_by_role("status")).to_contain_text("at most 15 MB")

    relay.cut()
    choose(sheet, painted("red", (600, 900)))
    expect(sheet.get_by_role("status")).to_contain_text("Trying again")
    button(sheet, "Close").click()
    relay.mend()
    shows_picture(card(kira, "Kira").locator("img"))
    key = character(table, "Kira").portrait
    assert max(opened(table.pictures.get(key)).size) == 512
    assert "no-store" not in kira.evaluate(
        f"fetch('pictures/{key}').then(r => r.headers.get('cache-control'))"
    )
    button(kira, "Sheet").click()
    button(tab(kira, "Notes").locator(".picture"), "Remove").click()
    expect(card(kira, "Kira").locator("img")).to_have_count(0)


def test_a_form_that_is_sent_early_waits_for_its_picture_through_a_redraw(site, relay, visit):
    table = site.table("stell", *PARTY)
    gm = visit(relay.link(table))
    desk = panel(gm, "scenes")
    desk.get_by_text("Prepare a handout").first.click()
    form = form_of(desk, "Prepare a handout")
    form.locator('[name="title"]').fill("Map")
    relay.cut()
    choose(form, painted())
    button(form, "Prepare a handout").click()
    table.do("plan Dock")
    relay.mend()
    shows_picture(row(desk, "Map").locator(".shot img"))
    assert [handout.title for handout in table.viewer().handouts()] == ["Map"]


def test_conditions_range_and_cover_from_a_card_and_an_ally_on_a_phone(site, visit):
    cast = [
        "add Rook",
        "add Guard kind=npc",
        "add Droid kind=npc side=ally",
        "add Clerk kind=npc side=neutral",
    ]
    table = site.table("d6", *cast, "set Droid run_by=Rook", "start")
    gm, rook = visit(site.link(table)), visit(site.link(table, "Rook"), PHONE)
    expect(rook.locator("#moves .moves", has_text="Droid").locator("form").first).to_be_attached()
    marks = [card(rook, name).get_by_role("img", name=side) for name, side in SIDES.items()]
    assert len({mark.evaluate("mark => getComputedStyle(mark).clipPath") for mark in marks}) == 3

    menu = gm.locator("#menu")
    button(gm, "Conditions: Guard").click()
    button(menu, "Half").click()
    expect(button(menu, "Half")).to_have_attribute("aria-pressed", "true")
    expect(card(rook, "Guard")).to_contain_text("half")
    button(menu, re.compile("^Loses a turn")).click()
    expect(menu).to_be_hidden()
    expect(card(rook, "Guard")).to_contain_text("Loses a turn, 1 round")
    card(gm, "Guard").click()
    expect(gm.locator("#moves .name")).to_have_text("Guard")
    button(gm.locator("#moves"), "Long").click()
    expect(card(rook, "Guard")).to_contain_text("long")
    button(gm.locator("#moves"), "Condition…").click()
    offer(menu, "Another", label="Dazzled", rounds="3")
    expect(card(rook, "Guard")).to_contain_text("Dazzled, 3 rounds")
    button(gm, "Conditions: Rook").click()
    expect(button(menu, re.compile("^Dazzled"))).to_be_visible()
    gm.keyboard.press("Escape")
    expect(button(gm, "Conditions: Rook")).to_be_focused()


def test_twelve_of_sixty_are_ticked_and_the_season_is_copied(site, visit):
    others = [f"Member {at}" for at in range(48)]
    table = site.table("stell", *(f'add "{name}"' for name in GUILD + others), "plan Dock")
    small = site.table("stell", *(f"add {name}" for name in GUILD), name="Next season")
    gm = visit(site.link(small))
    twelve = gm.locator("#cast").inner_html()
    gm = visit.tab(gm.context, site.link(table))
    roll_call = panel(gm, "attendance")
    button(roll_call, "Nobody is here").click()
    expect(roll_call.get_by_role("checkbox", checked=True)).to_have_count(0)
    for name in GUILD:
        roll_call.get_by_role("checkbox", name=name, exact=True).click()
    expect(roll_call).to_contain_text("12 of 60 here")
    assert gm.locator("#cast").inner_html().startswith(twelve)
    assert len(gm.locator("#cast").inner_html()) < len(twelve) + 200

    mako = visit(site.link(table, "Mako"), PHONE)
    button(mako, "I am away").click()
    expect(button(gm, "49 away")).to_be_visible()
    button(mako, "I am here").click()
    expect(roll_call).to_contain_text("12 of 60 here")
    offer(roll_call, "Begin an event", title="Night & day")
    expect(row(roll_call, "Night & day")).to_contain_text("12 present")
    with mako.expect_download() as download:
        panel(mako, "seats").get_by_role("link", name="Recap of Night & day").click()
    assert "Present (12)" in download.value.path().read_text()

    form = panel(gm, "files").locator("#copying")
    expect(form.locator('[name="table"]')).to_have_value("Next season")
    button(form, "Preview the copy").click()
    button(form, "Copy to Next season").click()
    until(gm, lambda: len(small.viewer().roster()), 60)
    assert small.viewer().state.scene("Dock")


def test_twenty_players_fit_a_laptop_with_a_scene_portraits_and_conditions(site, visit):
    table = site.table("stell", *(f"add {name}" for name in GUILD + MORE), "add Vorn kind=boss hp=30")
    key = table.pictures.add(painted())
    for line in (
        *(f"set {name} portrait={key} fate=2 streak=-3" for name in GUILD + MORE),
        f'plan "The long night" text="{"Rain falls. " * 60}" notes=Wait. picture={key}',
        *("plan Dawn", "scene", "counter Alarm 1 of=6", "draft Map text=North", "start"),
        "condition Kira,Jace,Nyx,Zenith Pinned rounds=2",
    ):
        table.do(line)
    gm = visit(site.link(table))
    photograph(gm, "twenty")
    assert gm.evaluate("[document.documentElement, cast].every(e => e.scrollHeight <= e.clientHeight)")
    assert in_sight(card(gm, "Vorn"))
    assert in_sight(gm.locator(".counter"))


@pytest.mark.parametrize("screen", [SMALL_PHONE], ids=["phone"])
def test_the_adventures_screens_pass_axe(site, visit, inspect, screen):  # noqa: F811
    table = site.table("d6", "add Rook", "add Sable", "away Sable", "add Clerk kind=npc side=neutral")
    key = table.pictures.add(painted())
    for line in (
        f"plan Dock text=Rain notes=Wait picture={key}",
        *(
            "plan Vault",
            "event One",
            "scene",
            "counter Alarm 1 of=6",
            f"handout Map text=North picture={key}",
        ),
        *("whisper Rook Hush", f"set Rook portrait={key}", "start"),
    ):
        table.do(line)
    gm, rook = visit(site.link(table), screen), visit(site.link(table, "Rook"), screen)
    button(gm, "Conditions: Rook").click()
    expect(gm.locator("#menu")).to_be_visible()
    inspect(gm, "menu")
    panel(gm, "scenes").locator(".folded summary").first.click()
    inspect(gm, "scenes", "#drawer")
    button(gm.locator("#drawer"), "Close").click()
    expect(panel(gm, "attendance").locator(".ticks")).to_be_visible()
    inspect(gm, "attendance", "#drawer")
    inspect(rook, "player")


def test_removing_unused_pictures_leaves_the_count_of_the_rest_on_show(site, visit):
    table = site.table("stell", *PARTY)
    kept, _ = (table.pictures.add(painted(size=(side, side))) for side in (40, 50))
    table.do(f"set Kira portrait={kept}")
    gm, held = visit(site.link(table)), []
    gm.route("**/remove-unused-pictures", lambda route: held.append((route, route.fetch())))
    button(gm, "Files").click()
    button(gm, "Remove unused pictures").click()
    expect(button(gm, "Remove unused pictures")).to_be_hidden()
    until(gm, lambda: len(held), 1)
    held[0][0].fulfill(response=held[0][1])  # The answer comes after the redrawing.
    expect(gm.locator("#toast")).to_contain_text("Removed 1")
    expect(gm.locator("#picture-usage")).to_have_text(str(table.pictures.usage()))
