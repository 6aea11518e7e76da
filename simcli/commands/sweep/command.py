"""`sweep`: how does the game change as these rules move?"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from simcli.commands import study
from simcli.commands.command_lines import plan_arguments, vary_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import split_options
from simcli.commands.sweep import grid
from simcli.commands.sweep import report as sweep_report
from simcli.commands.sweep import result as analysis
from simcli.inputs import values
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.running.row_source import RowSource

DEFAULT_GAMES = 5_000


def sweep(game: GameSpec, vary: grid.Vary = (), *, cells: int | None = None, **options: Any) -> Results:
    """Plays the same deals under each combination of values, and returns `sweep` and `effects` as DataFrames.

    `vary` maps keys, or `seats`, to their values, or lists texts such as `"KEY=1:3:0.5"`. Of a grid with more than
    `cells` combinations, a sample is played. The other keywords are those of `simcli.run`; `games` counts per cell.
    """
    return execute(*split_options({"game": game, **options}), vary, cells).results()


@command
def execute(options: PlanOptions, run_options: RunOptions, vary: grid.Vary, cells: int | str | None) -> study.Studied:
    most = grid.DEFAULT_CELLS if cells is None else values.to_whole(cells, "--cells", 2, grid.MAX_CELLS)
    plan = options.plan(DEFAULT_GAMES)
    plans, setting = analysis.design(plan, vary, most)
    words = plan_arguments(plan, options) + vary_arguments(setting["axes"])
    words += [] if cells is None else ["--cells", str(most)]
    run_words = {name: plan_arguments(plans[name], options, cell) for name, cell in setting["cells"].items()}
    asked = {"--vary": setting["axes"], "--cells": len(plans)}
    return study.execute(
        study.Study("sweep", plan, words, plans, run_words, setting, sweep_report.heading, report, asked), run_options
    )


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    swept = analysis.measure(row_source, setting, setting["compiled"])
    return sweep_report.document(swept, metadata, setting), swept.as_json()
