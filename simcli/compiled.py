"""Which modules mypyc compiles, and whether this installation has them compiled.

`setup.py` loads this file on its own, so it imports nothing from simcli.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
from pathlib import Path

MARK = "# compiled by mypyc"
PACKAGES = ("simcli", "simcli_strategies")


def marked_sources(package: Path) -> list[Path]:
    """The files of a package whose first line asks for them to be compiled."""
    marked = []
    for path in sorted(package.rglob("*.py")):
        with path.open(encoding="utf-8") as file:
            if file.readline().strip() == MARK:
                marked.append(path)
    return marked


@functools.cache
def is_compiled() -> bool:
    """Whether every marked module of the engine and the built-in strategies has its extension module."""
    suffixes = importlib.machinery.EXTENSION_SUFFIXES
    for name in PACKAGES:
        spec = importlib.util.find_spec(name)
        sources = marked_sources(Path(spec.origin).parent) if spec and spec.origin else []
        if not sources or not all(any(path.with_suffix(end).exists() for end in suffixes) for path in sources):
            return False
    return True
