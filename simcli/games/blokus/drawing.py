"""The board as an image."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from simcli.games.blokus import narration
from simcli.games.blokus.moves import LETTERS, cells_of
from simcli.inputs import names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simcli.games.blokus.state import BlokusState

# The colours that the first four seats have in every plot. Every square shows its colour's number too.
FILLS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7")
INKS = ("white", "#222222", "white", "#222222")
OUTLINE = "#222222"


def png(state: BlokusState) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    size, colours = int(state.board.size), range(state.board.colours)
    with matplotlib.style.context("default"):
        figure = Figure(figsize=(7.0, 7.8), layout="constrained")
        axes = figure.subplots()
        axes.set(xlim=(0, size), ylim=(0, size), aspect="equal", facecolor="#F7F7F7", axisbelow=True)
        middles = [line + 0.5 for line in range(size)]
        axes.set_xticks(middles, list(LETTERS[:size]))
        axes.set_yticks(middles, [str(row + 1) for row in range(size)])
        axes.set_xticks(range(size + 1), minor=True)
        axes.set_yticks(range(size + 1), minor=True)
        axes.tick_params(which="both", length=0)
        axes.grid(which="minor", color="#D5D5D5")
        for colour, action in state.history():
            _draw_piece(axes, colour, cells_of(action), 170 / size)
        labels = [narration.describe(state, each) for each in colours]
        key = [Patch(facecolor=FILLS[each], edgecolor=OUTLINE) for each in colours]
        figure.legend(key, labels, loc="outside lower center", ncols=2, frameon=False, fontsize=8.5)
        axes.set_title(_title(state), loc="left", fontweight="bold", fontsize=11, wrap=True)
        out = io.BytesIO()
        figure.savefig(out, format="png", dpi=130, metadata={"Software": None})
    return out.getvalue()


def _draw_piece(axes: Axes, colour: int, cells: list[tuple[int, int]], font_size: float) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Rectangle

    outline = []
    for y, x in cells:
        axes.add_patch(Rectangle((x, y), 1, 1, color=FILLS[colour], linewidth=0.3))
        axes.text(x + 0.5, y + 0.47, str(colour + 1), color=INKS[colour], ha="center", va="center", size=font_size)
        sides = {
            (y - 1, x): [(x, y), (x + 1, y)],
            (y + 1, x): [(x, y + 1), (x + 1, y + 1)],
            (y, x - 1): [(x, y), (x, y + 1)],
            (y, x + 1): [(x + 1, y), (x + 1, y + 1)],
        }
        outline += [side for neighbour, side in sides.items() if neighbour not in cells]
    axes.add_collection(LineCollection(outline, colors=OUTLINE, linewidths=1.3, capstyle="projecting"))


def _title(state: BlokusState) -> str:
    scores = ", ".join(f"{score:g}" for score in state.scores())
    if not state.is_over:
        return f"Round {state.round}: seat {state.seat + 1} to move. Scores: {scores}"
    winners = [str(seat + 1) for seat in state.winners()]
    result = f"Seat {winners[0]} wins" if len(winners) == 1 else f"Seats {names.listing(winners)} share the win"
    return f"{result}. Scores: {scores}"
