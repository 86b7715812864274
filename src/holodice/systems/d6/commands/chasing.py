"""Chases, on foot or in vehicles (V10)."""

from typing import Annotated, cast

from holodice.engine import turns
from holodice.engine.commands.actions import Action
from holodice.engine.commands.base import Arg, Choices, Command, Given
from holodice.engine.state.characters import NEUTRAL
from holodice.engine.state.effects import CHECK
from holodice.refusal import Refused
from holodice.systems.d6.commands.arguments import Actions, as_total, skills_of
from holodice.systems.d6.rules import force, pools, vehicles
from holodice.systems.d6.rules.catalog import RARE_SPELLINGS
from holodice.systems.d6.rules.chases import ChaseRoll, gap, keep_gap
from holodice.systems.d6.rules.game import D6Play, D6Viewer, Game
from holodice.systems.d6.rules.pools import Situation
from holodice.systems.d6.rules.sheet import Chase, Sheet
from holodice.systems.d6.rules.throws import Throw

ON_FOOT = "Running"


def _skill(help: str, whose: str) -> Arg:
    choices = cast(Choices, skills_of(whose))
    return Arg(help, choices, RARE_SPELLINGS, positional=True, noun="skill")


def _hunter(viewer: D6Viewer, given: Given) -> Sheet:
    """The one who is after this quarry already, or else the only one who could be meant."""
    state, named = viewer.state, given["quarry"]
    quarry = vehicles.carrier(state, named)
    able = [c for c in viewer.cast() if viewer.controls(c) and not (c.down or state.is_idle(c))]
    bodies = {body.id: body for body in (vehicles.carrier(state, c) for c in able)}
    if (chase := quarry.chase) and not chase.result and bodies.keys() & {chase.hunter, quarry.id}:
        hunters = [c for c in viewer.cast() if c.id == chase.hunter]
    else:
        rivals = [c for c in bodies.values() if c.side not in (quarry.side, NEUTRAL)]
        up = turns.whose_turn(viewer)
        hunters = [c for c in rivals if up and c.id == (up.aboard or up.id)]
        hunters = hunters or [c for c in rivals if not c.hidden]  # A guess must not give one away.
    if len(hunters) != 1 or not viewer.sees(hunters[0]):
        raise Refused(f"It is not clear who chases {named.name}; name the hunter first, and then the quarry.")
    return hunters[0]


class GiveChase(Action[Game, ChaseRoll]):
    """Roll one round of a chase. The winner moves the range by a band, until the quarry is caught or escapes.

    It is an action for both. Pilots add maneuver, and the faster gains 1D. A player can chase an NPC, or go
    on fleeing from one, once in a round. With only the quarry named, the hunter is whoever is after them
    already, or else your own character or whoever has the turn.
    """

    word = "chase"
    topic = "Vehicles"

    who: Annotated[Sheet, Arg("The hunter. Someone aboard a vehicle stands for it.", implied=_hunter)]
    quarry: Annotated[Sheet, Arg("Who flees.")]
    skill: Annotated[str, _skill("On foot, the hunter's skill. Running, unless you say.", "who")] = ""
    response: Annotated[str, _skill("On foot, the quarry's skill, if it differs.", "quarry")] = ""
    actions: Actions = 0
    rolled: Annotated[int | None, as_total("The hunter's total from real dice.", gm=True)] = None
    against: Annotated[int | None, as_total("The quarry's total from real dice.", gm=True)] = None

    def pair(self, viewer: D6Viewer) -> tuple[Sheet, Sheet]:
        return vehicles.carrier(viewer.state, self.who), vehicles.carrier(viewer.state, self.quarry)

    def movers(self, viewer: D6Viewer) -> list[Sheet]:
        """A player moves only their own character on."""
        return [sheet for sheet in self.runners(viewer) if viewer.controls(sheet)]

    def runners(self, viewer: D6Viewer) -> list[Sheet]:
        """Those who roll."""
        if not all(map(viewer.sees, pair := self.pair(viewer))):
            viewer.gm_only("roll that chase")
        for vehicle in (body for body in pair if body.craft):
            vehicles.need_drives(vehicle)
        return [vehicles.need_pilot(viewer.state, body) if body.craft else body for body in pair]

    def skills(self, viewer: D6Viewer) -> list[str]:
        """For those on foot. A chase keeps the ones that it began with."""
        hunter, quarry = self.pair(viewer)
        if self.skill or self.response:
            if hunter.craft and quarry.craft:
                raise Refused("Pilots roll their vehicles' own skills; leave the skill out.")
            return [self.skill or ON_FOOT, self.response or self.skill]
        return quarry.chase.skills if quarry.chase and quarry.chase.hunter == hunter.id else [ON_FOOT] * 2

    def plan(self, viewer: D6Viewer) -> ChaseRoll:
        hunter, quarry = self.pair(viewer)
        if hunter is quarry:
            raise Refused("A chase takes two who are not in one vehicle; name somebody else to flee.")
        if any(body.craft and body.craft.jumped for body in (hunter, quarry)):
            raise Refused("One of them has jumped away; the GM can end the fight, or set jumped=no on it.")
        runners, skills = self.runners(viewer), self.skills(viewer)
        if not viewer.gm:
            self._need_permission(viewer, runners, hunter, quarry)
        return ChaseRoll(
            rules=viewer.state.rules,
            first=self._throw(viewer, runners[0], hunter, quarry, skills[0]).take(self.rolled),
            second=self._throw(viewer, runners[1], quarry, hunter, skills[1]).take(self.against),
            hunter=hunter.id,
            quarry=quarry.id,
        )

    def _need_permission(self, viewer: D6Viewer, runners: list[Sheet], hunter: Sheet, quarry: Sheet) -> None:
        chase, state = quarry.chase, viewer.state
        is_on = bool(chase and chase.hunter == hunter.id and not chase.result)
        mine, other = runners if viewer.controls(runners[0]) or not is_on else runners[::-1]
        if not viewer.controls(mine):
            raise Refused("Only the hunter's pilot or runner can begin a chase; ask them, or the GM.")
        if not (other.run_by_gm or viewer.controls(other)):
            viewer.gm_only("roll a chase between two players")
        if self.skill or self.response:
            viewer.gm_only("choose the skills of a chase")
        if hunter.chase and hunter.chase.hunter == quarry.id and not hunter.chase.result:
            viewer.gm_only("turn a chase around")
        if chase and chase.result:
            viewer.gm_only("begin again a chase that has ended")
        is_open = any(isinstance(roll, ChaseRoll) and roll.quarry == quarry.id for roll in state.rolls)
        if is_open or (chase and state.round and chase.round == state.round):
            raise Refused("This round of the chase has been rolled; wait for the next.")
        pools.need_action_left(viewer, mine, self.actions)

    def _actions(self, viewer: D6Viewer, sheet: Sheet) -> int:
        """Those that the command declares are for the player's own character, or the GM's hunter."""
        return self.actions if sheet is self.movers(viewer)[0] else 0

    def _throw(self, viewer: D6Viewer, sheet: Sheet, body: Sheet, rival: Sheet, skill: str) -> Throw:
        count = pools.action_count(sheet, self._actions(viewer, sheet))
        situation = Situation(sheet, CHECK, skill, rival, count)
        if body.craft:
            situation.skill, situation.vehicle = vehicles.piloting(sheet, body), body
        force.need_trained(sheet, situation.skill)
        return pools.attempt(viewer.state.rules, situation)

    def carry_out(self, play: D6Play, roll: ChaseRoll) -> None:
        hunter, quarry = self.pair(play)
        band = gap(play.state, hunter, quarry)
        if hunter.chase and hunter.chase.hunter == quarry.id:  # The quarry has turned on its hunter.
            hunter.chase = None
        keep_gap(play.state, hunter, quarry, band)
        quarry.chase = Chase(hunter.id, self.skills(play), play.state.round)
        for throw in (roll.first, roll.second):
            sheet = play.state.characters[throw.who]
            # The GM's roll must not cost a player the defense that they have had no chance to declare.
            is_unready = play.gm and not (sheet.run_by_gm or sheet.held) and sheet.declared is None
            pools.use_up(play, throw, self._actions(play, sheet))
            sheet.held &= not is_unready
        play.state.rolls.append(roll)


class Abandon(Command[Game]):
    """Call a chase off, or clear away one that has ended."""

    gm = True
    topic = "Vehicles"

    who: Annotated[Sheet, Arg("The quarry.")]

    def quarry(self, viewer: D6Viewer) -> Sheet:
        return self.who if self.who.chase else vehicles.carrier(viewer.state, self.who)

    def check(self, viewer: D6Viewer) -> None:
        if not self.quarry(viewer).chase:
            raise Refused(f"Nobody is chasing {self.who.name}; name the quarry of a chase.")

    def run(self, play: D6Play) -> None:
        quarry = self.quarry(play)
        quarry.chase = None
        if not play.state.round:
            quarry.range = ""
        play.say(f"The chase after {quarry.name} is over.", quarry, tone="quiet")
