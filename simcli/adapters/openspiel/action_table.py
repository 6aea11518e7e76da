"""Numbers, names and options for OpenSpiel's actions.

There, an action's name may depend on the position and the seat. Here, a number has one name. So our number is
OpenSpiel's own with a hash of the name above it: the same in every process, whatever that has played before.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from typing import Any

from simcli.adapters.openspiel.state import OWN_NUMBERS
from simcli.inputs import names

HASHES = 1 << 35
MAX_OPTIONS = 100  # up to this many names are each an option


class SpielActionTable:
    def __init__(self, names_seen: Sequence[Sequence[str]]) -> None:
        """`names_seen` holds, for each seat, the names that were on offer in the trial games."""
        by_seat = [[_tidy(name) for name in seat] for seat in names_seen]
        self.known = sorted({name for seat in by_seat for name in seat})
        self._prefixes = _seat_prefixes(by_seat)
        self._few = len({self._without_prefix(name) for name in self.known}) <= MAX_OPTIONS
        self.known_options = sorted({self._option(name) for name in self.known}, key=_natural)
        self.options = list(self.known_options)
        self.names: dict[int, str] = {}
        self.option_of: dict[int, int] = {}
        self._numbers: dict[tuple[int, str], int] = {}
        self._folded: dict[int, str] = {}

    def offered(self, state: Any, seat: int) -> list[int]:
        """Our numbers for the legal actions. Those whose names read alike get OpenSpiel's number added."""
        known, text = self._numbers, state.action_to_string
        keys = [(spiel_action, text(seat, spiel_action)) for spiel_action in state.legal_actions()]
        numbers = [known.get(key) or self._add(*key) for key in keys]
        folded = [self._folded[number] for number in numbers]
        if len(set(folded)) < len(folded):
            for index, (spiel_action, name) in enumerate(keys):
                if folded.count(folded[index]) > 1:
                    numbers[index] = self._add(spiel_action, name, f" #{spiel_action}")
        return numbers

    def bans_for(self, names_seen: Sequence[str]) -> list[str]:
        """These names and their options."""
        tidied = sorted(set(map(_tidy, names_seen)))
        return [*map(self._option, tidied), *tidied]

    def _add(self, spiel_action: int, text: str, suffix: str = "") -> int:
        if not 0 <= spiel_action < OWN_NUMBERS:
            raise ValueError(f"OpenSpiel's action {spiel_action} is not from 0 to {OWN_NUMBERS - 1:,}")
        name = _tidy(text)
        digest = int.from_bytes(hashlib.blake2b((name + suffix).encode(), digest_size=8).digest(), "big")
        number = (HASHES + digest % HASHES) * OWN_NUMBERS + spiel_action
        if not suffix:
            self._numbers[spiel_action, text] = number
        if (option := self._option(name)) not in self.options:
            self.options.append(option)
        self.names[number], self.option_of[number] = name + suffix, self.options.index(option)
        self._folded[number] = names.fold(name)
        return number

    def _without_prefix(self, name: str) -> str:
        return next((name.removeprefix(prefix) for prefix in self._prefixes if name.startswith(prefix)), name) or name

    def _option(self, name: str) -> str:
        """The name without the seat's mark; in a game of many names, its first word."""
        name = self._without_prefix(name)
        word = re.search(r"(?<![^\W_])[^\W\d_]{3,}(?![^\W_])", name)
        return name if self._few else word[0] if word else "move"


def _tidy(name: str) -> str:
    return " ".join(name.split()) or "unnamed"


def _seat_prefixes(by_seat: list[list[str]]) -> list[str]:
    """How each seat's names start, if the starts differ in one character only, as `x` and `o` or `P1: ` and `P2: `."""
    starts = [os.path.commonprefix(seat).rstrip("(") for seat in by_seat if len(seat) > 1]  # noqa: RUF071
    if len(set(starts)) < 2 or len(set(map(len, starts))) > 1:
        return []
    return starts if sum(len(set(column)) > 1 for column in zip(*starts, strict=True)) == 1 else []


def _natural(name: str) -> list[str]:
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]
