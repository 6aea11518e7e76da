"""Fonts for the characters that matplotlib's own lacks, such as Chinese, Japanese and Korean ones."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path

_NO_CHARACTER = 0x10FFFF  # a font that has a glyph for this one draws a box for any


@functools.cache
def covering(characters: frozenset[int]) -> tuple[list[str], frozenset[int]]:
    """The families of a few installed fonts that have these characters; and the characters that none has."""
    from matplotlib import font_manager

    # The files are listed afresh, since matplotlib's own list misses a font that was installed after its first use.
    offered = {path: _held(path, characters) for path in sorted(font_manager.findSystemFonts(), key=_plain_first)}
    families, left = [], characters
    while any(held & left for held in offered.values()):
        path = max(offered, key=lambda each: len(offered[each] & left))
        held = offered.pop(path)
        with contextlib.suppress(OSError, RuntimeError):  # such as a font of bitmaps
            family = font_manager.ttfFontProperty(font_manager.get_font(path)).name
            font_manager.fontManager.addfont(path)
            families.append(family)
            left -= held
    return families, left


def _plain_first(path: str) -> tuple[bool, int, str]:
    name = Path(path).stem.lower()
    return "regular" not in name, len(name), path


def _held(path: str, characters: Iterable[int]) -> set[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):
        return set()
    return set() if font.get_char_index(_NO_CHARACTER) else set(filter(font.get_char_index, characters))
