"""How games go: whether they end, whether they last, and how early they are settled."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simcli.commands.balance.check import Check, Claim, Figure
from simcli.commands.balance.context import FEW_WINS_REASON, CheckContext
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.stats.estimate import Estimate
from simcli.stats.lopsided import FEW_WINS, Lopsidedness, Obstacle
from simcli.stats.moments import Moments
from simcli.storage.rows import Array

UNDECIDED = 0.05
MAX_WITHOUT_CHOICE = 0.25
RUNAWAY = 0.75  # of the way from a fair share to certainty
DEALT = 0.4  # of the way from a blind guess to certainty
GUIDES = 15  # at least so many games of a deal guide the guess at another
FEW_LEADERS = 0.1


class Stalemate(Check):
    """More than 5% of games are drawn or never end."""

    kind = "stalemate"
    passed = "Nearly every game has a winner."
    weight = 1.5

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.plan.seats == 1:
            yield Claim.unchecked("With one seat, a game that is not won is no stalemate.")
            return
        for observed in context.tables_of_players():
            outcomes = observed.tally.of_kind("outcome")
            most = "drawn" if outcomes["draw"].value >= outcomes["unfinished"].value else "stopped unfinished"
            yield Claim.over(
                UNDECIDED,
                0,
                observed.undecided,
                subject="game",
                fault=f"Many games have no winner, and most of those are {most}.",
                evidence=[Figure(observed.undecided), f" of games are drawn or unfinished, with {observed.players}."],
                size=observed.undecided.value,
                show=context.show(observed.plan),
            )


class TooShort(Check):
    """In more than a quarter of games, a seat is out or the game is over before that seat has made two choices."""

    kind = "too_short"
    passed = "Games last long enough for every seat to make its choices."

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        for observed in context.tables_of_players():
            yield Claim.over(
                MAX_WITHOUT_CHOICE,
                0,
                observed.had_no_choice,
                subject="game",
                fault="Games are over before players have had a say.",
                evidence=[
                    *(
                        "In ",
                        Figure(observed.had_no_choice),
                        " of games someone is done after at most one choice, and a game lasts ",
                    ),
                    *(Figure(observed.tally.of_kind("game")["rounds"], ""), f" rounds, with {observed.players}."),
                ],
                size=observed.had_no_choice.value,
                show=context.show(observed.plan),
            )


class RunawayLeader(Check):
    """Among equal players, whoever leads after a third of the rounds goes three quarters of the way to a sure win."""

    kind = "runaway_leader"
    passed = "An early leader can still be caught."
    weight = 0.6

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        observed, sides = context.self_play, len(context.game.teams) or context.plan.seats
        if sides == 1 or observed.leader.trials < FEW_LEADERS * observed.tally.games:
            need = context.line("def score(self, state, seat), and count rounds with state.next_turn()")
            yield Claim.unchecked(
                "Few games have three rounds, and one seat ahead on score after a third of them." + need
            )
            return
        if observed.undecided.value > 1 - FEW_WINS:
            yield Claim.unchecked(FEW_WINS_REASON, "early leader")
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
                Figure(observed.leader),
                f", with {observed.players}.",
            ],
            size=(observed.leader.value - fair) / (1 - fair),
        )


class DealDecides(Check):
    """The set-up alone names the winner, two fifths of the way from a blind guess to certainty or further."""

    kind = "deal_decides"
    passed = "The deal leaves it open who wins."
    weight = 0.8

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.plan.position is not None or context.plan.seats == 1:
            yield Claim.unchecked("There is no deal to compare: there is one seat, or one starting position.")
            return
        if context.few_wins:
            yield Claim.unchecked(FEW_WINS_REASON, "deal")
            return
        rates, plan = context.line_up.tally.of_kind("strategy"), context.plan
        fair = (1 - context.line_up.undecided.value) / plan.seats
        able = tuple(
            each for each in context.field if each.label not in rates or not rates[each.label].value < fair / 2
        )
        for players in dict.fromkeys(
            [able or context.field, context.field]
        ):  # a gap in skill would hide the deal's part
            named, alike, blind, others, obstacle = self._replay(context, players)
            if alike <= 0.5 or len(players) > 1:
                break
        if alike > 0.5 and len(players) == 1:
            yield Claim.unchecked(f"{players[0].label} plays a deal the same way each time. Name more players.")
        elif obstacle is not None and obstacle.best is not None and not named.low > blind + DEALT * (1 - blind):
            yield Claim.unchecked(obstacle.sentence("what the deal decides"), "deal")
        elif blind >= 1 or not named.known:
            yield Claim("deal", "", ["Every game has the same result, whatever the deal."], excess=-1, clear=True)
        else:
            yield Claim.over(
                blind + DEALT * (1 - blind),
                blind,
                named,
                subject="deal",
                fault="The deal decides who wins.",
                evidence=[
                    f"The seat that won most in {others} other games from the same deal wins ",
                    Figure(named),
                    f", where the best blind guess gets {blind:.0%}",
                    f", with {names.listing(each.label for each in players)}.",
                ],
                size=(named.value - blind) / (1 - blind),
                details={"blind_guess": round(blind, 12), "players": [each.label for each in players]},
            )

    def _replay(
        self, context: CheckContext, players: tuple[Player, ...]
    ) -> tuple[Estimate, float, float, int, Obstacle | None]:
        """How often other games of a deal name the winner; how often all are one game; the best seat's share of the
        wins; how many other games there are; and what keeps them from showing anything."""
        seats = context.plan.seats
        repeats = seats * (math.ceil(GUIDES / seats) + 1)
        plan = replace(context.table(players, (), context.effort.main, 5), mixed=True, repeats=repeats)
        plan = replace(plan, games=max(2, plan.games // repeats) * repeats)
        sums, by_seat, left, deals, alike = Moments(1, 1), np.zeros(seats), np.zeros((0, seats + 1)), 0, 0
        lopsidedness = None
        for _, rows in context.row_source.sequential([context.add("deals", plan)]):
            lopsidedness = lopsidedness or Lopsidedness(rows.metadata)
            lopsidedness.add(rows)
            wins = rows.of_seats("win") > 0 if context.game.teams else rows.of_seats("win")
            left = np.vstack([left, np.hstack([wins, rows.of_games("moves_hash")[:, None]])])
            whole = len(left) // repeats
            block, left = left[: whole * repeats].reshape(whole, repeats, seats + 1), left[whole * repeats :]
            if whole:
                wins, moves = block[:, :, :seats], block[:, :, seats]
                sums.add(deals + 1, [_named(wins), wins.any(axis=2).mean(axis=1, keepdims=True)])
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


def _named(wins: Array) -> Array:
    """By deal: the mean win of the seat that won most in the deal's other games. Level seats share the guess.

    A whole rotation of the players is left out at a time, so that the guess leans to no player's seat.
    """
    deals, _, seats = wins.shape
    rotations = wins.reshape(deals, -1, seats, seats).mean(axis=2)
    others = (rotations.sum(axis=1, keepdims=True) - rotations).round(9)
    guess = others == others.max(axis=2, keepdims=True)
    named: Array = ((guess * rotations).sum(axis=2) / guess.sum(axis=2)).mean(axis=1, keepdims=True)
    return named
