"""A game in plain Python, in words for one seat. All of it comes from that seat's view, but for an action's name."""

from __future__ import annotations

import collections
import contextlib
import io
from typing import Any, NoReturn

from simcli.adapters.python_game import seen_moves
from simcli.adapters.python_game.asking.question import STOP
from simcli.adapters.python_game.narration import (
    TURN_FIELDS,
    board_lines,
    changed_entries,
    moved,
    on_board,
    rounded,
    shown,
    with_scores,
)
from simcli.adapters.python_game.seen_moves import UNTOLD, is_said_aloud
from simcli.adapters.python_game.table_contents import held, pieces, put, things
from simcli.authoring.board import Pieces
from simcli.authoring.cards import Card, label_of
from simcli.authoring.class_checks import overrides
from simcli.authoring.game import Game
from simcli.authoring.pieces import PerSeat, Pile, Secret
from simcli.authoring.state import State

LONG_LIST = 8  # in a longer one, equal cards are counted
FEW_SAMPLES, MANY_SAMPLES = 4, 100


class _Covered:
    """Stands for a card that a seat does not know. Any use of it is an error."""

    def _refuse(self, *_: object) -> NoReturn:
        raise LookupError

    __eq__ = __ne__ = __hash__ = __bool__ = __str__ = __repr__ = __getattr__ = _refuse


def picture(user_game: Game, view: Any) -> str:
    if overrides(type(user_game), Game, "picture_for"):
        return str(user_game.picture_for(view))
    table = _table(user_game, view)
    for name in on_board(view._plain):
        del vars(table)[name]
    common, by_seat = _parts(table)
    lines = [
        f"Round {table.round}",
        *board_lines(view._plain),
        *(f"{name}: {_text(value)}" for name, value in common.items()),
    ]
    for seat, own in enumerate(by_seat if by_seat[0] or table._out else ()):
        lines.append(f"Seat {seat + 1}{' (you)' * (seat == view.seat)}{'' if seat in table.everyone else ', out'}")
        lines += [f"  {name}: {_text(value)}" for name, value in own.items()]
    return "\n".join(lines)


def narrate(user_game: Game, seat: int, before: Any, action: int, after: Any) -> list[str]:
    """`before` and `after` are the engine's states."""
    who, views = f"Seat {before.seat + 1}", (before.view(seat), after.view(seat))
    name, chosen = before.action_name(action), dict(sorted((before.chosen | {before.seat: action}).items()))
    if before.pending is not None:
        return [*_answer(seat, before, action), *_results(user_game, views)]
    if len(before.waiting) > 1:
        return [f"{who}: {name} (sealed)." if before.seat == seat else f"{who} has chosen."]
    if overrides(type(user_game), Game, "narrate_for"):
        choices = {each: before.legal_for(each).action(number) for each, number in chosen.items()}
        mover, what = (None, choices) if before.waiting else (before.seat, choices[before.seat])
        told = user_game.narrate_for(views[0], mover, what, views[1])
        return told.splitlines() if isinstance(told, str) else [str(line) for line in told]
    if before.seat == seat:
        lines = [f"{who}: {name}."]
    elif before.waiting:
        lines = [f"{who} has chosen."]
    elif (name := seen_moves.told(seat, before, action)) == UNTOLD:
        lines = [f"{who} moves."]
    else:
        lines = [f"{who}: {name}{'.' * (not name.endswith(UNTOLD))}"]
    if before.waiting:  # what became of sealed choices shows on the table. The choices themselves may be secrets.
        others = {each: seen_moves.public_name(before, number) for each, number in chosen.items() if each != seat}
        lines += [f"Seat {each + 1}: {text}." for each, text in others.items() if is_said_aloud(user_game, text)]
    return [*lines, *_results(user_game, views)]


def _answer(seat: int, before: Any, action: int) -> list[str]:
    """That another seat said no is not told, since it may have been asked only because of a card in its hand."""
    who, at = f"Seat {before.seat + 1}", before.pending.left[0]
    if before.seat == seat:
        return [f"{who}: {before.action_name(action)}."]
    if before.pending.questions[at].pick_of(action, before.pending.picks[at]) == STOP:
        return []
    name = seen_moves.told(seat, before, action)
    return [] if name == UNTOLD else [f"{who}: {name}{'.' * (not name.endswith(UNTOLD))}"]


def _results(user_game: Game, views: tuple[Any, Any]) -> list[str]:
    tables = [_table(user_game, view) for view in views]
    return [*_changes(*tables), *[f"Round {views[1].round}."] * (views[0].round != views[1].round)]


def cards_on_table(view: Any) -> list[str]:
    """The labels of the sheet's cards that a seat sees."""
    return [label_of(each) for each in things(view._table()) if isinstance(each, Card)]


def cards_of_action(view: Any, action: int) -> list[str]:
    """The labels of the sheet's cards that one of a seat's actions holds."""
    parts = [view._plain.legal_for(view.seat).action(action)]
    for part in parts:
        parts += part if isinstance(part, tuple | list | frozenset | set) else ()
    return [label_of(part) for part in parts if isinstance(part, Card)]


def _table(user_game: Game, view: Any) -> Any:
    """What a seat sees, with the game's own scores."""
    table = view._table()
    if overrides(type(user_game), Game, "score"):
        table.__dict__ = with_scores(table, _known_scores(user_game, view))
    return table


def _known_scores(user_game: Game, view: Any) -> list[Any]:
    """A score is hidden if it differs between samples. Few are needed if `score` reads nothing that is covered."""
    table, count, seats = view._table(), FEW_SAMPLES, range(view.seats)
    for piece in pieces(table):
        for place in [at for at, card in enumerate(held(piece)) if card is None]:
            put(piece, place, _Covered())
    with contextlib.redirect_stdout(io.StringIO()):
        found = [[_score(user_game, table, seat)] for seat in seats]
        if [None] in found:
            found, count = [[] for _ in seats], MANY_SAMPLES
        for seed in range(count):
            sample = view.sample(seed).user_state
            for seat in seats:
                found[seat].append(_score(user_game, sample, seat))
    return [scores[0] if len(set(scores)) == 1 and None not in scores else "hidden" for scores in found]


def _score(user_game: Game, table: State, seat: int) -> float | None:
    try:
        return rounded(user_game.score(table, seat))
    except Exception:
        return None


def _parts(table: State) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What belongs to no seat, and what belongs to each."""
    named = {name.replace("_", " "): value for name, value in vars(table).items() if name not in TURN_FIELDS}
    owned = {name: value for name, value in named.items() if _is_by_seat(value, table.seats)}
    by_seat = [{name: value[seat] for name, value in owned.items()} for seat in range(table.seats)]
    return {name: value for name, value in named.items() if name not in owned}, by_seat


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
        hidden = [f"{count} hidden"] if (count := _blanks(value)) else []
        return ", ".join([*_items([card for card in value if card is not None]), *hidden]) or "empty"
    if isinstance(value, list):
        return (
            ", ".join(["?" if each is None else _inner(each) for each in value] if _blanks(value) else _items(value))
            or "empty"
        )
    return {"True": "yes", "False": "no", "None": "none"}.get(repr(value)) or shown(value)


def _blanks(values: list[Any]) -> int:
    return sum(each is None for each in values)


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
    if isinstance(old, Pieces) and isinstance(new, Pieces):
        return moved(old, new) and f"{name}: {moved(old, new)}"
    if _text(old) == _text(new):
        return ""
    if isinstance(old, dict) and isinstance(new, dict) and new:
        new = changed_entries(old, new, _text)
    elif isinstance(old, list) and isinstance(new, list) and (len(old) != len(new) or isinstance(new, Pile)):
        if _blanks(old) or _blanks(new):  # a card may have been shown or forgotten, and not gained or lost
            return f"{name}: {_text(new)}"
        were, are = (collections.Counter(map(_inner, pile)) for pile in (old, new))
        gained, lost = (", ".join(cards.elements()) for cards in (are - were, were - are))
        parts = [f"+{gained}"] * bool(gained) + [f"-{lost}"] * bool(lost)
        if parts:
            return f"{name}: {' and '.join(parts)}"
    elif _is_grid(old) and _is_grid(new) and (len(old), len(old[0])) == (len(new), len(new[0])):
        pairs = [
            (y, x, one) for y, row in enumerate(new) for x, one in enumerate(row) if shown(one) != shown(old[y][x])
        ]
        new = {f"row {y + 1} column {x + 1} is": cell for y, x, cell in pairs}
    return f"{name}: {_text(new)}"
