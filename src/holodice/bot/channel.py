"""The messages that everyone sees, drawn from the spectator's view: posts, open rolls and the status."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from holodice.bot import addresses, markup
from holodice.bot.addresses import DO, HOME, PLAYER, ROLL, RULING, SEE, Address, place
from holodice.bot.letters import MOST_ROWS, ROW, Button, Letter, clip, digest, embedded, plain
from holodice.bot.threads import Thread, open_rolls
from holodice.engine.journal import Moment
from holodice.engine.scene import scene
from holodice.engine.seats import GM, SPECTATOR, Eye, Seat
from holodice.engine.story import Post
from holodice.engine.views import Offer, RollView
from holodice.engine.words import listed

MOST_MENTIONS = 40
NAME_ON_BUTTON = 24


def player_eye(now: Moment, character: int) -> Eye[Any]:
    """A player knows nothing that a spectator does not, so their offers can be drawn in public."""
    return Eye(now.system, now.state, Seat("player", characters=frozenset({character})), now.head.stamps)


def ruling(eye: Eye[Any], roll: int) -> Offer | None:
    """The GM's usual answer to a roll, if it takes one click."""
    views = (eye.system.show_roll(eye, each) for each in eye.state.rolls if each.id == roll)
    usual = [offer for view in views for offer in view.offers if offer.style == "primary"]
    return usual[0] if len(usual) == 1 and not usual[0].fields else None


class Channel:
    """Draws one moment. `users` gives the Discord user who plays each character, by the character's id."""

    def __init__(self, now: Moment, mark: str, users: Mapping[int, int]) -> None:
        self.now = now
        self.at = Address(SEE, table=mark)
        eye = Eye(now.system, now.state, SPECTATOR)
        self.scene = scene(eye)
        self.rolls = open_rolls(eye)
        self.players = {name: c.id for name, c in eye.state.players().items()}
        turn = self.scene.turn
        self.to_act = [turn] if turn and not self.scene.characters[turn].acted else []
        self.users = {name: users[who] for name, who in self.players.items() if who in users}

    def moves(self) -> dict[str, int]:
        """The users whose move it is, each under a key that lasts as long as that move does."""
        due = [(f"roll {view.id}", name) for view in self.rolls.values() for name in view.waiting]
        due = due or [(f"round {self.scene.round}", name) for name in self.to_act]
        return {f"{why} {self.players[name]}": self.users[name] for why, name in due if name in self.users}

    def views(self, thread: Thread) -> list[RollView]:
        return [self.rolls[roll] for roll in thread.rolls if roll in self.rolls]

    def awaited(self, thread: Thread) -> list[int]:
        return self._users(name for view in self.views(thread) for name in view.waiting)

    def up(self) -> list[int]:
        """Whose move it is now: open rolls come before the turn."""
        return self._users(self.scene.waiting or self.to_act)

    def _users(self, names: Iterable[str]) -> list[int]:
        return list(dict.fromkeys(self.users[name] for name in names if name in self.users))[:MOST_MENTIONS]

    def thread(self, thread: Thread, posts: Sequence[Post]) -> list[Letter]:
        views = self.views(thread)
        lines, standing = [], []
        for part, post in zip(thread.parts, posts, strict=True):
            shown = post.lines if post.undone else post.lines[: part.lasting]
            lines += markup.told(shown, post.undone)
            standing += [] if post.undone else shown
        if not views:
            last = posts[-1].lines[thread.parts[-1].lasting :] if posts and not posts[-1].undone else []
            if last or not lines:
                lines += [*markup.told(last), "-# Settled further down."]
            if not thread.rolls and not any(line.rolls for post in posts for line in post.lines):
                return plain(lines)
            return embedded(lines, colour=markup.colour(standing))
        lines += [text for view in views for text in markup.open_roll(view)]
        letters = embedded(lines, views[0].group, markup.OPEN_COLOUR, self._buttons(views))
        letters[-1].content = " ".join(f"<@{user}>" for user in self.awaited(thread))
        return letters

    def _buttons(self, views: Sequence[RollView]) -> list[Button]:
        rolls = {roll.id: roll for roll in self.now.state.rolls}
        offers = [
            (name, offer)
            for view in views
            for name in view.waiting
            if name in self.players
            for offer in self.now.system.show_roll(
                player_eye(self.now, self.players[name]), rolls[view.id]
            ).offers
        ]
        buttons = {}
        for name, offer in offers:
            at = self.at._replace(place=place(PLAYER, self.players[name]))
            button = addresses.button(offer, at, "" if name in offer.label else clip(name, NAME_ON_BUTTON))
            buttons[button.address] = button
        panel = self.at._replace(place=place(ROLL, views[0].id) if len(views) == 1 else HOME)
        if len(buttons) > ROW * MOST_ROWS - 2:
            return [Button("Answer", str(panel), "urgent")]
        made = list(buttons.values())
        if len(views) == 1 and ruling(Eye(self.now.system, self.now.state, GM), views[0].id):
            # The GM's own label and stamp could tell of secrets, so the public view stands in for both.
            accept = self.at._replace(action=DO, place=place(RULING, views[0].id), key=digest(views[0]))
            made.append(Button("GM: Accept", str(accept), "primary"))
        return [*made, Button("My options", str(panel))]

    def status(self, table: str, links: Sequence[str] = ()) -> list[Letter]:
        """`links` lead to the messages of the open rolls."""
        view = self.scene
        lines = markup.cast(view)
        if not view.round:
            lines.append("-# Use /join to make a character, or /claim to play one that is here.")
        lines += [line for prompt in view.prompts for line in markup.prose(prompt, "💡 ")]
        if view.waiting:
            jumps = " ".join(f"[↑ roll]({link})" for link in links[:ROW])
            lines.append(f"⏳ Waiting for {markup.escape(listed(view.waiting))}. {jumps}".strip())
        home = Button("My options", str(self.at._replace(place=HOME)), "primary")
        letters = embedded(lines, markup.heading(table, view), buttons=[home])
        if users := self.up():
            letters[-1].content = " ".join(f"<@{user}>" for user in users) + ", your move."
        return letters
