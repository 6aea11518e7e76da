"""Which games a seed gives, and what each command makes of them. A refactoring must change none of it.

If you change play or a method on purpose, put the new digests from the failure into `stored/pinned.json`.
"""

import hashlib
import json
import shlex
from pathlib import Path

import pytest

from helpers import ROOT, cli, cli_json

PINNED = json.loads((ROOT / "tests" / "stored" / "pinned.json").read_text(encoding="utf-8"))


def numbers_only(data):
    """Sentences may be reworded, and the last digits of a float may differ between machines."""
    if isinstance(data, dict):
        return {key: numbers_only(value) for key, value in data.items() if key not in ("message", "compiled")}
    if isinstance(data, list):
        return [numbers_only(value) for value in data]
    return round(data, 6) + 0.0 if isinstance(data, float) else data


def digests(command):
    cli("new", "game", "harvest")
    cli("new", "game", "fief", "--like", "deck_builder")
    data = cli_json(*shlex.split(command), "--out", "run", "--jobs", 1)
    files = sorted(path for name in ("games.csv", "seats.csv") for path in Path("run").rglob(name))
    contents = {"rows": b"".join(path.read_bytes() for path in files), "json": json.dumps(numbers_only(data)).encode()}
    return {name: hashlib.sha256(content).hexdigest()[:12] for name, content in contents.items()}


@pytest.mark.learns
@pytest.mark.parametrize("command", PINNED)
def test_a_command_gives_its_recorded_results(command, monkeypatch):
    monkeypatch.setenv("SIMCLI_TRAINING_SCALE", "0.004")
    if "openspiel" in command:
        pytest.importorskip("pyspiel")
    assert digests(command) == PINNED[command]
