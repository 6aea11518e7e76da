"""`check`: does a game obey the engine's contract?"""

from __future__ import annotations

import contextlib
import sys
from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.check import report, result
from simcli.commands.check.hearing import Hearing
from simcli.commands.check.visibility import Visibility
from simcli.commands.command_lines import count_arguments, plan_arguments
from simcli.commands.options import Count, RuleKeywords
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.inputs import names
from simcli.loading.games import GameSpec
from simcli.loading.players import PlayerSpecs, find_player
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.supervision import global_state, watchdog

DEFAULT_GAMES = 30


def check(
    game: GameSpec,
    *,
    games: Count = None,
    players: PlayerSpecs = None,
    random_rules: bool = False,
    **options: Unpack[RuleKeywords],
) -> Results:
    """Plays random games, and tries each clause of the contract on them. `results.passed` says if all held.

    Without `seats`, it tries every table size.
    """
    return driver.execute(
        "check", game=game, games=games, players=players, random_rules=random_rules, **options
    ).results()


class CheckCommand(Command[None]):
    stores_results = False

    def __init__(self, options: PlanOptions, random_rules: bool = False) -> None:
        typed = options.plan(DEFAULT_GAMES)
        # It never trains. A learned player reads nothing but features, and a clause tests those.
        players = tuple(each for each in typed.players if each.lesson is None)
        self.plan = replace(typed, players=players or (find_player("random", typed.about.name),))
        self._seats, self._random_rules = None if options.seats is None else self.plan.seats, random_rules
        own = ["--random-rules"] if random_rules else []
        self.arguments = [*plan_arguments(typed, options), *count_arguments(self.plan), *own]

    def heading(self) -> Document:
        plan, about = self.plan, self.plan.about
        sizes = "every table size" if self._seats is None else names.counted(self._seats, "seat")
        setup = ["Rules: some keys change at random in each game."] if self._random_rules else []
        setup += [f"Cards: {about.sheet(plan.rules)}."] if about.sheet else []
        games = names.counted(plan.games, "game")
        return Document(f"{about.title}: {games} of random play, {sizes}, seed {plan.seed}", setup)

    def play(self, session: Session) -> Document:
        plan, visibility, hearing = self.plan, Visibility(), Hearing()
        session.console.begin(plan, plan.games)
        games = result.tables(plan, self._seats, self._random_rules)
        with (
            contextlib.redirect_stdout(sys.stderr),  # what a game prints is not part of the result
            global_state.unchanged(type(plan.build_game().user_object())),
            watchdog.limited(f"One move in a game of {plan.about.title}"),
        ):
            clauses = result.examine(
                plan, games, lambda count: session.console.advance(count, plan), visibility, hearing
            )
        if clauses[0].breach is None and any(source.kind != "installed" for source in plan.sources):
            clauses.append(result.examine_set_order(plan, session.run_options.move_seconds()))
        repeat = command_line(["check", *self.arguments])
        return report.document(self.heading(), plan.game.name, clauses, visibility.summary(), hearing, repeat)
