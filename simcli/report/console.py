"""What a command says while it runs."""

from __future__ import annotations

import contextlib
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import click
from tqdm import tqdm

from simcli.learning.work import Activity
from simcli.plans.plan import Plan
from simcli.report import terminal
from simcli.report.document import Document
from simcli.report.time_left import TimeLeft

PLAYING, LAYOUT = "Playing", "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
SETTLED_SECONDS = 5.0  # by then the pace is known
LONG_SECONDS = 20.0


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # no thread of its own, which would keep the plots from being drawn in forks


class Console:
    """Results go to `stream`; progress and warnings, and under `as_json` the line-up too, to standard error.

    Without a stream, it shows the progress bar at most.
    """

    def __init__(self, stream: TextIO | None, as_json: bool, quiet: bool) -> None:
        self._stream = stream
        self._prints = stream is not None
        self._as_json = as_json
        self._quiet = quiet
        self._bar: tqdm[Any] | None = None
        self._time_left = TimeLeft()
        self._is_resuming, self._promised = False, 0.0  # the seconds in all that it has warned of
        self.way_round_training = " --trainings 1 is quicker, and -p random skips it."
        self.games_stored, self._has_trained = 0, False

    def announce(self, title: str, setup: list[str]) -> None:
        if self._prints:
            click.echo(terminal.heading(title, setup) + "\n", sys.stderr if self._as_json else self._stream)

    def warn(self, message: str) -> None:
        if self._prints:
            tqdm.write(terminal.wrapped(message), file=sys.stderr)

    def _start(self) -> None:
        if self._bar is not None:
            return
        pause = 0.1 if sys.stderr.isatty() else 10.0  # a log needs fewer lines
        look: dict[str, Any] = {"bar_format": LAYOUT, "miniters": 0, "mininterval": pause}
        self._bar = _Bar(total=1, desc=PLAYING, disable=self._quiet, ncols=80, nrows=24, **look)

    def expect(self, arms: Iterable[Plan]) -> None:
        self._time_left.expect(arms)

    def expect_repeats(self, done: float, left: float) -> None:
        self._time_left.expect_repeats(done, left)

    def begin(self, plan: Plan, games: int) -> None:
        self._start()
        self._time_left.begin(plan, games)

    def skip(self, games: int, plan: Plan) -> None:
        """Counts games that were stored already, and so say nothing of the pace."""
        if not self._is_resuming:
            self.warn("Resuming: the stored games are kept.")
        self._is_resuming, self.games_stored = True, self.games_stored + games
        self._time_left.skip(plan, games)

    def advance(self, games: int, plan: Plan) -> None:
        self.games_stored += games
        self._time_left.play(plan, games)
        self._draw(PLAYING)

    def note_training_games(self, games: int, seconds: float) -> None:
        self._time_left.note_training_games(games, seconds)

    def expect_trainings(self, seconds: float) -> None:
        self._time_left.expect_trainings(seconds)

    @contextlib.contextmanager
    def training(self, activity: Activity, can_be_skipped: bool) -> Iterator[Callable[[float], None]]:
        """Yields a function that is told how much is done, from 0 to 1."""
        if activity is Activity.TRAINING and not self._has_trained:
            self._has_trained, way_round = True, self.way_round_training if can_be_skipped else ""
            self.warn(f"Training players for these rules. They are kept for later commands.{way_round}")

        def advance(done: float) -> None:
            self._time_left.train(done)
            self._draw(activity)

        self._start()
        self._time_left.begin_training(activity)
        try:
            yield advance
        finally:
            self._time_left.end_training()

    def _draw(self, activity: str) -> None:
        time_left = self._time_left
        if self._bar is None or (left := time_left.left()) is None:
            return
        is_long = time_left.elapsed > SETTLED_SECONDS and left > LONG_SECONDS and not time_left.is_early
        if is_long and time_left.elapsed + left > 2 * self._promised:
            self._promised = time_left.elapsed + left
            self.warn(f"This will take about {duration(left)} more. Ctrl-C stops it and keeps what is finished.")
        if not self._quiet:
            self._bar.set_description_str(activity, refresh=False)
            words = "" if time_left.is_early else f"{tqdm.format_interval(math.ceil(left))} left"
            self._bar.set_postfix_str(words, refresh=False)
            self._bar.update(time_left.done() - self._bar.n)

    def close(self, is_complete: bool = False) -> None:
        if self._bar is not None:
            if not self._quiet:
                self._bar.n = 1 if is_complete else self._bar.n
                self._bar.set_postfix_str("", refresh=False)
            self._bar.close()
            if not self._quiet and self._prints:
                click.echo(err=True)
            self._bar = None

    def show(self, document: Document, folder: Path | None = None, last_line: str = "") -> None:
        self.close()
        if self._prints:
            data = document.data if folder is None else {**document.data, "folder": str(folder)}
            text = json.dumps(data, indent=2, allow_nan=False) if self._as_json else terminal.body(document)
            click.echo(text, self._stream)
            if last_line:
                click.echo(f"\n{last_line}", sys.stderr if self._as_json else self._stream)


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{round(seconds, -1):.0f} seconds"
