"""One game as a page to step through, with a chart of who was going to win."""

from __future__ import annotations

import base64
import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from simcli.commands.replay.narration import Story
from simcli.learning.chances import Chances
from simcli.learning.traces import traces_of
from simcli.plans.lineup import Lineup
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.report import figures
from simcli.report.publish import rendered
from simcli.running.plan_player import is_slow
from simcli.running.runner import Runner
from simcli.storage.rows import Array

LARGE = 1_000_000  # characters. A longer game is compressed, and then takes a moment to open.
FITTED, SLOW_FITTED = 400, 40  # games between the same players, to which the chances are fitted
TURNING_POINTS, SWING = 5, 0.1  # so many are marked at most, and each moves some seat's chance at least this much


def written(story: Story, heading: Sequence[str], plan: Plan, metadata: RunMetadata, runner: Runner) -> str:
    trace, is_over = story.trace, not story.lines[-1].startswith("Result: unfinished")
    assert trace is not None
    values, games = np.array([step.scores for step in story.steps]), SLOW_FITTED if is_slow(plan) else FITTED
    has_chances = not metadata.is_scored and trace.positions > 0
    if has_chances:
        others = traces_of(runner, replace(plan, seed=plan.seed ^ 1), games)
        chances = Chances(others or [trace], metadata.kind, len(Lineup.of(plan).labels)).of(trace)
        values = np.vstack([chances, trace.wins if is_over else chances[-1]])[[each.decisions for each in story.steps]]
    data = {
        "seats": [f"Seat {seat} ({label})" for seat, label in enumerate(story.labels, 1)],
        "colours": [figures.colour(seat) for seat in range(len(story.labels))],
        "pictures": list(story.pictures),
        "steps": [
            [step.lines, step.decisions, step.round, step.pictures, step.tokens, step.told] for step in story.steps
        ],
        "board": metadata.place_map and asdict(metadata.place_map),
        "values": values.round(3).tolist(),
        "areChances": has_chances,
        "turns": turning_points(values) if has_chances else [],
    }
    fields = {"title": heading[0], "lines": [*heading[1:], story.lines[-1]], "games": games * has_chances}
    if len(text := json.dumps(data)) > LARGE:
        data = {
            "board": data["board"],
            "turns": data["turns"],
            "zipped": base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode(),
        }
    return rendered(__package__, "page.html", "page.js", data=data, **fields)


def turning_points(chances: Array) -> list[int]:
    """The steps at which some seat's chance moves most. Of two that are close together, only the larger counts."""
    swings, found = np.abs(np.diff(chances, axis=0, prepend=chances[:1])).max(axis=1), list[int]()
    for step in np.argsort(-swings, kind="stable").tolist():
        if swings[step] >= SWING and all(abs(step - other) > len(chances) / 40 for other in found):
            found.append(step)
    return sorted(found[:TURNING_POINTS])
