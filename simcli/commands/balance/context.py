"""The games that the balance checks share. Each set of games is played when a check first asks."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from simcli.adapters.python_game.game import PlainGame
from simcli.commands.balance.result import Tables
from simcli.experiments.budget import Effort
from simcli.experiments.cards.result import Study
from simcli.experiments.context import Deals
from simcli.experiments.contrasts import ObservedGames, observe
from simcli.experiments.decks.result import Metagame
from simcli.experiments.judges import Judges
from simcli.experiments.judging import Judging
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.stats.matchups import Table

T = TypeVar("T")

MANY_SEARCHED = 500  # from this `Effort.searched` on, the learner is heard even if other players are better


@dataclass(frozen=True)
class Scope:
    """What `tune` asks of the checks, where that differs from `balance`."""

    options: tuple[str, ...] = ()  # the only ones to forbid, if any
    judges_costs: bool = True  # False where no change on trial could mend the cost of a card
    blames: bool = True  # whether an unfair role's cards are looked into
    only_rates: bool = False  # of all the prices, only the exchange rates are asked about
    tries_rates: bool = True  # whether the game is played at other exchange rates
    games_for_each_card: int = 0  # if not `Effort.each`
    games_for_rates: int = 0  # for each traded card, if not as many as for the others
    known_decks: tuple[Mapping[str, int], ...] = ()  # that were good under other rules


class CheckContext(Judges):
    def __init__(
        self, plan: Plan, effort: Effort, row_source: LiveRows, prefix: str = "", scope: Scope | None = None, **who: Any
    ) -> None:
        """The keywords are those of `Judges`."""
        super().__init__(plan, effort, row_source, prefix, **who)
        self.scope = scope or Scope()
        self.tables: Tables = {}
        self.further: list[ObservedGames] = []  # tables to judge, besides the usual ones
        self.cards: Study | None = None  # once a check has asked for it
        self.matchups: Table = {}  # likewise
        self.metagame: Metagame | None = None
        self.judgings: list[Judging] = []  # of its learned judges
        self._shared: dict[object, Any] = {}

    def hint(self, attribute: str) -> str:
        """How a message asks for something that a game in plain Python would declare."""
        return f" Add: {attribute}" if isinstance(self.game, PlainGame) else ""

    def once(self, experiment: Callable[[CheckContext], T]) -> T:
        """The result of an experiment that several checks need."""
        if experiment not in self._shared:
            self._shared[experiment] = experiment(self)
        result: T = self._shared[experiment]
        return result

    def among_equals(self, player: Player, deals: int) -> Plan:
        return replace(self.plan_for([player], (), self.effort.main // 2 + 1, deals), measured=True)

    @property
    def line_up_arm(self) -> Plan:
        return replace(self.plan, games=self.effort.main, seed=self.seed(Deals.LINE_UP), measured=True)

    @functools.cached_property
    def table_arms(self) -> list[Plan]:
        """The line-up; and then its best player in every seat, unless that is the same."""
        if self.field == (self.ranked[0],) and not self.plan.forbid and not self.plan.give:
            return [self.line_up_arm]
        return [self.line_up_arm, self.among_equals(self.ranked[0], Deals.SELF_PLAY)]

    @functools.cached_property
    def line_up(self) -> ObservedGames:
        labels = [player.label for player in self.field]
        default = self.plan.mixed and tuple(labels) == self.about.mix and len(labels) > 1
        return observe(self, "line up", self.line_up_arm, "the default mix" if default else names.listing(labels))

    @functools.cached_property
    def self_play(self) -> ObservedGames:
        if len(self.table_arms) == 1:
            return self.line_up
        return observe(self, "self play", self.table_arms[1], f"{self.ranked[0].label} in every seat")

    @functools.cached_property
    def learned_play(self) -> ObservedGames | None:
        if self.learner is None or self.ranked[0] == self.learner:
            return self.self_play if self.learner else None
        plan = self.among_equals(self.learner, Deals.LEARNED_PLAY)
        return observe(self, "learned play", plan, f"{self.learner.label} in every seat")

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
