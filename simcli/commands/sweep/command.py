"""`sweep`: how does the game change as these rules move?"""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
    vary_arguments,
)
from simcli.commands.options import Keywords
from simcli.commands.results import Results
from simcli.commands.sweep import report
from simcli.commands.sweep.result import SweepRecord, design, measure
from simcli.inputs import values
from simcli.loading.games import GameSpec
from simcli.plans import grid
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.running.row_source import RowSource

DEFAULT_GAMES = 5_000


def sweep(game: GameSpec, vary: grid.Vary = (), *, cells: int | None = None, **options: Unpack[Keywords]) -> Results:
    """Plays the same deals under each combination of values, and returns `sweep` and `effects` as DataFrames.

    `vary` maps keys, or `seats`, to their values, or lists texts such as `"KEY=1:3:0.5"`. Of a grid with more than
    `cells` combinations, a sample is played. The other keywords are those of `simcli.run`; `games` counts per cell.
    """
    return driver.execute("sweep", game=game, vary=vary, cells=cells, **options).results()


class SweepCommand(Command[SweepRecord]):
    record_type = SweepRecord

    def __init__(self, options: PlanOptions, vary: grid.Vary = (), cells: int | str | None = None) -> None:
        most = grid.DEFAULT_CELLS if cells is None else values.to_whole(cells, "--cells", 2, grid.MAX_CELLS)
        usual = options.plan(DEFAULT_GAMES)
        self.plan = replace(usual, adaptations=usual.siblings)
        self.plans, self.record = design(self.plan, vary, most)
        own = [*vary_arguments(self.record.axes), *([] if cells is None else ["--cells", str(most)])]
        self.arguments = [*plan_arguments(self.plan, options), *own, *count_arguments(self.plan)]
        self.run_arguments = {
            name: plan_arguments(self.plans[name], options, cell) for name, cell in self.record.cells.items()
        }
        self.own_options = {"--vary": self.record.axes, "--cells": len(self.plans)}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record)

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: SweepRecord) -> Document:
        return report.document(measure(row_source, record), metadata, record)
