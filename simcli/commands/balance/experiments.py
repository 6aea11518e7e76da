"""How a balance check makes plans and plays them."""

from __future__ import annotations

import enum
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.commands.balance.effort import Effort
from simcli.engine.about import Kind
from simcli.engine.state import DRAW, UNFINISHED
from simcli.loading.players import Player
from simcli.plans.lineup import Lineup
from simcli.plans.options import MAX_SEED
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.fair_shares import Sides
from simcli.stats.moments import Labels, Moments
from simcli.stats.returns import payoffs
from simcli.stats.tally import Tally
from simcli.storage.folder import safe_name
from simcli.storage.rows import Array, Rows

LEARNED_PACE = 0.1  # in a compiled game, a learned player is far slower than others, and plays this share of the games
FEWEST_LEARNED = 200
LEARNED_WORK = 30  # for the progress bar: how many games of hand-written players take as long as one of those
MIN_DECISIONS, MIN_ACTIONS = 2, 6  # a seat has had its say once it has reached either


@enum.unique
class Stage(enum.IntEnum):
    """Each experiment has deals of its own, so that nothing is judged on the games that picked it."""

    LINE_UP = 0
    RANKING = 1
    AGAINST_RANDOM = 2
    SELF_PLAY = 3
    LEARNED_PLAY = 4
    DEALS = 5
    DUELS = 6
    SKILL = 7
    PLAY_OFF = 8
    VALUES = 9
    SCREENED_BANS = 10
    BANS = 11  # and the next few numbers, one for each good player
    LEARNED_BANS = 20
    PILOT = 21
    RANDOM_PLAY = 22
    CARDS = 23
    STEPS = 24
    EVOLVING = 30
    ADAPTED = 31
    ADAPTED_CONTEST = 32


@dataclass(frozen=True)
class ObservedGames:
    """A plan's games, with what was seen of their course."""

    name: str
    plan: Plan
    players: str  # in words
    tally: Tally
    had_no_choice: Estimate  # the share of games in which some seat had no say
    leader: Estimate  # the early leader's win rate
    opener: Estimate  # the wins of whoever moved first, over a fair share; unknown if that is always one seat
    undecided: Estimate  # the share of games that were drawn or unfinished

    @property
    def labels(self) -> list[str]:
        return labels_of(self.plan)

    @property
    def decided(self) -> float:
        """The share of games that somebody won."""
        return self.tally.outcome_counts["win"] / self.tally.games

    @property
    def is_lopsided(self) -> bool:
        obstacle = self.tally.lopsidedness.for_sides
        return obstacle is not None and obstacle.best is not None


@dataclass(frozen=True)
class Contest:
    name: str
    plan: Plan
    share: Estimate  # the part of the wins that went to the first player's side; or the table's win rate or score
    fair: float  # that side's fair part
    influence: float  # 1 over the size of that side


class Experiments:
    """Adds its plans to `row_source`, under names that start with `prefix`."""

    def __init__(self, plan: Plan, effort: Effort, row_source: LiveRows, prefix: str = "") -> None:
        self.plan, self.effort, self.row_source, self.prefix = plan, effort, row_source, prefix
        self.game = plan.build_game()
        self.about, self.kind = self.game.about, self.game.kind()

    def seed(self, stage: int) -> int:
        return (self.plan.seed * 100 + stage) % MAX_SEED

    def is_slow(self, player: Player) -> bool:
        return player.strategy(self.about.name).slow

    def plan_for(self, players: Sequence[Player], against: Sequence[Player], games: int, stage: int) -> Plan:
        """These rules with other players, in whole rotations. A search or a learned player plays fewer games."""
        if any(each.is_learned for each in (*players, *against)) and not self.about.is_python:
            games = min(games, max(FEWEST_LEARNED, round(games * LEARNED_PACE / self.about.pace)))
        if any(map(self.is_slow, [*players, *against])):
            games = min(games, self.effort.searched)
        return replace(
            self.plan,
            players=tuple(players),
            against=tuple(against),
            games=math.ceil(games / self.plan.seats) * self.plan.seats,
            seed=self.seed(stage),
            mixed=False,
            fixed_seats=False,
            forbid=(),
            forbid_everyone=False,
            give={},
            measured=False,
        )

    @property
    def learned_work(self) -> int:
        return 1 if self.about.is_python else LEARNED_WORK

    def work(self, games: int, player: Player) -> int:
        """For the progress bar: what so many games come to with this player, who may get fewer and take longer."""
        share = self.plan_for([player], (), self.effort.each, 0).games / self.effort.each
        return round(games * share * (self.learned_work if player.is_learned else 1))

    def add(self, name: str, plan: Plan) -> str:
        """Returns the name under which the plan is played and stored."""
        plans, stem = self.row_source.plans, self.prefix + safe_name(name).lower()
        name = next(each for n in range(len(plans) + 1) if (each := stem + f"_{n + 1}" * bool(n)) not in plans)
        plans[name] = plan
        return name

    def contest(self, purpose: str, plan: Plan) -> Contest:
        return self.contests(purpose, {"": plan})[""]

    def contests(self, purpose: str, plans: dict[str, Plan]) -> dict[str, Contest]:
        keys = {self.add(f"{purpose} {key}", plan): key for key, plan in plans.items()}
        seats = {key: np.array(Lineup.of(plan).focal_seats) for key, plan in plans.items()}
        sums = {key: Moments(len(seats[key]), 1) for key in plans}
        sides = {key: np.zeros(2) for key in plans}
        for name, rows in self.row_source.sequential(list(keys)):
            key, dealt = keys[name], Sides(rows)
            counted = np.ones((len(rows), 1)) if self.kind.one_side else rows.of_seats("win").any(axis=1, keepdims=True)
            sums[key].add(rows.first, [of_seat(payoffs(rows), seats[key], rows), counted.astype(float)])
            sides[key] += [
                (1 / dealt.counts).sum(),
                (1 / of_seat(dealt.partners().sum(axis=2), seats[key], rows)).sum(),
            ]
        contests = {}
        for name, key in keys.items():
            fair, influence = (sides[key] / plans[key].games).tolist() if self.game.teams else (1 / self.plan.seats, 1)
            share = sums[key].ratio(0, self.kind is not Kind.SCORED, seats[key])
            contests[key] = Contest(name, plans[key], share, fair, influence)
        return contests

    def observe(self, name: str, plan: Plan, players: str) -> ObservedGames:
        """Plays a plan, and follows the course of its games."""
        plan = replace(plan, track_progress=True)
        name = self.add(name, plan)
        tally, sums, openers = None, Moments(len(Lineup.of(plan).seatings), 4), set()
        for _, rows in self.row_source.sequential([name]):
            tally = tally or Tally(rows.metadata)
            tally.add(rows)
            wins, led, ones = np.nan_to_num(rows.of_seats("win")), rows.of_seats("early_leader"), np.ones(len(rows))
            had_no_choice = (rows.of_seats("seat_decisions") < MIN_DECISIONS) & (
                rows.of_seats("seat_actions") < MIN_ACTIONS
            )
            first = rows.of_games("first_seat") if "first_seat" in self.game.game_measures else np.nan * ones
            opened = first[:, None] == np.arange(1, plan.seats + 1)
            openers |= set(first[~np.isnan(first)].tolist())
            decided = wins.any(axis=1)
            tops = [
                had_no_choice.any(axis=1),
                (led * (wins > 0 if self.game.teams else wins)).sum(axis=1),
                (opened * wins).sum(axis=1),
                np.isin(rows.of_games("outcome"), (DRAW, UNFINISHED)),
            ]
            bottoms = [ones, led.sum(axis=1), opened.any(axis=1) & decided, ones]
            sums.add(rows.first, [np.stack(part, axis=1).astype(float) for part in (tops, bottoms)])
        assert tally is not None
        no_choice, leader, opener, undecided = (sums.ratio(at, True) for at in range(4))
        opener = opener.scaled(plan.seats) if len(openers) > 1 else UNKNOWN
        return ObservedGames(name, plan, players, tally, no_choice, leader, opener, undecided)


def labels_of(plan: Plan) -> list[str]:
    return list(dict.fromkeys(player.label for player in plan.everybody))


def of_seat(values: Array, seats: Labels, rows: Rows) -> Array:
    """A column with one seat's value in each game. `seats` names it for each seating."""
    games = np.arange(len(rows))
    picked: Array = values[games, seats[(games + rows.first - 1) % len(seats)]][:, None]
    return picked
