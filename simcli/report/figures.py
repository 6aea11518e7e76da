"""The look that all plots share, and the parts that they are made of."""

from __future__ import annotations

import contextlib
import importlib
import io
import logging
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simcli.report import fonts, numbers, text_width
from simcli.report.document import Plot
from simcli.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#555555")
LINE_STYLES = ("-", "--", "-.", ":")
INK = "#222222"
DPI = 130
NO_FONT = "A box is a character that no installed font has. Install one, such as Noto Sans CJK, and run simcli report."
_LACKING = re.compile(r"Glyph (\d+) .*missing", re.DOTALL)
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name such as $x$ is shown as typed
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#E3E3E3",
    "legend.frameon": False,
}


def load() -> None:
    """Imports matplotlib, which takes as long as drawing two plots."""
    for module in ("style", "figure", "backends.backend_agg"):
        importlib.import_module(f"matplotlib.{module}")


class Picture(NamedTuple):
    png: bytes
    # The heights of the title and the footnote, as shares of the width. A page has both as text, and cuts them off.
    top: float
    bottom: float


def picture(plot: Plot, footnote: str) -> Picture:
    """Draws a plot under its title. The footnote names the players and rules that it holds for."""
    note = text_width.filled(footnote, int(plot.size[0] * 16), max_lines=4, placeholder=" ...")
    drawn, lacking = _drawn(plot, note, [])
    if lacking:
        families, lacking = fonts.covering(lacking)
        drawn, _ = _drawn(plot, f"{note}\n{NO_FONT}" if lacking else note, families)
    return drawn._replace(bottom=0.0) if lacking else drawn


def _drawn(plot: Plot, note: str, families: list[str]) -> tuple[Picture, frozenset[int]]:
    """The picture, and the characters that neither the usual font nor these further ones have."""
    import matplotlib.style
    from matplotlib.figure import Figure

    width, height = plot.size
    title = text_width.filled(plot.title, int(width * 9))
    style = {**_STYLE, "font.family": ["sans-serif", *families]}
    with matplotlib.style.context(["default", style]), _lacking_glyphs() as lacking:
        figure = Figure(figsize=(width, height + 0.22 * title.count("\n") + 0.13 * note.count("\n")), dpi=DPI)
        figure.set_layout_engine("constrained")
        above = figure.suptitle(title, x=0.012, ha="left", fontsize=12, fontweight="bold", color=INK)
        below = figure.supxlabel(note, x=0.012, ha="left", fontsize=7.5, color="#555555")
        plot.draw(figure)
        out = io.BytesIO()
        figure.savefig(out, format="png", dpi=DPI, metadata={"Software": None, "Title": text_width.visible(plot.title)})
        top, bottom = (
            figure.bbox.height - above.get_window_extent(dpi=figure.dpi).y0,
            below.get_window_extent(dpi=figure.dpi).y1,
        )
    return Picture(out.getvalue(), top / figure.bbox.width, bottom / figure.bbox.width), frozenset(lacking)


@contextlib.contextmanager
def _lacking_glyphs() -> Iterator[set[int]]:
    """Gathers the characters that matplotlib warns of. It need not say that a further font has no bold."""
    lacking: set[int] = set()
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", _LACKING.pattern)
            warnings.filterwarnings("ignore", "Matplotlib currently does not support")
            yield lacking
    finally:
        log.setLevel(level)
    for each in caught:
        if found := _LACKING.match(str(each.message)):
            lacking.add(int(found[1]))
        else:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)


def legend(axes: Axes, lines: Sequence[Any], names: Sequence[str], **options: Any) -> None:
    """The names are set afterwards, since some versions of matplotlib leave out one that starts with `_`."""
    for text, name in zip(axes.legend(lines, ["name"] * len(names), **options).get_texts(), names, strict=True):
        text.set_text(name)


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def label(text: str, width: int = 24) -> str:
    """A name in up to four lines that fit beside an axis. It breaks before a bracket, or after a space or separator."""
    lines = []
    for typed in text_width.padded(text).split("\n"):
        lines.append("")
        for word in re.findall(r"\(?[^ (,_]*[ ,_]*", typed):
            for start in range(0, len(word), width):
                piece = word[start : start + width]
                if lines[-1] and len((lines[-1] + piece).rstrip()) > width:
                    lines.append("")
                lines[-1] += piece
    return text_width.unpadded("\n".join(line.rstrip() for line in lines[:4])) + ("..." if len(lines) > 4 else "")


def row_height(labels: Sequence[str], least: float = 0.42, width: int = 24) -> float:
    """Inches for each row, so that no two names touch."""
    return max([least, *(0.17 * (label(text, width).count("\n") + 1) + 0.1 for text in labels)])


def error_bars(estimates: Sequence[Estimate]) -> np.ndarray[Any, Any]:
    return np.nan_to_num([[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]])


def bars(
    axes: Axes,
    estimates: Mapping[str, Estimate],
    unit: str,
    colours: Sequence[str],
    signed: bool = False,
    width: int = 24,
) -> None:
    """A horizontal bar for each name, with its interval and its value."""
    shown = [e.scaled(100) if unit in ("%", numbers.POINTS) else e for e in estimates.values()]
    rows = np.arange(len(shown))
    axes.barh(rows, np.nan_to_num([e.value for e in shown]), 0.62, color=colours, xerr=error_bars(shown), capsize=3)
    for row, estimate, scaled in zip(rows, estimates.values(), shown, strict=True):
        end = np.nanmax([0.0, scaled.value, scaled.high])
        text = numbers.value(estimate, unit, signed).removesuffix(numbers.POINTS)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.annotate(text, (end, row), (5, 0), textcoords="offset points", va="center", bbox=backing, zorder=5)
    axes.set_yticks(rows, [label(name, width) for name in estimates])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.14)
    axes.grid(axis="x")


def plain_log_ticks(axes: Axes, low: float, high: float) -> None:
    """Marks a logarithmic x axis with ordinary numbers."""
    steps = (1, 2, 5) if high / low < 2_000 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = [step * 10.0**power for power in powers for step in steps if low <= step * 10.0**power <= high]
    axes.set_xticks(ticks, [f"{tick:,g}" for tick in ticks])
    axes.minorticks_off()


def band(axes: Axes, xs: Sequence[float], estimates: Sequence[Estimate], index: int, **line: Any) -> Any:
    """A curve with its interval shaded."""
    axes.fill_between(
        xs, [e.low for e in estimates], [e.high for e in estimates], color=colour(index), alpha=0.18, lw=0
    )
    style = LINE_STYLES[index % len(LINE_STYLES)]
    return axes.plot(xs, [e.value for e in estimates], color=colour(index), linestyle=style, **line)[0]


def ink_on(cells: Any, value: float) -> str:
    """The colour of text that can be read on the cell of a heat map that has this value."""
    red, green, blue, _ = cells.cmap(cells.norm(value)) if math.isfinite(value) else (1, 1, 1, 1)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 else "white"


def heat_map(
    axes: Axes,
    values: Sequence[Sequence[float]],
    texts: Sequence[Sequence[str]],
    centre: float | None,
    unit: str,
    reach: float = 5.0,
) -> None:
    """Cells coloured by value, orange below `centre` and purple above it, each with its text."""
    grid = np.array(values, dtype=float)
    known = grid[np.isfinite(grid)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    if centre is not None:
        reach = max(centre - low, high - centre, reach)
        low, high = centre - reach, centre + reach
    image = axes.imshow(grid, cmap="cividis" if centre is None else "PuOr", vmin=low, vmax=high, aspect="auto")
    for (row, column), value in np.ndenumerate(grid):
        ink = ink_on(image, value)
        axes.text(column, row, texts[row][column], ha="center", va="center", color=ink, fontsize=8.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    scale = axes.figure.colorbar(image, ax=axes, label=unit, fraction=0.05)
    if centre is not None and known.size and known.min() >= 0 > low:
        scale.ax.set_ylim(0, high)


def target_band(axes: Axes, target: tuple[float, float], scale: float, across: bool = False) -> None:
    """Shades the range that a figure should lie in. An open end reaches to the edge of the plot."""
    left, right = axes.get_xlim() if across else axes.get_ylim()
    ends = [end * scale for end in target]
    left, right = (pick([left, right, *filter(math.isfinite, ends)]) for pick in (min, max))
    span = axes.axvspan if across else axes.axhspan
    span(max(left, ends[0]), min(right, ends[1]), color="#EBEBE0", lw=0, zorder=0)
