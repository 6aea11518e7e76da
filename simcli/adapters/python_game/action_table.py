# compiled by mypyc
"""Numbers, names and options for actions that are any Python values."""

from __future__ import annotations

import enum
import hashlib
import re
from typing import Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game.encoding import as_text
from simcli.authoring.cards import Card
from simcli.authoring.tracking.copying import is_immutable
from simcli.authoring.tracking.moves import is_hand
from simcli.authoring.tracking.scan import StateScan
from simcli.engine.buffers import SPARSE
from simcli.inputs import names

_NUMBER: Final = re.compile(r"[(\[#]?[a-zA-Z]?[-+]?\d[\d,.:/x()\[\]-]*")


@final
class ActionEntry:
    """The name of an action."""

    def __init__(self, number: i64) -> None:
        self.number: Final = number
        self.last_call: i64 = 0
        self.action: Any = None  # what it stood for in that menu
        self.is_answer = False  # its option may so far only have been the answer to a question


@final
class LegalActions:
    """What one seat may do in one position."""

    def __init__(self) -> None:
        self.entries: Final[list[ActionEntry]] = []
        self.actions: Final[list[Any]] = []  # the same, as the rules gave them
        self.shareable = True  # no action holds a part of the state, so copies of the state can use it too

    def action(self, number: i64) -> Any:
        for at, entry in enumerate(self.entries):
            if entry.number == number:
                return self.actions[at]
        raise KeyError(number)


@final
class ActionTable:
    """An action's number follows from its name alone, and so is the same in every process and every game."""

    def __init__(self, user_game: Any, options: list[str]) -> None:
        self.names: Final[dict[int, str]] = {}
        self.option_of: Final[dict[int, int]] = {}
        self._user_game: Final = user_game
        self._options: Final = options
        self._by_folded_option: Final[dict[str, int]] = {}
        self._card_names: Final[set[str]] = {str(card) for card in user_game._cards.values()}
        self._by_name: Final[dict[str, ActionEntry]] = {}
        self._by_action: Final[dict[Any, ActionEntry]] = {}  # of the actions that never change
        self._calls: i64 = 0
        self._changing: i64 = 0  # the latest call that had an action which can change
        self.answer_options: Final[set[int]] = set()  # those that `actions` has never offered

    def legal_for(self, actions: Any, user_state: Any) -> LegalActions:
        """Equal actions are one action, as when a hand holds a card twice. Unlike ones of one name are numbered."""
        legal = LegalActions()
        self._calls += 1
        own: list[Any] = actions if type(actions) is list else listed(actions)
        for action in own:
            entry = self._in_menu(action, user_state, False)
            if entry.is_answer:
                entry.is_answer = False
                self.answer_options.discard(self.option_of[entry.number])
            if entry.last_call != self._calls:
                entry.last_call, entry.action = self._calls, action
                legal.entries.append(entry)
                legal.actions.append(action)
        legal.shareable = self._changing != self._calls
        return legal

    def answers(self, actions: list[Any], user_state: Any) -> list[ActionEntry]:
        """An entry for each answer to a question. Equal answers have the same."""
        entries = []
        self._calls += 1
        for action in actions:
            entry = self._in_menu(action, user_state, True)
            entry.last_call, entry.action = self._calls, action
            entries.append(entry)
        return entries

    def _in_menu(self, action: Any, user_state: Any, is_answer: bool) -> ActionEntry:
        try:
            entry = self._by_action.get(action)
        except TypeError:
            entry = None
        if entry is None:
            entry = self._entry(action, is_answer)
            if is_immutable(action):
                self._by_action[action] = entry
            else:
                self._changing = self._calls
        first, count = entry, 1
        while entry.last_call == self._calls and not _are_alike(entry.action, action, user_state):
            count += 1
            name = f"{self.names[first.number]} ({count})"
            entry = self._by_name.get(name) or self._new_entry(name, self.option_of[first.number])
        return entry

    def _entry(self, action: Any, is_answer: bool) -> ActionEntry:
        name = name_of(action)
        entry = self._by_name.get(name)
        if entry is not None:
            return entry
        own = None if is_answer else self._user_game.option(action)
        option = str(own or _without_numbers(action, self._card_names) or "choose")
        index = self._by_folded_option.setdefault(names.fold(option), len(self._options))
        if index == len(self._options):
            self._options.append(option)
            self.answer_options.add(index)
        entry = self._new_entry(name, index)
        entry.is_answer = index in self.answer_options
        return entry

    def _new_entry(self, name: str, option: int) -> ActionEntry:
        digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=6).digest()
        number = int.from_bytes(digest, "big") | SPARSE
        if number in self.names:
            raise ValueError(f"the actions '{name}' and '{self.names[number]}' get the same number. Reword one")
        self.names[number], self.option_of[number] = name, option
        entry = self._by_name[name] = ActionEntry(number)
        return entry


def _are_alike(one: Any, other: Any, user_state: Any) -> bool:
    """Objects that can change, such as two units, are alike only as equal cards of one hand."""
    if one is other:
        return True
    if isinstance(one, str) or type(one) is int:
        return isinstance(one, str) == isinstance(other, str) and type(other) is not bool and bool(one == other)
    if type(one) is not type(other):
        return False
    if isinstance(one, (tuple, list)):
        if len(one) != len(other):
            return False
        for at, part in enumerate(one):
            if not _are_alike(part, other[at], user_state):
                return False
        return True
    if not is_immutable(one) and not isinstance(one, (dict, set)):
        hands = [{id(card) for card in pile} for pile in StateScan(user_state, False).piles if is_hand(pile)]
        if not any(id(one) in hand and id(other) in hand for hand in hands):
            return False
    try:
        return as_text(one) == as_text(other)
    except TypeError:
        return bool(one == other)


def listed(actions: Any) -> list[Any]:
    return sorted(actions, key=name_of) if isinstance(actions, (set, frozenset)) else list(actions)


def name_of(action: Any) -> str:
    if isinstance(action, enum.Enum):
        return str(action.name).lower()
    if isinstance(action, str):
        return str(action)
    if type(action) is tuple or isinstance(action, list):
        return " ".join([name_of(part) for part in action])
    if isinstance(action, (set, frozenset)):
        return " ".join(sorted([name_of(part) for part in action]))
    own: Any = getattr(action, "name", None)
    has_text: Any = type(action).__str__
    text = own if isinstance(own, str) and has_text is object.__str__ else str(action)
    if " at 0x" in text:
        raise TypeError(f"an action holds a {type(action).__name__}, which has no name. Give it a `name` or a __str__")
    return text


def _without_numbers(action: Any, cards: set[str]) -> str:
    """`bid 3` becomes `bid`, and `buy 2 wood` becomes `buy wood`. A card's name stays whole."""
    if isinstance(action, Card):
        return str(action)
    if type(action) is tuple or isinstance(action, list):
        return " ".join([word for word in [_without_numbers(part, cards) for part in action] if word])
    words = name_of(action).split()
    spans = [words[first:last] for last in range(len(words) + 1) for first in range(last)] if cards else []
    kept = {word for span in spans if " ".join(span) in cards for word in span}
    return " ".join([word for word in words if word in kept or not _NUMBER.fullmatch(word)])
