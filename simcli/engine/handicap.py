# compiled by mypyc
"""What sets one seat apart in an experiment: options that it may not take, and extra cards at the start."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.buffers import ActionSlots, IntBuffer
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.engine.game import EngineGame

UNKNOWN: Final = 0
ALLOWED: Final = 1
BANNED: Final = 2


def covers(ban: str, name: str) -> bool:
    """Whether a ban names this action or option, or its first words: `buy` covers `buy archer`."""
    return (names.fold(name) + "_").startswith(names.fold(ban) + "_")


@final
class Handicap:
    """One seat's bans and gifts. It never changes, so states share it."""

    def __init__(self, game: EngineGame, forbid: list[str], give: dict[str, int]) -> None:
        self._game: Final = game
        self.forbid: Final = tuple(forbid)
        self.give: Final = tuple(give.items())
        self._slots: Final = ActionSlots()
        self._status = vec[i64]()  # by slot: ALLOWED or BANNED, or UNKNOWN until first asked

    def allows(self, action: i64) -> bool:
        slot = self._slots.of(action)
        while slot >= len(self._status):
            self._status = append(self._status, UNKNOWN)
        if self._status[slot] == UNKNOWN:
            self._status[slot] = BANNED if self._bans(action) else ALLOWED
        return self._status[slot] == ALLOWED

    def _bans(self, action: i64) -> bool:
        name, option = self._game.action_name(action), self._game.options[self._game.option_of(action)]
        return any(covers(ban, name) or covers(ban, option) for ban in self.forbid)

    def restrict(self, legal: IntBuffer) -> None:
        """Removes the banned actions, unless that would leave none."""
        kept: i64 = 0
        for index in range(legal.count):
            action = legal.items[index]
            if self.allows(action):
                legal.items[kept] = action
                kept += 1
        if kept > 0:
            legal.count = kept
