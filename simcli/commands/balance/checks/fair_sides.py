"""Do all seats, roles and teams have the same chance?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from simcli.commands.balance.check import Check, Claim, Figure
from simcli.commands.balance.context import CheckContext, ObservedGames
from simcli.stats import fairness
from simcli.stats.fairness import Advantage
from simcli.stats.measures import MIN_RATE_GAP


class SeatAdvantage(Check):
    """A seat, or whoever moves first, wins at least 3 points more or less than its fair share."""

    kind = "seat_advantage"
    passed = "Within 3 points of a fair share of the wins: {subjects}."

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.plan.seats == 1:
            yield Claim.unchecked("There is only one seat.")
            return
        for observed in context.tables_for_sides():
            seats = fairness.judged(observed.tally)["seat"].all
            _keep(context, self.kind, observed, seats)
            for seat in seats:
                yield claim_of(seat, seat.subject.capitalize(), observed, context)
            if observed.opener.known and not context.game.teams:
                fair = (1 - observed.undecided.value) / context.plan.seats
                opener = Advantage(
                    "first player", observed.opener.scaled(fair), fair, observed.opener, False, seats[0].could_differ
                )
                yield claim_of(opener, "Whoever moves first", observed, context)


class RoleAdvantage(Check):
    """A role or a team wins at least 3 points more or less than its fair share."""

    kind = "role_advantage"
    passed = SeatAdvantage.passed

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if not context.game.roles and not context.game.teams:
            yield Claim.unchecked("The game has no roles or teams." + context.line('roles = ["spy", "guard"]'))
            return
        for observed in context.tables_for_sides():
            judged = fairness.judged(observed.tally)
            _keep(context, self.kind, observed, judged["role"].played or judged["team"].played)
            for kind in ("role", "team"):
                roles = {round(each.multiple.value, 9) for each in judged["role"].played if kind == "team"}
                for each in (
                    each for each in judged[kind].played if round(each.multiple.value, 9) not in roles
                ):  # a team of one role says no more
                    claim = claim_of(each, f"The {kind} {each.subject}", observed, context)
                    clash = kind == "team" and each.subject in context.game.roles
                    yield replace(claim, subject=f"team {each.subject}") if clash else claim


def _keep(context: CheckContext, kind: str, observed: ObservedGames, sides: list[Advantage]) -> None:
    """For the plot."""
    rates = {side.subject: [side.rate.stored(), side.fair_share] for side in sides}
    context.tables.setdefault(kind, {})[observed.players] = rates


def claim_of(side: Advantage, name: str, observed: ObservedGames, context: CheckContext) -> Claim:
    fair = side.fair_share
    if not side.multiple.known:
        return Claim.unknown(side.subject, f"Nobody won a game, with {observed.players}.")
    obstacle = observed.tally.lopsidedness.for_sides
    if obstacle is not None and obstacle.best is None and abs(side.gap) < MIN_RATE_GAP:
        return Claim.unknown(side.subject, obstacle.sentence("who is favoured"))
    return Claim(
        side.subject,
        f"{name} {'wins too often' if side.gap > 0 else 'wins too seldom'}.",
        [f"{name} wins ", Figure(side.rate), f", where {100 * fair:.3g}% is fair, with {observed.players}."],
        excess=abs(side.gap) / MIN_RATE_GAP - 1,
        size=min(1.0, side.gap / fair) if side.gap > 0 else -0.6 * side.gap / fair,
        p_value=side.multiple.p_value(1.0),
        clear=side.verdict == "fair",
        limit=fair + math.copysign(MIN_RATE_GAP, side.gap),
        show=context.show(observed.plan),
    )
