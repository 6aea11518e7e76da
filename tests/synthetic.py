"""Rows of a made-up game whose true win rates are known exactly."""

from dataclasses import replace

import numpy as np

from simcli.batch.description import Description
from simcli.batch.experiment import Experiment
from simcli.batch.lineup import Lineup
from simcli.batch.rows import Rows


class Lottery:
    """A seat wins in proportion to its weight, its strategy's, and a factor for sitting after the first strategy."""

    def __init__(self, seat_weights, strategy_weights, neighbour=1.0, draws=0.0, **options):
        plan = Experiment(seats=len(seat_weights), **options).plan()
        bare = {"game_measures": [], "seat_measures": [], "round_measures": [], "facts": [], "charts": [], "groups": []}
        self.description = replace(Description.of(plan), **bare)
        self.seatings = np.array(Lineup.of(plan).seatings)
        weights = np.array(seat_weights) * np.array(strategy_weights)[self.seatings]
        weights = weights * np.where(np.roll(self.seatings, 1, axis=1) == 0, neighbour, 1.0)
        self.chances = (1 - draws) * weights / weights.sum(axis=1, keepdims=True)

    def seat_rate(self, seat):
        return self.chances[:, seat].mean()

    def strategy_rate(self, strategy):
        return self.chances[self.seatings == strategy].mean()

    def rows(self, rng, games, first=1):
        index = (np.arange(games) + first - 1) % len(self.seatings)
        winner = (rng.random(games)[:, None] >= self.chances[index].cumsum(axis=1)).sum(axis=1)
        seats = self.description.seats
        of_games, of_seats = np.zeros((games, 6)), np.zeros((games, seats, 6))
        of_games[:, 2] = winner == seats
        of_games[:, 3] = rng.geometric(0.1, games)
        of_seats[:, :, 2] = self.seatings[index]
        of_seats[:, :, 3] = winner[:, None] == np.arange(seats)
        return Rows(self.description, first, of_games, of_seats)
