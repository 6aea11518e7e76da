"""Any game as a PettingZoo environment, in which agents act in turn (AEC)."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from simcli.adapters.action_numbers import ActionNumbers
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng, as_seed, derive
from simcli.engine.state import PLAYING, UNFINISHED, EngineState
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
        self._numbers = ActionNumbers(game)
        self.action_names = self._numbers.names
        features, self._can_win_when_out = _survey(game, self._numbers)
        self._places = {key: place for place, key in enumerate(features, SHARED_PLACES)}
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
        observation["action_mask"][list(self._numbers.of(view.game, legal))] = 1
        return observation

    def decode(self, number: int, view: View, legal: Sequence[int]) -> int:
        """The one of the legal actions that an agent's action stands for."""
        numbered = self._numbers.of(view.game, legal)
        if int(number) not in numbered:
            raise ValueError(f"Action {number} is not legal here. Choose one whose action_mask is 1.")
        return numbered[int(number)]

    def _blank(self) -> Observation:
        return {name: np.zeros(box.shape, box.dtype) for name, box in self.observation_spaces["seat_0"].items()}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Without a seed, it deals the next game after the last."""
        if seed is not None:
            self._seed, self._games = as_seed(seed), 0
        self._games += 1
        self._moves: list[int] = []
        self.position = self._replayed()
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None  # PettingZoo's note of whose turn it is, while other agents leave
        self._go_on()

    def observe(self, agent: str) -> Observation:
        state, seat = self.position, self.possible_agents.index(agent)
        legal = state.legal_actions() if seat == state.current_seat else ()
        if state.ending == UNFINISHED:  # it was only cut short, so it shows no secret that the end of a game would
            state = state.clone()
            state.ending = PLAYING
        return self.encode(state.view(seat), legal)

    def step(self, action: int | None) -> None:
        agent, state = self.agent_selection, self.position
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, and needs an action.")
        state.step(self.decode(action, state.view(state.current_seat), state.legal_actions()))
        self._moves.append(int(action))
        self._go_on()
        if self.render_mode == "human":
            self.render()

    def _go_on(self) -> None:
        state = self.position
        self.agent_selection: str = self.agents[0] if state.is_over else self.possible_agents[state.current_seat]
        for agent in self.agents:
            seat = self.possible_agents.index(agent)
            if state.is_over and state.ending != UNFINISHED:
                self.terminations[agent], self.rewards[agent] = True, state.return_of(seat)
            elif self._moves and not state.side_in_play(seat) and not self._can_win_when_out:
                self.terminations[agent] = True
            else:
                self.truncations[agent] = state.is_over
        self._accumulate_rewards()
        self._deads_step_first()

    def render(self) -> str | None:
        if self.render_mode != "human":
            return self.position.picture()
        print(self.position.picture())
        return None

    def close(self) -> None:
        pass

    def __deepcopy__(self, memo: dict[int, Any]) -> GameEnv:
        twin = memo[id(self)] = object.__new__(type(self))
        memo.update({id(fixed): fixed for fixed in (self.game, self._places, self._numbers.listed)})
        memo[id(self.action_names)] = list(self.action_names)
        if hasattr(self, "position"):
            memo[id(self.position)] = self.position.clone()
        twin.__dict__.update(copy.deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the seed and the moves. A snapshot would lack what each seat has done, which it observes."""
        if hasattr(self, "position") and not self._can_be_replayed():
            raise PlayError(
                "This environment cannot be pickled, because its seed and its moves do not lead to its position. "
                "If you changed the position yourself, use copy.deepcopy. If not, `simcli check` finds the cause."
            )
        return {name: value for name, value in vars(self).items() if name != "position"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "_moves" in state:
            self.position = self._replayed()

    def _replayed(self) -> EngineState:
        state, names = self.game.new_state(derive(self._seed, self._games)), list(self.action_names)
        for number in self._moves:
            state.step(self._numbers.of(self.game, state.legal_actions())[number])
        self.action_names[:] = names
        return state

    def _can_be_replayed(self) -> bool:
        try:
            states = self._replayed(), self.position
        except KeyError:  # one of the moves is not on offer
            return False
        for state in states:
            state.legal_actions()  # the rules may roll a die to list them
        return repr(states[0].snapshot()) == repr(states[1].snapshot())


def _survey(game: EngineGame, numbers: ActionNumbers) -> tuple[list[int], bool]:
    """From random games: the keys of the features, and whether a seat can win after its whole side went out."""
    keys, late_wins, gone, state, rng = set[int](), False, set[int](), game.new_state(0), Rng(0)
    for step in range(SURVEYED):
        if state.is_over:
            late_wins = late_wins or not gone.isdisjoint(state.winners())
            state = game.new_state(step)
            continue
        keys |= state.view(state.current_seat).features().keys()
        legal, gone = state.legal_actions(), {seat for seat in range(game.seats) if not state.side_in_play(seat)}
        try:
            numbers.of(game, legal)
        except PlayError as error:
            raise InputError(str(error)) from None
        state.step(rng.choice(legal))
    return sorted(keys), late_wins
