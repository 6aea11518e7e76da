"""How games end, and when."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from simcli.report import figures, numbers
from simcli.report.document import INTERVAL, CsvRows, Plot, Table
from simcli.stats.summary import Ending, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS = 12
MOST_COLOURS = 7
MOST_BARS = 60


def are_worth_showing(summary: Summary) -> bool:
    endings = summary.endings
    return any(each.reason for each in endings) or (summary.metadata.kind.one_side and len(endings) > 1)


def _name(ending: Ending) -> str:
    return f"{ending.outcome}: {ending.reason}" if ending.reason else ending.outcome


def finding(summary: Summary) -> str:
    """About the most frequent loss, if there is one: that is what a designer can change."""
    endings = summary.endings
    ending = next((each for each in endings if each.outcome == "loss"), endings[0])
    share, when = numbers.with_interval(ending.share, "%"), f"half of them by round {ending.median_round}"
    if not ending.reason:
        return f"In {share} of games the outcome is '{ending.outcome}', {when}"
    what = "loss" if ending.outcome == "loss" else "ending"
    return f"The most frequent {what} is '{ending.reason}': {share} of all games, {when}"


def table(summary: Summary) -> Table:
    rows = [
        [
            each.outcome,
            each.reason or numbers.NO_VALUE,
            f"{each.games:,}",
            *numbers.parts(each.share, "%"),
            str(each.median_round),
        ]
        for each in summary.endings
    ]
    title = "How games end" + (" (endings.csv has the rest)" if len(rows) > MOST_ROWS else "")
    return Table(title, ["outcome", "reason", "games", "share", INTERVAL, "median round"], rows[:MOST_ROWS], 2)


def csv_rows(summary: Summary) -> CsvRows:
    rows = [[each.outcome, each.reason, *pair] for each in summary.endings for pair in each.by_round.items()]
    return [["outcome", "reason", "round", "games"], *rows]


def plot(summary: Summary) -> Plot:
    endings = summary.endings
    groups = {_name(each): [each] for each in endings[:MOST_COLOURS]}
    groups |= {"the rest": endings[MOST_COLOURS:]} if endings[MOST_COLOURS:] else {}

    def draw(figure: Figure) -> None:
        from matplotlib.ticker import MaxNLocator

        axes, games = figure.subplots(), sum(each.games for each in endings)
        first, last = min(min(each.by_round) for each in endings), max(max(each.by_round) for each in endings)
        step = math.ceil((last + 1 - first) / MOST_BARS)
        edges = np.arange(first - 0.5, last + step, step)
        below, bars = np.zeros(len(edges) - 1), []
        for index, group in enumerate(groups.values()):
            shares = sum(np.histogram([*each.by_round], edges, weights=[*each.by_round.values()])[0] for each in group)
            heights = 100 * shares / games
            bars.append(axes.bar(edges[:-1] + step / 2, heights, 0.88 * step, below, color=figures.colour(index)))
            below = below + heights
        figures.legend(axes, bars, [figures.label(name) for name in groups], loc="center left", bbox_to_anchor=(1, 0.5))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set(xlabel="the round in which the game ended", ylabel="% of games", ylim=(0, 1.05 * below.max()))
        axes.grid(axis="y")

    return Plot(
        "endings", finding(summary), draw, (7.8, max(4.0, 1.5 + len(groups) * figures.row_height(list(groups), 0.25)))
    )
