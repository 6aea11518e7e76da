"""The plots of a sweep: curves for one key, heat maps for two, and each cell as a point for more."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simcli.commands.sweep import sentences
from simcli.commands.sweep.effects import Effect
from simcli.commands.sweep.result import Sweep
from simcli.plans import grid
from simcli.report import figures, measure_text, numbers
from simcli.report.document import Plot
from simcli.report.numbers import rule_value
from simcli.stats.measures import Measure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_MAIN = 6  # besides roles and teams
MOST_DETAILS = 2
MOST_TICKS = 12
MOST_CURVES = 8
ALWAYS = ("role", "team")
FILES = {
    "table": "win_rate",
    "seat": "seats",
    "role": "roles",
    "team": "teams",
    "strategy": "strategies",
    "group": "hands",
    "outcome": "outcomes",
}


def sweep_plots(sweep: Sweep) -> list[Plot]:
    """What moves; or, if nothing does, the seats, to show that. Roles and teams are always shown."""
    keys = [key for key, axis in sweep.axes.items() if len(axis) > 1]
    moving = [effect for effect in sweep.effects if effect.verdict == "moves"]
    by_file: dict[str, Effect] = {}
    for effect in [each for each in sweep.effects if each.measure == sweep.headline] + moving or [
        effect for effect in sweep.effects if effect.measure.kind == "seat"
    ][:1]:
        by_file.setdefault(FILES.get(effect.measure.kind, effect.measure.subject), effect)
    for effect in sweep.effects:
        if effect.measure.kind in ALWAYS:
            by_file.setdefault(FILES[effect.measure.kind], effect)
    main = [item for item in by_file.items() if item[1].measure.is_main]
    main = main[:MOST_MAIN] + [item for item in main[MOST_MAIN:] if item[1].measure.kind in ALWAYS]
    details = [item for item in by_file.items() if not item[1].measure.is_main][:MOST_DETAILS]
    draw = _curves if len(keys) == 1 else _heat_map if len(keys) == 2 else _points
    plots = [draw(sweep, keys, f"sweep_{file}", effect) for file, effect in main + details]
    if sweep.headline and main and len(keys) == 2 and min(len(sweep.axes[key]) for key in keys) <= MOST_CURVES:
        plots[0] = _curves_by_key(sweep, keys, plots[0].name, main[0][1])
    if len(keys) > 1 and moving:
        plots.insert(1 if sweep.headline else 0, _ranking(sweep))
    return [*plots, _exchanges(sweep, keys[0])] if len(keys) == 1 and sentences.exchanges(sweep) else plots


def _title(sweep: Sweep, effect: Effect) -> str:
    if effect.verdict == "moves":
        return sentences.sentence(sweep, effect)
    flat = all(each.verdict == "flat" for each in sweep.effects if each.measure.kind == effect.measure.kind)
    family = measure_text.capitalised(measure_text.FAMILIES.get(effect.measure.kind, "the scores"))
    return f"{family} {'stay flat' if flat else 'do not clearly move'}"


def _axis_label(sweep: Sweep, measure: Measure, alone: bool = True) -> str:
    if measure.kind == "table":
        return "the table's win rate (%)"
    if measure.is_win_rate:
        rate = f"win rate {sentences.scaling(sweep)} (1 is fair)" if sweep.by_seats else "win rate (%)"
        return f"{measure.label}: {rate}" if alone else rate
    return f"{measure.name if alone else 'share'} (% of games)" if measure.is_rate else f"{measure.name} (mean)"


def _scale(sweep: Sweep, measure: Measure) -> int:
    return 100 if sentences.units(sweep, measure)[0] else 1


def _positions(axes: Axes, key: str, axis: Sequence[Any]) -> list[float]:
    """Where each value of a key stands along the x axis: numbers to scale, and words evenly."""
    numeric = all(isinstance(value, int | float) and not isinstance(value, bool) for value in axis)
    positions = [float(value) for value in axis] if numeric else [float(at) for at in range(len(axis))]
    closest = min(b - a for a, b in itertools.pairwise(positions)) / (positions[-1] - positions[0])
    if not numeric or closest > 1 / MOST_TICKS:
        axes.set_xticks(positions, [figures.label(rule_value(value), 14) for value in axis])
    axes.set_xlabel(key)
    axes.grid()
    return positions


def _curves(sweep: Sweep, keys: list[str], file: str, effect: Effect) -> Plot:
    key, kind = keys[0], effect.measure.kind
    moving = {each.measure for each in sweep.effects if each.verdict == "moves"}
    family = (
        [m for m in sweep.measures if m.kind == kind and (kind != "group" or m in moving)]
        if kind in FILES
        else [effect.measure]
    )

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        positions, lines = _positions(axes, key, sweep.axes[key]), []
        for index, measure in enumerate(family):
            points = [(cell, sweep.comparable(cell, measure)) for cell in sweep.cells]
            xs = [positions[sweep.axes[key].index(cell.rules[key])] for cell, point in points if point]
            estimates = [point.scaled(_scale(sweep, measure)) for _, point in points if point]
            lines.append(figures.band(axes, xs, estimates, index, marker="o", markersize=3.5))
        axes.set_ylabel(figures.label(_axis_label(sweep, effect.measure, len(family) == 1), 40))
        if effect.measure.is_rate:
            axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
        _shade_target(axes, sweep, effect.measure)
        if len(family) > 1:
            labels = [figures.label(measure.subject) for measure in family]
            figures.legend(axes, lines, labels, loc="center left", bbox_to_anchor=(1, 0.5))

    height = max(4.2, 1.6 + len(family) * figures.row_height([measure.subject for measure in family], 0.25))
    return Plot(file, _title(sweep, effect), draw, (7.8, height))


def _shade_target(axes: Axes, sweep: Sweep, measure: Measure) -> None:
    if measure.kind == "table" and (target := sweep.cells[0].summary.metadata.target_win_rate):
        figures.target_band(axes, target, 100)
        axes.set_title("the target is shaded", loc="right", fontsize=9)


def _curves_by_key(sweep: Sweep, keys: list[str], file: str, effect: Effect) -> Plot:
    """A curve for each value of one key: the number of seats if that varies, or else the key with fewer values."""
    few = [key for key in keys if len(sweep.axes[key]) <= MOST_CURVES]
    curved = min(few, key=lambda key: (key != grid.SEATS, len(sweep.axes[key])))
    across, measure = next(key for key in keys if key != curved), effect.measure

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        positions, lines = _positions(axes, across, sweep.axes[across]), []
        for index, value in enumerate(sweep.axes[curved]):
            cells = [cell for cell in sweep.cells if cell.rules[curved] == value]
            points = [(cell, point) for cell in cells if (point := sweep.comparable(cell, measure))]
            xs = [positions[sweep.axes[across].index(cell.rules[across])] for cell, _ in points]
            estimates = [point.scaled(_scale(sweep, measure)) for _, point in points]
            lines.append(figures.band(axes, xs, estimates, index, marker="o", markersize=3.5))
        axes.set_ylabel(_axis_label(sweep, measure))
        _shade_target(axes, sweep, measure)
        labels = [figures.label(rule_value(value)) for value in sweep.axes[curved]]
        figures.legend(axes, lines, labels, loc="center left", bbox_to_anchor=(1, 0.5), title=figures.label(curved, 16))

    return Plot(file, _title(sweep, effect), draw, (7.8, 4.4))


def _heat_map(sweep: Sweep, keys: list[str], file: str, effect: Effect) -> Plot:
    across, down = (sweep.axes[key] for key in keys)
    measure, small = effect.measure, len(across) <= MOST_TICKS and len(down) <= 2 * MOST_TICKS

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        values, texts = [[math.nan] * len(across) for _ in down], [[""] * len(across) for _ in down]
        for cell in sweep.cells:
            if point := sweep.comparable(cell, measure):
                row, column = down.index(cell.rules[keys[1]]), across.index(cell.rules[keys[0]])
                values[row][column] = point.value * _scale(sweep, measure)
                texts[row][column] = numbers.value(point, sentences.units(sweep, measure)[0]) if small else ""
        figures.heat_map(axes, values, texts, None, figures.label(_axis_label(sweep, measure), 40))
        for set_ticks, axis in ((axes.set_xticks, across), (axes.set_yticks, down)):
            shown = range(0, len(axis), math.ceil(len(axis) / MOST_TICKS))
            set_ticks(shown, [figures.label(rule_value(axis[at]), 16) for at in shown])
        axes.invert_yaxis()
        axes.set(xlabel=keys[0], ylabel=keys[1])

    size = (max(7.0, 2.5 + 0.6 * min(len(across), MOST_TICKS)), max(4.4, 1.8 + 0.25 * min(len(down), 2 * MOST_TICKS)))
    return Plot(file, _title(sweep, effect), draw, size)


def _points(sweep: Sweep, keys: list[str], file: str, effect: Effect) -> Plot:
    def draw(figure: Figure) -> None:
        axes, key = figure.subplots(), effect.key
        positions = _positions(axes, key, sweep.axes[key])
        points = [(cell, point) for cell in sweep.cells if (point := sweep.comparable(cell, effect.measure))]
        xs = [positions[sweep.axes[key].index(cell.rules[key])] for cell, _ in points]
        estimates = [point.scaled(_scale(sweep, effect.measure)) for _, point in points]
        axes.errorbar(
            xs, [e.value for e in estimates], figures.error_bars(estimates), fmt="o", color=figures.colour(0), alpha=0.5
        )
        axes.set_xlabel(f"{key} (a point for each cell, whatever its other keys)")
        axes.set_ylabel(figures.label(_axis_label(sweep, effect.measure), 40))

    return Plot(file, _title(sweep, effect), draw, (7.0, 4.4))


def _ranking(sweep: Sweep) -> Plot:
    """For each key and family of measures, the size of the largest clear change."""
    keys, moving = sentences.ranked_keys(sweep), [effect for effect in sweep.effects if effect.verdict == "moves"]
    families: dict[str, list[Effect]] = {}
    for effect in sorted(
        (e for e in sweep.effects if e.measure.is_main), key=lambda e: sweep.measures.index(e.measure)
    ):
        families.setdefault(measure_text.FAMILIES.get(effect.measure.kind, effect.measure.name), []).append(effect)

    def entry(key: str, effects: list[Effect]) -> tuple[float, str]:
        own = [effect for effect in effects if effect.key == key]
        largest = max((e for e in own if e.verdict == "moves"), key=lambda e: e.size, default=None)
        if largest is None:
            return math.nan, "flat" if own and all(effect.verdict == "flat" for effect in own) else "unclear"
        return largest.size, numbers.change_parts(largest.estimate, sentences.units(sweep, largest.measure)[1])[
            0
        ].lstrip("+-")

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        entries = [[entry(key, effects) for effects in families.values()] for key in keys]
        sizes, texts = [[size for size, _ in row] for row in entries], [[text for _, text in row] for row in entries]
        figures.heat_map(axes, sizes, texts, None, "times what matters")
        axes.set_xticks(
            range(len(families)), [figures.label(name.replace("_", " "), 13) for name in families], fontsize=9
        )
        axes.set_yticks(range(len(keys)), [figures.label(key, 32) for key in keys])
        axes.set_xlabel("the largest change that each key makes on its own; rates in percentage points")

    title = f"{moving[0].key} has the largest effect, on {measure_text.in_words(moving[0].measure)}"
    return Plot("sweep_ranking", title, draw, (3.2 + 1.05 * max(4, len(families)), 2.6 + 0.5 * len(keys)))


def _exchanges(sweep: Sweep, key: str) -> Plot:
    by_option: dict[str, list[Any]] = {}
    for entry in sentences.exchanges(sweep):
        by_option.setdefault(entry[1].option, []).append(entry)
    columns = min(3, len(by_option))
    rows = math.ceil(len(by_option) / columns)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, (option, entries) in zip(panels.ravel(), by_option.items(), strict=False):
            for index, name in enumerate(("affordable", "taken")):
                per_game = [entry[2 + index] / entry[0].summary.games for entry in entries]
                axes.bar(
                    range(len(entries)), per_game, 0.8 - 0.3 * index, color=figures.colour((4, 5)[index]), label=name
                )
            shown = range(0, len(entries), math.ceil(len(entries) / 8))
            labels = [
                f"{figures.label(rule_value(cell.rules[key]), 6)}\n{lot.give_count}:{lot.get_count}"
                for cell, lot, *_ in entries
            ]
            axes.set_xticks(shown, [labels[at] for at in shown], fontsize=8)
            axes.set_title(option.removeprefix("exchange "))
            axes.grid(axis="y")
        for axes in panels[:, 0]:
            axes.set_ylabel("decisions per game")
        for axes in panels[-1]:
            axes.set_xlabel(f"{key}, and the lot", fontsize=8.5)
        for unused in panels.ravel()[len(by_option) :]:
            unused.set_visible(False)
        panels[0, -1].legend(loc="upper left", bbox_to_anchor=(1, 1))

    cell, offer, _, taken = max(sentences.exchanges(sweep), key=lambda entry: entry[3])
    often = f"{taken / cell.summary.games:.2g} times a game at {sentences.cell_text(cell.rules)}"
    title = f"Of the lots that change, '{offer}' is taken most: {often}"
    return Plot(
        "exchanges",
        title if taken else "No lot that changes is ever taken",
        draw,
        (max(7.0, 1.6 + 2.9 * columns), 1.4 + 2.2 * rows),
    )
