"""One screen's WebSocket. Commands never come this way: they are posted, so that each gets its own answer."""

import asyncio
import zlib
from contextlib import suppress

import msgspec
from msgspec import Struct
from starlette.websockets import WebSocket, WebSocketDisconnect

from holodice.refusal import Refused
from holodice.web import assets
from holodice.web.access import Unauthorized, access_of, read
from holodice.web.drawing import marks
from holodice.web.forecasts import ForecastForm, Forecasts
from holodice.web.limits import TooMuch
from holodice.web.panels import Selection
from holodice.web.rooms import OUTDATED, SEAT_GONE, TOO_MANY, TRY_AGAIN, Client, Room, Rooms, Update

HEARTBEAT = 5.0  # Seconds. A page cannot see pings, and needs to notice a dead line.
NOTHING = Update()
WORTH_PACKING = 1400  # Bytes. Anything shorter fits in one packet as it is.


class Message(Struct):
    look: Selection | None = None
    forecast: ForecastForm | None = None
    beat: bool = False  # The page doubts that the line is alive.


async def live(socket: WebSocket) -> None:
    rooms: Rooms = socket.app.state.rooms
    forecasts: Forecasts = socket.app.state.forecasts
    await socket.accept()  # Only an accepted socket can be told why it is closed.
    try:
        visitor = await access_of(socket).visitor(socket)
        access_of(socket).charge(visitor.seat)
        client = await access_of(socket).confirm(visitor, lambda seat: Client(seat, visitor.token))
        client.look = read(socket.query_params.get("look", "{}").encode(), Selection)
        if socket.query_params.get("files", assets.version()) != assets.version():
            client.closing = OUTDATED  # Today's regions need today's styles and scripts.
        room = rooms.enter(visitor.table, client)
    except Refused as refusal:
        await _close(socket, refusal)
        return
    sending, beating = asyncio.create_task(_send(socket, client)), asyncio.create_task(_beat(client))
    try:
        await _listen(socket, room, client, forecasts)
    except Refused as refusal:
        await _close(socket, refusal)
    finally:
        sending.cancel()
        beating.cancel()
        forecasts.cancel(client)
        rooms.leave(room, client)


async def _close(socket: WebSocket, refusal: Refused) -> None:
    code = {Unauthorized: SEAT_GONE, TooMuch: TOO_MANY}.get(type(refusal), TRY_AGAIN)
    with suppress(WebSocketDisconnect, RuntimeError):
        await socket.close(code, str(refusal) if code == TOO_MANY else "")


async def _listen(socket: WebSocket, room: Room, client: Client, forecasts: Forecasts) -> None:
    while (received := await socket.receive())["type"] == "websocket.receive":
        access_of(socket).charge(client.seat)
        message = read((received.get("text") or "").encode(), Message)
        if message.look:
            client.look_at(message.look)
            room.wake.set()
        if message.beat:
            client.heartbeat()
        if message.forecast and client.seat.role == "gm" and not client.closing:
            forecasts.ask(room.table, client, message.forecast)


async def _beat(client: Client) -> None:
    """By the clock alone: a beat put off by each change would betray the secret ones."""
    while True:
        await asyncio.sleep(HEARTBEAT)
        client.heartbeat()


async def _send(socket: WebSocket, client: Client) -> None:
    packed = socket.query_params.get("packed") == "true"
    first = True
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            await client.ready.wait()
            client.ready.clear()
            if client.closing:
                await socket.close(client.closing)
                return
            # A secret command leaves a player's screen as it was, and then nothing at all is sent.
            if (update := client.update()) != NOTHING or client.beat:
                client.beat = False
                if first and update.reset:
                    first = False
                    for name, mark in marks(update.regions).items():
                        if socket.query_params.get(name) == mark:
                            del update.regions[name]
                message = msgspec.json.encode(update)
                # The socket's own compression holds buffers for every screen, and slows the near ones too.
                if packed and len(message) > WORTH_PACKING:
                    await socket.send_bytes(zlib.compress(message, 1))
                else:
                    await socket.send_text(message.decode())
