"""A run's findings, in sentences. None claims more than its interval supports."""

from __future__ import annotations

import math

from simcli.commands.run import fairness_text, one_side
from simcli.inputs import names
from simcli.report import judging_text, numbers
from simcli.stats.summary import Summary

OFTEN_UNDECIDED = 0.05
LONG_ROUND = 2  # decisions for each seat


def strategy_title(summary: Summary) -> str:
    leaders = summary.leaders
    if not summary.fair_share:
        return "No strategy won a game"
    if len(leaders) == 1:
        return f"{leaders[0]} wins most: {numbers.value(summary.strategies[leaders[0]], '%')} of its games"
    if len(leaders) == sum(rate.known for rate in summary.strategies.values()):
        return "No strategy is clearly ahead"
    return f"{names.listing(leaders)} win most, too close to call"


def length_title(summary: Summary) -> str:
    if len(summary.lengths) == 1:
        return f"Every game lasts {names.counted(summary.median_rounds.value, 'round')}"
    return f"Half of all games are over within {names.counted(summary.median_rounds.value, 'round')}"


def median_parts(summary: Summary) -> tuple[str, str]:
    median = summary.median_rounds
    return str(median.value), "too few games to say" if math.isnan(median.low) else f"{median.low} to {median.high}"


def findings(summary: Summary) -> list[str]:
    if summary.metadata.kind.one_side:
        return one_side.findings(summary)
    lines = [*_fairness(summary), *_strategies(summary), *_best_return(summary)]
    undecided = 1 - summary.outcomes["win"].value
    if summary.fair_share and undecided > OFTEN_UNDECIDED:
        decided = numbers.with_interval(summary.outcomes["win"], "%")
        lines.append(f"Only {decided} of games have a winner; the rest are {_without_a_winner(summary)}.")
    for fact in summary.metadata.facts:
        lines.append(fact.sentence.replace("{share}", numbers.with_interval(summary.facts[fact.measure], "%")))
    return lines


def notes(summary: Summary) -> list[str]:
    metadata, lines = summary.metadata, []
    if summary.games < metadata.games:
        lines.append(f"This run is incomplete: it holds {summary.games:,} of its {metadata.games:,} games.")
    if summary.repetitive:
        distinct = names.counted(summary.distinct_games, "distinct game")
        lines.append(
            f"Warning: the {summary.games:,} games are repeats of only {distinct}. "
            "The intervals describe these players on this set-up, and say little about the game."
        )
    if _turn_may_be_stuck(summary):
        lines.append(
            "Every game ended in round 1. If that is not meant, the rules may never pass the turn on: "
            "call state.next_turn() or state.next_round(). To go round the other way, first call state.reverse_turns()."
        )
    if metadata.repeats > 1:
        lines.append(f"Warning: each deal is played {metadata.repeats} times here, so these intervals are too narrow.")
    if metadata.fixed_seats and len(metadata.strategies) > 1 and not metadata.kind.one_side:
        lines.append("Seats were fixed, so a seat's advantage cannot be told from its player's strength.")
    sides = [
        (f"the win rate of {each.subject}", each.estimate, "%")
        for own in (summary.by_seat, *summary.roles_and_teams)
        for each in own.all
    ]
    if metadata.kind.one_side:
        sides = [
            (
                f"the table's {'score' if metadata.is_scored else 'win rate'}",
                summary.table_result,
                "" if metadata.is_scored else "%",
            )
        ]
    lines += judging_text.disagreement([*sides, ("the mean number of rounds", summary.game_means["rounds"], "")])
    return lines + [caveat.sentence for caveat in metadata.caveats]


def _turn_may_be_stuck(summary: Summary) -> bool:
    metadata = summary.metadata
    if metadata.seats == 1 or metadata.changes or metadata.from_position or set(summary.lengths) != {1}:
        return False
    return summary.game_means["decisions"].value > LONG_ROUND * metadata.seats


def precision_note(games: int, margin: float, precision: float, is_of_trainings: bool = False) -> str:
    asked = f"{precision * 100:g} percentage points"
    if margin <= precision:
        return f"After {games:,} games, the win rate of every seat and strategy is known to within {asked}."
    reached = f"the widest margin is {margin * 100:.2g}" if math.isfinite(margin) else "some rates are unknown"
    why = f" That is the spread between trainings. {judging_text.MORE_TRAININGS}" if is_of_trainings else ""
    return f"A precision of {asked} was not reached in {games:,} games: {reached}.{why}"


def fair_shares(summary: Summary) -> dict[str, float]:
    """By strategy. They differ only where a strategy keeps a seat that is on a larger or a smaller team."""
    metadata = summary.metadata
    if metadata.teams and metadata.fixed_seats:
        return summary.strategy_shares
    return dict.fromkeys(summary.strategies, summary.fair_share)


def _fairness(summary: Summary) -> list[str]:
    if not summary.fair_share:
        return [f"Nobody won a game: all were {_without_a_winner(summary)}."]
    seats = [summary.by_seat] if summary.metadata.seats > 1 else []
    return [
        fairness_text.finding(each, bool(summary.metadata.only_roles)) for each in (*seats, *summary.roles_and_teams)
    ]


def _strategies(summary: Summary) -> list[str]:
    leaders = summary.leaders
    if len(summary.strategies) == 1 or not summary.fair_share:
        return []
    if len(leaders) > 1:
        return [strategy_title(summary) + "."]
    rate = numbers.with_interval(summary.strategies[leaders[0]], "%")
    return [
        f"{leaders[0]} wins most: {rate} of its games, where {numbers.share(fair_shares(summary)[leaders[0]])} is fair."
    ]


def _without_a_winner(summary: Summary) -> str:
    return f"{'lost by everyone, ' if summary.outcome_counts['loss'] else ''}drawn or unfinished"


def _best_return(summary: Summary) -> list[str]:
    """Where the stakes vary, as in poker, the strategy that wins most often need not be the one that gains most."""
    scores = {name: means["score"] for name, means in summary.strategy_means.items() if means["score"].known}
    if not summary.metadata.plays_for_score or len(scores) < 2:
        return []
    best = max(scores, key=lambda name: scores[name].value)
    if summary.leaders == [best] or not all(
        scores[best].low > each.high for name, each in scores.items() if name != best
    ):
        return []
    return [f"But {best} has the highest mean return: {numbers.with_interval(scores[best], signed=True)}."]
