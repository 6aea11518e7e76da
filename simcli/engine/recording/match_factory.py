# compiled by mypyc
"""Sets up game number n of a run, from the run's seed and n alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.handicap import Handicap
from simcli.engine.match import Match
from simcli.engine.policy import Policy
from simcli.engine.rng import Rng, derive
from simcli.engine.state import EngineState


@final
class Seating:
    """Who sits where in one game, which seats have a handicap, and which training of the learned players it is."""

    def __init__(
        self, players: list[int], policies: list[Policy], handicaps: dict[int, Handicap] | None, training: i64 = 0
    ) -> None:
        self.training: Final = training
        self.players: Final = vec[i64](players)
        self.policies: Final = vec[Policy](policies)
        self.handicaps: Final = handicaps


@final
class MatchFactory:
    def __init__(
        self,
        game: EngineGame,
        seatings: list[Seating],
        seed: i64,
        position: dict[str, Any] | None = None,
        before_game: Callable[[int, int], None] | None = None,
        repeats: i64 = 1,
    ) -> None:
        self._repeats: Final = repeats  # this many consecutive games share one deal
        self.game: Final = game
        self._seatings: Final = seatings
        self._seed: Final = seed
        self._position: Final = position
        self._before_game: Final = before_game  # called with each game's number and seed
        self._legal: Final = IntBuffer()

    def seed_of(self, number: i64) -> i64:
        return derive(self._seed, number)

    def seating_of(self, number: i64) -> Seating:
        return self._seatings[(number - 1) % len(self._seatings)]

    def set_up(self, number: i64) -> Match:
        """Game `number`, counted from 1. The caller still has to call `reset_policies` on it."""
        seed, seating = self.seed_of(number), self.seating_of(number)
        if self._before_game is not None:
            self._before_game(number, seed)
        if self._repeats == 1:
            return Match(self._first_state(seed, seating), seating.policies, self._legal)
        state = self._first_state(self.seed_of(number - (number - 1) % self._repeats), seating)
        state.rng.reseed(derive(seed, self.game.seats))
        return Match(state, seating.policies, self._legal)

    def play_out(self, first: i64, count: i64) -> i64:
        """Plays games without recording them, and returns how many actions were applied."""
        actions: i64 = 0
        for number in range(first, first + count):
            match = self.set_up(number)
            match.reset_policies(self.seed_of(number))
            match.play()
            actions += match.actions
        return actions

    def _first_state(self, seed: i64, seating: Seating) -> EngineState:
        if self._position is not None:
            return self.game.from_snapshot(self._position, int(seed), seating.handicaps)
        if seating.handicaps is not None:
            return self.game.new_state(int(seed), seating.handicaps)
        state = self.game.deal(Rng(seed))
        state.begin()
        return state
