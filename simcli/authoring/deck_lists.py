"""A game's own decks, and what makes a deck legal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from simcli.errors import InputError
from simcli.inputs import files, values
from simcli.supervision import data_files

MOST_CARDS = 1_000
SUFFIXES = (".txt", ".dec", ".dek", ".deck", ".csv")


class DeckLists:
    """Each of `decks` is a column of counts in the game's sheet, or a file beside the game's, such as "ember.txt".

    A deck that simcli builds has `size` cards, and at most `copies` of each: a number, the name of a column, or None
    for any. `legal` takes a list of cards, and says whether your other rules allow it.
    """

    def __init__(
        self,
        decks: Iterable[str],
        size: int,
        copies: int | str | None = None,
        legal: Callable[[Sequence[Any]], object] | None = None,
    ) -> None:
        typed = [decks] if isinstance(decks, str) else list(decks)
        if not typed or not all(isinstance(each, str) and each.strip() for each in typed):
            raise InputError('DeckLists needs the names of your decks, as in: DeckLists(["Ember", "Stone"], size=20)')
        if legal is not None and not callable(legal):
            raise InputError("legal= must be a function that takes a deck's cards, and returns True or False.")
        self.size = values.to_whole(size, "The size of a deck", 1, MOST_CARDS)
        self.copies = copies if isinstance(copies, str | None) else values.to_whole(copies, "copies=", 1, MOST_CARDS)
        self.legal = legal
        self.names: list[str] = []
        self.files: dict[str, tuple[str, str]] = {}  # by name: the file as it was typed, and its text
        for each in typed:
            is_file = Path(each).suffix.lower() in SUFFIXES
            self.names.append(Path(each).stem if is_file else each)
            if is_file:
                self.files[self.names[-1]] = (each, files.read_text(data_files.beside_caller(each), "deck list"))
