"""Tries a game against every clause of the contract."""

from __future__ import annotations

import concurrent.futures
import contextlib
import functools
import inspect
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from simcli.commands.check.clauses import CLAUSES, NEED_SAMPLES, BreachError, Clause, RandomGame, games_end
from simcli.commands.check.hearing import Hearing
from simcli.commands.check.visibility import Visibility
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng, derive
from simcli.engine.rule import Rule
from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.loading.games import game_class
from simcli.loading.players import find_player
from simcli.plans.plan import Plan
from simcli.running.local.executors import Workers
from simcli.running.local.worker import Task
from simcli.supervision.hashing import HASH_SEED
from simcli.supervision.tracebacks import describe_error

GAMES_LOOKED_AT = 10  # this many games are examined to find out what each seat can see
KEYS_CHANGED = 10  # --random-rules changes this many keys on average
NUDGES = (-3, -2, -1, 1, 2, 3)
SET_ORDER = "set_order_does_not_matter"
OTHER_HASH_SEEDS = ("1", "2", "3")  # a single one would give a set of two texts the same order half of the time
SET_ORDER_GAMES = 30


@dataclass(frozen=True)
class Breach:
    cause: str
    number: int  # the game's number
    seed: int  # `new_state(seed)` deals that game
    seats: int
    changes: dict[str, Any]
    actions: int  # how many had been played when the breach showed


@dataclass(frozen=True)
class ClauseResult:
    name: str
    sentence: str
    games: int  # the number of games in which it was tried
    breach: Breach | None
    skipped: str = ""  # why it does not apply

    def as_json(self) -> dict[str, Any]:
        breach = None if self.breach is None else vars(self.breach)
        passed = None if self.skipped else self.games > 0 and breach is None
        return {"check": self.name, "passed": passed, "games": self.games, "breach": breach}


def tables(plan: Plan, seats: int | None, vary: bool) -> Iterator[tuple[EngineGame, RuleSet]]:
    """A game for each trial. Without `seats` they go through the table sizes, and with `vary` the rules are random."""
    cls, rules, rng, built = game_class(plan.game), plan.rule_set(), Rng(plan.seed), {}
    for number in range(plan.games):
        trial_rules = _random_rules(cls, rules, seats, rng) if vary else rules
        allowed = rules.about.seats(trial_rules.values)
        size = seats or allowed[number % len(allowed)]
        if vary or size not in built:
            built[size] = cls(size, trial_rules.values)
        yield built[size], trial_rules


def examine(
    plan: Plan,
    games: Iterator[tuple[EngineGame, RuleSet]],
    on_progress: Callable[[int], None],
    visibility: Visibility,
    hearing: Hearing,
) -> list[ClauseResult]:
    """Each clause is tried until it is first broken. `visibility` and `hearing` follow the games on the way."""
    breaches: dict[Clause, Breach] = {}
    tried, skipped = dict.fromkeys(CLAUSES, 0), dict.fromkeys(CLAUSES, "")
    for number, (game, rules) in enumerate(games, 1):
        trial = RandomGame(game, derive(plan.seed, number), list(dict.fromkeys(plan.players)))
        for clause in (clause for clause in CLAUSES if clause not in breaches):
            if clause in NEED_SAMPLES and game.why_no_samples:
                skipped[clause] = game.why_no_samples
                continue
            tried[clause] += 1
            try:
                clause(trial)
            except (Exception, SystemExit) as error:
                cause = str(error) if isinstance(error, BreachError) else describe_error(error)
                breaches[clause] = Breach(cause, number, trial.seed, game.seats, rules.changes, trial.at)
            if games_end in breaches:
                break
        if not breaches and not game.why_no_samples and number <= GAMES_LOOKED_AT:
            for state in trial.positions():
                visibility.look(state)
                visibility.compare(game.new_state(trial.seed), state)
            for state, action in zip(trial.states(), trial.actions, strict=False):
                hearing.listen(state, action)
        on_progress(1)
        if games_end in breaches:
            break
    return [
        ClauseResult(each.__name__, inspect.getdoc(each) or "", tried[each], breaches.get(each), skipped[each])
        for each in CLAUSES
    ]


def examine_set_order(plan: Plan, move_timeout: float) -> ClauseResult:
    """Plays the same games under each hash seed, between random players and the user's own."""
    sentence = "Games are the same whatever the order of a set of texts, which Python changes with its hash seed."
    result = functools.partial(ClauseResult, SET_ORDER, sentence)
    own = [each for each in dict.fromkeys(plan.players) if each.source.kind != "installed"]
    plan = replace(plan, players=(find_player("random", plan.about.name), *own), mixed=True)
    if not all(source.is_portable for source in plan.sources):
        return result(0, None, "its code does not pickle, so no other process can play it")
    games = min(plan.games, SET_ORDER_GAMES)
    tasks = [Task(pickle.dumps(plan), number, 1, True, move_timeout) for number in range(1, games + 1)]

    def play(hash_seed: str) -> list[object]:
        with contextlib.closing(Workers(1, {"PYTHONHASHSEED": hash_seed})) as worker:
            return [(chunk.games_csv, chunk.seats_csv, chunk.options) for chunk in worker.run(tasks)]

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        usual, *others = pool.map(play, (HASH_SEED, *OTHER_HASH_SEEDS))
    for at in range(games):
        if any(other[at] != usual[at] for other in others):
            if play(HASH_SEED) != usual:
                return result(0, None, "its games differ even under one hash seed")
            cause = (
                "it goes another way under another hash seed, so the order of a set decides something. "
                "Write sorted(things) wherever a set is listed, looped over or popped."
            )
            return result(at + 1, Breach(cause, at + 1, derive(plan.seed, at + 1), plan.seats, {}, 0))
    return result(games, None)


def _random_rules(cls: type[EngineGame], base: RuleSet, seats: int | None, rng: Rng) -> RuleSet:
    """Changes a few keys of `base` a little. If the game refuses the combination, another is drawn."""
    usual = [rule for rule in base.about.rules if not rule.rare]
    for _ in range(50):
        chance = min(0.5, KEYS_CHANGED / max(1, len(usual)))
        picked = [rule for rule in base.about.rules if rng.random() < chance / (20 if rule.rare else 1)]
        with contextlib.suppress(InputError):
            rules = base.changed({rule.key: _nudged(rule, base.values[rule.key], rng) for rule in picked})
            allowed = base.about.seats(rules.values)
            if allowed and (seats is None or seats in allowed):
                for size in allowed if seats is None else [seats]:
                    cls(size, rules.values)
                return rules
    return base


def _nudged(rule: Rule, value: Any, rng: Rng) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float) or rule.or_whole:
        step = rng.choice(NUDGES) / (2 if isinstance(rule.default, float) else 1)
        start = value if isinstance(value, int | float) else max(NUDGES)
        return min(rule.high, max(rule.low if start < 0 else max(0, rule.low), start + step))
    return rng.choice(rule.choices) if rule.choices else value
