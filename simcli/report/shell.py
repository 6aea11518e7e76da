"""Commands as a user would type them."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable


def command_line(words: Iterable[object]) -> str:
    return " ".join(["simcli", *(quoted(str(word)) for word in words)])


def quoted(word: str) -> str:
    """In double quotes where those will do, since every usual shell reads them."""
    if re.fullmatch(r"[\w@%+=:,./-]+", word.replace(os.sep, "/")):
        return word
    if os.name == "nt":
        return '"' + word.replace('"', r"\"") + '"'
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
