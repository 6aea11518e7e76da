"""What several test files share."""

import json
import math
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
from click.testing import CliRunner

from simcli.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
Z_999 = 3.2905  # a two-sided 99.9% interval reaches this many standard errors


def cli(*words, status=0, typed=None):
    """Runs a command in this process. Its workers are real processes."""
    result = CliRunner().invoke(
        main, [str(word) for word in words], input=typed, prog_name="simcli", catch_exceptions=False
    )
    assert result.exit_code in (status if isinstance(status, tuple) else [status]), result.output
    return result


def cli_json(*words):
    return json.loads(cli(*words, "--json", "--no-plots").stdout)


def process(*words, status=0, env=None):
    """Runs a command as a process of its own."""
    command = [sys.executable, "-m", "simcli", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **(env or {})}, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return name


def offered(state):
    return sorted(state.action_name(action) for action in state.legal_actions())


def play(state, *names):
    for name in names:
        state.apply(name)
    return state


def flat(text):
    """Text without its line breaks, to look for a sentence in."""
    return " ".join(text.split())


def near_rate(rate, expected, trials):
    """Whether a measured rate lies in the 99.9% range of a binomial one."""
    return abs(rate - expected) <= Z_999 * math.sqrt(expected * (1 - expected) / trials)


def csv_files(folder):
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.csv")}
    assert len(found) >= 4
    return found


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
