import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import simcli
from helpers import ROOT, write
from simcli.adapters.python_game.every_action import completed
from simcli.loading import registry

EXAMPLES = [str(ROOT / "examples" / f"{name}.py") for name in ("court", "fief", "reef", "harvest")]
WORDS = """
    from simcli import Game

    class Words(Game):
        def actions(self, state, seat): return [f"say x{state.rng.randrange(10**9)}", "pass"]

        def apply(self, state, seat, action):
            state.next_turn()
            if state.round > 3: state.finish(winner=0)

    class Few(Words):
        def actions(self, state, seat): return ["pass", ("bid", state.round)]

        def all_actions(self): return ["pass", ("bid", 1), ("bid", 2)]
"""


@pytest.mark.compiled
@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice, such as to observe an array in place of a mask too
@pytest.mark.parametrize("game", [*registry.games(), *EXAMPLES, "openspiel:kuhn_poker"])
def test_pettingzoos_own_tests_pass(game):
    api_test(simcli.env(game), num_cycles=300)
    seed_test(lambda: simcli.env(game), num_cycles=100)


def test_the_mask_is_the_legal_actions_and_the_rewards_are_the_returns():
    env, rng, got = simcli.env("wildcard", seats=3, set={"army.archer": 3}), np.random.default_rng(0), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, got[agent], ended, cut, _ = env.last()
        allowed, state = np.flatnonzero(seen["action_mask"]), env.position
        assert {env.action_names[each] for each in allowed} == set(map(state.action_name, state.legal_actions()))
        if not state.is_over:
            features = state.view(state.current_seat).features()
            assert seen["observation"].sum() == pytest.approx(sum(features.values()), rel=1e-4)
        env.step(None if ended or cut else rng.choice(allowed))
    assert [got[agent] for agent in env.possible_agents] == env.position.returns()
    assert sum(got.values()) == pytest.approx(1)


def test_actions_that_cannot_be_listed_get_an_error_that_says_what_to_declare():
    write("words.py", WORDS)
    with pytest.raises(simcli.InputError, match=r"all_actions\(self\)"):
        simcli.env("words.py:Words")
    env = simcli.env("words.py:Few", seats=2)
    assert env.action_names == ["pass", "bid 1", "bid 2"]
    env.reset(seed=0)
    for _ in range(4):
        env.step(0)
    with pytest.raises(simcli.PlayError, match=r"'bid 3' is on offer.*all_actions"):
        env.last()


def test_actions_that_random_play_never_meets_are_listed_by_their_like():
    found = completed(["buy Old Mill", "bid 1", "bid 3", "pass"], ["Old Mill", "Palace"])
    assert found == {"buy Old Mill", "buy Palace", "bid 1", "bid 2", "bid 3", "pass"}
