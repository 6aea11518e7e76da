"""Where a game or a strategy comes from, as plain data from which another process can rebuild it."""

from __future__ import annotations

import hashlib
import itertools
import os
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from simcli.engine.game import PORTABLE
from simcli.errors import InputError, RulesError
from simcli.inputs import files, names
from simcli.loading import import_hook, local_imports, registry
from simcli.loading.local_imports import LocalModule
from simcli.supervision import code_digests, data_files, watchdog
from simcli.supervision.tracebacks import describe_error

_MODULE_PREFIX = "simcli_user_"
_OBJECTS: dict[bytes, Any] = {}  # by pickle, so that this process uses the user's own object and not a copy


@dataclass(frozen=True)
class Source:
    """An installed name; a class in a user's file; or an object handed to the Python API."""

    name: str
    kind: str = "installed"  # or "file", or "object"
    path: str = field(default="", compare=False)  # as typed
    sha256: str = ""
    text: str = field(default="", repr=False, compare=False)
    digest: str = field(default="", compare=False)  # of all that it does, but not of its comments or layout
    # These two belong to one machine and one process, and are never stored.
    location: str = field(default="", compare=False)
    pickled: bytes = field(default=b"", repr=False)
    sheet: bytes | None = field(default=None, repr=False)  # a game's card sheet; only its hash is stored
    neighbours: tuple[LocalModule, ...] = field(default=(), repr=False)  # the local modules that it imports
    lines: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)  # for an object's tracebacks

    @classmethod
    def from_file(cls, path: str, name: str, base: registry.Bases, noun: str) -> Source:
        """Runs a user's file, and refers to its class `name` or, without a name, its only subclass of `base`."""
        location = files.located(path)
        text = files.read_text(location, f"{noun} file")
        digest = hashlib.sha256(text.encode()).hexdigest()
        folder = os.path.dirname(absolute := os.path.abspath(location))
        if data_files.forget_if_edited(folder):
            _unload(folder)
        modules = local_imports.find(folder, local_imports.imports(text))
        code = _digest(code_digests.of_text(text), modules)
        source = cls("", "file", path, digest, text, code, absolute, neighbours=modules)
        return replace(source, name=_class_name(source.module(), name, base, noun, path))

    @classmethod
    def from_object(cls, value: Any) -> Source:
        """Refers to a class or an instance. One that cannot be pickled can be played only in this process."""
        from simcli.loading.pickling import pack

        kind = value if isinstance(value, type) else type(value)
        try:
            pickled, modules, lines = pack(value, kind)
        except Exception:
            pickled, modules, lines = b"!" + str(id(value)).encode(), (), ()
        _OBJECTS[pickled] = value
        code = _digest(code_digests.of_object(value), modules)
        return cls(kind.__name__, "object", digest=code, pickled=pickled, neighbours=modules, lines=lines)

    @classmethod
    def from_installed(cls, name: str, kind: type) -> Source:
        return cls(name, digest=code_digests.of_package(kind))

    @property
    def folder(self) -> str:
        """The names of the files that it uses are relative to this."""
        return os.path.dirname(self.location) or os.getcwd()

    def files_used(self) -> data_files.Digests:
        """By name: the further files that its code has opened or imported in this process."""
        if not self.digest:  # it is simcli's own
            return {}
        code = [self.location, *(each.location for each in self.neighbours)] if self.kind == "file" else None
        return data_files.used_by(code, self.folder)

    @property
    def is_portable(self) -> bool:
        """Whether another process can rebuild it."""
        return not self.pickled.startswith(b"!")

    def load(self) -> Any:
        """The class or object of a source that is not installed."""
        if self.kind == "file":
            return getattr(self.module(), self.name)
        if self.pickled in _OBJECTS:
            return _OBJECTS[self.pickled]
        for _, group in itertools.groupby(self.neighbours, lambda local: local.folder):
            import_hook.install(list(group))
        for location, text in self.lines:
            import_hook.cache_lines(location, text)
        return pickle.loads(self.pickled)

    def module(self) -> ModuleType:
        """Runs the file's text once, under a generated name, so that a file called `random.py` hides no module."""
        parts = [self.location, self.sha256, *(each.file + each.sha256 for each in self.neighbours)]
        name = _MODULE_PREFIX + hashlib.sha256("".join(parts).encode()).hexdigest()[:16]
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = data_files.mirrored(self.location)
            vars(module)[PORTABLE] = lambda name: _PickledClass(replace(self, name=name))
            local_imports.add_to_path(os.path.dirname(self.location))
            if self.neighbours:
                vars(module)["__builtins__"] = import_hook.install(self.neighbours).builtins
            try:
                with watchdog.limited(f"Loading {self.path}"), data_files.recording():
                    import_hook.execute(self.text, module)
            except BaseException as error:
                del sys.modules[name]
                if isinstance(error, RulesError) or not isinstance(error, Exception | SystemExit):
                    raise
                raise InputError(f"Cannot load {self.path}: {describe_error(error)}") from error
            texts = {self.location: self.text} | {each.location: each.text for each in self.neighbours}
            local_imports.note_loaded(texts)
        return sys.modules[name]

    def stored(self) -> dict[str, Any]:
        data: dict[str, Any] = {"name": self.name, "kind": self.kind}
        data |= {"digest": self.digest} if self.digest else {}
        data |= {} if self.sheet is None else {"sheet_sha256": hashlib.sha256(self.sheet).hexdigest()}
        data |= {"neighbours": {each.file: each.sha256 for each in self.neighbours}} if self.neighbours else {}
        return {**data, "path": self.path, "sha256": self.sha256, "text": self.text} if self.kind == "file" else data

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> Source:
        """Leaves out the text, so that nothing from a run folder can be executed."""
        modules = tuple(LocalModule(file, sha256) for file, sha256 in dict(data.get("neighbours", {})).items())
        return cls(data["name"], data["kind"], data.get("path", ""), data.get("sha256", ""), neighbours=modules)


@dataclass(frozen=True)
class _PickledClass:
    """Is unpickled as a class from a user's file, which another process could not import by name."""

    source: Source

    def __reduce__(self) -> tuple[Any, ...]:
        return Source.load, (self.source,)


def _digest(own: str, modules: Iterable[LocalModule]) -> str:
    return code_digests.of_parts(own, *((each.file, code_digests.of_text(each.text)) for each in modules))


def _unload(folder: str) -> None:
    """Forgets the users' files of a folder, so that they run again when they are next needed."""
    for name, module in list(sys.modules.items()):
        if name.startswith(_MODULE_PREFIX) and os.path.dirname(str(module.__file__)) == folder:
            del sys.modules[name]
    import_hook.forget_folder(folder)


def class_named(typed: str, classes: Iterable[str]) -> str | None:
    """`big spender` and `big_spender` both name `BigSpender`."""
    return {names.fold(each).replace("_", ""): each for each in classes}.get(names.fold(typed).replace("_", ""))


def _class_name(module: ModuleType, name: str, base: registry.Bases, noun: str, path: str) -> str:
    defined: list[str] = [c.__name__ for c in registry.classes_in(module, base) if vars(module).get(c.__name__) is c]
    named = vars(module).get(name)
    if isinstance(named, type):
        if not issubclass(named, base):
            raise InputError(f"{name} in {path} must be a subclass of simcli.{noun.capitalize()}.")
        return name
    if not defined:
        raise InputError(f"{path} holds no {noun}: it needs a subclass of simcli.{noun.capitalize()}.")
    if name:
        return class_named(name, defined) or names.pick(name, defined, f"{noun} in {path}:")
    if len(defined) > 1:
        raise InputError(f"{path} holds {names.listing(defined)}. Name one, as in {path}:{defined[0]}.")
    return defined[0]
