"""Deck lists, as players type and export them: `3 Fire Hound`, `3x Fire Hound` or `Fire Hound x3`."""

from __future__ import annotations

import collections
import re
from collections.abc import Iterable, Mapping

from simcli.errors import InputError
from simcli.inputs import names

MOST_COPIES = 10_000
_COUNT_FIRST = re.compile(
    r"(?:(?P<count>\d+)(?:\s*[xX\u00d7]\s+|[xX\u00d7]?[\s,;:]+)|[xX\u00d7](?P<other>\d+)\s+)(?P<name>.+)"
)
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?:\s+\(?[xX\u00d7]\s*|\s*[,;\t]\s*)(?P<count>\d+)\)?")
_PRINTING = re.compile(r"\s+[(\[][\w-]+[)\]](\s+\S+)?$")  # such as "(M10) 146"
_COMMENT = re.compile(r"(^|\s)(#|//).*")
_HEADING = re.compile(r"(?i)deck|main ?(deck|board)?|\D+:|\D+ \(\d+\):?")
_SIDEBOARD = re.compile(r"(?i)(side|maybe) ?(deck|board)\b[\s:()\d]*")


def read(text: str, cards: Iterable[str], source: str) -> dict[str, int]:
    """The copies of each card, in the order of `cards`. A sideboard is no part of the deck."""
    known, counts = {names.fold(card): card for card in cards}, collections.Counter[str]()
    for number, typed in enumerate(text.splitlines(), 1):
        whole = typed.strip().removeprefix("- ").removeprefix("* ")
        line = _COMMENT.sub("", whole).strip().rstrip(",;")
        readings = [each for own in (whole, line) for each in _readings(own)] if line else []
        if found := next(((name, count) for name, count in readings if names.fold(name) in known), None):
            counts[known[names.fold(found[0])]] += found[1]
            if counts.total() > MOST_COPIES:
                raise InputError(f"{source}, line {number}: a deck may have at most {MOST_COPIES:,} cards.")
        elif _SIDEBOARD.fullmatch(line):
            break
        elif line and not _HEADING.fullmatch(line):
            raise InputError(
                f"{source}, line {number}: {names.unknown(_readings(line)[-1][0], known.values(), 'card')}"
            )
    if not counts.total():
        raise InputError(f"{source} lists no card. Write a line for each, such as: 3 {next(iter(known.values()))}")
    return {card: counts[card] for card in known.values() if counts[card]}


def _readings(line: str) -> list[tuple[str, int]]:
    """A card's own name may start with a number, or end in brackets."""
    found = [(line, 1)]
    for pattern in (_COUNT_LAST, _COUNT_FIRST):
        if match := pattern.fullmatch(line):
            name, count = match["name"].strip('" '), int(match["count"] or match["other"])
            found += [(name, count), (_PRINTING.sub("", name), count)]
    return found


def written(counts: Mapping[str, int]) -> str:
    return "".join(f"{count} {card}\n" for card, count in counts.items() if count)
