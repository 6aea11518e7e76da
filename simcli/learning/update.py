"""One update of a network, as a task for a worker, so that several trainings can learn at the same time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simcli.learning import rewards
from simcli.learning.config import LearnerConfig, at
from simcli.learning.ppo import LossWeights, Optimizer
from simcli.learning.self_play import Decisions
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk
from simcli.storage.rows import Rows


@dataclass(frozen=True, kw_only=True)
class UpdateTask(Task):
    """The `result` of its chunk is the optimiser after the update."""

    config: LearnerConfig
    optimizer: Optimizer
    rows: Sequence[Rows]
    decisions: Sequence[Decisions]
    schedule: float  # from 0 to 1
    adapting_from: float  # where in the schedules it began, if it goes on from other rules; or else 0
    centre: float  # of the returns, where they are scores
    spread: float
    seed: tuple[int, ...]

    def play(self) -> Chunk:
        config, optimizer, recorded, schedule = self.config, self.optimizer, self.decisions, self.schedule
        if count := sum(len(each.table) for each in recorded):
            final = rewards.final_rewards(config, self.rows, at(config.shaping, schedule), self.centre, self.spread)
            one_side = self.rows[0].metadata.kind.one_side
            batch = rewards.batch_of(recorded, final, one_side, len(optimizer.matrix), config.gae_lambda)
            shortness = min(1.0, config.kl_decisions * sum(map(len, self.rows)) / count)
            kl, barrier = at(config.kl_weight, schedule) * shortness, 0.0
            if began := self.adapting_from:  # at first nothing ties it to its old ways
                kl, barrier = kl * max(0.0, (schedule - began) / (1 - began)), at(config.barrier_weight, schedule)
            weights = LossWeights(at(config.entropy_weight, schedule), kl, barrier)
            optimizer.update(
                config, batch, at(config.learning_rate, schedule), weights, np.random.default_rng(self.seed)
            )
            keys, counts = (np.concatenate([each.unknown[part] for each in recorded]) for part in (0, 1))
            optimizer.add_features(keys, counts, config.max_features)
        return Chunk(self.first, 0, result=optimizer)
