"""The games behind `cards`, which `balance` and `tune` play too: watch, test single cards, and then test pairs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from simcli.engine.about import ListedCard
from simcli.engine.game import EngineGame
from simcli.engine.rng import derive
from simcli.errors import InputError
from simcli.experiments.budget import whole_rotations
from simcli.experiments.cards import costs, pairs, probe, verdicts
from simcli.experiments.cards.observation import observe
from simcli.experiments.cards.result import CardRow, Study
from simcli.experiments.cards.worth import EffectSums
from simcli.experiments.context import Experiments
from simcli.experiments.contrasts import labels_of
from simcli.inputs import names
from simcli.plans.interventions import STAGES, Interventions, Market, Purpose, Waiver
from simcli.plans.options import MAX_SEED
from simcli.plans.plan import Plan
from simcli.running.interventions.card_actions import giveable, listed_cards
from simcli.stats.lopsided import Lopsidedness
from simcli.stats.measures import MIN_RATE_GAP
from simcli.storage.rows import Rows

MOST_CARDS = 1_000
FEWEST_CARDS = 12  # a smaller sheet gets the games of this many
SHARES = {None: 0.03, Purpose.WORTH: 0.62, Purpose.SCREEN: 0.14, Purpose.CONFIRM: 0.21}  # of all the games
MORE, FEWER = 5, 3  # suspects of each kind, for every `SUSPECTS_PER` cards
SUSPECTS_PER = 40
USUAL_DECISIONS, MOST_STRETCH = 40, 4  # unless -n is given, a game with fewer is played up to this much more often
MIN_SYNERGY = 2 * MIN_RATE_GAP


def why_no_cards(game: EngineGame) -> str:
    """Empty if the game has cards to measure."""
    about, count = game.about, len(listed_cards(game))
    if not count:
        hint = ' It needs a sheet of cards, and actions that name them, such as ("buy", card).'
        return f"{about.title} has no cards that a seat chooses.{hint if about.is_python else ''}"
    return f"{about.title} has {count:,} kinds of card, and the limit is {MOST_CARDS:,}." if count > MOST_CARDS else ""


def total_games(game: EngineGame, each: int) -> int:
    return each * max(FEWEST_CARDS, len(listed_cards(game)))


class CardExperiment:
    def __init__(self, experiments: Experiments, plan: Plan, focus: Sequence[str] = ()) -> None:
        """`plan` has the players, and all the games that it may play."""
        self._experiments, self._plan, self._game = experiments, replace(plan, measured=False), experiments.game
        self._cards = listed_cards(self._game)
        self._focus = tuple(at for at, card in enumerate(self._cards) if card.name in focus)
        self._games = 0

    def _arm(self, design: Interventions | None) -> Plan:
        """Without a design, the games are only watched."""
        plan, number = self._plan, 1 if design is None else 2 + list(Purpose).index(design.purpose)
        games = whole_rotations(SHARES[design.purpose if design else None] * plan.games, plan)
        return replace(plan, games=games, seed=derive(plan.seed, number) % MAX_SEED, interventions=design)

    def arms(self) -> list[Plan]:
        """As far as they are known before any game is watched."""
        return [self._arm(Interventions(Market(()), purpose) if purpose else None) for purpose in SHARES]

    def _played(self, design: Interventions) -> Iterator[Rows]:
        name = self._experiments.add(f"cards {design.purpose}", plan := self._arm(design))
        self._games += plan.games
        return (rows for _, rows in self._experiments.row_source.sequential([name]))

    def run(self) -> Study:
        game, source, cards = self._game, self._experiments.row_source, self._cards
        watched = source.with_players(self._arm(None))
        self._games += watched.games
        clues = probe.gather(source.runner, watched)
        market, keeps_money, unpriced = probe.market_of(game, clues)
        if self._experiments.effort.is_usual:
            factor = USUAL_DECISIONS * probe.GAMES / max(1, clues.decisions[""])
            self._plan = replace(self._plan, games=round(self._plan.games * min(MOST_STRETCH, max(1.0, factor))))
        market, observed, (offers, takes) = observe(source.runner, watched, market, giveable(game))
        if not market.taken and not market.given:
            raise NoCardsError(f"No action of {game.about.title} takes one of its cards. {game.needs_give()}")

        sums, lopsidedness = EffectSums(len(cards), self._plan.trainings), None
        for rows in self._played(Interventions(market, Purpose.WORTH, self._focus)):
            lopsidedness = lopsidedness or Lopsidedness(rows.metadata)
            lopsidedness.add(rows)
            sums.add(rows)
        effects = sums.effects()
        table = [
            CardRow(
                card.name,
                observed[at],
                effects.overall(at, offers[at]),
                [effects.at_stage(at, stage) for stage in range(STAGES)],
                at in market.given,
                dict(card.price),
                dict(card.keys),
            )
            for at, card in enumerate(cards)
        ]
        listed = costs.listed_rates(game, cards)
        rates = costs.implied_rates(cards, [row.worth for row in table]) if listed is None else listed
        found = self._pairs(market)
        least = MIN_SYNERGY * effects.spread
        study = Study(
            labels_of(self._plan),
            self._games,
            table,
            found,
            None,
            rates,
            listed is not None,
            least,
            unpriced,
        )
        study.are_held = market.are_held
        if lopsidedness and (obstacle := lopsidedness.for_cards):
            study.obstacle = obstacle.sentence("what a card is worth")
        if listed is None and not rates:
            study.unpriced = (
                "Too few cards were measured to tell what each resource is worth, so prices were not judged."
            )
        if market.waiver is Waiver.NONE or not rates:
            return study

        prices = self._prices(market, rates, listed is None)
        burdens = {names.fold(name) for name in getattr(game.user_object(), "burdens", ())}
        harmful = [at for at, card in enumerate(cards) if names.fold(card.name) in burdens]
        partners = {
            market.cards.index(pair.cards[at]): pair.cards[1 - at]
            for pair in reversed(study.combinations())
            for at in range(2)
            if pair.synergy.value > 0 and pair.needs_partner(at)
        }
        step = costs.step_of(cards)
        of_pairs = [pair.p_value for pair in found]
        judgements, study.line = verdicts.judge(effects, prices, takes, step, keeps_money, harmful, partners, of_pairs)
        for row, card, judgement in zip(table, cards, judgements, strict=True):
            row.judgement = judgement
            if judgement is not None and math.isfinite(judgement.fair):
                _suggest(row, card, costs.repriced(card, judgement.fair, rates, step), rates)
        return study

    def _prices(self, market: Market, rates: dict[str, float], are_implied: bool) -> np.ndarray:
        further = [resource for resource, rate in rates.items() if are_implied and rate != 1]
        return np.array(
            [
                [costs.total(card.price, rates) if card.price and at not in market.given else math.nan]
                + [card.price.get(resource, 0) for resource in further]
                for at, card in enumerate(self._cards)
            ],
            dtype=float,
        )

    def _pairs(self, market: Market) -> list[pairs.PairRow]:
        """A card whose row of the sheet names another is always a suspect with it."""
        tested, scale = {*market.taken, *market.given}, math.ceil(len(market.cards) / SUSPECTS_PER)
        if len(tested) < 2:
            return []
        screen = self._played(Interventions(market, Purpose.SCREEN, self._focus))
        suspects = pairs.suspects(screen, len(market.cards), MORE * scale, FEWER * scale, self._focus)
        places = {name: at for at, name in enumerate(market.cards)}
        named = [
            (at, places[other]) for at, card in enumerate(self._cards) for other in card.mentions if other in places
        ]
        named = [(min(pair), max(pair)) for pair in named if {*pair} <= tested and {*pair} & {*(self._focus or pair)}]
        suspects = list(dict.fromkeys([*named[: MORE * scale], *suspects]))
        if not suspects:
            return []
        design = Interventions(market, Purpose.CONFIRM, pairs=tuple(suspects))
        return pairs.confirmed(self._played(design), suspects, market.cards, self._plan.trainings)


class NoCardsError(InputError):
    """The game lists cards, but none can be tested."""


def _suggest(row: CardRow, card: ListedCard, price: dict[str, float], rates: dict[str, float]) -> None:
    row.suggested, row.suggested_cost = price, costs.total(price, rates)
    row.repair = {card.keys[resource]: due for resource, due in price.items() if due != card.price[resource]}
