"""The commands that make a roll."""

from typing import Annotated

from holodice.engine.accepting import anyone_or_all
from holodice.engine.commands import Arg, Command, Given
from holodice.engine.talk import Said, speak
from holodice.engine.turns import from_turn, give_turn
from holodice.engine.words import listed
from holodice.refusal import Refused, refuse
from holodice.systems.stell import gear
from holodice.systems.stell.game import StellEye, StellPlay
from holodice.systems.stell.outcomes import SIDES
from holodice.systems.stell.rolls import Kind, Side, StellRoll, declare
from holodice.systems.stell.sheet import MINION, Sheet, Trait
from holodice.systems.stell.traits import STRAINS

MOST_MOD = 1000


def trait_names(eye: StellEye, given: Given) -> list[str]:
    return [trait.name for trait in given["name"].traits] if "name" in given else []


Actor = Annotated[Sheet, Arg("Who rolls.", own=True)]
Rolled = Annotated[int, Arg("A die that was rolled elsewhere.", dice=True, low=1, high=SIDES)]
Modifier = Annotated[int, Arg("Added to the roll.", gm=True, low=-MOST_MOD, high=MOST_MOD)]
Passes = Annotated[bool, Arg("Pass the turn on afterwards, leaving the roll open.")]


def make_attack(play: StellPlay, side: Side, target: Sheet) -> StellRoll:
    """Minions are hit on the bands. Anyone else answers with a die, and a player is waited for."""
    defender = None if target.kind == MINION else Side(target.id)
    if defender and not target.is_player:
        declare(play, defender, fighting=True)
    return StellRoll(kind="attack", actor=side, target=target.id, defender=defender)


class Rolling(Command, kw_only=True):
    """What the five rolls have in common."""

    topic = "Rolls"
    shows = "odds"

    name: Actor
    trait: Annotated[list[str], Arg("A trait to use. Repeat for more.", trait_names)] = []
    strain: Annotated[list[str], Arg("What a balanced trait costs.", tuple(STRAINS))] = []
    rolled: Rolled = 0
    mod: Modifier = 0
    say: Said = ""

    def using(self) -> list[Trait]:
        known = {trait.name: trait for trait in self.name.traits}
        return [known[name] for name in self.trait]

    def declare(self, play: StellPlay, side: Side, fighting: bool, called: bool = True) -> Side:
        declare(play, side, fighting, self.using(), self.strain, called)
        if self.mod:
            side.add("GM", self.mod)
        if self.rolled:
            side.die, side.typed = self.rolled, True
        speak(play, self.name, self.say)
        return side

    def answer(self, play: StellPlay, kinds: tuple[Kind, ...]) -> bool:
        """Make the roll that the table is waiting for, if there is one."""
        roll = next((roll for roll in play.state.awaited(self.name) if roll.kind in kinds), None)
        if not roll:
            return False
        play.move_on(self.name)
        if not self.name.down and (side := roll.undeclared()):
            self.declare(play, side, fighting=roll.kind != "check")
        return True


class Action(Rolling, kw_only=True):
    """A roll that uses the round's one action."""

    pass_: Passes = False

    def roll(self, play: StellPlay) -> StellRoll:
        raise NotImplementedError

    def run(self, play: StellPlay) -> None:
        sheet = self.name
        play.move_on(sheet)
        refuse(play.state.cannot_act(sheet))
        if sheet.acted and not play.gm:
            raise Refused(f"{sheet.name} has acted this round; wait for the next, or ask the GM.")
        play.state.rolls.append(self.roll(play))
        sheet.acted = play.state.round > 0
        if self.pass_:
            give_turn(play, from_turn(play))


class Attack(Action, kw_only=True):
    """Attack. A minion is hit on 41 or more; a boss or a player rolls against you."""

    target: Annotated[Sheet, Arg("Who is attacked.")]
    against: Annotated[int, Arg("The defender's die, if rolled elsewhere.", gm=True, low=1, high=SIDES)] = 0

    def roll(self, play: StellPlay) -> StellRoll:
        target = self.target
        if target is self.name:
            raise Refused(f"{target.name} cannot attack themselves; choose another target.")
        if target.down:
            raise Refused(f"{target.name} is {target.health}; choose another target.")
        if self.against and target.kind == MINION:
            raise Refused("Minions never roll; leave out against.")
        roll = make_attack(play, self.declare(play, Side(self.name.id), fighting=True), target)
        if roll.defender and self.against:
            roll.defender.die, roll.defender.typed = self.against, True
        self.name.target = target.id
        return roll


class Slice(Action, kw_only=True):
    """Slice a system, on 50 or more. It needs a slicing spike and a datapad."""

    def roll(self, play: StellPlay) -> StellRoll:
        if not gear.can_slice(self.name):
            missing = listed([f"a {item}" for item in gear.SLICING if item not in self.name.gear])
            raise Refused(f"{self.name.name} cannot slice without {missing}; add that to their gear first.")
        return StellRoll(kind="slice", actor=self.declare(play, Side(self.name.id), fighting=False))


class Heal(Action, kw_only=True):
    """Restore 1 hp on 50 or more, or 2 on a crit. It needs a kolto shot or bandage."""

    target: Annotated[Sheet, Arg("Who is treated.")]

    def roll(self, play: StellPlay) -> StellRoll:
        if not gear.can_heal(self.name):
            raise Refused(f"{self.name.name} has no kolto shot or bandage; add one to their gear first.")
        if self.target.down and play.state.round:
            raise Refused(f"Nobody returns from 0 hp during a fight; treat {self.target.name} after it ends.")
        side = self.declare(play, Side(self.name.id), fighting=False)
        return StellRoll(kind="heal", actor=side, target=self.target.id)


class Defend(Rolling, kw_only=True):
    """Answer the attack or volley that is waiting. With none waiting, it is a defense against minions."""

    def run(self, play: StellPlay) -> None:
        refuse(play.state.cannot_roll(self.name))
        if self.answer(play, ("attack", "defend")):
            return
        if not play.gm:
            raise Refused(f"Nothing is attacking {self.name.name}; wait for an attack or a volley.")
        play.move_on(self.name)
        refuse(play.state.cannot_roll(self.name))
        side = self.declare(play, Side(self.name.id), fighting=True)
        play.state.rolls.append(StellRoll(kind="defend", actor=side))


class Check(Rolling, kw_only=True):
    """Try anything else, on 41 or more. Unless the GM called for it, it earns no fate and moves no streak."""

    def run(self, play: StellPlay) -> None:
        if self.answer(play, ("check",)):
            return
        play.move_on(self.name)
        refuse(play.state.cannot_act(self.name))
        side = self.declare(play, Side(self.name.id), fighting=False, called=play.gm)
        play.state.rolls.append(StellRoll(kind="check", actor=side))


class Call(Command):
    """Call for a check, which the player then makes with the traits of their choice."""

    gm = True
    topic = "Rolls"

    name: Annotated[Sheet | str, Arg("Who is to roll, or all.", anyone_or_all, noun="character")]
    mod: Modifier = 0

    def run(self, play: StellPlay) -> None:
        if isinstance(self.name, str):
            asked = [c for c in play.state.standing_players() if not play.state.cannot_act(c)]
        else:
            refuse(play.state.cannot_act(self.name))
            asked = [self.name]
        if not asked:
            raise Refused("No player is able to roll; add one, or heal them.")
        for sheet in asked:
            side = Side(sheet.id)
            if self.mod:
                side.add("GM", self.mod)
            play.state.rolls.append(StellRoll(kind="check", actor=side))
        play.say(f"The GM calls for a check from {listed([c.name for c in asked])}.", *asked)


class Volley(Command):
    """The mob fires: every standing player owes a defense."""

    gm = True
    topic = "Fights"

    at: Annotated[list[Sheet], Arg("Fire only at this player. Repeat for more.")] = []
    pass_: Passes = False

    def run(self, play: StellPlay) -> None:
        state = play.state
        play.clear_rolls()
        if not state.mob():
            raise Refused("No minion is standing, so there is no volley; add some, or go on with round.")
        aimed = {sheet.id for sheet in self.at}
        targets = [c for c in state.standing_players() if not aimed or c.id in aimed]
        if not targets:
            raise Refused("No standing player is there to fire at; choose one who is, or end the fight.")
        state.rolls += [StellRoll(kind="defend", actor=Side(c.id), volley=True) for c in targets]
        state.volleyed = state.round > 0
        who = listed([c.name for c in targets]) if aimed else "Everyone standing"
        play.say(f"The mob opens fire. {who} must defend.", tone="bad")
        if self.pass_:
            give_turn(play, from_turn(play))


class Rest(Command):
    """Bring everyone back to full hit points. NPCs who are out stay out."""

    gm = True
    topic = "Fights"

    def run(self, play: StellPlay) -> None:
        if play.state.round:
            raise Refused("Nobody rests during a fight; finish it with end first.")
        play.clear_rolls()
        for sheet in play.state.characters.values():
            if sheet.is_player or not sheet.down:
                sheet.hp = sheet.max_hp
        play.say("Everyone rests, and is back to full hit points.", tone="good")
