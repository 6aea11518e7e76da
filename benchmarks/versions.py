"""Whether the players that `compare` gives a new version are as good as players that were trained for it from nothing.

`make versions` runs this. Each training of the one set plays each of the other, so 50% is as good.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import simcli
from simcli.storage.folder import player_name

GAMES = Path(__file__).resolve().parent.parent / "tests" / "real_games"
CONTEST = 200
EDITS: dict[str, tuple[str, str | tuple[str, str]]] = {  # the old file, and the new one or a replacement in its text
    "duel": ("duel.py", "duel_v2.py"),
    "mine": ("marches.py", ('"mine.points", 3', '"mine.points", 2')),
    "battle": ("marches.py", ('"battle.roll", 4', '"battle.roll", 3')),
}


def players(folder: str, part: str = "") -> list[str]:
    header = json.loads(Path(folder, part, "run.json").read_text(encoding="utf-8"))
    return [f"{folder}/{player_name(digest)}" for digest in header["sources"]["players"][0]["weights"]]


def measure(name: str, old: str, edit: str | tuple[str, str]) -> None:
    new = edit if isinstance(edit, str) else f"{name}.py"
    if not isinstance(edit, str):
        Path(new).write_text(Path(old).read_text(encoding="utf-8").replace(*edit), encoding="utf-8")
    simcli.run(old, 12, seats=2)
    started = time.monotonic()
    results = simcli.compare(old, to=new, seats=2, out=f"{name}_compared")
    line = f"{name}: compare took {time.monotonic() - started:.0f} s"
    if "trained from nothing" in " ".join(str(results).split()):
        print(f"{line}, and trained its players from nothing.", flush=True)
        return
    simcli.run(new, 12, seats=2, out=f"{name}_new", no_plots=True)
    rates = [
        simcli.run(new, CONTEST, players=one, against=other, seats=2)["strategies"][0]["win_rate"]
        for one, other in itertools.product(players(f"{name}_compared", "after"), players(f"{name}_new"))
    ]
    print(f"{line}. Its players win {statistics.fmean(rates):.0%} ({min(rates):.0%} to {max(rates):.0%}).", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(GAMES, ".", dirs_exist_ok=True)
        for each in sys.argv[1:] or EDITS:
            measure(each, *EDITS[each])
