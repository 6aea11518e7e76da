"""Samples of a game with secrets. They are OpenSpiel's own, and are used only where they are seen to keep them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from simcli.adapters.openspiel import library
from simcli.engine.rng import Rng

ATTEMPTS = 20
POSITIONS = 60  # that the audit looks at
LOOKALIKES = 6  # that it tries to make of each
SLOWEST = 0.02  # seconds of processor time for a sample, of which a search needs hundreds for each decision


class SampleMismatchError(RuntimeError):
    """No sample fitted what the seat knows."""


def resampled(state: Any, seat: int, rng: Rng) -> Any:
    """A state that the seat cannot tell from this one."""
    known = _known(state, seat)
    for _ in range(ATTEMPTS):
        sample = state.resample_from_infostate(seat, rng.random)
        if _known(sample, seat) == known:
            return sample
    raise SampleMismatchError(f"OpenSpiel's samples do not fit what seat {seat + 1} knows")


def audit(game: Any, histories: Sequence[Sequence[int]]) -> str:
    """Why OpenSpiel's samples cannot be used, if they cannot. `histories` are histories that end at a decision."""
    rng = Rng(0)
    try:
        if _is_slow(_replayed(game, histories[0]), rng):
            return "OpenSpiel takes too long to resample it"
        for history in rng.sample(histories, min(POSITIONS, len(histories))):
            state = _replayed(game, history)
            for seat in sorted({state.current_player(), rng.below(game.num_players())}):
                if error := _find_flaw(game, state, seat, rng):
                    return error
    except SampleMismatchError:
        return "OpenSpiel's samples of it do not fit what a seat knows"
    except Exception as error:
        if "not implemented" in str(error) or isinstance(error, NotImplementedError):
            return "OpenSpiel cannot resample what is hidden in it"
        return f"OpenSpiel fails to resample it ({library.error_text(error)})"
    return ""


def _find_flaw(game: Any, state: Any, seat: int, rng: Rng) -> str:
    """Positions that a seat cannot tell apart must give it the same sample from the same seed."""
    seed, known = rng.seed(), _known(state, seat)
    sample = resampled(state, seat, Rng(seed))
    again = _replayed(game, sample.history())
    if again is None or str(again) != str(sample):
        return "OpenSpiel's samples of it could not have come about in play"
    lookalikes = [resampled(state, seat, rng), *(_altered(game, state, rng) for _ in range(LOOKALIKES))]
    for other in lookalikes:
        if other is not None and _known(other, seat) == known and str(resampled(other, seat, Rng(seed))) != str(sample):
            return "OpenSpiel's samples of it depend on what the seat cannot see"
    return ""


def _known(state: Any, seat: int) -> tuple[Any, ...]:
    mover = state.current_player()
    return mover, library.seen(state, seat) if mover >= 0 else None, state.legal_actions() if mover == seat else None


def _is_slow(state: Any, rng: Rng) -> bool:
    start = time.process_time()
    for _ in range(ATTEMPTS):
        resampled(state, state.current_player(), rng)
        if time.process_time() - start > ATTEMPTS * SLOWEST:
            return True
    return False


def _altered(game: Any, state: Any, rng: Rng) -> Any:
    """The same history with one entry changed, if that can be played. It owes nothing to OpenSpiel's sampler."""
    history = state.history()
    if not history:
        return None
    at = rng.below(len(history))
    legal = _replayed(game, history[:at]).legal_actions()
    history[at] = rng.choice([action for action in legal if action not in history] or legal)
    return _replayed(game, history)


def _replayed(game: Any, history: Sequence[int]) -> Any:
    state = game.new_initial_state()
    for action in history:
        if action not in state.legal_actions():
            return None
        state.apply_action(action)
    return state
