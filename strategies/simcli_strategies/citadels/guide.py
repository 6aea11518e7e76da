# compiled by mypyc
"""The search's guide for Citadels: planners play the rollouts, and each city's prospects are then scored."""

from __future__ import annotations

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.game import EngineGame
from simcli.engine.state import PLAYING, EngineState
from simcli.games.citadels.bitsets import lowest, popcount
from simcli.games.citadels.constants import COLOUR_COUNT, SPECIAL
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.piles import OF_COLOUR
from simcli.games.citadels.state import CitadelsState
from simcli.games.citadels.zones import CitadelsPlayer
from simcli_strategies.citadels.district_values import MAX_ROUNDS, ROUNDS_PER_DISTRICT
from simcli_strategies.citadels.players import Planner
from simcli_strategies.search.guide import Guide

# What each of these is worth, in points.
DISTRICT: Final = 1.0
GOLD: Final = 0.8
FIRST_CARD: Final = 1.6  # the first buildable card in the hand; each further one is worth 0.7 of the last
CROWN: Final = 0.7
INCOME: Final = 0.2  # a district that pays income or has a power, for each round that is left
# By the number of colours in a city: the share of the bonus for all colours that it is credited with.
COLOUR_SHARES: Final = vec[float]([(colours / COLOUR_COUNT) ** 3 for colours in range(COLOUR_COUNT + 1)])


@final
class CitadelsGuide(Guide):
    def __init__(self, game: Citadels) -> None:
        super().__init__(game)
        self._game: Final = game
        self.prior_policy = Planner().policy(game)
        for seat in range(game.seats):
            self.set_rollout_policy(seat, Planner().policy(game))
        self.shortlist = 8
        self.prior_bonus = 0.1
        self.rollout_weight = 4_000.0
        self.horizon = 2
        self.evaluation_weight = 0.3

    def logit(self, state: EngineState, seat: i64) -> float:
        game, now = self._game, cast(CitadelsState, state)
        player = now.zones.players[seat]
        points = float(game.score(player))
        if state.ending != PLAYING:
            return points / 3.0
        to_build = max(i64(0), game.city_size - now.zones.largest_city)
        rounds = min(float(MAX_ROUNDS), ROUNDS_PER_DISTRICT * float(to_build))
        if rounds:
            points += self._city_prospects(player, rounds) + (CROWN if now.crown == seat else 0.0)
        points += min(1.0, 0.3 + rounds / 4.0) * self._resources(player)
        return points / (2.5 + 0.35 * rounds)

    def _city_prospects(self, player: CitadelsPlayer, rounds: float) -> float:
        game, kinds = self._game, player.city.kinds
        worth = DISTRICT * float(player.city.size)
        for colour in range(i64(COLOUR_COUNT)):
            alike = float(popcount(kinds & OF_COLOUR[colour]))
            if colour != SPECIAL:
                worth += INCOME * rounds * float(game.turn_income) * alike * (0.8 + 0.2 * alike)
            elif game.powers:
                worth += INCOME * rounds * alike
        share = COLOUR_SHARES[popcount(player.city.colours)]
        return worth + (0.0 if game.has_all_colours(player) else float(game.bonus_all_colours) * share)

    def _resources(self, player: CitadelsPlayer) -> float:
        """The value of a player's gold, and of the cards that it could be spent on."""
        game, gold = self._game, float(player.gold)
        worth, each = GOLD * (min(gold, 6.0) + 0.5 * max(0.0, gold - 6.0)), FIRST_CARD
        kinds = player.hand.kinds if game.duplicates else player.hand.kinds & ~player.city.kinds
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            worth += (
                each + 0.3 * float(game.points[district] - game.cost[district]) + 0.08 * float(game.points[district])
            )
            each *= 0.7
        return worth


def guide(game: EngineGame) -> Guide:
    return CitadelsGuide(cast(Citadels, game))
