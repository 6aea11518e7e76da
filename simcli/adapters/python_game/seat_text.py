"""A game in plain Python, in words for one seat. All of it comes from that seat's view, but for an action's name."""

from __future__ import annotations

import collections
import os
import re
from typing import Any

from simcli.adapters.python_game.narration import TURN_FIELDS, shown
from simcli.authoring.cards import Card
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.authoring.pieces import FaceDownRow, PerSeat, Pile, Secret
from simcli.authoring.state import State

UNTOLD = "..."
LONG_LIST = 8  # in a longer one, equal cards are counted
MOST_COMPARED = 40  # other actions that are tried, to see whether a choice is a secret


def picture(user_game: Game, view: Any) -> str:
    if overrides(type(user_game), Game, "picture_for"):
        return str(user_game.picture_for(view))
    table = view._table()
    common, by_seat = _parts(table)
    lines = [f"Round {table.round}", *(f"{name}: {_text(value)}" for name, value in common.items())]
    for seat, own in enumerate(by_seat):
        lines.append(f"Seat {seat + 1}{' (you)' * (seat == view.seat)}{'' if seat in table.everyone else ', out'}")
        lines += [f"  {name}: {_text(value)}" for name, value in own.items()]
    return "\n".join(lines)


def narrate(user_game: Game, seat: int, before: Any, action: int, after: Any) -> list[str]:
    """`before` and `after` are the engine's states."""
    who, views = f"Seat {before.seat + 1}", (before.view(seat), after.view(seat))
    name = before.action_name(action)
    if len(before.waiting) > 1:
        return [f"{who}: {name} (sealed)." if before.seat == seat else f"{who} has chosen."]
    if overrides(type(user_game), Game, "narrate_for"):
        choices = {
            each: before.legal_for(each).action(n) for each, n in (before.chosen | {before.seat: action}).items()
        }
        mover, what = (None, dict(sorted(choices.items()))) if before.waiting else (before.seat, choices[before.seat])
        told = user_game.narrate_for(views[0], mover, what, views[1])
        return told.splitlines() if isinstance(told, str) else [str(line) for line in told]
    changes = _changes(views[0]._table(), views[1]._table())
    if before.seat == seat:
        first = f"{who}: {name}."
    elif before.waiting:  # what became of sealed choices shows on the table. The choices themselves may be secrets.
        first = f"{who} has chosen."
    else:
        first = f"{who}: {_without_secrets(seat, before, action, after, ' '.join(changes))}."
    return [first.replace(f"{UNTOLD}.", UNTOLD), *changes, *[f"Round {after.round}."] * (after.round != before.round)]


def _without_secrets(seat: int, before: Any, action: int, after: Any, changes: str) -> str:
    """An action's name, less any card or value that the seat does not see, unless the action brought it into view."""
    pieces = [each for state in (before, after) for each in _pieces(state.user_state)]
    secrets = [each for each in pieces if isinstance(each, Secret) and not each.seen_by >> seat & 1]
    unseen = {shown(value) for secret in secrets for value in secret.options}
    for piece in pieces:
        if isinstance(piece, FaceDownRow):
            unseen |= {shown(card) for card, seers in zip(piece, piece.seen_by, strict=True) if not seers >> seat & 1}
        elif isinstance(piece, Pile) and not piece.seen_by >> seat & 1:
            unseen |= set(map(shown, piece))
    name = _common_start(seat, before, action, after) if secrets else before.action_name(action)
    name = re.sub(r" \(\d+\)$", "", name)  # a number would tell that another action of this name was on offer
    for text in sorted(filter(None, unseen), key=lambda each: (-len(each), each)):
        whole = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
        name = name if whole.search(changes) else whole.sub(UNTOLD, name)
    return str(name)


def _common_start(seat: int, before: Any, action: int, after: Any) -> str:
    """The first words that are shared by all actions after which the seat would see the same."""
    seen, alike = after.view(seat).snapshot(), [before.action_name(action).split()]
    for other in [each for each in before.legal_actions() if each != action][:MOST_COMPARED]:
        state = before.clone()
        state.step(other)
        if state.view(seat).snapshot() == seen:
            alike.append(before.action_name(other).split())
    words = os.path.commonprefix(alike)  # noqa: RUF071
    return " ".join([*words, *[UNTOLD] * (len(alike) > 1)])


def _pieces(table: State) -> list[Any]:
    """Everything on the table, however deep it lies."""
    found: dict[int, Any] = {}
    waiting = list(vars(table).values())
    while waiting:
        if id(thing := waiting.pop()) not in found and not isinstance(thing, str | int | float | State | type):
            found[id(thing)] = thing
            if isinstance(thing, list | tuple | set | frozenset | dict):
                waiting += thing.values() if isinstance(thing, dict) else thing
            else:
                slots = getattr(type(thing), "__slots__", ()) if not isinstance(thing, Secret) else ()
                waiting += [*getattr(thing, "__dict__", {}).values(), *(getattr(thing, each, None) for each in slots)]
    return list(found.values())


def _parts(table: State) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What belongs to no seat, and what belongs to each."""
    things = {name.replace("_", " "): value for name, value in vars(table).items() if name not in TURN_FIELDS}
    owned = {name: value for name, value in things.items() if _is_by_seat(value, table.seats)}
    by_seat = [{name: value[seat] for name, value in owned.items()} for seat in range(table.seats)]
    return {name: value for name, value in things.items() if name not in owned}, by_seat


def _is_by_seat(value: Any, seats: int) -> bool:
    if type(value) is PerSeat:
        return True
    is_list = type(value) is list and len(value) == seats
    return is_list and all(isinstance(each, list | Secret) for each in value) and not _is_grid(value)


def _is_grid(value: Any) -> bool:
    rows = value if type(value) is list and all(type(row) is list for row in value) else []
    is_even = len(rows) > 2 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 2
    return is_even and not any(isinstance(cell, Card) for row in rows for cell in row)


def _text(value: Any) -> str:
    if isinstance(value, Secret):
        return "hidden" if value.held is None else f"{shown(value.held)} (secret)"
    if _is_grid(value):
        cells = [["." if cell is None else shown(cell) for cell in row] for row in value]
        width = max(len(cell) for row in cells for cell in row)
        return "".join("\n    " + " ".join(cell.rjust(width) for cell in row) for row in cells)
    if isinstance(value, dict):
        return ", ".join(f"{shown(key)} {_inner(each)}" for key, each in value.items()) or "empty"
    if isinstance(value, Pile):
        hidden = [f"{count} hidden"] if (count := value.count(None)) else []
        return ", ".join([*_items([card for card in value if card is not None]), *hidden]) or "empty"
    if isinstance(value, list):
        return (
            ", ".join(["?" if each is None else _inner(each) for each in value] if None in value else _items(value))
            or "empty"
        )
    return {"True": "yes", "False": "no", "None": "none"}.get(repr(value)) or shown(value)


def _inner(value: Any) -> str:
    return f"[{_text(value)}]" if isinstance(value, list | dict) else _text(value)


def _items(values: list[Any]) -> list[str]:
    if len(values) > LONG_LIST and all(isinstance(each, Card) for each in values):
        return [
            f"{card} x{count}" if count > 1 else card for card, count in collections.Counter(map(str, values)).items()
        ]
    return list(map(_inner, values))


def _changes(then: State, now: State) -> list[str]:
    (common, by_seat), (old_common, old_by_seat) = _parts(now), _parts(then)
    found = [_change(name, old_common.get(name), new) for name, new in common.items()]
    for seat, (own, old) in enumerate(zip(by_seat, old_by_seat, strict=True), 1):
        found += [_change(f"seat {seat}'s {name}", old.get(name), new) for name, new in own.items()]
    out = [f"seat {seat + 1} is out" for seat in then.everyone if seat not in now.everyone]
    return [f"  {line}"] if (line := "; ".join([*filter(None, found), *out])) else []


def _change(name: str, old: Any, new: Any) -> str:
    if _text(old) == _text(new):
        return ""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        new = {key: value for key, value in new.items() if key not in old or _text(old[key]) != _text(value)}
    elif isinstance(old, list) and isinstance(new, list) and (len(old) != len(new) or isinstance(new, Pile)):
        were, are = (collections.Counter(_inner(each) for each in pile if each is not None) for pile in (old, new))
        gained, lost = (", ".join(cards.elements()) for cards in (are - were, were - are))
        parts = [f"+{gained}"] * bool(gained) + [f"-{lost}"] * (bool(lost) and bool(are))
        return f"{name}: {' and '.join(parts)}" if parts else ""
    elif _is_grid(old) and _is_grid(new) and (len(old), len(old[0])) == (len(new), len(new[0])):
        pairs = [
            (y, x, one) for y, row in enumerate(new) for x, one in enumerate(row) if shown(one) != shown(old[y][x])
        ]
        new = {f"row {y + 1} column {x + 1} is": cell for y, x, cell in pairs}
    return f"{name}: {_text(new)}"
