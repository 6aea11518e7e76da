"""What a command says while it runs."""

from __future__ import annotations

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO

import click
from tqdm import tqdm

from simcli.report import terminal
from simcli.report.document import Document

SETTLED_SECONDS = 3.0  # by then the pace is known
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
        self._started = 0.0
        self._played = self._skipped = self._early = 0
        self._warned = False
        self.way_round_training = " -p random skips it."

    def announce(self, title: str, setup: list[str]) -> None:
        if self._prints:
            click.echo(terminal.heading(title, setup) + "\n", sys.stderr if self._as_json else self._stream)

    def warn(self, message: str) -> None:
        if self._prints:
            tqdm.write(terminal.wrapped(message), file=sys.stderr)

    def expect(self, games: int) -> None:
        """Says how many games there are to play in all. It may be called again as that becomes clearer."""
        if self._bar is not None:
            self._bar.total = games
        elif games:
            self._bar = _Bar(total=games, unit=" games", disable=self._quiet, smoothing=0.05, **_look())

    @property
    def games_stored(self) -> int:
        return self._skipped + self._early + self._played

    def skip(self, games: int) -> None:
        """Counts games that were stored already, and so say nothing of the pace."""
        if not self._skipped:
            self.warn("Resuming: the stored games are kept.")
        self._skipped += games
        if self._bar is not None and not self._quiet:
            self._bar.n += games
            self._bar.initial += games
            self._bar.last_print_n += games

    def advance(self, games: int) -> None:
        if self._bar is None:
            return
        self._bar.total = max(self._bar.total or 0, self.games_stored + games)
        self._bar.update(games)
        if not self._started:  # the pace counts from the first games, as the workers' start is no part of it
            self._started, self._early = time.monotonic(), games
            return
        self._played += games
        spent = time.monotonic() - self._started
        if not self._warned and spent > SETTLED_SECONDS and self._played:
            self._warned = True
            left = spent * ((self._bar.total or 0) - self.games_stored) / self._played
            if left > LONG_SECONDS:
                self.warn(f"This will take about {duration(left)} more. Ctrl-C stops it and keeps the finished games.")

    @contextlib.contextmanager
    def training(self, is_adaptation: bool) -> Iterator[Callable[[float], None]]:
        """Yields a function that is told how much is done, from 0 to 1. The games' bar waits meanwhile."""
        started, first, has_told = time.monotonic(), None, is_adaptation
        if not is_adaptation:
            self.warn(f"Training a player for these rules. It is kept for later commands.{self.way_round_training}")
        label, silent = "Adapting the player" if is_adaptation else "Training", self._quiet
        silent = silent or (is_adaptation and not sys.stderr.isatty())
        layout = "{desc}: {percentage:3.0f}%|{bar}| [{elapsed}<{remaining}]"
        if self._bar is not None:
            self._bar.clear()
        bar = _Bar(
            total=1, desc=label, bar_format=layout, disable=silent, leave=False, position=0, smoothing=0, **_look()
        )

        def advance(done: float) -> None:
            nonlocal first, has_told
            bar.update(max(0.0, done - bar.n))
            first = first or (time.monotonic(), done)
            if not has_told and (spent := time.monotonic() - first[0]) > SETTLED_SECONDS and done > first[1]:
                has_told = True
                if (left := spent * (1 - done) / (done - first[1])) > 5:
                    self.warn(f"Training will take about {duration(left)} more. After Ctrl-C, it goes on from there.")

        try:
            yield advance
        finally:
            bar.close()
            paused = time.monotonic() - started
            self._started += paused if self._started else 0.0
            if self._bar is not None and not self._quiet:
                self._bar.start_t += paused
                self._bar.last_print_t += paused

    def close(self) -> None:
        if self._bar is not None:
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


def _look() -> dict[str, Any]:
    return {"miniters": 0, "mininterval": 0.1 if sys.stderr.isatty() else 10.0, "ncols": 80}  # a log needs fewer lines


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{round(seconds, -1):.0f} seconds"
