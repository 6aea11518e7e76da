"""The document of `balance`."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from simcli.commands.balance.check import WEAK, Check
from simcli.commands.balance.checks import BY_KIND
from simcli.commands.balance.result import (
    GAP,
    VERDICTS,
    BalanceRecord,
    Claim,
    Diagnosis,
    OptionRow,
    Quantity,
    SideRates,
)
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, Document, Entry, Plot, Section, Table
from simcli.report.measure_text import payoff_units
from simcli.report.shell import command_line
from simcli.stats.estimate import Estimate, json_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PLOTTED = 30
MOST_NAMED = 3  # the closing sentence names this many faults
MOST_SPELT_OUT = 2  # with more claims of one kind that are no findings, only their subjects are listed


def heading(metadata: RunMetadata, record: BalanceRecord) -> Document:
    return Document(
        headings.headline(metadata, f"balance checks with {record.effort} effort"), headings.setup_lines(metadata)
    )


def document(metadata: RunMetadata, record: BalanceRecord) -> Document:
    result, diagnosis = heading(metadata, record), Diagnosis.of(record.claims)
    result.data = {**headings.identity(metadata), **_data(diagnosis, record)}
    result.assumed = metadata.assumed
    faults = _faults(diagnosis.findings, record)
    found = [_fault_entry(claims, record, _dissent(claims[0], diagnosis)) for claims in faults]
    blamed = {claim.subject for claim in diagnosis.findings if _check(claim).option_verdict}
    sound = [claim for claim in diagnosis.sound if not (_check(claim).option_verdict and claim.subject in blamed)]
    sections = [
        Section("What is wrong, gravest first", found, numbered=True),
        Section("Sound", _passed(sound)),
        Section("Inconclusive", _grouped(diagnosis.inconclusive, "too close to call for")),
        Section("Not checked", _grouped(diagnosis.not_checked, "")),
    ]
    result.sections = [section for section in sections if section.entries]
    so_far = " so far" if record.games is None else ""
    result.findings = [_verdict(faults) if faults else f"No fault was found{so_far}."]
    result.findings += [f"The strongest player at hand is {record.judge}, so its games count first."] * bool(
        record.judge
    )
    more = {"quick": "--effort normal", "normal": "--effort thorough"}.get(record.effort, "A larger -n")
    unsettled = (
        f"{more} may settle what is inconclusive: with so many checks, even a figure past its limit may be chance."
    )
    result.notes = [unsettled] if diagnosis.inconclusive else []
    played = f" It rests on {names.counted(record.games, 'game')}." if record.games else ""
    result.notes += [f"All this holds for the players named.{played}"]
    result.notes += [caveat.sentence for caveat in metadata.caveats]
    result.files["findings.csv"] = [
        ("verdict", "kind", "subject", "message"),
        *(
            (verdict, each["kind"], each["subject"], each["message"])
            for verdict in VERDICTS
            for each in result.data[verdict]
        ),
    ]
    result.files["summary.csv"] = [SUMMARY_HEADING, *_summary_rows(diagnosis)]
    options = record.tables.get("options")
    _add_options(result, diagnosis, options if isinstance(options, list) else [], payoff_units(metadata)[1])
    for kind, table in reversed(record.tables.items()):
        if isinstance(table, dict):
            _add_sides(result, BY_KIND[kind].sides, [each for each in diagnosis.findings if each.kind == kind], table)
    return result


def _data(diagnosis: Diagnosis, record: BalanceRecord) -> dict[str, Any]:
    def entry(claim: Claim, verdict: str) -> dict[str, Any]:
        quantity, found = claim.quantity, verdict == "findings"
        commands = {"show": _show(claim, record), "tune": _mend(claim, record)} if found else {}
        dissent = _dissent(claim, diagnosis) if found else ""
        size = quantity.estimate.as_json("value") if quantity else {}
        return {
            "kind": claim.kind,
            "subject": claim.subject,
            "message": _passed([claim])[0].text if verdict == "sound" else message(claim, found) + dissent,
            "players": list(claim.players),
            **size,
            **claim.details,
            **commands,
        }

    lists = {verdict: [entry(claim, verdict) for claim in getattr(diagnosis, verdict)] for verdict in VERDICTS}
    return {"effort": record.effort, "games": record.games, **lists}


def message(claim: Claim, found: bool) -> str:
    parts = (part if isinstance(part, str) else _in_words(part) for part in claim.evidence)
    ending = "" if claim.within_limit else claim.caveat or ("" if found else _limit(claim))
    return " ".join(filter(None, [claim.fault if found else "", "".join(parts), ending, claim.skip_reason]))


def _limit(claim: Claim) -> str:
    if claim.limit is None or claim.quantity is None:
        return ""
    return f"The limit is {claim.limit * (100 if claim.quantity.unit else 1):.3g}{_unit(claim.quantity)}."


def _unit(quantity: Quantity) -> str:
    return numbers.POINTS if quantity.unit == GAP else quantity.unit


def _in_words(quantity: Quantity) -> str:
    return numbers.with_interval(quantity.estimate, _unit(quantity), quantity.signed)


def _check(claim: Claim) -> Check:
    return BY_KIND.get(claim.kind, Check())


def _faults(findings: list[Claim], record: BalanceRecord) -> list[list[Claim]]:
    """What one seat gains the others lose, so sides that the same commands show and mend are one fault."""
    faults: dict[object, list[Claim]] = {}
    for at, claim in enumerate(findings):
        key = (_show(claim, record), _mend(claim, record)) if _check(claim).sides else at
        faults.setdefault(key, []).append(claim)
    return list(faults.values())


def _dissent(finding: Claim, diagnosis: Diagnosis) -> str:
    others = diagnosis.dissent.get((finding.kind, finding.subject))
    return f" This depends on the players: {message(others[0], False)}" if others else ""


def _fault_entry(claims: list[Claim], record: BalanceRecord, dissent: str) -> Entry:
    gravest = claims[0]
    others = [f"{claim.subject} wins {_in_words(quantity)}" for claim in claims[1:] if (quantity := claim.quantity)]
    also = f" Also off: {names.listing(others)}." if others else ""
    commands = [("see it", _show(gravest, record)), ("mend it", _mend(gravest, record))]
    return Entry(f"{gravest.kind}: {message(gravest, True)}{dissent}{also}", commands)


def _verdict(faults: list[list[Claim]]) -> str:
    named = " ".join(claims[0].fault for claims in faults[:MOST_NAMED])
    return f"{names.counted(len(faults), 'fault')} found{'. The gravest' if len(faults) > MOST_NAMED else ''}: {named}"


def _show(claim: Claim, record: BalanceRecord) -> str:
    if claim.show:
        return command_line([claim.show[0], *record.rules, *claim.show[1:]])
    return command_line(["balance", *record.table, "--check", claim.kind, *record.own])


def _mend(claim: Claim, record: BalanceRecord) -> str:
    if not _check(claim).is_of_rules:
        return command_line(["balance", *record.rules, "-p", "learned(effort=normal)", *record.own])
    vary = record.remedies.get(f"{claim.kind} {claim.subject}", [])
    goal = f"no_{claim.kind}" + (f":{claim.subject}" if _check(claim).by_subject else "")
    return command_line(["tune", *record.table, "--goal", goal, *vary])


def _passed(claims: list[Claim]) -> list[Entry]:
    """What was tested. These lines name no kind of fault, so that none is mistaken for a finding."""
    alike: dict[str, list[Claim]] = {}
    for claim in claims:
        alike.setdefault(_check(claim).passed_for(claim), []).append(claim)
    entries = []
    for words, group in alike.items():
        evidence = [message(claim, False) for claim in group if len(group) <= MOST_SPELT_OUT]
        subjects = ", ".join(claim.subject for claim in group)
        entries.append(Entry(" ".join([words.replace("{subjects}", subjects), *evidence])))
    return entries


def _grouped(claims: list[Claim], words: str) -> list[Entry]:
    entries = []
    for kind in dict.fromkeys(claim.kind for claim in claims):
        alike = [claim for claim in claims if claim.kind == kind]
        many = len(alike) > MOST_SPELT_OUT
        brief = [claim for claim in alike if many and (claim.within_limit or claim.caveat in ("", WEAK))]
        entries += [Entry(f"{kind}: {words} {', '.join(claim.subject for claim in brief)}.")] if brief else []
        entries += [Entry(f"{kind}: {message(claim, False)}") for claim in alike if claim not in brief]
    return list(dict.fromkeys(entries))


def _summary_rows(diagnosis: Diagnosis) -> list[tuple[object, ...]]:
    return [
        (verdict, claim.subject, claim.kind, *quantity.estimate.as_json("value").values())
        for verdict in VERDICTS
        for claim in getattr(diagnosis, verdict)
        if (quantity := claim.quantity)
    ]


def _add_options(result: Document, diagnosis: Diagnosis, options: list[OptionRow], unit: str) -> None:
    options = sorted(options, key=lambda row: -row.cost.value)
    verdicts = {row.option: "sound" if row.judged else "no alternative" for row in options}
    verdicts |= {each.subject: "inconclusive" for each in diagnosis.inconclusive if _check(each).option_verdict}
    faulty = {each.subject: word for each in diagnosis.findings if (word := _check(each).option_verdict)}
    verdicts |= faulty
    uses = ["win_rate_without", "offered_per_game", "taken_per_game"]
    result.files["options.csv"] = [
        ["option", "cost", "low", "high", *uses, "verdict", "player", "games"],
        *(
            [
                *(row.option, *row.cost.as_json("cost").values()),
                *map(json_number, (row.banned.value, row.offered, row.taken)),
                *(verdicts[row.option], row.player, row.games),
            ]
            for row in options
        ),
    ]
    if not options:
        return
    player, columns = options[0].player, ["option", "verdict", unit.strip() or "score", INTERVAL, "uses a game"]
    table = [
        [row.option, verdicts[row.option], *numbers.change_parts(row.cost, unit), f"{row.taken:.2f}"] for row in options
    ]
    result.tables.append(Table(f"What a ban costs {player}", columns, table, 2, False))
    shown = ([row for row in options if row.judged] or options)[:MOST_PLOTTED]
    plotted = {row.option + (f" ({faulty[row.option]})" if row.option in faulty else ""): row.cost for row in shown}
    title = f"{player} needs '{shown[0].option}' most, and '{shown[-1].option}' least"
    label = f"{'percentage points of win rate' if unit else 'score'} lost when it is forbidden"
    draw = functools.partial(_draw_bars, plotted, unit, label, [])
    result.plots.append(
        Plot("options", title, draw, (7.0, 1.3 + figures.row_height(list(plotted), 0.3) * len(plotted)))
    )


def _add_sides(result: Document, name: str, faults: list[Claim], by_players: dict[str, SideRates]) -> None:
    """Plots the games in which the gravest fault was found, or else the first that were played."""

    def shows_the_fault(players: str) -> bool:
        gravest = faults[0].quantity if faults else None
        return gravest is not None and gravest.estimate in (rate for rate, _ in by_players[players].values())

    players = max(by_players, key=shows_the_fault)
    if sides := by_players[players]:
        rates = {subject: rate for subject, (rate, _) in sides.items()}
        title = faults[0].fault.rstrip(".") if faults else f"No advantage was found among the {name}"
        label = figures.label(f"win rate (%), with {players}; dashed: the fair share", 64)
        draw = functools.partial(_draw_bars, rates, "%", label, [100 * fair for _, fair in sides.values()])
        result.plots.insert(0, Plot(name, title, draw, (7.0, 1.3 + figures.row_height(list(rates)) * len(rates))))


def _draw_bars(estimates: Mapping[str, Estimate], unit: str, label: str, marks: list[float], figure: Figure) -> None:
    axes = figure.subplots()
    figures.bars(axes, estimates, unit, [figures.colour(0)] * len(estimates))
    rows = np.arange(len(marks))
    axes.vlines(marks, rows - 0.5, rows + 0.5, color=figures.INK, linestyle="--", linewidth=1, zorder=4)
    axes.set_xlabel(label)
