"""Tries a game against every clause of the contract."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from simcli.commands.check.clauses import CLAUSES, NEED_SAMPLES, BreachError, Clause, RandomGame, games_end
from simcli.commands.check.visibility import Visibility
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng, derive
from simcli.engine.rule import Rule
from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.loading.players import Player
from simcli.supervision.tracebacks import describe_error

STOPS = 5  # positions of each game, besides its first and last, at which the costly clauses look
GAMES_LOOKED_AT = 10  # for what each seat can see
KEYS_CHANGED = 10  # on average, under random rules
NUDGES = (-3, -2, -1, 1, 2, 3)


@dataclass(frozen=True)
class Breach:
    cause: str
    number: int  # of the game
    seed: int  # for `new_state`
    seats: int
    changes: dict[str, Any]
    actions: int  # played before it showed


@dataclass(frozen=True)
class ClauseResult:
    name: str
    sentence: str
    games: int  # in which it was tried
    breach: Breach | None
    skipped: str = ""  # why it does not apply

    def as_json(self) -> dict[str, Any]:
        breach = None if self.breach is None else vars(self.breach)
        passed = None if self.skipped else self.games > 0 and breach is None
        return {"check": self.name, "passed": passed, "games": self.games, "breach": breach}


def tables(
    cls: type[EngineGame], rules: RuleSet, seats: int | None, vary: bool, seed: int
) -> Iterator[tuple[EngineGame, RuleSet]]:
    """A game for each trial in turn: at every table size, unless `seats` is given, and perhaps under random rules."""
    rng, built, number = Rng(seed), {}, 0
    while True:
        trial_rules = _random_rules(cls, rules, seats, rng) if vary else rules
        allowed = rules.about.seats(trial_rules.values)
        size = seats or allowed[number % len(allowed)]
        if vary or size not in built:
            built[size] = cls(size, trial_rules.values)
        yield built[size], trial_rules
        number += 1


def examine(
    games: Iterator[tuple[EngineGame, RuleSet]],
    count: int,
    seed: int,
    players: list[Player],
    on_progress: Callable[[int], None],
    visibility: Visibility,
) -> list[ClauseResult]:
    """Each clause is tried until it is first broken. `visibility` looks at the games on the way."""
    breaches: dict[Clause, Breach] = {}
    tried, skipped = dict.fromkeys(CLAUSES, 0), dict.fromkeys(CLAUSES, "")
    for number, (game, rules) in zip(range(1, count + 1), games, strict=False):
        trial = RandomGame(game, derive(seed, number), players, [], [])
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
            if clause is games_end:
                rng, length = Rng(trial.seed + 2), len(trial.actions)
                trial.stops = sorted({0, length, *(rng.randint(0, length) for _ in range(STOPS))})
        if not breaches and not game.why_no_samples and number <= GAMES_LOOKED_AT:
            for state in trial.positions():
                visibility.look(state)
                visibility.compare(game.new_state(trial.seed), state)
        on_progress(1)
        if games_end in breaches:
            break
    return [
        ClauseResult(each.__name__, inspect.getdoc(each) or "", tried[each], breaches.get(each), skipped[each])
        for each in CLAUSES
    ]


def _random_rules(cls: type[EngineGame], base: RuleSet, seats: int | None, rng: Rng) -> RuleSet:
    """Some keys moved a little. A combination that the game refuses is drawn again."""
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
