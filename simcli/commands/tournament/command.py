"""`tournament`: how strong is each strategy, and what beats what?"""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from simcli.adapters.python_game import class_loader
from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
)
from simcli.commands.options import Count, PlayKeywords
from simcli.commands.results import Results
from simcli.commands.tournament import one_side, report
from simcli.commands.tournament.ratings import games_to_link
from simcli.commands.tournament.result import PART, TournamentRecord, measure
from simcli.errors import InputError
from simcli.loading.games import GameSpec
from simcli.loading.players import PlayerSpecs, listed
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.running.row_source import RowSource

_HANDICAP = "all play by the same rules. To see what a handicap does, use simcli run."
_REFUSED = {
    "against": "everybody meets everybody. List them all with -p; 'default' is the game's mix.",
    "fixed_seats": "a seat's advantage would pass for its player's strength.",
    "forbid": _HANDICAP,
    "give": _HANDICAP,
}


def tournament(
    game: GameSpec, players: PlayerSpecs = None, *, games: Count = None, **options: Unpack[PlayKeywords]
) -> Results:
    """Rates two or more strategies, and returns `ratings` and `head_to_head` as DataFrames.

    The default is the game's mix and `random`. The other keywords are those of `simcli.run`.
    """
    return driver.execute("tournament", game=game, players=players, games=games, **options).results()


class TournamentCommand(Command[TournamentRecord]):
    record_type = TournamentRecord

    def __init__(self, options: PlanOptions) -> None:
        self.plan = plan = design(options)
        typed = plan_arguments(replace(plan, mixed=False), replace(options, seats=plan.seats))
        self.arguments = typed + count_arguments(plan)
        if self.metadata.kind.one_side:
            self.plans, by_strategy = one_side.design(plan)
            self.record = TournamentRecord(plans=by_strategy)
            return
        _check_enough_games(plan)
        self.plans = {PART: plan}
        sizes = [plan.seats] if plan.position is not None else plan.about.seats(plan.rules)
        self.record = TournamentRecord(min(size for size in sizes if size > 1))

    def heading(self) -> Document:
        heading = one_side.heading if self.record.plans else report.heading
        return heading(self.metadata, sum(plan.games for plan in self.plans.values()))

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: TournamentRecord) -> Document:
        if record.plans:
            return one_side.document(*one_side.measure(row_source, record.plans, metadata), metadata)
        return report.document(measure(row_source), metadata, record)


def design(options: PlanOptions) -> Plan:
    for option, reason in _REFUSED.items():
        if getattr(options, option):
            raise InputError(f"A tournament takes no --{option.replace('_', '-')}: {reason}")
    named = listed(options.players)
    if named:
        plan = options.plan(as_mix=True)
    else:  # the table is the usual one, however large the mix is
        usual = options.plan()
        has_no_mix = usual.about.mix == class_loader.DEFAULT_MIX and not usual.build_game().why_no_samples
        field = ("default", "greedy", "random") if has_no_mix else ("default", "random")
        plan = replace(replace(options, players=field).plan(as_mix=True), seats=usual.seats)
    if len(plan.players) < 2:
        raise InputError(
            f"A tournament needs two or more different strategies, and has only {plan.players[0].label}. "
            "List them with -p; 'default' is the game's mix."
        )
    return plan


def _check_enough_games(plan: Plan) -> None:
    """It takes whole blocks of rotations, so that nobody is rated from one seat alone."""
    needed = (games_to_link(Lineup.of(plan).seatings, len(plan.players)) or 1) + plan.seats - 1
    if plan.games < needed:
        raise InputError(
            f"Rating {len(plan.players)} strategies at {plan.seats} seats takes at least {needed:,} games, "
            f"not {plan.games:,}."
        )
