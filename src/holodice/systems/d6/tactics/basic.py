"""The plain tactics, and the sensible ones that the default builds on."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter

from msgspec.structs import replace

from holodice.dice import pool_odds
from holodice.engine.state.characters import ALLY
from holodice.engine.state.effects import DEFENSE, RESISTANCE
from holodice.engine.tactics import Tactics
from holodice.refusal import Refused
from holodice.systems.d6.commands.care import Aid, Stabilize
from holodice.systems.d6.commands.crewing import Repair, Shields
from holodice.systems.d6.commands.defending import Declare
from holodice.systems.d6.commands.dice import Cp
from holodice.systems.d6.commands.fighting import Attack
from holodice.systems.d6.rules import vehicles
from holodice.systems.d6.rules.attacks import AttackRoll
from holodice.systems.d6.rules.catalog import MEDPAC, UNARMED, Item
from holodice.systems.d6.rules.checks import FIRST_AID
from holodice.systems.d6.rules.codes import DIE
from holodice.systems.d6.rules.craft import DAMAGE_LEVELS
from holodice.systems.d6.rules.defenses import ANSWERS, DEFENSES, NONE, equipped_for
from holodice.systems.d6.rules.game import AnyRoll, D6Play, Game, attacks
from holodice.systems.d6.rules.outcomes import (
    INCAPACITATED,
    MISS,
    SEVERITY,
    Outcome,
    wound_after,
)
from holodice.systems.d6.rules.ranges import FULL_COVER
from holodice.systems.d6.rules.sheet import Sheet
from holodice.systems.d6.rules.throws import Throw
from holodice.systems.d6.tactics import crews
from holodice.systems.d6.tactics.crews import D6Fight

SURE_SHOT = 0.8  # A second attack is taken only if both keep this chance to hit.
FAIR_CHANCE = 0.5  # First aid is tried only with this chance.
RESERVE = 2  # Points that are kept for staying on one's feet.
WORTH_OF_A_POINT = 4  # A point is spent for a shortfall of up to this.
_IS_COMPLETE = attrgetter("complete")


class Plain(Tactics[Game, Sheet, AnyRoll]):
    note = (
        "In Dexterity order, everyone able makes one attack with their first weapon on a random enemy."
        " Nobody defends, spends points or gives first aid. Those aboard a vehicle share its hits."
    )
    keeps_gm_order = makes_choices = False

    def prepare(self, play: D6Play) -> None:
        state = play.state
        state.rules, state.until, state.species = replace(state.rules, real_dice="no"), None, {}
        has_vehicles = any(sheet.craft for sheet in state.characters.values())
        for sheet in state.characters.values():
            sheet.background, sheet.ledgers = {}, {}
            sheet.gear = [item for item in sheet.gear if _matters(sheet, item)]
            if not (state.rolls or has_vehicles):
                _forget_peaceful_skills(sheet)
        for hit in () if self.makes_choices else attacks(play):
            for target in hit.targets:
                target.answer = target.answer or NONE

    def copier(self, state: Game) -> Callable[[], Game] | None:
        """No fight changes a sheet's codes or powers, so the copies share those."""
        if state.rolls or any(
            c.effects or c.defenses or c.standing or c.craft for c in state.characters.values()
        ):
            return None
        sheets = state.characters.items()

        def copy() -> Game:
            characters = {
                who: replace(
                    c, effects=[], defenses=[], standing=[], ledgers={}, gear=[*map(replace, c.gear)]
                )
                for who, c in sheets
            }
            return replace(state, characters=characters, rolls=[], had_turn=[*state.had_turn], calls={})

        return copy

    def play_round(self, fight: D6Fight, order: list[Sheet]) -> None:
        if fight.vehicles and not crews.goes_on(fight):
            return
        for sheet in order:
            if not (sheet.id in fight.fallen or sheet.taken):
                enemies = fight.foes if sheet.side is ALLY else fight.allies
                target = fight.pick(crews.within_reach(fight, sheet) if fight.vehicles else enemies)
                if target.cover:
                    target = _in_the_open(fight, sheet, target)
                fight.do(Attack(sheet, target, defense=NONE))
                if fight.vehicles:
                    if not crews.goes_on_after(fight, target):
                        return
                elif target.down and fight.fell(target):
                    return

    def is_dying(self, sheet: Sheet) -> bool:
        return sheet.dying > 0


class Sensible(Plain):
    note = (
        "Everyone declares a defense when it is worth the die, attacks twice when sure to hit, and spends"
        " Character Points on near misses and to stay standing. Players gang up on the most hurt foe and give"
        " first aid to the fallen; foes attack at random. Crews raise shields, evade and make repairs."
    )
    keeps_gm_order = makes_choices = True

    def __init__(self) -> None:
        self._declarations: dict[tuple[object, ...], tuple[int, list[str]]] = {}

    def play_round(self, fight: D6Fight, order: list[Sheet]) -> None:
        if fight.vehicles:
            if not crews.goes_on(fight):
                return
            crews.fill_empty_seats(fight)
            if not (fight.allies and fight.foes):
                return
        for sheet in (*fight.allies, *fight.foes, *fight.sheltered):
            if not (sheet.held or sheet.defenses) and sheet.declared is None:
                fight.do(Declare(sheet, *self.declaration(fight, sheet)))
        for sheet in order:
            for _ in range(0 if sheet.down else sheet.allowed - sheet.taken):
                if not self._act(fight, sheet):
                    return

    def _act(self, fight: D6Fight, sheet: Sheet) -> bool:
        """Take one action. False if that has ended the fight."""
        enemies, weapon = fight.enemies(sheet), ""
        if fight.vehicles:
            if any(_is_worth_trying(fight, c) and fight.do(c) for c in crews.chores(fight, sheet)):
                return True
            enemies = crews.likely_targets(fight, sheet)
        if sheet.side is not ALLY or not sheet.is_player:
            target = _in_the_open(fight, sheet, fight.pick(enemies))
        elif fight.fallen and _give_aid(fight, sheet):
            return True
        else:
            target = max(enemies, key=_appeal)
        if fight.vehicles:
            weapon = crews.best_gun(fight, sheet, target)
        fight.do(Attack(sheet, target, weapon, defense="" if target.defenses or target.craft else NONE))
        return (
            crews.goes_on_after(fight, target) if fight.vehicles else not (target.down and fight.fell(target))
        )

    def declaration(self, fight: D6Fight, sheet: Sheet) -> tuple[int, list[str]]:
        """Working one out is slow, so it is kept for the same state of health and the same odds against."""
        enemies = fight.enemies(sheet)
        attackers = min(round(2 * len(enemies) / len(fight.enemies(enemies[0]))), 8) / 2
        key: tuple[object, ...] = (sheet.id, sheet.wound, len(sheet.effects), attackers)
        if fight.vehicles and (vehicle := vehicles.carrier(fight.state, sheet)).craft:
            key += (sheet.station, len(vehicle.effects), *(hit.loss for hit in vehicle.craft.hits))
        if key not in self._declarations:
            self._declarations[key] = _best_declaration(fight, sheet, attackers)
        return self._declarations[key]

    def choose(self, fight: D6Fight, roll: AnyRoll) -> None:
        throw = next(filter(_IS_COMPLETE, roll.pending()), None)
        if throw and _worth_a_point(fight.state, roll, throw):
            fight.answer(Cp(fight.state.characters[throw.who], roll=roll.id))
        else:
            fight.accept(roll, throw.who if throw else 0)


def _appeal(foe: Sheet) -> tuple[bool, int]:
    """As a target: being in the open counts first, and then being hurt."""
    hurt = DAMAGE_LEVELS.index(foe.craft.damage) if foe.craft else SEVERITY[foe.wound]
    return foe.cover != FULL_COVER, hurt


def _is_worth_trying(fight: D6Fight, command: Aid | Stabilize | Shields | Repair) -> bool:
    roll = command.planned(fight)
    return roll is not None and _chance(roll.throws()[0].pips, roll.difficulty or 0) >= FAIR_CHANCE


def _in_the_open(fight: D6Fight, sheet: Sheet, target: Sheet) -> Sheet:
    """Nobody wastes a shot on full cover while another enemy is in the open."""
    enemies = fight.enemies(sheet)
    if target.cover == FULL_COVER and sheet.first_weapon().reach() == "ranged":
        return fight.pick([enemy for enemy in enemies if enemy.cover != FULL_COVER] or enemies)
    return target


def _matters(sheet: Sheet, item: Item) -> bool:
    """Every fight copies the gear, so the rest is left behind."""
    fired = any(other.fires == item.name for other in sheet.gear)
    return bool(item.skill or item.worn or item.is_melee or fired or item.name == MEDPAC)


def _forget_peaceful_skills(sheet: Sheet) -> None:
    skills = {
        *DEFENSES,
        UNARMED.skill,
        FIRST_AID,
        *sheet.custom,
        *sheet.specialties.values(),
        *(item.skill for item in sheet.gear),
    }
    attributes = {"Dexterity", "Perception", "Strength", *map(sheet.attribute_of, skills)}
    sheet.skills = {name: pips for name, pips in sheet.skills.items() if name in skills}
    sheet.attributes = {name: pips for name, pips in sheet.attributes.items() if name in attributes}
    sheet.bought, sheet.limits = {}, {}


def _give_aid(fight: D6Fight, medic: Sheet) -> bool:
    """Get a friend back on their feet, or stop one from dying."""
    for friend in fight.state.characters.values():
        if friend.side is not medic.side or friend.aboard != medic.aboard:
            continue
        if friend.dying or (friend.wound is INCAPACITATED and (not friend.tended or medic.carried(MEDPAC))):
            command = Stabilize(medic, friend) if friend.dying else Aid(medic, friend)
            if _is_worth_trying(fight, command):
                fight.do(command)
                fight.muster()
                return True
    return False


@lru_cache(maxsize=4096)
def _chance(pips: int, needed: int) -> float:
    return float(pool_odds(*divmod(pips, DIE)).at_least(needed)) if pips >= DIE else 0.0


@lru_cache(maxsize=4096)
def _blocks(guard: int, handicap: int, aim: int, difficulty: int) -> float:
    """The chance that an attack would have hit, and is blocked."""
    totals = pool_odds(*divmod(max(aim, 0), DIE)).items()
    return sum(float(p) * _chance(guard, total + handicap) for total, p in totals if total >= difficulty)


def _best_declaration(fight: D6Fight, sheet: Sheet, attackers: float) -> tuple[int, list[str]]:
    """The number of attacks and the defense that give the most hits, landed or blocked."""
    state, enemies, worths = fight.state, fight.enemies(sheet), {(1, ""): 0.0}
    body = vehicles.flown_by(state, sheet) or sheet  # A pilot defends their vehicle.
    threat = _usual_threat(fight, sheet, body)
    guards = [each for each in ANSWERS[threat.reach] if equipped_for(body, each)] if threat else []
    for actions in (1, 2):
        best_aim = 0.0
        for defense in ("", *guards):
            trial = replace(sheet, declared=actions, defenses=[defense] if defense else [])
            roll = Attack(trial, enemies[0]).planned(fight)
            hits = _chance(roll.throws()[0].pips, roll.difficulty) if roll else 0
            best_aim = max(best_aim, hits)
            if (roll or body.craft) and (actions == 1 or hits >= SURE_SHOT):
                blocks = _chance_to_block(state, threat, trial, defense) if threat and defense else 0
                worths[actions, defense] = actions * hits + attackers * blocks
        if best_aim < SURE_SHOT:  # Two attacks would be less sure still.
            break
    actions, defense = max(worths, key=worths.__getitem__)
    return actions, [defense] if defense else []


def _chance_to_block(state: Game, threat: AttackRoll, sheet: Sheet, defense: str) -> float:
    try:
        guard = threat.defense(state, threat.targets[0], defense, as_if=sheet)
    except Refused:
        return 0
    return _blocks(guard.pips, ANSWERS[threat.reach][defense], threat.throws()[0].pips, threat.difficulty)


def _usual_threat(fight: D6Fight, sheet: Sheet, body: Sheet) -> AttackRoll | None:
    """The first of the attacks that the enemies could make, of the commonest reach."""
    enemies = [*fight.enemies(sheet), *(c for c in fight.sheltered if c.side is not sheet.side)]
    attacks = (Attack(replace(enemy, declared=None, defenses=[]), body) for enemy in enemies)
    threats = filter(None, (attack.planned(fight) for attack in attacks))
    reaches = {c.first_weapon().reach() for c in enemies}
    if reaches == {"ranged"} or (len(reaches) == 1 and not fight.vehicles):
        return next(threats, None)
    rolls = list(threats)
    counts = Counter(roll.reach for roll in rolls)
    return max(rolls, key=lambda roll: counts[roll.reach], default=None)


def _worth_a_point(state: Game, roll: AnyRoll, throw: Throw) -> bool:
    if throw.waived or not (points := roll.spendable(state, throw)):
        return False
    sheet, now = state.characters[throw.who], roll.outcome(throw, throw.total)
    if throw.purpose is RESISTANCE:
        as_it_is, with_all, with_one = (
            SEVERITY[
                wound_after(
                    sheet.wound,
                    Outcome(roll.outcome(throw, throw.total + WORTH_OF_A_POINT * spent)),
                    state.rules.wounded_twice,
                )
            ]
            for spent in (0, points, 1)
        )
        if as_it_is >= SEVERITY[INCAPACITATED]:
            return with_all < as_it_is
        return with_one < as_it_is and sheet.cp > RESERVE
    if throw.purpose is DEFENSE:
        return roll.outcome(throw, throw.total + WORTH_OF_A_POINT) != now
    is_near_miss = (
        now in (MISS, Outcome.FAIL) and roll.outcome(throw, throw.total + WORTH_OF_A_POINT - 1) != now
    )
    return is_near_miss and sheet.cp > RESERVE
