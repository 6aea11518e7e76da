"""How long a designer waits for whole commands, on every core. `make waits` runs this, on Linux or macOS.

Each time stands beside a yardstick that is taken just before it, and beside the worst of the command's own forecasts.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import contenders
from simcli.loading import registry
from simcli.running.local.executors import usable_cores

ROOT = Path(__file__).resolve().parent.parent
SIMCLI = [sys.executable, "-P", "-m", "simcli"]
EXAMPLES = ("court", "fief", "harvest", "reef")
SHARED = ROOT.parent / "shared" / "games"
REAL_GAMES = ("climb", "dominion", "duel", "five_dice", "four", "marches", "splendor")
YARDSTICK_GAMES = 30_000  # of `hearts`, on one core
BAR = re.compile(rb"(\d+)%\|[^\r]*?(?:(\d+):)?(\d+):(\d+) left")
LAST_SECONDS = 5  # forecasts for less than this are not judged, since they leave out the plots

Wait = tuple[str, list[str], Path]  # a name, a command and where it runs


def yardstick() -> float:
    work, start = contenders.hearts(), time.perf_counter()
    work(YARDSTICK_GAMES // 3)
    return 3 * (time.perf_counter() - start)


def watch(command: list[str], folder: Path) -> tuple[float, list[tuple[float, int, int]]]:
    """Runs it at a terminal. Returns its seconds, and each state of its bar: when, the percentage, the seconds left."""
    ours, theirs = pty.openpty()
    start, shown, said = time.perf_counter(), [], b""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # Linux reports the end as an error
            while text := os.read(ours, 1 << 16):
                said = (said + text)[-2_000:]
                for percent, hours, minutes, seconds in BAR.findall(text):
                    left = 3_600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
                    shown.append((time.perf_counter() - start, int(percent), left))
    os.close(ours)
    if process.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{said.decode(errors='replace')}")
    return time.perf_counter() - start, shown


def show(name: str, command: list[str], folder: Path, log: Path | None) -> None:
    unit, (seconds, shown) = yardstick(), watch(command, folder)
    line = f"{seconds:6.1f} s  {seconds / unit:6.1f} yardsticks  {name}"
    judged = [max(left, 1) / (seconds - at) for at, _, left in shown if seconds / 5 < at < seconds - LAST_SECONDS]
    if judged and command[: len(SIMCLI)] == SIMCLI:
        percents = [percent for _, percent, _ in shown]
        line += f"  (it announced {min(judged):.2f} to {max(judged):.2f} times the time left"
        line += ")" if percents == sorted(percents) else ", and its bar ran BACKWARDS)"
    print(line, flush=True)
    if log is not None:
        with log.open("a", encoding="utf-8") as file:
            file.writelines(f"{name},{at:.1f},{percent},{left},{seconds - at:.1f}\n" for at, percent, left in shown)


def waits(folder: Path) -> Iterator[Wait]:
    def simcli(line: str) -> Wait:
        return f"simcli {line}", [*SIMCLI, *line.split()], folder

    def empty_cache() -> None:
        os.environ["SIMCLI_CACHE"] = tempfile.mkdtemp(dir=folder)

    clone = folder / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "results", "build", "*.egg-info", "__pycache__"))
    yield "make run, in a fresh clone", ["make", "run", "ARGS="], clone
    (clone / "simcli/report/numbers.py").touch()
    yield "make run, after an edit to an uncompiled file", ["make", "run", "ARGS="], clone
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    for game in EXAMPLES:
        for effort in ("normal", "quick"):
            empty_cache()
            yield simcli(f"balance {game}.py --effort {effort} --trainings 1")
        yield simcli(f"run {game}.py --trainings 1")
    empty_cache()
    yield simcli("cards fief.py --seats 2")
    if SHARED.exists():
        shutil.copytree(SHARED, folder, dirs_exist_ok=True)
    for game in REAL_GAMES if SHARED.exists() else ():
        for command in ("balance {} --effort quick", "run {}"):
            empty_cache()
            yield simcli(command.format(f"{game}.py"))
        code = f"import simcli; simcli.run('{game}.py')"
        yield (
            f"simcli.run({game}.py) in Python, once its players are cached",
            [sys.executable, "-P", "-c", code],
            folder,
        )
        if game == "duel":
            yield simcli("compare duel.py --to duel_v2.py")
    yield simcli("run wildcard")
    for game in registry.games():
        yield simcli(f"balance {game}")
    yield "make rates", ["make", "--old-file=.venv/.installed", "rates", f"RUNS={folder}"], ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="make waits")
    parser.add_argument("only", nargs="?", default="", help="a regular expression: only the commands that it matches")
    parser.add_argument("--log", type=Path, help="a CSV file for every forecast")
    options = parser.parse_args()
    print(
        f"On {usable_cores()} cores, with start-up, plots and page. A yardstick is {YARDSTICK_GAMES:,} games of hearts."
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, command, where in waits(Path(folder)):
            if re.search(options.only, name):
                show(name, command, where, options.log)


if __name__ == "__main__":
    main()
