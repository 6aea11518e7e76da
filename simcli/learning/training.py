"""The training loop: play some games, improve the network, and repeat until the budget is spent."""

from __future__ import annotations

import io
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from simcli.learning import rewards
from simcli.learning.budgets import Budget
from simcli.learning.config import CONFIG
from simcli.learning.player_file import FORMAT, Info, SavedPlayer
from simcli.learning.ppo import Optimizer
from simcli.learning.setups import Games, Played, Setup, TrainingError, play, surplus
from simcli.learning.update import UpdateTask
from simcli.learning.work import Work, together
from simcli.plans import records
from simcli.storage.rows import Array

TENTHS = 10  # after each tenth of the budget, training keeps a copy of the player, and can be resumed
TASKS = 8  # of one iteration. It is fixed, so that the number of workers changes nothing.
Advance = Callable[[float], None]  # is told how much of some work is done, from 0 to 1


def shared_by(count: int, advance: Advance) -> list[Advance]:
    """One for each of several equal parts of the work."""
    done = [0.0] * count

    def of_part(at: int) -> Advance:
        def note(share: float) -> None:
            done[at] = share
            advance(sum(done) / count)

        return note

    return [of_part(at) for at in range(count)]


class Progress(msgspec.Struct):
    """All that a training has counted so far. With the optimiser's arrays, it is enough to resume."""

    schedule: float  # from 0 to 1
    files: dict[str, str]  # as `Info.files`
    tenths: int = 0
    last_tenth: int = TENTHS
    iteration: int = 0
    games: int = 0
    decisions: int = 0
    lengths: dict[int, tuple[float, float]] = {}  # by set-up: the mean and the median decisions of a game
    centre: float = 0.0  # of the returns, where they are scores
    spread: float = 0.0
    results: list[list[tuple[float, float]]] = []  # by tenth: means and their variances, for `_has_settled`


class Training:
    """With `opponent`, the learner has one seat against it. Otherwise it plays itself."""

    def __init__(
        self, setups: Sequence[Setup], parent: SavedPlayer, budget: Budget, seed: int, opponent: bytes = b""
    ) -> None:
        self.setups, self._budget, self.seed, self._opponent = setups, budget, seed, opponent
        self._parent = parent
        self._optimizer = Optimizer.starting_from(parent.keys, parent.matrix)
        self.progress = Progress(budget.schedule_from, dict(parent.info.files))
        if parent.info.decisions_per_game:
            self.progress.lengths = dict.fromkeys(range(len(setups)), (parent.info.decisions_per_game,) * 2)
        self.copies: list[bytes] = []  # of the player after each tenth

    @property
    def spent(self) -> float:
        """In tenths."""
        budget, progress = self._budget, self.progress
        return TENTHS * (progress.games / budget.games if budget.games else progress.decisions / budget.decisions)

    def run(self, advance: Advance, on_tenth: Callable[[], None] = lambda: None) -> Work[SavedPlayer]:
        progress = self.progress
        while self.spent < progress.last_tenth:
            played: list[Played] = []
            signs = []
            while self.spent < progress.tenths + 1:
                # The workers play the next games while one of them learns from the last ones.
                steps: list[Work[Any]] = [self._play(self._packed()), self._learn(played)]
                played, _ = yield from together(steps)
                self._count(played)
                signs += [self._signs(each) for each in played]
                advance(min(1.0, self.spent / progress.last_tenth))
            yield from self._learn(played)
            self._end_tenth([each for each in signs if each is not None])
            on_tenth()
        return self.player()

    def player(self) -> SavedPlayer:
        """As it plays outside training."""
        lengths = [mean for mean, _ in self.progress.lengths.values()]
        info = msgspec.structs.replace(
            self._parent.info,
            games=self._parent.info.games + self.progress.games,
            decisions=self._parent.info.decisions + self.progress.decisions,
            iterations=self.progress.iteration,
            decisions_per_game=round(sum(lengths) / len(lengths), 1),
            temperature=1.0,
            cutoff=CONFIG.cutoff,
            files=dict(sorted(self.progress.files.items())),
        )
        return SavedPlayer(info, self._optimizer.keys, self._optimizer.matrix.copy())

    def max_decisions(self) -> int:
        """Early games may drag on, so one is cut off at four times the median length."""
        return round(max(100, *(4 * median for _, median in self.progress.lengths.values() or [(0, 500)])))

    def _packed(self) -> bytes:
        return SavedPlayer(Info(FORMAT, self._parent.info.game), self._optimizer.keys, self._optimizer.matrix).pack(
            False
        )

    def _play(self, player: bytes) -> Work[list[Played]]:
        progress, budget = self.progress, self._budget
        rng, games, first = np.random.default_rng([self.seed, progress.iteration]), [], progress.games + 1
        for task in range(TASKS):
            at = (progress.iteration + task) % len(self.setups)
            each = budget.decisions / budget.iterations / TASKS / progress.lengths.get(at, (math.inf,))[0]
            count = max(1, round(min(each, budget.games / (3 * TENTHS * TASKS)) if budget.games else each))
            count = min(count, budget.games + 1 - first) if budget.games else count
            games += [replace(self._games_for(task, self.setups[at], rng), first=first, count=count)] * (count > 0)
            first += count
        earlier = self.copies[max(0, len(self.copies) - 2)] if self.copies else player
        return play(games, player, self._opponent or earlier, self.max_decisions())

    def _games_for(self, task: int, setup: Setup, rng: np.random.Generator) -> Games:
        """A quarter of the games have an earlier copy in one seat, and in an eighth one option is forbidden."""
        if self._opponent and not setup.one_side:
            return setup.learner_among_frozen()
        if task < 2 and not setup.one_side:
            return setup.frozen_among_learners()
        if task == 2 and not setup.has_handicap and setup.metadata.options:
            return setup.with_ban(setup.metadata.options[rng.integers(len(setup.metadata.options))])
        return setup.self_play()

    def _count(self, played: Sequence[Played]) -> None:
        progress, before = self.progress, self.spent
        for at, setup in enumerate(self.setups):
            if own := [each.rows.of_games("decisions") for each in played if each.games.setup is setup]:
                lengths = np.maximum(np.concatenate(own), 1)
                progress.lengths[at] = float(lengths.mean()), float(np.median(lengths))
                progress.games += len(lengths)
                progress.decisions += int(lengths.sum())
        returns = np.concatenate([rewards.played_for(each.rows).ravel() for each in played])
        pull = max(0.1, 1 / (1 + progress.iteration))
        progress.centre += pull * (float(returns.mean()) - progress.centre)
        progress.spread += pull * (float(returns.std()) - progress.spread)
        progress.iteration += 1
        for each in played:
            progress.files |= each.files
        progress.schedule += (1 - progress.schedule) * min(1.0, (self.spent - before) / (progress.last_tenth - before))

    def _learn(self, played: Sequence[Played]) -> Work[None]:
        if not played:
            return
        progress = self.progress
        task = UpdateTask(
            *(b"", 1, 0, False),
            config=CONFIG,
            optimizer=self._optimizer,
            rows=[each.rows for each in played],
            decisions=[each.decisions for each in played if each.decisions is not None],
            schedule=progress.schedule,
            adapting_from=0.0 if self._opponent else self._budget.schedule_from,
            centre=progress.centre,
            spread=progress.spread or 1.0,
            seed=(self.seed, progress.iteration, 1),
        )
        (chunk,) = yield [task]
        if chunk.failure is not None:
            raise TrainingError(f"An update of the learned player failed. {chunk.failure.message}", False)
        self._optimizer = chunk.result

    def _signs(self, played: Played) -> Array | None:
        """By game: what shows whether it improves. That is its lead over an earlier copy, or the table's result."""
        plan, rows = played.games.plan, played.rows
        if played.games.setup.one_side:
            return None if plan.forbid else np.column_stack([surplus(plan, rows), rewards.leads(rows)[:, 0]])
        return -surplus(plan, rows)[:, None] if plan.against and not self._opponent else None

    def _end_tenth(self, signs: Sequence[Array]) -> None:
        progress, by_game = self.progress, np.concatenate(signs) if signs else np.zeros((0, 1))
        progress.results.append(
            [(float(each.mean()), float(each.var() / len(each))) for each in by_game.T if len(each) > 100]
        )
        progress.tenths += 1
        self.copies.append(self.player().pack())
        if not self._budget.games and self._has_settled(by_game.std(axis=0).tolist() if len(by_game) else []):
            progress.last_tenth = min(progress.last_tenth, progress.tenths + 2)

    def _has_settled(self, spreads: list[float]) -> bool:
        """A large game plays too few games in a tenth ever to be sure of that."""
        results = self.progress.results
        if len(results) < 3 or not (results[-1] and results[-3]):
            return False
        earlier = results[-3] if self.setups[0].one_side else [(0.0, 0.0)]
        gains = [
            now[0] - then[0] + 2 * math.sqrt(now[1] + then[1]) for now, then in zip(results[-1], earlier, strict=True)
        ]
        return all(gain <= CONFIG.no_gain * 2 * spread for gain, spread in zip(gains, spreads, strict=True))

    def checkpoint(self) -> bytes:
        out, texts = io.BytesIO(), [json.dumps(records.dump(self.progress)).encode(), *self.copies]
        np.savez(out, *(np.frombuffer(text, np.uint8) for text in texts), **vars(self._optimizer))
        return out.getvalue()

    def restore(self, checkpoint: bytes, holds: Callable[[dict[str, str]], bool]) -> None:
        """Only if `holds` accepts the files that it has trained on so far."""
        with np.load(io.BytesIO(checkpoint), allow_pickle=False) as arrays:
            progress = records.load(Progress, json.loads(arrays["arr_0"].tobytes()))
            copies = [arrays[f"arr_{at + 1}"].tobytes() for at in range(progress.tenths)]
            optimizer = Optimizer(**{name: arrays[name] for name in vars(self._optimizer)})
        if holds(progress.files):
            self.progress, self.copies, self._optimizer = progress, copies, optimizer
