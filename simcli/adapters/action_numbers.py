"""Numbers a game's actions from 0, as a reinforcement learning library needs them."""

from __future__ import annotations

from collections.abc import Sequence

from simcli.adapters.python_game.every_action import DECLARE, SPARE, are_guessed
from simcli.engine.features import key_of
from simcli.engine.game import EngineGame
from simcli.errors import InputError, PlayError


class ActionNumbers:
    """Where trial games found the list, spare numbers follow it, for actions that they never met.

    A spare number follows from the names on offer alone, so it is the same in every process.
    """

    def __init__(self, game: EngineGame) -> None:
        listed = game.all_actions()
        if not listed:
            raise InputError(f"The actions of {game.about.title} cannot all be listed. {DECLARE}")
        self.listed = {key: number for number, key in enumerate(listed)}
        self._spare = [f"(spare {at + 1})" for at in range(SPARE if are_guessed(game) else 0)]
        self.names = listed + self._spare  # a spare number has the name of its action while that is on offer

    def of(self, game: EngineGame, legal: Sequence[int]) -> dict[int, int]:
        """The legal actions by their numbers."""
        keyed, first = {game.action_key(action): action for action in legal}, len(self.listed)
        numbered = {self.listed[key]: action for key, action in keyed.items() if key in self.listed}
        unlisted = sorted(key for key in keyed if key not in self.listed)
        if len(unlisted) > len(self._spare):
            raise PlayError(f"'{unlisted[0]}' is on offer, but is not among the actions that were listed. {DECLARE}")
        if legal:
            self.names[first:] = self._spare
        for key in unlisted:
            at = key_of(key) % SPARE
            while first + at in numbered:
                at = (at + 1) % SPARE
            numbered[first + at], self.names[first + at] = keyed[key], key
        return numbered
