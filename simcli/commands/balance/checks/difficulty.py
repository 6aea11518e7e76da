"""Is a cooperative game won about as often as it should be?"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from simcli.commands.balance.check import FOUND, Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import Bars, Claim, Quantity
from simcli.commands.command_lines import table_arguments
from simcli.engine.about import Kind
from simcli.experiments.contrasts import ObservedGames
from simcli.plans.metadata import RunMetadata
from simcli.stats.estimate import Estimate
from simcli.stats.measures import TABLE_WIN_RATE, Measure

USUAL_TARGET = (0.05, 0.95)


def _best_table(context: CheckContext) -> ObservedGames:
    """Difficulty is judged by the players that win most often."""
    tables = [context.self_play, *([] if context.fast else context.tables_of_players())]
    return max(tables, key=lambda each: each.tally.table_result.low)


def _claim(context: CheckContext, end: int, fault: str) -> Claim:
    observed, target = _best_table(context), context.about.target_win_rate or USUAL_TARGET
    rate, middle = observed.tally.table_result, sum(target) / 2
    aim = f" The {'target' if context.about.target_win_rate else 'usual range'} is {target[0]:.0%} to {target[1]:.0%}."
    claim = Claim.over(
        target[end],
        middle,
        rate,
        subject="game",
        fault=fault,
        evidence=["The table wins ", Quantity(rate), f" of its games, with {observed.players}.{aim}"],
        size=min(1.0, 0.5 + abs(rate.value - target[end])),
        show=["run", *table_arguments(observed.plan)],
        players=observed.labels,
    )
    ends = {f"{name} of the range": Estimate(each, 0.0) for name, each in zip(("bottom", "top"), target, strict=True)}
    return replace(claim, limit=None, bars=Bars("the table's win rate", "%", {"in play": rate, **ends}))


class _Difficulty(Check):
    fits = (Kind.COOPERATIVE,)
    weight = 1.5
    default_goal = True
    is_of_one_table = True

    def allowed_range(self, metadata: RunMetadata) -> tuple[Measure, float, float]:
        return TABLE_WIN_RATE, *(metadata.target_win_rate or USUAL_TARGET)


class TooEasy(_Difficulty):
    """Good players win more often than the game's `target_win_rate` allows, or else more than 95% of the time."""

    kind = "too_easy"
    title = "Is it hard enough?"
    passed = "The game is not too easy."

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        yield _claim(context, 1, "The game is too easy.")


class TooHard(_Difficulty):
    """Good players win less often than the game's `target_win_rate` asks, or else less than 5% of the time."""

    kind = "too_hard"
    title = "Can it be won often enough?"
    passed = "The game is not too hard."
    needs_skill = (FOUND,)

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        yield _claim(context, 0, "The game is too hard for these players.")
