# compiled by mypyc
"""What a seat knows of the question that it is asked: for a strategy, a person and a learned player."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import i64

from simcli.adapters.python_game.action_table import name_of
from simcli.adapters.python_game.asking.pending import Pending
from simcli.authoring.strategy import Asked
from simcli.engine.features import Features, combine, key_of

if TYPE_CHECKING:
    from simcli.adapters.python_game.state import PlainState

RECENT: Final = 4  # a learned player reads so many of the earlier answers
_QUESTION: Final[i64] = key_of("question")
_PICKED: Final[i64] = key_of("picked so far")
_EARLIER: Final[i64] = key_of("earlier answer")


def asked(state: PlainState, seat: int) -> Any:
    """An `Asked`, or None."""
    pending = state.pending
    if pending is None or pending.place_of(seat) < 0:
        return None
    question, picks = pending.questions[pending.place_of(seat)], pending.picks[pending.place_of(seat)]
    earlier = [(who, name_of(action)) for who, action in _earlier(pending, seat)]
    return Asked(
        question.verb, question.in_words(picks), question.names_of(picks), question.least, question.most, earlier
    )


def _earlier(pending: Pending, seat: int) -> list[tuple[int, Any]]:
    """The picks of this action that the seat made or heard."""
    found: list[tuple[int, Any]] = []
    for step in pending.script:
        for at, question in enumerate(step.questions):
            if question.seat == seat or not (question.is_secret or question.is_from_hand):
                found += [(question.seat, question.action(pick, ())) for pick in step.picks[at]]
    return found


def add_features(state: PlainState, seat: int, features: Features) -> None:
    pending = state.pending
    if pending is None or pending.place_of(seat) < 0:
        return
    question, picks = pending.questions[pending.place_of(seat)], pending.picks[pending.place_of(seat)]
    key, seats, start = combine(_QUESTION, key_of(question.verb)), int(state.game.seats), pending.call.start
    features.flag(key, (int(start.seat) - seat) % seats)
    features.number(combine(key, 1), question.most - len(picks))
    features.number(combine(key, 2), max(0, question.least - len(picks)))
    if int(start.seat) == seat and not start.waiting:
        features.flag(key, state.game.action_words(pending.call.action).option)
    for name in question.names_of(picks):
        features.place(key_of(name), combine(key, _PICKED), 1.0)
    for who, action in _earlier(pending, seat)[-RECENT:]:
        own = combine(_EARLIER, (who - seat) % seats)
        features.flag(own, key_of(name_of(action)))
        if type(action) is tuple and type(action[1]) is int:
            features.ramps(combine(own, key_of(action[0])), float(action[1]))
