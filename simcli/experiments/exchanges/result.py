"""What one more of each card is worth, and the exchange rates that this implies."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from simcli.errors import InputError
from simcli.experiments.exchanges.draws import listed_rates
from simcli.experiments.exchanges.in_play import InPlay, Worth
from simcli.experiments.exchanges.ranges import ABOUT_RIGHT, ANY_WILL_DO, INCONCLUSIVE
from simcli.experiments.exchanges.rates import Rate
from simcli.plans.lineup import Lineup
from simcli.plans.plan import Plan
from simcli.plans.turns import ONE_TRAINING, Turns
from simcli.running.row_source import RowSource
from simcli.stats.contrast import holm
from simcli.stats.estimate import UNKNOWN, Estimate, json_number
from simcli.stats.lopsided import Lopsidedness, Obstacle
from simcli.stats.measures import MIN_RATE_GAP, mean_threshold
from simcli.stats.moments import Moments
from simcli.stats.ratio import Ratio
from simcli.stats.returns import payoffs
from simcli.stats.trainings import pooled
from simcli.storage.folder import safe_name

BASELINE = "baseline"
MIN_HARM = 0.005


class ValueRecord(msgspec.Struct, rename={"rotate_gift": "in_turn"}):
    cards: dict[str, str]  # for each card, the name of its plan
    receivers: list[int]  # for each seating, the seat that gets the card
    rotate_gift: bool
    currency: str
    bank: str
    listed: dict[str, float]  # how many of each card one unit of the currency buys
    needs_give: str = ""  # why some cards were left out
    picks: bool = False  # the strongest players at hand judge, each with itself in every seat
    judges: dict[str, str] = {}  # those players, the best first, each with what the names of its plans start with
    in_play: dict[str, InPlay] = {}  # by judge; the players that were named have the key ""
    is_weak: bool = False  # a challenger has beaten the players


def rates_in_play(in_play: InPlay, listed: Mapping[str, float], currency: str) -> list[Rate]:
    return [
        Rate(
            card,
            currency,
            listed[card],
            ratio,
            True,
            trials=in_play.trials.get(card, []),
            untraded=in_play.untraded.get(card),
        )
        for card, ratio in in_play.ratios.items()
    ]


@dataclass(frozen=True)
class Values:
    games: int
    baseline: Estimate  # the win rate of the receiver's side, without a gift
    cards: dict[str, Estimate]  # the change in that rate
    significant: set[str]  # the cards whose value is significantly not 0
    rates: list[Rate]
    obstacle: Obstacle | None = None  # why some cards may have no value
    is_rate: bool = True  # False in a game without winners, where all these are mean scores
    in_play: InPlay = field(default_factory=InPlay)

    def with_play(self, in_play: InPlay, record: ValueRecord) -> Values:
        """Exchanges are made in the course of a game, so the rates are judged there, if they could be measured."""
        at_deal = {rate.card: rate.implied for rate in self.rates}
        found = rates_in_play(in_play, record.listed, record.currency)
        rates = [replace(each, at_deal=at_deal[each.card]) for each in found] or self.rates
        return self if self.obstacle else replace(self, rates=rates, in_play=in_play)

    @property
    def min_harm(self) -> float:
        """Half a percentage point; or the same sixth of what matters, in a score."""
        return MIN_HARM * (1 if self.is_rate else mean_threshold(self.baseline.value) / MIN_RATE_GAP)

    @property
    def harmful(self) -> list[str]:
        return [
            card for card, value in self.cards.items() if card in self.significant and value.value <= -self.min_harm
        ]

    def as_json(self) -> dict[str, Any]:
        rates = [rate.as_json() for rate in self.rates]
        cards = [
            {"card": card, **value.as_json("value"), **_worth_json(self.in_play.cards.get(card))}
            for card, value in self.cards.items()
        ]
        exchanges = [
            {"exchange": each.offer, "offered": json_number(each.offered), "made": json_number(each.made)}
            | {"on_average": each.on_average.as_json("gain"), "when_chosen": each.when_chosen.as_json("gain")}
            for each in self.in_play.exchanges
        ]
        baseline = self.baseline.as_json("win_rate" if self.is_rate else "score")
        return {"games": self.games, "baseline": baseline, "cards": cards, "rates": rates} | {
            "exchanges": exchanges,
            "lopsided": self.obstacle is not None and self.obstacle.best is not None,
        }


def _worth_json(worth: Worth | None) -> dict[str, Any]:
    spans = worth.by_round if worth else []
    by_round = [{"first": each.first, "last": each.last, **each.worth.as_json("value")} for each in spans]
    return {"in_play": worth.overall.as_json("value") if worth else None, "by_round": by_round}


def design(plan: Plan, wanted: Sequence[str]) -> tuple[dict[str, Plan], ValueRecord]:
    """A plan without a gift and one for each card, all on the same deals."""
    game = plan.build_game()
    about = game.about
    if not wanted and game.cards_needing_give and set(game.cards) <= {"score"}:
        raise InputError(game.needs_give())
    if not game.cards:
        raise InputError(f"{about.title} has no cards to give, so there is nothing to value.")
    cards = list(dict.fromkeys(map(game.card_to_give, wanted or game.cards)))
    base = replace(plan, rotate_gift=not plan.against, measured=False)
    parts = {card: f"{number:02}_{safe_name(card)}" for number, card in enumerate(cards, 1)}
    plans = {BASELINE: base, **{parts[card]: replace(base, test_gift={card: 1}) for card in cards}}
    listed = listed_rates(game.offers, about.currency, cards)
    needs_give = game.needs_give() if game.cards_needing_give and not wanted else ""
    receivers = Lineup.of(base).gift_seats
    return plans, ValueRecord(parts, receivers, base.rotate_gift, about.currency, about.bank, listed, needs_give)


def by_judge(row_source: RowSource, record: ValueRecord) -> dict[str, Values]:
    """The players that were named have the key ""."""
    found = {}
    for label, prefix in (record.judges or {"": ""}).items():
        own = msgspec.structs.replace(record, cards={card: prefix + name for card, name in record.cards.items()})
        found[label] = measure(row_source, own, prefix + BASELINE).with_play(
            record.in_play.get(label, InPlay()), record
        )
    return found


def depends_on_players(rates: Sequence[Rate]) -> bool:
    """Whether the same rate gets different verdicts from different players, and not merely for lack of games."""
    spans = [rate.implied.bounds() for rate in rates]
    apart = max(low for low, _ in spans) > min(high for _, high in spans)
    verdicts = {ABOUT_RIGHT if rate.verdict == ANY_WILL_DO else rate.verdict for rate in rates}
    return len(verdicts - {INCONCLUSIVE}) > 1 or (len(verdicts) > 1 and apart)


def measure(row_source: RowSource, record: ValueRecord, without: str = BASELINE) -> Values:
    cards, receivers, currency = list(record.cards), np.array(record.receivers), record.currency
    reference = cards.index(currency) if currency in cards else 0

    def sums(turns: Turns) -> tuple[Moments, Moments]:
        """Of each card's change, beside the currency's; and of the games without a gift."""
        return Moments(len(receivers), len(cards), turns=turns), Moments(len(receivers), 1, turns=turns)

    changes, baseline = sums(ONE_TRAINING)
    lopsidedness, is_rate, sign = None, True, 1
    for step in row_source.paired([without, *record.cards.values()]):
        if lopsidedness is None:
            changes, baseline = sums(step[0].metadata.turns)
        lopsidedness = lopsidedness or Lopsidedness(step[0].metadata)
        lopsidedness.add(step[0])
        is_rate, sign = not step[0].metadata.is_scored, step[0].metadata.payoff_sign
        games = np.arange(len(step[0]))
        seats = receivers[(games + step[0].first - 1) % len(receivers)]
        wins = np.stack([payoffs(rows)[games, seats] for rows in step], axis=1)
        change = wins[:, 1:] - wins[:, :1]
        changes.add(step[0].first, [change, np.broadcast_to(change[:, reference, None], change.shape)])
        baseline.add(step[0].first, [wins[:, :1], np.ones((len(games), 1))])

    count, without_gift = int(changes.counts.sum()), baseline.ratio(0, is_rate, receivers)
    without_gift = without_gift.negated() if sign < 0 else without_gift
    rare = 1.0 if is_rate else max(without_gift.ceiling, math.sqrt(without_gift.variance * count))

    def variance(card: int, own: float, of_currency: float) -> tuple[float, float]:
        spread, freedom = changes.variance_of_total(card, [own, of_currency], receivers)
        return spread / count**2 if count else math.nan, freedom

    values = {
        card: Estimate(
            changes.total(at, 0) / count if count else math.nan,
            *variance(at, 1, 0),
            ceiling=rare,
            pairs=count,
            deviations=changes.deviations_of_mean(at),
        )
        for at, card in enumerate(cards)
    }
    values = dict(zip(values, pooled(list(values.values())), strict=True))
    ratios = {
        card: Ratio(values[currency], values[card], (variance(at, 1, 1)[0] - variance(at, 1, -1)[0]) / 4)
        for at, card in enumerate(cards)
        if card in record.listed
    }
    rates = [Rate(card, currency, record.listed[card], each) for card, each in ratios.items()]
    tests = holm([each.p_value() for each in values.values()])
    nonzero = {card for card, (significant, _) in zip(values, tests, strict=True) if significant}
    obstacle = lopsidedness.for_cards if lopsidedness else None
    if obstacle is not None:  # then a value near 0 says nothing about its card
        blind = {card for card, worth in values.items() if card not in nonzero and _seems_small(worth)}
        values |= dict.fromkeys(blind, UNKNOWN)
        unknown = Ratio(UNKNOWN, UNKNOWN, math.nan)
        rates = [replace(rate, implied=unknown) if {rate.card, currency} & blind else rate for rate in rates]
    return Values(
        games=count,
        baseline=without_gift,
        cards=values,
        significant=nonzero,
        rates=rates,
        obstacle=obstacle,
        is_rate=is_rate,
    )


def _seems_small(worth: Estimate) -> bool:
    """Whether the card changed no game, or its interval leaves room for nothing that matters."""
    return worth.variance == 0 or max(-worth.low, worth.high) < 2 * MIN_RATE_GAP
