"""`replay`: plays one stored game again, and describes it move by move."""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from simcli.authoring.strategy import Strategy
from simcli.commands.driver import scope
from simcli.commands.options import RunOptions
from simcli.commands.replay import page
from simcli.commands.replay.narration import JSON, ReplayTask, Story
from simcli.engine.rng import derive
from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.inputs import files, names, player_specs, values
from simcli.loading import registry
from simcli.loading.games import game_class, with_sheet
from simcli.loading.source import Source
from simcli.plans import records
from simcli.plans.plan import Plan
from simcli.report import headings
from simcli.report.console import Console
from simcli.report.shell import quoted
from simcli.running.local.executors import Workers, usable_cores
from simcli.running.runner import Runner
from simcli.storage import output_dir
from simcli.storage.chunk import Chunk
from simcli.storage.folder import EXPORTS, HEADER, SITTING, Folder
from simcli.storage.reader import StoredRun, read_header, validating
from simcli.storage.sitting import Sitting
from simcli.storage.worker_notes import home_of
from simcli.supervision import data_files
from simcli.version import __version__

MAX_DECISIONS = 10**9


@dataclass(frozen=True)
class Replay:
    lines: list[str]
    warnings: list[str]
    matches: bool  # whether it ended as its stored rows say
    failure: str = ""  # why it could not be played to its end


def execute(
    path: str,
    number: str | None,
    trusted: Sequence[str],
    export: str | None,
    at: str | None,
    move_timeout: str | None,
    html: str | None = None,
) -> Replay:
    """`html` names the page to write. If it is empty, the page goes into the run's folder."""
    folder = Folder.open(path)
    sitting, stored, stored_plan = _opened(folder, path)
    if number is None and sitting is None:
        raise InputError(f"Name the game to replay by its number, as in: simcli replay {quoted(path)} 1")
    game_number = values.to_count(number or 1, "The game's number", 1, stored_plan.games)
    if at is not None and export is None:
        raise InputError("--at says which position --export saves. Add --export FILE.")
    warnings: list[str] = []
    run_options, top = RunOptions(move_timeout=move_timeout), output_dir.analysis_of(folder.path) or folder
    with scope(run_options), contextlib.redirect_stdout(sys.stderr):  # a user's prints must stay out of the story
        plan = _runnable(stored_plan, trusted, warnings, top)
    metadata, read = read_header(folder)[0].metadata, read_header(top)[0].data_files
    edited = data_files.edited(read, home_of(plan.stored()))
    warnings += [f"The data file {name} is not the same as in this run." for name in edited]
    target = None if export is None else _export_path(export, plan)
    decision = None if at is None else values.to_whole(at, "--at", 0, MAX_DECISIONS)
    suffix, seconds = target.suffix.lower() if target else "", run_options.move_seconds()
    lines = [f"{metadata.title}, game {game_number} of {path} (seed {derive(plan.seed, game_number)})"]
    lines.append(f"Rules: {headings.rules(metadata)}.")
    with contextlib.closing(Workers(1 if html is None else usable_cores())) as workers:
        task = ReplayTask(pickle.dumps(plan), game_number, 1, False, seconds, export=suffix, at=decision)
        (chunk,) = workers.run([replace(task, for_page=html is not None, sitting=sitting)])
        story: Story = chunk.result or Story()
        if html is not None and chunk.failure is None:
            runner = Runner(workers, Console(None, False, True), seconds, lambda chunk: None)
            saved = files.located(html) if html else folder.path / f"game_{game_number}.html"
            text = page.written(story, [f"{metadata.title}, game {game_number}", lines[1]], plan, metadata, runner)
            _save(saved, text.encode(errors="replace"), folder)
            lines += [story.lines[0], story.lines[-1], "", f"Open this page to step through the game: {saved}"]
        else:
            lines += [f"Cards: {plan.about.sheet(plan.rules)}.", *story.lines] if plan.about.sheet else story.lines
    if chunk.failure is not None:
        return Replay(lines, warnings, False, chunk.failure.message)
    if target is not None:
        last = story.decisions + 1
        decision = last if at is None else max(1, values.to_whole(at, "--at", 0, last))
        _save(target, story.position, folder)
        what = "final position" if decision == last else f"position before decision {decision}"
        hint = " To start games from an earlier one, add --at DECISION." if at is None else ""
        lines += ["", f"Saved the {what} to {export}.{hint}"]
    return Replay(lines, warnings, stored is None or _as_stored(stored, chunk, warnings))


def _opened(folder: Folder, path: str) -> tuple[Sitting | None, StoredRun | None, Plan]:
    """A folder holds either the game of some people, or a run."""
    if SITTING in folder.header:
        with validating(folder.path / HEADER):
            sitting = records.load(Sitting, folder.header[SITTING])
            return sitting, None, Plan.from_stored(sitting.plan)
    if folder.header.get("command") != "run":
        parts = textwrap.shorten(", ".join(folder.parts()), 1_000, placeholder=" and more") or "none yet"
        raise InputError(f"{path} holds several sets of games. Name one of its subfolders: {parts}.")
    stored = StoredRun(folder)
    return None, stored, stored.plan


def _as_stored(stored: StoredRun, chunk: Chunk, warnings: list[str]) -> bool:
    number = chunk.first
    if number > stored.totals.games:
        warnings.append(f"The run stopped before game {number}, so there is no stored row to compare with.")
        return True
    rows = next(rows for rows in stored.rows() if number < rows.first + len(rows))
    then = np.concatenate([rows.games[number - rows.first], rows.seats[number - rows.first].ravel()])
    if np.array_equal(then, np.frombuffer(chunk.games + chunk.seats), equal_nan=True):
        return True
    version = stored.header.version
    cause = f"It was played by simcli {version}, and this is {__version__}." if version != __version__ else ""
    cause = cause or "A strategy or the game may have changed, or may draw on chance that is not seeded."
    warnings.append(f"This replay does not match the stored rows of game {number}. {cause}")
    return False


def _runnable(plan: Plan, trusted: Sequence[str], warnings: list[str], top: Folder) -> Plan:
    """Loads the users' files that a stored plan needs. Only files named with --trust are run, never stored text."""
    paths = [player_specs.parse(spec).path for text in trusted for spec in player_specs.split(text)]

    def load(source: Source, base: registry.Bases, noun: str) -> Source:
        if source.kind == "installed":
            return source
        alike = [path for path in paths if path and Path(path).name == Path(source.path).name]
        exact = [path for path in alike if os.path.abspath(path) == os.path.abspath(source.path)]
        candidates = exact or alike or [path for path in paths if path]
        if not candidates:
            origin = source.path or "a Python session"
            raise InputError(
                f"This game needs {source.name} from {origin}, and replay runs only code that you name. "
                f"If you trust it, add: --trust {quoted(source.path or 'FILE.py')}"
            )
        loaded = _first_that_holds(candidates, source.name, base, noun)
        if source.sha256 and loaded.sha256 != source.sha256:
            warnings.append(f"{loaded.path} is not the same text as the {source.path} that played this run.")
        for module in source.neighbours:
            if module not in loaded.neighbours:
                warnings.append(f"{module.file}, which {loaded.path} imports, is not the same text as in this run.")
        return loaded

    game = with_sheet(load(plan.game, registry.GAME_BASES, "game"))
    players, against = (
        tuple(
            replace(each, source=load(each.source, Strategy, "strategy"), weights=tuple(map(top.player, each.digests)))
            for each in group
        )
        for group in (plan.players, plan.against)
    )
    rules = RuleSet.resolve(game_class(game).about, plan.rules).values
    return replace(plan, game=game, players=players, against=against, rules=rules)


def _first_that_holds(paths: list[str], name: str, base: registry.Bases, noun: str) -> Source:
    for path in paths[:-1]:
        with contextlib.suppress(InputError):
            return Source.from_file(path, name, base, noun)
    return Source.from_file(paths[-1], name, base, noun)


def _export_path(export: str, plan: Plan) -> Path:
    path, suffixes = files.located(export), [JSON, *(form.suffix for form in plan.about.formats)]
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"Cannot export to {path}: {plan.about.title} saves positions as {names.listing(suffixes, 'or')}."
        )
    return path


def _save(path: Path, content: bytes, folder: Folder) -> None:
    """Writes a position or a page. It replaces a file only if `run.json` lists that as an earlier export."""
    digest = hashlib.sha256(content).hexdigest()
    try:
        earlier = data_files.digest(path)
        if os.path.lexists(path) and earlier not in (digest, *folder.header.get(EXPORTS, [])):
            raise InputError(
                f"{path} exists, and is not as a replay of this run wrote it. Move it, or name another file."
            )
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    with contextlib.suppress(InputError, OSError), output_dir.locked(folder.path):  # it may be busy or read-only
        folder = Folder.open(folder.path)
        folder.save(**{EXPORTS: list(dict.fromkeys([*folder.header.get(EXPORTS, []), digest]))})
