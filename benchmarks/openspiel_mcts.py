"""`ismcts` against OpenSpiel's `MCTSBot` in Connect Four, at equal iterations. `make mcts` runs this."""

from __future__ import annotations

import math
import statistics
import sys

import pyspiel
from scipy import stats

import simcli
from simcli.adapters.openspiel.state import OWN_NUMBERS
from simcli.engine.buffers import IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.rng import derive
from simcli.loading.players import find_player

TARGET = 0.45
PAIRS = {100: 400, 1_000: 100}  # by iterations; each pair is a game in either colour
# As in OpenSpiel's python/examples/mcts.py: one random rollout for each simulation, and the solver on.
UCT_C = 2.0
ROLLOUTS = 1
MEMORY_MB = 1_000


def points(game: EngineGame, iterations: int, seat: int, seed: int) -> float:
    """What `ismcts` gets from one game in this seat: 1, a half for a draw, or 0."""
    theirs = pyspiel.load_game("connect_four")
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, derive(seed, 0) % 2**31)
    bot = pyspiel.MCTSBot(theirs, evaluator, UCT_C, iterations, MEMORY_MB, True, derive(seed, 1) % 2**31, False)
    policy = find_player(f"ismcts(iterations={iterations})", game.about.name).policy(game)
    policy.reset(derive(seed, 2))
    state, board, legal = game.new_state(seed), theirs.new_initial_state(), IntBuffer()
    while not state.is_over:
        state.fill_legal(legal)
        if legal.count == 1:
            action = legal.items[0]
        elif state.current_seat == seat:
            action = policy.choose(state.view(seat), legal)
        else:
            column = bot.step(board)
            action = next(each for each in legal.as_list() if each % OWN_NUMBERS == column)
        state.apply(action)
        board.apply_action(action % OWN_NUMBERS)
    return float(board.returns()[seat] + 1) / 2


def main() -> None:
    game, short = simcli.load_game("openspiel:connect_four"), False
    for iterations, pairs in PAIRS.items():
        first, second = ([points(game, iterations, seat, 2 * n + seat) for n in range(pairs)] for seat in (0, 1))
        both = first + second
        score = statistics.mean(both)
        error = math.sqrt((statistics.variance(first) + statistics.variance(second)) / pairs) / 2
        margin = stats.t.ppf(0.975, 2 * pairs - 2) * error
        short |= score < TARGET
        print(
            f"{iterations:,} iterations: ismcts scores {score:.1%} ({score - margin:.1%} to {score + margin:.1%}), "
            f"with {both.count(1)} wins, {both.count(0.5)} draws and {both.count(0)} losses; "
            f"{statistics.mean(first):.1%} moving first and {statistics.mean(second):.1%} second. "
            f"The target is {TARGET:.0%}.",
            flush=True,
        )
    sys.exit(short)


if __name__ == "__main__":
    main()
