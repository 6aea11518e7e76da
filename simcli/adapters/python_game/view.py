# compiled by mypyc
"""What a seat knows of a game in plain Python."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game import determinization, seat_text
from simcli.adapters.python_game.asking import samples, telling
from simcli.adapters.python_game.reading.reader import Reader
from simcli.adapters.python_game.tables import History, copy_state
from simcli.authoring.tracking.copying import Memo, copied
from simcli.engine.features import Features, combine, key_of, squashed
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.engine.view import View

if TYPE_CHECKING:
    from simcli.adapters.python_game.state import PlainState

_CHOSEN: Final[i64] = key_of("times chosen")
_LAST: Final[i64] = key_of("last chosen")
_EXTRA: Final[i64] = key_of("extra")


@final
class PlainView(View):
    """Each thing on the table is an attribute: a copy, with None for whatever this seat does not see."""

    def __init__(self, state: PlainState, seat: i64) -> None:
        super().__init__(state, seat)
        self._plain: Final = state
        self._counted: History | None = None  # `_chosen` and `_last` hold the seat's actions up to this one
        self._chosen: Final[dict[int, int]] = {}  # by the key of an option
        self._last: i64 = 0
        self._reader: Reader | None = None  # that read the latest position

    def __getattr__(self, name: str) -> Any:
        return self._thing(name)

    def _thing(self, name: str) -> Any:
        user_state = self._plain.user_state
        if name == "everyone":
            return user_state.everyone
        attributes: dict[str, Any] = user_state.__dict__
        if name not in attributes:
            if name == "question":
                return telling.asked(self._plain, self.seat)
            raise AttributeError(f"the view has no '{name}'. The table holds: {', '.join(attributes)}")
        memo = Memo()
        memo.add(user_state, self)
        memo.add(user_state.rng, self)
        value = copied(attributes[name], memo)
        determinization.mask_unseen(memo, self.seat)
        return value

    @property
    def action(self) -> Any:
        """A game that keeps a `state.action` of its own finds that here."""
        return self._thing("action") if "action" in self._plain.user_state.__dict__ else self._action

    def _table(self) -> Any:
        memo = Memo()
        user_state = copy_state(self._plain.user_state, Rng(), memo)
        determinization.mask_unseen(memo, self.seat)
        return user_state

    def data(self) -> dict[str, Any]:
        data, asked = self._plain.plain.positions.write(self._plain, self._table(), self.seat), self._asked()
        return data if asked is None else {**data, "question": asked.as_data()}

    def _asked(self) -> Any:
        return telling.asked(self._plain, self.seat)

    def prompt(self) -> str:
        return "" if self._asked() is None else str(self._asked().text)

    def picture(self) -> str:
        return seat_text.picture(self._plain.plain.user_game, self)

    def add_features(self, features: Features) -> None:
        """The table; what this seat has done, which tells it what is in its own deck, for one; and the game's own."""
        game = self._plain.plain
        self._reader = game.reader(features.facts)
        self._reader.add_position(self._plain.user_state, self.seat, features)
        if self._plain.pending is not None:
            telling.add_features(self._plain, self.seat, features)
        features.memories = features.keys.count
        for step in self._own_steps(self._counted):
            self._last = game.action_words(step.action).option
            self._chosen[self._last] = self._chosen.get(self._last, 0) + 1
        self._counted = self._plain.history
        for option, count in self._chosen.items():
            features.place(option, _CHOSEN, squashed(float(count)))
        features.flag(_LAST, self._last)
        for name, value in game.rule_caller.extra_features(self):
            features.amount(combine(_EXTRA, key_of(name)), value)

    def add_action_features(self, action: i64, features: Features) -> None:
        super().add_action_features(action, features)
        reader = self._reader
        if reader is not None and reader.facts:
            reader.add_relations(reader.parts_of(self._plain, self.seat, action), features)

    def add_action_details(self, action: i64, features: Features) -> None:
        reader = self._reader
        if reader is not None and reader.facts and not self._plain.waiting:
            parts = reader.parts_of(self._plain, self.seat, action)
            if parts.is_tried:
                reader.add_trial(self._plain, self.seat, action, parts.verb, features)

    def _own_steps(self, since: History | None) -> list[History]:
        """In the order in which they were taken."""
        steps, step = [], self._plain.history
        while step is not None and step is not since:
            if step.seat == self.seat:
                steps.append(step)
            step = step.before
        steps.reverse()
        return steps

    def determinize(self, rng: Rng) -> EngineState:
        """The other seats' sealed choices are taken back, so that it makes no difference who was asked first."""
        memo = Memo()
        state, seat = self._plain, self.seat
        user_state = copy_state(state.user_state, rng, memo)
        determinization.resample_unseen(memo, seat, user_state, rng)
        clone = state.with_user_state(user_state)
        clone.history = None  # the name of another seat's action may be a secret
        for step in self._own_steps(None):
            clone.history = History(seat, step.action, clone.history)
        if state.pending is not None:
            samples.take_up(state, clone, seat)
        elif state.waiting:
            others = sorted([each for each in [*state.chosen, *state.waiting] if each != seat])
            clone.chosen = {each: action for each, action in state.chosen.items() if each == seat}
            clone.waiting = [seat, *others] if int(seat) in state.waiting else others
            clone.seat = clone.waiting[0]
            clone.steps -= len(state.chosen) - len(clone.chosen)
        return clone
