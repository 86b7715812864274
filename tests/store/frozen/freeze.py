"""Freezes today's format: python tests/store/frozen/freeze.py

Run it when a release changes the format, and commit the new folder. A released folder is never made again:
every later release must open it and play on.
"""

import json
import shutil
from itertools import cycle
from pathlib import Path

from holodice.store import Store, migrations

# Each ends with rolls open, and with something to redo.
EVENINGS = {
    "stell": [
        "attack Jace Lord rolled=30 against=50",
        "roll d100 secret=yes",
        "volley",
        "defend Jace rolled=20",
        "say Kira Für die Republik!",
        "undo",
    ],
    "d6": ["roll 3D secret=yes", "check Rook Blasters 25", "say Sable Für die Republik!", "undo"],
}


def freeze(folder):
    shutil.rmtree(folder, ignore_errors=True)
    facts = {}
    with Store(folder / "holodice.sqlite") as store:
        for system, evening in EVENINGS.items():
            table = store.create(system, system)
            faces = cycle([3, 4])
            table.dice = lambda sides, faces=faces: next(faces)
            for line in [*table.system.demo.splitlines(), *evening]:
                table.do(line)
            view = table.view()
            assert view["rolls"]
            player = view["order"][0]
            facts[system] = {
                "player": player,
                "token": table.seats.link(table.seats.for_character(player).key),
                "order": view["order"],
                "open": len(view["rolls"]),
                "log": [post.lines[0].text for post in table.log(limit=999)],
            }
            (folder / f"{system}.json").write_bytes(b"".join(store.export(system)))
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    freeze(Path(__file__).with_name(f"format{migrations.current()}"))
