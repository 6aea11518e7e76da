"""`strategy.toml`: a strategy with its parameters, saved under a name."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcli.errors import InputError
from simcli.inputs import files, names, player_specs, values
from simcli.inputs.config import toml_writer
from simcli.inputs.config.located import UnquotedText, line_of, on_line
from simcli.inputs.fields import Fields
from simcli.inputs.scalars import STRICT
from simcli.loading.source import Source

LONGEST_NAME = 60
# In a Windows path such as "old\new.py", TOML has read `\n` as a line break. This undoes that.
_SLASHES = str.maketrans({"\\": "/", "\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t"})


@dataclass(frozen=True)
class StrategyFile:
    label: str
    spec: player_specs.Spec  # its path is relative to the current folder, not to the file
    lines: Mapping[str, int]  # the line of each parameter


def read(path: str, game: str) -> StrategyFile:
    location = files.located(path)
    fields = Fields(files.read_data(location, "strategy file"), path)
    label, strategy, file, saved_for = (_text(fields, key) for key in ("name", "strategy", "file", "game"))
    given = fields.get("parameters", {})
    Fields(given, f"the parameters of {path}")
    unset = [(str(key), None) for key in fields.items("unset", default=[])]
    fields.finish()
    if not strategy and not file:
        raise InputError(f'{path} names no strategy. Add a line such as: strategy = "NAME"')
    if saved_for and names.fold(saved_for) != names.fold(game):
        raise InputError(f"{path} is for {saved_for}, not {game}. To play it anyway, remove its line 'game'.")
    if len(label) > LONGEST_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", label):
        raise InputError(f"{fields.what('name')} must be one line of at most {LONGEST_NAME} characters.")
    keywords, lines = [], {}
    for typed, value in [*given.items(), *unset]:
        key, line = re.sub(r"[\s-]+", "_", typed.strip()), line_of(given, typed) or fields.line("unset")
        what = f"{path}: {values.shown(typed)}{on_line(line)}"
        if not key.isidentifier():
            raise InputError(f"{what} cannot be the name of a parameter.")
        keywords.append((key, _converted(value, what)))
        lines[key] = line
    if file:
        file = str(files.located(os.path.join(location.parent, os.path.expanduser(file.translate(_SLASHES)))))
        if not location.parent.is_symlink() and os.path.isfile(os.path.normpath(file)):
            file = os.path.normpath(file)
    spec = player_specs.Spec(file, strategy, player_specs.arguments(keywords))
    return StrategyFile(label or location.stem, spec, lines)


def _converted(value: Any, what: str) -> Any:
    """Converts an unquoted `no` or `2,5`, which would otherwise reach a parameter without a known type as a text."""
    if isinstance(value, list):
        return [_converted(item, what) for item in value]
    if isinstance(value, dict):
        return {key: _converted(item, what) for key, item in value.items()}
    if isinstance(value, UnquotedText) and value.lower() in ("yes", "no"):
        return STRICT.flag(value)
    return values.to_number(value, what) if isinstance(value, UnquotedText) and STRICT.is_number(value) else value


def text(label: str, source: Source, game: str, given: Mapping[str, Any], notes: Mapping[str, str], at: Path) -> str:
    """The text of a strategy file that will be saved in the folder `at`. `notes` are comments on the parameters."""
    head: dict[str, Any] = {"name": label[:LONGEST_NAME], "game": game, "strategy": source.name}
    if source.kind == "file":
        try:
            head["file"] = Path(os.path.relpath(os.path.realpath(source.location), at.resolve())).as_posix()
        except ValueError:  # on another drive
            head["file"] = Path(source.location).as_posix()
    if unset := [key for key, value in given.items() if value is None]:
        head["unset"] = unset
    top = toml_writer.lines([([key], value, "") for key, value in head.items()])
    entries = [([key], given[key], " ".join((notes.get(key) or "").split())) for key in given if key not in unset]
    return "\n".join([*top, "", "[parameters]", *toml_writer.lines(entries), ""])


def _text(fields: Fields, key: str) -> str:
    value = fields.get(key, "")
    if not isinstance(value, str):
        raise InputError(f"{fields.what(key)} must be a text, not {values.shown(value)}.")
    return value.strip(" ")
