"""The set-ups under which a player trains, and the playing of games there."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.errors import PlayError
from simcli.learning import player_file
from simcli.learning.rewards import played_for
from simcli.learning.self_play import FROZEN, LEARNER, Decisions, TrainingTask
from simcli.learning.work import Work
from simcli.loading.players import Player
from simcli.loading.source import Source
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.runner import check_kind
from simcli.stats.fair_shares import Sides
from simcli.storage.rows import Array, Rows


class Setup:
    """One set of rules at one table size, with any bans and gifts. It makes the plans of its training games."""

    def __init__(self, plan: Plan, seed: int) -> None:
        blank = (player_file.untrained(plan.about.name).pack(),)
        self._learner, self._frozen = (Player(label, Source("learned"), weights=blank) for label in (LEARNER, FROZEN))
        handicap = {"forbid": plan.forbid, "forbid_everyone": plan.forbid_everyone, "give": plan.give}
        self.plan = Plan(plan.game, plan.seats, plan.preset, plan.rules, (self._learner,), 1, seed, measured=False)
        self.plan = replace(self.plan, interventions=plan.interventions, **handicap)  # type: ignore[arg-type]
        self.metadata = RunMetadata.of(self.plan)
        self.one_side = self.metadata.kind.one_side
        self.has_handicap = bool(plan.forbid or plan.give)

    def self_play(self) -> Games:
        return Games(self, self.plan, range(2))

    def with_ban(self, option: str) -> Games:
        """Only the seats with the ban learn from it, or the others would come to count on bans."""
        return Games(self, replace(self.plan, forbid=(option,), forbid_everyone=self.one_side), [0])

    def frozen_among_learners(self) -> Games:
        plan = replace(self.plan, players=(self._frozen,), against=(self._learner,), forbid=(), give={})
        return Games(self, plan, [1])

    def learner_among_frozen(self) -> Games:
        return Games(self, replace(self.plan, against=(self._frozen,), forbid=(), give={}), [0])


@dataclass(frozen=True)
class Games:
    setup: Setup
    plan: Plan
    recorded: Sequence[int]  # see `TrainingTask`
    first: int = 1
    count: int = 0


@dataclass(frozen=True)
class Played:
    games: Games
    rows: Rows
    decisions: Decisions | None
    files: dict[str, str]  # as `Source.files_used`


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


def play(games: Sequence[Games], learner: bytes, frozen: bytes, max_decisions: int) -> Work[list[Played]]:
    chunks = yield [
        TrainingTask(
            *(pickle.dumps(each.plan), each.first, each.count, False),
            learner=learner,
            frozen=frozen if each.plan.against else b"",
            recorded=each.recorded,
            max_decisions=max_decisions,
        )
        for each in games
    ]
    played = []
    for chunk, each in zip(chunks, games, strict=True):
        if chunk.failure is not None:
            raise TrainingError(f"A training game failed. {chunk.failure.message}", chunk.failure.of_rules)
        rows = Rows.of(replace(chunk, result=None), each.setup.metadata)
        check_kind(rows)
        played.append(Played(each, rows, chunk.result, chunk.data_files))
    return played


class TrainingError(PlayError):
    def __init__(self, message: str, of_rules: bool) -> None:
        super().__init__(message)
        self.of_rules = of_rules
