"""The package works outside the checkout, with its page and data files in it."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent
TRIAL = """
import holodice, holodice.demo, holodice.exchange
from holodice.web import manual
from holodice.web.drawing import page
assert holodice.__file__.startswith(r"{site}")
for system in ("stell", "d6"):
    table = holodice.Table(system)
    holodice.demo.set_up(table)
assert b"Take a seat" in page("join.html").body
assert str(manual.FOLDER).startswith(r"{site}") and (manual.FOLDER / "players.md").is_file()
"""


def test_the_wheel_holds_every_file_and_runs_elsewhere(tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, source = tmp_path / "site", ROOT / "src"
    with zipfile.ZipFile(built) as wheel:
        wheel.extractall(site)
        files = (
            path
            for path in (source / "holodice").rglob("*")
            if path.is_file() and "__pycache__" not in path.parts
        )
        assert {path.relative_to(source).as_posix() for path in files} <= set(wheel.namelist())
        manual = {name for name in wheel.namelist() if name.startswith("holodice/manual/")}
        assert "holodice/manual/pictures/opening.webp" in manual
        assert not any(name.endswith((".py", ".pyc")) for name in manual)
    environment = {**os.environ, "PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", TRIAL.format(site=site)], cwd=tmp_path, env=environment, check=True)
