"""Finds the modules that a user's code imports from its own folder. They are read once, and sent to the workers."""

from __future__ import annotations

import ast
import hashlib
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path

from simcli.compiled import PACKAGES
from simcli.inputs import files
from simcli.supervision import data_files

_APPENDED: set[str] = set()


@dataclass(frozen=True)
class LocalModule:
    file: str  # within the folder: `helper.py`, `lib/__init__.py`, or `lib/` for a package without that file
    sha256: str
    text: str = field(default="", repr=False, compare=False)
    folder: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        return self.file.removesuffix(".py").removesuffix("/__init__").rstrip("/").replace("/", ".")

    @property
    def location(self) -> str:
        return os.path.join(self.folder, *self.file.split("/"))

    @property
    def is_package(self) -> bool:
        return self.file.endswith(("/", "/__init__.py"))


def add_to_path(folder: str) -> None:
    """Lets `importlib.import_module` find modules that no `import` statement names."""
    if folder not in sys.path:
        sys.path.append(folder)
        _APPENDED.add(folder)


def find(folder: str, wanted: Iterable[str]) -> tuple[LocalModule, ...]:
    """Those of the wanted modules that are in the folder, and all that they import from there."""
    found: dict[str, LocalModule | None] = {}
    waiting = list(wanted)
    while waiting:
        parts = waiting.pop().split(".")
        for name in (".".join(parts[:length]) for length in range(1, len(parts) + 1)):
            if name not in found and (read := found.setdefault(name, _read(folder, name))):
                waiting += imports(read.text, name if read.is_package else name.rpartition(".")[0])
            if (local := found[name]) is None or not local.is_package:
                break
    return tuple(local for name in sorted(found) if (local := found[name]))


def note_loaded(texts: Mapping[str, str]) -> None:
    """Notes the users' modules that these files import. Python does not run one again that was loaded before them."""
    waiting: list[tuple[str, str | bytes, str]] = [(location, text, "") for location, text in texts.items()]
    seen = {*texts, *map(data_files.mirrored, texts)}
    for reader, text, package in waiting:
        for name in imports(text, package):
            for module in (sys.modules.get(each) for each in (name, name.rpartition(".")[0])):
                path = str(getattr(module, "__file__", ""))
                if path not in seen and data_files.note_import(path, {*texts, reader}):
                    waiting.append((path, Path(path).read_bytes(), getattr(module, "__package__", "") or ""))
                seen.add(path)


def imports(text: str | bytes, package: str = "") -> Iterator[str]:
    """Every dotted name in the text's `import` statements, those inside functions too. Some may not be modules."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # the error is reported when the text is run
    above = package.split(".") if package else []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(above):
            base = above[: len(above) + 1 - node.level] if node.level else []
            base += [node.module] if node.module else []
            yield from (".".join([*base, alias.name]) for alias in node.names)


def _read(folder: str, name: str) -> LocalModule | None:
    *packages, last = name.split(".")
    spec = FileFinder(os.path.join(folder, *packages), (SourceFileLoader, [".py"])).find_spec(last)
    if spec is None or (not packages and _is_installed(spec, folder)):
        return None
    if spec.origin is None:
        return LocalModule(name.replace(".", "/") + "/", "", "", folder)
    text = files.read_text(Path(spec.origin), "imported file")
    file = name.replace(".", "/") + (".py" if spec.submodule_search_locations is None else "/__init__.py")
    return LocalModule(file, hashlib.sha256(text.encode()).hexdigest(), text, folder)


def _is_installed(spec: ModuleSpec, folder: str) -> bool:
    """Whether Python would take a module of this name from elsewhere."""
    if spec.name in sys.stdlib_module_names or spec.name in PACKAGES:
        return True
    path = [os.path.abspath(entry) for entry in sys.path if entry not in _APPENDED]
    if folder in path and spec.origin is not None:
        path = path[: path.index(folder)]
    path = [entry for entry in path if entry != folder]
    if PathFinder.find_spec(spec.name, path) is not None:
        return True
    # A folder without `__init__.py`, such as the checkout of an editable install, does not hide the installed package.
    others = [finder for finder in sys.meta_path if finder is not PathFinder and not hasattr(finder, "loaders")]
    return spec.origin is None and any(finder.find_spec(spec.name, None) for finder in others)
