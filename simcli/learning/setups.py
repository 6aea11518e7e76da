"""The set-ups under which a player trains, and the playing of games there."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.engine.about import RANDOM_DECKS
from simcli.engine.rng import derive
from simcli.engine.survey import Survey
from simcli.errors import PlayError
from simcli.learning import player_file
from simcli.learning.player_file import unpack
from simcli.learning.policy import NetworkPolicy
from simcli.learning.self_play import FROZEN, LEARNER, Table
from simcli.learning.work import Work
from simcli.loading.players import Player
from simcli.loading.source import Source
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.local.worker import Task, plan_player_for
from simcli.running.plan_player import PlanPlayer
from simcli.running.runner import check_kind
from simcli.stats.fair_shares import Sides
from simcli.stats.returns import merits, returns
from simcli.storage.chunk import Chunk
from simcli.storage.rows import Array, Rows


class Setup:
    """One set of rules at one table size, with any bans and gifts. It makes the plans of its games."""

    def __init__(self, plan: Plan, seed: int, teacher: Player | None = None) -> None:
        blank = (player_file.untrained(plan.about.name).pack(),)
        learner, self._frozen = (Player(label, Source("learned"), weights=blank) for label in (LEARNER, FROZEN))
        handicap = {"forbid": plan.forbid, "forbid_everyone": plan.forbid_everyone, "give": plan.give}
        rules = {**plan.rules, RANDOM_DECKS: True} if RANDOM_DECKS in plan.rules else plan.rules  # to be good with any
        self.plan = Plan(plan.game, plan.seats, plan.preset, rules, (learner,), 1, seed, measured=False)
        self.plan = replace(self.plan, interventions=plan.interventions, **handicap)  # type: ignore[arg-type]
        self.metadata = RunMetadata.of(self.plan)
        self.one_side = self.metadata.kind.one_side
        self.table = Table(pickle.dumps(self.plan), () if plan.forbid or plan.give else self.metadata.options)
        if teacher is not None:
            alone = replace(self.plan, players=(teacher,))
            among = alone if self.one_side else replace(alone, against=(learner,))
            self.table = replace(self.table, with_teacher=pickle.dumps(among), of_teacher=pickle.dumps(alone))

    def contest(self) -> Plan:
        """The learner has one seat among frozen players; or with one side, every seat."""
        return self.plan if self.one_side else replace(self.plan, against=(self._frozen,), forbid=(), give={})

    def rows(self, chunk: Chunk) -> Rows:
        rows = Rows.of(succeeded(chunk), self.metadata)
        check_kind(rows)
        return rows

    def survey(self) -> Work[Survey]:
        (chunk,) = yield [_SurveyTask(self.table.plan, 1, 0, False)]
        found: Survey = succeeded(chunk).result
        return found


def setups_for(plans: Sequence[Plan], seed: int, teacher: Player | None = None) -> list[Setup]:
    """Their deals are apart from those of any command with the same seed."""
    return [Setup(plan, derive(derive(seed, 1 << 50), at), teacher) for at, plan in enumerate(plans)]


class _SurveyTask(Task):
    def play(self) -> Chunk:
        return Chunk(self.first, 0, result=plan_player_for(self.plan).game.survey())


@dataclass(frozen=True, kw_only=True)
class ContestTask(Task):
    """The plan is the same for any two players, so that a worker keeps it ready. They go by their networks alone."""

    learner: bytes  # as `SavedPlayer.pack` gives them
    frozen: bytes
    max_decisions: int

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        for player, own in zip(plan_player.lineup.players, plan_player.policies, strict=True):
            for policy in own:
                assert isinstance(policy, NetworkPolicy)
                policy.copy_from(unpack(self.frozen if player.label == FROZEN else self.learner).policy(careful=False))
                policy.experience = None
        return plan_player.play(self.first, count, False, self.max_decisions)

    def checked(self, plan_player: PlanPlayer, chunk: Chunk, seconds: float) -> Chunk:
        """What outlives a game is looked for in the games before and after training."""
        return chunk


def played_for(rows: Rows) -> Array:
    """By game and seat: `EngineState.returns`. Among OpenSpiel's rivals that is the score, and not the win."""
    metadata = rows.metadata
    return merits(rows) if metadata.plays_for_score and not metadata.is_scored else returns(rows)


def surplus(plan: Plan, rows: Rows) -> Array:
    """By game: the first player's return, less the mean of all sides. With one side, it is just its return."""
    got = played_for(rows)
    if rows.metadata.kind.one_side:
        return got[:, 0]
    seats = np.array(Lineup.of(plan).focal_seats)
    own = got[np.arange(len(got)), seats[(np.arange(len(got)) + rows.first - 1) % len(seats)]]
    sides = Sides(rows)
    found: Array = own - (got / sides.partners().sum(axis=2)).sum(axis=1) / sides.counts[:, 0]
    return found


def succeeded(chunk: Chunk) -> Chunk:
    if chunk.failure is not None:
        raise TrainingError(f"A training game failed. {chunk.failure.message}", chunk.failure.of_rules)
    return chunk


class TrainingError(PlayError):
    def __init__(self, message: str, of_rules: bool) -> None:
        super().__init__(message)
        self.of_rules = of_rules
