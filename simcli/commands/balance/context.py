"""The players and the games that the balance checks share. Each set of games is played when a check first asks."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from simcli.adapters.python_game.game import PlainGame
from simcli.commands.balance.effort import Effort
from simcli.commands.balance.experiments import Contest, Experiments, ObservedGames, Stage
from simcli.commands.balance.result import Tables
from simcli.engine.about import Kind
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import player_of
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.stats.lopsided import FEW_WINS, SETTLED

T = TypeVar("T")

GOOD = 0.6  # a good player wins at least this share of what the best one does
MOST_GOOD = 3  # the number of good players that are heard
MANY_SEARCHED = 500  # with at least this many games, a search in every seat can show an unfair seat
PILOT_GAMES = 60


class CheckContext(Experiments):
    def __init__(self, plan: Plan, effort: Effort, row_source: LiveRows, prefix: str = "", fast: bool = False) -> None:
        """A `fast` one is for the trials of `tune`: it takes no second opinion from other players."""
        super().__init__(plan, effort, row_source, prefix)
        self.fast = fast
        self.tables: Tables = {}
        self.focus: list[str] = []  # the only options to forbid, if any
        self.experts: list[Player] = []  # besides those that the game names
        self.further: list[ObservedGames] = []  # tables to judge, besides the usual ones
        self._shared: dict[object, Any] = {}

    @functools.cached_property
    def metadata(self) -> RunMetadata:
        return RunMetadata.of(self.plan)

    def hint(self, attribute: str) -> str:
        """How a message asks for something that a game in plain Python would declare."""
        return f" Add: {attribute}" if isinstance(self.game, PlainGame) else ""

    # Players.

    def player(self, spec: str) -> Player:
        return player_of(spec, self.about, self.plan.game)

    def is_style(self, player: Player) -> bool:
        """False for `random`, `greedy` and `ismcts`, which are levels of skill and not ways of playing this game."""
        return player.source.kind != "installed" or player.strategy(self.about.name).game is not None

    @functools.cached_property
    def field(self) -> tuple[Player, ...]:
        return tuple({player.label: player for player in self.plan.players + self.plan.against}.values())

    @functools.cached_property
    def searcher(self) -> Player | None:
        return (
            None
            if self.game.why_no_samples or self.fast
            else self.player(f"ismcts(iterations={self.effort.iterations})")
        )

    @functools.cached_property
    def ranked(self) -> list[Player]:
        """The line-up's players and the game's experts that do well against the line-up, the best first."""
        own_mix = tuple(player.label for player in self.field) == self.about.mix
        players = [*self.field, *map(self.player, self.about.experts if own_mix else ()), *self.experts]
        players = [player for player in players if player.source.name != "random"] or players
        if len(players) == 1:
            return players
        others = () if self.kind.one_side else self.field
        plans = {each.label: self.plan_for([each], others, self.effort.each, Stage.RANKING) for each in players}
        rates = {label: each.share.value for label, each in self.contests("contest", plans).items()}
        players.sort(key=lambda player: -np.nan_to_num(rates[player.label]))
        best = rates[players[0].label]
        return [player for player in players if not rates[player.label] < best - (1 - GOOD) * abs(best)][:MOST_GOOD]

    def skill_contest(self, purpose: str, player: Player, games: int, stage: int) -> Contest:
        """A player alone among random ones; or in every seat, if all seats are on one side."""
        others = () if self.kind.one_side else [self.player("random")]
        return self.contest(purpose, self.plan_for([player], others, games, stage))

    @functools.cached_property
    def best_skill(self) -> Contest:
        return self.skill_contest("skill", self.ranked[0], self.effort.each, Stage.AGAINST_RANDOM)

    @functools.cached_property
    def random_skill(self) -> Contest:
        """Among rivals that is `best_skill` again, which has random players in it."""
        if not self.kind.one_side:
            return self.best_skill
        return self.skill_contest("random play", self.player("random"), self.effort.each, Stage.RANDOM_PLAY)

    @functools.cached_property
    def few_wins(self) -> bool:
        """Whether hardly any game has a winner. No card, option or skill can then show its worth."""
        if self.kind.one_side:
            best = self.best_skill.share if self.good == self.ranked else self.searched_skill.share
            return self.kind is Kind.COOPERATIVE and best.value < SETTLED
        plan = replace(self.plan_for(self.field, (), max(PILOT_GAMES, self.effort.each // 10), Stage.PILOT), mixed=True)
        return self.contest("pilot", plan).share.trials < FEW_WINS * plan.games

    @functools.cached_property
    def searched_skill(self) -> Contest:
        assert self.searcher is not None
        return self.skill_contest("skill searched", self.searcher, self.effort.searched, Stage.SKILL)

    def chance_of(self, option: str) -> float:
        """How often a random player takes an option that is on offer."""
        offered, taken = self.row_source.totals(self.random_skill.name).options.get(option, [0, 0])[-2:]
        return (taken + 1) / (offered + 4)

    @functools.cached_property
    def good(self) -> list[Player]:
        """The best few fast players; or a search, if they do no better than random play."""
        if self.searcher is None or (not self.kind.one_side and self.few_wins):
            return self.ranked
        by_chance = self.random_skill.share.high if self.kind.one_side else self.best_skill.fair
        return self.ranked if self.best_skill.share.low > by_chance else [self.searcher]

    # Experiments.

    def once(self, experiment: Callable[[CheckContext], T]) -> T:
        """The result of an experiment that several checks need."""
        if experiment not in self._shared:
            self._shared[experiment] = experiment(self)
        result: T = self._shared[experiment]
        return result

    @functools.cached_property
    def line_up(self) -> ObservedGames:
        plan = replace(self.plan, games=self.effort.main, seed=self.seed(Stage.LINE_UP), measured=True)
        labels = [player.label for player in self.field]
        default = plan.mixed and tuple(labels) == self.about.mix
        return self.observe("line up", plan, "the default mix" if default else names.listing(labels))

    @functools.cached_property
    def self_play(self) -> ObservedGames:
        best = self.ranked[0]
        if self.field == (best,) and not self.plan.forbid and not self.plan.give:
            return self.line_up
        plan = replace(self.plan_for([best], (), self.effort.main // 2 + 1, Stage.SELF_PLAY), measured=True)
        return self.observe("self play", plan, f"{best.label} in every seat")

    @functools.cached_property
    def searched_play(self) -> ObservedGames | None:
        if self.searcher is None:
            return None
        plan = replace(self.plan_for([self.searcher], (), self.effort.searched, Stage.SEARCHED_PLAY), measured=True)
        return self.observe("searched play", plan, f"{self.searcher.label} in every seat")

    def tables_of_players(self) -> list[ObservedGames]:
        """The line-up; then its best player in every seat, and a search, if that is no good or the effort is high."""
        if self.fast:
            return [self.line_up]
        wanted = self.good == [self.searcher] or (self.effort.searched >= MANY_SEARCHED and not self.few_wins)
        searched = self.searched_play if wanted else None
        return list(
            {each.name: each for each in (self.line_up, self.self_play, searched, *self.further) if each}.values()
        )

    def tables_for_sides(self) -> list[ObservedGames]:
        """Those tables, of which the first decides whether a seat or a role is fair. That is never a lopsided one."""
        tables = self.tables_of_players()
        if not self.line_up.is_lopsided:
            return tables
        return [self.self_play, *(each for each in tables if each is not self.self_play)]
