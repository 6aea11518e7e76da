"""The document of one run."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from simcli.commands.run import endings, fairness_text, one_side, places, sentences
from simcli.commands.run.plots import run_plots
from simcli.engine.about import BoardMap
from simcli.report import headings, matchup_text, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, CsvRows, Document, Table
from simcli.stats import matchups
from simcli.stats.estimate import Estimate
from simcli.stats.summary import Summary


def run_document(summary: Summary) -> Document:
    metadata = summary.metadata
    document = Document(
        headings.headline(metadata, summary.games), headings.setup_lines(metadata), notes=sentences.notes(summary)
    )
    document.assumed, document.data = metadata.assumed, summary.as_json()
    document.files = {
        "summary.csv": _summary_rows(summary),
        "actions.csv": _actions(summary),
        "rounds.csv": _rounds(summary),
    }
    if summary.games:
        document.tables = list(_tables(summary))
        document.findings = sentences.findings(summary)
        if (obstacle := summary.by_seat.obstacle) and not metadata.fixed_seats:
            document.equal_player = obstacle.best
        document.plots = run_plots(summary)
        if endings.are_worth_showing(summary):
            document.findings.append(f"{endings.finding(summary)}.")
            document.files["endings.csv"] = endings.csv_rows(summary)
            document.plots.insert(1, endings.plot(summary))
        if summary.by_pair:
            _add_matchups(document, summary)
        if metadata.place_map:
            places.add_to(document, summary)
        if metadata.board_map:
            document.files["board.csv"] = _board(summary, metadata.board_map)
    return document


def _add_matchups(document: Document, summary: Summary) -> None:
    table, seats = summary.by_pair, summary.metadata.seats
    document.files["matchups.csv"] = matchup_text.csv_rows(table)
    document.data["cycles"] = matchups.cycles_of(table)
    if summary.roles_vary:  # or else the roles' win rates say it all
        document.tables.insert(2, matchup_text.grid(table, seats))
        title = matchup_text.most_uneven(table)
        document.findings[2:2] = [f"{title}.", *matchup_text.cycle_sentences(table)]
        document.plots.insert(0, matchup_text.plot({"": table}, seats, title))


def _tables(summary: Summary) -> Iterator[Table]:
    yield from one_side.tables(summary) if summary.metadata.kind.one_side else _who_wins(summary)
    if endings.are_worth_showing(summary):
        yield endings.table(summary)
    else:
        counts = summary.outcome_counts
        shown = {name: rate for name, rate in summary.outcomes.items() if name != "loss" or counts[name]}
        outcomes = [[name, f"{counts[name]:,}", *numbers.parts(rate, "%")] for name, rate in shown.items()]
        yield Table("Outcomes", ["outcome", "games", "share", INTERVAL], outcomes)

    lengths = [["median rounds", *sentences.median_parts(summary)]]
    for name in ("rounds", "decisions"):
        mean = summary.game_means[name]
        is_fixed = summary.games > 1 and len(summary.lengths) == 1 and not mean.variance and mean.value.is_integer()
        lengths.append(
            [name, f"{mean.value:,.0f}", "every game"] if is_fixed else [f"mean {name}", *numbers.parts(mean)]
        )
    lengths = lengths[lengths[1][0] == "rounds" :]
    yield Table("Length", ["per game", "value", INTERVAL], lengths)

    if summary.groups:
        groups = [[name, *numbers.parts(rate, "%")] for name, rate in summary.groups.items()]
        yield Table("Wins by starting hand", ["hands", "win rate", INTERVAL], groups, in_terminal=False)


def _who_wins(summary: Summary) -> Iterator[Table]:
    if fairness_text.alike(each.null for each in summary.by_seat.all):
        seats = [[str(seat), *numbers.parts(rate, "%")] for seat, rate in enumerate(summary.seats, 1)]
        title = f"Wins by seat (a fair share is {numbers.share(summary.fair_share)})"
        yield Table(title, ["seat", "win rate", INTERVAL], seats)
    else:
        yield fairness_text.table(summary.by_seat)
    yield from map(fairness_text.table, summary.roles_and_teams)

    by_seat = [f"seat {seat + 1}" for seat in range(summary.metadata.seats)]
    strategies = [
        [name, *numbers.parts(rate, "%"), *(numbers.value(each, "%") for each in summary.in_seat[name])]
        for name, rate in summary.strategies.items()
    ]
    if len(strategies) > 1:
        yield Table(
            "Wins by strategy (per seat that it held)", ["strategy", "win rate", INTERVAL, *by_seat], strategies
        )

    if summary.metadata.plays_for_score:
        scores = summary.seat_scores | {name: means["score"] for name, means in summary.strategy_means.items()}
        rows = [[name, *numbers.parts(mean, signed=True)] for name, mean in scores.items()]
        yield Table("Mean return, which is what the players play for", ["of", "return", INTERVAL], rows)


def _summary_rows(summary: Summary) -> CsvRows:
    rows: list[list[object]] = [list(SUMMARY_HEADING)]

    def add(table: str, subject: object, measure: str, estimate: Estimate) -> None:
        rows.append([table, subject, measure, estimate.value, estimate.low, estimate.high])

    metadata = summary.metadata
    if metadata.kind.one_side:
        add("table", "all games", "score" if metadata.is_scored else "win_rate", summary.table_result)
    for subject, mean in summary.seat_scores.items():
        add("seats", subject, "score", mean)
    for fairness in () if metadata.is_scored else (summary.by_seat, *summary.roles_and_teams):
        for each in fairness.all:
            add(f"{fairness.kind}s", each.subject, "win_rate", each.estimate)
            if metadata.kind.one_side:
                continue
            add(f"{fairness.kind}s", each.subject, "times_fair_share", each.multiple)
            if summary.roles_and_teams:
                rows.append([f"{fairness.kind}s", each.subject, "fair_share", each.null, None, None])
    for name, rate in summary.strategies.items():
        if not metadata.is_scored:
            add("strategies", name, "win_rate", rate)
        for seat, in_seat in enumerate(() if metadata.kind.one_side else summary.in_seat[name], 1):
            add("strategies", name, f"win_rate_in_seat_{seat}", in_seat)
        for measure, mean in summary.strategy_means[name].items():
            add("strategies", name, measure, mean)
    for name, rate in summary.groups.items():
        add("groups", name, "win_rate", rate)
    for outcome, rate in summary.outcomes.items():
        add("outcomes", outcome, "share", rate)
    for measure, rate in summary.facts.items():
        add("games", measure, "share", rate)
    for measure, mean in summary.game_means.items():
        add("games", measure, "mean", mean)
    if summary.games:
        median = summary.median_rounds
        rows.append(["games", "rounds", "median", median.value, median.low, median.high])
    return rows


def _actions(summary: Summary) -> CsvRows:
    rows = [[*row, row[3] / row[2] if row[2] else None] for row in summary.options()]
    return [["strategy", "option", "offered", "taken", "taken_when_offered"], *rows]


def _rounds(summary: Summary) -> CsvRows:
    measures = summary.metadata.round_measures
    heading = ["strategy", "round", "players", *(name + end for name in measures for end in ("", "_low", "_high"))]
    rows = [
        [strategy, number, players, *(part for mean in means.values() for part in (mean.value, *mean.bounds()))]
        for strategy, number, players, means in summary.by_round()
    ]
    return [heading, *rows]


def _board(summary: Summary, board: BoardMap) -> CsvRows:
    rows = [
        [seat + 1, board.columns[column], board.rows[row], float(share), *rate.bounds()]
        for ((seat, row, column), share), rate in zip(
            np.ndenumerate(summary.board()), summary.board_rates(), strict=True
        )
    ]
    return [["seat", "column", "row", "share", "low", "high"], *rows]
