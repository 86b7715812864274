"""A roll under Stell's system: who may still change it, and what it does when it settles."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from holodice.engine.state import Roll
from holodice.systems.stell import streaks, traits, wording
from holodice.systems.stell.outcomes import CRITS, EQUIPMENT, MINIONS, SIDES, SPREAD, WINS, Bands
from holodice.systems.stell.sheet import MOST_FATE, Sheet, Trait

if TYPE_CHECKING:
    from holodice.systems.stell.game import Game, StellPlay

FATE_BONUS = 10

Kind = Literal["attack", "defend", "check", "slice", "heal"]


class Modifier(Struct, array_like=True):
    label: str
    value: int


class Side(Struct):
    """One character's die, and all that is added to it."""

    who: int
    declared: bool = False
    die: int = 0
    typed: bool = False
    modifiers: list[Modifier] = []
    bonus: int = 0  # Their sum.
    counts: bool = False  # Toward a streak.
    earns: int = 0  # Fate points.
    strains: list[str] = []
    gm_trait: str = ""
    replaced: int = 0  # The die that a GM trait took away.
    later: list[int] = []  # Results of later rolls that settled first, kept for the streak's order.

    @property
    def total(self) -> int:
        return self.die + self.bonus

    def add(self, label: str, value: int) -> None:
        self.modifiers.append(Modifier(label, value))
        self.bonus += value


def standing_modifiers(sheet: Sheet, fighting: bool) -> list[Modifier]:
    """What applies without anybody choosing it."""
    modifiers = [Modifier("own modifier", sheet.mod)] if sheet.mod else []
    if sheet.penalties and fighting:
        modifiers.append(Modifier("strain", traits.PENALTY * sheet.penalties))
    return modifiers


def declare(
    play: "StellPlay",
    side: Side,
    fighting: bool,
    using: Sequence[Trait] = (),
    strains: Sequence[str] = (),
    called: bool = True,
) -> Side:
    """Fix a side's modifiers, before its die is seen. `fighting` is true of attacks and defenses."""
    sheet = play.state.characters[side.who]
    if using or strains:
        side.strains = traits.check_use(play, sheet, using, strains)
        for trait in using:
            side.add(trait.name, traits.BONUS[trait.kind])
            if called and trait.kind == "negative":
                side.earns += 1
    if using or sheet.locked:
        traits.lock(play, sheet, using, called)
    if sheet.mod or sheet.penalties:
        for modifier in standing_modifiers(sheet, fighting):
            side.modifiers.append(modifier)
            side.bonus += modifier.value
        if fighting:
            sheet.penalties = 0
    side.declared = sheet.has_rolled = True
    side.counts = called and sheet.is_player
    return side


class StellRoll(Roll, kw_only=True):
    kind: Kind
    actor: Side
    target: int = 0
    defender: Side | None = None  # Only an opposed attack has one.
    volley: bool = False
    place: int = 0  # Its place among the open rolls, once all its dice are down.
    waived: list[int] = []
    accepted: bool = False
    consequence: str = ""
    hp: int | None = None  # The GM's own figure for a crit.

    def party(self) -> list[int]:
        return [self.actor.who, self.target] if self.target else [self.actor.who]

    def sides(self) -> tuple[Side, ...]:
        return (self.actor, self.defender) if self.defender else (self.actor,)

    def side_of(self, who: int) -> Side | None:
        return next((side for side in self.sides() if side.who == who), None)

    def undeclared(self) -> Side | None:
        last = self.defender or self.actor
        return None if last.declared else last

    def owing(self, state: "Game") -> list[int]:
        side = self.undeclared()
        return [side.who] if side and self.kind != "check" else []

    def called(self) -> list[int]:
        return [self.actor.who] if self.kind == "check" and not self.actor.declared else []

    # Reading the dice

    @property
    def bands(self) -> Bands:
        if self.defender:
            return SPREAD
        return EQUIPMENT if self.kind in ("slice", "heal") else MINIONS

    def outcome(self, side: Side | None = None, extra: int = 0) -> str:
        """As it stands, or with something added to one side."""
        result = self.actor.die + self.actor.bonus
        if self.defender:
            result -= self.defender.die + self.defender.bonus
        return self.bands.outcome(result + (extra if side is self.actor else -extra))

    def result(self, side: Side, outcome: str = "") -> int:
        """What this roll adds to a side's streak."""
        if side.gm_trait:
            return streaks.RESET
        actor_wins = (outcome or self.outcome()) in WINS
        if side is self.actor:
            return 1 if actor_wins else -1
        return -1 if actor_wins else 1

    def earlier(self, state: "Game", who: int) -> list[tuple["StellRoll", Side]]:
        """This character's open rolls that come before this one in their streak."""
        rolls = sorted((roll for roll in state.rolls if 0 < roll.place < self.place), key=lambda r: r.place)
        return [(roll, side) for roll in rolls if (side := roll.side_of(who)) and side.counts]

    # Who has a say

    def gm_trait(self, state: "Game", side: Side) -> str:
        """The GM trait on offer for this side, if any (S13)."""
        if not side.counts or side.gm_trait:
            return ""
        streak = state.characters[side.who].streak
        if self.place > 1:
            for roll, before in self.earlier(state, side.who):
                streak = streaks.after(streak, [roll.result(before), *before.later])
        if streak not in streaks.ONE_SHORT:
            return ""
        return streaks.BY_STREAK.get(streaks.after(streak, (self.result(side),)), "")

    def fate_steps(self, sheet: Sheet, side: Side) -> list[tuple[int, str]]:
        """Each number of fate points that would buy a better outcome than one fewer."""
        outcomes = [self.outcome(side, FATE_BONUS * points) for points in range(sheet.fate + 1)]
        return [(n, outcomes[n]) for n in range(1, len(outcomes)) if outcomes[n] != outcomes[n - 1]]

    def deciders(self, state: "Game") -> list[int]:
        """The characters with an option that they have not waived."""
        found: list[int] = []
        for side in self.sides():
            sheet = state.characters[side.who]
            trait = self.gm_trait(state, side)
            if trait == streaks.HUMILITY:
                found += [c.id for c in state.characters.values() if c.is_player and c is not sheet]
            if trait not in ("", streaks.HUMILITY) or (sheet.fate and self.fate_steps(sheet, side)):
                found.append(side.who)
        return [who for who in dict.fromkeys(found) if who not in self.waived]

    def waive(self, play: "StellPlay", who: int) -> bool:
        if self.undeclared() or who not in self.deciders(play.state):
            return False
        self.waived.append(who)
        return True

    def accept(self, play: "StellPlay", who: int = 0) -> None:
        if side := self.undeclared():
            declare(play, side, fighting=self.kind != "check")
        self.accepted = play.gm

    def move_on(self, play: "StellPlay", who: int) -> bool:
        self.accepted = bool(self.place and self.side_of(who))
        return self.accepted

    # Settling

    def throw(self, play: "StellPlay") -> Side | None:
        """Roll the dice that are due. Returns the side that has yet to declare, if there is one."""
        actor, defender = self.actor, self.defender
        if not actor.declared:
            return actor
        if not actor.die:
            actor.die = play.dice(SIDES)
        if defender and not defender.declared:
            return defender
        if defender and not defender.die:
            defender.die = play.dice(SIDES)
        if not self.place:
            others = play.state.rolls
            self.place = 1 + max(roll.place for roll in others) if others else 1
        return None

    def advance(self, play: "StellPlay") -> bool:
        if waiting := self.throw(play):
            return play.state.characters[waiting.who].down and self._lapse(play)
        outcome = self.outcome()
        if not self.accepted and (outcome in CRITS or self.deciders(play.state)):
            return False
        self.settle(play, outcome)
        return True

    def _lapse(self, play: "StellPlay") -> bool:
        play.tell(lambda eye: wording.lapsed(eye, self))
        _pay(play, self.actor)
        return True

    def stakes(self, outcome: str) -> tuple[int, int]:
        """Whose hit points this outcome moves, and by how much (S3, S6, S8)."""
        takes_effect = outcome not in WINS if self.kind == "defend" else outcome in WINS
        if not takes_effect or self.kind in ("check", "slice"):
            return 0, 0
        amount = self.hp
        if amount is None:
            amount = 2 if outcome in CRITS and not self.consequence else 1
        return self.target or self.actor.who, amount if self.kind == "heal" else -amount

    def settle(self, play: "StellPlay", outcome: str) -> None:
        state = play.state
        who, change = self.stakes(outcome)
        if who:
            sheet = state.characters[who]
            if change > 0:
                change = 0 if sheet.hp <= 0 and state.round else min(change, sheet.max_hp - sheet.hp)
            sheet.hp = sheet.hp + change if sheet.hp > -change else 0
        if play.telling:
            self._tell(play, outcome, who, change)
        for side in self.sides():
            if side.counts:
                results = [self.result(side, outcome), *side.later]
                if self.place > 1 and (earlier := self.earlier(state, side.who)):
                    earlier[-1][1].later += results
                else:
                    sheet = state.characters[side.who]
                    sheet.streak = streaks.after(sheet.streak, results)
            if side.earns or side.strains:
                _pay(play, side)

    def _tell(self, play: "StellPlay", outcome: str, who: int, change: int) -> None:
        play.tell(lambda eye: wording.settled(eye, self, who, change))
        play.record(self, outcome, self.actor.total)


def _pay(play: "StellPlay", side: Side) -> None:
    sheet = play.state.characters[side.who]
    if side.earns:
        earned = min(side.earns, MOST_FATE - sheet.fate)
        sheet.fate += earned
        if play.telling:
            play.tell(lambda eye: wording.earned(sheet, earned))
    for strain in side.strains:
        traits.pay(play, sheet, strain)
