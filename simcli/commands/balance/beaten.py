"""Which claims a learned player has earned, if a challenger has beaten it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

from msgspec.structs import replace

from simcli.commands.balance.check import FOUND, SOUND, Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import Claim
from simcli.experiments.budget import Effort
from simcli.experiments.context import Deals
from simcli.experiments.judging import Judging, player_for
from simcli.loading.players import Player
from simcli.stats.estimate import ALPHA

THIS_STRENGTH = "That holds for players of this strength."
WEAK = "But better players may get another result."
FEWEST_GAMES = 24
POWER = 2.8  # standard errors: a true gap of this size is significant four times in five


class BeatenJudge:
    def __init__(self, context: CheckContext, judge: Player, judging: Judging) -> None:
        self._context, self._judge, self._judging = context, judge, judging
        self._retrials: dict[int, CheckContext] = {}  # by their games
        found = [(player_for(each, judge, context.plan), each.cost) for each in judging.winners]
        # The best challenger that is not already a judge, and what one seat of it costs, in ordinary games.
        self._challenger = next(((each, cost) for each, cost in found if each and each not in context.ranked), None)

    def earned(self, check: Check, claims: Sequence[Claim]) -> list[Claim]:
        again = self._tried_again(check, [each for each in claims if each.excess > 0 and self._is_its_own(each)])
        dissent = [each for each in again.values() if each.within_limit]
        return [*(self._earned(check, claim, again.get(claim.subject)) for claim in claims), *dissent]

    def _is_its_own(self, claim: Claim) -> bool:
        """Whether no player that beat it was at the table."""
        return self._judge.label in claim.players and not {*claim.players} & {
            each.challenger for each in self._judging.winners
        }

    def _earned(self, check: Check, claim: Claim, again: Claim | None) -> Claim:
        if claim.skip_reason or claim.caveat or not check.needs_skill:
            return claim
        if claim.excess <= 0:
            is_unearned = SOUND in check.needs_skill and self._is_its_own(claim) and claim.within_limit
            return replace(claim, within_limit=False, caveat=WEAK) if is_unearned else claim
        if again is not None and again.excess > 0 and not again.caveat and (again.p_value or 0.0) < ALPHA:
            evidence = [*claim.evidence, " A stronger player confirms it. ", *again.evidence]
            return replace(claim, evidence=evidence, details=claim.details | {"confirmed_by": again.players[0]})
        if FOUND in check.needs_skill and check.finds_no_use(claim):
            return replace(claim, caveat=WEAK)
        return replace(claim, evidence=[*claim.evidence, f" {THIS_STRENGTH}"]) if self._is_its_own(claim) else claim

    def _tried_again(self, check: Check, findings: Sequence[Claim]) -> dict[str, Claim]:
        """By subject. It takes at most as long as the challenges did, and is left out if that could confirm nothing."""
        if self._challenger is None or not check.is_of_one_table:
            return {}
        context, (challenger, cost) = self._context, self._challenger
        seats = 1 if context.kind.one_side else context.plan.seats
        most = min(context.effort.main, self._judging.budget / (1 + seats * max(0.0, cost - 1)) - sum(self._retrials))
        needed = [each for each in map(_games_to_confirm, findings) if each <= max([most, *self._retrials])]
        if not needed:
            return {}
        games = next((each for each in self._retrials if each >= max(needed)), math.ceil(max(needed)))
        if games not in self._retrials:
            plan = dataclasses.replace(
                context.plan, players=(challenger,), against=(), mixed=False, seed=context.seed(Deals.RETRIAL)
            )
            self._retrials[games] = CheckContext(
                plan, Effort(games, games, games, games), context.row_source, "retrial_", fast=True, judge=challenger
            )
        subjects = {each.subject for each in findings}
        return {each.subject: each for each in check.claims(self._retrials[games]) if each.subject in subjects}


def _games_to_confirm(claim: Claim) -> float:
    if claim.quantity is None or claim.limit is None or (gap := claim.quantity.estimate.value - claim.limit) == 0:
        return FEWEST_GAMES * 4
    estimate = claim.quantity.estimate
    return max(FEWEST_GAMES, (estimate.trials or estimate.pairs) * estimate.variance * (POWER / gap) ** 2)
