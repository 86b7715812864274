"""How a forecast plays Stell's system."""

from operator import attrgetter

from holodice.engine.commands.base import Command
from holodice.engine.state.characters import ALLY
from holodice.engine.state.effects import DEFENSE
from holodice.engine.tactics import Fight, Tactics
from holodice.systems.stell.commands.actions import Attack, Declaring, Heal
from holodice.systems.stell.commands.choices import Fate, Invoke
from holodice.systems.stell.commands.directing import Volley
from holodice.systems.stell.commands.short_form import answer_to
from holodice.systems.stell.rules import traits
from holodice.systems.stell.rules.game import Game, StellPlay
from holodice.systems.stell.rules.options import MOST_HP
from holodice.systems.stell.rules.rolls import StellRoll
from holodice.systems.stell.rules.sheet import BOSS, MINION, Sheet
from holodice.systems.stell.rules.streaks import HUMILITY

StellFight = Fight[Game, Sheet]
_KIND, _HP = attrgetter("kind"), attrgetter("hp")


class Plain(Tactics[Game, Sheet, StellRoll]):
    note = (
        "Each player attacks the first standing foe, each boss attacks a random player, and the mob fires."
        " Nobody uses traits, fate, re-rolls or healing."
    )
    keeps_gm_order = makes_choices = False

    def prepare(self, play: StellPlay) -> None:
        play.state.heard = {}
        for roll in play.state.rolls:
            if roll.undeclared() and not roll.actor.typed:
                roll.actor.die = 0  # It is face down, and a forecast must not give it away.

    def has_own_turn(self, sheet: Sheet) -> bool:
        return sheet.kind != MINION or sheet.side is ALLY

    def play_round(self, fight: StellFight, order: list[Sheet]) -> None:
        for sheet in order:
            if sheet.hp > 0 and not sheet.acted:
                target = self.act(fight, sheet)
                if target.hp <= 0 and fight.fell(target):
                    return
        if not fight.state.volleyed and MINION in map(_KIND, fight.foes) and fight.do(Volley()):
            for sheet in [sheet for sheet in fight.allies if sheet.hp <= 0]:
                fight.fell(sheet)

    def act(self, fight: StellFight, sheet: Sheet) -> Sheet:
        """Returns the one whom they acted on."""
        enemies = fight.foes if sheet.side is ALLY else fight.allies
        target = fight.pick(enemies) if sheet.kind == BOSS else enemies[0]
        fight.do(Attack(sheet, target))
        return target

    def hit_points(self, sheet: Sheet) -> tuple[int, int] | None:
        return (sheet.hp, MOST_HP - max(sheet.max_hp - sheet.hp, 0)) if sheet.kind == BOSS else None

    def set_hit_points(self, sheet: Sheet, hit_points: int) -> None:
        """The damage taken so far stands."""
        sheet.hp, sheet.max_hp = hit_points, max(sheet.max_hp - sheet.hp, 0) + hit_points


class Sensible(Plain):
    note = (
        "Players gang up on the foe that is quickest to silence, use a positive trait whenever one is free,"
        " earn fate with negative ones and spend it when it changes the damage, strain for a last blow or a"
        " last stand, invoke the GM traits that help them, and heal a friend who is about to fall."
        " Bosses attack at random."
    )
    keeps_gm_order = makes_choices = True

    def act(self, fight: StellFight, sheet: Sheet) -> Sheet:
        if sheet.side is not ALLY or not sheet.is_player:
            return super().act(fight, sheet)
        if (
            sheet.gear
            and (patient := _patient(fight))
            and fight.do(_with_traits(fight, Heal(sheet, patient), field="healing"))
        ):
            return patient
        target = _best_target(fight)
        last_blow = target.hp <= fight.state.rules.damage and len(fight.foes) == 1
        fight.do(_with_traits(fight, Attack(sheet, target), last_blow))
        return target

    def choose(self, fight: StellFight, roll: StellRoll) -> None:
        state = fight.state
        choice: Command[Game] | None = None
        if not (throw := roll.undeclared()):
            choice = _improvement(state, roll)
        elif throw.purpose is DEFENSE and (sheet := state.characters[throw.who]).traits:
            choice = _with_traits(fight, answer_to(fight, roll), _in_danger(state, sheet))
        if choice:
            fight.answer(choice)
        else:
            fight.accept(roll)


def _in_danger(state: Game, sheet: Sheet) -> bool:
    return sheet.hp <= state.rules.crit_damage


def _patient(fight: StellFight) -> Sheet | None:
    """A friend who is one crit from falling, unless the fight is all but won."""
    rules = fight.state.rules
    for friend in fight.allies:
        if _in_danger(fight.state, friend) and friend.max_hp > rules.crit_damage:
            return friend if sum(map(_HP, fight.foes)) > len(fight.allies) * rules.damage else None
    return None


def _best_target(fight: StellFight) -> Sheet:
    """A boss forces one defense a round. The mob forces one from everybody, until its last minion falls."""
    if len(fight.foes) == 1:
        return fight.foes[0]
    minions = [foe for foe in fight.foes if foe.kind == MINION]
    boss = min([foe for foe in fight.foes if foe.kind != MINION], key=_HP, default=None)
    if boss and (not minions or boss.hp * len(fight.allies) < sum(map(_HP, minions))):
        return boss
    return minions[0]


def _with_traits(fight: StellFight, command: Declaring, vital: bool = False, field: str = "") -> Declaring:
    """A trait with a field serves only that field. Any other is taken to suit a fight."""
    sheet, wanted = command.who, ["positive"]
    if vital:
        wanted.append("balanced")
    elif sheet.fate < fight.state.rules.most_fate and fight.state.rules.negative_fate:
        wanted.append("negative")
    for trait in traits.free_traits(sheet):
        if trait.kind in wanted and trait.field == field:
            wanted.remove(trait.kind)
            command.trait.append(trait.name)
    if vital and "balanced" not in wanted:
        command.strain.append("penalty")
    return command


def _improvement(state: Game, roll: StellRoll) -> Invoke | Fate | None:
    """The best option on dice that are down, if any is worth taking."""
    for throw in roll.throws():
        if not throw.counts or throw.who in roll.waived:
            continue
        sheet = state.characters[throw.who]
        if (trait := roll.gm_trait(state, throw)) and trait is not HUMILITY:
            return Invoke(str(trait), sheet, roll=roll.id)
        for points, outcome in roll.fate_steps(sheet, throw):
            if roll.stakes(state, outcome)[1] != roll.stakes(state, roll.outcome())[1]:
                return Fate(sheet, points, roll.id)
    return None
