"""The players and the games that the balance checks share. Each set of games is played when a check first asks."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from simcli.adapters.python_game.game import PlainGame
from simcli.commands.balance.effort import Effort
from simcli.commands.balance.experiments import Contest, Experiments, ObservedGames, Stage
from simcli.commands.balance.result import Tables
from simcli.commands.cards.result import Study
from simcli.engine.about import Kind
from simcli.inputs import names
from simcli.learning.player_file import Assessment, unpack
from simcli.loading.players import Player
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import player_of, players_at_hand
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.stats.lopsided import FEW_WINS, SETTLED

T = TypeVar("T")

GOOD = 0.6  # a good player wins at least this share of what the best one does
MOST_GOOD = 3  # the number of good players that are heard
MANY_SEARCHED = 500  # from this `Effort.searched` on, the learner is heard even if other players are better
PILOT_GAMES = 60


class CheckContext(Experiments):
    def __init__(
        self,
        plan: Plan,
        effort: Effort,
        row_source: LiveRows,
        prefix: str = "",
        fast: bool = False,
        picks: bool = False,
    ) -> None:
        """A `fast` one is for the trials of `tune`: it takes no second opinion from other players.

        If it `picks` the players, the strongest at hand give the verdicts. Otherwise the plan's own do.
        """
        super().__init__(plan, effort, row_source, prefix)
        self.fast, self.picks = fast, picks
        self.tables: Tables = {}
        self.focus: list[str] = []  # the only options to forbid, if any
        self.experts: list[Player] = []  # besides those that the game names
        self.further: list[ObservedGames] = []  # tables to judge, besides the usual ones
        self.judges_costs = True  # False where no change on trial could mend the cost of a card
        self.games_for_each_card = effort.each
        self.games_for_rates = 0  # for each traded card, if not as many as for the others
        self.only_rates = False  # of all the prices, only the exchange rates are asked about
        self.cards: Study | None = None  # once a check has asked for it
        self.expect_more: Callable[[int], None] = lambda games: None  # tells the bar what a check still has to play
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
    def learner(self) -> Player | None:
        """For a second opinion. A hand-written player may be blind to an option, or lost without it."""
        return None if self.fast else self.player("learned")

    def assessment(self, player: Player) -> Assessment | None:
        weights = self.row_source.with_players(replace(self.plan, players=(player,), against=())).players[0].weights
        return unpack(weights[0]).info.assessment if weights else None

    @functools.cached_property
    def ranked(self) -> list[Player]:
        """The players at hand that do well against the line-up, the best first."""
        players = [*self.field, *self.experts]
        if self.picks:
            players += [each for each in players_at_hand(self.plan) if not self.is_slow(each)]
        elif tuple(player.label for player in self.field) == self.about.mix:
            players += map(self.player, self.about.experts)
        players = list({player.label: player for player in players}.values())
        players = [player for player in players if player.source.name != "random"] or players
        if len(players) == 1:
            return players
        others = () if self.kind.one_side else self.field
        plans = {each.label: self.plan_for([each], others, self.effort.each, Stage.RANKING) for each in players}
        rates = {label: each.share.value for label, each in self.contests("contest", plans).items()}
        players.sort(key=lambda player: -np.nan_to_num(rates[player.label]))
        best = rates[players[0].label]
        good = [player for player in players if not rates[player.label] < best - (1 - GOOD) * abs(best)][:MOST_GOOD]
        return self._played_off(good) if self.picks and len(good) > 1 and not self.kind.one_side else good

    def _played_off(self, players: list[Player]) -> list[Player]:
        """Several may all but always beat a weak line-up, so their order comes from games against each other."""
        plan = replace(self.plan_for(players, (), 2 * self.effort.each, Stage.PLAY_OFF), mixed=True, measured=True)
        rates = self.observe("play off", plan, "").tally.of_kind("strategy")
        return sorted(players, key=lambda each: -np.nan_to_num(rates[each.label].value if each.label in rates else 0))

    @property
    def judges(self) -> Sequence[Player]:
        """Those whom the verdicts so far rest on."""
        return self.ranked[:1] if "ranked" in vars(self) else self.field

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
            best = self.best_skill.share if self.good == self.ranked else self.learned_skill.share
            return self.kind is Kind.COOPERATIVE and best.value < SETTLED
        plan = replace(self.plan_for(self.field, (), max(PILOT_GAMES, self.effort.each // 10), Stage.PILOT), mixed=True)
        return self.contest("pilot", plan).share.trials < FEW_WINS * plan.games

    @functools.cached_property
    def learned_skill(self) -> Contest:
        assert self.learner is not None
        if self.ranked[0] == self.learner:
            return self.best_skill
        return self.skill_contest("skill learned", self.learner, self.effort.each, Stage.SKILL)

    def chance_of(self, option: str) -> float:
        """How often a random player takes an option that is on offer."""
        offered, taken = self.row_source.totals(self.random_skill.name).options.get(option, [0, 0])[-2:]
        return (taken + 1) / (offered + 4)

    @functools.cached_property
    def good(self) -> list[Player]:
        """The best few fast players; or the learner, if they do no better than random play."""
        if self.learner is None or (not self.kind.one_side and self.few_wins):
            return self.ranked
        by_chance = self.random_skill.share.high if self.kind.one_side else self.best_skill.fair
        return self.ranked if self.best_skill.share.low > by_chance else [self.learner]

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
        default = plan.mixed and tuple(labels) == self.about.mix and len(labels) > 1
        return self.observe("line up", plan, "the default mix" if default else names.listing(labels))

    @functools.cached_property
    def self_play(self) -> ObservedGames:
        best = self.ranked[0]
        if self.field == (best,) and not self.plan.forbid and not self.plan.give:
            return self.line_up
        plan = replace(self.plan_for([best], (), self.effort.main // 2 + 1, Stage.SELF_PLAY), measured=True)
        return self.observe("self play", plan, f"{best.label} in every seat")

    @functools.cached_property
    def learned_play(self) -> ObservedGames | None:
        if self.learner is None or self.ranked[0] == self.learner:
            return self.self_play if self.learner else None
        plan = replace(self.plan_for([self.learner], (), self.effort.main // 2 + 1, Stage.LEARNED_PLAY), measured=True)
        return self.observe("learned play", plan, f"{self.learner.label} in every seat")

    @property
    def main_table(self) -> ObservedGames:
        """The games that count first. Bans, gifts and fixed seats hold only in the line-up."""
        as_typed = not self.picks or self.plan.forbid or self.plan.give or self.plan.fixed_seats
        return self.line_up if as_typed else self.self_play

    def tables_of_players(self) -> list[ObservedGames]:
        """The line-up and its best player in every seat; and the learner, if that is no good or the effort is high."""
        tables: list[ObservedGames | None] = [self.main_table, self.line_up]
        if not self.fast:
            wanted = self.good == [self.learner] or (self.effort.searched >= MANY_SEARCHED and not self.few_wins)
            tables += [self.self_play, self.learned_play if wanted else None, *self.further]
        return list({each.name: each for each in tables if each}.values())

    def tables_for_sides(self) -> list[ObservedGames]:
        """Those tables, of which the first decides whether a seat or a role is fair. That is never a lopsided one."""
        tables = self.tables_of_players()
        if not tables[0].is_lopsided:
            return tables
        return [self.self_play, *(each for each in tables if each is not self.self_play)]
