"""The pictures of `balance`: one for each finding, and those of the seats, the roles and the options."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from simcli.commands.balance.result import GAP, Bars, Claim, OptionRow, SideRates
from simcli.report import figures, numbers
from simcli.report.document import Plot
from simcli.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PLOTTED = 30


def of_finding(claim: Claim, name: str, axis: str) -> Plot | None:
    """The claim's own bars; or else its first quantity, beside the limit."""
    bars, marks = claim.bars, []
    if bars is None and (quantity := claim.quantity):
        bars = Bars(axis or claim.subject, quantity.unit, {claim.subject: quantity.estimate})
        marks = [] if claim.limit is None else [claim.limit * (100 if quantity.unit else 1)]
    if bars is None or not all(math.isfinite(each.value) for each in bars.estimates.values()):
        return None
    unit = numbers.POINTS if bars.unit == GAP else bars.unit
    label = bars.axis + (f" ({unit.strip()})" if unit else "") + "; dashed: the limit" * bool(marks)
    return _bar_plot(name, claim.fault.rstrip("."), bars.estimates, unit, figures.label(label, 64), marks)


def of_options(options: list[OptionRow], faulty: Mapping[str, str], unit: str) -> Plot:
    shown = ([row for row in options if row.judged] or options)[:MOST_PLOTTED]
    plotted = {row.option + (f" ({faulty[row.option]})" if row.option in faulty else ""): row.cost for row in shown}
    title = f"{options[0].player} needs '{shown[0].option}' most, and '{shown[-1].option}' least"
    label = f"{'percentage points of win rate' if unit else 'score'} lost when it is forbidden"
    return _bar_plot("options", title, plotted, unit, label, [], 0.3)


def of_sides(name: str, faults: list[Claim], by_players: dict[str, SideRates]) -> Plot | None:
    """Of the games in which the gravest fault was found, or else of the first that were played."""

    def shows_the_fault(players: str) -> bool:
        gravest = faults[0].quantity if faults else None
        return gravest is not None and gravest.estimate in (rate for rate, _ in by_players[players].values())

    players = max(by_players, key=shows_the_fault)
    if not (sides := by_players[players]):
        return None
    rates = {subject: rate for subject, (rate, _) in sides.items()}
    title = faults[0].fault.rstrip(".") if faults else f"No advantage was found among the {name}"
    label = figures.label(f"win rate (%), with {players}; dashed: the fair share", 64)
    return _bar_plot(name, title, rates, "%", label, [100 * fair for _, fair in sides.values()])


def _bar_plot(
    name: str, title: str, bars: Mapping[str, Estimate], unit: str, label: str, marks: list[float], row: float = 0.42
) -> Plot:
    draw = functools.partial(_draw_bars, bars, unit, label, marks)
    return Plot(name, title, draw, (7.0, 1.3 + figures.row_height(list(bars), row) * len(bars)))


def _draw_bars(estimates: Mapping[str, Estimate], unit: str, label: str, marks: list[float], figure: Figure) -> None:
    axes = figure.subplots()
    figures.bars(axes, estimates, unit, [figures.colour(0)] * len(estimates))
    rows = np.arange(len(marks))
    axes.vlines(marks, rows - 0.5, rows + 0.5, color=figures.INK, linestyle="--", linewidth=1, zorder=4)
    axes.set_xlabel(label)
