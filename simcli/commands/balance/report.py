"""The document of `balance`."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from simcli.commands.balance.check import VERDICTS, Check, Claim, Diagnosis
from simcli.commands.balance.checks import BY_KIND
from simcli.commands.tune.levers import ONE_BY_ONE
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, numbers
from simcli.report.document import SUMMARY_HEADING, Document, Entry, Plot, Section, Table
from simcli.report.shell import command_line
from simcli.stats.estimate import Estimate, json_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MOST_PLOTTED = 30
MOST_NAMED = 3  # faults, in the closing sentence
MOST_SPELT_OUT = 2  # of one kind, among what is no finding


def heading(metadata: RunMetadata, setting: Mapping[str, Any]) -> Document:
    return Document(
        headings.headline(metadata, f"balance checks with {setting['effort']} effort"), headings.setup_lines(metadata)
    )


def document(diagnosis: Diagnosis, metadata: RunMetadata, setting: Mapping[str, Any]) -> Document:
    result = heading(metadata, setting)
    result.assumed = metadata.assumed
    faults = _faults(diagnosis.findings, setting)
    found = [_fault_entry(claims, setting) for claims in faults]
    blamed = {claim.subject for claim in diagnosis.findings if claim.kind.endswith("_option")}
    sound = [claim for claim in diagnosis.sound if not (claim.kind.endswith("_option") and claim.subject in blamed)]
    sections = [
        Section("What is wrong, gravest first", found, numbered=True),
        Section("Sound", _passed(sound)),
        Section("Inconclusive", _grouped(diagnosis.inconclusive, "too close to call for")),
        Section("Not checked", _grouped(diagnosis.not_checked, "")),
    ]
    result.sections = [section for section in sections if section.entries]
    so_far = " so far" if setting["games"] is None else ""
    result.findings = [_verdict(faults) if faults else f"No fault was found{so_far}."]
    more = {"quick": "--effort normal", "normal": "--effort thorough"}.get(setting["effort"], "A larger -n")
    unsettled = (
        f"{more} may settle what is inconclusive: with so many checks, even a figure past its limit may be chance."
    )
    result.notes = [unsettled] if diagnosis.inconclusive else []
    played = f" It rests on {names.counted(setting['games'], 'game')}." if setting["games"] else ""
    result.notes += [f"All this holds for the players named.{played}"]
    result.notes += [caveat.sentence for caveat in metadata.caveats]
    result.files["findings.csv"] = [
        ("verdict", "kind", "subject", "message"),
        *(
            (verdict, each["kind"], each["subject"], each["message"])
            for verdict in VERDICTS
            for each in data(diagnosis, setting)[verdict]
        ),
    ]
    result.files["summary.csv"] = [SUMMARY_HEADING, *_summary_rows(diagnosis)]
    _add_options(result, diagnosis, setting["tables"].get("options", []))
    _add_sides(result, diagnosis, setting["tables"])
    return result


def data(diagnosis: Diagnosis, setting: Mapping[str, Any]) -> dict[str, Any]:
    def entry(claim: Claim, verdict: str) -> dict[str, Any]:
        figure, found = claim.figure, verdict == "findings"
        commands = {"show": _show(claim, setting), "tune": _mend(claim, setting)} if found else {}
        size = figure.estimate.as_json("value") if figure else {}
        return {
            "kind": claim.kind,
            "subject": claim.subject,
            "message": _passed([claim])[0].text if verdict == "sound" else message(claim, found),
            **size,
            **claim.details,
            **commands,
        }

    lists = {verdict: [entry(claim, verdict) for claim in getattr(diagnosis, verdict)] for verdict in VERDICTS}
    return {"effort": setting["effort"], "games": setting["games"], **lists}


def message(claim: Claim, found: bool) -> str:
    parts = (
        part if isinstance(part, str) else numbers.with_interval(part.estimate, part.unit, part.signed)
        for part in claim.evidence
    )
    ending = "" if claim.clear else claim.doubt or ("" if found else _limit(claim))
    return " ".join(filter(None, [claim.fault if found else "", "".join(parts), ending, claim.lacks]))


def _limit(claim: Claim) -> str:
    if claim.limit is None or claim.figure is None:
        return ""
    unit = claim.figure.unit
    return f"The limit is {claim.limit * (100 if unit in ('%', numbers.POINTS) else 1):.3g}{unit}."


def _faults(findings: list[Claim], setting: Mapping[str, Any]) -> list[list[Claim]]:
    """What one seat gains the others lose, so sides that the same commands show and mend are one fault."""
    faults: dict[object, list[Claim]] = {}
    for at, claim in enumerate(findings):
        key = (_show(claim, setting), _mend(claim, setting)) if claim.kind.endswith("_advantage") else at
        faults.setdefault(key, []).append(claim)
    return list(faults.values())


def _fault_entry(claims: list[Claim], setting: Mapping[str, Any]) -> Entry:
    gravest = claims[0]
    others = [
        f"{claim.subject} wins {numbers.with_interval(figure.estimate, figure.unit, figure.signed)}"
        for claim in claims[1:]
        if (figure := claim.figure)
    ]
    also = f" Also off: {names.listing(others)}." if others else ""
    commands = [("see it", _show(gravest, setting)), ("mend it", _mend(gravest, setting))]
    return Entry(f"{gravest.kind}: {message(gravest, True)}{also}", commands)


def _verdict(faults: list[list[Claim]]) -> str:
    named = " ".join(claims[0].fault for claims in faults[:MOST_NAMED])
    return f"{names.counted(len(faults), 'fault')} found{'. The gravest' if len(faults) > MOST_NAMED else ''}: {named}"


def _show(claim: Claim, setting: Mapping[str, Any]) -> str:
    if claim.show:
        return command_line([claim.show[0], *setting["rule_words"], *claim.show[1:]])
    return command_line(["balance", *setting["words"], "--check", claim.kind, *setting["own_words"]])


def _mend(claim: Claim, setting: Mapping[str, Any]) -> str:
    vary = setting["remedies"].get(f"{claim.kind} {claim.subject}", [])
    goal = f"no_{claim.kind}" + (f":{claim.subject}" if claim.kind in ONE_BY_ONE else "")
    return command_line(["tune", *setting["words"], "--goal", goal, *vary])


def _passed(claims: list[Claim]) -> list[Entry]:
    """What was tested. These lines name no kind of fault, so that none is mistaken for a finding."""
    alike: dict[str, list[Claim]] = {}
    for claim in claims:
        alike.setdefault(BY_KIND.get(claim.kind, Check()).passed_for(claim), []).append(claim)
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
        brief = [claim for claim in alike if many and (claim.clear or not claim.doubt)]
        entries += [Entry(f"{kind}: {words} {', '.join(claim.subject for claim in brief)}.")] if brief else []
        entries += [Entry(f"{kind}: {message(claim, False)}") for claim in alike if claim not in brief]
    return list(dict.fromkeys(entries))


def _summary_rows(diagnosis: Diagnosis) -> list[tuple[object, ...]]:
    return [
        (verdict, claim.subject, claim.kind, *figure.estimate.as_json("value").values())
        for verdict in VERDICTS
        for claim in getattr(diagnosis, verdict)
        if (figure := claim.figure)
    ]


def _add_options(result: Document, diagnosis: Diagnosis, options: list[dict[str, Any]]) -> None:
    heading = (
        "option",
        "cost",
        "low",
        "high",
        "win_rate_without",
        "offered_per_game",
        "taken_per_game",
        "verdict",
        "player",
        "games",
    )
    costs = {row["option"]: Estimate.from_stored(row["cost"]) for row in options}
    options = sorted(options, key=lambda row: -costs[row["option"]].value)
    verdicts = {row["option"]: "sound" if row["judged"] else "no alternative" for row in options}
    for claims, word in ((diagnosis.inconclusive, "inconclusive"), (diagnosis.findings, "")):
        verdicts |= {c.subject: word or c.kind.removesuffix("_option") for c in claims if c.kind.endswith("_option")}
    rows = [
        (
            *(row["option"], *costs[row["option"]].as_json("cost").values()),
            *map(json_number, (Estimate.from_stored(row["banned"]).value, row["offered"], row["taken"])),
            *(verdicts[row["option"]], row["player"], row["games"]),
        )
        for row in options
    ]
    result.files["options.csv"] = [heading, *rows]
    if not options:
        return
    player = options[0]["player"]
    table = [
        [
            row["option"],
            verdicts[row["option"]],
            *numbers.parts(costs[row["option"]], numbers.POINTS),
            f"{row['taken']:.2f}",
        ]
        for row in options
    ]
    result.tables.append(
        Table(
            f"What a ban costs {player}", ["option", "verdict", "cost", "95% interval", "uses a game"], table, 2, False
        )
    )
    shown = ([row for row in options if row["judged"]] or options)[:MOST_PLOTTED]
    marked = {option: f"{option} ({word})" for option, word in verdicts.items() if word in ("dead", "dominant")}
    plotted = {marked.get(row["option"], row["option"]): costs[row["option"]] for row in shown}
    title = f"{player} misses '{shown[0]['option']}' most, and '{shown[-1]['option']}' least"
    draw = functools.partial(_draw_bars, plotted, numbers.POINTS, "points of win rate lost when it is forbidden", [])
    result.plots.append(
        Plot("options", title, draw, (7.0, 1.3 + figures.row_height(list(plotted), 0.3) * len(plotted)))
    )


def _add_sides(result: Document, diagnosis: Diagnosis, tables: Mapping[str, Any]) -> None:
    """With the players of the gravest finding, or else with the line-up."""
    for kind, name in (("role_advantage", "roles"), ("seat_advantage", "seats")):
        faults = [claim for claim in diagnosis.findings if claim.kind == kind]
        ending = message(faults[0], True) if faults else ""
        players = max(tables.get(kind, {}), key=lambda each: ending.endswith(f"with {each}."), default=None)
        if players and (sides := tables[kind][players]):
            rates = {subject: Estimate.from_stored(rate) for subject, (rate, _) in sides.items()}
            title = faults[0].fault.rstrip(".") if faults else f"No advantage was found among the {name}"
            label = figures.label(f"win rate (%), with {players}; dashed: the fair share", 64)
            draw = functools.partial(_draw_bars, rates, "%", label, [100 * fair for _, fair in sides.values()])
            result.plots.insert(0, Plot(name, title, draw, (7.0, 1.3 + figures.row_height(list(rates)) * len(rates))))


def _draw_bars(estimates: Mapping[str, Estimate], unit: str, label: str, marks: list[float], canvas: Canvas) -> None:
    axes = canvas.subplots()
    figures.bars(axes, estimates, unit, [figures.colour(0)] * len(estimates))
    rows = np.arange(len(marks))
    axes.vlines(marks, rows - 0.5, rows + 0.5, color=figures.INK, linestyle="--", linewidth=1, zorder=4)
    axes.set_xlabel(label)
