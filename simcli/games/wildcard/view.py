# compiled by mypyc
"""What a wildCard player sees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.core.rng import Rng
from simcli.core.state import NOBODY, State
from simcli.core.view import View
from simcli.games.wildcard.cards import PHASES
from simcli.games.wildcard.civilization import Civilization, card_number, empty_civilization

if TYPE_CHECKING:
    from simcli.games.wildcard.game import WildCard
    from simcli.games.wildcard.state import WildCardState


@final
class WildCardView(View):
    """All cards lie open. Where a method takes a seat, it defaults to the view's own."""

    def __init__(self, state: WildCardState, seat: i64) -> None:
        super().__init__(state, seat)
        self._table: Final = state

    def data(self) -> dict[str, Any]:
        return self._table.data()

    def imagine(self, rng: Rng) -> State:
        return self._table.clone_with(rng)

    @property
    def wildcard(self) -> WildCard:
        return self._table.wildcard

    @property
    def phase(self) -> str:
        """`send`, `trade` or `attack`."""
        return PHASES[self._table.phase]

    @property
    def trades_left(self) -> i64:
        return self._table.trades_left

    @property
    def free_exchanges_left(self) -> i64:
        return self._table.free_exchanges_left

    @property
    def traded(self) -> bool:
        """Whether the seat to move has bought or exchanged anything this turn."""
        return self._table.traded

    def alive(self, seat: i64) -> bool:
        return self._table.civs[seat].alive

    def can_reach(self, attacker: i64, target: i64, gone: i64 = NOBODY) -> bool:
        """Whether one seat could choose another as its target, if the seat `gone` were out."""
        return self.alive(attacker) and attacker != gone and self._table.can_reach(attacker, target, gone)

    def targets(self) -> list[int]:
        """The seats within this seat's reach."""
        return [seat for seat in range(int(self.seats)) if self.can_reach(self.seat, seat)]

    def read(self, seat: i64, into: Civilization) -> None:
        """Copies a seat's civilization into one of the caller's."""
        into.become(self._table.civs[seat])

    def civilization(self, seat: int | None = None) -> Civilization:
        """A copy of a seat's civilization, to try the game's `produce`, `price` and `battle` on."""
        civ = empty_civilization()
        self.read(self.seat if seat is None else self._table.checked_seat(seat), civ)
        return civ

    def hand(self, seat: int | None = None) -> dict[str, int]:
        return self.civilization(seat).as_dict()

    def strength(self, seat: int | None = None) -> int:
        return self.wildcard.strength(self.civilization(seat))

    def defence(self, seat: int | None = None) -> int:
        """What an attacker must exceed to conquer a seat."""
        return self.wildcard.defence(self.civilization(seat))

    def price(self, item: str) -> dict[str, int] | None:
        """What this seat would pay for an item, or None if it is not for sale."""
        card = card_number(item)
        return self.wildcard.price(self.civilization(), card).as_dict() if card in self.wildcard.for_sale else None
