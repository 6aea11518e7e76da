"""Finds out whether earlier games have changed later ones, through something that a user's code keeps.

Most code keeps nothing, which a snapshot shows quickly. If something has changed, it may be a harmless cache. To tell,
the snapshot is restored and a game is played again, and it must come out the same. An "owner" is a player or the rules.
"""

from __future__ import annotations

import contextlib
import io
import time
from collections.abc import Callable
from dataclasses import replace

from simcli.running.plan_player import PlanPlayer
from simcli.storage.chunk import Chunk, GameFailure
from simcli.supervision import global_state
from simcli.supervision.global_state import Snapshot

RULES = ""  # the owner that is the game itself; every other owner is a player's label
FREE_SECONDS = 1.0  # a process may replay games for FREE_SECONDS + SHARE_OF_TIME * the time spent on normal play
SHARE_OF_TIME = 0.1
FIRST_GAMES = 16  # a chunk that starts within this many games replays at least one, even if the time is used up
Outcome = list[bytes]  # a game's rows in the table of games and in that of seats


class CarryoverDetector:
    def __init__(self) -> None:
        self._seconds_left = FREE_SECONDS

    def check(self, plan_player: PlanPlayer, chunk: Chunk, seconds: float, rebuild: Callable[[], PlanPlayer]) -> Chunk:
        """Adds to a chunk the players that remember earlier games. If the rules remember, it returns a failure."""
        kept = {owner: global_state.first_seen(kind).changed() for owner, kind in plan_player.classes.items()}
        kept[RULES] += plan_player.own_state.changed()
        suspects = [owner for owner, changed in kept.items() if changed and owner not in plan_player.remembering]
        self._seconds_left += SHARE_OF_TIME * seconds
        if suspects and chunk.count and (self._seconds_left > 0 or chunk.first <= FIRST_GAMES):
            roots = plan_player.game.user_object(), *plan_player.classes.values()
            with global_state.unchanged(*roots), contextlib.redirect_stdout(io.StringIO()):
                number, culprits = self._find(plan_player, chunk, suspects, rebuild)
            if RULES in culprits:
                global_state.restore_first_seen()  # so that a second command in this process finds the same leak
                reason = (
                    f"Something outlives a game and changes the next: game {number} goes another way after other "
                    f"games than by itself. {global_state.advice(kept[RULES])}"
                )
                return Chunk(chunk.first, 0, failure=GameFailure(reason, invalidates_run=True))
            plan_player.remembering += culprits
        return replace(chunk, remembering=tuple(plan_player.remembering))

    def _find(
        self, plan_player: PlanPlayer, chunk: Chunk, suspects: list[str], rebuild: Callable[[], PlanPlayer]
    ) -> tuple[int, list[str]]:
        """The number of a game that earlier games have changed, and the owners whose state changed it."""
        now = {owner: Snapshot(kind) for owner, kind in plan_player.classes.items()}

        def replay(number: int, owner: str | None = None) -> Outcome:
            """Plays a game as if it were the first, except that `owner` keeps what it has gathered so far."""
            global_state.restore_first_seen()
            if owner is not None:
                now[owner].restore()
            with global_state.unchanged(plan_player.game.user_object()) if owner == RULES else contextlib.nullcontext():
                return _outcome((plan_player if owner == RULES else rebuild()).play(number, 1, False), number)

        for number in reversed(range(chunk.first, chunk.first + chunk.count)):
            started, culprits = time.monotonic(), []
            if (first := replay(number)) != _outcome(chunk, number):
                if replay(number) != first:  # some state cannot be restored, or some chance is not seeded
                    culprits = [owner for owner in suspects if now[owner].opaque]
                    culprits += [RULES] if plan_player.own_state.opaque and not culprits else []
                    culprits = [owner for owner in culprits if owner != RULES] or culprits
                elif len(suspects) == 1 and not plan_player.remembering:
                    culprits = suspects
                else:
                    culprits = [owner for owner in suspects if replay(number, owner) != first]
            self._seconds_left -= time.monotonic() - started
            if culprits or self._seconds_left <= 0:
                return number, culprits
        return chunk.first, []


def _outcome(chunk: Chunk, number: int) -> Outcome:
    at, count = number - chunk.first, max(1, chunk.count)
    return [rows[at * len(rows) // count : (at + 1) * len(rows) // count] for rows in (chunk.games, chunk.seats)]
