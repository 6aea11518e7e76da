"""Imports a user's local modules from the text that was read when the command began, under their own names.

A user's modules get a private `__import__`, and a finder goes on `sys.meta_path`, because `sys.path` is not enough. A
worker on a cluster does not have the files, so the finder serves their text. And `sys.modules` has room for only one
`helper`, though two players' folders may each have a `helper.py`, and one may be edited between two runs in a notebook.
So each version of each folder has its own loader, whose `__import__` first swaps that loader's modules into
`sys.modules`. All other code keeps Python's `__import__`, and the finder answers only for these modules.
"""

from __future__ import annotations

import builtins
import linecache
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from simcli.loading.local_imports import LocalModule
from simcli.supervision import data_files


class FolderLoader:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.modules: dict[str, LocalModule] = {}
        self._displaced: dict[str, dict[str, ModuleType]] = {}  # by top-level name, while another loader owns it
        self.builtins = {**vars(builtins), "__import__": self._import}

    def _import(self, *arguments: Any, **keywords: Any) -> ModuleType:
        self.activate()
        return builtins.__import__(*arguments, **keywords)

    def activate(self) -> None:
        for top in [name for name in self.modules if "." not in name and _FINDER.owners.get(name) is not self]:
            present = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == top}
            if top in _FINDER.owners:
                _FINDER.owners[top]._displaced[top] = present
            elif top in present and self._is_from_folder(present[top]):
                sys.modules.update(present)  # the user's script has imported it, and shares its classes with us
            sys.modules.update(self._displaced.pop(top, {}))
            _FINDER.owners[top] = self

    def _is_from_folder(self, module: ModuleType) -> bool:
        paths = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
        return any(os.path.dirname(os.path.abspath(path)) == self.folder for path in paths)

    def spec(self, name: str) -> ModuleSpec:
        local = self.modules[name]
        location = data_files.mirrored(local.location)
        spec = ModuleSpec(name, self, origin=location)  # type: ignore[arg-type]
        spec.has_location = local.file.endswith(".py")
        spec.submodule_search_locations = [os.path.dirname(location)] if local.is_package else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leaves it to Python to create the module object."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.builtins
        if module.__spec__ and module.__spec__.has_location:
            execute(self.modules[module.__name__].text, module)


class _Finder:
    def __init__(self) -> None:
        self.loaders: list[FolderLoader] = []
        self.owners: dict[str, FolderLoader] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader = self.owners.get(name.partition(".")[0])
        is_reload = target is not None  # `importlib.reload` should read the file as it is now
        return loader.spec(name) if loader and name in loader.modules and not is_reload else None


_FINDER = _Finder()


def install(modules: Sequence[LocalModule]) -> FolderLoader:
    """Makes local modules of one folder importable. Two files from that folder share the modules that both import."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    folder = modules[0].folder
    for loader in reversed(_FINDER.loaders):
        if loader.folder == folder and all(loader.modules.get(each.name, each) == each for each in modules):
            break
    else:
        _FINDER.loaders.append(loader := FolderLoader(folder))
    loader.modules.update({each.name: each for each in modules})
    loader.activate()
    for each in modules:
        cache_lines(each.location, each.text)
    return loader


def forget_folder(folder: str) -> None:
    _FINDER.loaders = [loader for loader in _FINDER.loaders if loader.folder != folder]


def execute(text: str, module: ModuleType) -> None:
    location = data_files.original(str(module.__file__))
    cache_lines(location, text)
    exec(compile(text, location, "exec", dont_inherit=True), vars(module))


def cache_lines(location: str, text: str) -> None:
    """Lets a traceback quote the text, also on a machine that does not have the file."""
    linecache.cache[location] = (len(text), None, [line + "\n" for line in text.split("\n")], location)
