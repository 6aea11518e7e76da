"""Digests of code that change with what it does, and not with its comments or its layout."""

from __future__ import annotations

import ast
import functools
import hashlib
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from simcli.supervision import tracebacks

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_PLAIN = (bool, int, float, complex, str, bytes, range, slice, type(None), type(...))


def of_parts(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@functools.lru_cache(maxsize=256)
def of_text(text: str | bytes) -> str:
    """Of a file's syntax tree. A docstring counts as a comment, unless the file reads docstrings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return of_parts(text)  # the error is reported when the text is run
    if "__doc__" not in ascii(text) and "getdoc" not in ascii(text):
        for node in ast.walk(tree):
            if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
                del node.body[0]
    return of_parts(*map(_outline, ast.walk(tree)))


def _outline(node: ast.AST) -> list[object]:
    """A node without its children. Empty fields are left out, since each version of Python adds some."""
    if isinstance(node, ast.Constant):
        return [hex(node.value) if type(node.value) is int else repr(node.value)]

    def shown(value: object) -> object:
        return [*map(shown, value)] if isinstance(value, list) else ... if isinstance(value, ast.AST) else value

    fields = [(name, shown(value)) for name, value in ast.iter_fields(node) if value not in (None, [])]
    return [type(node).__name__, *fields]


def of_files(paths: Iterable[Path]) -> str:
    return of_parts(*((path.name, hashlib.sha256(path.read_bytes()).digest()) for path in sorted(paths)))


def of_package(kind: type) -> str:
    """Of the installed package that a class comes from. It is empty for simcli's own classes."""
    top = sys.modules[kind.__module__.partition(".")[0]]
    if not tracebacks.is_users_module(top.__name__):
        return ""
    paths = [path for folder in getattr(top, "__path__", ()) for path in Path(folder).rglob("*")]
    paths = sorted(path for path in paths or [Path(str(top.__file__))] if path.is_file() and path.suffix != ".pyc")
    # `data_files` notes the data files that are opened, but not those among the installed libraries.
    data = [path for path in paths if path.suffix != ".py" and "-packages" in str(path)]
    return of_parts(*(of_text(path.read_bytes()) for path in paths if path.suffix == ".py"), of_files(data))


def of_object(value: object) -> str:
    """Of a class or an instance that has no file, such as one from a notebook, and of all that its code refers to."""
    return of_parts(_contents(value, {}))


def _contents(value: Any, seen: dict[int, tuple[int, Any]]) -> Any:
    """As plain data. `seen` numbers the objects so far, so that one which refers to itself comes to an end."""
    if type(value) in _PLAIN:
        return value
    if type(value) is tuple:
        return [_contents(each, seen) for each in value]
    if isinstance(value, set | frozenset):
        return sorted(ascii(_contents(each, dict(seen))) for each in value)
    if id(value) in seen:
        return seen[id(value)][:1]
    seen[id(value)] = len(seen), value
    return type(value).__name__, _contents(tuple(_parts_of(value)), seen)


def _parts_of(value: Any) -> Iterable[Any]:
    if type(value) in (list, dict):
        return value.items() if type(value) is dict else value
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, value.co_consts
    if isinstance(value, ModuleType):
        return [value.__name__]
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, type | FunctionType) and not tracebacks.is_users_module(value.__module__):
        return [value.__qualname__]
    if isinstance(value, type):
        own = [(name, each) for name, each in vars(value).items() if callable(each) or not name.endswith("__")]
        return value.__name__, value.__bases__, *(each for each in own if each[0] != "_abc_impl")
    if isinstance(value, FunctionType):
        code, cells = value.__code__, value.__closure__ or ()
        code = code.replace(co_consts=tuple(None if each is value.__doc__ else each for each in code.co_consts))
        used = [(name, value.__globals__[name]) for name in _names_in(code) if name in value.__globals__]
        return code, value.__defaults__, value.__kwdefaults__, *used, *cells
    if wrapped := getattr(value, "__wrapped__", None) if callable(value) or isinstance(value, classmethod) else None:
        return [wrapped]
    if (
        callable(value)
        and hasattr(value, "__self__")
        and not tracebacks.is_users_module(type(value.__self__).__module__)
    ):
        return [value.__name__]  # such as `random.choice`, whose generator moves on
    try:
        if type(value).__name__ == "cell":
            return [value.cell_contents]
        reduced = value.__reduce_ex__(4)
        return [reduced] if isinstance(reduced, str) else [*reduced[:3], *(list(each or ()) for each in reduced[3:5])]
    except Exception:  # it cannot be pickled, as an open file cannot
        return getattr(value, "__dict__", {}).items()


def _names_in(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names_in(each))
    return list(dict.fromkeys([*code.co_names, *inner]))
