"""What must hold after every move, however the rolls overlap."""

import re
from collections import Counter

from holodice.engine.language.parsing import parse
from holodice.engine.play import Play
from holodice.engine.state.effects import ACTION, DEFENSE
from holodice.systems.d6.rules.codes import code
from holodice.systems.d6.rules.craft import DAMAGE_LEVELS
from holodice.systems.d6.rules.vehicles import stock_crew

WOUNDS = ["healthy", "wounded", "wounded twice", "incapacitated", "mortally wounded", "dead"]
ASKING_FOR_DICE = ("accept", "roll", "initiative")
UNTOLD_HEALTH = ("set", "rest", "end", "wait")  # These say in their own words what they change.


class Watcher:
    """Makes moves at a table, and checks each."""

    def __init__(self, table):
        self.table, self.dice, self.thrown = table, table.dice, 0
        table.dice = self.throw
        self.turns, self.cut_short, self.actions = [], set(), Counter()
        self.allowance = wealth(table.journal.now().state)
        self.seen = Counter()  # How often each check had something to check.

    def throw(self, sides):
        self.thrown += 1
        return self.dice(sides)

    def play(self, move):
        table, self.thrown = self.table, 0
        now = table.journal.now()
        shown = players_views(table) if move.secret else None
        lying = lying_dice(table) if getattr(now.state.rules, "real_dice", "") == "players" else None
        told = table.do(move.line, move.seat, stamp=move.offer and move.offer.stamp)
        post = (
            table.log(limit=1)[-1] if table.journal.now() is not now else told
        )  # The GM's is the whole story.
        before, after = now.state, table.journal.now().state
        self.seen["overlap"] += len(after.rolls) > 1
        if move.roll or move.character:
            self.check_offer(now, move)
        if not move.line.startswith(UNTOLD_HEALTH):
            self.check_story(before, after, post)
        self.check_turns(before, after, move)
        if move.secret:
            self.seen["secret"] += 1
            assert players_views(table) == shown, "a secret shows"
        self.check_real_dice(before, move, post, lying)
        self.check_gains(before, after, move)

    def check_offer(self, now, move):
        """It looks at the command's own work, since a roll that then settles may rightly free others."""
        self.seen["offer"] += 1
        play = Play(
            now.system, now.copy(), self.table.seat(move.seat, now), lambda sides: 3, dict(now.head.serials)
        )
        command = parse(play, move.line)
        command.do(play)
        before, after = now.state, play.state
        was, rolls = ({roll.id: roll for roll in state.rolls} for state in (before, after))
        changed = {id for id in was if was[id] != rolls.get(id)}
        sheets = {id for id, sheet in before.characters.items() if sheet != after.characters.get(id)}
        if move.roll:
            sweep = getattr(was[move.roll], "sweep", 0)  # An attack on several is one die (T6).
            same = {id for id in was if id == move.roll or (sweep and was[id].sweep == sweep)}
            if "all=yes" in move.line:  # It answers every hit on one defender.
                same |= {id for id in was if command.who.id in was[id].party()}
            assert changed <= same, "the offer changed another roll"
            assert sheets <= set(was[move.roll].party()), "the offer changed another character"
            check_label(move, before, after, was[move.roll], rolls.get(move.roll))
            return
        cast, turn_of = before.characters.values(), now.system.rounds.turn_of
        (turn,) = [turn_of(c) for c in cast if c.name == move.character]
        named = {c.id for c in cast if turn_of(c) == turn}  # A mob acts as one.
        if group := re.fullmatch(r"(?:All|The other) (\d+) attack", move.offer.label):
            assert sum(not roll.id for roll in after.rolls) == int(group[1]), "the label miscounts"
            return
        answers = [getattr(command, name, None) for name in (*(f.name for f in move.offer.fields), "vehicle")]
        answers += [getattr(command, "who", None)] * ("name=" in move.line)
        answers += [each for answer in answers if isinstance(answer, list) for each in answer]
        named |= {answer.id for answer in answers if hasattr(answer, "id")}
        named |= {c.id for c in cast if c.aboard in named} | {c.aboard for c in cast if c.id in named}
        named |= {c.id for c in cast if getattr(c, "chase", None) and c.chase.hunter in named}
        assert all(named & set(was[id].party()) for id in changed), "the offer changed another roll"
        assert sheets <= named.union(*(was[id].party() for id in changed)), (
            "the offer changed another character"
        )

    def check_story(self, before, after, post):
        story = " ".join(line.text for line in post.lines if not line.open and line.tone != "speech")
        names = "|".join(sorted((re.escape(c.name) for c in before.characters.values()), key=len)[::-1])
        sentences = re.findall(rf"(?:^|(?<=[.:,] ))({names}) ((?:(?![:,] (?:{names}) )[^.])*)", story)
        for id in before.characters.keys() & after.characters.keys():
            old, new = before.characters[id], after.characters[id]
            told = [words for name, words in sentences if name == old.name]
            if old.is_vehicle:
                check_damage(old, new, story)
            else:
                (check_hit_points if hasattr(old, "hp") else check_wounds)(old, new, told)
            self.seen["fall"] += new.down and not old.down

    def check_turns(self, before, after, move):
        turn_of = self.table.system.rounds.turn_of
        if after.round != before.round:
            if move.line == "next":
                self.seen["round"] += 1
                waiting = [
                    c.name
                    for c in before.characters.values()
                    if turn_of(c) not in self.turns
                    and is_ready(before, c)
                    and not after.characters[c.id].down
                ]
                assert not waiting, f"{waiting} had no turn"
            self.turns, self.cut_short, self.actions = [], set(), Counter()
        elif move.line == "initiative" and not before.had_turn:
            self.turns = []  # The round has yet to get under way, so it starts from the new top.
        elif before.turn and before.turn not in self.turns:
            self.turns.append(before.turn)
        standing = {turn_of(c) for c in after.characters.values() if not (c.down or c.away)}
        self.cut_short |= {before.turn} - standing  # It may be taken up again, if they get up.
        if after.turn:
            assert after.turn in standing, "the turn is with the fallen"
            is_new = after.turn != before.turn or after.round != before.round
            had = set(self.turns) - self.cut_short
            assert not (is_new and after.turn in had), "somebody has a second turn"
            self.turns += [after.turn] * is_new
        if move.line.startswith(("move", "order")):
            assert after.turn == before.turn, "a change of order took the turn away"
        # A player may pass while a hidden NPC has the turn, and a group shares one.
        if move.line.startswith("each") or (move.seat and move.line == "next"):
            self.turns += after.had_turn

    def check_real_dice(self, before, move, post, lying):
        whose = getattr(before.rules, "real_dice", "no")
        if whose == "no" or move.line.startswith(ASKING_FOR_DICE):
            return
        self.seen["real dice"] += 1
        if whose == "all":
            assert not self.thrown, "the table threw real dice"
        else:
            told = faces(before, [working for line in post.lines for working in line.rolls])
            assert told | lying_dice(self.table) <= lying, "the table threw real dice"

    def check_gains(self, before, after, move):
        gained = wealth(after)
        if not move.seat:
            self.allowance += gained - wealth(before)
            return
        assert gained <= self.allowance, "a player gained something for nothing"
        old, new = before.player(move.seat), after.player(move.seat)
        verb = move.line.split()[0]
        if hasattr(old, "fate"):
            is_action = verb in ("attack", "heal", "slice") and not before.awaited(old) and before.round
            self.actions[old.id] += bool(is_action)
            assert self.actions[old.id] <= 1, "a player acted twice"
            if not (is_action or any(roll.asked for roll in before.rolls)):
                self.seen["unasked"] += 1
                for sheet in before.players().values():
                    now = after.characters[sheet.id]
                    assert now.fate <= sheet.fate, "a player gained something for nothing"
                    assert now.streak == sheet.streak, "a player moved a streak unasked"
        elif new.taken > old.taken and not any(old.id in roll.called() for roll in before.rolls):
            assert new.taken <= max(new.allowed, 1), "a player acted twice"


def is_ready(state, sheet):
    """Standing, and with this round's action still in hand."""
    if sheet.down or sheet.away or sheet.blocked(ACTION) or (sheet.is_vehicle and not stock_crew(sheet)):
        return False
    if not hasattr(sheet, "hp"):
        return True
    return not (sheet.acted or (sheet.kind == "minion" and state.volleyed))


def players_views(table):
    return [
        (table.scene(seat), table.sheet(seat, seat), table.log(seat, limit=2))
        for seat in table.journal.now().state.players()
    ]


def faces(state, workings):
    theirs = [working for working in workings if working.who in state.players()]
    return {(w.who, w.what, at, die.face) for w in theirs for at, die in enumerate(w.dice)}


def lying_dice(table):
    """The players' dice in open rolls that the table threw."""
    return faces(table.journal.now().state, [w for roll in table.scene().rolls for w in roll.rolls])


def wealth(state):
    """All that the table's D6 characters have. A pip that was bought counts as the least it could cost."""
    total = Counter()
    for sheet in state.characters.values():
        if hasattr(sheet, "credits"):
            total["credits"] += sheet.credits + sum(item.paid * item.count for item in sheet.gear)
            total["points"] += sheet.cp + sum(sheet.bought.values())
    return total


def check_label(move, before, after, old, new):
    whose, label = re.fullmatch(r"(?:([A-Z][a-z]+ ?\d*): )?(.*)", move.offer.label).groups()
    whose = whose or move.seat

    def spent(what):
        return {
            c.name: less
            for c in before.characters.values()
            if (less := getattr(c, what, 0) - getattr(after.characters[c.id], what, 0)) > 0
        }

    def check_spent(what, points):
        assert list(spent(what).values()) == [int(points)], "the label gave another price"
        assert not whose or whose in spent(what), "somebody else paid"

    if found := re.fullmatch(r"Spend (\d+) fate: (.*)", label):
        check_spent("fate", found[1])
        assert new.outcome() == found[2], "the label gave another outcome"
    elif found := re.match(r"(\d+) points?: ", label):
        check_spent("cp", found[1])
    else:
        assert not (spent("fate") or spent("cp")), "the label gave no price"
    if found := re.match(r"(Dodge|Evade|\w+ parry) (\S+?)[:,]", label):
        made = [t for t in new.throws() if t.purpose is DEFENSE and t.who not in new.owing(after)]
        made = [(t.what.capitalize(), code(t.pips)) for t in made if t.who in old.owing(before)]
        assert made == [found.groups()], "the label gave another pool"
    if found := re.fullmatch(r"Accept: ([+-]\d+) hp", label):
        assert new.stakes(after, new.outcome())[1] == int(found[1]), "the label gave other damage"


def check_hit_points(old, new, told):
    hp = old.hp
    for words in told:
        if found := re.match(r"(takes|loses|regains) (\d+) (?:damage|hp)", words):
            assert hp > 0 or found[1] == "regains", f"{old.name} falls twice"
            hp += int(found[2]) * (1 if found[1] == "regains" else -1)
            assert (hp <= 0) == bool(re.search(r"is (out|incapacitated)", words)), "a fall is mistold"
    assert hp == new.hp, f"the story leaves {old.name} at {hp}, and the sheet at {new.hp}"


def check_damage(old, new, story):
    said = rf"is (?:hit again, and is now |now |still )?({'|'.join(DAMAGE_LEVELS)})"
    ends = "loses a system: the hull gives way|blows up!|breaks up!"
    told = [level or "destroyed" for level in re.findall(rf"{re.escape(old.name)} (?:{said}|{ends})", story)]
    damage = [old.craft.damage, *told][-1]
    assert damage == new.craft.damage, (
        f"the story leaves {old.name} {damage}, and the sheet {new.craft.damage}"
    )


def check_wounds(old, new, told):
    wound = str(old.wound)
    for words in told:
        if words.startswith("gives a Force Point"):
            wound = "wounded" if wound == "healthy" else wound
            continue
        if re.match(r"(is killed|dies|is \w+ again, and dies|fights for life.* dies)", words):
            level = "dead"
        elif found := re.fullmatch(rf"is (?:\w+ again, and is now )?({'|'.join(WOUNDS)})", words):
            level = found[1]
        elif found := re.fullmatch(rf"(?:is now|improves to|worsens to) ({'|'.join(WOUNDS)})", words):
            assert wound != "dead", f"{old.name} is dead already"
            wound = found[1]
            continue
        else:
            assert wound != "dead" or not re.match("is (stunned|hit|stable)|dodges|parries", words), (
                f"{old.name} is dead already"
            )
            continue
        assert WOUNDS.index(level) > WOUNDS.index(wound), f"{old.name} falls twice"
        wound = level
    assert wound == new.wound, f"the story leaves {old.name} {wound}, and the sheet {new.wound}"
