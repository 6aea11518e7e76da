"""A game in plain Python, in words: the table, and what each action changed on it."""

from __future__ import annotations

from typing import Any

from simcli.authoring.pieces import Pile, Secret
from simcli.authoring.tracking import copying

TURN_FIELDS = ("turn", "first", "round")
_LONGEST_CHANGE = 44
_DEEPEST = 6


def picture(user_state: Any) -> str:
    lines = [f"{name}: {shown(value)}" for name, value in vars(user_state).items() if name not in TURN_FIELDS]
    return "\n".join([f"Round {user_state.round}", *lines])


def narrate(before: Any, action: str, after: Any) -> list[str]:
    lines = [f"Seat {before.seat + 1}: {action}{' (sealed)' if before.waiting else ''}."]
    for name, new in vars(after.user_state).items():
        if name not in TURN_FIELDS:
            lines += _changes(name, vars(before.user_state).get(name), new, after.user_state.seats)
    lines += [f"  Seat {seat + 1} is out." for seat in after.user_state._out if seat not in before.user_state._out]
    return lines + ([f"Round {after.round}."] if after.round != before.round else [])


def _changes(name: str, old: Any, new: Any, seats: int) -> list[str]:
    was, now = shown(old), shown(new)
    if was == now:
        return []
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
