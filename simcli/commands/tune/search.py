"""The search of `tune`: trials on one set of deals, a play-off on another, and a verdict on a third."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcli.commands.balance.check import Claim, Diagnosis
from simcli.commands.balance.context import FEW_WINS_REASON, CheckContext
from simcli.commands.balance.effort import EFFORTS
from simcli.commands.evolve import search_space
from simcli.commands.evolve.search import ParameterSearch, SearchConfig
from simcli.commands.evolve.search_space import TunableParameter
from simcli.commands.tune import goals as aims
from simcli.commands.tune.goals import Goal
from simcli.engine.rng import Rng
from simcli.errors import InputError, RulesError, SetUpError
from simcli.loading.games import most_tunable
from simcli.loading.players import Player
from simcli.plans.options import MAX_SEED, check_table
from simcli.plans.plan import Plan
from simcli.running.row_source import RowSource
from simcli.running.runner import FailedGameError

FINALISTS = 5
PLAY_OFF = 4  # these two are multiples of a trial's games
FRESH = 10
EVOLVE_TRIALS = 40
# A miss costs at least 1. Among rules that meet the goals, these weigh room to spare against the size of the change.
ROOM, KEY, DISTANCE = 0.2, 0.08, 0.03
REFUSED = 100.0
ABLE = 0.5  # of its fair share: an adapted player that wins less against the best of the line-up is no check

Change = dict[str, Any]


@dataclass(frozen=True)
class RulesTrial:
    change: Change
    loss: float
    excess: float  # that of the goal which is furthest off; at most 0 if all are met
    folder: str
    failure: str = ""


class Tuner:
    def __init__(
        self,
        plan: Plan,
        levers: Mapping[str, Sequence[Any]],
        goals: Sequence[Goal],
        row_source: RowSource,
        plans: dict[str, Plan],
        on_plan: Callable[[int], None],
    ) -> None:
        """`plan` has the starting rules, and the games of one trial. Each lever lists its starting value too."""
        self.plan, self.goals = plan, list(goals)
        self._levers = {key: _in_order(listed) for key, listed in levers.items()}
        self._row_source, self._plans, self._on_plan = row_source, plans, on_plan
        self.trials: dict[str, RulesTrial] = {}
        self._evolved: Player | None = None  # on the best trial's rules, for the play-off
        self.finalists: list[RulesTrial] = []
        self.start = self._context({}, "start_", 1, 0, fast=True)
        self.before: dict[str, list[Claim]] = {}

    def search(self, trials: int) -> Change:
        """Returns the best change. `trials` bounds the search; pruning the best one then takes a few more."""
        self._look_at_start()
        if self._try({}).excess > -0.5:
            if math.prod(map(len, self._levers.values())) <= trials:
                for cell in itertools.product(*self._levers.values()):
                    self._try(dict(zip(self._levers, cell, strict=True)))
            else:
                self._climb(self._try({}), trials // 2)
                if self._best().excess > 0 or len(self._best().change) > 1:
                    self._explore(trials + 1 - len(self.trials))
                self._climb(self._best(), trials // 2)
        best = sorted(self.trials.values(), key=lambda trial: trial.loss)
        picked = [trial for trial in best[:FINALISTS] if not trial.failure]
        if len(picked) > 1:
            self._evolved = self._evolve(self._context(picked[0].change, "finalists_", PLAY_OFF, 1))
            for number, trial in enumerate(picked, 1):
                self.finalists.append(self._judge(trial.change, f"finalist_{number}_", PLAY_OFF, 1))
        return min(self.finalists or picked, key=lambda trial: trial.loss).change

    def verify(self, change: Change) -> tuple[CheckContext, dict[str, list[Claim]], str, str]:
        """On fresh deals, and also with a player that is adapted to the new rules in every seat.

        Also returns that table in words; or else why the adapted player was not counted.
        """
        context = self._context(change, "fresh_", FRESH, 2)
        evolved = self._evolve(context)
        adapted = evolved or context.searcher
        too_weak = "" if adapted is None else _weakness(context, adapted)
        if evolved is not None and not too_weak:
            _seat_everywhere(context, evolved)
        elif not too_weak and context.searched_play is not None:
            context.further.append(context.searched_play)
        claims = {goal.name: goal.claims(context) for goal in self.goals}
        return context, claims, "".join(each.players for each in context.further), too_weak

    def _look_at_start(self) -> None:
        """Drops the usual goals that cannot be checked, and one that was only added to keep things as they are."""
        self.before = {goal.name: goal.claims(self.start) for goal in self.goals}
        any_asked = any(goal.asked for goal in self.goals)
        for goal in list(self.goals):
            claims = self.before[goal.name]
            unchecked = all(claim.lacks for claim in claims)
            if unchecked and claims[0].lacks == FEW_WINS_REASON:  # a change may well let games end
                continue
            if unchecked and goal.asked:
                raise InputError(f"The goal {goal.name} cannot be checked. {claims[0].lacks}")
            if not goal.asked and (unchecked or (any_asked and Diagnosis.of(claims).findings)):
                self.goals.remove(goal)
        if not self.goals:
            raise InputError("None of the usual goals can be checked in this game. Name one with --goal.")
        self.trials[repr({})] = self._trial({}, [self.before[goal.name] for goal in self.goals], "start_")

    def _explore(self, trials: int) -> None:
        from simcli.commands.evolve.optimizer import search

        start = {key: listed.index(self.plan.rules[key]) for key, listed in self._levers.items()}
        known = sorted(self.trials.values(), key=lambda trial: trial.loss)
        hints = [start | {key: self._levers[key].index(value) for key, value in each.change.items()} for each in known]
        hints += itertools.islice(self._sparse(start), trials // 3)
        knobs = [
            TunableParameter(key, "int", 0, len(listed) - 1, start[key], "", False)
            for key, listed in self._levers.items()
        ]

        def score(settings: list[dict[str, Any]]) -> list[float]:
            return [-self._try({key: self._levers[key][at] for key, at in each.items()}).loss for each in settings]

        search(knobs, start, trials + len(known), self.plan.seed, score, hints)

    def _sparse(self, start: dict[str, int]) -> Iterator[dict[str, int]]:
        """Settings that move a few keys, which Optuna would seldom propose."""
        rng = Rng(self.plan.seed)
        for number in itertools.count():
            moved = rng.sample(list(start), min(len(start), 2 + number % 3))
            yield {
                **start,
                **{key: rng.choice([at for at in range(len(self._levers[key])) if at != start[key]]) for key in moved},
            }

    def _best(self) -> RulesTrial:
        return min(self.trials.values(), key=lambda trial: trial.loss)

    def _climb(self, trial: RulesTrial, most: int) -> None:
        """Goes on to the best neighbour of a trial, for as long as that helps."""
        limit = len(self.trials) + most
        while True:
            tried = [self._try(change) for change in self._neighbours(trial) if len(self.trials) < limit]
            better = min(tried, key=lambda each: each.loss, default=trial)
            if better.loss >= trial.loss:
                return
            trial = better

    def _neighbours(self, trial: RulesTrial) -> Iterator[Change]:
        """One key taken back, or moved a step. While a goal is missed, also any key moved half-way to an end."""
        yield from ({**trial.change, key: self.plan.rules[key]} for key in trial.change)
        for key in dict.fromkeys([*trial.change, *(self._levers if trial.excess > 0 else ())]):
            listed = self._levers[key]
            at = listed.index(trial.change.get(key, self.plan.rules[key]))
            places = [at - 1, at + 1] if key in trial.change else []
            places += [at // 2, (at + len(listed)) // 2] if trial.excess > 0 else []
            near = [listed[to] for to in places if 0 <= to < len(listed)] if _is_ordered(listed) else listed
            yield from ({**trial.change, key: value} for value in near)

    def _try(self, setting: Change) -> RulesTrial:
        change = {key: setting[key] for key in self._levers if key in setting and setting[key] != self.plan.rules[key]}
        if repr(change) not in self.trials:
            self.trials[repr(change)] = self._judge(change, f"rules_{len(self.trials):03}_", 1, 0, fast=True)
        return self.trials[repr(change)]

    def _judge(self, change: Change, prefix: str, size: int, deals: int, fast: bool = False) -> RulesTrial:
        try:
            context = self._context(change, prefix, size, deals, fast)
            if self._evolved is not None and not fast:
                _seat_everywhere(context, self._evolved)
            return self._trial(change, [goal.claims(context) for goal in self.goals], prefix)
        except (InputError, RulesError, FailedGameError) as error:  # a game need not work under every mix of values
            if isinstance(error, SetUpError) or (isinstance(error, FailedGameError) and not error.of_rules):
                raise
            return RulesTrial(change, REFUSED, REFUSED, prefix, str(error))

    def _trial(self, change: Change, claims: list[list[Claim]], prefix: str) -> RulesTrial:
        by_goal = [aims.excesses(each) for each in claims]
        worst = max(max(each) for each in by_goal)
        missed = (worst > 0) + sum(math.log1p(excess) for each in by_goal for excess in each if excess > 0)
        tight = sum(min(0.5, max(0.0, max(each) + 0.5)) for each in by_goal)
        size = sum(KEY + DISTANCE * self._distance(key, value) for key, value in change.items())
        return RulesTrial(
            change,
            missed + ROOM * tight + size * (0.25 if worst > 0 else 1) + (worst > 0) * KEY * len(self._levers),
            worst,
            prefix,
        )

    def _distance(self, key: str, value: Any) -> float:
        listed = self._levers[key]
        return abs(value - self.plan.rules[key]) / (listed[-1] - listed[0]) if _is_ordered(listed) else 0.5

    def _context(self, change: Change, prefix: str, size: int, deals: int, fast: bool = False) -> CheckContext:
        rules = self.plan.rule_set().changed(change)
        plan = replace(self.plan, rules=rules.values, seed=(3 * self.plan.seed + deals) % MAX_SEED)
        check_table(plan, rules)
        effort = EFFORTS["normal" if size == FRESH else "quick"]
        effort = effort.scaled(size * plan.games / effort.main)
        context = CheckContext(plan, effort, self._row_source, self._plans, self._on_plan, prefix, fast)
        subjects = [goal.subject for goal in self.goals if goal.check.kind.endswith("_option")]
        context.focus = subjects if all(subjects) else []
        return context

    def _evolve(self, context: CheckContext) -> Player | None:
        """The game's most tunable strategy, if it has a fast one, evolved on the bench's rules."""
        name = most_tunable(self.plan.game)
        if name is None or context.is_slow(player := context.player(name)):
            return None
        strategy = player.strategy(context.about.name)
        assert isinstance(strategy, type)
        plan = context.table([player], context.field, max(self.plan.seats, self.plan.games // 4), 30)
        brief = SearchConfig(
            plan, search_space.knobs(strategy, player.label, (), {}), {}, EVOLVE_TRIALS, 0, (), context.prefix
        )
        self._on_plan(brief.searched_games())
        return ParameterSearch(brief, self._row_source, self._plans, lambda games: self._on_plan(-games)).breed()


def _weakness(context: CheckContext, player: Player) -> str:
    """A player that seldom beats the line-up's best would miss what that one sees, so its games prove nothing."""
    best = context.ranked[0]
    plan = context.table([player], [best], context.effort.each, 32)
    share = context.contest("adapted contest", plan).share
    if share.value >= ABLE / plan.seats:
        return ""
    won = f"{share.value:.0%} of the wins" if share.known else "no win"
    return f"{player.label} took {won} in {plan.games:,} games against {best.label}"


def _seat_everywhere(context: CheckContext, player: Player) -> None:
    plan = replace(context.table([player], (), context.effort.main // 2 + 1, 31), measured=True)
    context.further.append(context.watch("adapted", plan, f"{player.label} in every seat"))
    context.experts.append(player)


def _is_ordered(listed: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in listed)


def _in_order(listed: Sequence[Any]) -> list[Any]:
    return sorted(listed) if _is_ordered(listed) else list(listed)
