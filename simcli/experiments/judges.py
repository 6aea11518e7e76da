"""Who judges a game: the best of the players at hand."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simcli.engine.about import Kind
from simcli.engine.handicap import covers
from simcli.experiments import option_groups
from simcli.experiments.budget import Effort
from simcli.experiments.context import Deals, Experiments
from simcli.experiments.contrasts import Contest, contest, contests, observe
from simcli.loading.players import Player
from simcli.plans.options import players_at_hand
from simcli.plans.plan import Plan
from simcli.running.interventions.card_actions import listed_cards
from simcli.running.row_source import LiveRows
from simcli.stats.lopsided import FEW_WINS, SETTLED

GOOD = 0.6  # a good player wins at least this share of what the best one does
MOST_GOOD = 3  # the number of good players that are heard
PILOT_GAMES = 60


class Judges(Experiments):
    """Each set of games is played when something first asks for its result."""

    def __init__(
        self,
        plan: Plan,
        effort: Effort,
        row_source: LiveRows,
        prefix: str = "",
        *,
        picks: bool = False,
        fast: bool = False,
        judge: Player | None = None,
    ) -> None:
        """If it `picks` the players, the strongest at hand give the verdicts. Otherwise the plan's own do.

        A `fast` one takes no second opinion from other players. With a `judge`, nobody is ranked.
        """
        super().__init__(plan, effort, row_source, prefix)
        self.picks, self.fast, self._judge = picks, fast, judge
        self.experts: list[Player] = []  # to be ranked, besides those that the game names

    def is_style(self, player: Player) -> bool:
        """False for `random`, `greedy` and `ismcts`, which are levels of skill and not ways of playing this game."""
        return player.source.kind != "installed" or player.strategy(self.about.name).game is not None

    @functools.cached_property
    def field(self) -> tuple[Player, ...]:
        return tuple({player.label: player for player in self.plan.everybody}.values())

    @functools.cached_property
    def learner(self) -> Player | None:
        """For a second opinion. A hand-written player may be blind to an option, or lost without it."""
        return None if self.fast else self.player("learned")

    @functools.cached_property
    def ranked(self) -> list[Player]:
        """The players at hand that do well against the line-up, the best first."""
        if self._judge is not None:
            return [self._judge]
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
        plans = {each.label: self.plan_for([each], others, self.effort.each, Deals.RANKING) for each in players}
        rates = {label: each.share.value for label, each in contests(self, "contest", plans).items()}
        players.sort(key=lambda player: -np.nan_to_num(rates[player.label]))
        best = rates[players[0].label]
        good = [player for player in players if not rates[player.label] < best - (1 - GOOD) * abs(best)][:MOST_GOOD]
        return self._played_off(good) if self.picks and len(good) > 1 and not self.kind.one_side else good

    def _played_off(self, players: list[Player]) -> list[Player]:
        """Several may all but always beat a weak line-up, so their order comes from games against each other."""
        plan = replace(self.plan_for(players, (), 2 * self.effort.each, Deals.PLAY_OFF), mixed=True, measured=True)
        rates = observe(self, "play off", plan, "").tally.of_kind("strategy")
        return sorted(players, key=lambda each: -np.nan_to_num(rates[each.label].value if each.label in rates else 0))

    @property
    def judges(self) -> Sequence[Player]:
        """Those whom the verdicts rest on."""
        return (*self.ranked[:1], *self.field)

    def skill_plan(self, player: Player, deals: int) -> Plan:
        """A player alone among random ones; or in every seat, if all seats are on one side."""
        return self.plan_for([player], () if self.kind.one_side else [self.player("random")], self.effort.each, deals)

    @functools.cached_property
    def best_skill(self) -> Contest:
        return contest(self, "skill", self.skill_plan(self.ranked[0], Deals.AGAINST_RANDOM))

    @functools.cached_property
    def random_skill(self) -> Contest:
        """Among rivals that is `best_skill` again, which has random players in it."""
        if not self.kind.one_side:
            return self.best_skill
        return contest(self, "random play", self.skill_plan(self.player("random"), Deals.RANDOM_PLAY))

    @functools.cached_property
    def learned_skill(self) -> Contest:
        assert self.learner is not None
        if self.ranked[0] == self.learner:
            return self.best_skill
        return contest(self, "skill learned", self.skill_plan(self.learner, Deals.SKILL))

    @functools.cached_property
    def few_wins(self) -> bool:
        """Whether hardly any game has a winner. No card, option or skill can then show its worth."""
        if self.kind.one_side:
            best = self.best_skill.share if self.good == self.ranked else self.learned_skill.share
            return self.kind is Kind.COOPERATIVE and best.value < SETTLED
        plan = replace(self.plan_for(self.field, (), max(PILOT_GAMES, self.effort.each // 10), Deals.PILOT), mixed=True)
        return contest(self, "pilot", plan).share.trials < FEW_WINS * plan.games

    @functools.cached_property
    def groups(self) -> option_groups.Groups:
        """Of the game's options. Those that it declares to be alternatives stay as they are."""
        options, declared = self.metadata.options, [ban for group in self.about.alternatives or () for ban in group]
        kept = [option for option in options if any(covers(ban, option) for ban in declared)]
        return option_groups.grouped(options, [card.name for card in listed_cards(self.game)], kept)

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
