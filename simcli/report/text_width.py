"""How much room text takes, and what to show for characters that have no shape."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def visible(text: str) -> str:
    """Spells out control characters, which a terminal would obey. A tab becomes a space."""
    text = re.sub(r"\r\n?", "\n", text).replace("\t", " ")
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def padded(text: str) -> str:
    """Text whose length is its width: a NUL fills the second column of a wide character, such as a Chinese one."""
    return "".join(char + "\0" * (unicodedata.east_asian_width(char) in ("W", "F")) for char in visible(text))


def unpadded(text: str) -> str:
    return text.replace("\0", "")


def filled(text: str, width: int, **options: Any) -> str:
    """`textwrap.fill`, by columns."""
    return unpadded(textwrap.fill(padded(text), width, **options))
