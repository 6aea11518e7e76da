"""`evolve`: what is the best way to play these rules?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from simcli.commands import study
from simcli.commands.command_lines import count_arguments, plan_arguments
from simcli.commands.evolve import report as evolve_report
from simcli.commands.evolve import result as analysis
from simcli.commands.evolve import search_space
from simcli.commands.evolve.search import ParameterSearch, SearchConfig
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import Session, split_options
from simcli.compiled import is_compiled
from simcli.errors import InputError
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

Count = int | str | None


def evolve(
    game: GameSpec, *, trials: Count = None, self_play: bool = False, versions: Count = None, **options: Any
) -> Results:
    """Tunes the parameters of the strategy `players`, and returns `trials` and `parameters` as DataFrames.

    `games` counts the games of one trial. The other keywords are those of `simcli.run`. `results["spec"]` is the
    winner as a player; with `out`, so is the folder's `strategy.toml`.
    """
    return execute(*split_options({"game": game, **options}), trials, self_play, versions).results()


@command
def execute(
    options: PlanOptions, run_options: RunOptions, trials: Count, self_play: bool, versions: Count
) -> study.Studied:
    brief = _brief(options, trials, self_play, versions)
    plan, metadata = brief.plan, RunMetadata.of(brief.plan)
    typed = plan_arguments(plan if listed(options.against) else replace(plan, against=()), options)
    own = ["--trials", str(brief.trials), *(["--self-play", "--versions", str(brief.versions)] if self_play else [])]
    setting: dict[str, Any] = {
        "knobs": [asdict(knob) for knob in brief.knobs],
        "fixed": dict(brief.fixed),
        "trial_count": brief.trials,
        "versions": brief.versions,
        "compiled": is_compiled(),
        "trials": [],
        "play_offs": [],
    }
    words = typed + own + count_arguments(plan)
    asked = {"--trials": brief.trials, "--self-play": bool(self_play), "--versions": brief.versions}
    with Session(
        "evolve", plan, run_options, words, asked, setting=dict(setting), metadata=metadata.stored()
    ) as session:
        folder, workshop = session.folder, study.Workshop(session, brief.most_games())
        if folder is not None:
            folder.claim(FILE)
        heading = evolve_report.heading(metadata, setting)
        session.announce(heading.title, heading.setup, workshop.expected)
        breeder = ParameterSearch(brief, workshop.row_source, workshop.plans, workshop.on_saving)
        with workshop.recording(lambda: setting | breeder.record):
            winner = breeder.breed()
            source, usable = winner.source, winner.source.kind != "object"
            setting["spec"] = f"{source.path + ':' if source.path else ''}{source.name}({winner.arguments})"
            setting["in_session"] = not usable
            if folder is not None:
                folder.write(FILE, _saved(winner, plan, folder.path))
                saved = replace(winner, file=str(folder.path / FILE))
                against = plan.against if listed(options.against) else ()
                run = plan_arguments(replace(plan, players=(saved,), against=against), options)
                field = [] if against else ["--against", "default"]
                setting["play"] = command_line(["run", *run, *field]) if usable else ""
        return workshop.finish(report, metadata)


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    verdict = analysis.measure(row_source, setting["duels"]) if "winner" in setting else None
    data = {
        "games": metadata.games,
        "spec": setting.get("spec"),
        "winner": setting.get("winner"),
        "fixed": setting["fixed"],
        "ranges": setting["knobs"],
        **(verdict.as_json() if verdict else {}),
        "play_offs": setting["play_offs"],
        "trials": setting["trials"],
    }
    return evolve_report.document(verdict, metadata, setting), data


def _brief(options: PlanOptions, trials: Count, self_play: bool, versions: Count) -> SearchConfig:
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
    plan = replace(options, players=players, against=listed(options.against) or "default").plan(DEFAULT_GAMES)
    field = tuple(dict.fromkeys(plan.against)) if self_play else plan.against
    player = plan.players[0]
    strategy, given = player.strategy(game), player.keywords(game)
    if not isinstance(strategy, type):
        raise InputError(f"evolve makes players of its own: give it the class {player.label}, not an instance.")
    knobs = search_space.knobs(strategy, player.label, () if player.file else given, given)
    fixed = {key: value for key, value in given.items() if all(key != knob.name for knob in knobs)}
    _saved(player, plan, Path())  # refuses a value that the file could not hold
    return SearchConfig(plan, knobs, fixed, count, stages if self_play else 0, field if self_play else ())


def _saved(player: Player, plan: Plan, at: Path) -> str:
    game = game_class(plan.game).about.name
    return strategy_file.text(
        player.label, player.source, game, player.keywords(game), player.strategy(game).meanings, at
    )
