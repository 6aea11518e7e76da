"""Rows of a made-up game whose true win rates are known exactly."""

import numpy as np
from msgspec.structs import replace

from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.storage.rows import Rows


class Lottery:
    """A seat wins in proportion to its weight, its strategy's, and a factor for sitting after the first strategy."""

    def __init__(self, seat_weights, strategy_weights, neighbour=1.0, draws=0.0, **options):
        plan = PlanOptions(seats=len(seat_weights), **options).plan()
        bare = {"game_measures": [], "seat_measures": [], "round_measures": [], "facts": [], "charts": [], "groups": []}
        self.metadata = replace(RunMetadata.of(plan), **bare)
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
        seats = self.metadata.seats
        of_games, of_seats = np.zeros((games, 6)), np.zeros((games, seats, 6))
        of_games[:, 2] = winner == seats
        of_games[:, 3] = rng.geometric(0.1, games)
        of_seats[:, :, 2] = self.seatings[index]
        of_seats[:, :, 3] = winner[:, None] == np.arange(seats)
        return Rows(self.metadata, first, of_games, of_seats)


class Cast:
    """Seats are dealt the roles in `deck`, shuffled or in order. Each side wins in proportion to its weight.

    `teams` maps a team to its roles. A side's weight is `weights[its team or role]`, or 1. With `ties`, that share
    of games has a second winning side. A card of None is no role.
    """

    def __init__(self, seats, deck, teams=None, weights=None, shuffled=True, draws=0.0, ties=0.0, **options):
        self.lottery = Lottery([1] * seats, [1] * 4, **options)
        roles, teams = list(dict.fromkeys(card for card in deck if card)), teams or {}
        self.metadata = replace(self.lottery.metadata, roles=roles, teams=list(teams))
        team_of = {role: team for team, members in teams.items() for role in members}
        self.roles = np.array([roles.index(card) if card else np.nan for card in deck])
        self.teams = np.array([list(teams).index(team_of[card]) if card in team_of else np.nan for card in deck])
        self.weights = np.array([(weights or {}).get(team_of.get(card, card), 1.0) for card in deck])
        self.shuffled, self.draws, self.ties = shuffled, draws, ties

    def rows(self, rng, games):
        plain, seats = self.lottery.rows(rng, games), self.metadata.seats
        cards = np.tile(np.arange(len(self.roles)), (games, 1))
        cards = (rng.permuted(cards, axis=1) if self.shuffled else cards)[:, :seats]
        team = self.teams[cards]
        together = (team[:, :, None] == team[:, None, :]) | np.eye(seats, dtype=bool)
        # A race of exponential clocks, one a side, which its first seat holds.
        clocks = np.take_along_axis(rng.exponential(1 / self.weights[cards]), together.argmax(axis=2), axis=1)
        first = clocks.min(axis=1, keepdims=True)
        second = np.where(clocks > first, clocks, np.inf).min(axis=1, keepdims=True)
        won = clocks <= np.where(rng.random((games, 1)) < self.ties, second, first)
        drawn = rng.random(games) < self.draws
        plain.games[:, 2] = drawn
        plain.seats[:, :, 3] = won / won.sum(axis=1, keepdims=True) * ~drawn[:, None]
        named = [self.roles[cards], *([team] if self.metadata.teams else [])]
        of_seats = np.dstack([plain.seats[:, :, :3], *named, plain.seats[:, :, 3:]])
        return Rows(self.metadata, 1, plain.games, of_seats)
