# compiled by mypyc
"""Guides a search in wildCard: rollouts to the end, by a random one of the usual styles in each seat."""

from __future__ import annotations

import math
from typing import Final, cast, final

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.engine.view import View
from simcli.games.wildcard.cards import FOOD, GOLD, PASS
from simcli.games.wildcard.game import WildCard
from simcli.games.wildcard.state import WildCardState
from simcli_strategies.search.guide import Guide
from simcli_strategies.wildcard.players import Rush, Trader, Turtle


@final
class WildCardGuide(Guide):
    def __init__(self, game: WildCard) -> None:
        super().__init__(game)
        self._game: Final = game
        self._styles: Final = [[style().policy(game) for style in (Trader, Turtle, Rush)] for _ in range(game.seats)]
        self.prior_policy = Trader().policy(game)
        self.shortlist = 16
        self.prior_bonus = 0.25
        self.rollout_weight = 4_000.0
        self.horizon = 30
        self.noise = 0.1

    def rollout_policy(self, seat: i64, rng: Rng) -> Policy:
        styles = self._styles[seat]
        return styles[rng.below(len(styles))]

    def rollout_action(self, policy: Policy, view: View, legal: IntBuffer) -> i64:
        """The players are deterministic, so some trades are made at random. A random attack would be fatal."""
        if legal.items[0] == PASS and policy.rng.random() < self.noise:
            return legal.items[policy.rng.below(legal.count)]
        return policy.choose(view, legal)

    def logit(self, state: EngineState, seat: i64) -> float:
        civ = cast(WildCardState, state).civs[seat]
        stock = float(civ.total(FOOD, GOLD))
        income = float(civ.total(FOOD, GOLD) + self._game.resources_a_turn(civ)) - stock
        means = float(self._game.strength(civ)) + 0.3 * income + 0.1 * math.sqrt(max(0.0, stock))
        return 3.0 * math.log(1.0 + max(0.0, means))


def guide(game: EngineGame) -> Guide:
    return WildCardGuide(cast(WildCard, game))
