"""The document of `evolve`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from simcli.commands.evolve import plots
from simcli.experiments.evolving.result import EvolveRecord, Trial, WinnerResult
from simcli.experiments.evolving.search_space import TunableParameter
from simcli.inputs import names
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.report import headings, measure_text, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, CsvRows, Document, Table, csv_heading
from simcli.stats.paired import Lead

MOST_NAMED = 4


def heading(metadata: RunMetadata, record: EvolveRecord) -> Document:
    tunable = record.tunable
    against = ["its own earlier versions"] if record.versions else metadata.against
    lines = headings.setup_lines(
        msgspec.structs.replace(metadata, against=against, strategies=[metadata.players[0], *against])
    )
    lines.append(f"Tuned: {names.listing(each.name for each in tunable)}.")
    if guessed := [f'"{each.name}": ({each.low:g}, {each.high:g})' for each in tunable if each.guessed]:
        lines.append(
            "These ranges are guessed from the defaults. To choose them, give the class a line such as: "
            f"ranges = {{{', '.join(guessed)}}}"
        )
    played = f"{names.counted(record.trial_count, 'trial')} of {names.counted(metadata.games, 'game')}"
    return Document(headings.headline(metadata, played), lines)


def document(measured: WinnerResult | None, metadata: RunMetadata, record: EvolveRecord) -> Document:
    result, tunable, trials = heading(metadata, record), record.tunable, record.trials
    columns = ["trial", "stage", "folder", "win_rate", "low", "high"]
    payoff, (unit, change_unit) = "score" if metadata.is_scored else "win_rate", measure_text.payoff_units(metadata)
    tuned = csv_heading([payoff if key == "win_rate" else key for key in columns], (each.name for each in tunable))
    rows = [[*(getattr(trial, key) for key in columns), *trial.parameters.values()] for trial in trials]
    result.files = {"trials.csv": [tuned, *rows], "summary.csv": _summary(measured)}
    result.assumed = metadata.assumed
    result.data = {
        **headings.identity(metadata),
        "games": metadata.games,
        "spec": record.spec,
        "winner": record.winner,
        "fixed": record.fixed,
        "ranges": records.dump(tunable),
        **(measured.as_json(payoff) if measured else {}),
        "play_offs": _trials_json(record.play_offs, payoff),
        "trials": _trials_json(trials, payoff),
    }
    if measured is None or record.winner is None:
        result.findings = [f"The search stopped after {names.counted(len(trials), 'trial')}, and measured no winner."]
        result.plots = (
            [plots.progress(trials, None, result.findings[0][:-1], unit, metadata.payoff_sign)] if trials else []
        )
        return result
    winner, label = record.winner, record.label
    result.files["parameters.csv"] = [
        ["parameter", "start", "winner", "lowest", "highest", "meaning"],
        *([k.name, _cell(k.start), _cell(winner[k.name]), k.low, k.high, k.meaning] for k in tunable),
    ]
    option_rates = sorted(
        (h for h in measured.option_rates if h.verdict in ("ahead", "behind")), key=lambda h: -abs(h.estimate.value)
    )
    tables = [
        _parameters(tunable, winner),
        _leads(measured, metadata),
        _duels(measured.duels, metadata.seats),
        _options_table(option_rates),
    ]
    result.tables = [table for table in tables if table.rows]
    moved = [each for each in tunable if winner[each.name] != each.start]
    headline = _headline(measured.gain, label, bool(moved))
    result.findings = [
        f"{headline}. On fresh deals it {'wins' if unit else 'scores'} "
        f"{numbers.with_interval(measured.gain.own, unit)}, and the start "
        f"{numbers.with_interval(measured.gain.other, unit)}: "
        f"{numbers.with_interval(measured.gain.estimate, change_unit, signed=True)}.",
        *_standing("At the same tables", measured.field),
        *_standing("Alone against a table of one strategy", measured.duels),
        *_changes(moved, winner),
        *(_option_sentences(option_rates) if moved and measured.option_rates else []),
    ]
    result.notes = _notes(measured, metadata, record, len(moved))
    if record.play:
        result.suggestions = [("Play the winner", record.play)]
    result.plots = [plots.progress(trials, measured.gain, headline, unit, metadata.payoff_sign)]
    if measured.duels:
        result.plots.append(plots.duels(measured.duels, label, metadata.seats))
    return result


def _trials_json(trials: Sequence[Trial], payoff: str) -> list[dict[str, Any]]:
    return [
        {payoff if key == "win_rate" else key: value for key, value in each.items()} for each in records.dump(trials)
    ]


def _cell(value: object) -> object:
    return "" if value is None else value


def _shown(value: object) -> str:
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else numbers.rule_value(value)


def _summary(measured: WinnerResult | None) -> CsvRows:
    rows: list[Sequence[object]] = [SUMMARY_HEADING]
    if measured is not None:
        groups = {
            "gain": [measured.gain],
            "field": measured.field,
            "duels": measured.duels,
            "options": measured.option_rates,
        }
        for table, leads in groups.items():
            for each in leads:
                parts = {"winner": each.own, "other": each.other, "lead": each.estimate}
                rows += [[table, each.subject, key, part.value, *part.bounds()] for key, part in parts.items()]
    return rows


def _parameters(tunable: Sequence[TunableParameter], winner: Mapping[str, Any]) -> Table:
    rows = [
        [k.name, _shown(k.start), _shown(winner[k.name]), "" if k.kind == "flag" else f"{k.low:g} to {k.high:g}"]
        for k in tunable
    ]
    return Table("Parameters", ["parameter", "start", "winner", "range"], rows)


def _leads(measured: WinnerResult, metadata: RunMetadata) -> Table:
    title = (
        f"On {measured.games:,} fresh deals, beside its start{' and the others at its tables' * bool(measured.field)}"
    )
    unit, change_unit = measure_text.payoff_units(metadata)
    rows = [["the winner", *numbers.parts(measured.gain.own, unit), "", "", ""]]
    rows += [
        [
            each.subject,
            *numbers.parts(each.other, unit),
            *numbers.change_parts(each.estimate, change_unit),
            each.verdict,
        ]
        for each in [measured.gain, *measured.field]
    ]
    return Table(
        title,
        ["strategy", "win rate" if unit else "score", INTERVAL, "winner's lead", "interval", "the winner is"],
        rows,
    )


def _duels(duels: Sequence[Lead], seats: int) -> Table:
    rows = [[d.subject, *numbers.parts(d.own, "%"), numbers.value(d.other, "%"), d.verdict] for d in duels]
    title = f"The winner in one seat, against {seats - 1} of one strategy"
    return Table(title, ["against", "it wins", INTERVAL, "each of them wins", "the winner is"], rows)


def _options_table(option_rates: Sequence[Lead]) -> Table:
    rows = [
        [h.subject, numbers.value(h.other, "%"), numbers.value(h.own, "%"), *numbers.change_parts(h.estimate)]
        for h in option_rates
    ]
    title = "Options that it takes more or less often, as a share of the decisions that offer them"
    return Table(title, ["option", "start", "winner", "change", "interval"], rows, in_terminal=False)


def _headline(gain: Lead, label: str, moved: bool) -> str:
    if not moved:
        return "The search found nothing better than the starting parameters, and keeps them"
    return {
        "ahead": f"{label} is better than its starting parameters",
        "slightly ahead": f"{label} is better than its starting parameters, but by little",
        "level": f"{label} is no better than its starting parameters",
        "inconclusive": f"{label} is no better than its starting parameters, as far as these games show",
    }.get(gain.verdict, f"{label} is worse than its starting parameters")


def _standing(where: str, leads: Sequence[Lead]) -> list[str]:
    clauses = []
    for verdict, words in (
        ("ahead", "beats"),
        ("slightly ahead", "narrowly beats"),
        ("level", "is level with"),
        ("inconclusive", "is too close to call against"),
        ("slightly behind", "narrowly loses to"),
        ("behind", "loses to"),
    ):
        if some := [each.subject for each in leads if each.verdict == verdict]:
            clauses.append(f"{words} {names.listing(some)}")
    return [f"{where}, it {'; it '.join(clauses)}."] if clauses else []


def _changes(moved: Sequence[TunableParameter], winner: Mapping[str, Any]) -> list[str]:
    def distance(each: TunableParameter) -> float:
        return 1.0 if each.start is None else float(abs(winner[each.name] - each.start) / (each.high - each.low))

    lines = []
    for each in sorted(moved, key=distance, reverse=True)[:MOST_NAMED]:
        value = winner[each.name]
        if each.kind == "flag":
            change = f"turns {each.name} {'on' if value else 'off'}"
        elif each.start is None:
            change = f"sets {each.name} to {_shown(value)}"
        else:
            way = "raises" if value > each.start else "lowers"
            change = f"{way} {each.name} from {_shown(each.start)} to {_shown(value)}"
        lines.append(f"It {change}{': ' + each.meaning if each.meaning else ''}.")
    return lines


def _option_sentences(option_rates: Sequence[Lead]) -> list[str]:
    lines = []
    for verdict, way in (("ahead", "more"), ("behind", "less")):
        some = [
            f"{each.subject} ({numbers.value(each.own, '%')}, from {numbers.value(each.other, '%')})"
            for each in option_rates
            if each.verdict == verdict
        ]
        if some:
            lines.append(f"When it can, it chooses these {way} often: {names.listing(some[:MOST_NAMED])}.")
    return lines or ["These games show no option that it takes much more or less often."]


def _notes(measured: WinnerResult, metadata: RunMetadata, record: EvolveRecord, moved: int) -> list[str]:
    matters = f"{measured.gain.threshold:.2g}" if metadata.is_scored else numbers.RATE_GAP
    notes = [
        "The trials' own results flatter the best of them, so the figures here come from other deals. A lead matters "
        f"from {matters}, and its interval is widened for making several comparisons."
    ]
    if moved > 1:
        notes.append("A parameter that makes no difference drifts too: a change does not show that it helps.")
    if measured.repetitive:
        notes.append("Most of these games repeat each other, so fresh deals are no new test: trust the figures less.")
    if (metadata.fixed_seats or metadata.handicap) and measured.field:
        notes.append("Its lead over other strategies includes the effect of its fixed seat, bans or gifts.")
    if metadata.teams and not metadata.kind.one_side:
        notes.append("A strategy's win rate is that of its side.")
    if record.in_session:
        notes.append('To use strategy.toml, put the class in a file, and add a first line such as: file = "bots.py"')
    return notes + [caveat.sentence for caveat in metadata.caveats]
