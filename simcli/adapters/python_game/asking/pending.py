# compiled by mypyc
"""An action that has stopped at a question.

Python cannot copy a function that is half done, and a search copies the state at every decision. So a question stops
the rules with an exception. Once it is answered, the action is run again on a copy of the table from before it, with
the answers so far. Nothing here changes once it is made, so copies of a state share it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from simcli.adapters.python_game.action_table import LegalActions
from simcli.adapters.python_game.asking.asker import Asker, DivergedError, Step
from simcli.adapters.python_game.asking.question import STOP, Picks, Question
from simcli.adapters.python_game.tables import copy_state
from simcli.authoring.state import Paused
from simcli.authoring.tracking.copying import Memo, copied
from simcli.engine.rng import Rng

if TYPE_CHECKING:
    from simcli.adapters.python_game.rule_calls import RuleCaller
    from simcli.adapters.python_game.state import PlainState

_PAUSED: Final[Any] = Paused
_OBJECT: Final[Any] = object


@final
class Call:
    """An action, or the last of some sealed choices, and the state in which it was taken."""

    def __init__(self, start: PlainState, action: int, argument: Any, around: Any) -> None:
        self.start: Final = start
        self.action: Final = action
        self.argument: Final = argument  # of `apply` or `resolve`. It may hold parts of the table of `start`.
        self.around: Final = around  # see `PlainState.around_change`

    def run(self, table: Any, argument: Any, script: list[Step], translate: Any = None) -> Asker:
        rule_caller = self.start.rule_caller
        asker = table._asker = Asker(rule_caller, table, script)
        asker.translate = translate
        try:
            if self.start.waiting:
                rule_caller.resolve(table, argument)
            else:
                rule_caller.apply(table, self.start.seat, argument)
        except _PAUSED:
            rule_caller.end_change(table, "apply")
        finally:
            _OBJECT.__setattr__(table, "_asker", None)
        if len(asker.steps) + (len(asker.open) > 0) < len(script):
            raise DivergedError
        return asker

    def run_again(self, rng: Rng, script: list[Step], translate: Any = None) -> tuple[Any, Asker]:
        """On a new table, which has `rng`."""
        memo = Memo()
        rng.state, rng.drawn = self.start.rng.state, self.start.rng.drawn
        table = copy_state(self.start.user_state, rng, memo)
        if self.around is None:
            return table, self.run(table, copied(self.argument, memo), script, translate)
        with self.around():
            asker = self.run(table, copied(self.argument, memo), script, translate)
        return table, asker


@final
class Pending:
    def __init__(self, call: Call, script: list[Step], questions: list[Question]) -> None:
        self.call: Final = call
        self.script: Final = script  # the steps that have been answered
        self.questions: Final = questions
        self.picks: list[Picks] = []  # by question
        self.left: list[int] = []  # the places of the questions that are still open, the mover's first
        self.dealt: list[Any] | None = None  # see `Step`
        self.is_sample = False
        self.shows_unseen = False  # in a sample: its seat was offered cards that it could not know
        self.moves: tuple[tuple[int, int], ...] = ()  # each pick's number, and the state of the generator before it
        self.gifts: tuple[tuple[int, int, int], ...] = ()  # for `receive`, once the action is over

    def then(self, asker: Asker, table: Any) -> Pending:
        """The next question of the same action."""
        later = stopped(self.call, asker, table)
        later.is_sample, later.moves, later.gifts = self.is_sample, self.moves, self.gifts
        return later

    def copy(self) -> Pending:
        clone = Pending(self.call, self.script, self.questions)
        clone.picks, clone.left, clone.dealt = self.picks, self.left, self.dealt
        clone.is_sample, clone.moves, clone.gifts = self.is_sample, self.moves, self.gifts
        return clone

    def place_of(self, seat: int) -> int:
        """That of the seat's open question, or -1."""
        for at in self.left:
            if self.questions[at].seat == seat:
                return at
        return -1

    def menu(self, rule_caller: RuleCaller, seat: int) -> LegalActions:
        at = self.place_of(seat)
        return LegalActions() if at < 0 else self.questions[at].menu(self.picks[at], rule_caller.action_table)

    def after(self, action: int, chance: int) -> Pending:
        """After one pick of the mover's."""
        at, later = self.left[0], self.copy()
        asked = self.questions[at]
        pick = asked.pick_of(action, self.picks[at])
        later.moves, later.picks = (*self.moves, (action, chance)), self.picks.copy()
        if pick != STOP:
            later.picks[at] = (*self.picks[at], pick)
        if pick == STOP or len(later.picks[at]) >= asked.most:
            later.left = self.left[1:]
        return later

    def answered(self, chance: int) -> list[Step]:
        return [*self.script, Step(self.questions, self.picks, chance, self.dealt)]


def stopped(call: Call, asker: Asker, table: Any) -> Pending:
    """Of several seats that are asked at once, those without a choice have answered already."""
    pending = Pending(call, asker.steps, asker.open)
    for at, each in enumerate(asker.open):
        each.name_options(call.start.rule_caller.action_table, table)
        forced = each.only_answer() if len(asker.open) > 1 else None
        pending.picks.append(() if forced is None else forced)
        if forced is None:
            pending.left.append(at)
    return pending
