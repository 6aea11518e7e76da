"""Challenges a learned player with players that do not share its faults.

Each challenger takes one seat at a table of the judge, or every seat if all are on one side. It plays twice as many
games at each step, until its gain is plainly large or plainly small, or its part of the budget is spent. Budgets count
actions and never seconds, so that every machine comes to the same result.
"""

from __future__ import annotations

import math
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.engine.rng import derive
from simcli.experiments.arms import Arm
from simcli.experiments.budget import whole_rotations
from simcli.inputs import player_specs
from simcli.learning.config import CONFIG
from simcli.learning.player_file import Challenge, unpack
from simcli.learning.setups import surplus
from simcli.learning.training import Advance
from simcli.learning.work import Work, together
from simcli.loading.players import Player
from simcli.loading.source import Source
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.moments import Moments
from simcli.storage.chunk import Chunk
from simcli.storage.rows import Array, Rows

SHARE = 0.2  # of the games of all the trainings, for all the challengers
COMPILED_TRAINING = 3  # a compiled game is played so fast that a game of training takes as long as this many
STRATEGIES, COPIES = 0.2, 0.2  # their parts of that, once the trained rival has had its own. The search has the rest.
FIRST_GAMES, TASKS = 48, 8
MOST_GAMES, MOST_OF_SEARCH, MOST_OF_SLOW = 1_536, 256, 48
SURE = 0.9995  # the level of the interval that ends a challenge early
ITERATIONS = 8, 100  # of the search: the fewest that are worth trying, and the most
SEARCH_GAMES = 40, 96  # the fewest that are worth playing, and as many as will show a gain of 20 percentage points
SHUNNED = 0.1  # an option is shunned if it is taken in less than this share of its offers
MOST_SHUNNED, TIMES, SCREEN_GAMES = 6, (1, 10), 24  # a copy takes one once, or whenever it can up to ten times


class _Failed(Exception):
    """A challenger's game could not be played."""


@dataclass(frozen=True, kw_only=True)
class ChallengeTask(Task):
    """The `result` of its chunk is how many actions were applied, those that a player only imagined included."""

    max_decisions: int

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        def counts() -> Array:
            imagined = sum(getattr(policy, "actions", 0) for own in plan_player.policies for policy in own)
            return np.array([plan_player.game.actions_applied, imagined])

        before = counts()
        chunk = plan_player.play(self.first, count, False, self.max_decisions)
        return replace(chunk, result=int((counts() - before).max()))

    def checked(self, plan_player: PlanPlayer, chunk: Chunk, seconds: float) -> Chunk:
        return chunk


@dataclass(frozen=True)
class _Games:
    rows: list[Rows]
    chunks: list[Chunk]
    cost: float  # in actions


class Challenges:
    def __init__(self, plan: Plan, judge: Player, advance: Advance) -> None:
        """`judge` has its weights."""
        infos = [unpack(each).info for each in judge.weights]
        self._usual, self._judge, self._advance = replace(plan, position=None, interventions=None), judge, advance
        self._scale, self._longest = infos[0].scale, max(200, round(8 * infos[0].decisions_per_game))
        self._budget, self._spent = budget_of(judge, plan), 0.0
        self._own = self._plan(judge, judge)
        self._metadata = RunMetadata.of(self._own)
        self._own_games: dict[tuple[int, int], _Games] = {}
        self._unit = 1.0  # the actions of an ordinary game
        self.files: dict[str, str] = {}  # that the challengers have used

    def run(self, strategies: Sequence[Player], with_own_kind: bool) -> Work[list[Challenge]]:
        """`with_own_kind` adds those that are made from the judge: the search, and copies that insist on an option."""
        sample = yield from self._of_judge(1, whole_rotations(FIRST_GAMES, self._usual))
        self._unit, self._spent = sample.cost / sum(map(len, sample.rows)), 0.0
        works = [self._tried(each, STRATEGIES * self._budget / len(strategies)) for each in strategies]
        found: list[Challenge | None] = [*(yield from together(works))]
        if with_own_kind:
            before = self._spent
            copy = yield from self._insisting(sample)
            found += [(yield from self._search(sample, (1 - STRATEGIES) * self._budget - self._spent + before)), copy]
        return [each for each in found if each is not None]

    def _plan(self, player: Player, rival: Player) -> Plan:
        arm = Arm.of([player], [] if player is rival else [rival])
        return arm.plan(self._usual, 1, derive(0, 1 << 45) % (1 << 62))

    def _play(self, plan: Plan, first: int, count: int) -> Work[_Games]:
        size, pickled, metadata = math.ceil(count / TASKS), pickle.dumps(plan), RunMetadata.of(plan)
        chunks = yield [
            ChallengeTask(pickled, at, min(size, first + count - at), False, max_decisions=self._longest)
            for at in range(first, first + count, size)
        ]
        for chunk in chunks:
            self.files |= chunk.data_files
            if chunk.failure is not None:
                raise _Failed(chunk.failure.message.splitlines()[0])
        rows = [Rows.of(replace(chunk, result=None), metadata) for chunk in chunks]
        decisions = sum(float(each.of_games("decisions").sum()) for each in rows)
        cost = max(1.0, decisions, sum(chunk.result for chunk in chunks))
        self._spent += cost / self._unit
        self._advance(min(1.0, self._spent / max(1.0, self._budget)))
        return _Games(rows, chunks, cost)

    def _of_judge(self, first: int, count: int) -> Work[_Games]:
        if (first, count) not in self._own_games:
            self._own_games[first, count] = yield from self._play(self._own, first, count)
        return self._own_games[first, count]

    def _add_gains(self, sums: Moments, plan: Plan, first: int, count: int) -> Work[float]:
        """Returns what that has cost, in ordinary games."""
        played = yield from self._play(plan, first, count)
        gains = np.concatenate([surplus(plan, each) for each in played.rows])[:, None]
        if self._metadata.kind.one_side:
            own = yield from self._of_judge(first, count)
            gains = gains - np.concatenate([surplus(self._own, each) for each in own.rows])[:, None]
        sums.add(first, [gains, np.ones_like(gains)])
        return played.cost / self._unit

    def _against_judge(self, player: Player) -> tuple[Plan, Moments]:
        plan = self._plan(player, player if self._metadata.kind.one_side else self._judge)
        return plan, Moments(len(Lineup.of(plan).seatings), 1)

    def _tried(self, player: Player, budget: float, words: str = "", first: int = 1) -> Work[Challenge | None]:
        """Its interval is about these very trainings, and so allows only for the chance in the games."""
        (plan, sums), strategy = self._against_judge(player), player.strategy(self._usual.about.name)
        most = MOST_GAMES if not strategy.slow else MOST_OF_SEARCH if words else MOST_OF_SLOW
        count = whole_rotations(2 * TASKS if strategy.slow or strategy.looks_ahead else FIRST_GAMES, plan)
        games, cost, clear = 0, 0.0, CONFIG.clear_gain * self._scale
        while count >= plan.seats:
            try:
                cost += yield from self._add_gains(sums, plan, first + games, count)
            except _Failed as error:
                return Challenge(words or player.label, UNKNOWN, failure=str(error))
            games += count
            gain = sums.ratio(0, False)
            gain = replace(gain, ceiling=self._scale / 2, pairs=games)
            if gain.high < clear or gain.bounds(SURE)[0] > clear / 2:
                break
            count = int(min(games, most - games, (budget - cost) * games / cost)) // plan.seats * plan.seats
        return (
            Challenge(words, gain, player.source.name, player.arguments, cost / games)
            if words
            else Challenge(player.label, gain, cost=cost / games)
        )

    def _search(self, sample: _Games, budget: float) -> Work[Challenge | None]:
        """An iteration plays on for about two rounds, or to the end of a game for a score."""
        if self._usual.build_game().why_no_samples:
            return None
        metadata = self._metadata
        decisions, rounds = (
            np.concatenate([each.of_games(name) for each in sample.rows]).mean() for name in ("decisions", "rounds")
        )
        own = decisions / (1 if metadata.kind.one_side else metadata.seats)
        cost = max(1e-9, own * (0.5 if metadata.plays_for_score else min(0.5, 1.5 / rounds)))  # of each iteration
        if budget < SEARCH_GAMES[0] * ITERATIONS[0] * cost:
            return None
        iterations = int(np.clip(budget / SEARCH_GAMES[1] / cost, *ITERATIONS))
        arguments = player_specs.arguments([("iterations", iterations), ("rollout", "learned")])
        search = Player("search", Source("ismcts"), arguments, weights=self._judge.weights)
        return (yield from self._tried(search, budget, f"a search that it guides (ismcts, {iterations} iterations)"))

    def _insisting(self, sample: _Games) -> Work[Challenge | None]:
        """A few games with each copy pick the best one, which then plays others."""
        counts: dict[str, Array] = {}
        for option, own in (item for chunk in sample.chunks for item in chunk.options.items()):
            counts[option] = counts.get(option, 0) + np.array(own[:2])
        budget, games = COPIES * self._budget, whole_rotations(SCREEN_GAMES, self._usual)
        shunned = [
            each for each, (offered, taken) in counts.items() if offered >= FIRST_GAMES and taken < SHUNNED * offered
        ]
        shunned.sort(key=lambda option: (-counts[option][0], option))
        ways = [(option, times) for option in shunned[:MOST_SHUNNED] for times in TIMES][: int(budget / 2 / games)]

        def copy(option: str, times: int) -> Player:
            given = [*self._judge.keywords(self._usual.about.name).items(), ("insist", option), ("times", times)]
            return replace(self._judge, label="copy", arguments=player_specs.arguments(given), file="")

        def screened(way: tuple[str, int]) -> Work[tuple[float, float]]:
            plan, sums = self._against_judge(copy(*way))
            try:
                cost = yield from self._add_gains(sums, plan, 1, games)
            except _Failed:
                return -math.inf, games
            return sums.total(0, 0), cost

        if not (found := (yield from together(map(screened, ways)))):
            return None
        option, times = ways[max(range(len(ways)), key=lambda at: found[at][0])]
        words = f"a copy that has to choose '{option}' {'once' if times == 1 else f'up to {times} times'} in a game"
        left = budget - sum(cost for _, cost in found)
        return (yield from self._tried(copy(option, times), left, words, 1 + games))


def budget_of(judge: Player, plan: Plan) -> float:
    """In ordinary games. The trained rival, and the contest that measured it, have had their part already."""
    infos = [unpack(each).info for each in judge.weights]
    games = [info.decisions / info.decisions_per_game if info.decisions else info.games for info in infos]
    left = SHARE * sum(games) - (CONFIG.rival + CONFIG.contest) * games[0]
    return left if plan.about.is_python else COMPILED_TRAINING * left


def gain_is_clear(gain: Estimate, scale: float) -> bool:
    """Large enough, and at a level that allows for about ten challengers."""
    return gain.value >= CONFIG.clear_gain * scale and gain.bounds(0.99)[0] > 0
