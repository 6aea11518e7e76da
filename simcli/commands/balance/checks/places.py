"""Is the board fair, and is all of it used?"""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from simcli.commands.balance.check import COMPETITIVE, FOUND, SOUND, Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import Bars, Claim, Quantity
from simcli.commands.command_lines import table_arguments
from simcli.experiments.contrasts import ObservedGames
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.stats.places import PlaceUse

EDGE = 0.05  # of the win rate, that a starting place may add
UNUSED = 0.02  # of the games
FEWEST_STARTS = 20
MOST_NAMED = 8


class _BoardCheck(Check):
    is_of_one_table = True

    def applies(self, metadata: RunMetadata) -> bool:
        return super().applies(metadata) and metadata.place_map is not None

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.game.place_map() is None:
            yield Claim.unchecked("The game has no board." + context.hint('board = Board.squares("...")'))
            return
        observed = context.tables_for_sides()[0]
        for claim in self.claims_of(PlaceUse.of(observed.tally, context.row_source.totals(observed.name)), observed):
            yield msgspec.structs.replace(claim, show=["run", *table_arguments(observed.plan)], players=observed.labels)

    def claims_of(self, use: PlaceUse, observed: ObservedGames) -> Iterator[Claim]:
        raise NotImplementedError


class StartAdvantage(_BoardCheck):
    """A seat whose first pieces stand on some place wins at least 5 percentage points more than it should."""

    kind = "start_advantage"
    title = "Are the starting places fair?"
    axis = "win rate"
    fits = COMPETITIVE
    passed = "No better than 5 percentage points over the usual win rate: a start on {subjects}."
    weight = 0.9

    def claims_of(self, use: PlaceUse, observed: ObservedGames) -> Iterator[Claim]:
        starts = [each for each in use.starts() if each.games >= FEWEST_STARTS]
        if not starts:
            yield Claim.unchecked("No place is a seat's first in enough games.", "starting places")
        for start in starts:
            where, usual = names.shortened(start.places, MOST_NAMED), f"{100 * start.usual:.3g}%"
            who = (
                f"A seat that starts on {where}"
                if start.seat is None
                else f"Seat {start.seat + 1} always starts on {where}. It"
            )
            norm = f"{usual} is usual for such a seat" if start.seat is None else f"{usual} is fair"
            yield Claim.over(
                start.usual + EDGE,
                start.usual,
                start.wins,
                subject=where,
                fault=f"A start on {where} wins too often.",
                evidence=[f"{who} wins ", Quantity(start.wins), f", where {norm}, with {observed.players}."],
                size=min(1.0, max(0.0, start.wins.value / (start.usual or 1.0) - 1)),
                details={"places": start.places},
            )


class UnusedPlace(_BoardCheck):
    """In 98% of the games, no piece stands on some place, and no action names it."""

    kind = "unused_place"
    title = "Is all of the board used?"
    axis = "games in which it is used"
    passed = "Every place of the board is used."
    weight = 0.15
    needs_skill = (SOUND, FOUND)

    def claims_of(self, use: PlaceUse, observed: ObservedGames) -> Iterator[Claim]:
        rates = dict(sorted(zip(use.map.places, use.used(), strict=True), key=lambda pair: pair[1].value))
        unused = [place for place, rate in rates.items() if rate.high < UNUSED]
        least = next(iter(rates))
        yield Claim.over(
            UNUSED,
            1.0,
            rates[least],
            subject="places",
            fault=f"Hardly anybody uses {names.shortened(unused or [least], MOST_NAMED)}.",
            evidence=[
                f"The least used place, {least}, comes up in ",
                Quantity(rates[least]),
                f" of the games, with {observed.players}.",
            ],
            size=min(1.0, 0.5 + len(unused) / len(rates)),
            details={"places": unused},
            bars=Bars(self.axis, "%", dict(list(rates.items())[: max(MOST_NAMED, min(len(unused) + 2, 20))])),
        )
