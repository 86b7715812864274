"""Filling a command's fields from the words after its verb."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from msgspec import Struct

from holodice.engine.commands.base import Command, Param
from holodice.engine.language.names import candidates, closest, find, meanings
from holodice.engine.language.permissions import permit_characters
from holodice.engine.language.secrecy import refuse_secrets
from holodice.engine.language.words import (
    LONGEST_TEXT,
    Word,
    brief,
    read_flag,
    read_number,
    read_text,
    split,
)
from holodice.engine.state.characters import Character
from holodice.engine.state.seats import Viewer
from holodice.refusal import Refused

LONGEST_LINE = 20_000
MOST_WORDS = 400
LONGEST_PHRASE = 8  # Words in a name typed without quotes.


class Pair(Struct):
    key: str
    value: str
    more: list[str] = []  # Unquoted words that run on after the value.

    @property
    def text(self) -> str:
        return " ".join([self.value, *self.more]).strip()


def _likely(text: str, known: Mapping[str, object], rare: Collection[str]) -> Mapping[str, object]:
    """Rare choices count only if typed in full, or if no other fits."""
    if not rare or candidates(text, known, prefix=False):
        return known
    usual = {name: thing for name, thing in known.items() if name not in rare}
    return usual if meanings(text, usual) or not meanings(text, known) else known


def is_here(thing: object) -> bool:
    """A few letters need only tell apart those who are at the table."""
    return not _is_away(thing)


def _is_away(thing: object) -> bool:
    return isinstance(thing, Character) and thing.away


def _first_of_several(text: str, known: Iterable[str]) -> str:
    """The text up to the first comma, unless that comma is part of a name."""
    own = (re.match(rf"{re.escape(name)}(?=[ ,]|$)", text, re.IGNORECASE) for name in known if "," in name)
    return max([text.partition(",")[0], *(found[0] for found in own if found)], key=len)


def _each_of_several(text: str, known: Iterable[str]) -> Iterator[str]:
    while text := text.lstrip(", "):
        name = _first_of_several(text, known)
        yield name.strip()
        text = text[len(name) :]


class FieldReader:
    def __init__(self, viewer: Viewer, command: type[Command]) -> None:
        self.viewer = viewer
        self.command = command
        self.params = command.params()
        self.extras = next((p for p in self.params.values() if p.kind == "fields"), None)
        self.given: dict[str, Any] = {}
        self.by_place = False  # Once `set Kira` has said who, `name=` is a field like any other.

    def read(self, text: str) -> Command:
        self.fill(text, is_whole=True)
        missing = [p for p in self.params.values() if p.required and p.field not in self.given]
        for param in sorted(missing, key=lambda p: p.arg.implied is not None):
            if not param.arg.implied:
                raise self.misuse(f"{self.command.verb()} needs its {param.arg.noun or param.name}")
            self.given[param.field] = param.arg.implied(self.viewer, self.given)
        command = self.command(**self.given)
        refuse_secrets(command.public_texts())
        return command

    def fill(self, text: str, is_whole: bool = False) -> None:
        loose, pairs = self.sort(text)
        self.by_place = bool(loose and self.extras)
        named = {pair.key.lower() for pair in pairs if self.declared(pair.key)}
        slots = [p for p in self.params.values() if p.positional and p.name not in named]
        if is_whole and self.leaves_out_first(slots, loose):
            del slots[0]
        # In declared order, since a field's choices can depend on an earlier one.
        for param in self.params.values():
            if param in slots and loose:
                later = slots[slots.index(param) + 1 :]
                if param.arg.several:
                    self.take_up_to_commas(param, loose)
                if loose:
                    self.take(param, self.phrase(param, loose, later))
                while param.many and loose and not param.arg.several:
                    self.take(param, self.phrase(param, loose, []))
            for pair in pairs:
                if pair.key.lower() == param.name and self.declared(param.name):
                    self.take(param, pair.text)
        before = [word.text for word in loose]
        self.lengthen_keys(before, pairs)
        if before:
            raise self.misuse(f"{brief(before[0])} does not belong here")
        for pair in pairs:
            if not self.declared(pair.key):
                self.take_extra(pair.key, pair.text)

    def leaves_out_first(self, slots: Sequence[Param], loose: Sequence[Word]) -> bool:
        """Do all the words make one name, where two are needed and the first can be implied?"""
        if not (slots[1:] and slots[0].arg.implied and slots[1].required):
            return False
        if len(loose) < 2 or any(word.quoted for word in loose):
            return len(loose) < 2
        known, words = slots[1].known(self.viewer, self.given) or {}, [word.text for word in loose]
        whole = " ".join(words)
        if candidates(whole, known, prefix=False):
            return True
        # Han and Sol are two, though together they begin the name Han Solo.
        return bool(meanings(whole, known)) and not any(
            candidates(" ".join(words[:at]), known, prefix=False) and meanings(" ".join(words[at:]), known)
            for at in range(1, len(words))
        )

    def take_up_to_commas(self, param: Param, loose: list[Word]) -> None:
        """Take each name that a comma follows."""
        known = param.known(self.viewer, self.given) or {}
        while "," in (line := " ".join(word.text for word in loose[:LONGEST_PHRASE])):
            name = _first_of_several(line, known)
            if not (line.startswith(",", len(name)) and meanings(name, known)):
                return
            self.take(param, name)
            used = len(name) + 1
            while used > len(loose[0].text):
                used -= len(loose.pop(0).text) + 1
            tail = loose[0].text[used:].strip()
            loose[:1] = [loose[0]._replace(text=tail)] if tail else []

    def lengthen_keys(self, before: list[str], pairs: Sequence[Pair]) -> None:
        """`First aid=4D` needs no quotes: words ahead of a key join it, if that makes a known one."""
        known = (self.extras and self.extras.known(self.viewer, self.given)) or {}
        for pair in pairs:
            for size in range(min(len(before), LONGEST_PHRASE), 0, -1):
                if candidates(key := " ".join([*before[-size:], pair.key]), known):
                    pair.key = key
                    del before[-size:]
                    break
            before = pair.more

    def declared(self, key: str) -> bool:
        param = self.params.get(key.lower())
        return bool(param and param is not self.extras and not (self.by_place and param.positional))

    def sort(self, text: str) -> tuple[list[Word], list[Pair]]:
        """Positional words, and KEY=VALUE pairs."""
        slots = [p for p in self.params.values() if p.positional]
        prose = bool(slots) and slots[-1].arg.rest
        words = list(split(text))
        loose: list[Word] = []
        pairs: list[Pair] = []
        for at, word in enumerate(words):
            key, equals, value = word.text.partition("=")
            is_key = bool(equals and key) and (not prose or self.follows_prose(key))
            if prose and not is_key and self.before_prose(slots[:-1], loose, word):
                last = next(w for w in reversed(words) if not self.is_option(w))
                whole = last is word and word.closed
                pairs.append(Pair(slots[-1].name, word.text if whole else text[word.start : last.end]))
                return loose, pairs + self.sort(text[last.end :])[1]
            if not word.closed:
                raise Refused("A double quote is never closed; add the second one.")
            if at > MOST_WORDS:
                raise Refused(f"That is more than {MOST_WORDS} words; split it into several commands.")
            named = {pair.key.lower() for pair in pairs}
            if is_key:
                pairs.append(Pair(key.strip(), value.strip()))
            elif pairs and (equals or len(loose) >= sum(p.name not in named for p in slots)):
                pairs[-1].more.append(word.text)
            else:
                loose.append(word)
        return loose, pairs

    def is_option(self, word: Word) -> bool:
        key, equals, _ = word.text.partition("=")
        return bool(equals) and self.follows_prose(key)

    def follows_prose(self, key: str) -> bool:
        return self.declared(key) or bool(key and self.extras and re.fullmatch(self.extras.arg.keys, key))

    def before_prose(self, slots: Sequence[Param], loose: Sequence[Word], word: Word) -> bool:
        """Have the fields ahead of the free text had their words? A name may run to several."""
        if len(loose) < len(slots):
            return False
        if not slots or word.quoted:
            return True
        longer = " ".join(w.text for w in [*loose[len(slots) - 1 :], word])
        return not candidates(longer, slots[-1].known(self.viewer, self.given) or {}, prefix=False)

    def phrase(self, param: Param, loose: list[Word], later: Sequence[Param]) -> str:
        """Take one field's words. A name of several words needs no quotes if it can be told apart."""
        room = min(len(loose) - sum(p.required for p in later), LONGEST_PHRASE)
        room = next((at for at, word in enumerate(loose[:room]) if word.quoted), room)
        phrases = [" ".join(word.text for word in loose[:size]) for size in range(1, max(room, 1) + 1)]
        known = param.known(self.viewer, self.given) or {}
        # A prefix may run on only if the words would otherwise be left over.
        open_ended = param.kind == "text" and (param.arg.free or not known) and not self.extras
        match = candidates if open_ended else meanings
        loosely = len(loose) > len(later) + 1 or len(match(phrases[0], known)) != 1
        exact = partial(candidates, prefix=False)
        sizes = range(len(phrases), 0, -1)
        size = next((n for n in sizes if (match if loosely or n == 1 else exact)(phrases[n - 1], known)), 0)
        if open_ended and (size == 0 or not later):
            size = len(phrases) - sum(not p.required and p.kind != "number" for p in later)
        elif size == 0 and param.kind == "text" and self.extras and not later:
            size = len(phrases)
        size = max(size, 1)
        del loose[:size]
        taken = phrases[size - 1]
        return taken.removesuffix(",") if param.many else taken

    def take(self, param: Param, text: str) -> None:
        if not param.open_to(self.viewer):
            remedy = "leave it out"
            if param.arg.dice:
                remedy += ", or ask them for option player_dice=yes"
            raise Refused(f"Only the GM can give {param.name} here; {remedy}.")
        if param.arg.several:
            self.take_several(param, text)
            return
        value = self.value(param, text)
        if param.many:
            self.given.setdefault(param.field, []).append(value)
        elif param.field in self.given:
            raise Refused(f"{param.name} is given twice; keep one of them.")
        else:
            self.given[param.field] = value

    def take_several(self, param: Param, text: str) -> None:
        taken = {character.id: character for character in self.given.get(param.field, [])}
        known = param.known(self.viewer, self.given) or {}
        for name in islice(_each_of_several(text, known), MOST_WORDS) if text.strip(", ") else [text]:
            found: Any = self.value(param, name)
            taken |= {
                character.id: character for character in (found if isinstance(found, list) else [found])
            }
        self.given[param.field] = sorted(taken.values(), key=lambda character: character.id)

    def value(self, param: Param, text: str) -> object:
        arg = param.arg
        if arg.read:
            return arg.read(text)
        if param.kind == "number":
            return read_number(text, param.name, arg.low, arg.high)
        if param.kind == "flag":
            return read_flag(text, param.name)
        known = param.known(self.viewer, self.given)
        if known is None or arg.free:
            text = read_text(text, param.name, LONGEST_LINE if arg.rest else LONGEST_TEXT)
            if param.required and not text:
                raise self.misuse(f"{self.command.verb()} needs its {param.name}")
            return text
        known = _likely(text, known, arg.rare)
        noun = arg.noun or ("character" if param.kind == "character" else param.name)
        found = find(text, known, noun, prefer=_is_away if self.command.for_the_away else is_here)
        if isinstance(found, Character | list):
            permit_characters(self.viewer, self.command, param, found)
        return found

    def take_extra(self, key: str, value: str) -> None:
        if self.extras is None:
            guess = closest(key, [p.name for p in self.params.values() if p.open_to(self.viewer)])
            cause = f"{self.command.verb()} takes no {brief(key + '=')}"
            if guess:
                raise Refused(f"{cause}; did you mean {guess}=?")
            raise self.misuse(cause)
        known = self.extras.known(self.viewer, self.given)
        if known is not None and not self.extras.arg.free:
            rare = self.command.rare_fields(self.viewer, self.given)
            key = str(find(key, _likely(key, {**rare, **known}, rare.keys() - known), self.extras.arg.noun))
        fields = self.given.setdefault(self.extras.field, {})
        if key in fields:
            raise Refused(f"{key} is given twice; keep one of them.")
        fields[key] = value

    def misuse(self, cause: str) -> Refused:
        return Refused(f"{cause}; the form is {self.command.usage(self.viewer)}")
