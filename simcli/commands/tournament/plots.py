"""The plots of `tournament`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from simcli.commands.tournament.head_to_head import Matchup
from simcli.commands.tournament.result import Tournament
from simcli.report import figures, numbers
from simcli.report.document import Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_IN_GRID = 30
LONG_INTERVAL = 600.0  # rating points
MOST_NAMED_COLUMNS = 7


def ratings(result: Tournament, title: str) -> Plot:
    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
        rated, rows = [each.rating for each in result.standings], range(len(result.standings))
        values, bars = [each.value for each in rated], figures.error_bars(rated)
        # An interval that is far longer than the field is wide would squeeze the others. It ends in an arrow.
        longest = max(LONG_INTERVAL, max(values) - min(values))
        drawn = bars.clip(max=longest)
        left.errorbar(values, rows, xerr=drawn, fmt="o", color=figures.colour(0), capsize=3)
        for row, rating in enumerate(rated):
            for side, sign, arrow in ((0, -1, "<"), (1, 1, ">")):
                if bars[side, row] > longest:
                    left.plot(rating.value + sign * longest, row, arrow, color=figures.colour(0), markersize=8)
            text, backing = numbers.value(rating, signed=True), {"facecolor": "white", "edgecolor": "none", "pad": 1}
            end = rating.value + drawn[1, row]
            left.annotate(text, (end, row), (7, 0), textcoords="offset points", va="center", bbox=backing)
        left.axvline(0, color=figures.INK, linewidth=0.8, zorder=1)
        left.margins(x=0.2)
        left.grid(axis="x")
        left.tick_params(axis="y", length=0)
        left.set_xlabel("rating (points; 400 more is 10 times the wins)")
        rates = {each.strategy: each.win_rate for each in result.standings}
        figures.bars(right, rates, "%", [figures.colour(4)] * len(rates))
        right.margins(x=0.3)
        right.set_xlim(left=0)
        right.set_xlabel("win rate per seat (%)")

    return Plot("ratings", title, draw, (8.5, 1.7 + len(result.order) * figures.row_height(result.order, 0.34)))


def head_to_head(result: Tournament, title: str) -> Plot:
    order = result.order[:MOST_IN_GRID]
    named = len(order) <= MOST_NAMED_COLUMNS
    beside = order if named else [f"{rank}. {name}" for rank, name in enumerate(order, 1)]
    below = [figures.label(name, 12) if named else str(rank) for rank, name in enumerate(order, 1)]

    def draw(figure: Figure) -> None:
        from matplotlib.patches import Rectangle

        axes = figure.subplots()
        cells = [[result.matchups.get((row, column)) for column in order] for row in order]
        values = [[100 * cell.estimate.value if cell else math.nan for cell in row] for row in cells]
        texts = [[_text(cell, named) if cell else "" for cell in row] for row in cells]
        figures.heat_map(axes, values, texts, 50, "the row's share of the pair's wins (%)")
        for row, line in enumerate(cells):
            for column, cell in enumerate(line):
                if cell and cell.verdict == "beats":
                    for colour, width in (("white", 3.0), (figures.INK, 1.2)):
                        corner = (column - 0.45, row - 0.43)
                        axes.add_patch(Rectangle(corner, 0.9, 0.86, fill=False, edgecolor=colour, linewidth=width))
        axes.set_yticks(range(len(order)), [figures.label(name) for name in beside])
        axes.set_xticks(range(len(order)), below, fontsize=9)
        part = f" (the best {len(order)} of {len(result.order)})" if len(order) < len(result.order) else ""
        axes.set_xlabel(f"opponent{part}; in a frame, the row clearly beats the column")

    width = max(7.0, 3.2 + len(order) * (1.1 if named else 0.4))
    height = max(4.0, 2.2 + len(order) * figures.row_height(beside, 0.6 if named else 0.34))
    return Plot("head_to_head", title, draw, (width, height))


def _text(matchup: Matchup, in_full: bool) -> str:
    if not matchup.estimate.known:
        return numbers.NO_VALUE
    return "\n".join(numbers.parts(matchup.estimate, "%")) if in_full else f"{100 * matchup.estimate.value:.0f}"
