# compiled by mypyc
"""Plays a range of games and records them as rows of numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import MISSING, FloatBuffer
from simcli.engine.match import Match
from simcli.engine.recording.counters import OptionCounter, RoundCounter
from simcli.engine.recording.match_factory import MatchFactory
from simcli.engine.recording.place_counter import PlaceCounter
from simcli.engine.recording.progress import ProgressRecorder
from simcli.engine.state import PLAYING

# Each row starts with these, and goes on with the game's own measures.
GAME_COLUMNS: Final = ("game", "seed", "outcome", "rounds", "decisions", "moves_hash")
SEAT_COLUMNS: Final = ("game", "seat", "strategy", "win", "place", "score")


def seat_columns(roles: list[str], teams: list[str], measures: list[str]) -> list[str]:
    """`role` and `team` follow `strategy`, in a game that has them."""
    named = [column for column, known in (("role", roles), ("team", teams)) if known]
    return [*SEAT_COLUMNS[:3], *named, *SEAT_COLUMNS[3:], *measures]


@final
class Recorder:
    def __init__(
        self,
        match_factory: MatchFactory,
        players: i64,
        measured: bool,
        track_progress: bool = False,
        trainings: i64 = 1,
    ) -> None:
        self._progress: Final = ProgressRecorder(match_factory.game.seats) if track_progress else None
        self._match_factory: Final = match_factory
        self._measured: Final = measured  # whether the game's own measures are recorded too
        self._has_roles: Final = len(match_factory.game.roles) > 0
        self._has_teams: Final = len(match_factory.game.teams) > 0
        self._has_winners: Final = not (match_factory.game.plays_for_score() and match_factory.game.kind().one_side)
        self.endings: Final[
            list[tuple[int, str, int, int]]
        ] = []  # if it gives reasons: outcome, reason, round, training
        self.chance_hashes: Final[set[int]] = set()  # each game's `chance_hash`
        self.games: Final = FloatBuffer()
        self.seats: Final = FloatBuffer()
        self.options: Final = OptionCounter(match_factory.game, players)
        self.rounds: Final = RoundCounter(match_factory.game, players, trainings)
        self.boards: Final = [FloatBuffer() for _ in range(trainings)]
        if measured and (board := match_factory.game.board_map) is not None:
            for counts in self.boards:
                counts.grow(match_factory.game.seats * len(board.rows) * len(board.columns))
        place_map = match_factory.game.place_map() if measured else None
        self._places: Final = (
            None if place_map is None else PlaceCounter(match_factory.game.seats, len(place_map.places))
        )
        for counts in self.boards:
            counts.grow(0 if self._places is None else self._places.size)
        self.finished: i64 = 0
        self.max_decisions: i64 = 1 << 60  # a game stops, unfinished, after so many
        self.match: Match | None = None  # the game being played
        self.on_deal: Callable[[Match], None] | None = None
        self.on_action: Callable[[Match, int], None] | None = None  # if set, it must apply the action itself

    def play(self, first: i64, count: i64) -> None:
        for number in range(first, first + count):
            self.match = None
            match = self._match_factory.set_up(number)
            self.match = match
            if self.on_deal is not None:
                self.on_deal(match)
            seed, seating = self._match_factory.seed_of(number), self._match_factory.seating_of(number)
            match.reset_policies(seed)
            self._play_game(match, seating.players, seating.training)
            self._record(number, match)
            self.finished += 1

    def _play_game(self, match: Match, players: vec[i64], training: i64) -> None:
        state = match.state
        counted_round: i64 = 0
        progress, places, on_action = self._progress, self._places, self.on_action
        if places is not None:
            places.start(state)
        if progress is not None:
            progress.start()
        while state.ending == PLAYING:
            if match.decisions >= self.max_decisions:
                state.stop()
                break
            if state.round != counted_round and self._measured:
                counted_round = state.round
                self.rounds.count(state, players, training)
            action = match.decide()
            if match.legal.count > 1:
                self.options.count(players[state.seat], match.legal, action)
            if progress is not None:
                progress.note(state, match.legal.count > 1)
            if on_action is None:
                match.advance(action)
            else:
                on_action(match, action)
            if places is not None:
                places.note(state, action)
        if places is not None:
            places.finish(state, self.boards[training])

    def _record(self, number: i64, match: Match) -> None:
        """Adds the rows of a game that has ended."""
        state, seating = match.state, self._match_factory.seating_of(number)
        players = seating.players
        self.games.add_whole(number)
        self.games.add_whole(self._match_factory.seed_of(number))
        self.games.add_whole(state.ending)
        self.games.add_whole(state.round)
        self.games.add_whole(match.decisions)
        self.games.add_whole(match.moves_hash)
        self.chance_hashes.add(state.chance_hash())
        if state.game.gives_reasons:
            self.endings.append((int(state.ending), state.reason(), int(state.round), int(seating.training)))
        if self._measured:
            state.measure_game(self.games)
            state.measure_board(self.boards[seating.training])
        for seat in range(state.game.seats):
            self.seats.add_whole(number)
            self.seats.add_whole(seat + 1)
            self.seats.add_whole(players[seat])
            if self._has_roles:
                self._add_index(state.role_of(seat))
            if self._has_teams:
                self._add_index(state.team_of(seat))
            self.seats.add(state.win_share(seat) if self._has_winners else MISSING)
            self.seats.add_whole(state.place(seat))
            self.seats.add(state.score(seat))
            if self._measured:
                state.measure_seat(seat, self.seats)
            if self._progress is not None:
                self._progress.measure(seat, self.seats)
            match.policies[seat].measure(self.seats)

    def _add_index(self, index: i64) -> None:
        self.seats.add(float(index) if index >= 0 else MISSING)
