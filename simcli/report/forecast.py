"""How long a command still has to run, from the pace of what it has done."""

from __future__ import annotations

import time
from collections.abc import Callable

EARLY = 0.25  # before this share of its first training, a player's games are far longer than they will be
TRAINING_GAMES_COUNTED = 100  # until games are played, training games give the pace. They weigh as much as this many.


class Forecast:
    """A command trains players and plays games, in any order. `clock` gives seconds."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began = self._updated = clock()
        self.expected = 0  # games in all
        self.games = 0  # those that are stored
        self._timed_games, self._timed_since = 0, clock()
        self._training_games, self._training_seconds = 0.0, 0.0
        self._trainings_ahead = 0.0  # seconds
        self.adaptation_ahead = 0.0  # how long the next one will take, as a share of a training from nothing
        self._whole_training = 0.0  # the seconds of that training, as far as they are known
        self._is_adapting, self._adaptations = False, 0  # and those since the first games
        self._training: tuple[float, float, float] | None = None  # when it first reported, how far it was then and now
        self._training_began: float | None = None
        self._has_played, self._done = False, 0.0

    def play(self, games: int) -> None:
        """The pace counts from the first games on, as the workers' start is no part of it."""
        if self._has_played:
            self._timed_games += games
        else:
            self._timed_since = self._clock()
        self.games += games
        self._has_played = True

    def skip(self, games: int) -> None:
        self.games += games

    def note_training_games(self, games: int, seconds: float) -> None:
        """The latest count most, since games get shorter as a player learns."""
        self._training_games = 0.9 * self._training_games + games
        self._training_seconds = 0.9 * self._training_seconds + seconds

    def expect_trainings(self, seconds: float) -> None:
        """Says how long the trainings will take that come after the next one."""
        self._trainings_ahead = seconds

    def begin_training(self, is_adaptation: bool = False) -> None:
        self._training, self._training_began, self._is_adapting = None, self._clock(), is_adaptation

    def train(self, done: float) -> None:
        self._training = (*self._training[:2], done) if self._training else (self._clock(), done, done)
        if self._is_adapting and done > self._training[1]:
            self.adaptation_ahead = 0.0
        elif done > self._training[1]:
            self._whole_training = (self._clock() - self._training[0]) / (done - self._training[1])

    def end_training(self) -> None:
        """Adaptations that recur between games, as in a search, count as part of their pace."""
        assert self._training_began is not None
        self._adaptations += bool(self._is_adapting and self._timed_games)
        if not (self._is_adapting and self._adaptations > 1):
            self._timed_since += self._clock() - self._training_began
        self._training = self._training_began = None

    @property
    def elapsed(self) -> float:
        return self._clock() - self._began

    @property
    def is_early(self) -> bool:
        """Whether the only games so far are those of a player that has just begun to learn."""
        return not self._has_played and self._training is not None and self._training[2] < EARLY

    def left(self) -> float | None:
        """In seconds. None while there is no pace to go by."""
        now, left = self._clock(), self._trainings_ahead + self.adaptation_ahead * self._whole_training
        if self._training and (gained := self._training[2] - self._training[1]) > 0:
            left += (now - self._training[0]) * (1 - self._training[2]) / gained
        elif self._training_began is not None and not self._training_games:
            return None
        games, seconds = self._timed_games, 0.0
        if games:
            seconds = (now if self._training_began is None else self._training_began) - self._timed_since
        if self._training_games:
            games += TRAINING_GAMES_COUNTED
            seconds += TRAINING_GAMES_COUNTED * self._training_seconds / self._training_games
        return left + max(0, self.expected - self.games) * seconds / games if games else None

    def done(self) -> float:
        """From 0 to 1. It never falls: when there turns out to be more to do, it only rises more slowly."""
        if (left := self.left()) is not None:
            now = self._clock()
            spent, self._updated = now - self._updated, now
            self._done += (1 - self._done) * spent / (spent + left) if spent else 0.0
        return self._done
