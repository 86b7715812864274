"""The next thing to do is the biggest thing in sight, on a short laptop and on a small phone."""

import re

import pytest
from playwright.sync_api import expect

from holodice.demo import set_up
from holodice.web.drawing import draw, name_parts
from tests.web.acting import button, card, caught_up, form_of, tab
from tests.web.measuring import SHORT_LAPTOP, SMALL_PHONE, TV, biggest_button, in_sight
from tests.web.serving import photograph
from tests.web.test_fights import GUILD

SCREENS = pytest.mark.parametrize("screen", [SHORT_LAPTOP, SMALL_PHONE], ids=["laptop", "phone"])
TWELVE = [f"add {name}" for name in GUILD]
ARMED = {
    "stell": ["add Stormtrooper kind=minion count=4"],
    "d6": [
        *(f"give Rook {weapon}" for weapon in ('"blaster rifle"', "vibroblade", "grenade")),
        "add Stormtrooper kind=npc count=4",
        *(f"declare {name} actions=1" for name in ("Rook", "Sable", "Brakka")),
    ],
}
BLAST = [
    "give Cutter grenade",
    "option real_dice=all",
    "attack Cutter Rook weapon=grenade also=Sable also=Brakka rolled=17",
]


@pytest.fixture
def look(site, visit, request):
    """Opens a seat's page. The GM's is dark and a player's light, so that pictures show both."""
    pages = []

    def look(table, who, screen):
        pages.append(visit(site.link(table, who), screen, "light" if who else "dark"))
        return pages[-1]

    yield look
    for at, page in enumerate(pages):
        photograph(page, f"{request.node.name}-{at}")


@SCREENS
@pytest.mark.parametrize("system", ["stell", "d6"])
def test_attack_is_the_biggest_thing_in_sight(site, look, system, screen):
    table = site.table(system, *ARMED[system], demo=True)
    for who in (None, table.view()["turn"]):
        page = look(table, who, screen)
        form = form_of(page, "Attack")
        expect(form.locator(".odds")).to_be_visible()
        assert biggest_button(page) == "Attack"
        assert in_sight(form.locator(".odds"))
        assert all(map(in_sight, form.locator('select:is([name="target"], [name="weapon"])').all()))
        assert in_sight(page.locator(".post").last)


def test_fields_beneath_the_attack_button_are_named_and_one_press_uncovers_them(site, look):
    gm = look(site.table("d6", demo=True), None, SMALL_PHONE)
    form, covered = form_of(gm, "Attack"), gm.locator("#covered")
    expect(form.locator(".odds")).to_be_visible()
    dodge = form.locator('[value="Dodge"]')
    assert not in_sight(dodge)
    expect(covered).to_contain_text("Keep a defense ready")
    covered.tap()
    expect(covered).to_be_hidden()
    assert in_sight(dodge) and in_sight(form.locator(".go"))


def test_a_field_beside_its_button_is_not_called_covered(site, look):
    gm = look(site.table("stell", "ven 20 lord vs 44", demo=True), None, SHORT_LAPTOP)
    expect(gm.locator("#rolls .odds")).to_be_visible()
    gm.locator("#rolls output").evaluate("odds => odds.replaceChildren()")
    gm.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done), 50))")
    assert not gm.locator("#covered").is_visible()


def test_a_hits_buttons_say_whose_they_are_when_they_are_not_all_one_characters(site):
    table = site.table("d6", demo=True)
    table.dice.script.extend([4, 2, 5, 1, 3, 3])
    table.do('attack Rook "Guard 1"')

    def labels(seat=None):
        return [offer.label for offer in table.scene(seat).rolls[0].offers]

    assert {label.split(":")[0] for label in labels()} == {"Rook", "Guard 1"}
    assert {"Rook: Accept", "Guard 1: Take the hit"} < set(labels())
    assert "Keep my points" in labels("Rook")
    table.do("accept Rook")
    assert "Take the hit" in labels()


def test_a_gm_who_picks_a_card_on_a_tall_phone_sees_whose_moves_they_are(site, look):
    table = site.table("d6", *ARMED["d6"], demo=True)
    gm = look(table, None, {**SMALL_PHONE, "viewport": {"width": 390, "height": 750}})
    assert in_sight(form_of(gm, "Attack").locator('[name="weapon"]'))
    card(gm, "Stormtrooper 4").tap()
    name = gm.locator("#moves .name")
    expect(name).to_have_text("Stormtrooper 4")
    assert in_sight(name)


def test_under_an_open_roll_attack_never_shows_without_its_target(site, look):
    table = site.table("d6", 'attack Rook "Guard 1" rolled=20', demo=True)
    gm = look(table, None, SHORT_LAPTOP)
    card(gm, "Hunter").click()
    expect(gm.locator("#moves .name")).to_have_text("Hunter")
    form = form_of(gm, "Attack")
    assert in_sight(form.locator('[name="target"]').first)
    gm.locator("#now").evaluate("now => now.scrollTo(0, 0)")
    assert not in_sight(form.locator(".go"))


def test_long_notes_leave_next_scene_in_sight(site, look):
    table = site.table("d6")
    set_up(table)
    for line in ('set "Guard 1" wound=dead', "end", "scene"):
        table.do(line)
    gm = look(table, None, SHORT_LAPTOP)
    expect(gm.locator("#stage .notes")).to_be_visible()
    assert in_sight(gm.locator("#stage .next button"))


@SCREENS
def test_each_defense_in_a_volley_of_twelve_has_a_name(site, look, screen):
    table = site.table("stell", *TWELVE, "add Droid kind=minion count=4", "start", "volley")
    gm = look(table, None, screen)
    rolls = gm.locator("#rolls .roll")
    expect(rolls.locator("h3")).to_contain_text(GUILD)
    assert sum(map(in_sight, rolls.locator(".go").all())) >= (12 if screen is SHORT_LAPTOP else 6)
    last = look(table, GUILD[-1], screen)
    expect(last.locator("#rolls .odds")).to_be_visible()
    assert biggest_button(last) == "Defend"


@SCREENS
def test_a_blast_on_three_waits_in_named_boxes_that_the_keyboard_goes_through(site, look, screen):
    names = ["Rook", "Sable", "Brakka"]
    table = site.table("d6", *BLAST, *(f"defend {name} none" for name in names), "total Cutter 8", demo=True)
    gm = look(table, None, screen)
    boxes = gm.locator("#rolls form:has(input[type=number]):visible")
    expect(boxes).to_contain_text(names)
    assert all(map(in_sight, boxes.all()[: 3 if screen is SHORT_LAPTOP else 1]))
    labels = gm.locator("#rolls form:not(:has(input)) button").all_text_contents()
    assert len(set(labels)) == len(labels) >= 3
    boxes.first.locator("input").click()
    for name, total in zip(names, ("11", "12", "13"), strict=True):
        expect(boxes.filter(has_text=name).locator("input")).to_be_focused()
        gm.keyboard.type(total)
        gm.keyboard.press("Enter")
    expect(boxes).to_have_count(0)
    expect(gm.locator(".post").last.locator(".total")).to_contain_text(["11", "12", "13"])


def paste(gm, lines):
    if (more := gm.locator("#all-tools > summary")).is_visible():
        more.click()
    gm.locator('summary:text-is("Paste chat")').click()
    form = form_of(gm, "Paste chat")
    form.locator("textarea").fill("\n".join(lines))
    return form


CHAT = [f"[20:14:{at:02}] [Random]: {GUILD[at % 12]} rolls (1-100): {at + 42}" for at in range(40)]


@SCREENS
def test_the_last_of_forty_pasted_rolls_can_be_changed_with_the_button_in_sight(site, look, screen):
    table = site.table(
        "stell", *TWELVE, "trait Talos Duelist positive", "add Droid kind=minion count=20", "start"
    )
    form = paste(look(table, None, screen), CHAT)
    rows = form.locator("output li")
    expect(rows).to_have_count(40)
    assert in_sight(form.locator(".go"))
    assert sum(map(in_sight, rows.all()[:10])) >= (7 if screen is SHORT_LAPTOP else 2)
    rows.nth(3).get_by_role("combobox").select_option("Duelist")
    expect(rows.nth(3)).to_contain_text("55, success")
    rows.last.get_by_role("checkbox").uncheck()
    expect(rows.last).to_contain_text("Dropped")
    assert in_sight(rows.last.get_by_role("checkbox"))
    assert in_sight(form.locator(".go"))


def test_what_waits_for_a_player_is_answered_over_their_open_sheet(site, look):
    table = site.table("d6", *ARMED["d6"], "next", demo=True)
    page = look(table, "Rook", SMALL_PHONE)
    button(page, "Sheet").click()
    sheet = tab(page, "Skills")
    for waiting in ('attack "Guard 1" Rook rolled=15', "call Rook Perception easy"):
        table.do(waiting)
        answer = page.locator("#rolls button.urgent").first
        expect(answer).to_be_visible()
        assert in_sight(answer)
        assert in_sight(button(sheet, "Close"))
        sheet.locator(".inside").evaluate("inside => inside.scrollTo(0, inside.scrollHeight)")
        assert in_sight(sheet.get_by_role("link", name="Print"))
        photograph(page, f"over-sheet-{waiting[:4]}")
        table.dice.script.extend([6] * 6)
        before = table.journal.now().head.seen
        answer.click()
        page.wait_for_selector(f"#post-{before + 1}", state="attached")
        table.do("accept all")
        expect(page.locator("#rolls .roll")).to_have_count(0)

    table.do("round")
    table.do("declare Rook actions=1")
    caught_up(page, table)
    turn = page.locator(".peek > summary", has_text="Your turn")
    assert in_sight(turn)
    turn.click()
    attack = form_of(page, "Attack").locator(".go")
    assert in_sight(attack)
    photograph(page, "over-sheet-turn")
    attack.click()
    expect(page.locator("#posts")).to_contain_text("Rook attacks")
    expect(sheet).to_be_visible()


@pytest.mark.parametrize("who", [None, "Rook"], ids=["gm", "player"])
def test_a_roll_made_far_down_a_phone_comes_into_sight(site, look, who):
    table = site.table("d6", *ARMED["d6"], demo=True)
    page = look(table, who, SMALL_PHONE)
    table.dice.script.extend([2] * 6)
    page.locator('#moves summary:text-is("Check")').click()
    form_of(page.locator("#moves"), "Check").locator(".go").click()
    expect(page.locator("#rolls .yours h3")).to_be_in_viewport(ratio=1)


def test_a_felled_player_is_not_told_that_it_is_their_turn(site, look):
    table = site.table("d6", demo=True)
    name = table.view()["turn"]
    page = look(table, name, SMALL_PHONE)
    expect(page.locator("#moves")).to_contain_text("Your turn")
    table.do(f"set {name} wound=incapacitated")
    expect(page.locator("#moves")).not_to_contain_text("Your turn")
    expect(page.locator("#status")).not_to_contain_text(f"{name} is up")
    assert "Your move" not in page.title()


# The last letter of each name, if it is drawn inside its card and not cut off.
ENDS = """() => [...document.querySelectorAll("#cast .name")].map(name => {
    const text = document.createTreeWalker(name, NodeFilter.SHOW_TEXT).lastChild(), end = new Range();
    end.setStart(text, text.length - 1);
    end.setEnd(text, text.length);
    const room = Math.min(...[name, text.parentElement].map(box => box.getBoundingClientRect().right));
    return end.getBoundingClientRect().right <= room + 1 ? name.textContent : "";
})"""


@pytest.mark.parametrize(
    ("players", "foes", "kind"),
    [(1, 4, "Stormtrooper"), (12, 20, '"Imperial Navy Stormtrooper"')],
    ids=["few", "crowd"],
)
def test_foes_keep_their_numbers_and_fill_a_tv(site, look, players, foes, kind):
    table = site.table("d6", *TWELVE[:players], f"add {kind} kind=npc count={foes}", "start")
    table.do(f"set {table.view()['order'][-1]} wound=mortal")
    tv = look(table, table.seats.spectator(), TV)
    for page in (tv, look(table, "Kira" if players == 1 else None, SMALL_PHONE)):
        assert page.evaluate(ENDS) == table.view()["order"]
    cards = tv.locator("#cast .card").all()
    assert in_sight(cards[-1])
    covered = sum(box["width"] * box["height"] for box in (each.bounding_box() for each in cards))
    assert covered > 0.45 * 1920 * 1080


@pytest.mark.parametrize(
    ("name", "tail"),
    [("Droid 12", " 12"), ("TK-421", "421"), ("Guard Captain", " Captain"), ("Kira", ""), ("7", "")],
)
def test_a_name_keeps_its_last_word_or_number(name, tail):
    assert name_parts(name) == (name.removesuffix(tail), tail)


@SCREENS
def test_a_long_undo_is_cut_to_one_line_and_a_phone_can_read_its_hint(site, look, screen):
    table = site.table("stell", "add Kira", 'add "Imperial Navy Stormtrooper" kind=minion count=2', "start")
    table.dice.script.append(60)
    table.do('attack Kira "Imperial Navy Stormtrooper 1"', "Kira")
    for line in ("round", "undo"):
        table.do(line)
    gm, hint = look(table, None, screen), table.history()[0].hint
    undo, redo = (button(gm, re.compile(f"^{start}")) for start in ("Undo.*Kira attacks Imperial", "Redo"))
    assert in_sight(undo)
    assert in_sight(redo)
    assert undo.bounding_box()["width"] >= (200 if screen is SHORT_LAPTOP else 80)
    assert gm.locator("#tools").bounding_box()["height"] < 60
    if screen is SMALL_PHONE:
        gm.locator("#all-tools > summary").tap()
        gm.locator("#tools").get_by_label("What these buttons do").tap()
        assert in_sight(gm.locator("#tools").get_by_text(hint).first)
    else:
        gm.locator("#all-tools > summary").click()
    assert in_sight(button(gm, "End fight"))


def test_a_phone_shows_the_hints_of_one_click_buttons(site, look):
    table = site.table("d6", 'attack "Guard 1" Rook rolled=15', demo=True)
    page = look(table, "Rook", SMALL_PHONE)
    dodge = table.scene("Rook").rolls[0].offers[0]
    assert in_sight(page.locator("#rolls").get_by_text(dodge.hint))
    for line in ("accept all", "end", "set Rook wound=wounded"):
        table.do(line)
    caught_up(page, table)
    rest = next(offer for offer in table.scene("Rook").actions["Rook"] if offer.hint and not offer.fields)
    hint = page.locator("#moves").get_by_text(rest.hint)
    expect(hint).to_be_hidden()
    page.locator("#moves").get_by_label("What these buttons do").tap()
    expect(hint).to_be_visible()


def test_a_hit_is_a_bad_colour_to_the_defender():
    chances = {"defended": 0.4, "hit": 0.6}
    attacker, defender = (draw("story.preview", "", "", "", chances, side) for side in (False, True))
    assert '"step-4"><b>60%</b> hit' in attacker
    assert '"step-1"><b>60%</b> hit' in defender
    assert '"step-4"><b>40%</b> defended' in defender


def test_a_quiet_line_keeps_its_dice_folded(site, look):
    dying = [f"set {name} wound=mortal" for name in ('"Guard 1"', '"Guard 2"', "Cutter")]
    table = site.table("d6", *dying, demo=True)
    table.dice.script.extend([6] * 6)
    table.do("round")
    post = look(table, None, SHORT_LAPTOP).locator(".post").last
    expect(post.locator(".die:visible")).to_have_count(0)
    post.locator("summary").click()
    expect(post.locator(".die:visible")).to_have_count(6)


def test_among_several_crits_a_phone_leads_with_its_own_and_the_gm_is_told_how_many(site, look):
    crits = ["talos 95", "jace 96", "vorn 99 kira vs 4"]
    cast = [
        "add Kira",
        "add Talos",
        "add Jace",
        "add Droid kind=minion hp=2 count=4",
        "add Vorn kind=boss hp=9",
    ]
    table = site.table("stell", *cast, "start", *crits)
    gm, kira = look(table, None, SHORT_LAPTOP), look(table, "Kira", SMALL_PHONE)
    assert in_sight(gm.get_by_text("3 open rolls"))
    assert in_sight(kira.locator(".roll.own .standing"))
    expect(kira.locator(".roll.terse")).to_have_count(2)
    table.do("accept all")
    expect(kira.locator(".post").last.locator(".told:visible").last).to_contain_text("Kira takes 2 damage")
    assert in_sight(kira.locator(".post").last.locator(".told:visible p").last)


def test_a_scrolled_phone_comes_back_to_a_roll_that_has_a_new_choice(site, look):
    table = site.table("d6", *ARMED["d6"], "option real_dice=all", demo=True)
    table.do('attack Rook "Stormtrooper 1"')
    rook = look(table, "Rook", SMALL_PHONE)
    expect(button(rook, "Let the table roll")).to_be_visible()
    rook.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
    table.do("rook 9")
    expect(rook.locator(".roll.yours")).to_contain_text("1 point")
    expect(rook.locator(".roll.yours h3")).to_be_in_viewport()
