"""What a command says while it runs."""

from __future__ import annotations

import json
import sys
import time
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
            return
        pause = 0.1 if sys.stderr.isatty() else 10.0  # a log needs fewer lines
        self._bar = _Bar(
            total=games, unit=" games", miniters=1, disable=self._quiet, mininterval=pause, smoothing=0.05, ncols=80
        )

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


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{round(seconds, -1):.0f} seconds"
