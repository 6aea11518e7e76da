"""Snapshots of a game in plain Python. Under `table` is what the rules keep on the state, as they keep it."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from simcli.adapters.python_game.encoding import Reader, Writer
from simcli.adapters.python_game.table_contents import things
from simcli.authoring.board import Pieces
from simcli.authoring.state import State
from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.inputs.config.located import line_of, on_line
from simcli.inputs.fields import Fields

_TURN_FIELDS = ("round", "turn", "first")
_LARGEST = 1 << 40


class Positions:
    def __init__(self, game: Any, example: State) -> None:
        self._game = game
        self._example = example
        self._classes: dict[str, type] = {}
        self.things = [name for name in vars(example) if name not in _TURN_FIELDS]  # what the set-up puts on the table

    def write(self, state: Any, user_state: State, viewer: int | None) -> dict[str, Any]:
        writer, together = Writer(self._classes), isinstance(user_state.turn, list)
        chosen = {seat: action for seat, action in sorted(state.chosen.items()) if viewer in (None, seat)}
        data: dict[str, Any] = {
            "round": state.round,
            "turn": [seat + 1 for seat in user_state.turn] if together else int(user_state.turn) + 1,
            "first": user_state.first + 1,
            "out": [seat + 1 for seat in user_state._out],
            "table": {
                name: writer.write(value, name) for name, value in vars(user_state).items() if name not in _TURN_FIELDS
            },
            "sealed": [
                self._game.action_name(chosen[seat]) if seat in chosen else None for seat in range(user_state.seats)
            ],
            "record": {
                "actions": state.steps - len(state.chosen),
                "opener": state.opener + 1,
                "ahead": user_state.round - state.round,
            },
        }
        if user_state._turn_step < 0:
            data["reversed"] = True
        if user_state._out_ranks != tuple(range(len(user_state._out))):
            data["out_before"] = list(user_state._out_ranks)  # for each seat that is out: how many went out before it
        if added := sorted(vars(user_state).keys() - vars(self._example).keys() - set(_TURN_FIELDS)):
            data["record"]["added"] = added  # since the set-up; any other new name is a mistake
        if user_state._result is not None:
            winner, draw, reason = user_state._result
            data["result"] = {"winner": [s + 1 for s in winner] if isinstance(winner, tuple) else winner, "draw": draw}
            data["result"] |= {"reason": reason} if reason else {}
        if viewer is None and user_state._named_decks:
            data["record"]["decks"] = {back: sorted(keys) for back, keys in sorted(user_state._named_decks.items())}
        if viewer is None and state.pending is not None:
            data["under_way"] = self._under_way(state.pending)
        return data if viewer is not None else {**data, "backs": dict(sorted(user_state._deck_groups.items()))}

    def _under_way(self, pending: Any) -> dict[str, Any]:
        """An action that has stopped at a question: its start, and the moves since.

        A sample's start may hold secrets.
        """
        if pending.is_sample:
            return {}
        start = pending.call.start
        moves = [(pending.call.action, start.rng.state), *pending.moves]
        return {
            "start": self.write(start, start.user_state, None),
            "moves": [{"move": self._game.action_name(move), "chance": f"{chance:016x}"} for move, chance in moves],
        }

    def read(self, fields: Fields, state: Any) -> None:
        self._read_table(fields, state)
        if fields.has("under_way"):
            self._play_on(Fields(fields.get("under_way"), "the position's action under way"), state)

    def _play_on(self, fields: Fields, state: Any) -> None:
        if not fields.has("start"):
            raise InputError("The position is a sample from the middle of an action, and cannot be played on.")
        wanted, chance = self.write(state, state.user_state, None), state.rng.getstate()
        start = Fields(fields.get("start"), "the start of the position's action")
        self._read_table(start, state)
        start.finish()
        state.begin()
        for move in (Fields(each, "a move of the position's action") for each in fields.items("moves")):
            try:
                state.rng.setstate(str(move.get("chance")))
                state.apply(str(move.get("move")))
            except ValueError as error:
                raise InputError(f"The moves under 'under_way' in the position do not fit its start: {error}") from None
        fields.finish()
        found = self.write(state, state.user_state, None)
        if state.pending is None or any(found[key] != wanted[key] for key in ("table", "round", "turn", "out")):
            raise InputError(
                "The position is in the middle of an action, and the moves under 'under_way' do not lead to its table. "
                "To edit a position, export one from before or after that action."
            )
        state.rng.setstate(chance)

    def _read_table(self, fields: Fields, state: Any) -> None:
        user_state, seats = state.user_state, state.user_state.seats
        vars(user_state).clear()
        state.round = fields.whole("round", 1, _LARGEST, 1)
        record = Fields(fields.get("record", {}), "the position's record")
        state.steps, state.opener = record.whole("actions", 0, _LARGEST, 0), record.whole("opener", 0, seats, 0) - 1
        user_state.round = state.round + record.whole("ahead", -_LARGEST, _LARGEST, 0)  # once the game has ended
        added = [str(name) for name in record.items("added", default=[])]
        decks = Fields(named := record.get("decks", {}), "the decks in the position's record")
        user_state._named_decks = {str(back): frozenset(map(str, decks.items(back))) for back in named}
        record.finish()
        if isinstance(fields.get("turn", 1), list):
            user_state.turn = [seat - 1 for seat in fields.wholes("turn", None, 1, seats)]
        else:
            user_state.turn = fields.whole("turn", 1, seats, 1) - 1
        user_state.first = fields.whole("first", 1, seats, 1) - 1
        user_state._out = tuple(dict.fromkeys(seat - 1 for seat in fields.wholes("out", None, 1, seats, [])))
        user_state._out_ranks = tuple(
            fields.wholes("out_before", len(user_state._out), 0, seats, [*range(len(user_state._out))])
        )
        user_state._turn_step = -1 if fields.flag("reversed", False) else 1
        user_state._is_set_up = user_state._has_piles = True
        deck_groups = fields.get("backs", self._example._deck_groups)
        if not isinstance(deck_groups, Mapping):
            raise InputError(f"{fields.what('backs')} must hold keys and values. It may be left out.")
        user_state._deck_groups = {
            str(card): values.to_whole(back, fields.what("backs")) for card, back in deck_groups.items()
        }
        vars(user_state).update(self._read_attributes(fields.get("table"), added))
        if fields.has("result"):
            user_state._result = _result(Fields(fields.get("result"), "the position's result"), seats)
        self._read_sealed(fields.items("sealed", seats, [None] * seats), state)

    def _read_attributes(self, data: Any, added: list[str]) -> dict[str, Any]:
        if not isinstance(data, Mapping):
            raise InputError(f"'table' in the position must hold keys and values, not {values.shown(data)}.")
        known = [*self.things, *(name for name in added if name not in _TURN_FIELDS)]
        typed: dict[str, str] = {}
        for key in data:
            name = key if key in known else names.find(str(key), known)
            if name is None:
                hint = "If the rules add it during play, list it under 'added' in the position's record."
                raise names.unknown(str(key), known, f"key in the position's table{on_line(line_of(data, key))}:", hint)
            if typed.setdefault(name, key) != key:
                raise InputError(f"'{name}' is given twice in the position's table{on_line(line_of(data, key))}.")
        for name in self.things:
            if name not in typed:
                raise InputError(f"'{name}' is missing from the position's table.")
        user_game = self._game.user_game
        boards = [each.board for each in things(self._example) if isinstance(each, Pieces)]
        boards += [self._game.board.board] if self._game.board else []
        reader = Reader(self._known_classes(), user_game._cards, boards)
        found = {}
        for name, key in typed.items():
            try:
                found[name] = reader.read(data[key], name)
            except (LookupError, TypeError, ValueError, AttributeError, RecursionError, ArithmeticError) as error:
                cause = f"{error} is missing" if isinstance(error, KeyError) else error
                where = f"the position's table{on_line(line_of(data, key))}"
                raise InputError(f"Cannot read '{name}' in {where}: {cause}.") from None
        return found

    def _known_classes(self) -> dict[str, type]:
        """Those that the set-up uses, and those that the game's own files define."""
        for name, value in vars(self._example).items():
            Writer(self._classes).write(value, name)
        classes = type(self._game.user_game).__mro__[:-2]
        namespaces = [
            *map(vars, classes),
            *(getattr(sys.modules.get(cls.__module__), "__dict__", {}) for cls in classes),
        ]
        found = [kind for namespace in namespaces for kind in namespace.values() if isinstance(kind, type)]
        own = [kind for kind in found if kind.__module__.partition(".")[0] not in ("simcli", *sys.stdlib_module_names)]
        return {**{f"class {kind.__name__}": kind for kind in own}, **self._classes}

    def _read_sealed(self, choices: list[Any], state: Any) -> None:
        for seat, name in enumerate(choices):
            if name is not None:
                if not isinstance(state.user_state.turn, list) or seat not in state.user_state.turn:
                    raise InputError(f"Seat {seat + 1} has a sealed choice in the position, but is not asked for one.")
                offered = {
                    self._game.action_name(entry.number): entry.number for entry in state.legal_for(seat).entries
                }
                action = offered[str(name) if str(name) in offered else names.pick(str(name), offered, "sealed choice")]
                state.chosen = {**state.chosen, seat: action}
        state.steps += len(state.chosen)


def _result(fields: Fields, seats: int) -> tuple[Any, bool, str]:
    winner = fields.get("winner") if fields.has("winner") else None
    if isinstance(winner, list):
        winner = tuple(seat - 1 for seat in fields.wholes("winner", None, 1, seats))
    result = (winner, fields.flag("draw", False), str(fields.get("reason", "")))
    fields.finish()
    return result
