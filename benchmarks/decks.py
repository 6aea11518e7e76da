"""Whether `simcli decks` takes time in step with the pool of cards, and still finds the planted one.

`make bench` runs it.
"""

from __future__ import annotations

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

import simcli

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "clash.py"
SIZES = (30, 300)


def write_sheet(cards: int) -> None:
    """More power means less glory, apart from the Dragon."""
    rows = [
        f"Card {at},none,{1 + at % 7},{4 - at % 7 // 2},{','.join(str(2 * (at // 5 == deck)) for deck in range(3))}"
        for at in range(cards - 1)
    ]
    lines = ["Name,Element,Power,Glory,Ember,Tide,Grove", *rows, "Dragon,none,12,9,0,0,0"]
    Path("clash.csv").write_text("\n".join(lines), encoding="utf-8")


def main() -> None:
    shutil.copy(EXAMPLE, ".")
    rows: list[tuple[int, float, bool]] = []
    for cards in SIZES:
        write_sheet(cards)
        started = time.monotonic()
        results = simcli.decks("clash.py", players="random")
        rows.append((cards, time.monotonic() - started, "Dragon" in results["in_every_good_deck"]))
    table = [[cards, seconds, seconds / cards / (rows[0][1] / SIZES[0]), found] for cards, seconds, found in rows]
    print(tabulate(table, ["cards", "seconds", "for each card, beside the first", "found the Dragon"], floatfmt=".2f"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
