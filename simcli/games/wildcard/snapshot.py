"""Writes a wildCard state as plain data. `position` reads it back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from simcli.games.wildcard.cards import PHASES
from simcli.games.wildcard.counters import COUNTER_NAMES, OUT_ORDER, TURNS

if TYPE_CHECKING:
    from simcli.games.wildcard.state import WildCardState


def write_snapshot(state: WildCardState) -> dict[str, Any]:
    seats = range(state.game.seats)
    data: dict[str, Any] = {
        "round": state.round,
        "alive": [civ.alive for civ in state.civs],
        "hands": [civ.as_dict() for civ in state.civs],
    }
    if state.is_over:
        data["outcome"] = state.outcome
    else:
        data["turn"] = {
            "seat": state.seat + 1,
            "phase": PHASES[state.phase],
            "round_led_by": state.leader + 1,
            "trades_left": state.trades_left,
            "free_exchanges_left": state.free_exchanges_left,
            "traded": state.traded,
        }
    data["record"] = {
        "first_seat": state.first_seat + 1,
        "first_battle_round": state.first_battle_round,
        "out_order": [state.counters.get(seat, OUT_ORDER) for seat in seats],
        "seats": [
            {name: count for entry, name in enumerate(COUNTER_NAMES) if (count := state.counters.get(seat, entry))}
            for seat in seats
        ],
    }
    if state.wildcard.hidden:
        data["battles"] = [battle.as_dict(1) for battle in state.battles]
    return data


def write_known(state: WildCardState, viewer: int) -> dict[str, Any]:
    """The snapshot without what is hidden from one seat."""
    data = write_snapshot(state)
    record = data["record"]["seats"]
    for seat, civ in enumerate(state.civs):
        if seat != viewer:
            data["hands"][seat] = None if civ.alive else data["hands"][seat]
            record[seat] = {name: count for name, count in record[seat].items() if name in COUNTER_NAMES[TURNS:]}
    if state.seat != viewer:
        data["turn"] = {"seat": state.seat + 1, "phase": PHASES[state.public_phase()], "round_led_by": state.leader + 1}
    return data
