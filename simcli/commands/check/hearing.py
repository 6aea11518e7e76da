"""Which moves of a game in plain Python the other seats are not told whole, though they may be said aloud."""

from __future__ import annotations

from typing import Any

from simcli.adapters.python_game import seen_moves
from simcli.adapters.python_game.game import PlainGame
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.engine.state import EngineState
from simcli.inputs import names

LOOKS = 4  # so many moves that start with one word are examined
MOST_LOOKS = 60  # and so many in all, since each move may start with a word of its own
MOST_NAMED = 6


class Hearing:
    def __init__(self) -> None:
        self.untold: dict[str, str] = {}  # for each first word, the name of such a move
        self._looks: list[str] = []

    def listen(self, state: Any, action: int) -> None:
        if not isinstance(state.game, PlainGame) or _narrates(state) or state.is_asked():
            return
        name = seen_moves.public_name(state, action)
        word = name.partition(" ")[0]
        if word in self.untold or self._looks.count(word) >= LOOKS or len(self._looks) >= MOST_LOOKS:
            return
        self._looks.append(word)
        others = [seat for seat in range(state.game.seats) if seat != state.current_seat]
        if others and not seen_moves.is_said_aloud(state.game.user_object(), name):
            is_cut = (seen_moves.told(seat, state, action) != name for seat in others)
            if state.waiting or any(is_cut):
                self.untold[word] = name

    def notes(self) -> list[str]:
        moves = list(self.untold.values())[:MOST_NAMED]
        listed = names.listing([f"'{move}'" for move in moves], "or")
        cause = f"A person at the table is not always told the whole of a move such as {listed}, as it may be a secret."
        return [f"{cause} {advice(moves[0])}"] if moves else []


def advice(move: str) -> str:
    word = move.partition(" ")[0]
    return f'If every seat hears such a move, list its first words in the class, as in: said_aloud = ["{word}"]'


def is_settled(state: EngineState, action: int) -> bool:
    """Whether a game cannot be at fault for what it tells of a move: simcli does the telling, or it is said aloud."""
    if not isinstance(state.game, PlainGame):
        return False
    return (
        state.is_asked()
        or not _narrates(state)
        or seen_moves.is_said_aloud(state.game.user_object(), state.action_name(action))
    )


def _narrates(state: EngineState) -> bool:
    return overrides(type(state.game.user_object()), Game, "narrate_for")
