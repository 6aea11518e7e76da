# compiled by mypyc
"""What `state.ask` calls. It gives the rules the answers that are known, and stops them at the first open question."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from simcli.adapters.python_game.asking import question
from simcli.adapters.python_game.asking.question import Picks, Question
from simcli.adapters.python_game.encoding import as_text
from simcli.adapters.python_game.table_contents import pieces
from simcli.authoring.pieces import ALL_SEATS
from simcli.authoring.state import Paused
from simcli.authoring.tracking.copying import PILE_CLASS, SECRET_CLASS, SET_ITEM, Memo, copied, is_constant
from simcli.authoring.tracking.journal import SHOWN, TOOK
from simcli.authoring.tracking.pile_visibility import PileTracker

if TYPE_CHECKING:
    from simcli.adapters.python_game.rule_calls import RuleCaller

MOST_QUESTIONS: Final = 300  # in one action, which is run again from its start for each answer
_PAUSED: Final[Any] = Paused


class DivergedError(Exception):
    """With the same answers, the rules did not come to the same questions."""


@final
class Step:
    """One call of `state.ask`: a question for each seat that it names."""

    def __init__(self, questions: list[Question], picks: list[Picks], chance: int, dealt: list[Any] | None) -> None:
        self.questions: Final = questions
        self.picks: Final = picks  # by question; empty while the step is open
        self.chance: Final = chance  # the state of the generator after the answers, or -1 if nobody had a choice
        self.dealt: Final = dealt  # in a sample: the piles, rows and secrets that the table has from here on


@final
class Asker:
    def __init__(self, rule_caller: RuleCaller, table: Any, script: list[Step]) -> None:
        self._rule_caller: Final = rule_caller
        self._table: Final = table
        self._script: Final = script
        self.steps: Final[list[Step]] = []  # that have been answered
        self.open: list[Question] = []
        # Where the script was written on a table with other secrets, this finds the picks that stand for its own.
        self.translate: Callable[[Question, Question, Picks], Picks] | None = None

    def ask(
        self,
        who: Any,
        verb: Any,
        options: Any,
        exactly: Any,
        up_to: Any,
        at_least: Any,
        optional: bool,
        ordered: bool,
        secret: bool,
    ) -> Any:
        at = len(self.steps)
        known = self._script[at] if at < len(self._script) else None
        if at >= MOST_QUESTIONS:
            raise RecursionError(
                f"one action has asked {at} questions. End it sooner, and offer a new one in actions()"
            )
        if known is not None and known.dealt is not None:
            self._redeal(known.dealt)
        is_one = type(who) is int or not hasattr(who, "__iter__")
        seats: list[int] = [self._table._seat(who)] if is_one else sorted({self._table._seat(each) for each in who})
        questions: list[Question] = []
        for seat in seats:
            own = [options, exactly, up_to, at_least]
            own = own if is_one else [_of_seat(each, seat) for each in own]
            questions.append(question.made(seat, verb, own[0], own[1], own[2], own[3], optional, ordered))
            questions[-1].is_secret = secret
        step = self._answered(questions, known)
        self.steps.append(step)
        if is_one:
            return questions[0].value(step.picks[0])
        if step.chance >= 0 and self._table._pile_tracker is not None:
            self._table._pile_tracker.journal.sealed = True
        return {each.seat: each.value(step.picks[place]) for place, each in enumerate(questions)}

    def _answered(self, questions: list[Question], known: Step | None) -> Step:
        if known is None or self.translate is not None:
            for each in questions:
                each.is_from_hand = self._is_from_hand(each)
        if known is None:
            forced = [picks for picks in [each.only_answer() for each in questions] if picks is not None]
            if len(forced) == len(questions):
                return Step(questions, forced, -1, None)
        elif not _are_alike(questions, known.questions, self.translate is None):
            raise DivergedError
        elif known.picks or not questions:
            if known.chance >= 0:
                self._table.rng.state = known.chance
            translate = self.translate
            if translate is None:
                return known
            picks = [translate(new, known.questions[at], known.picks[at]) for at, new in enumerate(questions)]
            return Step(questions, picks, known.chance, known.dealt)
        self.open = questions
        raise _PAUSED

    def _is_from_hand(self, asked: Question) -> bool:
        """Whether the options all lie in one hidden pile, or have just been taken from such piles."""
        tracker: PileTracker | None = self._table._pile_tracker
        if tracker is None or not asked.options or asked.form == question.YES_OR_NO:
            return False
        shown = [event.pile for event in tracker.journal.events if event.kind == SHOWN and event.detail != ALL_SEATS]
        for pile in tracker.piles():
            if type(pile) is PILE_CLASS and pile.seen_by != ALL_SEATS and pile.seen_by >> asked.seat & 1:
                shown.append(pile)
        for pile in shown:
            if _holds(pile, asked.options):
                return True
        drawn = [card for event in tracker.journal.events if event.kind == TOOK for card in event.cards]
        return len(drawn) > 0 and _holds(drawn, asked.options)

    def _redeal(self, dealt: list[Any]) -> None:
        """The rules may have the piles in variables, so each is changed in place."""
        self._rule_caller.end_change(self._table, "apply")
        own = pieces(self._table)
        if [_shape(piece) for piece in own] != [_shape(piece) for piece in dealt]:
            raise DivergedError
        for piece, wanted in zip(own, dealt, strict=True):
            if type(piece) is SECRET_CLASS:
                piece.held = copied(wanted.held, Memo())
                continue
            for at, card in enumerate(wanted):
                if is_constant(card) or as_text(card) != as_text(piece[at]):
                    SET_ITEM(piece, at, copied(card, Memo()))
            if type(piece) is PILE_CLASS:
                piece.memory = wanted.memory
        self._rule_caller.begin_change(self._table, False)


def _of_seat(given: Any, seat: int) -> Any:
    if not isinstance(given, dict):
        return given
    if seat not in given:
        raise ValueError(f"several seats are asked, so a dict must have an entry for each. It has none for seat {seat}")
    return given[seat]


def _are_alike(questions: list[Question], others: list[Question], in_size: bool) -> bool:
    if len(questions) != len(others):
        return False
    for at, one in enumerate(questions):
        other = others[at]
        if one.seat != other.seat or one.verb != other.verb or (in_size and len(one.options) != len(other.options)):
            return False
    return True


def _holds(pile: list[Any], cards: list[Any]) -> bool:
    for card in cards:
        if card not in pile:
            return False
    return True


def _shape(piece: Any) -> tuple[Any, int]:
    return type(piece), 1 if type(piece) is SECRET_CLASS else len(piece)
