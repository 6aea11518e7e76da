"""Heat maps on a board of places."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simcli.engine.places import PlaceMap
from simcli.report import figures
from simcli.report.document import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_NAMED = 130  # places, beyond which only the signs are written
_CORNERS = {"squares": (4, 0.69, math.pi / 4), "hexes": (6, 0.56, 0.0), "graph": (24, 0.3, 0.0)}  # count, radius, turn


def heat_maps(
    name: str, title: str, board: PlaceMap, panels: Mapping[str, Sequence[float]], unit: str, signed: bool = False
) -> Plot:
    """Each panel has a share for each place. With `signed`, they are differences."""
    values = {label: 100 * np.nan_to_num(np.array(shares)) for label, shares in panels.items()}
    most = max(1.0, *(float(np.abs(each).max()) for each in values.values()))
    columns = len(values) if len(values) < 4 else math.ceil(math.sqrt(len(values)))
    rows, width = math.ceil(len(values) / columns), max(3.6, 6.0 / columns)
    shape = min(1.4, max(0.4, (np.ptp(board.ys) + 1) / (np.ptp(board.xs) + 1)))

    def draw(figure: Figure) -> None:
        all_axes = figure.subplots(rows, columns, squeeze=False).ravel()
        for axes, (label, own) in zip(all_axes, values.items(), strict=False):
            cells = _panel(axes, board, own, "PuOr" if signed else "Blues", (-most * signed, most), width)
            axes.set_title(label)
        for axes in all_axes:
            axes.axis("off")
        figure.colorbar(cells, ax=list(all_axes), label=unit, fraction=0.04)

    return Plot(name, title, draw, (max(7.0, 1.0 + width * columns), 1.1 + rows * (0.3 + width * float(shape))))


def _panel(axes: Axes, board: PlaceMap, values: Any, colours: str, limits: tuple[float, float], inches: float) -> Any:
    from matplotlib.collections import LineCollection, PatchCollection
    from matplotlib.patches import RegularPolygon

    count, radius, turn = _CORNERS[board.shape]
    points = list(zip(board.xs, board.ys, strict=True))
    axes.add_collection(LineCollection([[points[a], points[b]] for a, b in board.links], colors="#999999", zorder=0))
    shapes = [RegularPolygon(point, count, radius=radius, orientation=turn) for point in points]
    cells = PatchCollection(shapes, cmap=colours, edgecolor="#888888", linewidth=0.5)
    cells.set(array=values, clim=limits)
    axes.add_collection(cells)
    size = min(9.0, 18 * inches / (np.ptp(board.xs) + 1))
    for (x, y), place, sign, value in zip(points, board.places, board.signs, values, strict=True):
        ink = figures.ink_on(cells, value)
        if board.shape == "graph":
            axes.text(x, y + radius + 0.02, figures.label(place, 12), ha="center", va="top", size=min(size, 8))
        text = f"{value:.0f}" if board.shape == "graph" else f"{place}\n{sign}" if len(points) <= MOST_NAMED else sign
        axes.text(x, y, text.strip(), ha="center", va="center", color=ink, size=size)
    axes.set(xlim=(min(board.xs) - 0.7, max(board.xs) + 0.7), ylim=(max(board.ys) + 0.7, min(board.ys) - 0.7))
    axes.set_aspect("equal")
    return cells
