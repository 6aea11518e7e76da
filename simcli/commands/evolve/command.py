"""`evolve`: what is the best way to play these rules?"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
)
from simcli.commands.evolve import report
from simcli.commands.options import Count, Keywords
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.errors import InputError
from simcli.experiments.evolving import search_space
from simcli.experiments.evolving.result import EvolveRecord, measure
from simcli.experiments.evolving.search import ParameterSearch, SearchConfig
from simcli.inputs import values
from simcli.loading import strategy_file
from simcli.loading.games import GameSpec, game_class, game_source, most_tunable
from simcli.loading.players import Player, listed
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.running.row_source import RowSource

FILE = "strategy.toml"
DEFAULT_GAMES = 1_500
DEFAULT_TRIALS = 160
MAX_TRIALS = 5_000
DEFAULT_VERSIONS = 4
MAX_VERSIONS = 12


def evolve(
    game: GameSpec,
    *,
    trials: Count = None,
    self_play: bool = False,
    versions: Count = None,
    **options: Unpack[Keywords],
) -> Results:
    """Tunes the parameters of the strategy `players`, and returns `trials` and `parameters` as DataFrames.

    `games` counts the games of one trial. The other keywords are those of `simcli.run`. `results["spec"]` is the
    winner as a player; with `out`, so is the folder's `strategy.toml`.
    """
    return driver.execute(
        "evolve", game=game, trials=trials, self_play=self_play, versions=versions, **options
    ).results()


class EvolveCommand(Command[EvolveRecord]):
    record_type = EvolveRecord

    def __init__(
        self, options: PlanOptions, trials: Count = None, self_play: bool = False, versions: Count = None
    ) -> None:
        self._options = options
        self._config = config = _config(options, trials, self_play, versions)
        self.plan, self.record = config.plan, config.new_record()
        self._as_typed = self.plan if listed(options.against) else replace(self.plan, against=())
        own = ["--trials", str(config.trials), *(["--self-play", "--versions", str(config.versions)] * bool(self_play))]
        self.arguments = [*plan_arguments(self._as_typed, options), *own, *count_arguments(self.plan)]
        self.own_options = {"--trials": config.trials, "--self-play": bool(self_play), "--versions": config.versions}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record)

    def play(self, session: Session) -> Document:
        folder, record = session.folder, self.record
        if folder is not None:
            folder.claim(FILE)
        winner = ParameterSearch(self._config, session.row_source, record).run()
        session.console.expect(session.row_source.unplayed())
        source = winner.source
        record.spec = f"{source.path + ':' if source.path else ''}{source.name}({winner.arguments})"
        record.in_session = source.kind == "object"
        if folder is not None:
            folder.write(FILE, _saved(winner, self.plan, folder.path))
            saved = replace(self._as_typed, players=(replace(winner, file=str(folder.path / FILE)),))
            rest = ["--against", "default"] if self.plan.against else ["--seats", str(self.plan.seats)]
            is_whole = saved.against or (self._options.seats is not None and not self.plan.against)
            run = ["run", *plan_arguments(saved, self._options), *([] if is_whole else rest)]
            record.play = "" if record.in_session else command_line(run)
        return super().play(session)

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: EvolveRecord) -> Document:
        return report.document(measure(row_source, record.duels) if record.winner else None, metadata, record)


def _config(options: PlanOptions, trials: Count, self_play: bool, versions: Count) -> SearchConfig:
    """Checks everything that can be checked before a game is played."""
    count = DEFAULT_TRIALS if trials is None else values.to_count(trials, "--trials", 2, MAX_TRIALS)
    if self_play and listed(options.against):
        raise InputError("--self-play makes its own opponents. Leave out either it or --against.")
    if versions is not None and not self_play:
        raise InputError("--versions counts the steps of self-play. Add --self-play.")
    stages = values.to_whole(DEFAULT_VERSIONS if versions is None else versions, "--versions", 1, MAX_VERSIONS)
    if self_play and count < 2 * stages:
        raise InputError(f"{stages} versions need at least {2 * stages} trials. Raise --trials, or lower --versions.")
    source = game_source(options.game)
    game = game_class(source).about.name
    players = listed(options.players or most_tunable(source))
    if not players:
        raise InputError(f"No strategy of {source.name} has `ranges` to tune. Name yours: -p FILE.py:CLASS.")
    if len(players) > 1 or str(players[0]).casefold() == "default":
        raise InputError("evolve tunes one strategy. Name it with -p, and its opponents with --against.")
    usual = replace(options, players=None, against=None, forbid=None, give=None).plan()
    one_side = usual.build_game().kind().one_side
    if one_side and self_play:
        raise InputError(
            "--self-play makes opponents, and this game has none. Without it, the strategy plays every seat."
        )
    against = listed(options.against) or (None if one_side else "default")
    plan = replace(options, players=players, against=against, seats=usual.seats if one_side else options.seats).plan(
        DEFAULT_GAMES
    )
    field = tuple(dict.fromkeys(plan.against)) if self_play else plan.against
    player = plan.players[0]
    strategy, given = player.strategy(game), player.keywords(game)
    if not isinstance(strategy, type):
        raise InputError(f"evolve makes players of its own: give it the class {player.label}, not an instance.")
    tunable = search_space.tunable(strategy, player.label, () if player.file else given, given)
    fixed = {key: value for key, value in given.items() if all(key != each.name for each in tunable)}
    _saved(player, plan, Path())  # refuses a value that the file could not hold
    return SearchConfig(plan, tunable, fixed, count, stages if self_play else 0, field if self_play else ())


def _saved(player: Player, plan: Plan, at: Path) -> str:
    game = game_class(plan.game).about.name
    return strategy_file.text(
        player.label, player.source, game, player.keywords(game), player.strategy(game).meanings, at
    )
