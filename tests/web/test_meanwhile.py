"""The page is redrawn while the GM is in the middle of something."""

import re

from playwright.sync_api import expect

from tests.web.acting import button, card, caught_up, form_of, join, row


def test_a_target_is_always_picked_and_in_sight(site, visit):
    table = site.table("d6", 'add Thug count=4 like="Dock guard"', demo=True)
    gm = visit(site.link(table))
    attack = form_of(gm.locator("#moves"), "Attack")
    picked = attack.locator("input[name=target]:checked")
    attack.get_by_label("Unarmed").check()
    table.do('remove "Thug 4"')  # The rest are few enough to be buttons.
    expect(picked).to_have_value("Guard 1")

    attack.get_by_label("Guard 2").first.check()
    table.do('set "Guard 2" wound=incapacitated')
    expect(attack.locator(".extra [name=target]:checked + span")).to_be_visible()
    table.do("undo")
    attack.get_by_label("Thug 3").first.check()
    table.do('remove "Thug 3"')
    expect(picked).to_have_value("Guard 1")


def test_a_target_under_the_mouse_or_the_keyboard_never_turns_into_another(site, visit):
    table = site.table("d6", 'add Thug count=3 like="Dock guard"', demo=True)
    gm = visit(site.link(table))
    attack = form_of(gm.locator("#moves"), "Attack")
    picked = attack.locator("input[name=target]:checked")
    attack.get_by_label("Unarmed").check()
    attack.get_by_label("Thug 2").first.check()
    table.do('remove "Thug 1"')
    expect(attack.get_by_label("Thug 1")).to_have_count(0)
    expect(attack.locator(":focus")).to_have_value("Thug 2")

    attack.get_by_label("Guard 1").first.hover()
    gm.mouse.down()
    table.do('remove "Guard 1"')
    expect(attack.get_by_label("Guard 1")).to_have_count(0)
    gm.mouse.up()
    expect(picked).to_have_value("Thug 2")


def test_a_press_is_not_passed_to_the_next_in_a_list_of_characters_or_seats(site, visit):
    table = site.table("stell", demo=True)
    invite = site.store.url(table.seats.invite())
    sam, ann = join(visit, invite, "Sam"), join(visit, invite, "Ann")
    button(sam, "Play Kira").focus()
    button(ann, "Play Kira").click()
    expect(button(sam, "Play Kira")).to_have_count(0)
    expect(button(sam, "Play Jace")).not_to_be_focused()

    gm, other = visit(site.link(table)), visit(site.link(table))
    for page in (gm, other):
        button(page, "Seats").click()
    seats = gm.locator("#drawer")
    button(row(seats, "Sam"), "Revoke").focus()
    other.on("dialog", lambda dialog: dialog.accept())
    button(row(other.locator("#drawer"), "Sam"), "Revoke").click()
    expect(row(seats, "Sam")).to_have_count(0)
    expect(button(row(seats, "Ann"), "Revoke")).not_to_be_focused()


def test_a_menu_and_a_half_made_move_outlast_the_turn_and_a_rename(site, visit):
    table = site.table("stell", demo=True)
    gm = visit(site.link(table))
    menu, moves = gm.locator("#menu"), gm.locator("#moves")
    button(moves, "Condition…").click()
    expect(menu).to_be_visible()
    for line in ("next", "rename Kira Vex"):
        table.do(line)
        caught_up(gm, table)
        expect(menu).to_be_visible()
    button(menu, re.compile("^Dazed")).click()
    expect(card(gm, "Vex")).to_contain_text("Dazed")
    expect(button(gm, "Conditions: Vex")).to_be_focused()

    button(gm, "Conditions: Droid 3").click()
    expect(menu).to_be_visible()
    table.do('remove "Droid 3"')
    expect(menu).to_be_hidden()

    card(gm, "Vex").click()
    expect(moves.locator(".name")).to_have_text("Vex")
    moves.locator('summary:text-is("Take damage")').click()
    form_of(moves, "Take damage").get_by_label("Hit points").fill("3")
    table.do("next")
    caught_up(gm, table)
    gm.wait_for_timeout(300)  # Other moves would take one more round trip to come.
    gm.keyboard.press("Enter")
    expect(card(gm, "Vex")).to_contain_text("7/10")
    expect(moves.locator("details.offer[open]")).to_have_count(0)
    table.do("next")
    expect(moves.locator("h2")).to_have_text("Up now")


def test_the_keyboard_goes_on_to_the_next_characters_moves(site, visit):
    gm = visit(site.link(site.table("stell", demo=True)))
    form_of(gm.locator("#moves"), "Attack").get_by_label("Die rolled in game").fill("60")
    gm.keyboard.press("Enter")
    expect(gm.locator("#moves .name")).to_have_text("Jace")
    gm.keyboard.press("Tab")
    expect(button(gm.locator("#moves"), "Sheet")).to_be_focused()
