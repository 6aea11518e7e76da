# compiled by mypyc
"""What copies of a state are made of: a table of their own, and a history that they share."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from simcli.authoring.state import State
from simcli.authoring.tracking.copying import Memo, copied_fields
from simcli.engine.rng import Rng

_STATE: Final[Any] = State
_OBJECT: Final[Any] = object
_NEW: Final[Any] = _OBJECT.__new__


def copy_state(state: Any, rng: Rng, memo: Memo) -> Any:
    """Afterwards `memo` holds every list and object of the copy."""
    clone = _NEW(_STATE)
    clone.seats, clone.rng, clone._role_names = state.seats, rng, state._role_names
    clone._deck_groups, clone._out, clone._result = state._deck_groups, state._out, state._result
    clone._named_decks, clone._out_ranks, clone._turn_step = state._named_decks, state._out_ranks, state._turn_step
    clone._is_set_up, clone._has_piles, clone._pile_tracker = True, state._has_piles, None
    clone._asker = clone._dealer = None
    memo.add(state, clone)
    memo.add(state.rng, rng)
    clone.__dict__ = copied_fields(state.__dict__, memo)
    return clone


@final
class History:
    """The actions so far, latest first, as a linked list that copies of a state share."""

    def __init__(self, seat: i64, action: i64, before: History | None) -> None:
        self.seat: Final = seat
        self.action: Final = action
        self.before: Final = before
