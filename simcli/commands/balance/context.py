"""The experiments that the balance checks share. Each is played when a check first asks for it."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from simcli.adapters.python_game.game import PlainGame
from simcli.commands.balance.effort import Effort
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import MAX_SEED, player_of
from simcli.plans.plan import Plan
from simcli.running.row_source import RowSource
from simcli.stats.estimate import Estimate
from simcli.stats.lopsided import FEW_WINS
from simcli.stats.moments import Moments
from simcli.stats.tally import Tally
from simcli.storage.folder import safe_name
from simcli.storage.rows import Array, Rows

T = TypeVar("T")

GOOD = 0.6  # a good player wins at least this share of what the best one does
MOST_GOOD = 3
MANY_SEARCHED = 500  # games, from which a search in every seat can show an unfair seat
FEW_WINS_REASON = "Too few games are won to tell. Mend the stalemate first."
PILOT = 60  # games
STAGES = 100  # seeds that one diagnosis may use
MIN_TURNS = (2, 6)  # a seat has had a say after so many decisions, or so many actions


@dataclass(frozen=True)
class ObservedGames:
    """A plan's games, with what was seen of their course."""

    name: str
    plan: Plan
    players: str  # in words
    tally: Tally
    had_no_choice: Estimate  # the share of games in which some seat had no say
    leader: Estimate  # the early leader's win rate
    opener: Estimate  # the wins of whoever moved first, over a fair share; unknown if that is always one seat
    undecided: Estimate

    @property
    def is_lopsided(self) -> bool:
        obstacle = self.tally.lopsidedness.for_sides
        return obstacle is not None and obstacle.best is not None


@dataclass(frozen=True)
class Contest:
    name: str
    plan: Plan
    share: Estimate  # of the wins, for the player listed first


class CheckContext:
    def __init__(
        self,
        plan: Plan,
        effort: Effort,
        row_source: RowSource,
        plans: dict[str, Plan],
        on_plan: Callable[[int], None],
        prefix: str = "",
        fast: bool = False,
    ) -> None:
        """It adds to `plans`, from which the lab plays, under names that start with `prefix`.

        A `fast` one is for the trials of a search: it takes no second opinion from other players.
        """
        self.plan, self.effort, self.row_source = plan, effort, row_source
        self.game = plan.build_game()
        self.about = self.game.about
        self.tables: dict[str, Any] = {}  # plain data for the report, besides the claims
        self.prefix, self.fast = prefix, fast
        self.focus: list[str] = []  # the only options to forbid, if any
        self.experts: list[Player] = []  # besides those that the game names
        self.further: list[ObservedGames] = []  # tables to judge, besides the usual ones
        self._shared: dict[object, Any] = {}
        self._plans, self._on_plan = plans, on_plan

    @functools.cached_property
    def options(self) -> list[str]:
        return RunMetadata.of(self.plan).options

    # Plans.

    def seed(self, stage: int) -> int:
        """Each stage has games of its own, so that nothing is judged on the games that picked it."""
        return (self.plan.seed * STAGES + stage) % MAX_SEED

    def table(self, players: Sequence[Player], against: Sequence[Player], games: int, stage: int) -> Plan:
        """These rules with other players, in whole rotations. A search plays fewer games."""
        if any(map(self.is_slow, [*players, *against])):
            games = min(games, self.effort.searched)
        return replace(
            self.plan,
            players=tuple(players),
            against=tuple(against),
            games=math.ceil(games / self.plan.seats) * self.plan.seats,
            seed=self.seed(stage),
            mixed=False,
            fixed_seats=False,
            forbid=(),
            give={},
            measured=False,
        )

    def add(self, name: str, plan: Plan) -> str:
        """Returns the name under which the lab plays and stores the plan."""
        stem = self.prefix + safe_name(name).lower()
        name = next(
            each for n in range(len(self._plans) + 1) if (each := stem + f"_{n + 1}" * bool(n)) not in self._plans
        )
        self._plans[name] = plan
        self._on_plan(plan.games)
        return name

    def show(self, plan: Plan, command: str = "run") -> list[str]:
        """The command that plays a plan again, without the game and its rules."""
        mixed = plan.mixed and tuple(player.label for player in plan.players) == self.about.mix
        words = [command, *(word for player in (() if mixed else plan.players) for word in ("-p", player.spec))]
        if tuple(player.label for player in plan.against) == self.about.mix:
            words += ["--against", "default"]
        else:
            words += [word for player in plan.against for word in ("--against", player.spec)]
        words += ["--fixed-seats"] if plan.fixed_seats else []
        words += [word for ban in plan.forbid for word in ("--forbid", ban)]
        words += [word for card, count in plan.give.items() for word in ("--give", f"{card}={count}")]
        return [*words, "-n", str(plan.games), "--seed", str(plan.seed)]

    def line(self, attribute: str) -> str:
        """How a message asks for something that a game in plain Python would declare."""
        return f" Add: {attribute}" if isinstance(self.game, PlainGame) else ""

    # Players.

    def player(self, spec: str) -> Player:
        return player_of(spec, self.about, self.plan.game)

    def is_slow(self, player: Player) -> bool:
        return player.strategy(self.about.name).slow

    def is_style(self, player: Player) -> bool:
        """False for `random`, `greedy` and `ismcts`, which are levels of skill and not ways of playing this game."""
        return player.source.kind != "installed" or player.strategy(self.about.name).game is not None

    @functools.cached_property
    def field(self) -> tuple[Player, ...]:
        return tuple({player.label: player for player in self.plan.players + self.plan.against}.values())

    @functools.cached_property
    def searcher(self) -> Player | None:
        return (
            None if self.game.no_samples or self.fast else self.player(f"ismcts(iterations={self.effort.iterations})")
        )

    @functools.cached_property
    def ranked(self) -> list[Player]:
        """The line-up's players and the game's experts that do well against the line-up, the best first."""
        own_mix = tuple(player.label for player in self.field) == self.about.mix
        players = [*self.field, *map(self.player, self.about.experts if own_mix else ()), *self.experts]
        players = [player for player in players if player.source.name != "random"] or players
        if len(players) == 1:
            return players
        plans = {each.label: self.table([each], self.field, self.effort.each, 1) for each in players}
        rates = self.shares_of_wins("contest", plans)
        players.sort(key=lambda player: -np.nan_to_num(rates[player.label].value))
        best = rates[players[0].label].value
        return [player for player in players if not rates[player.label].value < GOOD * best][:MOST_GOOD]

    @functools.cached_property
    def against_random(self) -> Contest:
        """The best fast player, alone at a table of random players."""
        return self.contest("skill", self.table(self.ranked[:1], [self.player("random")], self.effort.each, 2))

    @functools.cached_property
    def few_wins(self) -> bool:
        """Whether hardly any game of the line-up has a winner. No card, option or skill can then show its worth."""
        plan = replace(self.table(self.field, (), max(PILOT, self.effort.each // 10), 21), mixed=True)
        return self.contest("pilot", plan).share.trials < FEW_WINS * plan.games

    def chance_of(self, option: str) -> float:
        """How often a random player takes an option that is on offer."""
        offered, taken = self.row_source.totals(self.against_random.name).options.get(option, [0, 0])[-2:]
        return (taken + 1) / (offered + 4)

    @functools.cached_property
    def good(self) -> list[Player]:
        """The best few fast players; or a search, if they do no better than random play."""
        if self.searcher is None or self.few_wins or self.against_random.share.low > 1 / self.plan.seats:
            return self.ranked
        return [self.searcher]

    # Experiments.

    def once(self, experiment: Callable[[CheckContext], T]) -> T:
        """The result of an experiment that several checks need."""
        if experiment not in self._shared:
            self._shared[experiment] = experiment(self)
        result: T = self._shared[experiment]
        return result

    def shares_of_wins(self, purpose: str, plans: dict[str, Plan]) -> dict[str, Estimate]:
        """That of the player listed first in each plan, of the games that somebody won."""
        return {key: each.share for key, each in self._contests(purpose, plans).items()}

    def contest(self, purpose: str, plan: Plan) -> Contest:
        return self._contests(purpose, {"": plan})[""]

    def _contests(self, purpose: str, plans: dict[str, Plan]) -> dict[str, Contest]:
        keys = {self.add(f"{purpose} {key}", plan): key for key, plan in plans.items()}
        seats = {key: np.array(Lineup.of(plan).focal_seats) for key, plan in plans.items()}
        sums = {key: Moments(len(seats[key]), 1) for key in plans}
        for name, rows in self.row_source.sequential(list(keys)):
            key, wins = keys[name], rows.of_seats("win")
            sums[key].add(rows.first, [of_seat(wins, seats[key], rows), wins.sum(axis=1, keepdims=True).round()])
        return {key: Contest(name, plans[key], sums[key].ratio(0, True, seats[key])) for name, key in keys.items()}

    @functools.cached_property
    def line_up(self) -> ObservedGames:
        plan = replace(self.plan, games=self.effort.main, seed=self.seed(0), measured=True)
        labels = [player.label for player in self.field]
        default = plan.mixed and tuple(labels) == self.about.mix
        return self.watch("line up", plan, "the default mix" if default else names.listing(labels))

    @functools.cached_property
    def self_play(self) -> ObservedGames:
        best = self.ranked[0]
        if self.field == (best,) and not self.plan.forbid and not self.plan.give:
            return self.line_up
        plan = replace(self.table([best], (), self.effort.main // 2 + 1, 3), measured=True)
        return self.watch("self play", plan, f"{best.label} in every seat")

    @functools.cached_property
    def searched_play(self) -> ObservedGames | None:
        if self.searcher is None:
            return None
        plan = replace(self.table([self.searcher], (), self.effort.searched, 4), measured=True)
        return self.watch("searched play", plan, f"{self.searcher.label} in every seat")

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

    def watch(self, name: str, plan: Plan, players: str) -> ObservedGames:
        plan = replace(plan, watched=True)
        name = self.add(name, plan)
        tally, sums, openers = None, Moments(len(Lineup.of(plan).seatings), 4), set()
        for _, rows in self.row_source.sequential([name]):
            tally = tally or Tally(rows.metadata)
            tally.add(rows)
            wins, led, ones = rows.of_seats("win"), rows.of_seats("early_leader"), np.ones(len(rows))
            had_no_choice = (rows.of_seats("seat_decisions") < MIN_TURNS[0]) & (
                rows.of_seats("seat_actions") < MIN_TURNS[1]
            )
            first = rows.of_games("first_seat") if "first_seat" in self.game.game_measures else np.nan * ones
            opened = first[:, None] == np.arange(1, plan.seats + 1)
            openers |= set(first[~np.isnan(first)].tolist())
            decided = wins.any(axis=1)
            tops = [
                had_no_choice.any(axis=1),
                (led * (wins > 0 if self.game.teams else wins)).sum(axis=1),
                (opened * wins).sum(axis=1),
                ~decided,
            ]
            bottoms = [ones, led.sum(axis=1), opened.any(axis=1) & decided, ones]
            sums.add(rows.first, [np.stack(part, axis=1).astype(float) for part in (tops, bottoms)])
        assert tally is not None
        unheard_rate, leader, opener, undecided = (sums.ratio(at, True) for at in range(4))
        opener = opener.scaled(plan.seats) if len(openers) > 1 else Estimate(math.nan, math.nan)
        return ObservedGames(name, plan, players, tally, unheard_rate, leader, opener, undecided)


def of_seat(values: Array, seats: np.ndarray[Any, Any], rows: Rows) -> Array:
    """A column with one seat's value in each game. `seats` names it for each seating."""
    games = np.arange(len(rows))
    picked: Array = values[games, seats[(games + rows.first - 1) % len(seats)]][:, None]
    return picked
