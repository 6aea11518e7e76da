"""Which of OpenSpiel's games play, pass `simcli check`, and can be searched. `make openspiel` runs this."""

from __future__ import annotations

import collections
import contextlib
import io
import subprocess
import sys

import pyspiel

import simcli
from simcli.errors import InputError

PATIENCE = 45  # seconds for one game's check
GAMES = 2


def verdict(name: str) -> str:
    spec = f"openspiel:{name}"
    try:
        game = simcli.load_game(spec)
    except InputError as error:
        return f"refused: {error}"
    print(f"plays: its check takes over {PATIENCE} seconds; {game.why_no_samples or 'it can be searched'}", flush=True)
    with contextlib.redirect_stdout(io.StringIO()):
        checks = simcli.check(spec, games=GAMES, quiet=True).data["checks"]
    broken = [each for each in checks if each["breach"]]
    if broken:
        return "fails: " + "; ".join(f"{each['check']} ({each['breach']['cause']})" for each in broken)
    return f"plays: {game.why_no_samples}" if game.why_no_samples else "searchable: it passes every check"


def main() -> None:
    counts: collections.Counter[str] = collections.Counter()
    for name in sorted(pyspiel.registered_names()):
        try:
            done = subprocess.run([sys.executable, __file__, name], capture_output=True, text=True, timeout=PATIENCE)
            line = done.stdout.splitlines()[-1] if done.returncode == 0 else f"fails: {done.stderr.strip()[-300:]}"
        except subprocess.TimeoutExpired as late:
            line = (late.stdout or b"").decode().strip() or f"fails: it does not load in {PATIENCE} seconds"
        counts[line.partition(":")[0]] += 1
        print(f"{name:30}{line}", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in counts.most_common()))


if __name__ == "__main__":
    print(verdict(sys.argv[1])) if sys.argv[1:] else main()
