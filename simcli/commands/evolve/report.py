"""The document of `evolve`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from simcli.commands.evolve import plots
from simcli.commands.evolve.result import WinnerResult
from simcli.commands.evolve.search_space import TunableParameter
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import headings, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, CsvRows, Document, Table, csv_heading
from simcli.stats.measures import MIN_RATE_GAP
from simcli.stats.paired import Lead

MOST_NAMED = 4


def heading(metadata: RunMetadata, setting: Mapping[str, Any]) -> Document:
    knobs = _knobs(setting)
    against = ["its own earlier versions"] if setting["versions"] else metadata.against
    lines = headings.setup_lines(replace(metadata, against=against, strategies=[metadata.players[0], *against]))
    lines.append(f"Tuned: {names.listing(knob.name for knob in knobs)}.")
    if guessed := [f'"{knob.name}": ({knob.low:g}, {knob.high:g})' for knob in knobs if knob.guessed]:
        lines.append(
            "These ranges are guessed from the defaults. To choose them, give the class a line such as: "
            f"ranges = {{{', '.join(guessed)}}}"
        )
    played = f"{names.counted(setting['trial_count'], 'trial')} of {names.counted(metadata.games, 'game')}"
    return Document(headings.headline(metadata, played), lines)


def document(verdict: WinnerResult | None, metadata: RunMetadata, setting: Mapping[str, Any]) -> Document:
    result, knobs, trials = heading(metadata, setting), _knobs(setting), setting["trials"]
    columns = ["trial", "stage", "folder", "win_rate", "low", "high"]
    tuned = csv_heading(columns, (knob.name for knob in knobs))
    rows = [[*(trial[key] for key in columns), *trial["parameters"].values()] for trial in trials]
    result.files = {"trials.csv": [tuned, *rows], "summary.csv": _summary(verdict)}
    result.assumed = metadata.assumed
    if verdict is None:
        result.findings = [f"The search stopped after {names.counted(len(trials), 'trial')}, and measured no winner."]
        result.plots = [plots.progress(trials, None, result.findings[0][:-1])] if trials else []
        return result
    winner, label = setting["winner"], setting["label"]
    result.files["parameters.csv"] = [
        ["parameter", "start", "winner", "lowest", "highest", "meaning"],
        *([k.name, _cell(k.start), _cell(winner[k.name]), k.low, k.high, k.meaning] for k in knobs),
    ]
    habits = sorted((h for h in verdict.habits if h.verdict in ("ahead", "behind")), key=lambda h: -abs(h.lead.value))
    tables = [
        _parameters(knobs, winner),
        _leads(f"On {verdict.games:,} fresh deals, beside its start and the others at its tables", verdict),
        _duels(verdict.duels, metadata.seats),
        _habits(habits),
    ]
    result.tables = [table for table in tables if table.rows]
    moved = [knob for knob in knobs if winner[knob.name] != knob.start]
    headline = _headline(verdict.gain, label, bool(moved))
    result.findings = [
        f"{headline}. On fresh deals it wins {numbers.with_interval(verdict.gain.own, '%')}, and the start "
        f"{numbers.with_interval(verdict.gain.other, '%')}: "
        f"{numbers.with_interval(verdict.gain.lead, numbers.POINTS, signed=True)}.",
        *_standing("At the same tables", verdict.field),
        *_standing("Alone against a table of one strategy", verdict.duels),
        *_changes(moved, winner),
        *(_habit_words(habits) if moved and verdict.habits else []),
    ]
    result.notes = _notes(verdict, metadata, setting, len(moved))
    if setting.get("play"):
        result.suggestions = [("Play the winner", setting["play"])]
    result.plots = [plots.progress(trials, verdict.gain, headline)]
    if verdict.duels:
        result.plots.append(plots.duels(verdict.duels, label, metadata.seats))
    return result


def _knobs(setting: Mapping[str, Any]) -> list[TunableParameter]:
    return [TunableParameter(**knob) for knob in setting["knobs"]]


def _cell(value: object) -> object:
    return "" if value is None else value


def _shown(value: object) -> str:
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else numbers.rule_value(value)


def _summary(verdict: WinnerResult | None) -> CsvRows:
    rows: list[Sequence[object]] = [SUMMARY_HEADING]
    if verdict is not None:
        groups = {"gain": [verdict.gain], "field": verdict.field, "duels": verdict.duels, "options": verdict.habits}
        for table, leads in groups.items():
            for each in leads:
                parts = {"winner": each.own, "other": each.other, "lead": each.lead}
                rows += [[table, each.subject, key, part.value, *part.bounds()] for key, part in parts.items()]
    return rows


def _parameters(knobs: Sequence[TunableParameter], winner: Mapping[str, Any]) -> Table:
    rows = [
        [k.name, _shown(k.start), _shown(winner[k.name]), "" if k.kind == "flag" else f"{k.low:g} to {k.high:g}"]
        for k in knobs
    ]
    return Table("Parameters", ["parameter", "start", "winner", "range"], rows)


def _lead_cells(each: Lead) -> list[str]:
    lead, span = numbers.parts(each.lead, numbers.POINTS, signed=True)
    return [lead.removesuffix(numbers.POINTS), span]


def _leads(title: str, verdict: WinnerResult) -> Table:
    rows = [["the winner", *numbers.parts(verdict.gain.own, "%"), "", "", ""]]
    rows += [
        [each.subject, *numbers.parts(each.other, "%"), *_lead_cells(each), each.verdict]
        for each in [verdict.gain, *verdict.field]
    ]
    return Table(title, ["strategy", "win rate", INTERVAL, "winner's lead", "interval", "the winner is"], rows)


def _duels(duels: Sequence[Lead], seats: int) -> Table:
    rows = [[d.subject, *numbers.parts(d.own, "%"), numbers.value(d.other, "%"), d.verdict] for d in duels]
    title = f"The winner in one seat, against {seats - 1} of one strategy"
    return Table(title, ["against", "it wins", INTERVAL, "each of them wins", "the winner is"], rows)


def _habits(habits: Sequence[Lead]) -> Table:
    rows = [[h.subject, numbers.value(h.other, "%"), numbers.value(h.own, "%"), *_lead_cells(h)] for h in habits]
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
    def distance(knob: TunableParameter) -> float:
        return 1.0 if knob.start is None else float(abs(winner[knob.name] - knob.start) / (knob.high - knob.low))

    lines = []
    for knob in sorted(moved, key=distance, reverse=True)[:MOST_NAMED]:
        value = winner[knob.name]
        if knob.kind == "flag":
            change = f"turns {knob.name} {'on' if value else 'off'}"
        elif knob.start is None:
            change = f"sets {knob.name} to {_shown(value)}"
        else:
            way = "raises" if value > knob.start else "lowers"
            change = f"{way} {knob.name} from {_shown(knob.start)} to {_shown(value)}"
        lines.append(f"It {change}{': ' + knob.meaning if knob.meaning else ''}.")
    return lines


def _habit_words(habits: Sequence[Lead]) -> list[str]:
    lines = []
    for verdict, way in (("ahead", "more"), ("behind", "less")):
        some = [
            f"{each.subject} ({numbers.value(each.own, '%')}, from {numbers.value(each.other, '%')})"
            for each in habits
            if each.verdict == verdict
        ]
        if some:
            lines.append(f"When it can, it chooses these {way} often: {names.listing(some[:MOST_NAMED])}.")
    return lines or ["These games show no option that it takes much more or less often."]


def _notes(verdict: WinnerResult, metadata: RunMetadata, setting: Mapping[str, Any], moved: int) -> list[str]:
    notes = [
        "The trials' own win rates flatter the best of them, so the figures here come from other deals. Leads are in "
        f"points, matter from {MIN_RATE_GAP * 100:.0f}, and have intervals widened for making several comparisons."
    ]
    if moved > 1:
        notes.append("A parameter that makes no difference drifts too: a change does not show that it helps.")
    if verdict.repetitive:
        notes.append("Most of these games repeat each other, so fresh deals are no new test: trust the figures less.")
    if metadata.fixed_seats or metadata.handicap:
        notes.append("Its lead over other strategies includes the effect of its fixed seat, bans or gifts.")
    if metadata.teams:
        notes.append("Teammates share its wins, so its leads understate what it does for its team.")
    if setting["in_session"]:
        notes.append('To use strategy.toml, put the class in a file, and add a first line such as: file = "bots.py"')
    return notes + [caveat.sentence for caveat in metadata.caveats]
