"""`tournament`: how strong is each strategy, and what beats what?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simcli.commands import study
from simcli.commands.command_lines import plan_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import split_options
from simcli.commands.tournament import report as tournament_report
from simcli.commands.tournament import result as analysis
from simcli.commands.tournament.ratings import games_to_link
from simcli.errors import InputError
from simcli.loading.games import GameSpec
from simcli.loading.players import PlayerSpecs, listed
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.running.row_source import RowSource

DEFAULT_FIELD = ("default", "random")
_HANDICAP = "all play by the same rules. To see what a handicap does, use simcli run."
_REFUSED = {
    "against": "everybody meets everybody. List them all with -p; 'default' is the game's mix.",
    "fixed_seats": "a seat's advantage would pass for its player's strength.",
    "forbid": _HANDICAP,
    "give": _HANDICAP,
}


def tournament(game: GameSpec, players: PlayerSpecs = None, **options: Any) -> Results:
    """Rates two or more strategies, and returns `ratings` and `head_to_head` as DataFrames.

    The default is the game's mix and `random`. The other keywords are those of `simcli.run`, but for `against`,
    `fixed_seats`, `forbid` and `give`.
    """
    return execute(*split_options({"game": game, "players": players, **options})).results()


@command
def execute(options: PlanOptions, run_options: RunOptions) -> study.Studied:
    plan = design(options)
    words = plan_arguments(replace(plan, mixed=False), replace(options, seats=plan.seats))
    rules = plan.rule_set()
    sizes = [plan.seats] if plan.position is not None else rules.about.seats(rules.values)
    setting = {"fewest_seats": min(size for size in sizes if size > 1)}
    plans = {analysis.PART: plan}
    return study.execute(
        study.Study("tournament", plan, words, plans, {}, setting, tournament_report.heading, report), run_options
    )


def design(options: PlanOptions) -> Plan:
    for option, reason in _REFUSED.items():
        if getattr(options, option):
            raise InputError(f"A tournament takes no --{option.replace('_', '-')}: {reason}")
    named = listed(options.players)
    plan = replace(options, players=named or DEFAULT_FIELD).plan(as_mix=True)
    if not named:  # the table is the usual one, however large the mix is
        plan = replace(plan, seats=replace(options, players=None).plan().seats)
    if len(plan.players) < 2:
        raise InputError(
            f"A tournament needs two or more different strategies, and has only {plan.players[0].label}. "
            "List them with -p; 'default' is the game's mix."
        )
    if plan.seats < 2:
        raise InputError("A tournament needs two or more seats.")
    # Whole blocks of rotations, so that nobody is rated from one seat alone.
    needed = (games_to_link(Lineup.of(plan).seatings, len(plan.players)) or 1) + plan.seats - 1
    if plan.games < needed:
        raise InputError(
            f"Rating {len(plan.players)} strategies at {plan.seats} seats takes at least {needed:,} games, "
            f"not {plan.games:,}."
        )
    return plan


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    result = analysis.measure(row_source)
    return tournament_report.document(result, metadata, setting), result.as_json()
