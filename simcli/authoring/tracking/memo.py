# compiled by mypyc
"""What a copy has made so far, so that two names for one object stay that."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

MOST_SCANNED: Final = 48  # up to here, looking through a list is faster than hashing


@final
class Memo:
    def __init__(self) -> None:
        self._originals: Final[list[Any]] = []
        self._twins: Final[list[Any]] = []
        self._by_id: dict[int, Any] | None = None

    def twin_of(self, original: Any) -> Any:
        """None if it has not been copied."""
        if self._by_id is not None:
            return self._by_id.get(id(original))
        at: i64 = len(self._originals)
        while at > 0:
            at -= 1
            if self._originals[at] is original:
                return self._twins[at]
        return None

    def add(self, original: Any, twin: Any) -> None:
        if self._by_id is None and len(self._twins) < MOST_SCANNED:
            self._originals.append(original)
            self._twins.append(twin)
        else:
            self.by_id()[id(original)] = twin

    def by_id(self) -> dict[int, Any]:
        """As `copy.deepcopy` keeps it, which may add to it."""
        if self._by_id is None:
            self._by_id = {id(original): self._twins[at] for at, original in enumerate(self._originals)}
        return self._by_id

    def twins(self) -> list[Any]:
        """In the order in which they were made."""
        return self._twins if self._by_id is None else list(self._by_id.values())
