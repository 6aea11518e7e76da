"""`check`: does a game obey the engine's contract?"""

from __future__ import annotations

import contextlib
import sys
from typing import Any

from simcli.commands.check import report, set_order
from simcli.commands.check import result as contract
from simcli.commands.check.visibility import Visibility
from simcli.commands.command_lines import count_arguments, plan_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import split_options
from simcli.inputs import names
from simcli.loading.games import GameSpec, game_class
from simcli.plans.options import PlanOptions
from simcli.report.console import Console
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.supervision import global_state, watchdog

DEFAULT_GAMES = 30


def check(game: GameSpec, *, random_rules: bool = False, **options: Any) -> Results:
    """Plays random games, and tries each clause of the contract on them. `results.passed` says if all held.

    Its keywords are `games`, `seats` (by default, every size), `rules`, `set`, `players`, `seed`,
    `move_timeout` and `quiet`.
    """
    return Results.of(*execute(*split_options({"game": game, **options}), random_rules), None)


@command
def execute(options: PlanOptions, run_options: RunOptions, random_rules: bool) -> tuple[Document, dict[str, Any]]:
    plan = options.plan(DEFAULT_GAMES)
    rules, seats = plan.rule_set(), None if options.seats is None else plan.seats
    sizes = "every table size" if seats is None else names.counted(seats, "seat")
    title = f"{rules.about.title}: {names.counted(plan.games, 'game')} of random play, {sizes}, seed {plan.seed}"
    setup = ["Rules: some keys change at random in each game."] if random_rules else []
    setup += [f"Cards: {rules.about.sheet(plan.rules)}."] if rules.about.sheet else []
    console = Console(run_options.stream, run_options.json, run_options.quiet)
    console.announce(title, setup)
    console.expect(plan.games)
    sight = Visibility()
    try:
        games = contract.tables(game_class(plan.game), rules, seats, random_rules, plan.seed)
        with (
            contextlib.redirect_stdout(sys.stderr),  # what a game prints is not part of the result
            global_state.unchanged(type(plan.build_game().user_object())),
            watchdog.limited(f"One move in a game of {rules.about.title}"),
        ):
            players = list(dict.fromkeys(plan.players))
            verdicts = contract.examine(games, plan.games, plan.seed, players, console.advance, sight)
        if verdicts[0].breach is None and any(source.kind != "installed" for source in plan.sources):
            verdicts.append(set_order.verdict(plan, run_options.move_seconds()))
    finally:
        console.close()
    words = [*plan_arguments(plan, options), *count_arguments(plan), *(["--random-rules"] if random_rules else [])]
    document = report.document(title, setup, verdicts, sight.summary(), command_line(["check", *words]))
    checks = [verdict.as_json() for verdict in verdicts]
    passed = all(each["passed"] is not False for each in checks)
    data = {"game": plan.game.name, "passed": passed, "checks": checks, "sight": sight.summary()}
    console.show(document, data)
    return document, data
