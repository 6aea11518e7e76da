# compiled by mypyc
"""The weights in which wildCard's built-in players differ."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import KINDS

# When a player makes a conquest that is open to it.
ALWAYS: Final = 0
WHEN_NO_WORSE: Final = 1  # unless that turns safety into danger
WHEN_SAFE: Final = 2

NEVER: Final = 1_000_000  # turns or rounds
DECISIVE: Final = 1_000.0  # added to the merit of a purchase that wins a battle, or averts one, at once
NERVE: Final = 0.01  # what is left of the wish to grow
PROMISE: Final = 0.4  # the share of a weapon's gain that is credited to the cards it is made from


@final
class Style:
    def __init__(
        self,
        growth: float,
        hoarding: float,
        eagerness: float,
        caution: i64,
        restraint: i64,
        plans_chains: bool,
        *,
        horizon: i64 = NEVER,
        promise: float = PROMISE,
        nerve: float = NERVE,
        defence: float = DECISIVE,
        offence: float = DECISIVE,
        haste: float = 1.0,
        panic: float = 1.0,
        foresight: float = 0.0,
        preferences: dict[int, float] | None = None,
    ) -> None:
        self.growth: Final = growth
        self.hoarding: Final = hoarding
        self.eagerness: Final = eagerness  # how much an investment weighs against arms of the same worth
        self.caution: Final = caution
        self.restraint: Final = restraint
        self.plans_chains: Final = plans_chains
        self.horizon: Final = horizon  # the round beyond which it counts nothing that an investment brings
        self.promise: Final = promise
        self.nerve: Final = nerve  # takes the place of eagerness under threat
        self.defence: Final = defence  # added to the merit of a purchase that averts a battle
        self.offence: Final = offence  # likewise for one that wins a battle
        self.haste: Final = haste  # how much each turn of waiting takes from a purchase's merit; above 0
        self.panic: Final = panic  # takes the place of haste under threat
        self.foresight: Final = foresight  # how many of its best units it keeps in mind when it exchanges
        self.preferences: Final = vec[float](
            [(preferences or {}).get(item, 1.0) for item in range(KINDS)]
        )  # factors, by item

    def valuation_weights(self) -> tuple[float, ...]:
        """The weights that a `Valuation` follows from."""
        return (self.growth, self.hoarding, self.eagerness, self.nerve, self.promise, *self.preferences)
