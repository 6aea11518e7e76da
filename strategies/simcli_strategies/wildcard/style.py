# compiled by mypyc
"""The weights in which wildCard's built-in players differ."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.games.wildcard.cards import KINDS

# These values of `restraint` say when a player makes an attack that it would win.
ALWAYS: Final = 0
WHEN_NO_WORSE: Final = 1  # It attacks unless it is safe now and would be threatened afterwards.
WHEN_SAFE: Final = 2

NEVER: Final = 1_000_000  # This stands for an unlimited number of turns or rounds.
DECISIVE: Final = 1_000.0  # This is added to the score of a purchase that wins a battle or averts a defeat at once.
NERVE: Final = 0.01  # Under threat, the value of an investment is multiplied by this.
PROMISE: Final = 0.4  # This share of a weapon's gain in strength is credited to the cards that it is made from.


@final
class Style:
    """A player's weights. `Weighted.meanings` in `players.py` says what each of them means."""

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
        self.eagerness: Final = eagerness
        self.caution: Final = caution
        self.restraint: Final = restraint
        self.plans_chains: Final = plans_chains
        self.horizon: Final = horizon
        self.promise: Final = promise
        self.nerve: Final = nerve
        self.defence: Final = defence
        self.offence: Final = offence
        self.haste: Final = haste
        self.panic: Final = panic
        self.foresight: Final = foresight
        self.preferences: Final = vec[float]([(preferences or {}).get(item, 1.0) for item in range(KINDS)])

    def valuation_weights(self) -> tuple[float, ...]:
        """The weights that a `Valuation` depends on."""
        return (self.growth, self.hoarding, self.eagerness, self.nerve, self.promise, *self.preferences)
