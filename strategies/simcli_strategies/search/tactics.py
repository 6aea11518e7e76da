# compiled by mypyc
"""Finds the actions that win or lose at once, so that a search never overlooks them by chance."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng, derive
from simcli.engine.state import PLAYING, WIN, EngineState
from simcli.engine.view import View

NO_ACTION: Final = -1
CONFIRMATIONS: Final = 12  # a win or a loss must hold in this many more determinizations, to rule out luck
MAX_PAIRS: Final = 500  # with more than this many actions times replies, the replies are left to the tree
MAX_FORCED: Final = 4  # the most forced actions that `afterstate` plays on


@final
class Tactics:
    def __init__(self, game: EngineGame) -> None:
        self._worst, self._best = game.return_bounds()
        self._plays_for_score: Final = game.plays_for_score()
        self._forced: Final = IntBuffer()
        self._replies: Final = IntBuffer()

    def afterstate(self, state: EngineState, action: i64) -> EngineState:
        """A copy of the state after an action.

        If the action is a sealed choice, the other seats' choices are made at random. If the same seat then has only
        one legal action, that is played too.
        """
        later = state.clone()
        later.step(action)
        while later.sealed() > 0:
            later.fill_legal(self._forced)
            later.step(self._forced.items[later.rng.below(self._forced.count)])
        for _step in range(i64(MAX_FORCED)):
            if later.seat != state.seat:
                break
            later.fill_legal(self._forced)
            if self._forced.count != 1:
                break
            later.step(self._forced.items[0])
        return later

    def filter_losing(self, view: View, legal: IntBuffer, seed: i64, safe: IntBuffer) -> i64:
        """Returns an action that wins at once, or else NO_ACTION.

        In that case it fills `safe` with the actions that do not lose at once, or with all of them if they all do.
        """
        sample, seat = view.determinize(Rng(seed)), view.seat
        safe.count = 0
        for index in range(legal.count):
            action = legal.items[index]
            result = self._forced_result(self.afterstate(sample, action), seat, legal.count)
            for again in range(i64(CONFIRMATIONS)):
                if result == 0:
                    break
                later = self.afterstate(view.determinize(Rng(derive(seed, again))), action)
                result = result if self._forced_result(later, seat, legal.count) == result else i64(0)
            if result > 0:
                return action
            if result == 0:
                safe.add(action)
        if safe.count == 0:
            for index in range(legal.count):
                safe.add(legal.items[index])
        return NO_ACTION

    def _forced_result(self, state: EngineState, seat: i64, alternatives: i64) -> i64:
        """1 if `seat` has the best possible return; -1 if it has the worst, or a rival's reply can give it that."""
        if self._has_lost(state, seat):
            return -1
        if state.ending != PLAYING:
            return i64(1) if state.return_of(seat) >= self._best else i64(0)
        if state.seat != seat and state.side_of(state.seat) != state.side_of(seat):
            state.fill_legal(self._replies)
            if alternatives * self._replies.count <= MAX_PAIRS:
                for index in range(self._replies.count):
                    later = self.afterstate(state, self._replies.items[index])
                    if later.win_share(state.seat) > 0 and later.return_of(seat) <= self._worst:
                        return -1
        return 0

    def _has_lost(self, state: EngineState, seat: i64) -> bool:
        if state.ending != PLAYING and state.return_of(seat) <= self._worst:
            return True
        return state.ending != WIN and not self._plays_for_score and not state.side_in_play(seat)
