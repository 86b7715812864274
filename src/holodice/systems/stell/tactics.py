"""How a forecast plays Stell's system."""

from holodice.engine.tactics import Fight, Tactics
from holodice.systems.stell import choices, gear, streaks
from holodice.systems.stell.actions import make_attack
from holodice.systems.stell.game import Game, StellEye, StellPlay
from holodice.systems.stell.rolls import FATE_BONUS, Side, StellRoll, declare
from holodice.systems.stell.sheet import BOSS, MINION, MOST_FATE, MOST_HP, Sheet

StellFight = Fight[Game]

IN_DANGER = 2  # Hit points: one crit from falling.


class Plain(Tactics):
    note = (
        "Each player attacks the first standing foe, each boss attacks a random player, and the mob fires."
        " Nobody uses traits, fate, re-rolls or healing."
    )

    def prepare(self, play: StellPlay) -> None:
        play.state.pasted = []
        for roll in play.state.rolls:
            if roll.undeclared() and not roll.actor.typed:
                roll.actor.die = 0  # It is face down, and a forecast must not give it away.

    def order(self, eye: StellEye) -> list[Sheet]:
        return eye.system.order(eye.state)

    def play_round(self, fight: StellFight, order: list[Sheet]) -> None:
        state, players, foes = fight.state, fight.players, fight.foes
        for sheet in order:
            if sheet.acted or sheet.kind == MINION or state.cannot_act(sheet):
                continue
            if sheet.kind == BOSS:
                self.attack(fight, sheet, fight.pick(players))
            else:
                self.act(fight, sheet)
            if not (players and foes):
                return
        if not state.volleyed and state.mob():
            for sheet in players[:]:
                self.defend(fight, sheet)

    def act(self, fight: StellFight, sheet: Sheet) -> None:
        self.attack(fight, sheet, fight.foes[0])

    def attack(self, fight: StellFight, sheet: Sheet, target: Sheet) -> None:
        roll = make_attack(fight, declare(fight, Side(sheet.id), True, called=False), target)
        self.resolve(fight, roll)
        if target.hp <= 0:
            fight.fell(target)

    def defend(self, fight: StellFight, sheet: Sheet) -> None:
        self.resolve(fight, StellRoll(kind="defend", actor=Side(sheet.id)))
        if sheet.hp <= 0:
            fight.fell(sheet)

    def resolve(self, fight: StellFight, roll: StellRoll) -> None:
        if (side := roll.undeclared()) and not fight.state.characters[side.who].down:
            declare(fight, side, roll.kind != "check", called=False)
        roll.accepted = True
        roll.advance(fight)

    def hit_points(self, sheet: Sheet) -> tuple[int, int] | None:
        return (sheet.hp, MOST_HP - (sheet.max_hp - sheet.hp)) if sheet.kind == BOSS else None

    def set_hit_points(self, sheet: Sheet, hit_points: int) -> None:
        """The damage taken so far stands."""
        sheet.hp, sheet.max_hp = hit_points, sheet.max_hp + hit_points - sheet.hp

    def restore(self, sheet: Sheet) -> None:
        sheet.hp = sheet.max_hp


class Sensible(Plain):
    note = (
        "Players gang up on the foe that is quickest to silence, use a positive trait whenever one is free,"
        " earn fate with negative ones and spend it when it changes the damage, strain for a last blow or a"
        " last stand, invoke the GM traits that help them, and heal a friend who is about to fall."
        " Bosses attack at random."
    )

    def order(self, eye: StellEye) -> list[Sheet]:
        return Tactics.order(self, eye)

    def act(self, fight: StellFight, sheet: Sheet) -> None:
        if sheet.gear and (patient := _patient(fight)) and gear.can_heal(sheet):
            side = _declare(fight, sheet, Side(sheet.id), field="healing")
            self.resolve(fight, StellRoll(kind="heal", actor=side, target=patient.id))
        else:
            self.attack(fight, sheet, _best_target(fight))

    def attack(self, fight: StellFight, sheet: Sheet, target: Sheet) -> None:
        last_blow = target.hp == 1 and len(fight.foes) == 1
        self.resolve(fight, make_attack(fight, _declare(fight, sheet, Side(sheet.id), last_blow), target))
        if target.hp <= 0:
            fight.fell(target)

    def resolve(self, fight: StellFight, roll: StellRoll) -> None:
        sheets = fight.state.characters
        if (side := roll.undeclared()) and not (sheet := sheets[side.who]).down:
            if roll.kind == "check":
                declare(fight, side, fighting=False)
            else:
                _declare(fight, sheet, side, sheet.hp <= IN_DANGER)
        if roll.throw(fight):
            roll.advance(fight)  # It lapses, since whoever owes it has fallen.
            return
        outcome = roll.outcome()
        for side in roll.sides():
            while side.counts and side.who not in roll.waived and _improve(fight, roll, side, outcome):
                roll.throw(fight)
                outcome = roll.outcome()
        roll.settle(fight, outcome)


def _patient(fight: StellFight) -> Sheet | None:
    """A friend about to fall, unless the fight is all but won."""
    for friend in fight.players:
        if friend.hp <= IN_DANGER < friend.max_hp:
            return friend if sum(foe.hp for foe in fight.foes) > len(fight.players) else None
    return None


def _best_target(fight: StellFight) -> Sheet:
    """A boss forces one defense a round. The mob forces one from everybody, until its last minion falls."""
    foes: list[Sheet] = fight.foes
    boss, minion, mob_hp = None, None, 0
    for foe in foes:
        if foe.kind != BOSS:
            minion, mob_hp = minion or foe, mob_hp + foe.hp
        elif not boss or foe.hp < boss.hp:
            boss = foe
    if boss and (not minion or boss.hp * len(fight.players) < mob_hp):
        return boss
    return minion or foes[0]


def _declare(fight: StellFight, sheet: Sheet, side: Side, vital: bool = False, field: str = "") -> Side:
    """A trait with a field serves only that field. Any other is taken to suit a fight."""
    wanted = ["positive"]
    if vital:
        wanted.append("balanced")
    elif sheet.fate < MOST_FATE:
        wanted.append("negative")
    using = []
    for trait in sheet.traits:
        if trait.kind in wanted and trait.field == field and trait.name not in sheet.locked:
            wanted.remove(trait.kind)
            using.append(trait)
    strains = ("penalty",) if vital and "balanced" not in wanted else ()
    return declare(fight, side, not field, using, strains)


def _improve(fight: StellFight, roll: StellRoll, side: Side, outcome: str) -> bool:
    """Take the best option on dice that are down. False if none is worth taking."""
    sheet = fight.state.characters[side.who]
    if (trait := roll.gm_trait(fight.state, side)) in (streaks.INCOMPETENT, streaks.FATES):
        choices.invoke(roll, side, sheet, trait)
        return True
    if not sheet.fate or roll.outcome(side, FATE_BONUS * sheet.fate) == outcome:
        return False
    for points in range(1, sheet.fate + 1):
        if roll.stakes(roll.outcome(side, FATE_BONUS * points)) != roll.stakes(outcome):
            choices.spend_fate(roll, side, sheet, points)
            return True
    return False


TACTICS = {"default": Sensible(), "plain": Plain()}
