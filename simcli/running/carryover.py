"""Finds out whether earlier games have changed later ones, through something that a user's code keeps.

Most code keeps nothing, which is quick to see. If something has changed, it may be a harmless cache. To tell, games
are played again as if each were the first, and must come out the same.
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

RULES = ""  # stands for the game, among the labels of the players
FREE_SECONDS = 1.0  # a process spends this long on playing games again, and then a share of its time
SHARE_OF_TIME = 0.1
FIRST_GAMES = 16  # in every plan, a chunk that starts among these has at least one game played again
Outcome = tuple[bytes, bytes]  # a game's rows


class Inspector:
    def __init__(self) -> None:
        self._seconds_left = FREE_SECONDS

    def examined(self, table: PlanPlayer, chunk: Chunk, seconds: float, rebuild: Callable[[], PlanPlayer]) -> Chunk:
        """The chunk, which took `seconds`, with the strategies that remember earlier games; or a failure."""
        kept = {owner: global_state.first_seen(kind).changed() for owner, kind in table.classes.items()}
        kept[RULES] += table.own_state.changed()
        suspects = [owner for owner, changed in kept.items() if changed and owner not in table.remembering]
        self._seconds_left += SHARE_OF_TIME * seconds
        if suspects and chunk.count and (self._seconds_left > 0 or chunk.first <= FIRST_GAMES):
            now = {owner: Snapshot(kind) for owner, kind in table.classes.items()}
            roots = table.game.user_object(), *table.classes.values()
            with global_state.unchanged(*roots), contextlib.redirect_stdout(io.StringIO()):
                number, guilty = self._find(table, chunk, suspects, now, rebuild)
            if RULES in guilty:
                global_state.restore_first_seen()  # or a second try in this process might find nothing left to change
                return Chunk(chunk.first, 0, failure=GameFailure(_outliving(kept[RULES], number), invalidates_run=True))
            table.remembering += guilty
        return replace(chunk, remembering=tuple(table.remembering))

    def _find(
        self,
        table: PlanPlayer,
        chunk: Chunk,
        suspects: list[str],
        now: dict[str, Snapshot],
        rebuild: Callable[[], PlanPlayer],
    ) -> tuple[int, list[str]]:
        """A game that earlier ones have changed, and whose code has kept what changed it."""

        def again(number: int, owner: str | None = None) -> Outcome:
            """As the first game of all; or as that, but with what one owner has kept."""
            global_state.restore_first_seen()
            if owner is not None:
                now[owner].restore()
            with global_state.unchanged(table.game.user_object()) if owner == RULES else contextlib.nullcontext():
                return _outcome((table if owner == RULES else rebuild()).play(number, 1, False), number)

        for number in reversed(range(chunk.first, chunk.first + chunk.count)):
            started, guilty = time.monotonic(), []
            if (first := again(number)) != _outcome(chunk, number):
                if again(number) != first:  # something cannot be put back, or else chance is not seeded
                    guilty = [owner for owner in suspects if now[owner].opaque]
                    guilty += [RULES] if table.own_state.opaque and not guilty else []
                    guilty = [owner for owner in guilty if owner != RULES] or guilty
                elif len(suspects) == 1 and not table.remembering:
                    guilty = suspects
                else:
                    guilty = [owner for owner in suspects if again(number, owner) != first]
            self._seconds_left -= time.monotonic() - started
            if guilty or self._seconds_left <= 0:
                return number, guilty
        return chunk.first, []


def _outcome(chunk: Chunk, number: int) -> Outcome:
    at, count = number - chunk.first, max(1, chunk.count)
    games, seats = (
        rows[at * len(rows) // count : (at + 1) * len(rows) // count] for rows in (chunk.games, chunk.seats)
    )
    return games, seats


def _outliving(changed: list[str], number: int) -> str:
    return (
        f"Something outlives a game and changes the next: game {number} goes another way after other games than "
        f"by itself. {global_state.advice(changed)}"
    )
