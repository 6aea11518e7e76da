"""`run`: who wins, from which seat, and how do games go?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from simcli import names
from simcli.analysis.summary import Summary
from simcli.analysis.tally import Tally
from simcli.batch.description import Description
from simcli.batch.experiment import Experiment
from simcli.batch.folder import Folder
from simcli.batch.runner import Batch
from simcli.batch.stored import StoredRun, read_frame, reading
from simcli.batch.stores import GAMES, SEATS, FolderStore, MemoryStore
from simcli.commands.results import Results
from simcli.commands.session import Delivery, Session, plan_words, split_options
from simcli.compiled import is_compiled
from simcli.plugins.games import DEFAULT_GAME, GameSpec
from simcli.report import setup
from simcli.report.document import Document
from simcli.report.run_report import run_document
from simcli.report.shell import command_line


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


def run(game: GameSpec = DEFAULT_GAME, games: int | float | str | None = None, **options: Any) -> Results:
    """Plays seeded games, and returns `games`, `seats`, `actions`, `rounds` and `summary` as DataFrames.

    The keywords are the options of `simcli run`: `players`, `against`, `forbid`, `give`, `seats`, `fixed_seats`,
    `rules`, `set`, `position` (for `--from`), `seed`, `jobs`, `out`, `overwrite`, `no_plots` and `quiet`.
    Nothing is written without `out`.
    """
    return execute(*split_options({"game": game, "games": games, **options})).results()


def execute(experiment: Experiment, delivery: Delivery) -> Played:
    plan = experiment.plan()
    about = Description.of(plan)
    words = plan_words(plan, experiment)
    with Session("run", plan, delivery, words, arguments=words, description=about.stored()) as session:
        rows = session.folder or MemoryStore(about)
        batch = Batch(plan, about, FolderStore(rows, about) if isinstance(rows, Folder) else rows)
        session.announce(setup.headline(about, plan.games), setup.setup_lines(about), plan.games)
        tally = Tally(about)
        for chunk in session.runner.play(batch):
            tally.add(chunk)
        summary = Summary.of(tally, batch.totals, is_compiled())
        played = Played(_document(summary, session.folder), summary.as_json(), rows)
        session.finish(played.document, played.data)
    return played


def reopen(folder: Folder) -> Played:
    """Works out a stored run's report again, from its rows."""
    stored = StoredRun(folder)
    tally = Tally(stored.description)
    for rows in stored.rows():
        tally.add(rows)
    with reading(folder.path):
        summary = Summary.of(tally, stored.totals, bool(folder.header["compiled"]))
        return Played(_document(summary, folder), summary.as_json(), folder)


def _document(summary: Summary, folder: Folder | None) -> Document:
    document = run_document(summary)
    if folder is None or not summary.games:
        return document
    words = folder.header["arguments"]
    for caveat in summary.description.caveats:
        if caveat.worth_trying and not any(names.fold(caveat.prefix) in names.fold(word) for word in words):
            command = command_line(["run", *words, "--set", caveat.worth_trying])
            document.suggestions.append(("Try next, to see how much that guess matters", command))
    sources = StoredRun(folder).plan.sources
    if all(source.kind != "object" for source in sources):
        trusted = [
            word
            for path in dict.fromkeys(source.path for source in sources if source.path)
            for word in ("--trust", path)
        ]
        document.suggestions.append(("Watch one game", command_line(["replay", folder.path, 1, *trusted])))
    return document
