"""How a forecast plays D6."""

from collections import Counter
from functools import lru_cache

from holodice.dice import pool_odds
from holodice.engine.tactics import Fight, Tactics
from holodice.systems.d6 import pools, wounds
from holodice.systems.d6.care import treat
from holodice.systems.d6.catalog import MEDPAC, Item
from holodice.systems.d6.checks import FIRST_AID, STABILIZE, Trial, aid_difficulty
from holodice.systems.d6.codes import DIE
from holodice.systems.d6.combat import (
    ANSWERS,
    DEFENSES,
    NONE,
    Hit,
    Target,
    equipped_for,
    make_hit,
    reach_of,
)
from holodice.systems.d6.fighting import first_weapon
from holodice.systems.d6.game import D6Eye, D6Play, Game
from holodice.systems.d6.rolling import buy_dice
from holodice.systems.d6.sheet import DEAD, HEALTHY, INCAPACITATED, Sheet
from holodice.systems.d6.throws import D6Roll, Throw

D6Fight = Fight[Game]

SURE_SHOT = 0.8  # A second attack is taken only if both keep this chance to hit.
FAIR_CHANCE = 0.5  # First aid is tried only with this chance.
RESERVE = 2  # Points that are kept for staying on one's feet.
WORTH_OF_A_POINT = 4  # A point is spent for a shortfall of up to this.


class Plain(Tactics):
    note = (
        "In Dexterity order, everyone able makes one attack with their first weapon on a random enemy."
        " Nobody defends, spends points or gives first aid."
    )

    def prepare(self, play: D6Play) -> None:
        play.state.options["real_dice"] = "no"
        play.state.until = None
        for sheet in play.state.characters.values():
            sheet.background, sheet.ledgers = {}, {}
            sheet.gear = [item for item in sheet.gear if _matters(sheet, item)]
        self.forgo(play)

    def forgo(self, play: D6Play) -> None:
        for sheet in play.state.characters.values():
            sheet.cp = 0
        for hit in play.state.rolls:
            if isinstance(hit, Hit):
                for target in hit.targets:
                    target.answer = target.answer or NONE

    def order(self, eye: D6Eye) -> list[Sheet]:
        return eye.system.order(eye.state)

    def play_round(self, fight: D6Fight, order: list[Sheet]) -> None:
        for sheet in order:
            if not (sheet.taken or sheet.down):
                enemies = fight.foes if sheet.is_player else fight.players
                self.attack(fight, sheet, fight.pick(enemies), defends=False)
                if not enemies:
                    return

    def attack(self, fight: D6Fight, sheet: Sheet, target: Sheet, defends: bool) -> None:
        weapon = first_weapon(sheet)
        aim = pools.action_pool(fight, sheet, weapon.skill)
        if aim.pips < DIE:
            return
        pools.take_action(fight, sheet)
        answer = Target(target.id, NONE)
        hit = make_hit(fight, sheet, weapon, aim, [answer])
        if defends:
            answer.answer = hit.default(fight, target)
        self.resolve(fight, hit)
        if target.down:
            fight.fell(target)

    def is_dead(self, sheet: Sheet) -> bool:
        return sheet.wound == DEAD

    def is_dying(self, sheet: Sheet) -> bool:
        return sheet.dying > 0

    def restore(self, sheet: Sheet) -> None:
        sheet.wound, sheet.care, sheet.tended = HEALTHY, "", False


class Sensible(Plain):
    note = (
        "Everyone declares a defense when it is worth the die, attacks twice when sure to hit, and spends"
        " Character Points on near misses and to stay standing. Players gang up on the most hurt foe and give"
        " first aid to the fallen; foes attack at random."
    )

    def forgo(self, play: D6Play) -> None:
        pass

    def order(self, eye: D6Eye) -> list[Sheet]:
        return Tactics.order(self, eye)

    def play_round(self, fight: D6Fight, order: list[Sheet]) -> None:
        for side, enemies in ((fight.players, fight.foes), (fight.foes, fight.players)):
            attackers = min(round(2 * len(enemies) / len(side)), 8) / 2
            for sheet in side:
                if not sheet.held and sheet.declared is None and not sheet.defenses:
                    _declare(fight, sheet, attackers)
        for sheet in order:
            if sheet.down:
                continue
            for _ in range(pools.allowed(sheet) - sheet.taken):
                if not sheet.is_player:
                    target = fight.pick(fight.players)
                elif fight.fallen and self.give_aid(fight, sheet):
                    continue
                else:
                    target = max(fight.foes, key=lambda foe: foe.wound)
                self.attack(fight, sheet, target, defends=bool(target.defenses))
                if not (fight.players and fight.foes):
                    return

    def give_aid(self, fight: D6Fight, medic: Sheet) -> bool:
        """Get a friend back on their feet, or stop one from dying."""
        for friend in fight.state.characters.values():
            if not (friend.dying or friend.wound == INCAPACITATED) or not friend.is_player:
                continue
            medpac = bool(medic.carried(MEDPAC))
            if not (friend.dying or medpac) and friend.tended:
                continue
            needed = STABILIZE if friend.dying else aid_difficulty(friend, medpac)
            if _chance(pools.action_pool(fight, medic, FIRST_AID).pips, needed) >= FAIR_CHANCE:
                roll = treat(fight, medic, friend, stabilizing=friend.dying > 0)
                roll.throw = pools.act(fight, medic, FIRST_AID)
                self.resolve(fight, roll)
                fight.muster()
                return True
        return False

    def resolve(self, fight: D6Fight, roll: D6Roll) -> None:
        while not roll.advance(fight):
            throw = next((throw for throw in roll.pending() if throw.thrown), None)
            if not throw:
                roll.accept(fight)
            elif _worth_a_point(fight, roll, throw):
                buy_dice(fight, roll, throw, 1)
            else:
                throw.closed = True


def _matters(sheet: Sheet, item: Item) -> bool:
    """Every fight copies the gear, so the rest is left behind."""
    fired = any(other.fires == item.name for other in sheet.gear)
    return bool(item.skill or item.worn or item.is_melee or fired or item.name == MEDPAC)


@lru_cache(maxsize=4096)
def _chance(pips: int, needed: int) -> float:
    return float(pool_odds(*divmod(pips, DIE)).at_least(needed)) if pips >= DIE else 0.0


@lru_cache(maxsize=4096)
def _blocks(guard: int, handicap: int, aim: int, difficulty: int) -> float:
    """The chance that an attack would have hit, and is blocked."""
    totals = pool_odds(*divmod(max(aim, 0), DIE)).items()
    return sum(float(p) * _chance(guard, total + handicap) for total, p in totals if total >= difficulty)


def _declare(fight: D6Fight, sheet: Sheet, attackers: float) -> None:
    key = (sheet.id, sheet.wound, sheet.stun > 0, attackers)
    if key not in fight.memo:
        fight.memo[key] = _plan(fight, sheet, attackers)
    sheet.declared, defense = fight.memo[key]
    if defense:
        sheet.defenses = [defense]


def _threat(fight: D6Fight, sheet: Sheet) -> tuple[str, int, int]:
    """The commonest attack among the enemies: its reach, its pool and its difficulty."""
    if sheet.is_player not in fight.memo:
        enemies = fight.foes if sheet.is_player else fight.players
        attacks = Counter(
            (reach_of(weapon), pools.pool(fight, enemy, weapon.skill, 1).pips, weapon.difficulty)
            for enemy, weapon in zip(enemies, map(first_weapon, enemies), strict=True)
        )
        fight.memo[sheet.is_player] = attacks.most_common(1)[0][0]
    threat: tuple[str, int, int] = fight.memo[sheet.is_player]
    return threat


def _plan(fight: D6Fight, sheet: Sheet, attackers: float) -> tuple[int, str]:
    """The number of attacks and the defense that give the most hits, landed or blocked."""
    weapon = first_weapon(sheet)
    reach, their_aim, their_difficulty = _threat(fight, sheet)
    defenses = [skill for skill in ANSWERS[reach] if equipped_for(sheet, skill)]
    worths = {}
    for actions in (1, 2):
        for defense in ("", *defenses):
            count = actions + 1 if defense else actions
            hits = _chance(pools.pool(fight, sheet, weapon.skill, count).pips, weapon.difficulty)
            if actions == 1 or hits >= SURE_SHOT:
                worths[actions, defense] = actions * hits
                if defense:
                    guard = pools.pool(fight, sheet, defense, count).pips
                    blocks = _blocks(guard, ANSWERS[reach][defense], their_aim, their_difficulty)
                    worths[actions, defense] += attackers * blocks
    return max(worths, key=worths.__getitem__)


def _worth_a_point(fight: D6Fight, roll: D6Roll, throw: Throw) -> bool:
    if throw.waived or not (points := roll.spendable(fight, throw)):
        return False
    sheet = fight.state.characters[throw.who]
    if isinstance(roll, Hit) and throw is not roll.aim:
        if throw.what in DEFENSES:
            return 0 < roll.to_block(throw.what) - throw.total <= WORTH_OF_A_POINT
        now, with_all, with_one = (
            wounds.wound_after(sheet.wound, roll.outcome(throw, throw.total + WORTH_OF_A_POINT * spent))
            for spent in (0, points, 1)
        )
        if now >= INCAPACITATED:
            return with_all < now
        return with_one < now and sheet.cp > RESERVE
    needed = roll.difficulty if isinstance(roll, Hit | Trial) else None
    return needed is not None and sheet.cp > RESERVE and 0 < needed - throw.total < WORTH_OF_A_POINT


TACTICS = {"default": Sensible(), "plain": Plain()}
