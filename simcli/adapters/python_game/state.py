# compiled by mypyc
"""The engine's state and view, over the table of a game in plain Python."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game import determinization, narration
from simcli.adapters.python_game.action_table import LegalActions
from simcli.adapters.python_game.outcome import is_decided, number_of, standings
from simcli.authoring.state import State
from simcli.authoring.tracking.copying import Memo, copied, copied_fields
from simcli.engine.buffers import MISSING, FloatBuffer, IntBuffer
from simcli.engine.rng import Rng
from simcli.engine.state import DRAW, NOBODY, PLAYING, UNFINISHED, WIN, EngineState
from simcli.engine.view import View

if TYPE_CHECKING:
    from simcli.adapters.python_game.game import PlainGame

_STATE: Final[Any] = State
_OBJECT: Final[Any] = object
_NEW: Final[Any] = _OBJECT.__new__
_NO_SEATS: Final[list[int]] = []
_NO_CHOICES: Final[dict[int, int]] = {}
_NO_MENUS: Final[list[LegalActions | None]] = []


def copy_state(state: Any, rng: Rng, memo: Memo) -> Any:
    """Afterwards `memo` holds every list and object of the copy."""
    twin = _NEW(_STATE)
    twin.seats, twin.rng, twin._role_names = state.seats, rng, state._role_names
    twin._backs, twin._out, twin._result = state._backs, state._out, state._result
    twin._out_ranks, twin._turn_step = state._out_ranks, state._turn_step
    twin._is_set_up, twin._has_piles, twin._pile_covers = True, state._has_piles, None
    memo.add(state, twin)
    memo.add(state.rng, rng)
    twin.__dict__ = copied_fields(state.__dict__, memo)
    return twin


@final
class PlainState(EngineState):
    def __init__(self, game: PlainGame, table: Any) -> None:
        super().__init__(game, table.rng)
        self.plain: Final = game
        self.rule_caller: Final = game.rule_caller
        self.table: Final = table
        self.steps: i64 = 0
        self.opener: i64 = NOBODY  # the seat that moved first
        # While several seats choose at once. These are replaced and never changed, so that copies share them.
        self.waiting = _NO_SEATS
        self.chosen = _NO_CHOICES
        self._standings = _NO_SEATS
        self._menus = _NO_MENUS  # by seat, for the table as it stands

    def begin(self) -> None:
        """Reads from the table whether the game has ended, or else who moves."""
        table, game = self.table, self.plain
        out: tuple[int, ...] = table._out
        if out:
            ranks: tuple[int, ...] = table._out_ranks
            table._out_ranks = ranks + (len(ranks),) * (len(out) - len(ranks))
        round_number = self.rule_caller.whole(table.round, "state.round", 1, 1 << 40)
        if table._result is not None or (out and is_decided(self.rule_caller, table)):
            # If the last turn of a round ends the game, the next round has not been played.
            self.round = self.round if self.steps else round_number
            drawn = not table.everyone if table._result is None else table._result[1]
            self._end(DRAW if drawn else WIN)
        elif round_number > game.max_rounds or self.steps >= game.max_actions:
            self._end(UNFINISHED)
        else:
            self.round = round_number
            self._find_mover(out)

    def _end(self, ending: i64) -> None:
        self.finish(ending)
        self._standings = standings(self.rule_caller, self.table)
        if type(self.table.turn) is not int or not 0 <= self.table.turn < self.game.seats:
            self.table.turn = 0

    def _find_mover(self, out: tuple[int, ...]) -> None:
        turn, rule_caller = self.table.turn, self.rule_caller
        last: int = rule_caller.seats - 1
        if type(turn) is int or not (type(turn) is list or hasattr(turn, "__iter__")):
            self.seat = rule_caller.whole(turn, "state.turn", 0, last)
            self.waiting = _NO_SEATS
            if out and turn in out:
                complaint = "gave the turn to a seat that is out. Call state.next_turn() afterwards"
                raise rule_caller.fault("apply", complaint)
        else:
            seats = [rule_caller.whole(seat, "each seat of state.turn", 0, last) for seat in turn]
            self.table.turn = seats
            chosen = self.chosen
            self.waiting = [at for at in range(last + 1) if at in seats and at not in out and at not in chosen]
            if not self.waiting:
                raise rule_caller.fault("resolve", "left the turn with no seat that is still to choose")
            self.seat = self.waiting[0]

    def menu(self, seat: i64) -> LegalActions:
        if not self._menus:
            self._menus = [None] * int(self.rule_caller.seats)
        menu = self._menus[seat]
        if menu is None:
            menu = self._menus[seat] = self.rule_caller.menu(self.table, seat)
        return menu

    def list_actions(self, legal: IntBuffer) -> None:
        for entry in self.menu(self.seat).entries:
            legal.add(entry.number)

    def step(self, action: i64) -> None:
        seat, rule_caller = self.seat, self.rule_caller
        if self.steps == 0 and not self.waiting:
            self.opener = seat
        self.steps += 1
        if self.waiting:
            self.chosen = self.chosen.copy()
            self.chosen[seat] = action
            if len(self.waiting) > 1:
                self.waiting = self.waiting[1:]
                self.seat = self.waiting[0]
                return
            chosen = self.chosen
            choices = {each: self.menu(each).action(chosen[each]) for each in sorted(chosen)}
            self.chosen, self.waiting = _NO_CHOICES, _NO_SEATS
            rule_caller.resolve(self.table, choices)
        else:
            rule_caller.apply(self.table, seat, self.menu(seat).action(action))
        self._menus = _NO_MENUS
        self.begin()

    def sealed(self) -> i64:
        return len(self.chosen)

    def copy(self, rng: Rng) -> EngineState:
        """A search makes many copies of one state, so the menus that each would need are made first, and shared."""
        if self.ending == PLAYING:
            in_step = rng.state == self.rng.state
            self.menu(self.seat)
            for seat in self.waiting:
                self.menu(seat)
            if in_step:  # `actions` may have rolled a die
                rng.state = self.rng.state
        twin = self.with_table(copy_state(self.table, rng, Memo()))
        twin._menus = [menu if menu is not None and menu.shareable else None for menu in self._menus]
        return twin

    def with_table(self, table: Any) -> PlainState:
        """This state, with another table."""
        twin = PlainState(self.plain, table)
        twin.seat, twin.round, twin.ending, twin.handicaps = self.seat, self.round, self.ending, self.handicaps
        twin.steps, twin.opener, twin._standings = self.steps, self.opener, self._standings
        twin.waiting, twin.chosen = self.waiting, self.chosen
        return twin

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        self.rule_caller.begin_change(self.table, False)
        self.plain.stock.give(self.table, seat, self.game.cards[card], count)
        self.rule_caller.cover(self.table, "give")
        self._menus = _NO_MENUS

    def score(self, seat: i64) -> float:
        return self.rule_caller.score(self.table, seat)

    def standing(self, seat: i64) -> float:
        return self.score(seat) if self.ending == PLAYING else float(self._standings[seat])

    def in_play(self, seat: i64) -> bool:
        out: tuple[int, ...] = self.table._out
        return not out or seat not in out

    def role_of(self, seat: i64) -> i64:
        return self.rule_caller.role_of(self.table, seat)

    def team_of(self, seat: i64) -> i64:
        return self.rule_caller.team_of(self.table, seat)

    def action_name(self, action: Any) -> str:
        if self.ending == PLAYING:
            self.menu(self.seat)  # in a new process, names are known once they have been on offer
        return self.game.action_name(operator.index(action))

    def data(self) -> dict[str, Any]:
        return self.plain.positions.write(self, self.table, None)

    def view_of(self, seat: i64) -> View:
        return PlainView(self, seat)

    def picture(self) -> str:
        return narration.picture(self.table)

    def measure_game(self, row: FloatBuffer) -> None:
        row.add(MISSING if self.opener == NOBODY else float(self.opener + 1))

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        for name in self.plain.stock.measured:
            row.add(number_of(self.table, name, seat))

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        row.add(self.score(seat))
        self.measure_seat(seat, row)


@final
class PlainView(View):
    """Each thing on the table is an attribute: a copy, with None for whatever this seat does not see."""

    def __init__(self, state: PlainState, seat: i64) -> None:
        super().__init__(state, seat)
        self._plain: Final = state

    def __getattr__(self, name: str) -> Any:
        table = self._plain.table
        if name == "everyone":
            return table.everyone
        things: dict[str, Any] = table.__dict__
        if name not in things:
            raise AttributeError(f"the view has no '{name}'. The table holds: {', '.join(things)}")
        copies = Memo()
        copies.add(table, self)
        copies.add(table.rng, self)
        value = copied(things[name], copies)
        determinization.blank(copies, self.seat)
        return value

    def data(self) -> dict[str, Any]:
        copies = Memo()
        table = copy_state(self._plain.table, Rng(), copies)
        determinization.blank(copies, self.seat)
        return self._plain.plain.positions.write(self._plain, table, self.seat)

    def determinize(self, rng: Rng) -> EngineState:
        """The other seats' sealed choices are taken back, so that it makes no difference who was asked first."""
        copies = Memo()
        state, seat = self._plain, self.seat
        table = copy_state(state.table, rng, copies)
        determinization.redraw(copies, seat, table.seats, table._backs, rng)
        twin = state.with_table(table)
        if state.waiting:
            others = sorted([each for each in [*state.chosen, *state.waiting] if each != seat])
            twin.chosen = {each: action for each, action in state.chosen.items() if each == seat}
            twin.waiting = [seat, *others] if int(seat) in state.waiting else others
            twin.seat = twin.waiting[0]
            twin.steps -= len(state.chosen) - len(twin.chosen)
        return twin
