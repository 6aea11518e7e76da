"""A game of Dawn Under in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simcli.games.dawn_under.components import VampireRow
from simcli.games.dawn_under.constants import (
    BURY,
    CLOSE,
    COLOURS,
    EMPTY,
    ENDS,
    GARLIC,
    GIVE,
    GIVING,
    LAY_GARLIC,
    LEAVE_GARLIC,
    NEW_LID,
    NONE,
    OPEN,
    PUT,
    RAT,
    STOP,
    TAKE_GARLIC,
    UNSEEN,
    VAMPIRE,
)
from simcli.games.dawn_under.history import REPLACED, event_kind, event_place
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.games.dawn_under.state import DawnUnderState

_LEGEND = (
    "Lids and vampires: Red Orange Yellow Green Blue Purple, in small letters while nobody has seen them.",
    "* is a rat and ! one that was found. After a lid, + is a vampire and a number is that seat's garlic.",
)
_SEEN_LEGEND = (
    "Lids and vampires: Red Orange Yellow Green Blue Purple, or a dot while nobody has seen them.",
    "! is a rat. After a lid, + is a vampire and a number is that seat's garlic.",
)


def narrate(before: DawnUnderState | None, action: int, after: DawnUnderState) -> list[str]:
    if before is None:
        return [] if after.is_over else [f"Round {after.round}"]
    graves = after.dawn_under.layout.names
    lines = [f"  Seat {before.seat + 1} {_action_text(before, action, after)}"]
    if before.rat != NONE and after.rat != before.rat and after.outcome != "win":
        events = after.history.since(before.history.count)
        replaced = any(event_kind(event) == REPLACED and event_place(event) == before.rat for event in events)
        fate = "Its lid is replaced from the reserve." if replaced else "The rat stays."
        lines.append(f"  The plague around {graves[before.rat]} ends. {fate}")
    if after.rat not in (NONE, before.rat):
        lines.append(f"  A plague starts around {graves[after.rat]}.")
    elif after.rat != NONE and after.opener != before.opener:
        lines.append(f"  The plague passes to seat {after.opener + 1}.")
    if after.turn != before.turn and after.turn_seat == before.turn_seat:
        lines.append(f"  That earns seat {after.seat + 1} another turn.")
    if after.round != before.round:
        lines.append(f"Round {after.round} (vampires left: {', '.join(str(each.row.size) for each in after.players)})")
    return lines


def _action_text(before: DawnUnderState, action: int, after: DawnUnderState) -> str:
    graves, row = before.dawn_under.layout.names, after.players[before.seat].row
    if action >= OPEN:
        return f"opens {graves[action - OPEN]}: {_finding(before, action - OPEN, after)}"
    if action < GIVE:
        return f"buries its {_vampire(before, action - BURY)}, and {_holding(row)}."
    if action < PUT:
        return f"gives seat {before.opener + 1} its {_vampire(before, action - GIVE)}, and {_holding(row)}."
    if action < LAY_GARLIC:
        return f"puts it on the {ENDS[action - PUT]}, and {_holding(row)}."
    return {
        LAY_GARLIC: "lays garlic in it.",
        CLOSE: "leaves it empty.",
        TAKE_GARLIC: "takes its garlic back.",
        LEAVE_GARLIC: "leaves its garlic there.",
        STOP: "stops.",
    }[action]


def _finding(before: DawnUnderState, grave: int, after: DawnUnderState) -> str:
    lid, content = before.yard.lids[grave], before.yard.contents[grave]
    if lid == RAT:
        return "a rat!" if before.rat == NONE else "a second rat!"
    if content == EMPTY:
        return f"{COLOURS[lid]}, empty."
    if content == VAMPIRE:
        stake = f"stake {before.players[before.seat].stakes + 1} of {before.dawn_under.stakes_limit}"
        penalty = ", so it returns them, and everyone gives it a vampire" if after.phase == GIVING else ""
        return f"{COLOURS[lid]}, with a vampire. That is {stake}{penalty}."
    if content == GARLIC + before.seat:
        return f"{COLOURS[lid]}, with its own garlic. Everyone gives it a vampire."
    return f"{COLOURS[lid]}, with the garlic of seat {content - GARLIC + 1}."


def _vampire(before: DawnUnderState, end: int) -> str:
    row = before.players[before.seat].row
    return f"{COLOURS[row.outermost(end)]} vampire" + (f" from the {ENDS[end]}" if row.size > 1 else "")


def _holding(row: VampireRow) -> str:
    if row.size == 0:
        return "has none left"
    ends = [COLOURS[row.outermost(end)] for end in range(min(2, row.size))]
    return f"has {row.size} ({(' ... ' if row.size > 2 else ', ').join(ends)})"


def picture(state: DawnUnderState, secrets: bool = True) -> str:
    """Without the secrets, it shows all that the table has seen, as a player who forgets nothing would know it."""
    layout, yard = state.dawn_under.layout, state.yard
    lines = ["    " + "  ".join(name[0] for name in layout.names[: layout.columns])]
    for row in range(layout.rows):
        cells = [_cell(state, row * layout.columns + column, secrets) for column in range(layout.columns)]
        lines.append(f"{row + 1:>2}  {' '.join(cells)}".rstrip())
    reserve = " ".join(_letter(yard.reserve[index], False) for index in reversed(range(yard.rats)))
    lines += [f"Reserve, top first: {reserve or 'empty'}"] * secrets
    for seat, player in enumerate(state.players, 1):
        ups = [player.row.is_up(at) for at in range(player.row.size)]
        vampires = " ".join(_letter(player.row.colour(at), up) if up or secrets else "." for at, up in enumerate(ups))
        pieces = f"{player.garlic} garlic, {names.counted(player.stakes, 'stake')}"
        lines.append(f"Seat {seat}: {vampires or 'no vampires'}  ({pieces})")
    if state.rat != NONE:
        lines.append(f"There is a plague around {layout.names[state.rat]}.")
    if state.grave != NONE:
        lines.append(f"Seat {state.opener + 1} has opened {layout.names[state.grave]}.")
    if state.gift != NONE:
        lines.append(f"Seat {state.giver + 1} has given it a vampire: {COLOURS[state.gift]}.")
    return "\n".join([*lines, *(_LEGEND if secrets else _SEEN_LEGEND)])


def _cell(state: DawnUnderState, grave: int, secrets: bool) -> str:
    lid, content = state.yard.lids[grave], state.yard.contents[grave]
    seen = state.yard.notes[grave] not in (UNSEEN, NEW_LID)
    if not (seen or secrets):
        return ". "
    if lid == RAT:
        return "! " if seen else "* "
    return _letter(lid, seen) + {EMPTY: " ", VAMPIRE: "+"}.get(content, str(content - GARLIC + 1))


def _letter(colour: int, seen: bool) -> str:
    return COLOURS[colour][0].upper() if seen else COLOURS[colour][0]
