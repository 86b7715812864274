"""Careless games among Force users, and twin tables that differ only in a Force user's secrets."""

import pytest

from holodice.systems.d6.rules.powers import listed_powers
from holodice.systems.d6.views import offers
from tests.engine.test_careless_games import play_game, press_and_undo
from tests.engine.test_secrets import answer, check_alike
from tests.house_rules.tables import table_with
from tests.random_play import careless_move, typed_move

SETUP = [
    "end",
    "set Kira Control=7D Sense=6D Alter=6D fp=4 sensitive=yes",
    "set Hunter Control=8D fp=2 cp=9",
    "give Kira Lightsaber",
    *(f'learn Kira "{power}"' for power in listed_powers()),
    *(f"learn Hunter {power}" for power in ("Absorb", "Reduce", "Resist", "Control pain")),
    'add Adept like="Dark adept"',
    "set Adept Control=8D Alter=7D",
    "add Knight like=Jedi hidden=yes",
    "power Kira Lightsaber rolled=20 rolled=20",
    "accept all",
    "start",
]
FROM_ANYONE = [
    *["power {me} Lightsaber", "power {me} Absorb", "power {me} Reduce", "power {me} Control pain"],
    *["power {me} Injure {npc}", "power {me} Force lightning {npc}", "power {me} Transfer {any}"],
    *["power {me} Affect {any}", "power {me} Enhance Strength", "power {me} Concentration", "force {me}"],
    *["deflect {me} {npc}", "defend {me} Light saber", "defend {me} Dodge full=yes", "cp {me} 2"],
    "attack {me} {npc} stun=yes",
]
FROM_THE_GM = [
    *["attack Unit {me} weapon=Blaster rolled=14"] * 4,
    *["power Adept Force lightning {me}", "power Adept Injure {me}", "power Knight Affect {me}"] * 2,
    *["damage all 5D type=energy", "damage {any} 6D stun=yes", "darkside {any}", "force {npc}", "round"],
    *["option defense=each", "option defense=round", "option wounded_twice=no", "set {me} wound=healthy"],
]


def forceful_move(table, chance):
    state = table.journal.now().state
    assert all(min(sheet.fp, sheet.cp) >= 0 for sheet in state.characters.values())
    viewer, sheet = table.viewer(None), state.player("Kira")
    assert offers._skills(viewer, sheet) == offers._skills.__wrapped__(viewer, sheet), "a kept list is stale"
    if chance.random() < 0.55:
        return careless_move(table, chance)
    seat = chance.choice([None, None, *state.players()])
    return typed_move(table, chance, seat, FROM_ANYONE + FROM_THE_GM * (not seat))


@pytest.mark.parametrize(
    "options", ["", "edition=second", "edition=second real_dice=all player_dice=yes"], ids=str
)
def test_the_rules_hold_among_force_users(options):
    seen = play_game("d6", options, 0, 80, forceful_move, SETUP)
    assert seen["overlap"] and seen["offer"]


def test_every_offer_to_a_jedi_is_accepted_saved_and_undone():
    press_and_undo("edition=second", SETUP, 40)


def twin(lines):
    script = (
        "add Rook; set Rook Sense=4D Alter=4D; learn Rook Injure; learn Rook Receptive; add Tank kind=npc;"
    )
    return table_with("d6", "edition=second", f"{script} start; {lines}", lambda sides: 4)


@pytest.mark.parametrize(
    "secret",
    [
        "add Zed like=Jedi hidden=yes; force Zed; power Zed Lightsaber; accept all",
        'add Zed like="Dark adept" hidden=yes; darkside Zed; power Zed Telekinesis; accept all',
        "set Tank Control=9D Sense=3D fp=3 dsp=2 turned=yes sensitive=yes; learn Tank Absorb",
    ],
)
def test_a_force_users_secrets_change_nothing_that_a_player_is_sent(secret):
    twins = [twin(secret), twin("")]
    check_alike(twins, "Rook")
    for line in ("power Rook Injure Tank", "power Rook Receptive Tank", "check Tank Control"):
        one, other = (
            (answer(table.odds, line, "Rook"), table.preview(line, "Rook"), table.complete(line, "Rook"))
            for table in twins
        )
        assert one == other


def test_a_hidden_user_and_a_hidden_target_go_unnamed():
    hidden = 'add Zed like="Dark adept" hidden=yes; set Zed Control=9D Alter=9D;'
    table = twin(f"{hidden} power Zed Force lightning Rook; accept all; power Rook Receptive Zed; accept all")
    sent = repr([table.log("Rook", limit=50), table.scene("Rook"), table.view("Rook")])
    assert "Force lightning" in sent and "Zed" not in sent and "Dark Side Point" not in sent.split("Scene")[0]


def test_a_power_used_on_an_attribute_has_odds_and_a_preview():
    table = twin("set Rook Control=5D; learn Rook Enhance")
    named = table.odds("power Rook Enhance attribute=Strength", "Rook")
    assert len(named) > 1 and table.odds("power Rook Enhance Strength", "Rook") == named
    assert table.preview("power Rook Enhance Strength", "Rook").odds
