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

from simcli.loading.local_imports import Neighbour
from simcli.supervision import data_files


class Shelf:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.held: dict[str, Neighbour] = {}
        self._aside: dict[str, dict[str, ModuleType]] = {}  # by top-level name, while another loader owns it
        self.builtins = {**vars(builtins), "__import__": self._import}

    def _import(self, *arguments: Any, **keywords: Any) -> ModuleType:
        self.bring_forward()
        return builtins.__import__(*arguments, **keywords)

    def bring_forward(self) -> None:
        for top in [name for name in self.held if "." not in name and _FINDER.owners.get(name) is not self]:
            present = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == top}
            if top in _FINDER.owners:
                _FINDER.owners[top]._aside[top] = present
            elif top in present and self._is_at_home(present[top]):
                sys.modules.update(present)  # the user's script has imported it, and shares its classes with us
            sys.modules.update(self._aside.pop(top, {}))
            _FINDER.owners[top] = self

    def _is_at_home(self, module: ModuleType) -> bool:
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
        return any(os.path.dirname(os.path.abspath(place)) == self.folder for place in places)

    def spec(self, name: str) -> ModuleSpec:
        neighbour = self.held[name]
        location = data_files.mirrored(os.path.join(self.folder, *neighbour.file.split("/")))
        spec = ModuleSpec(name, self, origin=location)  # type: ignore[arg-type]
        spec.has_location = neighbour.file.endswith(".py")
        spec.submodule_search_locations = [os.path.dirname(location)] if neighbour.is_package else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leaves it to Python to create the module object."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.builtins
        if module.__spec__ and module.__spec__.has_location:
            execute(self.held[module.__name__].text, module)


class _Finder:
    def __init__(self) -> None:
        self.shelves: list[Shelf] = []
        self.owners: dict[str, Shelf] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        shelf = self.owners.get(name.partition(".")[0])
        is_reload = target is not None  # `importlib.reload` should read the file as it is now
        return shelf.spec(name) if shelf and name in shelf.held and not is_reload else None


_FINDER = _Finder()


def shelve(neighbours: Sequence[Neighbour]) -> Shelf:
    """Makes local modules of one folder importable. Two files from that folder share the modules that both import."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    folder = neighbours[0].folder
    for shelf in reversed(_FINDER.shelves):
        if shelf.folder == folder and all(shelf.held.get(each.name, each) == each for each in neighbours):
            break
    else:
        _FINDER.shelves.append(shelf := Shelf(folder))
    shelf.held.update({each.name: each for each in neighbours})
    shelf.bring_forward()
    for each in neighbours:
        remember_lines(os.path.join(folder, *each.file.split("/")), each.text)
    return shelf


def discard(folder: str) -> None:
    _FINDER.shelves = [shelf for shelf in _FINDER.shelves if shelf.folder != folder]


def execute(text: str, module: ModuleType) -> None:
    location = data_files.original(str(module.__file__))
    remember_lines(location, text)
    exec(compile(text, location, "exec", dont_inherit=True), vars(module))


def remember_lines(location: str, text: str) -> None:
    """Lets a traceback quote the text, also on a machine that does not have the file."""
    linecache.cache[location] = (len(text), None, [line + "\n" for line in text.split("\n")], location)
