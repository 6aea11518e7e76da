"""The plots of one run."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from simcli.commands.run import fairness_text, one_side, sentences
from simcli.engine.about import BoardMap, Chart
from simcli.inputs import names
from simcli.report import figures, numbers, text_width
from simcli.report.document import Plot
from simcli.stats.estimate import Estimate
from simcli.stats.fairness import Fairness
from simcli.stats.summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ENOUGH_PLAYERS = 0.02  # growth is drawn while this share of a strategy's players is still in the game
MOST_BARS = 60


def run_plots(summary: Summary) -> list[Plot]:
    if summary.metadata.kind.one_side:
        plots = [one_side.plot(summary)]
    else:
        plots = [_fairness(each) for each in (summary.by_seat, *summary.roles_and_teams) if each.played]
        plots += [_strategies(summary), _strategy_by_seat(summary)] if len(summary.strategies) > 1 else []
    plots += [_length(summary)] if len(summary.lengths) > 1 else []
    plots += filter(None, (_chart(summary, chart) for chart in summary.metadata.charts))
    plots += [_board(summary, summary.metadata.board_map)] if summary.metadata.board_map else []
    return [*plots, _growth(summary)] if summary.metadata.round_measures and summary.totals.rounds else plots


def _win_rates(
    name: str, title: str, rates: dict[str, Estimate], colours: list[str], fair: list[float], unit: str
) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        figures.bars(axes, rates, "%", colours)
        line: dict[str, Any] = {"color": figures.INK, "linestyle": "--", "linewidth": 1}
        if fairness_text.alike(fair):
            axes.axvline(fair[0] * 100, **line)
            where: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
            text = f"fair share: {numbers.share(fair[0])}"
            axes.annotate(text, (fair[0] * 100, 1), (0, 3), ha="center", fontsize=9, **where)
        else:
            rows = np.arange(len(fair))
            axes.vlines(np.array(fair) * 100, rows - 0.47, rows + 0.47, **line)
            axes.set_title("the dashed lines are fair shares", loc="right", fontsize=9)
        axes.set_xlim(left=0)
        axes.set_xlabel(f"{unit}, with 95% intervals")

    return Plot(name, title, draw, (7.0, 1.7 + len(rates) * figures.row_height(list(rates))))


def _fairness(fairness: Fairness) -> Plot:
    rates, fair = {each.subject: each.estimate for each in fairness.played}, [each.null for each in fairness.played]
    unit = f"win rate (% of {fairness_text.COUNTED[fairness.kind]})"
    return _win_rates(f"{fairness.kind}s", fairness_text.title(fairness), rates, [figures.colour(0)], fair, unit)


def _strategies(summary: Summary) -> Plot:
    colours = [figures.colour(index) for index in range(len(summary.strategies))]
    title, unit = sentences.strategy_title(summary), "win rate (% of the seats that it held)"
    return _win_rates(
        "strategies", title, summary.strategies, colours, list(sentences.fair_shares(summary).values()), unit
    )


def _strategy_by_seat(summary: Summary) -> Plot:
    cells = [
        (name, seat, rate)
        for name, rates in summary.in_seat.items()
        for seat, rate in enumerate(rates, 1)
        if rate.known
    ]
    best, worst = max(cells, key=lambda cell: cell[2].value), min(cells, key=lambda cell: cell[2].value)
    title = "Win rates run from {} to {}".format(
        *(f"{numbers.value(rate, '%')} ({name}, seat {seat})" for name, seat, rate in (worst, best))
    )
    seats, strategies = summary.metadata.seats, list(summary.in_seat)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        values = [[rate.value * 100 for rate in rates] for rates in summary.in_seat.values()]
        texts = [
            ["\n".join(numbers.parts(r, "%")) if r.known else "-" for r in rates] for rates in summary.in_seat.values()
        ]
        fair = [each.null for each in summary.by_seat.all]
        if fairness_text.alike(fair):
            figures.heat_map(axes, values, texts, summary.fair_share * 100, "win rate (%); white is fair")
        else:
            gaps = (np.array(values) - np.array(fair) * 100).tolist()
            figures.heat_map(axes, gaps, texts, 0.0, "percentage points over the seat's fair share")
        axes.set_xticks(range(seats), [f"seat {seat + 1}" for seat in range(seats)])
        axes.set_yticks(range(len(strategies)), [figures.label(name) for name in strategies])

    height = 1.3 + max(2.0, len(strategies) * figures.row_height(strategies, 0.6))
    longest = min(24, max(len(text_width.padded(name)) for name in strategies))
    return Plot("strategy_by_seat", title, draw, (max(7.0, 1.4 + 0.08 * longest + 1.0 * seats), height))


def _length(summary: Summary) -> Plot:
    def draw(figure: Figure) -> None:
        from matplotlib.ticker import MaxNLocator

        axes = figure.subplots()
        rounds, shares = np.array(list(summary.lengths)), np.array(list(summary.lengths.values())) / summary.games
        span = int(rounds.max() - rounds.min()) + 1
        step = 1 if span <= 2 * MOST_BARS else math.ceil(span / MOST_BARS)
        edges = np.arange(rounds.min() - 0.5, rounds.max() + step, step).tolist()
        axes.hist(rounds, edges, weights=shares * 100, color=figures.colour(0), rwidth=0.88)
        median = summary.median_rounds.value
        line = axes.axvline(median, color=figures.INK, linestyle="--", linewidth=1)
        axes.legend([line], [f"median: {names.counted(median, 'round')}"], loc="upper right")
        axes.set_xlabel("length of the game (rounds)" + (f", in steps of {step}" if step > 1 else ""))
        axes.set_ylabel("% of games")
        axes.margins(x=0.05 if span > 3 else 1.0, y=0.15)
        left, right = axes.get_xlim()
        ticks = MaxNLocator(integer=True, min_n_ticks=1).tick_values(left, right)
        axes.set_xticks([tick for tick in ticks if max(1, left) <= tick <= right])
        axes.grid(axis="y")

    return Plot("length", sentences.length_title(summary), draw)


def _chart(summary: Summary, chart: Chart) -> Plot | None:
    """One of the game's own charts: a panel for each strategy."""
    means = summary.player_means
    measured = {key: text for key, text in chart.bars.items() if key in means}
    shown = {key: text for key, text in measured.items() if means[key].known and means[key].value}
    if not shown:
        return None
    ranked = sorted(shown, key=lambda key: -means[key].value)
    title = chart.title.replace("{most}", shown[ranked[0]]).replace("{least}", shown[ranked[-1]])
    strategies = [name for name, rate in summary.strategies.items() if rate.known]
    columns = min(4, len(strategies))
    rows = math.ceil(len(strategies) / columns)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, name in zip(panels, strategies, strict=False):
            bars = {shown[key]: summary.strategy_means[name][key] for key in ranked}
            figures.bars(
                axes, bars, "%" if chart.percent else "", [figures.colour(list(summary.strategies).index(name))]
            )
            axes.margins(x=0.45)
            axes.set_title(figures.label(name, 20))
            axes.set_xlabel(figures.label(chart.unit, 22), fontsize=8.5)
        if min(means[key].value for key in shown) >= 0:
            panels[0].set_xlim(left=0)
        for unused in panels[len(strategies) :]:
            unused.set_visible(False)

    each = 0.7 + figures.row_height(strategies) + 0.27 * len(ranked)
    return Plot(chart.file, title, draw, (max(7.0, 1.6 + 1.9 * columns), 0.8 + rows * each))


def _board(summary: Summary, board: BoardMap) -> Plot:
    shares = summary.board() * 100
    columns = 2 if len(shares) in (2, 4) else min(3, len(shares))
    rows = math.ceil(len(shares) / columns)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(rows, columns, squeeze=False).ravel()
        for seat, (axes, cells) in enumerate(zip(panels, shares, strict=False), 1):
            image = axes.imshow(cells, origin="lower", cmap="cividis", vmin=0, vmax=100)
            for set_ticks, labels in ((axes.set_xticks, board.columns), (axes.set_yticks, board.rows)):
                shown = range(0, len(labels), math.ceil(len(labels) / 10))
                set_ticks(shown, [labels[at] for at in shown], fontsize=8)
            axes.set_title(f"seat {seat}")
        for unused in panels[len(shares) :]:
            unused.set_visible(False)
        figure.colorbar(image, ax=list(panels), label=board.unit, fraction=0.04)

    return Plot("board", board.title, draw, (1.4 + 2.8 * max(2, columns), 1.0 + 2.9 * rows))


def _growth(summary: Summary) -> Plot:
    metadata = summary.metadata
    curves: dict[str, dict[int, dict[str, Estimate]]] = {}
    at_start: dict[str, int] = {}
    for strategy, number, players, means in summary.by_round():
        if players >= at_start.setdefault(strategy, players) * ENOUGH_PLAYERS:
            curves.setdefault(strategy, {})[number] = means

    def panel(axes: Axes, measure: str) -> list[object]:
        from matplotlib.ticker import MaxNLocator

        lines = []
        for name, curve in curves.items():
            estimates, marker = [means[measure] for means in curve.values()], "o" if len(curve) < 3 else ""
            lines.append(figures.band(axes, list(curve), estimates, metadata.strategies.index(name), marker=marker))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6, min_n_ticks=1))
        axes.set(xlabel="round", ylabel=metadata.units.get(measure, measure))
        axes.grid()
        return lines

    def draw(figure: Figure) -> None:
        *panels, key = figure.subplots(
            1, len(metadata.round_measures) + 1, width_ratios=[*[1] * len(metadata.round_measures), 0.01]
        )
        for axes, measure in zip(panels, metadata.round_measures, strict=True):
            lines = panel(axes, measure)
        key.axis("off")
        figures.legend(
            key, lines, [figures.label(name, 18) for name in curves], loc="center left", title="players still playing"
        )

    height = max(3.8, 1.4 + len(curves) * figures.row_height(list(curves), 0.25) * 1.3)
    return Plot(
        "growth", _growth_title(summary, curves), draw, (max(7.0, 1.8 + 2.7 * len(metadata.round_measures)), height)
    )


def _growth_title(summary: Summary, curves: dict[str, dict[int, dict[str, Estimate]]]) -> str:
    measure = summary.metadata.round_measures[0]
    unit = summary.metadata.units.get(measure, measure)
    shared = set.intersection(*(set(curve) for curve in curves.values()))
    number = min(shared, key=lambda each: abs(each - summary.median_rounds.value))
    ranked = sorted(curves, key=lambda name: curves[name][number][measure].value)
    low, high = (numbers.value(curves[name][number][measure]) for name in (ranked[0], ranked[-1]))
    spread = high if low == high else f"from {low} ({ranked[0]}) to {high} ({ranked[-1]})"
    return f"As round {number} starts, the mean {unit} of those still playing is {spread}"
