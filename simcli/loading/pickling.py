"""Pickles a class or an instance from a notebook or a script, for a machine that has none of the user's files."""

from __future__ import annotations

import dis
import importlib.machinery
import io
import linecache
import os
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from simcli.compiled import PACKAGES
from simcli.loading import local_imports
from simcli.loading.local_imports import LocalModule


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.files: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, type | FunctionType):
            self.modules.add(str(value.__module__))
        elif isinstance(value, CodeType):
            self.files.add(value.co_filename)
            self.modules.update(_imports(value))
            # cloudpickle may drop the file's name, which an error must show.
            return _rebuild_code, (self.dispatch_table[CodeType](value)[1], value.co_filename)
        return super().reducer_override(value)


def _rebuild_code(arguments: tuple[Any, ...], file: str) -> CodeType:
    return CodeType(*arguments).replace(co_filename=file)


def pack(value: Any, kind: type) -> tuple[bytes, tuple[LocalModule, ...], tuple[tuple[str, str], ...]]:
    """The pickle, the local modules that it needs, and the name and text of each file or cell whose code is in it."""
    package = kind.__module__.partition(".")[0]
    module = sys.modules.get(kind.__module__)
    ours = package in ("__main__", *PACKAGES)
    if module is not None and not ours and importlib.machinery.PathFinder.find_spec(package) is None:
        cloudpickle.register_pickle_by_value(module)  # a worker could not import it
    pickler = _Pickler(file := io.BytesIO())
    pickler.dump(value)
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    folders = [os.path.dirname(os.path.abspath(script)), os.getcwd()] if script else [os.getcwd()]
    searched = {os.path.abspath(entry) for entry in sys.path}
    wanted = pickler.modules - {"__main__"}
    found = [local_imports.find(folder, wanted) for folder in dict.fromkeys(folders) if folder in searched]
    lines = tuple((name, "".join(linecache.getlines(name))) for name in sorted(pickler.files))
    return file.getvalue(), sum(found, ()), lines


def _imports(code: CodeType) -> list[str]:
    found, module = [], ""
    for step in dis.get_instructions(code):
        if step.opname == "IMPORT_NAME":
            found.append(module := step.argval)
        elif step.opname == "IMPORT_FROM":
            found.append(f"{module}.{step.argval}")
    return [name for name in found if name.partition(".")[0]]
