"""`balance`: what is wrong with my game?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.balance import report
from simcli.commands.balance.beaten import BeatenJudge
from simcli.commands.balance.check import means
from simcli.commands.balance.checks import BY_KIND, CHECKS, check_intended
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.remedies import remedy
from simcli.commands.balance.result import BalanceRecord, Claim, Diagnosis
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    plan_arguments,
    vary_arguments,
)
from simcli.commands.options import Keywords, Names, listed_names
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.experiments.budget import EFFORTS, effort_for
from simcli.experiments.judging import strategies_at_hand
from simcli.inputs import names
from simcli.learning import shipped
from simcli.loading.games import GameSpec
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions, players_at_hand
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.running.row_source import RowSource
from simcli.stats.estimate import ALPHA

MOST_TOLD = 2  # findings that are shown before the end
MORE_CLAIMS = 200  # a bound on the claims that are not about an option or a card


def balance(game: GameSpec, effort: str = "normal", *, check: Names = None, **options: Unpack[Keywords]) -> Results:
    """Looks for a game's faults. `results["findings"]`, `sound`, `inconclusive` and the like are lists.

    `results.findings` holds them all as a DataFrame, and `results.options` ranks every option. `check` picks kinds of
    fault. The other keywords are those of `simcli.run`.
    """
    return driver.execute("balance", game=game, effort=effort, check=check, **options).results()


def _siblings(plan: Plan, options: PlanOptions, level: str) -> int:
    """More effort adds trainings. Only the highest adds any to those that come with a game."""
    return (
        plan.siblings
        if level != "thorough" and shipped.for_preset(plan)
        else max(plan.siblings, options.siblings(level))
    )


class BalanceCommand(Command[BalanceRecord]):
    record_type = BalanceRecord
    _judges: Sequence[Player]
    _told = 0

    def __init__(self, options: PlanOptions, effort: str = "normal", check: Names = None) -> None:
        level = names.pick(str(effort), EFFORTS, "effort")
        wanted = {names.pick(name, BY_KIND, "check") for name in listed_names(check)}
        plan, self._picks = options.plan_for_judges(), not options.names_players
        check_intended(plan.about)
        self._effort = effort_for(plan, level, None if options.games is None else plan.games)
        self.plan = plan = replace(plan, games=self._effort.main, siblings=_siblings(plan, options, level))

        self._checks = [each for each in CHECKS if (each.kind in wanted if wanted else each.applies(self.metadata))]
        typed = plan_arguments(plan, options)
        own = ["--effort", level, *([] if options.games is None else ["-n", str(plan.games)]), "--seed", str(plan.seed)]
        rules_only = replace(plan, players=(), against=(), at_hand=(), fixed_seats=False, forbid=(), give={})
        self.record = BalanceRecord(level, typed, own, plan_arguments(rules_only, replace(options, seats=plan.seats)))
        picked = [each.kind for each in self._checks if wanted]
        self.arguments = [*typed, *own, *(word for kind in picked for word in ("--check", kind))]
        self.own_options = {"--effort": level, "--check": picked}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record)

    def play(self, session: Session) -> Document:
        context = CheckContext(self.plan, self._effort, session.row_source, picks=self._picks)
        record, playing = self.record, [each for each in self._checks if each.plays and context.kind in each.fits]
        record.tables, self._judges, beaten = context.tables, (), []
        if playing:
            beaten = self._challenge(context, session)
        if playing and self._picks and len(players_at_hand(self.plan)) > 1:
            record.judge = context.ranked[0].label
        arms = {check: list(check.arms(context)) for check in playing}
        for check in self._checks:
            session.console.expect(arm for own in arms.values() for arm in own)
            arms.pop(check, None)
            claims = check.claims(context)
            for judge in beaten:
                claims = judge.earned(check, claims)
            for claim in (each for each in claims if each.excess > 0):
                keys = remedy(self.plan, check.key_names(claim.subject, context))
                record.remedies[f"{claim.kind} {claim.subject}"] = vary_arguments(keys)
            record.claims, record.cards, record.matchups = record.claims + claims, context.cards, context.matchups
            self._tell(claims, session)
        kinds = [check.kind for check in self._checks]
        record.unmatched = [
            entry
            for entry in self.plan.about.intended
            if names.find(entry.partition(":")[0].strip(), kinds)
            and not any(means(entry, each.kind, each.subject) for each in record.claims)
        ]
        record.games = sum(plan.games for plan in session.row_source.plans.values())
        return super().play(session)

    def _challenge(self, context: CheckContext, session: Session) -> list[BeatenJudge]:
        """A fast strategy that beats a learned player of the line-up becomes a judge."""
        if any(each.is_learned for each in context.field):
            session.console.expect([context.line_up_arm])
        winners = {each.challenger for judging in session.judgings(context.field) for each in judging.winners}
        context.experts += [
            each for each in strategies_at_hand(self.plan) if each.label in winners and not context.is_slow(each)
        ]
        self._judges = context.judges
        context.judgings, judges = session.judgings(self._judges), {each.label: each for each in self._judges}
        return [BeatenJudge(context, judges[each.player], each) for each in context.judgings if each.winners]

    def _tell(self, claims: list[Claim], session: Session) -> None:
        """Shows the findings that Holm's correction will let stand, whatever the later checks add to its count."""
        most = MORE_CLAIMS + 2 * len(self.metadata.options) + 4 * len(self.plan.build_game().cards)
        settled = [claim for claim in claims if (claim.p_value or 0.0) * most <= ALPHA]
        if (found := Diagnosis.of(settled).findings) and not session.run_options.quiet and self._told < MOST_TOLD:
            self._told += 1
            session.console.warn(f"Found so far: {found[0].fault}")

    def judges(self) -> Sequence[Player]:
        return self._judges

    def so_far(self) -> Document | None:
        return report.document(self.metadata, self.record) if self.record.claims else None

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: BalanceRecord) -> Document:
        return report.document(metadata, record)
