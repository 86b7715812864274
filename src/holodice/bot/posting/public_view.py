"""The messages that everyone sees, drawn from the spectator's view: posts, open rolls and the status."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import structs

from holodice.bot.drawing import addresses, markup
from holodice.bot.drawing.addresses import DO, HOME, MISSED, PLAYER, ROLL, RULING, SEE, Address, place
from holodice.bot.drawing.messages import Button, Message, clip, digest, embedded, plain
from holodice.bot.drawing.rolls import open_rolls, player_viewer, usual_ruling
from holodice.bot.limits import CONTENT, LARGEST_UPLOAD, MOST_ROWS, ROW
from holodice.bot.posting.post_groups import PostGroup
from holodice.engine.language.words import counted, listed
from holodice.engine.snapshots import Snapshot
from holodice.engine.state.seats import GM, SPECTATOR
from holodice.engine.views.scene import scene
from holodice.engine.views.shapes import RollView
from holodice.engine.views.story import Post

MOST_MENTIONS = 40
NAME_ON_BUTTON = 24
MOST_IN_DIGEST = 2000
LAST_IN_DIGEST = 5


class PublicView:
    """`users` gives the Discord user who plays each character, by the character's id."""

    def __init__(self, now: Snapshot, table_tag: str, users: Mapping[int, int]) -> None:
        self.now = now
        self.at = Address(SEE, table=table_tag)
        viewer = now.viewer(SPECTATOR)
        self.scene = scene(viewer)
        self.rolls = open_rolls(viewer)
        # An NPC that has been handed to a player goes under that player's character.
        self.players = {c.name: c.run_by or c.id for c in viewer.roster() if not c.run_by_gm}
        turn = self.scene.turn
        self.to_act = [turn] if turn and not self.scene.characters[turn].acted else []
        self.users = {name: users[who] for name, who in self.players.items() if who in users}

    def moves(self) -> dict[str, int]:
        """The users whose move it is, each under a key that lasts as long as that move does."""
        due = [(f"roll {view.id}", name) for view in self.rolls.values() for name in view.waiting]
        due = due or [(f"round {self.scene.round}", name) for name in self.to_act]
        ids = {c.name: c.id for c in self.now.state.characters.values() if not c.run_by_gm}
        return {f"{why} {ids[name]}": self.users[name] for why, name in due if name in self.users}

    def views(self, group: PostGroup) -> list[RollView]:
        return [self.rolls[roll] for roll in group.rolls if roll in self.rolls]

    def waiting_users(self, group: PostGroup) -> list[int]:
        return self._users(name for view in self.views(group) for name in view.waiting)

    def to_move(self) -> list[int]:
        """Whose move it is now: open rolls come before the turn."""
        return self._users(self.scene.waiting or self.to_act)

    def _users(self, names: Iterable[str]) -> list[int]:
        return list(dict.fromkeys(self.users[name] for name in names if name in self.users))[:MOST_MENTIONS]

    def messages(self, group: PostGroup, posts: Sequence[Post]) -> list[Message]:
        views = self.views(group)
        lines = [f"-# After {counted(group.left_out, 'other small change')}:"] if group.left_out else []
        standing = []
        for part, post in zip(group.parts, posts, strict=True):
            shown = post.lines if post.undone else post.lines[: part.lasting]
            lines += markup.post_lines(shown, post.undone)
            standing += [] if post.undone else shown
        if not views:
            last = posts[-1].lines[group.parts[-1].lasting :] if posts and not posts[-1].undone else []
            if last or not lines:
                lines += [*markup.post_lines(last), "-# Settled further down."]
            if not group.rolls and not any(line.rolls for post in posts for line in post.lines):
                return [structs.replace(each, silent=bool(group.quiet_since)) for each in plain(lines)]
            return embedded(lines, colour=markup.colour(standing))
        numbers = self._numbers(group)
        for view in views:
            first, *rest = markup.open_roll(view)
            lines += [numbers.get(view.id, "") + first, *rest]
        messages = embedded(lines, views[0].group, markup.OPEN_COLOUR, self._buttons(views, numbers))
        messages[-1].content = " ".join(f"<@{user}>" for user in self.waiting_users(group))
        return messages

    def missed_posts(self, first: int, last: int, latest: Sequence[Post]) -> list[Message]:
        """One message for many posts: how they ended, a file, and a button that has them all."""
        standing = [post for post in latest if not (post.undone or post.reverses)]
        settled = [line for post in standing for line in post.lines if not line.open]
        told = [line for line in settled if line.tone != "quiet"] or settled
        ending = [
            markup.escape(clip(line.text, CONTENT // LAST_IN_DIGEST), emotes=line.tone == "speech")
            for line in told[-LAST_IN_DIGEST:]
        ]
        story, count = "\n".join(map(str, standing)).encode(), last - first + 1
        lines = ["-# The last of them:", *ending] if ending else []
        if count > len(latest) or len(story) > LARGEST_UPLOAD:
            lines.append("-# The file has room for only the latest. The button has every one.")
        button = Button("Read them all", str(self.at._replace(place=place(MISSED, first, last, first))))
        messages = embedded(lines, f"Catching up on {counted(count, 'post')}", buttons=[button])
        messages[-1].file = ("missed.txt", story[-LARGEST_UPLOAD:].decode(errors="ignore").encode())
        return messages

    def _numbers(self, group: PostGroup) -> dict[int, str]:
        """Where one player must answer several rolls, each has a number that its buttons share."""
        waiting = [name for view in self.views(group) for name in view.waiting if name in self.players]
        if len(waiting) == len(set(waiting)):
            return {}
        return {roll: f"({number}) " for number, roll in enumerate(group.rolls, 1)}

    def _buttons(self, views: Sequence[RollView], numbers: Mapping[int, str]) -> list[Button]:
        rolls = {roll.id: roll for roll in self.now.state.rolls}
        offers = [
            (numbers.get(view.id, ""), name, offer)
            for view in views
            for name in view.waiting
            if name in self.players
            for offer in self.now.system.views.roll(
                player_viewer(self.now, self.players[name]), rolls[view.id]
            ).offers
        ]
        buttons = {}
        for number, name, offer in offers:
            at = self.at._replace(place=place(PLAYER, self.players[name]))
            button = addresses.button(offer, at, "" if name in offer.label else clip(name, NAME_ON_BUTTON))
            buttons[button.address] = structs.replace(button, label=number + button.label)
        panel = self.at._replace(place=place(ROLL, views[0].id) if len(views) == 1 else HOME)
        if len(buttons) > ROW * MOST_ROWS - 2:
            return [Button("Answer", str(panel), "urgent")]
        made = list(buttons.values())
        if len(views) == 1 and usual_ruling(self.now.viewer(GM), views[0].id):
            # The GM's own label and stamp could tell of secrets, so the public view stands in for both.
            accept = self.at._replace(action=DO, place=place(RULING, views[0].id), key=digest(views[0]))
            made.append(Button("GM: Accept", str(accept), "primary"))
        return [*made, Button("My options", str(panel))]

    def status(self, table: str, links: Sequence[str] = ()) -> list[Message]:
        """`links` lead to the messages of the open rolls."""
        view = self.scene
        lines = markup.board(view)
        if not view.round:
            lines.append("-# Use /join to make a character, or /claim to play one that is here.")
        lines += [line for prompt in view.prompts for line in markup.prose(prompt, "💡 ")]
        if view.waiting:
            jumps = " ".join(f"[↑ roll]({link})" for link in links[:ROW])
            lines.append(f"⏳ Waiting for {markup.escape(listed(view.waiting))}. {jumps}".strip())
        home = Button("My options", str(self.at._replace(place=HOME)), "primary")
        messages = embedded(lines, markup.heading(table, view), buttons=[home])
        if users := self.to_move():
            messages[-1].content = " ".join(f"<@{user}>" for user in users) + ", your move."
        return messages
