"""The README's plots, in simcli's look. Each joins several runs."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.figure import Figure as Canvas

from simcli.report import figures
from simcli.report.document import Plot
from wildcard import verdicts
from wildcard.fairness import Fairness
from wildcard.figure import Figure
from wildcard.rates import LAND, Rates
from wildcard.rulebook import PRESETS

COLOURS = dict(zip(PRESETS, (figures.colour(1), figures.colour(2), figures.colour(0)), strict=True))
MARKERS = dict(zip(PRESETS, "s^o", strict=True))


def _bars(rates: Sequence[Figure]) -> list[list[float]]:
    return [[100 * (each.value - each.low) for each in rates], [100 * (each.high - each.value) for each in rates]]


def seats(fairness: Fairness) -> Plot:
    def draw(canvas: Canvas) -> None:
        sizes = list(fairness.tables["original"])
        panels = canvas.subplots(1, len(sizes), sharey=True, width_ratios=[size + 0.5 for size in sizes])
        for axes, size in zip(panels, sizes, strict=True):
            for side, (preset, tables) in zip((-0.2, 0.2), fairness.tables.items(), strict=True):
                rates = tables[size].seats
                places = [seat + side for seat in range(1, size + 1)]
                heights = [100 * rate.value for rate in rates]
                axes.bar(places, heights, 0.4, yerr=_bars(rates), color=COLOURS[preset], label=preset)
            axes.axhline(100 / size, color=figures.INK, linestyle="--", linewidth=1, label="an equal share")
            axes.set(title=f"{size} players", xticks=range(1, size + 1), xlabel="seat")
            axes.grid(axis="y")
        panels[0].set_ylabel("games won (%)")
        panels[-1].legend(loc="upper right")

    return Plot("seats", "How often each seat wins", draw, (9.0, 3.1))


def hands(rates: Rates) -> Plot:
    def draw(canvas: Canvas) -> None:
        panels = canvas.subplots(1, len(LAND), sharey=True)
        for axes, (card, land) in zip(panels, LAND.items(), strict=True):
            for preset, size in zip(PRESETS, (4, 8, 4), strict=True):  # equal curves do not hide each other
                curve = rates.curve(preset, card)
                wins = list(curve.values())
                style = {"color": COLOURS[preset], "marker": MARKERS[preset], "markersize": size, "label": preset}
                axes.errorbar(list(curve), [100 * each.value for each in wins], _bars(wins), **style)
            share = 100 / verdicts.SEATS
            axes.axhline(share, color=figures.INK, linestyle="--", linewidth=1, label="an equal share")
            axes.set(title=f"hands dealt a {land}", xlabel=f"{card} for one gold")
            axes.locator_params(axis="x", integer=True)
            axes.grid(axis="y")
        panels[0].set_ylabel("games won (%)")
        canvas.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")

    return Plot("hands", "How often a starting hand wins, as each rate moves", draw, (9.0, 3.0))
