"""Plots stay legible, and names stay text."""

import itertools
from pathlib import Path

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import simcli
from simcli import Strategy
from simcli.commands import driver
from simcli.report import figures


def named(name):
    return type(name, (Strategy,), {"choose": lambda self, view, legal: self.rng.choice(legal)})


def drawn_texts(plot, monkeypatch):
    """Each visible text of a plot with its box, and the box of the whole picture."""
    found = []

    def record(figure, *args, **keywords):
        renderer, draw = FigureCanvasAgg(figure).get_renderer(), Text.draw
        figure.draw(renderer)  # settles the layout
        with monkeypatch.context() as patch:
            patch.setattr(Text, "draw", lambda text, renderer: (found.append(text), draw(text, renderer)))
            figure.draw(renderer)
        shown = [text for text in dict.fromkeys(found) if text.get_visible() and text.get_text()]
        found[:] = [[(text.get_text(), text.get_window_extent(renderer)) for text in shown], figure.bbox]

    monkeypatch.setattr(Figure, "savefig", record)
    figures.picture(plot, "A footnote. " * 20)
    return found


LONG = [named(f"A_strategy_with_a_very_long_name_indeed(patience={n}, greed=0.25, style='bold')") for n in range(6)]
KEYS = ["deck.gold=0,9", "battle.first_round=1,2,3", "battle.timing=after_trade,instead_of_trade,end_of_round"]


@pytest.mark.compiled  # nothing here depends on the engine, so one pass is enough
@pytest.mark.parametrize(
    ("command", "players", "own"),
    [
        ("run", None, {}),
        ("run", LONG, {}),
        ("value", None, {}),
        ("compare", [*LONG[:2], "rush"], {"to": "balanced"}),
        ("sweep", [*LONG[:2], "rush"], {"vary": "trade.food_per_gold=1:8"}),
        ("sweep", None, {"vary": "seats=2:6"}),
        ("sweep", None, {"vary": KEYS[1:]}),
        ("sweep", None, {"vary": KEYS}),
    ],
)
def test_no_text_overlaps_another_or_leaves_the_picture(command, players, own, monkeypatch):
    plots = driver.execute(command, games=600, players=players, jobs=1, **own).document.plots
    assert plots
    for plot in plots:
        texts, picture = drawn_texts(plot, monkeypatch)
        for text, box in texts:
            assert picture.padded(1).contains(*box.min) and picture.padded(1).contains(*box.max), (plot.name, text)
        for (one, box), (other, other_box) in itertools.combinations(texts, 2):
            assert not box.padded(-1).overlaps(other_box.padded(-1)), (plot.name, one, other)


def test_a_long_name_breaks_between_its_parts():
    assert figures.label("forgetful(capacity=7)", 20) == "forgetful\n(capacity=7)"
    assert figures.label("hands without a farm", 14) == "hands without\na farm"


def test_names_stay_text_in_plots_and_spreadsheets():
    names = ["=1+1", r"$\nonsense{$", "'quoted", "NA"]
    results = simcli.run(games=8, players=[named(name) for name in names], out="run", jobs=1)
    assert results.seats["strategy"][:4].tolist() == names
    assert simcli.load_results("run").actions["strategy"].unique().tolist() == names
    for path in Path("run").glob("*.csv"):
        assert not any(
            cell.startswith("=") for line in path.read_text(encoding="utf-8").splitlines() for cell in line.split(",")
        )


def test_the_plot_of_lengths_has_no_round_before_the_first(monkeypatch):
    document = driver.execute("run", games=200, set={"game.max_rounds": 2}, seats=2, jobs=1).document
    texts, _ = drawn_texts(next(plot for plot in document.plots if plot.name == "length"), monkeypatch)
    lowest = min(box.y0 for text, box in texts if text == "1")
    assert next(text for text, box in texts if box.y0 == lowest) == "1"
