"""Default tactics use the Force, and no sheet or edition can break either kind."""

import random
from collections import Counter
from functools import partial

import pytest

from holodice.engine.tactics import Fight
from holodice.forecast import fights, pool
from holodice.systems.d6.rules.powers import listed_powers
from tests.house_rules.tables import table_with

ANA = (
    'add Ana; set Ana Dexterity=3D Strength=3D "Light saber=5D" Control=7D Sense=6D Alter=7D cp=0;'
    "give Ana Lightsaber;"
)
WOUNDS = ["healthy", "wounded", "incapacitated", "mortally"]
WEAPONS = ["Lightsaber", "Grenade", "Hold-out", "Prod skill=Blasters damage=5D stun=yes"]
TROOPERS = 'add Trooper like="Armored trooper" count=2;'


@pytest.fixture
def given(monkeypatch):
    """The commands that a forecast's fights carry out, as (who, power or verb)."""
    counts = Counter()

    class Watched(Fight):
        def count(self, command):
            if command and (who := command.character()):
                counts[who.name, getattr(command, "power", command.verb())] += 1

        def do(self, command=None):
            if taken := super().do(command):
                self.count(command)
            return taken

        def answer(self, command):
            self.count(command)
            super().answer(command)

    monkeypatch.setattr(pool, "play_batch", partial(fights.play_batch, fight_type=Watched))
    return counts


def forecast(script, options="", tactics="default", count=30):
    table = table_with("d6", options, script, lambda sides: 5)
    return table.forecast(fights=count, seed=1, tactics=tactics, workers=1)


def test_lightsaber_combat_is_raised_and_wins_fights(given):
    without = forecast(ANA + TROOPERS, count=100)
    with_it = forecast(f"{ANA} learn Ana Lightsaber; {TROOPERS}", count=100)
    assert with_it.win_rate > without.win_rate + 0.1
    assert given["Ana", "Lightsaber combat"] >= 90 and given["Ana", "deflect"]


@pytest.mark.parametrize("change", ["set Ana Control=3D", "drop Ana Lightsaber"])
def test_it_is_not_raised_without_a_fair_chance_or_a_blade(change, given):
    forecast(f"{ANA} learn Ana Lightsaber; {change}; {TROOPERS}")
    assert given["Ana", "attack"] and not given["Ana", "Lightsaber combat"]


@pytest.mark.parametrize("power", ["Absorb energy", "Reduce injury", "Control pain"])
def test_a_power_that_saves_her_is_used(power, given):
    forecast(f'{ANA} add Ben; set Ben Strength=6D; set Ana Control=9D fp=1; learn Ana "{power}"; {TROOPERS}')
    assert given["Ana", power]
    assert bool(given["Ana", "force"]) == (power != "Reduce injury")


def test_a_force_point_waits_until_things_look_bad(given):
    forecast(f"{ANA} set Ana fp=1 Strength=20D; add Thug kind=npc")
    assert not given["Ana", "force"]
    forecast(f"{ANA} set Ana fp=1 Strength=20D; add Thug kind=npc count=2")
    assert given["Ana", "force"] == 30


def test_only_the_gms_own_use_a_dark_power(given):
    forecast(
        f"{ANA} learn Ana Injure; set Ana turned=yes Control=0D;"
        'add Adept like="Dark adept"; drop Adept Lightsaber'
    )
    assert given["Adept", "Injure"] and not given["Ana", "Injure"]


def test_plain_tactics_use_none_of_it(given):
    forecast('add Knight like=Jedi side=ally; add Adept like="Dark adept"', tactics="plain")
    assert {what for _, what in given} == {"attack"}


@pytest.mark.parametrize("tactics", ["plain", "default"])
@pytest.mark.parametrize("seed", range(6))
def test_any_force_users_can_be_forecast(seed, tactics):
    chance, lines = random.Random(seed), []
    for at, kind in enumerate(["", "", "kind=npc", "kind=npc", "kind=npc side=neutral"]):
        name = f"Someone{at}"
        codes = " ".join(f"{skill}={chance.choice([0, 1, 4, 9])}D" for skill in ("Control", "Sense", "Alter"))
        lines += [
            f"add {name} {kind}",
            f"set {name} {codes} fp={chance.randrange(3)} turned=yes Dexterity=4D",
            f"set {name} wound={chance.choice(WOUNDS if at % 2 else WOUNDS[:2])}",
            f"give {name} {chance.choice(WEAPONS)}",
            *(f'learn {name} "{power}"' for power in listed_powers() if chance.random() < 0.7),
        ]
    found = forecast(";".join(lines), "edition=second", tactics, count=10)
    assert found.fights == 10 and found.mean_rounds >= 1
