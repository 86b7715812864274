"""A third rule set, as small as one can be: pull on a rope, and perhaps heave once after seeing the die."""

from typing import Annotated

from holodice import Refused
from holodice.engine.commands import Arg, Command
from holodice.engine.offers import offer
from holodice.engine.shared import SHARED_COMMANDS
from holodice.engine.state import Character, Roll, State
from holodice.engine.story import Die, Working
from holodice.engine.system import System
from holodice.engine.views import Card, Meter, RollView

GOAL = 10


class Puller(Character, kw_only=True):
    rope: int = 0
    fresh: bool = True


class Tug(Roll, kw_only=True):
    who: int
    face: int = 0
    done: bool = False

    def party(self):
        return [self.who]

    def accept(self, play, who=0):
        self.done = True

    def advance(self, play):
        puller = play.state.characters[self.who]
        self.face = self.face or play.dice(8)
        if puller.fresh and not self.done:
            return False
        puller.rope += self.face
        play.record(self, "wins" if puller.rope >= GOAL else "gains", self.face)
        play.say(f"{puller.name} gains {self.face}.", puller)
        return True


class Game(State[Puller, Tug]):
    pass


class Pull(Command):
    """Pull on the rope."""

    name: Annotated[Puller, Arg("Who pulls.", own=True)]

    def run(self, play):
        play.move_on(self.name)
        play.state.rolls.append(Tug(who=self.name.id))


class Heave(Pull):
    """Double an open pull, once."""

    def run(self, play):
        if not (rolls := play.rolls_of(self.name)):
            raise Refused("There is no pull to double; pull first.")
        rolls[0].face *= 2
        self.name.fresh = False


class TugOfWar(System):
    name, title, state = "tug", "Tug of war", Game

    def create(self, play, stock=""):
        return Puller()

    def card(self, eye, puller):
        return Card(puller.name, puller.kind, f"{puller.rope} m", meters=[Meter("rope", puller.rope)])

    def actions(self, eye, puller):
        return [offer(eye, "Pull", Pull, puller)]

    def show_roll(self, eye, tug):
        puller = eye.state.characters[tug.who]
        working = Working(puller.name, "pull", dice=[Die(8, tug.face)], total=tug.face)
        offers = [offer(eye, "Heave", Heave, puller)] * eye.controls(puller)
        return RollView(tug.id, f"{puller.name} pulls", rolls=[working], waiting=[puller.name], offers=offers)


SYSTEM = TugOfWar([*SHARED_COMMANDS, Pull, Heave])
