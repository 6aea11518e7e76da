"""Are the players good enough for their verdicts to count?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from simcli.commands.balance.check import Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import GAP, Bars, Claim
from simcli.plans.plan import Plan
from simcli.report import judging_text


class WeakPlayers(Check):
    """A judge is a learned player, and a challenger gains 10 percentage points on it."""

    kind = "weak_players"
    title = "Are the players good enough to judge?"
    passed = "The learned player was challenged."
    weight = 3.0
    needs_skill = ()
    is_of_rules = False

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        return ()

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if not context.judgings:
            why = f"The best player at hand is {context.ranked[0].label}, and only a learned one is challenged."
            yield Claim.unchecked(why, "players")
        for judging in context.judgings:
            gains = {each.challenger: each.gain for each in judging.challenges if each.gain.known}
            is_judge = judging.winners and context.ranked[0].label in [each.challenger for each in judging.winners]
            yield Claim(
                judging.player,
                f"{judging.player} was beaten by {judging.winners[0].challenger}." if judging.winners else "",
                [judging_text.tried(judging), f" So {context.ranked[0].label} judges too." if is_judge else ""],
                excess=1.0 if judging.winners else -1.0,
                size=1.0,
                within_limit=not judging.winners,
                players=[judging.player],
                bars=Bars("what each challenger gains", GAP if judging_text.unit_of(judging) else "", gains),
            )
