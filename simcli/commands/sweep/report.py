"""The document of `sweep`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from simcli.commands.sweep import sentences
from simcli.commands.sweep.plots import sweep_plots
from simcli.commands.sweep.result import Sweep, SweepRecord
from simcli.inputs import names
from simcli.plans import grid
from simcli.plans.metadata import RunMetadata
from simcli.report import headings, judging_text, measure_text, numbers
from simcli.report.document import SUMMARY_HEADING, CsvRows, Document, Table, csv_heading
from simcli.report.numbers import rule_value
from simcli.stats.estimate import UNKNOWN

MOST_MAIN = 12
MOST_DETAILS = 5
TERMINAL_ROWS = 60
WITH_INTERVALS = 4  # with more roles than this, the intervals do not fit across the terminal


def heading(metadata: RunMetadata, record: SweepRecord) -> Document:
    axes, cells = record.axes, len(record.cells)
    lines = headings.setup_lines(metadata, with_seats=grid.SEATS not in axes)
    lines.append(f"Varied, on the same deals: {'; '.join(f'{key} = {_values(axis)}' for key, axis in axes.items())}.")
    if cells < grid.size(axes):
        lines.append(f"This is a sample of {cells:,} of the {grid.size(axes):,} combinations; --cells sets its size.")
    games = f"{names.counted(metadata.games, 'game')} in each of {names.counted(cells, 'cell')}"
    return Document(headings.headline(metadata, games, with_seats=grid.SEATS not in axes), lines)


def document(sweep: Sweep, metadata: RunMetadata, record: SweepRecord) -> Document:
    result = heading(metadata, record)
    result.data = {**headings.identity(metadata), **sweep.as_json()}
    result.files = {"sweep.csv": _tidy(sweep), "effects.csv": _effects(sweep), "summary.csv": _summary(sweep)}
    result.assumed = {key: value for key, value in metadata.assumed.items() if key not in sweep.axes}
    if not sweep.cells:
        return result
    result.tables = [
        _cells_table(sweep),
        *_wins_tables(sweep, "role"),
        *_wins_tables(sweep, "team"),
        *_effects_table(sweep),
    ]
    result.findings = [line for key in sentences.ranked_keys(sweep) for line in sentences.about_key(sweep, key)]
    result.findings = result.findings or ["No two cells differ in just one key, so there is nothing to compare."]
    if sweep.obstacle:
        result.findings.append(sweep.obstacle.sentence("that a win rate is flat"))
        result.equal_player = sweep.obstacle.best
    result.notes = [f"A change matters from {numbers.RATE_GAP} in a rate, or a tenth of a mean."]
    result.notes += judging_text.disagreement(
        (f"the win rate of {each.label} at {', '.join(_keys(cell.rules))}", cell.estimates[each.name], "%")
        for each in sweep.measures
        for cell in sweep.cells
        if each.is_win_rate and each.name in cell.estimates and not each.redundant
    )
    if sweep.by_seats:
        scaled = "divided by their fair shares" if sweep.has_teams else "multiplied by the number of seats"
        result.notes.append(f"Win rates are {scaled}, so that 1 is fair at every table.")
    if exchanges := sentences.exchanges(sweep):
        keys = list(sweep.axes)
        rows = [
            [*_keys(cell.rules), str(offer), f"{offered:,}", f"{taken:,}"] for cell, offer, offered, taken in exchanges
        ]
        title = "Each cell's lots, and in how many decisions each was affordable and taken"
        result.tables.append(
            Table(title, [*keys, "lot", "affordable", "taken"], rows, len(keys) + 1, len(rows) <= TERMINAL_ROWS)
        )
        result.files["exchanges.csv"] = [
            csv_heading([], keys, ["exchange", "lot", "games", "affordable", "taken"]),
            *(
                [*_plain(cell.rules), offer.option, str(offer), cell.summary.games, offered, taken]
                for cell, offer, offered, taken in sentences.exchanges(sweep, changing_only=False)
            ),
        ]
        result.notes.append(
            "A rate also sets the size of the lots, so a curve mixes the price with whether anyone can afford the lot."
        )
    result.notes += [c.sentence for c in metadata.caveats if not any(key.startswith(c.prefix) for key in sweep.axes)]
    result.plots = sweep_plots(sweep)
    return result


def _values(axis: list[Any]) -> str:
    shown = [rule_value(value) for value in axis]
    return ", ".join(shown if len(shown) <= 12 else [*shown[:3], "...", shown[-1]])


def _keys(rules: Mapping[str, Any]) -> list[str]:
    return [rule_value(value) for value in rules.values()]


def _plain(rules: Mapping[str, Any]) -> list[object]:
    return [numbers.rule_cell(value) for value in rules.values()]


def _cells_table(sweep: Sweep) -> Table:
    rows = []
    for cell in sweep.cells:
        summary = cell.summary
        results = [numbers.with_interval(summary.table_result, measure_text.payoff_units(summary.metadata)[0])]
        first_seat = [] if sweep.one_side else [numbers.with_interval(summary.seats[0], "%")]
        rows.append([*_keys(cell.rules), *first_seat, *results, numbers.with_interval(summary.game_means["rounds"])])
    of_one_side = "mean score" if sweep.cells[0].summary.metadata.is_scored else "the table wins"
    columns = [*sweep.axes, *([of_one_side] if sweep.one_side else ["seat 1 wins", "games with a winner"]), "rounds"]
    return Table("Cells (sweep.csv has every measure)", columns, rows, len(sweep.axes), len(rows) <= TERMINAL_ROWS)


def _wins_tables(sweep: Sweep, kind: str) -> Iterator[Table]:
    """Each cell's win rates by role or by team, if the game has any."""
    measures = [each for each in sweep.measures if each.kind == kind]
    if not measures:
        return
    shown = numbers.with_interval if len(measures) <= WITH_INTERVALS else numbers.value
    rows = [
        [*_keys(cell.rules), *(shown(cell.estimates.get(each.name, UNKNOWN), "%") for each in measures)]
        for cell in sweep.cells
    ]
    columns = [*sweep.axes, *(each.subject for each in measures)]
    fits = len(rows) <= TERMINAL_ROWS and len(measures) <= 2 * WITH_INTERVALS
    yield Table(f"Each cell's win rates by {kind}", columns, rows, len(sweep.axes), fits)


def _effects_table(sweep: Sweep) -> Iterator[Table]:
    moving = [effect for effect in sweep.effects if effect.verdict == "moves"]
    shown = [e for e in moving if e.measure.is_main][:MOST_MAIN] + [e for e in moving if not e.measure.is_main][
        :MOST_DETAILS
    ]
    rows, several = [], len(sweep.axes) > 1
    for effect in shown:
        unit, change_unit = sentences.units(sweep, effect.measure)
        ends = [
            f"{numbers.value(e, unit)} at {rule_value(cell[effect.key])}"
            for e, cell in zip(effect.estimates, effect.cells, strict=True)
        ]
        change = numbers.with_interval(effect.estimate, change_unit, signed=True).replace(numbers.POINTS, "")
        where = [effect.key, sentences.cell_text(effect.cells[0], without=effect.key)] if several else []
        rows.append([sentences.name(sweep, effect.measure), *where, *ends, change])
    if rows:
        columns = ["measure", *(["key", "where"] if several else []), "from", "to", "change"]
        yield Table("What moves most (effects.csv has the rest)", columns, rows, len(columns) - 3)


def _tidy(sweep: Sweep) -> CsvRows:
    rows = [
        [number, *_plain(cell.rules), cell.summary.games, name, estimate.value, *estimate.bounds()]
        for number, cell in enumerate(sweep.cells, 1)
        for name, estimate in cell.estimates.items()
    ]
    return [csv_heading(["cell"], sweep.axes, ["games", "measure", "value", "low", "high"]), *rows]


def _effects(sweep: Sweep) -> CsvRows:
    rows = [
        [
            e.key,
            sentences.name(sweep, e.measure),
            e.verdict,
            *map(sentences.cell_text, e.cells),
            e.estimate.value,
            *e.estimate.bounds(),
        ]
        for e in sweep.effects
    ]
    return [["key", "measure", "verdict", "from", "to", "change", "low", "high"], *rows]


def _summary(sweep: Sweep) -> CsvRows:
    sides = [each.name for each in sweep.measures if each.kind in ("role", "team") or each == sweep.headline]
    cells = [
        ["cells", sentences.cell_text(cell.rules), name, cell.estimates[name].value, *cell.estimates[name].bounds()]
        for cell in sweep.cells
        for name in ("seat 1 win_rate", *sides, "decided_rate", "rounds")
        if name in cell.estimates
    ]
    moving = [e for e in sweep.effects if e.verdict == "moves"]
    changes = [
        ["effects", e.key, sentences.name(sweep, e.measure), e.estimate.value, *e.estimate.bounds()] for e in moving
    ]
    return [SUMMARY_HEADING, *cells, *changes]
