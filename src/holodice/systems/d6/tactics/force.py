"""How a forecast's default tactics use powers and Force Points."""

from functools import lru_cache
from itertools import takewhile
from operator import itemgetter

from msgspec.structs import replace

from holodice.dice import pool_odds
from holodice.engine.state.effects import Effect
from holodice.systems.d6.commands.defending import Declare
from holodice.systems.d6.commands.fighting import Attack
from holodice.systems.d6.commands.force import SpendForce
from holodice.systems.d6.commands.powers import Deflect, UsePower
from holodice.systems.d6.rules.attacks import AttackRoll
from holodice.systems.d6.rules.catalog import LIGHT_SABER
from holodice.systems.d6.rules.codes import DIE
from holodice.systems.d6.rules.defenses import DODGE, NONE, equipped_for
from holodice.systems.d6.rules.game import AnyRoll
from holodice.systems.d6.rules.outcomes import HEALTHY, TWICE
from holodice.systems.d6.rules.power_rolls import PowerRoll
from holodice.systems.d6.rules.powers import HARMFUL, REDUCE
from holodice.systems.d6.rules.sheet import FORCE_POINT, NUMB, SABER, Sheet
from holodice.systems.d6.tactics.basic import FAIR_CHANCE, Sensible
from holodice.systems.d6.tactics.crews import D6Fight, goes_on

LONG_SHOT = 0.2  # Absorb energy costs later rolls a die, so it is not tried with less.


class WithTheForce(Sensible):
    note = (
        f"{Sensible.note} Force users raise Lightsaber combat and answer hits with their powers, and Force"
        " Points go when things look bad."
    )

    def __init__(self) -> None:
        super().__init__()
        self._is_needed: bool | None = None
        self._planners: dict[tuple[str, ...], Sensible] = {}

    def play_round(self, fight: D6Fight, order: list[Sheet]) -> None:
        sheets = fight.state.characters.values()
        if self._is_needed is None:
            self._is_needed = any(sheet.powers or sheet.fp for sheet in sheets)
        if not self._is_needed:
            super().play_round(fight, order)
            return
        if not goes_on(fight):  # A death roll can fell somebody whom Control pain kept up.
            return
        for sheet in (*fight.allies, *fight.foes, *fight.sheltered):
            if not (sheet.held or sheet.defenses) and sheet.declared is None:
                _open_round(fight, sheet, order)
        super().play_round(fight, [])  # The rest declare.
        for sheet in order:
            if sheet.powers and not sheet.taken and (power := _best_power(fight, sheet)):
                fight.do(power)
                if not goes_on(fight):  # A power can fell anyone, or get them up.
                    return
            super().play_round(fight, [sheet])
            for defender in sheets:
                if defender.bolt and not sheet.down and fight.allies and fight.foes:
                    _send_bolt(fight, defender, sheet)
            if not (fight.allies and fight.foes):
                return

    def declaration(self, fight: D6Fight, sheet: Sheet) -> tuple[int, list[str]]:
        """One that suits a power or a Force Point must not be remembered for a time without it."""
        if not self._is_needed:
            return super().declaration(fight, sheet)
        key = tuple(f"{effect.label or effect.kind} {effect.paying}" for effect in sheet.effects)
        if key not in self._planners:
            self._planners[key] = Sensible()
        return self._planners[key].declaration(fight, sheet)

    def choose(self, fight: D6Fight, roll: AnyRoll) -> None:
        if (
            self._is_needed is not False
            and isinstance(roll, AttackRoll)
            and roll.reactions_on_offer()
            and not roll.pending()
        ):
            for target in roll.targets:
                for reaction in roll.reactions_on_offer(target.who):
                    command = UsePower(fight.state.characters[target.who], reaction.power, roll=roll.id)
                    plan = command.planned(fight)
                    chance = _chance(plan[1].pips, reaction.needs) if isinstance(plan, tuple) else 0
                    if chance > (0 if reaction.does == REDUCE else LONG_SHOT):
                        fight.answer(command)
                    else:
                        fight.accept(roll, target.who)
                    return
        super().choose(fight, roll)


def _open_round(fight: D6Fight, sheet: Sheet, order: list[Sheet]) -> None:
    """Spend a Force Point if this is the round for it, and keep the round for a power if one is due."""
    answers = any(power.does == REDUCE for power in fight.state.powers_of(sheet))
    if sheet.fp > answers:  # The last point is kept for Reduce injury.
        enemies = fight.enemies(sheet)
        is_pressed = sheet.wound is not HEALTHY or len(enemies) >= 2 * len(fight.enemies(enemies[0]))
        doubled = replace(sheet, effects=[*sheet.effects, Effect(FORCE_POINT)])
        # If the blade can be readied without it, the point is worth more afterwards.
        if not _raising(fight, sheet) and (is_pressed or _raising(fight, doubled)):
            fight.do(SpendForce(sheet))
    if sheet.powers and (power := _best_power(fight, sheet)):
        guard = _guard(fight, sheet, order)
        guarded = replace(power, who=replace(sheet, defenses=[guard]))
        guards = [guard] if _success(fight, guarded) > FAIR_CHANCE else []
        fight.do(Declare(sheet, len(fight.state.all_powers()[power.power].rolls), guards))


def _guard(fight: D6Fight, sheet: Sheet, order: list[Sheet]) -> str:
    """The defense to keep ready beside a power. The blade will not stop shots that come before it is up."""
    ahead = takewhile(lambda other: other is not sheet, order)
    is_shot_first = any(
        other.side is not sheet.side and not other.down and other.first_weapon().reach() == "ranged"
        for other in ahead
    )
    return LIGHT_SABER if equipped_for(sheet, LIGHT_SABER) and not is_shot_first else DODGE


def _best_power(fight: D6Fight, sheet: Sheet) -> UsePower | None:
    return _steadying(fight, sheet) or _raising(fight, sheet) or _lashing_out(fight, sheet)


def _using(fight: D6Fight, sheet: Sheet, does: str, least: float) -> UsePower | None:
    """The character's own power that does this, if its chance is over the least."""
    commands = (UsePower(sheet, p.name) for p in fight.state.powers_of(sheet) if p.does == does)
    return next((command for command in commands if _success(fight, command) > least), None)


def _steadying(fight: D6Fight, sheet: Sheet) -> UsePower | None:
    """Keeping Control pain up costs the die that one wound does, so it waits for worse."""
    if sheet.down:
        return _using(fight, sheet, NUMB, 0)
    return _using(fight, sheet, NUMB, FAIR_CHANCE) if sheet.wound is TWICE else None


def _raising(fight: D6Fight, sheet: Sheet) -> UsePower | None:
    if sheet.granted(SABER) or sheet.first_weapon().skill != LIGHT_SABER:
        return None
    return _using(fight, sheet, SABER, FAIR_CHANCE)


def _lashing_out(fight: D6Fight, sheet: Sheet) -> UsePower | None:
    """Only the GM's own, who have turned already, use a dark power: when it is surer than their weapon."""
    if not (sheet.turned and sheet.run_by_gm) or sheet.is_player or sheet.down:
        return None
    target = fight.enemies(sheet)[0]
    commands = (UsePower(sheet, p.name, target) for p in fight.state.powers_of(sheet) if p.does in HARMFUL)
    chance, best = max(
        ((_success(fight, each), each) for each in commands), key=itemgetter(0), default=(0, None)
    )
    if chance <= FAIR_CHANCE:
        return None
    attack = Attack(sheet, target).planned(fight)
    return None if attack and _chance(attack.throws()[0].pips, attack.difficulty) >= chance else best


def _send_bolt(fight: D6Fight, sheet: Sheet, shooter: Sheet) -> None:
    command = Deflect(sheet, shooter, defense="" if shooter.defenses else NONE)
    if shooter.side is sheet.side or not (roll := command.planned(fight)):
        return
    if _chance(roll.throws()[0].pips, roll.difficulty) >= FAIR_CHANCE:
        fight.do(command)
        fight.muster()


def _success(fight: D6Fight, command: UsePower) -> float:
    if not isinstance(roll := command.planned(fight), PowerRoll):
        return 0.0
    chance = 1.0
    for attempt in roll.attempts:
        chance *= _chance(
            attempt.throw.pips, attempt.base, attempt.resistance.pips if attempt.resistance else 0
        )
    return chance


@lru_cache(maxsize=4096)
def _chance(pips: int, needed: int, resisting: int = 0) -> float:
    margins = pool_odds(*divmod(max(pips, 0), DIE)) - pool_odds(*divmod(resisting, DIE))
    return float(margins.at_least(needed))
