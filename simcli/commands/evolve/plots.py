"""The plots of `evolve`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from simcli.experiments.evolving.result import Trial
from simcli.inputs import names
from simcli.report import figures, numbers
from simcli.report.document import Plot
from simcli.stats.paired import Lead

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def progress(trials: Sequence[Trial], gain: Lead | None, title: str, unit: str, sign: int) -> Plot:
    scale, better = 100 if unit else 1, max if sign > 0 else min

    def draw(figure: Figure) -> None:
        axes, fresh = figure.subplots(1, 2, sharey=True, width_ratios=[4, 1])
        stages = [list(group) for _, group in itertools.groupby(trials, lambda trial: trial.stage)]
        for index, stage in enumerate(stages):
            xs, rates = [trial.trial for trial in stage], [scale * trial.win_rate for trial in stage]
            dots = axes.scatter(xs, rates, 12, figures.colour(4), linewidths=0)
            (best,) = axes.step(xs, list(itertools.accumulate(rates, better)), where="post", color=figures.colour(0))
            if index:
                axes.axvline(xs[0] - 0.5, color="#999999", linewidth=0.8, linestyle=":")
        axes.legend([dots, best], ["a trial", "the best so far"], loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
        axes.set_xlabel("trial" + ("; at each dotted line, the last winner joins the field" if stages[1:] else ""))
        axes.set_ylabel("win rate (%)" if unit else "mean score")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.grid(axis="y")
        if gain is None:
            fresh.set_visible(False)
            return
        for x, estimate in enumerate((gain.other, gain.own)):
            shown = estimate.scaled(scale)
            fresh.errorbar([x], [shown.value], figures.error_bars([shown]), fmt="o", color=figures.colour(1 - x))
            fresh.annotate(numbers.value(estimate, unit), (x, shown.value), (6, 0), textcoords="offset points")
        fresh.set_xticks([0, 1], ["start", "winner"])
        fresh.set_xlim(-0.4, 1.9)
        fresh.set_xlabel("on fresh deals")
        fresh.grid(axis="y")

    return Plot("progress", title, draw, (8.0, 4.4))


def duels(leads: Sequence[Lead], label: str, seats: int) -> Plot:
    beaten = sum(each.significant and each.estimate.value > 0 for each in leads)
    title = f"Alone against a table of one strategy, {label} beats {beaten} of {names.counted(len(leads), 'opponent')}"

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        colours = [figures.colour(0) if each.significant and each.estimate.value > 0 else "#AAAAAA" for each in leads]
        figures.bars(axes, {f"against {each.subject}": each.own for each in leads}, "%", colours)
        for row, each in enumerate(leads):
            fair = 100 * (each.own.value + (seats - 1) * each.other.value) / seats
            axes.vlines(fair, row - 0.45, row + 0.45, color=figures.INK, linestyle="--", linewidth=1)
        axes.set_xlabel("its win rate (%); the dashed line is a fair share")

    height = 1.7 + len(leads) * figures.row_height([f"against {each.subject}" for each in leads])
    return Plot("duels", title, draw, (7.0, height))
