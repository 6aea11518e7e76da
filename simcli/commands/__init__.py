"""A package for each command, and the driver that they share.

The package of a command that plays has `command.py`, with its public function and its `Command`; `result.py`, with
its record and its statistics; and `report.py`, which turns those into a document. It is found by that layout.
"""

import importlib
from pathlib import Path
from types import ModuleType


def playing_commands() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/report.py"))


def command_module(name: str) -> ModuleType:
    return importlib.import_module(f"simcli.commands.{name}.command")
