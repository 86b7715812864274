"""Forecasts and tuning among vehicles."""

import random

import pytest
from icepool import d6

import holodice
from holodice.forecast.knobs import knobs
from holodice.systems.d6.commands.fighting import Attack
from holodice.systems.d6.rules.attacks import AttackRoll
from holodice.systems.d6.rules.craft import STATIONS
from holodice.systems.d6.rules.vehicle_sheets import STOCK
from tests.forecast.tables import near, plain, table_of
from tests.forecast.test_force import forecast, given  # noqa: F401

CREW = (
    'add Heron "like=Tramp freighter" side=ally crew=none;'
    + "".join(
        f"add {name}; set {name} Mechanical=4D Technical=4D cp=0; board {name} Heron as={station};"
        for name, station in (("Ana", "pilot"), ("Bel", "gunner"), ("Cy", "operator"))
    )
    + 'add Wasp "like=Patrol fighter" count=4'
)


def test_a_duel_in_which_any_hit_destroys_has_its_exact_chance():
    ship = "kind=vehicle scale=starfighter hull=1D"
    table = table_of(
        "d6",
        f"add Dart {ship} side=ally crew=3D; give Dart Gun damage=22D;"
        f"add Wasp {ship} crew=2D; give Wasp Gun damage=22D control=1D+1",
    )
    mine, theirs = (float((3 @ d6 + pips >= 10).mean()) for pips in (0, 1))
    found = plain(table, 1500)
    assert near(found.win_rate, mine / (1 - (1 - mine) * (1 - theirs)), 1500)
    assert found.characters[0].sentence() == f"Dart is destroyed in {1 - found.win_rate:.0%}."


def test_a_crew_works_its_stations_and_does_better_for_it(given):  # noqa: F811
    careless = forecast(CREW, tactics="plain", count=40)
    given.clear()
    assert forecast(CREW, count=40).win_rate > careless.win_rate + 0.2
    assert given["Cy", "shields"] and given["Cy", "repair"] and given["Bel", "attack"]
    assert not given["Cy", "attack"]


def test_somebody_takes_over_from_a_fallen_pilot(given):  # noqa: F811
    forecast(f"{CREW}; set Ana wound=incapacitated", count=5)
    assert given["Cy", "board"] >= 5


def test_a_flight_can_be_tuned_but_not_a_ship_with_people_aboard():
    table = table_of("d6", f"{CREW}; add Barge like=Landspeeder; add Thug kind=npc; board Thug Barge")
    assert [knob.name for knob in knobs(table.journal.now())] == ["Wasp count"]


@pytest.mark.parametrize("tactics", ["plain", "default"])
@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_people_and_craft_can_be_forecast(seed, tactics):
    chance, lines = random.Random(seed), ["add Ana", "add Thug kind=npc"]
    for side in ("ally", "foe"):
        for at in range(2):
            crew = chance.choice(["none", "3D"])
            lines.append(f'add {side}{at} "like={chance.choice(list(STOCK))}" side={side} crew={crew}')
        for station in chance.sample(STATIONS, 2):
            lines.append(f'add {side}{station} "like=Dock guard" side={side}')
            lines.append(f"board {side}{station} {side}0 as={station}")
        lines.append(f'set {side}1 "damage={chance.choice(["sound", "heavy", "destroyed"])}"')
    found = forecast(";".join(lines), chance.choice(["", "edition=second"]), tactics, count=3)
    assert found.fights == 3 and found.mean_rounds >= 1


@pytest.mark.parametrize("tactics", ["plain", "default"])
def test_a_fight_with_boarders_goes_as_it_would_on_foot(tactics):
    duel = (
        'add Ana; set Ana cp=0; give Ana "Blaster pistol"; add Raider kind=npc; give Raider "Blaster rifle";'
    )
    aboard = 'add Heron "like=Tramp freighter" side=ally crew=none; board Ana Heron; board Raider Heron'
    on_foot, inside = (
        table_of("d6", script.strip(";")).forecast(fights=300, seed=1, tactics=tactics, workers=1).win_rate
        for script in (duel, duel + aboard)
    )
    assert 0.1 < on_foot < 0.9 and abs(inside - on_foot) < 0.12


def test_a_foe_that_has_jumped_is_out_of_the_forecast():
    gone = plain(
        table_of("d6", f'{CREW}; add Last like=Wasp; start; remove "Wasp 4"; set Last jumped=yes'), 30
    )
    never_there = plain(table_of("d6", f'{CREW}; start; remove "Wasp 4"'), 30)
    assert gone.win_rate == never_there.win_rate > 0


def test_nobody_fires_on_a_ship_that_their_side_has_just_taken(monkeypatch):
    shots, carry_out = [], Attack.carry_out

    def watched(attack, play, roll):
        shots.append(attack.who.side is attack.target.side)
        carry_out(attack, play, roll)

    monkeypatch.setattr(Attack, "carry_out", watched)
    forecast(
        'add Ana; add Prize "like=Tramp freighter" side=ally crew=none; board Ana Prize as=passenger;'
        "add Pirate kind=npc; set Pirate Mechanical=5D; board Pirate Prize as=passenger;"
        'add Wasp "like=Patrol fighter"',
        count=20,
    )
    assert shots and not any(shots)


def test_a_large_crews_points_are_weighed_only_a_few_times_for_each_blow(monkeypatch):
    crew = [f'set "Hand {n}" cp=5 Strength=3D' for n in range(1, 41)]
    table = holodice.Table("d6")
    for line in (
        *['add Heron "like=Tramp freighter" side=ally crew=none', "add Ana", "board Ana Heron"],
        *['add Hand "like=Dock guard" side=ally count=40', "board Hand Heron", *crew],
        'add Wasp "like=Strike fighter" count=3',
    ):
        table.do(line)
    weighed, points_matter = [], AttackRoll.points_matter

    def watched(roll, state, throw):
        weighed.append(throw)
        return points_matter(roll, state, throw)

    monkeypatch.setattr(AttackRoll, "points_matter", watched)
    table.forecast(fights=2, seed=1, workers=1)
    blows = len(set(map(id, weighed)))
    assert blows > 40 and len(weighed) < 4 * blows
