"""Inspects a user's subclass, whether it is a game or a house rule, and reports mistakes at the user's own line."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from simcli.errors import InputError
from simcli.inputs import names
from simcli.supervision import tracebacks

_LIBRARIES = {"simcli", *sys.stdlib_module_names} - {"__main__"}


def own_attributes(cls: type, base: type) -> dict[str, Any]:
    """What the user's classes define, parents and mixins included."""
    return {name: value for each in cls.__mro__[::-1] if each not in base.__mro__ for name, value in vars(each).items()}


def overrides(cls: type, base: type, *methods: str) -> bool:
    """Whether `cls` has its own version of any of these methods of `base`."""
    return any(getattr(cls, name, None) is not getattr(base, name, None) for name in methods)


def name_in_words(cls: type) -> str:
    """`HighRoll` becomes `High Roll`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)


def summary_of(cls: type) -> str:
    """The first paragraph of the class's docstring, on one line."""
    return " ".join(inspect.cleandoc(cls.__doc__ or "").split("\n\n")[0].split())


def refuse(cls: type, complaint: str) -> NoReturn:
    raise InputError(f"{cls.__name__} {complaint}.")


def error_at(function: Any, message: str, kind: type[Exception] = InputError) -> Exception:
    """An error that quotes a function's first line. It is for when the function is not running, so has no traceback."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return kind(message + (tracebacks.line_at(code.co_filename, code.co_firstlineno) if code else ""))


def check_signature(cls: type, name: str, function: Any, parameters: tuple[str, ...]) -> None:
    """Refuses a method that cannot be called with these arguments. Its parameters may have other names."""
    try:
        inspect.signature(function).bind("self", *parameters)
    except TypeError:
        wanted = f"def {name}({', '.join(['self', *parameters])})"
        raise error_at(function, f"{cls.__name__}.{name} must be a method that starts: {wanted}.") from None


def refuse_other_spellings(cls: type, base: type, method: str) -> None:
    """Refuses `set_up` or `setUp` in a class without `setup`, for example: it would never be called."""
    for name in own_attributes(cls, base):
        if names.fold(name).replace("_", "") == method and not overrides(cls, base, method):
            refuse(cls, f"has a method {name}, which simcli knows as {method}")


def refuse_unused_methods(cls: type, base: type, hooks: Iterable[str], misspelt: Iterable[str]) -> None:
    """Refuses a new public method that the class never mentions, or that is in `misspelt`: it was meant as a hook."""
    used = {name for value in own_attributes(cls, base).values() for name in _names_in(value)} - set(misspelt)
    for name, value in vars(cls).items():
        is_new = isinstance(value, FunctionType) and not any(hasattr(parent, name) for parent in cls.__bases__)
        if is_new and not name.startswith("_") and name not in used:
            hint = "Start the name of a method of your own with _."
            raise error_at(value, str(names.unknown(name, hooks, "hook", hint)))


def texts_in(declared: object) -> list[str]:
    """A declaration of one text or several. A class may also use its name for a method or a table of its own."""
    given = [declared] if isinstance(declared, str) else declared
    is_ours = isinstance(given, list | tuple | set) and all(isinstance(each, str) for each in given)
    return [each for each in given if each] if is_ours else []  # type: ignore[attr-defined]


def mentions(cls: type, base: type, attribute: str) -> bool:
    """Whether the user's own code names an attribute anywhere but in `__init__`."""
    return any(attribute in _names_in(value) for name, value in own_attributes(cls, base).items() if name != "__init__")


def may_call(cls: type, method: str) -> bool:
    """Whether a name is used by a user's class, or by any function or class of the user's that it leads to."""
    found, met, words = list[Any](cls.__mro__), set[int](), set[str]()
    for value in found:
        module = getattr(value, "__name__" if isinstance(value, ModuleType) else "__module__", None) or ""
        if id(value) in met or isinstance(value, str) or str(module).partition(".")[0] in _LIBRARIES:
            continue
        met.add(id(value))
        words.update(own := set(_names_in(value)))
        if isinstance(value, FunctionType):
            found += [each for name, each in value.__globals__.items() if name in own]
            found += inspect.getclosurevars(value).nonlocals.values() if value.__closure__ else ()
        elif isinstance(value, dict | list | tuple):
            found += value.values() if isinstance(value, dict) else value
        elif isinstance(value, type | ModuleType) and _is_beside(sys.modules.get(module), cls):
            found += [getattr(each, "__func__", each) for each in vars(value).values()]
        elif not isinstance(value, type | ModuleType):
            found += [type(value), *getattr(value, "__dict__", {}).values()]
    return method in words


def _is_beside(module: ModuleType | None, cls: type) -> bool:
    """Whether a module is the user's: it is of the package of one of the class's parents, or is not installed."""
    packages = {each.__module__.partition(".")[0] for each in cls.__mro__}
    is_installed = "site-packages" in Path(getattr(module, "__file__", None) or "").parts
    return module is None or not is_installed or module.__name__.partition(".")[0] in packages


def _names_in(value: Any) -> Iterator[str]:
    """The attributes that a function, a property or a piece of code mentions."""
    if isinstance(value, CodeType):
        yield from value.co_names
        for inner in value.co_consts:
            yield from _names_in(inner)
    elif isinstance(value, property):
        yield from _names_in(value.fget)
    elif hasattr(value, "__wrapped__") or isinstance(value, FunctionType):
        yield from _names_in(getattr(value, "__code__", None))
        yield from _names_in(getattr(value, "__wrapped__", None))
