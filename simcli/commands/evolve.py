from typing import Any


def evolve() -> None:
    raise NotImplementedError


def report(*arguments: Any) -> Any:
    raise NotImplementedError
