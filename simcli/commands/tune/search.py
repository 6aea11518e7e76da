"""The search of `tune`: trials on one set of deals, a play-off on another, and a verdict on a third."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from simcli.commands.balance.checks import BY_KIND
from simcli.commands.balance.checks.cards import role_effects
from simcli.commands.balance.checks.fair_sides import RoleAdvantage
from simcli.commands.balance.context import CheckContext, Scope
from simcli.commands.balance.result import (
    Claim,
    Diagnosis,
)
from simcli.commands.tune.goals import Goal, excesses
from simcli.commands.tune.levers import of_cards, price_keys
from simcli.commands.tune.repricing import Repricing
from simcli.commands.tune.result import Change, RulesTrial, TuneRecord
from simcli.engine.rng import Rng, derive
from simcli.errors import InputError, RulesError, SetUpError
from simcli.experiments.budget import EFFORTS, Effort
from simcli.experiments.cards import blame
from simcli.experiments.context import Deals
from simcli.experiments.contrasts import contest, observe
from simcli.experiments.evolving import search_space
from simcli.experiments.evolving.search import ParameterSearch, SearchConfig
from simcli.experiments.evolving.search_space import TunableParameter
from simcli.experiments.judges import Judges
from simcli.learning.setups import TrainingError
from simcli.loading.games import most_tunable
from simcli.loading.players import Player
from simcli.plans import grid
from simcli.plans.options import MAX_SEED, check_table
from simcli.plans.plan import Plan
from simcli.running.row_source import LiveRows
from simcli.running.runner import FailedGameError

START, TRIAL_PREFIX = "start_", "rules_"  # of the names of the plans under the starting rules, and of a trial's
FINALISTS = 5
PLAY_OFF, FRESH = 4, 10  # the games of a finalist and of the verdict, in multiples of a trial's games
EVOLVE_TRIALS = 40
MOST_ROLES = 3
MOST_BLAMED, BLAME_TRIALS = 2, 16  # cards that are moved for a role that is too strong, and the trials that this needs
RATING = 5  # the games for each traded card when rates are moved, in multiples of a trial's games
# The terms of the loss. A missed goal costs at least 1, so these only rank the rules that meet the goals.
TIGHTNESS_COST = 0.2  # for meeting a goal with no room to spare
KEY_COST = 0.08  # for each changed key
DISTANCE_COST = 0.03  # for moving a key over its whole range
REFUSED = 100.0  # the loss of rules under which the game fails
ABLE = 0.5  # an adapted player counts only if it wins this part of its fair share against the line-up's best


class Tuner:
    def __init__(
        self, plan: Plan, goals: Sequence[Goal], row_source: LiveRows, record: TuneRecord, picks: bool, is_usual: bool
    ) -> None:
        """`plan` has the starting rules, and the games of one trial. It adds its trials to `record`.

        If it `picks` the players, the strongest under the starting rules judges every trial.
        For `is_usual`, see `Effort`.
        """
        self.plan, self.goals = plan, list(goals)
        self._levers = {key: _in_order(listed) for key, listed in record.levers.items()}
        self._row_source, self._record = row_source, record
        self.trials: dict[str, RulesTrial] = {}  # by the text of their change
        self._evolved: Player | None = None  # on the best trial's rules, for the play-off
        self._picks, self._is_usual = picks, is_usual
        self._costs: Change = {}  # the new costs of cards and exchange rates, which hold in every trial
        self._repriced: CheckContext | None = None  # the games that judged them last
        self._varies_costs = not price_keys(plan).isdisjoint(self._levers)
        self._known_decks: tuple[dict[str, int], ...] = ()  # the best under the starting rules
        self.judge: Player | None = None
        if picks:
            self.judge = Judges(plan, self._effort(1), row_source, "judges_", picks=True).ranked[0]
        self.start = self._context({}, START, 1, 0, fast=True)
        self.before: dict[str, list[Claim]] = {}
        self._most_trials = 0

    def search(self, trials: int, is_usual: bool) -> Change:
        """Returns the best change. `trials` bounds the search; pruning the best one then takes a few more."""
        self._look_at_start()
        if self._record.blames and self._turn_to_cards() and is_usual:
            trials = max(BLAME_TRIALS, 2 * len(self._levers))
        self._most_trials = min(trials, grid.size(self._levers))
        self._tell_progress()
        if self._record.moves_prices:
            self._costs, self._repriced = Repricing(self.plan, self.goals, self._record).run(
                [claim for goal in self.goals if goal.check.judges_costs for claim in self.before[goal.name]],
                trials - 1,
                lambda prices, prefix, number: self._context(
                    prices, prefix, FRESH, 2, not self._record.reprices, number
                ),
            )
            if not self._levers:
                return self._costs
            self.trials.clear()
        if self._try({}).excess > -0.5:
            if grid.size(self._levers) <= trials:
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
                self._record.finalists.append(self._judge(trial.change, f"finalist_{number}_", PLAY_OFF, 1))
        return min(self._record.finalists or picked, key=lambda trial: trial.loss).change | self._costs

    def verify(self, change: Change) -> tuple[CheckContext, dict[str, list[Claim]], str, str]:
        """On fresh deals, and also with a player that is adapted to the new rules in every seat.

        Also returns that table in words; or else why the adapted player was not counted.
        """
        context = (change == self._costs and self._repriced) or self._context(change, "fresh_", FRESH, 2)
        evolved = self._evolve(context)
        adapted = evolved or context.learner
        too_weak = "" if adapted is None else _weakness(context, adapted)
        if evolved is not None and not too_weak:
            _seat_everywhere(context, evolved)
        elif not too_weak and context.learned_play is not None:
            context.further.append(context.learned_play)
        claims = {goal.name: goal.claims(context) for goal in self.goals}
        return context, claims, "".join(each.players for each in context.further), too_weak

    def _look_at_start(self) -> None:
        """Drops the usual goals that cannot be checked, and one that was only added to keep things as they are."""
        self.before = {goal.name: goal.claims(self.start) for goal in self.goals}
        if self.start.metagame is not None:
            self._known_decks = tuple(deck.cards for deck in self.start.metagame.decks if deck.is_found)
        any_asked = any(goal.asked for goal in self.goals)
        for goal in list(self.goals):
            claims = self.before[goal.name]
            unchecked = all(claim.skip_reason for claim in claims)
            if unchecked and claims[0].few_wins:  # a change may well let games end
                continue
            if unchecked and goal.asked:
                raise InputError(f"The goal {goal.name} cannot be checked. {claims[0].skip_reason}")
            if not goal.asked and (unchecked or (any_asked and Diagnosis.of(claims).findings)):
                self.goals.remove(goal)
        if not self.goals:
            raise InputError("None of the usual goals can be checked in this game. Name one with --goal.")
        self._add(self._trial({}, [self.before[goal.name] for goal in self.goals], START))

    def _turn_to_cards(self) -> bool:
        """Takes the best cards of the roles or decks that are too strong as levers.

        Returns whether they are the only ones.
        """
        findings = Diagnosis.of([claim for own in self.before.values() for claim in own]).findings
        of_roles = [each for each in findings if BY_KIND[each.kind].blames_role]
        found: dict[str, list[Any]] = {}
        for role in list(dict.fromkeys(filter(None, map(_too_strong, of_roles))))[:MOST_ROLES]:
            effects = self.start.once(role_effects).get(role, {})
            likeliest = blame.blamed(effects, True) or sorted(effects, key=lambda card: -effects[card].value)
            found |= of_cards(self.plan, role, list(likeliest)[:MOST_BLAMED])
        for claim in (each for each in of_roles if "key_cards" in each.details):
            found |= of_cards(self.plan, "", claim.details["key_cards"][:1])  # its others are often just good fillers
        if not found:
            return False
        is_all = len(of_roles) == len(findings)
        self._record.levers = found | ({} if is_all else self._record.levers)
        self._levers = {key: _in_order(listed) for key, listed in self._record.levers.items()}
        return is_all

    def _add(self, trial: RulesTrial) -> None:
        self.trials[repr(trial.change)] = trial
        self._record.trials.append(trial)

    def _explore(self, trials: int) -> None:
        from simcli.experiments.evolving.optimizer import search

        start = {key: listed.index(self.plan.rules[key]) for key, listed in self._levers.items()}
        known = sorted(self.trials.values(), key=lambda trial: trial.loss)
        hints = [start | {key: self._levers[key].index(value) for key, value in each.change.items()} for each in known]
        hints += itertools.islice(self._sparse(start), trials // 3)
        tunable = [
            TunableParameter(key, "int", 0, len(listed) - 1, start[key], "", False)
            for key, listed in self._levers.items()
        ]

        def score(settings: list[dict[str, Any]]) -> list[float]:
            return [-self._try({key: self._levers[key][at] for key, at in each.items()}).loss for each in settings]

        search(tunable, start, trials + len(known), self.plan.seed, score, hints)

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
            self._add(self._judge(change, f"{TRIAL_PREFIX}{len(self.trials):03}_", 1, 0, fast=True))
            self._tell_progress()
        return self.trials[repr(change)]

    def _tell_progress(self) -> None:
        """The ending is counted in trials too. A learner's trial is mostly training, of which the ending has little."""
        learns = any(each.is_learned for each in self.plan.everybody)
        ending = FRESH if learns else 2 * (FINALISTS * PLAY_OFF + FRESH)
        done = len(self._record.trials) - 1
        self._row_source.runner.progress.expect_repeats(done, max(0, self._most_trials - done) + ending)

    def _judge(self, change: Change, prefix: str, size: int, deals: int, fast: bool = False) -> RulesTrial:
        try:
            context = self._context(change, prefix, size, deals, fast)
            if self._evolved is not None and not fast:
                _seat_everywhere(context, self._evolved)
            return self._trial(change, [goal.claims(context) for goal in self.goals], prefix)
        except (InputError, RulesError, FailedGameError, TrainingError) as error:  # some mixes of values may not work
            if isinstance(error, SetUpError) or (
                isinstance(error, FailedGameError | TrainingError) and not error.of_rules
            ):
                raise
            return RulesTrial(change, REFUSED, REFUSED, prefix, str(error))

    def _trial(self, change: Change, claims: list[list[Claim]], prefix: str) -> RulesTrial:
        by_goal = [excesses(each) for each in claims]
        worst = max(max(each) for each in by_goal)
        missed = (worst > 0) + sum(math.log1p(excess) for each in by_goal for excess in each if excess > 0)
        tight = sum(min(0.5, max(0.0, max(each) + 0.5)) for each in by_goal)
        size = sum(KEY_COST + DISTANCE_COST * self._distance(key, value) for key, value in change.items())
        shown = {goal.name: each[0].quantity for goal, each in zip(self.goals, claims, strict=True)}
        values = {name: each.estimate for name, each in shown.items() if each and name in self._record.ranges}
        # While a goal is missed, the size of the change hardly counts, and any change that meets the goals is better.
        of_size, of_missing = (size * 0.25, KEY_COST * len(self._levers)) if worst > 0 else (size, 0.0)
        return RulesTrial(change, missed + TIGHTNESS_COST * tight + of_size + of_missing, worst, prefix, values=values)

    def _distance(self, key: str, value: Any) -> float:
        listed = self._levers[key]
        return abs(value - self.plan.rules[key]) / (listed[-1] - listed[0]) if _is_ordered(listed) else 0.5

    def _context(
        self, change: Change, prefix: str, size: int, deals: int, fast: bool = False, repricing: int = 0
    ) -> CheckContext:
        rules, seed = self.plan.rule_set().changed(self._costs | change), 3 * self.plan.seed + deals
        plan = replace(self.plan, rules=rules.values, seed=(derive(seed, repricing) if repricing else seed) % MAX_SEED)
        check_table(plan, rules)
        adaptations = plan.siblings if size == FRESH else 1
        if self._record.moves_prices and (size == FRESH or rules.values == self.plan.rules):
            adaptations = 0  # new prices may call for another way to play, so the players adapt for longer
        plan = replace(plan, adaptations=adaptations)
        is_fresh, reprices = size == FRESH, self._record.reprices
        prices_all = is_fresh or (reprices and prefix == START)
        subjects = tuple(goal.subject for goal in self.goals if goal.check.option_verdict)
        scope = Scope(
            options=subjects if all(subjects) else (),
            judges_costs=self._varies_costs or (reprices and prices_all),
            blames=False,
            known_decks=self._known_decks,
            only_rates=all(goal.is_about_rates for goal in self.goals if goal.check.judges_costs),
            tries_rates=is_fresh or bool(self._record.rate_keys and prefix == START),
            games_for_each_card=plan.games if prices_all else max(self._effort(size).each, plan.games // 2),
            games_for_rates=RATING * plan.games if self._record.rate_keys and (is_fresh or prefix == START) else 0,
        )
        judge = self.judge if fast or not is_fresh else None
        return CheckContext(
            plan, self._effort(size), self._row_source, prefix, scope, picks=self._picks, fast=fast, judge=judge
        )

    def _effort(self, size: int) -> Effort:
        effort = EFFORTS["normal" if size == FRESH else "quick"]
        return replace(effort.scaled(size * self.plan.games / effort.main), is_usual=self._is_usual)

    def _evolve(self, context: CheckContext) -> Player | None:
        """The game's most tunable strategy, if it has a fast one, evolved on the context's rules."""
        name = most_tunable(self.plan.game)
        if name is None or context.is_slow(player := context.player(name)):
            return None
        strategy = player.strategy(context.about.name)
        assert isinstance(strategy, type)
        plan = context.plan_for(
            [player],
            () if context.kind.one_side else context.field,
            max(self.plan.seats, self.plan.games // 4),
            Deals.EVOLVING,
        )
        tunable = search_space.tunable(strategy, player.label, (), {})
        config = SearchConfig(plan, tunable, {}, EVOLVE_TRIALS, 0, (), context.prefix)
        return ParameterSearch(config, self._row_source, config.new_record()).run()


def _too_strong(finding: Claim) -> str:
    """The role, if any, whose strength causes a finding."""
    if finding.kind != RoleAdvantage.kind:
        return str(finding.details.get("role", ""))
    return finding.subject if finding.quantity and finding.quantity.estimate.value > (finding.limit or 0) else ""


def _weakness(context: CheckContext, player: Player) -> str:
    """A player that seldom beats the line-up's best would miss what that one sees, so its games prove nothing."""
    best = context.ranked[0]
    if player == best:
        return ""
    plan = context.plan_for(
        [player], () if context.kind.one_side else [best], context.effort.each, Deals.ADAPTED_CONTEST
    )
    played = contest(context, "adapted contest", plan)
    share = played.share
    if context.kind.one_side:
        usual = context.best_skill.share.value
        return "" if share.value >= usual - ABLE * abs(usual) else f"{player.label} did far worse than {best.label}"
    if share.value >= ABLE * played.fair:
        return ""
    won = f"{share.value:.0%} of the wins" if share.known else "no win"
    return f"{player.label} took {won} in {plan.games:,} games against {best.label}"


def _seat_everywhere(context: CheckContext, player: Player) -> None:
    plan = context.among_equals(player, Deals.ADAPTED)
    context.further.append(observe(context, "adapted", plan, f"{player.label} in every seat"))
    context.experts.append(player)


def _is_ordered(listed: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in listed)


def _in_order(listed: Sequence[Any]) -> list[Any]:
    return sorted(listed) if _is_ordered(listed) else list(listed)
