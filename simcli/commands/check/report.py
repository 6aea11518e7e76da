"""The document of `check`."""

from __future__ import annotations

import textwrap

from simcli.commands.check.hearing import Hearing
from simcli.commands.check.result import SET_ORDER, Breach, ClauseResult
from simcli.inputs import names
from simcli.report.document import Document, Table
from simcli.report.numbers import rule_value


def document(
    result: Document,
    game: str,
    verdicts: list[ClauseResult],
    sight: dict[str, list[str]],
    hearing: Hearing,
    repeat: str,
) -> Document:
    """Fills in `result`, which has the heading. `sight` says what each seat can see."""

    def state(verdict: ClauseResult) -> str:
        return "FAILED" if verdict.breach else "ok" if verdict.games else "not tried"

    checks = [verdict.as_json() for verdict in verdicts]
    passed = all(each["passed"] is not False for each in checks)
    result.data = {
        "game": game,
        "passed": passed,
        "checks": checks,
        "sight": sight,
        "untold": [*hearing.untold.values()],
    }
    clauses = [[state(verdict), textwrap.fill(verdict.sentence, 84)] for verdict in verdicts]
    result.tables = [Table("The contract", ["result", "clause"], clauses, 2)]
    result.findings = [_breach(verdict.sentence, verdict.breach) for verdict in verdicts if verdict.breach]
    if sight:
        rows = [[who, textwrap.fill(", ".join(things), 64)] for who, things in sight.items()]
        result.tables.append(Table("What each seat can see, or work out", ["who", "what"], rows, 2))
    untried = {v.skipped: "Hash seeds" if v.name == SET_ORDER else "Samples" for v in verdicts if v.skipped}
    result.notes = [f"{what} were not tried: {why.rstrip('.')}." for why, what in untried.items()]
    result.notes += hearing.notes()
    if result.findings:
        result.suggestions = [("To see this again", repeat)]
    else:
        result.findings = [
            f"The game met every clause that applies, in {names.counted(verdicts[0].games, 'game')} of random play."
        ]
    return result


def _breach(clause: str, breach: Breach) -> str:
    rules = "".join(f", {key}={rule_value(value)}" for key, value in breach.changes.items())
    where = f"game {breach.number} (new_state({breach.seed}), {names.counted(breach.seats, 'seat')}{rules})"
    return f"Broken: {clause} In {where}, after {names.counted(breach.actions, 'action')}: {breach.cause}"
