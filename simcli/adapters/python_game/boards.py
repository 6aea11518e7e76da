# compiled by mypyc
"""The board of a game in plain Python: what lies on it, and which of its places an action names."""

from __future__ import annotations

from typing import Any, Final, final

from simcli.authoring.board import Board, Pieces
from simcli.engine.buffers import IntBuffer
from simcli.engine.places import NO_SEAT, Token

PIECES: Final[Any] = Pieces
MOST_CACHED: Final = 50_000


def board_of(user_game: Any, example: Any) -> BoardReader | None:
    """That of the first pieces on the table; or else the first that the game keeps."""
    kept = [*vars(user_game).values(), *(each for cls in type(user_game).__mro__ for each in vars(cls).values())]
    for each in [*(value.board for value in vars(example).values() if type(value) is PIECES), *kept]:
        if isinstance(each, Board):
            return BoardReader(each)
    return None


@final
class BoardReader:
    def __init__(self, board: Any) -> None:
        self.board: Final = board
        self.index: Final[dict[str, int]] = board._index
        self._longest: Final[int] = max([len(place.split()) for place in self.index])
        self._named: Final[dict[str, list[int]]] = {}

    def holds(self, value: Any) -> bool:
        """Whether a thing on the table lies on the board: pieces, or a dict of numbers or texts by place."""
        if type(value) is PIECES:
            return bool(value.board is self.board)
        if not isinstance(value, dict) or len(value) == 0:
            return False
        for place, held in value.items():
            if place not in self.index or not (held is None or isinstance(held, (int, float, str))):
                return False
        return True

    def tokens(self, table: Any) -> list[Token]:
        found = []
        for name, value in vars(table).items():
            kind = name.replace("_", " ")
            for place, held in value.items() if self.holds(value) else ():
                if type(value) is PIECES:
                    found += [Token(self.index[place], kind, seat, str(held.count(seat))) for seat in sorted(set(held))]
                elif held:
                    found.append(Token(self.index[place], kind, NO_SEAT, "yes" if held is True else str(held)))
        return found

    def mark(self, table: Any, seats: IntBuffer) -> None:
        """Sets the bit of each seat that has a piece on a place."""
        fields: dict[str, Any] = table.__dict__
        for value in fields.values():
            if type(value) is PIECES and value.board is self.board:
                pieces: dict[str, tuple[int, ...]] = value
                for place, held in pieces.items():
                    for seat in held:
                        seats.items[self.index[place]] |= 1 << (seat & 31)

    def named_in(self, action: str) -> list[int]:
        """In the order of its words."""
        found = self._named.get(action)
        if found is None:
            if len(self._named) >= MOST_CACHED:
                self._named.clear()
            words, at = action.split(), 0
            found = self._named[action] = []
            while at < len(words):
                end = min(len(words), at + self._longest)
                while end > at and " ".join(words[at:end]) not in self.index:
                    end -= 1
                if end > at:
                    found.append(self.index[" ".join(words[at:end])])
                at = max(end, at + 1)
        return found
