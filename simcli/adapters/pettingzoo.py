"""Any game as a PettingZoo environment, in which agents act in turn (AEC)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from simcli.adapters.python_game.every_action import DECLARE
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng, as_seed, derive
from simcli.engine.view import View
from simcli.errors import InputError, PlayError

SURVEYED = 6_000  # random actions, whose positions give each feature its place in an observation
SHARED_PLACES = 64  # for the features that those did not have
LARGEST = 1e4

Observation = dict[str, Any]


class GameEnv(AECEnv):  # type: ignore[misc]
    """Agent `seat_0` is the first seat. Action number n is `action_names[n]`. Rewards come at the end."""

    def __init__(self, game: EngineGame, render_mode: str | None = None) -> None:
        super().__init__()
        self.game, self.render_mode = game, render_mode
        self.metadata = {"name": game.about.name, "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.action_names = game.all_actions()
        if not self.action_names:
            raise InputError(f"The actions of {game.about.title} cannot all be listed. {DECLARE}")
        self._numbers = {key: number for number, key in enumerate(self.action_names)}
        self._places = {key: place for place, key in enumerate(_usual_features(game), SHARED_PLACES)}
        self.possible_agents = [f"seat_{seat}" for seat in range(game.seats)]
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST, LARGEST, (SHARED_PLACES + len(self._places),), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seed, self._games = int(np.random.default_rng().integers(2**62)), 0

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def encode(self, view: View, legal: Sequence[int]) -> Observation:
        """What an agent observes, from what a strategy's `choose` is given."""
        observation = self._blank()
        for key, value in view.features().items():
            observation["observation"][self._places.get(key, key % SHARED_PLACES)] += value
        observation["observation"].clip(-LARGEST, LARGEST, out=observation["observation"])
        observation["action_mask"][list(self._numbered(view, legal))] = 1
        return observation

    def decode(self, number: int, view: View, legal: Sequence[int]) -> int:
        """The one of the legal actions that an agent's action stands for."""
        numbered = self._numbered(view, legal)
        if int(number) not in numbered:
            raise ValueError(f"Action {number} is not legal here. Choose one whose action_mask is 1.")
        return numbered[int(number)]

    def _numbered(self, view: View, legal: Sequence[int]) -> dict[int, int]:
        try:
            return {self._numbers[view.game.action_key(action)]: action for action in legal}
        except KeyError as error:
            raise PlayError(f"{error} is on offer, but is not among the actions that were listed. {DECLARE}") from None

    def _blank(self) -> Observation:
        return {name: np.zeros(box.shape, box.dtype) for name, box in self.observation_spaces["seat_0"].items()}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Without a seed, it deals the next game after the last."""
        if seed is not None:
            self._seed, self._games = as_seed(seed), 0
        self._games += 1
        self.position = self.game.new_state(derive(self._seed, self._games))
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._go_on()

    def observe(self, agent: str) -> Observation:
        state, seat = self.position, self.possible_agents.index(agent)
        if state.is_over:
            return self._blank()
        return self.encode(state.view(seat), state.legal_actions() if seat == state.current_seat else ())

    def step(self, action: int | None) -> None:
        agent, state = self.agent_selection, self.position
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, and needs an action.")
        state.step(self.decode(action, state.view(state.current_seat), state.legal_actions()))
        self._go_on()
        if self.render_mode == "human":
            self.render()

    def _go_on(self) -> None:
        state = self.position
        self.agent_selection: str = self.possible_agents[max(0, state.current_seat)]
        if state.is_over:
            self.rewards = dict(zip(self.possible_agents, state.returns(), strict=True))
            (self.truncations if state.outcome == "unfinished" else self.terminations).update(
                dict.fromkeys(self.agents, True)
            )
            self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode != "human":
            return self.position.picture()
        print(self.position.picture())
        return None

    def close(self) -> None:
        pass


def _usual_features(game: EngineGame) -> list[int]:
    keys, state, rng = set[int](), game.new_state(0), Rng(0)
    for step in range(SURVEYED):
        if state.is_over:
            state = game.new_state(step)
        else:
            keys |= state.view(state.current_seat).features().keys()
            state.step(rng.choice(state.legal_actions()))
    return sorted(keys)
