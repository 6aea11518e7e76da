"""What the analyses of several plans have in common."""

from __future__ import annotations

import contextlib
import json
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from simcli.commands.command_lines import count_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.compiled import is_compiled
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.report.shell import command_line
from simcli.running.row_source import LiveRows, RowSource, StoredRows
from simcli.storage.folder import Folder
from simcli.storage.reader import reading

# From the games, the description of the plan as it was typed, and the study's setting: its document and its JSON.
Report = Callable[[RowSource, RunMetadata, Mapping[str, Any]], tuple[Document, dict[str, Any]]]
Setting = Callable[[], dict[str, Any]]
SAVE_SECONDS = 1.0


@dataclass(frozen=True)
class Study:
    command: str
    plan: Plan  # as it was typed
    words: list[str]
    plans: Mapping[str, Plan]  # by the name of their subfolder
    run_words: Mapping[str, list[str]]  # for those that `run` could play: its arguments
    setting: Mapping[str, Any]  # plain data: all that the report needs besides the games
    heading: Callable[[RunMetadata, Mapping[str, Any]], Document]
    report: Report
    asked: Mapping[str, Any] = field(default_factory=dict)  # its own options, as for `Session`


@dataclass(frozen=True)
class Studied:
    document: Document
    data: dict[str, Any]
    folder: Folder | None

    def results(self) -> Results:
        return Results.of(self.document, self.data, self.folder.path if self.folder else None)


class Workshop:
    """A lab for an analysis that makes its plans as it goes, and keeps the progress bar in step with them."""

    def __init__(self, session: Session, expected: int) -> None:
        self._session = session
        self.expected = expected
        self.planned = 0
        self._setting: Setting | None = None
        self._saved = time.monotonic()
        self.plans: dict[str, Plan] = {}
        header = {"command": "run", "repeat": session.repeat, "compiled": is_compiled(), "arguments": None}
        self.row_source = LiveRows(session.runner, self.plans, session.folder, lambda name: header)

    def on_plan(self, games: int) -> None:
        self.planned += games
        self._session.console.expect(max(self.expected, self.planned))
        if time.monotonic() - self._saved > SAVE_SECONDS:
            self._save()

    def on_saving(self, games: int) -> None:
        """Some of the games that were expected are needless."""
        self.expected -= games
        self.on_plan(0)

    @contextlib.contextmanager
    def recording(self, setting: Setting) -> Iterator[None]:
        """Stores what the analysis has found now and then, and at its end, so that even a killed one has a report."""
        self._setting = setting
        try:
            yield
        except BaseException:
            with contextlib.suppress(OSError):
                self._save()
            raise
        self._save()

    def _save(self) -> None:
        self._saved = time.monotonic()
        if self._session.folder is not None and self._setting is not None:
            self._session.folder.save(setting=self._setting())

    def finish(self, report: Report, metadata: RunMetadata) -> Studied:
        assert self._setting is not None
        setting = json.loads(json.dumps(self._setting()))  # as a later report will see it
        studied = _studied(report, self.row_source, metadata, setting, self._session.folder)
        self._session.finish(studied.document, studied.data)
        return studied


def execute(study: Study, run_options: RunOptions) -> Studied:
    metadata = RunMetadata.of(study.plan)
    setting = json.loads(json.dumps({**study.setting, "compiled": is_compiled()}))  # as a later report will see it
    words = study.words + count_arguments(study.plan)
    stored = {"setting": setting, "description": metadata.stored()}
    with Session(study.command, study.plan, run_options, words, study.asked, **stored) as session:

        def header(name: str) -> dict[str, Any]:
            arguments = study.run_words.get(name)
            repeat = (
                session.repeat if arguments is None else command_line(["run", *arguments, *count_arguments(study.plan)])
            )
            return {"command": "run", "repeat": repeat, "compiled": is_compiled(), "arguments": arguments}

        heading = study.heading(metadata, setting)
        session.announce(heading.title, heading.setup, sum(plan.games for plan in study.plans.values()))
        row_source = LiveRows(session.runner, study.plans, session.folder, header)
        studied = _studied(study.report, row_source, metadata, setting, session.folder)
        session.finish(studied.document, studied.data)
    return studied


def reopen(folder: Folder, report: Report) -> Studied:
    """Works out a stored study again, from the rows in its subfolders."""
    with reading(folder.path):
        metadata = RunMetadata.from_stored(folder.header["description"])
        studied = _studied(report, StoredRows(folder), metadata, folder.header["setting"], folder)
    if not folder.header["complete"]:
        studied.document.notes.insert(0, "This analysis is incomplete, and shows only the games that were finished.")
    return studied


def _studied(
    report: Report, row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any], folder: Folder | None
) -> Studied:
    document, data = report(row_source, metadata, setting)
    return Studied(document, {"game": metadata.game, "seed": metadata.seed, **data}, folder)
