from typing import Any


def tournament() -> None:
    raise NotImplementedError


def report(*arguments: Any) -> Any:
    raise NotImplementedError
