"""How games go: whether they end, whether they last, and how early they are settled."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from simcli.commands.balance.check import COMPETITIVE, Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import (
    Claim,
    Quantity,
)
from simcli.commands.command_lines import table_arguments
from simcli.engine.about import Kind
from simcli.experiments.context import Deals
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.lineup import Lineup
from simcli.plans.plan import Plan
from simcli.plans.turns import Turns
from simcli.stats.estimate import Estimate
from simcli.stats.lopsided import FEW_WINS, Lopsidedness, Obstacle
from simcli.stats.moments import Moments
from simcli.storage.rows import Array

UNDECIDED = 0.05
MAX_WITHOUT_CHOICE = 0.25
RUNAWAY = 0.75  # the early leader may win up to fair + RUNAWAY * (1 - fair), where fair is 1 / sides
DEALT = (
    0.4  # predictions from the deal may be right up to b + DEALT * (1 - b), where b is the best seat's share of wins
)
PREDICTING_GAMES = 15  # a game's winner is predicted from at least this many other games on the same deal
FEW_LEADERS = 0.1  # the share of games that must have an early leader


class Stalemate(Check):
    """More than 5% of games are drawn or never end."""

    kind = "stalemate"
    title = "Do games come to a result?"
    axis = "games that are drawn or unfinished"
    passed = "Nearly every game comes to a result."
    weight = 1.5
    default_goal = always_a_goal = True
    is_of_one_table = True

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        for observed in context.tables_of_players():
            outcomes = observed.tally.outcome_counts
            most = "drawn" if outcomes["draw"] >= outcomes["unfinished"] else "stopped unfinished"
            yield Claim.over(
                UNDECIDED,
                0,
                observed.undecided,
                subject="game",
                fault=f"Many games have no result, and most of those are {most}.",
                evidence=[Quantity(observed.undecided), f" of games are drawn or unfinished, with {observed.players}."],
                size=observed.undecided.value,
                show=["run", *table_arguments(observed.plan)],
                players=observed.labels,
            )


class TooShort(Check):
    """In more than a quarter of games, a seat is out or the game is over before that seat has made two choices."""

    kind = "too_short"
    title = "Does everyone get to play?"
    axis = "games in which some seat has no say"
    passed = "Games last long enough for every seat to make its choices."
    is_of_one_table = True

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        for observed in context.tables_of_players():
            rounds = observed.tally.of_kind("game")["rounds"]
            length: list[str | Quantity] = [Quantity(rounds, ""), " rounds"]
            if len(observed.tally.lengths) == 1:
                length = [names.counted(round(rounds.value), "round")]
            yield Claim.over(
                MAX_WITHOUT_CHOICE,
                0,
                observed.had_no_choice,
                subject="game",
                fault="Games are over before players have had a say.",
                evidence=[
                    *("In ", Quantity(observed.had_no_choice)),
                    " of games someone is done after at most one choice, and a game lasts ",
                    *(*length, f", with {observed.players}."),
                ],
                size=observed.had_no_choice.value,
                show=["run", *table_arguments(observed.plan)],
                players=observed.labels,
            )


class RunawayLeader(Check):
    """Among equal players, whoever leads after a third of the rounds nearly always wins: over 81% at four seats."""

    kind = "runaway_leader"
    title = "Can an early leader be caught?"
    axis = "the early leader's win rate"
    fits = COMPETITIVE
    passed = "An early leader can still be caught."
    weight = 0.6
    is_of_one_table = True

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        observed, sides = context.self_play, len(context.game.teams) or context.plan.seats
        if observed.leader.trials < FEW_LEADERS * observed.tally.games:
            need = context.hint("def score(self, state, seat), and count rounds with state.next_turn()")
            yield Claim.unchecked(
                "Few games have three rounds, and one seat ahead on score after a third of them." + need
            )
            return
        if observed.decided < FEW_WINS:
            yield Claim.seldom_won("early leader")
            return
        fair = 1 / sides
        yield Claim.over(
            fair + RUNAWAY * (1 - fair),
            fair,
            observed.leader,
            subject="early leader",
            fault="The early leader nearly always wins.",
            evidence=[
                "Whoever leads after a third of the game wins ",
                Quantity(observed.leader),
                f", with {observed.players}.",
            ],
            size=(observed.leader.value - fair) / (1 - fair),
            players=observed.labels,
        )


class DealDecides(Check):
    """Other games on the same deal predict the winner: over 55% of the time, at four fair seats."""

    kind = "deal_decides"
    title = "Does the deal leave the result open?"
    axis = "results that the deal alone predicts"
    fits = (*COMPETITIVE, Kind.COOPERATIVE)
    passed = "The deal leaves it open who wins."
    weight = 0.8

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        return [*context.table_arms, _repeated_deals(context, context.field)] if context.plan.position is None else []

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.plan.position is not None:
            yield Claim.unchecked("There is no deal to compare: every game starts from one position.")
            return
        if context.few_wins:
            yield Claim.seldom_won("deal")
            return
        rates, plan = context.line_up.tally.of_kind("strategy"), context.plan
        fair = context.line_up.decided / plan.seats
        able = tuple(
            each for each in context.field if each.label not in rates or not rates[each.label].value < fair / 2
        )
        # Weak players are left out if possible, because a gap in skill would hide what the deal does.
        tables = [tuple(context.good[:1])] if context.kind.one_side else [able or context.field, context.field]
        for players in dict.fromkeys(tables):
            predicted, alike, blind, others, obstacle = self._replay(context, players)
            if alike <= 0.5 or len(players) > 1:
                break
        if alike > 0.5 and len(players) == 1:
            yield Claim.unchecked(f"{players[0].label} plays a deal the same way each time. Name more players.")
        elif (
            obstacle is not None
            and (obstacle.best is not None or context.kind.one_side)
            and not predicted.low > blind + DEALT * (1 - blind)
        ):
            yield Claim.unchecked(obstacle.sentence("what the deal decides"), "deal")
        elif blind >= 1 or not predicted.known:
            yield Claim(
                "deal", "", ["Every game has the same result, whatever the deal."], excess=-1, within_limit=True
            )
        else:
            yield Claim.over(
                blind + DEALT * (1 - blind),
                blind,
                predicted,
                subject="deal",
                fault="The deal decides who wins.",
                evidence=[
                    f"The usual result of {others} other games from the same deal comes true in "
                    if context.kind.one_side
                    else f"The seat that won most in {others} other games from the same deal wins ",
                    Quantity(predicted),
                    f", where the best blind guess gets {blind:.0%}",
                    f", with {names.listing(each.label for each in players)}.",
                ],
                size=(predicted.value - blind) / (1 - blind),
                details={"blind_guess": round(blind, 12)},
                players=[each.label for each in players],
            )

    def _replay(
        self, context: CheckContext, players: tuple[Player, ...]
    ) -> tuple[Estimate, float, float, int, Obstacle | None]:
        """Plays each deal several times.

        Returns how often the other games on a deal predict the winner; the share of deals whose games are all the same;
        the best seat's share of the wins; how many games a prediction rests on; and any obstacle to a verdict.
        """
        plan = _repeated_deals(context, players)
        seats, repeats = plan.seats, plan.repeats
        sides = 2 if context.kind.one_side else seats  # the table and the game itself are two sides
        turns = Lineup.of(plan).turns
        by_deal = Turns(turns.trainings, 1, turns.lap // repeats)
        sums, by_seat, left, deals, alike = (
            Moments(1, 1, turns=by_deal),
            np.zeros(sides),
            np.zeros((0, sides + 1)),
            0,
            0,
        )
        lopsidedness = None
        for _, rows in context.row_source.sequential([context.add("deals", plan)]):
            lopsidedness = lopsidedness or Lopsidedness(rows.metadata)
            lopsidedness.add(rows)
            wins = rows.of_seats("win") > 0 if context.game.teams else rows.of_seats("win")
            if context.kind.one_side:
                wins = np.column_stack([wins[:, 0] > 0, wins[:, 0] == 0])
            left = np.vstack([left, np.hstack([wins, rows.of_games("moves_hash")[:, None]])])
            whole = len(left) // repeats
            block, left = left[: whole * repeats].reshape(whole, repeats, sides + 1), left[whole * repeats :]
            if whole:
                wins, moves = block[:, :, :sides], block[:, :, sides]
                sums.add(deals + 1, [_predicted(wins, seats), wins.any(axis=2).mean(axis=1, keepdims=True)])
                by_seat += wins.sum(axis=(0, 1))
                deals += whole
                alike += int(((moves == moves[:, :1]) & (moves > 0)).all(axis=1).sum())
        won = repeats * sums.total(0, 1)
        blind = float(by_seat.max() / won) if won else 1.0
        return (
            sums.ratio(0, True),
            alike / deals,
            blind,
            repeats - seats,
            lopsidedness.for_sides if lopsidedness else None,
        )


def _repeated_deals(context: CheckContext, players: tuple[Player, ...]) -> Plan:
    seats = context.plan.seats
    repeats = seats * (math.ceil(PREDICTING_GAMES / seats) + 1)
    plan = replace(context.plan_for(players, (), context.effort.main, Deals.DEALS), mixed=True, repeats=repeats)
    return replace(plan, games=max(2, plan.games // repeats) * repeats)


def _predicted(wins: Array, seats: int) -> Array:
    """By deal: the mean win of the seat that won most in the deal's other games. Level seats share the guess.

    A whole rotation of the players is left out at a time, so that the guess leans to no player's seat.
    """
    deals, _, sides = wins.shape
    rotations = wins.reshape(deals, -1, seats, sides).mean(axis=2)
    others = (rotations.sum(axis=1, keepdims=True) - rotations).round(9)
    guess = others == others.max(axis=2, keepdims=True)
    predicted: Array = ((guess * rotations).sum(axis=2) / guess.sum(axis=2)).mean(axis=1, keepdims=True)
    return predicted
