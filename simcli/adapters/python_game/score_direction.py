"""Whether the lowest score is the best: what a game declares, or else what its trial games plainly show."""

from __future__ import annotations

import collections
import math
import numbers
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from simcli.authoring.class_checks import mentions, refuse
from simcli.authoring.game import Game
from simcli.engine.rng import Rng
from simcli.engine.state import WIN, EngineState
from simcli.supervision import watchdog

if TYPE_CHECKING:
    from simcli.adapters.python_game.game import PlainGame

LOW, HIGH = -1, 1
USUALLY = 0.85  # where the lowest score wins, it decides at least this share of the games
SURE, UNLIKELY = 1_000, 1 / 30  # the likelihood ratios at which a test ends
MOST_TRIALS = 150
PATIENCE = 6  # trials in a row that say nothing; five times as many, once some have spoken for the lowest score
ACTIONS = 20_000  # or this many actions in such games
TRIES = 10  # from which a player that steers by the score picks its move
DEPTH = 3  # the most actions in a cooperative table's try, which ends once the score changes


def declared(user_game: Game) -> bool | None:
    """A game may use the name for something of its own, such as a method. It then declares nothing."""
    value: Any = user_game.lowest_wins
    if isinstance(value, numbers.Integral) and value in (0, 1):
        return bool(value)
    if isinstance(value, str) and not mentions(type(user_game), Game, "lowest_wins"):
        refuse(type(user_game), "must say `lowest_wins = True` or `lowest_wins = False`")
    return None


def turns_scores_round(game: PlainGame) -> bool:
    """Whether `lowest_wins` is a switch of the game's own, by which its `score` already rises as a seat does well.

    It spoils `game`.
    """
    state = _Trials(game).play(0, [])
    before = state.scores()
    vars(game.user_game)["lowest_wins"] = False
    after = state.scores()
    return before != after and len({round(one + other, 6) for one, other in zip(before, after, strict=True)}) == 1


def lowest_wins_trials(game: PlainGame) -> bool | None:
    """None if the trial games say nothing either way. `game` must take its highest score to be the best.

    Among rivals, the winners must nearly always have the lowest score: at random, which most games fail at once, and
    then between players who steer it up and down, since random ones may only lose by overshooting. A cooperative table
    must win by steering its score down, on deals that it loses by steering it up.
    """
    trials = _Trials(game)
    if game.has_one_side():
        return trials.verdict(trials.of_table) if trials.score_moves() else None
    return trials.verdict(trials.of_random_rivals) and trials.verdict(trials.of_steering_rivals)


def _likelihood(is_low: bool, by_chance: float) -> float:
    """How much likelier a result is if the lowest score wins, than if scores have nothing to do with winning."""
    return 1 - USUALLY + (USUALLY / by_chance if is_low else 0.0)


class _Trials:
    """Each `of_` method plays on one seed, and returns its `_likelihood`, or 1 if it says nothing."""

    def __init__(self, game: PlainGame) -> None:
        self._game, self._seats, self._actions = game, range(game.seats), 0
        self._depth = DEPTH if game.has_one_side() else 1
        self._low_winners: set[frozenset[int]] = set()  # the roles, or else the seats, that won with the lowest score

    def verdict(self, trial: Callable[[int], float]) -> bool | None:
        """Wald's sequential test. A side that always wins, and always scores little, shows nothing."""
        ratio, silent, self._actions = 1.0, 0, 0
        for seed in range(MOST_TRIALS):
            found, silent = trial(seed), silent + 1
            if found != 1:
                ratio, silent = ratio * found, 0
                self._actions = self._actions if ratio >= SURE else 0
            if ratio <= UNLIKELY:
                return False
            if ratio >= SURE and len(self._low_winners) != 1:
                return True
            if silent >= PATIENCE * (5 if ratio > 1 else 1) or self._actions >= ACTIONS:
                break
        return False if ratio < 1 else None

    def score_moves(self) -> bool:
        return any(self.play(seed, []).scores() != self._game.new_state(seed).scores() for seed in range(PATIENCE))

    def of_table(self, seed: int) -> float:
        low, high = (self.play(seed, [aim] * len(self._seats)) for aim in (LOW, HIGH))
        is_telling = high.is_over and (low.ending == WIN) != (high.ending == WIN)
        return _likelihood(low.ending == WIN, 0.5) if is_telling else 1.0

    def of_random_rivals(self, seed: int) -> float:
        return self._of_winners(self.play(seed, []))

    def of_steering_rivals(self, seed: int) -> float:
        return self._of_winners(self.play(seed, [HIGH if (seat + seed) % 2 else LOW for seat in self._seats]))

    def _of_winners(self, state: EngineState) -> float:
        totals: dict[int, float] = collections.defaultdict(float)
        for seat in self._seats:
            totals[state.side_of(seat)] += state.score(seat)
        won, ranked = sorted(totals[side] for side in set(map(state.side_of, state.winners()))), sorted(totals.values())
        if not 0 < len(won) < len(ranked) or ranked[0] == ranked[-1]:
            return 1.0
        lowest = ranked[: len(won)]
        if won == lowest:
            self._low_winners.add(frozenset(state.role_of(at) if self._game.roles else at for at in state.winners()))
        ways = math.comb(ranked.count(lowest[-1]), lowest.count(lowest[-1]))
        return _likelihood(won == lowest, ways / math.comb(len(ranked), len(won)))

    def play(self, seed: int, aims: list[int]) -> EngineState:
        """Each seat steers its score in the direction of its aim. With no aims, all play at random."""
        state, rng = self._game.new_state(seed), Rng(seed)
        while not state.is_over and self._actions < ACTIONS:
            legal = state.legal_actions()
            if aims and len(legal) > 1:
                rng.shuffle(legal)
                tries = (legal * self._depth)[:TRIES]
                state = max((self._tried(state, action, aims, rng) for action in tries), key=lambda each: each[0])[1]
            else:
                self._step(state, rng.choice(legal))
        return state

    def _tried(self, state: EngineState, action: int, aims: list[int], rng: Rng) -> tuple[Any, EngineState]:
        """How well the mover likes where an action leads, a win above all; and that position."""
        seat, later, steps = state.seat, state.clone_with(Rng(rng.seed())), 1
        side = [each for each in self._seats if state.side_of(each) == state.side_of(seat)]
        self._step(later, action)
        while steps < self._depth and not later.is_over and later.scores() == state.scores():
            self._step(later, rng.choice(later.legal_actions()))
            steps += 1
        result = 1 if later.win_share(seat) else -1 if later.is_over or not later.side_in_play(seat) else 0
        return (result, aims[seat] * sum(later.score(each) - state.score(each) for each in side) / steps), later

    def _step(self, state: EngineState, action: int) -> None:
        state.step(action)
        watchdog.step()
        self._actions += 1
