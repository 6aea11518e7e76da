"""The training loop: play some games, improve the network, and repeat until the budget is spent."""

from __future__ import annotations

import io
import json
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np

from simcli.learning import rewards
from simcli.learning.budgets import Budget
from simcli.learning.player_file import FORMAT, Info, SavedPlayer
from simcli.learning.ppo import Optimizer
from simcli.learning.tables import Arena, Games, Played, Table
from simcli.plans import records
from simcli.storage.rows import Array

STAGES = 10  # after each tenth of the budget, training keeps a copy of the player, and can be resumed
TASKS = 8  # of one iteration. It is fixed, so that the number of workers changes nothing.
# These fall in a straight line as training goes on, from the first value to the second.
LEARNING_RATE = 3e-3, 1e-4
ENTROPY = 0.06, 0.01  # the bonus for keeping several actions likely, which explores, and mixes play where that pays
ANCHORING = 0.0, 0.6  # see `Optimizer.gradient`
SHORT_GAME = 4  # decisions. In a longer game each one matters less, so the anchoring is weaker in proportion.
REVIVAL = 0.3, -0.05  # see `Optimizer.gradient`; only for a player that goes on from other rules
SHAPING = 0.5, -0.25  # see `rewards.final_rewards`; it stops at 0
# A finished player drops the actions that it kept only to explore, and may draw the others at a lower temperature.
SHARP, CUTOFF = 0.35, 0.05
NO_GAIN = 0.02  # training winds down once it surely gains less than this share of a win in two stages


class Progress(msgspec.Struct):
    """All that a training has counted so far. With the optimiser's arrays, it is enough to resume."""

    schedule: float  # from 0 to 1
    stage: int = 0
    last_stage: int = STAGES
    iteration: int = 0
    games: int = 0
    decisions: int = 0
    lengths: dict[int, tuple[float, float]] = {}  # by table: the mean and the median decisions of a game
    centre: float = 0.0  # of the returns, where they are scores
    spread: float = 0.0
    games_by_stage: list[int] = []  # the games so far, at the end of each
    results: list[list[tuple[float, float]]] = []  # by stage: means and their variances, for `_has_settled`


class Training:
    """With `opponent`, the learner has one seat against it. Otherwise it plays itself."""

    def __init__(
        self,
        arena: Arena,
        tables: Sequence[Table],
        start: SavedPlayer,
        budget: Budget,
        seed: int,
        opponent: bytes = b"",
    ) -> None:
        self.arena, self.tables, self._budget, self.seed, self._opponent = arena, tables, budget, seed, opponent
        self._start = start
        self._optimizer = Optimizer.starting_from(start.keys, start.matrix)
        self.progress = Progress(budget.start)
        if start.info.decisions_per_game:
            self.progress.lengths = dict.fromkeys(range(len(tables)), (start.info.decisions_per_game,) * 2)
        self.copies: list[bytes] = []  # of the player after each stage

    @property
    def spent(self) -> float:
        """In stages."""
        budget, progress = self._budget, self.progress
        return STAGES * (progress.games / budget.games if budget.games else progress.decisions / budget.decisions)

    def run(self, on_iteration: Callable[[int], None], on_stage: Callable[[], None] = lambda: None) -> SavedPlayer:
        """`on_iteration` is told how many decisions were played."""
        progress = self.progress
        with ThreadPoolExecutor(1) as thread:
            while self.spent < progress.last_stage:
                stage: list[Played] = []
                signs = []
                while self.spent < progress.stage + 1:
                    # The workers play the next games while this process learns from the last ones.
                    player, schedule, before = self._packed(), progress.schedule, progress.decisions
                    learning = thread.submit(self._learn, stage, schedule, progress.iteration) if stage else None
                    stage = self._play(player)
                    if learning is not None:
                        learning.result()
                    self._count(stage)
                    signs += [self._signs(each) for each in stage]
                    on_iteration(progress.decisions - before)
                if stage:
                    self._learn(stage, progress.schedule, progress.iteration)
                self._end_stage([each for each in signs if each is not None])
                on_stage()
        return self.player()

    def player(self) -> SavedPlayer:
        """As it plays outside training."""
        lengths = [mean for mean, _ in self.progress.lengths.values()]
        info = msgspec.structs.replace(
            self._start.info,
            games=self._start.info.games + self.progress.games,
            decisions_per_game=round(sum(lengths) / len(lengths), 1),
            temperature=1.0,
            cutoff=CUTOFF,
        )
        return SavedPlayer(info, self._optimizer.keys, self._optimizer.matrix.copy())

    def max_decisions(self) -> int:
        """Early games may drag on, so one is cut off at four times the median length."""
        return round(max(100, *(4 * median for _, median in self.progress.lengths.values() or [(0, 500)])))

    def _packed(self) -> bytes:
        return SavedPlayer(Info(FORMAT, self._start.info.game), self._optimizer.keys, self._optimizer.matrix).pack(
            False
        )

    def _play(self, player: bytes) -> list[Played]:
        progress, budget = self.progress, self._budget
        rng, games, first = np.random.default_rng([self.seed, progress.iteration]), [], progress.games + 1
        for task in range(TASKS):
            at = (progress.iteration + task) % len(self.tables)
            each = budget.decisions / budget.iterations / TASKS / progress.lengths.get(at, (math.inf,))[0]
            count = max(1, round(min(each, budget.games / (3 * STAGES * TASKS)) if budget.games else each))
            count = min(count, budget.games + 1 - first) if budget.games else count
            games += [replace(self._games_for(task, self.tables[at], rng), first=first, count=count)] * (count > 0)
            first += count
        earlier = self.copies[max(0, len(self.copies) - 2)] if self.copies else player
        return self.arena.play(games, player, self._opponent or earlier, self.max_decisions())

    def _games_for(self, task: int, table: Table, rng: np.random.Generator) -> Games:
        """A quarter of the games have an earlier copy in one seat, and in an eighth one option is forbidden."""
        if self._opponent and not table.one_side:
            return table.learner_among_frozen()
        if task < 2 and not table.one_side:
            return table.frozen_among_learners()
        if task == 2 and not table.has_handicap and table.metadata.options:
            return table.with_ban(table.metadata.options[rng.integers(len(table.metadata.options))])
        return table.self_play()

    def _count(self, played: Sequence[Played]) -> None:
        progress, before = self.progress, self.spent
        for at, table in enumerate(self.tables):
            if own := [each.rows.of_games("decisions") for each in played if each.games.table is table]:
                lengths = np.maximum(np.concatenate(own), 1)
                progress.lengths[at] = float(lengths.mean()), float(np.median(lengths))
                progress.games += len(lengths)
                progress.decisions += int(lengths.sum())
        returns = np.concatenate([rewards.played_for(each.rows).ravel() for each in played])
        pull = max(0.1, 1 / (1 + progress.iteration))
        progress.centre += pull * (float(returns.mean()) - progress.centre)
        progress.spread += pull * (float(returns.std()) - progress.spread)
        progress.iteration += 1
        progress.schedule += (1 - progress.schedule) * min(1.0, (self.spent - before) / (progress.last_stage - before))

    def _learn(self, played: Sequence[Played], schedule: float, iteration: int) -> None:
        def scheduled(ends: tuple[float, float]) -> float:
            return max(0.0, ends[0] + schedule * (ends[1] - ends[0]))

        progress, optimizer = self.progress, self._optimizer
        recorded = [each.decisions for each in played if each.decisions is not None]
        final = rewards.final_rewards(
            [each.rows for each in played], scheduled(SHAPING), progress.centre, progress.spread or 1.0
        )
        if decisions := sum(len(each.table) for each in recorded):
            batch = rewards.batch_of(recorded, final, self.tables[0].one_side, len(optimizer.matrix))
            rng = np.random.default_rng([self.seed, iteration, 1])
            shortness = min(1.0, SHORT_GAME * sum(len(each.rows) for each in played) / decisions)
            anchoring, revival = scheduled(ANCHORING) * shortness, 0.0
            if (start := self._budget.start) and not self._opponent:  # at first nothing ties it to its old ways
                anchoring, revival = anchoring * max(0.0, (schedule - start) / (1 - start)), scheduled(REVIVAL)
            optimizer.update(batch, scheduled(LEARNING_RATE), scheduled(ENTROPY), anchoring, revival, rng)
            optimizer.add_features(*(np.concatenate([each.unknown[part] for each in recorded]) for part in (0, 1)))

    def _signs(self, played: Played) -> Array | None:
        """By game: what shows whether it improves. That is its lead over an earlier copy, or the table's result."""
        if played.games.table.one_side:
            return (
                None
                if played.games.plan.forbid
                else np.column_stack([played.surplus(), rewards.leads(played.rows)[:, 0]])
            )
        return -played.surplus()[:, None] if played.games.plan.against and not self._opponent else None

    def _end_stage(self, signs: Sequence[Array]) -> None:
        progress, by_game = self.progress, np.concatenate(signs) if signs else np.zeros((0, 1))
        progress.results.append(
            [(float(each.mean()), float(each.var() / len(each))) for each in by_game.T if len(each) > 100]
        )
        progress.stage += 1
        progress.games_by_stage.append(progress.games)
        self.copies.append(self.player().pack())
        if not self._budget.games and self._has_settled(by_game.std(axis=0).tolist() if len(by_game) else []):
            progress.last_stage = min(progress.last_stage, progress.stage + 2)

    def _has_settled(self, spreads: list[float]) -> bool:
        """A large game plays too few games in a stage ever to be sure of that."""
        results = self.progress.results
        if len(results) < 3 or not (results[-1] and results[-3]):
            return False
        earlier = results[-3] if self.tables[0].one_side else [(0.0, 0.0)]
        gains = [
            now[0] - then[0] + 2 * math.sqrt(now[1] + then[1]) for now, then in zip(results[-1], earlier, strict=True)
        ]
        return all(gain <= NO_GAIN * 2 * spread for gain, spread in zip(gains, spreads, strict=True))

    def checkpoint(self) -> bytes:
        out, texts = io.BytesIO(), [json.dumps(records.dump(self.progress)).encode(), *self.copies]
        np.savez(out, *(np.frombuffer(text, np.uint8) for text in texts), **vars(self._optimizer))
        return out.getvalue()

    def restore(self, checkpoint: bytes) -> None:
        with np.load(io.BytesIO(checkpoint), allow_pickle=False) as arrays:
            progress = records.load(Progress, json.loads(arrays["arr_0"].tobytes()))
            copies = [arrays[f"arr_{stage + 1}"].tobytes() for stage in range(progress.stage)]
            optimizer = Optimizer(**{name: arrays[name] for name in vars(self._optimizer)})
        self.progress, self.copies, self._optimizer = progress, copies, optimizer
