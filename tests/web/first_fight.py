"""The manual's first fight, played as its reader would. docs/screenshots.py takes the pictures from it."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.web.acting import button, caught_up, form_of, until
from tests.web.serving import LAPTOP, PHONE, Dice

PAGE = Path(__file__).parents[2] / "docs" / "first-fight.md"
LABELLED = "button, summary, label.chip, label.field > span, strong"


class FirstFight:
    def __init__(self, site, visit, screen=LAPTOP, save=lambda subject, name: None):
        self.site, self.visit, self.screen, self.save = site, visit, screen, save
        self.met = set()

    def play(self):
        """Fails if a button is gone, or if the page has a name in bold that was not met on the way."""
        self.stell()
        self.d6()
        assert self.met == set(re.findall(r"\*\*(.+?)\*\*", PAGE.read_text(encoding="utf-8")))

    def find(self, label, part="body", page=None):
        """What is in sight with this label. It may go on with a figure or a colon, as Undo does."""
        self.met.add(label)
        words = re.escape(label).replace(r"\ ", r"\s+")
        found = (page or self.gm).locator(part).locator(LABELLED)
        found = found.filter(
            has_text=re.compile(rf"^\s*{words}(\s*$|:| \+\d|\s+healthy)"), visible=True
        ).first
        found.wait_for()
        return found

    def press(self, label, part="body"):
        """Press something that gives a command, and wait for the answer."""
        before = self.table.journal.now().head.number
        self.find(label, part).click()
        until(self.gm, lambda: self.table.journal.now().head.number > before, True)
        caught_up(self.gm, self.table)

    def open_demo(self, system):
        self.gm = self.visit(self.site.store.url(self.site.store.host_token()), self.screen, live=False)
        self.gm.get_by_role("link", name="See a first fight").click(trial=True)  # Nothing lies over it.
        self.find("Play the demo", f'section:has(> h2:text-is("{system}"))').click()
        self.gm.wait_for_selector("body[data-live]")
        self.table = self.site.store.open(f"{system} demo")
        self.table.dice = Dice()
        self.latest, self.rolls = self.gm.locator("#posts > *").last, self.gm.locator("#rolls")

    def type_die(self, die):
        self.find("Die rolled in game", "#moves").click()
        self.gm.keyboard.type(str(die))

    def stell(self):
        self.open_demo("Stell's d100")
        gm = self.gm
        odds = form_of(gm.locator("#moves"), "Attack").locator("output")
        expect(odds).to_contain_text("10% crit success")
        self.save(gm, "opening")

        self.find("Duelist").click()
        expect(odds).to_contain_text("20% crit success")
        self.save(gm.locator("#moves"), "attack")
        self.type_die(57)
        self.press("Attack")
        expect(self.latest).to_contain_text("Kira attacks Droid 1: 67, success.")
        self.save(self.latest, "result")

        self.type_die(35)
        self.press("Attack")
        self.save(self.rolls, "open-roll")
        self.press("Spend 1 fate: success")
        self.type_die(20)
        self.press("Attack")
        self.find("Re-roll at +20")
        self.press("Accept")

        self.press("Volley")
        self.find("Defend", "#rolls")
        self.save(self.rolls, "volley")
        for label in ("Accept all", "Attack", "Accept all", "Next round", "Undo"):
            self.press(label)
        expect(gm.locator("#status")).to_contain_text("Round 1")
        self.press("Redo")

        self.invite()
        self.find("More", "#tools").click()
        self.press("End fight")
        self.press("Next scene")
        expect(gm.locator("#scene h2")).to_have_text("The last garden")

    def invite(self):
        """The Wi-Fi stays closed, and the phone is a private window."""
        self.find("Seats").click()
        self.find("My Wi-Fi", "#reach")
        self.find("Open", "#reach")
        self.find("Invite link").click()
        phone = self.visit(self.gm.get_by_label("The link").input_value(), PHONE, live=False)
        phone.get_by_label("Your name").fill("Sam")
        self.find("Take a seat", page=phone).click()
        phone.wait_for_selector("body[data-live]")
        self.find("Play Kira", page=phone).click()
        expect(form_of(phone, "Attack").locator("output")).to_contain_text("success")
        self.save(phone, "player")
        button(self.gm.locator("#drawer"), "Close").click()

    def d6(self):
        self.open_demo("Star Wars D6")
        self.table.dice.script.extend([4, 2, 5, 1, 3, 3, 1, 2, 5, 2, 4, 3, 5, 4, 4])
        self.find("Dodge", "#moves").click()
        self.press("Attack")
        self.save(self.rolls, "d6-hit")
        self.press("Rook: Accept")
        self.press("Take the hit")
        expect(self.latest).to_contain_text("Guard 1 is wounded")
        self.save(self.latest, "d6-wound")

        self.press("Next turn")
        self.find("Guard 2", "#cast").click()
        expect(self.gm.locator("#moves .name")).to_have_attribute("title", "Guard 2")
        self.press("Attack")
        expect(self.rolls).to_contain_text(re.compile(r"Dodge 5D: \d+%"))
        self.press("Accept all")
        self.press("Next round")
