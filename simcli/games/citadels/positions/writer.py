"""Writes a Citadels state, or one seat's view of it, as plain data. `reader` reads a state back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from simcli.engine.state import NOBODY
from simcli.games.citadels.bitsets import has, named, popcount
from simcli.games.citadels.constants import (
    CHARACTERS,
    DISCARDING,
    DRAFTING,
    KEEPING,
    NONE,
    ONCE_A_TURN,
    PHASES,
    RECOVERING,
)
from simcli.games.citadels.districts import DISTRICTS
from simcli.games.citadels.measures import COUNTER_NAMES
from simcli.games.citadels.positions.move_text import write_move
from simcli.games.citadels.roles import Roles
from simcli.games.citadels.zones import witnesses_of

if TYPE_CHECKING:
    from simcli.games.citadels.state import CitadelsState


def write_snapshot(state: CitadelsState) -> dict[str, Any]:
    zones, roles, seats = state.zones, state.roles, range(state.game.seats)
    data: dict[str, Any] = _public_part(state) | {
        "hands": [player.hand.names() for player in zones.players],
        "deck": zones.deck.names(),
        "characters": [named(roles.held_by(seat), CHARACTERS) for seat in seats],
        "face_down": named(roles.face_down(), CHARACTERS),
    }
    if state.phase == KEEPING:
        data["turn"]["drawn"] = zones.drawn.names()
    if roles.dealt:
        choices = [CHARACTERS[roles.choice(step)] for step in range(roles.step)]
        data["draft"] = {"first": roles.first + 1, "dealt": named(roles.dealt, CHARACTERS), "choices": choices}
    data["moves"] = [write_move(move) for move in zones.moves]
    data["record"] = [
        {name: count for entry, name in enumerate(COUNTER_NAMES) if (count := state.counters.get(seat, entry))}
        for seat in seats
    ]
    return data


def write_view(state: CitadelsState, viewer: int) -> dict[str, Any]:
    zones, roles, seats = state.zones, state.roles, range(state.game.seats)
    shown = roles.revealed() | roles.held_by(viewer)
    data: dict[str, Any] = _public_part(state) | {
        "seat": viewer + 1,
        "hands": [zones.players[seat].hand.names() if seat == viewer else None for seat in seats],
        "hand_sizes": [player.hand.size for player in zones.players],
        "deck_size": zones.deck.size,
        "characters": [named(roles.held_by(seat) & shown, CHARACTERS) for seat in seats],
        "character_counts": [popcount(roles.held_by(seat)) for seat in seats],
    }
    if state.phase == KEEPING:
        data["turn"]["drawn"] = zones.drawn.names() if state.seat == viewer else [None] * zones.drawn.size
    if roles.dealt:
        data["draft"] = {"first": roles.first + 1, "dealt": popcount(roles.dealt), "seen": _seen(roles, viewer)}
    data["moves"] = [write_move(move, has(witnesses_of(move), viewer)) for move in zones.moves]
    return data


def _public_part(state: CitadelsState) -> dict[str, Any]:
    players, roles = state.zones.players, state.roles
    data: dict[str, Any] = {
        "round": state.round,
        "crown": state.crown + 1,
        "gold": [player.gold for player in players],
        "cities": [player.city.names() for player in players],
        "face_up": named(roles.face_up, CHARACTERS),
    }
    for key, character in (("killed", roles.killed), ("robbed", roles.robbed)):
        if character != NONE:
            data[key] = CHARACTERS[character]
    if state.first_to_finish() != NOBODY:
        data["finished_first"] = state.first_to_finish() + 1
    if any(player.new_haunted_cities for player in players):
        data["new_haunted_cities"] = [player.new_haunted_cities for player in players]
    if any(player.extra_points for player in players):
        data["extra_points"] = [player.extra_points for player in players]
    return data | ({"outcome": state.outcome} if state.is_over else {"turn": _turn(state)})


def _turn(state: CitadelsState) -> dict[str, Any]:
    turn: dict[str, Any] = {"seat": state.seat + 1, "phase": PHASES[state.phase]}
    if state.phase != DRAFTING:
        turn |= {"called": CHARACTERS[state.roles.called], "used": named(state.used, ONCE_A_TURN), "built": state.built}
    if state.phase == KEEPING:
        turn["to_keep"] = state.to_keep
    elif state.phase == DISCARDING:
        turn["discarded"] = state.discarded
    elif state.phase == RECOVERING:
        turn["ruin"] = DISTRICTS[state.zones.ruin]
    return turn


def _seen(roles: Roles, viewer: int) -> list[dict[str, Any]]:
    """What the viewer was offered, and what it chose, at each of its own steps of the draft."""
    seen = []
    for step in range(min(roles.step + 1, roles.draft.steps)):
        if roles.draft.seat_at(step, roles.first) == viewer:
            offered = roles.offered_at(step)
            entry: dict[str, Any] = {"offered": named(offered, CHARACTERS)}
            if offered & ~roles.dealt:
                entry["face_down"] = named(offered & ~roles.dealt, CHARACTERS)
            if step < roles.step:
                entry["discarded" if roles.draft.discards_at(step) else "picked"] = CHARACTERS[roles.choice(step)]
            seen.append(entry)
    return seen
