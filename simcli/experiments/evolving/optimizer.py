"""Optuna's search, over a strategy's parameters or a game's rules."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import optuna

from simcli.experiments.evolving.search_space import TunableParameter

Setting = dict[str, Any]
GENERATION = 8  # trials that are proposed together: a constant, so that the number of workers changes nothing
WIDE = 30  # a range whose ends differ by this factor is searched on a logarithmic scale
DIGITS = 3


def search(
    tunable: Sequence[TunableParameter],
    start: Mapping[str, Any],
    trials: int,
    seed: int,
    score: Callable[[list[Setting]], list[float]],
    hints: Sequence[Setting] = (),
) -> None:
    """Hands `score` one generation after another. It begins with `start`, as far as that is in range, and `hints`."""
    space = {parameter.name: _distribution(parameter) for parameter in tunable}
    inside = {k.name: start[k.name] for k in tunable if start[k.name] is not None and k.low <= start[k.name] <= k.high}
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
        scores = score([{k.name: _rounded(k, trial.params[k.name], start[k.name]) for k in tunable} for trial in asked])
        with _silence():
            for trial, value in zip(asked, scores, strict=True):
                study.tell(trial, value)


def _distribution(parameter: TunableParameter) -> optuna.distributions.BaseDistribution:
    if parameter.kind == "flag":
        return optuna.distributions.CategoricalDistribution([False, True])
    log = parameter.low > 0 and parameter.high >= WIDE * parameter.low
    if parameter.kind == "int":
        return optuna.distributions.IntDistribution(int(parameter.low), int(parameter.high), log=log)
    return optuna.distributions.FloatDistribution(parameter.low, parameter.high, log=log)


def _rounded(parameter: TunableParameter, value: Any, start: Any) -> Any:
    """A value as short as one that a person would type. It is the one that plays."""
    if parameter.kind != "float" or value == start:
        return value
    offset = (
        parameter.low if parameter.high - parameter.low < abs(parameter.low) / 10 else 0.0
    )  # a narrow range needs more digits
    short = offset + float(f"{value - offset:.{DIGITS}g}")
    return min(max(float(f"{short:.12g}"), parameter.low), parameter.high)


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
