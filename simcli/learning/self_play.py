"""Training games, as tasks for the workers that play every other game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.match import Match
from simcli.learning.player_file import Keys, unpack
from simcli.learning.policy import DECISION_COLUMNS, Experience, NetworkPolicy
from simcli.plans.plan import Plan
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.storage.chunk import Chunk
from simcli.storage.rows import Array
from simcli.supervision.data_files import Digests

LEARNER, FROZEN = "learned", "learned (frozen)"  # the labels of the players in a training plan


@dataclass(frozen=True)
class Decisions:
    """What a worker recorded. The two sparse matrices have a column for each row of the network's matrix."""

    table: Array  # by decision and `DECISION_COLUMNS`
    positions: Any  # by decision
    actions: Any  # by action of each decision
    unknown: tuple[Keys, Keys]  # the keys of features that the network lacks, and how often each came up

    def column(self, name: str) -> Array:
        return self.table[:, DECISION_COLUMNS.index(name)]


@dataclass(frozen=True)
class TrainingTask(Task):
    """The plan stays the same from one iteration to the next, so that a worker keeps it ready. The players change."""

    learner: bytes = b""  # as `SavedPlayer.pack` gives them
    frozen: bytes = b""
    recorded: Sequence[int] = ()  # the rows of the line-up whose decisions the chunk's `result` holds
    max_decisions: int = 1 << 40

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        experience, policies = Experience(), []
        for row, (player, own) in enumerate(zip(plan_player.lineup.players, plan_player.policies, strict=True)):
            saved = unpack(self.frozen if player.label == FROZEN else self.learner)
            for policy in own:
                assert isinstance(policy, NetworkPolicy)
                policy.network, policy.temperature, policy.cutoff = (
                    saved.network,
                    saved.info.temperature,
                    saved.info.cutoff,
                )
                policy.experience = experience if row in self.recorded else None
                policies.append(policy)

        def count_game(match: Match) -> None:
            experience.game += 1

        chunk = plan_player.play(self.first, count, False, self.max_decisions, count_game)
        for policy in policies:
            policy.experience = None
        if chunk.failure is not None or not self.recorded:
            return chunk
        return replace(chunk, result=_decisions(experience, len(unpack(self.learner).matrix)))

    def files_used(self, plan: Plan) -> Digests:
        return plan.game.files_used()

    def checked(self, plan_player: PlanPlayer, chunk: Chunk, seconds: float) -> Chunk:
        """What outlives a game is looked for in the games before and after training."""
        return chunk


def _array(buffer: IntBuffer | FloatBuffer, kind: type[Any]) -> NDArray[Any]:
    return np.asarray(memoryview(buffer.items)[: buffer.count]).astype(kind)


def _decisions(experience: Experience, columns: int) -> Decisions:
    table = _array(experience.decisions, np.float64).reshape(-1, len(DECISION_COLUMNS))
    parts = _array(experience.inputs.values, np.float32), _array(experience.inputs.rows, np.int32)
    starts = np.append(np.int32(0), _array(experience.ends, np.int32))
    spans = sparse.csr_array((*parts, starts), shape=(len(starts) - 1, columns))
    sizes = 1 + table[:, DECISION_COLUMNS.index("actions")].astype(np.int64)
    is_position = np.zeros(spans.shape[0], dtype=bool)
    is_position[np.cumsum(sizes) - sizes] = True
    keys, counts = np.unique(_array(experience.unknown, np.int64), return_counts=True)
    return Decisions(table, spans[np.flatnonzero(is_position)], spans[np.flatnonzero(~is_position)], (keys, counts))
