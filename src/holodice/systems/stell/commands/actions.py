"""The commands that make a roll."""

from typing import Annotated, ClassVar

from msgspec.structs import replace

from holodice.engine import turns
from holodice.engine.commands.actions import Action, Said, WhichRoll, second_action, speak
from holodice.engine.commands.base import WHO, Arg, Given
from holodice.engine.language.words import listed
from holodice.engine.state.characters import ALLY
from holodice.engine.state.effects import ATTACK, CHECK, DEFENSE, Purpose
from holodice.refusal import Refused
from holodice.systems.stell.rules import gear, traits
from holodice.systems.stell.rules.game import Game, HeardDie, StellPlay, StellViewer
from holodice.systems.stell.rules.options import MOST_MOD, MOST_SIDES, StellRules
from holodice.systems.stell.rules.rolls import (
    ATTACKING,
    CHECKING,
    CONTESTING,
    DEFENDING,
    HEALING,
    SLICING,
    Kind,
    StellRoll,
)
from holodice.systems.stell.rules.sheet import MINION, Sheet, Trait
from holodice.systems.stell.rules.throws import Situation, Throw, declare, use_up

Plan = tuple[StellRoll, Throw | None]  # A new roll, or one that waits with the throw that answers it.


ANSWERED_BY = {kind: (kind,) for kind in Kind} | {ATTACKING: (DEFENDING,), CONTESTING: (CHECKING, DEFENDING)}


def trait_names(viewer: StellViewer, given: Given) -> list[str]:
    return [trait.name for trait in given[WHO].traits] if WHO in given else []


Rolled = Annotated[int, Arg("A die that was rolled elsewhere.", dice=True, low=1, high=MOST_SIDES)]
GmModifier = Annotated[int, Arg("Added to the roll.", gm=True, low=-MOST_MOD, high=MOST_MOD)]
Needs = Annotated[
    int | None,
    Arg("The total that succeeds, in place of the usual one.", gm=True, low=1, high=2 * MOST_SIDES),
]
Against = Annotated[int, Arg("The other side's die, if rolled elsewhere.", gm=True, low=1, high=MOST_SIDES)]
Passes = Annotated[bool, Arg("Pass the turn on afterwards, leaving the roll open.")]


class Rolling(Action[Game, Plan]):
    who: Annotated[Sheet, Arg("Who rolls.", own=True)]


class Declaring(Rolling, kw_only=True):
    """What the five rolls have in common."""

    kind: ClassVar[Kind]

    trait: Annotated[list[str], Arg("A trait to use. Repeat for more.", trait_names)] = []
    strain: Annotated[list[str], Arg("What a balanced trait costs.", traits.STRAINS)] = []
    rolled: Rolled = 0
    mod: GmModifier = 0
    say: Said = ""
    roll: WhichRoll = 0
    pass_: Passes = False

    def movers(self, viewer: StellViewer) -> list[Sheet]:
        """An answer to one named roll leaves the character's others as they are (B2)."""
        return [] if self.roll else [self.who]

    def using(self) -> list[Trait]:
        return [trait for name in self.trait for trait in self.who.traits if trait.name == name]

    def waiting(self, viewer: StellViewer) -> StellRoll | None:
        """The roll that the table has asked of this character, if there is one."""
        for roll in viewer.state.awaited(self.who, self.roll):
            if self.kind in ANSWERED_BY[roll.kind]:
                return roll
        if self.roll:
            raise Refused(f"That roll no longer waits for {self.who.name}; look again, then choose.")
        return None

    def answering(self, viewer: StellViewer, roll: StellRoll) -> Plan:
        throw = roll.answer(viewer.state, self.using(), self.strain, self.mod)
        return roll, throw.take(roll.rules_for(viewer.state), self.rolled)

    def new_roll(self, viewer: StellViewer, purpose: Purpose, target: Sheet | None = None) -> StellRoll:
        state, sheet = viewer.state, self.who
        if sheet.acted and self.takes_the_turn and not viewer.gm:
            raise Refused(f"{sheet.name} has acted this round; wait for the next, or ask the GM.")
        asked = viewer.gm or (self.takes_the_turn and state.round > 0)
        situation = Situation(
            sheet, purpose, target, self.using() if self.trait else (), self.strain, self.mod, asked
        )
        throw = declare(state, state.rules, situation)
        if self.rolled:
            throw.take(state.rules, self.rolled)
        return StellRoll(
            kind=self.kind, rules=state.rules, actor=throw, target=target.id if target else 0, asked=asked
        )

    def carry_out(self, play: StellPlay, plan: Plan) -> None:
        state, (roll, answer) = play.state, plan
        if answer:
            roll.fill(state, answer)
        else:
            state.rolls.extend(self.widen(play, roll) if roll.sweep else (roll,))
            use_up(state, roll.rules, roll.actor)
            if roll.defender:
                _oppose(state, roll.rules, roll.defender)
            if roll.kind is ATTACKING:
                self.who.target = roll.target
            if self.takes_the_turn:
                self.who.acted = state.round > 0
                if self.who.kind == MINION:
                    for minion in state.mob(ALLY):
                        minion.acted = self.who.acted
        if self.rolled:
            remember_die(state, self.who, self.rolled)
        if self.say:
            speak(play, self.who, self.say)
        if self.pass_:
            turns.end_spent_turn(play)

    def widen(self, play: StellPlay, first: StellRoll) -> list[StellRoll]:
        """The rolls of a sweep: one for each whom the die is read against."""
        return [first]

    def caution(self, viewer: StellViewer) -> str:
        return second_action(viewer, self.who) if self.takes_the_turn and not self.waiting(viewer) else ""


def _oppose(state: Game, rules: StellRules, defender: Throw) -> None:
    if defender.declared:
        use_up(state, rules, defender)
    if defender.typed:
        remember_die(state, state.characters[defender.who], defender.die)


def opposing(state: Game, roll: StellRoll, sheet: Sheet, purpose: Purpose, die: int = 0) -> Throw:
    """A player is waited for, unless their die is known and they have no trait to add to it."""
    if sheet.run_by_gm or (die and not traits.free_traits(sheet)):
        throw = declare(
            state,
            state.rules,
            Situation(sheet, purpose, state.characters[roll.actor.who], (), (), 0, roll.asked),
        )
    else:
        throw = Throw(sheet.id, purpose)
    return throw.take(state.rules, die) if die else throw


def remember_die(state: Game, sheet: Sheet, die: int) -> None:
    """A typed die will turn up again in pasted chat."""
    if die and sheet.is_player:
        state.hear(sheet.id, HeardDie(die))


class Attack(Declaring):
    """Attack a minion, a boss or a player.

    A minion is hit on {success} or more; anyone else rolls against you.
    """

    kind = ATTACKING
    takes_the_turn = True

    target: Annotated[Sheet, Arg("Who is attacked.")]
    against: Against = 0
    also: Annotated[
        list[Sheet],
        Arg("Others whom the same die is read against. Use commas for several.", gm=True, several=True),
    ] = []

    def plan(self, viewer: StellViewer) -> Plan:
        """Minions are hit on the bands, and so is whoever an allied mob fires at (T2)."""
        state, sheet, target = viewer.state, self.who, self.target
        state.need_able(sheet, to_attack=True)
        if target is sheet:
            raise Refused(f"{target.name} cannot attack themselves; choose another target.")
        if target.hp <= 0:
            raise Refused(f"{target.name} is {target.health}; choose another target.")
        roll = self.new_roll(viewer, ATTACK, target)
        if target.kind != MINION and sheet.kind != MINION:
            roll.defender = opposing(state, roll, target, DEFENSE, self.against)
        elif self.against:
            raise Refused("Minions never roll, and are never rolled against; leave out against.")
        if self.also and self.others(viewer):
            roll.sweep = 1 + max((other.sweep for other in state.rolls), default=0)
        return roll, None

    def others(self, viewer: StellViewer) -> list[StellRoll]:
        """A roll for each further target."""
        targets = {c.id: c for c in self.also if c is not self.target}
        return [replace(self, target=c, against=0, also=[]).plan(viewer)[0] for c in targets.values()]

    def widen(self, play: StellPlay, first: StellRoll) -> list[StellRoll]:
        others = self.others(play)
        for roll in others:
            roll.sweep, roll.actor = first.sweep, replace(roll.actor, counts=False, earns=0, strains=())
            if roll.defender:
                _oppose(play.state, roll.rules, roll.defender)
        return sorted([first, *others], key=lambda roll: roll.target)


class Contest(Declaring):
    """Two characters roll against each other, and nobody is hurt. A tie goes to the one who responds."""

    kind = CONTESTING

    other: Annotated[Sheet, Arg("Who responds.")]
    against: Against = 0

    def plan(self, viewer: StellViewer) -> Plan:
        if self.other is self.who:
            raise Refused("A contest takes two; name somebody else to respond.")
        viewer.state.need_able(self.who)
        viewer.state.need_able(self.other, to_act=False)
        roll = self.new_roll(viewer, CHECK, self.other)
        roll.defender = opposing(viewer.state, roll, self.other, CHECK, self.against)
        return roll, None


class Defend(Declaring):
    """Answer the attack or volley that is waiting. With none waiting, it is a defense against minions."""

    kind = DEFENDING
    is_answer = True

    def plan(self, viewer: StellViewer) -> Plan:
        viewer.state.need_able(self.who, to_act=False)
        if roll := self.waiting(viewer):
            return self.answering(viewer, roll)
        if effect := self.who.blocked(DEFENSE):
            raise Refused(
                f"{self.who.name} cannot defend ({effect.label}); clear that, or wait until it ends."
            )
        if not viewer.gm:
            raise Refused(f"Nothing is attacking {self.who.name}; wait for an attack or a volley.")
        return self.new_roll(viewer, DEFENSE), None


class Check(Declaring, kw_only=True):
    """Try anything else. It succeeds on {success} or more.

    Unless the GM called for it, it earns no fate and moves no streak. Nor does a secret one.
    """

    kind = CHECKING

    needs: Needs = None
    secret: Annotated[bool, Arg("Only the GM sees it, and it settles at once.", gm=True)] = False

    def movers(self, viewer: StellViewer) -> list[Sheet]:
        return [] if self.secret else super().movers(viewer)

    def plan(self, viewer: StellViewer) -> Plan:
        roll = None if self.secret else self.waiting(viewer)
        viewer.state.need_able(self.who, to_act=not (roll or self.secret))
        if self.secret and self.strain:
            raise Refused("Strain would give a secret roll away; leave out the balanced trait.")
        return self.answering(viewer, roll) if roll else (self.new_roll(viewer, CHECK), None)

    def carry_out(self, play: StellPlay, plan: Plan) -> None:
        roll = plan[0]
        roll.needs = roll.needs if self.needs is None else self.needs
        if not self.secret:
            super().carry_out(play, plan)
            return
        roll.secret = roll.accepted = True
        roll.actor.counts, roll.actor.earns = False, 0
        play.state.rolls.append(roll)
        speak(play, self.who, self.say, secret=True)


class Slice(Check):
    """Slice a system, with a slicing spike and a datapad. It succeeds on {equipment_success} or more."""

    kind = SLICING
    takes_the_turn = True

    def plan(self, viewer: StellViewer) -> Plan:
        if not gear.can_slice(self.who):
            missing = listed([f"a {item}" for item in gear.SLICING_TOOLS if item not in self.who.gear])
            raise Refused(f"{self.who.name} cannot slice without {missing}; add that to their gear first.")
        return super().plan(viewer)


class Heal(Declaring):
    """Heal someone, with a kolto shot or bandage.

    It restores {healing} hp on {equipment_success} or more, and {crit_healing} on a crit.
    """

    kind = HEALING
    takes_the_turn = True

    target: Annotated[Sheet, Arg("Who is treated.")]

    def waiting(self, viewer: StellViewer) -> StellRoll | None:
        roll = super().waiting(viewer)
        return roll if roll and roll.target == self.target.id else None

    def plan(self, viewer: StellViewer) -> Plan:
        roll = self.waiting(viewer)
        viewer.state.need_able(self.who, to_act=not roll)
        if not gear.can_heal(self.who):
            raise Refused(f"{self.who.name} has no kolto shot or bandage; add one to their gear first.")
        if self.target.down and viewer.state.round:
            raise Refused(f"Nobody returns from 0 hp during a fight; treat {self.target.name} after it ends.")
        return self.answering(viewer, roll) if roll else (self.new_roll(viewer, CHECK, self.target), None)
