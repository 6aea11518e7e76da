"""The document of `balance`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from simcli.commands.balance import plots
from simcli.commands.balance.beaten import WEAK
from simcli.commands.balance.check import Check
from simcli.commands.balance.checks import BY_KIND
from simcli.commands.balance.result import (
    GAP,
    VERDICTS,
    BalanceRecord,
    Claim,
    Diagnosis,
    OptionRow,
    Quantity,
)
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import card_text, headings, judging_text, matchup_text, numbers
from simcli.report.card_plots import worth_against_cost
from simcli.report.document import INTERVAL, SUMMARY_HEADING, Document, Entry, Plot, Score, Section, Table
from simcli.report.measure_text import payoff_units
from simcli.report.shell import command_line
from simcli.stats.estimate import json_number

STATUSES = {
    "findings": "fault",
    "intended": "intended",
    "inconclusive": "inconclusive",
    "sound": "sound",
    "not_checked": "not checked",
}
MOST_NAMED = 3  # the closing sentence names this many faults
MOST_SPELT_OUT = 2  # with more claims of one kind that are no findings, only their subjects are listed
MOST_SUBJECTS = 10
MOST_PICTURES = 3  # of one kind of fault
# What the terminal keeps longest. The gravest fault of each kind comes before all these.
FURTHER_FAULT, INCONCLUSIVE, INTENDED, NOT_CHECKED, SOUND = range(2, 7)


def heading(metadata: RunMetadata, record: BalanceRecord) -> Document:
    return Document(
        headings.headline(metadata, f"balance checks with {record.effort} effort"), headings.setup_lines(metadata)
    )


def document(metadata: RunMetadata, record: BalanceRecord) -> Document:
    result, diagnosis = heading(metadata, record), Diagnosis.of(record.claims)
    result.data = {**headings.identity(metadata), **_data(diagnosis, record)}
    result.assumed = metadata.assumed
    faults = _faults(diagnosis.findings, record)
    result.plots, pictures = _plots(faults, diagnosis, record, metadata.seats)
    found = _ranked(
        [
            _fault_entry(claims, record, _dissent(claims[0], diagnosis), picture)
            for claims, picture in zip(faults, pictures, strict=True)
        ]
    )
    blamed = {claim.subject for claim in diagnosis.findings + diagnosis.intended if _check(claim).option_verdict}
    sound = [claim for claim in diagnosis.sound if not (_check(claim).option_verdict and claim.subject in blamed)]
    sections = [
        Section("What is wrong, gravest first", found, numbered=True),
        Section(
            "Intended",
            [
                Entry(f"{claim.kind}: {message(claim, True)}", rank=INTENDED, topic=claim.subject)
                for claim in diagnosis.intended
            ],
        ),
        Section("Sound", _passed(sound)),
        Section("Inconclusive", _grouped(diagnosis.inconclusive, "these games do not settle it for", INCONCLUSIVE)),
        Section("Not checked", _grouped(diagnosis.not_checked, "", NOT_CHECKED)),
    ]
    result.sections = [section for section in sections if section.entries]
    so_far = " so far" if record.games is None else ""
    result.findings = [_verdict(faults) if faults else f"No fault was found{so_far}."]
    if record.claims and all(claim.skip_reason for claim in record.claims):
        result.findings = [f"Nothing could be checked{so_far}."]
    result.findings += [f"The strongest player at hand is {record.judge}, so its games count first."] * bool(
        record.judge
    )
    more = {"quick": "--effort normal", "normal": "--effort thorough"}.get(record.effort, "A larger -n")
    unsettled = (
        f"{more} may settle what is inconclusive: with so many checks, even a figure past its limit may be chance."
    )
    result.notes = [unsettled] if diagnosis.inconclusive else []
    if disputed := [claim for claim in diagnosis.inconclusive if _spread(claim)]:
        subjects = names.listing(dict.fromkeys(claim.kind for claim in disputed))
        result.notes.append(f"The trainings disagree on some of that: {subjects}. {judging_text.MORE_TRAININGS}")
    played = f" It rests on {names.counted(record.games, 'game')}." if record.games else ""
    result.notes += [f"All this holds for the players named.{played}"]
    result.notes += [
        f"The game marks '{entry}' as intended, but nothing of that name was checked." for entry in record.unmatched
    ]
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
    _add_options(result, diagnosis, options if isinstance(options, list) else [], metadata)
    if record.cards and (of_costs := worth_against_cost(record.cards, record.cards.cards, payoff_units(metadata)[1])):
        result.plots.append(of_costs)
    if record.cards and (rows := [card_text.as_data(row, record.cards) for row in record.cards.cards]):
        result.files["cards.csv"] = [list(rows[0]), *(list(each.values()) for each in rows)]
    if record.matchups:
        result.files["matchups.csv"] = matchup_text.csv_rows(record.matchups)
    result.scorecard = _scorecard(diagnosis, record)
    return result


def _data(diagnosis: Diagnosis, record: BalanceRecord) -> dict[str, Any]:
    def entry(claim: Claim, verdict: str) -> dict[str, Any]:
        quantity, found = claim.quantity, verdict in ("findings", "intended")
        commands = {"show": _show(claim, record), "tune": _mend(claim, record)} if found else {}
        dissent = _dissent(claim, diagnosis) if found else ""
        size = quantity.estimate.as_json("value") if quantity else {}
        return {
            "kind": claim.kind,
            "subject": claim.subject,
            "message": _passed([claim])[0].text if verdict == "sound" else message(claim, found) + dissent,
            "players": list(claim.players),
            **size,
            **({} if claim.limit is None else {"limit": json_number(claim.limit)}),
            **claim.details,
            **commands,
        }

    lists = {verdict: [entry(claim, verdict) for claim in getattr(diagnosis, verdict)] for verdict in VERDICTS}
    return {"effort": record.effort, "games": record.games, **lists}


def message(claim: Claim, found: bool) -> str:
    parts = (part if isinstance(part, str) else _in_words(part) for part in claim.evidence)
    ending = "" if claim.within_limit else claim.caveat or ("" if found else _limit(claim))
    return " ".join(
        filter(None, [claim.fault if found else "", "".join(parts), _spread(claim), ending, claim.skip_reason])
    )


def _spread(claim: Claim) -> str:
    if (quantity := claim.quantity) is None or not judging_text.disagree(quantity.estimate, quantity.unit):
        return ""
    return f"The trainings disagree: {judging_text.by_training(quantity.estimate, _unit(quantity))}."


def _limit(claim: Claim) -> str:
    if claim.limit is None or claim.quantity is None:
        return ""
    limit = f"{claim.limit * (100 if claim.quantity.unit else 1):.3g}"
    return f"The limit is {limit}{_unit(claim.quantity).removesuffix('s' * (limit == '1'))}."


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


def _fault_entry(claims: list[Claim], record: BalanceRecord, dissent: str, picture: str) -> Entry:
    gravest = claims[0]
    others = [f"{claim.subject} at {_in_words(quantity)}" for claim in claims[1:] if (quantity := claim.quantity)]
    also = f" Also off: {names.shortened(others, MOST_NAMED)}." if others else ""
    commands = [("see it", _show(gravest, record)), ("mend it", _mend(gravest, record))]
    text, lead = f"{gravest.kind}: {message(gravest, True)}{dissent}{also}", f"{gravest.kind}: {gravest.fault} "
    return Entry(text, commands, gravest.fault.rstrip("."), lead, picture, topic=gravest.kind)


def _ranked(faults: list[Entry]) -> list[Entry]:
    kinds = [each.topic for each in faults]
    return [
        replace(each, rank=FURTHER_FAULT if each.topic in kinds[:at] else min(at, 1)) for at, each in enumerate(faults)
    ]


def _plots(
    faults: list[list[Claim]], diagnosis: Diagnosis, record: BalanceRecord, seats: int
) -> tuple[list[Plot], list[str]]:
    """Also the name of each fault's own. The gravest fault of the seats, or of the roles, has the plot of them all."""
    drawn, of_kind, pictures = [], {}, []
    for kind, table in record.tables.items():
        own = [each for each in diagnosis.findings if each.kind == kind]
        if isinstance(table, dict) and (plot := plots.of_sides(BY_KIND[kind].sides, own, table)):
            drawn.append(plot)
            of_kind[kind] = plot.name
    for number, (claim, *_) in enumerate(faults, 1):
        pictures.append(of_kind.pop(claim.kind, ""))
        if pictures[-1] or sum(each[0].kind == claim.kind for each in faults[:number]) > MOST_PICTURES:
            continue
        if plot := plots.of_finding(claim, f"finding_{number}_{claim.kind}", _check(claim).axis):
            drawn.append(plot)
            pictures[-1] = plot.name
    if record.matchups:
        drawn.append(matchup_text.plot({"": record.matchups}, seats, matchup_text.most_uneven(record.matchups)))
    return sorted(drawn, key=lambda plot: plot.name not in pictures[:1]), pictures


def _scorecard(diagnosis: Diagnosis, record: BalanceRecord) -> list[Score]:
    """A line for each check that was run, with its worst verdict. Faults come first."""
    scores, left = [], {claim.kind: _check(claim) for claim in record.claims}
    for verdict, status in STATUSES.items():
        for kind in [kind for kind in left if any(claim.kind == kind for claim in getattr(diagnosis, verdict))]:
            claims = [claim for claim in getattr(diagnosis, verdict) if claim.kind == kind]
            is_fault = verdict in ("findings", "intended")
            named = [
                claim.fault if is_fault else claim.subject
                for claim in claims
                if is_fault or (verdict == "inconclusive" and len(claims) > 1)
            ]
            detail = (" " if is_fault else ", ").join(named[:MOST_SPELT_OUT])
            more = f" (and {len(named) - MOST_SPELT_OUT} more)" * (len(named) > MOST_SPELT_OUT)
            scores.append(Score(left.pop(kind).title or kind, status, detail + more))
    return scores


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
        entries.append(Entry(" ".join([words.replace("{subjects}", _subjects(group)), *evidence]), rank=SOUND))
    return entries


def _subjects(claims: list[Claim]) -> str:
    """`findings.csv` has them all."""
    more = f" and {len(claims) - MOST_SUBJECTS} more" * (len(claims) > MOST_SUBJECTS)
    return ", ".join(claim.subject for claim in claims[:MOST_SUBJECTS]) + more


def _grouped(claims: list[Claim], words: str, rank: int) -> list[Entry]:
    entries = []
    for kind in dict.fromkeys(claim.kind for claim in claims):
        alike = [claim for claim in claims if claim.kind == kind]
        many = len(alike) > MOST_SPELT_OUT
        brief = [claim for claim in alike if many and (claim.within_limit or claim.caveat in ("", WEAK))]
        for is_weak, lead in ((False, words), (True, "only better players could settle")):
            if some := [claim for claim in brief if (claim.caveat == WEAK) == is_weak]:
                entries.append(Entry(f"{kind}: {lead} {_subjects(some)}.", rank=rank, topic=kind))
        for at, claim in enumerate(claim for claim in alike if claim not in brief):
            is_telling = not at and claim.caveat != WEAK
            entries.append(
                Entry(f"{kind}: {message(claim, False)}", rank=rank if is_telling else SOUND + 1, topic=kind)
            )
    return list({entry.text: entry for entry in reversed(entries)}.values())[::-1]


def _summary_rows(diagnosis: Diagnosis) -> list[tuple[object, ...]]:
    return [
        (verdict, claim.subject, claim.kind, *quantity.estimate.as_json("value").values())
        for verdict in VERDICTS
        for claim in getattr(diagnosis, verdict)
        if (quantity := claim.quantity)
    ]


def _add_options(result: Document, diagnosis: Diagnosis, options: list[OptionRow], metadata: RunMetadata) -> None:
    options, unit = sorted(options, key=lambda row: -row.cost.value), payoff_units(metadata)[1]
    verdicts = {row.option: "sound" if row.judged else "no alternative" for row in options}
    verdicts |= {each.subject: "inconclusive" for each in diagnosis.inconclusive if _check(each).option_verdict}
    faulty = {each.subject: word for each in diagnosis.findings if (word := _check(each).option_verdict)}
    verdicts |= faulty | {each.subject: "intended" for each in diagnosis.intended if _check(each).option_verdict}
    uses = ["win_rate_without", "offered_per_game", "taken_per_game"]
    result.files["options.csv"] = [
        ["option", "cost", "low", "high", *uses, "verdict", "player", "games"],
        *(
            [
                *(row.option, *row.cost.as_json("cost").values()),
                *map(json_number, (metadata.payoff_sign * row.banned.value, row.offered, row.taken)),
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
    result.plots.append(plots.of_options(options, faulty, unit))
