# compiled by mypyc
"""What one seat knows."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import Any, Final, SupportsIndex

from mypy_extensions import i64

from simcli.engine.buffers import IntBuffer
from simcli.engine.features import Features, add_data, combine, key_of
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng, as_seed
from simcli.engine.state import EngineState
from simcli.inputs import names

_TABLE: Final[i64] = key_of("table")
_BANNED: Final[i64] = key_of("banned")


class View:
    """A seat's window on a game. It follows the game, and nothing that it returns can change the game."""

    def __init__(self, state: EngineState, seat: i64) -> None:
        self._state: Final = state
        self.seat: Final = seat

    # What each game supplies.

    def data(self) -> dict[str, Any]:
        """The game's own part of a snapshot, without the secrets."""
        raise NotImplementedError

    def determinize(self, rng: Rng) -> EngineState:
        """A state that fits what the seat knows. `rng` draws the rest, and becomes the state's own generator."""
        raise NotImplementedError

    # What a person at the table is shown. A game should supply a better picture than this one.

    def picture(self) -> str:
        """The position as text, as this seat knows it."""
        return "\n".join([f"{name}: {value}" for name, value in self.data().items()])

    def coloured(self) -> str:
        """The picture with a terminal's colour codes, or nothing if the game has no use for colour."""
        return ""

    def prompt(self) -> str:
        """The question that this seat is being asked, in words, if any."""
        return ""

    def steps_to(self, action: int) -> list[str]:
        """The choices by which a person narrows hundreds of actions down to this one."""
        game = self._state.game
        words: list[str] = game.action_name(action).replace(",", " ").split()
        return [
            words[0],
            game.options[game.option_of(action)],
            *[" ".join(words[:end]) for end in range(2, len(words))],
        ]

    def sketch(self, actions: list[int]) -> list[str]:
        """The lines of a small drawing for one entry of a menu, which stands for these actions."""
        return []

    # What a learned player reads. A game may supply faster or better features than these.

    def add_features(self, features: Features) -> None:
        """What this seat knows."""
        add_data(self.data(), _TABLE, features)

    def add_action_features(self, action: i64, features: Features) -> None:
        """What a legal action is. `features` already holds those of the position."""
        self._state.game.action_words(action).add_to(features, self.seat, self.seats)

    def add_action_details(self, action: i64, features: Features) -> None:
        """Further features, which take too long to work out for each of hundreds of actions."""

    def read_features(self, features: Features) -> None:
        """Fills `features` with the game's own, and with those that every game has."""
        state = self._state
        features.clear()
        features.flag(combine(_TABLE, state.game.seats), self.seat)
        features.amount(_TABLE, float(state.round))
        features.ramps(_TABLE, float(state.round))
        features.memories = 1 << 60
        handicap = None if state.handicaps is None else state.handicaps.get(self.seat)
        if handicap is not None:
            for ban in handicap.forbid:
                features.flag(_BANNED, key_of(ban))
        self.add_features(features)

    # The public interface.

    def features(self, action: int | None = None) -> dict[int, float]:
        """What a learned player reads of the position, and of a legal action there, as numbers under hashed keys."""
        features = Features()
        features.facts = self._state.game.survey().facts
        self.read_features(features)
        if action is not None:
            self.add_action_features(action, features)
            self.add_action_details(action, features)
        return features.as_dict()

    @property
    def game(self) -> EngineGame:
        return self._state.game

    @property
    def rules(self) -> Mapping[str, Any]:
        return self._state.game.rules

    @property
    def seats(self) -> i64:
        return self._state.game.seats

    @property
    def round(self) -> i64:
        return self._state.round

    def allows(self, action: i64) -> bool:
        """False if this seat is forbidden the action."""
        return self._state.allows(self.seat, action)

    def is_banned(self, name: str) -> bool:
        """Whether the action of this name would be legal for the seat to move, were it not for a ban."""
        state = self._state
        if state.handicaps is None or state.seat not in state.handicaps:
            return False
        offered, legal = IntBuffer(), state.legal_actions()
        state.list_actions(offered)
        return names.find(name, [self.action_name(each) for each in offered.as_list() if each not in legal]) is not None

    @property
    def action(self) -> Any:
        """`view.action(number)` is a legal action as the game wrote it, such as `("buy", card)`; or else its name."""
        return self._action

    def _action(self, number: SupportsIndex) -> Any:
        return self._state.own_action(self.seat, operator.index(number))

    def action_name(self, action: SupportsIndex) -> str:
        return self._state.game.action_name(action if isinstance(action, int) else operator.index(action))

    def action_names(self, actions: Iterable[SupportsIndex]) -> list[str]:
        game = self._state.game
        listed = actions if isinstance(actions, list) else list(actions)
        return [game.action_name(each if isinstance(each, int) else operator.index(each)) for each in listed]

    def snapshot(self) -> dict[str, Any]:
        return {**self._state.public_data(), **self.data()}

    def sample(self, seed: SupportsIndex) -> EngineState:
        """A whole state, drawn at random from those that fit what this seat knows."""
        return self.determinize(Rng(as_seed(seed)))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle would hold the whole state."""
        raise TypeError("A view cannot be copied or pickled. To remember what it shows, keep view.snapshot().")
