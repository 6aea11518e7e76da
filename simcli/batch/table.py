"""A plan, rebuilt and ready to play any range of its games."""

from __future__ import annotations

import collections
import functools
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from simcli.batch.cells import csv_text
from simcli.batch.lineup import NOBODY, Lineup
from simcli.batch.plan import Plan
from simcli.core.csv_rows import csv_rows
from simcli.core.dealer import Dealer, Seating
from simcli.core.game import Game
from simcli.core.handicap import Handicap
from simcli.core.match import Match
from simcli.core.recorder import GAME_COLUMNS, Recorder, seat_columns
from simcli.core.state import OUTCOMES, IllegalActionError
from simcli.core.watcher import WATCHED_COLUMNS
from simcli.errors import RulesError
from simcli.plugins.registry import GAME_BASES
from simcli.tracebacks import describe_error, users_frames


@dataclass(frozen=True)
class Chunk:
    """Some finished games, in order."""

    first: int
    count: int
    games: bytes  # the rows, as doubles
    seats: bytes
    games_csv: bytes  # the same as text, if it was asked for
    seats_csv: bytes
    options: dict[str, list[int]]
    rounds: list[float]
    board: list[float]
    failure: str | None = None  # why the game after these could not be played


class Table:
    def __init__(self, plan: Plan) -> None:
        self.game = game = plan.build_game()
        self.lineup = lineup = Lineup.of(plan)
        policies = [[player.policy(game) for _ in range(plan.seats)] for player in lineup.players]
        handicaps = functools.cache(functools.partial(_handicaps, plan, game))
        seatings = [
            Seating(list(seating), [policies[player][seat] for seat, player in enumerate(seating)], handicaps(*marked))
            for seating, *marked in zip(lineup.seatings, lineup.favoured, lineup.probed, strict=True)
        ]
        position = None if plan.position is None else dict(plan.position)
        self.dealer = Dealer(
            game, seatings, plan.seed, position, _global_seeder() if runs_python(plan) else None, plan.repeats
        )
        self._measured, self._watched = plan.measured, plan.watched
        own = (game.game_measures, game.seat_measures) if plan.measured else ([], [])
        self._game_labels = _labels([*GAME_COLUMNS, *own[0]], {"outcome": list(OUTCOMES)})
        texts = {"strategy": lineup.labels, "role": game.roles, "team": game.teams}
        self._seat_labels = _labels(
            seat_columns(game.roles, game.teams, [*own[1], *WATCHED_COLUMNS * plan.watched]), texts
        )

    def recorder(self) -> Recorder:
        return Recorder(self.dealer, len(self.lineup.labels), self._measured, self._watched)

    def play(self, first: int, count: int, with_csv: bool) -> Chunk:
        """Plays games from number `first`. If one fails, the chunk holds those before it, and the reason."""
        recorder = self.recorder()
        try:
            recorder.play(first, count)
        except (Exception, SystemExit) as error:
            failure = self.blame(first + recorder.finished, recorder.match, error)
            earlier = self.play(first, recorder.finished, with_csv)  # again, as the totals hold part of the failed game
            return replace(earlier, failure=earlier.failure or failure)
        return Chunk(
            first,
            count,
            recorder.games.as_bytes(),
            recorder.seats.as_bytes(),
            csv_rows(recorder.games, self._game_labels) if with_csv else b"",
            csv_rows(recorder.seats, self._seat_labels) if with_csv else b"",
            recorder.options.totals(),
            recorder.rounds.sums.as_list(),
            recorder.board.as_list(),
        )

    def blame(self, number: int, match: Match | None, error: BaseException) -> str:
        """Says whose fault an error in a game was."""
        seed = self.dealer.seed_of(number)
        where = f"game {number} (seed {seed})"
        if match is None or match.thinking == NOBODY:
            return f"The rules failed in {where}: {describe_error(error)}"
        label = self.lineup.labels[self.dealer.seating_of(number).players[match.thinking]]
        owners = [frame.f_locals.get("self") for frame, _ in users_frames(error)]
        if isinstance(error, RulesError) or any(isinstance(owner, GAME_BASES) for owner in owners):
            return f"The rules failed in {where}, while {label} was looking ahead: {describe_error(error)}"
        cause = str(error) if isinstance(error, IllegalActionError) else describe_error(error)
        return f"The strategy {label} failed in game {number}, in seat {match.thinking + 1} (seed {seed}): {cause}"


def _handicaps(plan: Plan, game: Game, favoured: int, probed: int) -> dict[int, Handicap] | None:
    handicaps = {}
    for seat in {favoured, probed} - {NOBODY}:
        gifts = collections.Counter(plan.give if seat == favoured else {})
        gifts.update(plan.probe if seat == probed else {})
        bans = list(plan.forbid) if seat == favoured else []
        if bans or gifts:
            handicaps[seat] = Handicap(game, bans, dict(gifts))
    return dict(sorted(handicaps.items())) or None


def runs_python(plan: Plan) -> bool:
    """Whether anybody's plain Python code takes part."""
    about = plan.about
    return (
        about.plain
        or plan.game.kind != "installed"
        or not all(p.is_compiled(about.name) for p in plan.players + plan.against)
    )


def _global_seeder() -> Callable[[int], None]:
    """Many strategies draw from `random` or `numpy.random`, so each game seeds them."""
    import numpy.random

    def seed(number: int) -> None:
        random.seed(number)
        numpy.random.seed(number % 2**32)

    return seed


def _labels(columns: list[str], texts: dict[str, list[str]]) -> list[list[bytes]]:
    return [[csv_text([[text]]).removesuffix("\n").encode() for text in texts.get(column, [])] for column in columns]
