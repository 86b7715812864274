"""Stands between a store and the private cluster, and cuts the line at a COMMIT."""

import select
import socket
import tempfile
import threading
from contextlib import suppress
from pathlib import Path


class Relay:
    """Set `cut` to "before" or "after" the next COMMIT. With `stay_down`, the line stays cut."""

    def __init__(self, cluster):
        self.cut = None
        self.stay_down = self.down = False
        self._target = str(cluster.socket)
        self._temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self._temporary.name)
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(self.folder / cluster.socket.name))
        self._listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._temporary.cleanup()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, client):
        with suppress(OSError), client, socket.socket(socket.AF_UNIX) as server:
            server.connect(self._target)
            while not self.down:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if source is client and self.cut and b"COMMIT\0" in data:
                    if self.cut == "after":
                        server.sendall(data)
                        server.recv(65536)
                    self.cut, self.down = None, self.stay_down
                    return
                (server if source is client else client).sendall(data)
