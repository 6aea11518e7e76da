"""`replay`: plays one stored game again, and tells it."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from simcli import names, values
from simcli.api.rules import RuleSet
from simcli.api.strategy import Strategy
from simcli.batch.folder import Folder
from simcli.batch.plan import Plan
from simcli.batch.stored import StoredRun
from simcli.batch.table import Table
from simcli.core.match import Match
from simcli.core.state import State
from simcli.errors import InputError, PlayError
from simcli.plugins import registry, specs
from simcli.plugins.games import game_class, with_sheet
from simcli.plugins.source import Source
from simcli.report import setup
from simcli.report.shell import quoted
from simcli.version import __version__


@dataclass(frozen=True)
class Replay:
    lines: list[str]
    warnings: list[str]
    matches: bool  # whether it ended as its stored rows say
    failure: str = ""  # why it could not be played to its end


def execute(path: str, number: str, trusted: Sequence[str], export: str | None, at: str | None) -> Replay:
    folder = Folder.open(path)
    if folder.header.get("command") != "run":
        parts = ", ".join(folder.parts()[:8]) or "none yet"
        raise InputError(f"{path} holds several sets of games. Name one of its subfolders: {parts}.")
    stored = StoredRun(folder)
    game_number = values.to_count(number, "The game's number", 1, stored.plan.games)
    if at is not None and export is None:
        raise InputError("--at says which position --export saves. Add --export FILE.")
    warnings: list[str] = []
    with contextlib.redirect_stdout(sys.stderr):  # what a strategy prints is not part of the story
        plan = _runnable(stored.plan, trusted, warnings)
        table = Table(plan)
        lines = [f"{stored.description.title}, game {game_number} of {path} (seed {table.dealer.seed_of(game_number)})"]
        lines.append(f"Rules: {setup.rules(stored.description)}.")
        try:
            match, positions = _tell(table, game_number, lines)
        except PlayError as error:
            return Replay(lines, warnings, False, str(error))
        matches = _as_stored(stored, table, game_number, warnings)
    if export is not None:
        decision = len(positions) if at is None else values.to_whole(at, "--at", 0, len(positions))
        _export(positions[max(1, decision) - 1], plan, Path(export).expanduser())
        what = "final position" if decision > match.decisions else f"position before decision {max(1, decision)}"
        hint = " To start games from an earlier one, add --at DECISION." if at is None else ""
        lines += ["", f"Saved the {what} to {export}.{hint}"]
    return Replay(lines, warnings, matches)


def _tell(table: Table, number: int, lines: list[str]) -> tuple[Match, list[State]]:
    """Plays the game and adds its story to `lines`. Returns the position before each decision, and the last."""
    labels = [table.lineup.labels[player] for player in table.dealer.seating_of(number).players]
    lines.append("Players: " + ", ".join(f"seat {seat} {label}" for seat, label in enumerate(labels, 1)) + ".")
    match = None
    positions, doing = [], []
    try:
        match = table.dealer.set_up(number)
        match.seat_players(table.dealer.seed_of(number))
        state = match.state
        lines += ["", state.picture(), "", "The numbers count decisions, for --at.", ""]
        lines += [f"      {line}" for line in table.game.narrate(None, 0, state)]
        while not state.is_over:
            before, action = state.clone(), match.decide()
            decided = match.legal.count > 1
            positions += [before] if decided else []
            doing = [f"{'':>5} Seat {before.seat + 1}: {before.action_name(action)}."]
            match.advance(action)
            doing = []
            for index, line in enumerate(table.game.narrate(before, action, state)):
                lines.append(f"{match.decisions if decided and not index else '':>5} {line}")
    except (Exception, SystemExit) as error:
        lines += doing
        raise PlayError(table.blame(number, match, error)) from error
    winners = names.listing(f"seat {seat + 1} ({labels[seat]})" for seat in state.winners())
    ending = {"win": f"a win for {winners}", "draw": "a draw", "unfinished": "unfinished"}[str(state.outcome)]
    length = f"{names.counted(state.round, 'round')} and {names.counted(match.decisions, 'decision')}"
    scores = ", ".join(f"{score:g}" for score in state.scores())
    lines += ["", state.picture(), "", f"Result: {ending}, after {length}. Scores: {scores}."]
    return match, [*positions, state]


def _as_stored(stored: StoredRun, table: Table, number: int, warnings: list[str]) -> bool:
    if number > stored.totals.games:
        warnings.append(f"The run stopped before game {number}, so there is no stored row to compare with.")
        return True
    recorder = table.recorder()
    recorder.play(number, 1)
    rows = next(rows for rows in stored.rows() if number < rows.first + len(rows))
    then = np.concatenate([rows.games[number - rows.first], rows.seats[number - rows.first].ravel()])
    if np.array_equal(then, recorder.games.as_list() + recorder.seats.as_list(), equal_nan=True):
        return True
    version = stored.folder.header["version"]
    cause = f"It was played by simcli {version}, and this is {__version__}." if version != __version__ else ""
    cause = cause or "A strategy or the game may have changed, or may draw on chance that is not seeded."
    warnings.append(f"This replay does not match the stored rows of game {number}. {cause}")
    return False


def _runnable(plan: Plan, trusted: Sequence[str], warnings: list[str]) -> Plan:
    """The plan with its users' files loaded, from the paths on the command line alone."""
    paths = [specs.parse(spec).path for text in trusted for spec in specs.split(text)]

    def load(source: Source, base: registry.Bases, noun: str) -> Source:
        if source.kind == "installed":
            return source
        alike = [path for path in paths if path and Path(path).name == Path(source.path).name]
        exact = [path for path in alike if os.path.abspath(path) == os.path.abspath(source.path)]
        candidates = exact or alike or [path for path in paths if path]
        if not candidates:
            origin = source.path or "a Python session"
            raise InputError(
                f"This game needs {source.name} from {origin}, and replay runs only code that you name. "
                f"If you trust it, add: --trust {quoted(source.path or 'FILE.py')}"
            )
        loaded = _first_that_holds(candidates, source.name, base, noun)
        if source.sha256 and loaded.sha256 != source.sha256:
            warnings.append(f"{loaded.path} is not the same text as the {source.path} that played this run.")
        return loaded

    game = with_sheet(load(plan.game, registry.GAME_BASES, "game"))
    players, against = (
        tuple(replace(player, source=load(player.source, Strategy, "strategy")) for player in group)
        for group in (plan.players, plan.against)
    )
    rules = RuleSet.resolve(game_class(game).about, plan.rules).values
    return replace(plan, game=game, players=players, against=against, rules=rules)


def _first_that_holds(paths: list[str], name: str, base: registry.Bases, noun: str) -> Source:
    for path in paths[:-1]:
        with contextlib.suppress(InputError):
            return Source.from_file(path, name, base, noun)
    return Source.from_file(paths[-1], name, base, noun)


def _export(state: State, plan: Plan, path: Path) -> None:
    def as_json(state: State) -> bytes:
        rules = {"preset": plan.preset, **plan.rule_set().changes}
        return (json.dumps({**state.snapshot(), "rules": rules}, indent=1) + "\n").encode()

    about = state.game.about
    writers = {".json": as_json, **{form.suffix: form.write for form in about.formats}}
    if path.suffix.lower() not in writers:
        raise InputError(f"Cannot export to {path}: {about.title} saves positions as {names.listing(writers, 'or')}.")
    content = writers[path.suffix.lower()](state)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
