"""The findings, tables and plots of a cooperative or solo game: how the table does, with no word on fairness."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from simcli.report import figures, measure_text, numbers
from simcli.report.document import INTERVAL, Plot, Table
from simcli.stats.estimate import Estimate
from simcli.stats.summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_BARS = 40


def headline(summary: Summary) -> str:
    if summary.metadata.is_scored:
        return f"The mean score is {numbers.with_interval(summary.table_result)}"
    who = "The player" if summary.metadata.seats == 1 else "The table"
    return f"{who} wins {numbers.with_interval(summary.table_result, '%')} of its games"


def findings(summary: Summary) -> list[str]:
    lines, rate = [f"{headline(summary)}."], summary.table_result
    if (target := summary.metadata.target_win_rate) and not summary.metadata.is_scored:
        low, high = rate.bounds()
        place = "below" if high < target[0] else "above" if low > target[1] else "near an end of"
        place = "within" if target[0] <= low and high <= target[1] else place
        lines.append(f"That is {place} its target of {numbers.share(target[0])} to {numbers.share(target[1])}.")
    return lines


def _results(summary: Summary) -> dict[str, Estimate]:
    """Of all games; and of those with each strategy or role, unless it took part in all of them."""
    metadata = summary.metadata
    results = {"all games": summary.table_result}
    if len(metadata.strategies) > metadata.seats or len(metadata.against) >= metadata.seats:
        scores = {name: means["score"] for name, means in summary.strategy_means.items()}
        by_strategy = scores if metadata.is_scored else summary.strategies
        results |= {f"with {name}": result for name, result in by_strategy.items() if result.known}
    roles = [each for each in summary.by_role.played if each.estimate.trials < summary.games]
    return results | {f"with the role {each.subject}": each.estimate for each in roles}


def tables(summary: Summary) -> Iterator[Table]:
    unit, what = (
        measure_text.payoff_units(summary.metadata)[0],
        "mean score" if summary.metadata.is_scored else "win rate",
    )
    rows = [[name, *numbers.parts(result, unit)] for name, result in _results(summary).items()]
    yield Table(f"The table's {what}", ["games", what, INTERVAL], rows)


def plot(summary: Summary) -> Plot:
    results, target = _results(summary), summary.metadata.target_win_rate

    def win_rate(figure: Figure) -> None:
        axes = figure.subplots()
        figures.bars(axes, results, "%", [figures.colour(4 if row else 0) for row in range(len(results))])
        axes.set_xlim(0, 112)
        axes.set_xticks(range(0, 101, 20))
        if target:
            figures.target_band(axes, target, 100, across=True)
        axes.set_xlabel("the table's win rate (%), with 95% intervals" + ("; the target is shaded" if target else ""))

    def scores(figure: Figure) -> None:
        axes, values = figure.subplots(), np.array(list(summary.scores))
        shares = 100 * np.array(list(summary.scores.values())) / summary.games
        if len(values) <= MOST_BARS:
            axes.bar(
                values, shares, 0.85 * np.diff(values).min(initial=max(1, np.ptp(values))), color=figures.colour(0)
            )
        else:
            axes.hist(values, MOST_BARS, weights=shares, color=figures.colour(0), rwidth=0.88)
        line = axes.axvline(summary.table_result.value, color=figures.INK, linestyle="--", linewidth=1)
        axes.legend([line], ["mean"])
        axes.set(xlabel="score" if summary.metadata.seats == 1 else "score per player", ylabel="% of games")
        axes.grid(axis="y")

    if summary.metadata.is_scored:
        return Plot("score", headline(summary), scores)
    return Plot("win_rate", headline(summary), win_rate, (7.0, 1.9 + len(results) * figures.row_height(list(results))))
