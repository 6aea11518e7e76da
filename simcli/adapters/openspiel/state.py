# compiled by mypyc
"""A state of OpenSpiel's, held as one of ours, and a seat's view of it."""

from __future__ import annotations

import re
import zlib
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.openspiel import library
from simcli.engine.buffers import IntBuffer
from simcli.engine.features import ACTION, Features, combine, key_of
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng
from simcli.engine.state import DRAW, PLAYING, SCORED, UNFINISHED, WIN, EngineState
from simcli.engine.view import View

CHANCE: Final = -1  # OpenSpiel's numbers for who moves
TERMINAL: Final = -4
OWN_NUMBERS: Final = 1 << 24  # the low bits of our number for an action are OpenSpiel's
_TENSOR: Final[i64] = key_of("tensor")


def draw_outcome(outcomes: list[tuple[int, float]], rng: Rng) -> int:
    """One of a chance node's outcomes."""
    left = rng.random()
    for outcome, chance in outcomes:
        left -= chance
        if left < 0:
            return outcome
    return max(outcomes, key=lambda pair: pair[1])[0]


@final
class SpielState(EngineState):
    def __init__(self, game: EngineGame, rng: Rng, inner: Any, seed: i64, limit: i64) -> None:
        super().__init__(game, rng)
        self._game: Final[Any] = game  # a SpielGame, which is not compiled
        self.inner: Final = inner
        self.seed: Final = seed  # of a game that rolls its own dice; else -1
        self._limit: Final = limit
        self._actions: i64 = 0
        self._last: i64 = -1  # who took the last action
        self._moved = 0  # a bit for each seat that has had a turn in this round
        self._returns: list[float] | None = None

    def begin(self) -> None:
        inner = self.inner
        mover: i64 = inner.current_player()
        while mover == CHANCE:
            inner.apply_action(draw_outcome(inner.chance_outcomes(), self.rng))
            mover = inner.current_player()
        self._returns = None
        if mover == TERMINAL or inner.is_terminal():
            returns = self.returns()
            self.finish(SCORED if self.game.kind().one_side else WIN if min(returns) < max(returns) else DRAW)
        elif self._actions >= self._limit:
            self.finish(UNFINISHED)
        else:
            self.turn_to(mover)

    def turn_to(self, mover: i64) -> None:
        """A turn is a run of one seat's actions, and a round ends before any seat's second turn."""
        bit = 1 << int(mover)
        if self._moved & bit and (mover != self._last or self.game.seats == 1):
            self.round += 1
            self._moved = 0
        self._moved |= bit
        self.seat = mover

    def act(self, spiel_action: i64) -> None:
        self.inner.apply_action(spiel_action)
        self._actions += 1
        self._last = self.seat

    def list_actions(self, legal: IntBuffer) -> None:
        if self.ending == PLAYING:
            numbers: list[int] = self._game.action_table.offered(self.inner, self.seat)
            for number in numbers:
                legal.add(number)

    def step(self, action: i64) -> None:
        self.act(action % OWN_NUMBERS)
        self.begin()

    def copy(self, rng: Rng) -> EngineState:
        return self.with_inner(self.inner.clone(), rng)

    def with_inner(self, inner: Any, rng: Rng) -> SpielState:
        """A state as far on as this one, around another of OpenSpiel's."""
        clone = SpielState(self.game, rng, inner, self.seed, self._limit)
        clone._actions, clone._last, clone._moved = self._actions, self._last, self._moved
        clone.seat, clone.round, clone.ending, clone.handicaps = self.seat, self.round, self.ending, self.handicaps
        return clone

    def returns(self) -> list[float]:
        returns = self._returns
        if returns is None:
            returns = self._returns = [float(value) + 0.0 for value in self.inner.returns()]  # never -0.0
        return returns

    def score(self, seat: i64) -> float:
        return self.returns()[seat]

    def chance_hash(self) -> int:
        """The history holds the outcomes of chance, where the generator's own results would differ in every game."""
        checksum: int = zlib.crc32(str(self.inner.history()).encode())
        return checksum

    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"history": self.inner.history()}
        if self.seed >= 0:
            data["deal"] = self.seed
        return data

    def view_of(self, seat: i64) -> View:
        return SpielView(self, seat)

    def picture(self) -> str:
        return re.sub(r"\x1b\[[\d;]*m", "", str(self.inner)).rstrip().lstrip("\n") or "(OpenSpiel shows nothing.)"


@final
class SpielView(View):
    def __init__(self, state: SpielState, seat: i64) -> None:
        super().__init__(state, seat)
        self._own: Final = state
        self._game: Final[Any] = state.game

    @property
    def information_state(self) -> str:
        """All that the seat has seen, in OpenSpiel's words. It is empty in a game that offers none."""
        return str(self.data().get("information_state", ""))

    @property
    def observation(self) -> str:
        """What the seat sees now, likewise."""
        return str(self.data().get("observation", ""))

    def data(self) -> dict[str, Any]:
        return library.seen(self._own.inner, self.seat)

    def picture(self) -> str:
        """Where the observation is the shorter of the two, it may leave out what the seat remembers."""
        if self._game.hides_nothing:
            return self._own.picture()
        texts = [self.observation, self.information_state]
        shown = "\n".join(texts[: 1 if len(texts[0]) >= len(texts[1]) else 2])
        return re.sub(r"\x1b\[[\d;]*m", "", shown).strip("\n") or "(OpenSpiel shows this seat nothing.)"

    def add_features(self, features: Features) -> None:
        """OpenSpiel's own tensor for the seat; or else the words of its texts, each with its place."""
        if self._game.tensor_method:
            tensor: list[float] = getattr(self._own.inner, self._game.tensor_method)(self.seat)
            for at, value in enumerate(tensor):
                features.amount(combine(_TENSOR, at), value)
            return
        for text in self.data().values():
            for at, word in enumerate(re.findall(r"\w+|\S", text)):
                features.flag(combine(_TENSOR, at), key_of(word))

    def add_action_features(self, action: i64, features: Features) -> None:
        features.flag(ACTION, action % OWN_NUMBERS)
        features.flag(combine(ACTION, 1), self._state.game.action_words(action).option)

    def determinize(self, rng: Rng) -> EngineState:
        return self._own.with_inner(self._game.resampled(self._own.inner, self.seat, rng), rng)
