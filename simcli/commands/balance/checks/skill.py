"""Does it matter how one plays, and is there more than one good way?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import msgspec

from simcli.commands.balance.check import COMPETITIVE, FOUND, Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import (
    GAP,
    Claim,
    Quantity,
)
from simcli.commands.command_lines import table_arguments
from simcli.engine.about import Kind
from simcli.experiments.context import Deals
from simcli.experiments.contrasts import Contest, contests, labels_of
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.stats.estimate import Estimate
from simcli.stats.lopsided import SETTLED
from simcli.stats.measures import mean_threshold

DOMINANT = 1.3  # times its fair share
SKILL = 0.15  # against random players, a good one must win fair + SKILL * (1 - fair), where fair is 1 / seats


class DominantStrategy(Check):
    """One of the game's strategies wins 1.3 times its fair share at a table of each of the others."""

    kind = "dominant_strategy"
    title = "Is there more than one good strategy?"
    axis = "share of the wins against its hardest field"
    fits = COMPETITIVE
    passed = "The best strategy does not beat all the others."
    weight = 0.7
    default_goal = True

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        styles = [player for player in context.field if context.is_style(player)]
        return [*context.table_arms, *_duels(context, styles[0]).values()] if len(styles) > 1 else []

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        styles = [player for player in context.field if context.is_style(player)]
        if len(styles) < 2:
            need = context.hint('mix = ["First", "Second"]') or " Name some with -p."
            yield Claim.unchecked("It takes two strategies of the game's own, besides those that play any game." + need)
            return
        rates = context.line_up.tally.of_kind("strategy")
        best = max(styles, key=lambda player: rates[player.label].value if player.label in rates else 0.0)
        plans = _duels(context, best)
        duels = contests(context, "duel", plans)
        shares = {label: each.share for label, each in duels.items() if each.share.known}
        if not shares:
            yield Claim.unknown(best.label, f"Nobody won a game between {best.label} and the others.")
            return
        hardest = min(shares, key=lambda label: shares[label].value)
        fair = duels[hardest].fair
        claims = [
            Claim.over(
                DOMINANT * fair,
                fair,
                share,
                subject=best.label,
                fault=f"{best.label} beats every field: {names.listing(shares)}.",
                evidence=[
                    f"{best.label} does best in the line-up. At a table of {hardest}, its hardest field, it takes ",
                    *(Quantity(shares[hardest]), f" of the wins, where {100 * fair:.3g}% is fair."),
                ],
                size=(share.value - fair) / (1 - fair),
                show=["run", *table_arguments(plans[hardest])],
                players=labels_of(plans[hardest]),
            )
            for share in shares.values()
        ]
        claim = in_every_case(claims)
        yield (
            claim
            if len(shares) == len(plans)
            else msgspec.structs.replace(claim, caveat="Against one field, nobody wins.")
        )


def _duels(context: CheckContext, best: Player) -> dict[str, Plan]:
    others = [player for player in context.field if player is not best and player.source.name != "random"]
    return {other.label: context.plan_for([best], [other], context.effort.each, Deals.DUELS) for other in others}


class NoSkill(Check):
    """Against random players, no strategy and no learned player wins much more than its share: 36% at four seats."""

    kind = "no_skill"
    title = "Does skill pay?"
    axis = "what a strong player gets, beside random ones"
    passed = "Skill pays."
    needs_skill = (FOUND,)
    is_of_one_table = True

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        return [context.skill_plan(context.ranked[0], Deals.AGAINST_RANDOM)]

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.few_wins:
            yield Claim.seldom_won()
            return
        claims = [self._claim(context, context.best_skill)]
        if not claims[0].within_limit and context.learner is None:
            claims = [msgspec.structs.replace(claims[0], caveat="A stronger player may exist.")]
        elif not claims[0].within_limit:
            claims.append(self._claim(context, context.learned_skill))
        yield in_every_case(claims)

    def _claim(self, context: CheckContext, contest: Contest) -> Claim:
        if context.kind.one_side:
            return self._of_one_side(context, contest)
        plan, share, fair = contest.plan, contest.share, contest.fair
        label, least = plan.players[0].label, SKILL * (1 - fair) * contest.influence
        if not share.known:
            return Claim.unknown("game", f"Nobody won a game between {label} and random players.")
        return Claim.over(
            fair + least,
            fair + 2 * least,
            share,
            subject="game",
            fault="A strong player does little better than a random one.",
            evidence=[
                f"Against random players, {label} takes ",
                Quantity(share),
                f" of the wins, where {100 * fair:.3g}% is chance.",
            ],
            size=1 - 0.5 * max(0.0, share.value - fair) / least,
            show=["run", *table_arguments(plan)],
            players=labels_of(plan),
        )

    def _of_one_side(self, context: CheckContext, contest: Contest) -> Claim:
        """The gain over random play must be 15% of the games that random play loses, or a tenth of its score."""
        skilled, by_chance, label = contest.share, context.random_skill.share, contest.plan.players[0].label
        is_scored = context.kind is Kind.SCORED
        if not is_scored and by_chance.value > 1 - SETTLED:
            return Claim.unknown("game", "Even random players nearly always win, so skill has nothing to show.")
        least = mean_threshold(by_chance.value) if is_scored else SKILL * (1 - by_chance.value)
        variance, games = skilled.variance + by_chance.variance, contest.plan.games
        gain = Estimate(
            skilled.value - by_chance.value,
            variance,
            skilled.freedom,
            ceiling=skilled.ceiling,
            pairs=games,
            deviations=skilled.less(by_chance),
        )
        return Claim.over(
            least,
            2 * least,
            gain,
            subject="game",
            fault="A strong player does little better than a random one.",
            evidence=[
                f"With {label} in every seat, the table's {'score' if is_scored else 'win rate'} ",
                "is below that of random play by "
                if context.metadata.payoff_sign < 0
                else "differs from that of random play by ",
                *(Quantity(gain, "" if is_scored else GAP, True), "."),
            ],
            size=1 - 0.5 * max(0.0, gain.value) / least,
            show=["run", *table_arguments(contest.plan)],
            players=labels_of(contest.plan),
        )


def in_every_case(claims: list[Claim]) -> Claim:
    """A fault that must hold for each of several players: it is as weak as its weakest case."""
    weakest = min(claims, key=lambda claim: (not claim.within_limit, claim.excess))
    return msgspec.structs.replace(
        weakest, p_value=max(1.0 if claim.p_value is None else claim.p_value for claim in claims)
    )
