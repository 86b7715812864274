"""The builder and the Force page, by pressing what they offer."""

import pytest

import holodice
from holodice.engine.commands.options import opening_commands
from holodice.engine.views import pages
from holodice.exchange import house_rules
from holodice.refusal import Refused
from holodice.systems.d6.rules.creation import TEMPLATES
from holodice.systems.d6.rules.powers import listed_powers
from holodice.systems.d6.rules.species import SPECIES

MASTER = 'add Ana; set Ana Control=7D Sense=7D Alter=7D "Light saber=6D" fp=3 cp=0; give Ana Lightsaber'
EVERY_POWER = "; ".join(f'learn Ana "{name}"' for name in listed_powers())


def table_of(lines, die=4):
    table = holodice.Table("d6", dice=lambda sides: die)
    for line in filter(str.strip, lines.split(";")):
        table.do(line)
    return table


def ana(table):
    return table.viewer().named()["Ana"]


def page(table, title, seat="Ana"):
    viewer = table.viewer(seat)
    return next(each for each in pages.sheet(viewer, viewer.named()["Ana"]).pages if each.title == title)


def section(table, tab, title, seat="Ana"):
    return next(each for each in page(table, tab, seat).sections if each.title == title)


def rows(*where):
    return {row.label: row for row in section(*where).rows}


@pytest.mark.parametrize("rules", ["reset=yes", "attribute_dice=16 skill_dice=12", "whole_dice=yes"])
def test_every_template_and_every_species_is_ready(rules):
    table = table_of(f"option {rules}; add Ana")
    for at, template in enumerate(TEMPLATES):
        for name in list(SPECIES)[at :: len(TEMPLATES)]:
            for line in (f'template Ana "{template}"', f'species Ana "{name}"') * 2:
                table.do(line, "Ana")
                assert not table.preview("ready Ana").refusal, (line, template, name)


def test_one_template_leaves_nothing_behind_in_the_next():
    tried = table_of(
        "option edition=second; add Ana; template Ana Wookiee; template Ana Young; template Ana Young"
    )
    assert (ana(tried).species, ana(tried).fp, ana(tried).carried("Lightsaber").count) == ("Human", 2, 1)
    tried.do("template Ana Medic")
    fresh = table_of("option edition=second; add Ana; template Ana Medic")
    assert tried.view()["characters"] == fresh.view()["characters"]


def test_a_picked_species_brings_limits_that_the_gm_can_change_and_a_typed_one_does_not():
    table = table_of("add Ana; species Ana Wookiee; add Gor species=Wookiee; add Low; species Low Wookiee")

    def limits():
        viewer = table.viewer()
        return [viewer.state.limit(viewer.named()[name], "Strength") for name in ("Ana", "Gor", "Low")]

    assert limits() == [(8, 18), (3, 18), (8, 18)]
    assert ana(table).code("Strength") == 8
    table.do("limit Low Strength=3D/7D")
    table.do(section(table, "Build", "Limits for every Wookiee", None).form.command + " Strength=2D/5D")
    assert limits() == [(6, 15), (6, 15), (9, 21)]
    table.do("limit Ana Strength= species=yes")
    table.do("species Low Bith", "Low")
    assert limits() == [(8, 18), (3, 18), (9, 21)]
    table.do("set Ana species=Human")
    assert limits()[0] == (6, 12) and not ana(table).abilities


def test_a_force_skill_begins_and_ends_with_a_whole_die():
    table, seen = table_of("add Ana"), []
    for way in ("more", "more", "less", "less"):
        table.do(getattr(rows(table, "Build", "The Force")["Control"], way).filled(), "Ana")
        seen.append((ana(table).code("Control"), page(table, "Build").banner[0].text))
    left = [f"Attributes: {dice} left" for dice in ("5D", "4D+2", "5D", "6D")]
    assert seen == list(zip([3, 4, 3, 0], left, strict=True))
    assert "The Force" not in [each.title for each in page(table, "Skills").sections]


@pytest.mark.parametrize("seat", [None, "Ana"])
@pytest.mark.parametrize("then", ["", "start", "set Ana wound=wounded; set Thug wound=mortal; start"])
def test_every_offer_on_the_pages_is_accepted(seat, then):
    knows = f"{EVERY_POWER}; unlearn Ana Farseeing; specialize Ana Dodge Bolts"
    table = table_of(f"{MASTER}; {knows}; add Thug kind=npc; {then}")
    typed = {"name": ["Levitate"], "alter": ["10"], "what": ["Pistols"]}
    offers = [each for each in table.scene(seat).actions.get("Ana", []) if each.command != "say Ana"]
    tabs = ["Force"] if then and seat else ["Force", "Build"]
    for part in [each for tab in tabs for each in page(table, tab, seat).sections]:
        offers += [each for each in part.offers if each.label != "Add a custom skill"]
        offers += [each for row in part.rows for each in (row.roll, *row.offers) if each]
    assert sum(each.command.startswith("power") for each in offers) >= 18
    for offer in offers:
        line = offer.filled(typed if offer.command.startswith(("invent", "specialize")) else {})
        assert not table.preview(line, seat).refusal, line


def test_a_player_sees_each_powers_chance_but_nothing_of_an_npcs_resistance():
    told = []
    for perception in ("1D", "9D"):
        table = table_of(f"{MASTER}; {EVERY_POWER}; add Thug kind=npc; set Thug Perception={perception}")
        table.do("set Ana Control=3D")
        told.append(rows(table, "Force", "Powers"))
    assert told[0] == told[1]
    assert told[0]["Resist stun"].value == "9%"  # 20 of the 216 falls of 3D reach 15.
    assert told[0]["Lightsaber combat"].hint.startswith("Control 2D against 15, then Sense 6D against 10.")
    assert told[0]["Injure (dark side)"].value == "resisted"
    assert "Dark Side Point" in told[0]["Injure (dark side)"].roll.confirm


def test_each_of_two_spent_points_is_judged_on_the_form():
    table = table_of(f"{MASTER}; force Ana; check Ana Search 1; accept all; force Ana")
    close = next(each for each in table.scene().offers if each.command.startswith("close"))
    first, second = (choice.value for choice in close.fields[-1].choices)
    assert first != second
    for answers, points in (({"lost": [first, second]}, 1), ({"lost": [first], "doubled": [second]}, 3)):
        table.do(close.filled(answers))
        assert ana(table).fp == points
        table.do("undo")


def test_the_printed_sheet_has_the_force_specializations_and_abilities():
    table = table_of("add Ana; template Ana Young; species Ana Ewok; specialize Ana Dodge Bolts")
    labels = {row.label for part in pages.printed(table.viewer(), ana(table)) for row in part.rows}
    assert {"Control", "Lightsaber combat", "Force Points", "Dodge: Bolts", ana(table).abilities} <= labels


def test_a_rules_file_keeps_an_option_that_was_put_back_after_the_edition():
    first, second = table_of("option edition=second; option wild_die=no cp_cap=none"), table_of("")
    house_rules.load(second, house_rules.save(first).data)
    assert second.viewer().state.rules == first.viewer().state.rules
    assert not second.viewer().state.rules.wild_die


def test_an_edition_is_checked_before_a_table_is_made():
    d6, stell = (holodice.Table(name).system for name in ("d6", "stell"))
    assert [opening_commands(d6, text) for text in ("", "simple", "Sec")] == [
        [],
        [],
        ["option edition=second"],
    ]
    for system, text in ((d6, "third"), (stell, "second")):
        with pytest.raises(Refused, match="edition"):
            opening_commands(system, text)


def test_no_move_is_offered_while_a_power_could_answer_a_hit():
    table = table_of(f"{MASTER}; {EVERY_POWER}; add Thug kind=npc; start; damage Ana 6D type=energy")
    for power in ("Absorb energy", "Reduce injury"):
        scene = table.scene("Ana")
        attempt, decline = scene.rolls[0].offers
        assert attempt.label.startswith(power) and not table.preview(attempt.filled(), "Ana").refusal
        assert not [each for each in scene.actions["Ana"] if each.command.startswith(("attack", "power"))]
        table.do(decline.filled(), "Ana")
    assert ana(table).down


def test_a_bolt_that_cannot_be_sent_back_says_why():
    setup = f'{MASTER}; {EVERY_POWER}; add Thug kind=npc; set Thug Blasters=4D; give Thug "Blaster pistol"'
    shot = 'start; power Ana "Lightsaber combat"; round; attack Thug Ana; defend Ana "Light saber"'
    table = table_of(f"{setup}; {shot}")
    assert table.scene("Ana").actions["Ana"][0].label == "Send the bolt back: Control 4D"
    table.do("set Ana Control=3D")
    assert any("cannot be sent back" in line and "under 1D" in line for line in table.scene("Ana").prompts)


def test_a_player_sets_a_blaster_to_stun_and_takes_a_full_defense():
    armed = 'add Ana; set Ana Dexterity=4D cp=0; give Ana "Blaster pistol"; add Thug like="Dock guard"'
    table = table_of(f"option edition=second; {armed}; start; attack Thug Ana", die=5)
    full = next(each for each in table.scene("Ana").rolls[0].offers if "full defense" in each.label)
    table.do(full.filled(), "Ana")
    assert ana(table).full_defense and not table.scene().rolls
    table.do("round")
    attack = next(each for each in table.scene("Ana").actions["Ana"] if each.label == "Attack")
    table.do(attack.filled({"stun": ["yes"]}), "Ana")
    table.do("defend Thug none")
    table.do("accept all")
    thug = table.viewer().named()["Thug"]
    assert thug.down and str(thug.wound) == "healthy"


def test_a_specialization_of_an_unlisted_skill_is_on_the_sheet():
    table = holodice.Table("d6")
    for line in ("add Ann", "specialize Ann Tactics Squads"):
        table.do(line)
    assert "Squads" in [row.label for part in table.sheet("Ann").pages[1].sections for row in part.rows]


def test_only_the_gm_gives_a_templates_lightsaber():
    table = holodice.Table("d6")
    table.do("add Ann")
    assert "only the GM can give" in str(table.do("template Ann Young", "Ann"))
    assert "Lightsaber" not in table.view()["characters"]["Ann"]["gear"]
    table.do("template Ann Young")
    assert "Lightsaber" in table.view()["characters"]["Ann"]["gear"]


def test_on_a_draft_only_a_specialization_one_die_ahead_follows_its_skill():
    table = holodice.Table("d6")
    for line in ("add Ann", "specialize Ann Blasters Rifle", "specialize Ann Blasters Pistol code=5D"):
        table.do(line)
    table.do("set Ann Blasters=6D")
    skills = table.view()["characters"]["Ann"]["skills"]
    assert (skills["Rifle"], skills["Pistol"]) == ("7D", "5D")


def test_the_reason_that_a_power_cannot_be_used_is_given_whole():
    table = table_of(f"{MASTER}; {EVERY_POWER}")
    table.do('set Ana name="Ana; the Bold"')
    viewer = table.viewer()
    force = pages.sheet(viewer, viewer.named()["Ana; the Bold"]).pages
    hints = [row.hint for page in force for section in page.sections for row in section.rows]
    assert any("Not now: Ana; the Bold is not hurt" in hint for hint in hints)
