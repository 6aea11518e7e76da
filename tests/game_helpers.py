"""What the tests of the built-in games share."""

import json
import math
import pickle
import random

from helpers import Z_999, offered, play


def random_play(state, seed):
    """Plays a state to its end at random. Yields it before each action, and at the end."""
    chance = random.Random(seed)
    while not state.is_over:
        yield state
        state.apply(chance.choice(state.legal_actions()))
    yield state


def choice(player, state):
    """The name of the action that a player takes for the seat to move. As in a run, it is not asked a forced one."""
    legal = state.legal_actions()
    return state.action_name(player.choose(state.view(state.current_seat), legal) if len(legal) > 1 else legal[0])


def lowest_likely(values):
    """The lower end of a 99.9% interval for the mean."""
    return values.mean() - Z_999 * values.std() / math.sqrt(len(values))


def play_with_copies(state, chance):
    """Plays at random, and asserts that a clone, a snapshot and a pickle each continue the same game.

    After each action, yields the state before it, the action, and the copies, which have played it too.
    """
    while True:
        before, snapshot = state.clone(), state.snapshot()
        copies = [state.clone(), state.game.from_snapshot(json.loads(json.dumps(snapshot)))]
        copies += [pickle.loads(pickle.dumps(state))] if state.is_over or chance.random() < 0.1 else []
        for copy in copies:
            assert (copy.snapshot(), offered(copy)) == (snapshot, offered(state))
            assert (copy.current_seat, copy.outcome, copy.winners()) == (state.seat, state.outcome, state.winners())
        if state.is_over:
            assert all(copy.picture() == state.picture() for copy in copies)
            return
        action = chance.choice(state.legal_actions())
        results = [play(copy, action).snapshot() for copy in copies]
        assert state.snapshot() == snapshot
        assert results == [play(state, action).snapshot()] * len(copies) and before.snapshot() == snapshot
        yield before, action, copies
