"""Install Holodice beside this file, and run it.

python3 start.py [ARGUMENTS]    the same as `holodice [ARGUMENTS]`
python3 start.py test           install what the tests need too, and run every check
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
CHECKS = ("ruff check", "ruff format --check", "mypy", "lint-imports", "pytest -n auto --dist worksteal")


def run(*command: object) -> None:
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(VENV), "DEBIAN_FRONTEND": "noninteractive"}
    # Standard output belongs to Holodice: `export` is redirected to a file.
    if subprocess.call([str(word) for word in command], cwd=ROOT, env=environment, stdout=sys.stderr):
        sys.exit(f"Stopped, because this failed: {' '.join(map(str, command))}")


def install(testing: bool) -> None:
    """Once, and again whenever the locked versions change."""
    wanted = hashlib.sha256((ROOT / "uv.lock").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("installed-for-tests" if testing else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Holodice in the folder .venv. This takes a minute, the first time.", file=sys.stderr)
    if not shutil.which("uv", path=TOOLS):
        run(sys.executable, "-m", "venv", VENV)
        run(TOOLS / "python", "-m", "pip", "install", "--quiet", "uv")
    groups = [] if testing else ["--no-dev"]
    run(
        TOOLS / "uv",
        "sync",
        "--quiet",
        "--frozen",
        "--inexact",
        "--all-extras",
        "--compile-bytecode",
        *groups,
    )
    stamp.write_text(wanted)


def install_programs() -> None:
    """Debian's Chromium and PostgreSQL. Elsewhere Playwright brings a browser, and PostgreSQL is optional."""
    browser = os.environ.get("HOLODICE_CHROMIUM") or shutil.which("chromium")
    if not shutil.which("apt-get"):
        if not browser:
            run(TOOLS / "playwright", "install", "chromium")
        return
    postgres = shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if missing := [name for name, found in (("chromium", browser), ("postgresql", postgres)) if not found]:
        as_root = ["sudo"] if os.geteuid() else []
        run(*as_root, "apt-get", "update", "-qq")
        run(*as_root, "apt-get", "install", "-qq", "--yes", *missing)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what finds that out
        sys.exit("Holodice needs Python 3.11 or later. Get it from python.org, then try again.")
    testing = arguments[:1] == ["test"]
    install(testing)
    if testing:
        install_programs()
        for tool, *options in map(str.split, CHECKS):
            options += arguments[1:] * (tool == "pytest")
            if status := subprocess.call([TOOLS / tool, *options], cwd=ROOT):
                return status
        return 0
    command = [str(TOOLS / "python"), "-m", "holodice", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches Holodice too, which stops by itself.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
