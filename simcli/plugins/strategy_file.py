"""`strategy.toml`: a strategy with its parameters, saved under a name."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcli import files, names, values
from simcli.core.fields import Fields
from simcli.errors import InputError
from simcli.plugins import specs
from simcli.plugins.source import Source

LONGEST_NAME = 60


@dataclass(frozen=True)
class Saved:
    label: str
    spec: specs.Spec  # its path is as seen from the current folder


def read(path: str, game: str) -> Saved:
    location = Path(path).expanduser()
    fields = Fields(files.read_data(location, "strategy file"), path)
    label, strategy, file, saved_for = (_text(fields, key) for key in ("name", "strategy", "file", "game"))
    given = fields.get("parameters", {})
    Fields(given, fields.what("parameters"))
    unset = [(str(key), None) for key in fields.items("unset", default=[])]
    fields.finish()
    if not strategy and not file:
        raise InputError(f'{path} names no strategy. Add a line such as: strategy = "NAME"')
    if saved_for and names.fold(saved_for) != names.fold(game):
        raise InputError(f"{path} is for {saved_for}, not {game}. To play it anyway, remove its line 'game'.")
    if len(label) > LONGEST_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", label):
        raise InputError(f"{fields.what('name')} must be one line of at most {LONGEST_NAME} characters.")
    keywords = [(re.sub(r"[\s-]+", "_", key.strip()), value) for key, value in [*given.items(), *unset]]
    for key, _ in keywords:
        if not key.isidentifier():
            raise InputError(f"{path}: {values.shown(key)} cannot be the name of a parameter.")
    if file:
        file = os.path.join(location.parent, os.path.expanduser(file.replace("\\", "/")))
        if not location.parent.is_symlink() and os.path.isfile(os.path.normpath(file)):
            file = os.path.normpath(file)
    return Saved(label or location.stem, specs.Spec(file, strategy, specs.arguments(keywords)))


def text(label: str, source: Source, game: str, given: Mapping[str, Any], notes: Mapping[str, str], at: Path) -> str:
    """The file as it would stand in the folder `at`. `notes` become comments beside the parameters."""
    head: dict[str, Any] = {"name": label[:LONGEST_NAME], "game": game, "strategy": source.name}
    if source.kind == "file":
        try:
            head["file"] = Path(os.path.relpath(os.path.realpath(source.location), at.resolve())).as_posix()
        except ValueError:  # on another drive
            head["file"] = Path(source.location).as_posix()
    if unset := [key for key, value in given.items() if value is None]:
        head["unset"] = unset
    lines = [*(f"{key} = {_toml(value)}" for key, value in head.items()), "", "[parameters]"]
    for key, value in given.items():
        if value is not None:
            comment = f"  # {' '.join(notes[key].split())}" if notes.get(key) else ""
            lines.append(f"{key if key.isascii() else _toml(key)} = {_toml(value)}{comment}")
    return "\n".join(lines) + "\n"


def _text(fields: Fields, key: str) -> str:
    value = fields.get(key, "")
    if not isinstance(value, str):
        raise InputError(f"{fields.what(key)} must be a text, not {values.shown(value)}.")
    return value.strip()


def _toml(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, int | float | str):
        return json.dumps(value, ensure_ascii=False)
    raise InputError(f"A strategy file cannot hold the value {values.shown(value)}.")
