"""What people do without thinking: going back, tapping fast, changing their minds."""

import pytest
from playwright.sync_api import expect

from tests.web.acting import UNCOVERED, button, card, caught_up, form_of, row, tab
from tests.web.serving import LAPTOP, PHONE


def open_sheet(site, visit, table, name, title, screen=PHONE):
    page = visit(site.link(table, name), screen)
    button(page, "Sheet").click()
    tab(page, title)
    return page


def test_back_closes_a_sheet_and_a_reload_keeps_it(site, visit):
    page = open_sheet(site, visit, site.table("d6", demo=True), "Rook", "Kit")
    page.reload()
    expect(page.locator("#drawer [aria-current]")).to_have_text("Kit")
    page.go_back()
    expect(page.locator("#drawer")).to_be_hidden()
    button(page, "Sheet").click()
    button(page, "Close").click()
    page.go_forward()  # Closing left no dead step behind.
    expect(page.locator("#drawer h2")).to_have_text("Rook")


def test_a_double_tap_on_close_presses_nothing_beneath(site, visit):
    page = open_sheet(site, visit, site.table("d6", demo=True), "Rook", "Kit")
    theme = button(page, "Light or dark")
    box = theme.bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7)
    expect(page.locator("#drawer")).to_be_hidden()
    assert page.locator("html").get_attribute("data-theme") == "dark"
    page.wait_for_timeout(400)
    theme.tap()
    assert page.locator("html").get_attribute("data-theme") == "light"


@pytest.mark.parametrize(("title", "label"), [("Bio", "Home planet"), ("Notes", "Description")])
def test_a_saved_field_can_be_emptied_again_and_follows_an_undo(site, visit, title, label):
    table = site.table("d6", "add Teek")
    page = open_sheet(site, visit, table, "Teek", title)
    field = page.locator("#drawer").get_by_label(label)
    for text in ("Hoth", "", "Bespin"):
        saves = table.journal.now().head.number
        field.fill(text)
        page.wait_for_selector(f"#post-{saves + 1}", state="attached")
    table.do("undo")
    expect(field).to_have_value("")
    field.blur()
    table.do("redo")
    expect(field).to_have_value("Bespin")


def test_a_skill_lowered_to_nothing_stays_under_the_finger(site, visit):
    table = site.table("d6", "add Teek", "set Teek Dodge=+2")
    page = open_sheet(site, visit, table, "Teek", "Build")
    button(page, "Lower Dodge").dblclick()
    expect(page.locator(".banner")).to_contain_text("Skills: 7D left")
    expect(row(page, "Dodge")).to_be_in_viewport()


@pytest.mark.parametrize("width", [1024, 1366])
def test_a_roll_made_from_a_sheet_is_not_hidden_by_it(site, visit, width):
    screen = {"viewport": {**LAPTOP["viewport"], "width": width}}
    page = open_sheet(site, visit, site.table("d6", "end", demo=True), "Rook", "Skills", screen)
    button(page, "Roll Dodge").click()
    expect(page.locator("#drawer")).to_be_visible(visible=width == 1366)
    expect(page.locator("#rolls .total")).to_be_visible()
    for result in (page.locator("#rolls .roll"), page.locator("#posts .post").last):
        assert result.evaluate(UNCOVERED)


def test_a_phone_shows_the_odds_with_the_button_and_explains_a_tag(site, visit):
    table = site.table("d6", "declare Rook actions=1", demo=True)
    page = visit(site.link(table, "Rook"), PHONE)
    odds = form_of(page, "Attack").locator(".odds ul")
    expect(odds).to_be_in_viewport(ratio=1)
    assert odds.evaluate(UNCOVERED)
    table.do("set Rook stunned=yes")
    page.locator("#moves .legend > summary", has_text="stunned").tap()
    expect(page.get_by_text("-1D until the end of the round")).to_be_visible()


def test_the_story_opens_and_shuts_on_a_phone_and_folds_bookkeeping(site, visit):
    table = site.table("stell", demo=True)
    page = visit(site.link(table, "Kira"), PHONE)
    caught_up(page, table)
    story, chore = page.locator("#story"), page.get_by_text("Kira joins the table.")
    shut = story.bounding_box()["height"]
    page.get_by_text("The fight begins.").tap()
    assert story.bounding_box()["height"] > 3 * shut
    expect(chore).to_be_hidden()
    button(page, "Bookkeeping").tap()
    expect(chore).to_be_visible()
    button(page, "Read it all").tap()
    assert story.bounding_box()["height"] == shut


def test_the_keyboard_keeps_its_place_and_can_leave_the_bar(site, visit):
    gm = visit(site.link(site.table("stell", demo=True)))
    narrate = gm.locator('#tools summary:text-is("Narrate")')
    for key in ("Escape", "Control+Enter"):
        narrate.press("Enter")
        expect(form_of(gm, "Narrate").locator("textarea, input").first).to_be_focused()
        gm.keyboard.type("Dust falls.")
        gm.keyboard.press(key)
        expect(narrate).to_be_focused()
    expect(gm.locator(".post").last).to_contain_text("Dust falls.")
    gm.locator("#command").fill("zzz")
    expect(gm.locator("#preview .refusal")).to_be_visible()
    gm.keyboard.press("Tab")
    expect(button(gm, "Do it")).to_be_focused()


def test_an_unfolded_forms_button_stays_in_sight_when_its_odds_arrive(site, visit):
    table = site.table("d6", "end", "set Brakka wound=mortal", "set Rook wound=wounded", demo=True)
    gm = visit(site.link(table), {"viewport": {"width": 1366, "height": 600}})
    card(gm, "Sable").click()
    gm.locator('#moves summary:text-is("First aid")').click()
    form = form_of(gm, "First aid")
    expect(form.locator(".odds")).to_be_visible()
    expect(button(form, "First aid")).to_be_in_viewport(ratio=0.9)
