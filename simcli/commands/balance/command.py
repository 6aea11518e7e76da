"""`balance`: what is wrong with my game?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from simcli.commands import study
from simcli.commands.balance import report as balance_report
from simcli.commands.balance.check import Check, Claim, Diagnosis
from simcli.commands.balance.checks import BY_KIND, CHECKS
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.effort import EFFORTS, Effort, effort_for
from simcli.commands.command_lines import plan_arguments, vary_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import Session, split_options
from simcli.commands.tune import levers
from simcli.compiled import is_compiled
from simcli.inputs import names
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.running.row_source import RowSource

Kinds = str | Iterable[str] | None


def balance(
    game: GameSpec, effort: str = "normal", *, check: Kinds = None, strict: bool = False, **options: Any
) -> Results:
    """Looks for a game's faults. `results["findings"]`, `sound`, `inconclusive` and `not_checked` are lists.

    `results.findings` holds them all as a DataFrame, and `results.options` ranks every option. `check` picks kinds of
    fault. The other keywords are those of `simcli.run`. `strict` changes only the exit status of the command.
    """
    return execute(*split_options({"game": game, **options}), effort, check).results()


@command
def execute(options: PlanOptions, run_options: RunOptions, effort: str, kinds: Kinds) -> study.Studied:
    level, checks = names.pick(str(effort), EFFORTS, "effort"), _checks(kinds)
    plan = options.plan()
    sizes = effort_for(plan, level, None if options.games is None else plan.games)
    plan = replace(plan, games=sizes.main)
    metadata, typed = RunMetadata.of(plan), plan_arguments(plan, options)
    rules = replace(plan, players=(), against=(), fixed_seats=False, forbid=(), give={})
    own = ["--effort", level, *([] if options.games is None else ["-n", str(plan.games)]), "--seed", str(plan.seed)]
    picked = [word for each in checks if len(checks) < len(CHECKS) for word in ("--check", each.kind)]
    setting: dict[str, Any] = {
        "effort": level,
        "sizes": asdict(sizes),
        "words": typed,
        "own_words": own,
        "rule_words": plan_arguments(rules, replace(options, seats=plan.seats)),
        "compiled": is_compiled(),
        "claims": [],
        "tables": {},
        "remedies": {},
        "games": None,  # until it is finished
    }
    asked = {"--effort": level, "--check": [each.kind for each in checks if picked]}
    stored = {"setting": dict(setting), "description": metadata.stored()}
    with Session("balance", plan, run_options, typed + own + picked, asked, **stored) as session:
        heading = balance_report.heading(metadata, setting)
        workshop = study.Workshop(session, _likely_games(sizes, metadata, checks))
        session.announce(heading.title, heading.setup, workshop.expected)
        context = CheckContext(plan, sizes, workshop.row_source, workshop.plans, workshop.on_plan)
        with workshop.recording(lambda: {**setting, "tables": context.tables}):
            for number, each in enumerate(checks):
                workshop.expected = workshop.planned + _likely_games(sizes, metadata, checks[number:])
                claims = each.claims(context)
                setting["claims"] += [claim.stored() for claim in claims]
                setting["remedies"] |= {
                    f"{claim.kind} {claim.subject}": vary_arguments(levers.remedy(plan, claim.kind, claim.subject))
                    for claim in claims
                    if claim.excess > 0
                }
            setting["games"] = workshop.planned
        session.console.expect(workshop.planned)
        return workshop.finish(report, metadata)


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    diagnosis = Diagnosis.of([Claim.from_stored(claim) for claim in setting["claims"]])
    return balance_report.document(diagnosis, metadata, setting), balance_report.data(diagnosis, setting)


def _checks(kinds: Kinds) -> list[Check]:
    texts = [kinds] if isinstance(kinds, str) else kinds or ()
    wanted = {names.pick(name.strip(), BY_KIND, "check") for text in texts for name in text.split(",")}
    return [check for check in CHECKS if check.kind in wanted or not wanted]


def _likely_games(sizes: Effort, metadata: RunMetadata, checks: list[Check]) -> int:
    """For the progress bar. How many options need a second look is not yet known."""
    options = min(30, len(metadata.options)) * sizes.each + 8 * sizes.again
    games = {
        "seat_advantage": 3 * sizes.main // 2 + 7 * sizes.each,
        "dominant_strategy": 3 * sizes.each,
        "deal_decides": sizes.main,
        "mispriced": 16 * sizes.again if metadata.offers else 4 * sizes.each,
        "dead_option": options,
    }
    return sum(games.get(check.kind, 0) for check in checks) or sizes.each
