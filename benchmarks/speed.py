"""Speed, as ratios to OpenSpiel's C++ `hearts` and others measured in the same run. `make bench` runs this."""

from __future__ import annotations

import io
import math
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tabulate import tabulate

import contenders
from contenders import SEATS, Work
from simcli.commands import driver
from simcli.compiled import is_compiled
from simcli.running.local.executors import usable_cores
from simcli.running.local.linux import keep_freed_memory

TRIALS = 5
TRIAL_SECONDS = 0.4
JOBS_TRIALS = 4
JOBS_SECONDS = 2.0  # of play alone, for one job
HELP_TRIALS = 20
GAMES = ("wildcard", "citadels", "dawn_under", "blokus")
RANDOM, WHOLE, MIX, SEARCH = "random playouts", "all of run -p random", "default mix", "ismcts"
PYTHON = {
    "Python strategy": contenders.Picker,
    "Python, reading every name": contenders.ListReader,
    "Python, reading the names one by one": contenders.Reader,
}

Target = tuple[str, float, str, float | None]  # what, the ratio, of what, and the least that it should be


@dataclass
class Contender:
    work: Work
    games: int = 1
    games_per_second: float = 0.0
    actions_per_second: float = 0.0

    def calibrate(self) -> None:
        self.work(self.games)
        while seconds(partial(self.work, self.games)) < TRIAL_SECONDS:
            self.games *= 2

    def trial(self) -> None:
        start = time.perf_counter()
        actions = self.work(self.games)
        spent = time.perf_counter() - start
        self.games_per_second = max(self.games_per_second, self.games / spent)
        self.actions_per_second = max(self.actions_per_second, actions / spent)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def least_seconds(works: list[Callable[[], object]], trials: int) -> list[float]:
    """In turns, so that a busy moment of the machine hits all alike."""
    return [min(times) for times in zip(*([seconds(work) for work in works] for _ in range(trials)), strict=True)]


def on_one_core() -> dict[str, Contender]:
    found = {"OpenSpiel hearts": Contender(contenders.hearts()), "Catanatron": Contender(contenders.catan)}
    for game in GAMES:
        works = {
            RANDOM: contenders.engine(game, "random"),
            WHOLE: contenders.whole_run(game),
            MIX: contenders.engine(game, None),
            **{name: contenders.engine(game, strategy) for name, strategy in PYTHON.items()},
            SEARCH: contenders.search(game),
        }
        found |= {f"{game}: {name}": Contender(work) for name, work in works.items()}
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()
    if cores:
        os.sched_setaffinity(0, {min(cores)})
    for contender in found.values():
        contender.calibrate()
    for _ in range(TRIALS):
        for contender in found.values():
            contender.trial()
    if cores:
        os.sched_setaffinity(0, cores)
    return found


def two_jobs(game: str, games: int) -> float:
    """How many times as fast as one job, with the default mix. The time of a run of a few games is taken off."""

    def play(jobs: int, count: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            options = {"game": game, "games": count, "seats": SEATS, "jobs": jobs}
            driver.execute("run", **options, out=folder, no_plots=True, stream=io.StringIO())

    works: list[Callable[[], object]] = [partial(play, jobs, count) for jobs in (1, 2) for count in (games, SEATS)]
    one, its_start, two, their_start = least_seconds(works, JOBS_TRIALS)
    return (one - its_start) / (two - their_start)


def help_time() -> float:
    commands = [[str(Path(sysconfig.get_path("scripts"), "simcli")), "--help"], [sys.executable, "-c", "import click"]]
    runs: list[Callable[[], object]] = [
        partial(subprocess.run, each, capture_output=True, check=True) for each in commands
    ]
    ours, clicks = least_seconds(runs, HELP_TRIALS)
    return ours / clicks


def targets(game: str, found: dict[str, Contender]) -> list[Target]:
    hearts, catan = found["OpenSpiel hearts"], found["Catanatron"]
    playouts, whole, mix, search = (found[f"{game}: {name}"] for name in (RANDOM, WHOLE, MIX, SEARCH))
    engine, is_blokus = playouts.actions_per_second, game == "blokus"
    by_games = {"wildcard": 1.0, "blokus": 0.15}.get(game)
    rows: list[Target] = [
        (
            RANDOM,
            engine / hearts.actions_per_second,
            "hearts' actions/s",
            {"blokus": None, "wildcard": 3.0}.get(game, 1.0),
        ),
        (WHOLE, whole.games_per_second / hearts.games_per_second, "hearts' games/s", by_games)
        if by_games
        else (WHOLE, whole.actions_per_second / hearts.actions_per_second, "hearts' actions/s", 0.5),
        (MIX, mix.actions_per_second / engine, "random playouts", None if is_blokus else 1 / 3),
        *(
            (
                name,
                found[f"{game}: {name}"].actions_per_second / catan.actions_per_second,
                "Catanatron's actions/s",
                5 if is_blokus and "reading" in name else 10,
            )
            for name in PYTHON
        ),
        (SEARCH, search.actions_per_second / engine, "random playouts", 0.6),
    ]
    if usable_cores() > 1:
        rows.append(("two jobs", two_jobs(game, math.ceil(JOBS_SECONDS * mix.games_per_second)), "one job", 1.8))
    return [(f"{game}: {what}", ratio, of, least) for what, ratio, of, least in rows]


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    if not is_compiled():
        sys.exit("This simcli is not compiled. Use `make bench`.")
    keep_freed_memory()  # as the command does
    found = on_one_core()
    speeds = [
        [name, "" if name.endswith(SEARCH) else f"{each.games_per_second:,.0f}", f"{each.actions_per_second:,.0f}"]
        for name, each in found.items()
    ]
    headings = ["four seats, one core", "games/s", "actions/s"]
    print(tabulate(speeds, headings, disable_numparse=True, colalign=["left", "right", "right"]), flush=True)
    rows = [
        [what, f"{ratio:.2f}", of, *(("", "") if least is None else (f"at least {least:.3g}", verdict(ratio >= least)))]
        for game in GAMES
        for what, ratio, of, least in targets(game, found)
    ]
    ratio = help_time()
    rows.append(["simcli --help", f"{ratio:.2f}", "the time of `import click`", "at most 2", verdict(ratio <= 2)])
    print("\n" + tabulate(rows, ["", "times", "of", "target", ""], disable_numparse=True))


if __name__ == "__main__":
    main()
