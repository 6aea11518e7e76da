"""Finds the user's own line in an error."""

from __future__ import annotations

import linecache
import os
import re
import sys
import sysconfig
import traceback
from types import FrameType

from simcli.errors import RulesError

_OURS = {"simcli", "simcli_strategies", *sys.stdlib_module_names}
_OUR_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")
_PLUG_INS: set[str] = set()


def mark_as_users(module: str) -> None:
    """The package of an installed game or strategy counts as the user's own, unlike the libraries beside it."""
    _PLUG_INS.add(module.partition(".")[0])


def describe_error(error: BaseException) -> str:
    """An exception in a few lines, with the last line of the user's own code that it passed."""
    if isinstance(error, RulesError):
        return str(error)
    if isinstance(error, SyntaxError):
        line_text = (error.text or "").strip()
        return f"{type(error).__name__}: {error.msg}\n  {error.filename}, line {error.lineno}: {line_text}"
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        text = f"it called sys.exit({error.code!r})"
    return text + last_line(error)


def last_line(error: BaseException) -> str:
    """The last line of the user's own code that an exception passed, on a line of its own; or nothing."""
    return "".join(line_at(frame.f_code.co_filename, line) for frame, line in users_frames(error)[-1:])


def users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """The frames of the user's own code that an exception passed, the innermost last."""
    return [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if is_users(frame)]


def line_in_dump(stack: str) -> str:
    """The innermost line of the user's own code in what `faulthandler` wrote, which names files and not modules."""
    for escaped, line in re.findall(r'^  File "(.*)", line (\d+) in ', stack, re.MULTILINE):
        path = re.sub(r"\\(x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8})", lambda code: chr(int(code[1][1:], 16)), escaped)
        folders = set(re.split(r"[/\\]", path.removesuffix(".py")))
        library = "-packages" in path or path.startswith(("<", sysconfig.get_path("stdlib"), _OUR_FOLDER))
        if not library or ("-packages" in path and folders & _PLUG_INS - _OURS):
            return line_at(path, int(line))
    return ""


def line_at(path: str, line: int) -> str:
    return f"\n  {path}, line {line}: {linecache.getline(path, line).strip()}"


def is_users(frame: FrameType) -> bool:
    return _is_users(frame.f_globals.get("__name__", ""), frame.f_code.co_filename)


def is_users_module(name: object) -> bool:
    return _is_users(name, str(getattr(sys.modules.get(str(name)), "__file__", "")))


def _is_users(module: object, file: str) -> bool:
    package = str(module).partition(".")[0]
    return package not in _OURS and (package in _PLUG_INS or "-packages" not in file)
