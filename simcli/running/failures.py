"""Words the failure of a game: whether the rules or a strategy failed, and on which line of the user's code.

One kind of failure is replayed under `sys.setprofile`. When a strategy returns an illegal action, its `choose` has
ended before the engine objects, so no traceback holds the `return` statement that the user needs to see. Profiling
every game would slow them all. Games are seeded, so the failed one is played once more instead, with a hook that notes
where `choose` last returned. The previous profiler is then restored.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from simcli.engine.buffers import SPARSE
from simcli.engine.recording.match_factory import MatchFactory
from simcli.engine.state import NOBODY, IllegalActionError
from simcli.errors import RulesError
from simcli.loading.registry import GAME_BASES
from simcli.running.local.crash_log import Crash
from simcli.storage.chunk import GameFailure
from simcli.supervision import tracebacks

_INT_MISUSED = re.compile(r"'int' object|non-iterable int|(type|got) 'int'|not int\b|int found")
ACTION_HINT = (
    "\n`legal` holds numbers. view.action(number) gives an action as the game wrote it, and `choose` may return that. "
    "Try: actions = [view.action(number) for number in legal]"
)


class FailureReporter:
    def __init__(self, match_factory: MatchFactory, labels: list[str]) -> None:
        self._match_factory = match_factory
        self._labels = labels

    def for_error(self, number: int, seat: int, error: BaseException) -> GameFailure:
        """`seat` is the one that was choosing an action, or NOBODY."""
        frames = tracebacks.users_frames(error)
        cause = tracebacks.describe_error(error)
        owners = [frame.f_locals.get("self") for frame, _ in frames]
        if seat != NOBODY and (isinstance(error, RulesError) or any(isinstance(each, GAME_BASES) for each in owners)):
            when = f"while {self._label(number, seat)} was looking ahead"
            return GameFailure(f"The rules failed in {self._game(number)}, {when}: {cause}", True)
        if seat != NOBODY and isinstance(error, IllegalActionError) and not frames:
            cause = str(error) + _last_return(lambda: self._match_factory.play_out(number, 1))
        if seat != NOBODY and frames and _takes_number_for_action(error):
            cause += ACTION_HINT
        return self._failure(number, seat, cause)

    def for_crash(self, crash: Crash) -> GameFailure:
        return self._failure(crash.place.game, crash.place.seat, crash.cause + tracebacks.line_in_dump(crash.stack))

    def _failure(self, number: int, seat: int, cause: str) -> GameFailure:
        if seat == NOBODY:
            return GameFailure(f"The rules failed in {self._game(number)}: {cause}", True)
        where = f"game {number}, in seat {seat + 1} (seed {self._match_factory.seed_of(number)})"
        return GameFailure(f"The strategy {self._label(number, seat)} failed in {where}: {cause}")

    def _game(self, number: int) -> str:
        return f"game {number} (seed {self._match_factory.seed_of(number)})"

    def _label(self, number: int, seat: int) -> str:
        return self._labels[self._match_factory.seating_of(number).players[seat]]


def _takes_number_for_action(error: BaseException) -> bool:
    """Whether an int was treated as a tuple, a text or an object; or an action's number was looked up as a key."""
    if isinstance(error, KeyError):
        return any(type(key) is int and key >= SPARSE for key in error.args)
    return isinstance(error, TypeError | AttributeError) and _INT_MISUSED.search(str(error)) is not None


def _last_return(play: Callable[[], object]) -> str:
    """Plays the game again, and gives the line that returned an illegal action, or nothing if that does not recur."""
    last: list[tuple[str, int]] = []

    def note(frame: FrameType, event: str, value: Any) -> None:
        if event == "return" and frame.f_code.co_name == "choose" and tracebacks.is_users(frame):
            last[:] = [(frame.f_code.co_filename, frame.f_lineno)]

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        play()
    except IllegalActionError:
        return "".join(tracebacks.line_at(*place) for place in last)
    except (Exception, SystemExit):
        pass
    finally:
        sys.setprofile(profiler)
    return ""
