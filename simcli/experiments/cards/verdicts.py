"""Which costs are out of line, and which of those have a good reason."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from simcli.experiments.cards.price_line import Gap, Line, pooled, scatter_in_cost
from simcli.experiments.cards.result import Judgement
from simcli.experiments.cards.worth import Effects
from simcli.plans.interventions import STAGES
from simcli.stats.contrast import holm
from simcli.stats.estimate import ALPHA
from simcli.stats.ratio import Ratio
from simcli.storage.rows import Array

# An error matters if it is a share of the card's cost. That is the share by which an ordinary card of the sheet is off,
# within these bounds.
SHARES = 0.25, 0.6
GROSS = 2.0  # a card whose error is this many times what matters is left out of the line
UNWANTED, FEW_TAKES = 0.1, 10  # these give some weight to a stage in which nobody takes the card
BURDEN = "It is meant to harm its owner."
FREE = "It cannot cost less."
SCORES_LATE = "It scores late: it is above the line towards the end of a game, but not early on."
DEAREST = "No card costs more, and money that is not spent is lost, so nothing shows what a higher cost should buy."
PARTNERED = "Its worth rests on {}, so the pair has to be judged together."
NO_LINE = "Worth does not clearly rise with cost among the other cards, so no cost follows from it."
UNTESTED = "It came up too seldom to be measured."


def judge(
    effects: Effects,
    prices: Array,
    takes: Array,
    step: float,
    keeps_money: bool,
    burdens: Collection[int],
    partners: dict[int, str],
    of_pairs: Sequence[float],
) -> tuple[list[Judgement | None], tuple[float, float] | None]:
    """A judgement for each card that has a price, and the line for the whole game: its worth at 0, and its slope.

    `prices` is as for `Line`, and NaN for a card without a price. `takes` is by card and stage, from ordinary games.
    The lines are fitted a second time, without the clear outliers. The p-values `of_pairs` count in Holm's correction.
    """
    costs = prices[:, 0]
    priced = ~np.isnan(costs)
    fitted = priced & ~np.isin(np.arange(len(costs)), [*burdens, *partners])
    judgements: list[Judgement | None] = [None] * len(costs)
    cards, lines = np.flatnonzero(priced).tolist(), []
    for _ in range(2 if cards else 0):
        lines = [Line(effects, stage, prices, fitted) for stage in range(STAGES)]
        usual = max(step, float(np.median(costs[priced])))
        share = float(np.clip(scatter_in_cost(lines) / usual, *SHARES))
        highest = math.inf if keeps_money else float(costs[priced].max())
        found = []
        for card in cards:
            wanted = takes[card] + UNWANTED * takes[card].sum() + FEW_TAKES
            gaps = [
                gap for line, part in zip(lines, wanted / wanted.sum(), strict=True) if (gap := line.gap(card, part))
            ]
            own = _judgement(float(costs[card]), gaps, max(step, share * max(float(costs[card]), usual / 2)), highest)
            if not effects.counts[:, card].any():
                own = replace(own, reason=UNTESTED)
            elif card in burdens and own.error <= 0:
                own = _excused(own, BURDEN, True)
            elif card in partners and not own.is_within_limit:
                own = _excused(own, PARTNERED.format(partners[card]), False)
            found.append(own)
        tests = holm([*(each.p_value for each in found), *of_pairs])
        for card, own, (significant, _) in zip(cards, found, tests, strict=False):
            judgements[card] = own = replace(own, is_significant=significant)
            fitted[card] &= not (own.is_mispriced and abs(own.error) >= GROSS)
    return judgements, _overall(lines, effects.counts.sum(axis=1))


def _overall(lines: Sequence[Line], weights: Array) -> tuple[float, float] | None:
    fits = [(fit, weight) for line, weight in zip(lines, weights, strict=False) if (fit := line.coefficients())]
    level, slope = np.average([fit for fit, _ in fits], axis=0, weights=[each for _, each in fits]) if fits else (0, 0)
    return (float(level), float(slope)) if fits else None


def _judgement(cost: float, gaps: list[Gap], matters: float, highest: float) -> Judgement:
    """The test is from half the error that matters, so that a line which bends a little names no card.

    Its p-value is for the chance in the games. The card's interval, which also allows for other ways to draw the line,
    must pass that mark too. No cost above `highest` is suggested.
    """
    if not gaps or not (over := pooled(gaps)).bottom.low > 0:
        return Judgement(cost, matters, reason=NO_LINE)
    judged = gaps
    early, late = pooled(gaps[:1]), pooled(gaps[-1:])
    if over.value > 0 and early.bounded and early.bounds()[1] < over.value and early.value > 0:
        judged, over = gaps[:1], early  # what it adds only by scoring late is no ground for a higher cost
    fair, low, high = (max(0.0, cost + each) for each in (over.value, *over.bounds()))
    wide, narrow = (_one_sided(pooled(judged, each), matters / 2) for each in (True, False))
    own = Judgement(cost, matters, fair, low, high, narrow if wide < ALPHA / 2 else wide)
    if own.is_within_limit and cost:
        return own
    if cost <= 0 and over.value < 0:
        return _excused(own, FREE, own.high == 0)
    if len(gaps) > 1 and late.top.low > 0 and (over.value < 0 or early.top.low <= 0):
        return _excused(own, SCORES_LATE, False)
    if over.value > 0 and len(gaps) > 1 and early.top.low <= 0:
        return replace(own, p_value=1.0)
    return (
        _excused(own, DEAREST, False)
        if cost >= highest and over.value > 0
        else replace(own, fair=min(fair, highest), low=min(low, highest))
    )


def _one_sided(over: Ratio, mark: float) -> float:
    beyond = over.gap(math.copysign(mark, over.top.value))
    return beyond.p_value() / 2 if beyond.value * over.top.value > 0 else 1.0


def _excused(own: Judgement, reason: str, is_right: bool) -> Judgement:
    """It keeps its cost."""
    low, high = (own.cost, own.cost) if is_right else (min(own.low, own.cost), max(own.high, own.cost))
    return replace(own, fair=own.cost, low=low, high=high, p_value=1.0, reason=reason)
