"""Matching the names that people type, and suggesting the one they meant."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterable

from simcli.errors import InputError

_MAX_LISTED = 16  # an error lists the known names only if there are this few
_MAX_LENGTH = 300  # characters: a longer text is not a mistyped name, and comparing it would be slow


def fold(name: str) -> str:
    """The form in which names are compared: letter case is ignored, and `-`, `_` and a space are alike."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return ".".join(re.sub(r"[\s_-]+", "_", part.strip()) for part in text.split("."))


def find(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` stands for, if any."""
    wanted = fold(name)
    return next((candidate for candidate in known if fold(candidate) == wanted), None)


def pick(name: str, known: Iterable[str], kind: str, hint: str = "") -> str:
    """The known name that `name` stands for, or an error that suggests the nearest."""
    candidates = list(known)
    found = find(name, candidates)
    if found is None:
        raise unknown(name, candidates, kind, hint)
    return found


def nearest(name: str, known: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The known name that a mistyped one most resembles, if any does."""
    if len(name) > _MAX_LENGTH:
        return None
    candidates = {fold(candidate): candidate for candidate in known}
    typed = fold(name)
    close = [key for key in candidates if key.endswith("." + typed)]
    close = close or difflib.get_close_matches(typed, candidates, n=1, cutoff=cutoff)
    return candidates[close[0]] if close else None


def unknown(name: str, known: Iterable[str], kind: str, hint: str = "") -> InputError:
    """The error for a name that is not among the known ones."""
    candidates = list(known)
    parts = [f"Unknown {kind} '{name[:_MAX_LENGTH]}{'...' * (len(name) > _MAX_LENGTH)}'."]
    if close := nearest(name, candidates):
        parts.append(f"Did you mean '{close}'?")
    if 0 < len(candidates) <= _MAX_LISTED:
        parts.append(f"Choose from: {', '.join(candidates)}.")
    return InputError(" ".join([*parts, hint]).strip())


def listing(items: Iterable[str], last: str = "and") -> str:
    """Joins items as a sentence does: `a, b and c`."""
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(items: Iterable[str], most: int) -> str:
    """A listing of about so many at most: `a, b and 12 more`."""
    words = list(items)
    return listing(words if len(words) <= most + 1 else [*words[:most], f"{len(words) - most:,} more"])


def counted(count: int, noun: str) -> str:
    """A count with its noun: `1 game`, `10,000 games`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
