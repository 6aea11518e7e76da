"""A tournament in a cooperative or solo game, which rates a strategy by how the table does with it.

Each strategy plays the same deals twice: in every seat, and in one seat with partners drawn evenly from the field.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from simcli.commands.tournament.ratings import SCALE
from simcli.errors import InputError
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.report import figures, headings, measure_text, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, Document, Plot, Table
from simcli.running.row_source import RowSource
from simcli.stats.contrast import corrected
from simcli.stats.estimate import Estimate, json_number
from simcli.stats.moments import Moments
from simcli.stats.paired import Lead, PairedRates
from simcli.stats.returns import as_shown, payoffs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SETTINGS = ("in every seat", "with partners")
VERDICTS = {"ahead": "beats", "behind": "loses", "level": "even", "inconclusive": "inconclusive"}


def design(plan: Plan) -> tuple[dict[str, Plan], dict[str, list[str]]]:
    """The plans, which share the games equally; and each strategy's plans by name."""
    partners = [(), plan.players] if plan.seats > 1 else [()]
    count = len(plan.players) * len(partners)
    if plan.games < count:
        raise InputError(f"Rating {len(plan.players)} strategies here takes at least {count} games, not {plan.games}.")
    plans: dict[str, Plan] = {}
    by_strategy: dict[str, list[str]] = {}
    for number, player in enumerate(plan.players, 1):
        for ending, others in zip(("alone", "partners"), partners, strict=False):
            name = f"{number:02}_{ending}"
            plans[name] = replace(plan, players=(player,), against=others, mixed=False, games=plan.games // count)
            by_strategy.setdefault(player.label, []).append(name)
    return plans, by_strategy


@dataclass(frozen=True)
class Standing:
    strategy: str
    games: int
    result: Estimate  # the table's win rate, or its mean score, in all the strategy's games
    by_setting: list[Estimate]


def measure(
    row_source: RowSource, by_strategy: dict[str, list[str]], metadata: RunMetadata
) -> tuple[list[Standing], list[Lead]]:
    """The standings, best first; and the lead of each strategy over each that is ranked below it."""
    labels, settings = list(by_strategy), len(next(iter(by_strategy.values())))
    is_scored = metadata.is_scored
    pairs = list(itertools.combinations(range(len(labels)), 2))
    games = 0
    for step in row_source.paired([name for own in by_strategy.values() for name in own]):
        if not games:  # a deal goes by the training that played it in the first plan that has several
            turns = max((rows.metadata.turns for rows in step), key=lambda each: each.trainings)
            overall, apart = Moments(1, len(labels), turns=turns), Moments(1, len(labels) * settings, turns=turns)
            paired = PairedRates(1, [labels[second] for _, second in pairs], is_scored, turns)
        each = np.column_stack([payoffs(rows)[:, 0] for rows in step])
        means = each.reshape(len(each), len(labels), settings).mean(axis=2)  # a deal is one observation
        for moments, values in ((apart, each), (overall, means)):
            moments.add(step[0].first, [values, np.ones_like(values)])
        first, second = (means[:, list(side)] for side in zip(*pairs, strict=True))
        paired.add(step[0].first, [first, np.ones_like(first)], [second, np.ones_like(second)])
        games += len(each) * settings
    if not games:
        return [], []
    standings = [
        Standing(
            label,
            games,
            as_shown(overall.ratio(at, not is_scored), metadata),
            [as_shown(apart.ratio(at * settings + n, not is_scored), metadata) for n in range(settings)],
        )
        for at, label in enumerate(labels)
    ]
    leads = {}
    for (first_at, second_at), lead in zip(pairs, corrected(paired.leads(), widen=True), strict=True):
        leads[first_at, second_at] = lead
        behind = lead.estimate.negated()
        leads[second_at, first_at] = replace(
            lead, subject=labels[first_at], own=lead.other, other=lead.own, estimate=behind
        )
    order = sorted(range(len(labels)), key=lambda at: -round(metadata.payoff_sign * standings[at].result.value, 9))
    return [standings[at] for at in order], [leads[pair] for pair in itertools.combinations(order, 2)]


def heading(metadata: RunMetadata, games: int) -> Document:
    how = (
        "in every seat, and with partners from this field, on the same deals"
        if metadata.seats > 1
        else "the same deals"
    )
    players = f"Players: {names.listing(metadata.strategies)}. Each plays {how}."
    title = headings.headline(metadata, f"a tournament of {names.counted(games, 'game')}")
    return Document(title, [players, *headings.setup_lines(metadata)[1:]])


def document(standings: list[Standing], leads: list[Lead], metadata: RunMetadata) -> Document:
    games, payoff = sum(each.games for each in standings), "score" if metadata.is_scored else "win_rate"
    page, (unit, change_unit) = heading(metadata, games), measure_text.payoff_units(metadata)
    ratings = [{"strategy": each.strategy, **_rating(each, metadata), "games": each.games} for each in standings]
    leaders = [first.strategy for first, _ in itertools.combinations(standings, 2)]
    pairs: list[dict[str, Any]] = [
        {"strategy": leader, "opponent": lead.subject, "games": standings[0].games, **lead.estimate.as_json("lead")}
        | {"significant": lead.significant, "verdict": VERDICTS.get(lead.verdict, "inconclusive")}
        for leader, lead in zip(leaders, leads, strict=True)
    ]
    strategies = [
        {"strategy": each.strategy, **each.result.as_json(payoff)}
        | {name.replace(" ", "_"): part.as_json(payoff) for name, part in zip(SETTINGS, each.by_setting, strict=False)}
        for each in standings
    ]
    page.data = {**headings.identity(metadata), "games": games, "ratings": ratings, "strategies": strategies}
    page.data |= {"head_to_head": pairs, "cycles": []}
    rated = [
        [*row.values(), *each.result.as_json(payoff).values()] for row, each in zip(ratings, standings, strict=True)
    ]
    page.files = {
        "ratings.csv": [
            ["strategy", "rating", "low", "high", "games", payoff, f"{payoff}_low", f"{payoff}_high"],
            *rated,
        ],
        "head_to_head.csv": [
            ["strategy", "opponent", "games", "lead", "low", "high", "significant", "verdict"],
            *([*row.values()] for row in pairs),
        ],
        "summary.csv": [SUMMARY_HEADING, *(["strategies", row[0], payoff, *row[5:]] for row in rated)],
    }
    page.assumed = metadata.assumed
    if not standings:
        return page

    settings, what = SETTINGS if metadata.seats > 1 else (), payoff.replace("_", " ")
    rows = [
        [
            each.strategy,
            *numbers.parts(each.result, unit),
            *(numbers.value(part, unit) for part in each.by_setting[: len(settings)]),
        ]
        for each in standings
    ]
    by_pair = [
        [leader, lead.subject, lead.verdict, *numbers.change_parts(lead.estimate, change_unit)]
        for leader, lead in zip(leaders, leads, strict=True)
    ]
    page.tables = [
        Table(f"The table's {what} with each strategy", ["strategy", what, INTERVAL, *settings], rows),
        Table(
            "Pairs",
            ["strategy", "beside", "it is", change_unit.strip() or "by", "interval"],
            by_pair,
            3,
            len(by_pair) <= 21,
        ),
    ]
    best, close = standings[0], [lead.subject for lead in leads[: len(standings) - 1] if not lead.is_large]
    title = f"{best.strategy} does most for the table: its {what} is {numbers.value(best.result, unit)}"
    title = f"These games do not set apart {names.listing([best.strategy, *close])}" if close else title
    page.findings, page.notes = [f"{title}."], [caveat.sentence for caveat in metadata.caveats]
    results = {each.strategy: each.result for each in standings}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        figures.bars(axes, results, unit, [figures.colour(0)] * len(results))
        axes.set_xlabel(f"the table's {what}{' (%)' if unit else ''}, with 95% intervals")

    page.plots = [Plot("ratings", title, draw, (7.0, 1.7 + len(results) * figures.row_height(list(results))))]
    return page


def _rating(standing: Standing, metadata: RunMetadata) -> dict[str, float | None]:
    """The mean score; or the table's odds on Elo's scale, where 0 is an even game and 400 is odds of ten to one."""
    if metadata.is_scored:
        return standing.result.as_json("rating")
    least = 0.5 / (standing.games + 1)  # half a win, or half a loss, keeps the rating finite

    def rated(rate: float) -> float | None:
        return json_number(SCALE * math.log(rate / (1 - rate))) if 0 < rate < 1 else None

    low, high = standing.result.bounds()
    return {"rating": rated(min(max(standing.result.value, least), 1 - least)), "low": rated(low), "high": rated(high)}
