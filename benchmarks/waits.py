"""How long a designer waits for whole commands, on every core. `make waits` runs this."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simcli.loading import registry
from simcli.running.local.executors import usable_cores

ROOT = Path(__file__).resolve().parent.parent
TUTORIAL = ROOT / "docs" / "tutorials" / "game.md"


def show(name: str, command: list[str], folder: str | Path) -> None:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{name} failed:\n{done.stderr}")
    print(f"{time.perf_counter() - start:6.1f} s  {name}", flush=True)


def main() -> None:
    """Any arguments go to `balance`, as in `--effort quick`."""
    print(f"On {usable_cores()} cores, with start-up, plots and page:")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIMCLI_CACHE"] = f"{folder}/cache"  # so that training counts
        files = re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```', TUTORIAL.read_text(encoding="utf-8"), re.M | re.S)
        for name, text in files:
            Path(folder, name).write_text(text, encoding="utf-8")
        games = [*registry.games(), "wildcard --rules balanced", "auction.py"]
        for words in (["run"], *(["balance", *game.split(), *sys.argv[1:]] for game in games)):
            show(f"simcli {' '.join(words)}", [sys.executable, "-m", "simcli", *words], folder)
        for words in (["new", "game", "fief", "--like", "deck_builder"], ["cards", "fief.py"]):
            show(f"simcli {' '.join(words)}", [sys.executable, "-m", "simcli", *words], folder)
        simcli = f"SIMCLI={sys.executable} -P -m simcli"
        show("make rates", ["make", "--old-file=.venv/.installed", "rates", simcli, f"RATES={folder}/rates"], ROOT)


if __name__ == "__main__":
    main()
