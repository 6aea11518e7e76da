"""A game in plain Python, in words: the table, and what each action changed on it."""

from __future__ import annotations

import collections
import contextlib
from collections.abc import Callable
from typing import Any

from simcli.authoring.board import Pieces
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.authoring.pieces import Pile, Secret
from simcli.authoring.tracking import copying
from simcli.engine import places
from simcli.inputs import names

TURN_FIELDS = ("turn", "first", "round")
_LONGEST_CHANGE = 44
_DEEPEST = 6


def picture(state: Any) -> str:
    """`state` is the engine's, as are `before` and `after`."""
    skipped = {*TURN_FIELDS, *on_board(state)}
    lines = [f"{name}: {shown(value)}" for name, value in _things(state).items() if name not in skipped]
    return "\n".join([f"Round {state.user_state.round}", *board_lines(state), *lines])


def on_board(state: Any) -> list[str]:
    """The names of the things that the picture of the board shows."""
    board = state.plain.board
    return [name for name, value in vars(state.user_state).items() if board and board.holds(value)]


def board_lines(state: Any) -> list[str]:
    return [places.drawn(state.game.place_map(), state.tokens())] if state.plain.board else []


def changed_entries(old: dict[Any, Any], new: dict[Any, Any], text: Callable[[Any], str]) -> dict[Any, Any]:
    changed = {key: value for key, value in new.items() if key not in old or text(old[key]) != text(value)}
    return changed | {key: "gone" for key in old if key not in new}


def moved(old: Pieces, new: Pieces) -> str:
    """Which pieces have come and gone."""
    were, are = (collections.Counter((seat, at) for at, held in each.items() for seat in held) for each in (old, new))
    parts = []
    for seat in sorted({seat for seat, _ in (were - are) + (are - were)}):
        ends = ([at for own, at in counts.elements() if own == seat] for counts in (were - are, are - were))
        ways = [f"{word} {names.listing(own)}" for word, own in zip(("from", "to"), ends, strict=True) if own]
        parts.append(f"seat {seat + 1} {' '.join(ways)}")
    return ", ".join(parts)


def narrate(before: Any, action: str, after: Any) -> list[str]:
    lines = [f"Seat {before.seat + 1}: {action}{' (sealed)' if before.waiting else ''}."]
    old = _things(before)
    for name, new in _things(after).items():
        if name not in TURN_FIELDS:
            lines += _changes(name, old.get(name), new, after.user_state.seats)
    lines += [f"  Seat {seat + 1} is out." for seat in after.user_state._out if seat not in before.user_state._out]
    return lines + ([f"Round {after.round}."] if after.round != before.round else [])


def _things(state: Any) -> dict[str, Any]:
    table, user_game = state.user_state, state.plain.user_game
    if overrides(type(user_game), Game, "score"):
        with contextlib.suppress(Exception):  # a replay goes on to where the game itself met that mistake
            return with_scores(table, [rounded(user_game.score(table, seat)) for seat in range(table.seats)])
    return dict(vars(table))


def with_scores(table: Any, scores: list[Any]) -> dict[str, Any]:
    """The things on a table, with what the game's own `score` gives. `state.scores` stays if it says something else."""
    kept = vars(table).get("scores", [])
    says_more = not isinstance(kept, list) or (any(kept) and kept != scores)
    return {**vars(table), "scores": scores, **({"state.scores": kept} if says_more else {})}


def rounded(score: Any) -> float:
    return int(score) if score == int(score) else float(f"{float(score):g}")


def _changes(name: str, old: Any, new: Any, seats: int) -> list[str]:
    if isinstance(old, Pieces) and isinstance(new, Pieces):
        return [f"  {name}: {text}"] if (text := moved(old, new)) else []
    was, now = shown(old), shown(new)
    if was == now:
        return []
    if len(now) > _LONGEST_CHANGE and isinstance(old, dict) and isinstance(new, dict):
        now = shown(changed_entries(old, new, shown))
    if len(now) > _LONGEST_CHANGE and isinstance(old, list) and isinstance(new, list):
        if len(old) == len(new) == seats and type(new) is not Pile:
            return [line for at in range(seats) for line in _changes(f"{name} of seat {at + 1}", old[at], new[at], 0)]
        if len(old) != len(new):
            now = f"{len(new)} left" if len(new) < len(old) else f"{len(new)}, the last {shown(new[-1])}"
    return [f"  {name}: {now}"]


def shown(value: Any, depth: int = 0) -> str:
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, Secret):
        return f"{shown(value.value, depth + 1)} (secret)"
    if isinstance(value, list | tuple | set | frozenset):
        parts = [shown(item, depth + 1) for item in value]
        text = ", ".join(sorted(parts) if isinstance(value, set | frozenset) else parts)
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{shown(k, depth + 1)}: {shown(v, depth + 1)}" for k, v in value.items()) + "}"
    if " at 0x" in str(value) and copying.category_of(type(value)) in (copying.OBJECT, copying.FROZEN):
        return shown(copying.fields_of(value), depth)
    return str(value)
