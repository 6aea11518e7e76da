"""Whether memory stays flat, and time in step, over ten times the games. `make bench` runs this, on Linux or macOS."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

GAMES = 5_000_000
STEP = 10
MOST_MB = 500
MOST_RATIO = 11
FLAT = 1.25  # times the memory
OTHERS = {"train fief.py": 1_000, "cards fief.py -p BigMoney": 300}
POLL_SECONDS = 0.05
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float  # of all its processes
    largest: float  # the peak of any one process in MB, as the system counted it when they ended
    peaks: list[float]  # of the parent and then each worker, as last seen in /proc, if there is one


def measure(words: list[str], games: int | None, folder: Path) -> Usage:
    """Runs a command in processes of its own, and checks that it drew a page from that many games."""
    page = folder / "report.html"
    peaks: dict[int, float] = {}
    page.unlink(missing_ok=True)
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        command = [sys.executable, "-m", "simcli", *words, "--json"]
        process = subprocess.Popen(command, cwd=folder.parent, stdout=out, stderr=errors)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peaks |= family_peaks(process.pid)
            time.sleep(POLL_SECONDS)
        seconds, (_, status, usage) = time.perf_counter() - started, ended
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if process.returncode or games not in (None, json.load(out).get("games")) or not page.exists():
            sys.exit(f"simcli {' '.join(words)} failed:\n{errors.read().decode(errors='replace')}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * MAXRSS_BYTES / 1e6, list(peaks.values()))


def family_peaks(pid: int) -> dict[int, float]:
    """The most memory that a process and each of its descendants has held so far, in MB."""
    peaks = {}
    with contextlib.suppress(OSError):  # it has just ended
        for line in Path(f"/proc/{pid}/status").read_text(encoding="utf-8").splitlines():
            if line.startswith("VmHWM:"):
                peaks[pid] = int(line.split()[1]) * 1024 / 1e6
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text(encoding="utf-8").split():
                peaks |= family_peaks(int(child))
    return peaks


def growth(command: str, games: int, scratch: Path) -> list[float]:
    """The largest process in MB, at these games and at `STEP` times as many."""
    shutil.copytree(Path(__file__).resolve().parent.parent / "examples", scratch, dirs_exist_ok=True)
    os.environ["SIMCLI_CACHE"] = str(scratch / "cache")
    folders = {count: scratch / f"{command.split()[0]}_{count}" for count in (games, STEP * games)}
    return [
        measure([*command.split(), "-n", str(n), "--out", str(out)], None, out).largest for n, out in folders.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help=f"play this share of {GAMES:,} games, such as 0.02")
    few = round(GAMES * parser.parse_args().scale / STEP)
    if few < 1:
        parser.error(f"--scale must be at least {STEP / GAMES:f}")
    many = few * STEP
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        short = measure(["run", "wildcard", "-n", str(few), "--out", str(small)], few, small)
        long = measure(["run", "wildcard", "-n", str(many), "--out", str(large)], many, large)
        report = measure(["report", str(large)], many, large)
        others = {command: growth(command, games, Path(scratch)) for command, games in OTHERS.items()}
        stored = sum(path.stat().st_size for path in large.iterdir()) / 1e6

    rows = []
    for command, games, usage in (("run", few, short), ("run", many, long), ("report", many, report)):
        peaks = [f"{peak:.0f}" for peak in usage.peaks]
        times = [f"{usage.seconds:.1f}", f"{usage.cpu_seconds:.1f}"]
        rows.append([command, f"{games:,}", *times, "".join(peaks[:1]), ", ".join(peaks[1:]), f"{usage.largest:.0f}"])
    headings = ["wildCard", "games", "seconds", "CPU seconds", "parent, MB", "workers, MB", "largest, MB"]
    print(tabulate(rows, headings, disable_numparse=True, colalign=["left", *["right"] * 6]))

    ratio, largest = long.seconds / short.seconds, max(usage.largest for usage in (short, long, report))
    cpu_ratio = long.cpu_seconds / short.cpu_seconds
    print(f"\nThe folder of {many:,} games holds {stored:,.0f} MB.")
    print(f"The largest process took {largest:.0f} MB; the target is under {MOST_MB}.")
    print(f"{STEP} times the games took {ratio:.1f} times as long ({cpu_ratio:.1f} in CPU time); ", end="")
    print(f"the target is at most {MOST_RATIO}.")
    for command, (less, more) in others.items():
        print(f"{command} took {less:.0f} MB at -n {OTHERS[command]:,}, and {more:.0f} MB at {STEP} times that.")
    if largest >= MOST_MB or ratio > MOST_RATIO or any(more > FLAT * less for less, more in others.values()):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
