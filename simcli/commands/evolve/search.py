"""The plans of `evolve`: its trials, its play-offs, and the games that measure the winner afresh."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcli.commands.evolve import result as evolve
from simcli.commands.evolve.search_space import TunableParameter
from simcli.inputs import player_specs
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.running.row_source import RowSource
from simcli.stats.paired import win_rates

FINALISTS = 6
PLAY_OFF = 4  # these three are multiples of a trial's games
FRESH = 8
DUEL = 3


@dataclass(frozen=True)
class SearchConfig:
    plan: Plan  # that of a trial, with the player as it was typed
    knobs: Sequence[TunableParameter]
    fixed: Mapping[str, Any]
    trials: int
    versions: int  # 0 without self-play
    benchmarks: tuple[Player, ...]  # further opponents for the winner
    prefix: str = ""  # of the names of its plans

    @property
    def start(self) -> dict[str, Any]:
        return {knob.name: knob.start for knob in self.knobs}

    def searched_games(self) -> int:
        return self.plan.games * (self.trials + max(1, self.versions) * (FINALISTS + 1) * PLAY_OFF)

    def most_games(self) -> int:
        opponents = (self.versions or len(self.plan.against)) + len(self.benchmarks)
        return self.searched_games() + self.plan.games * (2 * FRESH + opponents * DUEL + 2 * evolve.BLOCKS)


class ParameterSearch:
    """Adds each plan to `plans`, from which the lab plays, and notes what it finds in `record` as plain data."""

    def __init__(
        self, brief: SearchConfig, row_source: RowSource, plans: dict[str, Plan], on_saving: Callable[[int], None]
    ) -> None:
        """`on_saving` is told of games that turn out to be needless."""
        self._brief = brief
        self._row_source = row_source
        self._plans = plans
        self._on_saving = on_saving
        self.record: dict[str, Any] = {"trials": [], "play_offs": []}

    def breed(self) -> Player:
        """Plays the search and returns its winner. The plans that measure it are left ready to play."""
        brief, name = self._brief, self._brief.plan.players[0].source.name
        field = (self._player(f"{name} at the start", brief.start),) if brief.versions else brief.plan.against
        best, stages = brief.start, max(1, brief.versions)
        for stage in range(1, stages + 1):
            if stage > 1:
                version = self._player(f"{name} version {stage - 1}", best)
                if all(version.arguments != other.arguments for other in field):
                    field = (*field, version)
                else:
                    self._on_saving(DUEL * brief.plan.games)
            trials = brief.trials * stage // stages - brief.trials * (stage - 1) // stages
            best = self._play_off(stage, [best, *self._search(stage, best, trials, field)], field)

        opponents = (*field, *brief.benchmarks)
        winner = self._player(_free(f"evolved {name}", opponents), best)
        start = self._player(_free(f"{name} before", opponents), brief.start)
        for side, player in zip(evolve.SIDES, (winner, start), strict=True):
            self._add(side, player, field, FRESH, "fresh", measured=True)
            for block in range(evolve.BLOCKS):
                self._add(evolve.block_name(side, block), player, field, 1, f"habits {block}")
        duels = [self._add(f"duel_{n}", winner, (each,), DUEL, f"duel {n}") for n, each in enumerate(opponents, 1)]
        self.record |= {"winner": best, "label": winner.label, "duels": duels}
        return winner

    def _search(
        self, stage: int, start: dict[str, Any], trials: int, field: tuple[Player, ...]
    ) -> list[dict[str, Any]]:
        """The best few settings, other than `start`."""
        from simcli.commands.evolve.optimizer import search

        played: dict[str, dict[str, Any]] = {}  # by arguments: a setting that comes up again is not played again

        def score(settings: list[dict[str, Any]]) -> list[float]:
            first, fresh = len(self.record["trials"]) + 1, {}
            keys = [player_specs.arguments(setting.items()) for setting in settings]
            for number, (key, setting) in enumerate(zip(keys, settings, strict=True), first):
                if key in played:
                    self._on_saving(self._brief.plan.games)
                    continue
                player = self._player(_free(f"trial {number}", field), setting)
                name = self._add(f"trial_{number:03}", player, field, 1, "")
                fresh[name] = played[key] = {"stage": stage, "folder": name, "parameters": setting}
            for name, rate in win_rates(self._row_source, list(fresh)).items() if fresh else ():
                fresh[name] |= rate.as_json("win_rate")
            self.record["trials"] += [{"trial": number, **played[key]} for number, key in enumerate(keys, first)]
            return [played[key]["win_rate"] for key in keys]

        search(self._brief.knobs, start, trials, self._seed(f"search {stage}"), score)
        # Settings that score exactly alike most likely play alike, so the first stands for them all.
        others = [trial for trial in played.values() if trial["parameters"] != start]
        by_rate = {trial["win_rate"]: trial["parameters"] for trial in reversed(others)}
        return [by_rate[rate] for rate in sorted(by_rate, reverse=True)[:FINALISTS]]

    def _play_off(self, stage: int, settings: list[dict[str, Any]], field: tuple[Player, ...]) -> dict[str, Any]:
        """The best on other deals. A tie goes to the first."""
        self._on_saving((FINALISTS + 1 - len(settings)) * PLAY_OFF * self._brief.plan.games)
        by_name = {}
        for number, setting in enumerate(settings):
            player = self._player(_free(f"finalist {number}", field), setting)
            by_name[self._add(f"play_off_{stage}_{number}", player, field, PLAY_OFF, f"play-off {stage}")] = setting
        rates = win_rates(self._row_source, list(by_name))
        entries = [
            {"stage": stage, "folder": name, "parameters": by_name[name], **rate.as_json("win_rate")}
            for name, rate in rates.items()
        ]
        self.record["play_offs"] += entries
        return by_name[max(rates, key=lambda name: round(rates[name].value, 12))]

    def _player(self, label: str, setting: Mapping[str, Any]) -> Player:
        given = {**self._brief.fixed, **{key: value for key, value in setting.items() if value is not None}}
        return Player(label, self._brief.plan.players[0].source, player_specs.arguments(given.items()))

    def _add(
        self, name: str, player: Player, field: tuple[Player, ...], size: int, deals: str, measured: bool = False
    ) -> str:
        """Plans with the same `deals` have the same seed. That of the trials is the command's own."""
        plan, name = self._brief.plan, self._brief.prefix + name
        seed = self._seed(deals) if deals else plan.seed
        self._plans[name] = replace(
            plan, players=(player,), against=field, games=plan.games * size, seed=seed, measured=measured
        )
        return name

    def _seed(self, purpose: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self._brief.plan.seed} {purpose}".encode()).digest()[:6])


def _free(label: str, others: Iterable[Player]) -> str:
    taken = {other.label for other in others}
    return next(each for each in [label, *(f"{label} #{n}" for n in range(2, len(taken) + 3))] if each not in taken)
