"""Forms do what their user meant: numbers, real dice, previews with choices, imports and forecasts."""

import re

from playwright.sync_api import expect

from holodice import Table, forecast
from holodice.engine.views.shapes import Choice, Field, Offer
from holodice.web.drawing import draw
from holodice.web.drawing.offers import offers
from tests.web.acting import button, card, caught_up, character, form_of, row, tab, until
from tests.web.serving import photograph


def test_a_number_is_saved_when_it_is_finished(site, visit):
    table = site.table("stell", "add Kira")
    gm = visit(site.link(table))
    card(gm, "Kira").click()
    button(gm, "Sheet").click()
    field = gm.locator("#drawer").get_by_label("Hit points", exact=True)
    field.fill("78")
    field.press("ArrowUp")
    field.press("Backspace")
    gm.wait_for_timeout(1500)
    table.do("narrate Meanwhile.")
    caught_up(gm, table)
    field.press("Enter")
    expect(card(gm, "Kira")).to_contain_text("7/10")
    assert table.journal.now().head.number == 3

    field.fill("")
    field.blur()
    expect(field).to_have_value("7")


def test_a_rename_keeps_a_half_made_move(site, visit):
    table = site.table("stell", demo=True)
    kira = visit(site.link(table, "Kira"))
    kira.get_by_label("Lord Vorn").first.check()
    said = form_of(kira, "Attack").get_by_label("Describe it")
    said.press_sequentially("She steps in")
    table.do("rename Kira Vex Sol")
    table.do("rename Lord Darth Vorn")
    caught_up(kira, table)
    kira.keyboard.type(" close")
    expect(said).to_have_value("She steps in close")
    expect(kira.get_by_label("Darth Vorn").first).to_be_checked()


def test_real_dice_are_typed_one_after_another_without_waiting(site, relay, visit):
    table = site.table(
        "d6", "add Rook", "add Thug kind=npc count=3", "give Rook Grenade", "option real_dice=all"
    )
    table.do('attack Rook "Thug 1" weapon=Grenade also="Thug 2" also="Thug 3" defense=none rolled=12')
    gm = visit(relay.link(table))
    boxes = gm.locator("#rolls input[type=number][required]")
    boxes.fill("6")
    gm.keyboard.press("Enter")
    expect(boxes).to_have_count(3)
    expect(boxes.first).to_be_focused()
    relay.commands = "vanish"
    for total in ("7", "8", "9"):
        gm.keyboard.type(total)
        gm.keyboard.press("Enter")
    relay.mend()
    until(gm, lambda: table.scene().rolls, [])
    totals = {roll.who: roll.total for line in table.log()[-1].lines for roll in line.rolls}
    assert [totals[f"Thug {n}"] for n in (1, 2, 3)] == [7, 8, 9]


def test_a_player_is_asked_before_losing_a_build_and_can_take_it_back(site, visit):
    table = site.table("d6", "add Teek", "set Teek Dodge=+2")
    teek, built = visit(site.link(table, "Teek")), character(table, "Teek")
    teek.evaluate("() => { window.confirm = (question) => (window.asked = question, window.agreed) }")
    button(teek, "Sheet").click()
    tab(teek, "Build").get_by_text("Start again from a template").click()
    use = button(row(teek, "Pilot"), "Use")
    use.click()
    assert "template" in teek.evaluate("asked")
    teek.evaluate("window.agreed = true")
    use.click()
    button(teek.locator("#drawer"), re.compile("^Take back")).click()
    until(teek, lambda: table.journal.now().head.number, 4)
    assert "takes back" in str(table.log()[-1])
    assert character(table, "Teek") == built


def test_a_previews_choices_go_with_its_form_while_the_text_is_the_same(site, visit):
    table = site.table("stell", demo=True)
    gm, held = visit(site.link(table)), []
    gm.locator('summary:text-is("Paste chat")').click()
    form = form_of(gm, "Paste chat")
    text, box, trait = (form.locator(part).first for part in ("textarea", "output input", "output select"))
    text.fill("[Random]: Kira rolls (1-100): 35")
    trait.select_option("Duelist")
    expect(form).to_contain_text("45, success")
    box.uncheck()
    expect(form).to_contain_text("Dropped")
    expect(box).to_be_focused()

    gm.route("**/preview", lambda route: held.append(route))
    text.fill("[Random]: Kira rolls (1-100): 57\n[Random]: Jace rolls (1-100): 58")
    text.press("Control+Enter")
    expect(gm.locator("#toast")).to_contain_text("preview is not ready")
    until(gm, lambda: len(held), 1)
    gm.unroute("**/preview")
    expect(form).to_contain_text("57, success")
    expect(box).to_be_checked()
    expect(trait).to_have_value("")
    box.uncheck()
    button(form, "Paste chat").click()
    until(gm, lambda: [name for name, card in table.scene().characters.items() if card.acted], ["Jace"])


def test_the_bar_offers_the_next_round_to_a_gm_who_forgot_it_and_keeps_the_line(site, visit):
    table = site.table("stell", demo=True)
    gm = visit(site.link(table))
    preview = gm.locator("#preview")
    gm.locator("#command").fill("kira 50")
    expect(preview).to_contain_text("Kira attacks Droid 1")
    table.do("kira 60")
    expect(preview.locator(".alert")).to_contain_text("already acted")
    button(preview, "Next round").click()
    expect(gm.locator("#status")).to_contain_text("Round 2")
    expect(preview).not_to_contain_text("already acted")
    gm.keyboard.press("Enter")
    expect(card(gm, "Droid 2")).to_contain_text("0/1")


def test_an_import_reads_what_was_given_last_and_keeps_its_choices(site, visit, tmp_path):
    table = site.table("d6", "add Kira")
    gm = visit(site.link(table))
    button(gm, "Files").click()
    report, text = gm.locator("#import-report"), gm.get_by_label("Paste text")
    (tmp_path / "old.csv").write_text("name\nMole\n")
    gm.get_by_label("Or choose a file").set_input_files(tmp_path / "old.csv")
    gm.get_by_label("Put them").select_option("hidden")
    text.fill("Spy: all stats 2D.")
    button(gm, "Preview").click()
    expect(report).to_contain_text("Spy")
    button(gm, "Import 1 character").click()
    expect(text).to_have_value("")
    caught_up(gm, table)
    assert character(table, "Spy").hidden
    expect(gm.get_by_label("Put them")).to_have_value("hidden")

    for roster, replaces in (("Spy,2D\nSpy,3D", 0), ("Spy,3D", 1)):
        text.fill(f"name,Dexterity\n{roster}")
        button(gm, "Preview").click()
        expect(report.locator("footer .refusal")).to_contain_text("already" if replaces else "twice")
        expect(report.locator("footer button")).to_have_count(replaces)

    gm.get_by_role("link", name="Last fight").click()
    expect(gm.locator("#toast")).to_contain_text("fight")


def test_tuning_keeps_its_question_goes_stale_and_ends_with_the_connection(site, relay, visit, monkeypatch):
    for name in ("TRIAL_FIGHTS", "DEFAULT_FIGHTS"):
        monkeypatch.setattr(f"holodice.forecast.tuning.{name}", 20)
    table = site.table("stell", "add Kira", "add Vorn kind=boss hp=2")
    gm = visit(relay.link(table))
    button(gm.locator("#top"), "Forecast").click()
    button(gm.locator("#drawer"), "Forecast").click()
    gm.get_by_label("Counted in").select_option("rounds", timeout=90_000)
    gm.get_by_label("To aim for").fill("9")
    button(gm, "Tune").click()
    expect(button(gm, "Apply it")).to_be_visible(timeout=90_000)
    expect(gm.get_by_label("Counted in")).to_have_value("rounds")
    expect(gm.get_by_label("To aim for")).to_have_value("9")
    photograph(gm, "tuned")

    table.do("add Jace")
    button(gm, "Apply it").click()
    expect(gm.locator("body")).to_contain_text("work it out again")
    assert character(table, "Vorn").hp == 2

    monkeypatch.setattr(forecast, "tune", lambda now, cancel, **_: cancel.wait() and table.do("nonsense"))
    button(gm, "Tune").click()
    expect(gm.locator("#forecast progress")).to_be_visible()
    relay.cut()
    relay.mend()
    expect(gm.locator("#forecast")).to_contain_text("stopped this forecast")


def test_a_forecast_tells_who_is_left_dying():
    table = Table("d6")
    for line in table.system.demo.splitlines():
        table.do(line)
    result = table.forecast(fights=10, seed=1, workers=1)
    result.characters[0].dying = 0.25
    assert "25% left dying" in draw("panels.forecast", result, False)


def test_text_that_looks_like_a_forms_blanks_stays_text():
    blanks = "<id><command><stamp>"
    asked = Field("text", blanks, default=blanks, choices=[Choice(blanks)])
    drawn = offers([Offer(blanks, f'say "{blanks}"', [asked], blanks, stamp=7)], "moves")
    assert drawn.count("&lt;id&gt;&lt;command&gt;&lt;stamp&gt;") == 8
    assert drawn.count('data-stamp="7"') == 1 and "<id>" not in drawn


def test_a_button_and_a_form_with_one_command_have_their_own_ids():
    drawn = offers([Offer("Accept", "accept"), Offer("Rule", "accept", [Field("how", "How")])], "roll")
    assert len(set(re.findall(r'<form [^>]*id="(\w+)"', drawn))) == 2
