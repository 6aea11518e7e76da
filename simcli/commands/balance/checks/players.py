"""Are the players good enough for their verdicts to count?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from simcli.commands.balance.check import Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import GAP, Bars, Claim, Quantity
from simcli.plans.plan import Plan


class WeakPlayers(Check):
    """The judge is a learned player that was still improving fast, or that a rival beat by 15 percentage points."""

    kind = "weak_players"
    title = "Are the players good enough to judge?"
    passed = "The learned player shows no plain weakness."
    weight = 3.0
    needs_skill = ()
    is_of_rules = False

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        return ()

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        judge = context.ranked[0]
        if (found := context.assessment(judge)) is None:
            yield Claim.unchecked(
                f"The best player at hand is {judge.label}, and only a learned one is tested.", "players"
            )
            return
        unit = GAP if found.scale == 1 else ""
        yield Claim(
            judge.label,
            f"{judge.label} is short of good play, so what more skill could overturn is inconclusive.",
            [
                *("A copy that trained briefly against it gained ", Quantity(found.rival_gain, unit, True)),
                *(", and in the last third of its training it gained ", Quantity(found.late_gain, unit, True), "."),
            ],
            excess=1.0 if found.is_weak else -1.0,
            size=1.0,
            within_limit=not found.is_weak,
            players=[judge.label],
            bars=Bars(
                "gain",
                unit,
                {"a rival's brief training": found.rival_gain, "the last third of its own": found.late_gain},
            ),
        )
