"""The plans of `evolve`: its trials, its play-offs, and the games that measure the winner afresh."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from simcli.experiments.evolving.result import BLOCKS, SIDES, EvolveRecord, Trial, block_name
from simcli.experiments.evolving.search_space import TunableParameter
from simcli.inputs import player_specs
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.stats.estimate import Estimate, json_number
from simcli.stats.paired import win_rates

FINALISTS = 6
PLAY_OFF, FRESH, DUEL = 4, 8, 3  # the games of each of these plans, in multiples of a trial's games


@dataclass(frozen=True)
class SearchConfig:
    plan: Plan  # that of a trial, with the player as it was typed
    tunable: Sequence[TunableParameter]
    fixed: Mapping[str, Any]
    trials: int
    versions: int  # 0 without self-play
    benchmarks: tuple[Player, ...]  # further opponents for the winner
    prefix: str = ""  # of the names of its plans

    @property
    def start(self) -> dict[str, Any]:
        return {each.name: each.start for each in self.tunable}

    def new_record(self) -> EvolveRecord:
        return EvolveRecord(list(self.tunable), dict(self.fixed), self.trials, self.versions)

    @property
    def size(self) -> int:
        """The games of the search, in multiples of a trial's."""
        return self.trials + max(1, self.versions) * (FINALISTS + 1) * PLAY_OFF


class ParameterSearch:
    """Adds its plans to `row_source`, and what it finds to `record`."""

    def __init__(self, config: SearchConfig, row_source: LiveRows, record: EvolveRecord) -> None:
        self._config, self._row_source, self._record = config, row_source, record

    def run(self) -> Player:
        """Plays the search and returns its winner. The plans that measure it are left ready to play."""
        config, name = self._config, self._config.plan.players[0].source.name
        field = (self._player(f"{name} at the start", config.start),) if config.versions else config.plan.against
        best, stages = config.start, max(1, config.versions)
        self._tell_progress()
        for stage in range(1, stages + 1):
            if stage > 1:
                version = self._player(f"{name} version {stage - 1}", best)
                if all(version.arguments != other.arguments for other in field):
                    field = (*field, version)
            trials = config.trials * stage // stages - config.trials * (stage - 1) // stages
            best = self._play_off(stage, [best, *self._search(stage, best, trials, field)], field)

        opponents = (*field, *config.benchmarks)
        winner = self._player(_free(f"evolved {name}", opponents), best)
        start = self._player(_free(f"{name} before", opponents), config.start)
        for side, player in zip(SIDES, (winner, start), strict=True):
            self._add(side, player, field, FRESH, "fresh", measured=True)
            for block in range(BLOCKS):
                self._add(block_name(side, block), player, field, 1, f"habits {block}")
        rivals = () if config.plan.build_game().kind().one_side else opponents
        duels = [self._add(f"duel_{n}", winner, (each,), DUEL, f"duel {n}") for n, each in enumerate(rivals, 1)]
        self._record.winner, self._record.label, self._record.duels = best, winner.label, duels
        return winner

    def _search(
        self, stage: int, start: dict[str, Any], trials: int, field: tuple[Player, ...]
    ) -> list[dict[str, Any]]:
        """The best few settings, other than `start`."""
        from simcli.experiments.evolving.optimizer import search

        played: dict[str, Trial] = {}  # by arguments: a setting that comes up again is not played again

        def score(settings: list[dict[str, Any]]) -> list[float]:
            first, fresh = len(self._record.trials) + 1, {}
            keys = [player_specs.arguments(setting.items()) for setting in settings]
            for number, (key, setting) in enumerate(zip(keys, settings, strict=True), first):
                if key in played or key in fresh:
                    continue
                player = self._player(_free(f"trial {number}", field), setting)
                fresh[key] = self._add(f"trial_{number:03}", player, field, 1, ""), setting
            rates = win_rates(self._row_source, [name for name, _ in fresh.values()]) if fresh else {}
            played.update({key: _trial(stage, name, setting, rates[name]) for key, (name, setting) in fresh.items()})
            self._record.trials += [msgspec.structs.replace(played[key], trial=n) for n, key in enumerate(keys, first)]
            self._tell_progress()
            return [self._sign * played[key].win_rate for key in keys]

        search(self._config.tunable, start, trials, self._seed(f"search {stage}"), score)
        # Settings that score exactly alike most likely play alike, so the first stands for them all.
        others = [trial for trial in played.values() if trial.parameters != start]
        by_rate = {self._sign * trial.win_rate: trial.parameters for trial in reversed(others)}
        return [by_rate[rate] for rate in sorted(by_rate, reverse=True)[:FINALISTS]]

    def _tell_progress(self) -> None:
        if not self._config.prefix:  # or else it is only a part of another search
            done = len(self._record.trials) + PLAY_OFF * len(self._record.play_offs)
            self._row_source.runner.progress.expect_repeats(done, self._config.size - done)

    def _play_off(self, stage: int, settings: list[dict[str, Any]], field: tuple[Player, ...]) -> dict[str, Any]:
        """The best on other deals. A tie goes to the first."""
        by_name = {}
        for number, setting in enumerate(settings):
            player = self._player(_free(f"finalist {number}", field), setting)
            by_name[self._add(f"play_off_{stage}_{number}", player, field, PLAY_OFF, f"play-off {stage}")] = setting
        rates = win_rates(self._row_source, list(by_name))
        self._record.play_offs += [_trial(stage, name, by_name[name], rate) for name, rate in rates.items()]
        return by_name[max(rates, key=lambda name: round(self._sign * rates[name].value, 12))]

    @functools.cached_property
    def _sign(self) -> int:
        """Times this, a higher result is a better one."""
        return RunMetadata.of(self._config.plan).payoff_sign

    def _player(self, label: str, setting: Mapping[str, Any]) -> Player:
        given = {**self._config.fixed, **{key: value for key, value in setting.items() if value is not None}}
        return Player(label, self._config.plan.players[0].source, player_specs.arguments(given.items()))

    def _add(
        self, name: str, player: Player, field: tuple[Player, ...], size: int, deals: str, measured: bool = False
    ) -> str:
        """Plans with the same `deals` have the same seed. That of the trials is the command's own."""
        plan, name = self._config.plan, self._config.prefix + name
        seed = self._seed(deals) if deals else plan.seed
        self._row_source.plans[name] = replace(
            plan, players=(player,), against=field, games=plan.games * size, seed=seed, measured=measured
        )
        return name

    def _seed(self, purpose: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self._config.plan.seed} {purpose}".encode()).digest()[:6])


def _free(label: str, others: Iterable[Player]) -> str:
    taken = {other.label for other in others}
    return next(each for each in [label, *(f"{label} #{n}" for n in range(2, len(taken) + 3))] if each not in taken)


def _trial(stage: int, name: str, setting: dict[str, Any], rate: Estimate) -> Trial:
    low, high = map(json_number, rate.bounds())
    return Trial(stage=stage, folder=name, parameters=setting, win_rate=round(rate.value, 12), low=low, high=high)
