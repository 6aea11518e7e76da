"""Runs simcli commands, a few at a time, and keeps each one's JSON for a later run."""

from __future__ import annotations

import hashlib
import json
import math
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import simcli
import simcli_strategies

Json = dict[str, Any]


class StageError(Exception):
    pass


@dataclass(frozen=True)
class Stage:
    """One command. Reading its results waits for it."""

    words: tuple[str, ...]
    folder: Path
    future: Future[Json]

    @property
    def data(self) -> Json:
        return self.future.result()

    def file(self, name: str) -> Path:
        self.future.result()
        return self.folder / name

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.file(name))


class Lab:
    def __init__(self, runs: Path, scale: float, jobs: int) -> None:
        self.runs, self.scale = runs, scale
        self.stages: dict[str, Stage] = {}
        self._code = digest(installed_files())
        self._pool, self._lock = ThreadPoolExecutor(jobs), threading.Lock()
        runs.mkdir(parents=True, exist_ok=True)

    def games(self, games: int, step: int = 48) -> list[str]:
        """The option for so many games at full scale. Four players take every order of seats in a whole step."""
        return ["-n", str(step * math.ceil(games * self.scale / step))]

    def start(self, name: str, command: str, preset: str, *options: str) -> Stage:
        """Queues a command. Two questions that need the same one give it the same name, and it is played once."""
        folder = self.runs / name
        if command in ("value", "balance", "tune") and "-p" not in options:
            options = (*options, "-p", "default")  # the study's figures are those of the mix
        words = (command, "wildcard", "--rules", preset, *options, "--json", "--no-plots", "--out", folder.as_posix())
        with self._lock:
            if name not in self.stages:
                self.stages[name] = Stage(words, folder, self._pool.submit(self._play, words, folder))
        if self.stages[name].words != words:
            raise ValueError(f"Two different commands are named {name}.")
        return self.stages[name]

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def commands(self) -> list[str]:
        return [shlex.join(("simcli", *self.stages[name].words)) for name in sorted(self.stages)]

    def _play(self, words: tuple[str, ...], folder: Path) -> Json:
        record = folder.with_name(f"{folder.name}.json")
        inputs = digest(Path(word) for word in words if word.endswith(".toml"))
        key = {"command": list(words), "simcli": self._code, "inputs": inputs}
        if record.exists() and folder.exists() and (kept := json.loads(record.read_text()))["key"] == key:
            return dict(kept["data"])
        record.unlink(missing_ok=True)
        began = time.monotonic()
        # Without -P, Python would import the uncompiled checkout.
        command = [sys.executable, "-P", "-m", "simcli", *words, "--overwrite", "--quiet", "--jobs", "1"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise StageError(f"simcli {shlex.join(words)}\nfailed with status {done.returncode}:\n{done.stderr}")
        data: Json = json.loads(done.stdout)
        seconds = round(time.monotonic() - began, 1)
        draft = record.with_suffix(".part")
        draft.write_text(json.dumps({"key": key, "seconds": seconds, "data": data}))
        draft.replace(record)
        sys.stderr.write(f"{seconds:6.1f} s  {folder.name}\n")
        return data


def settings(changes: Mapping[str, Any]) -> list[str]:
    return [word for key, value in changes.items() for word in ("--set", f"{key}={str(value).lower()}")]


def installed_files() -> list[Path]:
    """The code of simcli and its players, which holds the presets too; and the library that mypyc puts beside them."""
    packages = [Path(package.__path__[0]) for package in (simcli, simcli_strategies)]
    files = [file for package in packages for file in package.rglob("*") if file.suffix in (".py", ".so", ".pyd")]
    return sorted([*files, *packages[0].parent.glob("*__mypyc*")])


def digest(files: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for file in files:
        total.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()
