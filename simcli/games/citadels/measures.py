# compiled by mypyc
"""The columns that Citadels adds to a run's tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from simcli.engine.buffers import MISSING, FloatBuffer
from simcli.engine.state import NOBODY
from simcli.games.citadels.constants import ROLES
from simcli.games.citadels.ledger import COUNTER_COUNT, COUNTER_NAMES, DESTROYED, KILLED, ROBBED

if TYPE_CHECKING:
    from simcli.games.citadels.state import CitadelsState

GAME_MEASURES: Final = ["top_score", "margin", "first_to_finish_lost", "murders", "robberies", "destructions"]
SEAT_MEASURES: Final = ["districts", "district_points", "bonus_points", "all_colours", "finished_first", *COUNTER_NAMES]
ROUND_MEASURES: Final = ["points", "city", "gold"]


def of_game(state: CitadelsState, row: FloatBuffer) -> None:
    top = second = 0.0
    for seat in range(state.game.seats):
        score = state.score(seat)
        second = max(second, min(top, score))
        top = max(top, score)
    row.add(top)
    row.add(top - second)
    first = state.first_to_finish()
    row.add(MISSING if first == NOBODY else 1.0 if state.standing(first) < 0 else 0.0)
    row.add_whole(state.counters.total(KILLED, ROLES))
    row.add_whole(state.counters.total(ROBBED, ROLES))
    row.add_whole(state.counters.total(DESTROYED, 1))


def of_seat(state: CitadelsState, seat: i64, row: FloatBuffer) -> None:
    game, player = state.citadels, state.zones.players[seat]
    row.add_whole(player.city.size)
    row.add_whole(player.city.points)
    row.add_whole(game.score(player) - player.city.points)
    row.add(1.0 if game.has_all_colours(player) else 0.0)
    row.add(1.0 if player.finished_first else 0.0)
    for entry in range(i64(COUNTER_COUNT)):
        row.add_whole(state.counters.get(seat, entry))


def of_round(state: CitadelsState, seat: i64, row: FloatBuffer) -> None:
    player = state.zones.players[seat]
    row.add(state.score(seat))
    row.add_whole(player.city.size)
    row.add_whole(player.gold)
