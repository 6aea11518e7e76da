"""`make study` runs this. With `--resume` it plays only what has changed, so rewording the README plays nothing."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from simcli.compiled import is_compiled
from wildcard import assumptions, fairness, publish, purchases, rates, repair
from wildcard.lab import Lab, StageError

QUESTIONS = {
    "repair": repair.ask,
    "purchases": purchases.ask,
    "rates": rates.ask,
    "fairness": fairness.ask,
    "assumptions": assumptions.ask,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make study", description="Rebuilds results/wildcard.")
    parser.add_argument("--resume", action="store_true", help="keep the stages whose command and simcli are the same")
    parser.add_argument("--scale", type=float, default=1, help="times the games; a trial writes to results/runs only")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="commands at a time")
    options = parser.parse_args()
    if not 0 < options.scale <= 100 or options.jobs < 1:
        parser.error("--scale must be above 0 and at most 100, and --jobs at least 1.")
    if not is_compiled():
        print("This simcli is not compiled, so the study will take many hours.", file=sys.stderr)
    trial = options.scale != 1
    runs = Path("results/runs", f"study-{options.scale:g}" if trial else "study")
    out = runs / "wildcard" if trial else Path("results/wildcard")
    if not options.resume and runs.exists():
        shutil.rmtree(runs)

    lab = Lab(runs, options.scale, options.jobs)
    with ThreadPoolExecutor(len(QUESTIONS)) as askers:
        try:
            repair.start_longest(lab)
            asked = {askers.submit(ask, lab): name for name, ask in QUESTIONS.items()}
            answers = {asked[each]: each.result() for each in as_completed(asked)}
        except StageError as error:
            sys.exit(f"{error}\nThe finished stages are kept: go on with --resume.")
        finally:
            lab.close()
    publish.write(out, answers, lab)
    print(f"Wrote {out / 'README.md'}")


if __name__ == "__main__":
    main()
