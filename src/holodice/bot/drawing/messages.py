"""A Discord message as plain data, and text cut to fit one."""

import hashlib
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import discord
import msgspec
from msgspec import Struct, structs

from holodice.bot.limits import BUTTON_LABEL, CHOICE_TEXT, CONTENT, DESCRIPTION, ROW, TITLE

T = TypeVar("T")

PLAIN_COLOUR = 0x4FA3D1
MENU = "menu:"  # The custom id of a select whose values are addresses starts so.

_SUBTEXT = re.compile(r"^-# (.+?) *$", re.MULTILINE)
_STYLES = {
    "": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "urgent": discord.ButtonStyle.success,
    "chosen": discord.ButtonStyle.success,
    "danger": discord.ButtonStyle.danger,
}


def size(text: str) -> int:
    """The length in UTF-16 units, which is the strictest count: an emoji takes two."""
    return len(text.encode("utf-16-le")) // 2


def _head(text: str, most: int) -> str:
    return text[:most].encode("utf-16-le")[: 2 * most].decode("utf-16-le", "ignore")


def clip(text: str, most: int) -> str:
    """The text on one line, cut to fit a label."""
    text = " ".join(text.split())
    return text if size(text) <= most else _head(text, most - 1) + "…"


def pieces(text: str, most: int) -> list[str]:
    """The whole text in pieces that fit, cut at a space where there is one."""
    cut = []
    while len(head := _head(text, most)) < len(text):
        head = head[: head.rfind(" ") + 1] or head
        cut.append(head)
        text = text[len(head) :]
    return [*cut, text]


def pages(lines: Iterable[str], most: int) -> list[str]:
    """As few texts as hold all the lines."""
    made: list[str] = []
    for line in (piece for whole in lines for piece in pieces(whole, most)):
        if made and size(made[-1]) + 1 + size(line) <= most:
            made[-1] += "\n" + line
        elif line:
            made.append(line)
    return made


def chunks(items: Sequence[T], most: int) -> list[list[T]]:
    return list(discord.utils.as_chunks(items, most))


def digest(*things: object) -> str:
    """A short name for a value, to stand for it in a custom id."""
    return hashlib.blake2s(msgspec.json.encode(things), digest_size=6).hexdigest()


class Button(Struct):
    label: str
    address: str
    style: str = ""


class MenuItem(Struct):
    label: str
    value: str
    hint: str = ""
    chosen: bool = False

    def option(self) -> discord.SelectOption:
        return discord.SelectOption(
            label=clip(self.label, CHOICE_TEXT),
            value=self.value,
            description=clip(self.hint, CHOICE_TEXT) or None,
            default=self.chosen,
        )


class Menu(Struct):
    """A select whose values are addresses, so that picking one is like pressing a button."""

    prompt: str
    items: list[MenuItem]
    address: str = ""  # With an address of its own, it is a list to tick instead.

    @classmethod
    def spanning(cls, items: list[MenuItem], address: str = "") -> "Menu":
        """One part of a long list, which is named by its ends."""
        return cls(f"{items[0].label} … {items[-1].label}", items, address)


class Message(Struct):
    content: str = ""
    title: str = ""
    text: str = ""  # This goes in an embed.
    colour: int = PLAIN_COLOUR
    rows: list[list[Button] | Menu] = []
    file: tuple[str, bytes] | None = None
    thumbnail: bool = False  # The file is a picture for the corner of the embed.
    silent: bool = False  # It sets off no notification, even for those who follow every message.

    def files(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(self.file[1]), self.file[0])] if self.file else []

    def without_file(self) -> "Message":
        text = f"{self.text}\n-# Discord would not take the attachment; see /menu, or the table's page."
        return structs.replace(self, text=text.strip() if size(text) <= DESCRIPTION else self.text, file=None)

    @property
    def description(self) -> str:
        """The embed's text as Discord gets it. Subtext is documented only outside embeds, so it is italic."""
        return _SUBTEXT.sub(r"*\1*", self.text)

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments that both sending and editing take."""
        title = clip(self.title, TITLE) or None
        embeds = [discord.Embed(title=title, description=self.description or None, colour=self.colour)]
        if self.file and self.thumbnail:
            embeds[0].set_thumbnail(url=f"attachment://{self.file[0]}")
        return {
            "content": self.content or None,
            "embeds": embeds if self.title or self.text else [],
            "view": self._view(),
        }

    def _view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for at, row in enumerate(self.rows):
            if isinstance(row, Menu):
                options = [item.option() for item in row.items]
                prompt = clip(row.prompt, CHOICE_TEXT)
                select: discord.ui.Select[Any] = discord.ui.Select(
                    custom_id=row.address or f"{MENU}{at}", placeholder=prompt, options=options, row=at
                )
                if row.address:
                    select.min_values, select.max_values = 0, len(options)
                view.add_item(select)
                continue
            for button in row:
                label, style = clip(button.label, BUTTON_LABEL), _STYLES[button.style]
                view.add_item(discord.ui.Button(label=label, custom_id=button.address, style=style, row=at))
        # discord.py does not keep a stopped view. Clicks are routed by address, so they outlive a restart.
        view.stop()
        return view


def picture_file(pictures: Callable[[str], bytes | None], key: str) -> tuple[str, bytes] | None:
    return ("picture.webp", data) if key and (data := pictures(key)) else None


def embedded(
    lines: Iterable[str], title: str = "", colour: int = PLAIN_COLOUR, buttons: Sequence[Button] = ()
) -> list[Message]:
    """An embed, continued in further messages if need be. The buttons go under the last."""
    messages = [Message(text=text, colour=colour) for text in pages(lines, DESCRIPTION)] or [Message()]
    messages[0].title = title
    messages[-1].rows = list(chunks(buttons, ROW))
    return messages


def plain(lines: Iterable[str]) -> list[Message]:
    return [Message(content) for content in pages(lines, CONTENT)]
