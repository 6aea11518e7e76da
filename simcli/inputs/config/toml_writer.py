"""Writes TOML line by line. tomlkit spells the keys and values, and is imported late so that workers start quickly.

Its own documents are not used, since each dotted key that is added takes longer than the last: 2,000 take 10 seconds.
"""

from __future__ import annotations

from collections.abc import Sequence

from simcli.errors import InputError
from simcli.inputs import values


def lines(entries: Sequence[tuple[list[str], object, str]], max_padding: int = 0) -> list[str]:
    """A line for each entry, which holds the parts of a dotted key, a value and a comment. Padding aligns comments."""
    pairs = [(f"{key(parts)} = {value(item)}", comment) for parts, item, comment in entries]
    width = min(max_padding, max((len(pair) for pair, _ in pairs), default=0))
    return [f"{pair:<{width}}  # {comment}" if comment else pair for pair, comment in pairs]


def key(parts: list[str]) -> str:
    import tomlkit

    return tomlkit.key(parts).as_string()


def value(item: object) -> str:
    import tomlkit

    if isinstance(item, int | float | str):
        return tomlkit.item(item).as_string()
    if isinstance(item, list | tuple):
        return f"[{', '.join(map(value, item))}]"
    if isinstance(item, dict) and all(isinstance(name, str) for name in item):
        return "{" + ", ".join(f"{value(name)} = {value(each)}" for name, each in item.items()) + "}"
    raise InputError(f"A TOML file cannot hold the value {values.shown(item)}.")
