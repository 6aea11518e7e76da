"""Typed records as JSON data, and back. msgspec checks each value's type as it reads them."""

from __future__ import annotations

import json
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def dump(record: object) -> Any:
    """Strict JSON has no NaN or infinity, so those become the texts "nan" and "inf"."""
    text = json.dumps(msgspec.to_builtins(record, enc_hook=_built_in))
    return json.loads(text, parse_constant=lambda name: str(float(name)))


def load(kind: type[T], data: object) -> T:
    """Raises `msgspec.ValidationError`, which names the value that is wrong. Unknown keys are ignored."""
    return msgspec.convert(data, kind, strict=False)  # so that "nan" is read as a number


def _built_in(value: Any) -> Any:
    """msgspec takes neither NumPy's numbers nor subclasses of `str`, such as a card."""
    return value.item() if type(value).__module__ == "numpy" else json.loads(json.dumps(value))
