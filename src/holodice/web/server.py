"""Listening on a port."""

import errno
import mimetypes
import socket

import uvicorn
from starlette.applications import Starlette

from holodice.refusal import Refused
from holodice.web import limits


def listen(port: int, share: bool) -> socket.socket:
    """On this machine alone, unless shared. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("0.0.0.0" if share else "127.0.0.1", port), backlog=2048)
    except OSError as error:
        cause = (
            "is in use, perhaps by Holodice itself" if error.errno == errno.EADDRINUSE else "cannot be opened"
        )
        raise Refused(
            f"Port {port} {cause}; close the other program, or choose a port with --port."
        ) from None
    # Connections inherit this. Without it a small reply can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def network_address() -> str:
    """This machine's address on its local network."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # This only asks the routing table: no packet is sent.
        except OSError:
            return "127.0.0.1"
        return str(probe.getsockname()[0])


def server_for(app: Starlette) -> uvicorn.Server:
    # Windows takes types from its registry, where other programs often spoil these.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws_max_size=limits.LARGEST_MESSAGE,
        ws_per_message_deflate=False,  # Its buffers would cost more than the rest of a connection.
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)
