"""What the games of `simcli cards` show: costs that are out of line, and pairs that are too strong together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from simcli.commands.balance.check import Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import GAP, Bars, Claim, Quantity
from simcli.commands.command_lines import table_arguments
from simcli.engine.about import Kind
from simcli.experiments.cards.experiment import CardExperiment, NoCardsError, total_games, why_no_cards
from simcli.experiments.cards.result import CardRow, Study
from simcli.experiments.context import Deals
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.report import card_text
from simcli.stats.estimate import Estimate

BY_CHANCE = "But among so many cards, that may be chance."


def _experiment(context: CheckContext, player: Player) -> CardExperiment:
    plan = context.plan_for([player], (), context.scope.games_for_each_card or context.effort.each, Deals.CARDS)
    return CardExperiment(context, replace(plan, games=total_games(context.game, plan.games)))


def card_arms(context: CheckContext) -> list[Plan]:
    return [] if why_no_cards(context.game) else _experiment(context, context.ranked[0]).arms()


def study_cards(context: CheckContext) -> Study | str:
    """With the best player in every seat; or why that cannot be done."""
    if why := why_no_cards(context.game):
        return why
    try:
        context.cards = _experiment(context, context.good[0]).run()
    except NoCardsError as error:
        return f"{error}."
    return context.cards


def _show(context: CheckContext, *cards: str) -> list[str]:
    table = table_arguments(context.plan_for(context.good[:1], (), 1, Deals.CARDS))
    return [
        "cards",
        *table[: table.index("-n") if "-n" in table else None],
        *(word for card in cards for word in ("--card", card)),
    ]


def cost_claims(context: CheckContext, study: Study) -> Iterator[Claim]:
    if study.unpriced:
        yield Claim.unchecked(study.unpriced, "costs of cards")
    for row in study.cards:
        if row.judgement is not None:
            yield _cost_claim(context, study, row)


def _cost_claim(context: CheckContext, study: Study, row: CardRow) -> Claim:
    """Whether it stands out is settled over the whole sheet, as `cards` does, before `balance` adds its other tests."""
    judgement, unit = row.judgement, "" if context.kind is Kind.SCORED else GAP
    assert judgement is not None
    fair = Estimate(judgement.fair, 0.0, below=judgement.fair - judgement.low, above=judgement.high - judgement.fair)
    is_unsure = abs(judgement.error) >= 1 and not judgement.is_mispriced
    return Claim(
        row.card,
        card_text.fault(row),
        [
            f"The worth of {row.card} is ",
            Quantity(row.worth, unit, True),
            f", with {names.listing(study.players)}. {card_text.cost_evidence(row)}",
        ],
        excess=abs(judgement.error) - 1,
        size=min(1.0, abs(judgement.error) / 3),
        p_value=judgement.p_value,
        within_limit=judgement.is_within_limit,
        caveat=BY_CHANCE if is_unsure else "" if judgement.is_within_limit else judgement.reason,
        show=_show(context, row.card),
        players=study.players,
        details={"cost": card_text.cost_of(row, study), "suggested_cost": card_text.plain(row.suggested_cost)},
        bars=Bars("cost", "", {"listed": Estimate(judgement.cost, 0.0), "in line with the others": fair}),
        repair=row.repair if judgement.is_mispriced else {},
    )


class Combination(Check):
    """Two cards add at least 6 percentage points more to a win rate together than they do apart."""

    kind = "combination"
    title = "Is no pair of cards too strong together?"
    passed = "The likeliest pairs are worth little more together than apart: {subjects}."
    weight = 0.5
    by_subject = True

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        return card_arms(context)

    def key_names(self, subject: str, context: CheckContext) -> list[list[str]]:
        return [[names.fold(card.strip()) for card in subject.split(" + ")]]

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if not why_no_cards(context.game) and context.few_wins:
            yield Claim.seldom_won("pairs")
            return
        study, unit = context.once(study_cards), "" if context.kind is Kind.SCORED else GAP
        if isinstance(study, str) or not study.pairs:
            yield Claim.unchecked(
                study if isinstance(study, str) else "No two cards came up together often enough.", "pairs"
            )
            return
        for pair in study.pairs:
            one, other = pair.cards
            gains = dict(zip((f"{one} alone", f"{other} alone", "both"), pair.gains, strict=True))
            yield Claim(
                f"{one} + {other}",
                card_text.pair_fault(pair),
                [
                    f"Together, {one} and {other} add ",
                    Quantity(pair.synergy, unit, True),
                    f" beyond what they add apart, with {names.listing(study.players)}.",
                ],
                excess=pair.synergy.value / study.min_synergy - 1,
                size=min(1.0, pair.synergy.value / study.min_synergy / 5),
                p_value=pair.p_value,
                within_limit=pair.synergy.high <= study.min_synergy,
                limit=study.min_synergy,
                show=_show(context, one, other),
                players=study.players,
                details={"cards": [one, other]},
                bars=Bars("what they add", unit, gains),
            )
