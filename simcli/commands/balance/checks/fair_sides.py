"""Do all seats, roles and teams have the same chance?"""

from __future__ import annotations

import math
from collections.abc import Iterator

import msgspec

from simcli.commands.balance.check import COMPETITIVE, Check
from simcli.commands.balance.checks.cards import role_effects
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import (
    Claim,
    Quantity,
)
from simcli.commands.command_lines import table_arguments
from simcli.experiments.cards import blame
from simcli.experiments.contrasts import ObservedGames
from simcli.inputs import names
from simcli.report import card_text
from simcli.report.numbers import POINTS
from simcli.stats import fairness
from simcli.stats.estimate import ALPHA
from simcli.stats.fairness import Advantage
from simcli.stats.measures import MIN_RATE_GAP


class SeatAdvantage(Check):
    """A seat, or whoever moves first, wins at least 3 percentage points more or less than its fair share."""

    kind = "seat_advantage"
    title = "Are the seats fair?"
    axis = "win rate"
    fits = COMPETITIVE
    passed = "Within 3 percentage points of a fair share of the wins: {subjects}."
    default_goal = True
    sides = "seats"
    is_of_one_table = True

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        for observed in context.tables_for_sides():
            seats = fairness.judged(observed.tally)["seat"].all
            _keep(context, self.kind, observed, seats)
            for seat in seats:
                yield claim_of(seat, seat.subject.capitalize(), observed, context)
            if observed.opener.known and not context.game.teams:
                fair = observed.decided / context.plan.seats
                opener = Advantage(
                    subject="first player",
                    estimate=observed.opener.scaled(fair),
                    null=fair,
                    multiple=observed.opener,
                    could_differ=seats[0].could_differ,
                )
                yield claim_of(opener, "Whoever moves first", observed, context)


class RoleAdvantage(Check):
    """A role or a team wins at least 3 percentage points more or less than its fair share."""

    kind = "role_advantage"
    title = "Are the roles and teams fair?"
    axis = "win rate"
    fits = COMPETITIVE
    passed = SeatAdvantage.passed
    default_goal = True
    sides = "roles"
    blames_role = True
    is_of_one_table = True

    def key_names(self, subject: str, context: CheckContext) -> list[list[str]]:
        return [[names.fold(each) for each in (subject, *context.game.roles)]]

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if not context.game.roles and not context.game.teams:
            yield Claim.unchecked("The game has no roles or teams." + context.hint('roles = ["spy", "guard"]'))
            return
        for observed in context.tables_for_sides():
            judged = fairness.judged(observed.tally)
            _keep(context, self.kind, observed, judged["role"].played or judged["team"].played)
            for kind in ("role", "team"):
                roles = {round(each.multiple.value, 9) for each in judged["role"].played if kind == "team"}
                # A team whose seats all have one role has that role's figures, and is left out.
                for each in (each for each in judged[kind].played if round(each.multiple.value, 9) not in roles):
                    claim = claim_of(each, f"The {kind} {each.subject}", observed, context)
                    claim = _with_blame(claim, each, context) if kind == "role" else claim
                    clash = kind == "team" and each.subject in context.game.roles
                    yield msgspec.structs.replace(claim, subject=f"team {each.subject}") if clash else claim


def _with_blame(claim: Claim, role: Advantage, context: CheckContext) -> Claim:
    if not context.scope.blames or claim.excess <= 0 or claim.caveat or (claim.p_value or 0.0) >= ALPHA:
        return claim
    cards = blame.blamed(context.once(role_effects).get(role.subject, {}), role.gap > 0)
    evidence = [*claim.evidence, *[f" {card_text.blame(cards, POINTS)}"] * bool(cards)]
    return msgspec.structs.replace(claim, evidence=evidence, details={"blamed": list(cards)})


def _keep(context: CheckContext, kind: str, observed: ObservedGames, sides: list[Advantage]) -> None:
    """For the plot."""
    by_players = context.tables.setdefault(kind, {})
    assert isinstance(by_players, dict)
    by_players[observed.players] = {side.subject: (side.estimate, side.null) for side in sides}


def claim_of(side: Advantage, name: str, observed: ObservedGames, context: CheckContext) -> Claim:
    fair = side.null
    if not side.multiple.known:
        return Claim.unknown(side.subject, f"Nobody won a game, with {observed.players}.")
    obstacle = observed.tally.lopsidedness.for_sides
    if obstacle is not None and obstacle.best is None and abs(side.gap) < MIN_RATE_GAP:
        return Claim.unknown(side.subject, obstacle.sentence("who is favoured"))
    return Claim(
        side.subject,
        f"{name} {'wins too often' if side.gap > 0 else 'wins too seldom'}.",
        [f"{name} wins ", Quantity(side.estimate), f", where {100 * fair:.3g}% is fair, with {observed.players}."],
        excess=side.size - 1,
        size=min(1.0, side.gap / fair) if side.gap > 0 else -0.6 * side.gap / fair,
        p_value=side.p_value,
        within_limit=side.verdict == "fair",
        limit=fair + math.copysign(MIN_RATE_GAP, side.gap),
        show=["run", *table_arguments(observed.plan)],
        players=observed.labels,
    )
