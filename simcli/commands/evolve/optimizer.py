"""Optuna's search, over a strategy's parameters or a game's rules."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import optuna

from simcli.commands.evolve.search_space import TunableParameter

Setting = dict[str, Any]
GENERATION = 8  # trials that are proposed together: a constant, so that the number of workers changes nothing
WIDE = 30  # a range whose ends differ by this factor is searched on a logarithmic scale
DIGITS = 3


def search(
    knobs: Sequence[TunableParameter],
    start: Mapping[str, Any],
    trials: int,
    seed: int,
    score: Callable[[list[Setting]], list[float]],
    hints: Sequence[Setting] = (),
) -> None:
    """Hands `score` one generation after another. It begins with `start`, as far as that is in range, and `hints`."""
    space = {knob.name: _distribution(knob) for knob in knobs}
    inside = {k.name: start[k.name] for k in knobs if start[k.name] is not None and k.low <= start[k.name] <= k.high}
    with _silence():
        sampler = optuna.samplers.TPESampler(
            seed=seed % 2**32, n_startup_trials=2 * GENERATION, multivariate=True, constant_liar=True
        )
        study = optuna.create_study(direction="maximize", sampler=sampler)
        for setting in (inside, *hints):
            study.enqueue_trial(setting)
    for done in range(0, trials, GENERATION):
        with _silence():
            asked = [study.ask(space) for _ in range(min(GENERATION, trials - done))]
        scores = score([{k.name: _rounded(k, trial.params[k.name], start[k.name]) for k in knobs} for trial in asked])
        with _silence():
            for trial, value in zip(asked, scores, strict=True):
                study.tell(trial, value)


def _distribution(knob: TunableParameter) -> optuna.distributions.BaseDistribution:
    if knob.kind == "flag":
        return optuna.distributions.CategoricalDistribution([False, True])
    log = knob.low > 0 and knob.high >= WIDE * knob.low
    if knob.kind == "int":
        return optuna.distributions.IntDistribution(int(knob.low), int(knob.high), log=log)
    return optuna.distributions.FloatDistribution(knob.low, knob.high, log=log)


def _rounded(knob: TunableParameter, value: Any, start: Any) -> Any:
    """A value as short as one that a person would type. It is the one that plays."""
    if knob.kind != "float" or value == start:
        return value
    offset = knob.low if knob.high - knob.low < abs(knob.low) / 10 else 0.0  # a narrow range needs more digits
    short = offset + float(f"{value - offset:.{DIGITS}g}")
    return min(max(float(f"{short:.12g}"), knob.low), knob.high)


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)
