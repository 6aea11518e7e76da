"""Writes a Dawn Under state as plain data, with or without its secrets. `position` reads it back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from simcli.games.dawn_under.components import VampireRow
from simcli.games.dawn_under.constants import (
    COLOURS,
    EMPTY,
    GARLIC,
    GIVING,
    LIDS,
    NONE,
    OPENING,
    PHASES,
    PUTTING,
    RECORD,
    UNKNOWN_CONTENT,
    VAMPIRE,
    content_in,
    lid_in,
)
from simcli.games.dawn_under.events import as_text

if TYPE_CHECKING:
    from simcli.games.dawn_under.state import DawnUnderState

UNKNOWN = "unknown"
_CONTENTS = {EMPTY: None, VAMPIRE: "vampire", UNKNOWN_CONTENT: UNKNOWN}


def write_snapshot(state: DawnUnderState) -> dict[str, Any]:
    yard = state.yard
    return {
        "lids": [LIDS[lid] for lid in yard.lids],
        "graves": [_content(content) for content in yard.contents],
        "reserve": [COLOURS[yard.reserve[index]] for index in reversed(range(yard.rats))],
        "rows": [[COLOURS[each.row.colour(place)] for place in range(each.row.size)] for each in state.players],
        **_public_part(state),
    }


def write_view(state: DawnUnderState) -> dict[str, Any]:
    yard, rows = state.yard, [player.row for player in state.players]
    return {
        "lids": [LIDS[lid_in(note)] for note in yard.notes],
        "graves": [_content(content_in(note)) for note in yard.notes],
        "reserve": [UNKNOWN] * yard.rats,
        "rows": [[COLOURS[row.colour(at)] if row.is_up(at) else UNKNOWN for at in range(row.size)] for row in rows],
        "buried": yard.content_counts[VAMPIRE],
        "garlic_in_graves": [yard.content_counts[GARLIC + seat] for seat in range(len(rows))],
        **_public_part(state),
    }


def _content(content: int) -> str | int | None:
    return _CONTENTS.get(content, content - GARLIC + 1)


def _face_up(row: VampireRow) -> list[int]:
    """How many show at each end."""
    return [row.hidden_from, row.size - row.hidden_from - row.hidden] if row.hidden else [row.size, row.size]


def _public_part(state: DawnUnderState) -> dict[str, Any]:
    game, seats = state.dawn_under, range(state.game.seats)
    data: dict[str, Any] = {
        "face_up": [_face_up(player.row) for player in state.players],
        "stakes": [player.stakes for player in state.players],
        "garlic": [player.garlic for player in state.players],
        "turn": state.turn_seat + 1,
        "turn_number": state.turn,
        "round": state.round,
        "first_seat": state.first_seat + 1,
    }
    if any(extra := [count - game.vampires_per_colour for count in state.supply]):
        data["extra_vampires"] = dict(zip(COLOURS, extra, strict=True))
    if state.is_over:
        data["outcome"] = state.outcome
    if state.rat != NONE:
        data["plague"] = _plague(state)
    if state.phase != OPENING:
        data["open"] = _open_grave(state)
    data["record"] = [{name: state.counters.get(seat, at) for at, name in enumerate(RECORD)} for seat in seats]
    data["events"] = [as_text(event, game) for event in state.history.since(0)]
    return data


def _plague(state: DawnUnderState) -> dict[str, Any]:
    layout = state.dawn_under.layout
    around = enumerate(layout.neighbours(state.rat))
    opened = [layout.names[grave] for index, grave in around if not state.unopened >> index & 1]
    return {"rat": layout.names[state.rat], "finder": state.finder + 1, "go": state.opener + 1, "opened": opened}


def _open_grave(state: DawnUnderState) -> dict[str, Any]:
    data: dict[str, Any] = {"grave": state.dawn_under.layout.names[state.grave], "phase": PHASES[state.phase]}
    if state.phase in (GIVING, PUTTING):
        data["giver"] = state.giver + 1
    if state.phase == PUTTING:
        data["gift"] = COLOURS[state.gift]
    return data
