# compiled by mypyc
"""What a wildCard player sees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.engine.features import Features
from simcli.engine.rng import Rng
from simcli.engine.state import PLAYING, EngineState
from simcli.engine.view import View
from simcli.games.wildcard import narration
from simcli.games.wildcard.cards import ATTACK, BUY, PHASES
from simcli.games.wildcard.civilization import Civilization, card_number
from simcli.games.wildcard.features import WildCardFeatures
from simcli.games.wildcard.hidden.estimates import MEDIAN, RANKS
from simcli.games.wildcard.hidden.sampling import sample
from simcli.games.wildcard.position import write_known

if TYPE_CHECKING:
    from simcli.games.wildcard.game import WildCard
    from simcli.games.wildcard.state import WildCardState


@final
class WildCardView(View):
    """A method's seat defaults to the view's own. For a hidden hand, methods return an estimate."""

    def __init__(self, state: WildCardState, seat: i64) -> None:
        super().__init__(state, seat)
        self._position: Final = state
        self._hidden: Final = state.wildcard.hidden
        self._features: WildCardFeatures | None = None

    def data(self) -> dict[str, Any]:
        return write_known(self._position, self.seat) if self._has_secrets() else self._position.data()

    def determinize(self, rng: Rng) -> EngineState:
        return sample(self._position, self.seat, rng) if self._has_secrets() else self._position.clone_with(rng)

    def picture(self) -> str:
        return narration.picture_for(self)

    def add_features(self, features: Features) -> None:
        self._reader().position(features)

    def add_action_features(self, action: i64, features: Features) -> None:
        self._reader().action(action, features)

    def _reader(self) -> WildCardFeatures:
        if self._features is None:
            self._features = WildCardFeatures(self)
        return self._features

    def _has_secrets(self) -> bool:
        return self._hidden and self._position.ending == PLAYING

    def _sees_turn(self) -> bool:
        return self._position.seat == self.seat or not self._has_secrets()

    def sees(self, seat: i64) -> bool:
        """Whether this seat knows another's hand."""
        return not self._has_secrets() or seat == self.seat or not self.alive(seat)

    @property
    def wildcard(self) -> WildCard:
        return self._position.wildcard

    @property
    def phase(self) -> str:
        """`send`, `trade` or `attack`."""
        return PHASES[self._position.phase if self._sees_turn() else self._position.public_phase()]

    @property
    def trades_left(self) -> i64:
        return self._position.trades_left if self._sees_turn() else self._position.wildcard.trades_per_turn

    @property
    def free_exchanges_left(self) -> i64:
        return self._position.free_exchanges_left if self._sees_turn() else self._position.wildcard.free_exchanges

    @property
    def traded(self) -> bool:
        """Whether the seat to move is known to have bought or exchanged anything this turn."""
        return self._position.traded and self._sees_turn()

    def alive(self, seat: i64) -> bool:
        return self._position.civs[seat].alive

    def targets(self) -> list[int]:
        """The seats within this seat's reach."""
        return [seat for seat in range(int(self.seats)) if self.target_bits() >> seat & 1]

    def battles(self) -> list[dict[str, Any]]:
        """What each battle showed. They are kept only when hands are hidden."""
        return [battle.as_dict(0) for battle in self._position.battles]

    def quiet_rounds(self) -> i64:
        """How many rounds have passed without an attack, once attacks are allowed. It needs hidden hands."""
        battles = self._position.battles
        since = battles[len(battles) - 1].round if battles else self._position.wildcard.first_battle_round
        return max(i64(0), self._position.round - since)

    def _hand(self, seat: i64, rank: i64) -> Civilization:
        """A seat's real hand if it is visible, or else an estimate. It is not a copy, so never give it to a player."""
        return self._seen_or_estimated(seat, rank) if self._hidden else self._position.civs[seat]

    def _seen_or_estimated(self, seat: i64, rank: i64) -> Civilization:
        if self.sees(seat):
            return self._position.civs[seat]
        if 0 <= rank < RANKS and seat >= 0:
            return self._position.estimated_hand(seat, rank)
        raise ValueError(f"There is no guess of rank {rank} for seat {seat}: ranks go from 0 to {RANKS - 1}.")

    def civilization(self, seat: int | None = None, rank: int = MEDIAN) -> Civilization:
        """A copy of a seat's civilization, to try the game's `produce`, `price` and `battle` on."""
        return self._hand(self.seat if seat is None else self._position.checked_seat(seat), rank).copy()

    def hand(self, seat: int | None = None, rank: int = MEDIAN) -> dict[str, int]:
        return self.civilization(seat, rank).as_dict()

    def strength(self, seat: int | None = None, rank: int = MEDIAN) -> int:
        return self.wildcard.strength(self.civilization(seat, rank))

    def defence(self, seat: int | None = None, rank: int = MEDIAN) -> int:
        """What an attacker must exceed to conquer a seat."""
        return self.wildcard.defence(self.civilization(seat, rank))

    def price(self, item: str) -> dict[str, int] | None:
        """What this seat would pay for an item, or None if it is not for sale."""
        game = self.wildcard
        return game.price_of(self.civilization(), card_number(item)).as_dict() if game.sells(item) else None

    # The methods below are for compiled players, and allocate nothing. Sets of seats or items are bit masks.

    def read(self, seat: i64, into: Civilization, rank: i64 = MEDIAN) -> None:
        """Copies a seat's hand into `into`. If the hand is hidden, it copies the estimate of this rank."""
        into.copy_from(self._hand(seat, rank))

    def threat_of(self, seat: i64) -> i64:
        """A seat's strength, or -1 if it neither holds an attack card nor can buy one."""
        game, civ = self._position.wildcard, self._hand(seat, MEDIAN)
        return game.strength(civ) if civ.cards[ATTACK] > 0 or game.sells_attack else i64(-1)

    def defence_of(self, seat: i64, rank: i64) -> i64:
        return self._position.wildcard.defence(self._hand(seat, rank))

    def target_bits(self) -> i64:
        return self._position.wildcard.neighbours.targets(self.seat, self._position.survivors)

    def attacker_bits(self, gone: i64) -> i64:
        """The seats that could attack this one if the seats in `gone` were eliminated."""
        return self._position.wildcard.neighbours.attackers(self.seat, self._position.survivors & ~gone)

    def has_handicap(self) -> bool:
        return self._position.handicaps is not None and self.seat in self._position.handicaps

    def banned_items(self) -> i64:
        banned: i64 = 0
        if self.has_handicap():
            for item in self._position.wildcard.for_sale:
                banned |= i64(not self.allows(BUY + item)) << item
        return banned
