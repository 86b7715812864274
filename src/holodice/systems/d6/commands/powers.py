"""Using a Force power, and sending on a bolt that one has parried."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Annotated

from msgspec.structs import replace

from holodice.engine.commands.actions import Action, Said, WhichRoll, speak
from holodice.engine.commands.base import WHO, Arg, Given
from holodice.engine.language.names import by_name
from holodice.engine.language.words import counted, listed
from holodice.engine.state.effects import CHECK
from holodice.engine.state.rolls import Odds
from holodice.refusal import Refused
from holodice.systems.d6.commands.arguments import Actions, Actor, GmModifier, as_total
from holodice.systems.d6.commands.fighting import Attack, not_themselves, too_late
from holodice.systems.d6.rules import force, pools, reactions, vehicles
from holodice.systems.d6.rules.attacks import AttackRoll
from holodice.systems.d6.rules.catalog import ATTRIBUTES, FORCE_SKILLS, Item
from holodice.systems.d6.rules.game import D6Play, D6Viewer, Game, attacks
from holodice.systems.d6.rules.outcomes import HEALTHY, WALKING_WOUNDED, WOUNDED, Outcome
from holodice.systems.d6.rules.pools import Situation
from holodice.systems.d6.rules.power_rolls import Attempt, PowerRoll
from holodice.systems.d6.rules.powers import (
    BONDS,
    DISTANCES,
    HARMFUL,
    RESISTED,
    SENSITIVE,
    TOUCHING,
    UNWILLING,
    USUAL,
    USUAL_BOND,
    USUAL_DISTANCE,
    Difficulty,
    Power,
)
from holodice.systems.d6.rules.reactions import Reaction
from holodice.systems.d6.rules.sheet import FORCE_POINT, SABER, STUN, Sheet
from holodice.systems.d6.rules.throws import Throw

_ROLLS_LEFT = attrgetter("rolls")


def _usable_powers(viewer: D6Viewer, given: Given) -> list[str]:
    return [power.name for power in viewer.state.powers_of(given[WHO])] if WHO in given else []


def _ways(viewer: D6Viewer, given: Given) -> list[str]:
    power = viewer.state.all_powers().get(given.get("power", ""))
    return power.ways() if power else []


def _subjects(viewer: D6Viewer, given: Given) -> Mapping[str, Sheet | str]:
    power = viewer.state.all_powers().get(given.get("power", ""))
    return by_name(ATTRIBUTES) if power and power.does == "enhance" else viewer.named()


def _set_by_gm(skill: str) -> Arg:
    return Arg(f"The difficulty of the {skill} roll, in place of the usual one.", gm=True, low=0, high=1000)


class UsePower(Action[Game, PowerRoll | tuple[Reaction, Throw]]):
    """Use a Force power. It rolls each of its skills in turn, each as an action, and stops at a failure.

    A player may choose a way, a distance or a bond that is harder than the usual one, but not an easier.
    """

    word = "power"
    topic = "The Force"
    takes_the_turn = True

    who: Actor
    power: Annotated[str, Arg("Which one.", _usable_powers, noun="known power")]
    target: Annotated[
        Sheet | str | None,
        Arg("Whom it is used on, or the attribute to enhance.", _subjects, positional=True),
    ] = None
    way: Annotated[
        list[str], Arg("How it is tried, where that sets a difficulty. Repeat for more.", _ways)
    ] = []
    attribute: Annotated[str, Arg("The one to enhance.", ATTRIBUTES)] = ""
    distance: Annotated[str, Arg("In sight, unless you say.", tuple(DISTANCES))] = ""
    bond: Annotated[str, Arg("How well they know each other. Friends, unless you say.", tuple(BONDS))] = ""
    control: Annotated[int | None, _set_by_gm("Control")] = None
    sense: Annotated[int | None, _set_by_gm("Sense")] = None
    alter: Annotated[int | None, _set_by_gm("Alter")] = None
    actions: Actions = 0
    mod: GmModifier = 0
    rolled: Annotated[list[int], as_total("A total from real dice. Repeat for each roll, in order.")] = []
    against: Annotated[int | None, as_total("The target's total from real dice.", gm=True)] = None
    say: Said = ""
    roll: WhichRoll = 0

    @property
    def other(self) -> Sheet | None:
        return self.target if isinstance(self.target, Sheet) else None

    @property
    def enhanced(self) -> str:
        return self.target if isinstance(self.target, str) else self.attribute

    def movers(self, viewer: D6Viewer) -> list[Sheet]:
        return [] if viewer.state.all_powers()[self.power].answers_a_hit else [self.who]

    def plan(self, viewer: D6Viewer) -> PowerRoll | tuple[Reaction, Throw]:
        state, sheet = viewer.state, self.who
        power = state.all_powers()[self.power]
        if len(self.rolled) > len(power.rolls):
            raise Refused(f"{power.name} has {counted(len(power.rolls), 'roll')}; give one total for each.")
        if power.answers_a_hit:
            return self._answer(viewer, power)
        force.need_ready(state, sheet, power)
        self._need_purpose(viewer, power)
        if sheet.held or sheet.taken:
            pools.need_action_left(viewer, sheet, self._actions(power))
        attempts = self._attempts(viewer, power)
        if self.against is not None and not any(attempt.resistance for attempt in attempts):
            raise Refused(f"Nobody resists this use of {power.name}; leave out against.")
        for what, more in self._distance_and_bond(viewer, power).items():
            attempts[0].base += more
            attempts[0].reasons += f"{', ' * bool(attempts[0].reasons)}+{more} {what}"
        for attempt, total in zip(attempts, self.rolled, strict=False):
            attempt.throw.take(total)
        target = self.other.id if self.other else 0
        return PowerRoll(
            rules=state.rules, power=power, attempts=attempts, target=target, attribute=self.enhanced
        )

    def _actions(self, power: Power) -> int:
        """Using a power declares an action for each of its rolls."""
        return max(self.actions, self.who.taken + len(power.rolls))

    def _need_purpose(self, viewer: D6Viewer, power: Power) -> None:
        """Refuse a use that could do nothing."""
        sheet, target, name = self.who, self.other, power.name
        if target and (power.target == "none" or target is sheet):
            raise Refused(
                f"{name} is not used on {'oneself' if target is sheet else 'others'}; leave the name out."
            )
        if not target and power.target in ("needed", "touched"):
            raise Refused(f"{name} needs a target; add a name.")
        if target and target.dead:
            raise too_late(target)
        if target and power.does in HARMFUL:
            vehicles.need_in_reach(viewer, sheet, target)
        if target and (power.target == "touched" or power.does == "lightning"):
            vehicles.need_touch(viewer, sheet, target)
        if target and target.craft and power.does != "tell":
            raise Refused(f"{name} works on the living, and {target.name} is a vehicle; choose a person.")
        if target and power.does == "stabilize" and not target.dying:
            raise Refused(f"{target.name} is not dying, so {name} has nothing to do; use aid for a wound.")
        if bool(self.enhanced) != (power.does == "enhance"):
            remedy = "leave it out" if self.attribute else "add attribute=Strength, or another"
            raise Refused(f"{name} takes {'no' if self.attribute else 'an'} attribute; {remedy}.")
        if power.by_wound and sheet.wound is HEALTHY and not (power.does == "numb" and sheet.effect(STUN)):
            raise Refused(f"{sheet.name} is not hurt, so {name} has nothing to do; save it for later.")
        for skill in FORCE_SKILLS:
            if skill not in power.rolls and self._gm_difficulty(skill) is not None:
                raise Refused(f"{name} has no {skill} roll; leave out {skill.lower()}.")
        if (
            power.does == "focus"
            and viewer.state.round
            and (sheet.taken or sheet.defenses or sheet.allowed > 2)
        ):
            raise Refused(f"{name} allows one roll and nothing else in a round; wait for the next.")

    def _way(self, viewer: D6Viewer, power: Power, skill: str) -> str:
        ways = power.rolls[skill]
        if power.by_wound:
            wound = self.who.wound
            return str(WOUNDED if wound is HEALTHY or wound in WALKING_WOUNDED else wound)
        usual, target = next(iter(ways)), self.other
        if target and UNWILLING in ways and target.side is not self.who.side:
            usual = UNWILLING
        elif target and SENSITIVE in ways and target.sensitive and viewer.knows(target):
            usual = SENSITIVE
        if not self.way:
            return usual
        if len(chosen := [way for way in ways if way in self.way]) > 1:
            raise Refused(f"{power.name} is tried in one way at a time; choose {listed(chosen, 'or')}.")
        if chosen and _hardness(ways[chosen[0]]) < _hardness(ways[usual]):
            viewer.gm_only(f"make {power.name} easier")
        return chosen[0] if chosen else usual

    def _gm_difficulty(self, skill: str) -> int | None:
        return self.control if skill == "Control" else self.sense if skill == "Sense" else self.alter

    def _attempts(self, viewer: D6Viewer, power: Power) -> list[Attempt]:
        """A condition that lasts for some rolls can run out midway. A Force Point covers them all."""
        sheet, attempts = self.who, []
        count = pools.action_count(sheet, self._actions(power))
        for skill in power.rolls:
            attempts.append(self._attempt(viewer, sheet, power, skill, count))
            sheet = _after_rolling(sheet, skill)
        return attempts

    def _attempt(self, viewer: D6Viewer, sheet: Sheet, power: Power, skill: str, count: int) -> Attempt:
        rules, way, target = viewer.state.rules, self._way(viewer, power, skill), self.other
        throw = pools.pool(rules, Situation(sheet, CHECK, skill, target, count, self.mod))
        pools.need_a_die(sheet, throw)
        if (given := self._gm_difficulty(skill)) is not None:
            return Attempt(throw, given)
        if (needs := power.rolls[skill][way]) != RESISTED:
            return Attempt(throw, int(needs), reasons="" if way == USUAL else way)
        if not target:
            raise Refused(f"Only somebody at the table can resist; add a name, or give {skill.lower()}=N.")
        return Attempt(throw, 0, pools.resisting(rules, target, sheet).take(self.against))

    def _distance_and_bond(self, viewer: D6Viewer, power: Power) -> dict[str, int]:
        """What distance and acquaintance add to the first roll (F5)."""
        touches = power.target == "touched"
        if touches and self.distance not in ("", TOUCHING):
            raise Refused(f"{power.name} needs a touch; leave out distance.")
        if (self.bond and not power.bond) or (self.distance and power.target == "none"):
            raise Refused(f"That makes no difference to {power.name}; leave out distance and bond.")
        added: dict[str, int] = {}
        if not touches and (self.other or power.bond or self.distance):
            added |= _no_easier(viewer, DISTANCES, self.distance, USUAL_DISTANCE)
        if power.bond:
            added |= _no_easier(viewer, BONDS, self.bond, USUAL_BOND)
        return {what: more for what, more in added.items() if more}

    def _answer(self, viewer: D6Viewer, power: Power) -> tuple[Reaction, Throw]:
        waiting = (each for hit in attacks(viewer, self.roll) for each in hit.reactions_on_offer(self.who.id))
        if not (reaction := next((each for each in waiting if each.power == power.name), None)):
            raise Refused(f"No hit is waiting for {power.name}; it is offered when it could help.")
        throw = reactions.pool(viewer.state, self.who, power, self.mod, self._kept_actions(viewer))
        return reaction, throw.take(self.rolled[0] if self.rolled else None)

    def _kept_actions(self, viewer: D6Viewer) -> int:
        """As with any defense, a player who has declared nothing pays for one action too (D10)."""
        return int(pools.is_undeclared(viewer, self.who))

    def odds(self, play: D6Play) -> Odds | None:
        if isinstance(plan := self.plan(play), PowerRoll):
            return None
        chance = plan[1].totals().at_least(plan[0].needs if self.control is None else self.control)
        return {Outcome.FAIL: 1 - chance, Outcome.SUCCESS: chance}

    def carry_out(self, play: D6Play, plan: PowerRoll | tuple[Reaction, Throw]) -> None:
        speak(play, self.who, self.say)
        if not isinstance(plan, PowerRoll):
            reaction, throw = plan
            reaction.throw = throw
            reaction.needs = reaction.needs if self.control is None else self.control
            if kept := self._kept_actions(play):
                self.who.declared = kept
            pools.use_up(play, throw)
            return
        actions = self._actions(plan.power)
        for attempt in plan.attempts:
            pools.use_up(play, attempt.throw, actions)
        play.state.rolls.append(plan)


def _after_rolling(sheet: Sheet, skill: str) -> Sheet:
    """As one of a power's rolls would leave them. The sheet itself does not change."""
    if not any(map(_ROLLS_LEFT, sheet.effects)):
        return sheet
    later = replace(sheet, effects=list(map(replace, sheet.effects)))
    later.count_roll(CHECK, [skill])
    if point := sheet.effect(FORCE_POINT):
        later.affect(point)
    return later


def _hardness(difficulty: Difficulty) -> float:
    return float("inf") if difficulty == RESISTED else float(difficulty)


def _no_easier(viewer: D6Viewer, scale: Mapping[str, int], chosen: str, usual: str) -> dict[str, int]:
    if scale[chosen or usual] < scale[usual]:
        viewer.gm_only(f"say {chosen}, which is easier than {usual}")
    return {chosen or usual: scale[chosen or usual]}


class Deflect(Attack):
    """Send a bolt that you have just parried with Lightsaber combat at a target. It is one more action."""

    topic = "The Force"

    def vehicle(self, viewer: D6Viewer) -> Sheet | None:
        return None

    def arms(self, vehicle: Sheet | None = None) -> tuple[Item, Item]:
        if not (self.who.bolt and self.who.granted(SABER)):
            raise Refused(f"{self.who.name} has no bolt to send; parry a shot with Lightsaber combat first.")
        if self.weapon or self.stun:
            raise Refused("A bolt does its own damage; leave out weapon and stun.")
        return self.who.bolt, self.who.bolt

    def plan(self, viewer: D6Viewer) -> AttackRoll:
        if self.who.full_defense:
            viewer.gm_only("allow an action after a full defense")
        # The action comes on top of those declared, which the player is otherwise held to.
        with_one_more = replace(self.who, declared=self._declared(), held=False)
        if self.target is self.who:
            raise not_themselves(self.who)
        return Attack.plan(replace(self, who=with_one_more), viewer)

    def _declared(self) -> int:
        return max(self.who.declared or 0, self.who.taken) + 1

    def carry_out(self, play: D6Play, roll: AttackRoll) -> None:
        if play.state.round:
            self.who.declared = self._declared()
        super().carry_out(play, roll)
        self.who.bolt = None

    def caution(self, viewer: D6Viewer) -> str:
        return ""
