"""Runs a trial in a process of its own: OpenSpiel checks few parameters, and a bad one can crash or hang it."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

TIMEOUT = 120  # seconds
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from simcli.adapters.openspiel.probe import main; main()"


@dataclass(frozen=True)
class Reply:
    answer: Any = None
    error: str = ""  # why there is no answer
    known_issues: bool = False  # OpenSpiel warned about its own implementation


def ask(question: str, *arguments: Any) -> Reply:
    """The result of the function of `reply` that `question` names."""
    return _ask(json.dumps([question, *arguments], sort_keys=True))


@functools.lru_cache(maxsize=256)
def _ask(request: str) -> Reply:
    command = [sys.executable, "-c", _PROGRAM, *map(os.path.abspath, sys.path)]
    try:
        done = subprocess.run(command, input=request.encode(), capture_output=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        return Reply(error=f"a few random games do not end in {TIMEOUT} seconds")
    if done.returncode:
        return Reply(error="OpenSpiel crashes in a trial game")
    return Reply(**json.loads(done.stdout), known_issues=b"has known issues" in done.stderr)
