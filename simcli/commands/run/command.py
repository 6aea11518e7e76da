"""`run`: who wins, from which seat, and how do games go?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from simcli.commands.command_lines import count_arguments, plan_arguments, replay_command
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.run.precision import games_needed, looks, widest_margin
from simcli.commands.run.report import run_document
from simcli.commands.run.sentences import precision_note
from simcli.commands.scope import command
from simcli.commands.session import Session, split_options
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.inputs import names, values
from simcli.loading.games import DEFAULT_GAME, GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import MAX_GAMES, PlanOptions
from simcli.plans.plan import Plan
from simcli.report import headings
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.running.runner import Batch
from simcli.stats.estimate import json_number
from simcli.stats.summary import Summary
from simcli.stats.tally import Tally
from simcli.storage.folder import GAMES, SEATS, Folder
from simcli.storage.reader import StoredRun, read_frame, reading
from simcli.storage.stores import FolderStore, MemoryStore
from simcli.storage.totals import Totals

FINEST = 0.0001
COARSEST = 0.5


@dataclass(frozen=True)
class Played:
    """A run's report, and where its rows are."""

    document: Document
    data: dict[str, Any]
    rows: Folder | MemoryStore

    def results(self) -> Results:
        if isinstance(self.rows, MemoryStore):
            games, seats = (read_frame(bytes(self.rows.files[name])) for name in (GAMES, SEATS))
            return Results.of(self.document, self.data, None, games=games, seats=seats)
        stored = StoredRun(self.rows)
        return Results.of(
            self.document, self.data, self.rows.path, games=stored.frame(GAMES), seats=stored.frame(SEATS)
        )


def run(
    game: GameSpec = DEFAULT_GAME,
    games: int | float | str | None = None,
    *,
    precision: float | None = None,
    **options: Any,
) -> Results:
    """Plays seeded games, and returns `games`, `seats`, `actions`, `rounds` and `summary` as DataFrames.

    The keywords are the options of `simcli run`: `players`, `against`, `forbid`, `give`, `seats`, `fixed_seats`,
    `rules`, `set`, `position` (for `--from`), `seed`, `jobs`, `cluster`, `move_timeout`, `out`, `resume`, `overwrite`,
    `no_plots` and `quiet`.
    With `precision`, it plays until every win rate is known that closely. Nothing is written without `out`.
    """
    return execute(*split_options({"game": game, "games": games, **options}), precision).results()


@command
def execute(options: PlanOptions, run_options: RunOptions, precision: float | str | None = None) -> Played:
    target = None if precision is None else _checked_precision(precision)
    plan = options.plan(None if target is None else MAX_GAMES)
    metadata = RunMetadata.of(plan)
    words, counts = plan_arguments(plan, options), count_arguments(plan)
    if target is not None:
        counts = ["--precision", str(target), *counts[2 if options.games is None else 0 :]]
    header = {"arguments": words, "precision": target, "description": metadata.stored()}
    with Session("run", plan, run_options, words + counts, {}, **header) as session:
        rows = session.folder or MemoryStore(metadata)
        batch = Batch(plan, metadata, FolderStore(rows, metadata) if isinstance(rows, Folder) else rows)
        tally = _play(session, batch, target)
        if tally.games < plan.games:  # precise enough, and so complete
            metadata = tally.metadata = replace(metadata, games=tally.games)
            if session.folder is not None:
                session.folder.save(games=tally.games, metadata=metadata.stored())
        played = _played(tally, batch.totals, is_compiled(), target, rows)
        session.finish(played.document, played.data)
    return played


def _checked_precision(precision: float | str) -> float:
    percent = isinstance(precision, str) and precision.strip().endswith("%")
    typed = values.to_number(str(precision).strip(" %"), "--precision") / (100 if percent else 1)
    if not FINEST <= typed < COARSEST:
        raise InputError(
            f"--precision must be from {FINEST} to under {COARSEST}, not {precision}: half a point is 0.005."
        )
    return typed


def _play(session: Session, batch: Batch, precision: float | None) -> Tally:
    metadata, tally = batch.metadata, Tally(batch.metadata)
    stops = [metadata.games] if precision is None else list(looks(precision, metadata.seats, metadata.games))
    title = headings.headline(
        metadata, metadata.games if precision is None else f"games until win rates are within {precision:g}"
    )
    session.announce(title, headings.setup_lines(metadata), stops[0])
    stored = batch.totals.games
    for stop in stops:
        for (rows,) in session.runner.play_paired([batch], stop):
            tally.add(rows)
        if precision is not None:
            if (margin := widest_margin(tally)) <= precision and stop >= stored:
                break
            needed = games_needed(stop, margin, precision)
            session.console.expect(next((later for later in stops if later >= needed), stops[-1]))
    session.console.expect(tally.games)
    return tally


def _played(
    tally: Tally, totals: Totals, compiled: bool, precision: float | None, rows: Folder | MemoryStore
) -> Played:
    summary = Summary.of(tally, totals, compiled)
    document, data = _document(summary, rows if isinstance(rows, Folder) else None), summary.as_json()
    if precision is not None and tally.games:
        margin = widest_margin(tally)
        data["precision"] = {"asked": precision, "reached": json_number(margin), "met": margin <= precision}
        document.notes.insert(0, precision_note(tally.games, margin, precision))
    return Played(document, data, rows)


def reopen(folder: Folder) -> Played:
    """Works out a stored run's report again, from its rows."""
    stored = StoredRun(folder)
    tally = Tally(stored.metadata)
    for rows in stored.rows():
        tally.add(rows)
    with reading(folder.path):
        return _played(tally, stored.totals, bool(folder.header["compiled"]), folder.header.get("precision"), folder)


def _document(summary: Summary, folder: Folder | None) -> Document:
    document = run_document(summary)
    if folder is None or not summary.games:
        return document
    if (words := folder.header["arguments"]) is not None:
        for caveat in summary.metadata.caveats:
            if caveat.worth_trying and not any(names.fold(caveat.prefix) in names.fold(word) for word in words):
                sweep = command_line(["sweep", *words, "--vary", caveat.worth_trying])
                document.suggestions.append(("Try next, to see how much our guess matters", sweep))
    if watch := replay_command(Plan.from_stored(folder.header), folder.path, 1):
        document.suggestions.append(("Watch one game", watch))
    return document
