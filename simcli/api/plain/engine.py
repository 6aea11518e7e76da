# compiled by mypyc
"""The engine's state and view, over the table of a game in plain Python."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.api.plain import hiding, story
from simcli.api.plain.copying import Memo, copied, copy_state
from simcli.api.plain.menu import Menu
from simcli.api.plain.outcome import is_decided, number_of, standings
from simcli.core.buffers import MISSING, Actions, Numbers
from simcli.core.rng import Rng
from simcli.core.state import DRAW, NOBODY, PLAYING, UNFINISHED, WIN, State
from simcli.core.view import View

if TYPE_CHECKING:
    from simcli.api.plain.adapter import PlainGame


@final
class PlainState(State):
    def __init__(self, game: PlainGame, table: Any) -> None:
        super().__init__(game, table.rng)
        self.plain: Final = game
        self.table: Final = table
        self.steps: i64 = 0
        self.opener: i64 = NOBODY  # the seat that moved first
        # While several seats choose at once. These are replaced and never changed, so that copies share them.
        self.waiting: list[int] = []
        self.chosen: dict[int, int] = {}
        self._menus: dict[int, Menu] = {}  # by seat, for the table as it stands
        self._standings: list[int] = []

    def begin(self) -> None:
        self._settle()

    def _settle(self) -> None:
        """Reads from the table whether the game has ended, or else who moves."""
        table, game = self.table, self.plain
        round_number = game.whole(table.round, "state.round", 1, 1 << 40)
        if table._result is not None or (table._out and is_decided(game, table)):
            # If the last turn of a round ends the game, the next round has not been played.
            self.round = self.round if self.steps else round_number
            drawn = not table.everyone if table._result is None else table._result[1]
            self._end(DRAW if drawn else WIN)
        elif round_number > game.max_rounds or self.steps >= game.max_actions:
            self._end(UNFINISHED)
        else:
            self.round = round_number
            self._find_mover()

    def _end(self, ending: i64) -> None:
        self.finish(ending)
        self._standings = standings(self.plain, self.table)
        if type(self.table.turn) is not int or not 0 <= self.table.turn < self.game.seats:
            self.table.turn = 0

    def _find_mover(self) -> None:
        table, game = self.table, self.plain
        last: int = game.seats - 1
        if type(table.turn) is int or not hasattr(table.turn, "__iter__"):
            self.seat = game.whole(table.turn, "state.turn", 0, last)
            self.waiting = []
            if table._out and table.turn in table._out:
                raise game.fault("apply", "gave the turn to a seat that is out. Call state.next_turn() afterwards")
        else:
            table.turn = [game.whole(seat, "each seat of state.turn", 0, last) for seat in table.turn]
            seats: list[int] = sorted(set(table.turn) - set(table._out))
            self.waiting = [seat for seat in seats if seat not in self.chosen]
            if not self.waiting:
                raise game.fault("resolve", "left the turn with no seat that is still to choose")
            self.seat = self.waiting[0]

    def menu(self, seat: i64) -> Menu:
        menu = self._menus.get(seat)
        if menu is None:
            actions = self.plain.author.actions(self.table, seat)
            if actions is None or isinstance(actions, str):
                raise self.plain.fault("actions", f"must return a list of actions, not {actions!r}")
            menu = self.plain.catalogue.menu(actions)
            if not menu.actions:
                raise self.plain.fault("actions", f"gave seat {seat + 1} nothing to do. Offer 'pass', or end the game")
            self._menus[seat] = menu
        return menu

    def list_actions(self, legal: Actions) -> None:
        for number in self.menu(self.seat).actions:
            legal.add(number)

    def step(self, action: i64) -> None:
        seat = self.seat
        if self.steps == 0 and not self.waiting:
            self.opener = seat
        self.steps += 1
        if len(self.waiting) > 1:
            self.chosen, self.waiting = {**self.chosen, seat: action}, self.waiting[1:]
            self.seat = self.waiting[0]
            return
        covers = hiding.Covers(self.table.__dict__, self.game.seats)
        if self.waiting:
            chosen = {**self.chosen, seat: action}
            choices = {each: self.menu(each).actions[chosen[each]] for each in sorted(chosen)}
            self.chosen, self.waiting = {}, []
            self.plain.author.resolve(self.table, choices)
        else:
            self.plain.author.apply(self.table, seat, self.menu(seat).actions[action])
        covers.restore()
        self._menus = {}
        self._settle()

    def sealed(self) -> i64:
        return len(self.chosen)

    def copy(self, rng: Rng) -> State:
        twin = self.around(copy_state(self.table, rng, {}))
        twin._menus = {seat: menu for seat, menu in self._menus.items() if menu.shareable}
        return twin

    def around(self, table: Any) -> PlainState:
        """This state, with another table."""
        twin = PlainState(self.plain, table)
        twin.seat, twin.round, twin.ending, twin.handicaps = self.seat, self.round, self.ending, self.handicaps
        twin.steps, twin.opener, twin._standings = self.steps, self.opener, self._standings
        twin.waiting, twin.chosen = self.waiting, self.chosen
        return twin

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        self.plain.stock.give(self.table, seat, self.game.cards[card], count)

    def score(self, seat: i64) -> float:
        return self.plain.score(self.table, seat)

    def standing(self, seat: i64) -> float:
        return self.score(seat) if self.ending == PLAYING else float(self._standings[seat])

    def in_play(self, seat: i64) -> bool:
        return seat not in self.table._out

    def role_of(self, seat: i64) -> i64:
        return self.plain.role_of(self.table, seat)

    def team_of(self, seat: i64) -> i64:
        return self.plain.team_of(self.table, seat)

    def action_name(self, action: Any) -> str:
        if self.ending == PLAYING:
            self.menu(self.seat)  # in a new process, names are known once they have been on offer
        return self.game.action_name(operator.index(action))

    def data(self) -> dict[str, Any]:
        return self.plain.positions.write(self, self.table, None)

    def view_of(self, seat: i64) -> View:
        return PlainView(self, seat)

    def picture(self) -> str:
        return story.picture(self.table)

    def measure_game(self, row: Numbers) -> None:
        row.add(MISSING if self.opener == NOBODY else float(self.opener + 1))

    def measure_seat(self, seat: i64, row: Numbers) -> None:
        for name in self.plain.stock.measured:
            row.add(number_of(self.table, name, seat))

    def measure_round(self, seat: i64, row: Numbers) -> None:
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
        if name not in table.__dict__:
            raise AttributeError(f"the view has no '{name}'. The table holds: {', '.join(table.__dict__)}")
        copies: Memo = {id(table): self, id(table.rng): self}
        value = copied(table.__dict__[name], copies)
        hiding.blank(copies, self.seat)
        return value

    def data(self) -> dict[str, Any]:
        copies: Memo = {}
        table = copy_state(self._plain.table, Rng(), copies)
        hiding.blank(copies, self.seat)
        return self._plain.plain.positions.write(self._plain, table, self.seat)

    def imagine(self, rng: Rng) -> State:
        """The other seats' sealed choices are taken back, so that it makes no difference who was asked first."""
        copies: Memo = {}
        state, seat = self._plain, self.seat
        table = copy_state(state.table, rng, copies)
        hiding.redraw(copies, seat, table._backs, rng)
        twin = state.around(table)
        if state.waiting:
            others = sorted([each for each in [*state.chosen, *state.waiting] if each != seat])
            twin.chosen = {each: action for each, action in state.chosen.items() if each == seat}
            twin.waiting = [seat, *others] if int(seat) in state.waiting else others
            twin.seat = twin.waiting[0]
            twin.steps -= len(state.chosen) - len(twin.chosen)
        return twin
