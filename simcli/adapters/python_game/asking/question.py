# compiled by mypyc
"""One question to one seat.

An answer is made of picks, one at a time, so that a menu is never longer than the options.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, Final, final

from simcli.adapters.python_game.action_table import ActionEntry, ActionTable, LegalActions, listed, name_of
from simcli.inputs import names

Picks = tuple[int, ...]  # places among the options, in the order in which they were picked

# The forms of a question.
YES_OR_NO: Final = 0
ONE: Final = 1
SEVERAL: Final = 2
ORDER: Final = 3
STOP: Final = -1  # in place of a pick: no, none, or no more


@final
class Question:
    def __init__(self, seat: int, verb: str, form: int, options: list[Any], least: int, most: int) -> None:
        self.seat: Final = seat
        self.verb: Final = verb
        self.form: Final = form
        self.options: Final = options
        self.least: Final = min(least, len(options))
        self.most: Final = min(most, len(options))
        self.is_secret = False  # the rules have said so
        self.is_from_hand = False  # the options are cards that some other seat does not see
        self._entries: list[ActionEntry] = []  # by option

    def only_answer(self) -> Picks | None:
        """None if the seat has a choice."""
        options = self.options
        if self.least != self.most:
            return None
        if self.most > 0 and (self.most < len(options) or self.form == ORDER):
            first = options[0]
            if len(options) > 1 and not (isinstance(first, (str, int)) and options.count(first) == len(options)):
                return None
        return tuple(range(self.most))

    def value(self, picks: Picks) -> Any:
        """What the rules get."""
        if self.form == YES_OR_NO:
            return len(picks) > 0
        if self.form == ONE:
            return self.options[picks[0]] if picks else None
        return [self.options[at] for at in picks]

    def action(self, at: int, picks: Picks) -> Any:
        """A pick as a strategy sees it, after those that have been made."""
        if self.form == YES_OR_NO:
            return f"do not {self.verb}" if at == STOP else self.verb
        if at == STOP:
            return f"{self.verb} no more" if picks else f"{self.verb} nothing"
        return (self.verb, self.options[at])

    def name_options(self, table: ActionTable, user_state: Any) -> None:
        """Call it once, with the table on which the options lie."""
        self._entries = table.answers([self.action(at, ()) for at in range(len(self.options))], user_state)

    def menu(self, picks: Picks, table: ActionTable) -> LegalActions:
        legal = LegalActions()
        for at, entry in enumerate(self._entries):
            if len(picks) < self.most and at not in picks and entry not in legal.entries:
                legal.entries.append(entry)
                legal.actions.append(self.action(at, picks))
        if len(picks) >= self.least:
            legal.actions.append(self.action(STOP, picks))
            legal.entries.append(table.answers([legal.actions[-1]], None)[0])
        legal.shareable = False  # it is quickly made again
        return legal

    def pick_of(self, number: int, picks: Picks) -> int:
        for at, entry in enumerate(self._entries):
            if int(entry.number) == number and at not in picks:
                return at
        return STOP

    def names_of(self, picks: Iterable[int]) -> list[str]:
        return [self.verb if self.form == YES_OR_NO else name_of(self.options[at]) for at in picks]

    def in_words(self, picks: Picks) -> str:
        verb, least, most = self.verb, self.least, self.most
        so_far = f" So far: {names.listing(self.names_of(picks))}." if picks else ""
        if self.form == YES_OR_NO:
            return f"Do you want to {verb}?"
        if self.form == ORDER:
            return f"Choose the order in which to {verb}: which is {'next' if picks else 'first'}?{so_far}"
        if most == 1:
            what = "a number" if all(type(each) is int for each in self.options) and not self.is_from_hand else "one"
            return f"Choose {what} to {verb}{'' if least else ', or none'}."
        count = f"{most}" if least == most else f"{least} to {most}" if least else f"up to {most}"
        return f"Choose {count} to {verb}, one at a time.{so_far}"


def made(
    seat: int, verb: Any, options: Any, exactly: Any, up_to: Any, at_least: Any, optional: bool, ordered: bool
) -> Question:
    """From the arguments of `State.ask`."""
    if not isinstance(verb, str) or not verb.strip():
        raise TypeError('a question needs the words for what the seat does, as in: state.ask(seat, "discard", hand)')
    is_counted = exactly is not None or up_to is not None or at_least is not None
    if options is None:
        if is_counted or ordered:
            raise TypeError(f"there are no options to {verb}. Give them after the words, as a list")
        return Question(seat, verb, YES_OR_NO, [True], 0, 1)
    if isinstance(options, str) or not hasattr(options, "__iter__"):
        raise TypeError(f"the options to {verb} must be a list, or a range of numbers, not {options!r}")
    own = listed(options)
    if not is_counted and not ordered:
        return Question(seat, verb, ONE, own, 0 if optional else 1, 1)
    if optional or (exactly is not None and (up_to is not None or at_least is not None)):
        raise TypeError("give exactly=, or else up_to= and at_least=. optional= is for a choice of one")
    if exactly is not None or not is_counted:
        least = most = len(own) if exactly is None else max(0, operator.index(exactly))
    else:
        least = 0 if at_least is None else max(0, operator.index(at_least))
        most = max(least, len(own)) if up_to is None else max(0, operator.index(up_to))
    if least > most:
        raise ValueError(f"at_least={least} is more than up_to={most}")
    return Question(seat, verb, ORDER if ordered else SEVERAL, own, least, most)
