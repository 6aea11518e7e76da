# compiled by mypyc
"""Numbers, names and options for actions that are any Python values."""

from __future__ import annotations

import enum
import hashlib
import re
from typing import Any, Final, final

from mypy_extensions import i64

from simcli import names
from simcli.api.cards import Card
from simcli.api.plain.copying import is_fixed
from simcli.core.buffers import SPARSE

_NUMBER: Final = re.compile(r"[(\[#]?[a-zA-Z]?[-+]?\d[\d,.:/x()\[\]-]*")


@final
class Entry:
    """All the actions of one name."""

    def __init__(self, number: i64) -> None:
        self.number: Final = number
        self.last_menu: i64 = 0


@final
class Menu:
    """What one seat may do in one position."""

    def __init__(self) -> None:
        self.entries: Final[list[Entry]] = []
        self.actions: Final[list[Any]] = []  # the same, as the rules gave them
        self.shareable = True  # no action holds a part of the state, so copies of the state can use it too

    def action(self, number: i64) -> Any:
        for at, entry in enumerate(self.entries):
            if entry.number == number:
                return self.actions[at]
        raise KeyError(number)


@final
class Catalogue:
    """An action's number follows from its name alone, and so is the same in every process and every game."""

    def __init__(self, author: Any, options: list[str]) -> None:
        self.names: Final[dict[int, str]] = {}
        self.option_of: Final[dict[int, int]] = {}
        self._author: Final = author
        self._options: Final = options
        self._by_name: Final[dict[str, Entry]] = {}
        self._by_action: Final[dict[Any, Entry]] = {}  # of the actions that never change
        self._menus: i64 = 0

    def menu(self, actions: Any) -> Menu:
        """Actions of one name are the same action, as when a hand holds a card twice."""
        listed: list[Any] = actions if type(actions) is list else _listed(actions)
        menu = Menu()
        self._menus += 1
        for action in listed:
            try:
                entry = self._by_action.get(action)
            except TypeError:
                entry = None
            if entry is None:
                entry = self._entry(action)
                if is_fixed(action):
                    self._by_action[action] = entry
                else:
                    menu.shareable = False
            if entry.last_menu != self._menus:
                entry.last_menu = self._menus
                menu.entries.append(entry)
                menu.actions.append(action)
        return menu

    def _entry(self, action: Any) -> Entry:
        name = name_of(action)
        entry = self._by_name.get(name)
        if entry is not None:
            return entry
        digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=6).digest()
        number = int.from_bytes(digest, "big") | SPARSE
        if number in self.names:
            raise ValueError(f"the actions '{name}' and '{self.names[number]}' get the same number. Reword one")
        option = str(self._author.option(action) or _without_numbers(action, self._author._cards) or "choose")
        option = names.find(option, self._options) or option
        if option not in self._options:
            self._options.append(option)
        self.names[number], self.option_of[number] = name, self._options.index(option)
        entry = self._by_name[name] = Entry(number)
        return entry


def _listed(actions: Any) -> list[Any]:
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


def _without_numbers(action: Any, cards: Any) -> str:
    """`bid 3` becomes `bid`, and `buy 2 wood` becomes `buy wood`. A card's name stays whole."""
    if isinstance(action, Card):
        return str(action)
    if type(action) is tuple or isinstance(action, list):
        return " ".join([word for word in [_without_numbers(part, cards) for part in action] if word])
    name = name_of(action)
    kept = " ".join([word for card in cards if f" {card} " in f" {name} " for word in str(card).split()]).split()
    return " ".join([word for word in name.split() if word in kept or not _NUMBER.fullmatch(word)])
